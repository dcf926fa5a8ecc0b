//! One part of a hull and one solid, by their separating axes.

use super::quad::{Quad, edge, outward, share_along};
use super::solver::Contact;
use crate::base::limits::POLYGON_CORNERS;
use crate::base::math::Xy;
use crate::base::simd::Lanes;
use crate::entity::physics::rigid::Twist;

/// Points within this many px of a solid are contacts.
pub(super) const NEAR: f32 = 1.0;
/// One advance may take a point this many px into a solid, or `CREEP` deeper than it is.
const OVERLAP: f32 = 0.1;
const CREEP: f32 = 0.02;
/// A side is hidden if another solid is within this many px of it.
const PROBE: f32 = 0.008;
/// Of two axes that separate alike, a solid's face is taken, so that the choice does not flicker.
const FACE_BIAS: f32 = 0.01;
/// A part that is deeper than this many px in a one-way solid or a mover passes through it.
pub(crate) const LET_GO: f32 = 1.0;
/// A one-way solid pushes only along a normal whose y is under this.
const UPWARD: f32 = -0.3;

/// Where a separating axis comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Feature {
    /// The edge of the solid that starts at this corner, or that of the part.
    SolidEdge(usize),
    PartEdge(usize),
    /// This corner of the solid, against a disc.
    Corner(usize),
}

#[derive(Debug, Clone, Copy)]
struct Axis {
    feature: Feature,
    /// The way out of the solid.
    normal: Xy,
    /// A point on the feature.
    anchor: Xy,
    separation: f32,
}

/// All is measured from the hull's centre of mass.
pub(super) struct Pair<'a> {
    /// The part's corners, or a disc's centre.
    points: &'a [Xy],
    radius: f32,
    pub solid: &'a Quad,
    corners: &'a [Xy],
    /// The one that separates most comes first.
    axes: [Axis; 4 + POLYGON_CORNERS],
    count: usize,
}

impl<'a> Pair<'a> {
    pub fn new(points: &'a [Xy], radius: f32, solid: &'a Quad) -> Self {
        let corners = solid.corners();
        let (normal, anchor) = Default::default();
        let unset = Axis { feature: Feature::Corner(0), normal, anchor, separation: 0.0 };
        let mut pair = Self { points, radius, solid, corners, axes: [unset; _], count: 0 };
        for (side, ends) in solid.edges().enumerate() {
            pair.add_axis(Feature::SolidEdge(side), outward(ends), ends[0]);
        }
        if let &[centre] = points {
            if let Some(corner) = solid.corner_facing(centre) {
                let (nearest, away) = (corners[corner], centre - corners[corner]);
                pair.add_axis(Feature::Corner(corner), away * away.length().inverse(), nearest);
            }
        } else {
            for (side, &from) in points.iter().enumerate() {
                let inward = outward(edge(points, side)).scaled(-1.0);
                pair.add_axis(Feature::PartEdge(side), inward, from);
            }
        }
        pair
    }

    /// Negative if they overlap.
    pub fn separation(&self) -> f32 {
        self.axes[0].separation
    }

    /// Whether the solid lets the part through.
    pub fn is_passing(&self) -> bool {
        let bears = |axis: &Axis| axis.normal.y < UPWARD && axis.separation > -LET_GO;
        match self.solid.slice.one_way {
            true => self.separation() < NEAR && !self.axes[..self.count].iter().any(bears),
            false => self.solid.slice.moved.is_some() && self.separation() < -LET_GO,
        }
    }

    fn add_axis(&mut self, feature: Feature, normal: Xy, anchor: Xy) {
        let mut axis = Axis { feature, normal, anchor, separation: 0.0 };
        axis.separation = self.gaps(axis).fold(f32::MAX, |least, (_, gap)| least.at_most(gap));
        let rank = |axis: &Axis| {
            axis.separation + FACE_BIAS.only(matches!(axis.feature, Feature::SolidEdge(_)))
        };
        let place = self.axes[..self.count].partition_point(|other| rank(other) >= rank(&axis));
        self.axes.copy_within(place..self.count, place + 1);
        (self.axes[place], self.count) = (axis, self.count + 1);
    }

    /// The points that face an axis's feature, each with its gap to it.
    fn gaps(&self, axis: Axis) -> impl Iterator<Item = (Xy, f32)> {
        let (points, sign) = match axis.feature {
            Feature::PartEdge(_) => (self.corners, -1.0),
            _ => (self.points, 1.0),
        };
        points
            .iter()
            .map(move |&point| (point, sign * (point - axis.anchor).dot(axis.normal) - self.radius))
    }

    /// How long, up to `most`, the hull can move at `rates` before the part may be far into the solid.
    ///
    /// Along one axis, a gap shrinks by no more than c t + q t². With ω the spin, v the velocity and
    /// r the point's arm, q is ½ ω² r, and ω v more if the axis turns with the hull.
    pub fn safe_time(&self, rates: Twist, most: f32) -> f32 {
        let rates = Twist { linear: rates.linear - self.solid.velocity, ..rates };
        let (spin, mut safe) = (rates.angular.abs(), 0.0_f32);
        let deepest = self.axes[0].separation.at_most(-OVERLAP) - 2.0 * FACE_BIAS;
        for &axis in self.axes[..self.count].iter().filter(|axis| axis.separation >= deepest) {
            let turns = matches!(axis.feature, Feature::PartEdge(_));
            let drift = (spin * rates.linear.length()).only(turns);
            let time = self.gaps(axis).fold(most, |least, (point, gap)| {
                let slack =
                    if gap > NEAR { gap - 0.5 * NEAR } else { (gap + OVERLAP).at_least(CREEP) };
                let closing = -rates.velocity_at(point).dot(axis.normal);
                let bend = 0.5 * spin * spin * point.length() + drift;
                let root = (closing * closing + 4.0 * bend * slack).sqrt();
                let time = match closing >= 0.0 {
                    true => 2.0 * slack / (closing + root),
                    false => (root - closing) / (2.0 * bend),
                };
                time.at_most(least)
            });
            safe = safe.at_least(time);
            if safe >= most {
                break;
            }
        }
        safe
    }

    /// Adds the contacts along the axis that separates most, among those that other `solids` do not
    /// hide. So a floor that is made of many solids has no seams to trip on.
    pub fn add_contacts(&self, solids: &[Quad], contacts: &mut Vec<Contact>) {
        let best = self.axes[0].separation;
        let is_close = |axis: &&Axis| best < NEAR && axis.separation >= best.at_most(0.0) - NEAR;
        let pushes = |axis: &&Axis| !self.solid.slice.one_way || axis.normal.y < UPWARD;
        for &axis in self.axes[..self.count].iter().take_while(is_close).filter(pushes) {
            let (before, mut is_hidden) = (contacts.len(), false);
            for (point, gap) in
                self.manifold(axis).into_iter().flatten().filter(|touch| touch.1 < NEAR)
            {
                if self.is_hidden(point, axis, solids) {
                    is_hidden = true;
                } else {
                    contacts.push(Contact::new([point, axis.normal], gap, self.radius, self.solid));
                }
            }
            if !is_hidden || contacts.len() > before {
                return;
            }
        }
    }

    /// The points of the part at which it bears on the solid along an axis, with their gaps.
    fn manifold(&self, axis: Axis) -> [Option<(Xy, f32)>; 2] {
        let Axis { feature, normal, anchor, separation } = axis;
        if let &[centre] = self.points {
            let lines_up = match feature {
                Feature::SolidEdge(side) => {
                    let ends @ [from, to] = edge(self.corners, side);
                    ((share_along(ends, centre) - 0.5).abs() - 0.5) * (to - from).length()
                        <= NEAR * 0.5
                }
                _ => true,
            };
            return [lines_up.then_some((centre - normal * self.radius, separation)), None];
        }
        // The edge that faces the feature most squarely is cut to the feature's length.
        let (face, facing, sign) = match feature {
            Feature::PartEdge(side) => (edge(self.points, side), self.corners, -1.0),
            Feature::SolidEdge(side) | Feature::Corner(side) => {
                (edge(self.corners, side), self.points, 1.0)
            }
        };
        let slant = |side: &usize| sign * outward(edge(facing, *side)).dot(normal);
        let squarest = (0..facing.len()).min_by(|a, b| slant(a).total_cmp(&slant(b))).unwrap_or(0);
        let [from, to] = edge(facing, squarest);
        let [start, end] = [from, to].map(|point| share_along(face, point));
        [(from, start), (to, end)].map(|(point, share)| {
            let within = share.within(0.0, 1.0);
            let point = if within == share {
                point
            } else {
                from + (to - from) * ((within - start) / (end - start))
            };
            let gap = sign * (point - anchor).dot(normal);
            let on_part = if sign < 0.0 { point + normal * gap } else { point };
            (start.at_most(end) < 1.0 && start.at_least(end) > 0.0).then_some((on_part, gap))
        })
    }

    /// Whether another solid covers this one's outline near `point`, on a side that `axis` leaves by.
    fn is_hidden(&self, point: Xy, axis: Axis, solids: &[Quad]) -> bool {
        let covers = |other: &Quad| {
            (!other.slice.one_way || self.solid.slice.one_way)
                && other.velocity == self.solid.velocity
        };
        let is_covered = |probe: Xy| solids.iter().any(|other| covers(other) && other.holds(probe));
        // A corner is a true one only if all the ground near it lies behind its tangent.
        if let Feature::Corner(_) = axis.feature {
            return [-3.0, 3.0].iter().any(|way| {
                is_covered(axis.anchor + axis.normal.perp() * (way * OVERLAP) + axis.normal * PROBE)
            });
        }
        solids.len() > 1
            && self.solid.edges().enumerate().any(|(side, ends @ [from, to])| {
                let (share, normal) = (share_along(ends, point), outward(ends));
                let is_left_by = match axis.feature {
                    Feature::SolidEdge(own) => own == side,
                    _ => {
                        let off = from + (to - from) * share.within(0.0, 1.0) - point;
                        normal.dot(axis.normal) > 0.05 && off.length() < 2.0 * NEAR
                    }
                };
                // The probes keep off the ends, where a slope that covers the side comes to a point.
                let aside = (3.0 * OVERLAP / (to - from).length()).at_most(0.5);
                is_left_by
                    && [share - aside, share + aside].into_iter().all(|share| {
                        is_covered(
                            from + (to - from) * share.within(aside, 1.0 - aside) + normal * PROBE,
                        )
                    })
            })
    }
}
