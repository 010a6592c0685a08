//! The encoding that an XML file declares.

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;

use crate::{Input, Problem};

pub(crate) fn encoding(input: &Input) -> Result<&'static Encoding, Problem> {
    let head = &input.head;
    let start = String::from_utf8_lossy(&head[..head.len().min(256)]);
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_str(start.trim_start()).read_event()
    else {
        return Ok(UTF_8);
    };
    let Some(Ok(label)) = declaration.encoding() else {
        return Ok(UTF_8);
    };
    // A declaration of UTF-16 that can be read as ASCII is wrong, and the file is UTF-8.
    Encoding::for_label_no_replacement(label.as_bytes())
        .map(Encoding::output_encoding)
        .ok_or_else(|| Problem::UnknownEncoding(label.into_owned()))
}
