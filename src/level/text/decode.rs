//! The encodings in which editors and Windows save text.

use encoding_rs::{DecoderResult, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::level::error::{LevelError, Result};
use crate::level::limits::FILE_BYTES;

/// Reads UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and else Windows-1252.
///
/// Every level starts with an ASCII character, so the zeros around it give its encoding away.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => utf32(&bytes, u32::from_le_bytes)?,
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => utf32(&bytes, u32::from_be_bytes)?,
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => transcode(UTF_16LE, &bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => transcode(UTF_16BE, &bytes)?,
        _ => String::from_utf8(bytes).or_else(|error| {
            let bytes = error.as_bytes();
            transcode(WINDOWS_1252, bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
        })?,
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.contains('\0') { Err(not_text()) } else { Ok(text) }
}

/// Text can treble in size on the way to UTF-8, so it gets no more room than a file may take.
fn transcode(encoding: &'static Encoding, bytes: &[u8]) -> Result<String> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = String::with_capacity((3 * bytes.len() + 8).min(FILE_BYTES.most as usize));
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true).0 {
        DecoderResult::InputEmpty => Ok(text),
        DecoderResult::OutputFull => Err(FILE_BYTES.exceeded()),
        DecoderResult::Malformed(..) => Err(not_text()),
    }
}

/// The Encoding Standard, and so `encoding_rs`, leaves UTF-32 out.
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
