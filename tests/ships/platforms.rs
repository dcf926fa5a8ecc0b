//! Standing on what floats.

use millpond::*;

use crate::support::*;
use crate::*;

fn loads(at: [f32; 2]) -> [EntityDef; 4] {
    let slab = EntityDef::rect(at, [20.0, 10.0]).rotates(true);
    [EntityDef::rect(at, [10.0, 20.0]), slab.clone(), sailor(at), slab.platform(true)]
}

#[test]
fn a_load_sinks_a_raft_by_its_weight_and_both_sleep() {
    for tick_rate in [30, 60, 128] {
        for (density, load) in [0.02, 0.3]
            .into_iter()
            .flat_map(|density| loads([0.0, 50.0]).map(|load| (density, load)))
        {
            let (mut world, _) = ocean_at(tick_rate, None);
            let raft = world.spawn(barge([160.0, 30.0], density)).unwrap();
            let rider = world.spawn(load.clone().density(6.0)).unwrap();
            run(&mut world, 40.0);
            assert_within(draught(&world, raft, 30.0), 30.0 * density + 1200.0 / 160.0, 0.01);
            assert_eq!(world.entity(rider).unwrap().standing_on(), Some(raft), "{load:?}");
            assert_eq!(world.counts().awake_entities, 0, "{load:?} on {density} at {tick_rate} Hz");

            world.despawn(rider).unwrap();
            run(&mut world, 20.0);
            assert_within(draught(&world, raft, 30.0), 30.0 * density, 0.01);
        }
    }
}

#[test]
fn too_much_sinks_it() {
    let (mut world, _) = ocean();
    let raft = world.spawn(barge([100.0, 12.0], 0.5).rotates(false)).unwrap();
    let anvil = world.spawn(EntityDef::rect([0.0, 80.0], [20.0, 20.0]).density(4.0)).unwrap();
    run(&mut world, 40.0);
    assert!((position(&world, raft)[1] - 694.0).abs() < 0.2, "{:?}", position(&world, raft));
    assert_eq!(world.entity(anvil).unwrap().standing_on(), Some(raft));
}

#[test]
fn a_load_to_one_side_gives_the_list_of_the_metacentric_formula() {
    for x in [-50.0, 20.0, 60.0] {
        let ((mut world, _), [width, height]) = (ocean(), [200.0, 40.0]);
        let raft = world.spawn(barge([width, height], 0.4)).unwrap();
        let load = world.spawn(EntityDef::rect([x, 70.0], [10.0, 10.0]).density(4.0)).unwrap();
        run(&mut world, 30.0);
        let (own, extra) = (0.4 * width * height, 400.0);
        let draught = (own + extra) / width;
        let centre_of_mass = (own * 0.5 * height + extra * (height + 5.0)) / (own + extra);
        let metacentre = 0.5 * draught + width * width / (12.0 * draught);
        let expected =
            extra * aboard(&world, raft, load)[0] / ((own + extra) * (metacentre - centre_of_mass));
        assert_within(world.entity(raft).unwrap().angle().tan(), expected, 0.03);
    }
}

#[test]
fn riders_keep_their_places_on_swell() {
    for (tick_rate, swell) in [
        (60, Swell::new(16.0, 240.0)),
        (30, Swell::new(30.0, 400.0)),
        (128, Swell::new(40.0, 300.0)),
    ] {
        for load in loads([25.0, 55.0]) {
            let (mut world, _) = ocean_at(tick_rate, Some(swell));
            let raft = world.spawn(barge([160.0, 24.0], 0.3)).unwrap();
            let rider = world.spawn(load.clone()).unwrap();
            run(&mut world, 4.0);
            // An upright body leans on the deck, so it is its feet that stay put.
            let feet = |world: &World| {
                let lean =
                    world.entity(raft).unwrap().angle() - world.entity(rider).unwrap().angle();
                aboard(world, raft, rider)[0] + 10.0 * lean.sin()
            };
            let (start, mut farthest) = (feet(&world), 0.0_f32);
            watch(&mut world, 60.0, |world| {
                let (found, [_, y]) = (world.entity(rider).unwrap(), aboard(world, raft, rider));
                farthest = farthest.max((feet(world) - start).abs());
                assert!(
                    y < -16.0 && found.standing_on() == Some(raft),
                    "{load:?} is off at tick {}",
                    world.tick()
                );
            });

            assert!(farthest < 2.0, "it strayed {farthest} px at {tick_rate} Hz: {load:?}");
        }
    }
}

#[test]
fn a_sailor_climbs_on_walks_and_jumps() {
    let (mut world, _) = ocean();
    let raft = world.spawn(barge([200.0, 12.0], 0.5)).unwrap();
    let hero = world.spawn(sailor([-130.0, 105.0])).unwrap();
    let steer = |world: &mut World, input| world.edit(hero, EntityEdit::Steer(input)).unwrap();
    steer(&mut world, SwimInput::toward([1.0, 0.0]));
    while aboard(&world, raft, hero)[0] < 0.0 {
        world.step();
        assert!(world.tick() < 600, "it is still at {:?}", aboard(&world, raft, hero));
    }
    steer(&mut world, SwimInput::default());
    run(&mut world, 5.0);
    assert_eq!(world.entity(hero).unwrap().standing_on(), Some(raft));

    let (deck, mut highest, mut dip) = (position(&world, raft)[1], f32::MAX, 0.0_f32);
    steer(&mut world, SwimInput::default().jump(true));
    watch(&mut world, 0.5, |world| {
        (highest, dip) =
            (highest.min(aboard(world, raft, hero)[1]), dip.max(position(world, raft)[1] - deck));
    });
    assert!(highest < -40.0 && dip > 0.2, "it rose to {highest}, and pushed the raft down {dip}");
}

#[test]
fn what_strikes_its_side_shares_its_momentum() {
    for is_platform in [false, true] {
        let mut world = World::new(WorldDef::default().gravity(0.0)).unwrap();
        let raft = world
            .spawn(EntityDef::rect([0.0; 2], [100.0, 20.0]).density(0.1).platform(true))
            .unwrap();
        let ram = EntityDef::rect([-80.0, 0.0], [20.0, 10.0]).density(3.0).velocity([200.0, 0.0]);
        let ram = world.spawn(ram.platform(is_platform)).unwrap();
        run(&mut world, 1.0);
        assert_within(
            200.0 * velocity(&world, raft)[0] + 600.0 * velocity(&world, ram)[0],
            600.0 * 200.0,
            0.01,
        );
        assert!(aboard(&world, raft, ram)[0] < -59.0);
    }
}

#[test]
fn a_host_gets_the_load_as_a_force() {
    let (mut world, _) = ocean();
    let (def, mass) = (barge([160.0, 30.0], 0.1).hosted(true), 480.0);
    let (mut pose, mut forces) =
        (Pose::new(world.spawn(def.clone()).unwrap(), def.position, [0.0; 2]), Vec::new());
    let anvil = world.spawn(EntityDef::rect([0.0, 30.0], [20.0, 20.0]).density(4.0)).unwrap();
    for _ in 0..1200 {
        world.set_poses(&Frame::PIXELS, &[pose]).unwrap();
        world.step();
        world.hosted_forces_into(&Frame::PIXELS, &mut forces).unwrap();
        pose.velocity[1] += (forces[0].force[1] / mass + GRAVITY) / 60.0;
        pose.position[1] += pose.velocity[1] / 60.0;
    }
    assert_within(draught(&world, pose.entity, 30.0), 3.0 + 10.0, 0.01);
    assert_eq!(world.entity(anvil).unwrap().standing_on(), Some(pose.entity));
}

#[test]
fn others_still_pass_through_each_other_and_a_lost_raft_drops_its_riders() {
    let (mut world, _) = ocean();
    let raft = world.spawn(barge([160.0, 30.0], 0.3)).unwrap();
    let pair = [40.0, 10.0].map(|y| world.spawn(EntityDef::rect([0.0, y], [10.0, 10.0])).unwrap());
    run(&mut world, 30.0);
    assert!((position(&world, pair[0])[1] - position(&world, pair[1])[1]).abs() < 0.1);
    assert_eq!(world.counts().awake_entities, 0);
    world.despawn(raft).unwrap();
    run(&mut world, 10.0);
    assert!(pair.iter().all(|&id| (world.entity(id).unwrap().immersion() - 0.5).abs() < 0.02));
    assert_eq!(world.entity(pair[0]).unwrap().standing_on(), None);
}
