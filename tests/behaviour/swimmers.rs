//! Wading, swimming and breath.

use millpond::SwimState::{self, Diving, Dry, Swimming, Wading};
use millpond::{EntityEdit, Event, EventKind, PoolDef, SolidDef, SwimInput, SwimmerDef, World};

use crate::support::*;

fn states(events: &[Event]) -> Vec<SwimState> {
    let state = |event: &Event| match event.kind {
        EventKind::Swim { state, .. } => Some(state),
        _ => None,
    };
    events.iter().filter_map(state).collect()
}

#[test]
fn air_goes_only_with_the_head_under_and_then_it_drowns() {
    for rate in [30, 60, 128] {
        let (mut world, _) = pond_at(rate);
        let swimmer =
            add_swimmer(&mut world, [300.0, SURFACE + 8.0], SwimmerDef::default().air(2.0));
        let air = |world: &World| world.entity(swimmer).unwrap().air().unwrap();
        assert_eq!((states(&run(&mut world, 5.0)), air(&world)), (vec![Swimming], 2.0));

        let events = steer(&mut world, swimmer, SwimInput::toward([0.0, 1.0]), 5.0);
        let tick_of = |kind| events.iter().find(|event| event.kind.name() == kind).unwrap().tick;
        assert_eq!(
            (states(&events), count(&events, "out_of_air"), air(&world)),
            (vec![Diving], 1, 0.0)
        );
        assert_eq!(
            [tick_of("out_of_air") + 1, tick_of("damage")],
            [tick_of("swim") + 2 * u64::from(rate); 2]
        );
        assert_near!(
            world.entity(swimmer).unwrap().damage(),
            10.0 * (world.tick() + 1 - tick_of("damage")) as f32 / rate as f32,
            0.01
        );

        let events = steer(&mut world, swimmer, SwimInput::default(), 12.0);
        assert_eq!(
            (states(&events), count(&events, "out_of_air"), air(&world)),
            (vec![Swimming], 0, 2.0)
        );
    }
}

#[test]
fn a_swimmer_wades_in_swims_across_and_jumps_out() {
    let mut world = world();
    world.add_pool(PoolDef::rect([0.0, SURFACE], [400.0, 200.0])).unwrap();
    for (left, top, width) in [(-200.0, 96.0, 200.0), (0.0, 110.0, 100.0), (400.0, 90.0, 900.0)] {
        world.add_solid(SolidDef::rect([left, top], [width, 200.0])).unwrap();
    }
    let swimmer = add_swimmer(&mut world, [-50.0, 80.0], SwimmerDef::default().climb_height(0.0));
    let right = SwimInput::toward([1.0, 0.0]);
    let across = states(&steer(&mut world, swimmer, right, 7.0));
    assert_eq!(
        (&across[..2], across.last(), position(&world, swimmer)[0]),
        (&[Wading, Swimming][..], Some(&Swimming), 392.0)
    );
    steer(&mut world, swimmer, right.jump(true), 0.1);
    steer(&mut world, swimmer, right, 2.0);
    assert_eq!(
        (world.entity(swimmer).unwrap().swim_state(), position(&world, swimmer)[1]),
        (Some(Dry), 74.0)
    );
}

#[test]
fn one_who_cannot_swim_walks_on_the_bottom() {
    let (mut world, _) = pond();
    let swimmer = add_swimmer(&mut world, [100.0, 150.0], SwimmerDef::default().can_swim(false));
    assert_eq!(states(&steer(&mut world, swimmer, SwimInput::toward([0.0, -1.0]), 5.0)), [Wading]);
    steer(&mut world, swimmer, SwimInput::toward([1.0, 0.0]), 1.0);
    assert_eq!((position(&world, swimmer)[1], velocity(&world, swimmer)[0].round()), (384.0, 80.0));
}

#[test]
fn under_water_gravity_is_reduced() {
    let (mut world, _) = pond();
    let swimmer = add_swimmer(&mut world, [300.0, 200.0], SwimmerDef::default().floats(false));
    run(&mut world, 3.0);
    assert_near!(velocity(&world, swimmer)[1], 10.0, 0.1);
}

#[test]
fn a_current_carries_a_swimmer_and_slows_one_who_fights_it() {
    for (steering, expected) in [(0.0, 50.0), (1.0, 150.0), (-1.0, -70.0)] {
        let mut world = world();
        world
            .add_pool(PoolDef::rect([-2000.0, SURFACE], [4000.0, 200.0]).flow([50.0, 0.0]))
            .unwrap();
        let swimmer = add_swimmer(&mut world, [0.0, SURFACE + 8.0], SwimmerDef::default());
        steer(&mut world, swimmer, SwimInput::toward([steering, 0.0]), 4.0);
        assert_near!(velocity(&world, swimmer)[0], expected, 0.5);
    }
}

#[test]
fn a_flooded_room_has_no_air_and_nothing_floats_out_of_it() {
    let mut world = world();
    let room = world.add_pool(pond_def().ceiling(SURFACE)).unwrap();
    let sailor = add_swimmer(&mut world, [100.0, 200.0], SwimmerDef::default().air(5.0));
    let cork = world.spawn(cube([300.0, 200.0], 16.0, 0.1)).unwrap();
    assert_eq!(count(&run(&mut world, 10.0), "out_of_air"), 1);
    assert_eq!(world.entity(sailor).unwrap().air(), Some(0.0));
    assert_near!(position(&world, cork)[1], SURFACE + 8.0, 0.01);
    let walls = Vec::from_iter(world.pool(room).unwrap().walls());
    assert_eq!((walls.len(), walls[3]), (4, SolidDef::rect([-16.0, 84.0], [632.0, 16.0])));
}

#[test]
fn it_is_grounded_until_it_jumps() {
    let mut world = world();
    world.add_solid(SolidDef::rect([-50.0, 16.0], [100.0, 10.0])).unwrap();
    let hero = add_swimmer(&mut world, [0.0, -5.0], SwimmerDef::default());
    for (jump, seconds, grounded) in [(false, 1.0, true), (true, 0.2, false)] {
        steer(&mut world, hero, SwimInput::default().jump(jump), seconds);
        assert_eq!(world.entity(hero).unwrap().is_grounded(), Some(grounded));
    }
}

#[test]
fn a_jump_is_lower_when_its_key_is_let_go() {
    let height = |held: f32| {
        let mut world = among([block([-50.0, 16.0, 100.0, 10.0])]);
        let (hero, mut top) = (add_swimmer(&mut world, [0.0; 2], SwimmerDef::default()), 0.0_f32);
        run(&mut world, 0.1);
        steer(&mut world, hero, SwimInput::default().jump(true), held);
        world.edit(hero, EntityEdit::Steer(SwimInput::default())).unwrap();
        watch(&mut world, 1.0, |world| top = top.max(-position(world, hero)[1]));
        top
    };
    assert_near!(height(0.65), 260.0 * 260.0 / 800.0, 3.0);
    assert!((20.0..45.0).contains(&height(0.1)), "{}", height(0.1));
}

#[test]
fn a_swimmer_climbs_a_low_bank_and_no_high_one() {
    for (bank, gets_out) in [(0.0, true), (8.0, true), (19.0, true), (26.0, false)] {
        let mut world = among([block([200.0, SURFACE - bank, 900.0, 300.0])]);
        world.add_pool(PoolDef::rect([0.0, SURFACE], [200.0, 200.0])).unwrap();
        let hero = add_swimmer(&mut world, [150.0, SURFACE + 9.0], SwimmerDef::default());
        steer(&mut world, hero, SwimInput::toward([1.0, 0.0]), 3.0);
        assert_eq!(position(&world, hero)[0] > 220.0, gets_out, "a bank of {bank} px");
    }
}
