//! The world: all of its data, and every call that a game makes.
//!
//! Calls check their input and hand over to a layer below. They are grouped by what a game is doing:
//! `edit`, `step`, `query`, `host`, `persist`, `record`, `replay` and `diff`.

mod batch;
mod def;
#[cfg(test)]
mod determinism;
mod diff;
mod edit;
mod host;
mod persist;
mod query;
mod record;
mod replay;
mod step;

use std::sync::Arc;

pub use batch::Batch;
pub use def::{Edit, Pose, WorldDef};
pub use diff::Difference;
pub use edit::Scoop;
pub use host::HostedForce;
pub use persist::{Hashes, Snapshot};
pub use query::{Counts, EntityRef, EntityState, PoolRef, RayDef, RayHit, RayTarget};
pub use record::RecordingDef;
pub use replay::{Parting, Replay};
pub use step::Advance;

use crate::base::math::{IRect, to_units};
use crate::base::parallel::Workers;
use crate::base::simd::{Engine, Simd};
use crate::base::table::Table;
use crate::base::tracked::Tracked;
use crate::base::{Event, RegionId, Result, limits};
use crate::cosmetic::Cosmetics;
use crate::entity::context::Environment;
use crate::entity::step::StepBuffers;
use crate::entity::store::Entities;
use crate::fluid::channel::{self, Channels, Weather};
use crate::fluid::flow::Flow;
use crate::fluid::liquid::{LiquidDef, Reactions};
use crate::fluid::pool::{Pools, Region};
use crate::fluid::ripple::Ripples;
use crate::fluid::surface::Fluid;
use crate::fluid::vessel::Vessels;
use crate::hydraulics::{Changes, FloodScratch, Hydraulics, Network, SolidMoves};
use crate::terrain::Terrain;
use edit::Schedule;
use record::{Recording, recorded};
use step::Stopwatch;

/// All that decides the future, except the columns. A snapshot is a copy of this.
///
/// Shape, which only edits change, is behind `Arc`s, so snapshots and clones share it.
#[derive(Debug, Default)]
pub(crate) struct State {
    pub def: WorldDef,
    pub tick: u64,
    pub liquids: Arc<Vec<LiquidDef>>,
    reactions: Reactions,
    pub terrain: Terrain,
    pub pools: Pools,
    regions: Arc<Table<RegionId, Region>>,
    pub flow: Flow,
    pub vessels: Tracked<Vessels>,
    pub channels: Channels,
    pub hydraulics: Hydraulics,
    pub entities: Entities,
    /// Caused by edits, for the next step to deliver.
    pending: Vec<Event>,
    schedule: Schedule,
}
reusing_clone! {State {
    def, tick, liquids, reactions, terrain, pools, regions, flow, vessels, channels, hydraulics, entities, pending, schedule,
}}

/// Buffers that are reused from step to step.
#[derive(Debug, Clone, Default)]
struct Buffers {
    network: Option<Box<Network>>,
    changes: Changes,
    flood: FloodScratch,
    solids: SolidMoves,
    channels: channel::Scratch,
    entities: StepBuffers,
    sleepers: Vec<u32>,
}

/// Pools, solids and entities, stepped at a fixed rate.
///
/// A clone shares the original's geometry and is otherwise a world of its own.
///
/// | To | Start at |
/// | --- | --- |
/// | Build | [`new`](Self::new), [`add_pool`](Self::add_pool), [`add_solid`](Self::add_solid), [`add_region`](Self::add_region), [`add_liquid`](Self::add_liquid) |
/// | Run | [`step`](Self::step) or [`advance`](Self::advance), then [`events`](Self::events) |
/// | Float things | [`spawn`](Self::spawn), [`edit`](Self::edit), [`entity`](Self::entity) |
/// | Carry them | [`EntityDef::platform`](crate::EntityDef#structfield.platform), [`CompartmentDef`](crate::CompartmentDef), [`attach`](Self::attach) |
/// | Float your own bodies | [`set_poses`](Self::set_poses), [`float_points`](Self::float_points) |
/// | Move liquid | [`add_source`](Self::add_source), [`add_force`](Self::add_force), [`add_wave_maker`](Self::add_wave_maker), [`add_link`](Self::add_link), [`set_level`](Self::set_level), [`splash`](Self::splash) |
/// | Run a river | [`add_channel`](Self::add_channel), [`set_channel`](Self::set_channel), [`channel_columns_into`](Self::channel_columns_into) |
/// | Dig and flood | [`dig`](Self::dig), [`fill`](Self::fill), [`pour`](Self::pour), [`scoop`](Self::scoop), [`set_reaction`](Self::set_reaction) |
/// | Ask | [`pool`](Self::pool), [`surface_at`](Self::surface_at), [`liquid_at`](Self::liquid_at), [`immersion_at`](Self::immersion_at), [`cast_ray`](Self::cast_ray), [`entities_in_rect_into`](Self::entities_in_rect_into) |
/// | Draw | [`mesh_into`](Self::mesh_into), [`tiles_into`](Self::tiles_into), [`particles`](Self::particles) |
/// | Go back, save, compare | [`snapshot`](Self::snapshot), [`to_bytes`](Self::to_bytes), [`hash`](Self::hash), [`diff`](Self::diff) |
/// | Record | [`start_recording`](Self::start_recording), [`Replay`] |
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
    recording: Recording,
}

brief_debug!(World, |it| { tick: it.tick(), counts: it.counts() });

/// The environment of `$world`, borrowing all of it but its entities and buffers.
macro_rules! environment {
    ($world:expr) => {
        $crate::entity::context::Environment {
            fluid: $crate::fluid::surface::Fluid {
                liquids: &$world.state.liquids,
                pools: &$world.state.pools,
                ripples: &$world.ripples,
                terrain: &$world.state.terrain,
                flow: &$world.state.flow,
                vessels: &$world.state.vessels,
                channels: &$world.state.channels,
                inside: None,
                tick: $world.state.tick,
                tick_rate: $world.state.def.tick_rate,
            },
            solids: $crate::entity::context::Solids::Terrain,
            engine: $world.workers.engine,
            tick_rate: $world.state.def.tick_rate,
            step: $crate::entity::context::TimeStep {
                dt: 1.0 / $world.state.def.tick_rate as f32,
                gravity: $world.state.def.gravity,
            },
            may_sleep: $world.state.def.sleep,
            is_large: $world.state.pools.is_large(),
        }
    };
}
use environment;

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
            recording: Recording::default(),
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

    /// Gives back what the busiest tick so far needed for events and entities. A world keeps that,
    /// so that a step need not allocate. Call this after a burst, such as spawning a whole level.
    pub fn shrink_to_fit(&mut self) {
        self.events.shrink_to_fit();
        self.state.pending.shrink_to_fit();
        self.buffers.changes.impulses.shrink_to_fit();
        self.buffers.entities.shrink_to_fit();
        self.state.entities.shrink_to_fit();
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
        recorded!(self.set_sleep(sleep));
        self.state.def.sleep = sleep;
        self.ripples.set_may_sleep(sleep);
        if !sleep {
            self.state.entities.wake_in(
                IRect::WORLD.grown(to_units(limits::ENTITY_SIZE)),
                &mut self.buffers.sleepers,
            );
        }
    }

    pub(crate) fn environment(&self) -> Environment<'_> {
        environment!(self)
    }

    fn weather(&self) -> Weather {
        Weather {
            engine: self.workers.engine,
            gravity: self.state.def.gravity,
            tick_rate: self.state.def.tick_rate,
        }
    }

    pub(crate) fn fluid(&self) -> Fluid<'_> {
        self.environment().fluid
    }
}
