//! Springs, drains and spouts.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::{Placement, SourceDef, SourceMode, World};

use super::placement::MpPlacement;
use crate::border::{Buffer, answer, choice, given, search, text};
use crate::ids::MpSourceId;
use crate::status::{MpStatus, Result, guard, invalid};
use crate::values::{MP_WATER, MpLiquidId, MpVec2, check_reserved, reserved};
use crate::world::{MpWorld, change, read};

/// What a source does.
#[repr(u32)]
#[derive(Clone, Copy, bytemuck::CheckedBitPattern)]
pub enum MpSourceMode {
    /// A spring or a pipe.
    Add = 0,
    /// A drain.
    Remove = 1,
    /// Adds or removes to hold a level.
    Relax = 2,
}

/// Something that changes a pool's volume.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpSourceDef {
    /// Where and when.
    pub placement: MpPlacement,
    /// It ends once it has moved exactly this many px². By default infinity.
    pub total: f64,
    /// What it does. By default it adds.
    pub mode: MaybeUninit<MpSourceMode>,
    /// In px² a second. When it holds a level, the most that it may move.
    pub rate: f32,
    /// That of what it adds, in px/s.
    pub velocity: MpVec2,
    /// It holds the level this many px below the pool's rest surface.
    pub offset: f32,
    /// About how many times a second it closes the gap to that. By default 2.
    pub response: f32,
    /// What a spout pours. By default water; any other makes it a spout.
    pub liquid: MpLiquidId,
    /// Whether it names no pool, and pours at its centre, from where the liquid finds its own way.
    pub spout: bool,
    pub reserved: [u64; 8],
}

impl From<SourceDef> for MpSourceDef {
    fn from(def: SourceDef) -> Self {
        let mode = match def.mode {
            SourceMode::Remove => MpSourceMode::Remove,
            SourceMode::Relax => MpSourceMode::Relax,
            _ => MpSourceMode::Add,
        };
        from_fields!(Self from def: placement, rate, velocity, offset, response;
            total: def.total.unwrap_or(f64::INFINITY), mode: MaybeUninit::new(mode),
            liquid: def.liquid.map_or(MP_WATER, Into::into), spout: def.liquid.is_some(),
            reserved: reserved())
    }
}

impl MpSourceDef {
    fn read(&self, world: &World) -> Result<SourceDef> {
        check_reserved(self, &self.reserved)?;
        let mode = match choice(self.mode)? {
            MpSourceMode::Add => SourceMode::Add,
            MpSourceMode::Remove => SourceMode::Remove,
            MpSourceMode::Relax => SourceMode::Relax,
        };
        if mode == SourceMode::Relax && self.rate == 0.0 {
            return Err(invalid(
                "a source that holds a level needs a rate: the most that it may move",
            ));
        }
        let is_spout = self.spout || self.liquid.0 != MP_WATER.0;
        Ok(with_fields!(SourceDef::add(self.placement.read()?, self.rate), self:
            velocity, offset, response;
            mode: mode, total: (self.total != f64::INFINITY).then_some(self.total),
            liquid: is_spout.then(|| self.liquid.read(world)).transpose()?))
    }
}

/// A spring, which needs a place and a rate.
#[unsafe(no_mangle)]
pub extern "C" fn mp_source_def_default() -> MpSourceDef {
    SourceDef::add(Placement::default(), 0.0).into()
}

/// Adds a source.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_add_source(
    world: Option<&mut MpWorld>,
    def: Option<&MpSourceDef>,
    result: Option<&mut MaybeUninit<MpSourceId>>,
) -> MpStatus {
    answer(result, || {
        let mut world = change(world)?;
        let def = given(def, "def")?.read(&world)?;
        Ok(world.add_source(def)?.into())
    })
}

/// A source's def.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_source(
    world: Option<&MpWorld>,
    id: MpSourceId,
    result: Option<&mut MaybeUninit<MpSourceDef>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.source(id.into())?.into()))
}

/// Changes a source.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_source(
    world: Option<&mut MpWorld>,
    id: MpSourceId,
    def: Option<&MpSourceDef>,
) -> MpStatus {
    guard(|| {
        let mut world = change(world)?;
        let def = given(def, "def")?.read(&world)?;
        Ok(world.set_source(id.into(), def)?)
    })
}

/// Starts a source again, as if it were new.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_restart_source(world: Option<&mut MpWorld>, id: MpSourceId) -> MpStatus {
    guard(|| Ok(change(world)?.restart_source(id.into())?))
}

/// Removes a source.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_remove_source(world: Option<&mut MpWorld>, id: MpSourceId) -> MpStatus {
    guard(|| Ok(change(world)?.remove_source(id.into())?))
}

/// The source with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_find_source(
    world: Option<&MpWorld>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<MpSourceId>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.find_source(unsafe { text(name, "name") }?).map(Into::into))
    })
}

/// Every source, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_sources(
    world: Option<&MpWorld>,
    buffer: *mut MpSourceId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.sources().map(|(id, _)| id.into())))
    })
}
