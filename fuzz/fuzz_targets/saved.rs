//! Saved worlds. The input is edits to a sound one, which is then given a matching checksum: a
//! file can be forged as easily, and the fuzzer would never guess one.

#![no_main]

use std::sync::LazyLock;

use millpond::World;
use millpond::level::Level;

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let scene = Level::from_scene(include_str!("../samples/scene/everything.toml"));
    let mut world = scene.and_then(|scene| scene.to_world()).expect("the sample is sound");
    for _ in 0..30 {
        world.step();
    }
    world.to_bytes()
});

libfuzzer_sys::fuzz_target!(|edits: Vec<(u16, u8)>| {
    let mut bytes = SOUND.clone();
    let (contents, checksum) = bytes.split_last_chunk_mut().expect("it ends in a checksum");
    for (place, byte) in edits {
        contents[usize::from(place) % contents.len()] = byte;
    }
    *checksum = xxhash_rust::xxh3::xxh3_64(contents).to_le_bytes();
    if let Ok(world) = World::from_bytes(&bytes) {
        millpond_fuzz::run(world);
    }
});
