//! Bodies and points that the game's own physics moves.

use std::mem::MaybeUninit;

use millpond::{Frame, HostedForce, PointDef, Pose};

use crate::border::{Buffer, answer, array, given, with_scratch};
use crate::entity::state::MpSwimState;
use crate::ids::MpEntityId;
use crate::status::{Failure, MpStatus, Result, guard};
use crate::values::{MpOptional, MpVec2, check_reserved, reserved};
use crate::world::{MpWorld, change, read};

/// A host's units and axes, which poses, forces and points are in. All else is in px, with y down.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpFrame {
    /// Pixels in the host's unit of length.
    pub scale: f32,
    /// The mass, to the host, of one square unit of water.
    pub water_density: f32,
    /// The host's, downwards. If it is set, a world whose gravity differs refuses the frame.
    pub gravity: MpOptional,
    /// The host's ticks in a second. Unless it is 0, a world at another rate refuses the frame.
    pub tick_rate: u32,
    /// Whether the host's y points up. Angles and torques then change sign too.
    pub y_up: bool,
    pub reserved: [u64; 4],
}

impl MpFrame {
    fn read(&self) -> Result<Frame> {
        check_reserved(self, &self.reserved)?;
        if !(self.scale.is_normal() && self.scale > 0.0) {
            return Err(Failure(
                MpStatus::OutOfRange,
                format!("frame scale is {}, and must be over 0", self.scale),
            ));
        }
        Ok(with_fields!(Frame::default(), self: scale, water_density, gravity, y_up;
            tick_rate: (self.tick_rate != 0).then_some(self.tick_rate)))
    }
}

/// Where a hosted entity is and how it moves, in the host's units.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpPose {
    /// Whose it is.
    pub entity: MpEntityId,
    /// Its centre, or the point from which a hull's parts are placed.
    pub position: MpVec2,
    /// Of its centre of mass.
    pub velocity: MpVec2,
    /// In radians, from +x towards +y.
    pub angle: f32,
    /// In radians a second.
    pub spin: f32,
    /// If not, it is swept from where it was, and Enters whatever lies between.
    pub teleport: bool,
}

/// What the liquid did to a hosted entity on the last tick, in the host's units.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpHostedForce {
    /// Whose it is.
    pub entity: MpEntityId,
    /// As it was given.
    pub user_data: u64,
    /// To apply at its centre of mass for one tick. Gravity is the host's.
    pub force: MpVec2,
    /// About its centre of mass.
    pub torque: f32,
    /// From 0 to 1.
    pub immersion: f32,
    /// The mean over what is wet.
    pub liquid_velocity: MpVec2,
    /// The velocity that a swimming character is making for.
    pub swim_velocity: MpVec2,
    /// How it stands to the liquid.
    pub swim_state: MpSwimState,
    /// A swimmer's, in seconds.
    pub air: MpOptional,
    /// All that it has taken so far.
    pub damage: f32,
    pub reserved: [u64; 1],
}

/// The points of a rope, cloth or jelly.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpPointDef {
    /// A point goes from dry to wet over this many px. By default 4.
    pub thickness: f32,
    /// Water is 1. By default 0.5.
    pub density: f32,
    /// As for an entity. By default 2.
    pub drag: f32,
    /// As for an entity.
    pub layers: u32,
    pub reserved: [u64; 4],
}

/// Pixels, with y down and water of density 1.
#[unsafe(no_mangle)]
pub extern "C" fn mp_frame_default() -> MpFrame {
    let frame = Frame::default();
    from_fields!(MpFrame from frame: scale, water_density, gravity, y_up;
        tick_rate: 0, reserved: reserved())
}

/// A host's point, velocity or acceleration in millpond's units.
#[unsafe(no_mangle)]
pub extern "C" fn mp_frame_to_world(
    frame: Option<&MpFrame>,
    vector: MpVec2,
    result: Option<&mut MaybeUninit<MpVec2>>,
) -> MpStatus {
    answer(result, || Ok(given(frame, "frame")?.read()?.to_world(vector).into()))
}

/// One of millpond's points, velocities or accelerations in the host's units.
#[unsafe(no_mangle)]
pub extern "C" fn mp_frame_to_host(
    frame: Option<&MpFrame>,
    vector: MpVec2,
    result: Option<&mut MaybeUninit<MpVec2>>,
) -> MpStatus {
    answer(result, || Ok(given(frame, "frame")?.read()?.to_host(vector).into()))
}

/// Tells the world where hosted entities are, before a step. One bad pose refuses them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_set_poses(
    world: Option<&mut MpWorld>,
    frame: Option<&MpFrame>,
    poses: *const MpPose,
    count: usize,
) -> MpStatus {
    guard(|| {
        with_scratch!(|read: Pose| {
            read.clear();
            read.extend(unsafe { array(poses, count, "poses") }?.iter().map(|pose| {
                let upright = Pose::new(pose.entity.into(), pose.position, pose.velocity);
                with_fields!(upright, pose: angle, spin, teleport;)
            }));
            Ok(change(world)?.set_poses(&given(frame, "frame")?.read()?, read)?)
        })
    })
}

/// The last step's result for each hosted entity, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_hosted_forces(
    world: Option<&MpWorld>,
    frame: Option<&MpFrame>,
    buffer: *mut MpHostedForce,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        with_scratch!(|forces: HostedForce| {
            read(world)?.hosted_forces_into(&given(frame, "frame")?.read()?, forces)?;
            buffer.fill(forces.iter().map(|force| {
                from_fields!(MpHostedForce from force: entity, user_data, force, torque, immersion,
                    liquid_velocity, swim_velocity, swim_state, air, damage; reserved: [0])
            }))
        })
    })
}

/// A rope that floats.
#[unsafe(no_mangle)]
pub extern "C" fn mp_point_def_default() -> MpPointDef {
    let def = PointDef::default();
    from_fields!(MpPointDef from def: thickness, density, drag, layers; reserved: reserved())
}

/// The buoyancy and drag of `point_count` points, as an acceleration for each to hold for one tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_float_points(
    world: Option<&MpWorld>,
    frame: Option<&MpFrame>,
    def: Option<&MpPointDef>,
    positions: *const MpVec2,
    velocities: *const MpVec2,
    point_count: usize,
    buffer: *mut MpVec2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let (frame, def) = (given(frame, "frame")?.read()?, given(def, "def")?);
        check_reserved(def, &def.reserved)?;
        let def = with_fields!(PointDef::default(), def: thickness, density, drag, layers;);
        let positions =
            bytemuck::cast_slice(unsafe { array(positions, point_count, "positions") }?);
        let velocities =
            bytemuck::cast_slice(unsafe { array(velocities, point_count, "velocities") }?);
        with_scratch!(|accelerations: [f32; 2]| {
            accelerations.resize(point_count, [0.0; 2]);
            read(world)?.float_points(&frame, &def, positions, velocities, accelerations)?;
            buffer.fill(accelerations.iter().map(|&it| it.into()))
        })
    })
}
