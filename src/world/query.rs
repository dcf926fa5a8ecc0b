//! Asking about the liquid at a point or in a box, and splashing it by hand.

use glam::Vec2;

use super::World;
use crate::entity::context::with_nearby;
use crate::entity::physics::probe::share_in_liquid;
use crate::entity::physics::report::{Outcome, disturbance};
use crate::entity::physics::wet_area::Outline;
use crate::error::{in_range, in_world};
use crate::math::{Area, Origin, Rect};
use crate::pool::{Piece, Waters};
use crate::ripple::{Moment, SUBSTEP_RATE};
use crate::simd::Lanes;
use crate::swell::Heave;
use crate::{EntityId, Event, EventKind, LiquidId, PoolId, Result, limits};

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
struct Sounding<'a> {
    waters: Waters<'a>,
    origin: Origin,
    point: Vec2,
}

impl<'a> Sounding<'a> {
    fn new(waters: Waters<'a>, point: [f32; 2]) -> Option<Self> {
        in_world("point", point).ok()?;
        let (origin, point) = Origin::split(point);
        Some(Self { waters, origin, point })
    }

    /// The highest liquid between two heights that reaches below the first.
    fn first_between(&self, top: f32, bottom: f32) -> Option<Piece> {
        let x = self.point.x;
        with_nearby(|nearby| {
            nearby.gather(
                &self.waters,
                self.origin,
                Rect { left: x, top, right: x, bottom },
                u32::MAX,
            );
            let on_line =
                nearby.pieces.iter().filter(|piece| piece.rect.left <= x && x < piece.rect.right);
            let exact = on_line.map(|&piece| {
                let surface = self.waters.surface(piece.pool, self.origin);
                let heave = self.heave(&piece);
                Piece {
                    rect: Rect { top: piece.top_at(surface.y(x, &heave)), ..piece.rect },
                    ..piece
                }
            });
            let found = exact.filter(|Piece { rect, .. }| {
                rect.top <= bottom && top < rect.bottom && rect.top < rect.bottom
            });
            found.min_by(|a, b| a.rect.top.total_cmp(&b.rect.top))
        })
    }

    fn heave(&self, piece: &Piece) -> Heave {
        let waves = self.waters.waves(piece.pool);
        self.waters.surface(piece.pool, self.origin).heave(waves.as_ref(), self.point.x)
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
}

impl World {
    /// The top of the liquid that holds `point`, or else of the first liquid below it.
    ///
    /// ```
    /// # use millpond::*;
    /// # let mut world = World::new(WorldDef::default())?;
    /// let pond = world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
    /// assert_eq!(world.surface_at([300.0, 0.0]).map(|surface| surface.y), Some(100.0));
    /// assert_eq!(world.surface_at([700.0, 0.0]), None);
    /// # Ok::<(), millpond::Error>(())
    /// ```
    pub fn surface_at(&self, point: impl Into<[f32; 2]>) -> Option<SurfacePoint> {
        self.surface_at_tick(point, self.tick())
    }

    /// The same, with the swell as it is at any tick, past or future. Levels and ripples, which
    /// depend on what happens, are as they are now.
    pub fn surface_at_tick(&self, point: impl Into<[f32; 2]>, tick: u64) -> Option<SurfacePoint> {
        let sounding = Sounding::new(Waters { tick, ..self.waters() }, point.into())?;
        let piece = sounding.climb(sounding.at_or_below()?);
        let (heave, Sounding { waters, origin, point }) = (sounding.heave(&piece), sounding);
        let at = point.with_y(piece.rect.top);
        let (mut velocity, mut slope) =
            (waters.velocity(&piece, origin, at, heave.orbit.velocity.into()), 0.0);
        if piece.free {
            let surface = waters.surface(piece.pool, origin);
            let ripple = |moment, shift: f32| surface.ripple(moment, at.x + shift);
            slope = ripple(Moment::Now, 0.5) - ripple(Moment::Now, -0.5) + heave.slope;
            velocity.y +=
                (ripple(Moment::Now, 0.0) - ripple(Moment::Before, 0.0)) * SUBSTEP_RATE as f32;
        }
        Some(SurfacePoint {
            pool: waters.pools.table.id_at(piece.pool),
            liquid: piece.liquid,
            y: origin.to_world(at)[1],
            normal: Vec2::new(slope, -1.0).normalize().into(),
            velocity: velocity.into(),
            open: piece.free,
        })
    }

    /// The liquid at `point`, if there is any.
    pub fn liquid_at(&self, point: impl Into<[f32; 2]>) -> Option<LiquidPoint> {
        let sounding = Sounding::new(self.waters(), point.into())?;
        let piece = sounding.first_between(sounding.point.y, sounding.point.y)?;
        Some(LiquidPoint {
            pool: sounding.waters.pools.table.id_at(piece.pool),
            liquid: piece.liquid,
            depth: sounding.point.y - sounding.climb(piece).rect.top,
            velocity: sounding
                .waters
                .velocity(
                    &piece,
                    sounding.origin,
                    sounding.point,
                    sounding.heave(&piece).orbit.velocity.into(),
                )
                .into(),
        })
    }

    /// The share of an upright box that is in liquid, from 0 to 1, as an entity there would feel it.
    ///
    /// # Errors
    /// If the box has no size or lies outside the world.
    pub fn immersion_at(
        &self,
        center: impl Into<[f32; 2]>,
        size: impl Into<[f32; 2]>,
    ) -> Result<f32> {
        let (center, size) = (center.into(), size.into());
        in_world("center", center)?;
        size.into_iter().try_for_each(|side| in_range("size", side, 1e-3, limits::EXTENT))?;
        let ((origin, centre), half) = (Origin::split(center), Vec2::from(size) * 0.5);
        let outline = Outline::new(centre.into(), half.into(), false);
        Ok(share_in_liquid(&outline, origin, u32::MAX, &self.waters()))
    }

    /// The entities that touch a pool's liquid, in id order. It looks at every entity.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn entities_in(&self, pool: PoolId) -> Result<impl Iterator<Item = EntityId>> {
        self.state.pools.table.get(pool)?;
        let reach: Area = self.state.pools.reach(pool.index());
        let inside = self.entities().filter(move |entity| {
            entity.entity.body.area().overlaps(reach) && entity.touches(pool)
        });
        Ok(inside.map(|entity| entity.id()))
    }

    /// Splashes the surface at or below `point` as something heavy, `width` px wide and falling at
    /// `speed` px/s would. Returns whether there was an open surface to splash.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn splash(&mut self, point: impl Into<[f32; 2]>, width: f32, speed: f32) -> Result<bool> {
        let point = point.into();
        in_world("point", point)?;
        in_range("width", width, 0.01, limits::ENTITY_SIZE)?;
        in_range("speed", speed, -limits::SPEED, limits::SPEED)?;
        let Some(surface) = self.surface_at(point).filter(|surface| surface.open) else {
            return Ok(false);
        };
        let ((origin, at), tick) = (Origin::split([point[0], surface.y]), self.state.tick + 1);
        let kind = EventKind::Splash { speed: speed.abs(), width };
        for outcome in disturbance(
            kind,
            &self.waters(),
            surface.pool.index(),
            (origin, at.into()),
            [width, speed],
        ) {
            match outcome {
                Outcome::Event { kind, pool, liquid, position } => {
                    self.state.pending.push(Event {
                        tick,
                        kind,
                        entity: None,
                        pool,
                        liquid,
                        position,
                    });
                }
                Outcome::Kick(kick) => self.buffers.changes.kicks.push(kick),
                Outcome::Burn | Outcome::Sleep => {}
            }
        }
        self.land_splashes(self.cosmetics.shows(tick));
        Ok(true)
    }
}
