//! Channels among all else: their ends, their ground and the ledger. `features` has what acts on them.

mod features;

use super::Hydraulics;
use super::editor::FluidEditor;
use crate::base::math::{IRect, UNITS, fall_speed, to_px, to_units};
use crate::base::parallel::Workers;
use crate::base::simd::Lanes;
use crate::base::{PoolId, SolidId};
use crate::fluid::channel::{Channel, ChannelDef, Scratch};
use crate::fluid::pool::{ChannelPlan, Hold};
use crate::fluid::stream::Start;
use crate::fluid::swell::Clock;
use crate::terrain::{Occupant, SolidPlan};

impl Hydraulics {
    /// Its `solids` are in the world already.
    pub(super) fn add_channel(
        &mut self,
        plan: ChannelPlan,
        solids: Vec<SolidId>,
        clock: Clock,
        editor: &mut FluidEditor,
    ) -> PoolId {
        let (draft, body, weather) = (plan.pool(), editor.pools.table.next_id(), editor.weather());
        let datum = to_px(draft.shape.rest);
        let id = editor.pools.insert(draft, body, clock, editor.terrain, editor.ripples);
        let volume = editor.channels.insert(id.index(), (plan.def, datum), editor.terrain, weather);
        editor.channels.set_solids(id.index(), solids);
        editor.pools.fills[id.index() as usize].volume = volume;
        self.register(id.index(), volume, editor.pools);
        editor.note_pool(id.index());
        id
    }

    /// Gives a channel a new bed, and the ground that goes with it. The old ground has gone.
    pub fn relay_channel(&mut self, pool: u32, def: ChannelDef, editor: &mut FluidEditor) {
        let (solids, weather) = (
            Vec::from_iter(SolidPlan::all_sound(def.solids()).map(|solid| editor.add_solid(solid))),
            editor.weather(),
        );
        editor.channels.set_solids(pool, solids);
        editor.channels.set_def(pool, def, weather);
        editor.channels.relay(pool, editor.terrain, weather);
        editor.note_pool(pool);
    }

    /// Has the beds in `area` follow ground that has been dug there, or else filled.
    pub(super) fn follow_ground(area: IRect, is_dug: bool, editor: &mut FluidEditor) {
        let (mut pools, weather) = (Vec::new(), editor.weather());
        if !editor.channels.is_empty() {
            editor.terrain.query(area.grown(2 * UNITS as i32), |_, occupant| {
                pools.extend(if let Occupant::Channel(pool) = occupant {
                    Some(pool)
                } else {
                    None
                });
            });
        }
        pools.sort_unstable();
        pools.dedup();
        for pool in pools {
            match is_dug {
                true => editor.channels.dig(pool, area, editor.terrain, weather),
                false => editor.channels.fill(pool, area, editor.terrain, weather),
            }
            editor.note_pool(pool);
        }
    }

    /// Takes up to `volume` from a channel around an x, and returns how much.
    pub fn scoop_channel(
        &mut self,
        pool: u32,
        x: i32,
        volume: i64,
        editor: &mut FluidEditor,
    ) -> i64 {
        let added = editor.add_to_channel(pool, x, -volume);
        self.ledger.record(added);
        -added
    }

    /// Adds liquid that the ledger has already to a pool, or to a channel at `x`.
    pub(super) fn land(&mut self, pool: u32, x: i32, volume: i64, editor: &mut FluidEditor) {
        if editor.pools.fill(pool).is_channel {
            self.ledger.record(editor.add_to_channel(pool, x, volume) - volume);
        } else {
            self.place_or_lose(pool, volume, editor);
        }
    }

    pub fn step_channels(
        &mut self,
        (may_sleep, workers): (bool, &Workers),
        scratch: &mut Scratch,
        editor: &mut FluidEditor,
    ) {
        let (weather, mut pools) = (editor.weather(), std::mem::take(&mut scratch.pools));
        editor.is_step = true;
        pools.extend(editor.channels.pools());
        for (&pool, end) in pools.iter().flat_map(|pool| [(pool, 0), (pool, 1)]) {
            let tail = tail_of(pool, end, editor)
                .map_or((0.0, 0), |(other, depth)| (depth, editor.pools.fill(other).volume));
            editor.channels.set_tail(pool, end, tail, weather);
        }
        editor.channels.step((editor.tick - 1, may_sleep), weather, workers, scratch);
        for (pool, gains) in scratch.gains.drain(..) {
            (0..2)
                .filter(|&end| gains[end] != 0)
                .for_each(|end| self.settle_end(pool, end, gains[end], editor));
        }
        for pool in pools.drain(..) {
            self.drain_holes(pool, editor);
            editor
                .channels
                .make_headroom(pool, editor.terrain, |slab| editor.changes.new_areas.push(slab));
        }
        scratch.pools = pools;
    }

    /// Books what a channel has gained through one end, or lost.
    fn settle_end(&mut self, pool: u32, end: usize, gain: i64, editor: &mut FluidEditor) {
        let Some(channel) = editor.channels.get(pool) else { return };
        let (is_open, mouth) = (channel.is_open(end), mouth_of(channel, end, editor));
        editor.pools.fills[pool as usize].volume += gain;
        match tail_of(pool, end, editor) {
            Some((other, _)) if gain < 0 => _ = self.place_or_lose(other, -gain, editor),
            Some((other, _)) => {
                // Others may have drawn on it too.
                let given = gain.min(editor.pools.fill(other).volume);
                self.ledger.record(gain - given);
                self.store_volume(other, editor.pools.fill(other).volume - given, editor);
                self.unsettle(other);
            }
            None if gain < 0 && is_open => self.let_fall(pool, mouth, -gain, editor),
            None => self.ledger.record(gain),
        }
    }

    fn let_fall(&mut self, pool: u32, point: [i32; 2], volume: i64, editor: &mut FluidEditor) {
        let hold = if editor.is_free { Hold::Free } else { Hold::Declared };
        self.let_out(
            Start::falling(point, editor.pools.table[pool].settings.liquid),
            volume,
            (pool, hold),
            editor,
        );
    }

    /// Each column with no ground under it lets liquid through by Torricelli's law.
    fn drain_holes(&mut self, pool: u32, editor: &mut FluidEditor) {
        let Some(channel) =
            editor.channels.get(pool).filter(|channel| !channel.holes.is_empty()).cloned()
        else {
            return;
        };
        for holes in channel.holes.chunk_by(|a, b| a + 1 == *b) {
            let (columns, weather) =
                (holes[0] as usize..holes[holes.len() - 1] as usize + 1, editor.weather());
            let drop = |depth: f32| {
                depth.at_most(fall_speed(weather.gravity, depth) / weather.tick_rate as f32)
            };
            let drops = columns
                .clone()
                .map(|column| f64::from(drop(editor.channels.column(&channel, column).depth)));
            let (due, middle) = (
                (drops.sum::<f64>() * channel.units_a_px()) as i64,
                editor.channels.column(&channel, columns.start + columns.len() / 2),
            );
            let taken = -editor.channels.add(
                (pool, columns),
                (-due, None),
                |column| drop(column.depth),
                weather,
            );
            if taken != 0 {
                editor.pools.fills[pool as usize].volume -= taken;
                self.let_fall(pool, [middle.x, middle.bed + 2.0].map(to_units), taken, editor);
            }
        }
    }
}

/// The cell just beyond one end of a channel's bed.
fn mouth_of(channel: &Channel, end: usize, editor: &FluidEditor) -> [i32; 2] {
    let bed = editor.channels.column(channel, [0, channel.columns - 1][end]).bed;
    [[channel.ends[0] - 1, channel.ends[1]][end], to_units(bed)]
}

/// The pool that stands against an open end of a channel, and how many px over the bed.
fn tail_of(pool: u32, end: usize, editor: &FluidEditor) -> Option<(u32, f32)> {
    let channel = editor.channels.get(pool).filter(|channel| channel.is_open(end))?;
    let ([x, y], pools, mut found) = (mouth_of(channel, end, editor), &editor.pools, None);
    // A bed may end on a pool's floor, or in a slope a little way into it.
    editor.terrain.query(
        IRect { top: y - to_units(channel.width), ..IRect::cell([x, y]) },
        |_, occupant| {
            if let Occupant::Pool(other) = occupant
                && pools.table[other].settings.liquid == pools.table[pool].settings.liquid
                && !pools.is_dry(other)
                && pools.fill(other).level_units() < y
            {
                found = found.into_iter().chain([(pools.fill(other).level_units(), other)]).min();
            }
        },
    );
    found.map(|(_, other)| (other, (f64::from(to_px(y)) - pools.fill(other).level) as f32))
}
