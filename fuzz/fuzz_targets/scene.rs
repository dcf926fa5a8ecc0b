//! Scene files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if !matches!(bytes.trim_ascii_start().first(), Some(b'<' | b'{')) {
        millpond_fuzz::read(bytes, &Default::default());
    }
});
