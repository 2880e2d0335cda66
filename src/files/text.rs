//! Reading a text file in whatever encoding Notepad or PowerShell gave it.

use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};

use super::{Fault, FileError};

/// The most bytes in a board or config file.
pub const MAX_TEXT_BYTES: usize = 64 * 1024;

/// A text file that cannot be used.
#[derive(Debug)]
pub enum TextError {
    File(FileError),
    TooLarge { path: PathBuf, limit: usize },
    Binary(PathBuf),
    Faulty(PathBuf, Fault),
}

/// Reads at most `limit` bytes of `path`, where `-` is standard input, and parses them.
pub fn load_text<T>(
    path: &Path,
    limit: usize,
    parse: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<T, TextError> {
    let mut bytes = Vec::new();
    let mut take = |reader: &mut dyn Read| reader.take(limit as u64 + 1).read_to_end(&mut bytes);
    let outcome = if path == Path::new("-") {
        take(&mut std::io::stdin().lock())
    } else {
        std::fs::File::open(path).and_then(|mut file| take(&mut file))
    };
    outcome.map_err(|cause| TextError::File(FileError::reading(path, cause)))?;
    if image::guess_format(&bytes).is_ok() && bytes.contains(&0) {
        return Err(TextError::Binary(path.to_owned()));
    }
    if bytes.len() > limit {
        return Err(TextError::TooLarge { path: path.to_owned(), limit });
    }
    let text = decode(&bytes).ok_or_else(|| TextError::Binary(path.to_owned()))?;
    parse(&text).map_err(|fault| TextError::Faulty(path.to_owned(), fault))
}

/// The text with LF line ends, or `None` if the bytes are no text.
fn decode(bytes: &[u8]) -> Option<String> {
    // A byte order mark overrides the guess.
    let (text, ..) = guess_encoding(bytes).decode(bytes);
    const DOS_END_OF_FILE: char = '\u{1a}';
    let text = text.trim_end_matches(DOS_END_OF_FILE).replace("\r\r\n", "\n").replace("\r\n", "\n");
    (!text.contains('\0')).then(|| text.replace(['\r', '\u{85}', '\u{2028}'], "\n"))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // Our files are mostly ASCII, which in UTF-16 makes every other byte zero.
    let zeros_from = |start: usize| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros_from(0), zeros_from(1)) {
        (even, odd) if odd > even && odd * 8 > bytes.len() => UTF_16LE,
        (even, odd) if even > odd && even * 8 > bytes.len() => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => GB18030,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "# 棋盘\r\nsteps: 5\r\n";
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let marked = format!("\u{feff}{text}");
        let files: [Vec<u8>; 6] = [
            marked.clone().into_bytes(),
            GB18030.encode(text).0.into_owned(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(decode(&bytes).as_deref(), Some("# 棋盘\nsteps: 5\n"));
        }
    }
}
