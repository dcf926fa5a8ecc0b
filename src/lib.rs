//! Deterministic 2D liquid for games: ripples, waves, buoyancy, triggers, currents and flooding.
//!
//! ```
//! use millpond::{EntityDef, PoolDef, World, WorldDef};
//!
//! let mut world = World::new(WorldDef::default())?;
//! world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
//! let barrel = world.spawn(EntityDef::circle([300.0, 20.0], 16.0).density(0.5))?;
//!
//! for _ in 0..600 {
//!     world.step();
//!     for event in world.events() {
//!         println!("{event:?}");
//!     }
//! }
//! assert!((world.entity(barrel)?.immersion() - 0.5).abs() < 0.01);
//! # Ok::<(), millpond::Error>(())
//! ```
//!
//! Start at [`World`], or at [`Batch`] for a server's many worlds.
//!
//! # Conventions
//!
//! - Units are pixels and seconds, y points down, angles are radians clockwise on screen, and water
//!   has density 1. A [`Frame`] converts to other units.
//! - Pools, solids and views are placed by their top left corner; entities and footprints by their
//!   centre. Points go in as anything that converts to `[f32; 2]`.
//! - A thing is made from a `Def`, which has defaults and builder methods, and is then named by an id.
//! - A call that ends in `_into` replaces the contents of your buffer, and reuses its memory.
//! - A call that returns an [`Error`] has changed nothing.
//! - The same calls give the same bits on every thread count, instruction set and platform, within
//!   one [`SIM_VERSION`].
//!
//! # Features
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `level` | The module `level`, which reads scenes, Tiled maps and LDtk projects |
//! | `render` | The module `render`, which draws on the CPU |
//! | `cli`, `viewer` | Both, with the `millpond` tool and its window. These are on by default, and a game turns them off with `default-features = false` |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![warn(clippy::disallowed_methods)]

#[macro_use]
mod macros;

mod batch;
mod buffer;
mod codec;
mod entity;
mod error;
mod event;
mod flow;
mod footprint;
mod frame;
mod grid;
mod hydraulics;
mod id;
#[cfg(feature = "level")]
pub mod level;
pub mod limits;
mod liquid;
mod math;
mod names;
mod parallel;
mod particle;
mod pool;
#[cfg(feature = "render")]
pub mod render;
mod ripple;
mod save;
mod simd;
#[cfg(feature = "level")]
#[doc(hidden)]
pub mod stress;
mod swell;
mod table;
mod terrain;
mod tracked;
mod world;

pub use batch::Batch;
pub use entity::def::{
    EntityDef, EntityShape, Part, PartForce, PartShape, PointDef, SwimInput, SwimmerDef,
};
pub use error::{Error, Result};
pub use event::{DamageCause, Event, EventKind, SwimState};
pub use footprint::{Footprint, FootprintShape};
pub use frame::Frame;
pub use hydraulics::{
    ForceDef, ForceMode, Ledger, LinkDef, Placement, SourceDef, SourceMode, Waterfall, WaveMakerDef,
};
pub use id::{EntityId, ForceId, LinkId, PoolId, RegionId, RoomId, SolidId, SourceId, WaveMakerId};
pub use liquid::{LiquidDef, LiquidId};
pub use particle::{ParticleKind, Particles};
pub use pool::{PoolDef, PoolSettings, RegionDef, RegionVolumes};
pub use ripple::{Columns, RippleDef};
pub use simd::Simd;
pub use swell::Swell;
pub use terrain::SolidDef;
pub use world::{
    Advance, Counts, EntityEdit, EntityRef, EntityState, Hashes, HostedForce, LiquidPoint, MeshDef,
    PoolRef, Pose, Snapshot, SurfacePoint, Tile, TileFlow, TileGrid, TileKind, Vertex, World,
    WorldDef,
};

/// Changes whenever a release changes any result. Peers that share a world must agree on it.
pub const SIM_VERSION: u32 = 2;

#[cfg(doctest)]
mod manual;
