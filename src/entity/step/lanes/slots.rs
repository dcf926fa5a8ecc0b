//! The surroundings of a vector of rows, from the slots of their contexts.

use super::Inputs;
use crate::base::math::{Origin, Rect, Xy};
use crate::base::simd::{Lanes, MAX_LANES, Record, gather, zeroed};
use crate::entity::context::{Drift, FlowKind, Obstacle, Obstacles, Slab, Surroundings};
use crate::entity::state::Body;
use crate::entity::store::layout::{BODY, Fields, Layout};
use crate::fluid::channel::ChannelView;
use crate::fluid::flow::FlowTerms;
use crate::fluid::pool::PoolReading;
use crate::fluid::ripple::Moment;
use crate::fluid::swell::{Heave, Waves, heave};

/// `PLAIN` is as for [`Uprights`](super::upright::Uprights).
pub(super) struct Slots<'a, L, const PLAIN: bool> {
    /// False only if no slab has a flow, a flow field or a level with a speed.
    pub may_flow: bool,
    pub rows: Fields<'a, L>,
    pub layout: &'a Layout,
    pub inputs: &'a Inputs<'a>,
}

impl<L: Lanes, const PLAIN: bool> Slots<'_, L, PLAIN> {
    #[cfg_attr(optimised, inline(always))]
    fn is(&self, flow_kind: FlowKind) -> bool {
        !PLAIN && self.layout.class.flow_kind >= flow_kind
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn may_roam(&self) -> bool {
        self.is(FlowKind::Flowing)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn reading(&self, slot: usize) -> PoolReading<L> {
        let readings = self.numbers(Layout::reading(slot));
        Record::read(&gather::<L, _, 2>(self.rows.zero, self.inputs.pools, 0, readings), 0)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn bounds(&self, slot: usize) -> Rect<L> {
        self.layout.bounds(&self.rows, slot, PLAIN || self.layout.class.is_spanned)
    }

    /// A slab whose [`reading`](Self::reading) is in hand.
    #[cfg_attr(optimised, inline(always))]
    pub fn slab_with(&self, slot: usize, pool: PoolReading<L>) -> Slab<L> {
        let (zero, readings) = (self.rows.zero, self.numbers(Layout::reading(slot)));
        let motion = match self.may_flow() {
            true => Record::read(&gather::<L, _, 1>(zero, self.inputs.motions, 0, readings), 0),
            false => zeroed(zero),
        };
        let bounds = self.bounds(slot);
        let slab = Slab {
            slot,
            bounds,
            level: pool.level.from(self.origin()),
            pool,
            motion,
            is_channel: zero.mask(false),
        };
        match self.channel(&slab) {
            Some(view) => slab.with_channels(view),
            None => slab,
        }
    }

    /// The `height` of the columns over `x`, but that of the patches where ripples roam.
    #[cfg_attr(optimised, inline(always))]
    pub fn with_roaming(&self, mut height: L, slab: &Slab<L>, x: L) -> L {
        let origin_x = self.origin().x;
        let mut roaming =
            if self.may_roam() { L::bits(slab.motion.roams.is_positive()) } else { 0 };
        while roaming != 0 {
            let (fluid, field) = (&self.inputs.environment.fluid, Layout::reading(slab.slot));
            let reading = self.numbers(field)(roaming.trailing_zeros() as usize);
            let others = L::from_ints(self.rows.get::<L>(field).bit_pattern()) - reading as f32;
            let (is_its, run) =
                (!others.abs().is_positive(), &fluid.pools.fill(reading as u32 - 1).run);
            height = L::select(
                is_its,
                fluid.ripples.roaming_height(run, Moment::Now, origin_x, x),
                height,
            );
            roaming &= !L::bits(is_its);
        }
        height
    }

    /// For each lane, the whole number in a field.
    #[cfg_attr(optimised, inline(always))]
    fn numbers(&self, field: usize) -> impl Fn(usize) -> usize + Copy {
        let lanes = self.rows.lanes(field);
        #[cfg_attr(optimised, inline(always))]
        move |lane| lanes[lane].to_bits() as usize
    }
}

impl<L: Lanes, const PLAIN: bool> Surroundings<L> for Slots<'_, L, PLAIN> {
    #[cfg_attr(optimised, inline(always))]
    fn origin(&self) -> Origin<L::Ints> {
        self.rows.get::<Body<L>>(BODY).origin
    }

    #[cfg_attr(optimised, inline(always))]
    fn slabs(&self) -> usize {
        self.layout.class.slabs.into()
    }

    #[cfg_attr(optimised, inline(always))]
    fn slab(&self, slot: usize) -> Slab<L> {
        self.slab_with(slot, self.reading(slot))
    }

    #[cfg_attr(optimised, inline(always))]
    fn ripple(&self, slab: &Slab<L>, x: L) -> L {
        self.with_roaming(slab.pool.columns.read(self.inputs.heights, self.origin().x, x), slab, x)
    }

    #[cfg_attr(optimised, inline(always))]
    fn swell<const N: usize>(&self, slab: &Slab<L>, xs: [L::Ints; N]) -> Option<[Heave<L>; N]> {
        if !self.is(FlowKind::Swelling) {
            return None;
        }
        let (waves_by_pool, readings) =
            (self.inputs.waves_by_pool, self.numbers(Layout::reading(slab.slot)));
        let mut waves = [&Waves::FLAT; MAX_LANES];
        for (lane, waves) in waves[..L::COUNT].iter_mut().enumerate() {
            *waves =
                &waves_by_pool.tables[waves_by_pool.places.value(readings(lane) as u32) as usize];
        }
        Some(heave(self.rows.zero, &waves, xs))
    }

    #[cfg_attr(optimised, inline(always))]
    fn channel(&self, slab: &Slab<L>) -> Option<ChannelView<'_, L>> {
        let channels = self.inputs.environment.fluid.channels;
        if PLAIN || !self.layout.class.has_channels || channels.maps().is_empty() {
            return None;
        }
        let (maps, readings) = (channels.maps(), self.numbers(Layout::reading(slab.slot)));
        let map = gather::<L, _, 1>(
            self.rows.zero,
            maps,
            0,
            #[cfg_attr(optimised, inline(always))]
            |lane| if readings(lane) < maps.len() { readings(lane) } else { 0 },
        );
        Some(ChannelView { channels, map: Record::read(&map, 0) })
    }

    #[cfg_attr(optimised, inline(always))]
    fn may_flow(&self) -> bool {
        self.may_flow
    }

    #[cfg_attr(optimised, inline(always))]
    fn with_flow_fields(&self, slab: &Slab<L>, point: Xy<L>, mut flow: Xy<L>) -> Xy<L> {
        let terms = self.inputs.environment.fluid.flow.terms();
        for slot in 0..if !PLAIN { self.layout.class.flow_fields.into() } else { 0 } {
            let places = self.numbers(self.layout.flow_field(slab.slot, slot));
            flow = FlowTerms::read(&gather::<L, _, 5>(self.rows.zero, terms, 0, places), 0)
                .apply(point, flow);
        }
        flow
    }
}

impl<L: Lanes, const PLAIN: bool> Obstacles<L> for Slots<'_, L, PLAIN> {
    #[cfg_attr(optimised, inline(always))]
    fn count(&self) -> usize {
        self.layout.class.obstacles.into()
    }

    #[cfg_attr(optimised, inline(always))]
    fn get(&self, slot: usize) -> (Obstacle<L>, Drift<L>) {
        let (environment, zero) = (self.inputs.environment, self.rows.zero);
        let obstacle: Obstacle<L> = self.rows.get(self.layout.obstacle(slot));
        let moves = L::has_flag(obstacle.mover.bit_pattern(), -1);
        if !L::any(moves) {
            return (obstacle, zeroed(zero));
        }
        let (movers, numbers) =
            (&environment.fluid.terrain.movers, self.numbers(self.layout.obstacle(slot + 1) - 1));
        let reading =
            zero.transposed(|lane| movers.reading((numbers(lane) as u32).wrapping_sub(1)));
        (obstacle, Drift::new(reading, moves, self.origin(), environment.tick_rate as f32))
    }
}
