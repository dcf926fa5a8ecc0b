//! The contract: whatever is dug, filled and poured in whatever cave, nothing is lost, the bits are the same
//! on every engine and through saves and rollbacks, and in the end the liquid lies still where it should.

use fastrand::Rng;
use millpond::*;

use crate::support::*;
use crate::{assert_sound, settle};

const SIZE: [f32; 2] = [384.0, 256.0];
const TICKS: u64 = 400;

/// `MILLPOND_SEEDS` asks for that many more.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual + std::env::var("MILLPOND_SEEDS").map_or(0, |more| more.parse().unwrap())
}

/// One in three has several liquids, and half of those a reaction.
fn cave(seed: u64) -> World {
    let (mut random, rate) = (Rng::with_seed(seed), [60, 30, 128, 60, 60][seed as usize % 5]);
    let line = random.usize(3..16);
    let mut cell = |x: usize, y: usize| match random.u8(..10) {
        _ if x == 0 || x == 23 || y == 0 || y == 15 => '#',
        0..3 => '#',
        _ => {
            if (line..line + 3).contains(&y) {
                '~'
            } else {
                '.'
            }
        }
    };
    let rows = Vec::from_iter((0..16).map(|y| String::from_iter((0..24).map(|x| cell(x, y)))));
    let slopes = (0..seed % 4 * 2).map(|_| {
        let [x, y] = [random.f32() * 250.0 + 60.0, random.f32() * 170.0 + 20.0].map(f32::round);
        let [run, rise] =
            [random.i8(16..48) * [1, -1][random.usize(..2)], random.i8(8..48)].map(f32::from);
        SolidDef::polygon([[x, y], [x + run, y + rise], [x, y + rise]])
    });
    let region =
        RegionDef::new().cells("cave", [0.0; 2], 16.0, &rows, PoolSettings::default()).unwrap();
    let mut world = World::new(WorldDef::default().free_liquid(true).tick_rate(rate)).unwrap();
    world.add_region(&region.solids(slopes)).unwrap();
    world
        .set_reaction([LiquidId::WATER, LiquidId::LAVA], (seed % 6 == 5).then_some(Reaction::Solid))
        .unwrap();
    for _ in 0..6 {
        world.spawn(cube(SIZE.map(|side| side * (0.1 + 0.8 * random.f32())), 6.0, 0.6)).unwrap();
    }
    world
}

/// An edit on one tick in eight, and a step. Returns the px² that it took out of the world.
fn tick(world: &mut World, seed: u64) -> f64 {
    let mut random = Rng::with_seed(seed << 20 ^ world.tick());
    let grid = [16.0, 16.0, 1.0, 0.37][random.usize(..4)];
    let corner = SIZE.map(|side| ((16.0 + (side - 80.0) * random.f32()) / grid).ceil() * grid);
    let size = [(); 2].map(|()| ((1.0 + 30.0 * random.f32()) / grid).ceil() * grid);
    let liquids = [LiquidId::WATER, LiquidId::LAVA, LiquidId::ACID];
    let (liquid, volume) =
        (liquids[if seed % 3 == 2 { random.usize(..3) } else { 0 }], 2000.0 * random.f64());
    let taken = match random.u8(..64) {
        0..3 => world.dig(corner, size).map(|()| 0.0),
        3..5 if seed % 7 > 1 => world.fill(corner, size),
        5..7 => world.pour(corner, liquid, volume).map(|_| 0.0),
        7 => world.scoop(corner, volume).map(|taken| taken.map_or(0.0, |taken| taken.volume)),
        _ => Ok(0.0),
    };
    assert_sound(world);
    world.step();
    assert_sound(world);
    taken.unwrap()
}

/// No liquid is in rock, or has air under it or beside it.
fn assert_at_rest(world: &World) {
    // Liquid meets a slope as rows a px high.
    let is_solid = |[x, y]: [f32; 2]| {
        let rays =
            [RayDef::new([x, y - 1.2], [x, y + 1.2]), RayDef::new([x - 0.4, y], [x + 0.4, y])];
        rays.iter().any(|ray| world.cast_ray(&ray.surfaces(false)).unwrap().is_some())
    };
    for (x, y) in
        (0..128).flat_map(|x| (0..85).map(move |y| (x as f32 * 3.0 + 0.13, y as f32 * 3.0 + 0.29)))
    {
        if world.liquid_at([x, y - 0.2]).is_none()
            || world.liquid_at([x, y]).is_none()
            || is_solid([x, y])
        {
            continue;
        }
        for [dx, dy] in [[0.0, 0.3], [-0.3, 0.0], [0.3, 0.0]] {
            let next = [x + dx, y + dy];

            assert!(
                world.liquid_at(next).is_some() || is_solid(next),
                "liquid at {x}, {y} hangs over {next:?}"
            );
        }
    }
    // A heavier liquid parts a lighter one.
    let is_one_liquid = world.pools().all(|pool| pool.settings().liquid == LiquidId::WATER);
    for pool in world.pools().filter(|pool| pool.volume() > 0.0 && is_one_liquid) {
        for other in world.connected_pools(pool.id()).unwrap().map(|id| world.pool(id).unwrap()) {
            let is_open = |pool: &PoolRef| pool.top().is_some_and(|top| pool.level() > top + 0.1);
            assert!(
                !is_open(&pool) || !is_open(&other) || (pool.level() - other.level()).abs() < 0.6,
                "{pool:?} and {other:?}"
            );
        }
    }
}

#[test]
fn every_cave_keeps_its_liquid_and_comes_to_rest() {
    for seed in seeds(96) {
        println!("seed {seed}");
        let mut world = cave(seed);
        let taken: f64 = (0..TICKS).map(|_| tick(&mut world, seed)).sum();
        settle(&mut world);
        assert_at_rest(&world);
        let buried = world.ledger().removed as f64 / Ledger::UNITS - taken;
        let may_be_buried = seed % 3 == 2 || seed % 7 > 1;
        assert!(
            may_be_buried || buried < 0.01,
            "{buried} px² were lost, with nothing to bury them"
        );
    }
}

#[test]
fn engines_saves_and_rollbacks_give_the_same_bits() {
    for seed in seeds(12) {
        let (mut straight, mut random) = (cave(seed), Rng::with_seed(seed));
        let (mut other, engines) = (straight.clone(), Vec::from_iter(Simd::available()));
        while straight.tick() < TICKS {
            match random.u8(..16) {
                0 => other = World::from_bytes(&other.to_bytes()).unwrap(),
                1 => {
                    let snapshot = other.snapshot();
                    (0..9).for_each(|_| _ = tick(&mut other, seed + 1));
                    other.restore(&snapshot);
                }
                _ => other.set_simd(engines[random.usize(..engines.len())]).unwrap(),
            }
            for world in [&mut straight, &mut other] {
                tick(world, seed);
            }
            assert_eq!(other.events(), straight.events(), "seed {seed}");
            assert_eq!(other.hashes(), straight.hashes(), "seed {seed}, tick {}", other.tick());
        }
    }
}
