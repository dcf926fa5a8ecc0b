//! Solids, regions and digging.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::{PoolSettings, RegionDef, RegionVolumes, SolidDef, World};

use crate::border::{Buffer, answer, array, create, given, optional_text, search, text};
use crate::ids::{MpPoolId, MpRegionId, MpSolidId};
use crate::pools::MpPoolDef;
use crate::settings::MpPoolSettings;
use crate::status::{MpStatus, Result, guard};
use crate::values::{MpOptional, MpVec2, check_reserved, corners, reserved};
use crate::world::{MpBytes, MpWorld, change, read};

/// A rectangle or a convex polygon that stops entities.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpSolidDef {
    /// A rectangle's top left corner, or the point that a polygon's corners are measured from, in px.
    pub position: MpVec2,
    /// A rectangle's width and height, in px. A polygon's is not read.
    pub size: MpVec2,
    /// A polygon's corners from its position, in order either way round.
    pub corners: [MpVec2; 12],
    /// How many of those there are. By default 0, for a rectangle.
    pub corner_count: u32,
    /// What rests on it slides where it is steeper than this. By default 0.5.
    pub friction: f32,
    /// In px/s. A solid that moves carries, pushes and crushes entities, and holds no liquid.
    pub velocity: MpVec2,
    /// It turns back each time that it has gone this many px.
    pub travel: MpOptional,
    /// Whether it stops only what comes from above, and never liquid.
    pub one_way: bool,
    pub reserved: [u64; 4],
}

impl From<SolidDef> for MpSolidDef {
    fn from(def: SolidDef) -> Self {
        let (mut corners, mut corner_count) = ([MpVec2::default(); 12], 0);
        let [left, top] = def.position;
        for (place, [x, y]) in corners.iter_mut().zip(def.corners().filter(|_| def.is_polygon())) {
            (*place, corner_count) = ([x - left, y - top].into(), corner_count + 1);
        }
        from_fields!(Self from def: position, size, friction, velocity, travel, one_way;
            corners, corner_count, reserved: reserved())
    }
}

impl MpSolidDef {
    fn read(&self) -> Result<SolidDef> {
        check_reserved(self, &self.reserved)?;
        let def = match self.corner_count {
            0 => SolidDef::rect(self.position, self.size),
            count => {
                let MpVec2 { x, y } = self.position;
                SolidDef::polygon(corners(&self.corners, count)?.map(|it| [x + it.x, y + it.y]))
            }
        };
        Ok(with_fields!(def, self: friction, velocity, travel, one_way;))
    }
}

/// Solids and liquid that enter and leave a world together. The solids are cut out of the liquid.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpRegionDef {
    /// Its cells' pools are called `name/0`, `name/1` and so on. Cells need a name.
    pub name: *const c_char,
    /// Lines of square cells, or null: `#` is solid, `~` liquid, and `.` or a space air.
    pub rows: *const c_char,
    /// The side of a cell, in px. By default 16.
    pub cell: f32,
    /// Moves all of it by this many px. The cells start there.
    pub offset: MpVec2,
    /// Those of the liquid in the cells.
    pub settings: MpPoolSettings,
    /// More solids.
    pub solids: *const MpSolidDef,
    /// How many.
    pub solid_count: usize,
    /// More liquid.
    pub pools: *const MpPoolDef,
    /// How many.
    pub pool_count: usize,
    /// What the same region held when it was removed, or null.
    pub volumes: *const u8,
    /// In bytes.
    pub volumes_length: usize,
    pub reserved: [u64; 8],
}

impl MpRegionDef {
    unsafe fn read(&self, world: &World) -> Result<RegionDef> {
        check_reserved(self, &self.reserved)?;
        let mut def = RegionDef::new().offset(self.offset);
        if let Some(cells) = unsafe { optional_text(self.rows, "rows") }? {
            let (name, rows) = (unsafe { text(self.name, "name") }?, Vec::from_iter(cells.lines()));
            def = def.cells(name, [0.0; 2], self.cell, &rows, self.settings.read(world)?)?;
        }
        for solid in unsafe { array(self.solids, self.solid_count, "solids") }? {
            def = def.solids([solid.read()?]);
        }
        for pool in unsafe { array(self.pools, self.pool_count, "pools") }? {
            def = def.pool(unsafe { pool.read(world) }?);
        }
        with_volumes(def, unsafe { array(self.volumes, self.volumes_length, "volumes") }?)
    }
}

pub fn with_volumes(def: RegionDef, volumes: &[u8]) -> Result<RegionDef> {
    Ok(if volumes.is_empty() { def } else { def.volumes(RegionVolumes::from_bytes(volumes)?) })
}

/// A rectangle, which needs a position and a size, or else corners.
#[unsafe(no_mangle)]
pub extern "C" fn mp_solid_def_default() -> MpSolidDef {
    SolidDef::rect([0.0; 2], [0.0; 2]).into()
}

/// Adds a solid. It displaces no liquid: for that, add it in a region.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_add_solid(
    world: Option<&mut MpWorld>,
    def: Option<&MpSolidDef>,
    result: Option<&mut MaybeUninit<MpSolidId>>,
) -> MpStatus {
    answer(result, || Ok(change(world)?.add_solid(given(def, "def")?.read()?)?.into()))
}

/// One solid, where it is now.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_solid(
    world: Option<&MpWorld>,
    id: MpSolidId,
    result: Option<&mut MaybeUninit<MpSolidDef>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.solid(id.into())?.into()))
}

/// Every solid, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_solids(
    world: Option<&MpWorld>,
    buffer: *mut MpSolidId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.solids().map(|(id, _)| id.into())))
    })
}

/// The solid with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_find_solid(
    world: Option<&MpWorld>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<MpSolidId>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.find_solid(unsafe { text(name, "name") }?).map(Into::into))
    })
}

/// Puts another solid in the place of one. It carries nothing there.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_solid(
    world: Option<&mut MpWorld>,
    id: MpSolidId,
    def: Option<&MpSolidDef>,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_solid(id.into(), given(def, "def")?.read()?)?))
}

/// Starts, turns or stops a solid. It is cheap enough for every tick.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_solid_velocity(
    world: Option<&mut MpWorld>,
    id: MpSolidId,
    velocity: MpVec2,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_solid_velocity(id.into(), velocity)?))
}

/// Removes a solid.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_remove_solid(world: Option<&mut MpWorld>, id: MpSolidId) -> MpStatus {
    guard(|| Ok(change(world)?.remove_solid(id.into())?))
}

/// An empty region.
#[unsafe(no_mangle)]
pub extern "C" fn mp_region_def_default() -> MpRegionDef {
    MpRegionDef {
        name: std::ptr::null(),
        rows: std::ptr::null(),
        cell: 16.0,
        offset: MpVec2::default(),
        settings: PoolSettings::default().into(),
        solids: std::ptr::null(),
        solid_count: 0,
        pools: std::ptr::null(),
        pool_count: 0,
        volumes: std::ptr::null(),
        volumes_length: 0,
        reserved: reserved(),
    }
}

/// Adds solids and liquid of any shape, all or nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_add_region(
    world: Option<&mut MpWorld>,
    def: Option<&MpRegionDef>,
    result: Option<&mut MaybeUninit<MpRegionId>>,
) -> MpStatus {
    answer(result, || {
        let mut world = change(world)?;
        let def = unsafe { given(def, "def")?.read(&world) }?;
        Ok(world.add_region(&def)?.into())
    })
}

/// Removes a region. The result is its volumes, to add it with again.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_remove_region(
    world: Option<&mut MpWorld>,
    id: MpRegionId,
    result: Option<&mut MaybeUninit<*mut MpBytes>>,
) -> MpStatus {
    create(result, || Ok(MpBytes(change(world)?.remove_region(id.into())?.to_bytes())))
}

/// Takes a rectangle out of every solid that does not move. Pools that it touches become free.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_dig(
    world: Option<&mut MpWorld>,
    position: MpVec2,
    size: MpVec2,
) -> MpStatus {
    guard(|| Ok(change(world)?.dig(position, size)?))
}

/// Makes a rectangle solid, and pushes its liquid aside. The result is the px² that had nowhere to go.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_fill(
    world: Option<&mut MpWorld>,
    position: MpVec2,
    size: MpVec2,
    result: Option<&mut MaybeUninit<f64>>,
) -> MpStatus {
    answer(result, || Ok(change(world)?.fill(position, size)?))
}

/// Every region, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_regions(
    world: Option<&MpWorld>,
    buffer: *mut MpRegionId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.regions().map(Into::into)))
    })
}

/// The pools that a region was added with, less any that have been removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_region_pools(
    world: Option<&MpWorld>,
    id: MpRegionId,
    buffer: *mut MpPoolId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.region_pools(id.into())?.map(Into::into)))
    })
}
