//! The motion of a body that turns.

use super::slide::tidy;
use crate::base::limits;
use crate::base::math::{Chord, Moments, Xy};
use crate::base::simd::Lanes;
use crate::entity::state::{Motion, Turning};

record! {
    /// A velocity with a spin, or a force or momentum with its moment about the centre of mass.
    pub(crate) struct Twist { linear: Xy<L>, angular: L }
}
linear!(Twist { linear, angular });
codec!(Twist { linear, angular });

impl<L: Lanes> Twist<L> {
    /// A force or momentum that is applied at `arm`.
    #[cfg_attr(optimised, inline(always))]
    pub fn at(arm: Xy<L>, linear: Xy<L>) -> Self {
        Self { linear, angular: arm.cross(linear) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn dot(self, other: Self) -> L {
        self.linear.dot(other.linear) + self.angular * other.angular
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn velocity_at(self, arm: Xy<L>) -> Xy<L> {
        self.linear + arm.perp() * self.angular
    }

    /// The momentum of a spread of `mass` that moves at these rates.
    #[cfg_attr(optimised, inline(always))]
    pub fn momentum_of(self, mass: Moments<L>) -> Self {
        Self {
            linear: self.linear * mass.area + mass.first.perp() * self.angular,
            angular: mass.first.cross(self.linear) + mass.polar * self.angular,
        }
    }

    /// The same for a mass along a `line`, which resists only moving up or down.
    #[cfg_attr(optimised, inline(always))]
    pub fn heave_of(self, line: Chord<L>) -> Self {
        let down = line.width * self.linear.y + line.first * self.angular;
        let angular = line.first * self.linear.y + line.second * self.angular;
        Self { linear: Xy::new(down.splat(0.0), down), angular }
    }

    /// Within the limits of speed and spin.
    #[cfg_attr(optimised, inline(always))]
    pub fn tidied(self) -> Self {
        let linear = Xy::new(tidy(self.linear.x), tidy(self.linear.y));
        Self { linear, angular: tidy(self.angular).within(-limits::SPIN, limits::SPIN) }
    }
}

record! {
    /// Where a hull's centre of mass is, how it lies, and how it moves.
    pub(crate) struct HullPose { position: Xy<L>, axis: Xy<L>, rates: Twist<L> }
}

record! {
    /// The part of a hull's state that motion changes.
    pub(crate) struct Travel { position: Xy<L>, angle: L, rates: Twist<L> }
}

impl<L: Lanes> Travel<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn of(motion: &Motion<L>, turning: Turning<L>) -> Self {
        let rates = Twist { linear: motion.velocity, angular: turning.spin };
        Self { position: motion.position, angle: turning.angle, rates }
    }

    /// Where it is after `dt` if nothing acts on it.
    #[cfg_attr(optimised, inline(always))]
    pub fn coasted(self, dt: f32) -> Self {
        let position = self.position + self.rates.linear.scaled(dt);
        Self { position, angle: self.angle + self.rates.angular * dt, ..self }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn pose(self) -> HullPose<L> {
        HullPose { position: self.position, axis: Xy::heading(self.angle), rates: self.rates }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn turning(self) -> Turning<L> {
        Turning::new(self.angle, self.rates.angular)
    }

    /// No point within `radius` of the centre of mass moves faster along each axis.
    #[cfg_attr(optimised, inline(always))]
    pub fn fastest(self, radius: L) -> Xy<L> {
        self.rates.linear.abs() + Xy::both(self.rates.angular.abs() * radius)
    }
}

record! {
    /// How a hull's velocity and spin answer to an impulse, with the liquid's hold included.
    pub(crate) struct Response { per_mass: Xy<L>, coupling: Xy<L>, per_inertia: L }
}

impl<L: Lanes> Response<L> {
    /// Inverts the 3 × 3 matrix that [`Twist::momentum_of`] `mass` and [`Twist::heave_of`] `spring`
    /// add up to. Rounding may not take the inertia below the hull's `own`.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(mass: Moments<L>, spring: Chord<L>, own: L, rotates: L::Mask) -> Self {
        let per_mass = Xy::new(mass.area, mass.area + spring.width).inverse();
        let coupling = Xy::new(-mass.first.y, mass.first.x + spring.first);
        let inertia = mass.polar + spring.second;
        let least = own.at_least(inertia * 1e-6);
        let inertia = (inertia - coupling.dot(coupling.times(per_mass))).at_least(least);
        Self { per_mass, coupling, per_inertia: inertia.inverse().only(rotates) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn to(&self, impulse: Twist<L>) -> Twist<L> {
        let linear = impulse.linear.times(self.per_mass);
        let angular = (impulse.angular - self.coupling.dot(linear)) * self.per_inertia;
        Twist { linear: linear - self.coupling.times(self.per_mass) * angular, angular }
    }
}
