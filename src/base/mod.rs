//! The vocabulary of every other layer. Nothing here knows of pools or entities but their ids.

#[macro_use]
mod macros;

pub(crate) mod buffer;
pub(crate) mod codec;
pub(crate) mod description;
pub(crate) mod encoder;
pub(crate) mod envelope;
pub(crate) mod error;
mod event;
mod frame;
pub(crate) mod grid;
pub(crate) mod id;
pub(crate) mod index_map;
pub mod limits;
pub(crate) mod math;
pub(crate) mod names;
pub(crate) mod parallel;
pub(crate) mod simd;
pub(crate) mod sweep;
pub(crate) mod table;
pub(crate) mod tracked;

pub use encoder::FieldValue;
pub use error::{Error, Result};
pub use event::{DamageCause, Event, EventKind, SwimState};
pub use frame::Frame;
pub use id::{
    EntityId, ForceId, LinkId, LiquidId, PoolId, RegionId, RoomId, SolidId, SourceId, WaveMakerId,
};

/// Changes whenever a release changes any result. Peers that share a world must agree on it.
pub const SIM_VERSION: u32 = 2;
