//! Channels: liquid over a bed, in columns that carry volume and momentum.
//!
//! A channel is a pool for its id, its name, its liquid and its volume, and nothing else. The columns of all of them
//! lie in shared arrays, in blocks that sleep on their own. The grid holds each as a row of slabs, which
//! follow its bed down and stay above its surface.
//!
//! | File | Job |
//! | --- | --- |
//! | `def` | How a game describes one |
//! | `bed` | Its ground, and its slabs |
//! | `kernel`, `task`, `step` | The equations; the substeps of a stretch; a tick, and sleep |
//! | `stir` | What splashes, hulls, sources, forces and wave makers do to it |
//! | `read`, `save` | Its surface at an x; its bytes |

mod bed;
mod def;
mod kernel;
mod read;
mod save;
mod step;
mod stir;
mod task;

use std::ops::Range;
use std::sync::Arc;

pub use def::{ChannelDef, ChannelEnd};
pub use read::ChannelColumn;
pub(crate) use read::{ChannelView, FREE_BY};
pub(crate) use step::{Scratch, Weather};

use crate::base::SolidId;
use crate::base::grid::Entries;
use crate::base::index_map::IndexMap;
use crate::base::math::{IRect, UNITS, VOLUME_UNITS};
use crate::base::simd::{MAX_LANES, Quads};
use crate::base::tracked::Tracked;
use crate::terrain::Terrain;

const BLOCK_COLUMNS: usize = 128;

#[derive(Debug, Clone)]
pub(crate) struct Channel {
    pub def: Arc<ChannelDef>,
    /// The ground that it brought.
    pub solids: Arc<Vec<SolidId>>,
    /// From left to right.
    pub slabs: Arc<Vec<IRect>>,
    entries: Entries,
    /// The columns that have no ground under them.
    pub holes: Arc<Vec<u32>>,
    /// Its ends in shape units, and the whole px of y that its columns are measured from.
    pub ends: [i32; 2],
    pub datum: f32,
    /// Where its columns and its blocks begin in the arrays.
    start: usize,
    first_block: usize,
    pub columns: usize,
    /// Of a column, in px.
    pub width: f32,
    /// Depths are whole counts, each of this many ledger units, and this many to a px.
    quantum: i64,
    per_px: f64,
    /// The ledger units that it holds besides, short of one count.
    residue: i64,
    /// The counts of depth that a pool has against each end.
    tails: [i32; 2],
    /// In its last tick, and the px/s of its fastest wave since.
    pub substeps: u32,
    fastest: f32,
    /// A surface has come near the top of its slab.
    is_brimming: bool,
}

impl Channel {
    /// Its columns, a face after the last, and padding to a whole vector.
    fn padded(&self) -> usize {
        (self.columns + 1).next_multiple_of(MAX_LANES)
    }

    fn blocks(&self) -> Range<usize> {
        self.first_block..self.first_block + self.padded().div_ceil(BLOCK_COLUMNS)
    }

    /// The places in the arrays of some of its blocks.
    fn span(&self, blocks: Range<usize>) -> Range<usize> {
        let place = |block: usize| {
            self.start + ((block - self.first_block) * BLOCK_COLUMNS).min(self.padded())
        };
        place(blocks.start)..place(blocks.end)
    }

    /// The x of a place among its columns, in shape units. A column's middle is half way through its number.
    pub fn x_of(&self, place: f64) -> i32 {
        self.ends[0]
            + (f64::from(self.ends[1] - self.ends[0]) * place / self.columns as f64).round() as i32
    }

    /// The column that has an x, or the nearest.
    pub fn column_at(&self, x: i32) -> usize {
        let share = i64::from(x - self.ends[0]) * self.columns as i64
            / i64::from(self.ends[1] - self.ends[0]);
        share.clamp(0, self.columns as i64 - 1) as usize
    }

    pub fn bounds(&self) -> IRect {
        self.slabs.iter().copied().reduce(IRect::union).unwrap_or_default()
    }

    fn counts(&self, px: f32) -> i64 {
        (f64::from(px) * self.per_px).round() as i64
    }
}

/// What only changes to beds write. Before each channel's columns, and after, lies a vector of padding.
#[derive(Debug, Default)]
struct Ground {
    /// In px from the datum.
    beds: Vec<f32>,
    /// In counts, up from the column before.
    steps: Vec<i32>,
    /// A surface over this y is near the top of its slab.
    brims: Vec<f32>,
    /// By one more than the index of a pool: where its columns are, or zeros.
    maps: Vec<Quads<1>>,
}
reusing_clone!(Ground { beds, steps, brims, maps });

#[derive(Debug, Clone, Copy, Default)]
struct Block {
    is_awake: bool,
    /// Up to a second's.
    quiet_ticks: u16,
}
codec!(Block { is_awake, quiet_ticks });

#[derive(Debug, Default)]
struct Water {
    depths: Vec<i32>,
    /// Of the face on the left.
    velocities: Vec<f32>,
    fluxes: Vec<f32>,
    /// These follow from the rest. See `kernel::Surfaces`.
    surface: [Vec<f32>; 3],
    blocks: Vec<Block>,
}
reusing_clone!(Water { depths, velocities, fluxes, surface, blocks });

#[derive(Debug, Default)]
pub(crate) struct Channels {
    /// By the index of each one's pool.
    all: Tracked<IndexMap<Channel>>,
    ground: Tracked<Ground>,
    water: Tracked<Water>,
    /// The places in the arrays that removed channels have left.
    wasted: usize,
    pub awake_columns: usize,
    /// Where blocks have woken since this was last emptied.
    pub woken: Vec<IRect>,
}
reusing_clone!(Channels { all, ground, water, wasted, awake_columns, woken });

impl Channels {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    #[inline]
    pub fn get(&self, pool: u32) -> Option<&Channel> {
        self.all.get(pool)
    }

    /// The index of each one's pool, in order.
    pub fn pools(&self) -> impl Iterator<Item = u32> {
        self.all.iter().map(|(pool, _)| pool)
    }

    /// Gives a channel its columns, flat and dry.
    fn allot(&mut self, pool: u32, def: Arc<ChannelDef>, datum: f32) {
        let (ends, columns) = (def.ends(), def.columns() as usize);
        let width = f64::from(ends[1] - ends[0]) / f64::from(UNITS) / columns as f64;
        let quantum = width.ceil() as i64;
        let mut channel = Channel {
            def,
            solids: Arc::default(),
            slabs: Arc::default(),
            entries: Entries::default(),
            holes: Arc::default(),
            ends,
            datum,
            start: 0,
            first_block: 0,
            columns,
            width: width as f32,
            quantum,
            per_px: VOLUME_UNITS * width / quantum as f64,
            residue: 0,
            tails: [0; 2],
            substeps: 1,
            fastest: 0.0,
            is_brimming: false,
        };
        self.find_room(pool, &mut channel);
        self.all.insert(pool, channel);
    }

    fn find_room(&mut self, pool: u32, channel: &mut Channel) {
        let (Ground { beds, steps, brims, maps }, water) = (&mut *self.ground, &mut *self.water);
        (channel.start, channel.first_block) = (beds.len() + MAX_LANES, water.blocks.len());
        let length = channel.start + channel.padded() + MAX_LANES;
        [steps, &mut water.depths].into_iter().for_each(|array| array.resize(length, 0));
        let floats = [beds, brims, &mut water.velocities, &mut water.fluxes]
            .into_iter()
            .chain(&mut water.surface);
        floats.for_each(|array| array.resize(length, 0.0));
        water
            .blocks
            .resize(channel.blocks().end, Block { is_awake: false, quiet_ticks: u16::MAX - 1 });
        maps.resize(maps.len().max(pool as usize + 2), Quads::default());
        maps[pool as usize + 1] = channel.map();
    }

    /// Returns the channel that a pool was, if any.
    pub fn remove(&mut self, pool: u32, terrain: &mut Terrain) -> Option<Channel> {
        self.get(pool)?;
        let mut channel = self.all.remove(pool)?;
        terrain.vacate(&mut channel.entries);
        self.ground.maps[pool as usize + 1] = Quads::default();
        self.awake_columns -= self.awake_columns_of(&channel);
        self.wasted += channel.padded() + 2 * MAX_LANES;
        if 2 * self.wasted > self.ground.beds.len() {
            self.close_gaps();
        }
        Some(channel)
    }

    fn awake_columns_of(&self, channel: &Channel) -> usize {
        let awake = channel.blocks().filter(|&block| self.water.blocks[block].is_awake);
        awake.map(|block| channel.span(block..block + 1).len()).sum()
    }

    fn close_gaps(&mut self) {
        let (ground, water) = (std::mem::take(&mut *self.ground), std::mem::take(&mut *self.water));
        self.wasted = 0;
        for (pool, old) in
            Vec::from_iter(self.all.iter().map(|(pool, channel)| (pool, channel.clone())))
        {
            let mut new = old.clone();
            self.find_room(pool, &mut new);
            let [from, to] = [&old, &new].map(|channel| {
                channel.start - MAX_LANES..channel.start + channel.padded() + MAX_LANES
            });
            let (
                Ground { beds, steps, brims, .. },
                Water { depths, velocities, fluxes, surface, blocks },
            ) = (&mut *self.ground, &mut *self.water);
            for (new, old) in [(steps, &ground.steps), (depths, &water.depths)] {
                new[to.clone()].copy_from_slice(&old[from.clone()]);
            }
            let floats = [
                (beds, &ground.beds),
                (brims, &ground.brims),
                (velocities, &water.velocities),
                (fluxes, &water.fluxes),
            ];
            for (new, old) in floats.into_iter().chain(surface.iter_mut().zip(&water.surface)) {
                new[to.clone()].copy_from_slice(&old[from.clone()]);
            }
            blocks[new.blocks()].copy_from_slice(&water.blocks[old.blocks()]);
            self.all.insert(pool, new);
        }
    }

    /// Changes what of a channel's definition its columns do not depend on.
    pub fn set_def(&mut self, pool: u32, def: ChannelDef, weather: Weather) {
        if let Some(channel) = self.all.get_mut(pool) {
            channel.def = Arc::new(def);
            let columns = 0..channel.columns;
            self.rouse(pool, columns, weather);
        }
    }

    pub fn set_solids(&mut self, pool: u32, solids: Vec<SolidId>) {
        if let Some(channel) = self.all.get_mut(pool) {
            channel.solids = Arc::new(solids);
        }
    }

    /// In ledger units.
    pub fn volume(&self, channel: &Channel) -> i64 {
        let depths = &self.water.depths[channel.start..][..channel.columns];
        depths.iter().map(|&depth| i64::from(depth)).sum::<i64>() * channel.quantum
            + channel.residue
    }
}
