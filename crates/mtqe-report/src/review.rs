//! The page on which a scored job is triaged.

use askama::Template;
use mtqe_core::Finding;
use serde::Serialize;

/// A scored job, as one HTML file: a summary, a histogram, a threshold slider and the segments.
///
/// ```
/// use mtqe_report::{Review, ReviewSegment};
///
/// let segment = ReviewSegment {
///     source: "Close the <b>door</b>.".into(),
///     mt: "Schließen Sie das Tor.".into(),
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
    /// The words of the source, which is what a job is measured in.
    pub words: usize,
    /// The predicted HTER and the ends of its 80% interval, unless it was skipped.
    pub hter: Option<[f64; 3]>,
    /// The lowest threshold at which it ships. With none, it never does.
    pub ships_from: Option<f64>,
    /// What it is where it does not ship: its verdict, or why it was skipped.
    pub status: String,
    /// What the checks found.
    pub findings: Vec<Finding>,
    /// The words to highlight, in order: character offsets into `mt`, and the chance of an edit.
    pub suspects: Vec<(usize, usize, f64)>,
    /// Names and values to show under the source, such as the user's other columns.
    pub details: Vec<(String, String)>,
}

#[derive(Template)]
#[template(path = "review.html")]
struct Page<'a> {
    review: &'a Review,
    segments: String,
}

impl Review {
    /// The chance of an edit from which a word is worth highlighting.
    pub const SUSPECT: f64 = 0.3;

    /// The page. It loads nothing, and draws a hundred segments at a time.
    pub fn to_html(&self) -> String {
        let json = serde_json::to_string(&self.segments).expect("text and numbers serialise");
        let page = Page {
            review: self,
            // Only `<` can end or comment out a script element.
            segments: json.replace('<', "\\u003c"),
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
        assert_eq!(tags("</script><!--<img src=x>"), tags(""));
    }
}
