//! Pools and links as the solver sees them: nodes that store liquid under a head, and edges that pass it.
//! Heads are px with y up, and volumes px².

use super::editor::Pace;
use super::link::LinkDef;
use crate::base::math::{UNITS, VOLUME_UNITS};
use crate::fluid::pool::{Fill, Pool, Pools, Shape};
use crate::fluid::vessel::Tilted;

/// A full room stores this share of what its width would for each px of head.
const FULL_STORAGE: f64 = 1e-4;
/// Heads within this many px are level.
pub(super) const LEVEL: f64 = 0.001;
/// The last of the liquid passes a sill as if it were this many px deep, and so in finite time.
const LEAST_WETTED: f64 = 2.0;
/// The most ledger units that rounding alone sends through a link.
const ROUNDING: f64 = 32.0;
/// A corner of a compartment stores at least this share of what its width would.
const NARROWEST: f64 = 0.05;
/// A full room's head may be this many px over the highest in its group.
pub(super) const OVERSHOOT: f64 = 16.0;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Node {
    pub pool: u32,
    pub group: usize,
    /// In ledger units.
    pub volume: i64,
    pub capacity: i64,
    pub most: i64,
    /// Whether what is over its capacity leaves by a rim, instead of building pressure.
    pub spills: bool,
    /// See `Site::is_room`.
    pub is_room: bool,
    /// See `Fill::displaced`. It is no part of the capacity.
    displaced: i64,
    pub head: f64,
    pub storage: f64,
    /// What it holds at `head`.
    pub held: f64,
}

impl Node {
    pub fn new(pool: u32, group: usize, pools: &Pools, spills: bool) -> Self {
        let (Pool { shape, site, .. }, &Fill { volume, displaced, .. }) =
            (&pools.table[pool], pools.fill(pool));
        let (capacity, most, is_room) =
            (shape.capacity() - displaced, shape.most_volume(), site.is_room());
        let mut node = Self {
            pool,
            group,
            volume,
            capacity,
            most,
            spills,
            is_room,
            displaced,
            ..Self::default()
        };
        let over = (volume - capacity).max(0) as f64 / VOLUME_UNITS;
        let level = shape.surface_of(volume + displaced).1 / f64::from(UNITS);
        node.head = over / node.top_storage(shape) - level;
        node.fit(shape);
        node
    }

    fn top_storage(&self, shape: &Shape) -> f64 {
        f64::from(shape.top().width()) / f64::from(UNITS)
            * if self.spills { 1.0 } else { FULL_STORAGE }
    }

    /// The most that it can hold under this `head`, if it is sealed.
    pub fn most_under(&self, head: f64, shape: &Shape) -> i64 {
        let pressure = head + f64::from(shape.top().top) / f64::from(UNITS);
        self.capacity + (self.top_storage(shape) * pressure.max(0.0) * VOLUME_UNITS) as i64
    }

    /// A compartment that is `tilted`, with its lowest corner at the height `floor`.
    #[inline]
    pub fn aboard(pool: u32, [volume, capacity]: [i64; 2], tilted: &Tilted, floor: f64) -> Self {
        let held = volume as f64 / VOLUME_UNITS;
        let over = (volume - capacity).max(0) as f64
            / VOLUME_UNITS
            / (FULL_STORAGE * f64::from(tilted.width));
        let head = floor + f64::from(tilted.depth_of(held as f32)) + over;
        let mut node = Self { pool, volume, capacity, most: i64::MAX / 2, head, ..Self::default() };
        node.fit_tilted(tilted, floor);
        Self { held, ..node }
    }

    /// Finds what a compartment holds at its head. In a corner it is never taken to be quite pointed.
    pub fn fit_tilted(&mut self, tilted: &Tilted, floor: f64) {
        let (depth, height, widest) =
            (self.head - floor, f64::from(tilted.height), f64::from(tilted.width));
        if depth >= height {
            self.storage = FULL_STORAGE * widest;
            self.held = self.capacity as f64 / VOLUME_UNITS + self.storage * (depth - height);
        } else {
            let [held, width] = tilted.held_under(depth as f32).map(f64::from);
            self.storage = width.max(NARROWEST * widest);
            self.held = held + self.storage * depth.min(0.0);
        }
    }

    /// The same head over another `volume`.
    pub fn with_stock(self, volume: i64) -> Self {
        Self { volume, held: volume as f64 / VOLUME_UNITS, ..self }
    }

    /// Keeps what it holds in step with its head, as if its sides were upright.
    pub fn fit_evenly(&mut self, change: f64) {
        self.held += self.storage * change;
    }

    /// How much a compartment that is `tilted` holds beyond what this `head` could press into it.
    pub fn excess_under(&self, head: f64, tilted: &Tilted, floor: f64) -> i64 {
        let pressure = (head - floor - f64::from(tilted.height)).max(0.0);
        self.volume
            - self.capacity
            - (FULL_STORAGE * f64::from(tilted.width) * pressure * VOLUME_UNITS) as i64
    }

    /// Finds what a pool holds at its head. Below the floor, the lowest span is taken to go on.
    pub fn fit(&mut self, shape: &Shape) {
        let (y, units) = (-self.head * f64::from(UNITS), f64::from(UNITS));
        let above = shape.spans.partition_point(|span| f64::from(span.area.bottom) <= y);
        let span = &shape.spans[above.min(shape.spans.len() - 1)];
        if y <= shape.top().top.into() {
            self.storage = self.top_storage(shape);
            self.held = self.capacity as f64 / VOLUME_UNITS
                + self.storage * (f64::from(shape.top().top) - y) / units;
        } else {
            self.storage = f64::from(span.area.width()) / units;
            self.held = (span.below - self.displaced) as f64 / VOLUME_UNITS
                + self.storage * (f64::from(span.area.bottom) - y) / units;
        }
    }
}

/// A link or an outlet as it lies now, in px with y up.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Aperture {
    pub sill: f64,
    /// How long it is, and how far that rises.
    pub size: f64,
    pub height: f64,
    pub open: f64,
    /// What swell adds to the head at each end.
    pub lifts: [f64; 2],
    /// Liquid must be this far over the sill to pass.
    pub lip: f64,
    /// On the last tick, in px² a second.
    pub flow: f64,
}

impl Aperture {
    pub fn of(def: &LinkDef, flow: f32) -> Self {
        let (size, open, flow) = (f64::from(def.size), def.open.into(), flow.into());
        let height = if def.hatch { 0.0 } else { size };
        Self { sill: -f64::from(def.y) - 0.5 * height, size, height, open, flow, ..Self::default() }
    }

    /// That of an outlet in a pool of this `shape`. A trickle from one that is over the floor could land
    /// in the same pool, and so never end.
    pub fn outlet(def: &LinkDef, shape: &Shape) -> Self {
        let (aperture, floor) =
            (Self::of(def, 0.0), -f64::from(shape.bounds.bottom) / f64::from(UNITS));
        Self {
            lip: if !def.hatch && aperture.sill > floor + LEVEL { LEVEL } else { 0.0 },
            ..aperture
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    /// The index of its link; or for an outlet, which has one node at both ends, its place among that pool's.
    pub link: u32,
    /// Nodes of the group, by the heads at the start.
    pub up: usize,
    pub down: usize,
    /// Whether `up` is the link's `to`.
    pub reversed: bool,
    pub in_tree: bool,
    /// The volume that passes in this tick for each px of head.
    pub conductance: f64,
    /// The height of the middle of what passes. Into a pool below that, it falls freely.
    pub middle: f64,
    pub falls: bool,
    /// The px of opening that liquid passes through.
    pub wetted: f64,
    /// The head that drives it, at the start.
    drop: f64,
    /// See [`Aperture::lifts`]; for `up` and for `down`.
    pub lifts: [f64; 2],
    /// From `up` to `down`, in ledger units. Until it is solved, what passed on the last tick.
    pub transfer: i64,
}

impl Edge {
    #[inline]
    pub fn new(
        link: u32,
        aperture: &Aperture,
        (ends, in_tree): ([usize; 2], bool),
        nodes: &[Node],
        pace: Pace,
    ) -> Self {
        let Aperture { sill, size, height, open, lifts, lip, flow } = *aperture;
        let ([mut up, mut down], mut lifts) = (ends, lifts);
        let reversed = nodes[down].head + lifts[1] > nodes[up].head + lifts[0];
        if reversed {
            (up, down, lifts) = (down, up, [lifts[1], lifts[0]]);
        }
        let (high, low) = (
            nodes[up].head + lifts[0],
            if up == down { f64::MIN } else { nodes[down].head + lifts[1] },
        );
        let depth = (high - sill).clamp(0.0, height);
        let wetted = open
            * if depth < height {
                (depth * (size / height)).max(size.min(LEAST_WETTED))
            } else {
                size
            };
        let middle = sill + 0.5 * depth;
        let drop = high - low.max(middle);
        let flows = high > sill + lip && nodes[up].volume > 0;
        // Torricelli: Q = wetted √(2 g drop), so the conductance is dt Q / drop.
        let conductance =
            wetted * (2.0 * pace.gravity / drop.max(0.01)).sqrt() / pace.steps_a_second;
        let last = flow / pace.steps_a_second;
        let (conductance, drop) = if flows { (conductance, drop) } else { (0.0, 0.0) };
        Self {
            link,
            up,
            down,
            reversed,
            in_tree,
            conductance,
            middle,
            falls: low < middle,
            wetted,
            drop,
            lifts,
            transfer: (if reversed { -last } else { last } * VOLUME_UNITS) as i64,
        }
    }

    /// The node that its transfer leaves, and the one that it reaches.
    pub fn ends(&self) -> [usize; 2] {
        if self.transfer < 0 { [self.down, self.up] } else { [self.up, self.down] }
    }

    pub fn is_outlet(&self) -> bool {
        self.up == self.down
    }

    pub fn flux(&self, high: f64, low: f64) -> f64 {
        let (high, low) = (high + self.lifts[0], low + self.lifts[1]);
        self.conductance * if self.falls { (high - self.middle).max(0.0) } else { high - low }
    }

    pub fn is_settled(&self, nodes: &[Node]) -> bool {
        // In a small full room, rounding to ledger units keeps the pressure flickering.
        let flicker = (ROUNDING / nodes[self.up].storage + ROUNDING / nodes[self.down].storage)
            / VOLUME_UNITS;
        let only_flickers = self.drop < flicker && (self.transfer.abs() as f64) < ROUNDING;
        self.drop < LEVEL || self.transfer == 0 || only_flickers
    }

    pub fn closes_loop(&self) -> bool {
        !self.in_tree && self.coupling() > 0.0
    }

    pub fn coupling(&self) -> f64 {
        if self.falls { 0.0 } else { self.conductance }
    }
}
