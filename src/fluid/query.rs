//! The liquid at a point, and the surface over or under it.

use glam::Vec2;

use super::nearby::{Piece, with_nearby};
use super::ripple::{Moment, SUBSTEP_RATE};
use super::surface::Fluid;
use super::swell::Heave;
use crate::base::error::in_world;
use crate::base::math::{Origin, Rect};
use crate::base::simd::Lanes;
use crate::base::{LiquidId, PoolId, limits};

/// The top of some liquid, over one x.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// The pool that it belongs to.
    pub pool: PoolId,
    /// What that holds.
    pub liquid: LiquidId,
    /// In px.
    pub y: f32,
    /// A unit vector out of the liquid.
    pub normal: [f32; 2],
    /// Of the liquid there, in px/s: current, swell and ripples.
    pub velocity: [f32; 2],
    /// False where the liquid is up against a ceiling.
    pub open: bool,
}

/// The liquid at a point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LiquidPoint {
    /// The pool that it belongs to.
    pub pool: PoolId,
    /// What that holds.
    pub liquid: LiquidId,
    /// The px of unbroken liquid straight above the point.
    pub depth: f32,
    /// In px/s.
    pub velocity: [f32; 2],
}

/// The liquid on a vertical line, as it stands exactly there.
#[derive(Clone, Copy)]
pub(crate) struct VerticalProbe<'a> {
    fluid: Fluid<'a>,
    origin: Origin,
    point: Vec2,
}

impl<'a> VerticalProbe<'a> {
    /// `None` outside the world.
    pub fn new(fluid: Fluid<'a>, point: [f32; 2]) -> Option<Self> {
        in_world("point", point).ok()?;
        let (origin, point) = Origin::split(point);
        Some(Self { fluid, origin, point })
    }

    /// The highest liquid between two heights that reaches below the first.
    fn first_between(&self, top: f32, bottom: f32) -> Option<Piece> {
        let x = self.point.x;
        with_nearby(|nearby| {
            let line = Rect { left: x, top, right: x, bottom };
            nearby.gather(&self.fluid, self.origin, line, u32::MAX);
            nearby.pieces.retain(|piece| piece.rect.left <= x && x < piece.rect.right);
            nearby.pieces.iter_mut().for_each(|piece| *piece = self.exact(*piece));
            if !self.fluid.vessels.is_empty() {
                self.keep_out_of_hulls(&mut nearby.pieces, line);
            }
            let found = nearby.pieces.iter().copied().filter(|Piece { rect, .. }| {
                rect.top <= bottom && top < rect.bottom && rect.top < rect.bottom
            });
            found.min_by(|a, b| a.rect.top.total_cmp(&b.rect.top).then(a.pool.cmp(&b.pool)))
        })
    }

    /// A piece, from its very top to its very bottom on the line.
    fn exact(&self, piece: Piece) -> Piece {
        let (surface, x) = (self.fluid.surface(piece.pool, self.origin), self.point.x);
        let top = piece.top_at(surface.y(x, &self.heave(&piece)));
        let [ceiling, bottom] = piece.between_banks(&self.fluid, self.origin, x);
        let (free, top) = (piece.free && ceiling <= top, top.at_least(ceiling));
        Piece { rect: Rect { top, bottom, ..piece.rect }, free, ..piece }
    }

    /// Cuts each compartment on the line out of `pieces`, and adds its own liquid.
    fn keep_out_of_hulls(&self, pieces: &mut Vec<Piece>, line: Rect) {
        let (fluid, x) = (&self.fluid, self.point.x);
        // One that is beyond the ends of the line may yet be where a piece's top is.
        let whole = pieces
            .iter()
            .fold(line, |line, piece| Rect { top: line.top.at_most(piece.rect.top), ..line });
        fluid.visit_interiors(self.origin, whole, |interior| {
            let [ceiling, floor] = interior.span_at(x);
            for at in 0..pieces.len() {
                let piece @ Piece { rect, .. } = pieces[at];
                if fluid.pools.fill(piece.pool).hull.is_none()
                    && ceiling < rect.bottom
                    && rect.top < floor
                {
                    pieces[at].rect.bottom = ceiling;
                    pieces.push(Piece { rect: Rect { top: floor, ..rect }, free: false, ..piece });
                }
            }
            pieces.extend(Piece::aboard(fluid, &interior).map(|piece| self.exact(piece)));
        });
    }

    fn heave(&self, piece: &Piece) -> Heave {
        let waves = self.fluid.waves(piece.pool);
        self.fluid.surface(piece.pool, self.origin).heave(waves.as_ref(), self.point.x)
    }

    /// The liquid that holds the point, or else the first below it.
    fn at_or_below(&self) -> Option<Piece> {
        let mut reaches = [0.0, 512.0, 8192.0, 2.0 * limits::EXTENT].into_iter();
        reaches.find_map(|reach| self.first_between(self.point.y, self.point.y + reach))
    }

    /// The topmost of the unbroken liquid that `piece` is part of.
    fn climb(&self, mut piece: Piece) -> Piece {
        // Less than a shape unit, so that no gap is stepped over.
        let above = |piece: &Piece| (piece.rect.top - 0.002).at_most(piece.rect.top.next_down());
        while let Some(next) =
            self.first_between(above(&piece), above(&piece)).filter(|_| !piece.free)
        {
            piece = next;
        }
        piece
    }

    pub fn surface(&self) -> Option<SurfacePoint> {
        let (Self { fluid, origin, point }, piece) = (*self, self.climb(self.at_or_below()?));
        let (heave, at, mut slope) = (self.heave(&piece), point.with_y(piece.rect.top), 0.0);
        let mut velocity = piece.velocity(&fluid, origin, at, heave.orbit.velocity.into());
        if piece.free {
            let surface = fluid.surface(piece.pool, origin);
            let ripple = |moment, shift: f32| surface.ripple(moment, at.x + shift);
            slope = ripple(Moment::Now, 0.5) - ripple(Moment::Now, -0.5) + heave.slope;
            velocity.y +=
                (ripple(Moment::Now, 0.0) - ripple(Moment::Before, 0.0)) * SUBSTEP_RATE as f32;
        }
        Some(SurfacePoint {
            pool: fluid.pools.table.id_at(piece.pool),
            liquid: piece.liquid,
            y: origin.to_world(at)[1],
            normal: Vec2::new(slope, -1.0).normalize().into(),
            velocity: velocity.into(),
            open: piece.free,
        })
    }

    pub fn liquid(&self) -> Option<LiquidPoint> {
        let piece = self.first_between(self.point.y, self.point.y)?;
        let orbit = self.heave(&piece).orbit.velocity.into();
        Some(LiquidPoint {
            pool: self.fluid.pools.table.id_at(piece.pool),
            liquid: piece.liquid,
            depth: self.point.y - self.climb(piece).rect.top,
            velocity: piece.velocity(&self.fluid, self.origin, self.point, orbit).into(),
        })
    }
}
