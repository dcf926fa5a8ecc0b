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

// ARCHITECTURE.md is the map of these.
#[macro_use]
mod base;
mod cosmetic;
mod entity;
mod fluid;
mod hydraulics;
#[cfg(feature = "level")]
pub mod level;
#[cfg(doctest)]
mod manual;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "level")]
#[doc(hidden)]
pub mod stress;
mod terrain;
mod view;
mod world;

pub use base::simd::Simd;
pub use base::{
    DamageCause, EntityId, Error, Event, EventKind, FieldValue, ForceId, Frame, LinkId, LiquidId,
    PoolId, RegionId, Result, RoomId, SIM_VERSION, SolidId, SourceId, SwimState, WaveMakerId,
    limits,
};
pub use cosmetic::{ParticleKind, Particles};
pub use entity::def::{
    CompartmentDef, EntityDef, EntityEdit, EntityShape, Part, PartForce, PartShape, PointDef,
    SwimInput, SwimmerDef,
};
pub use fluid::channel::{ChannelColumn, ChannelDef, ChannelEnd};
pub use fluid::footprint::{Footprint, FootprintShape};
pub use fluid::liquid::{LiquidDef, Reaction};
pub use fluid::pool::{PoolDef, PoolSettings, RegionDef, RegionVolumes};
pub use fluid::query::{LiquidPoint, SurfacePoint};
pub use fluid::ripple::{Columns, RippleDef};
pub use fluid::swell::Swell;
pub use hydraulics::{
    ForceDef, ForceMode, Ledger, LinkDef, Placement, Sheet, SourceDef, SourceMode, Waterfall,
    WaveMakerDef,
};
pub use terrain::SolidDef;
pub use view::{ArtTile, MeshDef, Tile, TileFlow, TileGrid, TileKind, Vertex};
pub use world::{
    Advance, Batch, Counts, Difference, Edit, EntityRef, EntityState, Hashes, HostedForce, Parting,
    PoolRef, Pose, RayDef, RayHit, RayTarget, RecordingDef, Replay, Scoop, Snapshot, World,
    WorldDef,
};
