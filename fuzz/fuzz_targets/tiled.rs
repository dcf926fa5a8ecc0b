//! Tiled maps, in XML and JSON.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.windows(5).any(|word| word == b"layer" || word == b"group") {
        millpond_fuzz::read(bytes);
    }
});
