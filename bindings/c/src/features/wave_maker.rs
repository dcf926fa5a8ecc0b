//! What drives a surface towards a wave.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::{Placement, WaveMakerDef};

use super::placement::MpPlacement;
use crate::border::{Buffer, answer, given, search, text};
use crate::ids::MpWaveMakerId;
use crate::status::{MpStatus, Result, guard};
use crate::values::{check_reserved, reserved};
use crate::world::{MpWorld, change, read};

/// Something that drives the surface, where its footprint crosses it, towards a travelling wave.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpWaveMakerDef {
    /// Where and when.
    pub placement: MpPlacement,
    /// From rest to crest, in px.
    pub amplitude: f32,
    /// In px.
    pub wavelength: f32,
    /// Crests a second. By default 1.
    pub frequency: f32,
    /// 1, the default, travels rightwards, and -1 leftwards. At 0 it all rises as one.
    pub direction: f32,
    /// In radians. At 0 it starts with a crest at its centre.
    pub phase: f32,
    /// About how many times a second the surface reaches the target. By default 10.
    pub response: f32,
    /// Whether it acts once, and then waits to be restarted.
    pub one_shot: bool,
    pub reserved: [u64; 8],
}

impl From<WaveMakerDef> for MpWaveMakerDef {
    fn from(def: WaveMakerDef) -> Self {
        from_fields!(Self from def: placement, amplitude, wavelength, frequency, direction, phase,
            response, one_shot; reserved: reserved())
    }
}

impl MpWaveMakerDef {
    fn read(&self) -> Result<WaveMakerDef> {
        check_reserved(self, &self.reserved)?;
        let def = WaveMakerDef::new(self.placement.read()?, self.amplitude, self.wavelength);
        Ok(with_fields!(def, self: frequency, direction, phase, response, one_shot;))
    }
}

/// One that needs a place, an amplitude and a wavelength.
#[unsafe(no_mangle)]
pub extern "C" fn mp_wave_maker_def_default() -> MpWaveMakerDef {
    WaveMakerDef::new(Placement::default(), 0.0, 0.0).into()
}

/// Adds a wave maker.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_add_wave_maker(
    world: Option<&mut MpWorld>,
    def: Option<&MpWaveMakerDef>,
    result: Option<&mut MaybeUninit<MpWaveMakerId>>,
) -> MpStatus {
    answer(result, || Ok(change(world)?.add_wave_maker(given(def, "def")?.read()?)?.into()))
}

/// A wave maker's def.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_wave_maker(
    world: Option<&MpWorld>,
    id: MpWaveMakerId,
    result: Option<&mut MaybeUninit<MpWaveMakerDef>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.wave_maker(id.into())?.into()))
}

/// Changes a wave maker.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_wave_maker(
    world: Option<&mut MpWorld>,
    id: MpWaveMakerId,
    def: Option<&MpWaveMakerDef>,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_wave_maker(id.into(), given(def, "def")?.read()?)?))
}

/// Starts a wave maker again, as if it were new.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_restart_wave_maker(
    world: Option<&mut MpWorld>,
    id: MpWaveMakerId,
) -> MpStatus {
    guard(|| Ok(change(world)?.restart_wave_maker(id.into())?))
}

/// Removes a wave maker.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_remove_wave_maker(
    world: Option<&mut MpWorld>,
    id: MpWaveMakerId,
) -> MpStatus {
    guard(|| Ok(change(world)?.remove_wave_maker(id.into())?))
}

/// The wave maker with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_find_wave_maker(
    world: Option<&MpWorld>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<MpWaveMakerId>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.find_wave_maker(unsafe { text(name, "name") }?).map(Into::into))
    })
}

/// Every wave maker, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_wave_makers(
    world: Option<&MpWorld>,
    buffer: *mut MpWaveMakerId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.wave_makers().map(|(id, _)| id.into())))
    })
}
