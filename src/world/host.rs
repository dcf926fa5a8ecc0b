//! Bodies and points that the game's own physics moves: poses in, forces out.

use super::World;
use super::def::Pose;
use super::record::recorded;
use crate::base::error::{each_within, ensure, in_world, invalid};
use crate::base::{EntityId, Frame, Result, SwimState, limits};
use crate::entity::def::PointDef;
use crate::entity::def::ranges::check_turning;
use crate::entity::physics::probe::point_acceleration;
use crate::entity::state::Turning;
use crate::fluid::nearby::with_nearby;

/// What the liquid did to a hosted entity on the last tick, in the host's units and axes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HostedForce {
    /// Whose it is.
    pub entity: EntityId,
    /// See [`EntityDef::user_data`](crate::EntityDef#structfield.user_data).
    pub user_data: u64,
    /// Buoyancy, drag and whatever it carries, to apply at its centre of mass for one tick. Gravity is the host's.
    pub force: [f32; 2],
    /// About its centre of mass.
    pub torque: f32,
    /// From 0 to 1.
    pub immersion: f32,
    /// The mean over what is wet.
    pub liquid_velocity: [f32; 2],
    /// `Dry` for all but swimmers.
    pub swim_state: SwimState,
    /// The velocity that a swimming character is making for, with the current and floating in it.
    pub swim_velocity: [f32; 2],
    /// A swimmer's air, in seconds.
    pub air: Option<f32>,
    /// All that it has taken so far.
    pub damage: f32,
}

impl World {
    /// Tells the world where hosted entities are. Call it before each step, and
    /// [`hosted_forces_into`](Self::hosted_forces_into) after.
    ///
    /// # Errors
    /// [`Error::Entity`](crate::Error::Entity), naming the first that is stale, not hosted, or has
    /// a value that is out of range or not finite. No pose is then taken. Also if the frame is out
    /// of range, or its gravity or tick rate is not the world's.
    pub fn set_poses(&mut self, frame: &Frame, poses: &[Pose]) -> Result<()> {
        recorded!(self.set_poses(frame, poses));
        self.check_frame(frame)?;
        let poses = poses.iter().map(|pose| pose.to_world(frame));
        poses.clone().try_for_each(|pose| {
            self.check_pose(&pose).map_err(|cause| self.blame(pose.entity, cause))
        })?;
        for Pose { entity, position, velocity, angle, spin, teleport } in poses {
            let (motion, turning) = ([position.into(), velocity.into()], Turning::new(angle, spin));
            let teleport = teleport.then_some(self.state.def.tick_rate);
            self.state.entities.set_pose(entity.index(), motion, turning, teleport);
            if self.state.vessels.all.get(entity.index()).is_some() {
                self.move_vessel(entity.index(), teleport.is_some());
            }
        }
        Ok(())
    }

    fn check_frame(&self, frame: &Frame) -> Result<()> {
        frame.check(self.state.def.gravity, self.state.def.tick_rate)
    }

    fn check_pose(&self, pose: &Pose) -> Result<()> {
        ensure(self.state.entities.is_hosted(pose.entity)?, "it is not hosted")?;
        check_motion(pose.position, pose.velocity)?;
        check_turning(pose.angle, pose.spin)
    }

    /// Replaces the contents of `out` with the last tick's result for each hosted entity, in id order.
    ///
    /// # Errors
    /// If the frame is out of range, or its gravity or tick rate is not the world's.
    pub fn hosted_forces_into(&self, frame: &Frame, out: &mut Vec<HostedForce>) -> Result<()> {
        self.check_frame(frame)?;
        out.clear();
        let (entities, tick_rate) = (&self.state.entities, self.state.def.tick_rate);
        let (velocity, force, torque) = frame.factors_to_host();
        entities.lifts().for_each(|(index, lift, swimmer)| {
            out.push(HostedForce {
                entity: entities.id_at(index),
                user_data: entities.user_data.value(index),
                force: lift.force.times(force).into(),
                torque: lift.torque * torque,
                immersion: lift.immersion,
                liquid_velocity: lift.flow.times(velocity).into(),
                swim_state: swimmer.map_or(SwimState::Dry, |swimmer| swimmer.state()),
                swim_velocity: swimmer
                    .map_or([0.0; 2], |swimmer| frame.to_host(swimmer.gait.stroke)),
                air: swimmer.map(|swimmer| swimmer.air_seconds(tick_rate)),
                damage: entities.damage.value(index) as f32,
            });
        });
        Ok(())
    }

    /// Works out buoyancy and drag for the points of a rope, cloth or jelly, as an acceleration
    /// for each to hold for one tick, on top of the host's gravity. All is in the host's units.
    /// Returns how many of the points the liquid has hold of, which is 0 for a body that is dry.
    ///
    /// # Errors
    /// If the slices differ in length, a value is out of range, or the frame's gravity or tick rate
    /// is not the world's. `accelerations` is then untouched.
    pub fn float_points(
        &self,
        frame: &Frame,
        def: &PointDef,
        positions: &[[f32; 2]],
        velocities: &[[f32; 2]],
        accelerations: &mut [[f32; 2]],
    ) -> Result<usize> {
        self.check_frame(frame)?;
        def.check()?;
        let same_length =
            positions.len() == velocities.len() && positions.len() == accelerations.len();
        ensure(same_length, "positions, velocities and accelerations must be of one length")?;
        let points = positions
            .iter()
            .zip(velocities)
            .map(|(&at, &velocity)| (frame.to_world(at), frame.to_world(velocity)));
        for (index, (position, velocity)) in points.clone().enumerate() {
            check_motion(position, velocity)
                .map_err(|cause| invalid(format!("point {index}: {cause}")))?;
        }
        let (environment, mut wet) = (self.environment(), 0);
        with_nearby(|nearby| {
            for ((position, velocity), out) in points.zip(accelerations) {
                let acceleration =
                    point_acceleration(def, [position, velocity], &environment, nearby);
                wet += usize::from(acceleration.is_some());
                *out = frame.to_host(acceleration.unwrap_or_default());
            }
        });
        Ok(wet)
    }
}

fn check_motion(position: [f32; 2], velocity: [f32; 2]) -> Result<()> {
    in_world("position in px", position)?;
    each_within("velocity in px/s", velocity, limits::SPEED)
}
