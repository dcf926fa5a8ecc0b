//! Links: doors, pipes, hatches and breaches between pools.

use glam::Vec2;

use super::editor::FluidEditor;
use crate::base::error::{each_within, ensure, in_range};
use crate::base::math::{IRect, UNITS, Xy, to_px, to_units};
use crate::base::simd::Lanes;
use crate::base::{PoolId, Result, limits};
use crate::fluid::flow::{FlowField, FlowHandle, Pattern};
use crate::fluid::footprint::Footprint;
use crate::fluid::pool::{Hold, Outlet, Pools, Way};

/// A link that is slower than this many px/s pulls on nothing.
const LEAST_PULL: f32 = 4.0;
/// Liquid within this many px under a hatch touches it.
const TOUCHING: f32 = 0.5;
/// Free liquid that falls farther than this out of an opening, in shape units, takes time to.
const LEAST_DROP: i32 = 2 * UNITS as i32;
/// The kinds of a link's two flow fields, among those of sources and forces.
pub(super) const RANKS: [u8; 2] = [0, 4];
/// A jet reaches this many times its width, and `REACH` px more.
const JET_WIDTHS: f32 = 6.0;
const REACH: f32 = 32.0;

/// An opening between two pools of one liquid. Flow follows the difference in head.
///
/// With a [compartment](crate::CompartmentDef) at either end it moves with that hull, and its `x` and `y` are
/// from the hull's position.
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
        ensure(
            !self.pools().iter().any(|&pool| pools.fill(pool).is_channel),
            "a link cannot join a channel: give that an open end, or a source",
        )?;
        ensure(self.from != self.to, "a link must join two different pools")?;
        if let Some(hull) = self.hull(pools) {
            let is_one_hull = self
                .pools()
                .iter()
                .all(|&pool| pools.fill(pool).hull.is_none_or(|other| other == hull));
            ensure(is_one_hull, "a link cannot join compartments of two hulls")?;
            each_within(
                "a link's place in its hull",
                [self.x.unwrap_or(0.0), self.y],
                limits::ENTITY_SIZE,
            )?;
            in_range("link size", self.size, 1.0 / UNITS, limits::ENTITY_SIZE)?;
        }
        in_range("link y", self.y, -limits::EXTENT, limits::EXTENT)?;
        in_range("link x", self.x.unwrap_or(0.0), -limits::EXTENT, limits::EXTENT)?;
        in_range("link size", self.size, 1.0 / UNITS, 2.0 * limits::EXTENT)?;
        in_range("open", self.open, 0.0, 1.0)
    }

    /// The index of the entity whose compartment is at either end.
    pub(crate) fn hull(&self, pools: &Pools) -> Option<u32> {
        self.pools().into_iter().find_map(|pool| pools.fill(pool).hull)
    }

    /// From its centre to one of its ends.
    pub(crate) fn half(&self) -> Xy {
        Xy::new(f32::from(self.hatch), f32::from(!self.hatch)) * (0.5 * self.size)
    }

    /// Where one that is aboard a vessel is, from that entity's position.
    pub(crate) fn centre_aboard(&self, pools: &Pools) -> Xy {
        let room = |pool: u32| pools.fill(pool).hull.map(|_| pools.table[pool].shape.bounds);
        let x = || match [room(self.from.index()), room(self.to.index())] {
            [Some(room), None] | [None, Some(room)] => to_px(room.left.midpoint(room.right)),
            _ => self.mouth(0, pools)[0].midpoint(self.mouth(1, pools)[0]),
        };
        Xy::new(self.x.unwrap_or_else(x), self.y)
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
        let bounds = |end: usize| pools.table[self.pools()[end]].shape.bounds;
        let (own, other) = (bounds(end), bounds(1 - end));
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
    /// See [`LinkDef::hull`].
    pub hull: Option<u32>,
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
