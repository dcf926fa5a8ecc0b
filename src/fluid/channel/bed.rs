//! A channel's ground, and the slabs by which the grid finds it.

use std::ops::Range;
use std::sync::Arc;

use super::def::{ChannelDef, height_at};
use super::step::Weather;
use super::{Channel, Channels, Ground};
use crate::base::limits::{CHANNEL_DEPTH, EXTENT};
use crate::base::math::{EDGE, IRect, UNITS, to_px, to_units};
use crate::base::simd::{Lanes, MAX_LANES};
use crate::terrain::{Occupant, Terrain};

/// A column with no ground within this many shape units under its surface is a hole.
const DEEPEST_SOUNDING: i32 = 1024 * UNITS as i32;
const A_PX: i32 = UNITS as i32;
/// A slab ends before it is this many px wide, or its bed rises or falls by this many.
const WIDEST_SLAB: f32 = 512.0;
const SLAB_RELIEF: f32 = 32.0;
/// Its top is set this many px over its surface, and again once that comes within half as many.
const HEADROOM: f32 = 40.0;

impl Channels {
    /// Adds a channel, and returns the ledger units that it starts with.
    pub fn insert(
        &mut self,
        pool: u32,
        (def, datum): (ChannelDef, f32),
        terrain: &mut Terrain,
        weather: Weather,
    ) -> i64 {
        self.allot(pool, Arc::new(def), datum);
        let Some(channel) = self.all.get_mut(pool) else { return 0 };
        let mut holes = Vec::new();
        for column in 0..channel.columns {
            let x = channel.x_of(column as f64 + 0.5);
            let surface = height_at(&channel.def.surface, to_px(x));
            let bed = height_at(&channel.def.bed, to_px(x)).unwrap_or_else(|| {
                let top = to_units(surface.unwrap_or(datum));
                let ground = terrain.ground_on(IRect {
                    bottom: (top + DEEPEST_SOUNDING).min(EDGE),
                    ..IRect::cell([x, top])
                });
                holes.extend(ground.is_none().then_some(column as u32));
                to_px(ground.unwrap_or(top))
            });
            let depth = surface
                .map_or(0, |surface| channel.counts(bed - datum) - channel.counts(surface - datum));
            self.ground.beds[channel.start + column] = bed - datum;
            self.water.depths[channel.start + column] =
                depth.clamp(0, channel.counts(CHANNEL_DEPTH)) as i32;
        }
        channel.holes = Arc::new(holes);
        self.settle_bed(pool, terrain, weather);
        self.get(pool).map_or(0, |channel| self.volume(channel))
    }

    /// Gives each column the bed that the channel's definition now has. Its liquid keeps its depth.
    pub fn relay(&mut self, pool: u32, terrain: &mut Terrain, weather: Weather) {
        self.reshape(pool, None, (terrain, weather), |channel, x, _, _| {
            Some((height_at(&channel.def.bed, to_px(x))?, false))
        });
    }

    /// Lowers the bed where it was in a `hole` that has been dug.
    pub fn dig(&mut self, pool: u32, hole: IRect, terrain: &mut Terrain, weather: Weather) {
        self.reshape(pool, Some(hole), (terrain, weather), |_, x, bed, terrain| {
            (hole.top - A_PX <= bed && bed < hole.bottom).then_some(())?;
            let ground =
                terrain.ground_on(IRect { bottom: hole.bottom + A_PX, ..IRect::cell([x, bed]) });
            Some((to_px(ground.unwrap_or(hole.bottom)), ground.is_none()))
        });
    }

    /// Raises it to the top of a `block` that has been put on it.
    pub fn fill(&mut self, pool: u32, block: IRect, terrain: &mut Terrain, weather: Weather) {
        self.reshape(pool, Some(block), (terrain, weather), |_, _, bed, _| {
            (block.top <= bed && bed <= block.bottom + A_PX).then_some((to_px(block.top), false))
        });
    }

    /// Lets `change` give a new bed to each column that is in `area`, and say if that is a hole. It is given the
    /// column's x and bed, in shape units.
    fn reshape(
        &mut self,
        pool: u32,
        area: Option<IRect>,
        (terrain, weather): (&mut Terrain, Weather),
        change: impl Fn(&Channel, i32, i32, &Terrain) -> Option<(f32, bool)>,
    ) {
        let Some(channel) = self.all.get_mut(pool) else { return };
        let ([left, right], mut has_changed) =
            (area.map_or(channel.ends, |area| [area.left, area.right]), false);
        for column in channel.column_at(left)..=channel.column_at(right) {
            let (x, bed) =
                (channel.x_of(column as f64 + 0.5), &mut self.ground.beds[channel.start + column]);
            let found = change(channel, x, to_units(channel.datum + *bed), terrain)
                .filter(|_| (left..right).contains(&x));
            let Some((y, is_hole)) = found else { continue };
            (*bed, has_changed) = (y - channel.datum, true);
            match channel.holes.binary_search(&(column as u32)) {
                Ok(place) if !is_hole => _ = Arc::make_mut(&mut channel.holes).remove(place),
                Err(place) if is_hole => {
                    Arc::make_mut(&mut channel.holes).insert(place, column as u32)
                }
                _ => {}
            }
        }
        if has_changed {
            self.settle_bed(pool, terrain, weather);
        }
    }

    /// Works out all that follows from a new bed, and wakes the liquid on it.
    fn settle_bed(&mut self, pool: u32, terrain: &mut Terrain, weather: Weather) {
        self.find_steps(pool);
        let Some(channel) = self.get(pool) else { return };
        let slabs = Vec::from_iter(
            self.cut(channel).map(|columns| (columns.clone(), self.top_over(channel, columns))),
        );
        let columns = 0..channel.columns;
        self.set_slabs(pool, slabs, terrain);
        self.rouse(pool, columns, weather);
    }

    pub(super) fn find_steps(&mut self, pool: u32) {
        let (Some(channel), Ground { beds, steps, .. }) = (self.all.get(pool), &mut *self.ground)
        else {
            return;
        };
        let (first, end, most) =
            (channel.start, channel.start + channel.columns, channel.counts(2.0 * CHANNEL_DEPTH));
        // The bed goes on level beyond each end.
        let (before, after) = (beds[first], beds[end - 1]);
        beds[first - MAX_LANES..first].fill(before);
        beds[end..first + channel.padded() + MAX_LANES].fill(after);
        for at in first..end {
            steps[at] =
                (channel.counts(beds[at - 1]) - channel.counts(beds[at])).clamp(-most, most) as i32;
        }
    }

    /// The columns of each of its slabs.
    pub(super) fn cut<'a>(
        &'a self,
        channel: &Channel,
    ) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let (beds, most, mut first) = (
            &self.ground.beds[channel.start..][..channel.columns],
            (WIDEST_SLAB / channel.width) as usize + 1,
            0,
        );
        std::iter::from_fn(move || {
            let [mut highest, mut lowest] = [*beds.get(first)?; 2];
            let fitting = beds[first..].iter().take(most).take_while(|&&bed| {
                (highest, lowest) = (highest.at_most(bed), lowest.at_least(bed));
                lowest - highest <= SLAB_RELIEF
            });
            let end = first + fitting.count();
            Some(std::mem::replace(&mut first, end)..end)
        })
    }

    /// Where the top of a slab of these `columns` should be, in shape units.
    fn top_over(&self, channel: &Channel, columns: Range<usize>) -> i32 {
        let surface = |at: usize| {
            self.ground.beds[at] - (f64::from(self.water.depths[at]) / channel.per_px) as f32
        };
        let highest =
            columns.map(|column| surface(channel.start + column)).fold(f32::MAX, f32::at_most);
        to_units(
            (channel.datum + highest - HEADROOM).floor().at_least(-EXTENT - CHANNEL_DEPTH * 4.0),
        )
    }

    /// Files slabs in the grid, given the columns and the top of each.
    pub(super) fn set_slabs(
        &mut self,
        pool: u32,
        slabs: Vec<(Range<usize>, i32)>,
        terrain: &mut Terrain,
    ) {
        let (Some(channel), Ground { beds, brims, .. }) =
            (self.all.get_mut(pool), &mut *self.ground)
        else {
            return;
        };
        terrain.vacate(&mut channel.entries);
        brims[channel.start..][..channel.padded()].fill(f32::MIN);
        let slabs = slabs.into_iter().map(|(columns, top)| {
            let places = channel.start + columns.start..channel.start + columns.end;
            brims[places.clone()].fill(to_px(top) - channel.datum + 0.5 * HEADROOM);
            // A bed slopes on between the middles of its columns.
            let lowest = beds[places.start - 1..=places.end]
                .iter()
                .fold(f32::MIN, |lowest, &bed| lowest.at_least(bed));
            let own = beds[places].iter().fold(f32::MIN, |lowest, &bed| lowest.at_least(bed));
            let bottom =
                to_units(channel.datum + lowest.at_most(own + channel.width)).max(top + A_PX);
            IRect {
                left: channel.x_of(columns.start as f64),
                top,
                right: channel.x_of(columns.end as f64),
                bottom,
            }
        });
        channel.slabs = Arc::new(slabs.collect());
        channel
            .slabs
            .iter()
            .for_each(|&slab| terrain.occupy(slab, Occupant::Channel(pool), &mut channel.entries));
    }

    /// Raises the slabs that a channel's liquid has come near the top of, and shows `note` each.
    pub fn make_headroom(&mut self, pool: u32, terrain: &mut Terrain, mut note: impl FnMut(IRect)) {
        let Some(channel) = self.get(pool).filter(|channel| channel.is_brimming) else { return };
        let slabs = self.cut(channel).zip(channel.slabs.iter()).map(|(columns, &slab)| {
            let wanted = self.top_over(channel, columns.clone());
            // Its neighbours are likely to be next, so they are raised with less cause.
            let top = if wanted + to_units(0.25 * HEADROOM) < slab.top {
                wanted - to_units(0.5 * HEADROOM)
            } else {
                slab.top
            };
            (top != slab.top).then(|| note(IRect { top, ..slab }));
            (columns, top)
        });
        self.set_slabs(pool, slabs.collect(), terrain);
        self.all.get_mut(pool).into_iter().for_each(|channel| channel.is_brimming = false);
    }
}
