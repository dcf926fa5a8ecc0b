//! The encodings in which editors and Windows save text.

use yore::code_pages::CP1252;

use crate::level::error::{LevelError, Result};
use crate::level::limits::FILE_BYTES;

/// Reads UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and else Windows-1252.
///
/// Every level starts with an ASCII character, so the zeros around it give its encoding away.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => utf32(&bytes, u32::from_le_bytes)?,
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => utf32(&bytes, u32::from_be_bytes)?,
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            CP1252.decode(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).into()
        }),
    };
    // Text can treble in size on the way to UTF-8.
    FILE_BYTES.check(text.len())?;
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.contains('\0') { Err(not_text()) } else { Ok(text) }
}

// Not by `encoding_rs`, whose tables of every other encoding would be a fifth of the npm package.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (units, []) = bytes.as_chunks() else { return Err(not_text()) };
    char::decode_utf16(units.iter().copied().map(unit))
        .collect::<std::result::Result<_, _>>()
        .map_err(|_| not_text())
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<String> {
    let (units, []) = bytes.as_chunks() else { return Err(not_text()) };
    units.iter().map(|&bytes| char::from_u32(unit(bytes)).ok_or_else(not_text)).collect()
}

fn not_text() -> LevelError {
    LevelError::new(
        "this is not text, or it is cut short or damaged",
        "give a scene, a Tiled map or an LDtk project, saved as UTF-8",
    )
}
