//! Titles as X11 programs store them: UTF-8, Latin-1, or compound text, in which escape sequences
//! switch between character sets. Older toolkits write Chinese titles that way.

use encoding_rs::{EUC_JP, EUC_KR, Encoding, GBK, WINDOWS_1252};

const ESCAPE: u8 = 0x1b;

pub fn decode(bytes: &[u8]) -> String {
    let mut runs = bytes.split(|&byte| byte == ESCAPE);
    let mut title = runs.next().map(unmarked).unwrap_or_default();
    for run in runs {
        match run {
            [b'$', side @ (b'(' | b')'), set, text @ ..] => {
                let encoding: &Encoding = match set {
                    b'B' => EUC_JP,
                    b'C' => EUC_KR,
                    _ => GBK,
                };
                // A set on the left side is written without the high bit that EUC has.
                let high = |&byte: &u8| if *side == b'(' && byte > b' ' { byte | 0x80 } else { byte };
                title += &encoding.decode_without_bom_handling(&text.iter().map(high).collect::<Vec<_>>()).0;
            }
            [_, _, text @ ..] => title += &unmarked(text),
            _ => {}
        }
    }
    title
}

/// Many programs put UTF-8 where Latin-1 belongs.
fn unmarked(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0.into(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_read_in_each_encoding() {
        assert_eq!(decode("MuMu模拟器".as_bytes()), "MuMu模拟器");
        assert_eq!(decode(b"caf\xe9"), "café");
        assert_eq!(decode(b"MuMu\x1b$(AD#DbFw\x1b(B12"), "MuMu模拟器12");
        assert_eq!(decode(b"\x1b$)A\xc0\xd7\xb5\xe7 9"), "雷电 9");
        assert_eq!(decode(b"\x1b$(B9g@.\x1b%G\xe5\x94\xa4\x1b%@!\x1b"), "合成唤!");
    }
}
