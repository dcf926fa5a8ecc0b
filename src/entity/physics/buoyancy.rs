//! What the liquid's lift and drag do to a body.
//!
//! The force is the same on every body. With m the mass of the liquid displaced, u and a that
//! liquid's velocity and acceleration, and c the drag:
//!
//! ```text
//! F = m (a − g) + c (u − v) + ½ m (a − dv/dt)
//! ```
//!
//! The last term is the liquid that a body drags along. Stepping this explicitly launches light
//! bodies and reverses the velocity under strong drag. So it is solved for the velocity at the end
//! of the step, in the way that suits each of three kinds of body.

use super::displacement::Displacement;
use super::drag::{ADDED_MASS, drag_growth};
use super::rigid::{Response, Twist};
use super::submersion::Submersion;
use crate::base::math::{Chord, Moments, Xy};
use crate::base::simd::{Lanes, Record, zeroed};
use crate::entity::context::TimeStep;
use crate::entity::state::Load;
use crate::entity::state::{Hull, Lift, MassProperties, Motion};

/// The liquid lifts a hosted body by at most this many times its weight.
const MOST_LIFT: f32 = 20.0;

/// An upright body's velocity after a step, in liquid or out of it. All is for each px² of it.
/// Unless it `may_flow`, the liquid must be at rest, and the terms for its motion are skipped.
///
/// With d its density, ρ the liquid's, s its wet share, h its height, and w = v − u:
///
/// ```text
/// M  = d + ½ ρ s                              R = M + dt c
/// p  = M w + dt (d g + 1½ ρ s a)
/// w' = (p − dt g ρ s') / R                    s' = clamp(s + dt (u + w').y / h, 0, 1)
/// ```
#[cfg_attr(optimised, inline(always))]
pub(crate) fn upright_velocity<L: Lanes>(
    motion: &Motion<L>,
    (density, per_size): (L, Xy<L>),
    wet: &Submersion<L>,
    may_flow: bool,
    TimeStep { dt, gravity }: TimeStep,
) -> Xy<L> {
    let (Submersion { share, reach, medium }, one) = (*wet, density.splat(1.0));
    let added = medium.density * ADDED_MASS;
    let mass = density + added * share;
    // Liquid that is newly dragged along takes its share of the momentum.
    let kept = (density + added * motion.wet).at_most(mass);
    let slip = if may_flow { motion.velocity - medium.velocity } else { motion.velocity };
    let resistance = mass + share * medium.drag * dt * drag_growth(slip, per_size, kept / mass);
    let (heights, full_lift) = (per_size.y * dt, medium.density * (gravity * dt));
    let (mut momentum, mut reach) = (slip * kept, reach);
    if may_flow {
        momentum = momentum + medium.acceleration * ((medium.density + added) * share * dt);
        reach = reach + medium.velocity.y * heights;
    }
    momentum.y = momentum.y + density * (gravity * dt);

    let ahead = (reach * resistance + momentum.y * heights) / (resistance + full_lift * heights);
    momentum.y = momentum.y - full_lift * L::select(share.less(one), ahead.within(0.0, 1.0), one);
    let slip = momentum * resistance.inverse();
    let falling = Xy::new(motion.velocity.x, motion.velocity.y + gravity * dt);
    Xy::choose(wet.acts(), if may_flow { medium.velocity + slip } else { slip }, falling)
}

/// What resists a change of a hull's rates within a step, besides its mass.
struct Damping<L: Lanes> {
    /// The lift that the step's motion gains or loses, as an impulse for each unit of velocity.
    spring: Chord<L>,
    /// The same with angular drag.
    with_turning: Chord<L>,
}

impl<L: Lanes> Damping<L> {
    #[cfg_attr(optimised, inline(always))]
    fn new(liquid: &Displacement<L>, angular_drag: L, TimeStep { dt, gravity }: TimeStep) -> Self {
        let spring = liquid.waterline * angular_drag.splat(gravity * dt * dt);
        let second = spring.second + angular_drag * liquid.mass.polar * dt;
        Self { spring, with_turning: Chord { second, ..spring } }
    }
}

#[cfg_attr(optimised, inline(always))]
fn own_mass<L: Lanes>(properties: &MassProperties<L>) -> Moments<L> {
    Moments { area: properties.mass, polar: properties.inertia, ..zeroed(properties.mass) }
}

/// A hull's rates after a step, and how they would answer to a further impulse.
///
/// `liquid` is taken where the hull is coasting to, so that a light one lands on the surface
/// instead of being thrown out of it. The lift is made linear about there, by the waterline.
///
/// With v its rates, M its mass matrix, A that of the liquid dragged along, C the drag, and K the
/// waterline's stiffness. A `load` adds to its mass and its weight:
///
/// ```text
/// (M + A + dt C + dt² K) v' = M v + A (u + kept (v − u)) + dt (weight − lift + C u) + dt² K v
/// ```
#[cfg_attr(optimised, inline(always))]
pub(crate) fn hull_rates<L: Lanes>(
    (hull, properties, load): (&Hull<L>, &MassProperties<L>, Option<Load<L>>),
    (rates, was_wet): (Twist<L>, L),
    liquid: &Displacement<L>,
    step: TimeStep,
) -> (Twist<L>, Response<L>) {
    let (mut own, zero) = (own_mass(properties), was_wet.splat(0.0));
    if let Some(load) = load {
        own = own + load.mass;
    }
    let (half, dt) = (zero.splat(ADDED_MASS), zero.splat(step.dt));
    let (added, carried) = (liquid.mass * half, liquid.momentum * half);
    let damping = Damping::new(liquid, hull.angular_drag, step);
    let mass = own + added + liquid.drag * dt;
    let response =
        Response::new(mass, damping.with_turning, properties.inertia, hull.rotates.is_positive());

    // Liquid that is newly dragged along takes its share of the momentum.
    let wet = liquid.share_of(properties.area);
    let kept = L::select(was_wet.less(wet), was_wet / wet, zero + 1.0);
    let weight = Twist {
        linear: Xy::new(zero, properties.mass - liquid.mass.area),
        angular: -liquid.mass.first.x,
    };
    let mut force =
        weight * zero.splat(step.gravity) + liquid.push * (half + 1.0) + liquid.drag_momentum;
    if let Some(load) = load {
        force = force + Twist { linear: load.force, angular: load.torque };
    }
    let impulse = rates.momentum_of(own)
        + carried
        + (rates.momentum_of(added) - carried) * kept
        + force * dt
        + rates.heave_of(damping.spring);
    (response.to(impulse), response)
}

/// The force and torque for a host to apply to a body that is `width` px wide as it lies.
///
/// The host integrates explicitly and may add loads that we cannot see. So the lift is a true force,
/// equal to the body's weight at the right draught, but with a spring no stiffer than that
/// integrator can follow. No liquid is dragged along. With m its mass, and m_d the mass displaced
/// (a `load` counts in the lift, and is itself added to F):
///
/// ```text
/// α = min(1, m / (ρ width g dt²))            lift = g (m + ½ α (1 + α) (m_d − m))
/// (M + dt C + dt² K) Δv = dt C (u − v) + dt² K (u − v)            F = lift + M Δv / dt
/// ```
#[cfg_attr(optimised, inline(always))]
pub(crate) fn hosted_lift<L: Lanes>(
    (properties, angular_drag, load): (&MassProperties<L>, L, Option<Load<L>>),
    (rates, width): (Twist<L>, L),
    liquid: &Displacement<L>,
    step: TimeStep,
) -> Lift<L> {
    let (own, zero, displaced) = (own_mass(properties), width.splat(0.0), liquid.mass.area);
    let (damping, tiny) = (Damping::new(liquid, angular_drag, step), zero.splat(1e-20));
    let density = displaced / liquid.area.at_least(tiny);
    let stiffness = (density * width * (step.gravity * step.dt * step.dt))
        .at_least(damping.spring.second * own.area / own.polar);
    let followable = (own.area / stiffness.at_least(tiny)).at_most(zero + 1.0);
    // The stiffest springs get half of what can be followed: an overshoot would leave the liquid.
    let softening = followable * (followable * 0.5 + 0.5);
    let laden = if let Some(load) = load { own.area + load.mass.area } else { own.area };
    let most = (density * properties.area).at_most(laden * MOST_LIFT);
    let lifted = (laden + softening * (displaced - laden)).between(zero, most);
    // What softening adds to the lift acts at the centre of mass, or a wet corner would flip it.
    let turning = lifted.at_most(softening * displaced) * liquid.mass.centroid().x;
    let lift = Twist { linear: Xy::new(zero, lifted), angular: turning }
        * zero.splat(-step.gravity)
        + liquid.push * (lifted / displaced.at_least(tiny)).at_most(zero + 1.0);

    // Drag, and the lift that this tick's motion will gain or lose, are solved implicitly: they
    // may stop the body within a tick, but never turn it back.
    let (flow, dt) = (liquid.flow(), zero.splat(step.dt));
    let impulse = (liquid.drag_momentum - rates.momentum_of(liquid.drag)) * dt
        + (Twist { linear: flow, angular: zero } - rates).heave_of(damping.with_turning);
    let response =
        Response::new(own + liquid.drag * dt, damping.with_turning, own.polar, zero.mask(true));
    let total = lift + response.to(impulse).momentum_of(own) * zero.splat(1.0 / step.dt);
    // Adding zero makes −0 into +0, whichever terms were skipped.
    let mut total = Twist::choose(displaced.is_positive(), total + zeroed(zero), zeroed(zero));
    if let Some(load) = load {
        total = total + Twist { linear: load.force, angular: load.torque };
    }
    let immersion = liquid.share_of(properties.area);
    Lift { force: total.linear, torque: total.angular, flow, immersion }
}
