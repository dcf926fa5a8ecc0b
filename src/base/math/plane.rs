//! Points and rectangles in floats, one or a vector at a time.
//!
//! They are measured from a nearby [`Origin`], so motion is as precise a million pixels out as at
//! the centre.

use glam::Vec2;

use super::fixed::{IRect, UNITS, to_px, to_units};
use super::functions::sin_cos;
use super::trapezoid::Trapezoid;
use crate::base::simd::{IntLanes, Lanes, Record, Sink, Source};

record! {
    /// A point or a velocity: `Vec2`, for code that runs in lanes.
    #[derive(PartialEq)]
    pub(crate) struct Xy { x: L, y: L }
}
linear!(Xy { x, y });
codec!(Xy { x, y });

impl<L: Lanes> Xy<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(x: L, y: L) -> Self {
        Self { x, y }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn both(value: L) -> Self {
        Self::new(value, value)
    }

    /// The unit vector at `radians` from +x towards +y.
    #[cfg_attr(optimised, inline(always))]
    pub fn heading(radians: L) -> Self {
        let (sin, cos) = sin_cos(radians * (1.0 / std::f32::consts::TAU));
        Self::new(cos, sin)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn scaled(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    /// Axis by axis.
    #[cfg_attr(optimised, inline(always))]
    pub fn times(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn inverse(self) -> Self {
        Self::new(self.x.inverse(), self.y.inverse())
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    /// The larger of its two sizes.
    #[cfg_attr(optimised, inline(always))]
    pub fn extent(self) -> L {
        self.x.abs().at_least(self.y.abs())
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn cross(self, other: Self) -> L {
        self.x * other.y - self.y * other.x
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn length(self) -> L {
        self.dot(self).sqrt()
    }

    /// A quarter turn clockwise on screen.
    #[cfg_attr(optimised, inline(always))]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turns `point` as this unit vector is turned from +x.
    #[cfg_attr(optimised, inline(always))]
    pub fn rotate(self, point: Self) -> Self {
        Self::new(self.x * point.x - self.y * point.y, self.y * point.x + self.x * point.y)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn unrotate(self, point: Self) -> Self {
        Self::new(self.dot(point), self.cross(point))
    }
}

macro_rules! conversions {
    ($($other:ty),*) => {$(
        impl From<$other> for Xy {
            #[cfg_attr(optimised, inline(always))]
            fn from(point: $other) -> Self {
                Self::new(point[0], point[1])
            }
        }

        impl From<Xy> for $other {
            #[cfg_attr(optimised, inline(always))]
            fn from(point: Xy) -> Self {
                [point.x, point.y].into()
            }
        }
    )*};
}
conversions!(Vec2, [f32; 2]);

record! {
    /// A rectangle in px from an [`Origin`].
    #[derive(PartialEq)]
    pub(crate) struct Rect { left: L, top: L, right: L, bottom: L }
}

impl<L: Lanes> Rect<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn at(point: Xy<L>) -> Self {
        Self { left: point.x, top: point.y, right: point.x, bottom: point.y }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn around(centre: impl Into<Xy<L>>, half: impl Into<Xy<L>>) -> Self {
        Self::at(centre.into()).grown(half)
    }

    /// The rectangle with these two opposite corners.
    #[cfg_attr(optimised, inline(always))]
    pub fn spanning(from: Xy<L>, to: Xy<L>) -> Self {
        Self::at(from).union(Self::at(to))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn grown(self, by: impl Into<Xy<L>>) -> Self {
        let by = by.into();
        Self {
            left: self.left - by.x,
            top: self.top - by.y,
            right: self.right + by.x,
            bottom: self.bottom + by.y,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn shifted(self, by: Xy<L>) -> Self {
        Self {
            left: self.left + by.x,
            top: self.top + by.y,
            right: self.right + by.x,
            bottom: self.bottom + by.y,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.at_most(other.left),
            top: self.top.at_most(other.top),
            right: self.right.at_least(other.right),
            bottom: self.bottom.at_least(other.bottom),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.at_least(other.left),
            top: self.top.at_least(other.top),
            right: self.right.at_most(other.right),
            bottom: self.bottom.at_most(other.bottom),
        }
    }

    /// A point on the outline is held.
    #[cfg_attr(optimised, inline(always))]
    pub fn holds(self, point: impl Into<Xy<L>>) -> L::Mask {
        let Xy { x, y } = point.into();
        self.left.less_eq(x) & x.less_eq(self.right) & self.top.less_eq(y) & y.less_eq(self.bottom)
    }

    /// Rectangles that only touch do not overlap.
    #[cfg_attr(optimised, inline(always))]
    pub fn overlaps(self, other: Self) -> L::Mask {
        self.left.less(other.right)
            & other.left.less(self.right)
            & self.top.less(other.bottom)
            & other.top.less(self.bottom)
    }

    /// Whether `other` is inside, and nowhere on the outline.
    #[cfg_attr(optimised, inline(always))]
    pub fn encloses(self, other: Self) -> L::Mask {
        self.left.less(other.left)
            & other.right.less(self.right)
            & self.top.less(other.top)
            & other.bottom.less(self.bottom)
    }

    /// A point on the outline is not inside.
    #[cfg_attr(optimised, inline(always))]
    pub fn surrounds(self, point: impl Into<Xy<L>>) -> L::Mask {
        self.overlaps(Self::at(point.into()))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn middle(self) -> Xy<L> {
        Xy::new(self.left + self.right, self.top + self.bottom).scaled(0.5)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn half(self) -> Xy<L> {
        Xy::new(self.right - self.left, self.bottom - self.top).scaled(0.5)
    }

    /// The larger of the gaps along the two axes; negative when they overlap.
    #[cfg_attr(optimised, inline(always))]
    pub fn gap(self, other: Self) -> L {
        let across = (other.left - self.right).at_least(self.left - other.right);
        across.at_least((other.top - self.bottom).at_least(self.top - other.bottom))
    }
}

impl Rect {
    #[cfg(feature = "render")]
    pub fn centre(self) -> Vec2 {
        self.middle().into()
    }

    pub fn size(self) -> Vec2 {
        Vec2::new(self.right - self.left, self.bottom - self.top)
    }

    /// Clockwise on screen, from the top left.
    pub fn corners(self) -> [Xy; 4] {
        let Self { left, top, right, bottom } = self;
        [[left, top], [right, top], [right, bottom], [left, bottom]].map(Xy::from)
    }

    /// Its nearest point to `point`.
    pub fn nearest(self, point: Xy) -> Xy {
        Xy::new(point.x.between(self.left, self.right), point.y.between(self.top, self.bottom))
    }

    /// Whether the segment from `from` to `to` passes through its inside.
    pub fn is_crossed(self, from: Xy, to: Xy) -> bool {
        let (way, half) = (to - from, self.half());
        self.overlaps(Self::spanning(from, to))
            && (self.surrounds(from)
                || self.surrounds(to)
                || way.cross(self.middle() - from).abs()
                    <= way.x.abs() * half.y + way.y.abs() * half.x)
    }
}

/// A whole-pixel point, in shape units, from which nearby things are measured.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Origin<I = i32> {
    pub x: I,
    pub y: I,
}
codec!(Origin { x, y });

impl<L: Lanes> Record<L> for Origin<L::Ints> {
    const FIELDS: usize = 2;

    #[cfg_attr(optimised, inline(always))]
    fn read(source: &impl Source<L>, first: usize) -> Self {
        Self { x: source.field(first).bit_pattern(), y: source.field(first + 1).bit_pattern() }
    }

    #[cfg_attr(optimised, inline(always))]
    fn write(self, sink: &mut impl Sink<L>, first: usize) {
        Xy::new(L::from_bit_pattern(self.x), L::from_bit_pattern(self.y)).write(sink, first);
    }

    #[cfg_attr(optimised, inline(always))]
    fn choose(mask: L::Mask, yes: Self, no: Self) -> Self {
        let x = L::select(mask, L::from_bit_pattern(yes.x), L::from_bit_pattern(no.x));
        let y = L::select(mask, L::from_bit_pattern(yes.y), L::from_bit_pattern(no.y));
        Self { x: x.bit_pattern(), y: y.bit_pattern() }
    }
}

impl<I: IntLanes> Origin<I> {
    #[cfg_attr(optimised, inline(always))]
    pub fn px<L: Lanes<Ints = I>>(self) -> Xy<L> {
        Xy::new(L::from_ints(self.x), L::from_ints(self.y)).scaled(1.0 / UNITS)
    }

    /// The x in the world, in shape units, of a point `x` px to the right.
    #[cfg_attr(optimised, inline(always))]
    pub fn x_units<L: Lanes<Ints = I>>(self, x: L) -> I {
        self.x.plus((x * UNITS).truncate())
    }
}

impl Origin {
    /// Splits a point into the nearest origin and the rest, exactly.
    pub fn split(point: impl Into<Vec2>) -> (Self, Vec2) {
        Self::default().nearest(point.into())
    }

    /// The origin nearest to a point measured from this one, and the point measured from that.
    pub fn nearest(self, point: Vec2) -> (Self, Vec2) {
        let whole = point.map(f32::nearest_whole);
        let [x, y] = [whole.x, whole.y].map(|px| px as i32 * to_units(1.0));
        (Self { x: self.x + x, y: self.y + y }, point - whole)
    }

    #[inline]
    pub fn to_world(self, point: impl Into<Xy>) -> [f32; 2] {
        (self.px() + point.into()).into()
    }

    #[inline]
    pub fn rect(self, area: IRect) -> Rect {
        Rect {
            left: to_px(area.left - self.x),
            top: to_px(area.top - self.y),
            right: to_px(area.right - self.x),
            bottom: to_px(area.bottom - self.y),
        }
    }

    /// The top and bottom of `shape` at `x`.
    pub fn span_of(self, shape: Trapezoid, x: f32) -> [f32; 2] {
        let units = f64::from(UNITS);
        shape
            .span_at(f64::from(self.x) + f64::from(x) * units)
            .map(|y| ((y - f64::from(self.y)) / units) as f32)
    }

    /// An area that covers `rect` with a little to spare.
    #[inline]
    pub fn cover(self, rect: Rect) -> IRect {
        let edges = wide::f32x4::from_array([rect.left, rect.top, rect.right, rect.bottom]);
        let [left, top, right, bottom] = (edges * UNITS).trunc_int().to_array();
        IRect { left, top, right, bottom }.shifted([self.x, self.y]).grown(4)
    }

    /// Another origin, measured from this one.
    #[inline]
    pub fn offset_of(self, other: Self) -> Xy {
        Xy::new(to_px(other.x - self.x), to_px(other.y - self.y))
    }

    /// A pool's level, measured from here.
    #[inline]
    pub fn level(self, level: f64) -> f32 {
        Height::new(level).from(self)
    }
}

record! {
    /// A y in the world as the sum of two floats, since one is too coarse far from the centre.
    pub(crate) struct Height { coarse: L, fine: L }
}

impl Height {
    #[inline]
    pub fn new(y: f64) -> Self {
        Self { coarse: y as f32, fine: (y - f64::from(y as f32)) as f32 }
    }
}

impl<L: Lanes> Height<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn from(self, origin: Origin<L::Ints>) -> L {
        (self.coarse - origin.px::<L>().y) + self.fine
    }
}
