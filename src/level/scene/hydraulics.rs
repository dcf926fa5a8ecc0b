//! `[[source]]`, `[[force]]`, `[[wave_maker]]` and `[[link]]`.

use super::table::Table;
use crate::base::PoolId;
use crate::base::error::{in_range, in_world};
use crate::base::limits::EXTENT;
use crate::base::math::{IRect, UNITS, to_units};
use crate::fluid::footprint::{Footprint, FootprintShape};
use crate::hydraulics::{ForceDef, LinkDef, Placement, SourceDef, SourceMode, WaveMakerDef};
use crate::level::error::Result;
use crate::terrain::Occupant;
use crate::world::World;

pub fn add_source(table: &Table, world: &mut World) -> Result<()> {
    const MODES: [(&str, SourceMode); 3] =
        [("add", SourceMode::Add), ("remove", SourceMode::Remove), ("relax", SourceMode::Relax)];
    let placement = placement(table, world)?;
    let mut def = match table.choice("mode", &MODES)?.unwrap_or(SourceMode::Add) {
        SourceMode::Add => SourceDef::add(placement, table.need("rate")?),
        SourceMode::Remove => SourceDef::remove(placement, table.need("rate")?),
        SourceMode::Relax => SourceDef::relax(placement, 0.0),
    };
    if def.mode != SourceMode::Relax {
        table.refuse(&["offset", "response"], "unless `mode` is \"relax\"")?;
    }
    if def.mode == SourceMode::Remove {
        table.refuse(&["velocity"], "when `mode` is \"remove\"")?;
    }
    set!(table, def: rate, total, velocity, offset, response);
    def.liquid = table.has("liquid").then(|| super::liquids::liquid(table, world)).transpose()?;
    let name = table.name("name")?;
    table.finish()?;
    let id = world.add_source(def)?;
    Ok(name.map_or(Ok(()), |name| world.set_source_name(id, name))?)
}

pub fn add_force(table: &Table, world: &mut World) -> Result<()> {
    type Read = fn(&Table, Placement) -> Result<ForceDef>;
    let directional: Read = |table, placement| {
        Ok(ForceDef::directional(placement, table.need::<[f32; 2]>("acceleration")?))
    };
    let modes: [(&str, Read); 4] = [
        ("directional", directional),
        ("radial", |table, placement| Ok(ForceDef::radial(placement, table.need("acceleration")?))),
        ("vortex", |table, placement| Ok(ForceDef::vortex(placement, table.need("acceleration")?))),
        ("current", |table, placement| {
            Ok(ForceDef::current(placement, table.need::<[f32; 2]>("velocity")?))
        }),
    ];
    let read = table.choice("mode", &modes)?.unwrap_or(directional);
    let mut def = read(table, placement(table, world)?)?;
    set!(table, def: response);
    let name = table.name("name")?;
    table.finish()?;
    let id = world.add_force(def)?;
    Ok(name.map_or(Ok(()), |name| world.set_force_name(id, name))?)
}

pub fn add_wave_maker(table: &Table, world: &mut World) -> Result<()> {
    let mut def = WaveMakerDef::new(
        placement(table, world)?,
        table.need("amplitude")?,
        table.need("wavelength")?,
    );
    set!(table, def: frequency, direction, response, one_shot);
    table.set_angle("phase", &mut def.phase)?;
    let name = table.name("name")?;
    table.finish()?;
    let id = world.add_wave_maker(def)?;
    Ok(name.map_or(Ok(()), |name| world.set_wave_maker_name(id, name))?)
}

pub fn add_link(table: &Table, world: &mut World) -> Result<()> {
    table.allow(&["name", "from", "to", "y", "size", "x", "hatch", "open"]);
    let end = |key, side| {
        pool(table, key, world)?
            .map_or_else(|| pool_beside(table, side, world), |pool| Ok(Some(pool)))
    };
    let (Some(from), Some(to)) = (end("from", -1)?, end("to", 1)?) else {
        table.require("from");
        table.require("to");
        return table.finish();
    };
    let mut def = LinkDef::new(from, to, table.need("y")?, table.need("size")?);
    set!(table, def: x, hatch, open);
    let name = table.name("name")?;
    table.finish()?;
    let id = world.add_link(def)?;
    Ok(name.map_or(Ok(()), |name| world.set_link_name(id, name))?)
}

fn pool(table: &Table, key: &'static str, world: &World) -> Result<Option<PoolId>> {
    table.named(
        key,
        |name| world.find_pool(name),
        world
            .pools()
            .chain(world.compartments())
            .chain(world.channels())
            .filter_map(|pool| pool.name()),
    )
}

/// The nearest pool on one `side` of a link: before it (-1) or after it (1), across or for a hatch down.
fn pool_beside(table: &Table, side: i32, world: &World) -> Result<Option<PoolId>> {
    const REACH: i32 = 128 * UNITS as i32;
    let (Some(x), Some(y)) = (table.get::<f32>("x")?, table.get::<f32>("y")?) else {
        return Ok(None);
    };
    in_world("position", [x, y])?;
    let [left, top] = [x, y].map(to_units);
    let (spot, is_hatch) =
        (IRect { left, top, right: left + 1, bottom: top + 1 }, table.get("hatch")? == Some(true));
    let way = if is_hatch { [0, side] } else { [side, 0] };
    let line = spot.shifted(way).union(spot.shifted(way.map(|step| step * REACH)));
    let mut nearest = None;
    world.state.terrain.query(line, |slab, occupant| {
        if let Occupant::Pool(pool) = occupant {
            // A pool's room reaches over its top, so a hatch goes by floors.
            let place =
                if is_hatch { slab.bottom - top } else { slab.left.midpoint(slab.right) - left };
            let is_on_side = if side < 0 { place <= 0 } else { place > 0 };
            nearest = nearest.into_iter().chain(is_on_side.then_some((place.abs(), pool))).min();
        }
    });
    Ok(nearest.map(|(_, pool)| world.state.pools.table.id_at(pool)))
}

fn placement(table: &Table, world: &World) -> Result<Placement> {
    let mut placement = Placement::at(footprint(table)?).pool(pool(table, "pool", world)?);
    if placement.footprint.shape == FootprintShape::WholePool && !table.has("x") {
        table.require("pool");
    }
    set!(table, placement: priority, duration, enabled);
    Ok(placement)
}

fn footprint(table: &Table) -> Result<Footprint> {
    const SHAPES: [(&str, FootprintShape); 2] =
        [("box", FootprintShape::Rect), ("ellipse", FootprintShape::Ellipse)];
    table.one_of(&[&["width", "height", "shape"], &["radius"]])?;
    let any = |keys: &[&'static str]| keys.iter().filter(|key| table.has(key)).count() > 0;
    let mut footprint = match table.get::<f32>("radius")? {
        Some(radius) => {
            in_range("radius", radius, 0.005, EXTENT)?;
            Footprint::ellipse(table.pair("x", "y")?, [2.0 * radius; 2])
        }
        None if any(&["width", "height", "shape", "feather", "angle"]) => Footprint {
            shape: table.choice("shape", &SHAPES)?.unwrap_or(FootprintShape::Rect),
            ..Footprint::rect(table.pair("x", "y")?, table.pair("width", "height")?)
        },
        None if any(&["x", "y"]) => Footprint::whole_pool().center(table.pair("x", "y")?),
        None => Footprint::whole_pool(),
    };
    set!(table, footprint: feather);
    table.set_angle("angle", &mut footprint.angle)?;
    Ok(footprint)
}
