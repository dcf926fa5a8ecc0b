//! What passes between channels, pools and falls.

use millpond::*;

use crate::support::*;
use crate::{assert_sound, river, tank, top_at, with};

#[test]
fn an_open_end_falls_into_a_pool_below() {
    let (mut world, channel) = with(river(500.0, 600.0));
    let lake = world.add_pool(PoolDef::rect([450.0, 300.0], [900.0, 100.0]).basin(true)).unwrap();
    watch(&mut world, 20.0, |world| assert_sound(world));
    assert_eq!(world.waterfalls().len(), 1);
    let held = volume(&world, lake) + volume(&world, channel) + world.falling_volume();
    assert_near!(held, 90_000.0 + 12_000.0, 0.01);
    assert!(volume(&world, lake) > 95_000.0);
}

#[test]
fn a_lake_backs_up_a_dry_channel_to_its_own_level_and_sleeps() {
    let (mut world, channel) =
        with(ChannelDef::new([[0.0, 60.0], [400.0, 140.0]]).right(ChannelEnd::Open).damping(1.0));
    let lake = world.add_pool(PoolDef::rect([400.0, 100.0], [1000.0, 100.0])).unwrap();
    run(&mut world, 60.0);
    assert_near!(top_at(&world, channel, 350.0), level(&world, lake), 0.2);
    assert_eq!(volume(&world, lake) + volume(&world, channel), 100_000.0);
    assert!(volume(&world, channel) > 3000.0 && world.counts().awake_columns == 0);
    assert_sound(&world);
}

#[test]
fn a_pools_spill_feeds_a_channel() {
    let (mut world, channel) = with(tank(900.0, 20.0));
    let cistern = world
        .add_pool(PoolDef::rect([300.0, -100.0], [100.0, 40.0]).basin(true).rim(-100.0))
        .unwrap();
    world.add_source(SourceDef::add(Placement::in_pool(cistern), 500.0).total(2000.0)).unwrap();
    watch(&mut world, 30.0, |world| assert_sound(world));
    assert_near!(volume(&world, channel), 20_000.0, 30.0);
    assert_eq!(world.ledger().removed, 0);
}

#[test]
fn one_channel_falls_into_the_next() {
    let (mut world, upper) = with(river(300.0, 500.0));
    let lower = world.add_channel(ChannelDef::new([[250.0, 200.0], [900.0, 200.0]])).unwrap();
    watch(&mut world, 20.0, |world| assert_sound(world));
    assert_near!(
        volume(&world, upper) + volume(&world, lower) + world.falling_volume(),
        10_000.0,
        0.01
    );
    assert!(volume(&world, lower) > 7000.0);
}

#[test]
fn a_river_that_is_cut_off_dries_and_sleeps() {
    let (mut world, channel) = with(
        ChannelDef::new([[0.0, 100.0], [600.0, 160.0]]).inflow(1000.0).right(ChannelEnd::Open),
    );
    run(&mut world, 10.0);
    world.set_channel(channel, world.channel(channel).unwrap().inflow(0.0)).unwrap();
    run(&mut world, 120.0);
    assert!(volume(&world, channel) < 20.0 && world.counts().awake_columns == 0);
    assert!(world.liquid_at([300.0, 129.9]).is_none() && world.waterfalls().is_empty());
    assert_sound(&world);
}
