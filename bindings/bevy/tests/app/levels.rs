//! Levels as assets.

use std::path::Path;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_millpond::{LevelAsset, LevelSettings};

use super::*;

const MAP: &str =
    "<map orientation='orthogonal' width='2' height='2' tilewidth='16' tileheight='16'>
    <tileset firstgid='1' source='../tiles/set.tsx'/>
    <layer name='a' width='2' height='2'><data encoding='csv'>0,0,1,1</data></layer></map>";

fn tileset(class: &str) -> String {
    format!(
        "<tileset name='set' tilewidth='16' tileheight='16' tilecount='1'><tile id='0' type='{class}'/></tileset>"
    )
}

fn with_assets(class: &str) -> (App, AssetServer, Dir) {
    let (mut app, folder) = (bare(), Dir::default());
    folder.insert_asset_text(Path::new("maps/pit.tmx"), MAP);
    folder.insert_asset_text(Path::new("tiles/set.tsx"), &tileset(class));
    let root = folder.clone();
    let source =
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    app.register_asset_source(AssetSourceId::Default, source).add_plugins(AssetPlugin::default());
    let server = app.world().resource::<AssetServer>().clone();
    (start(app, default()), server, folder)
}

fn holds(liquid: LiquidId) -> impl Fn(&App) -> bool {
    move |app| app.liquids().liquid_id_at(vec2(110.0, 80.0)) == Some(liquid)
}

#[test]
fn a_map_loads_with_its_tileset_loads_again_and_leaves() {
    let (mut app, server, folder) = with_assets("water");
    let level = app.spawn((LiquidLevel::new(server.load("maps/pit.tmx")), at(100.0, 100.0)));
    app.wait_until(holds(LiquidId::WATER));
    assert_eq!(app.liquids().surface_y(vec2(110.0, 200.0)), Some(84.0));
    app.spawn((Buoyant::circle(2.0), at(110.0, 80.0)));
    app.ticks(1);
    assert_eq!(app.heard::<LiquidEvent>()[0].pool, Some(level));

    folder.insert_asset_text(Path::new("tiles/set.tsx"), &tileset("lava"));
    server.reload("maps/pit.tmx");
    app.wait_until(holds(LiquidId::LAVA));
    assert_eq!(app.liquids().counts().pools, 1);

    app.set(level, Transform::from_rotation(Quat::from_rotation_z(1.0)));
    app.ticks(2);
    assert!(app.heard::<Refused>().len() == 1 && holds(LiquidId::LAVA)(&app));

    app.world_mut().despawn(level);
    assert_eq!(app.liquids().counts().pools, 0);
}

#[test]
fn settings_correct_a_map_and_a_second_copy_needs_a_prefix() {
    let (mut app, server, _) = with_assets("goo");
    let correct =
        |settings: &mut LevelSettings| settings.overrides.push(("acid".into(), "class:goo".into()));
    let mut level =
        LiquidLevel::new(server.load_builder().with_settings(correct).load("maps/pit.tmx"));
    app.spawn((level.clone(), at(100.0, 100.0)));
    app.wait_until(holds(LiquidId::ACID));

    let copy = app.spawn(level.clone());
    app.ticks(3);
    assert_eq!(app.heard::<Refused>().len(), 1);
    level.prefix = "east/".into();
    app.set(copy, level);
    app.ticks(1);
    assert_eq!(app.liquids().counts().pools, 2);
}

#[test]
fn a_broken_level_fails_to_load_with_its_line() {
    let (mut app, server, folder) = with_assets("water");
    folder.insert_asset_text(Path::new("bad.toml"), "\ngravty = 9");
    let handle: Handle<LevelAsset> = server.load("bad.toml");
    app.wait_until(|_| server.load_state(&handle).is_failed());
    let state = format!("{:?}", server.load_state(&handle));
    assert!(state.contains("gravty") && state.contains("bad.toml"), "{state}");
}
