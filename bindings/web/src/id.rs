//! Ids as plain numbers, which fit a `Float64Array`, are never 0, and know their kind.
//!
//! From the top down, one has 27 bits of generation, 22 of index and 4 of kind.

use millpond::{EntityId, ForceId, LinkId, PoolId, RegionId, SolidId, SourceId, WaveMakerId};

use crate::error::{Failure, Result};

const INDEX_BITS: u32 = 22;
const KIND_BITS: u32 = 4;
const KINDS: [&str; 8] =
    ["pool", "solid", "region", "entity", "source", "force", "wave maker", "link"];
const _: () = assert!(millpond::limits::ENTITIES <= 1 << INDEX_BITS);

fn tag(kind: &str) -> u64 {
    KINDS.iter().position(|known| *known == kind).map_or(0, |place| place as u64 + 1)
}

#[inline]
fn bits(tag: u64, number: f64) -> Option<u64> {
    let whole = number as i64;
    let (whole, is_exact) = (whole as u64, whole as f64 == number && whole >> 53 == 0);
    let (generation, index) =
        (whole >> (KIND_BITS + INDEX_BITS), whole >> KIND_BITS & ((1 << INDEX_BITS) - 1));
    (is_exact && whole % (1 << KIND_BITS) == tag).then_some(generation << 32 | index)
}

fn refusal(kind: &str, number: f64) -> String {
    let theirs = KINDS.iter().find(|kind| bits(tag(kind), number).is_some());
    let theirs = theirs.map_or(String::new(), |theirs| format!(", but is that of some {theirs}"));
    format!("{number} is not the id of any {kind}{theirs}")
}

/// For the scene's reader.
pub fn read_bits(kind: &'static str, number: f64) -> std::result::Result<u64, String> {
    bits(tag(kind), number).ok_or_else(|| refusal(kind, number))
}

pub trait Id: Copy {
    fn number(self) -> f64;
    fn read(number: f64) -> Result<Self>;
}

macro_rules! ids {
    ($($id:ident $tag:literal),*) => {$(
        impl Id for $id {
            #[inline]
            fn number(self) -> f64 {
                let (generation, index) = (self.to_bits() >> 32, u64::from(self.index()));
                ((generation << INDEX_BITS | index) << KIND_BITS | $tag) as i64 as f64
            }

            #[inline]
            fn read(number: f64) -> Result<Self> {
                let refuse = || Failure::new(refusal(KINDS[$tag - 1], number));
                bits($tag, number).map(Self::from_bits).ok_or_else(refuse)
            }
        }
    )*};
}
ids!(PoolId 1, SolidId 2, RegionId 3, EntityId 4, SourceId 5, ForceId 6, WaveMakerId 7, LinkId 8);
