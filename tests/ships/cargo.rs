//! Attachments, and densities that change.

use millpond::*;

use crate::support::*;
use crate::*;

#[test]
fn cargo_weighs_and_lifts_by_archimedes() {
    for is_platform in [false, true] {
        for (density, rotates) in [(5.0, false), (5.0, true), (0.01, false), (0.01, true)] {
            let (mut world, _) = ocean();
            let boat = world.spawn(barge([160.0, 30.0], 0.4).platform(is_platform)).unwrap();
            let cargo = world
                .spawn(
                    EntityDef::rect([0.0, 130.0], [20.0, 20.0]).density(density).rotates(rotates),
                )
                .unwrap();
            world.attach(cargo, boat).unwrap();
            run(&mut world, 30.0);
            assert_within(
                draught(&world, boat, 30.0),
                12.0 + 400.0 * (density - 1.0) / 160.0,
                0.01,
            );
            assert_within(aboard(&world, boat, cargo)[1], 33.0, 1e-3);
            assert_eq!(world.entity(cargo).unwrap().attached_to(), Some(boat));
            assert_eq!(world.counts().awake_entities, 0);

            world.detach(cargo).unwrap();
            world.despawn(cargo).unwrap();
            run(&mut world, 20.0);
            assert_within(draught(&world, boat, 30.0), 12.0, 0.01);
        }
    }
}

#[test]
fn a_chain_hangs_from_an_upright_body_until_that_goes() {
    let (mut world, _) = ocean();
    let chain = [(130.0, 3.0), (120.0, 3.0)].map(|(y, density)| {
        world.spawn(EntityDef::rect([0.0, y], [10.0, 10.0]).density(density)).unwrap()
    });
    let buoy = world.spawn(EntityDef::rect([0.0, 90.0], [40.0, 40.0]).density(0.25)).unwrap();
    world.attach(chain[0], chain[1]).unwrap();
    world.attach(chain[1], buoy).unwrap();
    run(&mut world, 30.0);
    assert_within(world.entity(buoy).unwrap().immersion(), 0.5, 0.01);

    world.despawn(buoy).unwrap();
    run(&mut world, 20.0);
    assert_eq!(chain.map(|id| position(&world, id)[1]), [705.0, 695.0]);
}

#[test]
fn cargo_is_attached_and_let_go_on_schedule() {
    let (mut world, _) = ocean();
    let carrier = world.spawn(barge([160.0, 30.0], 0.4)).unwrap();
    let cargo = world.spawn(EntityDef::rect([0.0, 70.0], [10.0, 10.0])).unwrap();
    assert_eq!([carrier, cargo].map(|id| world.entity(id).unwrap().is_platform()), [true, false]);
    world.schedule(1, Edit::Attach { cargo, carrier }).unwrap();
    world.schedule(3, Edit::Detach(cargo)).unwrap();
    let held = [(); 4].map(|()| {
        world.step();
        world.entity(cargo).unwrap().attached_to()
    });
    assert_eq!(held, [None, Some(carrier), Some(carrier), None]);
}

#[test]
fn a_loop_is_refused_by_name() {
    let (mut world, _) = ocean();
    let [a, b, c] =
        ["a", "b", "c"].map(|name| world.spawn(barge([20.0; 2], 0.5).name(name)).unwrap());
    world.attach(a, b).unwrap();
    world.attach(b, c).unwrap();
    let hash = world.hash();
    let refusal = world.attach(c, a).unwrap_err().to_string();
    assert_eq!(refusal, r#""c" cannot be attached to "a": that would make a loop of attachments"#);
    assert!(world.attach(c, c).is_err() && world.edit(a, EntityEdit::Teleport([0.0; 2])).is_err());
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_new_density_gives_a_new_draught() {
    let keeled =
        [Part::rect([0.0; 2], [80.0, 20.0]), Part::rect([0.0, 15.0], [10.0, 10.0]).density(1.0)];
    for def in [
        EntityDef::rect([0.0, 100.0], [80.0, 20.0]),
        EntityDef::hull([0.0, 100.0], keeled).platform(true),
    ] {
        let (mut world, _) = ocean();
        let id = world.spawn(def.density(0.2)).unwrap();
        run(&mut world, 20.0);
        let before = position(&world, id);
        world.edit(id, EntityEdit::Density(0.7)).unwrap();
        assert!((position(&world, id)[1] - before[1]).abs() < 1e-3);
        assert!(world.edit(id, EntityEdit::Density(0.0)).is_err());
        run(&mut world, 20.0);
        assert_within(draught(&world, id, 20.0), 14.0, 0.01);
        assert_eq!(world.entity(id).unwrap().density(), 0.7);
    }
}
