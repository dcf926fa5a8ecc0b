//! Ids. Their generations are one more than Rust's, so that an id of zeroes names nothing.

use millpond::{EntityId, ForceId, LinkId, PoolId, RegionId, SolidId, SourceId, WaveMakerId};

/// Names one pool, compartment or channel.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MpPoolId {
    /// No other living one has it, so it can index your own arrays.
    pub index: u32,
    /// 0 if it names none.
    pub generation: u32,
}

/// Names one solid.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MpSolidId {
    /// No other living one has it, so it can index your own arrays.
    pub index: u32,
    /// 0 if it names none.
    pub generation: u32,
}

/// Names one region.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MpRegionId {
    /// No other living one has it, so it can index your own arrays.
    pub index: u32,
    /// 0 if it names none.
    pub generation: u32,
}

/// Names one entity.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MpEntityId {
    /// No other living one has it, so it can index your own arrays.
    pub index: u32,
    /// 0 if it names none.
    pub generation: u32,
}

/// Names one source.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MpSourceId {
    /// No other living one has it, so it can index your own arrays.
    pub index: u32,
    /// 0 if it names none.
    pub generation: u32,
}

/// Names one force.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MpForceId {
    /// No other living one has it, so it can index your own arrays.
    pub index: u32,
    /// 0 if it names none.
    pub generation: u32,
}

/// Names one wave maker.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MpWaveMakerId {
    /// No other living one has it, so it can index your own arrays.
    pub index: u32,
    /// 0 if it names none.
    pub generation: u32,
}

/// Names one link.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MpLinkId {
    /// No other living one has it, so it can index your own arrays.
    pub index: u32,
    /// 0 if it names none.
    pub generation: u32,
}

macro_rules! convert {
    ($($c:ident $rust:ident),*) => {$(
        impl From<$rust> for $c {
            fn from(id: $rust) -> Self {
                match ((id.to_bits() >> 32) as u32).checked_add(1) {
                    Some(generation) => Self { index: id.index(), generation },
                    None => Self::default(),
                }
            }
        }

        impl From<$c> for $rust {
            fn from(id: $c) -> Self {
                Self::from_bits(u64::from(id.generation.wrapping_sub(1)) << 32 | u64::from(id.index))
            }
        }

        impl From<Option<$rust>> for $c {
            fn from(id: Option<$rust>) -> Self {
                id.map_or_else(Self::default, Self::from)
            }
        }
    )*};
}

convert!(
    MpPoolId PoolId, MpSolidId SolidId, MpRegionId RegionId, MpEntityId EntityId,
    MpSourceId SourceId, MpForceId ForceId, MpWaveMakerId WaveMakerId, MpLinkId LinkId
);
