//! What the fuzz targets share. Whatever a reader accepts must step, save and convert.
//!
//! From the project's root: `cargo +nightly fuzz run tiled fuzz/corpus/tiled fuzz/samples/tiled`.

use millpond::World;
use millpond::level::{Level, LoadOptions};

/// Larger worlds are sound, but would spend the fuzzer's time on stepping.
const MOST_COLUMNS: usize = 100_000;

/// Reads a level, runs it, and checks that it converts to a scene that makes the same world.
pub fn read(bytes: &[u8]) {
    let Ok(level) = Level::from_bytes(bytes, &LoadOptions::default()) else { return };
    let Ok(world) = level.to_world() else { return };
    if let Ok(scene) = level.to_scene() {
        let converted = Level::from_scene(&scene).and_then(|scene| scene.to_world());
        assert_eq!(converted.expect("a written scene is read").hash(), world.hash());
    }
    run(world);
}

/// Steps a world, and checks that it can then be saved and opened.
pub fn run(mut world: World) {
    if world.pools().map(|pool| pool.columns()).sum::<usize>() > MOST_COLUMNS {
        return;
    }
    for _ in 0..8 {
        world.step();
    }
    let opened = World::from_bytes(&world.to_bytes()).expect("a saved world opens");
    assert_eq!(opened.hash(), world.hash());
}
