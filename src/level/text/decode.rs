//! The encodings in which editors and Windows save text.

use crate::level::error::{LevelError, Result};
use crate::level::limits::FILE_BYTES;

/// Reads UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and else Windows-1252.
///
/// Every level starts with an ASCII character, so the zeros around it give its encoding away.
pub fn decode(mut bytes: Vec<u8>) -> Result<String> {
    let mut text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => utf32(&bytes, u32::from_le_bytes)?,
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => utf32(&bytes, u32::from_be_bytes)?,
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ if bytes.contains(&0) => return Err(not_text()),
        _ => {
            if bytes.starts_with("\u{feff}".as_bytes()) {
                bytes.drain(..3);
            }
            String::from_utf8(bytes).or_else(|error| {
                collect(error.as_bytes().iter().map(|&byte| Some(windows_1252(byte))))
            })?
        }
    };
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (units, []) = bytes.as_chunks() else {
        return Err(not_text());
    };
    collect(char::decode_utf16(units.iter().copied().map(unit)).map(|c| c.ok()))
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<String> {
    let (units, []) = bytes.as_chunks() else {
        return Err(not_text());
    };
    collect(units.iter().copied().map(unit).map(char::from_u32))
}

fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let special = byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into()));
    special.unwrap_or(byte.into())
}

/// Measures before it allocates, because text can treble in size on the way to UTF-8.
fn collect(chars: impl Iterator<Item = Option<char>> + Clone) -> Result<String> {
    let lengths = chars.clone().map(|c| c.filter(|&c| c != '\0').map(char::len_utf8));
    let length = lengths.sum::<Option<usize>>().ok_or_else(not_text)?;
    FILE_BYTES.check(length)?;
    let mut text = String::with_capacity(length);
    text.extend(chars.flatten());
    Ok(text)
}

fn not_text() -> LevelError {
    LevelError::new(
        "this is not text, or it is cut short or damaged",
        "give a scene, a Tiled map or an LDtk project, saved as UTF-8",
    )
}
