//! Keeps users' text from steering a terminal.

use std::io::{self, Write};

/// In UTF-8, the controls U+0080 to U+009F are this byte and then their own code.
const C1_LEAD: u8 = 0xc2;

/// Text from a user's file on one line, with a space for each control character.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Passes UTF-8 on, with a space for each control character but the tab and the line feed.
pub(super) struct Inert<W> {
    inner: W,
    /// The last write ended in [`C1_LEAD`], which is held back until the next byte is known.
    has_lead: bool,
}

impl<W> Inert<W> {
    pub(super) fn new(inner: W) -> Self {
        let has_lead = false;
        Self { inner, has_lead }
    }
}

impl<W: Write> Write for Inert<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut clean = Vec::with_capacity(bytes.len() + 1);
        for &byte in bytes {
            let follows_lead = std::mem::replace(&mut self.has_lead, byte == C1_LEAD);
            let is_c1 = follows_lead && (0x80..=0x9f).contains(&byte);
            if follows_lead && !is_c1 {
                clean.push(C1_LEAD);
            }
            match byte {
                C1_LEAD => {}
                b'\t' | b'\n' => clean.push(byte),
                _ if is_c1 || byte.is_ascii_control() => clean.push(b' '),
                _ => clean.push(byte),
            }
        }
        self.inner.write_all(&clean)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_go_even_when_a_write_ends_inside_one() {
        let mut inert = Inert::new(Vec::new());
        for byte in "a\x1b[2J\t\u{9b}1m§Ü\r\n".bytes() {
            inert.write_all(&[byte]).unwrap();
        }
        assert_eq!(inert.inner, "a [2J\t 1m§Ü \n".as_bytes());
    }
}
