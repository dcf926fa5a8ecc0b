//! Particles and foam decorate the world, and never change it.

use millpond::{ParticleKind, World};

use crate::support::*;

fn velocities(world: &World, kind: ParticleKind) -> Vec<[f32; 2]> {
    let particles = world.particles();
    let all = particles.kinds.iter().zip(particles.velocities);
    all.filter(|(found, _)| **found == kind).map(|(_, velocity)| *velocity).collect()
}

fn splashed(text: &str, speed: f32, ticks: u32) -> World {
    let mut world = scene(text);
    assert!(world.splash([300.0, 0.0], 20.0, speed).unwrap());
    stepped(world, ticks)
}

/// The x and the amount of the thickest foam.
fn thickest_foam(world: &World) -> (f32, f32) {
    let (body, _) =
        mesh(world, millpond::MeshDef::new([0.0; 2], [600.0, 300.0]).shore_foam(0.0).spacing(1.0));
    let thickest = body.iter().max_by(|a, b| a.foam.total_cmp(&b.foam)).unwrap();
    (thickest.position[0], thickest.foam)
}

#[test]
fn droplets_follow_the_impact_and_all_come_down() {
    let [soft, hard] =
        [100.0, 400.0].map(|speed| velocities(&splashed(POND, speed, 1), ParticleKind::Droplet));
    let rise = |droplets: &[[f32; 2]]| {
        droplets.iter().map(|it| -it[1]).sum::<f32>() / droplets.len() as f32
    };
    assert!(hard.len() > 3 * soft.len() && rise(&hard) > 2.0 * rise(&soft) && rise(&soft) > 0.0);
    assert_eq!(splashed(POND, 400.0, 200).particles().kinds, []);
}

#[test]
fn embers_bubbles_and_motes_each_have_their_cause() {
    let pool = |settings: &str| {
        format!("pool = [{{ x = 0, y = 100, width = 600, depth = 150, {settings} }}]")
    };
    let diver =
        "entity = [{ x = 300, y = 220, width = 10, height = 30, swimmer = { floats = false } }]";
    assert_eq!(stepped(scene(POND), 200).particles().kinds, []);
    for (text, kind, axis, sign) in [
        (pool("liquid = 'lava'"), ParticleKind::Ember, 1, -1.0),
        (pool("flow = [40, 0]"), ParticleKind::Mote, 0, 1.0),
        (format!("{POND}{diver}"), ParticleKind::Bubble, 1, -1.0),
    ] {
        let world = stepped(scene(&text), 200);
        let found = velocities(&world, kind);
        assert!(!found.is_empty() && found.len() == world.particles().kinds.len(), "{kind:?}");
        assert!(found.iter().all(|velocity| velocity[axis] * sign > 0.0), "{kind:?}");
    }
}

#[test]
fn there_is_a_fixed_amount_of_room_and_the_focus_says_where_it_goes() {
    let mut world = scene(POND);
    let storm = |world: &mut World| {
        (0..200).for_each(|_| assert!(world.splash([500.0, 0.0], 20.0, 400.0).unwrap()));
        world.step();
        world.particles().kinds.len()
    };
    world.set_focus(Some(([0.0; 2], [200.0; 2]))).unwrap();
    assert_eq!(storm(&mut world), 0);
    world.set_focus(None).unwrap();
    assert_eq!(storm(&mut world), 2048);
    assert!(world.set_focus(Some(([f32::NAN; 2], [1.0; 2]))).is_err());
}

#[test]
fn particles_are_outside_the_hash_and_a_replay_leaves_them_be() {
    let (mut drawn, mut server) = (stepped(showcase(), 80), showcase());
    server.set_cosmetics(false);
    let server = stepped(server, 100);
    let snapshot = drawn.snapshot();
    drawn = stepped(drawn, 20);
    assert_eq!(drawn.hash(), server.hash());
    assert!(server.particles().kinds.is_empty() && drawn.particles().kinds.len() > 50);

    let mut replayed = drawn.clone();
    replayed.restore(&snapshot);
    assert_eq!(stepped(replayed, 20).particles(), drawn.particles());
}

#[test]
fn foam_drifts_with_the_current_and_fades() {
    let river = "pool = [{ x = 0, y = 100, width = 600, depth = 150, flow = [50, 0] }]";
    let [(x, thick), (_, later)] =
        [121, 600].map(|ticks| thickest_foam(&splashed(river, 200.0, ticks)));
    assert!((x - 400.0).abs() < 2.0 && thick > 0.1 && later == 0.0, "{x}, {thick}, {later}");
}

#[test]
fn a_drain_takes_foam_in_proportion() {
    let drained = format!("{POND}source = [{{ pool = 'pond', mode = 'remove', rate = 22500 }}]");
    let [kept, left] = [POND, &drained].map(|text| thickest_foam(&splashed(text, 200.0, 120)).1);
    assert!((left / kept - 0.5).abs() < 0.02, "{left} of {kept} after draining half");
}
