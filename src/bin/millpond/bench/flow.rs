//! Free liquid in caves, against a cellular automaton and against itself.
//!
//! The caves are smoothed noise, 55% air. All the air in their top quarter starts full, and floods the rest.

use anyhow::{Result, ensure};
use millpond::stress::draw;
use millpond::{PoolSettings, RegionDef, World, WorldDef};

use super::Bench;
use super::baseline::automaton::Automaton;
use super::race::{Race, Side};
use crate::output;
use crate::timing::time;

const CELL: f32 = 16.0;
/// The first twenty seconds of the flood are raced tick for tick.
const ROUNDS: usize = 20;
const TICKS_A_ROUND: u32 = 60;
/// Neither side is given longer than this to settle.
const PATIENCE_MS: f64 = 150_000.0;

/// With liquid in the top `flooded` share of them.
fn caves(width: usize, height: usize, flooded: f32) -> Vec<String> {
    let noise = |x: usize, y: usize, size: usize| {
        let corner = |dx: usize, dy: usize| {
            draw(size as u64, ((y / size + dy) << 16 | (x / size + dx)) as u64)
        };
        let [across, down] = [x, y].map(|at| (at % size) as f32 / size as f32);
        let [top, bottom] =
            [0, 1].map(|dy| corner(0, dy) + (corner(1, dy) - corner(0, dy)) * across);
        top + (bottom - top) * down
    };
    let cell = |x: usize, y: usize| match 0.7 * noise(x, y, 24) + 0.3 * noise(x, y, 8) {
        _ if x == 0 || y == 0 || x + 1 == width || y + 1 == height => '#',
        0.52.. => '#',
        _ if (y as f32) < flooded * height as f32 => '~',
        _ => '.',
    };
    (0..height).map(|y| (0..width).map(|x| cell(x, y)).collect()).collect()
}

fn world_of(bench: &Bench, rows: &[String], free_liquid: bool) -> Result<World> {
    let mut world = World::new(WorldDef::default().free_liquid(free_liquid))?;
    world.set_simd(bench.simd)?;
    world.set_cosmetics(false);
    world.add_region(&RegionDef::new().cells(
        "caves",
        [0.0; 2],
        CELL,
        rows,
        PoolSettings::default(),
    )?)?;
    Ok(world)
}

/// Steps until `has_settled`, which is asked every so many ticks. Returns the ticks, and the ms they took.
fn settle<T>(side: &mut T, step: impl Fn(&mut T), has_settled: impl Fn(&T) -> bool) -> (u32, f64) {
    let (mut ticks, mut ms) = (0, 0.0);
    while !has_settled(side) && ms < PATIENCE_MS {
        ms += time(|| (0..TICKS_A_ROUND).for_each(|_| step(side)));
        ticks += TICKS_A_ROUND;
    }
    (ticks, ms)
}

fn is_asleep(world: &World) -> bool {
    world.falling_volume() == 0.0 && !world.pools().any(|pool| pool.is_awake())
}

pub fn against_the_automaton(bench: &Bench, cells: usize) -> Result<Vec<Race>> {
    let rows = caves(cells, cells / 2, 0.25);
    let (mut world, mut automaton) = (world_of(bench, &rows, true)?, Automaton::new(&rows));
    let (mut undisturbed, volume) = (world_of(bench, &rows, false)?, automaton.volume());
    bench.one_thread.install(|| {
        let ([mut theirs, mut ours], mut spent) = (["the automaton", "millpond"].map(Side::new), [0.0; 2]);
        for _ in 0..ROUNDS {
            let round = [time(|| (0..TICKS_A_ROUND).for_each(|_| automaton.step())), time(|| (0..TICKS_A_ROUND).for_each(|_| world.step()))];
            theirs.record(round[0] / f64::from(TICKS_A_ROUND));
            ours.record(round[1] / f64::from(TICKS_A_ROUND));
            spent = [spent[0] + round[0], spent[1] + round[1]];
        }
        let what = format!("a tick of {cells} x {} cells of flooding caves, on one thread each", cells / 2);
        let tick = Race::new("flow_vs_automaton", what, theirs, ours);

        let rest = [settle(&mut automaton, Automaton::step, Automaton::is_asleep), settle(&mut world, World::step, is_asleep)];
        ensure!(is_asleep(&world), "the caves did not settle");
        if !automaton.is_asleep() { output::note("warning: the automaton did not settle in time, so settling_vs_automaton is the least that it can be"); }
        let held = world.pools().map(|pool| pool.volume()).sum::<f64>() / f64::from(CELL * CELL);
        let [theirs, ours] = [("the automaton", automaton.volume(), 0), ("millpond", held, 1)].map(|(name, kept, side)| {
            let ticks = rest[side].0 + ROUNDS as u32 * TICKS_A_ROUND;
            let mut result = Side::new(format!("{name}: {ticks} ticks, {:.2}% lost", 100.0 * (1.0 - kept / volume)));
            result.record(spent[side] + rest[side].1);
            result
        });
        let settling = Race::new("settling_vs_automaton", "the time until those caves are asleep", theirs, ours);

        let mut sides = ["flooded and settled", "never disturbed"].map(Side::new);
        for _ in 0..ROUNDS {
            for (side, world) in sides.iter_mut().zip([&mut world, &mut undisturbed]) {
                side.record(time(|| (0..1000).for_each(|_| world.step())) / 1000.0);
            }
        }
        let [settled, undisturbed] = sides;
        Ok(vec![tick, settling, Race::new("settled_vs_undisturbed", "a tick of those caves", settled, undisturbed)])
    })
}

/// The same cells are dug in both worlds.
pub fn digging(bench: &Bench, cells: usize) -> Result<Vec<Race>> {
    let (height, mut sides) = (cells / 2, ["ten times the caves", "the caves"].map(Side::new));
    let mut worlds = [
        world_of(bench, &caves(10 * cells, height, 1.0), true)?,
        world_of(bench, &caves(cells, height, 1.0), true)?,
    ];
    for round in 0..ROUNDS as u64 {
        for (side, world) in sides.iter_mut().zip(&mut worlds) {
            let place = |dig: u64| {
                [(1, cells), (2, height)].map(|(axis, count)| {
                    CELL * (1.0 + (draw(axis, 50 * round + dig) * (count - 3) as f32).floor())
                })
            };
            let mut outcome = Ok(());
            side.record(
                time(|| outcome = (0..50).try_for_each(|dig| world.dig(place(dig), [CELL; 2])))
                    / 50.0,
            );
            outcome?;
            world.step();
        }
    }
    let [large, small] = sides;
    Ok(vec![Race::new(
        "dig_in_ten_times",
        "digging one cell out of caves that are full",
        large,
        small,
    )])
}
