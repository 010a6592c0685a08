//! Text, decoded and cut into lines as it is read.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::pipe::Arrivals;
use crate::{Error, Input, Problem, limits};

/// Reads a text file into lines, whatever its compression, encoding and line ends.
///
/// Blank lines are kept, so that line-parallel files stay parallel.
pub fn read_lines(path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
    Lines::new(Input::open(path)?)?.collect()
}

/// The lines of a text, without their ends. It stops after an error.
pub struct Lines {
    pub(crate) name: String,
    /// The number of the last line given.
    pub(crate) number: u64,
    /// The encoding, if it was guessed and is not UTF-8.
    pub(crate) guessed_encoding: Option<&'static str>,
    /// The first lines end in a carriage return, as Excel's do.
    pub(crate) has_returns: bool,
    text: Option<Box<dyn BufRead + Send>>,
    line_end: u8,
    arrivals: Option<Arc<Arrivals>>,
}

impl Lines {
    /// Starts to decode `input`.
    pub fn new(input: Input) -> Result<Self, Error> {
        let (name, arrivals) = (input.name.clone(), input.arrivals.clone());
        let known = input.marked_encoding().or(input.stated_encoding);
        if known.is_none()
            && let Some(nul) = input.head.iter().position(|&byte| byte == 0)
        {
            let line = input.head[..nul].split(|&byte| byte == b'\n').count();
            return Err(Problem::Binary.at(&name, line as u64));
        }
        let encoding = known.unwrap_or_else(|| input.guess_encoding());
        // UTF-8 passes through, so that a bad byte is reported and not replaced.
        let transcoded = Some(encoding).filter(|&encoding| encoding != UTF_8);
        let mut decoder = DecodeReaderBytesBuilder::new()
            .encoding(transcoded)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input.bytes());
        let mut start = Vec::new();
        // A live pipe may have no more yet, and is known to have line feeds.
        let ahead = if arrivals.is_some() { 0 } else { 1 << 16 };
        let read = (&mut decoder).take(ahead).read_to_end(&mut start);
        read.map_err(|error| Problem::Io(error).at(&name, None))?;
        // Excel for the Mac ends lines with a carriage return alone.
        let count = |end: u8| start.iter().filter(|&&byte| byte == end).count();
        let is_mac = count(b'\r') > 2 * count(b'\n') && !start.windows(2).any(|w| w == b"\r\n");
        Ok(Self {
            name,
            number: 0,
            arrivals,
            guessed_encoding: transcoded.filter(|_| known.is_none()).map(|e| e.name()),
            has_returns: count(b'\r') > 0,
            line_end: if is_mac { b'\r' } else { b'\n' },
            text: Some(Box::new(BufReader::with_capacity(
                1 << 16,
                Cursor::new(start).chain(decoder),
            ))),
        })
    }

    pub(crate) fn would_wait(&self) -> bool {
        (self.arrivals.as_ref()).is_some_and(|arrivals| arrivals.would_wait(self.number))
    }

    fn read_line(&mut self) -> Result<Option<String>, Problem> {
        let Some(text) = &mut self.text else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        let mut limited = text.take(limits::ROW_BYTES as u64 + 1);
        match limited.read_until(self.line_end, &mut bytes)? {
            0 => return Ok(None),
            length if length > limits::ROW_BYTES => return Err(Problem::LongRow),
            _ if bytes.contains(&0) => return Err(Problem::Binary),
            _ => {}
        }
        while matches!(bytes.last(), Some(b'\r' | b'\n')) {
            bytes.pop();
        }
        let line = String::from_utf8(bytes).map_err(|_| Problem::Encoding("UTF-8"))?;
        // Files that were joined keep a byte-order mark at each seam.
        Ok(Some(match line.strip_prefix('\u{feff}') {
            Some(rest) => rest.to_owned(),
            None => line,
        }))
    }
}

impl Iterator for Lines {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.read_line().transpose()?;
        self.number += 1;
        Some(line.map_err(|problem| {
            self.text = None;
            problem.at(&self.name, self.number)
        }))
    }
}
