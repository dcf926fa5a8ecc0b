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

// A byte more or less shifts every later field, so most mutations stay within one field.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let (kind, start) = (seed as usize % 4, seed as usize / 4 % size.max(1));
    let width = [0, 1, 4, 8][kind].min(size - start);
    if width == 0 {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    }
    libfuzzer_sys::fuzzer_mutate(&mut bytes[start..start + width], width, width);
    size.min(most)
});
