//! Text files, in whatever encoding and with whatever line ends Notepad or PowerShell gave them.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030, GBK, UTF_16BE, UTF_16LE};

use super::{Fault, FileError};

/// The most bytes in a board or config file: about twenty times the commented config.
pub const MAX_TEXT_BYTES: usize = 64 * 1024;
/// The longest first. Python on Windows writes the first when it is given CRLF.
const LINE_ENDS: [&str; 6] = ["\r\r\n", "\r\n", "\n", "\r", "\u{85}", "\u{2028}"];
/// What `copy a + b` leaves at the end of a file.
const DOS_END_OF_FILE: char = '\u{1a}';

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
    parse(&TextFile::load(path, limit)?.text()).map_err(|fault| TextError::Faulty(path.to_owned(), fault))
}

/// A file's bytes, which are read and edited as text with LF line ends. An edit keeps every other byte.
pub struct TextFile {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    bom_length: usize,
}

impl TextFile {
    pub fn new(bytes: Vec<u8>) -> TextFile {
        let (encoding, bom_length) =
            Encoding::for_bom(&bytes).unwrap_or_else(|| (unmarked_encoding(&bytes), 0));
        TextFile { bytes, encoding, bom_length }
    }

    pub fn load(path: &Path, limit: usize) -> Result<TextFile, TextError> {
        let mut bytes = Vec::new();
        let mut take = |reader: &mut dyn Read| reader.take(limit as u64 + 1).read_to_end(&mut bytes);
        let outcome = if path == Path::new("-") {
            take(&mut std::io::stdin().lock())
        } else {
            std::fs::File::open(path).and_then(|mut file| take(&mut file))
        };
        outcome.map_err(|cause| TextError::File(FileError::reading(path, cause)))?;
        let file = TextFile::new(bytes);
        if file.decoded().contains('\0') {
            return Err(TextError::Binary(path.to_owned()));
        }
        if file.bytes.len() > limit {
            return Err(TextError::TooLarge { path: path.to_owned(), limit });
        }
        Ok(file)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn text(&self) -> String {
        characters(&self.decoded()).map(|(character, _)| character).collect()
    }

    /// Puts `new` in place of that part of [`TextFile::text`], in the file's encoding and line ends.
    pub fn replace(&mut self, part: Range<usize>, new: &str) {
        let decoded = self.decoded();
        let line_end = characters(&decoded).find(|&(character, _)| character == '\n');
        let new = new.replace('\n', line_end.map_or("\n", |(_, spelling)| spelling));
        let new: Vec<u8> = match self.encoding {
            // `encoding_rs` reads UTF-16, but does not write it.
            encoding if encoding == UTF_16LE => new.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => new.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            // Its superset, which is read the same and has every character.
            encoding if encoding == GBK => GB18030.encode(&new).0.into_owned(),
            encoding => encoding.encode(&new).0.into_owned(),
        };
        let [start, end] = [part.start, part.end].map(|offset| self.byte_offset(&decoded, offset));
        self.bytes.splice(start..end, new);
    }

    fn decoded(&self) -> String {
        self.encoding.decode_without_bom_handling(&self.bytes[self.bom_length..]).0.into_owned()
    }

    /// Where in the bytes this offset into the text lies.
    fn byte_offset(&self, decoded: &str, offset: usize) -> usize {
        let (mut in_text, mut in_decoded) = (0, 0);
        for (character, spelling) in characters(decoded) {
            if in_text < offset {
                (in_text, in_decoded) = (in_text + character.len_utf8(), in_decoded + spelling.len());
            }
        }
        // Counted by decoding, since a comment in a foreign encoding would not encode back to its bytes.
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        let (mut at, mut produced) = (self.bom_length, 0);
        while produced < in_decoded && at < self.bytes.len() {
            produced += decoder.decode_to_utf8(&self.bytes[at..=at], &mut [0; 16], false).2;
            at += 1;
        }
        at
    }
}

/// The encoding of a file with no byte order mark.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector knows no UTF-16, which has always opened without its mark too. ASCII makes every
    // other byte of it zero, and over a quarter of a board or a config is ASCII.
    let zeros_from = |start: usize| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros_from(0), zeros_from(1)) {
        (even, odd) if odd > even && odd * 8 > bytes.len() => UTF_16LE,
        (even, odd) if even > odd && even * 8 > bytes.len() => UTF_16BE,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // A word or two fit many encodings, and most players' "ANSI" is that of mainland China.
            detector.guess(Some(b"cn"), Utf8Detection::Allow)
        }
    }
}

/// Each character, with LF for any line end, and how the file spells it.
fn characters(decoded: &str) -> impl Iterator<Item = (char, &str)> {
    let mut rest = decoded.trim_end_matches(DOS_END_OF_FILE);
    std::iter::from_fn(move || {
        let line_end = LINE_ENDS.iter().find(|end| rest.starts_with(**end));
        let character = if line_end.is_some() { '\n' } else { rest.chars().next()? };
        let spelling;
        (spelling, rest) = rest.split_at(line_end.map_or(character.len_utf8(), |end| end.len()));
        Some((character, spelling))
    })
}

#[cfg(test)]
pub mod tests {
    use super::*;

    type Encode = fn(&str) -> Vec<u8>;

    /// Each way in which text is saved, and whether it starts with a byte order mark.
    pub const ENCODINGS: [(Encode, bool); 7] = {
        let utf8 = |text: &str| text.as_bytes().to_vec();
        let gbk = |text: &str| GB18030.encode(text).0.into_owned();
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        [
            (utf8, false),
            (utf8, true),
            (gbk, false),
            (little, false),
            (little, true),
            (big, false),
            (big, true),
        ]
    };

    #[test]
    fn every_usual_form_gives_the_same_text_and_is_kept_by_an_edit() {
        for ((encode, marked), line_end) in
            ENCODINGS.into_iter().flat_map(|it| LINE_ENDS.map(|end| (it, end)))
        {
            let saved = |text: &str| {
                encode(&format!(
                    "{}{}\u{1a}",
                    if marked { "\u{feff}" } else { "" },
                    text.replace('\n', line_end)
                ))
            };
            let mut file = TextFile::new(saved("＃ 沙盘\nsteps: 5\n"));
            assert_eq!(file.text(), "＃ 沙盘\nsteps: 5\n");
            file.replace(18..19, "6 # 步\ncycle: 0");
            file.replace(0..3, "#");
            assert_eq!(file.bytes(), saved("# 沙盘\nsteps: 6 # 步\ncycle: 0\n"));
        }
    }

    #[test]
    fn gbk_is_known_by_a_single_word_or_mark() {
        for text in
            ["source: window:雷电", "overlay: 是", "steps：5", "size: 6×6", "A1，B1　？？", "rules: “king”"]
        {
            assert_eq!(TextFile::new(GBK.encode(text).0.into_owned()).text(), text);
        }
    }

    #[test]
    fn a_comment_in_a_foreign_encoding_keeps_its_bytes() {
        let mut file = TextFile::new(b"# caf\xe9 \x80\nsteps: 5 # \xff".to_vec());
        let at = file.text().find('5').unwrap();
        file.replace(at..at + 1, "16");
        assert_eq!(file.bytes(), b"# caf\xe9 \x80\nsteps: 16 # \xff");
    }
}
