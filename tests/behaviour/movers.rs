//! One-way solids, solids that move, and edits that wait for their tick.

use millpond::*;

use crate::support::*;

#[test]
fn a_one_way_solid_holds_only_what_comes_from_above_until_it_is_asked_not_to() {
    for (def, speed) in
        each_kind([0.0, 40.0]).into_iter().flat_map(|def| [(def.clone(), 300.0), (def, 1500.0)])
    {
        let mut world = among([block([-50.0, 0.0, 100.0, 4.0]).one_way(true)]);
        let id = world.spawn(def.clone().velocity([0.0, -speed])).unwrap();
        run(&mut world, 10.0);
        assert_near!(position(&world, id)[1], -8.0, 0.05, "{def:?}");
        world.edit(id, EntityEdit::DropThrough(true)).unwrap();
        run(&mut world, 0.5);
        assert!(position(&world, id)[1] > 30.0, "{def:?}");
    }
}

#[test]
fn one_way_and_moving_solids_neither_hold_nor_divide_liquid() {
    let across = block([-10.0, 150.0, 700.0, 16.0]);
    let region = RegionDef::new().solids([across.one_way(true), across.velocity([0.0, 9.0])]);
    let mut world = world();
    world.add_region(&region.pool(pond_def())).unwrap();
    assert_eq!((world.pools().count(), total_volume(&world)), (1, 600.0 * 300.0));
}

#[test]
fn a_lift_carries_its_load_every_way() {
    for way in [[0.0, -60.0], [0.0, 60.0], [40.0, 0.0], [-30.0, -30.0]] {
        for def in each_kind([0.0, -8.0]) {
            let is_ball = matches!(def.shape, EntityShape::Circle { .. });
            let mut world = among([block([-200.0, 0.0, 400.0, 8.0]).velocity(way)]);
            let id = world.spawn(def.clone().velocity(way)).unwrap();
            run(&mut world, 6.0);
            let [x, y] = position(&world, id);
            assert_near!(y, 6.0 * way[1] - 8.0, 0.1, "{way:?}, {def:?}");
            assert_near!(x, 6.0 * way[0], if is_ball { 8.0 } else { 3.0 }, "{way:?}, {def:?}");
        }
    }
}

#[test]
fn a_piston_wakes_and_pushes_what_sleeps_in_its_way() {
    for def in each_kind([100.0, -8.0]) {
        let mut world = among([block([-500.0, 0.0, 2000.0, 16.0])]);
        let (id, piston) =
            (world.spawn(def).unwrap(), world.add_solid(block([0.0, -40.0, 20.0, 40.0])).unwrap());
        run(&mut world, 2.0);
        assert!(world.entity(id).unwrap().is_asleep());
        world.set_solid_velocity(piston, [50.0, 0.0]).unwrap();
        assert_eq!(run(&mut world, 4.0), []);
        assert_near!(position(&world, id)[0], 228.0, 1.0);
    }
}

#[test]
fn what_is_crushed_gets_one_event_and_is_not_shot_out() {
    for def in each_kind([0.0, -8.0]) {
        let mut world = among([block([-500.0, 0.0, 1000.0, 16.0])]);
        let press = block([-40.0, -80.0, 80.0, 40.0]).velocity([0.0, 40.0]).travel(40.0);
        let (press, id) = (world.add_solid(press).unwrap(), world.spawn(def.clone()).unwrap());
        let events = watch(&mut world, 2.2, |world| {
            let [x, y] = position(world, id);
            assert!(x.abs() < 1.0 && (y + 8.0).abs() < 1.0, "at ({x}, {y}): {def:?}");
        });
        let kinds = Vec::from_iter(events.iter().map(|event| event.kind));
        assert!(
            matches!(kinds[..], [EventKind::Crushed { solid, .. }] if solid == press),
            "{kinds:?}, {def:?}"
        );
    }
}

#[test]
fn a_solid_splashes_each_time_that_it_crosses_a_surface() {
    let (mut world, pool) = pond();
    let paddle = block([200.0, 40.0, 48.0, 8.0]).velocity([0.0, 100.0]).travel(100.0);
    world.add_solid(paddle).unwrap();
    assert_eq!(count(&run(&mut world, 0.7), "splash"), 1);
    assert!(world.pool(pool).unwrap().max_ripple() > 1.0);
    assert_eq!(count(&run(&mut world, 1.3), "splash"), 1);
}

#[test]
fn scheduled_edits_come_in_order_at_their_tick_and_survive_a_save() -> Result<()> {
    let mut world = World::new(WorldDef::default().gravity(0.0))?;
    let (id, gone) =
        (world.spawn(cube([0.0; 2], 8.0, 1.0))?, world.spawn(cube([0.0; 2], 8.0, 1.0))?);
    for (entity, speed) in [(id, 1.0), (gone, 5.0), (id, 60.0)] {
        world.schedule(10, Edit::Entity(entity, EntityEdit::Velocity([speed, 0.0])))?;
    }
    world.despawn(gone)?;
    assert!(world.schedule(11, Edit::Entity(gone, EntityEdit::Drag(1.0))).is_err());
    let mut world = World::from_bytes(&world.to_bytes())?;
    run(&mut world, 0.5);
    assert_near!(position(&world, id)[0], 20.0, 1e-3);
    let late = world.schedule(29, Edit::Entity(id, EntityEdit::Drag(1.0)));
    assert!(late.unwrap_err().to_string().contains("has passed"));
    Ok(())
}
