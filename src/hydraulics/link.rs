//! Links: doors, pipes, hatches and breaches between pools.

use std::sync::Arc;

use glam::Vec2;

use super::by_pool::ByPool;
use super::editor::FluidEditor;
use super::scratch::PoolSearch;
use crate::base::codec::{Codec, Decoder, require};
use crate::base::error::{ensure, in_range};
use crate::base::math::{IRect, UNITS, to_px, to_units};
use crate::base::names::Names;
use crate::base::simd::Lanes;
use crate::base::table::Table;
use crate::base::{LinkId, PoolId, Result, limits};
use crate::fluid::flow::{Flow, FlowField, FlowHandle, Pattern};
use crate::fluid::footprint::Footprint;
use crate::fluid::pool::Pools;
use crate::fluid::pool::{Hold, Outlet, Way};

/// A link that is slower than this many px/s pulls on nothing.
const LEAST_PULL: f32 = 4.0;
/// Liquid within this many px under a hatch touches it.
const TOUCHING: f32 = 0.5;
/// Free liquid that falls farther than this out of an opening, in shape units, takes time to.
const LEAST_DROP: i32 = 2 * UNITS as i32;
/// The kinds of a link's two flow fields, among those of sources and forces.
const RANKS: [u8; 2] = [0, 4];
/// A jet reaches this many times its width, and `REACH` px more.
const JET_WIDTHS: f32 = 6.0;
const REACH: f32 = 32.0;

/// An opening between two pools of one liquid. Flow follows the difference in head.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// let pond = world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
/// let lock = world.add_pool(PoolDef::rect([620.0, 200.0], [600.0, 50.0]))?;
/// world.add_link(LinkDef::new(pond, lock, 230.0, 40.0))?;
/// (0..900).for_each(|_| world.step());
/// assert!((world.pool(lock)?.level() - 150.0).abs() < 0.1);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LinkDef {
    /// One pool. Flow from it counts as positive.
    pub from: PoolId,
    /// The other.
    pub to: PoolId,
    /// The y of its centre, in px.
    pub y: f32,
    /// Its height in px, or a hatch's width.
    pub size: f32,
    /// The x of its centre. If `None`, it meets each pool at the point nearest to the other.
    pub x: Option<f32>,
    /// Whether it lies flat in a floor.
    pub hatch: bool,
    /// From 0 (shut) to 1.
    pub open: f32,
}
codec!(LinkDef { from, to, y, size, x, hatch, open });

impl LinkDef {
    /// An open door or pipe, `size` px high, with its centre at `y`.
    pub fn new(from: PoolId, to: PoolId, y: f32, size: f32) -> Self {
        Self { from, to, y, size, x: None, hatch: false, open: 1.0 }
    }

    setters!(y: f32, size: f32, x: impl Into<Option<f32>>, hatch: bool, open: f32);

    /// The opening where two pools of a region touch.
    pub(crate) fn across([from, to]: [PoolId; 2], gap: IRect) -> Self {
        let middle = |a: i32, b: i32| (f64::from(a + b) / f64::from(2.0 * UNITS)) as f32;
        let door =
            Self::new(from, to, middle(gap.top, gap.bottom), to_px(gap.width().max(gap.height())));
        door.x(middle(gap.left, gap.right)).hatch(gap.height() == 0)
    }

    pub(crate) fn check(&self, pools: &Pools) -> Result<()> {
        pools.table.get(self.from)?;
        pools.table.get(self.to)?;
        ensure(self.from != self.to, "a link must join two different pools")?;
        in_range("link y", self.y, -limits::EXTENT, limits::EXTENT)?;
        in_range("link x", self.x.unwrap_or(0.0), -limits::EXTENT, limits::EXTENT)?;
        in_range("link size", self.size, 1.0 / UNITS, 2.0 * limits::EXTENT)?;
        in_range("open", self.open, 0.0, 1.0)
    }

    pub(crate) fn pools(&self) -> [u32; 2] {
        [self.from.index(), self.to.index()]
    }

    /// The index of the pool that it joins to this one.
    pub(crate) fn other_end(&self, pool: u32) -> u32 {
        self.pools()[usize::from(self.from.index() == pool)]
    }

    /// Whether it has liquid on both sides.
    pub(crate) fn is_drowned(&self, pools: &Pools) -> bool {
        let sill = if self.hatch { self.y + TOUCHING } else { self.y + 0.5 * self.size };
        self.pools()
            .iter()
            .all(|&pool| !pools.is_dry(pool) && (pools.fill(pool).level as f32) < sill)
    }

    /// The way that liquid goes from one pool to the next, each with its bounds and its mouth. Zero
    /// for a pipe that ends in the middle of both.
    fn heading(&self, [(up, inlet), (down, outlet)]: [(IRect, [f32; 2]); 2]) -> Vec2 {
        if self.hatch {
            return if up.bottom < down.bottom { Vec2::Y } else { Vec2::NEG_Y };
        }
        let inward = |pool: IRect, [x, _]: [f32; 2]| {
            f32::from(x <= to_px(pool.left)) - f32::from(to_px(pool.right) <= x)
        };
        let ways = [inward(down, outlet), -inward(up, inlet)];
        Vec2::new(ways.into_iter().find(|&way| way != 0.0).unwrap_or(0.0), 0.0)
    }

    /// Where it meets the pool at `end`.
    pub(super) fn mouth(&self, end: usize, pools: &Pools) -> [f32; 2] {
        let [own, other] = [end, 1 - end].map(|end| pools.table[self.pools()[end]].shape.bounds);
        let shared = own.intersection(other);
        let x = self.x.unwrap_or(to_px(shared.left + shared.width() / 2));
        [x.within(to_px(own.left), to_px(own.right)), self.y]
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub def: LinkDef,
    /// Where its pools touch, if it came of that and not from the game.
    pub opening: Option<IRect>,
    /// On the last tick, in px² a second.
    pub flow: f32,
    /// Its pull on the liquid that it draws, and the jet that it makes.
    pub flow_fields: [FlowHandle; 2],
}

impl Link {
    /// The pull and the jet of liquid that passes at `speed` px/s, from the first pool if positive.
    /// What `falls` out of the link makes no jet.
    pub(super) fn currents(
        &self,
        index: u32,
        (speed, falls): (f32, bool),
        pools: &Pools,
    ) -> [Option<FlowField>; 2] {
        if speed.abs() < LEAST_PULL {
            return [None; 2];
        }
        // In whole steps, so that a steady flow does not keep waking what is near it.
        let (def, upstream) = (&self.def, usize::from(speed < 0.0));
        let speed = (speed.abs().at_most(limits::SPEED) / LEAST_PULL).nearest_whole() * LEAST_PULL;
        let ends = [upstream, 1 - upstream];
        let [up, down] = ends.map(|end| &pools.table[def.pools()[end]]);
        let [inlet, outlet] = ends.map(|end| def.mouth(end, pools));
        let heading = def.heading([(up.shape.bounds, inlet), (down.shape.bounds, outlet)]);
        let field = |which: usize, footprint: Footprint, body, pattern| FlowField {
            footprint,
            bounds: footprint.bounds(),
            body,
            order: (0, (RANKS[which], index)),
            pattern,
        };
        let reach = (def.size + REACH).at_most(limits::EXTENT);
        let round = |mouth| Footprint::ellipse(mouth, [2.0 * reach; 2]).feather(reach);
        if up.body == down.body {
            // Pools that were cut from one liquid lie side by side, whatever their shapes.
            let sideways =
                if up.shape.bounds.left < down.shape.bounds.left { Vec2::X } else { Vec2::NEG_X };
            let through = Pattern::Drift {
                velocity: speed * if heading == Vec2::ZERO { sideways } else { heading },
            };
            return [Some(field(0, round(inlet), up.body, through)), None];
        }
        let jet = if heading == Vec2::ZERO {
            field(1, round(outlet), down.body, Pattern::Outward { speed })
        } else {
            // Twice as wide as the opening and fading to its sides, it carries what passes.
            let [length, width] = [JET_WIDTHS * def.size + REACH, def.size.at_least(0.01)]
                .map(|px| px.at_most(limits::EXTENT));
            let size =
                2.0 * if def.hatch { Vec2::new(width, length) } else { Vec2::new(length, width) };
            let footprint = Footprint::ellipse(outlet, size).feather(width);
            let jet = field(1, footprint, down.body, Pattern::Drift { velocity: heading * speed });
            let ahead = jet.bounds.shifted((0.5 * size * heading).to_array().map(to_units));
            FlowField { bounds: jet.bounds.intersection(ahead), ..jet }
        };
        let pull = field(0, round(inlet), up.body, Pattern::Outward { speed: -speed });
        [Some(pull), Some(jet).filter(|jet| !falls && jet.bounds.is_sound())]
    }

    /// The opening as an outlet of a free pool, if liquid has some way to fall beyond it.
    pub(super) fn drop_from(&self, pool: u32, pools: &Pools) -> Option<Outlet> {
        let (gap, other) = (
            self.opening.filter(|_| pools.table[pool].site.hold == Hold::Free)?,
            self.def.other_end(pool),
        );
        let ways = if gap.height() == 0 { &[Way::Down][..] } else { &[Way::Left, Way::Right] };
        let leads_in =
            |outlet: &Outlet| pools.table[other].shape.areas_in(outlet.beyond()).next().is_some();
        (pools.fill(other).level_units() > gap.bottom + LEAST_DROP)
            .then(|| ways.iter().map(|&way| Outlet { way, gap }).find(leads_in))?
    }

    pub fn set_currents(&mut self, currents: [Option<FlowField>; 2], editor: &mut FluidEditor) {
        for (handle, field) in self.flow_fields.iter_mut().zip(currents) {
            editor.set_flow_field(handle, field);
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Links {
    pub table: Table<LinkId, Link>,
    pub names: Arc<Names>,
    by_pool: ByPool,
}
reusing_clone!(Links { table, names, by_pool });

impl Links {
    /// The indices of a pool's links.
    pub fn of(&self, pool: u32) -> impl Iterator<Item = u32> {
        self.by_pool.of(pool)
    }

    /// A pool, and all that are one liquid with it: joined by open links that have liquid on both sides.
    /// With `only_openings`, the game's own links do not count.
    pub fn connected(&self, pool: u32, pools: &Pools, only_openings: bool) -> Vec<u32> {
        let mut search = PoolSearch::default();
        search.begin(pool);
        while let Some(pool) = search.highest() {
            let links = self
                .of(pool)
                .map(|link| &self.table[link])
                .filter(|link| link.opening.is_some() || !only_openings);
            links
                .filter(|link| link.def.open > 0.0 && link.def.is_drowned(pools))
                .for_each(|link| search.offer(link.def.other_end(pool), 0));
        }
        search.found
    }

    /// Moves the game's links of a pool to its `heir`, but for those between the two.
    pub(super) fn hand_over(&mut self, pool: u32, heir: PoolId) {
        for index in Vec::from_iter(self.of(pool)) {
            let Link { def, opening, .. } = &mut self.table[index];
            if opening.is_none() && def.other_end(pool) != heir.index() {
                *if def.from.index() == pool { &mut def.from } else { &mut def.to } = heir;
                self.by_pool.remove(pool, index);
                self.by_pool.insert(heir.index(), index);
            }
        }
    }

    pub fn add(&mut self, def: LinkDef, opening: Option<IRect>) -> LinkId {
        let id =
            self.table.insert(Link { def, opening, flow: 0.0, flow_fields: Default::default() });
        def.pools().into_iter().for_each(|pool| self.by_pool.insert(pool, id.index()));
        id
    }

    pub fn remove(&mut self, id: LinkId, editor: &mut FluidEditor) -> Result<()> {
        let mut link = self.table.remove(id)?;
        link.set_currents([None; 2], editor);
        link.def.pools().into_iter().for_each(|pool| self.by_pool.remove(pool, id.index()));
        self.names.forget(id.index());
        Ok(())
    }

    pub fn encode(&self, flow: &Flow, out: &mut Vec<u8>) {
        self.table.encode_with(out, |_, link, out| {
            (link.def, link.flow).encode(out);
            link.flow_fields.iter().for_each(|&handle| flow.encode(handle, out));
            link.opening.encode(out);
        });
        self.names.encode(out);
    }

    pub fn decode(input: &mut Decoder, pools: &Pools, flow: &mut Flow) -> Result<Self> {
        let mut by_pool = ByPool::default();
        let table = Table::decode_with(input, |id: LinkId, input| {
            let (def, rate) = <(LinkDef, f32)>::decode(input)?;
            def.check(pools)?;
            let [from, to] = def.pools().map(|pool| pools.table[pool].settings.liquid);
            require(rate.is_finite() && from == to, "an impossible link")?;
            def.pools().into_iter().for_each(|pool| by_pool.insert(pool, id.index()));
            let pull = flow.adopt((RANKS[0], id.index()), Codec::decode(input)?)?;
            let jet = flow.adopt((RANKS[1], id.index()), input.since(2)?)?;
            let opening = match input.format {
                1 => (pools.table[def.from.index()].body == pools.table[def.to.index()].body)
                    .then(IRect::default),
                _ => Option::<IRect>::decode(input)?,
            };
            require(
                opening.is_none_or(|gap| {
                    gap.union(IRect::WORLD) == IRect::WORLD
                        && gap.left <= gap.right
                        && gap.top <= gap.bottom
                }),
                "an impossible link",
            )?;
            Ok(Link { def, opening, flow: rate, flow_fields: [pull, jet] })
        })?;
        Ok(Self { names: input.since::<Names>(2)?.within(&table)?, table, by_pool })
    }
}
