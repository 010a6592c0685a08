//! States kept on disk, for experiments that read the same corpora many times.
//!
//! A file is never changed once written, so several processes can share a folder. It holds an index
//! of keys and sizes, and then the states.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;
use mtqe_store::{Fingerprint, write_atomic};

use crate::{Error, States};

const EXTENSION: &str = "states";

pub(crate) struct Archive {
    folder: PathBuf,
    width: usize,
    states: HashMap<Fingerprint, States>,
}

impl Archive {
    pub(crate) fn open(folder: PathBuf, width: usize) -> Result<Self, Error> {
        let list = || -> io::Result<Vec<PathBuf>> {
            fs::create_dir_all(&folder)?;
            (fs::read_dir(&folder)?.map(|entry| Ok(entry?.path()))).collect()
        };
        let paths = list().map_err(at(&folder))?;
        let mut archive = Self {
            folder,
            width,
            states: HashMap::new(),
        };
        for path in paths {
            if path.extension().is_some_and(|found| found == EXTENSION) {
                archive.map(&path).map_err(at(&path))?;
            }
        }
        Ok(archive)
    }

    pub(crate) fn get(&self, key: &Fingerprint) -> Option<&States> {
        self.states.get(key)
    }

    pub(crate) fn add(&mut self, entries: &[(Fingerprint, States)]) -> Result<(), Error> {
        let index = entries
            .iter()
            .map(|(key, states)| (key, states.as_bytes().len()));
        let index = postcard::to_stdvec(&index.collect::<Vec<_>>()).expect("it is plain data");
        let name = format!("{}.{EXTENSION}", Fingerprint::of(&index));
        let mut bytes = index;
        (entries.iter()).for_each(|(_, states)| bytes.extend(states.as_bytes()));
        let path = self.folder.join(name);
        (write_atomic(&path, bytes).and_then(|()| self.map(&path))).map_err(at(&path))
    }

    /// A file that is cut short is passed over, and its texts are encoded again.
    fn map(&mut self, path: &Path) -> io::Result<()> {
        // SAFETY: the map is only read, and the files are replaced by renaming, never written to.
        let map = Arc::new(unsafe { Mmap::map(&File::open(path)?)? });
        let Ok((index, rest)) = postcard::take_from_bytes::<Vec<(Fingerprint, u32)>>(&map) else {
            return Ok(());
        };
        if index.iter().map(|&(_, size)| size as usize).sum::<usize>() == rest.len() {
            let mut start = map.len() - rest.len();
            for (key, size) in index {
                let bytes = start..start + size as usize;
                start = bytes.end;
                (self.states).insert(key, States::within(map.clone(), bytes, self.width));
            }
        }
        Ok(())
    }
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Archive {
        path: path.to_owned(),
        cause,
    }
}
