//! The keys of one of a scene's tables, applied to a world that is running.
//!
//! This is how a binding takes options, so that they mean what they do in a scene. It is not part of the
//! API, and may change.

pub use super::table::ReadId;
use super::table::Table;
use super::{channels, edits, entities, geometry, hydraulics, liquids};
use crate::base::{
    EntityId, ForceId, LinkId, LiquidId, PoolId, RegionId, SolidId, SourceId, WaveMakerId,
};
use crate::fluid::pool::RegionVolumes;
use crate::level::error::Result;
use crate::level::text::Source;
use crate::world::{World, WorldDef};

/// Each call that fails has changed nothing. One that takes an `old` thing changes that, and otherwise adds one.
pub struct Keys(Source, ReadId);

impl Keys {
    /// Where a scene names a thing, `toml` may have a number, for `read_id` to read.
    pub fn new(toml: String, read_id: ReadId) -> Self {
        Self(Source::new(None, toml), read_id)
    }

    fn read<T>(&self, read: impl FnOnce(&Table) -> Result<T>) -> Result<T> {
        super::parse_with_ids(&self.0, Some(self.1), read)
    }

    pub fn world_def(&self) -> Result<WorldDef> {
        self.read(super::settings)
    }

    pub fn put_liquid(&self, old: Option<LiquidId>, world: &mut World) -> Result<()> {
        self.read(|table| liquids::put(table, old, world))
    }

    pub fn set_reaction(&self, world: &mut World) -> Result<()> {
        let (pair, reaction) = self.read(|table| liquids::reaction(table, world))?;
        Ok(world.set_reaction(pair, reaction)?)
    }

    pub fn add_pool(&self, world: &mut World) -> Result<PoolId> {
        let def = self.read(|table| geometry::pool(table, world))?;
        Ok(world.add_pool(def)?)
    }

    /// Only what it holds and how that moves.
    pub fn set_pool(&self, id: PoolId, world: &mut World) -> Result<()> {
        let old = world.pool(id)?.settings();
        let settings = self.read(|table| liquids::settings(table, old, world))?;
        Ok(world.set_pool_settings(id, settings)?)
    }

    pub fn put_channel(&self, old: Option<PoolId>, world: &mut World) -> Result<PoolId> {
        let def = self.read(|table| channels::read(table, world))?;
        Ok(match old {
            Some(id) => world.set_channel(id, def).map(|()| id),
            None => world.add_channel(def),
        }?)
    }

    pub fn add_solid(&self, world: &mut World) -> Result<SolidId> {
        let one = |table: &Table| {
            table.refuse(&["rects"], "for one solid").and_then(|()| geometry::one_solid(table))
        };
        let (def, name) = self.read(one)?;
        world.state.terrain.names.check_unused("solid", name.as_deref())?;
        let id = world.add_solid(def)?;
        Ok(name.map_or(Ok(()), |name| world.set_solid_name(id, name)).map(|()| id)?)
    }

    /// From the sections `pool`, `region`, `channel`, `solid` and `fall`.
    pub fn add_region(
        &self,
        volumes: Option<RegionVolumes>,
        world: &mut World,
    ) -> Result<RegionId> {
        let region = self.read(|root| geometry::read(root, world))?.to_region(world, "")?;
        Ok(world
            .add_region(&volumes.into_iter().fold(region, |it, volumes| it.volumes(volumes)))?)
    }

    pub fn spawn(&self, world: &mut World) -> Result<EntityId> {
        self.read(|table| {
            // That could be refused once the entity is there.
            table.refuse(&["attached_to"], "here: `attach` it with an edit")?;
            entities::spawn(table, world)
        })
    }

    pub fn put_link(&self, old: Option<LinkId>, world: &mut World) -> Result<LinkId> {
        self.read(|table| hydraulics::put_link(table, old, world))
    }

    pub fn put_source(&self, old: Option<SourceId>, world: &mut World) -> Result<SourceId> {
        self.read(|table| hydraulics::put_source(table, old, world))
    }

    pub fn put_force(&self, old: Option<ForceId>, world: &mut World) -> Result<ForceId> {
        self.read(|table| hydraulics::put_force(table, old, world))
    }

    pub fn put_wave_maker(
        &self,
        old: Option<WaveMakerId>,
        world: &mut World,
    ) -> Result<WaveMakerId> {
        self.read(|table| hydraulics::put_wave_maker(table, old, world))
    }

    /// Makes an `[[edit]]` at its `tick`, or with none at once.
    pub fn edit(&self, world: &mut World) -> Result<()> {
        let (tick, edits) =
            self.read(|table| Ok((table.get("tick")?, edits::live(table, world)?)))?;
        Ok(edits.into_iter().try_for_each(|edit| match tick {
            Some(tick) => world.schedule(tick, edit),
            None => world.make(edit),
        })?)
    }
}
