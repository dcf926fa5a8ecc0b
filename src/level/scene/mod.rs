//! Scene files: a world written in TOML. docs/scenes.md describes every key.
//!
//! Each key is the field of the same name in a `Def`, and is checked by the world itself. Keys are
//! kept for good: if a field is renamed, read it under its old key with `Table::set`.

/// Overwrites each named field of `$def` that `$table` has a key for.
macro_rules! set {
    ($table:ident, $def:ident: $($field:ident),+) => {
        $($table.set(stringify!($field), &mut $def.$field)?;)+
    };
}

mod entities;
mod geometry;
mod hydraulics;
mod liquids;
mod size;
mod table;
mod value;
mod write;

use toml::de::DeTable;

use super::error::{LevelError, Result};
use super::geometry::Geometry;
use super::text::Source;
use crate::world::{World, WorldDef};
use table::Table;
pub use write::write;

const VERSION: u32 = 1;
const SECTIONS: [&str; 9] =
    ["liquid", "pool", "region", "solid", "entity", "source", "force", "wave_maker", "link"];

#[derive(Clone, Debug)]
pub struct Scene {
    pub text: String,
    pub geometry: Geometry,
    /// At tick 0.
    pub world: World,
}

impl Scene {
    pub fn read(source: Source) -> Result<Self> {
        size::check(&source.text).map_err(|error| source.blame(error))?;
        let document = DeTable::parse(&source.text).map_err(|error| {
            let fix = "mend the syntax here. A level is a scene, a Tiled map, an LDtk project or a saved world";
            let cause = format!("broken TOML: {}", error.message());
            source.blame_offset(error.span().map_or(0, |span| span.start), LevelError::new(cause, fix))
        })?;
        let (geometry, world) =
            Table::read(&source, 0, document.get_ref(), |root| build(root, &source))?;
        Ok(Self { text: source.text, geometry, world })
    }
}

fn build(root: &Table, source: &Source) -> Result<(Geometry, World)> {
    let mut world = World::new(world_def(root)?)?;
    root.tables("liquid", |table| liquids::add(table, &mut world))?;
    let geometry = geometry::read(root, &world)?;
    let region = geometry.to_region(&world, "")?;
    world.add_region(&region).map_err(|error| source.blame(error.into()))?;
    root.tables("link", |table| hydraulics::add_link(table, &mut world))?;
    root.tables("source", |table| hydraulics::add_source(table, &mut world))?;
    root.tables("force", |table| hydraulics::add_force(table, &mut world))?;
    root.tables("wave_maker", |table| hydraulics::add_wave_maker(table, &mut world))?;
    root.tables("entity", |table| entities::spawn(table, &mut world))?;
    Ok((geometry, world))
}

fn world_def(root: &Table) -> Result<WorldDef> {
    if let Some(version) = root.get::<u32>("version")?.filter(|&version| version != VERSION) {
        let cause = format!("version is {version}, but this release reads only version {VERSION}");
        let fix = if version > VERSION { "upgrade millpond" } else { "remove the key" };
        return Err(root.blame_key("version", LevelError::new(cause, fix)));
    }
    let mut def = WorldDef::default();
    set!(root, def: tick_rate, gravity, sleep, max_catch_up);
    root.allow(&SECTIONS);
    root.finish()?;
    Ok(def)
}
