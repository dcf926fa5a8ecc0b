//! The contract: the kernel is the classic spring model, is stable wherever it is accepted, never
//! stores a subnormal, and comes to rest at exactly zero.

use super::*;
use crate::base::Error;
use crate::base::parallel::Workers;
use crate::base::simd::Engine;

fn run_of(ripples: &mut Ripples, columns: u32, def: RippleDef) -> Run {
    let width = columns as i32 * 256;
    let span = IRect { left: 0, top: 0, right: width, bottom: 1 };
    ripples.add(0, Extent { span, widest: width, endless: false }, &def.column_count(columns))
}

/// Sets every column's height and velocity.
fn start(ripples: &mut Ripples, run: &Run, state: impl Fn(usize) -> [f32; 2]) {
    ripples.disturb(run, 0, 1e6, |x, _| {
        let [height, velocity] = state(x as usize);
        [height, height - velocity]
    });
}

/// Heights and velocities side by side, with each pass applied in two loops.
fn classic_substep(columns: &mut [[f32; 2]], def: &RippleDef) {
    for [height, velocity] in columns.iter_mut() {
        *velocity = (*velocity - def.tension * *height) * (1.0 - def.dampening);
        *height += *velocity;
    }
    for _ in 0..def.passes {
        let pulls: Vec<f32> =
            columns.windows(2).map(|pair| def.spread * (pair[1][0] - pair[0][0])).collect();
        for (left, pull) in pulls.into_iter().enumerate() {
            columns[left] = columns[left].map(|value| value + pull);
            columns[left + 1] = columns[left + 1].map(|value| value - pull);
        }
    }
}

#[test]
fn heights_follow_the_classic_model() {
    let presets = [RippleDef::CALM_LAKE, RippleDef::RIVER, RippleDef::LAVA, RippleDef::ACID];
    let other_passes = [1, 3, 8].map(|passes| RippleDef::default().passes(passes));
    for def in presets.into_iter().chain(other_passes) {
        for count in [1, 2, 7, 8, 9, 17, 100, 512, 515, 4097] {
            // One splash in the middle, one across the first joint and one at the far end.
            let kicked = |column: usize| {
                [count / 2, 510, count - 1].iter().any(|&at| column.abs_diff(at) < 3)
            };
            let state = |column| [0.0, if kicked(column) { 4.0 } else { 0.0 }];
            let mut classic: Vec<_> = (0..count).map(state).collect();
            let mut ripples = Ripples::new(true);
            let run = run_of(&mut ripples, count as u32, def);
            start(&mut ripples, &run, state);
            for tick in 0..600 {
                classic_substep(&mut classic, &def);
                ripples.step(&Workers::default());
                for (ours, theirs) in ripples.heights()[run.range()].iter().zip(&classic) {
                    assert!(
                        (ours - theirs[0]).abs() < 1e-3,
                        "{def:?}, {count} columns, tick {tick}"
                    );
                }
            }
        }
    }
}

#[test]
fn every_engine_gives_the_same_bits_at_every_length() {
    let heights_on = |engine| {
        let mut ripples = Ripples::new(true);
        for passes in 1..=3 {
            for count in (1..=50).chain(510..=546) {
                let run = run_of(&mut ripples, count, RippleDef::RIVER.passes(passes));
                start(&mut ripples, &run, |column| [(column * 7 % 11) as f32 - 5.0, 0.5]);
            }
        }
        (0..5).for_each(|_| ripples.step(&Workers::serial(engine)));
        ripples.arrays().concat().into_iter().map(f32::to_bits).collect::<Vec<_>>()
    };
    let expected = heights_on(Engine::Scalar);
    for engine in Engine::all() {
        assert!(heights_on(engine) == expected, "{engine:?}");
    }
}

#[test]
fn every_setting_is_refused_with_its_limit_or_decays() {
    let (mut refused, mut accepted) = (0, 0);
    for (tension, dampening) in [(0.025, 0.025), (0.002, 0.01), (0.9, 0.3)] {
        for passes in 1..=8 {
            let base = RippleDef::default().tension(tension).dampening(dampening).passes(passes);
            for spread in (1..=18).map(|step| step as f32 * 0.05).chain([base.max_spread()]) {
                let def = base.spread(spread);
                if let Err(error) = def.check() {
                    assert_eq!(error, Error::Unstable { spread, passes, limit: base.max_spread() });
                    refused += 1;
                    continue;
                }
                let mut ripples = Ripples::new(true);
                let run = run_of(&mut ripples, 33, def);
                start(&mut ripples, &run, |column| [[5.0, -5.0][column % 2], 0.0]);
                (0..6000).for_each(|_| ripples.step(&Workers::default()));
                assert!(ripples.tallest(&run) < 0.05, "{def:?}: {}", ripples.tallest(&run));
                accepted += 1;
            }
        }
    }
    assert!(refused > 100 && accepted > 100);
}

#[test]
fn the_limit_is_where_the_classic_model_starts_to_grow() {
    for (passes, limit) in [(1, 0.335), (2, 0.503), (3, 0.424)] {
        let def = RippleDef::default().passes(passes);
        assert_eq!(def.max_spread(), limit);
        let mut columns: Vec<_> = (0..200).map(|column| [[1.0, -1.0][column % 2], 0.0]).collect();
        (0..600).for_each(|_| classic_substep(&mut columns, &def.spread(limit + 0.003)));
        assert!(!columns.iter().all(|column| column[0].abs() < 10.0), "{passes} passes");
    }
}

#[test]
fn a_splash_never_turns_subnormal_and_ends_at_zero() {
    for engine in Engine::all() {
        let mut ripples = Ripples::new(true);
        let run = run_of(&mut ripples, 4096, RippleDef::default());
        ripples.disturb(&run, 500 * 256, 4.0, |_, [now, before]| [now, before - 5.0]);
        for _ in 0..1500 {
            ripples.step(&Workers::serial(engine));
            assert!(!ripples.arrays().concat().iter().any(|height| height.is_subnormal()));
            assert!(ripples.awake_columns() < 4096, "the far end need not wake");
        }
        assert_eq!(ripples.awake_columns(), 0);
        assert!(ripples.arrays().concat().iter().all(|height| height.to_bits() == 0));
    }
}
