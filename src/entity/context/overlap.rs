//! Pools near a body whose slabs overlap. Which of them holds a place depends on their levels.
//!
//! A level that moves does so on every tick, and a context that it ends is costly. But most slabs
//! overlap only in the air, so mostly it is enough that a level stays near its high-water mark.

use crate::base::math::Rect;
use crate::base::simd::Lanes;
use crate::entity::state::Entity;
use crate::fluid::nearby::{Nearby, Piece};
use crate::fluid::pool::HIGH_WATER_RANGE;
use crate::fluid::surface::Fluid;

/// A rectangle, and its pool.
type Owned = (Rect, u32);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PoolOverlap {
    #[default]
    None,
    /// Their liquids cannot meet until a high-water mark moves.
    Distant,
    Close,
}

record! {
    /// The bits of the indices of the pools that a context depends on. They may be repeated.
    pub(crate) struct OverlappingPools { first: L, second: L, third: L, fourth: L }
}

impl OverlappingPools {
    /// Stands for any pool, where there are too many to name.
    const ANY: u32 = u32::MAX;
    /// Marks a pool whose level matters, and not just its high-water mark.
    const EXACT: u32 = 1 << 30;

    fn new(pools: impl Iterator<Item = u32>) -> Self {
        let (mut found, mut count) = ([Self::ANY; 4], 0);
        for pool in pools {
            if count == 0 {
                (found, count) = ([pool; 4], 1);
            } else if !found.contains(&pool) {
                found[count.min(3)] = if count < 4 { pool } else { Self::ANY };
                count += 1;
            }
        }
        let [first, second, third, fourth] = found.map(f32::from_bits);
        Self { first, second, third, fourth }
    }

    /// `has_moved` is asked of each pool, and told whether its level counts or only its mark.
    pub fn has_any_moved(&self, has_moved: impl Fn(u32, bool) -> bool) -> bool {
        [self.first, self.second, self.third, self.fourth].iter().any(|bits| {
            let bits = bits.to_bits();
            bits == Self::ANY || has_moved(bits & !Self::EXACT, bits & Self::EXACT != 0)
        })
    }
}

fn clashes(&(own, pool): &Owned, among: impl IntoIterator<Item = Owned>) -> bool {
    among.into_iter().any(|(rect, other)| other != pool && Nearby::may_clash(own, rect))
}

/// A slab that overlaps another pool's, cut down to what its pool can reach.
#[derive(Debug, Clone, Copy)]
struct Claim {
    slab: Rect,
    pool: u32,
    high_water: f32,
}

impl Claim {
    fn slab(&self) -> Owned {
        (self.slab, self.pool)
    }

    fn liquid(&self) -> Option<Owned> {
        let top = self.slab.top.at_least(self.high_water);
        (top < self.slab.bottom).then_some((Rect { top, ..self.slab }, self.pool))
    }

    /// Whether its level can reach its floor, or its surface another's slab.
    fn is_exact(&self, all: &[Self]) -> bool {
        let low_water = self.high_water + HIGH_WATER_RANGE as f32 + 1.0;
        let surface = (Rect { bottom: low_water, ..self.slab }, self.pool);
        self.slab.bottom <= low_water
            || self.slab.top <= low_water && clashes(&surface, all.iter().map(Self::slab))
    }
}

/// Scratch for settling which pool has each place.
#[derive(Debug)]
pub(super) struct OverlapResolver {
    claims: Vec<Claim>,
    liquids: Vec<Owned>,
    nearby: Nearby,
}

impl OverlapResolver {
    pub fn with_capacity(capacity: usize) -> Self {
        let (claims, liquids) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        Self { claims, liquids, nearby: Nearby::with_capacity(capacity) }
    }

    /// Trims the `slabs` that overlap. If that is not enough it takes them out, for [`divide`](Self::divide).
    pub fn find(
        &mut self,
        slabs: &mut Vec<Owned>,
        entity: &Entity,
        fluid: &Fluid,
    ) -> (PoolOverlap, OverlappingPools) {
        let (Self { claims, liquids, nearby }, origin) = (self, entity.body.origin);
        claims.clear();
        liquids.clear();
        for own @ &(slab, pool) in slabs.iter() {
            if clashes(own, slabs.iter().copied()) {
                let high_water = origin.level(fluid.pools.fill(pool).high_water);
                let top = slab.top.at_least(high_water - fluid.pools.table[pool].crest() - 1.0);
                claims.push(Claim { slab: Rect { top, ..slab }, pool, high_water });
            } else {
                liquids.push(*own);
            }
        }
        if claims.is_empty() {
            return Default::default();
        }
        std::mem::swap(slabs, liquids);
        liquids.clear();
        liquids.extend(claims.iter().filter_map(Claim::liquid));
        nearby.pieces.clear();
        let mut overlap = PoolOverlap::Distant;
        let rivals =
            OverlappingPools::new(claims.iter().map(|claim @ &Claim { slab, pool, .. }| {
                let Some(liquid) = claim.liquid() else { return pool };
                if !clashes(&liquid, liquids.iter().copied()) {
                    slabs.push(claim.slab());
                    return pool;
                }
                overlap = PoolOverlap::Close;
                let (piece, is_exact) = (
                    Piece::new(fluid, pool, origin, slab, entity.tags.layers),
                    claim.is_exact(claims),
                );
                let lasting =
                    |piece| if is_exact { piece } else { Piece { ceiling: slab.top, ..piece } };
                nearby.pieces.extend(piece.map(lasting));
                pool | (OverlappingPools::EXACT * u32::from(is_exact))
            }));
        (overlap, rivals)
    }

    /// Adds to `slabs` what is left of those taken out, once each place has gone to one of them. A
    /// slab that has a rival counts only if it `is_seen`.
    pub fn divide(
        &mut self,
        slabs: &mut Vec<Owned>,
        fluid: &Fluid,
        mut is_seen: impl FnMut(Rect) -> bool,
    ) {
        let Self { liquids, nearby, .. } = self;
        liquids.clear();
        liquids.extend(nearby.pieces.iter().map(|piece| (piece.rect, piece.pool)));
        nearby.pieces.retain(|piece| {
            !clashes(&(piece.rect, piece.pool), liquids.iter().copied())
                || is_seen(Rect { top: piece.ceiling, ..piece.rect })
        });
        nearby.resolve(fluid);
        slabs.extend(nearby.pieces.iter().map(|piece| (piece.slab(), piece.pool)));
    }
}
