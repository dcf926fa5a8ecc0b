//! Beds, their changes, and what is refused.

use millpond::*;

use crate::support::*;
use crate::{assert_sound, column_at, columns, river, tank, top_at, with};

#[test]
fn a_river_pools_behind_a_weir_until_that_is_dug_away() {
    let (mut world, channel) = with(river(1000.0, 1000.0));
    run(&mut world, 90.0);
    let free = column_at(&world, channel, 500.0).depth;
    world.fill([600.0, 80.0], [24.0, 40.0]).unwrap();
    run(&mut world, 90.0);
    // Over a broad crest, the head is 1.5 (q² / g)^⅓.
    assert_near!(80.0 - top_at(&world, channel, 500.0), 20.4, 2.0);
    world.dig([600.0, 80.0], [24.0, 32.5]).unwrap();
    run(&mut world, 90.0);
    assert_near!(column_at(&world, channel, 500.0).depth, free, 0.5);
    assert_sound(&world);
}

#[test]
fn a_hole_in_its_bed_drains_it_into_what_is_below() {
    let (mut world, channel) = with(tank(400.0, 30.0));
    let cellar = world.add_pool(PoolDef::rect([0.0, 300.0], [400.0, 50.0]).basin(true)).unwrap();
    world.dig([190.0, 125.0], [24.0, 40.0]).unwrap();
    watch(&mut world, 120.0, |world| assert_sound(world));
    assert!(volume(&world, channel) < 300.0, "{} is left", volume(&world, channel));
    assert_eq!(world.ledger().removed, 0);
    assert!(volume(&world, cellar) > 31_600.0);
}

#[test]
fn a_new_bed_moves_the_liquid_and_the_ground() {
    let (mut world, channel) = with(tank(600.0, 30.0).damping(1.0));
    let mut def = world.channel(channel).unwrap();
    def.bed = vec![[0.0, 130.0], [600.0, 230.0]];
    world.set_channel(channel, def).unwrap();
    run(&mut world, 60.0);
    assert!(!world.is_solid_at([500.0, 140.0]) && world.is_solid_at([500.0, 220.0]));
    assert!(column_at(&world, channel, 50.0).depth < 0.1);
    assert_near!(top_at(&world, channel, 300.0), top_at(&world, channel, 550.0), 0.2);
    assert_eq!(volume(&world, channel), 18_000.0);
}

#[test]
fn one_on_the_ground_takes_its_bed_from_the_solids_below() {
    let ramp = SolidDef::polygon([[200.0, 150.0], [400.0, 110.0], [400.0, 150.0]]);
    let mut world = among([block([0.0, 150.0, 400.0, 20.0]), ramp]);
    let channel =
        world.add_channel(ChannelDef::on_the_ground([[0.0, 100.0], [400.0, 100.0]])).unwrap();
    assert_near!(volume(&world, channel), 16_000.0, 20.0);
    assert_eq!(world.solids().count(), 2);
}

#[test]
fn removing_channels_takes_their_ground_and_leaves_the_rest_alone() {
    let (mut world, first) = with(tank(3000.0, 30.0));
    let def =
        ChannelDef::new([[0.0, 500.0], [300.0, 500.0]]).surface([[0.0, 450.0], [100.0, 450.0]]);
    let (second, (mut twin, alone)) = (world.add_channel(def.clone()).unwrap(), with(def));
    world.dig([100.0, 120.0], [9.0, 15.0]).unwrap();
    [&mut world, &mut twin].into_iter().for_each(|world| _ = run(world, 1.0));
    world.remove_pool(first).unwrap();
    [&mut world, &mut twin].into_iter().for_each(|world| _ = run(world, 1.0));
    assert_eq!(columns(&world, second), columns(&twin, alone));
    assert_eq!(world.solids().count(), twin.solids().count());
    assert!(world.channel(first).is_err());
    assert_sound(&world);
}

#[test]
fn bad_input_is_refused_with_its_cause_and_changes_nothing() {
    let (mut world, channel) = with(tank(300.0, 30.0).name("mill race"));
    let (pond, flat) =
        (world.add_pool(PoolDef::rect([400.0, 0.0], [50.0, 50.0])).unwrap(), || tank(300.0, 30.0));
    let before = world.hash();
    let defs = [
        (
            ChannelDef::new([[0.0, 0.0], [90.0, 5.0], [80.0, 9.0]]),
            "doubles back at point 3, (80, 9)",
        ),
        (ChannelDef::new([[0.0, 0.0]]), "two points"),
        (ChannelDef::new([[0.0, 0.0], [0.0, 9.0]]), "length"),
        (ChannelDef::new([[0.0, f32::NAN], [9.0, 9.0]]), "bed"),
        (tank(300.0, 5000.0), "depth"),
        (flat().column_width(0.0), "column width"),
        (flat().friction(-1.0), "friction"),
        (flat().inflow(f32::INFINITY), "inflow"),
        (flat().name("mill race"), "mill race"),
    ];
    let mut refusals =
        Vec::from_iter(defs.map(|(def, cause)| (world.add_channel(def).map(drop), cause)));
    refusals.extend([
        (world.set_channel(channel, tank(400.0, 30.0)), "length"),
        (world.set_channel(pond, flat()), "not a channel"),
        (world.set_level(channel, 90.0, 0.0), "channel"),
        (world.move_pool(channel, [9.0, 9.0]), "channel"),
        (world.resize_pool(channel, [9.0, 9.0]), "channel"),
        (world.add_link(LinkDef::new(channel, pond, 20.0, 9.0)).map(drop), "channel"),
    ]);
    for (outcome, cause) in refusals {
        let message = outcome.expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(world.hash(), before);
}
