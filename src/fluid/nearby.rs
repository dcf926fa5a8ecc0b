//! The liquid and solids around a place, as rectangles. No two rectangles of liquid overlap.

use glam::Vec2;

use std::cmp::Ordering;

use super::channel::FREE_BY;
use super::pool::{FILM, Hold, PoolSettings};
use super::surface::{Fluid, motion_at};
use super::swell::Orbit;
use super::vessel::{Hollow, Interior};
use crate::base::LiquidId;
use crate::base::limits::RIPPLE_HEIGHT;
use crate::base::math::{IRect, Origin, Rect, UNITS, Xy};
use crate::base::simd::Lanes;
use crate::base::sweep::{AIR, Change, sweep};
use crate::terrain::{Occupant, Slice};

/// Up to this many pieces are cut by each other in pairs. More are swept, which cuts them differently
/// and allocates, so no context has more.
pub(crate) const FEW_PIECES: usize = 64;
/// A body in a doorway feels a compartment's liquid this many px beyond it.
const PAST_THE_WALLS: f32 = 48.0;
const FILM_PX: f32 = FILM as f32 / UNITS;

/// A rectangle of one pool's liquid, from its surface or a ceiling down to a floor.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Piece {
    pub rect: Rect,
    pub pool: u32,
    pub liquid: LiquidId,
    /// Whether its top is the pool's surface, and so moves.
    pub free: bool,
    pub triggers: bool,
    /// The pool's level.
    pub level: f32,
    /// A crest stops here.
    pub ceiling: f32,
}

impl Piece {
    /// The liquid in one `slab` of a pool, unless there is none or it is not on `layers`.
    #[inline]
    pub fn new(fluid: &Fluid, pool: u32, origin: Origin, slab: Rect, layers: u32) -> Option<Self> {
        let record = &fluid.pools.table[pool];
        let (settings, fill) = (&record.settings, fluid.pools.fill(pool));
        let level = if fill.is_channel { slab.top + FREE_BY } else { origin.level(fill.level) };
        (settings.layers & layers != 0 && level < slab.bottom).then(|| Self {
            rect: Rect { top: slab.top.at_least(level), ..slab },
            pool,
            liquid: settings.liquid,
            free: slab.top < level,
            triggers: settings.triggers,
            level,
            // How far above its crests the grid holds a pool depends on history, and must not show.
            ceiling: slab.top.at_least(level - record.crest() - 0.5),
        })
    }

    /// The liquid in a compartment, across the box around that, unless there is none.
    pub fn aboard(
        fluid: &Fluid,
        &Interior { hollow: Hollow { pool, .. }, bounds, level, .. }: &Interior,
    ) -> Option<Self> {
        let PoolSettings { liquid, triggers, .. } = fluid.pools.table[pool].settings;
        let (rect, free) = (Rect { top: level, ..bounds }, bounds.top < level);
        (level + FILM_PX < bounds.bottom).then_some(Self {
            rect,
            pool,
            liquid,
            free,
            triggers,
            level,
            ceiling: bounds.top,
        })
    }

    /// Its top where the pool's surface is at `y`.
    pub fn top_at(&self, y: f32) -> f32 {
        if self.free { y.at_least(self.ceiling).at_most(self.rect.bottom) } else { self.rect.top }
    }

    /// All that it can fill.
    pub fn slab(&self) -> Rect {
        Rect { top: if self.free { self.ceiling } else { self.rect.top }, ..self.rect }
    }

    /// Whether it may reach into a slope or a hull, and so needs [`between_banks`](Self::between_banks).
    pub fn has_banks(&self, fluid: &Fluid) -> bool {
        fluid.pools.table[self.pool].shape.rooms.is_some()
            || !fluid.pools.table[self.pool].site.is_plain()
    }

    /// The ceiling and floor of its slab at `x`, less what is in a slope or a hull.
    pub fn between_banks(&self, fluid: &Fluid, origin: Origin, x: f32) -> [f32; 2] {
        let slab @ Rect { mut top, mut bottom, .. } = self.slab();
        if let Some(interior) = fluid.interior(self.pool, origin) {
            return interior.span_at(x);
        }
        if let Some(channel) = fluid.channels.view(self.pool) {
            let bed =
                origin.level(fluid.pools.fill(self.pool).level) + channel.bed(origin.x_units(x));
            return [top, bed.between(top, bottom)];
        }
        if self.has_banks(fluid) {
            let x = x.between(slab.left, slab.right);
            let column = origin.cover(Rect { left: x, right: x, ..slab });
            let column = column.intersection(origin.cover(slab).grown(-5));
            fluid.terrain.slices_in(column, |slice| {
                if slice.holds_liquid() && !slice.shape.is_rect() {
                    match origin.span_of(slice.shape, x) {
                        [upper, lower] if lower + 1.0 >= slab.bottom => {
                            bottom = bottom.at_most(upper)
                        }
                        [upper, lower] if upper - 1.0 <= slab.top => top = top.at_least(lower),
                        _ => {}
                    }
                }
            });
        }
        [top, bottom.at_least(top)]
    }

    /// The liquid's velocity at `point`, where the swell's at the surface is `orbit`.
    #[inline]
    pub fn velocity(&self, fluid: &Fluid, origin: Origin, point: Vec2, orbit: Vec2) -> Vec2 {
        let pool = &fluid.pools.table[self.pool];
        let (world, own) = (origin.to_world(point).into(), pool.settings.flow.into());
        let (flow, level_speed) = match fluid.interior(self.pool, origin) {
            Some(interior) => (interior.velocity, interior.level_speed),
            None => (
                fluid.flow.velocity(world, pool.body, own),
                fluid.pools.fill(self.pool).level_speed(),
            ),
        };
        let rise = level_speed.only(self.free);
        let per_depth = pool.sea.as_ref().map_or(0.0, |sea| sea.per_depth());
        let orbit = Orbit { velocity: orbit.into(), per_depth, ..Orbit::default() };
        motion_at(point.y, [self.level, self.rect.bottom], (flow, rise), Some(&orbit))[0].into()
    }
}

/// Queries take `&self` and must not allocate, so they share one buffer a thread.
pub(crate) fn with_nearby<T>(query: impl FnOnce(&mut Nearby) -> T) -> T {
    with_scratch!(Nearby = Nearby::default(), query)
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Nearby {
    pub origin: Origin,
    /// Ordered by left edge, then by floor.
    pub pieces: Vec<Piece>,
    /// In no set order.
    pub solids: Vec<Slice>,
    /// The unresolved pieces before the one in hand that reach past its left edge.
    open: Vec<Piece>,
    unresolved: Vec<Piece>,
}

impl Nearby {
    pub fn with_capacity(capacity: usize) -> Self {
        let [pieces, open, unresolved] = [(); 3].map(|()| Vec::with_capacity(capacity));
        let solids = Vec::with_capacity(capacity);
        Self { origin: Origin::default(), pieces, solids, open, unresolved }
    }

    /// Where the things lie that can matter in `area`. Liquid that lies on a surface flattens it, so
    /// that is as far up as a trough can come from.
    #[inline]
    pub fn searched(area: IRect) -> IRect {
        IRect { top: area.top - (RIPPLE_HEIGHT * UNITS) as i32, ..area }
    }

    /// Finds the solids that touch `reach`, and the liquid on `layers` that can. Surfaces are left
    /// at their pools' levels.
    pub fn gather(&mut self, fluid: &Fluid, origin: Origin, reach: Rect, layers: u32) {
        self.gather_unresolved(fluid, origin, reach, layers);
        self.resolve(fluid);
    }

    /// The same, with the pieces in no set order, and overlapping where their pools do.
    #[inline]
    pub fn gather_unresolved(&mut self, fluid: &Fluid, origin: Origin, reach: Rect, layers: u32) {
        self.origin = origin;
        self.pieces.clear();
        self.solids.clear();
        let close = origin.cover(reach);
        fluid.terrain.query(Self::searched(close), |area, occupant| match occupant {
            Occupant::Block(solid) => {
                self.solids.extend(area.overlaps(close).then(|| Slice::plain(area, solid)))
            }
            Occupant::Detailed(solid) => {
                fluid.terrain.slices_near(solid, close, &mut |slice| self.solids.push(slice))
            }
            Occupant::Pool(pool) | Occupant::Channel(pool) => {
                let piece = Piece::new(fluid, pool, origin, origin.rect(area), layers);
                self.pieces.extend(piece.filter(|piece| piece.ceiling <= reach.bottom));
            }
        });
        fluid.terrain.query_movers(close, |_, solid| {
            fluid.terrain.slices_near(solid, close, &mut |slice| self.solids.push(slice));
        });
        if let Some(interior) = fluid.inside.and_then(|pool| fluid.interior(pool, origin)) {
            self.enter(fluid, &interior, layers);
        }
    }

    /// Leaves the liquid that is felt in a compartment. Its walls keep a body in, so its liquid need have
    /// no sides. Once it is full, the sea may lie on it.
    #[cold]
    fn enter(&mut self, fluid: &Fluid, interior: &Interior, layers: u32) {
        if interior.bounds.top < interior.level {
            self.pieces.clear();
        }
        let is_felt = |piece: &Piece| fluid.pools.table[piece.pool].settings.layers & layers != 0;
        self.pieces.extend(Piece::aboard(fluid, interior).filter(is_felt).map(|piece| Piece {
            rect: Rect { top: piece.rect.top, ..piece.rect.grown(Xy::both(PAST_THE_WALLS)) },
            ..piece
        }));
    }

    /// Whether liquid in one rectangle could overlap that in the other, or lie on it.
    pub fn may_clash(a: Rect, b: Rect) -> bool {
        a.left < b.right && b.left < a.right && a.top <= b.bottom && b.top <= a.bottom
    }

    /// The order of pieces, from their rectangles and pools. It does not depend on levels.
    pub fn order((a, a_pool): (Rect, u32), (b, b_pool): (Rect, u32)) -> Ordering {
        a.left.total_cmp(&b.left).then(a.bottom.total_cmp(&b.bottom)).then(a_pool.cmp(&b_pool))
    }

    /// Puts the pieces in order, and gives each place where they overlap to one of them.
    #[inline]
    pub fn resolve(&mut self, fluid: &Fluid) {
        if self.pieces.len() > 1 {
            self.pieces.sort_unstable_by(by_position);
            self.resolve_overlaps(fluid);
        }
    }

    fn resolve_overlaps(&mut self, fluid: &Fluid) {
        let pieces = self.pieces.iter().enumerate();
        let pairs =
            pieces.flat_map(|(at, a)| begun_within(a, &self.pieces[at + 1..]).map(move |b| (a, b)));
        let most_tried = 2 * FEW_PIECES * self.pieces.len();
        if !pairs.zip(0..).any(|((a, b), tried)| are_rivals(a, b) || tried > most_tried) {
            return;
        }
        if self.pieces.len() > FEW_PIECES {
            drop_hidden(&mut self.pieces, fluid);
        }
        if self.pieces.len() > FEW_PIECES {
            resolve_heap(&mut self.pieces, fluid);
        } else {
            self.resolve_pairs(fluid);
        }
        self.pieces.sort_unstable_by(by_position);
    }

    fn resolve_pairs(&mut self, fluid: &Fluid) {
        std::mem::swap(&mut self.pieces, &mut self.unresolved);
        self.pieces.clear();
        self.open.clear();
        for (at, piece) in self.unresolved.iter().enumerate() {
            let first = self.pieces.len();
            self.pieces.push(*piece);
            self.open.retain(|earlier| piece.rect.left < earlier.rect.right);
            let others = self.open.iter().chain(begun_within(piece, &self.unresolved[at + 1..]));
            for rival in others.filter(|other| are_rivals(piece, other)) {
                let yields = by_rank(fluid, rival, piece).is_lt();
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
    }
}

/// Those of the `later` pieces whose left edges are short of the right edge of `piece`.
fn begun_within<'a>(piece: &'a Piece, later: &'a [Piece]) -> impl Iterator<Item = &'a Piece> {
    later.iter().take_while(|other| other.rect.left < piece.rect.right)
}

fn are_rivals(a: &Piece, b: &Piece) -> bool {
    a.pool != b.pool && Nearby::may_clash(a.rect, b.rect)
}

fn by_position(a: &Piece, b: &Piece) -> Ordering {
    Nearby::order((a.rect, a.pool), (b.rect, b.pool))
}

/// Where pools overlap, the more harmful liquid wins, then the denser, then the pool with the
/// higher surface, then the one farther left. Creation order decides only between twins. Free liquids
/// lie by their weight, whatever their harm.
fn by_rank(fluid: &Fluid, a: &Piece, b: &Piece) -> Ordering {
    let rank = |piece: &Piece| {
        let (liquid, pool) = (fluid.liquid(piece.liquid), &fluid.pools.table[piece.pool]);
        let bounds = pool.shape.bounds;
        let place = (piece.level, bounds.left, bounds.right, bounds.bottom);
        let harm = liquid.damage.only(pool.site.hold != Hold::Free);
        (-harm, -liquid.density, piece.liquid, place, pool.settings.flow, piece.pool)
    };
    rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal)
}

/// Most of a heap on one spot is behind its winner.
fn drop_hidden(pieces: &mut Vec<Piece>, fluid: &Fluid) {
    let Some(&best) = pieces.iter().min_by(|a, b| by_rank(fluid, a, b)) else { return };
    pieces.retain(|piece| piece.pool == best.pool || piece.rect.union(best.rect) != best.rect);
}

/// Sweeps from left to right, so a run of the line is a piece, and its left is that piece's top.
fn resolve_heap(pieces: &mut Vec<Piece>, fluid: &Fluid) {
    // Each is its own inverse, and keeps the order of floats.
    let flip = |bits: i32| bits ^ ((bits >> 31) as u32 >> 1) as i32;
    let (key, px) =
        (|px: f32| flip((px + 0.0).bit_pattern()), |key| f32::from_bit_pattern(flip(key)));
    let mut ranked = std::mem::take(pieces);
    ranked.sort_by(|a, b| by_rank(fluid, b, a));
    let turned = ranked.iter().zip(1..).map(|(&Piece { rect, .. }, material)| {
        let [top, left, bottom, right] = [rect.left, rect.top, rect.right, rect.bottom].map(key);
        (IRect { left, top, right, bottom }, material)
    });
    let turned = Vec::from_iter(turned.filter(|(rect, _)| !rect.is_empty()));
    let keep_ended = |change: Change<bool>| {
        for run in change.ended.iter().filter(|run| run.material != AIR) {
            let [left, top, right, bottom] = [run.top, run.left, change.y, run.right].map(px);
            let (piece, is_under_air) = (ranked[run.material as usize - 1], run.data);
            let free = piece.free && is_under_air;
            pieces.push(Piece { rect: Rect { left, top, right, bottom }, free, ..piece });
        }
        (0..change.begun.len())
            .for_each(|at| change.begun[at].data = change.neighbours(at)[0] == AIR);
        Ok(())
    };
    sweep(&turned, |a, b| a == b, keep_ended).ok();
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
