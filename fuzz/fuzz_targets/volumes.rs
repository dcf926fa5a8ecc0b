//! A region's saved volumes, which go back into the level that the fixture came from.

#![no_main]

use std::sync::LazyLock;

use millpond::level::{Level, LoadOptions};
use millpond::{RegionDef, RegionVolumes, World, WorldDef};

fn empty() -> World {
    World::new(WorldDef::default().free_liquid(true)).expect("the defaults are sound")
}

static SEWERS: LazyLock<RegionDef> = LazyLock::new(|| {
    let level = Level::from_bytes(include_bytes!("../../docs/caves.ldtk"), &LoadOptions::default().level("Sewers"));
    level.and_then(|level| level.to_region(&empty(), "")).expect("the level is sound")
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(volumes) = RegionVolumes::from_bytes(&millpond_fuzz::sealed(input)) else { return };
    let mut world = empty();
    match world.add_region(&SEWERS.clone().volumes(volumes)) {
        Ok(_) => millpond_fuzz::run(world, None),
        Err(_) => assert_eq!(world.hash(), empty().hash()),
    }
});

millpond_fuzz::mutate_within_fields!();
