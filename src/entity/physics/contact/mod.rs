//! A hull against solids, by conservative advancement.
//!
//! The hull meets the contacts that it is near, moves for as long as no part could get far into any
//! solid, and repeats. So nothing passes through or wedges at any speed, and a corner that it flies
//! past has no effect on it. If that takes too many rounds, it gives up the rest of the step.

mod pair;
mod quad;
mod solver;

use super::rigid::{Response, Travel};
use crate::base::math::{Origin, Rect, Xy, to_px};
use crate::base::simd::Lanes;
use crate::entity::context::Environment;
use crate::entity::state::{Corners, HullShape};
use crate::terrain::Slice;
pub(crate) use pair::LET_GO;
use pair::{NEAR, Pair};
use quad::Quad;
use solver::Contact;

const MOST_ADVANCES: usize = 48;

/// A hull, and where to find the solids that it meets.
#[derive(Clone, Copy)]
pub(crate) struct Collider<'a> {
    pub shape: &'a HullShape,
    pub origin: Origin,
    /// Whether one-way solids let it through.
    pub drops: bool,
    pub environment: &'a Environment<'a>,
}

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    /// Movers come first.
    found: Vec<Slice>,
    searched: Rect,
    solids: Vec<Quad>,
    contacts: Vec<Contact>,
}

impl Contacts {
    pub fn with_capacity(capacity: usize) -> Self {
        let (found, solids) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        Self { found, searched: Rect::default(), solids, contacts: Vec::with_capacity(capacity) }
    }

    /// Where a hull that sets out on `travel` is after `dt`, which is `early` seconds before the tick
    /// ends; and whether it came near a solid.
    pub fn advance(
        &mut self,
        hull: Collider,
        response: &Response,
        mut travel: Travel,
        [dt, early]: [f32; 2],
    ) -> (Travel, bool) {
        let (shape, mut left, mut has_met) = (hull.shape, dt, false);
        let swept = |travel: Travel, dt: f32| {
            let path = Rect::spanning(travel.position, travel.coasted(dt).position);
            path.grown(Xy::both(shape.radius + NEAR))
        };
        self.search(hull, swept(travel, dt));
        if !self
            .found
            .iter()
            .any(|solid| hull.origin.rect(solid.swept()).overlaps(swept(travel, dt)))
        {
            return (travel.coasted(dt), false);
        }
        for _ in 0..MOST_ADVANCES {
            self.measure_from(hull, travel.position, early + left);
            self.contacts.clear();
            let Self { solids, contacts, .. } = self;
            each_pair(shape, travel, solids, NEAR, |pair| {
                if !pair.is_passing() {
                    pair.add_contacts(solids, contacts);
                }
            });
            travel.rates = solver::solve(travel.rates, response, contacts, left).tidied();
            has_met |= !contacts.is_empty();
            // Between a mover and the ground, the ground wins.
            if contacts.iter().any(|contact| contact.moves) {
                contacts.retain(|contact| !contact.moves);
                travel.rates = solver::solve(travel.rates, response, contacts, left).tidied();
            }

            if !self.searched.encloses(swept(travel, left)) {
                self.search(hull, swept(travel, left));
                self.measure_from(hull, travel.position, early + left);
            }
            let closing =
                self.solids.iter().fold(0.0, |most, solid| solid.velocity.length().at_least(most));
            let (reach, mut safe) =
                ((travel.fastest(shape.radius).length() + closing) * left + NEAR, left);
            each_pair(shape, travel, &self.solids, reach, |pair| {
                safe = if pair.is_passing() { safe } else { pair.safe_time(travel.rates, safe) };
            });
            (travel, left) = (travel.coasted(safe), left - safe);
            if left <= 0.0 {
                break;
            }
        }
        (travel, has_met)
    }

    /// The first mover that a hull is deeper in than `depth`, `early` seconds before the tick ends.
    pub fn mover_in(
        &mut self,
        hull: Collider,
        at: Travel,
        [depth, early]: [f32; 2],
    ) -> Option<u32> {
        if hull.environment.fluid.terrain.movers.is_empty() && hull.environment.decks().is_none() {
            return None;
        }
        self.search(hull, Rect::around(at.position, Xy::both(hull.shape.radius)));
        self.found.retain(|solid| solid.moved.is_some() && !solid.one_way);
        self.measure_from(hull, at.position, early);
        let mut found = None;
        each_pair(hull.shape, at, &self.solids, 0.0, |pair| {
            found = found.or((pair.separation() < -depth).then_some(pair.solid.slice.solid));
        });
        found
    }

    fn search(&mut self, hull: Collider, reach: Rect) {
        self.searched = reach.grown(Xy::both(4.0 * NEAR));
        self.found.clear();
        hull.environment.slices_in(hull.origin.cover(self.searched), |solid| {
            self.found.extend((!(hull.drops && solid.one_way)).then_some(solid));
        });
        // Contacts are solved in turn, so their order must not depend on the grid's.
        self.found.sort_unstable_by_key(|solid| (solid.moved.is_none(), solid.order()));
    }

    fn measure_from(&mut self, hull: Collider, position: Xy, early: f32) {
        let (window, time) =
            (self.searched.grown(Xy::both(4.0 * NEAR)), (early, hull.environment.tick_rate));
        // A fast mover may be far outside the window yet.
        let window_for = |solid: &Slice| {
            solid.moved.map_or(window, |[x, y]| window.grown(Xy::from([x, y].map(to_px)).abs()))
        };
        self.solids.clear();
        self.solids.extend(self.found.iter().filter_map(|solid| {
            let deck = hull.environment.deck_of(solid);
            Quad::new((*solid, deck), (hull.origin, position), window_for(solid), time)
        }));
    }
}

/// Visits each part with each of the `solids` that is within `reach` of the box around it.
fn each_pair(
    shape: &HullShape,
    travel: Travel,
    solids: &[Quad],
    reach: f32,
    mut visit: impl FnMut(Pair<'_>),
) {
    let (axis, mut points) = (Xy::heading(travel.angle), Corners::default());
    for part in &shape.geometry {
        let points = &mut points[..part.points().len()];
        points.iter_mut().zip(part.points()).for_each(|(point, &own)| *point = axis.rotate(own));
        let bounds = part.head.bounds(axis, points);
        for solid in solids.iter().filter(|solid| solid.bounds.gap(bounds) < reach) {
            visit(Pair::new(points, part.head.radius, solid));
        }
    }
}
