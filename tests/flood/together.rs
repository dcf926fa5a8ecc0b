//! Features that meet each other.

use super::*;
use crate::support::{run, total_volume};

/// A lake on a shelf, which runs off it into two hollows.
const SHELF: [&str; 7] = [
    "#~~~~.......#",
    "#~~~~.......#",
    "######......#",
    "######......#",
    "######..#...#",
    "######..#...#",
    "#############",
];

fn all_liquid(world: &World) -> f64 {
    total_volume(world) + world.falling_volume()
}

fn step_until(world: &mut World, happens: impl Fn(&World) -> bool) {
    let has_happened = (0..3000).any(|_| {
        world.step();
        happens(world)
    });
    assert!(has_happened);
}

#[test]
fn a_river_that_is_dug_under_falls_into_the_cave() -> Result<()> {
    let mut world = free(&["########", "########", "#......#", "#......#", "########"]);
    let river = ChannelDef::on_the_ground([[0.0, -20.0], [128.0, -20.0]]);
    let river = world.add_channel(river)?;
    let before = all_liquid(&world);
    world.dig([56.0, 0.0], [16.0, 32.0])?;
    support::watch(&mut world, 30.0, |world| assert_sound(world));
    assert_eq!(all_liquid(&world), before);
    assert!(world.pool(river)?.volume() < 0.05 * before);
    assert!((surface(&world, [24.0, 33.0]) - (64.0 - before as f32 / 96.0)).abs() < 1.5);
    Ok(())
}

#[test]
fn a_ship_that_is_holed_in_lava_sinks_and_burns_its_crew() -> Result<()> {
    let mut world = support::world();
    let lake = PoolDef::rect([0.0, 100.0], [600.0, 300.0]).liquid(LiquidId::LAVA).basin(true);
    let lake = world.add_pool(lake)?;
    let lava = world.liquid(LiquidId::LAVA)?.density;
    let hold = CompartmentDef::new([0.0, 0.0], [150.0, 34.0]).name("hold");
    let ship = EntityDef::hull([300.0, 100.0], [Part::rect([0.0; 2], [160.0, 40.0])]);
    let ship = world.spawn(ship.density(0.5 * lava).platform(true).compartments([hold]))?;
    let stoker = world.spawn(EntityDef::rect([300.0, 108.0], [8.0, 14.0]).density(3.0 * lava))?;
    run(&mut world, 3.0);
    assert_eq!(world.entity(stoker)?.damage(), 0.0);

    let hold = world.find_pool("hold").unwrap();
    world.add_link(LinkDef::new(lake, hold, 12.0, 8.0).x(-75.0))?;
    support::watch(&mut world, 60.0, |world| support::assert_balanced(world));
    assert_eq!(world.pool(hold)?.settings().liquid, LiquidId::LAVA);
    assert!(world.entity(ship)?.position()[1] > 300.0 && world.entity(stoker)?.damage() > 0.0);
    Ok(())
}

#[test]
fn a_rollback_across_a_merge_gives_the_same_pools_and_events() {
    let mut world = free(&SHELF);
    world.pour([170.0, 0.0], LiquidId::WATER, 1500.0).unwrap();
    let is_merge = |event: &Event| matches!(event.kind, EventKind::Merged { .. });
    let mut ahead = world.clone();
    step_until(&mut ahead, |world| world.events().iter().any(is_merge));
    (0..ahead.tick() - 3).for_each(|_| world.step());

    let snapshot = world.snapshot();
    let first = (run(&mut world, 0.5), world.hash());
    assert!(first.0.iter().any(is_merge));
    world.restore(&snapshot);
    assert_eq!((run(&mut world, 0.5), world.hash()), first);
}

#[test]
fn a_room_that_is_streamed_out_in_mid_flood_comes_back_with_all_its_liquid() -> Result<()> {
    let room = RegionDef::new().cells("room", [0.0; 2], 16.0, &SHELF, PoolSettings::default())?;
    for ticks in [20, 60, 120, 200] {
        let mut world = World::new(WorldDef::default().free_liquid(true))?;
        let id = world.add_region(&room.clone().offset([0.0, 500.0]))?;
        let before = all_liquid(&world);
        (0..ticks).for_each(|_| world.step());
        assert!(world.falling_volume() > 0.0, "{ticks}");
        let mut stayed = world.clone();

        let saved = world.remove_region(id)?.to_bytes();
        assert_eq!((all_liquid(&world), world.counts().pools), (0.0, 0));
        run(&mut world, 0.2);
        assert_sound(&world);
        let volumes = RegionVolumes::from_bytes(&saved)?;
        world.add_region(&room.clone().offset([1000.0, 0.0]).volumes(volumes))?;
        settle(&mut world);
        settle(&mut stayed);
        assert_eq!(all_liquid(&world), before, "{ticks}");
        for x in [112.0, 170.0] {
            let apart = surface(&world, [1000.0 + x, 40.0]) + 500.0 - surface(&stayed, [x, 540.0]);
            assert!(apart.abs() < 1.0, "{apart} px at x = {x} after {ticks} ticks");
        }
    }
    Ok(())
}

#[test]
fn a_save_with_liquid_in_the_air_goes_on_the_same() -> Result<()> {
    let mut world = free(&SHELF);
    step_until(&mut world, |world| !world.waterfalls().is_empty() && !world.sheets().is_empty());
    let mut opened = World::from_bytes(&world.to_bytes())?;
    assert!(opened.falling_volume() > 0.0 && opened.falling_volume() == world.falling_volume());
    assert_eq!((settle(&mut opened), opened.hash()), (settle(&mut world), world.hash()));
    Ok(())
}

#[test]
fn a_room_whose_pool_has_grown_can_come_back() -> Result<()> {
    let rows = ["#####", "#~#~#", "#~~~#", "#####"];
    let room = RegionDef::new().cells("room", [0.0; 2], 16.0, &rows, PoolSettings::default())?;
    let mut world = support::world();
    let id = world.add_region(&room)?;
    let full = all_liquid(&world);
    world.dig([16.0, 48.0], [48.0, 8.0])?;
    run(&mut world, 2.0);
    Vec::from_iter(world.links()).into_iter().try_for_each(|(link, _)| world.remove_link(link))?;
    let volumes = world.remove_region(id)?;
    world.add_region(&room.volumes(volumes))?;
    settle(&mut world);
    assert!((0.5 * full..=full).contains(&all_liquid(&world)));
    Ok(())
}

#[test]
fn a_pool_that_liquid_made_leaves_with_its_room_whatever_the_game_did_to_it() -> Result<()> {
    let room = RegionDef::new().cells("room", [0.0; 2], 16.0, &SHELF, PoolSettings::default())?;
    type Meddling = fn(&mut World, LinkId, PoolId) -> Result<()>;
    let edits: [Meddling; 2] = [
        |world, link, _| world.remove_link(link),
        |world, _, pool| {
            let [x, y] = world.pool(pool)?.position();
            world.move_pool(pool, [x, y - 1.0])
        },
    ];
    let made_by_liquid = |world: &World| {
        let mut links = world.links().map(|(link, def)| (link, def.to));
        links.find(|&(_, pool)| world.pool(pool).is_ok_and(|pool| pool.name().is_none()))
    };
    for (number, edit) in edits.into_iter().enumerate() {
        let mut world = World::new(WorldDef::default().free_liquid(true))?;
        let id = world.add_region(&room)?;
        world.pour([112.0, 8.0], LiquidId::WATER, 2000.0)?;
        step_until(&mut world, |world| made_by_liquid(world).is_some());
        let (link, pool) = made_by_liquid(&world).unwrap();
        edit(&mut world, link, pool)?;

        let mut opened = World::from_bytes(&world.to_bytes())?;
        opened.remove_region(id)?;
        assert_eq!((all_liquid(&opened), opened.counts().pools), (0.0, 0), "edit {number}");
    }
    Ok(())
}
