//! What is at a place.

use std::mem::MaybeUninit;

use millpond::{EntityId, RayDef, RayHit, RayTarget};

use crate::border::{Buffer, answer, given, search, with_scratch};
use crate::ids::{MpEntityId, MpPoolId, MpSolidId};
use crate::status::{MpStatus, guard};
use crate::values::{MP_WATER, MpLiquidId, MpVec2, check_reserved, reserved};
use crate::world::{MpWorld, read};

/// The top of some liquid, over one x.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpSurfacePoint {
    /// The pool that it belongs to.
    pub pool: MpPoolId,
    /// What that holds.
    pub liquid: MpLiquidId,
    /// In px.
    pub y: f32,
    /// A unit vector out of the liquid.
    pub normal: MpVec2,
    /// Of the liquid there, in px/s.
    pub velocity: MpVec2,
    /// False where the liquid is up against a ceiling.
    pub open: bool,
    pub reserved: [u64; 2],
}

/// The liquid at a point.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpLiquidPoint {
    /// The pool that it belongs to.
    pub pool: MpPoolId,
    /// What that holds.
    pub liquid: MpLiquidId,
    /// The px of unbroken liquid straight above the point.
    pub depth: f32,
    /// In px/s.
    pub velocity: MpVec2,
    pub reserved: [u64; 2],
}

/// A line to follow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpRayDef {
    /// Where it starts, in px.
    pub from: MpVec2,
    /// Where it ends, in px.
    pub to: MpVec2,
    /// Whether solids stop it. By default they do.
    pub solids: bool,
    /// Whether open surfaces stop it, from above or below. By default they do.
    pub surfaces: bool,
    pub reserved: [u64; 2],
}

/// Where a ray stopped.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpRayHit {
    /// In px.
    pub point: MpVec2,
    /// A unit vector out of the solid or the liquid; zero if the ray began in the solid.
    pub normal: MpVec2,
    /// From its start, in px.
    pub distance: f32,
    /// That of the pool.
    pub liquid: MpLiquidId,
    /// The pool whose surface it met, or none if it met a solid.
    pub pool: MpPoolId,
    /// The solid that it met. A basin's wall has no id.
    pub solid: MpSolidId,
    pub reserved: [u64; 2],
}

impl From<RayHit> for MpRayHit {
    fn from(hit: RayHit) -> Self {
        let nothing = from_fields!(Self from hit: point, normal, distance;
            liquid: MP_WATER, pool: MpPoolId::default(), solid: MpSolidId::default(), reserved: [0; 2]);
        match hit.target {
            RayTarget::Solid { solid, .. } => Self { solid: solid.into(), ..nothing },
            RayTarget::Surface { pool, liquid, .. } => {
                Self { pool: pool.into(), liquid: liquid.into(), ..nothing }
            }
            _ => nothing,
        }
    }
}

/// The top of the liquid that holds `point`, or else of the first liquid below it.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_surface_at(
    world: Option<&MpWorld>,
    point: MpVec2,
    result: Option<&mut MaybeUninit<MpSurfacePoint>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.surface_at(point).map(|surface| {
            from_fields!(MpSurfacePoint from surface: pool, liquid, y, normal, velocity, open;
                reserved: [0; 2])
        }))
    })
}

/// The liquid at `point`, if there is any.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_liquid_at(
    world: Option<&MpWorld>,
    point: MpVec2,
    result: Option<&mut MaybeUninit<MpLiquidPoint>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.liquid_at(point).map(|it| {
            from_fields!(MpLiquidPoint from it: pool, liquid, depth, velocity; reserved: [0; 2])
        }))
    })
}

/// Whether `point` is in a solid or a basin's wall. One-way solids do not count.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_is_solid_at(
    world: Option<&MpWorld>,
    point: MpVec2,
    result: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.is_solid_at(point)))
}

/// The share of an upright box that is in liquid.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_immersion_at(
    world: Option<&MpWorld>,
    center: MpVec2,
    size: MpVec2,
    result: Option<&mut MaybeUninit<f32>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.immersion_at(center, size)?))
}

/// One that solids and surfaces stop. It needs its ends.
#[unsafe(no_mangle)]
pub extern "C" fn mp_ray_def_default() -> MpRayDef {
    let ray = RayDef::new([0.0; 2], [0.0; 2]);
    from_fields!(MpRayDef from ray: from, to, solids, surfaces; reserved: reserved())
}

/// The first solid or surface along a ray.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_cast_ray(
    world: Option<&MpWorld>,
    ray: Option<&MpRayDef>,
    result: Option<&mut MaybeUninit<MpRayHit>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        let ray = given(ray, "ray")?;
        check_reserved(ray, &ray.reserved)?;
        let ray = with_fields!(RayDef::new(ray.from, ray.to), ray: solids, surfaces;);
        Ok(read(world)?.cast_ray(&ray)?.map(Into::into))
    })
}

/// The entities that overlap the rectangle with this top left corner and size, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_entities_in_rect(
    world: Option<&MpWorld>,
    position: MpVec2,
    size: MpVec2,
    buffer: *mut MpEntityId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        with_scratch!(|ids: EntityId| {
            read(world)?.entities_in_rect_into(position, size, ids)?;
            buffer.fill(ids.iter().map(|&id| id.into()))
        })
    })
}
