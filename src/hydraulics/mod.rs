//! What moves liquid: sources, forces, wave makers, links and rims.
//!
//! Volumes are whole ledger units, and every change goes either from one pool to another or
//! through the [`Ledger`], so nothing is ever lost to rounding.

mod descent;
mod feature;
mod force;
mod link;
mod network;
mod save;
mod solver;
mod source;
mod spill;
mod wave_maker;
mod works;

pub use feature::Placement;
pub(crate) use feature::{Feature, FeatureDef, Features};
pub use force::{ForceDef, ForceMode};
pub use link::LinkDef;
pub(crate) use network::Network;
pub use source::{SourceDef, SourceMode};
pub use wave_maker::WaveMakerDef;
pub use works::Waterfall;
pub(crate) use works::{Changes, Works};

use crate::buffer::IndexSet;
use crate::math::{UNITS, VOLUME_UNITS};
use crate::pool::{Disturber, Pools};
use crate::tracked::Tracked;
use crate::{EventKind, LinkId, Result};
use link::Links;
use spill::End;

/// A pool that ran dry or filled must move this many px before it can do so again.
const REARM_PX: f64 = 0.5;

const DRY: u8 = 1;
const FULL: u8 = 2;
const SPILLED: u8 = 4;

/// All the liquid that has ever entered and left a world, in units of 1/65,536 px².
///
/// The pools always hold exactly `added - removed`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ledger {
    /// By new pools, sources and raised levels.
    pub added: i128,
    /// By removed pools, drains, lowered levels, and spills that reached no pool.
    pub removed: i128,
}
codec!(Ledger { added, removed });

impl Ledger {
    /// Units in a px².
    pub const UNITS: f64 = VOLUME_UNITS;

    fn record(&mut self, change: i64) {
        *(if change > 0 { &mut self.added } else { &mut self.removed }) += i128::from(change.abs());
    }
}

/// A level on its way to `y`.
#[derive(Debug, Clone, Copy)]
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
    pub ledger: Ledger,
    ramps: Vec<Ramp>,
    /// Pools whose liquid may move on the next tick.
    unsettled: IndexSet,
    /// By pool index: which of its events have fired and not been rearmed.
    marks: Tracked<Vec<u8>>,
}
reusing_clone!(Hydraulics { sources, forces, wave_makers, links, ledger, ramps, unsettled, marks });

impl Hydraulics {
    pub fn step(&mut self, network: &mut Network, works: &mut Works<'_>) {
        works.is_step = true;
        works.pools.stop_levels(&mut works.changes.new_pools);
        self.move_ramps(works);
        if !self.forces.busy.is_empty() {
            self.forces.act(works);
        }
        let has_sources = !self.sources.busy.is_empty();
        if has_sources {
            self.sources.announce(&self.links, &mut network.descent, works, |pool| {
                self.unsettled.insert(pool)
            });
        } else if self.unsettled.is_untouched() {
            return;
        }
        network.gather(&self.unsettled, &self.links, works);
        self.unsettled.clear();
        if has_sources {
            self.sources.act(network, &mut self.ledger, works);
        }
        for group in &network.groups {
            let (nodes, edges) =
                (&mut network.nodes[group.nodes.clone()], &mut network.edges[group.edges.clone()]);
            let poured = nodes.iter().any(|node| node.volume != works.pools.fill(node.pool).volume);
            let settled = solver::solve(nodes, edges, works.pools, &mut network.solver)
                && (!poured || edges.is_empty());
            for node in nodes.iter() {
                self.store_volume(node.pool, node.volume, works);
                if !settled {
                    self.unsettled.insert(node.pool);
                }
            }
            edges.iter().for_each(|edge| self.show_flow(edge, settled, works));
        }
        for node in network.nodes.iter().filter(|node| node.spills) {
            self.spill(node.pool, works);
        }
    }

    /// After each ripple substep, so that what is read is what was driven.
    pub fn drive_surfaces(&mut self, disturber: &mut Disturber<'_>, gravity: f32) {
        self.forces.dip(disturber, gravity);
        if !self.wave_makers.busy.is_empty() {
            self.wave_makers.drive(disturber);
        }
    }

    pub fn is_unsettled(&self, pool: u32) -> bool {
        self.unsettled.contains(pool)
    }

    pub fn unsettle(&mut self, pool: u32) {
        self.unsettled.insert(pool);
    }

    /// Enters a pool that is new, or has a new shape, and whose volume changed by `change`.
    pub fn register(&mut self, pool: u32, change: i64, pools: &Pools) {
        self.ledger.record(change);
        let count = self.marks.len().max(pool as usize + 1);
        self.marks.resize(count, 0);
        let full = pools.fill(pool).volume >= pools.table[pool].shape.capacity();
        self.marks[pool as usize] = if pools.is_dry(pool) {
            DRY
        } else if full {
            FULL
        } else {
            0
        };
    }

    /// Strikes out a pool that is about to be removed, with its links.
    pub fn unregister(&mut self, pool: u32, works: &mut Works<'_>) {
        self.ledger.record(-works.pools.fill(pool).volume);
        self.unsettled.remove(pool);
        self.ramps.retain(|ramp| ramp.pool != pool);
        for link in self.links.of(pool).collect::<Vec<_>>() {
            self.remove_link(self.links.table.id_at(link), works).ok();
        }
    }

    /// Removes the sources, forces and wave makers of pools that are gone.
    pub fn remove_orphans(&mut self, works: &mut Works<'_>) {
        Features::remove_orphans(&mut self.sources, works);
        Features::remove_orphans(&mut self.forces, works);
        Features::remove_orphans(&mut self.wave_makers, works);
    }

    pub fn remove_link(&mut self, id: LinkId, works: &mut Works<'_>) -> Result<()> {
        works.stir(&mut self.links.remove(id)?.stir, None);
        Ok(())
    }

    /// Moves a level to `y` over `ticks`, or at once. It replaces any move under way.
    pub fn move_level(&mut self, pool: u32, y: f32, ticks: u32, works: &mut Works<'_>) {
        self.ramps.retain(|ramp| ramp.pool != pool);
        match ticks {
            0 => self.set_level(pool, y.into(), works),
            ticks_left => self.ramps.push(Ramp { pool, y, ticks_left }),
        }
    }

    fn move_ramps(&mut self, works: &mut Works<'_>) {
        for turn in 0..self.ramps.len() {
            let Ramp { pool, y, ticks_left } = self.ramps[turn];
            let (shape, units) = (&works.pools.table[pool].shape, f64::from(UNITS));
            let target =
                (f64::from(y) * units).clamp(shape.bounds.top.into(), shape.bounds.bottom.into());
            let now = shape.surface_of(works.pools.fill(pool).volume).1;
            self.set_level(
                pool,
                (target + (now - target) * f64::from(ticks_left - 1) / f64::from(ticks_left))
                    / units,
                works,
            );
            self.ramps[turn].ticks_left -= 1;
        }
        self.ramps.retain(|ramp| ramp.ticks_left > 0);
    }

    fn set_level(&mut self, pool: u32, y: f64, works: &mut Works<'_>) {
        let volume = works.pools.table[pool].shape.volume_below(y * f64::from(UNITS));
        self.ledger.record(volume - works.pools.fill(pool).volume);
        self.store_volume(pool, volume, works);
        self.unsettle(pool);
    }

    /// Sets a volume, and announces a pool that has run dry or filled.
    fn store_volume(&mut self, pool: u32, volume: i64, works: &mut Works<'_>) {
        if volume == works.pools.fill(pool).volume {
            return;
        }
        works.set_volume(pool, volume);
        let (shape, level) = (&works.pools.table[pool].shape, works.pools.fill(pool).level);
        let [top, floor] =
            [shape.bounds.top, shape.bounds.bottom].map(|y| f64::from(y) / f64::from(UNITS));
        let (dry, full) = (level >= floor, volume >= shape.capacity());
        self.mark(pool, DRY, (dry, level < floor - REARM_PX), EventKind::RanDry, works);
        self.mark(pool, FULL, (full, level > top + REARM_PX), EventKind::Filled, works);
        self.mark(pool, SPILLED, (false, level > top + REARM_PX), EventKind::Overflowed, works);
    }

    fn mark(
        &mut self,
        pool: u32,
        mark: u8,
        (fires, rearms): (bool, bool),
        kind: EventKind,
        works: &mut Works<'_>,
    ) {
        let marked = self.marks[pool as usize] & mark != 0;
        if fires && !marked {
            works.announce(pool, kind);
        }
        if if marked { rearms } else { fires } {
            self.marks[pool as usize] ^= mark;
        }
    }

    /// Records what passed through a link, as its flow, its pull and any waterfall.
    fn show_flow(&mut self, edge: &solver::Edge, settled: bool, works: &mut Works<'_>) {
        let passed = if settled { 0 } else { edge.transfer };
        let flow = (if edge.reversed { -passed } else { passed } as f64 / VOLUME_UNITS) as f32
            * works.tick_rate as f32;
        let link = &mut self.links.table[edge.link];
        link.flow = flow;
        let pull = link.pull(
            edge.link,
            if passed == 0 { 0.0 } else { flow / edge.wetted as f32 },
            works.pools,
        );
        works.stir(&mut link.stir, pull);
        if edge.falls && passed > 0 {
            let (down, pools) = (usize::from(!edge.reversed), link.def.pools());
            works.pour_from(
                pools[1 - down],
                link.def.mouth(down, works.pools),
                pools[down],
                passed,
            );
        }
    }

    /// Sends what is over a pool's rim down each side that is open, half each.
    fn spill(&mut self, pool: u32, works: &mut Works<'_>) {
        let capacity = works.pools.table[pool].shape.capacity();
        let mut excess = works.pools.fill(pool).volume - capacity;
        if excess <= 0 {
            return;
        }
        let ends = [-1, 1].map(|side| (side, spill::trace(pool, side, works, |_| {})));
        let open = ends.iter().filter(|(_, end)| *end != End::Walled);
        for (&(side, end), sides_left) in open.clone().zip((1..=open.count() as i64).rev()) {
            let share = excess / sides_left;
            excess -= share;
            let liquid_of = |pool: u32| works.pools.table[pool].settings.liquid;
            let has_room = |below: u32| {
                works.pools.fill(below).volume + share
                    <= works.pools.table[below].shape.most_volume()
            };
            let into = match end {
                End::Pool(below) if liquid_of(below) == liquid_of(pool) && has_room(below) => {
                    Some(below)
                }
                _ => None,
            };
            let (mut drops, mut count) = ([None; 8], 0);
            spill::trace(pool, side, works, |drop| {
                drops[count.min(drops.len() - 1)] = Some(drop);
                count += 1;
            });
            for (turn, drop) in drops.into_iter().flatten().enumerate() {
                works.show_drop(pool, drop, into.filter(|_| turn + 1 == count), share);
            }
            self.store_volume(pool, capacity + excess, works);
            self.mark(pool, SPILLED, (true, false), EventKind::Overflowed, works);
            match into {
                Some(below) => {
                    self.store_volume(below, works.pools.fill(below).volume + share, works);
                    self.unsettle(below);
                }
                None => self.ledger.record(-share),
            }
        }
    }
}
