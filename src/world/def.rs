//! How a world is described, and the changes that only it takes.

use crate::base::error::in_range;
use crate::base::{EntityId, Frame, LinkId, LiquidId, Result, SolidId, SourceId};
use crate::entity::def::EntityEdit;
use crate::fluid::swell::Clock;

/// What holds for a whole world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WorldDef {
    /// Ticks in a second, from 10 to 1,000. By default 60.
    pub tick_rate: u32,
    /// Downwards, in px/s². By default 400.
    pub gravity: f32,
    /// Whether still liquid and resting entities stop being stepped. By default they do.
    pub sleep: bool,
    /// The most ticks that one [`World::advance`](super::World::advance) runs. Time beyond that is dropped.
    /// By default 8.
    pub max_catch_up: u32,
    /// Whether only solids hold liquid. It then runs along the ground, takes time to fall, and collects in
    /// hollows. By default it is only where it was declared.
    pub free_liquid: bool,
}
codec!(WorldDef { tick_rate, gravity, sleep, max_catch_up; since 2: free_liquid });

impl Default for WorldDef {
    fn default() -> Self {
        Self { tick_rate: 60, gravity: 400.0, sleep: true, max_catch_up: 8, free_liquid: false }
    }
}

impl WorldDef {
    setters!(tick_rate: u32, gravity: f32, sleep: bool, max_catch_up: u32, free_liquid: bool);

    pub(super) fn check(&self) -> Result<()> {
        in_range("tick rate", self.tick_rate as f32, 10.0, 1000.0)?;
        in_range("gravity", self.gravity, 0.0, 20_000.0)?;
        in_range("max catch-up", self.max_catch_up as f32, 1.0, 1e6)
    }

    pub(super) fn clock(&self) -> Clock {
        Clock { tick_rate: self.tick_rate, gravity: self.gravity }
    }
}

/// A change that can wait for its tick. See [`World::schedule`](super::World::schedule).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// As [`World::edit`](super::World::edit).
    Entity(EntityId, EntityEdit),
    /// As [`World::set_solid_velocity`](super::World::set_solid_velocity).
    SolidVelocity(SolidId, [f32; 2]),
    /// Sets a link's [`open`](crate::LinkDef#structfield.open).
    LinkOpen(LinkId, f32),
    /// Switches a source on or off.
    SourceEnabled(SourceId, bool),
    /// As [`World::dig`](super::World::dig).
    Dig {
        /// The top left corner, in px.
        position: [f32; 2],
        /// The width and height, in px.
        size: [f32; 2],
    },
    /// As [`World::fill`](super::World::fill).
    Fill {
        /// The top left corner, in px.
        position: [f32; 2],
        /// The width and height, in px.
        size: [f32; 2],
    },
    /// As [`World::pour`](super::World::pour).
    Pour {
        /// Where, in px.
        point: [f32; 2],
        /// What.
        liquid: LiquidId,
        /// How much, in px².
        volume: f64,
    },
    /// As [`World::scoop`](super::World::scoop).
    Scoop {
        /// Where, in px.
        point: [f32; 2],
        /// The most to take, in px².
        volume: f64,
    },
    /// As [`World::attach`](super::World::attach).
    Attach {
        /// What is carried.
        cargo: EntityId,
        /// What carries it.
        carrier: EntityId,
    },
    /// As [`World::detach`](super::World::detach).
    Detach(EntityId),
}
codec!(enum Edit {
    0 => Entity(id, edit), 1 => SolidVelocity(id, velocity), 2 => LinkOpen(id, open),
    3 => SourceEnabled(id, on), 4 => Dig { position, size }, 5 => Fill { position, size },
    6 => Pour { point, liquid, volume }, 7 => Scoop { point, volume }, 8 => Attach { cargo, carrier },
    9 => Detach(cargo),
});

/// Where a hosted entity is and how it moves, in the host's units and axes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Whose it is.
    pub entity: EntityId,
    /// As [`EntityDef::position`](crate::EntityDef::position).
    pub position: [f32; 2],
    /// Of its centre of mass.
    pub velocity: [f32; 2],
    /// In radians, from +x towards +y.
    pub angle: f32,
    /// In radians a second.
    pub spin: f32,
    /// If not, it is swept from where it was, and Enters whatever lies between.
    pub teleport: bool,
}
codec!(Pose { entity, position, velocity, angle, spin, teleport });

impl Pose {
    /// Upright, and swept.
    pub fn new(
        entity: EntityId,
        position: impl Into<[f32; 2]>,
        velocity: impl Into<[f32; 2]>,
    ) -> Self {
        let (position, velocity) = (position.into(), velocity.into());
        Self { entity, position, velocity, angle: 0.0, spin: 0.0, teleport: false }
    }

    setters!(angle: f32, spin: f32, teleport: bool);

    pub(super) fn to_world(self, frame: &Frame) -> Self {
        let [position, velocity] = [self.position, self.velocity].map(|it| frame.to_world(it));
        let [angle, spin] = [self.angle, self.spin].map(|it| frame.angle_to_world(it));
        Self { position, velocity, angle, spin, ..self }
    }
}
