//! Sources: liquid added, removed, or held at a level.

use std::cmp::Reverse;

use glam::Vec2;

use super::feature::{Feature, FeatureDef, Features, Placement};
use super::hatches::HatchSearch;
use super::links::Links;
use super::network::Network;
use super::{FluidEditor, Ledger};
use crate::base::error::{each_within, ensure, in_range};
use crate::base::math::{EDGE, IRect, UNITS, VOLUME_UNITS, to_units};
use crate::base::{LiquidId, PoolId, Result, SourceId, limits};
use crate::fluid::flow::Pattern;
use crate::fluid::pool::Pools;
use crate::fluid::stream::Start;
use crate::terrain::{Slice, Terrain};

/// What a source does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SourceMode {
    /// A spring or a pipe. It stops when there is no room.
    Add,
    /// A drain. It takes what lies above the bottom of its footprint. Once its pool has no more, it
    /// goes on to any that were cut from the same liquid below it, and that its footprint reaches.
    Remove,
    /// Adds or removes to hold a level. In one pool, those of lower priority wait while it is on.
    Relax,
}
codec!(enum SourceMode { 0 => Add, 1 => Remove, 2 => Relax });

/// Something that changes a pool's volume.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// let pond = world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
/// let pump = world.add_source(SourceDef::remove(Placement::in_pool(pond), 6000.0))?;
/// (0..60).for_each(|_| world.step());
/// assert_eq!(world.pool(pond)?.level(), 110.0);
///
/// world.set_source(pump, world.source(pump)?.enabled(false))?;
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SourceDef {
    /// Where and when.
    pub placement: Placement,
    /// What it does.
    pub mode: SourceMode,
    /// In px² a second. For `Relax`, the most that it may move.
    pub rate: f32,
    /// It ends once it has moved exactly this many px².
    pub total: Option<f64>,
    /// The velocity of what it adds, in px/s, which the liquid takes on within its footprint.
    pub velocity: [f32; 2],
    /// For `Relax`: it holds the level this many px below the pool's rest surface.
    pub offset: f32,
    /// For `Relax`: about how many times a second it closes the gap. By default 2.
    pub response: f32,
    /// Makes it a spout: an `Add` that names no pool, and pours this at its footprint's centre, from where
    /// the liquid finds its own way. It is filled in for one that is over rock, and with
    /// [`free_liquid`](crate::WorldDef#structfield.free_liquid) for any that is not in liquid.
    pub liquid: Option<LiquidId>,
}
codec!(SourceDef { placement, mode, rate, total, velocity, offset, response; since 2: liquid });

impl SourceDef {
    /// Adds `rate` px² a second.
    pub fn add(placement: Placement, rate: f32) -> Self {
        Self {
            placement,
            mode: SourceMode::Add,
            rate,
            total: None,
            velocity: [0.0; 2],
            offset: 0.0,
            response: 2.0,
            liquid: None,
        }
    }

    /// Removes `rate` px² a second.
    pub fn remove(placement: Placement, rate: f32) -> Self {
        Self { mode: SourceMode::Remove, ..Self::add(placement, rate) }
    }

    /// Holds the level `offset` px below the rest surface, or above it if negative.
    pub fn relax(placement: Placement, offset: f32) -> Self {
        Self { mode: SourceMode::Relax, offset, ..Self::add(placement, 1e9) }
    }

    setters!(placement: Placement, rate: f32, total: impl Into<Option<f64>>, velocity: impl Into<[f32; 2]>, offset: f32, response: f32, liquid: impl Into<Option<LiquidId>>);
    enabled_setter!();
}

impl FeatureDef for SourceDef {
    type Id = SourceId;
    const RANK: u8 = 1;
    const ACTS_ABOARD: bool = true;

    fn placement(&self) -> &Placement {
        &self.placement
    }

    fn liquid_of_its_own(&self) -> Option<LiquidId> {
        self.liquid
    }

    fn situate(self, pools: &Pools, terrain: &Terrain, is_free: bool) -> Result<(Self, PoolId)> {
        let (found, footprint) =
            (self.placement.find_pool(pools, terrain), self.placement.footprint);
        let centre = IRect::cell(footprint.center.map(to_units));
        let level = found.as_ref().map_or(EDGE, |pool| pools.fill(pool.index()).level_units());
        // A channel takes liquid wherever it comes down.
        let is_over_a_channel =
            found.as_ref().is_ok_and(|pool| pools.fill(pool.index()).is_channel);
        let is_rock_in = |area: IRect| terrain.is_solid_in(area, Slice::holds_liquid);
        let is_in_the_air = self.mode == SourceMode::Add
            && self.placement.pool.is_none()
            && centre.top < level
            && !is_over_a_channel
            && !is_rock_in(centre);
        let is_over_rock = || {
            found.is_ok()
                && !footprint.is_whole_pool()
                && is_rock_in(IRect { bottom: level, ..centre })
        };
        if !(self.is_spout() || is_in_the_air && (is_free || is_over_rock())) {
            return found.map(|pool| (self, pool));
        }
        let below = found.map_or(LiquidId::WATER, |pool| pools.table[pool.index()].settings.liquid);
        Ok((self.liquid(self.liquid.unwrap_or(below)), PoolId::NONE))
    }

    fn check_own(&self) -> Result<()> {
        ensure(
            !self.is_spout() || self.mode == SourceMode::Add && self.placement.pool.is_none(),
            "only a source that adds, and names no pool, has a liquid of its own",
        )?;
        in_range("rate", self.rate, 0.0, 1e9)?;
        self.total.map_or(Ok(()), |total| in_range("total", total as f32, 0.0, 1e13))?;
        each_within("source velocity", self.velocity, limits::SPEED)?;
        in_range("offset", self.offset, -limits::EXTENT, limits::EXTENT)?;
        in_range("response", self.response, 0.01, 1000.0)
    }
}

impl Feature<SourceDef> {
    fn is_spent(&self, tick_rate: u32) -> bool {
        !self.has_time_left(tick_rate) || self.allowance() == 0
    }

    fn allowance(&self) -> i64 {
        self.def
            .total
            .map_or(i64::MAX, |total| ((total * VOLUME_UNITS).round() as i64 - self.moved).max(0))
    }

    /// The most that it may move on this tick. Rounding never accumulates.
    fn due(&self, tick_rate: u32) -> i64 {
        let per_second = (f64::from(self.def.rate) * VOLUME_UNITS).round() as i128;
        let by = |ticks: u64| per_second * i128::from(ticks) / i128::from(tick_rate);
        self.allowance().min((by(self.acted + 1) - by(self.acted)) as i64)
    }

    /// What it would add to `volume`, or take from it if negative, were it alone.
    fn wish(&self, volume: i64, editor: &FluidEditor) -> i64 {
        let (shape, due) = (&editor.pools.table[self.tap].shape, self.due(editor.tick_rate));
        match self.def.mode {
            SourceMode::Add => due,
            SourceMode::Remove if self.stock(self.tap, volume, editor) == 0 => 0,
            SourceMode::Remove => -due,
            SourceMode::Relax => {
                let gap = shape
                    .volume_below(f64::from(shape.rest) + f64::from(self.def.offset * UNITS))
                    - editor.pools.fill(self.tap).displaced;
                let gap = gap.max(0) - volume;
                let share = f64::from(self.def.response)
                    / (f64::from(editor.tick_rate) + f64::from(self.def.response));
                // The last hundredth of a px goes at once, so that the level is reached.
                let least = 3 * i64::from(shape.widest);
                gap.signum()
                    * ((gap.abs() as f64 * share) as i64).max(least).min(gap.abs()).min(due)
            }
        }
    }

    /// The part of a pool's `volume` that a drain can reach.
    fn stock(&self, pool: u32, volume: i64, editor: &FluidEditor) -> i64 {
        let (footprint, shape) = (&self.def.placement.footprint, &editor.pools.table[pool].shape);
        let bottom = f64::from(footprint.center[1] + footprint.reach().y) * f64::from(UNITS);
        if footprint.is_whole_pool() {
            volume
        } else {
            (volume + editor.pools.fill(pool).displaced - shape.volume_below(bottom))
                .clamp(0, volume)
        }
    }

    /// Its own pool, unless it is a drain that has all but emptied that. Then it is the highest of
    /// those beneath that can give a tick's worth, or else the one that can give most.
    fn find_tap(&self, links: &Links, hatches: &mut HatchSearch, editor: &FluidEditor) -> u32 {
        let (own, footprint) = (self.pool.index(), &self.def.placement.footprint);
        if self.is_in_channel
            || self.def.mode != SourceMode::Remove
            || !self.is_on(editor.tick_rate)
        {
            return own;
        }
        let due = self.due(editor.tick_rate);
        let gives = |pool: u32| self.stock(pool, editor.pools.fill(pool).volume, editor).min(due);
        if gives(own) == due {
            return own;
        }
        let reach = if footprint.is_whole_pool() { IRect::WORLD } else { footprint.bounds() };
        let reaches = |&pool: &u32| reach.overlaps(editor.pools.table[pool].shape.bounds);
        let level = |pool: u32| editor.pools.fill(pool).level;
        let pools = hatches.beneath(own, links, editor.pools).filter(reaches).chain([own]);
        let rank = |a: &u32, b: &u32| {
            gives(*b).cmp(&gives(*a)).then(level(*a).total_cmp(&level(*b))).then(a.cmp(b))
        };
        pools.min_by(rank).unwrap_or(own)
    }

    fn is_on(&self, tick_rate: u32) -> bool {
        self.def.placement.enabled && !self.is_spent(tick_rate)
    }

    fn has_a_say(&self, tick_rate: u32) -> bool {
        self.is_on(tick_rate) && !self.overruled && !self.def.is_spout() && !self.is_in_channel
    }

    /// Where a spout that is on pours, and how much on this tick.
    pub(super) fn spouting(&self, tick_rate: u32) -> Option<(Start, i64)> {
        let [x, y] = self.def.placement.footprint.center.map(to_units);
        self.def
            .liquid
            .filter(|_| self.is_on(tick_rate))
            .map(|liquid| (Start::falling([x, y + 1], liquid), self.due(tick_rate)))
    }

    pub(super) fn note_spouted(&mut self, added: i64, due: i64) {
        self.acted += u64::from(added > 0 || due == 0);
        self.moved = self.moved.saturating_add(added);
    }
}

impl Features<SourceDef> {
    /// Puts the spouts first among those that are busy, by id, and returns how many there are.
    pub(super) fn spouts_first(&mut self) -> usize {
        self.keep_busy(|_| true);
        let is_spout = |index: &u32| self.table[*index].def.is_spout();
        let count = self.busy.iter().filter(|index| is_spout(index)).count();
        if count > 0 {
            self.busy.sort_unstable_by_key(|index| (!is_spout(index), *index));
        }
        count
    }

    /// Finds the pool that each busy source changes on this tick, and puts them in order.
    pub(super) fn choose_taps(
        &mut self,
        links: &Links,
        hatches: &mut HatchSearch,
        editor: &FluidEditor,
    ) {
        for &index in &self.busy {
            let Feature { pool, is_in_channel, .. } = &mut self.table[index];
            *is_in_channel = *pool != PoolId::NONE && editor.pools.fill(pool.index()).is_channel;
            self.table[index].tap = self.table[index].find_tap(links, hatches, editor);
        }
        self.busy.sort_unstable_by_key(|&index| (turn_of(&self.table[index]), index));
        self.overrule(editor.tick_rate);
    }

    /// The pools that are about to change.
    pub(super) fn taps(&self, editor: &FluidEditor) -> impl Iterator<Item = u32> {
        let sources = self.busy.iter().map(|&index| &self.table[index]);
        let acting = sources.filter(|source| {
            source.has_a_say(editor.tick_rate)
                && source.wish(editor.pools.fill(source.tap).volume, editor) != 0
        });
        acting.map(|source| source.tap)
    }

    /// A pool has one level, so sources that held it at two would pump against each other for ever.
    fn overrule(&mut self, tick_rate: u32) {
        let mut holder = None;
        for &index in &self.busy {
            let source = &mut self.table[index];
            let ((pool, priority, _), relaxes) =
                (turn_of(source), source.def.mode == SourceMode::Relax);
            source.overruled =
                relaxes && holder.is_some_and(|(held, by)| held == pool && by != priority);
            if relaxes && source.has_a_say(tick_rate) {
                holder = Some((pool, priority));
            }
        }
    }

    pub(super) fn act(
        &mut self,
        network: &mut Network,
        ledger: &mut Ledger,
        editor: &mut FluidEditor,
    ) {
        let mut next = 0;
        while let Some(&first) = self.busy.get(next) {
            let turn = turn_of(&self.table[first]);
            let count = self.busy[next..]
                .iter()
                .take_while(|&&index| turn_of(&self.table[index]) == turn)
                .count();
            self.take_turn(next..next + count, network, ledger, editor);
            next += count;
        }
        self.keep_busy(|source| source.is_on(editor.tick_rate) || source.flow_field.is_active());
    }

    /// Sources of one pool, priority and mode. They share what there is in proportion to their wishes.
    fn take_turn(
        &mut self,
        group: std::ops::Range<usize>,
        network: &mut Network,
        ledger: &mut Ledger,
        editor: &mut FluidEditor,
    ) {
        let pool = self.table[self.busy[group.start]].tap;
        let wish = |source: &Feature<SourceDef>, network: &Network, editor: &FluidEditor| {
            let volume = network.volume(pool).filter(|_| source.has_a_say(editor.tick_rate));
            volume.map_or(0, |volume| source.wish(volume, editor))
        };
        let sources = self.busy[group.clone()].iter().map(|&index| &self.table[index]);
        let mut wished: i128 =
            sources.map(|source| i128::from(wish(source, network, editor).abs())).sum();
        for &index in &self.busy[group] {
            let source = &mut self.table[index];
            if source.is_in_channel && source.is_on(editor.tick_rate) {
                source.act_in_channel(source.due(editor.tick_rate), ledger, editor);
            }
            let own = wish(source, network, editor);
            let there = match (own > 0, source.def.mode) {
                (true, _) => network.room(pool),
                (false, SourceMode::Remove) => {
                    source.stock(pool, network.volume(pool).unwrap_or(0), editor)
                }
                (false, _) => own.abs(),
            };
            let share =
                i128::from(own.abs()) * i128::from(there) / wished.max(own.abs().into()).max(1);
            let moved = own.signum() * share.min(own.abs().into()) as i64;
            wished -= i128::from(own.abs());
            if moved != 0 {
                network.pour(pool, moved);
                ledger.record(moved);
                editor.note_removal(pool, moved);
            }
            let on = source.has_a_say(editor.tick_rate);
            let acted = moved != 0
                || source.def.mode == SourceMode::Relax
                || source.due(editor.tick_rate) == 0;
            source.acted += u64::from(on && acted);
            source.moved = source.moved.saturating_add(moved.abs());
            let jet = Some(Vec2::from(source.def.velocity)).filter(|&velocity| {
                moved > 0 && velocity != Vec2::ZERO && editor.pools.fill(pool).hull.is_none()
            });
            let flow_field = jet.and_then(|target| {
                source.flow_field(index, editor.pools, Pattern::Towards { target, share: 1.0 })
            });
            editor.set_flow_field(&mut source.flow_field, flow_field);
            if moved > 0 && !source.def.placement.footprint.is_whole_pool() {
                editor.pour_from(pool, source.def.placement.footprint.center, pool, moved);
            }
        }
    }
}

fn turn_of(source: &Feature<SourceDef>) -> (u32, Reverse<i32>, u8) {
    (source.tap, Reverse(source.def.placement.priority), source.def.mode as u8)
}
