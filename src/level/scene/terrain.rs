//! `[[pool]]`, `[[region]]` and `[[solid]]`.
//!
//! The world takes these together, so each is checked here, where its line is still known.

use std::collections::BTreeSet;

use super::liquids;
use super::table::Table;
use crate::level::error::{LevelError, Result, quoted};
use crate::level::shape::Placed;
use crate::level::terrain::{Patch, Terrain};
use crate::math::{Area, to_px, to_units};
use crate::{Error, PoolDef, World, error, limits};

pub fn read(root: &Table, world: &World) -> Result<Terrain> {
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
    Ok(Terrain { liquids, solids, patches, pools })
}

fn pool(table: &Table, world: &World) -> Result<PoolDef> {
    let mut def = if table.get("endless")? == Some(true) {
        table.refuse(&["x", "width"], "in an endless pool")?;
        PoolDef::ocean(table.need("y")?, table.need("depth")?)
    } else {
        PoolDef::rect(table.pair("x", "y")?, table.pair("width", "depth")?)
    };
    def.settings = liquids::settings(table, world)?;
    set!(table, def: name, basin, rim, ceiling, level);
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
    let name = table.get("name")?.unwrap_or("region").into();
    let settings = liquids::settings(table, world)?;
    table.one_of(&[&["rects"], &["rows", "cell", "x", "y"]])?;
    let rects = if table.has("rects") { rects(table)? } else { drawing(table, solids)? };
    Ok(Patch { name, settings, rects })
}

fn rects(table: &Table) -> Result<Vec<Placed>> {
    table.list("rects", |[x, y, width, height]: [f32; 4]| checked(([x, y], [width, height])))
}

fn checked(placed: Placed) -> Result<Placed> {
    Area::checked(placed.0, placed.1)?;
    Ok(placed)
}

/// Reads cells drawn as text. Returns the liquid, and adds the rest to `solids`.
fn drawing(table: &Table, solids: &mut Vec<Placed>) -> Result<Vec<Placed>> {
    let corner = [table.get("x")?.unwrap_or(0.0), table.get("y")?.unwrap_or(0.0)];
    let cell = table.need("cell")?;
    table.require("rows");
    table.finish()?;
    error::in_world("position", corner)?;
    error::in_range("cell", cell, 1.0 / 16.0, limits::EXTENT)?;
    // Whole shape units, so that neighbours meet exactly.
    let [x, y, cell] = [corner[0], corner[1], cell].map(|px| to_px(to_units(px)));

    let (mut liquid, mut row) = (Vec::new(), 0.0);
    table.list("rows", |text: &str| {
        let mut column = 0;
        for run in text.as_bytes().chunk_by(|a, b| a == b) {
            let placed =
                ([x + column as f32 * cell, y + row * cell], [run.len() as f32 * cell, cell]);
            match run[0] {
                b'#' => solids.push(checked(placed)?),
                b'~' => liquid.push(checked(placed)?),
                b'.' | b' ' => {}
                _ => {
                    let symbol: String = text[column..].chars().take(1).collect();
                    let cause = format!("cell {} of this row is {}", column + 1, quoted(&symbol));
                    return Err(LevelError::new(
                        cause,
                        "use # for solid, ~ for liquid or . for air",
                    ));
                }
            }
            column += run.len();
        }
        row += 1.0;
        Ok(())
    })?;
    Ok(liquid)
}
