//! Builds fixtures from drawings, in which `#` is wall, `~` water, `^` lava and `H` ladder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use millpond::level::{Level, LoadOptions, Report};
use millpond::{EntityDef, World};
use serde_json::{Value, json};

pub const TILESET: &str = r#"<tileset firstgid="1" name="kit" tilewidth="16" tileheight="16">
 <image source="never opened.png"/>
 <tile id="0"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="1" type="Water"/>
 <tile id="2" class="Lava"/>
</tileset>"#;

/// Tile ids in Tiled, which are also the IntGrid values in LDtk.
pub fn cells(rows: &[impl AsRef<str>]) -> Vec<u32> {
    let symbols = rows.iter().flat_map(|row| row.as_ref().chars());
    symbols.map(|symbol| ".#~^H".find(symbol).unwrap() as u32).collect()
}

pub fn csv(ids: &[u32]) -> String {
    ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

pub fn tmx(layers: &str) -> String {
    format!(
        "<map orientation=\"orthogonal\" tilewidth=\"16\" tileheight=\"16\">\n{TILESET}\n{layers}\n</map>"
    )
}

pub fn layer(name: &str, rows: &[impl AsRef<str>]) -> String {
    let (width, height, data) = (rows[0].as_ref().len(), rows.len(), csv(&cells(rows)));
    format!(
        r#"<layer name="{name}" width="{width}" height="{height}"><data encoding="csv">{data}</data></layer>"#
    )
}

/// A map with one object layer.
pub fn objects(objects: &str) -> String {
    tmx(&format!(r#"<objectgroup name="Things">{objects}</objectgroup>"#))
}

pub fn tmj(layers: Value) -> Value {
    let tiles = json!([
        {"id": 0, "properties": [{"name": "collides", "type": "bool", "value": true}]},
        {"id": 1, "type": "Water"},
        {"id": 2, "class": "Lava"},
    ]);
    json!({"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "layers": layers,
           "tilesets": [{"firstgid": 1, "tiles": tiles}]})
}

pub fn project<const N: usize>(levels: [Value; N]) -> Value {
    let values = (1..).zip(["walls", "water", "lava", "ladder"]);
    let values: Value =
        values.map(|(value, name)| json!({"value": value, "identifier": name})).collect();
    json!({"jsonVersion": "1.5.3", "worldLayout": "Free", "levels": levels[..],
           "defs": {"layers": [{"uid": 1, "intGridValues": values}]}})
}

pub fn level(name: &str, [x, y]: [i32; 2], rows: &[impl AsRef<str>]) -> Value {
    let (width, height) = (rows[0].as_ref().len(), rows.len());
    let layer = json!({"__identifier": "Collisions", "__type": "IntGrid", "layerDefUid": 1, "__gridSize": 16,
                       "__cWid": width, "__cHei": height, "intGridCsv": cells(rows)});
    json!({"identifier": name, "worldX": x, "worldY": y, "worldDepth": 0,
           "pxWid": 16 * width, "pxHei": 16 * height, "layerInstances": [layer]})
}

/// A folder that is removed at the end of the test.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }
}

#[track_caller]
pub fn load(file: impl AsRef<[u8]>) -> Level {
    load_with(file, &LoadOptions::default())
}

#[track_caller]
pub fn load_with(file: impl AsRef<[u8]>, options: &LoadOptions) -> Level {
    Level::from_bytes(file.as_ref(), options).unwrap()
}

#[track_caller]
pub fn open(path: impl AsRef<Path>) -> Level {
    Level::open(path, &LoadOptions::default()).unwrap()
}

#[track_caller]
pub fn refusal(path: impl AsRef<Path>) -> String {
    let world = Level::open(path, &LoadOptions::default()).and_then(|level| level.to_world());
    world.map(drop).expect_err("the level was accepted").to_string()
}

/// Checks that a file is refused, by a message that names it and holds each of `phrases`.
#[track_caller]
pub fn assert_refused(file: impl AsRef<[u8]>, phrases: &[&str]) {
    let error = refusal(Folder::new().write("the level", file));
    for phrase in phrases.iter().chain(&["the level:"]) {
        assert!(error.contains(phrase), "{phrase:?} is not in: {error}");
    }
}

#[track_caller]
pub fn report(file: &str, options: &LoadOptions) -> Report {
    Report::open(Folder::new().write("level", file), options).unwrap()
}

/// The first level's marked area, by liquid.
#[track_caller]
pub fn marked(file: &str) -> BTreeMap<String, f64> {
    report(file, &LoadOptions::default()).levels.remove(0).marked_area
}

/// The hash after a crate has fallen into the first pool, so that it depends on how that behaves.
#[track_caller]
pub fn hash(level: &Level) -> u64 {
    let mut world = level.to_world().unwrap();
    let [x, y] = world.pools().chain(world.channels()).next().unwrap().position();
    world.spawn(EntityDef::rect([x + 6.0, y - 8.0], [6.0, 6.0])).unwrap();
    (0..30).for_each(|_| world.step());
    world.hash()
}

pub fn pool_names(world: &World) -> Vec<String> {
    world.pools().filter_map(|pool| pool.name().map(Into::into)).collect()
}

pub fn volume(world: &World) -> f64 {
    world.pools().map(|pool| pool.volume()).sum()
}

pub fn volume_of(world: &World, liquid: &str) -> f64 {
    let pools =
        world.pools().filter(|pool| Some(pool.settings().liquid) == world.find_liquid(liquid));
    pools.map(|pool| pool.volume()).sum()
}

pub fn liquid_at(world: &World, point: [f32; 2]) -> Option<&str> {
    world.liquid_at(point).map(|found| world.liquid(found.liquid).unwrap().name.as_str())
}
