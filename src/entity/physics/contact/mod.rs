//! A hull against solids, by conservative advancement.
//!
//! The hull meets the contacts that it is near, moves for as long as no part could get far into any
//! solid, and repeats. So nothing passes through or wedges at any speed, and a corner that it flies
//! past has no effect on it. If that takes too many rounds, it gives up the rest of the step.

mod pair;
mod solver;

use super::rigid::{Response, Travel};
use crate::base::math::{Origin, Rect, Xy};
use crate::entity::state::{Corners, HullShape};
use crate::terrain::Terrain;
use pair::{NEAR, Pair};
use solver::Contact;

const MOST_ADVANCES: usize = 48;

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    /// From the hull's origin, and then from its centre of mass.
    found: Vec<Rect>,
    solids: Vec<Rect>,
    contacts: Vec<Contact>,
}

impl Contacts {
    pub fn with_capacity(capacity: usize) -> Self {
        let [found, solids] = [(); 2].map(|()| Vec::with_capacity(capacity));
        Self { found, solids, contacts: Vec::with_capacity(capacity) }
    }

    /// Where a hull that sets out on `travel` is after `dt`, and whether it came near a solid.
    pub fn advance(
        &mut self,
        (shape, response): (&HullShape, &Response),
        mut travel: Travel,
        (terrain, origin): (&Terrain, Origin),
        dt: f32,
    ) -> (Travel, bool) {
        let (mut left, mut searched, mut has_met) = (dt, Rect::default(), false);
        let swept = |travel: Travel, dt: f32| {
            let path = Rect::spanning(travel.position, travel.coasted(dt).position);
            path.grown(Xy::both(shape.radius + NEAR))
        };
        self.search(terrain, origin, swept(travel, dt), &mut searched);
        if !self.found.iter().any(|solid| solid.overlaps(swept(travel, dt))) {
            return (travel.coasted(dt), false);
        }
        for _ in 0..MOST_ADVANCES {
            self.measure_from(travel.position, searched);
            self.contacts.clear();
            let Self { solids, contacts, .. } = self;
            each_pair(shape, travel, solids, NEAR, |pair| pair.add_contacts(solids, contacts));
            travel.rates = solver::solve(travel.rates, response, contacts, left).tidied();
            has_met |= !contacts.is_empty();

            if !searched.encloses(swept(travel, left)) {
                self.search(terrain, origin, swept(travel, left), &mut searched);
                self.measure_from(travel.position, searched);
            }
            let (reach, mut safe) = (travel.fastest(shape.radius).length() * left + NEAR, left);
            each_pair(shape, travel, &self.solids, reach, |pair| {
                safe = pair.safe_time(travel.rates, safe)
            });
            (travel, left) = (travel.coasted(safe), left - safe);
            if left <= 0.0 {
                break;
            }
        }
        (travel, has_met)
    }

    fn search(&mut self, terrain: &Terrain, origin: Origin, reach: Rect, searched: &mut Rect) {
        *searched = reach.grown(Xy::both(4.0 * NEAR));
        self.found.clear();
        terrain.solids_in(origin.cover(*searched), |solid| self.found.push(origin.rect(solid)));
        // Contacts are solved in turn, so their order must not depend on the grid's.
        let corners =
            |rect: &Rect| [rect.top, rect.left, rect.right, rect.bottom].map(f32::to_bits);
        self.found.sort_unstable_by_key(corners);
    }

    /// A far corner of a long solid would be too coarse to reckon with, so each is cut short.
    fn measure_from(&mut self, position: Xy, searched: Rect) {
        let window = searched.grown(Xy::both(4.0 * NEAR));
        let near = |solid: &Rect| solid.intersection(window).shifted(position.scaled(-1.0));
        self.solids.clear();
        self.solids.extend(self.found.iter().map(near));
    }
}

/// Visits each part with each of the `solids` that is within `reach` of the box around it.
fn each_pair(
    shape: &HullShape,
    travel: Travel,
    solids: &[Rect],
    reach: f32,
    mut visit: impl FnMut(Pair<'_>),
) {
    let (axis, mut points) = (Xy::heading(travel.angle), Corners::default());
    for part in &shape.geometry {
        let points = &mut points[..part.points().len()];
        points.iter_mut().zip(part.points()).for_each(|(point, &own)| *point = axis.rotate(own));
        let bounds = part.head.bounds(axis, points);
        for &solid in solids.iter().filter(|solid| solid.gap(bounds) < reach) {
            visit(Pair::new(points, part.head.radius, solid));
        }
    }
}
