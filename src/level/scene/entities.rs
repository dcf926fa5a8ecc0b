//! `[[entity]]`.

use super::table::Table;
use super::value::Layers;
use crate::base::EntityId;
use crate::base::error::in_range;
use crate::base::limits;
use crate::entity::def::CompartmentDef;
use crate::entity::def::{EntityDef, Part, SwimmerDef};
use crate::level::error::Result;
use crate::world::World;

pub fn spawn(table: &Table, world: &mut World) -> Result<EntityId> {
    let mut def = outline(table)?;
    def.name = table.name("name")?.map(Into::into);
    set!(table, def: velocity, density, drag, buoyancy, takes_damage, hosted, user_data);
    set!(table, def: rotates, angular_drag, wake_speed, splash_speed, platform, fixed);
    def.compartments = table.tables("compartments", |table| compartment(table, world))?;
    let carrier = table.named(
        "attached_to",
        |name| world.find_entity(name),
        world.entities().filter_map(|entity| entity.name()),
    )?;
    table.set_angle("angle", &mut def.angle)?;
    def.spin = spin(table)?.unwrap_or(def.spin);
    def.swimmer = table.table("swimmer", swimmer)?;
    if let Some(Layers(bits)) = table.get("layers")? {
        def.layers = bits;
    }
    table.finish()?;

    let id = world.spawn(def)?;
    Ok(carrier.map_or(Ok(()), |carrier| world.attach(id, carrier)).map(|()| id)?)
}

pub fn spin(table: &Table) -> Result<Option<f32>> {
    let (Some(degrees), most) = (table.get("spin")?, limits::SPIN.to_degrees()) else {
        return Ok(None);
    };
    in_range("spin", degrees, -most, most)?;
    Ok(Some(degrees.to_radians().clamp(-limits::SPIN, limits::SPIN)))
}

fn compartment(table: &Table, world: &World) -> Result<CompartmentDef> {
    let offset = [table.get("x")?.unwrap_or(0.0), table.get("y")?.unwrap_or(0.0)];
    let mut def = CompartmentDef::new(offset, table.pair("width", "height")?)
        .liquid(super::liquids::liquid(table, world)?);
    def.name = table.name("name")?.map(Into::into);
    set!(table, def: volume);
    Ok(def)
}

fn outline(table: &Table) -> Result<EntityDef> {
    let center = table.pair("x", "y")?;
    table.one_of(&[&["width", "height"], &["radius"], &["parts"]])?;
    Ok(match table.get("radius")? {
        Some(radius) => EntityDef::circle(center, radius),
        None if table.has("parts") => EntityDef::hull(center, table.tables("parts", part)?),
        None => EntityDef::rect(center, table.pair("width", "height")?),
    })
}

fn part(table: &Table) -> Result<Part> {
    let offset = [table.get("x")?.unwrap_or(0.0), table.get("y")?.unwrap_or(0.0)];
    table.one_of(&[&["width", "height"], &["radius"], &["pontoon"], &["corners"]])?;
    let mut part = match (table.get("radius")?, table.get("pontoon")?) {
        (Some(radius), _) => Part::circle(offset, radius),
        (_, Some(radius)) => Part::pontoon(offset, radius),
        _ if table.has("corners") => {
            Part::polygon(table.list::<[f32; 2], _>("corners", Ok)?).offset(offset)
        }
        _ => Part::rect(offset, table.pair("width", "height")?),
    };
    set!(table, part: density);
    table.set_angle("angle", &mut part.angle)?;
    Ok(part)
}

fn swimmer(table: &Table) -> Result<SwimmerDef> {
    let mut def = SwimmerDef::default();
    set!(table, def: air, drowning_damage, swim_speed, walk_speed, jump_speed);
    set!(table, def: swim_depth, gravity_scale, can_swim, floats, climb_height);
    def.check()?;
    Ok(def)
}
