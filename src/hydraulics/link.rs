//! Links: doors, pipes, hatches and breaches between pools.

use glam::Vec2;

use crate::base::codec::{Codec, Decoder, require};
use crate::base::error::{ensure, in_range};
use crate::base::math::{IRect, UNITS, to_px};
use crate::base::simd::Lanes;
use crate::base::table::Table;
use crate::base::{LinkId, PoolId, Result, limits};
use crate::fluid::flow::{Flow, FlowField, FlowHandle, Pattern};
use crate::fluid::footprint::Footprint;
use crate::fluid::pool::Pools;

const END: u32 = u32::MAX;
/// A link that is slower than this many px/s pulls on nothing.
const LEAST_PULL: f32 = 4.0;
const FLOW_RANK: u8 = 0;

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
    /// On the last tick, in px² a second.
    pub flow: f32,
    pub flow_field: FlowHandle,
    /// The next link of the pool at each end.
    next: [u32; 2],
}

impl Link {
    /// The pull of liquid that passes at `speed` px/s, from the first pool if positive.
    pub(super) fn pull(&self, index: u32, speed: f32, pools: &Pools) -> Option<FlowField> {
        if speed.abs() < LEAST_PULL {
            return None;
        }
        // In whole steps, so that a steady flow does not keep waking what is near it.
        let (def, upstream) = (&self.def, usize::from(speed < 0.0));
        let speed = (speed.abs().at_most(limits::SPEED) / LEAST_PULL).nearest_whole() * LEAST_PULL;
        let [up, down] = [upstream, 1 - upstream].map(|end| &pools.table[def.pools()[end]]);
        let pattern = if up.body == down.body {
            let (up, down) = (up.shape.bounds, down.shape.bounds);
            let onward = |up: i32, down: i32| if up < down { speed } else { -speed };
            let velocity = if def.hatch {
                Vec2::Y * onward(up.bottom, down.bottom)
            } else {
                Vec2::X * onward(up.left, down.left)
            };
            Pattern::Drift { velocity }
        } else {
            Pattern::Outward { speed: -speed }
        };
        let reach = (def.size + 32.0).at_most(limits::EXTENT);
        let footprint =
            Footprint::ellipse(def.mouth(upstream, pools), [2.0 * reach; 2]).feather(reach);
        let (bounds, order) = (footprint.bounds(), (0, (FLOW_RANK, index)));
        Some(FlowField { footprint, bounds, body: up.body, order, pattern })
    }
}

/// Each pool's links form a list, highest index first, so their order never depends on history.
#[derive(Debug, Default)]
pub(crate) struct Links {
    pub table: Table<LinkId, Link>,
    /// By pool index; `END` past the end.
    first: Vec<u32>,
}
reusing_clone!(Links { table, first });

impl Links {
    /// The indices of a pool's links.
    pub fn of(&self, pool: u32) -> impl Iterator<Item = u32> {
        let living = |index: u32| (index != END).then_some(index);
        let first = self.first.get(pool as usize).copied().and_then(living);
        std::iter::successors(first, move |&index| {
            let link = &self.table[index];
            living(link.next[usize::from(link.def.to.index() == pool)])
        })
    }

    pub fn add(&mut self, def: LinkDef) -> LinkId {
        let flow_field = FlowHandle::default();
        let id = self.table.insert(Link { def, flow: 0.0, flow_field, next: [END; 2] });
        self.attach(id.index());
        id
    }

    /// The caller must end its flow field.
    pub fn remove(&mut self, id: LinkId) -> Result<Link> {
        let link = *self.table.get(id)?;
        for (pool, next) in link.def.pools().into_iter().zip(link.next) {
            *self.slot_for(pool, id.index()) = next;
        }
        self.table.remove(id)
    }

    fn attach(&mut self, index: u32) {
        for (end, pool) in self.table[index].def.pools().into_iter().enumerate() {
            self.first.resize(self.first.len().max(pool as usize + 1), END);
            self.table[index].next[end] = std::mem::replace(self.slot_for(pool, index), index);
        }
    }

    /// The place in a pool's list that points, or should point, to the link with this index.
    fn slot_for(&mut self, pool: u32, index: u32) -> &mut u32 {
        let Some(before) = self.of(pool).take_while(|&other| other > index).last() else {
            return &mut self.first[pool as usize];
        };
        let link = &mut self.table[before];
        &mut link.next[usize::from(link.def.to.index() == pool)]
    }

    pub fn encode(&self, flow: &Flow, out: &mut Vec<u8>) {
        self.table.encode_with(out, |_, link, out| {
            (link.def, link.flow).encode(out);
            flow.encode(link.flow_field, out);
        });
    }

    pub fn decode(input: &mut Decoder, pools: &Pools, flow: &mut Flow) -> Result<Self> {
        let table = Table::decode_with(input, |id: LinkId, input| {
            let (def, rate) = <(LinkDef, f32)>::decode(input)?;
            def.check(pools)?;
            let [from, to] = def.pools().map(|pool| pools.table[pool].settings.liquid);
            require(rate.is_finite() && from == to, "an impossible link")?;
            let flow_field = flow.decode((FLOW_RANK, id.index()), input)?;
            Ok(Link { def, flow: rate, flow_field, next: [END; 2] })
        })?;
        let mut links = Self { table, first: Vec::new() };
        let indices: Vec<_> = links.table.iter().map(|(id, _)| id.index()).collect();
        indices.into_iter().for_each(|index| links.attach(index));
        Ok(links)
    }
}
