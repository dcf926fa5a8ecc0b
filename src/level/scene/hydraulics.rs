//! `[[source]]`, `[[force]]`, `[[wave_maker]]` and `[[link]]`.

use super::table::Table;
use crate::base::error::{in_range, in_world};
use crate::base::id::Id;
use crate::base::limits::EXTENT;
use crate::base::math::{IRect, UNITS, to_units};
use crate::base::{Error, ForceId, LinkId, PoolId, SourceId, WaveMakerId};
use crate::fluid::footprint::{Footprint, FootprintShape};
use crate::hydraulics::{ForceDef, LinkDef, Placement, SourceDef, SourceMode, WaveMakerDef};
use crate::level::error::Result;
use crate::terrain::Occupant;
use crate::world::World;

/// Adds `$def` under the table's name, or puts it in the place of the `$old` one.
macro_rules! put {
    ($table:ident, $world:ident, $old:ident, $def:ident: $add:ident, $set:ident, $find:ident, $rename:ident) => {{
        let name = unused_name($table, $old, |name| $world.$find(name))?;
        $table.finish()?;
        let id = match $old {
            Some(id) => $world.$set(id, $def).map(|()| id),
            None => $world.$add($def),
        }?;
        Ok(name.map_or(Ok(()), |name| $world.$rename(id, name)).map(|()| id)?)
    }};
}

/// It is checked first, so that a refusal changes nothing.
fn unused_name<'a, I: Id + PartialEq>(
    table: &Table<'a>,
    old: Option<I>,
    find: impl Fn(&str) -> Option<I>,
) -> Result<Option<&'a str>> {
    match table.name("name")? {
        Some(name) if find(name).is_some_and(|holder| Some(holder) != old) => {
            Err(Error::NameTaken { kind: I::KIND, name: name.into() }.into())
        }
        name => Ok(name),
    }
}

pub fn put_source(table: &Table, old: Option<SourceId>, world: &mut World) -> Result<SourceId> {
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
    put!(table, world, old, def: add_source, set_source, find_source, set_source_name)
}

pub fn put_force(table: &Table, old: Option<ForceId>, world: &mut World) -> Result<ForceId> {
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
    put!(table, world, old, def: add_force, set_force, find_force, set_force_name)
}

pub fn put_wave_maker(
    table: &Table,
    old: Option<WaveMakerId>,
    world: &mut World,
) -> Result<WaveMakerId> {
    let mut def = WaveMakerDef::new(
        placement(table, world)?,
        table.need("amplitude")?,
        table.need("wavelength")?,
    );
    set!(table, def: frequency, direction, response, one_shot);
    table.set_angle("phase", &mut def.phase)?;
    put!(table, world, old, def: add_wave_maker, set_wave_maker, find_wave_maker, set_wave_maker_name)
}

pub fn put_link(table: &Table, old: Option<LinkId>, world: &mut World) -> Result<LinkId> {
    table.allow(&["name", "from", "to", "y", "size", "x", "hatch", "open"]);
    let end = |key, side| {
        pool(table, key, world)?
            .map_or_else(|| pool_beside(table, side, world), |pool| Ok(Some(pool)))
    };
    let (Some(from), Some(to)) = (end("from", -1)?, end("to", 1)?) else {
        table.require("from");
        table.require("to");
        return table.finish().and(Err(table.error("it joins no pools", "give `from` and `to`")));
    };
    let mut def = LinkDef::new(from, to, table.need("y")?, table.need("size")?);
    set!(table, def: x, hatch, open);
    put!(table, world, old, def: add_link, set_link, find_link, set_link_name)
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
