//! The vessels around a body, as solids that move.

use std::ops::Range;

use crate::base::math::{IRect, Origin, Rect, UNITS, Xy, convex};
use crate::base::simd::Lanes;
use crate::entity::state::Entity;
use crate::fluid::vessel::{Vessel, Vessels};
use crate::terrain::{NO_SOLID, Slice};

/// A box stays put on a deck that is tilted by up to 45°.
const FRICTION: f32 = 1.0;

/// Whether a vessel can matter to an entity.
pub(super) fn concerns(vessel: &Vessel, entity: &Entity) -> bool {
    match (entity.load.is_some(), entity.hosting.is_some()) {
        _ if entity.tags.is_fixed() => false,
        (true, is_hosted) => vessel.build.is_platform && !is_hosted,
        (false, true) => !vessel.build.hollows.is_empty(),
        (false, false) => true,
    }
}

/// Whether it does, and the entity is the one that would give way.
pub(crate) fn may_carry(
    (index, vessel): (u32, &Vessel),
    entity: &Entity,
    vessels: &Vessels,
) -> bool {
    let own = entity.tags.index;
    own != index
        && concerns(vessel, entity)
        && vessels.all.get(own).is_none_or(|other| vessel.rank(index) < other.rank(own))
}

/// How one vessel moved in this tick, where a body is.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Deck {
    /// The index of its entity.
    pub vessel: u32,
    pub velocity: Xy,
    pub spin: f32,
}

impl Deck {
    /// That of the point of a vessel which began the tick at `point`.
    pub fn at((index, vessel): (u32, &Vessel), (origin, point): (Origin, Xy), dt: f32) -> Self {
        let [before, after] = [vessel.before, vessel.stance].map(|stance| stance.seen_from(origin));
        // Differences first, so that what is still has a speed of exactly nothing.
        let way =
            after.centre - before.centre + (after.axis - before.axis).rotate(before.own(point));
        let velocity =
            Xy::from(<[f32; 2]>::from(way).map(|px| {
                (px / dt).within(-crate::base::limits::SPEED, crate::base::limits::SPEED)
            }));
        Self { vessel: index, velocity, spin: after.turn_since(before) / dt }
    }
}

/// A convex piece of a vessel, where it is as the tick ends.
#[derive(Debug, Clone)]
struct PlacedPlate {
    /// Among those of all the plates.
    corners: Range<usize>,
    /// Around all that it passed through in the tick.
    swept: IRect,
    /// It counts on from [`NO_SOLID`] through the decks.
    solid: u32,
    moved: [i32; 2],
}

/// A body meets few of the plates around it, so each is sliced only when it is asked for.
#[derive(Debug, Clone, Default)]
pub(crate) struct Decks {
    pub decks: Vec<Deck>,
    plates: Vec<PlacedPlate>,
    corners: Vec<[i32; 2]>,
}

impl Decks {
    pub fn clear(&mut self) {
        self.decks.clear();
        self.plates.clear();
        self.corners.clear();
    }

    /// Adds what a vessel has in `area`, which is from `origin`.
    pub fn add(
        &mut self,
        (vessel, deck): (&Vessel, Deck),
        (origin, area): (Origin, Rect),
        dt: f32,
    ) {
        let in_units =
            |point: Xy| <[f32; 2]>::from(point).map(|px| (px * UNITS).nearest_whole() as i32);
        let (stance, moved) = (vessel.stance.seen_from(origin), in_units(deck.velocity * dt));
        self.decks.push(deck);
        let solid = NO_SOLID + self.decks.len() as u32;
        for plate in vessel
            .build
            .plating
            .plates
            .iter()
            .filter(|plate| stance.around(plate.bounds).overlaps(area))
        {
            let (first, placed) = (
                self.corners.len(),
                plate.corners.iter().map(|&corner| in_units(stance.place(corner))),
            );
            self.corners.extend(placed.map(|[x, y]| [origin.x + x, origin.y + y]));
            let Some(bounds) =
                self.corners[first..].iter().copied().map(IRect::cell).reduce(IRect::union)
            else {
                continue;
            };
            let swept = bounds.union(bounds.shifted(moved.map(|units| -units)));
            self.plates.push(PlacedPlate {
                corners: first..self.corners.len(),
                swept,
                solid,
                moved,
            });
        }
    }

    pub fn of(&self, slice: &Slice) -> Option<Deck> {
        self.decks.get(slice.solid.checked_sub(NO_SOLID + 1)? as usize).copied()
    }

    pub fn slices_in(&self, area: IRect, mut visit: impl FnMut(Slice)) {
        for plate in self.plates.iter().filter(|plate| plate.swept.overlaps(area)) {
            self.slice_up(plate, |slice| {
                if slice.swept().overlaps(area) {
                    visit(slice);
                }
            });
        }
    }

    pub fn all_slices(&self, mut visit: impl FnMut(Slice)) {
        self.plates.iter().for_each(|plate| self.slice_up(plate, &mut visit));
    }

    fn slice_up(&self, plate: &PlacedPlate, mut visit: impl FnMut(Slice)) {
        let (solid, moved) = (plate.solid, Some(plate.moved));
        convex::each_slice(&self.corners[plate.corners.clone()], |shape| {
            visit(Slice { shape, solid, one_way: false, friction: FRICTION, moved });
        });
    }
}
