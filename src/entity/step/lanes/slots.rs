//! The surroundings of a vector of rows, from the slots of their contexts.

use super::Inputs;
use crate::entity::context::{Liveliness, Room, Surroundings};
use crate::entity::state::Body;
use crate::entity::store::layout::{BODY, Fields, Layout};
use crate::flow::StirField;
use crate::math::{Origin, Rect, Xy};
use crate::pool::PoolReading;
use crate::ripple::Moment;
use crate::simd::{Lanes, MAX_LANES, Record, gather, zeroed};
use crate::swell::{Heave, Waves, heave};

/// `PLAIN` is as for [`Uprights`](super::upright::Uprights).
pub(super) struct Slots<'a, L, const PLAIN: bool> {
    /// False only if no room has a flow, a stir or a level with a speed.
    pub may_flow: bool,
    pub rows: Fields<'a, L>,
    pub layout: &'a Layout,
    pub inputs: &'a Inputs<'a>,
}

impl<L: Lanes, const PLAIN: bool> Slots<'_, L, PLAIN> {
    #[inline(always)]
    fn is(&self, liveliness: Liveliness) -> bool {
        !PLAIN && self.layout.class.liveliness >= liveliness
    }

    #[inline(always)]
    pub fn may_roam(&self) -> bool {
        self.is(Liveliness::Flowing)
    }

    #[inline(always)]
    pub fn reading(&self, slot: usize) -> PoolReading<L> {
        let readings = self.numbers(Layout::reading(slot));
        Record::read(&gather::<L, _, 2>(self.rows.zero, self.inputs.pools, 0, readings), 0)
    }

    #[inline(always)]
    pub fn bounds(&self, slot: usize) -> Rect<L> {
        self.layout.bounds(&self.rows, slot, PLAIN || self.layout.class.is_spanned)
    }

    /// A room whose [`reading`](Self::reading) is in hand.
    #[inline(always)]
    pub fn room_with(&self, slot: usize, pool: PoolReading<L>) -> Room<L> {
        let (zero, readings) = (self.rows.zero, self.numbers(Layout::reading(slot)));
        let motion = match self.may_flow() {
            true => Record::read(&gather::<L, _, 1>(zero, self.inputs.motions, 0, readings), 0),
            false => zeroed(zero),
        };
        let bounds = self.bounds(slot);
        Room { slot, bounds, level: pool.level.from(self.origin()), pool, motion }
    }

    /// The `height` of the columns over `x`, but that of the patches where ripples roam.
    #[inline(always)]
    pub fn with_roaming(&self, mut height: L, room: &Room<L>, x: L) -> L {
        let origin_x = self.origin().x;
        let mut roaming =
            if self.may_roam() { L::bits(room.motion.roams.is_positive()) } else { 0 };
        while roaming != 0 {
            let (waters, field) = (&self.inputs.environment.waters, Layout::reading(room.slot));
            let reading = self.numbers(field)(roaming.trailing_zeros() as usize);
            let others = L::from_ints(self.rows.get::<L>(field).bit_pattern()) - reading as f32;
            let (is_its, run) =
                (!others.abs().is_positive(), &waters.pools.fill(reading as u32 - 1).run);
            height = L::select(
                is_its,
                waters.ripples.roaming_height(run, Moment::Now, origin_x, x),
                height,
            );
            roaming &= !L::bits(is_its);
        }
        height
    }

    /// For each lane, the whole number in a field.
    #[inline(always)]
    fn numbers(&self, field: usize) -> impl Fn(usize) -> usize + Copy {
        let lanes = self.rows.lanes(field);
        #[inline(always)]
        move |lane| lanes[lane].to_bits() as usize
    }
}

impl<L: Lanes, const PLAIN: bool> Surroundings<L> for Slots<'_, L, PLAIN> {
    #[inline(always)]
    fn origin(&self) -> Origin<L::Ints> {
        self.rows.get::<Body<L>>(BODY).origin
    }

    #[inline(always)]
    fn rooms(&self) -> usize {
        self.layout.class.rooms.into()
    }

    #[inline(always)]
    fn room(&self, slot: usize) -> Room<L> {
        self.room_with(slot, self.reading(slot))
    }

    #[inline(always)]
    fn ripple(&self, room: &Room<L>, x: L) -> L {
        self.with_roaming(room.pool.columns.read(self.inputs.heights, self.origin().x, x), room, x)
    }

    #[inline(always)]
    fn swell<const N: usize>(&self, room: &Room<L>, xs: [L::Ints; N]) -> Option<[Heave<L>; N]> {
        if !self.is(Liveliness::Swelling) {
            return None;
        }
        let (seas, readings) = (self.inputs.seas, self.numbers(Layout::reading(room.slot)));
        let mut waves = [&Waves::FLAT; MAX_LANES];
        for (lane, waves) in waves[..L::COUNT].iter_mut().enumerate() {
            *waves = &seas.tables[seas.places.value(readings(lane) as u32) as usize];
        }
        Some(heave(self.rows.zero, &waves, xs))
    }

    #[inline(always)]
    fn may_flow(&self) -> bool {
        self.may_flow
    }

    #[inline(always)]
    fn stirred(&self, room: &Room<L>, point: Xy<L>, mut flow: Xy<L>) -> Xy<L> {
        let fields = self.inputs.environment.waters.flow.fields();
        for slot in 0..if !PLAIN { self.layout.class.stirs.into() } else { 0 } {
            let stirs = self.numbers(self.layout.stir(room.slot, slot));
            flow = StirField::read(&gather::<L, _, 5>(self.rows.zero, fields, 0, stirs), 0)
                .apply(point, flow);
        }
        flow
    }
}
