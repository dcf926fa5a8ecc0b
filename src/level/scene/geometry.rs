//! `[[pool]]`, `[[region]]`, `[[solid]]` and `[[fall]]`.
//!
//! The world takes these together, so each is checked here, where its line is still known.

use std::collections::BTreeSet;

use super::channels;
use super::liquids;
use super::table::Table;
use crate::base::Error;
use crate::base::math::IRect;
use crate::fluid::pool::{Drawing, PoolDef, PoolSettings};
use crate::level::error::Result;
use crate::level::geometry::{Geometry, Patch};
use crate::level::shape::Placed;
use crate::terrain::{SolidDef, SolidPlan};
use crate::world::World;

pub fn read(root: &Table, world: &World) -> Result<Geometry> {
    let liquids = world.liquids().map(|(_, liquid)| liquid.name.clone()).collect();
    let (mut geometry, mut names) = (Geometry { liquids, ..Geometry::default() }, BTreeSet::new());
    let mut claim = |table: &Table, kind| match table.name("name")? {
        Some(name) if !names.insert((kind, name.to_owned())) => {
            Err(table.blame_key("name", Error::NameTaken { kind, name: name.into() }.into()))
        }
        _ => Ok(()),
    };
    root.tables("solid", |table| solid(table, &mut geometry).and_then(|()| claim(table, "solid")))?;
    geometry.pools = root.tables("pool", |table| {
        pool(table, world).and_then(|pool| claim(table, "pool").map(|()| pool))
    })?;
    geometry.channels = root.tables("channel", |table| {
        channels::read(table, world).and_then(|def| claim(table, "pool").map(|()| def))
    })?;
    geometry.patches = root.tables("region", |table| region(table, world, &mut geometry.blocks))?;
    geometry.falls = root.tables("fall", |table| {
        let (placed, liquid) = (
            (table.pair("x", "y")?, table.pair("width", "height")?),
            liquids::liquid(table, world)?,
        );
        table.finish()?;
        Ok((checked(placed)?, liquid))
    })?;
    Ok(geometry)
}

pub fn pool(table: &Table, world: &World) -> Result<PoolDef> {
    let mut def = if table.get("endless")? == Some(true) {
        table.refuse(&["x", "width"], "in an endless pool")?;
        PoolDef::ocean(table.need("y")?, table.need("depth")?)
    } else {
        PoolDef::rect(table.pair("x", "y")?, table.pair("width", "depth")?)
    };
    def.settings = liquids::settings(table, PoolSettings::default(), world)?;
    def.name = table.name("name")?.map(Into::into);
    set!(table, def: basin, rim, ceiling, level);
    table.finish()?;
    def.shape()?;
    Ok(def)
}

/// The first that the table gives, and its name.
pub fn one_solid(table: &Table) -> Result<(SolidDef, Option<String>)> {
    let mut geometry = Geometry::default();
    solid(table, &mut geometry)?;
    let blocks = geometry.blocks.iter().map(|&(corner, size)| (SolidDef::rect(corner, size), None));
    let first = blocks.chain(geometry.solids).next();
    first.ok_or_else(|| table.error("it has no shape", "draw it as a rectangle or a polygon"))
}

fn solid(table: &Table, geometry: &mut Geometry) -> Result<()> {
    table.one_of(&[&["rects"], &["corners"], &["x", "y", "width", "height"]])?;
    let (name, mut settings) = (table.name("name")?, SolidDef::rect([0.0; 2], [1.0; 2]));
    set!(table, settings: one_way, friction, velocity, travel);
    let SolidDef { one_way, friction, velocity, travel, .. } = settings;
    let mut add = |shape: SolidDef| {
        let def = shape.one_way(one_way).friction(friction).velocity(velocity).travel(travel);
        SolidPlan::new(&def, None)?;
        match (def.is_plain(), name) {
            (true, None) => geometry.blocks.push((def.position, def.size)),
            _ => geometry.solids.push((def, name.map(Into::into))),
        }
        Ok(())
    };
    if table.has("rects") {
        table.refuse(&["name"], "for a list of `rects`")?;
        SolidPlan::new(&settings, None)?;
        let add_rect =
            |[x, y, width, height]: [f32; 4]| add(SolidDef::rect([x, y], [width, height]));
        return table.list("rects", add_rect).map(drop);
    }
    let shape = match table.has("corners") {
        true => SolidDef::polygon(table.list::<[f32; 2], _>("corners", Ok)?),
        false => SolidDef::rect(table.pair("x", "y")?, table.pair("width", "height")?),
    };
    table.finish().and_then(|()| add(shape))
}

fn region(table: &Table, world: &World, solids: &mut Vec<Placed>) -> Result<Patch> {
    let name = table.name("name")?.unwrap_or("region").into();
    let settings = liquids::settings(table, PoolSettings::default(), world)?;
    table.one_of(&[&["rects"], &["rows", "cell", "x", "y"]])?;
    let rects = if table.has("rects") { rects(table)? } else { drawing(table, solids)? };
    Ok(Patch { name, settings, rects })
}

fn rects(table: &Table) -> Result<Vec<Placed>> {
    table.list("rects", |[x, y, width, height]: [f32; 4]| checked(([x, y], [width, height])))
}

fn checked(placed: Placed) -> Result<Placed> {
    IRect::checked(placed.0, placed.1)?;
    Ok(placed)
}

/// Reads cells drawn as text. Returns the liquid, and adds the rest to `solids`.
fn drawing(table: &Table, solids: &mut Vec<Placed>) -> Result<Vec<Placed>> {
    let corner = [table.get("x")?.unwrap_or(0.0), table.get("y")?.unwrap_or(0.0)];
    let cell = table.need("cell")?;
    table.require("rows");
    table.finish()?;
    let mut drawing = Drawing::new(corner, cell)?;
    table.list("rows", |row| Ok(drawing.add_row(row)?))?;
    solids.append(&mut drawing.solids);
    Ok(drawing.liquid)
}
