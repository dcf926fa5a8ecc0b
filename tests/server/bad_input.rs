//! A host's bad number is refused, names its entity, and touches nothing else.

use millpond::{Batch, EntityDef, EntityEdit, EntityId, Error, Frame, PointDef, Pose, World};

use crate::pond;

const BAD: [f32; 4] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX];

/// Two hosted entities and a simulated one.
fn neighbours() -> (World, [EntityId; 3]) {
    let mut world = pond();
    let ids = [("good", true), ("bad", true), ("simulated", false)].map(|(name, hosted)| {
        world.spawn(EntityDef::rect([0.0, -5.0], [16.0, 16.0]).name(name).hosted(hosted)).unwrap()
    });
    (world, ids)
}

/// `value` in each field in turn.
fn poses_with(entity: EntityId, value: f32) -> [Pose; 6] {
    let pose = |position, velocity| Pose::new(entity, position, velocity);
    let still = pose([0.0; 2], [0.0; 2]);
    [
        pose([value, 0.0], [0.0; 2]),
        pose([0.0, value], [0.0; 2]),
        pose([0.0; 2], [value, 0.0]),
        pose([0.0; 2], [0.0, value]),
        still.angle(value),
        still.spin(value),
    ]
}

#[track_caller]
fn assert_blames(error: Error, culprit: EntityId, name: &str) {
    assert!(matches!(error, Error::Entity { entity, .. } if entity == culprit), "{error:?}");
    assert!(error.to_string().contains(name), "{error}");
}

#[test]
fn a_bad_pose_is_named_and_no_pose_is_taken() {
    let (mut world, [good, bad, _]) = neighbours();
    let (before, sound) = (world.hash(), Pose::new(good, [1.0, 1.0], [2.0, 0.0]));
    for frame in [Frame::PIXELS, Frame::meters(32.0)] {
        for pose in BAD.into_iter().flat_map(|value| poses_with(bad, value)) {
            for poses in [[sound, pose], [pose.teleport(true), sound]] {
                assert_blames(world.set_poses(&frame, &poses).unwrap_err(), bad, "\"bad\"");
                assert_eq!(world.hash(), before);
            }
        }
    }
}

#[test]
fn a_pose_for_a_stale_or_simulated_entity_is_named() {
    let (mut world, [_, gone, simulated]) = neighbours();
    world.despawn(gone).unwrap();
    for (entity, why) in [(gone, "does not exist"), (simulated, "not hosted")] {
        let poses = [Pose::new(entity, [0.0; 2], [0.0; 2])];
        assert_blames(world.set_poses(&Frame::PIXELS, &poses).unwrap_err(), entity, why);
    }
}

#[test]
fn a_bad_edit_is_named_and_no_edit_is_made() {
    use EntityEdit::{Buoyancy, Drag, Teleport, Turn, Velocity};

    let (mut world, [good, bad, _]) = neighbours();
    let before = world.hash();
    for value in BAD {
        let pair = [0.0, value];
        for edit in [
            Teleport(pair),
            Velocity(pair),
            Turn { angle: value, spin: 0.0 },
            Drag(value),
            Buoyancy(value),
        ] {
            let error = world.edit_all(&[(good, Drag(9.0)), (bad, edit)]).unwrap_err();
            assert_blames(error, bad, "\"bad\"");
            assert_eq!(world.hash(), before);
        }
    }
}

#[test]
fn a_bad_point_is_named_and_nothing_is_written() {
    let (world, def, sound) = (pond(), PointDef::default(), [[0.0, 9.0]; 2]);
    for value in BAD {
        let (bad, mut out) = ([[0.0, 9.0], [value, 9.0]], [[7.0; 2]; 2]);
        for (positions, velocities) in [(&bad, &sound), (&sound, &bad)] {
            let result = world.float_points(&Frame::PIXELS, &def, positions, velocities, &mut out);
            assert!(result.unwrap_err().to_string().starts_with("point 1:"));
            assert_eq!(out, [[7.0; 2]; 2]);
        }
    }
    assert!(world.float_points(&Frame::PIXELS, &def, &sound, &sound, &mut []).is_err());
}

#[test]
fn bad_input_in_one_room_touches_no_room() {
    let (mut alone, [_, bad, _]) = neighbours();
    let mut batch = Batch::new();
    (0..16).for_each(|_| _ = batch.insert(alone.clone(), 0));
    for _ in 0..60 {
        alone.step();
        batch.for_each(|room, world, refusals| {
            if room.index() == 5 {
                let poses = poses_with(bad, f32::NAN);
                *refusals += u32::from(world.set_poses(&Frame::PIXELS, &poses).is_err());
            }
            world.step();
        });
    }
    assert!(batch.iter().all(|(_, world, _)| world.hash() == alone.hash()));
    assert_eq!(batch.iter().map(|(.., refusals)| refusals).sum::<u32>(), 60);
}
