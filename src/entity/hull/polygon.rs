//! Clipping convex polygons, and their area and moments.

use std::ops::{Add, Mul};

use glam::Vec2;

use crate::limits::POLYGON_CORNERS;

/// Each of the seven clips that a part can meet adds at most one corner.
const MOST_CORNERS: usize = POLYGON_CORNERS + 8;

/// Area, with its first and polar second moments about the origin. Times a density, it is mass.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Moments {
    pub area: f32,
    pub first: Vec2,
    pub polar: f32,
}

impl Moments {
    /// `spread` is the mean squared distance of its points from `centroid`.
    pub fn patch(area: f32, centroid: Vec2, spread: f32) -> Self {
        Self { area, first: centroid * area, polar: area * (centroid.length_squared() + spread) }
    }

    pub fn centroid(&self) -> Vec2 {
        self.first / self.area
    }

    pub fn moved(self, by: Vec2) -> Self {
        let polar = self.polar + 2.0 * self.first.dot(by) + self.area * by.length_squared();
        Self { area: self.area, first: self.first + by * self.area, polar }
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            area: self.area + other.area,
            first: self.first + other.first,
            polar: self.polar + other.polar,
        }
    }
}

impl Mul<f32> for Moments {
    type Output = Self;

    fn mul(self, weight: f32) -> Self {
        Self { area: self.area * weight, first: self.first * weight, polar: self.polar * weight }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Polygon {
    corners: [Vec2; MOST_CORNERS],
    len: usize,
}

impl Polygon {
    pub fn new(corners: impl IntoIterator<Item = Vec2>) -> Self {
        let mut polygon = Self { corners: [Vec2::ZERO; _], len: 0 };
        corners.into_iter().for_each(|corner| polygon.push(corner));
        polygon
    }

    fn push(&mut self, corner: Vec2) {
        // Rounding can make a sliver seem to cross a line more than twice.
        if let Some(slot) = self.corners.get_mut(self.len) {
            *slot = corner;
            self.len += 1;
        }
    }

    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let corners = &self.corners[..self.len];
        corners.last().into_iter().chain(corners).zip(corners).map(|(&from, &to)| [from, to])
    }

    /// Keeps the part where `inside`, which is linear, is not negative. Returns the xs at which
    /// the outline crosses that line, if it does.
    pub fn clip(&mut self, inside: impl Fn(Vec2) -> f32) -> Option<[f32; 2]> {
        if self.corners[..self.len].iter().all(|&corner| inside(corner) >= 0.0) {
            return None;
        }
        let (whole, mut crossings) = (*self, [None; 2]);
        self.len = 0;
        for [from, to] in whole.edges() {
            let (before, after) = (inside(from), inside(to));
            if (before >= 0.0) != (after >= 0.0) {
                let crossing = from + (to - from) * (before / (before - after));
                crossings[usize::from(after >= 0.0)] = Some(crossing.x);
                self.push(crossing);
            }
            if after >= 0.0 {
                self.push(to);
            }
        }
        crossings[0].zip(crossings[1]).map(Into::into)
    }

    /// The area is positive if the corners go clockwise on screen.
    pub fn moments(&self) -> Moments {
        self.edges().fold(Moments::default(), |sum, [a, b]| {
            let area = 0.5 * a.perp_dot(b);
            let polar = area * (a.length_squared() + a.dot(b) + b.length_squared()) / 6.0;
            sum + Moments { area, first: (a + b) * (area / 3.0), polar }
        })
    }
}
