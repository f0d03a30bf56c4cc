//! Puts a header and a footer around an input, and mends its line ends.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::digest::Digest;
use crate::files;
use crate::model::Framing;
use crate::process::Launcher;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A digest of all that `framing` does to an input.
pub fn digest_of(framing: &Framing) -> Result<Digest> {
    let mut contents = Vec::new();
    for part in [&framing.header, &framing.footer] {
        contents.push(part.as_deref().map(files::read_bytes).transpose()?);
    }
    Ok(Digest::of(&(contents, framing.as_unix_text)))
}

/// The file that comes of the one at `input`. Both are among the launcher's own.
pub fn apply(framing: &Framing, input: PathBuf, launcher: &Launcher) -> Result<PathBuf> {
    if *framing == Framing::default() {
        return Ok(input);
    }
    let path = launcher.fresh_path("framed");
    let mut framed = BufWriter::new(files::create(&path)?);
    for part in framing.header.iter().chain([&input]).chain(&framing.footer) {
        let mut content = files::open(part)?;
        let copied = if framing.as_unix_text {
            copy_as_unix_text(content, &mut framed)
        } else {
            io::copy(&mut content, &mut framed).map(drop)
        };
        copied.with_context(|| files::cannot_write(&path))?;
    }
    framed.flush().with_context(|| files::cannot_write(&path))?;
    Ok(path)
}

fn copy_as_unix_text(from: impl Read, to: &mut impl Write) -> io::Result<()> {
    let mut from = BufReader::with_capacity(1 << 16, from);
    if from.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        from.consume(BYTE_ORDER_MARK.len());
    }
    io::copy(&mut files::without_crlf(from), to).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_carriage_return_that_ends_a_line_is_dropped() {
        let table =
            [("", ""), ("\u{feff}1\r\n2\r\n", "1\n2\n"), ("a\rb\r", "a\rb\r"), ("\r\r\n", "\r\n")];
        for (text, expected) in table {
            let mut copy = Vec::new();
            copy_as_unix_text(text.as_bytes(), &mut copy).unwrap();
            assert_eq!(copy, expected.as_bytes(), "{text:?}");
        }
    }
}
