//! Channels, against their own scalar definition, against spring columns, and at ten times the length.

use anyhow::{Result, ensure};
use millpond::{ChannelDef, Simd, World, WorldDef};

use super::Bench;
use super::race::{Race, Side};

const COLUMNS: usize = 65_536;
const WIDTH: f32 = 4.0;
/// Waves in this depth take three substeps a tick, which is usual for a river.
const DEPTH: f32 = 120.0;
const SUBSTEPS: usize = 3;

/// Dams that break every 400 px, over a rolling bed.
fn surges(bench: &Bench, columns: usize, simd: Simd) -> Result<World> {
    let mut world = bench.rain_on(World::new(WorldDef::default())?, 0)?.world;
    world.set_simd(simd)?;
    let length = WIDTH * columns as f32;
    let line = |stride: f32, [even, odd]: [f32; 2]| {
        let points = (0..=(length / stride).ceil() as u32)
            .map(move |point| (point as f32 * stride, if point % 2 == 0 { even } else { odd }));
        points.map(move |(x, y)| [x.min(length) - 0.35 * length, y])
    };
    let def =
        ChannelDef::new(line(1024.0, [DEPTH, DEPTH - 20.0])).surface(line(400.0, [-20.0, 20.0]));
    world.add_channel(def.column_width(WIDTH))?;
    Ok(world)
}

pub fn race(bench: &Bench) -> Result<Vec<Race>> {
    let starts = [
        surges(bench, COLUMNS, bench.simd)?,
        surges(bench, COLUMNS, Simd::Scalar)?,
        surges(bench, COLUMNS / 10, bench.simd)?,
        bench.columns([128; COLUMNS / 128])?,
    ];
    let mut sides = [
        &format!("a channel, {}", bench.simd),
        "the same, scalar",
        "a tenth as long",
        "spring columns",
    ]
    .map(Side::new);
    for _ in 0..15 {
        let mut worlds = starts.clone();
        for (side, world) in sides.iter_mut().zip(&mut worlds) {
            bench.one_thread.install(|| side.round(40, || world.step()));
        }
        ensure!(worlds[0].hash() == worlds[1].hash(), "the two paths differ");
        let substeps = worlds[0].channels().map(|channel| channel.substeps());
        ensure!(substeps.eq([SUBSTEPS as u32]), "the channel did not take {SUBSTEPS} substeps");
    }
    let ([ours, scalar, short, springs], what) =
        (sides, format!("a tick of {COLUMNS} surging columns, on one thread"));
    Ok(vec![
        Race::new("channel_vs_scalar", &what, scalar, ours.clone()),
        Race::new(
            "channel_vs_springs",
            "a substep of as many columns of each kind",
            ours.clone().each_of(SUBSTEPS),
            springs,
        ),
        Race::new("channel_in_ten_times", what, ours, short),
    ])
}
