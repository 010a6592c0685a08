//! Where bytes go: a stream, or a file that appears only once it is whole.

use std::io::{self, BufWriter, Write};
use std::path::{self, Path};

use mtqe_store::AtomicFile;

use super::inert::Inert;
use super::protect::{Content, protect};
use crate::{Error, is_standard_stream};

const BUFFER_BYTES: usize = 1 << 16;

/// An output that is open. Dropping a file without [`commit`](Self::commit) discards it.
pub struct Target<'a>(Kind<'a>);

enum Kind<'a> {
    Stream(BufWriter<Box<dyn Write + 'a>>),
    File(AtomicFile),
}

impl<'a> Target<'a> {
    /// Writes into `stream`.
    pub fn stream(stream: impl Write + 'a) -> Self {
        let stream: Box<dyn Write> = Box::new(stream);
        Self(Kind::Stream(BufWriter::with_capacity(BUFFER_BYTES, stream)))
    }

    /// Writes into a terminal, with nothing left in the text that it would obey.
    pub fn terminal(stream: impl Write + 'a) -> Self {
        Self::stream(Inert::new(stream))
    }

    /// Starts the file at `path`.
    pub fn file(path: &Path) -> Result<Self, Error> {
        let file = AtomicFile::create(path).map_err(Error::at(path))?;
        Ok(Self(Kind::File(file)))
    }

    /// Starts the file of a model that is trained on `inputs`.
    pub fn for_model<'p>(
        path: &'p Path,
        content: Content,
        inputs: impl IntoIterator<Item = &'p Path>,
    ) -> Result<Self, Error> {
        if is_standard_stream(path) || names_folder(path) {
            let path = path.display();
            return Err(Error::Usage(format!(
                "{path}: give -o a file name for the model"
            )));
        }
        protect([path], content, inputs)?;
        Self::file(path)
    }

    /// Flushes a stream, or puts a file in its place.
    pub fn commit(self) -> io::Result<()> {
        match self.0 {
            Kind::Stream(mut stream) => stream.flush(),
            Kind::File(file) => file.commit(),
        }
    }

    /// Whether the bytes will stay in a file, and no program is reading them as they come.
    pub(super) fn is_stored(&self) -> bool {
        matches!(&self.0, Kind::File(file) if file.is_regular())
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.0 {
            Kind::Stream(stream) => stream,
            Kind::File(file) => file,
        }
    }
}

impl Write for Target<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

pub(super) fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(path::is_separator)
}
