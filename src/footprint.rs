//! The patch of a pool that a source, force or wave maker acts on.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::error::{in_range, in_world};
use crate::math::{Area, Origin, Rect, direction};
use crate::simd::Lanes;
use crate::{Result, limits};

/// The outline of a [`Footprint`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FootprintShape {
    /// The ellipse that fills its size.
    Ellipse,
    /// The rectangle that fills its size.
    Rect,
    /// All of the pool. Its size, angle and feather are not used.
    WholePool,
}
codec!(enum FootprintShape { 0 => Ellipse, 1 => Rect, 2 => WholePool });

/// Where a source, force or wave maker acts.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// Its outline.
    pub shape: FootprintShape,
    /// In px. For a whole pool, it serves only to find that pool when none is named.
    pub center: [f32; 2],
    /// Its whole width and height before rotation, in px.
    pub size: [f32; 2],
    /// In radians, from +x towards +y.
    pub angle: f32,
    /// The effect fades to nothing over this many px inside the outline.
    pub feather: f32,
}
codec!(Footprint { shape, center, size, angle, feather });

impl Footprint {
    /// An ellipse of this whole width and height.
    pub fn ellipse(center: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        let (center, size) = (center.into(), size.into());
        Self { shape: FootprintShape::Ellipse, center, size, angle: 0.0, feather: 0.0 }
    }

    /// A rectangle of this whole width and height.
    pub fn rect(center: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        Self { shape: FootprintShape::Rect, ..Self::ellipse(center, size) }
    }

    /// All of a pool.
    pub fn whole_pool() -> Self {
        Self { shape: FootprintShape::WholePool, ..Self::ellipse([0.0; 2], [1.0; 2]) }
    }

    setters!(center: impl Into<[f32; 2]>, angle: f32, feather: f32);

    pub(crate) fn check(&self) -> Result<()> {
        in_world("footprint center", self.center)?;
        in_range("footprint width", self.size[0], 0.01, 2.0 * limits::EXTENT)?;
        in_range("footprint height", self.size[1], 0.01, 2.0 * limits::EXTENT)?;
        in_range("footprint angle", self.angle, -TAU, TAU)?;
        in_range("feather", self.feather, 0.0, limits::EXTENT)
    }

    pub(crate) fn is_whole_pool(&self) -> bool {
        self.shape == FootprintShape::WholePool
    }

    /// Half the size of the upright box around it.
    pub(crate) fn reach(&self) -> Vec2 {
        let (half, axis) = (Vec2::from(self.size) * 0.5, direction(self.angle).abs());
        Vec2::new(half.dot(axis), half.x * axis.y + half.y * axis.x)
    }

    pub(crate) fn bounds(&self) -> Area {
        let (origin, centre) = Origin::split(self.center);
        origin.cover(Rect::around(centre, self.reach())).intersection(Area::WORLD)
    }

    /// How strongly it acts at `point`, from 0 to 1.
    pub(crate) fn weight(&self, point: [f32; 2]) -> f32 {
        let (offset, axis) = (Vec2::from(point) - Vec2::from(self.center), direction(self.angle));
        let (local, half) =
            (Vec2::new(axis.dot(offset), axis.perp_dot(offset)), Vec2::from(self.size) * 0.5);
        let inside = match self.shape {
            FootprintShape::WholePool => return 1.0,
            FootprintShape::Rect => (half.x - local.x.abs()).at_most(half.y - local.y.abs()),
            FootprintShape::Ellipse => (1.0 - (local / half).length()) * half.x.at_most(half.y),
        };
        let share = (inside / self.feather.at_least(1e-3)).within(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    }
}
