//! The step, and feeding it from a frame clock.

use std::time::{Duration, Instant};

use super::State;
use super::{World, environment};
use crate::base::Result;
use crate::base::error::in_range;
use crate::fluid::pool::{RippleImpulse, RippleWriter};
use crate::fluid::ripple::SUBSTEP_RATE;
use crate::fluid::vessel::Beat;
use crate::hydraulics::Hydraulics;

/// With less work than this, counted in columns, a fork costs more than it saves.
const PARALLEL_FROM: usize = if cfg!(test) { 1 } else { 120_000 };
const COLUMNS_AN_ENTITY: usize = 20;
const COLUMNS_A_CHANNEL_COLUMN: usize = 8;
/// Frame times are rounded, so a tick that is this share short of due is due.
const NEARLY_DUE: f64 = 1e-3;

const STAGES: [&str; 8] = [
    "solids",
    "hydraulics",
    "channels",
    "ripples",
    "entities",
    "triggers",
    "splashes",
    "particles",
];

/// What [`World::advance`] did.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Advance {
    /// The steps that it took.
    pub ticks: u32,
    /// How far to draw between the last two ticks, from 0 to 1.
    pub fraction: f32,
    /// The seconds that it gave up on, to stay within [`max_catch_up`](super::WorldDef::max_catch_up).
    pub dropped: f32,
}

/// The time of each stage of the last step, if anyone asked.
#[derive(Debug, Clone, Default)]
pub(super) struct Stopwatch {
    last: Option<Instant>,
    laps: [Duration; STAGES.len()],
}

impl Stopwatch {
    fn restart(&mut self) -> Duration {
        self.last.as_mut().map_or(Duration::ZERO, |last| {
            let started = std::mem::replace(last, Instant::now());
            *last - started
        })
    }
}

impl World {
    /// Advances by one tick, and replaces [`events`](Self::events).
    ///
    /// A large world uses the rayon thread pool that it is called in, or else the global one.
    /// While it waits there its thread may run other work of that pool, so hold no lock across this
    /// call that such work takes.
    pub fn step(&mut self) {
        self.events.clear();
        self.step_keeping_events();
    }

    /// Takes as many steps as `seconds` of frame time are worth, and keeps the events of all.
    ///
    /// # Errors
    /// If `seconds` is negative or not finite.
    pub fn advance(&mut self, seconds: f32) -> Result<Advance> {
        in_range("seconds", seconds, 0.0, 1e9)?;
        let (rate, most) =
            (f64::from(self.state.def.tick_rate), f64::from(self.state.def.max_catch_up));
        self.unspent += f64::from(seconds) * rate;
        let due = (self.unspent + NEARLY_DUE).floor();
        self.unspent -= due;
        let ticks = due.min(most) as u32;
        self.events.clear();
        (0..ticks).for_each(|_| self.step_keeping_events());
        Ok(Advance {
            ticks,
            fraction: self.unspent.max(0.0) as f32,
            dropped: ((due - f64::from(ticks)) / rate) as f32,
        })
    }

    /// Starts or stops timing each stage. It does nothing on wasm32, which has no clock.
    pub fn set_timing(&mut self, on: bool) {
        let last = (on && cfg!(not(target_arch = "wasm32"))).then(Instant::now);
        self.stopwatch = Stopwatch { last, ..Stopwatch::default() };
    }

    /// Each stage of the last step with its time, which is zero unless
    /// [`set_timing`](Self::set_timing) is on. A later release may divide the step differently.
    pub fn timings(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        STAGES.into_iter().zip(self.stopwatch.laps)
    }

    fn step_keeping_events(&mut self) {
        // Set aside, since a replay makes the scheduled edits again by itself.
        let mut recorder = self.recording.0.take();
        self.make_scheduled_edits();
        let work = self.ripples.awake_columns()
            + COLUMNS_A_CHANNEL_COLUMN * self.state.channels.awake_columns
            + COLUMNS_AN_ENTITY * self.state.entities.awake();
        self.workers.parallel = work >= PARALLEL_FROM && rayon::current_num_threads() > 1;
        if self.workers.parallel {
            // Forks from inside the pool cost an eighth of those from outside, so enter it once.
            rayon::scope(|_| self.run_stages());
        } else {
            self.run_stages();
        }
        recorder.iter_mut().for_each(|recorder| recorder.note_step(self));
        self.recording.0 = recorder;
    }

    fn run_stages(&mut self) {
        let (first_event, shows) = (self.events.len(), self.cosmetics.shows(self.state.tick + 1));
        self.stopwatch.restart();
        let laps = [
            self.timed(Self::move_solids),
            self.timed(Self::move_liquid),
            self.timed(|world| {
                world.move_channels();
                world.count_tick();
            }),
            self.timed(|world| world.step_ripples(shows)),
            self.timed(Self::move_entities),
            self.timed(Self::deliver_triggers),
            self.timed(|world| world.land_splashes(shows)),
            self.timed(|world| shows.then(|| world.step_cosmetics(first_event))),
        ];
        self.stopwatch.laps = laps;
    }

    /// Stages are never inlined, so that each shows in a profile.
    fn timed<T>(&mut self, stage: impl FnOnce(&mut Self) -> T) -> Duration {
        stage(self);
        self.stopwatch.restart()
    }

    #[inline(never)]
    fn move_solids(&mut self) {
        if !self.state.terrain.movers.is_idle() {
            let mut moves = std::mem::take(&mut self.buffers.solids);
            self.edit_fluid(|_, editor| editor.move_solids(&mut moves));
            self.buffers.solids = moves;
        }
    }

    #[inline(never)]
    fn move_liquid(&mut self) {
        self.buffers.changes.waterfalls.clear();
        self.buffers.changes.sheets.clear();
        self.buffers.changes.drained.clear();
        let mut network = self.buffers.network.take().unwrap_or_default();
        self.edit_fluid(|hydraulics, editor| hydraulics.step(&mut network, editor));
        self.buffers.network = Some(network);
    }

    #[inline(never)]
    fn move_channels(&mut self) {
        if !self.state.channels.is_empty() {
            let (mut scratch, workers) =
                (std::mem::take(&mut self.buffers.channels), self.workers.twin());
            let may_sleep = self.state.def.sleep;
            self.edit_fluid(|hydraulics, editor| {
                hydraulics.step_channels((may_sleep, &workers), &mut scratch, editor)
            });
            self.buffers.channels = scratch;
        }
    }

    /// All liquid has moved, so the later stages see the new tick, and their events follow the liquid's.
    fn count_tick(&mut self) {
        self.events.append(&mut self.state.pending);
        self.state.tick += 1;
    }

    #[inline(never)]
    fn step_ripples(&mut self, shows: bool) {
        self.state.entities.fetch_if_few();
        let super::WorldDef { tick_rate, gravity, .. } = self.state.def;
        let substeps_by = |tick: u64| tick * u64::from(SUBSTEP_RATE) / u64::from(tick_rate);
        for _ in substeps_by(self.state.tick - 1)..substeps_by(self.state.tick) {
            self.ripples.step(&self.workers);
            if shows {
                self.cosmetics.ripples.step(&self.workers);
            }
            let (mut ripples, hydraulics, _) = self.ripple_writer(shows);
            hydraulics.drive_surfaces(&mut ripples, gravity);
        }
        self.wake_over_ripples();
    }

    #[inline(never)]
    fn move_entities(&mut self) {
        let has_carriers = !self.state.vessels.is_empty() || self.state.entities.has_bearings();
        if has_carriers {
            let beat = Beat::at(self.state.tick, self.state.def.tick_rate);
            let (step, State { entities, vessels, pools, liquids, .. }) =
                (self.environment().step, &mut self.state);
            entities.load_carriers(
                vessels,
                (pools, liquids),
                (self.workers.engine, step, beat),
                &mut self.buffers.entities,
            );
        }
        self.state.entities.advance(&environment!(self), &self.workers, &mut self.buffers.entities);
        if has_carriers || self.buffers.entities.has_riders() {
            self.move_riders();
        }
    }

    #[inline(never)]
    fn move_riders(&mut self) {
        self.state.entities.line_up_riders(&mut self.state.vessels, &mut self.buffers.entities);
        while let Some(index) = self.buffers.entities.next_rider() {
            self.state.entities.ride(index, &environment!(self), &mut self.buffers.entities);
            if let Some(vessel) = self.state.vessels.all.get_mut(index) {
                self.state.entities.follow(index, vessel);
            }
        }
        let (dt, State { entities, vessels, .. }) = (self.environment().step.dt, &mut self.state);
        vessels.end_tick(dt, |zone| entities.outdated.add_area(zone));
    }

    #[inline(never)]
    fn deliver_triggers(&mut self) {
        let (tasks, impulses) = (&mut self.buffers.entities, &mut self.buffers.changes.impulses);
        self.state.entities.commit(&environment!(self), tasks, &mut self.events, impulses);
    }

    #[inline(never)]
    pub(super) fn land_splashes(&mut self, shows: bool) {
        let (mut ripples, _, impulses) = self.ripple_writer(shows);
        ripples.apply_all(impulses);
        impulses.clear();
        self.wake_over_ripples();
    }

    /// Every surface, with the two things that disturb them.
    fn ripple_writer(
        &mut self,
        shows: bool,
    ) -> (RippleWriter<'_>, &mut Hydraulics, &mut Vec<RippleImpulse>) {
        let weather = self.weather();
        let State { pools, channels, hydraulics, .. } = &mut self.state;
        let cosmetic = shows.then_some(&mut self.cosmetics.ripples);
        let ripples =
            RippleWriter { pools, physical: &mut self.ripples, channels, weather, cosmetic };
        (ripples, hydraulics, &mut self.buffers.changes.impulses)
    }

    #[inline(never)]
    fn step_cosmetics(&mut self, first_event: usize) {
        let (events, changes) = (&self.events[first_event..], &self.buffers.changes);
        self.cosmetics.step(&environment!(self), &self.state.entities, events, changes);
    }
}
