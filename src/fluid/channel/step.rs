//! One tick of all channels: substeps for the blocks that are awake, what passes their ends, and sleep.

use std::ops::Range;

use super::def::ChannelEnd;
use super::kernel::{COURANT, Summary, Surfaces, Terms};
use super::task::{Beyond, ROUND, Stretch, TASK_BLOCKS, Task};
use super::{BLOCK_COLUMNS, Block, Channel, Channels, Ground, Water};
use crate::base::limits::CHANNEL_DEPTH;
use crate::base::math::{IRect, VOLUME_UNITS};
use crate::base::parallel::Workers;
use crate::base::simd::{Engine, Lanes};

/// The most substeps in a second, however fast its waves are.
const MOST_SUBSTEPS: u32 = 960;
/// Waves that are this many px from crest to trough are flattened when their block falls asleep.
const LAST_WAVES: Range<f32> = 1.0 / 256.0..0.25;

/// What all channels share.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Weather {
    pub engine: Engine,
    pub gravity: f32,
    pub tick_rate: u32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Scratch {
    /// In the order of their places.
    tasks: Vec<Task>,

    /// The index of each channel's pool that has passed anything, and the ledger units that came in at each end.
    pub gains: Vec<(u32, [i64; 2])>,
    pub pools: Vec<u32>,
}

impl Channel {
    fn terms(&self, Weather { gravity, tick_rate, .. }: Weather) -> Terms {
        let (dt, per_px) = (1.0 / (tick_rate * self.substeps) as f32, self.per_px as f32);
        let ratio = dt / self.width;
        Terms {
            ratio,
            pull: gravity * ratio / per_px,
            most_pull: COURANT * COURANT / ratio,
            damping: 1.0 + self.def.damping * dt,
            friction: self.def.friction * dt * per_px,
            per_px,
            deepest: CHANNEL_DEPTH * per_px,
            px_a_count: (1.0 / self.per_px) as f32,
            substeps_a_second: (tick_rate * self.substeps) as f32,
            gravity,
        }
    }

    /// Whether liquid passes one of its ends of its own accord.
    pub fn is_open(&self, end: usize) -> bool {
        [self.def.left, self.def.right][end] == ChannelEnd::Open
            && (end == 1 || self.def.inflow == 0.0)
    }

    /// The counts that come in on a tick. Rounding never accumulates.
    fn inflow(&self, tick: u64, tick_rate: u32) -> i64 {
        let a_second = (f64::from(self.def.inflow) * VOLUME_UNITS) as i128;
        let by = |tick: u64| {
            (a_second * i128::from(tick) / i128::from(tick_rate) / i128::from(self.quantum)) as i64
        };
        by(tick + 1).wrapping_sub(by(tick))
    }
}

impl Channels {
    /// Tells a channel how many px of a pool stand against one of its ends, if that has the `volume` to stand it.
    pub fn set_tail(
        &mut self,
        pool: u32,
        end: usize,
        (depth, volume): (f32, i64),
        weather: Weather,
    ) {
        let Some(channel) = self.all.get(pool) else { return };
        let counts = channel.counts(depth.within(0.0, CHANNEL_DEPTH));
        // No substep draws more than half a column, so both ends cannot empty the pool.
        let most = volume / i64::from(MOST_SUBSTEPS.div_ceil(weather.tick_rate)) / channel.quantum;
        let (tail, column) = (counts.min(most.max(0)) as i32, [0, channel.columns - 1][end]);
        let is_awake = self.water.blocks
            [channel.first_block + [0, channel.columns][end] / BLOCK_COLUMNS]
            .is_awake;
        let change = i64::from(tail - channel.tails[end]).abs();
        if change > if is_awake { 0 } else { channel.counts(1.0 / 16.0) } {
            self.water.depths[[channel.start - 1, channel.start + channel.columns][end]] = tail;
            self.all.get_mut(pool).into_iter().for_each(|channel| channel.tails[end] = tail);
            if is_awake {
                self.publish(pool, column..column + 1, weather)
            } else {
                self.rouse(pool, column..column + 1, weather)
            }
        }
    }

    /// Wakes some columns that have been changed, with those that they could reach.
    pub(super) fn rouse(&mut self, pool: u32, columns: Range<usize>, weather: Weather) {
        let Some(channel) = self.all.get(pool) else { return };
        let blocks = channel.first_block + columns.start / BLOCK_COLUMNS
            ..=channel.first_block + columns.end / BLOCK_COLUMNS;
        for block in (*blocks.start()).saturating_sub(1).max(channel.first_block)
            ..(blocks.end() + 2).min(channel.blocks().end)
        {
            self.water.blocks[block].quiet_ticks *= u16::from(!blocks.contains(&block));
            wake(
                channel,
                block,
                &mut self.water.blocks,
                (&mut self.awake_columns, &mut self.woken),
            );
        }
        self.publish(pool, columns, weather);
    }

    /// Brings up to date what is read of some columns, and of those beside them.
    pub(super) fn publish(&mut self, pool: u32, columns: Range<usize>, weather: Weather) {
        let Some(channel) = self.all.get_mut(pool) else { return };
        let block_of = |column: usize| channel.first_block + column / BLOCK_COLUMNS;
        let blocks = block_of(columns.start.saturating_sub(1))
            ..block_of(columns.end.min(channel.columns)) + 1;
        let summary = summarise(channel, blocks, (&self.ground, &mut self.water), weather);
        (channel.fastest, channel.is_brimming) =
            (channel.fastest.at_least(summary.fastest), channel.is_brimming | summary.is_brimming);
    }

    /// The step that begins at `tick`.
    pub fn step(
        &mut self,
        (tick, may_sleep): (u64, bool),
        weather: Weather,
        workers: &Workers,
        scratch: &mut Scratch,
    ) {
        if self.awake_columns == 0 && may_sleep {
            return;
        }
        self.list_tasks((tick, may_sleep), weather, scratch);
        let (Scratch { tasks, gains, .. }, water, ground) =
            (scratch, &mut *self.water, &*self.ground);
        for first in
            (0..tasks.iter().map(|task| task.substeps).max().unwrap_or(0)).step_by(ROUND as usize)
        {
            tasks
                .iter_mut()
                .filter(|task| first < task.substeps)
                .for_each(|task| task.take_halos(water));
            let all = Stretch {
                first: 0,
                depths: &mut water.depths,
                faces: [&mut water.velocities, &mut water.fluxes],
                surface: water.surface.each_mut().map(Vec::as_mut_slice),
            };
            all.share_out(tasks, workers, &|task, own| {
                if first < task.substeps {
                    task.run(first, own, ground, weather.engine)
                }
            });
        }
        for Task { pool, passed, .. } in tasks.iter().filter(|task| task.passed != [0; 2]) {
            gains.extend(self.all.get(*pool).map(|channel| {
                (*pool, [passed[0] * channel.quantum, -passed[1] * channel.quantum])
            }));
        }
        gains.sort_unstable();
        for own in tasks.chunk_by(|a, b| a.pool == b.pool) {
            self.listen(own, may_sleep, weather);
        }
    }

    fn list_tasks(
        &mut self,
        (tick, may_sleep): (u64, bool),
        weather: Weather,
        Scratch { tasks, .. }: &mut Scratch,
    ) {
        tasks.clear();
        for (pool, channel) in self.all.unordered_mut() {
            for block in channel.blocks().filter(|_| !may_sleep) {
                wake(
                    channel,
                    block,
                    &mut self.water.blocks,
                    (&mut self.awake_columns, &mut self.woken),
                );
            }
            let (blocks, mut first) = (&self.water.blocks[channel.blocks()], channel.first_block);
            if blocks.iter().any(|block| block.is_awake) {
                let needed =
                    channel.fastest / (0.95 * COURANT * channel.width * weather.tick_rate as f32);
                channel.substeps =
                    (needed.ceil() as u32).clamp(1, MOST_SUBSTEPS.div_ceil(weather.tick_rate));
            }
            for run in blocks.chunk_by(|a, b| a.is_awake == b.is_awake) {
                let end = first + run.len();
                for from in (first..end).step_by(TASK_BLOCKS).filter(|_| run[0].is_awake) {
                    let to = end.min(from + TASK_BLOCKS);
                    let beyond =
                        [(from, first, channel.first_block), (to, end, channel.blocks().end)].map(
                            |(own, of_run, of_channel)| match own {
                                _ if own == of_channel => Beyond::Nothing,
                                _ if own == of_run => Beyond::Asleep,
                                _ => Beyond::Awake,
                            },
                        );
                    tasks.push(Task {
                        pool,
                        places: channel.span(from..to),
                        beyond,
                        last: channel.start + channel.columns,
                        is_open: [0, 1].map(|end| channel.is_open(end)),
                        inflow: if beyond[0] == Beyond::Nothing {
                            channel.inflow(tick, weather.tick_rate)
                        } else {
                            0
                        },
                        substeps: channel.substeps,
                        terms: channel.terms(weather),
                        passed: [0; 2],
                        halos: Default::default(),
                        summaries: Default::default(),
                    });
                }
                first = end;
            }
        }
        tasks.sort_unstable_by_key(|task| task.places.start);
    }

    /// Takes in what one channel's `tasks` found. A block stays awake until it and its neighbours have been quiet for a second.
    fn listen(&mut self, tasks: &[Task], may_sleep: bool, weather: Weather) {
        let Some(channel) = self.all.get_mut(tasks[0].pool) else { return };
        let (water, second, blocks) =
            (&mut *self.water, weather.tick_rate as u16, channel.blocks());
        channel.fastest = 0.0;
        for task in tasks {
            for (place, summary) in task.places.clone().step_by(BLOCK_COLUMNS).zip(task.summaries) {
                let is_loud = summary.is_loud || place == channel.start && channel.def.inflow > 0.0;
                let quiet_ticks = &mut water.blocks
                    [blocks.start + (place - channel.start) / BLOCK_COLUMNS]
                    .quiet_ticks;
                *quiet_ticks = if is_loud { 0 } else { second.min(*quiet_ticks + 1) };
                channel.fastest = channel.fastest.at_least(summary.fastest);
                channel.is_brimming |= summary.is_brimming;
            }
        }
        for block in blocks.clone() {
            let near = block.saturating_sub(1).max(blocks.start)..(block + 2).min(blocks.end);
            let is_wanted = water.blocks[near.clone()].iter().any(|near| near.quiet_ticks < second);
            let (places, is_awake) = (channel.span(block..block + 1), water.blocks[block].is_awake);
            if is_wanted {
                wake(channel, block, &mut water.blocks, (&mut self.awake_columns, &mut self.woken));
            } else if is_awake && may_sleep {
                (water.blocks[block].is_awake, self.awake_columns) =
                    (false, self.awake_columns - places.len());
                [&mut water.velocities, &mut water.fluxes]
                    .into_iter()
                    .for_each(|array| array[places.clone()].fill(0.0));
                let columns = places.start..places.end.min(channel.start + channel.columns);
                flatten(channel, &self.ground.beds[columns.clone()], &mut water.depths[columns]);
                summarise(channel, near, (&self.ground, water), weather);
            } else if !is_awake && water.blocks[near].iter().any(|near| near.is_awake) {
                // A dry column is read in line with the liquid beside it.
                summarise(channel, block..block + 1, (&self.ground, water), weather);
            }
        }
    }
}

fn wake(
    channel: &Channel,
    block: usize,
    blocks: &mut [Block],
    (awake_columns, woken): (&mut usize, &mut Vec<IRect>),
) {
    if !std::mem::replace(&mut blocks[block].is_awake, true) {
        let places = channel.span(block..block + 1);
        let [left, right] =
            [places.start, places.end].map(|place| channel.x_of((place - channel.start) as f64));
        let first = channel.slabs.partition_point(|slab| slab.right < left);
        let slabs = channel.slabs[first..].iter().take_while(|slab| slab.left <= right);
        woken.extend(slabs.map(|slab| IRect {
            left: slab.left.max(left - 1),
            right: slab.right.min(right + 1),
            ..*slab
        }));
        *awake_columns += places.len();
    }
}

/// Shares out the last waves of each wet stretch. If they stood still, a ball would roll down them for minutes.
fn flatten(channel: &Channel, mut beds: &[f32], depths: &mut [i32]) {
    let flattened = channel.counts(LAST_WAVES.start)..channel.counts(LAST_WAVES.end);
    let is_wet = |&depth: &i32| flattened.end < depth.into();
    for stretch in depths.chunk_by_mut(|a, b| is_wet(a) && is_wet(b)) {
        let own;
        (own, beds) = beds.split_at(stretch.len());
        let floors = own.iter().map(|&bed| channel.counts(bed));
        let heights = stretch.iter().zip(floors.clone()).map(|(&depth, y)| i64::from(depth) - y);
        let spread = heights.clone().max().unwrap_or(0) - heights.clone().min().unwrap_or(0);
        if flattened.contains(&spread) {
            let (total, count) = (heights.sum::<i64>(), stretch.len() as i64);
            // These shares add up to the total.
            for ((depth, y), nth) in stretch.iter_mut().zip(floors).zip(0..) {
                *depth = ((total + nth).div_euclid(count) + y) as i32;
            }
        }
    }
}

/// Works out afresh what is read of some `blocks`.
fn summarise(
    channel: &Channel,
    blocks: Range<usize>,
    (ground, water): (&Ground, &mut Water),
    weather: Weather,
) -> Summary {
    blocks.fold(Summary::default(), |all, block| {
        let (places, mut own) = (channel.span(block..block + 1), [all]);
        let around = places.start - 1..places.end + 1;
        weather.engine.run(Surfaces {
            terms: channel.terms(weather),
            beds: &ground.beds[around.clone()],
            brims: &ground.brims[around.clone()],
            depths: &water.depths[around.clone()],
            velocities: &water.velocities[around.clone()],
            fluxes: &water.fluxes[around],
            out: water.surface.each_mut().map(|array| &mut array[places.clone()]),
            summaries: &mut own,
        });
        Summary {
            is_loud: all.is_loud | own[0].is_loud,
            is_brimming: all.is_brimming | own[0].is_brimming,
            fastest: all.fastest.at_least(own[0].fastest),
        }
    })
}
