//! Meeting a hull's contacts, by repeated impulses.

use super::quad::Quad;
use crate::base::math::Xy;
use crate::base::simd::Lanes;
use crate::entity::physics::rigid::{Response, Twist};
use crate::entity::physics::slide::ROLLING_RESISTANCE;

/// A hull comes to rest this many px clear, so that it is not wet by liquid that is flush with a floor.
const SKIN: f32 = 0.02;
/// Overlap up to this many px is left alone, so that a tight fit does not jam.
const SLOP: f32 = 0.02;
/// Deeper overlap is undone this many times a second, and at most at this many px/s.
const RECOVERY_RATE: f32 = 8.0;
const FASTEST_RECOVERY: f32 = 120.0;
const MOST_ROUNDS: usize = 40;

#[derive(Debug, Clone, Copy)]
pub(super) struct Contact {
    /// Unit impulses: out of the solid, along it, and turning.
    directions: [Twist; 3],
    /// The most of the last two, for each unit of the first.
    grips: [f32; 2],
    gap: f32,
    /// The solid's own speed in each direction.
    speeds: [f32; 3],
    pub moves: bool,
    /// How much of each so far.
    impulses: [f32; 3],
}

impl Contact {
    /// `radius` is that of a disc, and zero for a polygon.
    pub fn new([arm, normal]: [Xy; 2], gap: f32, radius: f32, solid: &Quad) -> Self {
        let turning = Twist { linear: Xy::default(), angular: 1.0 };
        let directions = [Twist::at(arm, normal), Twist::at(arm, normal.perp()), turning];
        let speeds = directions
            .map(|direction| direction.dot(Twist { linear: solid.velocity, angular: solid.spin }));
        let (grips, moves) =
            ([solid.slice.friction, ROLLING_RESISTANCE * radius], solid.velocity != Xy::default());
        Self { directions, grips, gap, speeds, moves, impulses: [0.0; 3] }
    }

    /// Adds the impulse in one direction J that makes the speed there `wanted`, within its limits:
    /// Δλ = (wanted − J v) / (J M⁻¹ Jᵀ).
    fn push(
        &mut self,
        way: usize,
        wanted: f32,
        [least, most]: [f32; 2],
        response: &Response,
        rates: &mut Twist,
    ) {
        let answer = response.to(self.directions[way]);
        let more = (wanted + self.speeds[way] - rates.dot(self.directions[way]))
            / answer.dot(self.directions[way]).at_least(1e-30);
        let total = (self.impulses[way] + more).within(least, most);
        *rates = *rates + answer * (total - std::mem::replace(&mut self.impulses[way], total));
    }
}

/// The nearest to `rates` that closes no gap by more than its width within `dt`.
pub(super) fn solve(
    mut rates: Twist,
    response: &Response,
    contacts: &mut [Contact],
    dt: f32,
) -> Twist {
    for _ in 0..MOST_ROUNDS {
        let before = rates;
        for contact in contacts.iter_mut() {
            let closing = (contact.gap - SKIN).at_least(0.0) / dt;
            let recovery = (-(contact.gap + SLOP) * RECOVERY_RATE).within(0.0, FASTEST_RECOVERY);
            contact.push(0, recovery - closing, [0.0, 1e30], response, &mut rates);
            for way in [1, 2] {
                let grip = contact.grips[way - 1] * contact.impulses[0];
                if grip > 0.0 || contact.impulses[way] != 0.0 {
                    contact.push(way, 0.0, [-grip, grip], response, &mut rates);
                }
            }
        }
        let change = rates - before;
        if change.linear.extent() < 1e-4 && change.angular.abs() < 1e-6 {
            break;
        }
    }
    rates
}
