//! A whole file's bytes to text, and back to the same bytes.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Error, Input, Problem};

pub(crate) struct Text {
    /// With the byte-order mark, if there is one.
    pub(crate) content: String,
    encoding: &'static Encoding,
    /// Some East Asian encodings have two codes for one character.
    is_reversible: bool,
}

impl Text {
    /// A byte-order mark decides, else a stated encoding, else the one that is `declared`.
    pub(crate) fn decode(
        input: Input,
        declared: fn(&Input) -> Result<&'static Encoding, Problem>,
    ) -> Result<Self, Error> {
        let name = input.name.clone();
        let fail = |problem: Problem, line: Option<u64>| problem.at(&name, line);
        let encoding = match input.marked_encoding().or(input.stated_encoding) {
            Some(encoding) => encoding,
            None if input.head.contains(&0) => return Err(fail(Problem::Binary, None)),
            None => declared(&input).map_err(|problem| fail(problem, Some(1)))?,
        };
        let bytes = input.read_whole().map_err(|problem| fail(problem, None))?;
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut content = String::with_capacity(room.unwrap_or_default());
        let (result, _) = decoder.decode_to_string_without_replacement(&bytes, &mut content, true);
        if result != DecoderResult::InputEmpty {
            let line = content.matches('\n').count() as u64 + 1;
            return Err(fail(Problem::Encoding(encoding.name()), Some(line)));
        }
        let is_reversible =
            encoding.output_encoding() == UTF_8 || encoding.encode(&content).0 == bytes;
        Ok(Self {
            content,
            encoding,
            is_reversible,
        })
    }

    pub(crate) fn is_unicode(&self) -> bool {
        self.encoding.output_encoding() == UTF_8
    }

    pub(crate) fn encode<'a>(&self, content: &'a str) -> Result<Cow<'a, [u8]>, Problem> {
        if !self.is_reversible {
            return Err(Problem::Unwritable(format!(
                "the document cannot be written in {} without changing it; save it as UTF-8",
                self.encoding.name()
            )));
        }
        // encoding_rs has no encoder for UTF-16.
        let units = content.encode_utf16();
        Ok(match self.encoding {
            encoding if encoding == UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
            encoding => encoding.encode(content).0,
        })
    }
}
