//! What moves liquid: sources, forces, wave makers, links and rims.
//!
//! Volumes are whole ledger units, and every change goes either from one pool to another or
//! through the [`Ledger`], so nothing is ever lost to rounding. `step` is the table of contents.

mod aboard;
mod by_pool;
mod channels;
mod editor;
mod feature;
mod flood;
mod force;
mod graph;
mod hatches;
mod ledger;
mod lineage;
mod link;
mod links;
mod network;
mod painted_fall;
mod pools;
mod save;
mod scratch;
mod solids;
mod solver;
mod source;
mod surge;

mod step;
mod wave_maker;

pub(crate) use editor::{Changes, FluidEditor};
pub use editor::{Sheet, Waterfall};
pub use feature::Placement;
pub(crate) use feature::{Feature, FeatureDef, Features};
pub use force::{ForceDef, ForceMode};
pub use ledger::Ledger;
pub use link::LinkDef;
pub(crate) use network::Network;
pub(crate) use scratch::FloodScratch;
pub(crate) use solids::SolidMoves;
pub use source::{SourceDef, SourceMode};
pub use wave_maker::WaveMakerDef;

use crate::base::EventKind;
use crate::base::buffer::{IndexSet, Sparse};
use crate::base::math::UNITS;
use crate::base::tracked::Tracked;
use links::Links;
use painted_fall::PaintedFalls;

/// A pool that ran dry or filled must move this many px before it can do so again.
const REARM_PX: f64 = 0.5;

const DRY: u8 = 1;
const FULL: u8 = 2;
const SPILLED: u8 = 4;
const LIMITED: u8 = 8;

/// A level on its way to `y`.
#[derive(Debug, Clone, Copy, Default)]
struct Ramp {
    pool: u32,
    y: f32,
    ticks_left: u32,
}
codec!(Ramp { pool, y, ticks_left });

#[derive(Debug, Default)]
pub(crate) struct Hydraulics {
    pub sources: Tracked<Features<SourceDef>>,
    pub forces: Tracked<Features<ForceDef>>,
    pub wave_makers: Tracked<Features<WaveMakerDef>>,
    pub links: Tracked<Links>,
    pub painted_falls: PaintedFalls,
    pub ledger: Ledger,
    /// By pool index, for the pools that are `ramping`.
    ramps: Tracked<Sparse<Ramp>>,
    ramping: IndexSet,
    /// Pools whose liquid may move on the next tick.
    unsettled: IndexSet,
    /// Rooms that the next tick will survey.
    unsurveyed: IndexSet,
    /// Rooms that have a heavier liquid in or against them.
    layered: IndexSet,
    /// By pool index: which of its events have fired and not been rearmed.
    marks: Tracked<Vec<u8>>,
}
reusing_clone! {Hydraulics {
    sources, forces, wave_makers, links, painted_falls, ledger, ramps, ramping, unsettled, unsurveyed, layered, marks,
}}

impl Hydraulics {
    pub fn is_unsettled(&self, pool: u32) -> bool {
        self.unsettled.contains(pool)
    }

    pub fn unsettle(&mut self, pool: u32) {
        self.unsettled.insert(pool);
    }

    /// Adds to a compartment as much of `volume` as it has room for, and returns that.
    pub fn pour_aboard(&mut self, pool: u32, volume: i64, editor: &mut FluidEditor) -> i64 {
        let added = volume.min(editor.pools.room(pool)).max(0);
        self.ledger.record(added);
        self.store_volume(pool, editor.pools.fill(pool).volume + added, editor);
        self.unsettle(pool);
        added
    }

    /// Moves a level to `y` over `ticks`, or at once. It replaces any move under way.
    pub fn move_level(&mut self, pool: u32, y: f32, ticks: u32, editor: &mut FluidEditor) {
        self.ramping.remove(pool);
        match ticks {
            0 => self.set_level(pool, y.into(), editor),
            ticks_left => self.start_ramp(Ramp { pool, y, ticks_left }),
        }
    }

    fn start_ramp(&mut self, ramp: Ramp) {
        self.ramping.insert(ramp.pool);
        *self.ramps.entry(ramp.pool) = ramp;
    }

    fn move_ramps(&mut self, editor: &mut FluidEditor) {
        let mut ramping = std::mem::take(&mut self.ramping);
        ramping.retain(|pool| {
            let Ramp { y, ticks_left, .. } = self.ramps.value(pool);
            let (shape, units) = (&editor.pools.table[pool].shape, f64::from(UNITS));
            let target =
                (f64::from(y) * units).clamp(shape.bounds.top.into(), shape.bounds.bottom.into());
            let now = shape.surface_of(editor.pools.fill(pool).volume).1;
            let y = target + (now - target) * f64::from(ticks_left - 1) / f64::from(ticks_left);
            self.set_level(pool, y / units, editor);
            self.ramps.entry(pool).ticks_left -= 1;
            ticks_left > 1
        });
        self.ramping = ramping;
    }

    fn set_level(&mut self, pool: u32, y: f64, editor: &mut FluidEditor) {
        let under = editor.pools.table[pool].shape.volume_below(y * f64::from(UNITS));
        let volume = (under - editor.pools.fill(pool).displaced).max(0);
        self.ledger.record(volume - editor.pools.fill(pool).volume);
        self.store_volume(pool, volume, editor);
        self.unsettle(pool);
    }

    /// Sets a volume, and announces a pool that has run dry or filled.
    fn store_volume(&mut self, pool: u32, volume: i64, editor: &mut FluidEditor) {
        if volume == editor.pools.fill(pool).volume {
            return;
        }
        editor.set_volume(pool, volume);

        let (shape, level) = (&editor.pools.table[pool].shape, editor.pools.fill(pool).level);
        let [top, floor] =
            [shape.bounds.top, shape.bounds.bottom].map(|y| f64::from(y) / f64::from(UNITS));
        let (dry, full) = (level >= floor, editor.pools.room(pool) <= 0);
        self.mark(pool, DRY, (dry, level < floor - REARM_PX), EventKind::RanDry, editor);
        self.mark(pool, FULL, (full, level > top + REARM_PX), EventKind::Filled, editor);
        self.mark(pool, SPILLED, (false, level > top + REARM_PX), EventKind::Overflowed, editor);
    }

    fn mark(
        &mut self,
        pool: u32,
        mark: u8,
        (fires, rearms): (bool, bool),
        kind: EventKind,
        editor: &mut FluidEditor,
    ) {
        let marked = self.marks[pool as usize] & mark != 0;
        if fires && !marked {
            editor.announce(pool, kind);
        }
        if if marked { rearms } else { fires } {
            self.marks[pool as usize] ^= mark;
        }
    }
}
