//! Reading names, and giving those that are not in a def.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::border::{Buffer, text};
use crate::ids::{MpEntityId, MpForceId, MpLinkId, MpPoolId, MpSolidId, MpSourceId, MpWaveMakerId};
use crate::status::{MpStatus, Result, c_string, guard};
use crate::world::{MpWorld, change, read};

fn write(name: Option<&str>, buffer: Buffer<c_char>) -> Result {
    let name = name.map(c_string);
    let bytes = name.as_ref().map_or(&[][..], |name| name.as_bytes_with_nul());
    buffer.fill(bytes.iter().map(|&byte| byte as c_char))
}

/// An entity's name, with the zero that ends it. The count is 0 if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_entity_name(
    world: Option<&MpWorld>,
    id: MpEntityId,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        write(read(world)?.entity(id.into())?.name(), buffer)
    })
}

/// The same for a pool, compartment or channel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_pool_name(
    world: Option<&MpWorld>,
    id: MpPoolId,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        write(read(world)?.pool(id.into())?.name(), buffer)
    })
}

/// Names a solid, so that it can be found again after a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_set_solid_name(
    world: Option<&mut MpWorld>,
    id: MpSolidId,
    name: *const c_char,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_solid_name(id.into(), unsafe { text(name, "name") }?)?))
}

/// Names a source, so that it can be found again after a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_set_source_name(
    world: Option<&mut MpWorld>,
    id: MpSourceId,
    name: *const c_char,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_source_name(id.into(), unsafe { text(name, "name") }?)?))
}

/// Names a force, so that it can be found again after a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_set_force_name(
    world: Option<&mut MpWorld>,
    id: MpForceId,
    name: *const c_char,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_force_name(id.into(), unsafe { text(name, "name") }?)?))
}

/// Names a wave maker, so that it can be found again after a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_set_wave_maker_name(
    world: Option<&mut MpWorld>,
    id: MpWaveMakerId,
    name: *const c_char,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_wave_maker_name(id.into(), unsafe { text(name, "name") }?)?))
}

/// Names a link, so that it can be found again after a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_set_link_name(
    world: Option<&mut MpWorld>,
    id: MpLinkId,
    name: *const c_char,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_link_name(id.into(), unsafe { text(name, "name") }?)?))
}
