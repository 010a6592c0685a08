//! Reading a file of any size, as for a hash.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

/// Hands `take` a file's bytes in order, a part at a time, and stops at its first error.
pub fn read_chunks<E: From<io::Error>>(
    path: impl AsRef<Path>,
    mut take: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    while let chunk @ [_, ..] = file.fill_buf()? {
        take(chunk)?;
        let length = chunk.len();
        file.consume(length);
    }
    Ok(())
}
