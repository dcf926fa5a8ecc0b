//! A level with the files that it refers to: tilesets, templates, a world's maps, separate levels and images.
//!
//! A line of `=== NAME` begins each file, and the first is opened. Inputs of an even length are read from the disk,
//! and the rest from memory.

#![no_main]

use millpond::level::{Level, LoadOptions};

fn files(mut bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::<(String, Vec<u8>)>::new();
    while let Some(line) = bytes.split_inclusive(|&byte| byte == b'\n').next() {
        bytes = &bytes[line.len()..];
        if let Some(name) = line.strip_prefix(b"=== ") {
            // With no slash, a name cannot lead out of the folder.
            let name = name.iter().filter(|&&byte| byte.is_ascii_alphanumeric() || byte == b'.');
            files.push((name.map(|&byte| char::from(byte)).collect(), Vec::new()));
        } else if let Some((_, contents)) = files.last_mut() {
            contents.extend(line);
        }
    }
    files
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (files, options) = (files(bytes), LoadOptions::default().art(true));
    let Some(first) = files.first().map(|(name, _)| name.clone()) else { return };
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let level = if bytes.len().is_multiple_of(2) {
        files.iter().for_each(|(name, contents)| _ = std::fs::write(folder.path().join(name), contents));
        Level::open(folder.path().join(first), &options)
    } else {
        Level::open(first, &options.files(files))
    };
    if let Ok(level) = level {
        millpond_fuzz::play(&level);
    }
});
