//! What the liquid does to a hull: a new velocity if the world moves it, a force if a host does.

use glam::{Vec2, Vec3};

use super::polygon::Moments;
use super::shape::HullShape;
use super::soak::{Pose, Soak};
use super::{Hull, Lift};
use crate::entity::float::ADDED_MASS;
use crate::simd::Lanes;

/// The liquid lifts a hosted body by at most this many times its weight.
const MOST_LIFT: f32 = 20.0;

/// The momentum, with its moment, of a spread of mass that moves at `rates`.
fn momentum(mass: Moments, rates: Vec3) -> Vec3 {
    let linear = rates.truncate() * mass.area + mass.first.perp() * rates.z;
    linear.extend(mass.first.perp_dot(rates.truncate()) + mass.polar * rates.z)
}

/// How a hull's velocity and spin answer to an impulse, with the liquid's hold included.
#[derive(Debug, Clone, Copy)]
pub(super) struct Response {
    per_mass: Vec2,
    coupling: Vec2,
    per_inertia: f32,
}

impl Response {
    /// `mass` is all that resists a change of rates within the step, the hull's `own` included.
    /// `spring` adds to it for heave and roll, and `turning` for roll alone.
    #[inline]
    fn new(own: Moments, mass: Moments, spring: Vec3, turning: f32, rotates: bool) -> Self {
        let per_mass = Vec2::ONE / Vec2::new(mass.area, mass.area + spring.x);
        let coupling = mass.first.perp() + Vec2::Y * spring.y;
        let inertia = mass.polar + spring.z + turning;
        let least = own.polar.at_least(1e-6 * inertia);
        let inertia = (inertia - coupling.dot(coupling * per_mass)).at_least(least);
        Self { per_mass, coupling, per_inertia: if rotates { 1.0 / inertia } else { 0.0 } }
    }

    pub fn to(&self, impulse: Vec3) -> Vec3 {
        let linear = impulse.truncate() * self.per_mass;
        let spin = (impulse.z - self.coupling.dot(linear)) * self.per_inertia;
        (linear - self.coupling * self.per_mass * spin).extend(spin)
    }
}

/// The rates after `dt`, by one implicit step about the pose at which `soak` was taken.
/// `kept` is the share of the added mass that was already moving with the hull.
#[inline]
pub(super) fn accelerate(
    hull: &Hull,
    soak: &Soak,
    rates: Vec3,
    kept: f32,
    gravity: f32,
    dt: f32,
) -> (Vec3, Response) {
    let own = Moments { area: hull.shape.mass, first: Vec2::ZERO, polar: hull.shape.inertia };
    let (added, carried) = (soak.displaced * ADDED_MASS, soak.momentum * ADDED_MASS);
    let spring = soak.waterline * (gravity * dt * dt);
    let turning = dt * hull.angular_drag * soak.displaced.polar;
    let response = Response::new(own, own + added + soak.drag * dt, spring, turning, hull.rotates);

    let weight = Vec3::new(0.0, own.area - soak.displaced.area, -soak.displaced.first.x) * gravity;
    let impulse = momentum(own, rates)
        + carried
        + (momentum(added, rates) - carried) * kept
        + (weight + soak.drag_momentum) * dt
        + Vec3::new(
            0.0,
            spring.x * rates.y + spring.y * rates.z,
            spring.y * rates.y + spring.z * rates.z,
        );
    (response.to(impulse), response)
}

/// The mass of liquid whose weight lifts a hosted body, and how much its spring was softened.
///
/// The host integrates explicitly and may add loads that we cannot see. So the lift is a true
/// force, equal to the body's weight at the right draught, but with a spring no stiffer than that
/// integrator can follow.
pub(crate) fn softened_lift(mass: f32, displaced: f32, most: f32, stiffness: f32) -> (f32, f32) {
    let followable = (mass / stiffness.at_least(1e-20)).at_most(1.0);
    // The stiffest springs get half of what can be followed: an overshoot would leave the liquid.
    let softening = followable * (0.5 + 0.5 * followable);
    let lift = (mass + softening * (displaced - mass)).within(0.0, most.at_most(MOST_LIFT * mass));
    (lift, softening)
}

/// The force and torque for a host to apply.
pub(super) fn hosted_force(
    hull: &Hull,
    soak: &Soak,
    pose: &Pose,
    width: f32,
    gravity: f32,
    dt: f32,
) -> Vec3 {
    let HullShape { mass, inertia, area, .. } = *hull.shape;
    if soak.displaced.area <= 0.0 {
        return Vec3::ZERO;
    }
    let density = soak.displaced.area / soak.area;
    let stiffness =
        (density * width).at_least(soak.waterline.z * mass / inertia) * gravity * dt * dt;
    let (lift, softening) = softened_lift(mass, soak.displaced.area, density * area, stiffness);
    // What softening adds to the lift acts at the centre of mass, or a wet corner would flip it.
    let turning_lift = lift.at_most(softening * soak.displaced.area);
    let lift = Vec3::new(0.0, lift, turning_lift * soak.displaced.centroid().x) * -gravity;

    // Drag, and the lift that this tick's motion will gain or lose, are solved implicitly: they
    // may stop the body within a tick, but never turn it back.
    let spring = soak.waterline * (gravity * dt * dt);
    let turning = dt * hull.angular_drag * soak.displaced.polar;
    let (rise, roll) = (soak.momentum.y / soak.displaced.area - pose.rates.y, -pose.rates.z);
    let impulse = (soak.drag_momentum - momentum(soak.drag, pose.rates)) * dt
        + Vec3::new(0.0, spring.x, spring.y) * rise
        + Vec3::new(0.0, spring.y, spring.z + turning) * roll;
    let own = Moments { area: mass, first: Vec2::ZERO, polar: inertia };
    let response = Response::new(own, own + soak.drag * dt, spring, turning, true);
    lift + momentum(own, response.to(impulse)) / dt
}

impl Lift {
    pub(super) fn new(shape: &HullShape, soak: &Soak, force: Vec3) -> Self {
        let flow = soak.momentum.truncate() / soak.displaced.area.at_least(1e-12);
        Self {
            force: force.truncate(),
            torque: force.z,
            flow,
            immersion: (soak.area / shape.area).at_most(1.0),
        }
    }
}
