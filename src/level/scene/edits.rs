//! `[[edit]]`.

use std::collections::BTreeMap;

use super::table::Table;
use super::value::Layers;
use crate::base::EntityId;
use crate::entity::def::{EntityEdit, SwimInput};
use crate::level::error::Result;
use crate::world::{Edit, World};

/// What one table asks for. A swimmer's two controls are set apart, and each holds until it is changed.
enum Change {
    Edit(Edit),
    Steer(EntityId, Option<[f32; 2]>, Option<bool>),
}

impl Change {
    fn edit(&self, inputs: &mut BTreeMap<EntityId, SwimInput>) -> Edit {
        match *self {
            Self::Edit(edit) => edit,
            Self::Steer(id, direction, jump) => {
                let input = inputs.entry(id).or_default();
                *input = SwimInput::toward(direction.unwrap_or(input.direction))
                    .jump(jump.unwrap_or(input.jump));
                Edit::Entity(id, EntityEdit::Steer(*input))
            }
        }
    }
}

pub fn schedule(root: &Table, world: &mut World) -> Result<()> {
    let mut changes = Vec::new();
    root.tables("edit", |table| {
        let (tick, asked): (u64, _) = (table.need("tick")?, checked(table, world)?);
        changes.extend(asked.into_iter().map(|change| (tick, change)));
        Ok(())
    })?;
    changes.sort_by_key(|&(tick, _)| tick);
    let mut inputs = BTreeMap::new();
    Ok(changes
        .iter()
        .try_for_each(|(tick, change)| world.schedule(*tick, change.edit(&mut inputs)))?)
}

/// Those of one table, for a world that is running.
pub fn live(table: &Table, world: &World) -> Result<Vec<Edit>> {
    let edit = |change: &Change| {
        let Change::Steer(id, ..) = *change else { return change.edit(&mut BTreeMap::new()) };
        let input = world.state.entities.entity(id.index()).swimmer.map(|swimmer| swimmer.input());
        change.edit(&mut BTreeMap::from([(id, input.unwrap_or_default())]))
    };
    Ok(checked(table, world)?.iter().map(edit).collect())
}

fn checked(table: &Table, world: &World) -> Result<Vec<Change>> {
    let asked = read(table, world)?;
    table.finish()?;
    if asked.is_empty() {
        let fix = "name an `entity`, a `solid`, a `link` or a `source`, and a key to set; or give `dig`, `fill`, `pour` or `scoop`";
        return Err(table.error("this edit changes nothing", fix));
    }
    asked.iter().try_for_each(|change| world.check_scheduled(change.edit(&mut BTreeMap::new())))?;
    Ok(asked)
}

fn read(table: &Table, world: &World) -> Result<Vec<Change>> {
    table.one_of(&[
        &["entity"],
        &["solid"],
        &["link"],
        &["source"],
        &["dig"],
        &["fill"],
        &["pour"],
        &["scoop"],
    ])?;
    let entities = world.entities().filter_map(|entity| entity.name());
    let solids = world.solids().filter_map(|(id, _)| world.solid_name(id).ok()?);
    let links = world.links().filter_map(|(id, _)| world.link_name(id).ok()?);
    let sources = world.sources().filter_map(|(id, _)| world.source_name(id).ok()?);
    let edit = if let Some(id) = table.named("entity", |name| world.find_entity(name), entities)? {
        return of_entity(table, id, world);
    } else if let Some(id) = table.named("solid", |name| world.find_solid(name), solids)? {
        Edit::SolidVelocity(id, table.need("velocity")?)
    } else if let Some(id) = table.named("link", |name| world.find_link(name), links)? {
        Edit::LinkOpen(id, table.need("open")?)
    } else if let Some(id) = table.named("source", |name| world.find_source(name), sources)? {
        Edit::SourceEnabled(id, table.need("enabled")?)
    } else if let Some([x, y, width, height]) = table.get::<[f32; 4]>("dig")? {
        Edit::Dig { position: [x, y], size: [width, height] }
    } else if let Some([x, y, width, height]) = table.get::<[f32; 4]>("fill")? {
        Edit::Fill { position: [x, y], size: [width, height] }
    } else if let Some(point) = table.get("pour")? {
        Edit::Pour {
            point,
            liquid: super::liquids::liquid(table, world)?,
            volume: table.need("volume")?,
        }
    } else if let Some(point) = table.get("scoop")? {
        Edit::Scoop { point, volume: table.need("volume")? }
    } else {
        table.allow(&[
            "volume",
            "liquid",
            "position",
            "velocity",
            "impulse",
            "drop_through",
            "steer",
            "jump",
            "open",
            "enabled",
            "density",
            "attach",
            "detach",
            "angle",
            "spin",
            "drag",
            "buoyancy",
            "layers",
            "user_data",
        ]);
        return Ok(Vec::new());
    };
    Ok(vec![Change::Edit(edit)])
}

fn of_entity(table: &Table, id: EntityId, world: &World) -> Result<Vec<Change>> {
    let (mut angle, spin) = (0.0, super::entities::spin(table)?);
    table.set_angle("angle", &mut angle)?;
    if spin.is_some() {
        table.require("angle");
    }
    let edits = [
        table.get("position")?.map(EntityEdit::Teleport),
        table.get("velocity")?.map(EntityEdit::Velocity),
        table.get("impulse")?.map(EntityEdit::Impulse),
        table.get("drop_through")?.map(EntityEdit::DropThrough),
        table.get("density")?.map(EntityEdit::Density),
        table.has("angle").then_some(EntityEdit::Turn { angle, spin: spin.unwrap_or(0.0) }),
        table.get("drag")?.map(EntityEdit::Drag),
        table.get("buoyancy")?.map(EntityEdit::Buoyancy),
        table.get("layers")?.map(|Layers(bits)| EntityEdit::Layers(bits)),
        table.get("user_data")?.map(EntityEdit::UserData),
    ];
    table.one_of(&[&["attach"], &["detach"]])?;
    let carrier = table.named(
        "attach",
        |name| world.find_entity(name),
        world.entities().filter_map(|entity| entity.name()),
    )?;
    let joint = carrier
        .map(|carrier| Edit::Attach { cargo: id, carrier })
        .or((table.get("detach")? == Some(true)).then_some(Edit::Detach(id)));
    let (direction, jump) = (table.get("steer")?, table.get("jump")?);
    let steer =
        (direction.is_some() || jump.is_some()).then_some(Change::Steer(id, direction, jump));
    Ok(edits
        .into_iter()
        .flatten()
        .map(|edit| Change::Edit(Edit::Entity(id, edit)))
        .chain(joint.map(Change::Edit))
        .chain(steer)
        .collect())
}
