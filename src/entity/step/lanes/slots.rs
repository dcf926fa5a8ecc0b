//! The surroundings of a vector of rows, from the slots of their contexts.

use super::Inputs;
use crate::entity::context::{Liveliness, Room, RoomSlot, Surroundings};
use crate::entity::state::Body;
use crate::entity::store::layout::{BODY, Fields, Layout};
use crate::flow::StirField;
use crate::math::{Origin, Xy};
use crate::pool::PoolReading;
use crate::ripple::Moment;
use crate::simd::{Lanes, Record, gather};
use crate::swell::{Heave, heave};

/// Without `LIVELY`, the rows must be [`Liveliness::Still`], and the code for the rest is left out.
pub(super) struct Slots<'a, L, const LIVELY: bool> {
    pub rows: Fields<'a, L>,
    pub layout: &'a Layout,
    pub inputs: &'a Inputs<'a>,
}

impl<L: Lanes, const LIVELY: bool> Slots<'_, L, LIVELY> {
    #[inline(always)]
    fn is(&self, liveliness: Liveliness) -> bool {
        LIVELY && self.layout.class.liveliness >= liveliness
    }

    /// For each lane, the whole number in a field.
    #[inline(always)]
    fn numbers(&self, field: usize) -> impl Fn(usize) -> usize + Copy {
        let lanes = self.rows.lanes(field);
        #[inline(always)]
        move |lane| lanes[lane].to_bits() as usize
    }
}

impl<L: Lanes, const LIVELY: bool> Surroundings<L> for Slots<'_, L, LIVELY> {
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
        let (zero, table, readings) =
            (self.rows.zero, self.inputs.readings, self.numbers(Layout::reading(slot)));
        let [columns, liquid] = gather(zero, table, 0, readings);
        let [flow] = if self.may_flow() { gather(zero, table, 2, readings) } else { [[zero; 4]] };
        let pool = PoolReading::<L>::read(&[columns, liquid, flow], 0);
        let bounds = self.rows.get::<RoomSlot<L>>(Layout::room(slot)).bounds;
        Room { slot, bounds, level: pool.level.from(self.origin()), pool }
    }

    #[inline(always)]
    fn ripple(&self, room: &Room<L>, x: L) -> L {
        let origin_x = self.origin().x;
        let mut height = room.pool.columns.read(self.inputs.heights, origin_x, x);
        let mut roaming =
            if self.is(Liveliness::Flowing) { L::bits(room.pool.roams.is_positive()) } else { 0 };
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

    #[inline(always)]
    fn swell<const N: usize>(&self, room: &Room<L>, xs: [L::Ints; N]) -> Option<[Heave<L>; N]> {
        if !self.is(Liveliness::Swelling) {
            return None;
        }
        let (seas, readings) = (self.inputs.seas, self.numbers(Layout::reading(room.slot)));
        let mut places = [0; crate::simd::MAX_LANES];
        for (lane, place) in places[..L::COUNT].iter_mut().enumerate() {
            *place = seas.places.value(readings(lane) as u32) as usize;
        }
        Some(heave(
            self.rows.zero,
            &seas.tables,
            #[inline(always)]
            |lane| places[lane],
            xs,
        ))
    }

    #[inline(always)]
    fn may_flow(&self) -> bool {
        self.is(Liveliness::Flowing) || self.inputs.levels_move
    }

    #[inline(always)]
    fn stirred(&self, room: &Room<L>, point: Xy<L>, mut flow: Xy<L>) -> Xy<L> {
        let fields = self.inputs.environment.waters.flow.fields();
        for slot in 0..if LIVELY { self.layout.class.stirs.into() } else { 0 } {
            let stirs = self.numbers(self.layout.stir(room.slot, slot));
            flow = StirField::read(&gather::<L, _, 5>(self.rows.zero, fields, 0, stirs), 0)
                .apply(point, flow);
        }
        flow
    }
}
