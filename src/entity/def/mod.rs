//! How an entity is described.

mod compartment;
mod edit;
mod part;
mod point;
pub(crate) mod ranges;
mod swimmer;

pub use compartment::CompartmentDef;
pub use edit::EntityEdit;
pub use part::{Part, PartForce, PartShape};
pub use point::PointDef;
pub use swimmer::{SwimInput, SwimmerDef};

use crate::base::error::{each_within, ensure, in_world};
use crate::base::{Result, limits};
use ranges::{check_handling, check_material, check_radius, check_size, check_turning};

/// An upright body that enters more slowly than this many px/s makes no splash.
pub(crate) const SPLASH_SPEED: f32 = 30.0;
pub(crate) const USUAL_DRAG: f32 = 2.0;

/// An entity's outline.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum EntityShape {
    /// A rectangle around its position.
    #[non_exhaustive]
    Rect {
        /// Its width and height, in px.
        size: [f32; 2],
    },
    /// A disc around its position.
    #[non_exhaustive]
    Circle {
        /// In px.
        radius: f32,
    },
    /// Several parts, each lifted by the liquid where it is.
    #[non_exhaustive]
    Hull {
        /// Where parts overlap, both count.
        parts: Vec<Part>,
    },
}
codec!(enum EntityShape { 0 => Rect { size }, 1 => Circle { radius }, 2 => Hull { parts } });

/// Something that falls, floats or sinks.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// let pond = world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
/// let deck = Part::rect([0.0, 0.0], [80.0, 16.0]);
/// let keel = Part::rect([0.0, 12.0], [20.0, 6.0]).density(3.0);
/// let boat = world.spawn(EntityDef::hull([300.0, 90.0], [deck, keel]).density(0.3).angle(0.5))?;
///
/// (0..600).for_each(|_| world.step());
/// assert!(world.entity(boat)?.angle().abs() < 0.05, "it has righted itself");
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EntityDef {
    /// Unique among a world's entities.
    pub name: Option<String>,
    /// Its outline.
    pub shape: EntityShape,
    /// Its centre, or the point from which a hull's parts are placed, in px.
    pub position: [f32; 2],
    /// In px/s.
    pub velocity: [f32; 2],
    /// Water is 1. In water, 0.25 floats with a quarter of it under. By default 0.5.
    pub density: f32,
    /// About how many times a second the liquid brings it to the liquid's own speed. By default 2.
    pub drag: f32,
    /// Multiplies the liquid's hold on it. At 0 it falls as if through air, but still Enters.
    /// By default 1.
    pub buoyancy: f32,
    /// Only pools that share one of these bits affect it. By default all are set.
    pub layers: u32,
    /// Whether harmful liquids give it [`Damage`](crate::EventKind::Damage) events.
    /// By default they do.
    pub takes_damage: bool,
    /// Whether it turns. A hull does by default.
    pub rotates: bool,
    /// In radians, from +x towards +y: clockwise on screen.
    pub angle: f32,
    /// In radians a second.
    pub spin: f32,
    /// Like `drag`, for turning. By default 1.
    pub angular_drag: f32,
    /// A hull or hosted entity that cuts the surface faster than this many px/s makes a wake.
    /// By default 60.
    pub wake_speed: f32,
    /// A hull or hosted entity that enters faster than this many px/s splashes. Others do at 30.
    /// By default 30.
    pub splash_speed: f32,
    /// Whether the game's own physics moves it. See [`World::set_poses`](crate::World::set_poses).
    pub hosted: bool,
    /// Makes it a character that wades, swims and breathes.
    pub swimmer: Option<SwimmerDef>,
    /// Whether it is solid to other entities, and bears their weight.
    pub platform: bool,
    /// Hollows in it. Their walls hold what is inside, whether or not it is a platform.
    pub compartments: Vec<CompartmentDef>,
    /// Whether it stays where it is put, as a base on the sea bed does. It has no events.
    pub fixed: bool,
    /// Yours to use.
    pub user_data: u64,
}
codec! {EntityDef {
    name, shape, position, velocity, density, drag, buoyancy, layers, takes_damage, rotates, angle,
    spin, angular_drag, wake_speed, splash_speed, hosted, swimmer, platform, compartments, fixed,
    user_data,
}}

impl EntityDef {
    fn new(position: [f32; 2], shape: EntityShape) -> Self {
        Self {
            name: None,
            rotates: matches!(shape, EntityShape::Hull { .. }),
            shape,
            position,
            velocity: [0.0; 2],
            density: 0.5,
            drag: USUAL_DRAG,
            buoyancy: 1.0,
            layers: u32::MAX,
            takes_damage: true,
            angle: 0.0,
            spin: 0.0,
            angular_drag: 1.0,
            wake_speed: 60.0,
            splash_speed: SPLASH_SPEED,
            hosted: false,
            swimmer: None,
            platform: false,
            compartments: Vec::new(),
            fixed: false,
            user_data: 0,
        }
    }

    /// An upright box of this width and height, of density 0.5.
    pub fn rect(center: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        Self::new(center.into(), EntityShape::Rect { size: size.into() })
    }

    /// A disc, of density 0.5.
    pub fn circle(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(center.into(), EntityShape::Circle { radius })
    }

    /// A rotating body of several parts, of density 0.5.
    pub fn hull(position: impl Into<[f32; 2]>, parts: impl IntoIterator<Item = Part>) -> Self {
        Self::new(position.into(), EntityShape::Hull { parts: parts.into_iter().collect() })
    }

    /// Sets [`name`](#structfield.name).
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    setters!(
        position: impl Into<[f32; 2]>, velocity: impl Into<[f32; 2]>, density: f32, drag: f32,
        buoyancy: f32, layers: u32, takes_damage: bool, rotates: bool, angle: f32, spin: f32,
        angular_drag: f32, wake_speed: f32, splash_speed: f32, hosted: bool,
        swimmer: impl Into<Option<SwimmerDef>>,
        platform: bool,
        fixed: bool,
        user_data: u64,
    );

    /// Sets [`compartments`](#structfield.compartments).
    #[must_use]
    pub fn compartments(self, compartments: impl IntoIterator<Item = CompartmentDef>) -> Self {
        Self { compartments: compartments.into_iter().collect(), ..self }
    }

    /// Whether others can be on it or in it.
    pub(crate) fn is_vessel(&self) -> bool {
        self.platform || !self.compartments.is_empty()
    }

    /// Whether it needs more than an upright box or circle can do.
    pub(crate) fn is_hull(&self) -> bool {
        self.rotates
            || self.hosted
            || self.angle != 0.0
            || self.is_vessel()
            || matches!(self.shape, EntityShape::Hull { .. })
    }

    /// All but the parts of a hull, which are checked as it is built.
    pub(crate) fn check(&self) -> Result<()> {
        in_world("position", self.position)?;
        each_within("velocity", self.velocity, limits::SPEED)?;
        match self.shape {
            EntityShape::Rect { size } => check_size(size)?,
            EntityShape::Circle { radius } => check_radius(radius)?,
            EntityShape::Hull { .. } => {}
        }
        check_material(self.density, self.drag, self.buoyancy)?;
        check_turning(self.angle, self.spin)?;
        check_handling(self.angular_drag, self.wake_speed, self.splash_speed)?;
        self.swimmer.as_ref().map_or(Ok(()), SwimmerDef::check)?;
        ensure(
            self.swimmer.is_none() || !(self.is_vessel() || self.fixed),
            "a swimmer cannot be a platform, have compartments or be fixed",
        )?;
        ensure(!(self.fixed && self.hosted), "an entity is fixed or hosted, not both")?;
        ensure(
            self.swimmer.is_none() || self.hosted || !self.is_hull(),
            "a swimmer must be an upright box or circle, unless it is hosted",
        )
    }
}
