//! Openings between pools.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::LinkDef;

use crate::border::{Buffer, answer, given, search, text};
use crate::ids::{MpLinkId, MpPoolId};
use crate::status::{MpStatus, Result, guard};
use crate::values::{MpOptional, check_reserved, reserved};
use crate::world::{MpWorld, change, read};

/// An opening between two pools of one liquid. With a compartment at either end it moves with that
/// hull, and its x and y are from the hull's position.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpLinkDef {
    /// One pool. Flow from it counts as positive.
    pub from: MpPoolId,
    /// The other.
    pub to: MpPoolId,
    /// Of its centre. If it is unset, it meets each pool at the point nearest to the other.
    pub x: MpOptional,
    /// Of its centre, in px.
    pub y: f32,
    /// Its height in px, or a hatch's width.
    pub size: f32,
    /// From 0 (shut) to 1, the default.
    pub open: f32,
    /// Whether it lies flat in a floor.
    pub hatch: bool,
    pub reserved: [u64; 8],
}

impl From<LinkDef> for MpLinkDef {
    fn from(def: LinkDef) -> Self {
        from_fields!(Self from def: from, to, x, y, size, open, hatch; reserved: reserved())
    }
}

impl MpLinkDef {
    fn read(&self) -> Result<LinkDef> {
        check_reserved(self, &self.reserved)?;
        let def = LinkDef::new(self.from.into(), self.to.into(), self.y, self.size);
        Ok(with_fields!(def, self: x, open, hatch;))
    }
}

/// An open door, which needs its pools, a y and a size.
#[unsafe(no_mangle)]
pub extern "C" fn mp_link_def_default() -> MpLinkDef {
    let none = MpPoolId::default().into();
    LinkDef::new(none, none, 0.0, 0.0).into()
}

/// Adds a link.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_add_link(
    world: Option<&mut MpWorld>,
    def: Option<&MpLinkDef>,
    result: Option<&mut MaybeUninit<MpLinkId>>,
) -> MpStatus {
    answer(result, || Ok(change(world)?.add_link(given(def, "def")?.read()?)?.into()))
}

/// A link's def.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_link(
    world: Option<&MpWorld>,
    id: MpLinkId,
    result: Option<&mut MaybeUninit<MpLinkDef>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.link(id.into())?.into()))
}

/// Changes a link.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_link(
    world: Option<&mut MpWorld>,
    id: MpLinkId,
    def: Option<&MpLinkDef>,
) -> MpStatus {
    guard(|| Ok(change(world)?.set_link(id.into(), given(def, "def")?.read()?)?))
}

/// Removes a link.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_remove_link(world: Option<&mut MpWorld>, id: MpLinkId) -> MpStatus {
    guard(|| Ok(change(world)?.remove_link(id.into())?))
}

/// The link with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_find_link(
    world: Option<&MpWorld>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<MpLinkId>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.find_link(unsafe { text(name, "name") }?).map(Into::into))
    })
}

/// What passed through a link on the last tick, in px² a second; negative towards its `from`.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_link_rate(
    world: Option<&MpWorld>,
    id: MpLinkId,
    result: Option<&mut MaybeUninit<f32>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.link_rate(id.into())?))
}

/// Every link, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_links(
    world: Option<&MpWorld>,
    buffer: *mut MpLinkId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill_from(|| Ok(read(world)?.links().map(|(id, _)| id.into())))
    })
}
