//! `[[pool]]`, `[[region]]` and `[[solid]]`.
//!
//! The world takes these together, so each is checked here, where its line is still known.

use std::collections::BTreeSet;

use super::liquids;
use super::table::Table;
use crate::base::Error;
use crate::base::math::IRect;
use crate::fluid::pool::{Drawing, PoolDef};
use crate::level::error::Result;
use crate::level::geometry::{Geometry, Patch};
use crate::level::shape::Placed;
use crate::world::World;

pub fn read(root: &Table, world: &World) -> Result<Geometry> {
    let mut solids = root.tables("solid", solid)?.concat();
    let mut names = BTreeSet::new();
    let pools = root.tables("pool", |table| {
        let pool = pool(table, world)?;
        match pool.name.clone().filter(|name| !names.insert(name.clone())) {
            Some(name) => {
                Err(table.blame_key("name", Error::NameTaken { kind: "pool", name }.into()))
            }
            None => Ok(pool),
        }
    })?;
    let patches = root.tables("region", |table| region(table, world, &mut solids))?;
    let liquids = world.liquids().map(|(_, liquid)| liquid.name.clone()).collect();
    Ok(Geometry { liquids, solids, patches, pools })
}

fn pool(table: &Table, world: &World) -> Result<PoolDef> {
    let mut def = if table.get("endless")? == Some(true) {
        table.refuse(&["x", "width"], "in an endless pool")?;
        PoolDef::ocean(table.need("y")?, table.need("depth")?)
    } else {
        PoolDef::rect(table.pair("x", "y")?, table.pair("width", "depth")?)
    };
    def.settings = liquids::settings(table, world)?;
    def.name = table.name("name")?.map(Into::into);
    set!(table, def: basin, rim, ceiling, level);
    table.finish()?;
    def.shape()?;
    Ok(def)
}

fn solid(table: &Table) -> Result<Vec<Placed>> {
    table.one_of(&[&["rects"], &["x", "y", "width", "height"]])?;
    if table.has("rects") {
        return rects(table);
    }
    let placed = (table.pair("x", "y")?, table.pair("width", "height")?);
    table.finish()?;
    Ok(vec![checked(placed)?])
}

fn region(table: &Table, world: &World, solids: &mut Vec<Placed>) -> Result<Patch> {
    let name = table.name("name")?.unwrap_or("region").into();
    let settings = liquids::settings(table, world)?;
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
