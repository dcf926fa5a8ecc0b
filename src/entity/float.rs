//! The arithmetic of an upright body, shared by the vector and scalar paths so that both give the
//! same bits.
//!
//! Buoyancy and drag are solved implicitly, with the liquid that a body drags along as added mass.
//! The resting draught is that of the classic explicit model, which launches light bodies and
//! reverses the velocity under strong drag.

use crate::limits::SPEED;
use crate::math::disc_share;
use crate::simd::Lanes;

/// The mass of liquid that moves with a body, as a share of what it displaces.
pub(super) const ADDED_MASS: f32 = 0.5;
/// Drag doubles at this many body heights a second.
const DRAG_DOUBLES_AT: f32 = 4.0;
pub(super) const FRICTION: f32 = 0.5;
/// Slower than this many px/s counts as still.
const STILL: f32 = 0.05;
/// A body that enters, or crosses the surface by more than its half height in a tick, does so in
/// substeps of this share of that.
pub(super) const STRIDE: f32 = 0.25;

/// How the liquid holds a body.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hold<L> {
    /// The share of the body that is wet.
    pub share: L,
    /// The same, but below zero by the gap in heights while the body is still above the surface.
    pub reach: L,
    /// The body's density over the liquid's.
    pub density: L,
    pub drag: L,
    pub flow: [L; 2],
}

/// The wet share of a body that spans `surface`, or lies under it.
#[inline(always)]
pub(super) fn wet_share<L: Lanes>(surface: L, y: L, half_height: L, round: L::Mask) -> L {
    let depth = ((y - surface) * (y.splat(0.5) / half_height) + 0.5).within(0.0, 1.0);
    let share = L::select(round, disc_share(depth), depth);
    L::select((surface + half_height).less_eq(y), y.splat(1.0), share)
}

/// The factor by which drag grows with speed through the liquid. `per_height` is one over the
/// body's height.
#[inline(always)]
pub(super) fn drag_growth<L: Lanes>(speed: L, per_height: L) -> L {
    speed * (per_height * (1.0 / DRAG_DOUBLES_AT)) + 1.0
}

/// A body's velocity after `dt` in liquid. `was_wet` is its wet share on the step before.
#[inline(always)]
pub(super) fn in_liquid<L: Lanes>(
    velocity: [L; 2],
    was_wet: L,
    half_height: L,
    hold: &Hold<L>,
    gravity: f32,
    dt: f32,
) -> [L; 2] {
    let (one, per_height) = (was_wet.splat(1.0), was_wet.splat(0.5) / half_height);
    let mass = hold.density + hold.share * ADDED_MASS;
    // Liquid that is newly dragged along takes its share of the momentum.
    let kept = (hold.density + was_wet * ADDED_MASS).at_most(mass) / mass;
    let (across, down) = ((velocity[0] - hold.flow[0]) * kept, (velocity[1] - hold.flow[1]) * kept);
    let speed = (across * across + down * down).sqrt();
    let drag = hold.share * hold.drag * drag_growth(speed, per_height);
    let resistance = mass + drag * dt;
    let momentum = mass * down + hold.density * (gravity * dt);
    // The wet share at the end of the step, given the lift that this same share gives.
    let ahead = (hold.reach * resistance + momentum * per_height * dt)
        / (resistance + per_height * (gravity * dt * dt));
    let lift = L::select(hold.share.less(one), ahead.within(0.0, 1.0), one) * (gravity * dt);
    let ease = one / resistance;
    [hold.flow[0] + mass * across * ease, hold.flow[1] + (momentum - lift) * ease]
}

#[inline(always)]
pub(super) fn in_air<L: Lanes>(velocity: [L; 2], gravity: f32, dt: f32) -> [L; 2] {
    [velocity[0], velocity[1] + gravity * dt]
}

/// Within the speed limit, and zero rather than on its way to subnormal.
#[inline(always)]
pub(super) fn tidy<L: Lanes>(speed: L) -> L {
    L::select(speed.abs().less(speed.splat(1e-6)), speed.splat(0.0), speed.within(-SPEED, SPEED))
}

/// The velocity with which a body moves: tidied, and slowed by the floor that it presses on.
#[inline(always)]
pub(super) fn on_floor<L: Lanes>(velocity: [L; 2], grounded: L::Mask) -> [L; 2] {
    let (across, down) = (tidy(velocity[0]), tidy(velocity[1]));
    let grip = down.at_least(down.splat(0.0)) * FRICTION;
    [L::select(grounded, across - across.at_least(-grip).at_most(grip), across), down]
}

/// Counts the ticks for which a body has been still, up to `most`.
#[inline(always)]
pub(super) fn count_calm<L: Lanes>(calm: L, velocity: [L; 2], most: f32) -> L {
    let still =
        (velocity[0] * velocity[0] + velocity[1] * velocity[1]).less(calm.splat(STILL * STILL));
    L::select(still, (calm + 1.0).at_most(calm.splat(most)), calm.splat(0.0))
}
