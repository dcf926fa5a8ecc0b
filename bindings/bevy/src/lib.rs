#![doc = include_str!("../README.md")]

#[cfg(feature = "avian2d")]
mod avian;
mod body;
mod hosted;
mod level;
mod liquids;
mod messages;
mod plugin;
mod pool;
#[cfg(feature = "render")]
mod render;
mod shape;
mod solid;
mod twin;

pub use body::{Buoyant, Immersion, Motion, Steer};
pub use hosted::{Hosted, LiquidForce};
pub use level::{LevelAsset, LevelSettings, LiquidLevel};
pub use liquids::Liquids;
pub use messages::{LiquidEvent, Refused};
pub use millpond;
pub use plugin::{LiquidPlugin, LiquidSystems};
pub use pool::Pool;
#[cfg(feature = "render")]
pub use render::LiquidView;
pub use shape::BodyShape;
pub use solid::Solid;
pub use twin::Twin;

/// What most games need.
pub mod prelude {
    pub use millpond::{EventKind, LiquidId, RippleDef, Swell, SwimState, SwimmerDef};

    #[cfg(feature = "render")]
    pub use crate::LiquidView;
    pub use crate::{
        BodyShape, Buoyant, Hosted, Immersion, LiquidEvent, LiquidForce, LiquidLevel, LiquidPlugin,
        LiquidSystems, Liquids, Motion, Pool, Refused, Solid, Steer, Twin,
    };
}
