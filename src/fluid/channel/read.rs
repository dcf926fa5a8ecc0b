//! A channel's surface and bed at an x.

use super::kernel::CLIFF_PX;
use super::{BLOCK_COLUMNS, Channel, Channels};
use crate::base::math::{Origin, Xy, to_px};
use crate::base::simd::{Lanes, Quads, Record, to_quads, zeroed};
use crate::fluid::ripple::ColumnMap;
use crate::fluid::swell::{Heave, Orbit};

/// A slab of a channel has no level of its own, and takes one this many px under its top. So its surface is free.
pub(crate) const FREE_BY: f32 = 0.5;

/// One column of a channel. See [`World::channel_columns_into`](crate::World::channel_columns_into).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ChannelColumn {
    /// Of its middle, in px.
    pub x: f32,
    /// The y of the ground under it, in px.
    pub bed: f32,
    /// In px.
    pub depth: f32,
    /// Rightwards, in px/s.
    pub speed: f32,
}

impl Channel {
    pub(super) fn map(&self) -> Quads<1> {
        to_quads(ColumnMap::new(
            self.start as u32,
            self.ends[0],
            1.0 / self.width,
            self.columns as u32,
        ))
    }
}

/// The columns that a map leads to, for one body or for one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct ChannelView<'a, L: Lanes = f32> {
    pub channels: &'a Channels,
    pub map: ColumnMap<L>,
}

impl<L: Lanes> ChannelView<'_, L> {
    /// Which lanes have a channel.
    #[cfg_attr(optimised, inline(always))]
    pub fn is_there(&self) -> L::Mask {
        self.map.per_px.is_positive()
    }

    /// The surface over `x`, in shape units, as a swell on the channel's datum.
    #[cfg_attr(optimised, inline(always))]
    pub fn heave(&self, x: L::Ints) -> Heave<L> {
        let (zero, [heights, across, down]) =
            (self.map.per_px.splat(0.0), &self.channels.water.surface);
        let spot = self.map.locate(x, zero);
        let [first, next] = L::pairs_at(zero, heights, &spot.index);
        let (slope, speed) = (
            ((next - first) * self.map.per_px).only(self.map.column(x, zero).less(self.map.last)),
            spot.read(across),
        );
        // Liquid on the surface goes along it.
        let velocity = Xy::new(speed, spot.read(down) + speed * slope.within(-1.0, 1.0));
        Heave {
            offset: first + (next - first) * spot.share,
            slope,
            orbit: Orbit { velocity, ..zeroed(zero) },
        }
    }
}

impl ChannelView<'_> {
    /// The bed under `x`, from the datum. At a cliff it is the lower side.
    pub fn bed(&self, x: i32) -> f32 {
        let (spot, beds) = (self.map.locate(x, 0.0), &self.channels.ground.beds);
        let [first, next] = f32::pairs_at(0.0, beds, &spot.index);
        if (next - first).abs() < CLIFF_PX.at_most(2.0 / self.map.per_px) {
            spot.read(beds)
        } else {
            first.at_least(next)
        }
    }
}

impl Channels {
    /// By one more than the index of a pool. They may stop short of the last pool.
    #[inline]
    pub fn maps(&self) -> &[Quads<1>] {
        &self.ground.maps
    }

    #[inline]
    pub fn view(&self, pool: u32) -> Option<ChannelView<'_>> {
        let view = ChannelView {
            channels: self,
            map: Record::read(self.maps().get(pool as usize + 1)?, 0),
        };
        view.is_there().then_some(view)
    }

    /// The y of a channel's surface at `x`, which where it is dry is that of its bed; and of its bed. All are in shape units.
    pub fn span_at(&self, pool: u32, x: i32) -> Option<[i32; 2]> {
        let (view, datum) = (self.view(pool)?, self.get(pool)?.datum);
        Some(
            [view.heave(x).offset.at_most(view.bed(x)), view.bed(x)]
                .map(|y| Origin::default().x_units(datum + y)),
        )
    }

    /// Whether every column that can be read from `left` to `right` is asleep.
    pub fn is_calm(&self, channel: &Channel, [left, right]: [i32; 2]) -> bool {
        let block = |column: usize| channel.first_block + column / BLOCK_COLUMNS;
        let blocks =
            block(channel.column_at(left).saturating_sub(1))..=block(channel.column_at(right) + 1);
        self.water.blocks[blocks].iter().all(|block| !block.is_awake)
    }

    pub fn column(&self, channel: &Channel, column: usize) -> ChannelColumn {
        let at = channel.start + column;
        ChannelColumn {
            x: to_px(channel.x_of(column as f64 + 0.5)),
            bed: channel.datum + self.ground.beds[at],
            depth: (f64::from(self.water.depths[at]) / channel.per_px) as f32,
            speed: self.water.surface[1][at],
        }
    }
}
