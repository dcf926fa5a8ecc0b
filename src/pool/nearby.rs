//! The liquid and solids around a place, as rectangles. No two rectangles of liquid overlap.

use std::cmp::Ordering;

use glam::Vec2;

use super::Waters;
use crate::LiquidId;
use crate::limits::RIPPLE_HEIGHT;
use crate::math::{Area, Origin, Rect, UNITS};
use crate::simd::Lanes;
use crate::terrain::Occupant;

/// A rectangle of one pool's liquid, from its surface or a ceiling down to a floor.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Piece {
    pub rect: Rect,
    pub pool: u32,
    pub liquid: LiquidId,
    /// Whether its top is the pool's surface, and so moves.
    pub free: bool,
    pub buoyancy: bool,
    pub triggers: bool,
    /// The pool's level.
    pub level: f32,
    /// A crest stops here.
    pub ceiling: f32,
    /// The swell's velocity at the surface, once [`Nearby::flatten`] has run.
    pub orbit: Vec2,
}

impl Piece {
    /// Its top where the pool's surface is at `y`.
    pub fn top_at(&self, y: f32) -> f32 {
        if self.free { y.at_least(self.ceiling).at_most(self.rect.bottom) } else { self.rect.top }
    }
}

/// A rectangle that is known to hold one room of one pool and nothing else.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Alone {
    pub within: Rect,
    pub pool: u32,
    pub room: Area,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Nearby {
    /// While this is set, a search that stays inside it is spared the grid.
    pub alone: Option<Alone>,
    pub origin: Origin,
    /// Ordered by left edge.
    pub pieces: Vec<Piece>,
    /// In no set order.
    pub solids: Vec<Rect>,
    /// The unresolved pieces before the one in hand that reach past its left edge.
    open: Vec<Piece>,
    unresolved: Vec<Piece>,
}

impl Nearby {
    /// Where the things lie that can matter in `area`. Liquid that lies on a surface flattens it, so
    /// that is as far up as a trough can come from.
    #[inline]
    pub fn searched(area: Area) -> Area {
        Area { top: area.top - (RIPPLE_HEIGHT * UNITS) as i32, ..area }
    }

    /// Finds the solids that touch `reach`, and the liquid on `layers` that can. Surfaces are left
    /// at their pools' levels.
    pub fn gather(&mut self, waters: &Waters<'_>, origin: Origin, reach: Rect, layers: u32) {
        self.origin = origin;
        self.pieces.clear();
        self.solids.clear();
        let close = origin.cover(reach);
        let area = Self::searched(close);
        let alone = self.alone.filter(|alone| alone.within.encloses(reach));
        let mut add = |area: Area, occupant| match occupant {
            Occupant::Solid => self.solids.extend(area.overlaps(close).then(|| origin.rect(area))),
            Occupant::Pool(pool) => {
                let (record, room) = (&waters.pools.table[pool], origin.rect(area));
                let (settings, level) =
                    (&record.settings, origin.level(waters.pools.fill(pool).level));
                // How far above its crests the grid holds a pool depends on history, and must not show.
                let ceiling = room.top.at_least(level - record.crest() - 0.5);
                if settings.layers & layers != 0
                    && level < room.bottom
                    && ceiling < reach.bottom + 0.25
                {
                    self.pieces.push(Piece {
                        rect: Rect { top: room.top.at_least(level), ..room },
                        pool,
                        liquid: settings.liquid,
                        free: room.top < level,
                        buoyancy: settings.buoyancy,
                        triggers: settings.triggers,
                        level,
                        ceiling,
                        orbit: Vec2::ZERO,
                    });
                }
            }
        };
        match alone {
            Some(alone) if alone.room.overlaps(area) => add(alone.room, Occupant::Pool(alone.pool)),
            Some(_) => {}
            None => waters.terrain.query(area, add),
        }
        if self.pieces.len() > 1 {
            self.pieces.sort_unstable_by(by_position);
            self.resolve_overlaps(waters);
        }
    }

    /// Moves each surface to where an upright body at `x` feels it.
    pub fn flatten(&mut self, waters: &Waters<'_>, x: f32, half_width: f32) {
        let mut last = (u32::MAX, (0.0, Vec2::ZERO));
        for piece in self.pieces.iter_mut().filter(|piece| piece.free) {
            if last.0 != piece.pool {
                let surface = waters.surface(piece.pool, self.origin);
                last =
                    (piece.pool, surface.under(waters.waves(piece.pool).as_ref(), x, half_width));
            }
            (piece.rect.top, piece.orbit) = (piece.top_at(last.1.0), last.1.1);
        }
        self.pieces.retain(|piece| piece.rect.top < piece.rect.bottom);
    }

    /// Pairs are never listed, since a heap of pools has the square of its number.
    fn resolve_overlaps(&mut self, waters: &Waters<'_>) {
        let mut pieces = self.pieces.iter().enumerate();
        if !pieces.any(|(at, a)| begun_within(a, &self.pieces[at + 1..]).any(|b| are_rivals(a, b)))
        {
            return;
        }
        std::mem::swap(&mut self.pieces, &mut self.unresolved);
        self.pieces.clear();
        self.open.clear();
        for (at, piece) in self.unresolved.iter().enumerate() {
            let first = self.pieces.len();
            self.pieces.push(*piece);
            self.open.retain(|earlier| piece.rect.left < earlier.rect.right);
            let others = self.open.iter().chain(begun_within(piece, &self.unresolved[at + 1..]));
            for rival in others.filter(|other| are_rivals(piece, other)) {
                let yields = outranks(waters, rival, piece);
                for part in (first..self.pieces.len()).rev() {
                    let part = self.pieces.swap_remove(part);
                    divide(part, rival.rect, yields, &mut self.pieces);
                }
                if self.pieces.len() == first {
                    break;
                }
            }
            self.open.push(*piece);
        }
        self.pieces.sort_unstable_by(by_position);
    }
}

/// Those of the `later` pieces whose left edges are short of the right edge of `piece`.
fn begun_within<'a>(piece: &'a Piece, later: &'a [Piece]) -> impl Iterator<Item = &'a Piece> {
    later.iter().take_while(|other| other.rect.left < piece.rect.right)
}

/// For two pieces that overlap from side to side.
fn are_rivals(a: &Piece, b: &Piece) -> bool {
    a.rect.top <= b.rect.bottom && b.rect.top <= a.rect.bottom && a.pool != b.pool
}

fn by_position(a: &Piece, b: &Piece) -> Ordering {
    let across = a.rect.left.total_cmp(&b.rect.left);
    across.then(a.rect.top.total_cmp(&b.rect.top)).then(a.pool.cmp(&b.pool))
}

/// Where pools overlap, the more harmful liquid wins, then the denser, then the pool with the
/// higher surface, then the one farther left. Creation order decides only between twins.
fn outranks(waters: &Waters<'_>, a: &Piece, b: &Piece) -> bool {
    let rank = |piece: &Piece| {
        let (liquid, pool) = (waters.liquid(piece.liquid), &waters.pools.table[piece.pool]);
        let bounds = pool.shape.bounds;
        let place = (piece.level, bounds.left, bounds.right, bounds.bottom);
        (-liquid.damage, -liquid.density, piece.liquid, place, pool.settings.flow, piece.pool)
    };
    rank(a) < rank(b)
}

/// Adds what is left of `piece` beside `rival`: flat where it is covered, gone where it yields.
fn divide(piece: Piece, rival: Rect, yields: bool, out: &mut Vec<Piece>) {
    let own = piece.rect;
    let beside = own.right <= rival.left || rival.right <= own.left;
    let covered = piece.free && rival.top < own.top && own.top <= rival.bottom;
    if beside || !(covered || yields && own.overlaps(rival)) {
        return out.push(piece);
    }
    let mut keep = |rect: Rect, free: bool| {
        if rect.left < rect.right && rect.top < rect.bottom {
            out.push(Piece { rect, free, ..piece });
        }
    };
    keep(Rect { right: rival.left, ..own }, piece.free);
    keep(Rect { left: rival.right, ..own }, piece.free);
    let shared =
        Rect { left: own.left.at_least(rival.left), right: own.right.at_most(rival.right), ..own };
    if yields {
        keep(Rect { bottom: rival.top, ..shared }, piece.free);
        keep(Rect { top: rival.bottom, ..shared }, false);
    } else {
        keep(shared, false);
    }
}
