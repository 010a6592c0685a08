//! What an earlier run left in an XML document, and the edits that take it out.

use std::collections::HashSet;
use std::ops::Range;

use super::edit::{Edit, was_empty};
use super::notes::is_ours;
use crate::xml::Element;

/// The lists that hold comments and may not be empty, and those that may.
const LISTS: [&str; 3] = ["notes", "cmt-def", "Comments"];
const OUTER_LISTS: [&str; 3] = ["comments", "cmt-defs", "doc-info"];

#[derive(Default)]
pub(super) struct Traces {
    /// The text of each comment of ours.
    pub(super) comments: Vec<String>,
    edits: Vec<Edit>,
    /// The ids of Trados's comments that nobody but us has written in.
    ids: HashSet<String>,
    /// The id and the tags of every mark that refers to one of Trados's comments.
    marks: Vec<(String, [Range<usize>; 2])>,
}

impl Traces {
    /// Looks among the children of `parent`.
    pub(super) fn search(&mut self, parent: &Element) {
        parent.elements().for_each(|child| self.remove(child));
    }

    /// Takes out `element` if it is all ours, or else what is ours in it.
    pub(super) fn remove(&mut self, element: &Element) {
        if self.is_all_ours(element) {
            self.edits.push((element.span.clone(), String::new()));
        }
    }

    /// Notes the marks of Trados's comments below `parent`.
    pub(super) fn search_marks(&mut self, parent: &Element) {
        for child in parent.elements() {
            if let (Some(id), "mrk") = (child.vendor_attribute("cid"), child.name) {
                let Range { start, end } = child.span;
                let tags = [
                    start..child.content_start,
                    child.content_end.unwrap_or(end)..end,
                ];
                self.marks.push((id.to_owned(), tags));
            }
            self.search_marks(child);
        }
    }

    pub(super) fn into_edits(mut self) -> Vec<Edit> {
        let marks = self.marks.into_iter();
        let tags = marks.filter(|(id, _)| self.ids.contains(id));
        let tags = tags.flat_map(|(_, tags)| tags);
        self.edits.extend(tags.map(|tag| (tag, String::new())));
        self.edits
    }

    fn is_all_ours(&mut self, element: &Element) -> bool {
        if is_ours(element) {
            self.comments.push(element.text());
            return true;
        }
        let may_be_empty = OUTER_LISTS.contains(&element.name);
        if !may_be_empty && !LISTS.contains(&element.name) {
            return false;
        }
        let (ours, others): (Vec<_>, Vec<_>) =
            (element.elements()).partition(|child| self.is_all_ours(child));
        if ours.is_empty() {
            // An empty `notes` is invalid, and could not be told from one that we made.
            return others.is_empty() && element.name == "notes";
        }
        if others.is_empty() && !may_be_empty {
            let id = element
                .attribute("id")
                .filter(|_| element.name == "cmt-def");
            self.ids.extend(id.map(str::to_owned));
            return true;
        }
        if ours.len() < element.nodes.len() {
            let remove = |child: &&Element| (child.span.clone(), String::new());
            self.edits.extend(ours.iter().map(remove));
            return false;
        }
        if was_empty(element) {
            let content = element.content_start - ">".len()..element.span.end;
            self.edits.push((content, "/>".into()));
            return false;
        }
        true
    }
}
