//! What an entity has if it turns, or has parts, or is moved by a host.

use std::f32::consts::TAU;

use crate::base::codec::require;
use crate::base::error::each_within;
use crate::base::math::Moments;
use crate::base::math::Xy;
use crate::base::simd::Lanes;
use crate::base::{Result, limits};
use crate::entity::def::EntityDef;
use crate::entity::def::ranges::{check_handling, check_turning};

record! {
    pub(crate) struct Turning {
        /// From -π to π.
        angle: L,
        spin: L,
    }
}
codec!(Turning { angle, spin });

impl<L: Lanes> Turning<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(angle: L, spin: L) -> Self {
        Self { angle: angle - (angle * (1.0 / TAU)).nearest_whole() * TAU, spin }
    }
}

record! {
    pub(crate) struct Hull {
        turning: Turning<L>,
        /// A flag.
        rotates: L,
        angular_drag: L,
        wake_speed: L,
        splash_speed: L,
    }
}
codec!(Hull { turning: merged, rotates, angular_drag, wake_speed, splash_speed });

impl Hull {
    pub fn new(def: &EntityDef) -> Self {
        let EntityDef { rotates, angular_drag, wake_speed, splash_speed, .. } = *def;
        let turning = Turning::new(def.angle, if rotates { def.spin } else { 0.0 });
        Self { turning, rotates: rotates.into(), angular_drag, wake_speed, splash_speed }
    }

    /// Checks a hull that was read from bytes.
    pub fn check(&self) -> Result<()> {
        check_turning(self.turning.angle, self.turning.spin)?;
        check_handling(self.angular_drag, self.wake_speed, self.splash_speed)?;
        require([0.0, 1.0].contains(&self.rotates), "a hull in an impossible state")
    }
}

record! {
    /// What the liquid did to a hosted entity on the last tick.
    pub(crate) struct Lift { force: Xy<L>, torque: L, flow: Xy<L>, immersion: L }
}
codec!(Lift { force, torque, flow, immersion });

record! {
    pub(crate) struct Hosting {
        /// How far the host has swept it since the last tick.
        swept: Xy<L>,
        lift: Lift<L>,
    }
}
codec!(Hosting { swept, lift: merged });

impl Hosting {
    pub fn check(&self) -> Result<()> {
        each_within("sweep", self.swept.into(), 2.5 * limits::EXTENT)?;
        let Lift { force, torque, flow, immersion } = self.lift;
        let values = [force.x, force.y, torque, flow.x, flow.y, immersion];
        require(values.iter().all(|value| value.is_finite()), "a hull in an impossible state")
    }
}

record! {
    /// What is on a hull and in it, about its centre of mass.
    pub(crate) struct Load {
        /// All that moves as the hull does.
        mass: Moments<L>,
        /// Its weight, and all else that it does to the hull.
        force: Xy<L>,
        torque: L,
    }
}
linear!(Load { mass, force, torque });
