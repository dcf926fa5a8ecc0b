//! The account of all liquid.

use crate::base::Result;
use crate::base::codec::{Decode, Decoder, Encode, Encoder};
use crate::base::math::VOLUME_UNITS;

/// All the liquid that has ever entered and left a world, in units of 1/65,536 px².
///
/// The pools, compartments and channels, with any free liquid that is [falling](crate::World::falling_volume), always hold exactly
/// `added - removed`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ledger {
    /// By new pools, sources and raised levels.
    pub added: i128,
    /// By removed pools, drains, lowered levels, and spills that reached no pool.
    pub removed: i128,
}

impl Encode for Ledger {
    fn encode(&self, out: &mut impl Encoder) {
        out.scaled("added", self.added, VOLUME_UNITS);
        out.scaled("removed", self.removed, VOLUME_UNITS);
    }
}

impl Decode for Ledger {
    fn decode(input: &mut Decoder) -> Result<Self> {
        Decode::decode(input).map(|[added, removed]: [i128; 2]| Self { added, removed })
    }
}

impl Ledger {
    /// Units in a px².
    pub const UNITS: f64 = VOLUME_UNITS;

    pub(super) fn record(&mut self, change: i64) {
        *(if change > 0 { &mut self.added } else { &mut self.removed }) += i128::from(change.abs());
    }
}
