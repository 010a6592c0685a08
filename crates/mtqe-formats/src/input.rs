//! A named stream of bytes, decompressed, whose start says what it holds.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use flate2::read::MultiGzDecoder;

use crate::pipe::{Arrivals, Pipe};
use crate::structure::{self, Opening};
use crate::{Error, Problem, limits};

/// How much of a file decides its encoding and its kind.
const HEAD_BYTES: u64 = 1 << 20;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const DOCUMENT_EXTENSIONS: [&str; 7] =
    ["xlf", "xliff", "sdlxliff", "mqxliff", "mxliff", "tmx", "po"];
const TABLE_EXTENSIONS: [&str; 7] = ["tsv", "tab", "csv", "jsonl", "ndjson", "xlsx", "xlsm"];

/// A file or a reader, and the name that errors call it by. Gzip is undone.
pub struct Input {
    pub(crate) name: String,
    pub(crate) head: Vec<u8>,
    rest: Box<dyn Read + Send>,
    pub(crate) stated_encoding: Option<&'static Encoding>,
    /// For JSON Lines that are read as they arrive.
    pub(crate) arrivals: Option<Arc<Arrivals>>,
}

/// What an input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// TSV, CSV or plain lines.
    Delimited,
    /// JSON Lines.
    JsonLines,
    /// An xlsx workbook.
    Workbook,
    /// XLIFF, TMX or gettext PO.
    Document,
}

impl Input {
    /// Opens the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|error| Problem::Io(error).at(&name, None))?;
        Self::new(name, file)
    }

    /// Reads from `reader`, such as standard input.
    pub fn new(name: impl Into<String>, reader: impl Read + Send + 'static) -> Result<Self, Error> {
        let input = Self::start(name.into(), Box::new(reader))?;
        if !input.head.starts_with(GZIP_MAGIC) {
            return Ok(input);
        }
        let name = input.name.clone();
        Self::start(name, Box::new(Gzip(MultiGzDecoder::new(input.bytes()), 0)))
    }

    /// As [`new`](Self::new), for a pipe whose writer may wait for answers. JSON Lines are then
    /// read no further ahead than they have arrived: see [`Reader::would_wait`](crate::Reader::would_wait).
    pub fn live(name: impl Into<String>, pipe: impl Read + Send + 'static) -> Result<Self, Error> {
        let name = name.into();
        let mut pipe = Pipe::new(pipe).map_err(|error| Problem::Io(error).at(&name, None))?;
        let input = Self {
            name,
            head: pipe.opening(HEAD_BYTES as usize),
            arrivals: Some(pipe.arrivals()),
            rest: Box::new(pipe),
            stated_encoding: None,
        };
        // In UTF-16 and in gzip, a byte 10 does not end a line.
        let is_plain = !input.head.contains(&0) && !input.head.starts_with(GZIP_MAGIC);
        match input.kind() {
            Kind::JsonLines if is_plain && !input.head.is_empty() => Ok(input),
            _ => Self::new(input.name.clone(), input.bytes()),
        }
    }

    /// States the text's encoding, such as `windows-1252`, in place of detecting it. A byte-order
    /// mark still wins.
    pub fn with_encoding(mut self, label: &str) -> Result<Self, Error> {
        let unknown = || Problem::UnknownEncoding(label.into()).at(&self.name, None);
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)?;
        self.stated_encoding = Some(encoding);
        Ok(self)
    }

    /// What the input holds, by its content and then by its name.
    pub fn kind(&self) -> Kind {
        if self.head.starts_with(b"PK\x03\x04") {
            return Kind::Workbook;
        }
        let text = self.opening_text();
        let extension = extension(&self.name);
        let is_xml = [
            "<?xml",
            "<!DOCTYPE",
            "<!--",
            "<xliff",
            "<tmx",
            "<martif",
            "<tbx",
        ]
        .iter()
        .any(|start| text.starts_with(start));
        if is_xml || self.is_po() || DOCUMENT_EXTENSIONS.contains(&&*extension) {
            return Kind::Document;
        }
        // A row of text may open with a placeholder, as in `{0} files`.
        let is_json = text
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'));
        if is_json || matches!(&*extension, "json" | "jsonl" | "ndjson") {
            return Kind::JsonLines;
        }
        Kind::Delimited
    }

    /// Whether it is a JSON file of messages by key, for [`Reader::messages`](crate::Reader::messages).
    pub fn is_messages(&self) -> bool {
        self.structure() == Some(structure::JSON)
    }

    /// Refuses a structured file, such as a workbook or subtitles, whose lines are not segments.
    pub fn require_plain_text(self) -> Result<Self, Error> {
        match self.structure() {
            Some(format) => Err(Problem::NotPlainText(format).at(&self.name, None)),
            None => Ok(self),
        }
    }

    pub(crate) fn is_po(&self) -> bool {
        self.structure() == Some(structure::PO)
    }

    /// The name of its format, unless it is plain lines.
    pub(crate) fn structure(&self) -> Option<&'static str> {
        structure::name(&Opening {
            text: &self.opening_text(),
            extension: &extension(&self.name),
        })
    }

    /// Whether `path` is named as a table or a CAT file is, which is how a folder is searched.
    pub fn has_known_extension(path: &Path) -> bool {
        let extension = extension(&path.to_string_lossy());
        DOCUMENT_EXTENSIONS.contains(&&*extension) || TABLE_EXTENSIONS.contains(&&*extension)
    }

    fn start(name: String, mut rest: Box<dyn Read + Send>) -> Result<Self, Error> {
        let mut head = Vec::new();
        let read = (&mut rest).take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|error| Problem::Io(error).at(&name, None))?;
        if head.starts_with(b"\xd0\xcf\x11\xe0") {
            let remedy = "this is an old or password-protected Office file; save it as plain xlsx";
            return Err(Problem::Unsupported(remedy.into()).at(&name, None));
        }
        // A terminal would wait for a second end of file.
        if (head.len() as u64) < HEAD_BYTES {
            rest = Box::new(io::empty());
        }
        Ok(Self {
            name,
            head,
            rest,
            stated_encoding: None,
            arrivals: None,
        })
    }

    fn opening_text(&self) -> String {
        let encoding = self.marked_encoding().or(self.stated_encoding);
        let (text, ..) = encoding.unwrap_or(UTF_8).decode(&self.head);
        text.trim_start().to_owned()
    }

    /// The encoding that a byte-order mark gives, or an opening `<` (XML 1.0, appendix F).
    pub(crate) fn marked_encoding(&self) -> Option<&'static Encoding> {
        match self.head[..] {
            [b'<', 0, ..] => Some(UTF_16LE),
            [0, b'<', ..] => Some(UTF_16BE),
            _ => Encoding::for_bom(&self.head).map(|(encoding, _)| encoding),
        }
    }

    pub(crate) fn guess_encoding(&self) -> &'static Encoding {
        // A stray byte in UTF-8 has to be an error at its line, not a reason to misread the rest.
        let (mut valid, mut invalid) = (0, 0);
        for chunk in self.head.utf8_chunks() {
            valid += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
            invalid += usize::from(!chunk.invalid().is_empty());
        }
        if valid >= invalid {
            return UTF_8;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.head, false);
        detector.guess(None, Utf8Detection::Allow)
    }

    pub(crate) fn bytes(self) -> impl Read + Send {
        Cursor::new(self.head).chain(self.rest)
    }

    pub(crate) fn read_whole(self) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        let mut limited = self.bytes().take(limits::DOCUMENT_BYTES + 1);
        if limited.read_to_end(&mut bytes)? as u64 > limits::DOCUMENT_BYTES {
            return Err(Problem::TooLarge(limits::DOCUMENT_BYTES));
        }
        Ok(bytes)
    }
}

fn extension(name: &str) -> String {
    let name = name.to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    extension.to_owned()
}

/// A decoder, and the bytes that it has given so far.
struct Gzip<R>(MultiGzDecoder<R>, u64);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer).map_err(|error| {
            let message = format!("the gzip file is damaged or cut ({error}); copy it again");
            io::Error::new(error.kind(), message)
        })?;
        self.1 += read as u64;
        if self.1 > limits::GZIP_BYTES {
            return Err(io::Error::other(Problem::TooLarge(limits::GZIP_BYTES)));
        }
        Ok(read)
    }
}
