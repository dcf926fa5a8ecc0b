//! A region's saved volumes, which go back into the region that the fixture came from.

#![no_main]

#[path = "../../tests/server/weir.rs"]
mod weir;

use millpond::{RegionVolumes, World, WorldDef};

fn empty() -> World {
    World::new(WorldDef::default().free_liquid(true)).expect("the defaults are sound")
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(volumes) = RegionVolumes::from_bytes(&millpond_fuzz::sealed(input)) else { return };
    let mut world = empty();
    match world.add_region(&weir::weir().volumes(volumes)) {
        Ok(_) => millpond_fuzz::run(world, None),
        Err(_) => assert_eq!(world.hash(), empty().hash()),
    }
});

millpond_fuzz::mutate_within_fields!();
