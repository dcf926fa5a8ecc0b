//! What a region held when it was streamed out.

use crate::base::codec::{Decode, Encode};
use crate::base::envelope::FileKind;
use crate::base::math::IRect;
use crate::base::{LiquidId, Result};

const SAVED_VOLUMES: FileKind = FileKind { what: "saved volumes", magic: "MILLPVOL", format: 1 };

/// The liquid that a removed region held. See [`RegionDef::volumes`](crate::RegionDef::volumes).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RegionVolumes {
    /// See `Region::fingerprint`.
    pub(crate) fingerprint: Option<u64>,
    pub(crate) pools: Vec<Held>,
    pub(crate) loose: Vec<Loose>,
}
codec!(RegionVolumes { fingerprint, pools, loose });

/// Liquid that was in none of the region's own pools: in one that it had made, or on its way. It is poured back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Loose {
    /// In shape units. In [`RegionVolumes`] it is without the region's offset.
    pub cell: [i32; 2],
    pub liquid: LiquidId,
    pub volume: i64,
}
codec!(Loose { cell, liquid, volume });

impl Loose {
    /// At the bottom of a pool.
    pub fn on(floor: IRect, liquid: LiquidId, volume: i64) -> Self {
        Self { cell: [floor.left.midpoint(floor.right), floor.bottom - 1], liquid, volume }
    }

    pub fn shifted(self, by: [i32; 2]) -> Self {
        Self { cell: [0, 1].map(|axis| self.cell[axis].saturating_add(by[axis])), ..self }
    }
}

/// What one pool held, and had room for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Held {
    pub volume: i64,
    pub capacity: i64,
    /// Whether its shape follows the terrain.
    pub may_grow: bool,

    /// Whether its liquid was still on the move.
    pub unsettled: bool,
}
codec!(Held { volume, capacity, may_grow, unsettled });

impl RegionVolumes {
    /// For a save game, beside [`World::to_bytes`](crate::World::to_bytes), which has only the regions that
    /// are in the world.
    pub fn to_bytes(&self) -> Vec<u8> {
        SAVED_VOLUMES.seal(|out| self.encode(out))
    }

    /// The volumes that gave these bytes.
    ///
    /// # Errors
    /// [`Error::BadSave`](crate::Error::BadSave), if the bytes are cut short, damaged, or in a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        SAVED_VOLUMES.open(bytes, Self::decode)
    }
}
