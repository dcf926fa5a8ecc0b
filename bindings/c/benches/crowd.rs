//! The workload of the bindings' benchmarks: hosted boxes that bob along a level's surfaces.

use std::time::Instant;

use millpond::{EntityDef, Frame, Pose, Result, World};

pub const BODIES: usize = 10_000;
pub const SIDE: f32 = 12.0;
pub const TICKS: u32 = 400;

/// Where each body rests, in px: evenly spread over every surface.
pub fn homes(world: &World) -> Vec<[f32; 2]> {
    let spans = Vec::from_iter(world.pools().filter(|pool| !pool.is_sealed()).flat_map(|pool| {
        let ([left, right], y) = (pool.surface_span(), pool.level());
        (left as i32..right as i32).map(move |x| [x as f32, y])
    }));
    (0..BODIES).map(|body| spans[body * spans.len() / BODIES]).collect()
}

pub fn spawn(world: &mut World) -> Result<()> {
    let defs = homes(world).into_iter().map(|home| EntityDef::rect(home, [SIDE; 2]).hosted(true));
    defs.into_iter().try_for_each(|def| world.spawn(def).map(drop))
}

/// How far a body is below its home, and its speed downwards.
pub fn bob(body: usize, tick: u32) -> (f32, f32) {
    let phase = (body as u32 + tick) % 64;
    (phase.abs_diff(32) as f32 / 4.0 - 4.0, if phase < 32 { -15.0 } else { 15.0 })
}

pub fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

/// The median milliseconds that Rust takes to set the poses, step, and read the forces.
pub fn run(world: &mut World) -> Result<f64> {
    let hosted = world.entities().filter(|entity| entity.is_hosted());
    let homes = Vec::from_iter(hosted.map(|entity| (entity.id(), entity.position())));
    let (mut poses, mut forces, mut times) = (Vec::new(), Vec::new(), Vec::new());
    for tick in 0..TICKS {
        poses.clear();
        poses.extend(homes.iter().enumerate().map(|(body, &(id, [x, y]))| {
            let (below, speed) = bob(body, tick);
            Pose::new(id, [x, y + below], [0.0, speed])
        }));
        let start = Instant::now();
        world.set_poses(&Frame::PIXELS, &poses)?;
        world.step();
        world.hosted_forces_into(&Frame::PIXELS, &mut forces)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(median(times))
}
