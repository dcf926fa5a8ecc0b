//! What the pointer does to the world. What the world refuses, as beyond its edge, is not done.

use millpond::{
    EntityDef, EntityEdit, EntityId, EntityRef, EntityShape, LiquidId, PartShape, SwimmerDef, World,
};

use super::keys::Thing;

/// A held entity closes the gap to the pointer about this many times a second.
const PULL: f32 = 14.0;
const FASTEST_PULL: f32 = 3000.0;
/// How near to an entity a click must be, in pixels.
const REACH_PIXELS: f32 = 4.0;
const SPLASH_WIDTH: f32 = 20.0;
const SPLASH_SPEED: f32 = 320.0;

/// The side of the blocks that are dug and filled, in px, and the px² a second that are poured.
const BLOCK: f32 = 16.0;
const POURING_RATE: f64 = 3000.0;

/// What the left button does.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Hand,
    Dig,
    Fill,
    Pour,
}

impl Tool {
    /// The next, and what to call it.
    pub fn next(self) -> (Self, &'static str) {
        match self {
            Self::Hand => (Self::Dig, "digs"),
            Self::Dig => (Self::Fill, "fills"),
            Self::Fill => (Self::Pour, "pours"),
            Self::Pour => (Self::Hand, "splashes and drags"),
        }
    }

    /// Works at `point` for this many `ticks`.
    pub fn apply(self, world: &mut World, point: [f32; 2], ticks: u32) {
        let (corner, volume) = (
            point.map(|px| (px / BLOCK).floor() * BLOCK),
            POURING_RATE * f64::from(ticks) / f64::from(world.def().tick_rate),
        );
        let is_solid = world.is_solid_at(point);
        _ = match self {
            Self::Dig if is_solid => world.dig(corner, [BLOCK; 2]),
            Self::Fill if !is_solid => world.fill(corner, [BLOCK; 2]).map(|_| ()),
            Self::Pour => world.pour(point, LiquidId::WATER, volume).map(|_| ()),
            _ => Ok(()),
        };
    }
}

/// An entity that is being dragged.
#[derive(Debug, Clone, Copy)]
pub struct Grip {
    entity: EntityId,
    /// From the pointer to its position.
    offset: [f32; 2],
}

impl Grip {
    /// Takes hold of the entity at `point`, or else splashes the surface at or below it.
    pub fn take_or_splash(world: &mut World, point: [f32; 2], zoom: f32) -> Option<Self> {
        let found =
            world.entities().filter(|entity| covers(entity, point, REACH_PIXELS / zoom)).last();
        let grip = found
            .map(|entity| Self { entity: entity.id(), offset: minus(entity.position(), point) });
        if grip.is_none() {
            world.splash(point, SPLASH_WIDTH, SPLASH_SPEED).ok();
        }
        grip
    }

    /// Pulling rather than placing lets it splash, stop at walls, and be thrown.
    pub fn pull(&self, world: &mut World, pointer: [f32; 2]) {
        let Ok(entity) = world.entity(self.entity) else { return };
        let gap = minus(pointer, minus(entity.position(), self.offset));
        let rate = PULL.min(world.def().tick_rate as f32);
        let velocity = gap.map(|gap| (gap * rate).clamp(-FASTEST_PULL, FASTEST_PULL));
        world.edit(self.entity, EntityEdit::Velocity(velocity)).ok();
    }

    /// For while the world is paused.
    pub fn place(&self, world: &mut World, [x, y]: [f32; 2]) {
        world
            .edit(self.entity, EntityEdit::Teleport([x + self.offset[0], y + self.offset[1]]))
            .ok();
    }
}

pub fn drop(thing: Thing, world: &mut World, point: [f32; 2]) -> Option<EntityId> {
    let def = match thing {
        Thing::Crate => EntityDef::rect(point, [30.0, 22.0]).density(0.45).rotates(true).angle(0.2),
        Thing::Ball => EntityDef::circle(point, 11.0).density(0.4).rotates(true),
        Thing::Stone => EntityDef::circle(point, 9.0).density(2.8),
        Thing::Swimmer => EntityDef::rect(point, [12.0, 30.0]).swimmer(SwimmerDef::default()),
    };
    world.spawn(def).ok()
}

fn minus(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0] - b[0], a[1] - b[1]]
}

fn turned_back([x, y]: [f32; 2], angle: f32) -> [f32; 2] {
    let (sin, cos) = angle.sin_cos();
    [x * cos + y * sin, y * cos - x * sin]
}

/// Whether `point` is within `reach` of the box around an entity, or around one of its parts.
fn covers(entity: &EntityRef<'_>, point: [f32; 2], reach: f32) -> bool {
    let is_within = |at: [f32; 2], size: [f32; 2]| {
        (0..2).all(|axis| at[axis].abs() <= 0.5 * size[axis] + reach)
    };
    let at = turned_back(minus(point, entity.position()), entity.angle());
    match entity.shape() {
        EntityShape::Rect { size, .. } => is_within(at, size),
        EntityShape::Circle { radius, .. } => is_within(at, [2.0 * radius; 2]),
        EntityShape::Hull { parts, .. } => parts.iter().any(|part| {
            let at = turned_back(minus(at, part.offset), part.angle);
            match &part.shape {
                PartShape::Rect { size, .. } => is_within(at, *size),
                PartShape::Circle { radius, .. } | PartShape::Pontoon { radius, .. } => {
                    is_within(at, [2.0 * radius; 2])
                }
                PartShape::Polygon { corners, .. } => (0..2).all(|axis| {
                    corners.iter().any(|corner| corner[axis] <= at[axis] + reach)
                        && corners.iter().any(|corner| corner[axis] >= at[axis] - reach)
                }),
                _ => false,
            }
        }),
        _ => false,
    }
}
