//! The page on which a scored job is triaged.

mod data;

use askama::Template;
use mtqe_core::Finding;
use mtqe_language::LanguagePair;
use serde::Serialize;

/// A scored job, as one HTML file: what ships at a threshold that its reader can move, and the
/// segments with their findings, to search, print or download.
///
/// ```
/// use mtqe_report::{Review, ReviewSegment};
///
/// let segment = ReviewSegment {
///     source: "Close the <b>door</b>.".into(),
///     mt: "Schließen Sie das Tor.".into(),
///     pair: "en-de".parse().ok(),
///     words: 3,
///     hter: Some([41.0, 20.0, 65.0]),
///     ships_from: Some(41.0),
///     status: "edit".into(),
///     suspects: vec![(18, 21, 0.8)],
///     ..ReviewSegment::default()
/// };
/// let review = Review { threshold: 20.0, segments: vec![segment], ..Review::default() };
/// assert!(!review.to_html().contains("<b>door"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Review {
    /// The job's name.
    pub title: String,
    /// A line about the model that scored it.
    pub model: String,
    /// Where the slider starts.
    pub threshold: f64,
    /// The segments, in the job's order.
    pub segments: Vec<ReviewSegment>,
}

/// A segment of a [`Review`].
#[derive(Clone, Debug, Default, Serialize)]
pub struct ReviewSegment {
    /// Its name in the job.
    pub id: String,
    /// The source.
    pub source: String,
    /// The translation.
    pub mt: String,
    /// Its languages, which give each text its direction. With none, the first letter does.
    #[serde(skip)]
    pub pair: Option<LanguagePair>,
    /// The words of the source, which is what a job is measured in.
    pub words: usize,
    /// The predicted HTER and the ends of its 80% interval, unless it was skipped.
    pub hter: Option<[f64; 3]>,
    /// The probability of an error of meaning, if it was computed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<f32>,
    /// The lowest threshold at which it ships. With none, it never does.
    pub ships_from: Option<f64>,
    /// What it is where it does not ship: `edit`, `approved`, or why it was skipped. One that was
    /// skipped as `untranslated` is listed with the work to edit.
    pub status: String,
    /// What the checks found.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// The words to highlight, in order: character offsets into `mt`, and the chance of an edit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<(usize, usize, f64)>,
    /// Likewise for `source`, with the chance that the word's translation is edited.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub source_suspects: Vec<(usize, usize, f64)>,
    /// Names and values to show under the source, such as the user's other columns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<(String, String)>,
}

#[derive(Template)]
#[template(path = "review/page.html")]
struct Page<'a> {
    review: &'a Review,
    data: String,
}

impl Review {
    /// The chance of an edit from which a word is worth highlighting.
    pub const SUSPECT: f64 = 0.3;

    /// The chance from which the page calls an edit likely.
    pub const LIKELY: f64 = 0.5;

    /// The page. It loads nothing, and draws a hundred segments at a time.
    pub fn to_html(&self) -> String {
        let data = data::Data::of(&self.segments);
        let json = serde_json::to_string(&data).expect("text and numbers serialise");
        let page = Page {
            review: self,
            // Only `<` can end or comment out a script element.
            data: json.replace('<', "\\u003c"),
        };
        page.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(text: &str) -> String {
        let segment = ReviewSegment {
            id: text.into(),
            source: text.into(),
            mt: text.into(),
            details: vec![(text.into(), text.into())],
            ..ReviewSegment::default()
        };
        let review = Review {
            title: text.into(),
            model: text.into(),
            threshold: 20.0,
            segments: vec![segment],
        };
        review.to_html()
    }

    #[test]
    fn text_opens_no_tag() {
        let tags = |text| page(text).matches('<').count();
        assert_eq!(tags("=</script><!--<img src=x>"), tags(""));
    }
}
