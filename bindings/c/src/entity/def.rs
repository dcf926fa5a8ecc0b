//! What a game asks of an entity.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::{CompartmentDef, EntityDef, Part, SwimmerDef, World};

use crate::border::{array, choice, name};
use crate::status::{Result, invalid};
use crate::values::{MpLiquidId, MpOptional, MpVec2, check_reserved, corners, reserved};

/// The outline of a part.
#[expect(dead_code, reason = "C makes them")]
#[repr(u32)]
#[derive(Clone, Copy, bytemuck::CheckedBitPattern)]
pub enum MpPartShape {
    /// A rectangle of its size.
    Rect = 0,
    /// A disc of its radius.
    Circle = 1,
    /// A convex polygon of its corners.
    Polygon = 2,
    /// A float of its radius.
    Pontoon = 3,
}

/// One piece of a hull.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpPart {
    /// Its outline. By default a rectangle.
    pub shape: MaybeUninit<MpPartShape>,
    /// A rectangle's width and height, in px.
    pub size: MpVec2,
    /// That of a disc or a pontoon, in px.
    pub radius: f32,
    /// A polygon's corners from its offset, in order either way round.
    pub corners: [MpVec2; 12],
    /// How many of those there are.
    pub corner_count: u32,
    /// From the entity's position, in px.
    pub offset: MpVec2,
    /// About its offset, in radians.
    pub angle: f32,
    /// Its own density, for a keel or a load.
    pub density: MpOptional,
    pub reserved: [u64; 4],
}

impl MpPart {
    fn read(&self) -> Result<Part> {
        check_reserved(self, &self.reserved)?;
        let part = match choice(self.shape)? {
            MpPartShape::Rect => Part::rect(self.offset, self.size),
            MpPartShape::Circle => Part::circle(self.offset, self.radius),
            MpPartShape::Polygon => Part::polygon(corners(&self.corners, self.corner_count)?),
            MpPartShape::Pontoon => Part::pontoon(self.offset, self.radius),
        };
        Ok(with_fields!(part, self: offset, angle, density;))
    }
}

/// A rectangular hollow in a hull, which becomes a pool that moves with it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpCompartmentDef {
    /// Unique among a world's pools, or null.
    pub name: *const c_char,
    /// Of its centre from the entity's position, in px.
    pub offset: MpVec2,
    /// Its width and height, in px.
    pub size: MpVec2,
    /// The px² of liquid in it at the start.
    pub volume: f64,
    /// What that is. By default water.
    pub liquid: MpLiquidId,
    pub reserved: [u64; 4],
}

impl MpCompartmentDef {
    unsafe fn read(&self, world: &World) -> Result<CompartmentDef> {
        check_reserved(self, &self.reserved)?;
        Ok(with_fields!(CompartmentDef::new(self.offset, self.size), self: volume;
            name: unsafe { name(self.name) }?, liquid: self.liquid.read(world)?))
    }
}

/// How a character swims and breathes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpSwimmerDef {
    /// How long it can hold its breath, in seconds. By default 10.
    pub air: f32,
    /// Damage a second while it has no air. By default 10.
    pub drowning_damage: f32,
    /// In px/s. By default 100.
    pub swim_speed: f32,
    /// In px/s. By default 160.
    pub walk_speed: f32,
    /// In px/s. By default 260.
    pub jump_speed: f32,
    /// It swims once this share of its height is under. By default 0.65.
    pub swim_depth: f32,
    /// The share of gravity that it feels with its head under. By default 0.15.
    pub gravity_scale: f32,
    /// It climbs a bank this many px over the surface. By default 20.
    pub climb_height: f32,
    /// If not, it walks on the bottom. By default it can.
    pub can_swim: bool,
    /// Whether it rises when not steered up or down. By default it does.
    pub floats: bool,
    pub reserved: [u64; 4],
}

impl From<SwimmerDef> for MpSwimmerDef {
    fn from(def: SwimmerDef) -> Self {
        from_fields!(Self from def: air, drowning_damage, swim_speed, walk_speed, jump_speed,
            swim_depth, gravity_scale, climb_height, can_swim, floats; reserved: reserved())
    }
}

impl MpSwimmerDef {
    pub fn read(&self) -> Result<SwimmerDef> {
        check_reserved(self, &self.reserved)?;
        Ok(with_fields!(SwimmerDef::default(), self: air, drowning_damage, swim_speed, walk_speed,
            jump_speed, swim_depth, gravity_scale, climb_height, can_swim, floats;))
    }
}

/// The outline of an entity.
#[expect(dead_code, reason = "C makes them")]
#[repr(u32)]
#[derive(Clone, Copy, bytemuck::CheckedBitPattern)]
pub enum MpEntityShape {
    /// A box of its size.
    Rect = 0,
    /// A disc of its radius.
    Circle = 1,
    /// Its parts.
    Hull = 2,
}

/// Something that falls, floats or sinks.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpEntityDef {
    /// Unique among a world's entities, or null.
    pub name: *const c_char,
    /// A hull's parts.
    pub parts: *const MpPart,
    /// How many.
    pub part_count: usize,
    /// Hollows in it.
    pub compartments: *const MpCompartmentDef,
    /// How many.
    pub compartment_count: usize,
    /// Yours to use.
    pub user_data: u64,
    /// Its outline. By default a box.
    pub shape: MaybeUninit<MpEntityShape>,
    /// A box's width and height, in px.
    pub size: MpVec2,
    /// A disc's, in px.
    pub radius: f32,
    /// Its centre, or the point from which a hull's parts are placed, in px.
    pub position: MpVec2,
    /// In px/s.
    pub velocity: MpVec2,
    /// In radians, clockwise on screen.
    pub angle: f32,
    /// In radians a second.
    pub spin: f32,
    /// Water is 1. By default 0.5.
    pub density: f32,
    /// About how many times a second the liquid brings it to its own speed. By default 2.
    pub drag: f32,
    /// The same for turning. By default 1.
    pub angular_drag: f32,
    /// Multiplies the liquid's hold on it. By default 1.
    pub buoyancy: f32,
    /// A hull or hosted entity makes a wake above this many px/s. By default 60.
    pub wake_speed: f32,
    /// It splashes when it enters faster than this. By default 30.
    pub splash_speed: f32,
    /// Only pools that share one of these bits affect it. By default all are set.
    pub layers: u32,
    /// How it swims, if it does.
    pub swimmer: MpSwimmerDef,
    /// Whether it is a character that wades, swims and breathes.
    pub swims: bool,
    /// Whether it turns. It does in a hull's default.
    pub rotates: bool,
    /// Whether harmful liquids damage it. By default they do.
    pub takes_damage: bool,
    /// Whether the game's own physics moves it.
    pub hosted: bool,
    /// Whether it is solid to other entities, and bears their weight.
    pub platform: bool,
    /// Whether it stays where it is put.
    pub fixed: bool,
    pub reserved: [u64; 8],
}

impl MpEntityDef {
    pub unsafe fn read(&self, world: &World) -> Result<EntityDef> {
        check_reserved(self, &self.reserved)?;
        let parts = unsafe { array(self.parts, self.part_count, "parts") }?;
        let def = match choice(self.shape)? {
            MpEntityShape::Hull => EntityDef::hull(
                self.position,
                parts.iter().map(MpPart::read).collect::<Result<Vec<_>>>()?,
            ),
            _ if !parts.is_empty() => {
                return Err(invalid("it has parts, but its shape is not a hull"));
            }
            MpEntityShape::Rect => EntityDef::rect(self.position, self.size),
            MpEntityShape::Circle => EntityDef::circle(self.position, self.radius),
        };
        let compartments =
            unsafe { array(self.compartments, self.compartment_count, "compartments") }?;
        let compartments = compartments.iter().map(|it| unsafe { it.read(world) });
        let swimmer = self.swimmer.read()?;
        if !self.swims && swimmer != SwimmerDef::default() {
            return Err(invalid("its swimmer is set, but it does not swim: turn on `swims`"));
        }
        Ok(with_fields!(def, self: user_data, velocity, angle, spin, density, drag, angular_drag,
            buoyancy, wake_speed, splash_speed, layers, rotates, takes_damage, hosted, platform, fixed;
            name: unsafe { name(self.name) }?,
            swimmer: self.swims.then_some(swimmer),
            compartments: compartments.collect::<Result<_>>()?))
    }
}

/// A rectangle, which needs a size.
#[unsafe(no_mangle)]
pub extern "C" fn mp_part_default() -> MpPart {
    let part = Part::rect([0.0; 2], [0.0; 2]);
    from_fields!(MpPart from part: offset, angle, density;
        shape: MaybeUninit::new(MpPartShape::Rect), size: MpVec2::default(), radius: 0.0,
        corners: Default::default(), corner_count: 0, reserved: reserved())
}

/// A dry one, which needs a size.
#[unsafe(no_mangle)]
pub extern "C" fn mp_compartment_def_default() -> MpCompartmentDef {
    let def = CompartmentDef::new([0.0; 2], [0.0; 2]);
    from_fields!(MpCompartmentDef from def: offset, size, volume, liquid;
        name: std::ptr::null(), reserved: reserved())
}

/// One who floats, and has ten seconds of air.
#[unsafe(no_mangle)]
pub extern "C" fn mp_swimmer_def_default() -> MpSwimmerDef {
    SwimmerDef::default().into()
}

/// An upright box, which needs a size.
#[unsafe(no_mangle)]
pub extern "C" fn mp_entity_def_default() -> MpEntityDef {
    let def = EntityDef::rect([0.0; 2], [0.0; 2]);
    from_fields!(MpEntityDef from def: user_data, position, velocity, angle, spin, density, drag,
        angular_drag, buoyancy, wake_speed, splash_speed, layers, rotates, takes_damage, hosted,
        platform, fixed;
        name: std::ptr::null(), parts: std::ptr::null(), part_count: 0,
        compartments: std::ptr::null(), compartment_count: 0,
        shape: MaybeUninit::new(MpEntityShape::Rect), size: MpVec2::default(), radius: 0.0,
        swimmer: mp_swimmer_def_default(), swims: false, reserved: reserved())
}

/// A hull that turns, which needs parts.
#[unsafe(no_mangle)]
pub extern "C" fn mp_hull_def_default() -> MpEntityDef {
    MpEntityDef {
        shape: MaybeUninit::new(MpEntityShape::Hull),
        rotates: true,
        ..mp_entity_def_default()
    }
}
