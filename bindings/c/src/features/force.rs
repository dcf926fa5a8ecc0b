//! What sets liquid moving.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::{ForceDef, ForceMode, Placement};

use super::placement::MpPlacement;
use crate::border::{Buffer, answer, choice, given, search, text};
use crate::ids::MpForceId;
use crate::status::{MpStatus, Result, guard};
use crate::values::{MpVec2, check_reserved, reserved};
use crate::world::{MpWorld, change, read};

/// Which way a force pushes.
#[repr(u32)]
#[derive(Clone, Copy, bytemuck::CheckedBitPattern)]
pub enum MpForceMode {
    /// Along its vector, which is in px/s².
    Directional = 0,
    /// Away from its centre, by its acceleration.
    Radial = 1,
    /// Round its centre, by its acceleration.
    Vortex = 2,
    /// Towards the velocity that its vector is, in px/s.
    Current = 3,
}

/// Something that sets liquid moving, and so carries what is in it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpForceDef {
    /// Where and when.
    pub placement: MpPlacement,
    /// Which way it pushes. By default it is directional.
    pub mode: MaybeUninit<MpForceMode>,
    /// How hard a directional force or a current pushes.
    pub vector: MpVec2,
    /// How hard a radial force or a vortex does, in px/s².
    pub acceleration: f32,
    /// About how many times a second the liquid gets up to speed. By default 2.
    pub response: f32,
    pub reserved: [u64; 8],
}

impl From<ForceDef> for MpForceDef {
    fn from(def: ForceDef) -> Self {
        let (mode, vector, acceleration) = match def.mode {
            ForceMode::Directional { acceleration, .. } => {
                (MpForceMode::Directional, acceleration, 0.0)
            }
            ForceMode::Radial { acceleration, .. } => (MpForceMode::Radial, [0.0; 2], acceleration),
            ForceMode::Vortex { acceleration, .. } => (MpForceMode::Vortex, [0.0; 2], acceleration),
            ForceMode::Current { velocity, .. } => (MpForceMode::Current, velocity, 0.0),
            mode => unreachable!("{mode:?} is missing from the C library"),
        };
        from_fields!(Self from def: placement, response;
            mode: MaybeUninit::new(mode), vector: vector.into(), acceleration, reserved: reserved())
    }
}

impl MpForceDef {
    fn read(&self) -> Result<ForceDef> {
        check_reserved(self, &self.reserved)?;
        let placement = self.placement.read()?;
        let def = match choice(self.mode)? {
            MpForceMode::Directional => ForceDef::directional(placement, self.vector),
            MpForceMode::Radial => ForceDef::radial(placement, self.acceleration),
            MpForceMode::Vortex => ForceDef::vortex(placement, self.acceleration),
            MpForceMode::Current => ForceDef::current(placement, self.vector),
        };
        Ok(def.response(self.response))
    }
}

/// A directional force, which needs a place and a vector.
#[unsafe(no_mangle)]
pub extern "C" fn mp_force_def_default() -> MpForceDef {
    ForceDef::directional(Placement::default(), [0.0; 2]).into()
}

/// Adds a force.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_add_force(
    world: Option<&mut MpWorld>,
    def: Option<&MpForceDef>,
    result: Option<&mut MaybeUninit<MpForceId>>,
) -> MpStatus {
    answer(result, || Ok(change(world)?.add_force(given(def, "def")?.read()?)?.into()))
}

/// A force's def.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_force(
    world: Option<&MpWorld>,
    id: MpForceId,
    result: Option<&mut MaybeUninit<MpForceDef>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.force(id.into())?.into()))
}

/// Changes a force.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_force(
    world: Option<&mut MpWorld>,
    id: MpForceId,
    def: Option<&MpForceDef>,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_force(id.into(), given(def, "def")?.read()?)?))
}

/// Starts a force again, as if it were new.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_restart_force(world: Option<&mut MpWorld>, id: MpForceId) -> MpStatus {
    guard(|| Ok(change(world)?.restart_force(id.into())?))
}

/// Removes a force.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_remove_force(world: Option<&mut MpWorld>, id: MpForceId) -> MpStatus {
    guard(|| Ok(change(world)?.remove_force(id.into())?))
}

/// The force with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_find_force(
    world: Option<&MpWorld>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<MpForceId>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.find_force(unsafe { text(name, "name") }?).map(Into::into))
    })
}

/// Every force, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_forces(
    world: Option<&MpWorld>,
    buffer: *mut MpForceId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.forces().map(|(id, _)| id.into())))
    })
}
