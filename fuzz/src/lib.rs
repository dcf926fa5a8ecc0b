//! What the fuzz targets share. Whatever a reader accepts must step, save, draw and come apart.

#[path = "../../src/bin/millpond/draw/image_file.rs"]
mod image_file;

use std::sync::Once;

use millpond::level::{Art, Level, LoadOptions};
use millpond::render::{Artwork, Camera, Look, Overlays, Picture, Renderer, Style, UnderwaterView};
use millpond::{EntityDef, MeshDef, World};

/// A world with more columns or pools than this takes one step, to spare the fuzzer's time.
const MANY_COLUMNS: usize = 100_000;
const MANY_POOLS: usize = 1_000;
/// So does one this old, which could step past the last tick that a save may hold.
const MANY_TICKS: u64 = (1 << 48) - 100;
const PICTURE: [u32; 2] = [24, 16];
/// For each image: far less than the tool allows, to spare the fuzzer's time.
const IMAGE_BYTES: u64 = 1 << 22;
const LENGTH_AT: std::ops::Range<usize> = 16..24;

/// For binary formats. A byte more or less shifts every later field, so most mutations stay within one.
#[macro_export]
macro_rules! mutate_within_fields {
    () => {
        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            let (kind, start) = (seed as usize % 4, seed as usize / 4 % size.max(1));
            let width = [0, 1, 4, 8][kind].min(size - start);
            if width == 0 {
                return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
            }
            libfuzzer_sys::fuzzer_mutate(&mut bytes[start..start + width], width, width);
            size.min(most)
        });
    };
}

/// With a matching length and checksum: a file can be forged as easily, and the fuzzer would never guess them.
pub fn sealed(input: &[u8]) -> Vec<u8> {
    let mut bytes = input.to_vec();
    if let Some((contents, checksum)) = bytes.split_last_chunk_mut()
        && let Some(length) = contents.get_mut(LENGTH_AT)
    {
        length.copy_from_slice(&(input.len() as u64).to_le_bytes());
        *checksum = xxhash_rust::xxh3::xxh3_64(contents).to_le_bytes();
    }
    bytes
}

/// Reads an editor's file. One length in four is read with overrides, and with a water line.
pub fn import(bytes: &[u8]) {
    let mut options = LoadOptions::default();
    if bytes.len().is_multiple_of(4) {
        let selector = |text: &str| text.parse().expect("the selector is sound");
        options = options.water_line(20.0).ignore(selector("prop:kind=art"));
        options = options.liquid("acid", selector("intgrid:3")).solid(selector("tile:4"));
    }
    read(bytes, &options);
}

pub fn read(bytes: &[u8], options: &LoadOptions) {
    if let Ok(level) = Level::from_bytes(bytes, options) {
        play(&level);
    }
}

/// Runs a level, and checks that it converts to a scene that makes the same world.
pub fn play(level: &Level) {
    let Ok(world) = level.to_world() else { return };
    if let Ok(scene) = level.to_scene() {
        let converted = Level::from_scene(&scene).and_then(|scene| scene.to_world());
        assert_eq!(converted.expect("a written scene is read").hash(), world.hash());
    }
    run(world, artwork(level.art()));
}

/// `None` unless some image can be decoded.
pub fn artwork(art: &Art) -> Option<Artwork> {
    let images = Vec::from_iter(art.images.iter().map(|image| image_file::decode(image, IMAGE_BYTES).ok()));
    images.iter().flatten().next()?;
    Some(Artwork::new(images, art.tiles.iter().copied()).expect("a level's art is sound"))
}

pub fn is_large(world: &World) -> bool {
    let counts = world.counts();
    counts.columns > MANY_COLUMNS || counts.pools > MANY_POOLS || world.tick() > MANY_TICKS
}

/// Steps a world, and checks that a saved copy and a rollback both go on as it does.
pub fn run(mut world: World, artwork: Option<Artwork>) {
    stay_on_this_thread();
    if is_large(&world) {
        return world.step();
    }
    let spot = world.pools().next().map_or([0.0; 2], |pool| [pool.surface_span()[0], pool.level()]);
    disturb(&mut world, spot);
    (0..4).for_each(|_| world.step());
    let mut copy = World::from_bytes(&world.to_bytes()).expect("a saved world opens");
    let snapshot = world.snapshot();
    world.step();
    world.restore(&snapshot);
    for _ in 0..4 {
        world.step();
        copy.step();
    }
    assert_eq!(copy.hashes(), world.hashes());
    for entity in world.entities() {
        assert!(
            [entity.position(), entity.velocity()].as_flattened().iter().all(|n| n.is_finite())
        );
    }
    draw(&world, spot, artwork);
    dismantle(world);
}

/// Nothing moves in an editor's level by itself. The edits may be refused, as at the world's edge.
fn disturb(world: &mut World, spot: [f32; 2]) {
    world.spawn(EntityDef::rect(spot, [6.0, 6.0]).velocity([30.0, 200.0])).ok();
    if let Some((pool, level)) = world.pools().last().map(|pool| (pool.id(), pool.level())) {
        world.set_level(pool, level + 3.0, 0.05).ok();
    }
    world.dig([spot[0] - 4.0, spot[1] + 8.0], [12.0, 40.0]).ok();
}

/// Handing work to another thread would take longer than the work.
pub fn stay_on_this_thread() {
    static ONCE: Once = Once::new();
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    ONCE.call_once(|| pool().build_global().expect("no pool is built before this one"));
}

pub fn draw(world: &World, spot: [f32; 2], artwork: Option<Artwork>) {
stay_on_this_thread();
    let look = Look::ALL[world.hash() as usize % Look::ALL.len()];
    let overlays = Overlays::default().columns(true).sleep(true).immersion(true).forces(true);
    let style = Style::new(look).underwater(UnderwaterView::default()).overlays(overlays);
    let camera = Camera::fit(spot.map(|at| at - 16.0), [96.0, 64.0], PICTURE).fraction(0.5);
    let mut rgba = [0; 4 * (PICTURE[0] * PICTURE[1]) as usize];
    let mut picture = Picture::new(&mut rgba, PICTURE).expect("the bytes fit");
    let mut renderer = Renderer::new();
renderer.set_artwork(artwork.map(Into::into));
renderer.draw(world, &camera, &style, &mut picture).expect("any world is drawn");

    let mut vertices = Vec::new();
    world.mesh_into(&MeshDef::new(spot, [96.0, 64.0]), &mut vertices).expect("the view is sound");
    assert!(vertices.iter().flat_map(|vertex| vertex.position).all(f32::is_finite));
}

/// Removal follows the references that a step never does.
fn dismantle(mut world: World) {
    for pool in Vec::from_iter(world.pools().map(|pool| pool.id())) {
        world.remove_pool(pool).expect("a listed pool exists");
    }
    world.step();
    for entity in Vec::from_iter(world.entities().map(|entity| entity.id())) {
        world.despawn(entity).expect("a listed entity exists");
    }
    world.step();
    World::from_bytes(&world.to_bytes()).expect("an emptied world opens");
}
