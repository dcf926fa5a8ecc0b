//! The patch of a pool that a source, force or wave maker acts on.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::base::error::{in_range, in_world};
use crate::base::math::{IRect, Origin, Rect, Xy, direction};
use crate::base::simd::Lanes;
use crate::base::{Result, limits};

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

    pub(crate) fn bounds(&self) -> IRect {
        let (origin, centre) = Origin::split(self.center);
        origin.cover(Rect::around(centre, self.reach())).intersection(IRect::WORLD)
    }

    pub(crate) fn falloff(&self) -> Falloff {
        let half = if self.is_whole_pool() { Xy::both(1e30) } else { Xy::from(self.size) * 0.5 };
        Falloff {
            centre: self.center.into(),
            axis: direction(self.angle).into(),
            half,
            per_feather: 1.0 / self.feather.at_least(1e-3),
            is_ellipse: f32::from(self.shape == FootprintShape::Ellipse),
        }
    }
}

record! {
    /// A footprint, ready to be weighed at many points.
    pub(crate) struct Falloff {
        centre: Xy<L>,
        axis: Xy<L>,
        half: Xy<L>,
        per_feather: L,
        is_ellipse: L,
    }
}

impl<L: Lanes> Falloff<L> {
    /// How strongly it acts at `point`, from 0 to 1.
    #[cfg_attr(optimised, inline(always))]
    pub fn weight(&self, point: Xy<L>) -> L {
        let (local, half) = (self.axis.unrotate(point - self.centre), self.half);
        let mut inside = (half.x - local.x.abs()).at_most(half.y - local.y.abs());
        if L::any(self.is_ellipse.is_positive()) {
            let radii = Xy::new(local.x / half.x, local.y / half.y).length();
            let in_ellipse = (radii.splat(1.0) - radii) * half.x.at_most(half.y);
            inside = L::select(self.is_ellipse.is_positive(), in_ellipse, inside);
        }
        let share = (inside * self.per_feather).within(0.0, 1.0);
        share * share * (share * -2.0 + 3.0)
    }
}
