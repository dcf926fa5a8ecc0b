//! Damaged bytes are refused. Bytes that pass the checksum may hold anything, and never panic.

use std::panic::catch_unwind;

use millpond::{Error, SIM_VERSION, World};
use xxhash_rust::xxh3::xxh3_64;

use crate::everything_at;

const HEADER: usize = 24;
const CHECKSUM: usize = 8;

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    match World::from_bytes(bytes) {
        Err(Error::BadSave { reason, .. }) => reason,
        other => panic!("expected a refusal, not {other:?}"),
    }
}

/// Makes the length and the checksum fit the contents.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = bytes.len() as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    let (sealed, checksum) = bytes.split_last_chunk_mut::<CHECKSUM>().unwrap();
    *checksum = xxh3_64(sealed).to_le_bytes();
    bytes
}

#[test]
fn every_truncation_and_any_extra_byte_is_refused() {
    let bytes = everything_at(120).to_bytes();
    assert_eq!(resealed(bytes.clone()), bytes);
    for length in 0..bytes.len() {
        refusal(&bytes[..length]);
    }
    for length in (HEADER + CHECKSUM..bytes.len()).step_by(13) {
        refusal(&resealed(bytes[..length].to_vec()));
    }
    let longer = [&bytes[..], &[0]].concat();
    assert!(refusal(&longer).contains("bytes long"));
    assert!(refusal(&resealed(longer)).contains("past its end"));
}

#[test]
fn a_flipped_bit_in_any_byte_is_refused() {
    let mut bytes = everything_at(1).to_bytes();
    for at in 0..bytes.len() {
        bytes[at] ^= 1 << (at % 8);
        refusal(&bytes);
        bytes[at] ^= 1 << (at % 8);
    }
}

#[test]
fn a_newer_format_is_refused_and_the_world_it_was_to_replace_goes_on() {
    let (mut world, mut twin) = (everything_at(30), everything_at(30));
    for format in [3, 4, u32::MAX] {
        let mut bytes = everything_at(1).to_bytes();
        bytes[8..12].copy_from_slice(&format.to_le_bytes());
        let bytes = resealed(bytes);
        assert!(refusal(&bytes).contains("newer millpond"));
        world = World::from_bytes(&bytes).unwrap_or(world);
        world.step();
        twin.step();
        assert_eq!(world.hashes(), twin.hashes());
    }
}

#[test]
fn a_save_from_other_physics_says_so_and_opens() {
    let world = everything_at(1);
    let mut bytes = world.to_bytes();
    assert_eq!(World::saved_sim_version(&bytes), Ok(SIM_VERSION));
    bytes[12..16].copy_from_slice(&77_u32.to_le_bytes());
    assert!(matches!(World::saved_sim_version(&bytes), Err(Error::BadSave { .. })));
    let bytes = resealed(bytes);
    assert_eq!(World::saved_sim_version(&bytes), Ok(77));
    assert_eq!(World::from_bytes(&bytes).unwrap().hash(), world.hash());
}

/// Writes a byte, or a number that tends to break things, somewhere in the contents.
fn corrupt(bytes: &mut [u8], random: &mut fastrand::Rng) -> String {
    let floats = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e9, -1e6, 1e-40, -1.0];
    let integers = [0, 1, -1, 1 << 20, i32::MAX, i32::MIN];
    let at = random.usize(HEADER..bytes.len() - CHECKSUM - 4);
    let patch = match random.u8(..4) {
        0 => vec![random.u8(..)],
        1 => vec![bytes[at] ^ 1 << random.u8(..8)],
        2 => random.choice(floats).unwrap().to_le_bytes().to_vec(),
        _ => random.choice(integers).unwrap().to_le_bytes().to_vec(),
    };
    bytes[at..][..patch.len()].copy_from_slice(&patch);
    format!("{patch:02x?} at {at}")
}

/// Uses a world as a game would, down to taking it apart.
fn exercise(mut world: World) {
    let snapshot = world.snapshot();
    (0..4).for_each(|_| world.step());
    for entity in world.entities() {
        let (position, velocity) = (entity.position(), entity.velocity());
        assert!(position.iter().chain(&velocity).all(|value| value.is_finite()), "{entity:?}");
        world.surface_at(position);
    }
    world.restore(&snapshot);
    for pool in world.pools().map(|pool| pool.id()).collect::<Vec<_>>() {
        world.remove_pool(pool).unwrap();
    }
    world.step();
    for entity in world.entities().map(|entity| entity.id()).collect::<Vec<_>>() {
        world.despawn(entity).unwrap();
    }
    world.step();
}

/// `MILLPOND_CORRUPTIONS` sets how many to try, for a longer search.
#[test]
fn corrupt_contents_under_a_sound_checksum_never_panic() {
    let tries = std::env::var("MILLPOND_CORRUPTIONS").map_or(4000, |tries| tries.parse().unwrap());
    // Before the ocean has ripples, which would be most of the bytes, and then in full swing.
    let [ships, rivers] = [crate::scenes::SHIPS, crate::scenes::RIVERS].map(|scene| {
        let mut world = scene.build().unwrap();
        crate::play(&scene, &mut world, 120);
        world
    });
    let saves = [everything_at(1), everything_at(1), everything_at(120), ships, rivers]
        .map(|world| world.to_bytes());
    let (mut random, mut accepted, mut panics) = (fastrand::Rng::with_seed(1), 0, Vec::new());
    for turn in 0..tries {
        let mut bytes = saves[turn % saves.len()].clone();
        let change = corrupt(&mut bytes, &mut random);
        match catch_unwind(|| World::from_bytes(&resealed(bytes)).map(exercise)) {
            Ok(Ok(())) => accepted += 1,
            Ok(Err(error)) => assert!(matches!(error, Error::BadSave { .. }), "{error}"),
            Err(_) => panics.push(format!("save {}: {change}", turn % saves.len())),
        }
    }
    assert!(panics.is_empty(), "{panics:#?}");
    assert!((tries / 10..tries * 9 / 10).contains(&accepted), "{accepted} were accepted");
}

#[test]
fn the_last_tick_that_a_save_may_hold_still_steps() {
    const TICK_AT: usize = HEADER + 14;
    let at_tick = |tick: u64| {
        let mut bytes = everything_at(1).to_bytes();
        bytes[TICK_AT..][..8].copy_from_slice(&tick.to_le_bytes());
        resealed(bytes)
    };
    let mut world = World::from_bytes(&at_tick((1 << 48) - 1)).unwrap();
    (0..3).for_each(|_| world.step());
    assert_eq!(world.tick(), (1 << 48) + 2);
    assert!(refusal(&at_tick(1 << 48)).contains("a tick of 2⁴⁸ or more"));
}
