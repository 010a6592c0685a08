//! Sizes past which input is refused. [`TooLong`](crate::TooLong) has that of a segment.

/// Lines that one quoted cell of TSV or CSV may span.
pub const CELL_LINES: usize = 1000;
/// Bytes in one line or row, all its cells together.
pub const ROW_BYTES: usize = 4 << 20;
/// Levels of nested XML elements.
pub const XML_DEPTH: usize = 128;
/// Bytes in the key of an object or a list in a JSON message file, with the keys around it.
pub const GROUP_KEY_BYTES: usize = 256;
/// Decompressed bytes of a file that is held in memory: XLIFF, TMX, PO, JSON messages or xlsx.
pub const DOCUMENT_BYTES: u64 = 512 << 20;
/// Decompressed bytes of a gzip file that is read line by line.
pub const GZIP_BYTES: u64 = 8 << 30;
