//! Sources, forces and wave makers act where their footprints are.

use millpond::*;

use crate::support::*;
use crate::{GRAVITY, assert_sound, column_at, tank, top_at, with};

fn around(x: f32) -> Placement {
    Placement::at(Footprint::rect([x, 120.0], [60.0, 120.0]))
}

#[test]
fn a_source_raises_the_surface_where_it_is_and_a_drain_lowers_it() {
    let (mut world, channel) = with(tank(4000.0, 50.0));
    let start = volume(&world, channel);
    world.add_source(SourceDef::add(around(500.0), 2000.0)).unwrap();
    world.add_source(SourceDef::remove(around(3500.0), 1000.0)).unwrap();
    run(&mut world, 2.0);
    assert_eq!(volume(&world, channel), start + 2000.0);
    assert!(top_at(&world, channel, 500.0) < 95.0 && top_at(&world, channel, 3500.0) > 102.0);
    assert_near!(top_at(&world, channel, 2000.0), 100.0, 1e-3);
    assert_sound(&world);
}

#[test]
fn a_drain_takes_no_more_than_there_is() {
    let (mut world, channel) = with(tank(300.0, 20.0));
    world.add_source(SourceDef::remove(Placement::in_pool(channel), 5000.0)).unwrap();
    run(&mut world, 3.0);
    assert!(volume(&world, channel) < 1.0 && world.liquid_at([150.0, 119.5]).is_none());
    assert_sound(&world);
}

#[test]
fn a_relaxing_source_holds_the_level() {
    let (mut world, channel) = with(tank(600.0, 50.0).damping(1.0));
    world.add_source(SourceDef::relax(around(300.0), -10.0)).unwrap();
    run(&mut world, 60.0);
    assert_near!(top_at(&world, channel, 30.0), 90.0, 0.3);
    assert_sound(&world);
}

#[test]
fn a_steady_force_tilts_the_surface() {
    let (mut world, channel) = with(tank(600.0, 80.0).damping(1.0));
    world.add_force(ForceDef::directional(Placement::in_pool(channel), [20.0, 0.0])).unwrap();
    run(&mut world, 30.0);
    let slope = (top_at(&world, channel, 99.0) - top_at(&world, channel, 501.0)) / 402.0;
    assert_near!(slope, 20.0 / GRAVITY, 0.001);
    assert_eq!(volume(&world, channel), 48_000.0);
}

#[test]
fn a_current_moves_liquid_past_its_footprint() {
    let (mut world, channel) = with(tank(4000.0, 50.0));
    world.add_force(ForceDef::current(around(2000.0), [40.0, 0.0]).response(30.0)).unwrap();
    run(&mut world, 3.0);
    assert!(column_at(&world, channel, 2200.0).speed > 15.0);
    assert!(top_at(&world, channel, 2200.0) < 96.0 && top_at(&world, channel, 1800.0) > 104.0);
}

#[test]
fn a_wave_makers_waves_travel_and_add_no_liquid() {
    let (mut world, channel) = with(tank(4000.0, 50.0));
    let start = volume(&world, channel);
    world.add_wave_maker(WaveMakerDef::new(around(500.0), 6.0, 200.0)).unwrap();
    let [mut highest, mut lowest] = [100.0_f32; 2];
    watch(&mut world, 10.0, |world| {
        let top = top_at(world, channel, 1000.0);
        (highest, lowest) = (highest.min(top), lowest.max(top));
    });
    assert!((3.0..16.0).contains(&(lowest - highest)), "from {highest} to {lowest}");
    assert_eq!(volume(&world, channel), start);
    assert_sound(&world);
}

#[test]
fn pouring_and_scooping_move_what_they_say() {
    let (mut world, channel) = with(tank(600.0, 50.0));
    for y in [110.0, 90.0, 0.0] {
        assert_eq!(world.pour([300.0, y], LiquidId::WATER, 300.0).unwrap(), 300.0);
    }
    run(&mut world, 1.0);
    let taken = world.scoop([100.0, 130.0], 300.0).unwrap().unwrap();
    assert_eq!((taken.liquid, taken.volume), (LiquidId::WATER, 300.0));
    assert_eq!(volume(&world, channel), 30_600.0);
    assert_sound(&world);
}
