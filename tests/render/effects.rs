//! Both effects match their references to the last bit but one, on noise, where errors show most.

use fastrand::Rng;
use millpond::Simd;
use millpond::render::{Caustics, Picture, Renderer, SurfaceEffect, UnderwaterEffect, reference};

use crate::support::*;

fn noise(rng: &mut Rng, size: [u32; 2]) -> Image {
    let mut image = Image::black(size);
    rng.fill(&mut image.rgba);
    image
}

/// Runs `ours` at every level, and returns how far it is from `plain`.
fn error(
    rng: &mut Rng,
    size: [u32; 2],
    plain: impl Fn(&mut Picture<'_>),
    ours: impl Fn(&mut Renderer, &mut Picture<'_>),
) -> u8 {
    let source = noise(rng, size);
    let results = Vec::from_iter(Simd::available().map(|simd| {
        let (mut renderer, mut image) = (Renderer::new(), source.clone());
        renderer.set_simd(simd).unwrap();
        ours(&mut renderer, &mut image.picture());
        image
    }));
    assert!(results.iter().all(|image| *image == results[0]), "levels differ");
    let mut expected = source;
    plain(&mut expected.picture());
    difference(&expected.rgba, &results[0].rgba)
}

/// The defaults at full size come first, then small pictures of awkward sizes.
fn size_of_case(case: u32, rng: &mut Rng) -> [u32; 2] {
    if case == 0 { [1280, 720] } else { [rng.u32(1..100), rng.u32(1..60)] }
}

#[test]
fn the_surface_effect_matches_its_reference() {
    let rng = &mut Rng::with_seed(1);
    for case in 0..40 {
        let (mut effect, mut caustics) = (SurfaceEffect::default(), Caustics::default());
        if case > 0 {
            let texture = [rng.u32(1..40), rng.u32(1..40)];
            caustics = Caustics::from_rgba(&noise(rng, texture).rgba, texture).unwrap();
            effect = effect.wave_amplitude(0.1 * rng.f32()).wave_frequency(40.0 * rng.f32());
            effect = effect.caustic_speed(rng.f32() - 0.5).caustic_scale(10.0 * rng.f32());
            effect = effect.caustic_strength(rng.f32()).tint([(); 4].map(|()| rng.f32()));
        }
        let (size, time) = (size_of_case(case, rng), 20.0 * rng.f32());
        let plain =
            |picture: &mut Picture<'_>| reference::surface(&effect, &caustics, time, picture);
        let error = error(rng, size, plain, |renderer, picture| {
            renderer.set_caustics(caustics.clone());
            renderer.apply_surface(&effect, time.into(), picture).unwrap();
        });
        assert!(error <= 1, "{error}/255 out for {effect:?} at {size:?}");
    }
}

#[test]
fn the_underwater_effect_matches_its_reference() {
    let rng = &mut Rng::with_seed(2);
    for case in 0..40 {
        let mut effect = UnderwaterEffect::default();
        if case > 0 {
            effect = effect.wobble([(); 2].map(|()| 0.2 * rng.f32() - 0.1)).rays(rng.f32());
            effect = effect.tint([(); 4].map(|()| rng.f32()));
        }
        let (size, time) = (size_of_case(case, rng), 20.0 * rng.f32());
        let plain = |picture: &mut Picture<'_>| reference::underwater(&effect, time, picture);
        let error = error(rng, size, plain, |renderer, picture| {
            renderer.apply_underwater(&effect, time.into(), picture).unwrap();
        });
        assert!(error <= 1, "{error}/255 out for {effect:?} at {size:?}");
    }
}
