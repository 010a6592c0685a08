//! The content of a `source`, `target` or `seg` in any dialect, as pieces.

use std::collections::HashMap;

use mtqe_core::MAX_SEGMENT_CHARS;

use super::native::{Definitions, Native};
use super::piece::{Code, Part, Piece};
use crate::xml::{Element, Node};

/// How to read the texts of one unit.
#[derive(Clone, Copy)]
pub(super) struct Inline<'a> {
    /// Trados's `tag-defs`, or XLIFF 2's `originalData`.
    pub(super) definitions: &'a Definitions,
    /// The text of the units in which Trados keeps locked content, by id.
    pub(super) locked: &'a HashMap<String, String>,
    /// Phrase writes its tags as text, such as `{1>bold<1}`.
    pub(super) has_text_tags: bool,
    /// Give the text from before its tracked changes.
    pub(super) before_changes: bool,
}

/// A text that is cut into segments. There is a gap before, between and after them.
pub(super) struct Cut<'a> {
    pub(super) marks: Vec<&'a Element<'a>>,
    pub(super) segments: Vec<Vec<Piece>>,
    pub(super) gaps: Vec<Vec<Piece>>,
}

impl Inline<'_> {
    pub(super) fn pieces<'a>(self, element: Option<&'a Element<'a>>) -> Vec<Piece> {
        self.collect(element, false).gaps.concat()
    }

    /// Cuts at XLIFF 1.2's segment marks.
    pub(super) fn cut<'a>(self, element: Option<&'a Element<'a>>) -> Cut<'a> {
        self.collect(element, true)
    }

    fn collect<'a>(self, element: Option<&'a Element<'a>>, cuts: bool) -> Cut<'a> {
        let mut collector = Collector {
            inline: self,
            cuts,
            cut: Cut {
                marks: Vec::new(),
                segments: Vec::new(),
                gaps: Vec::new(),
            },
            pieces: Vec::new(),
            hidden_until: None,
            unlocked_bytes: 0,
        };
        if let Some(element) = element {
            collector.content(element);
        }
        collector.cut.gaps.push(collector.pieces);
        collector.cut
    }

    /// Whether `element` marks text that is not in the wanted version: a tracked change of Trados,
    /// memoQ or HTML, or a reviewer's feedback.
    fn hides(self, element: &Element) -> bool {
        let kind = match element.name {
            "mrk" | "sm" | "hi" => (element.vendor_attribute("tctype"))
                .or(element.attribute("mtype"))
                .or(element.attribute("type")),
            name => Some(name),
        };
        let word = kind.and_then(|kind| kind.rsplit(['-', ':']).next());
        let hidden: &[_] = match self.before_changes {
            true => &["ins", "added", "inserted", "insertion"],
            false => &["del", "deleted", "deletion"],
        };
        word.is_some_and(|word| hidden.iter().any(|kind| kind.eq_ignore_ascii_case(word)))
    }

    /// The start or end of a standard code, or all of one that stands alone.
    fn code(self, element: &Element, part: Part) -> Code {
        let of = |name: &str| element.attribute(name);
        let of_part = |name: &str| {
            let end = if part == Part::End { "End" } else { "Start" };
            of(name).or_else(|| of(&format!("{name}{end}")))
        };
        let is_element = matches!(element.name, "g" | "pc" | "hi");
        let by_id = of("id").filter(|_| matches!(element.name, "g" | "x" | "bx" | "ex"));
        let defined = match of_part("dataRef") {
            Some(id) => self.definitions.get(id).map(|[only, _]| only),
            None => by_id
                .and_then(|id| Some(&self.definitions.get(id)?[usize::from(part == Part::End)])),
        };
        let native = match defined {
            Some(native) => native.clone(),
            // Trados numbers each use of locked content anew.
            None if of("xid").is_some_and(|id| self.locked.contains_key(id)) => {
                Native::hidden("locked")
            }
            None if is_element => Native::default(),
            None => Native::inside(element),
        };
        let kind = of("ctype").or(of("subType")).or(of("type"));
        // `rid` pairs a start with its end, but some tools give it the start's `id`.
        let own = of("startRef").or(of("i")).or(of("id")).unwrap_or_default();
        let links = match (of("rid"), part) {
            _ if is_element => vec![format!("at {}", element.span.start)],
            (None, _) => vec![format!("id {own}")],
            (Some(rid), Part::End) => [("rid", rid), ("id", rid), ("id", own)]
                .map(|(key, value)| format!("{key} {value}"))
                .into(),
            (Some(rid), _) => vec![format!("rid {rid}"), format!("id {own}")],
        };
        Code {
            part,
            is_element,
            id: of("id").or(of("startRef")).or(of("x")).map(str::to_owned),
            links,
            copy_of: of("copyOf").map(str::to_owned),
            native: native.described(kind, of("equiv-text").or(of_part("equiv"))),
        }
    }
}

struct Collector<'a, 'b> {
    inline: Inline<'b>,
    /// Whether a segment mark would start a segment here.
    cuts: bool,
    cut: Cut<'a>,
    pieces: Vec<Piece>,
    /// The id of the `sm` that starts a hidden span.
    hidden_until: Option<&'a str>,
    unlocked_bytes: usize,
}

impl<'a> Collector<'a, '_> {
    fn content(&mut self, parent: &'a Element<'a>) {
        for node in &parent.nodes {
            match node {
                Node::Text(text) => self.text(text),
                Node::Element(element) => self.element(element),
            }
        }
    }

    fn element(&mut self, element: &'a Element<'a>) {
        let inline = self.inline;
        let is_start = matches!(element.attribute("pos"), Some("open" | "begin"));
        match element.name {
            "sm" if inline.hides(element) => {
                self.hidden_until = self.hidden_until.or(element.attribute("id"));
            }
            "em" if let Some(id) = element.attribute("startRef") => {
                self.hidden_until.take_if(|start| *start == id);
            }
            _ if inline.hides(element) => {}
            "mrk" if self.cuts && element.attribute("mtype") == Some("seg") => {
                self.segment(element)
            }
            "mrk" | "sm" | "ins" | "del" => self.content(element),
            "cp" => self.text(code_point(element).encode_utf8(&mut [0; 4])),
            "x" if let Some(text) = self.unlock(element) => self.text(&text),
            "x" | "ph" | "ut" => self.code(inline.code(element, Part::Whole)),
            "bx" | "bpt" | "sc" => self.code(inline.code(element, Part::Start)),
            "it" if is_start => self.code(inline.code(element, Part::Start)),
            "ex" | "ept" | "ec" | "it" => self.code(inline.code(element, Part::End)),
            "g" | "pc" | "hi" => {
                self.code(inline.code(element, Part::Start));
                self.content(element);
                self.code(inline.code(element, Part::End));
            }
            _ if element.content_end.is_none() => self.code(foreign(element, Part::Whole)),
            _ => {
                self.code(foreign(element, Part::Start));
                self.content(element);
                self.code(foreign(element, Part::End));
            }
        }
    }

    fn segment(&mut self, mark: &'a Element<'a>) {
        self.cut.gaps.push(std::mem::take(&mut self.pieces));
        self.cuts = false;
        self.content(mark);
        self.cuts = true;
        self.cut.segments.push(std::mem::take(&mut self.pieces));
        self.cut.marks.push(mark);
    }

    /// The locked text that a code stands for. Past the length at which a segment is refused, no
    /// more is added, since one text may be referred to many times.
    fn unlock(&mut self, code: &Element) -> Option<String> {
        let text = self.inline.locked.get(code.attribute("xid")?)?;
        let has_room = self.unlocked_bytes <= MAX_SEGMENT_CHARS * char::MAX_LEN_UTF8;
        self.unlocked_bytes += text.len();
        (has_room && !text.trim().is_empty()).then(|| text.clone())
    }

    fn code(&mut self, code: Code) {
        match code.native.as_character() {
            Some(text) if code.part == Part::Whole => self.text(text),
            _ if self.hidden_until.is_some() => {}
            _ => self.pieces.push(Piece::Code(Box::new(code))),
        }
    }

    fn text(&mut self, text: &str) {
        match self.pieces.last_mut() {
            _ if self.hidden_until.is_some() => {}
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.pieces.push(Piece::Text(text.to_owned())),
        }
    }
}

/// An element of another vocabulary, such as HTML that was not escaped, is its own native code.
fn foreign(element: &Element, part: Part) -> Code {
    let name = element.name;
    let attribute = |(key, value): &(String, String)| format!(" {key}=\"{value}\"");
    let attributes: String = element.attributes.iter().map(attribute).collect();
    let native = match part {
        Part::Whole => format!("<{name}{attributes}/>"),
        Part::Start => format!("<{name}{attributes}>"),
        Part::End => format!("</{name}>"),
    };
    Code {
        part,
        is_element: part != Part::Whole,
        links: vec![format!("at {}", element.span.start)],
        native: Native::new(&native).described(Some(name), None),
        ..Code::default()
    }
}

/// XLIFF 2's `cp`, which stands for a character that XML cannot hold.
fn code_point(element: &Element) -> char {
    let code = element
        .attribute("hex")
        .and_then(|hex| u32::from_str_radix(hex, 16).ok());
    code.and_then(char::from_u32)
        .unwrap_or(char::REPLACEMENT_CHARACTER)
}
