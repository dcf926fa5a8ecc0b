//! Kinds of liquid, and liquid that is poured and scooped.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::{LiquidDef, Reaction};

use crate::border::{answer, choice, given, optional_text, search, text};
use crate::status::{MpStatus, Result, guard};
use crate::values::{MpLiquidId, MpVec2, check_reserved, reserved};
use crate::world::{MpWorld, change, read};

/// A colour that is not premultiplied.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpRgba {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Alpha.
    pub a: u8,
}

impl From<[u8; 4]> for MpRgba {
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<MpRgba> for [u8; 4] {
    fn from(MpRgba { r, g, b, a }: MpRgba) -> Self {
        [r, g, b, a]
    }
}

/// What a liquid does and how it looks.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpLiquidDef {
    /// Unique in a world, whatever the letter case.
    pub name: *const c_char,
    /// Water is 1.
    pub density: f32,
    /// Multiplies the drag of what is in it. Water is 1.
    pub drag: f32,
    /// Damage a second.
    pub damage: f32,
    /// At the surface.
    pub surface_color: MpRgba,
    /// In the depths.
    pub deep_color: MpRgba,
    /// Whether it gives off light and embers.
    pub glows: bool,
    pub reserved: [u64; 8],
}

impl From<&LiquidDef> for MpLiquidDef {
    fn from(def: &LiquidDef) -> Self {
        from_fields!(Self from def: density, drag, damage, surface_color, deep_color, glows;
            name: std::ptr::null(), reserved: reserved())
    }
}

impl MpLiquidDef {
    unsafe fn read(&self, old_name: Option<&str>) -> Result<LiquidDef> {
        check_reserved(self, &self.reserved)?;
        let name = given(unsafe { optional_text(self.name, "name") }?.or(old_name), "name")?;
        Ok(with_fields!(LiquidDef::new(name), self:
            density, drag, damage, surface_color, deep_color, glows;))
    }
}

/// What two free liquids make where they meet.
#[expect(dead_code, reason = "C makes them")]
#[repr(u32)]
#[derive(Clone, Copy, bytemuck::CheckedBitPattern)]
pub enum MpReaction {
    /// The lighter lies on the heavier, as every pair does at first.
    Inert = 0,
    /// Rock.
    Solid = 1,
    /// Equal parts of both become as much of another liquid.
    Liquid = 2,
    /// Equal parts of both are gone.
    Nothing = 3,
}

/// What was scooped.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpScoop {
    /// In px².
    pub volume: f64,
    /// What it was.
    pub liquid: MpLiquidId,
}

/// Like water. It needs a name.
#[unsafe(no_mangle)]
pub extern "C" fn mp_liquid_def_default() -> MpLiquidDef {
    (&LiquidDef::new("")).into()
}

/// Defines a liquid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_add_liquid(
    world: Option<&mut MpWorld>,
    def: Option<&MpLiquidDef>,
    result: Option<&mut MaybeUninit<MpLiquidId>>,
) -> MpStatus {
    answer(result, || {
        Ok(change(world)?.add_liquid(unsafe { given(def, "def")?.read(None) }?)?.into())
    })
}

/// A liquid's def, with a null name.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_liquid(
    world: Option<&MpWorld>,
    id: MpLiquidId,
    result: Option<&mut MaybeUninit<MpLiquidDef>>,
) -> MpStatus {
    answer(result, || {
        let world = read(world)?;
        Ok(world.liquid(id.read(world)?)?.into())
    })
}

/// Changes a liquid in every pool that holds it. With a null name it keeps its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_set_liquid(
    world: Option<&mut MpWorld>,
    id: MpLiquidId,
    def: Option<&MpLiquidDef>,
) -> MpStatus {
    guard(|| {
        let mut world = change(world)?;
        let id = id.read(&world)?;
        let def = unsafe { given(def, "def")?.read(Some(&world.liquid(id)?.name)) }?;
        Ok(world.set_liquid(id, def)?)
    })
}

/// The liquid with this name, in any letter case.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_find_liquid(
    world: Option<&MpWorld>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<MpLiquidId>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.find_liquid(unsafe { text(name, "name") }?).map(Into::into))
    })
}

/// Sets what two liquids make. `product` is read only if that is a liquid.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_reaction(
    world: Option<&mut MpWorld>,
    first: MpLiquidId,
    second: MpLiquidId,
    reaction: MaybeUninit<MpReaction>,
    product: MpLiquidId,
) -> MpStatus {
    guard(|| {
        let mut world = change(world)?;
        let liquids = [first.read(&world)?, second.read(&world)?];
        let reaction = match choice(reaction)? {
            MpReaction::Inert => None,
            MpReaction::Solid => Some(Reaction::Solid),
            MpReaction::Liquid => Some(Reaction::Liquid(product.read(&world)?)),
            MpReaction::Nothing => Some(Reaction::Nothing),
        };
        Ok(world.set_reaction(liquids, reaction)?)
    })
}

/// Pours `volume` px² of free liquid at a point. The result is how much there was room for.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_pour(
    world: Option<&mut MpWorld>,
    point: MpVec2,
    liquid: MpLiquidId,
    volume: f64,
    result: Option<&mut MaybeUninit<f64>>,
) -> MpStatus {
    answer(result, || {
        let mut world = change(world)?;
        let liquid = liquid.read(&world)?;
        Ok(world.pour(point, liquid, volume)?)
    })
}

/// Takes up to `volume` px² from the liquid at a point, if there is any.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_scoop(
    world: Option<&mut MpWorld>,
    point: MpVec2,
    volume: f64,
    result: Option<&mut MaybeUninit<MpScoop>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        let taken = change(world)?.scoop(point, volume)?;
        Ok(taken.map(|it| MpScoop { volume: it.volume, liquid: it.liquid.into() }))
    })
}
