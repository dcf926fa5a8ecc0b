//! `[[liquid]]`, and the keys that say what a pool or a region holds and how it moves.

use super::table::Table;
use super::value::{Color, Layers};
use crate::base::LiquidId;
use crate::fluid::liquid::LiquidDef;
use crate::fluid::pool::PoolSettings;
use crate::fluid::ripple::RippleDef;
use crate::fluid::swell::Swell;
use crate::level::detect::PRESETS;
use crate::level::error::Result;
use crate::world::World;

pub fn add(table: &Table, world: &mut World) -> Result<()> {
    table.require("name");
    let mut def = LiquidDef::new(table.name("name")?.unwrap_or_default());
    set!(table, def: density, drag, damage, glows);
    for (key, field) in
        [("surface_color", &mut def.surface_color), ("deep_color", &mut def.deep_color)]
    {
        if let Some(Color(color)) = table.get(key)? {
            *field = color;
        }
    }
    table.finish()?;
    world.add_liquid(def)?;
    Ok(())
}

pub fn settings(table: &Table, world: &World) -> Result<PoolSettings> {
    let mut settings = PoolSettings::default()
        .liquid(liquid(table, world)?)
        .ripples(ripples(table)?)
        .swell(table.table("waves", waves)?);
    set!(table, settings: flow, buoyancy, triggers);
    if let Some(Layers(bits)) = table.get("layers")? {
        settings.layers = bits;
    }
    settings.check(world.liquids().count())?;
    Ok(settings)
}

pub fn liquid(table: &Table, world: &World) -> Result<LiquidId> {
    let Some(name) = table.get("liquid")? else {
        return Ok(LiquidId::WATER);
    };
    let known = world.liquids().map(|(_, liquid)| liquid.name.as_str());
    world.find_liquid(name).ok_or_else(|| table.unknown("liquid", name, known))
}

fn ripples(table: &Table) -> Result<RippleDef> {
    let mut ripples = table.choice("preset", &PRESETS)?.unwrap_or_default();
    set!(table, ripples: tension, dampening, spread, passes);
    table.set("cosmetic_ripples", &mut ripples.cosmetic)?;
    table.one_of(&[&["column_width"], &["columns"]])?;
    let ripples = table.get("column_width")?.map_or(ripples, |px| ripples.column_width(px));
    Ok(table.get("columns")?.map_or(ripples, |count| ripples.column_count(count)))
}

fn waves(table: &Table) -> Result<Swell> {
    let mut swell = Swell::new(table.need("height")?, table.need("length")?);
    set!(table, swell: choppiness, spread, speed, seed);
    table.set_angle("direction", &mut swell.direction)?;
    table.finish()?;
    swell.check()?;
    Ok(swell)
}
