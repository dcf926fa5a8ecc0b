//! Where and when a source, force or wave maker acts.

use std::mem::MaybeUninit;

use millpond::{FootprintShape, Placement};

use crate::border::choice;
use crate::ids::MpPoolId;
use crate::status::{Result, invalid};
use crate::values::{MpOptional, MpVec2, check_reserved, reserved};

/// The outline of a footprint.
#[repr(u32)]
#[derive(Clone, Copy, bytemuck::CheckedBitPattern)]
pub enum MpFootprintShape {
    /// All of the pool.
    WholePool = 0,
    /// The ellipse that fills its size.
    Ellipse = 1,
    /// The rectangle that fills its size.
    Rect = 2,
}

/// Where, when and in which order a source, force or wave maker acts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpPlacement {
    /// Its pool. With none, the pool at its centre, or else the first below that.
    pub pool: MpPoolId,
    /// The outline of its footprint. By default the whole pool.
    pub shape: MaybeUninit<MpFootprintShape>,
    /// That of its footprint, in px.
    pub center: MpVec2,
    /// The whole width and height of that, in px.
    pub size: MpVec2,
    /// In radians, clockwise on screen.
    pub angle: f32,
    /// The effect fades to nothing over this many px inside the outline.
    pub feather: f32,
    /// Of two that compete, the higher has its way.
    pub priority: i32,
    /// It ends after acting for this many seconds.
    pub duration: MpOptional,
    /// While this is off it waits. By default it is on.
    pub enabled: bool,
    pub reserved: [u64; 4],
}

impl From<Placement> for MpPlacement {
    fn from(placement: Placement) -> Self {
        let footprint = placement.footprint;
        let is_whole = footprint.shape == FootprintShape::WholePool;
        let shape = match footprint.shape {
            FootprintShape::Ellipse => MpFootprintShape::Ellipse,
            FootprintShape::Rect => MpFootprintShape::Rect,
            _ => MpFootprintShape::WholePool,
        };
        from_fields!(Self from placement: pool, priority, duration, enabled;
            shape: MaybeUninit::new(shape), center: footprint.center.into(),
            size: if is_whole { MpVec2::default() } else { footprint.size.into() }, angle: footprint.angle, feather: footprint.feather,
            reserved: reserved())
    }
}

impl MpPlacement {
    pub fn read(&self) -> Result<Placement> {
        check_reserved(self, &self.reserved)?;
        let shape = match choice(self.shape)? {
            MpFootprintShape::WholePool => FootprintShape::WholePool,
            MpFootprintShape::Ellipse => FootprintShape::Ellipse,
            MpFootprintShape::Rect => FootprintShape::Rect,
        };
        let whole = Placement::default().footprint;
        let size = match (shape, <[f32; 2]>::from(self.size)) {
            (FootprintShape::WholePool, [0.0, 0.0]) => whole.size,
            (FootprintShape::WholePool, _) => {
                return Err(invalid("a placement has a size, but its shape is the whole pool"));
            }
            (_, size) => size,
        };
        let footprint = with_fields!(whole, self: center, angle, feather; shape: shape, size: size);
        Ok(with_fields!(Placement::at(footprint), self: priority, duration, enabled;
            pool: (self.pool.generation != 0).then(|| self.pool.into())))
    }
}
