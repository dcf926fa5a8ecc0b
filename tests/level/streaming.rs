//! Levels that enter and leave a running world.

use millpond::level::Level;
use millpond::{LiquidDef, Placement, SourceDef, World, WorldDef};

use crate::support::*;

const ROOMS: &[&str] = &["#..#..#", "#~~#^^#", "#######"];

fn running_world() -> World {
    let mut world = load(project([level("Home", [0, 0], ROOMS)]).to_string()).to_world().unwrap();
    (0..10).for_each(|_| world.step());
    world
}

#[test]
fn a_level_is_inserted_at_an_offset_and_removed_whole() {
    let mut world = running_world();
    let before = (pool_names(&world), world.solids().count());
    let cave = load(project([level("Cave", [1000, 0], ROOMS)]).to_string());
    let id = world.add_region(&cave.to_region(&world, "").unwrap().offset([500.0, -64.0])).unwrap();
    assert_eq!(liquid_at(&world, [1516.1, -47.9]), Some("water"));
    assert_eq!(world.solids().count(), 2 * before.1);
    world.step();

    world.remove_region(id).unwrap();
    assert_eq!((pool_names(&world), world.solids().count()), before);
    assert_eq!(liquid_at(&world, [1516.1, -47.9]), None);
}

#[test]
fn a_level_that_is_put_back_keeps_its_volumes() {
    let mut world = running_world();
    let cave =
        load(tmx(&layer("Tiles", ROOMS))).to_region(&world, "").unwrap().offset([500.0, 0.0]);
    let id = world.add_region(&cave).unwrap();
    let pond = world.find_pool("level/0").unwrap();
    world.add_source(SourceDef::remove(Placement::in_pool(pond), 100.0)).unwrap();
    (0..60).for_each(|_| world.step());
    let left = world.pool(pond).unwrap().volume();
    assert!((400.0..420.0).contains(&left), "{left}");

    let volumes = world.remove_region(id).unwrap();
    world.step();
    world.add_region(&cave.volumes(volumes)).unwrap();
    assert_eq!(world.pool(world.find_pool("level/0").unwrap()).unwrap().volume(), left);
}

#[test]
fn a_prefix_lets_a_level_in_twice() {
    let mut world = running_world();
    let home = load(project([level("Home", [0, 0], ROOMS)]).to_string());
    let before = world.hash();
    assert!(world.add_region(&home.to_region(&world, "").unwrap()).is_err());
    assert_eq!(world.hash(), before);
    world.add_region(&home.to_region(&world, "far/").unwrap().offset([900.0, 0.0])).unwrap();
    assert_eq!(pool_names(&world), ["Home/0", "Home/1", "far/Home/0", "far/Home/1"]);
}

#[test]
fn a_scene_finds_its_liquids_by_name() {
    let scene =
        "liquid = { name = 'oil' }\npool = { x = 0, y = 0, width = 9, depth = 9, liquid = 'oil' }";
    let (scene, mut world) =
        (Level::from_scene(scene).unwrap(), World::new(WorldDef::default()).unwrap());
    assert!(scene.to_region(&world, "").unwrap_err().cause().contains("`oil`"));
    for name in ["honey", "oil"] {
        world.add_liquid(LiquidDef::new(name)).unwrap();
    }
    world.add_region(&scene.to_region(&world, "").unwrap()).unwrap();
    assert_eq!(liquid_at(&world, [4.0, 4.0]), Some("oil"));
}

#[test]
fn a_level_can_be_read_on_another_thread() {
    let loader = std::thread::spawn(|| Level::from_scene("region = { cell = 4, rows = ['~'] }"));
    assert_eq!(volume(&loader.join().unwrap().unwrap().to_world().unwrap()), 16.0);
}

#[test]
fn a_function_can_give_a_level_its_files() {
    let map = "<map orientation='orthogonal' width='1' height='1' tilewidth='16' tileheight='16'>
        <tileset firstgid='1' source='..\\tiles\\.\\set.tsx'/>
        <layer name='a' width='1' height='1'><data encoding='csv'>1</data></layer></map>";
    let tiles =
        "<tileset name='set' tilewidth='16' tileheight='16'><tile id='0' type='lava'/></tileset>";
    let options = millpond::level::LoadOptions::default().read_with(move |path| {
        let files = [("maps/pit.tmx", map), ("tiles/set.tsx", tiles)];
        let (_, text) =
            files.iter().find(|it| path.as_os_str() == it.0).ok_or(std::io::ErrorKind::NotFound)?;
        Ok(text.as_bytes().to_vec())
    });
    let world = Level::open("maps/pit.tmx", &options).unwrap().to_world().unwrap();
    assert_eq!(liquid_at(&world, [8.0, 8.0]), Some("lava"));
    let refusal = Level::open("Cargo.toml", &options).unwrap_err();
    assert_eq!(refusal.file(), Some("Cargo.toml".as_ref()));
}
