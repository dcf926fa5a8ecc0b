//! The resource that holds the world.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use millpond::{EntityId, Frame, LiquidId, PoolId};

/// The [`millpond::World`], which it dereferences to, and Bevy's units for it.
///
/// The methods here take Bevy's units. The world's own, which do all the rest, take px with y down: convert
/// with [`frame`](Self::frame).
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Liquids {
    #[deref]
    world: millpond::World,
    frame: Frame,
    pub(crate) owners: HashMap<Owned, Entity>,
    /// What was removed since the last step, whose events are still to come.
    pub(crate) leaving: Vec<Owned>,
}

/// Something that an event can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Owned {
    Pool(PoolId),
    Body(EntityId),
}

impl Liquids {
    pub(crate) fn new(world: millpond::World, frame: Frame) -> millpond::Result<Self> {
        // A bad scale is refused here, and not on every tick.
        world.hosted_forces_into(&frame, &mut Vec::new())?;
        Ok(Self { world, frame, owners: default(), leaving: default() })
    }

    /// Converts between Bevy's units and the world's.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    pub(crate) fn to_bevy(&self, vector: [f32; 2]) -> Vec2 {
        self.frame.to_host(vector).into()
    }

    /// A rectangle as the world takes one: its top left corner, and its size.
    pub(crate) fn to_corner_and_size(&self, rect: Rect) -> ([f32; 2], [f32; 2]) {
        (self.frame.to_world([rect.min.x, rect.max.y]), self.frame.size_to_world(rect.size()))
    }

    /// The y of the top of the liquid that holds `point`, or else of the first liquid below it.
    pub fn surface_y(&self, point: Vec2) -> Option<f32> {
        let surface = self.world.surface_at(self.frame.to_world(point))?;
        Some(self.to_bevy([0.0, surface.y]).y)
    }

    /// The liquid at `point`, if there is any.
    pub fn liquid_id_at(&self, point: Vec2) -> Option<LiquidId> {
        Some(self.world.liquid_at(self.frame.to_world(point))?.liquid)
    }

    /// Takes a rectangle out of the solids, and frees the liquid that it touches. See [`millpond::World::dig`].
    pub fn dig_rect(&mut self, rect: Rect) -> millpond::Result<()> {
        let (position, size) = self.to_corner_and_size(rect);
        self.world.dig(position, size)
    }

    /// The corners of every solid, a level's included: for colliders, or to draw.
    pub fn solid_corners(&self) -> impl Iterator<Item = Vec<Vec2>> {
        self.world.solids().map(|(_, def)| def.corners().map(|it| self.to_bevy(it)).collect())
    }
}
