//! Sources, forces and wave makers in channels. Each acts on the columns that its footprint reaches.

use std::ops::Range;

use crate::base::math::{Xy, to_units};
use crate::base::simd::Lanes;
use crate::fluid::channel::{Channel, ChannelColumn};
use crate::fluid::footprint::Footprint;
use crate::fluid::pool::RippleWriter;
use crate::hydraulics::editor::FluidEditor;
use crate::hydraulics::feature::Feature;
use crate::hydraulics::force::{ForceDef, ForceMode};
use crate::hydraulics::ledger::Ledger;
use crate::hydraulics::source::{SourceDef, SourceMode};
use crate::hydraulics::wave_maker::WaveMakerDef;

/// Those that a footprint reaches, and `more` px on each side.
fn columns_of(footprint: &Footprint, channel: &Channel, more: f32) -> Range<usize> {
    match footprint.is_whole_pool() {
        true => 0..channel.columns,
        false => channel.within(to_units(footprint.center[0]), footprint.reach().x + more),
    }
}

/// How strongly a footprint acts on a column, at the point of its liquid that is nearest to its centre.
fn weight_in(footprint: &Footprint) -> impl Fn(&ChannelColumn) -> f32 {
    let falloff = footprint.falloff();
    move |column| {
        falloff.weight(Xy::new(
            column.x,
            falloff.centre.y.between(column.bed - column.depth, column.bed),
        ))
    }
}

impl Feature<SourceDef> {
    /// Moves up to `due` ledger units.
    pub(in crate::hydraulics) fn act_in_channel(
        &mut self,
        due: i64,
        ledger: &mut Ledger,
        editor: &mut FluidEditor,
    ) {
        let (pool, SourceDef { placement, mode, velocity, offset, response, .. }) =
            (self.pool.index(), self.def);
        let Some(channel) = editor.channels.get(pool).cloned() else { return };
        let (footprint, weather) = (&placement.footprint, editor.weather());
        let (columns, falloff) = (columns_of(footprint, &channel, 0.0), footprint.falloff());
        // A footprint that is narrower than a column still has one.
        let across = |column: &ChannelColumn| {
            falloff.weight(Xy::new(column.x, falloff.centre.y)).at_least(1e-3)
        };
        let intake = if footprint.is_whole_pool() {
            f32::MAX
        } else {
            footprint.center[1] + footprint.reach().y
        };
        let share = response / (weather.tick_rate as f32 + response);
        // The px that it would add to a column, or take.
        let wish = |column: &ChannelColumn| {
            across(column)
                * match mode {
                    SourceMode::Add => 1.0,
                    SourceMode::Remove => {
                        -(intake - (column.bed - column.depth)).within(0.0, column.depth)
                    }
                    SourceMode::Relax => {
                        let gap = (column.bed - (channel.rest(column) + offset)).at_least(0.0)
                            - column.depth;
                        (share * gap).only(gap.abs() > 0.01)
                    }
                }
        };
        let (mut moved, speed) = (0, (velocity != [0.0; 2]).then_some(velocity[0]));
        for sign in [1.0, -1.0] {
            let weight = |column: &ChannelColumn| (sign * wish(column)).at_least(0.0);
            let wished: f64 = columns
                .clone()
                .map(|column| f64::from(weight(&editor.channels.column(&channel, column))))
                .sum();
            let wished = if mode == SourceMode::Add && sign > 0.0 {
                due
            } else {
                (wished * channel.units_a_px()) as i64
            };
            let added = editor.channels.add(
                (pool, columns.clone()),
                (sign as i64 * wished.min(due - moved), speed),
                weight,
                weather,
            );
            if added != 0 {
                editor.note_removal(pool, added);
                editor.pools.fills[pool as usize].volume += added;
                ledger.record(added);
                moved += added.abs();
            }
        }
        if mode == SourceMode::Add && moved > 0 && !footprint.is_whole_pool() {
            editor.pour_from(pool, footprint.center, pool, moved);
        }
        self.acted += u64::from(moved != 0 || mode == SourceMode::Relax || due == 0);
        self.moved = self.moved.saturating_add(moved);
    }
}

impl Feature<ForceDef> {
    /// A channel's liquid moves only along it, so that is the part of a force which counts.
    pub(in crate::hydraulics) fn act_in_channel(&self, editor: &mut FluidEditor) {
        let (pool, ForceDef { placement, mode, response }) = (self.pool.index(), self.def);
        let Some(columns) =
            editor.channels.get(pool).map(|channel| columns_of(&placement.footprint, channel, 0.0))
        else {
            return;
        };
        let (weight, rate) = (weight_in(&placement.footprint), editor.tick_rate as f32);
        let change = |face: &ChannelColumn| match mode {
            ForceMode::Directional { acceleration } => acceleration[0] / rate,
            ForceMode::Radial { acceleration } => {
                acceleration / rate * (face.x - placement.footprint.center[0]).within(-1.0, 1.0)
            }
            ForceMode::Current { velocity } => {
                (velocity[0] - face.speed) * response / (rate + response)
            }
            ForceMode::Vortex { .. } => 0.0,
        };
        editor.channels.push(
            (pool, columns),
            |face| face.speed + change(face) * weight(face),
            editor.weather(),
        );
    }
}

impl Feature<WaveMakerDef> {
    /// `height` is that of its wave at an x from its centre, and `pull` the share of the way that a substep goes.
    pub(in crate::hydraulics) fn drive_channel(
        &self,
        (height, pull): (impl Fn(f32) -> f32, f32),
        ripples: &mut RippleWriter,
    ) {
        let (pool, footprint) = (self.pool.index(), &self.def.placement.footprint);
        let Some(channel) = ripples.channels.get(pool) else { return };
        let columns = [0.0, self.def.wavelength.at_least(footprint.size[0])]
            .map(|more| columns_of(footprint, channel, more));
        let weight = weight_in(footprint);
        let target = |column: &ChannelColumn| {
            [height(column.x - footprint.center[0]), pull * weight(column)]
        };
        ripples.channels.pull(pool, columns, (target, self.def.direction), ripples.weather);
    }
}
