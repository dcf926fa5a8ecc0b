//! Both picture effects, against their plain per-pixel references.

use anyhow::Result;
use millpond::render::{Caustics, Picture, Renderer, SurfaceEffect, UnderwaterEffect, reference};

use super::Bench;
use super::race::{Race, Side};
use crate::timing::time;

const SIZE: [u32; 2] = [1280, 720];
const ROUNDS: u8 = 9;

pub fn race(bench: &Bench) -> Result<Vec<Race>> {
    let (surface, underwater) = (SurfaceEffect::default(), UnderwaterEffect::default());
    let (mut renderer, caustics) = (Renderer::new(), Caustics::default());
    renderer.set_simd(bench.simd)?;
    let mut rgba: Vec<u8> = (0..4 * SIZE[0] * SIZE[1]).map(|byte| (byte % 251) as u8).collect();
    let mut picture = Picture::new(&mut rgba, SIZE)?;
    let (mut scalar, mut ours) = (Side::new("one pixel at a time"), Side::new("millpond"));
    bench.one_thread.install(|| {
        (0..ROUNDS).map(f32::from).try_for_each(|seconds| {
            scalar.round(1, || {
                reference::surface(&surface, &caustics, seconds, &mut picture);
                reference::underwater(&underwater, seconds, &mut picture);
            });
            let mut outcome = Ok(());
            ours.record(time(|| {
                outcome =
                    renderer.apply_surface(&surface, seconds.into(), &mut picture).and_then(|()| {
                        renderer.apply_underwater(&underwater, seconds.into(), &mut picture)
                    });
            }));
            outcome
        })
    })?;
    let what = "the surface and underwater effects on 1280x720 pixels, one thread each";
    Ok(vec![Race::new("effects_vs_scalar", what, scalar, ours)])
}
