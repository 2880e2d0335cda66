//! What the helper process answers to each byte that it is sent.

use std::io::{self, Read, Write};

use crate::capture::error::MuMuError;

/// The first argument of a helper. The library, MuMu's folder and the instance's index follow.
pub const HELPER_ARGUMENT: &str = "--mumu-helper";
/// No picture is larger: 8K is 33 megapixels of 4 bytes. The library's word is not taken for more.
pub const MOST_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Unchanged,
    /// RGBA, top row first.
    Picture {
        width: u32,
        height: u32,
        pixels: Vec<u8>,
    },
    WillNotLoad(String),
    NotConnected,
    CaptureFailed(i32),
}

impl Answer {
    /// Four little-endian words: the kind, two numbers, and the length of the bytes that follow.
    pub fn write(&self, to: &mut impl Write) -> io::Result<()> {
        let (kind, first, second, bytes): (u32, u32, u32, &[u8]) = match self {
            Answer::Unchanged => (0, 0, 0, &[]),
            Answer::Picture { width, height, pixels } => (1, *width, *height, pixels),
            Answer::WillNotLoad(cause) => (2, 0, 0, cause.as_bytes()),
            Answer::NotConnected => (3, 0, 0, &[]),
            Answer::CaptureFailed(code) => (4, *code as u32, 0, &[]),
        };
        to.write_all([kind, first, second, bytes.len() as u32].map(u32::to_le_bytes).as_flattened())?;
        to.write_all(bytes)
    }

    /// Anything but a whole answer means that the helper has died.
    pub fn read(from: &mut impl Read) -> Result<Answer, MuMuError> {
        let mut words = [[0; 4]; 4];
        from.read_exact(words.as_flattened_mut()).map_err(|_| MuMuError::Crashed)?;
        let [kind, first, second, length] = words.map(u32::from_le_bytes);
        if length as usize > MOST_BYTES {
            return Err(MuMuError::Crashed);
        }
        let mut bytes = vec![0; length as usize];
        from.read_exact(&mut bytes).map_err(|_| MuMuError::Crashed)?;
        match kind {
            0 => Ok(Answer::Unchanged),
            1 => Ok(Answer::Picture { width: first, height: second, pixels: bytes }),
            2 => Ok(Answer::WillNotLoad(String::from_utf8_lossy(&bytes).into())),
            3 => Ok(Answer::NotConnected),
            4 => Ok(Answer::CaptureFailed(first as i32)),
            _ => Err(MuMuError::Crashed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_reads_as_written_and_any_part_of_one_is_a_crash() {
        for answer in [
            Answer::Unchanged,
            Answer::Picture { width: 1, height: 2, pixels: (0..8).collect() },
            Answer::WillNotLoad("找不到指定的模块".into()),
            Answer::NotConnected,
            Answer::CaptureFailed(-3),
        ] {
            let mut bytes = Vec::new();
            answer.write(&mut bytes).unwrap();
            assert_eq!(Answer::read(&mut &bytes[..]), Ok(answer));
            for length in 0..bytes.len() {
                assert_eq!(Answer::read(&mut &bytes[..length]), Err(MuMuError::Crashed));
            }
        }
    }
}
