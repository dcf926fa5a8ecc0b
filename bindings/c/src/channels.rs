//! Channels: liquid that runs downhill.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::{ChannelColumn, ChannelDef, ChannelEnd, World};

use crate::border::{Buffer, answer, array, choice, given, name, with_scratch};
use crate::ids::MpPoolId;
use crate::pools::MpPool;
use crate::status::{MpStatus, Result, guard};
use crate::values::{MpLiquidId, MpVec2, check_reserved, reserved};
use crate::world::{MpWorld, change, read};

/// What liquid meets at one end of a channel.
#[repr(u32)]
#[derive(Clone, Copy, bytemuck::CheckedBitPattern)]
pub enum MpChannelEnd {
    /// It is turned back.
    Wall = 0,
    /// It runs out: into a pool that stands against the end, or else as a fall.
    Open = 1,
}

impl From<ChannelEnd> for MpChannelEnd {
    fn from(end: ChannelEnd) -> Self {
        if end == ChannelEnd::Open { Self::Open } else { Self::Wall }
    }
}

impl From<MpChannelEnd> for ChannelEnd {
    fn from(end: MpChannelEnd) -> Self {
        match end {
            MpChannelEnd::Wall => Self::Wall,
            MpChannelEnd::Open => Self::Open,
        }
    }
}

/// Liquid over a bed of any profile: a river, a beach or a tank.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpChannelDef {
    /// Unique among a world's pools and channels, or null.
    pub name: *const c_char,
    /// Points from left to right, in px. With none, it lies on the solids under its surface.
    pub bed: *const MpVec2,
    /// How many.
    pub bed_count: usize,
    /// The same for its surface at the start. It is dry beyond this.
    pub surface: *const MpVec2,
    /// How many.
    pub surface_count: usize,
    /// About how wide each column is, in px. By default 6.
    pub column_width: f32,
    /// What it holds. By default water.
    pub liquid: MpLiquidId,
    /// How rough the bed is. By default 0.01.
    pub friction: f32,
    /// The share of its speed that the liquid loses in a second besides. By default 0.1.
    pub damping: f32,
    /// Its left end. By default a wall.
    pub left: MaybeUninit<MpChannelEnd>,
    /// Its right end. By default a wall.
    pub right: MaybeUninit<MpChannelEnd>,
    /// The px² a second that come in at its left end.
    pub inflow: f32,
    pub reserved: [u64; 8],
}

impl From<ChannelDef> for MpChannelDef {
    fn from(def: ChannelDef) -> Self {
        let [left, right] = [def.left, def.right].map(|end| MaybeUninit::new(end.into()));
        let none = std::ptr::null::<MpVec2>();
        from_fields!(Self from def: column_width, liquid, friction, damping, inflow;
            name: none.cast(), bed: none, bed_count: 0, surface: none, surface_count: 0, left, right,
            reserved: reserved())
    }
}

impl MpChannelDef {
    /// What is null or empty stays as it is in `old`.
    unsafe fn read(&self, mut old: ChannelDef, world: &World) -> Result<ChannelDef> {
        check_reserved(self, &self.reserved)?;
        let bed = unsafe { array(self.bed, self.bed_count, "bed") }?;
        let surface = unsafe { array(self.surface, self.surface_count, "surface") }?;
        for (points, place) in [(bed, &mut old.bed), (surface, &mut old.surface)] {
            if !points.is_empty() {
                *place = bytemuck::cast_slice(points).to_vec();
            }
        }
        old.name = unsafe { name(self.name) }?.or(old.name);
        Ok(with_fields!(old, self: column_width, friction, damping, inflow;
            liquid: self.liquid.read(world)?,
            left: choice(self.left)?.into(), right: choice(self.right)?.into()))
    }
}

fn empty() -> ChannelDef {
    ChannelDef::new([[0.0; 2]; 0])
}

/// One column of a channel.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpChannelColumn {
    /// Of its middle, in px.
    pub x: f32,
    /// The y of the ground under it, in px.
    pub bed: f32,
    /// In px.
    pub depth: f32,
    /// Rightwards, in px/s.
    pub speed: f32,
}

/// Dry, and between walls. It needs a bed or a surface.
#[unsafe(no_mangle)]
pub extern "C" fn mp_channel_def_default() -> MpChannelDef {
    empty().into()
}

/// Adds a channel, which has the id of a pool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_add_channel(
    world: Option<&mut MpWorld>,
    def: Option<&MpChannelDef>,
    result: Option<&mut MaybeUninit<MpPoolId>>,
) -> MpStatus {
    answer(result, || {
        let mut world = change(world)?;
        let def = unsafe { given(def, "def")?.read(empty(), &world) }?;
        Ok(world.add_channel(def)?.into())
    })
}

/// A channel's def, without its name, bed and surface.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_channel(
    world: Option<&MpWorld>,
    id: MpPoolId,
    result: Option<&mut MaybeUninit<MpChannelDef>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.channel(id.into())?.into()))
}

/// Changes a channel's friction, damping, ends or inflow, and its bed if the def has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_set_channel(
    world: Option<&mut MpWorld>,
    id: MpPoolId,
    def: Option<&MpChannelDef>,
) -> MpStatus {
    guard(|| {
        let mut world = change(world)?;
        let def = unsafe { given(def, "def")?.read(world.channel(id.into())?, &world) }?;
        Ok(world.set_channel(id.into(), def)?)
    })
}

/// Every channel, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_channels(
    world: Option<&MpWorld>,
    buffer: *mut MpPool,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.channels().map(MpPool::from)))
    })
}

/// A channel's columns, from left to right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_channel_columns(
    world: Option<&MpWorld>,
    id: MpPoolId,
    buffer: *mut MpChannelColumn,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        with_scratch!(|columns: ChannelColumn| {
            read(world)?.channel_columns_into(id.into(), columns)?;
            let each = columns.iter();
            buffer.fill(each.map(|it| from_fields!(MpChannelColumn from it: x, bed, depth, speed;)))
        })
    })
}
