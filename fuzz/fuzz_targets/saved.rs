//! Saved worlds. Each input is given a matching length and checksum: a file can be forged as
//! easily, and the fuzzer would never guess them.

#![no_main]

use millpond::World;

const LENGTH_AT: std::ops::Range<usize> = 16..24;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = input.to_vec();
    if let Some((contents, checksum)) = bytes.split_last_chunk_mut()
        && let Some(length) = contents.get_mut(LENGTH_AT)
    {
        length.copy_from_slice(&(input.len() as u64).to_le_bytes());
        *checksum = xxhash_rust::xxh3::xxh3_64(contents).to_le_bytes();
    }
    if let Ok(world) = World::from_bytes(&bytes) {
        millpond_fuzz::run(world);
    }
});

millpond_fuzz::mutate_within_fields!();
