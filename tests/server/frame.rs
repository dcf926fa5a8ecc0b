//! A `Frame` changes units and axes, and nothing else.

use millpond::{EntityDef, Frame, HostedForce, PointDef, Pose};

use crate::pond;

#[track_caller]
fn assert_close(found: impl AsRef<[f32]>, expected: impl AsRef<[f32]>) {
    let (found, expected) = (found.as_ref(), expected.as_ref());
    let close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-3 * b.abs();
    assert!(found.iter().zip(expected).all(close), "{found:?} is not {expected:?}");
}

/// The force on a 64 by 16 px plank that is posed in the frame's own terms.
fn force_on_plank(frame: &Frame, at: [f32; 2], velocity: [f32; 2], turn: [f32; 2]) -> HostedForce {
    let (mut world, mut forces) = (pond(), Vec::new());
    let plank = world.spawn(EntityDef::rect([0.0; 2], [64.0, 16.0]).hosted(true)).unwrap();
    let pose = Pose::new(plank, at, velocity).angle(turn[0]).spin(turn[1]).teleport(true);
    world.set_poses(frame, &[pose]).unwrap();
    world.step();
    world.hosted_forces_into(frame, &mut forces).unwrap();
    forces[0]
}

#[test]
fn points_and_masses_convert_both_ways() {
    let frame = Frame::meters(50.0).water_density(1000.0);
    assert_eq!(frame.to_world([2.0, 3.0]), [100.0, -150.0]);
    assert_eq!(frame.to_host([100.0, -150.0]), [2.0, 3.0]);
    assert_eq!(frame.y_up(false).to_world([2.0, 3.0]), [100.0, 150.0]);
    assert_eq!(frame.mass_to_host(50.0 * 50.0), 1000.0);
    assert_eq!(frame.size_to_world([2.0, 3.0]), [100.0, 150.0]);
    assert_eq!((frame.length_to_world(2.0), frame.length_to_host(100.0)), (100.0, 2.0));
    assert_eq!((frame.angle_to_world(0.5), frame.angle_to_host(0.5)), (-0.5, -0.5));
    assert_eq!(frame.y_up(false).angle_to_world(0.5), 0.5);
    assert_eq!(Frame::default().to_world([2.0, 3.0]), [2.0, 3.0]);
}

#[test]
fn a_sunken_body_is_lifted_by_the_weight_of_the_water_it_displaces() {
    let frame = Frame::meters(32.0).water_density(1000.0);
    let lift = force_on_plank(&frame, [0.0, -3.0], [0.0; 2], [0.0; 2]);
    // One square metre, under 400 / 32 m/s².
    assert_close(lift.force, [0.0, 1000.0 * 12.5]);
    assert_eq!(lift.immersion, 1.0);
}

#[test]
fn one_situation_gives_one_force_in_any_frame() {
    let pixels = force_on_plank(&Frame::PIXELS, [8.0, 2.0], [20.0, 10.0], [0.3, 0.5]);
    assert!(pixels.force[0] < 0.0 && pixels.force[1] < 0.0 && pixels.torque < 0.0, "{pixels:?}");
    for (scale, y_up, water) in [(32.0, true, 1.0), (100.0, false, 1000.0), (0.5, true, 0.01)] {
        let frame = Frame::meters(scale).y_up(y_up).water_density(water);
        let sign = if y_up { -1.0 } else { 1.0 };
        let host = |[x, y]: [f32; 2]| [x / scale, sign * y / scale];
        let turn = [0.3 * sign, 0.5 * sign];
        let found = force_on_plank(&frame, host([8.0, 2.0]), host([20.0, 10.0]), turn);
        assert_close(found.force, host(pixels.force).map(|part| part * water / scale.powi(2)));
        assert_close([found.torque], [sign * pixels.torque * water / scale.powi(4)]);
        assert_close([found.immersion], [pixels.immersion]);
    }
}

#[test]
fn floating_points_follow_the_frame() {
    let lift = |frame: &Frame| {
        let (at, velocity, mut out) =
            (frame.to_host([5.0, 1.0]), frame.to_host([9.0, 3.0]), [[0.0; 2]]);
        pond().float_points(frame, &PointDef::default(), &[at], &[velocity], &mut out).unwrap();
        out[0]
    };
    let [x, y] = lift(&Frame::PIXELS);
    assert!(x < 0.0 && y < -400.0);
    assert_close(lift(&Frame::meters(32.0)), [x / 32.0, -y / 32.0]);
}

#[test]
fn a_frame_out_of_range_is_refused() {
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        for frame in
            [Frame::meters(bad), Frame::PIXELS.water_density(bad), Frame::PIXELS.gravity(bad)]
        {
            assert!(pond().set_poses(&frame, &[]).is_err());
            assert!(pond().hosted_forces_into(&frame, &mut Vec::new()).is_err());
            assert!(pond().float_points(&frame, &PointDef::default(), &[], &[], &mut []).is_err());
        }
    }
}

#[test]
fn a_host_whose_gravity_or_tick_rate_differs_is_told_what_to_set() {
    let frame = Frame::meters(32.0).gravity(12.5).tick_rate(60);
    assert_eq!(pond().set_poses(&frame, &[]), Ok(()));
    for (frame, advice) in [
        (frame.gravity(10.0), "set WorldDef::gravity to 320"),
        (frame.tick_rate(50), "set WorldDef::tick_rate to 50"),
    ] {
        let refusals = [
            pond().set_poses(&frame, &[]).err(),
            pond().hosted_forces_into(&frame, &mut Vec::new()).err(),
            pond().float_points(&frame, &PointDef::default(), &[], &[], &mut []).err(),
        ];
        refusals
            .into_iter()
            .for_each(|error| assert!(error.unwrap().to_string().ends_with(advice)));
    }
}
