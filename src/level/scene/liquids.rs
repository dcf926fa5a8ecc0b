//! `[[liquid]]`, `[[reaction]]`, and the keys that say what a pool or a region holds and how it moves.

use super::table::Table;
use super::value::{Color, Layers};
use crate::base::LiquidId;
use crate::fluid::liquid::LiquidDef;
use crate::fluid::liquid::Reaction;
use crate::fluid::pool::PoolSettings;
use crate::fluid::ripple::RippleDef;
use crate::fluid::swell::Swell;
use crate::level::detect::PRESETS;
use crate::level::error::LevelError;
use crate::level::error::Result;
use crate::world::World;

/// Adds one, or changes what the table names of an `old` one.
pub fn put(table: &Table, old: Option<LiquidId>, world: &mut World) -> Result<()> {
    let mut def = match old {
        Some(id) => world.liquid(id)?.clone(),
        None => {
            table.require("name");
            LiquidDef::new(table.name("name")?.unwrap_or_default())
        }
    };
    set!(table, def: density, drag, damage, glows);
    for (key, field) in
        [("surface_color", &mut def.surface_color), ("deep_color", &mut def.deep_color)]
    {
        if let Some(Color(color)) = table.get(key)? {
            *field = color;
        }
    }
    table.finish()?;
    Ok(match old {
        Some(id) => world.set_liquid(id, def),
        None => world.add_liquid(def).map(drop),
    }?)
}

/// `settings`, with what the table changes.
pub fn settings(table: &Table, mut settings: PoolSettings, world: &World) -> Result<PoolSettings> {
    if table.has("liquid") {
        settings.liquid = liquid(table, world)?;
    }
    settings.ripples = ripples(table, settings.ripples)?;
    if table.get("waves").is_ok_and(|waves| waves == Some(false)) {
        settings.swell = None;
    } else if let Some(swell) = table.table("waves", waves)? {
        settings.swell = Some(swell);
    }
    set!(table, settings: flow, buoyancy, triggers);
    if let Some(Layers(bits)) = table.get("layers")? {
        settings.layers = bits;
    }
    settings.check(world.liquids().count())?;
    Ok(settings)
}

pub fn add_reaction(table: &Table, world: &mut World) -> Result<()> {
    table.require("makes");
    let (pair, reaction) = reaction(table, world)?;
    if world.reaction(pair).is_some() {
        return Err(table.error("these liquids already have a reaction", "remove one of the two"));
    }
    Ok(world.set_reaction(pair, reaction)?)
}

pub fn reaction(table: &Table, world: &World) -> Result<([LiquidId; 2], Option<Reaction>)> {
    let pair = table.list("liquids", |name| named(table, "liquids", name, world))?;
    let makes = table.get::<&str>("makes")?;
    table.require("liquids");
    table.finish()?;
    let pair = pair.try_into().map_err(|_| {
        table.blame_key(
            "liquids",
            LevelError::new(
                "a reaction is between two liquids",
                r#"write two names, such as ["water", "lava"]"#,
            ),
        )
    })?;
    let Some(makes) = makes else { return Ok((pair, None)) };
    let words = [("solid", Reaction::Solid), ("nothing", Reaction::Nothing)];
    let word = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(makes)).map(|word| word.1);
    let known = words
        .iter()
        .map(|word| word.0)
        .chain(world.liquids().map(|(_, liquid)| liquid.name.as_str()));
    let reaction = word
        .or(world.find_liquid(makes).map(Reaction::Liquid))
        .ok_or_else(|| table.unknown("makes", makes, known))?;
    Ok((pair, Some(reaction)))
}

pub fn liquid(table: &Table, world: &World) -> Result<LiquidId> {
    table.get("liquid")?.map_or(Ok(LiquidId::WATER), |name| named(table, "liquid", name, world))
}

fn named(table: &Table, key: &'static str, name: &str, world: &World) -> Result<LiquidId> {
    let known = world.liquids().map(|(_, liquid)| liquid.name.as_str());
    world.find_liquid(name).ok_or_else(|| table.unknown(key, name, known))
}

fn ripples(table: &Table, old: RippleDef) -> Result<RippleDef> {
    let mut ripples = table.choice("preset", &PRESETS)?.unwrap_or(old);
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
