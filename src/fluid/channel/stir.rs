//! Changing a channel's columns from outside: volume for sources and falls, and momentum for all else.

use std::ops::Range;

use super::def::height_at;
use super::kernel::FILM_PX;
use super::read::ChannelColumn;
use super::step::Weather;
use super::{Channel, Channels};
use crate::base::limits::{CHANNEL_DEPTH, SPEED};
use crate::base::math::{to_px, to_units};
use crate::base::simd::Lanes;

/// What falls into a channel is spread over this many px on each side.
const SPLAT: f32 = 8.0;

impl Channel {
    /// The columns within `radius` px of an x. There is at least one.
    pub fn within(&self, x: i32, radius: f32) -> Range<usize> {
        let reach = to_units(
            radius.at_most(to_px(self.ends[1] - self.ends[0]) + to_px(x - self.ends[0]).abs()),
        );
        self.column_at(x - reach)..self.column_at(x + reach) + 1
    }

    /// The y of its surface at the start, or of its bed where it had none.
    pub fn rest(&self, column: &ChannelColumn) -> f32 {
        height_at(&self.def.surface, column.x).unwrap_or(column.bed)
    }

    /// The ledger units in a px of depth, over one column.
    pub fn units_a_px(&self) -> f64 {
        self.per_px * self.quantum as f64
    }
}

impl Channels {
    /// Adds `volume` ledger units to some `columns`, or takes them if it is negative, in proportion to their
    /// `weight`s. What it adds moves at `speed`. Returns how much there was room for, or was there to take.
    pub fn add(
        &mut self,
        (pool, columns): (u32, Range<usize>),
        (volume, speed): (i64, Option<f32>),
        weight: impl Fn(&ChannelColumn) -> f32,
        weather: Weather,
    ) -> i64 {
        let Some(channel) = self.get(pool).cloned().filter(|_| volume != 0) else { return 0 };
        let mut weights: f64 =
            columns.clone().map(|column| f64::from(weight(&self.column(&channel, column)))).sum();
        let whole = channel.residue + volume;
        let (mut due, mut moved) = (whole.div_euclid(channel.quantum), 0);
        for column in columns.clone() {
            let (own, at) =
                (f64::from(weight(&self.column(&channel, column))), channel.start + column);
            let share = if own > 0.0 && own >= 0.999_999 * weights {
                due
            } else {
                (due as f64 * own / weights.max(1e-30)) as i64
            };
            let depth = i64::from(self.water.depths[at]);
            let share = share.clamp(-depth, (channel.counts(CHANNEL_DEPTH) - depth).max(0));
            self.water.depths[at] += share as i32;
            (weights, due, moved) = (weights - own, due - share, moved + share);
            if let Some(speed) = speed.filter(|_| share > 0 && column > 0) {
                let velocity = &mut self.water.velocities[at];
                *velocity += (speed - *velocity) * (share as f32 / (depth + share) as f32);
            }
        }
        // What is less than a count waits for more, unless there is no room at all.
        let residue = if due == 0 { whole.rem_euclid(channel.quantum) } else { channel.residue };
        self.all.get_mut(pool).into_iter().for_each(|channel| channel.residue = residue);
        if moved != 0 {
            self.rouse(pool, columns, weather);
        }
        moved * channel.quantum + residue - channel.residue
    }

    /// The same around an x, for what falls in or is scooped out.
    pub fn add_at(&mut self, pool: u32, x: i32, volume: i64, weather: Weather) -> i64 {
        let Some(channel) = self.get(pool) else { return 0 };
        // A great deal at once lands as a heap, and not as a spike.
        let radius =
            SPLAT.at_least((volume.abs() as f64 / crate::base::math::VOLUME_UNITS).sqrt() as f32);
        let weight = |column: &ChannelColumn| if volume > 0 { 1.0 } else { column.depth };
        self.add((pool, channel.within(x, radius)), (volume, None), weight, weather)
    }

    /// Lets `change` give a new speed to the face on the left of each of some `columns` that is wet.
    pub fn push(
        &mut self,
        (pool, columns): (u32, Range<usize>),
        change: impl Fn(&ChannelColumn) -> f32,
        weather: Weather,
    ) {
        let Some(channel) = self.all.get(pool) else { return };
        let mut has_changed = false;
        for column in columns.start.max(1)..columns.end {
            let ([before, own], at) = (
                [column - 1, column].map(|column| self.column(channel, column)),
                channel.start + column,
            );
            let face = ChannelColumn {
                x: before.x.midpoint(own.x),
                bed: before.bed.at_most(own.bed),
                depth: before.depth.at_most(own.depth),
                speed: self.water.velocities[at],
            };
            let speed =
                if face.depth > FILM_PX { change(&face).within(-SPEED, SPEED) } else { face.speed };
            if (speed - face.speed).abs() > 1e-6 {
                (self.water.velocities[at], has_changed) = (speed, true);
            }
        }
        if has_changed {
            self.rouse(pool, columns, weather);
        }
    }

    /// That of something which drives the surface `down` within `radius` px of an x, and the liquid `across`.
    /// Both are in px/s, and it is `draught` px deep.
    pub fn strike(
        &mut self,
        pool: u32,
        (x, radius): (i32, f32),
        ([down, across], draught): ([f32; 2], f32),
        weather: Weather,
    ) {
        let Some(columns) = self.get(pool).map(|channel| channel.within(x, radius)) else { return };
        let change = |face: &ChannelColumn| {
            let aside = ((face.x - to_px(x)) / radius).within(-1.0, 1.0);
            let (near, wave) = (1.0 - aside.abs(), (weather.gravity * face.depth).sqrt());
            // What is pushed down must go aside: h ∂u/∂x = down.
            let spread =
                (down * radius * aside * near / face.depth).within(-0.5 * wave, 0.5 * wave);
            face.speed + spread + across * near * (draught / face.depth).at_most(1.0)
        };
        self.push((pool, columns), change, weather);
    }

    /// Pulls the surface of some `columns` towards a wave. `target` gives its height over the mean at an x, and the share
    /// of the way to go. It travels the `way` given. The liquid for it comes from all the columns `around` those.
    pub fn pull(
        &mut self,
        pool: u32,
        [columns, around]: [Range<usize>; 2],
        (target, way): (impl Fn(&ChannelColumn) -> [f32; 2], f32),
        weather: Weather,
    ) {
        let Some(channel) = self.get(pool).cloned() else { return };
        let wet = around
            .clone()
            .map(|column| self.column(&channel, column))
            .filter(|column| column.depth > 1.0);
        let Some(mean) = Mean::of(wet) else { return };
        let rise = |column: &ChannelColumn| {
            let [height, share] = target(column);
            (share * (column.bed - column.depth - (mean.surface_at(column.x) - height)))
                .within(-0.5 * column.depth, column.depth)
        };
        let mut raised = 0;
        for column in columns.clone() {
            let (at, found) = (channel.start + column, self.column(&channel, column));
            let counts = channel
                .counts(rise(&found).at_most(CHANNEL_DEPTH - found.depth))
                .max(-i64::from(self.water.depths[at]));
            self.water.depths[at] += counts as i32;
            raised += counts;
        }
        let mut held: i64 =
            around.clone().map(|column| i64::from(self.water.depths[channel.start + column])).sum();
        for at in around.clone().map(|column| channel.start + column) {
            let depth = i64::from(self.water.depths[at]);
            let share = (i128::from(raised) * i128::from(depth) / i128::from(held.max(1))) as i64;
            self.water.depths[at] -= share as i32;
            (raised, held) = (raised - share, held - depth);
        }
        self.rouse(pool, around, weather);
        // In a wave that travels, u = η √(g / h).
        let speed = |face: &ChannelColumn| {
            let [height, share] = target(face);
            let wanted = mean.speed
                + way
                    * height.within(-face.depth, face.depth)
                    * (weather.gravity / face.depth).sqrt();
            face.speed + (wanted - face.speed) * share * way.abs()
        };
        self.push((pool, columns), speed, weather);
    }
}

/// The straight line that best fits a surface, and the mean speed under it.
struct Mean {
    point: [f32; 2],
    slope: f32,
    speed: f32,
}

impl Mean {
    fn of(columns: impl Iterator<Item = ChannelColumn>) -> Option<Self> {
        let (mut sums, mut first) = ([0.0_f64; 6], None);
        for column in columns {
            let [left, top] = *first.get_or_insert([column.x, column.bed - column.depth]);
            let [x, y] = [column.x - left, column.bed - column.depth - top].map(f64::from);
            sums.iter_mut()
                .zip([1.0, x, y, x * x, x * y, column.speed.into()])
                .for_each(|(sum, term)| *sum += term);
        }
        let ([left, top], [_, x, y, xx, xy, speed]) = (first?, sums.map(|sum| sum / sums[0]));
        let slope = (xy - x * y) / (xx - x * x).max(1e-6);
        Some(Self {
            point: [left + x as f32, top + y as f32],
            slope: slope as f32,
            speed: speed as f32,
        })
    }

    fn surface_at(&self, x: f32) -> f32 {
        self.point[1] + self.slope * (x - self.point[0])
    }
}
