//! What a region held when it was streamed out.

use crate::base::Result;
use crate::base::codec::{Decode, Encode};
use crate::base::envelope::FileKind;

const SAVED_VOLUMES: FileKind = FileKind { what: "saved volumes", magic: "MILLPVOL", format: 1 };

/// What a removed region's pools held, exactly. See [`RegionDef::volumes`](crate::RegionDef::volumes).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RegionVolumes {
    /// See `Region::fingerprint`.
    pub(crate) fingerprint: Option<u64>,
    pub(crate) pools: Vec<Held>,
}
codec!(RegionVolumes { fingerprint, pools });

/// What one pool held, and had room for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Held {
    pub volume: i64,
    pub capacity: i64,
    pub is_free: bool,
    /// Whether its liquid was still on the move.
    pub unsettled: bool,
}
codec!(Held { volume, capacity, is_free, unsettled });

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
