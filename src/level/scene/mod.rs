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

mod channels;
mod edits;
mod entities;
mod geometry;
mod hydraulics;
#[allow(missing_docs)]
pub mod keys;
mod liquids;
mod size;
mod table;
mod value;
mod write;

use toml::de::DeTable;

use super::error::{LevelError, Result};
use super::geometry::Geometry;
use super::text::Source;
use crate::terrain::SolidDef;
use crate::world::{World, WorldDef};
use table::{ReadId, Table};
pub use write::write;

const VERSION: u32 = 1;
const SECTIONS: [&str; 8] =
    ["liquid", "reaction", "pool", "region", "channel", "solid", "fall", "edit"];

type Add = fn(&Table, &mut World) -> Result<()>;
/// The sections that are added to a world one at a time, in this order.
pub const THINGS: [(&str, Add); 5] = [
    ("entity", |table, world| entities::spawn(table, world).map(drop)),
    ("link", |table, world| hydraulics::put_link(table, None, world).map(drop)),
    ("source", |table, world| hydraulics::put_source(table, None, world).map(drop)),
    ("force", |table, world| hydraulics::put_force(table, None, world).map(drop)),
    ("wave_maker", |table, world| hydraulics::put_wave_maker(table, None, world).map(drop)),
];

#[derive(Clone, Debug)]
pub struct Scene {
    pub text: String,
    pub geometry: Geometry,
    /// At tick 0.
    pub world: World,
}

impl Scene {
    /// With `free_liquid`, it and its text have that key set.
    pub fn read(source: Source, free_liquid: bool) -> Result<Self> {
        let ((geometry, world), key) = parse(&source, |root| {
            Ok((build(root, &source, free_liquid)?, root.span_of("free_liquid")))
        })?;
        let mut text = source.text;
        match key {
            Some(value) if free_liquid => text.replace_range(value, "true"),
            None if free_liquid => text.insert_str(0, write::FREE_LIQUID),
            _ => {}
        }
        Ok(Self { text, geometry, world })
    }
}

/// Adds one of the [`THINGS`], from the keys of its table.
pub fn add_thing(section: &str, keys: String, world: &mut World) -> Result<()> {
    let mut adds = THINGS.iter().filter(|thing| thing.0 == section);
    parse(&Source::new(None, keys), |table| adds.try_for_each(|(_, add)| add(table, world)))
}

/// One solid, from the keys of its table.
pub fn read_solid(keys: String) -> Result<SolidDef> {
    parse(&Source::new(None, keys), |table| Ok(geometry::one_solid(table)?.0))
}

fn parse<T>(source: &Source, read: impl FnOnce(&Table) -> Result<T>) -> Result<T> {
    parse_with_ids(source, None, read)
}

fn parse_with_ids<T>(
    source: &Source,
    read_id: Option<ReadId>,
    read: impl FnOnce(&Table) -> Result<T>,
) -> Result<T> {
    size::check(&source.text).map_err(|error| source.blame(error))?;
    let document = DeTable::parse(&source.text).map_err(|error| {
        let fix = "mend the syntax here. A level is a scene, a Tiled map, an LDtk project or a saved world";
        let cause = format!("broken TOML: {}", error.message());
        source.blame_offset(error.span().map_or(0, |span| span.start), LevelError::new(cause, fix))
    })?;
    Table::read(source, 0, document.get_ref(), read_id, read)
}

fn build(root: &Table, source: &Source, free_liquid: bool) -> Result<(Geometry, World)> {
    let def = world_def(root)?;
    let mut world = World::new(def.free_liquid(def.free_liquid || free_liquid))?;
    root.tables("liquid", |table| liquids::put(table, None, &mut world))?;
    root.tables("reaction", |table| liquids::add_reaction(table, &mut world))?;
    let geometry = geometry::read(root, &world)?;
    let region = geometry.to_region(&world, "")?;
    world.add_region(&region).map_err(|error| source.blame(error.into()))?;
    for (section, add) in THINGS {
        root.tables(section, |table| add(table, &mut world))?;
    }
    edits::schedule(root, &mut world)?;
    Ok((geometry, world))
}

fn settings(root: &Table) -> Result<WorldDef> {
    let mut def = WorldDef::default();
    set!(root, def: tick_rate, gravity, sleep, max_catch_up, free_liquid);
    Ok(def)
}

fn world_def(root: &Table) -> Result<WorldDef> {
    if let Some(version) = root.get::<u32>("version")?.filter(|&version| version != VERSION) {
        let cause = format!("version is {version}, but this release reads only version {VERSION}");
        let fix = if version > VERSION { "upgrade millpond" } else { "remove the key" };
        return Err(root.blame_key("version", LevelError::new(cause, fix)));
    }
    let def = settings(root)?;
    root.allow(&SECTIONS);
    root.allow(&THINGS.map(|(section, _)| section));
    root.finish()?;
    Ok(def)
}
