//! Pools.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::{PoolDef, PoolRef, World};

use crate::border::{Buffer, answer, given, name, search, text};
use crate::ids::{MpEntityId, MpPoolId};
use crate::settings::MpPoolSettings;
use crate::status::{MpStatus, Result, guard};
use crate::values::{MpLiquidId, MpOptional, MpVec2, check_reserved, reserved};
use crate::world::{MpWorld, change, read};

/// A rectangular pool.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpPoolDef {
    /// Unique among a world's pools, or null.
    pub name: *const c_char,
    /// The left end of its rest surface, in px.
    pub position: MpVec2,
    /// Its width, and its depth below the rest surface, in px.
    pub size: MpVec2,
    /// Its liquid, ripples, waves and current.
    pub settings: MpPoolSettings,
    /// The y above which it overflows.
    pub rim: MpOptional,
    /// The y of a sealed top.
    pub ceiling: MpOptional,
    /// The y of its surface at the start, if not the rest surface.
    pub level: MpOptional,
    /// Whether it has a solid floor and walls of its own.
    pub basin: bool,
    /// Whether it is an ocean as wide as the world, whatever its x and width.
    pub endless: bool,
    pub reserved: [u64; 8],
}

impl MpPoolDef {
    pub unsafe fn read(&self, world: &World) -> Result<PoolDef> {
        check_reserved(self, &self.reserved)?;
        let def = if self.endless {
            PoolDef::ocean(self.position.y, self.size.y)
        } else {
            PoolDef::rect(self.position, self.size)
        };
        Ok(with_fields!(def, self: rim, ceiling, level, basin;
            name: unsafe { name(self.name) }?, settings: self.settings.read(world)?))
    }
}

/// A pool, compartment or channel as it is now.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpPool {
    /// Its id.
    pub id: MpPoolId,
    /// The entity that it is a compartment of, if any.
    pub entity: MpEntityId,
    /// Its leftmost x, and the y of its rest surface as it was drawn, in px.
    pub position: MpVec2,
    /// Its greatest width, and its depth below that, in px.
    pub size: MpVec2,
    /// What it holds, in px².
    pub volume: f64,
    /// The px² that it holds up to its ceiling or rim, or with neither to the top of the world.
    pub capacity: f64,
    /// The y of its surface without ripples or swell, in px.
    pub level: f32,
    /// The y of its ceiling or rim, in px. Unset if it can rise for ever.
    pub top: MpOptional,
    /// What it holds.
    pub liquid: MpLiquidId,
    /// Whether its ripples or its level are on the move.
    pub awake: bool,
    pub reserved: [u64; 4],
}

impl From<PoolRef<'_>> for MpPool {
    fn from(pool: PoolRef) -> Self {
        Self {
            id: pool.id().into(),
            entity: pool.entity().into(),
            position: pool.position().into(),
            size: pool.size().into(),
            volume: pool.volume(),
            capacity: pool.capacity(),
            level: pool.level(),
            top: pool.top().into(),
            liquid: pool.settings().liquid.into(),
            awake: pool.is_awake(),
            reserved: [0; 4],
        }
    }
}

/// Still water, which needs a position and a size.
#[unsafe(no_mangle)]
pub extern "C" fn mp_pool_def_default() -> MpPoolDef {
    let def = PoolDef::rect([0.0; 2], [0.0; 2]);
    from_fields!(MpPoolDef from def: position, size, settings, rim, ceiling, level, basin, endless;
        name: std::ptr::null(), reserved: reserved())
}

/// Adds a rectangular pool. To cut solids out of it, add both as a region.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_add_pool(
    world: Option<&mut MpWorld>,
    def: Option<&MpPoolDef>,
    result: Option<&mut MaybeUninit<MpPoolId>>,
) -> MpStatus {
    answer(result, || {
        let mut world = change(world)?;
        let def = unsafe { given(def, "def")?.read(&world) }?;
        Ok(world.add_pool(def)?.into())
    })
}

/// Removes a pool or a channel, with its links, sources, forces and wave makers.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_remove_pool(world: Option<&mut MpWorld>, id: MpPoolId) -> MpStatus {
    guard(|| Ok(change(world)?.remove_pool(id.into())?))
}

/// Moves a pool, with its liquid and its basin.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_move_pool(
    world: Option<&mut MpWorld>,
    id: MpPoolId,
    position: MpVec2,
) -> MpStatus {
    guard(|| Ok(change(world)?.move_pool(id.into(), position)?))
}

/// Gives a rectangular pool a new width and depth. Its left edge and its level stay.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_resize_pool(
    world: Option<&mut MpWorld>,
    id: MpPoolId,
    size: MpVec2,
) -> MpStatus {
    guard(|| Ok(change(world)?.resize_pool(id.into(), size)?))
}

/// Moves a pool's level to `y` over `seconds`, or at once if that is 0.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_level(
    world: Option<&mut MpWorld>,
    id: MpPoolId,
    y: f32,
    seconds: f32,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_level(id.into(), y, seconds)?))
}

/// A pool's liquid, ripples, waves and current.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_pool_settings(
    world: Option<&MpWorld>,
    id: MpPoolId,
    result: Option<&mut MaybeUninit<MpPoolSettings>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.pool(id.into())?.settings().into()))
}

/// Changes those.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_pool_settings(
    world: Option<&mut MpWorld>,
    id: MpPoolId,
    settings: Option<&MpPoolSettings>,
) -> MpStatus {
    guard(|| {
        let mut world = change(world)?;
        let settings = given(settings, "settings")?.read(&world)?;
        Ok(world.set_pool_settings(id.into(), settings)?)
    })
}

/// Splashes the surface at or below `point`, as something `width` px wide that falls at `speed`
/// px/s would. The result is whether there was an open surface.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_splash(
    world: Option<&mut MpWorld>,
    point: MpVec2,
    width: f32,
    speed: f32,
    result: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    answer(result, || Ok(change(world)?.splash(point, width, speed)?))
}

/// One pool, compartment or channel.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_pool(
    world: Option<&MpWorld>,
    id: MpPoolId,
    result: Option<&mut MaybeUninit<MpPool>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.pool(id.into())?.into()))
}

/// Every pool in id order, but for compartments and channels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_pools(
    world: Option<&MpWorld>,
    buffer: *mut MpPool,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.pools().map(MpPool::from)))
    })
}

/// The pool, compartment or channel with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_find_pool(
    world: Option<&MpWorld>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<MpPoolId>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.find_pool(unsafe { text(name, "name") }?).map(Into::into))
    })
}

/// A pool, and all that are one liquid with it, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_connected_pools(
    world: Option<&MpWorld>,
    id: MpPoolId,
    buffer: *mut MpPoolId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.connected_pools(id.into())?.map(Into::into)))
    })
}

/// Changes the liquid of a pool and of all its connected pools.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_connected_liquid(
    world: Option<&mut MpWorld>,
    id: MpPoolId,
    liquid: MpLiquidId,
) -> MpStatus {
    guard(|| {
        let mut world = change(world)?;
        let liquid = liquid.read(&world)?;
        Ok(world.set_connected_liquid(id.into(), liquid)?)
    })
}
