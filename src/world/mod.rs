//! The world: all of its data, and every call that a game makes.

mod cosmetic;
#[cfg(test)]
mod determinism;
mod entities;
mod features;
mod hosted;
mod inspect;
pub(crate) mod mesh;
pub(crate) mod outline;
mod parts;
mod pools;
mod query;
mod snapshot;
mod step;
mod tiles;

use std::fmt;
use std::sync::Arc;

pub use entities::EntityEdit;
pub use hosted::{HostedForce, Pose};
pub use inspect::{Counts, EntityRef, EntityState, PoolRef};
pub use mesh::{MeshDef, Vertex};
pub use parts::Hashes;
pub use query::{LiquidPoint, SurfacePoint};
pub use snapshot::Snapshot;
pub use step::Advance;
pub use tiles::{Tile, TileFlow, TileGrid, TileKind};

use crate::entity::{Conditions, Entities, Scratch, Tasks};
use crate::error::{at_most, in_range};
use crate::flow::Flow;
use crate::hydraulics::{Changes, Hydraulics, Network, Works};
use crate::limits::RIPPLE_HEIGHT;
use crate::math::{Area, UNITS, to_units};
use crate::parallel::Workers;
use crate::pool::{Disturber, Pools, Waters};
use crate::ripple::Ripples;
use crate::simd::Engine;
use crate::swell::Clock;
use crate::table::Table;
use crate::terrain::Terrain;
use crate::{Error, Event, LiquidDef, LiquidId, PoolId, RegionId, Result, Simd, SolidId, limits};
use cosmetic::Cosmetics;
use step::Stopwatch;

/// What holds for a whole world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WorldDef {
    /// Ticks in a second, from 10 to 1,000.
    pub tick_rate: u32,
    /// Downwards, in px/s².
    pub gravity: f32,
    /// Whether still liquid and resting entities stop being stepped.
    pub sleep: bool,
    /// The most ticks that one [`World::advance`] runs. Time beyond that is dropped.
    pub max_catch_up: u32,
}
codec!(WorldDef { tick_rate, gravity, sleep, max_catch_up });

impl Default for WorldDef {
    fn default() -> Self {
        Self { tick_rate: 60, gravity: 400.0, sleep: true, max_catch_up: 8 }
    }
}

impl WorldDef {
    setters!(tick_rate: u32, gravity: f32, sleep: bool, max_catch_up: u32);

    fn check(&self) -> Result<()> {
        in_range("tick rate", self.tick_rate as f32, 10.0, 1000.0)?;
        in_range("gravity", self.gravity, 0.0, 20_000.0)?;
        in_range("max catch-up", self.max_catch_up as f32, 1.0, 1e6)
    }

    fn clock(&self) -> Clock {
        Clock { tick_rate: self.tick_rate, gravity: self.gravity }
    }
}

/// What was added to a world together, to be removed together.
#[derive(Debug, Clone)]
struct Region {
    pools: Vec<PoolId>,
    solids: Vec<SolidId>,
}
codec!(Region { pools, solids });

/// All that decides the future, except the columns. A snapshot is a copy of this.
///
/// Shape, which only edits change, is behind `Arc`s, so snapshots and clones share it.
#[derive(Debug, Default)]
pub(crate) struct State {
    pub def: WorldDef,
    pub tick: u64,
    pub liquids: Arc<Vec<LiquidDef>>,
    pub terrain: Terrain,
    pub pools: Pools,
    regions: Arc<Table<RegionId, Region>>,
    pub flow: Flow,
    pub hydraulics: Hydraulics,
    pub entities: Entities,
    /// Caused by edits, for the next step to deliver.
    pending: Vec<Event>,
}
reusing_clone!(State {
    def,
    tick,
    liquids,
    terrain,
    pools,
    regions,
    flow,
    hydraulics,
    entities,
    pending
});

/// Buffers that are reused from step to step.
#[derive(Debug, Clone, Default)]
struct Buffers {
    network: Network,
    changes: Changes,
    tasks: Tasks,
    edit: Scratch,
    sleepers: Vec<u32>,
}

/// Pools, solids and entities, stepped at a fixed rate.
///
/// A clone shares the original's geometry and is otherwise a world of its own.
#[derive(Clone)]
pub struct World {
    pub(crate) state: State,
    pub(crate) ripples: Ripples,
    pub(crate) cosmetics: Cosmetics,
    pub(crate) workers: Workers,
    events: Vec<Event>,
    buffers: Buffers,
    /// Time that [`advance`](Self::advance) has not yet stepped, in ticks.
    unspent: f64,
    stopwatch: Stopwatch,
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("tick", &self.tick())
            .field("counts", &self.counts())
            .finish_non_exhaustive()
    }
}

/// The conditions of `$world`, borrowing all of it but its entities and buffers.
macro_rules! conditions {
    ($world:expr) => {
        $crate::entity::Conditions {
            waters: $crate::pool::Waters {
                liquids: &$world.state.liquids,
                pools: &$world.state.pools,
                ripples: &$world.ripples,
                terrain: &$world.state.terrain,
                flow: &$world.state.flow,
                tick: $world.state.tick,
            },
            engine: $world.workers.engine,
            tick_rate: $world.state.def.tick_rate,
            dt: 1.0 / $world.state.def.tick_rate as f32,
            gravity: $world.state.def.gravity,
            may_sleep: $world.state.def.sleep,
            is_large: $world.state.pools.is_large(),
        }
    };
}
use conditions;

impl World {
    /// An empty world.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(def: WorldDef) -> Result<Self> {
        def.check()?;
        Ok(Self::empty(def))
    }

    fn empty(def: WorldDef) -> Self {
        Self {
            state: State { def, liquids: Arc::new(LiquidDef::built_in()), ..State::default() },
            ripples: Ripples::new(def.sleep),
            cosmetics: Cosmetics::default(),
            workers: Workers::default(),
            events: Vec::new(),
            buffers: Buffers::default(),
            unspent: 0.0,
            stopwatch: Stopwatch::default(),
        }
    }

    /// Its settings.
    pub fn def(&self) -> WorldDef {
        self.state.def
    }

    /// How many steps it has taken.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// What happened in the last [`step`](Self::step), or in all those of the last
    /// [`advance`](Self::advance), in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The instruction set in use. It starts as [`Simd::best`].
    pub fn simd(&self) -> Simd {
        self.workers.engine.simd()
    }

    /// Picks an instruction set. That changes the speed, and never a result.
    ///
    /// # Errors
    /// If this CPU lacks it.
    pub fn set_simd(&mut self, simd: Simd) -> Result<()> {
        self.workers.engine = Engine::new(simd)?;
        Ok(())
    }

    /// Sets [`WorldDef::sleep`]. Turning it off wakes everything.
    pub fn set_sleep(&mut self, sleep: bool) {
        self.state.def.sleep = sleep;
        self.ripples.set_may_sleep(sleep);
        if !sleep {
            self.state.entities.wake_in(
                Area::WORLD.grown(to_units(limits::ENTITY_SIZE)),
                &mut self.buffers.sleepers,
            );
        }
    }

    /// Defines a liquid.
    ///
    /// # Errors
    /// If a value is out of range, the name is taken, or there are already [`limits::LIQUIDS`].
    pub fn add_liquid(&mut self, def: LiquidDef) -> Result<LiquidId> {
        def.check()?;
        at_most("liquids", self.state.liquids.len() + 1, limits::LIQUIDS)?;
        if self.find_liquid(&def.name).is_some() {
            return Err(Error::NameTaken { kind: "liquid", name: def.name });
        }
        Arc::make_mut(&mut self.state.liquids).push(def);
        Ok(LiquidId { index: self.state.liquids.len() as u8 - 1 })
    }

    /// Changes a liquid, built in or not, in every pool that holds it. What is in it stays in it,
    /// and feels the change from the next step.
    ///
    /// # Errors
    /// If the id is from another world, a value is out of range, or the name is another liquid's.
    pub fn set_liquid(&mut self, id: LiquidId, def: LiquidDef) -> Result<()> {
        let old = self.liquid(id)?;
        def.check()?;
        if self.find_liquid(&def.name).is_some_and(|named| named != id) {
            return Err(Error::NameTaken { kind: "liquid", name: def.name });
        }
        let is_felt = (old.density, old.drag, old.damage) != (def.density, def.drag, def.damage);
        Arc::make_mut(&mut self.state.liquids)[usize::from(id.index)] = def;
        if is_felt {
            self.note_pools_of(id);
            self.state.entities.note_all_burning(&conditions!(self).waters);
        }
        Ok(())
    }

    /// A liquid's definition.
    ///
    /// # Errors
    /// If the id is from another world.
    pub fn liquid(&self, id: LiquidId) -> Result<&LiquidDef> {
        self.state
            .liquids
            .get(usize::from(id.index))
            .ok_or(Error::Stale { kind: "liquid", index: id.index() })
    }

    /// Every liquid, the built-in ones first.
    pub fn liquids(&self) -> impl Iterator<Item = (LiquidId, &LiquidDef)> {
        self.state.liquids.iter().zip(0..).map(|(def, index)| (LiquidId { index }, def))
    }

    /// The liquid with this name, in any letter case.
    pub fn find_liquid(&self, name: &str) -> Option<LiquidId> {
        self.liquids().find(|(_, def)| def.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }

    pub(crate) fn conditions(&self) -> Conditions<'_> {
        conditions!(self)
    }

    pub(crate) fn waters(&self) -> Waters<'_> {
        self.conditions().waters
    }

    /// Lets `work` change the pools, then wakes and updates whatever that affects. Its events are
    /// for the next step.
    fn with_works<T>(
        &mut self,
        work: impl FnOnce(&mut Hydraulics, &mut Network, &mut Works<'_>) -> T,
    ) -> T {
        let State { def, tick, terrain, pools, flow, hydraulics, pending, .. } = &mut self.state;
        let (ripples, changes) = (&mut self.ripples, &mut self.buffers.changes);
        let WorldDef { tick_rate, gravity, .. } = *def;
        let mut works = Works {
            pools,
            terrain,
            ripples,
            flow,
            changes,
            events: pending,
            tick: *tick + 1,
            tick_rate,
            gravity,
        };
        let result = work(hydraulics, &mut self.buffers.network, &mut works);
        self.apply_changes();
        result
    }

    fn apply_changes(&mut self) {
        let (entities, Buffers { changes, sleepers, .. }) =
            (&mut self.state.entities, &mut self.buffers);
        changes.new_areas.drain(..).for_each(|area| entities.outdated.add_area(area));
        changes.new_pools.drain(..).for_each(|pool| entities.outdated.add_pool(pool));
        changes.disturbed.drain(..).for_each(|area| entities.wake_in(area, sleepers));
        self.wake_over_ripples();
    }

    /// Wakes what sleeps within reach of columns that have just woken.
    fn wake_over_ripples(&mut self) {
        for woken in self.ripples.woken.drain(..) {
            let fill = self.state.pools.fill(woken.owner);
            // Heights are blended from one column to the next, so a block reaches a column farther.
            let column = (UNITS / fill.run.per_px).clamp(1.0, UNITS * limits::EXTENT) as i32;
            let (level, reach) = ((fill.level * f64::from(UNITS)) as i32, to_units(RIPPLE_HEIGHT));
            let area = Area {
                left: woken.left - column,
                top: level - reach,
                right: woken.right + column,
                bottom: level + reach,
            };
            self.state
                .entities
                .wake_in(area.intersection(Area::WORLD.grown(reach)), &mut self.buffers.sleepers);
        }
    }

    /// `shows` is whether the disturbance belongs to a tick that is yet to be drawn.
    fn disturber(&mut self, shows: bool) -> (Disturber<'_>, &mut Hydraulics, &mut Changes) {
        let cosmetic = shows.then_some(&mut self.cosmetics.ripples);
        let disturber =
            Disturber { pools: &self.state.pools, physical: &mut self.ripples, cosmetic };
        (disturber, &mut self.state.hydraulics, &mut self.buffers.changes)
    }
}
