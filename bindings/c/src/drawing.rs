//! What a game draws.

use std::mem::MaybeUninit;

use millpond::{MeshDef, ParticleKind, Vertex};

use crate::border::{Buffer, given, with_scratch};
use crate::liquids::MpRgba;
use crate::status::{MpStatus, guard};
use crate::values::{MpLiquidId, MpVec2, check_reserved, reserved};
use crate::world::{MpWorld, change, read};

/// What to make a mesh of.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpMeshDef {
    /// The top left corner of the view, in px.
    pub position: MpVec2,
    /// The width and height of the view, in px.
    pub size: MpVec2,
    /// How far between the last two ticks, from 0 to 1. By default 1.
    pub fraction: f32,
    /// Between points along a surface, in px. By default 3.
    pub spacing: f32,
    /// Of the surface line, in px. At 0 there is none. By default 2.
    pub line_width: f32,
    /// How far foam reaches from a shore, in px. By default 20.
    pub shore_foam: f32,
    pub reserved: [u64; 4],
}

/// One corner of a triangle of liquid. It is 32 bytes, with no padding.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpVertex {
    /// In px.
    pub position: MpVec2,
    /// Shaded by depth.
    pub color: MpRgba,
    /// The px below the highest level of the connected liquid.
    pub depth: f32,
    /// The liquid's velocity, in px/s.
    pub flow: MpVec2,
    /// How much foam is on the surface above, from 0 to 1.
    pub foam: f32,
    /// What it is.
    pub liquid: MpLiquidId,
}

/// What a particle is. A later release may add more.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum MpParticleKind {
    /// Thrown up by a splash, a wake or a waterfall.
    Droplet = 0,
    /// Rises from a liquid that glows.
    Ember = 1,
    /// Rises through the liquid.
    Bubble = 2,
    /// Drifts in a current.
    Mote = 3,
}

/// One droplet, ember, bubble or mote.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpParticle {
    /// In px.
    pub position: MpVec2,
    /// In px/s.
    pub velocity: MpVec2,
    /// Its diameter, in px.
    pub size: f32,
    /// From 0 at birth to 1 at death.
    pub age: f32,
    /// What it is.
    pub kind: MpParticleKind,
    /// The liquid that it came from.
    pub liquid: MpLiquidId,
}

/// The liquid as it is now. It needs a view.
#[unsafe(no_mangle)]
pub extern "C" fn mp_mesh_def_default() -> MpMeshDef {
    let def = MeshDef::new([0.0; 2], [0.0; 2]);
    from_fields!(MpMeshDef from def: position, size, fraction, spacing, line_width, shore_foam;
        reserved: reserved())
}

/// One triangle strip of all the liquid in a view, with its falls and its surface line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_mesh(
    world: Option<&MpWorld>,
    def: Option<&MpMeshDef>,
    buffer: *mut MpVertex,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let def = given(def, "def")?;
        check_reserved(def, &def.reserved)?;
        let def = with_fields!(MeshDef::new(def.position, def.size), def:
            fraction, spacing, line_width, shore_foam;);
        with_scratch!(|vertices: Vertex| {
            read(world)?.mesh_into(&def, vertices)?;
            buffer.fill(vertices.iter().map(|vertex| {
                from_fields!(MpVertex from vertex: position, color, depth, flow, foam;
                    liquid: MpLiquidId(vertex.liquid))
            }))
        })
    })
}

/// Every particle, in no set order. There are 2,048 at most.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_particles(
    world: Option<&MpWorld>,
    buffer: *mut MpParticle,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let all = read(world)?.particles();
        buffer.fill((0..all.len()).map(|index| MpParticle {
            position: all.positions[index].into(),
            velocity: all.velocities[index].into(),
            size: all.sizes[index],
            age: all.ages[index],
            kind: match all.kinds[index] {
                ParticleKind::Ember => MpParticleKind::Ember,
                ParticleKind::Bubble => MpParticleKind::Bubble,
                ParticleKind::Mote => MpParticleKind::Mote,
                _ => MpParticleKind::Droplet,
            },
            liquid: all.liquids[index].into(),
        }))
    })
}

/// Turns particles, foam and cosmetic ripples on or off. They start on, and no result depends on them.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_cosmetics(world: Option<&mut MpWorld>, on: bool) -> MpStatus {
    guard(|| change(world).map(|mut world| world.set_cosmetics(on)))
}

/// Starts particles and foam only within a rectangle, or anywhere if its size is zero.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_focus(
    world: Option<&mut MpWorld>,
    position: MpVec2,
    size: MpVec2,
) -> MpStatus {
    guard(|| {
        let focus = Some((position.into(), size.into())).filter(|&(_, size)| size != [0.0; 2]);
        Ok(change(world)?.set_focus(focus)?)
    })
}
