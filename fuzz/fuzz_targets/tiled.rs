//! Tiled maps, in XML and JSON.
//!
//! The fuzzer would never guess a gzip checksum, so `gzip(bytes)` in an input stands for those
//! bytes packed and in base64. The zlib decoder skips its own checksum when it is built to fuzz.

#![no_main]

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.windows(5).any(|word| word == b"layer" || word == b"group") {
        millpond_fuzz::import(packed(bytes).as_deref().unwrap_or(bytes));
    }
});

fn packed(bytes: &[u8]) -> Option<Vec<u8>> {
    let start = bytes.windows(5).position(|word| word == b"gzip(")?;
    let mut parts = bytes[start + 5..].splitn(2, |&byte| byte == b')');
    let (plain, rest) = (parts.next()?, parts.next()?);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(plain).ok()?;
    Some([&bytes[..start], BASE64_STANDARD.encode(gzip.finish().ok()?).as_bytes(), rest].concat())
}
