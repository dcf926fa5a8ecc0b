//! Saved worlds.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(world) = millpond::World::from_bytes(&millpond_fuzz::sealed(input)) {
        millpond_fuzz::run(world, None);
    }
});

millpond_fuzz::mutate_within_fields!();
