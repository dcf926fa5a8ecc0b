//! Polygons, ellipses and turned rectangles, cut into thin horizontal strips for liquid, and into
//! upright slices for ground.

use std::f64::consts::FRAC_PI_2;

use super::placing::Placing;
use super::{Run, UNITS_PER_PX, round, snap, stack};
use crate::base::math::{IRect, Slicer, Trapezoid};
use crate::level::error::Result;
use crate::level::limits::Budget;

/// Strips are 1 px high, as the rows of a slope are, or 2 px on a curve. That is doubled
/// until a shape needs no more than `MOST_STRIPS`.
const STRIP: i32 = UNITS_PER_PX as i32;
/// A one-way line is given this many px of body.
const LINE_THICKNESS: i32 = 2 * UNITS_PER_PX as i32;
const MOST_STRIPS: i32 = 256;
const SEGMENTS_PER_CORNER: u32 = 32;

/// A closed shape or an open line, in px.
#[derive(Clone, Default)]
pub struct Outline {
    points: Vec<[f64; 2]>,
    /// The points only approximate a curve, so strips need not end at each of them.
    is_curve: bool,
    pub is_open: bool,
}

impl Outline {
    pub fn polygon(points: Vec<[f64; 2]>) -> Self {
        Self { points, is_curve: false, is_open: false }
    }

    /// One that ends within a px of its start is closed.
    pub fn polyline(points: Vec<[f64; 2]>) -> Self {
        let apart = |axis: usize| {
            points.first().zip(points.last()).map(|(from, to)| (to[axis] - from[axis]).abs())
        };
        Self {
            is_open: points.len() < 4 || apart(0) > Some(1.0) || apart(1) > Some(1.0),
            ..Self::polygon(points)
        }
    }

    pub fn rect([width, height]: [f64; 2]) -> Self {
        Self::polygon(vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]])
    }

    pub fn ellipse(size: [f64; 2]) -> Self {
        Self::rounded(size, size.map(|side| side / 2.0))
    }

    pub fn capsule(size: [f64; 2]) -> Self {
        Self::rounded(size, [size[0].abs().min(size[1].abs()) / 2.0; 2])
    }

    fn rounded([width, height]: [f64; 2], [rx, ry]: [f64; 2]) -> Self {
        let centres = [[width - rx, height - ry], [rx, height - ry], [rx, ry], [width - rx, ry]];
        let mut points = Vec::new();
        for (corner, [x, y]) in (0..).zip(centres) {
            for step in 0..=SEGMENTS_PER_CORNER {
                let quarters = f64::from(corner) + f64::from(step) / f64::from(SEGMENTS_PER_CORNER);
                let (sin, cos) = libm::sincos(quarters * FRAC_PI_2);
                points.push([x + rx * cos, y + ry * sin]);
            }
        }
        Self { is_curve: true, ..Self::polygon(points) }
    }

    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    /// Whether it has both width and height.
    pub fn has_area(&self) -> bool {
        let varies =
            |axis: usize| self.points.windows(2).any(|pair| pair[0][axis] != pair[1][axis]);
        self.points.len() > 2 && varies(0) && varies(1)
    }

    pub fn placed(&self, placing: Placing) -> Self {
        Self { points: self.points.iter().map(|&point| placing.apply(point)).collect(), ..*self }
    }

    fn snapped(&self) -> Result<Vec<[i32; 2]>> {
        self.points.iter().map(|&[x, y]| Ok([snap(x)?, snap(y)?])).collect()
    }

    /// What is inside it, or a thin slice under each stretch of an open line.
    pub fn slices(&self, runs: &mut Budget) -> Result<Vec<Trapezoid>> {
        let points = self.snapped()?;
        if self.is_open {
            let stretches =
                points.windows(2).map(|ends| [ends[0].min(ends[1]), ends[0].max(ends[1])]);
            let under = |[[left, from], [right, to]]: [[i32; 2]; 2]| {
                (left < right).then_some(Trapezoid {
                    left,
                    right,
                    top: [from, to],
                    bottom: [from, to].map(|y| y + LINE_THICKNESS),
                })
            };
            return runs.spend(points.len()).map(|()| stretches.filter_map(under).collect());
        }
        let slicer = Slicer::new(&points);
        slicer.crossings().try_for_each(|(_, strips)| runs.spend(strips.len().div_ceil(2)))?;
        Ok(slicer.slices())
    }

    /// Fills it by the even-odd rule.
    ///
    /// Each strip is as wide as the shape is halfway up it. That keeps a polygon's area, and
    /// keeps upright edges exactly.
    pub fn rects(&self, runs: &mut Budget) -> Result<Vec<IRect>> {
        let points = self.snapped()?;
        let cuts = self.cuts(&points);
        let middles: Vec<_> =
            cuts.windows(2).map(|pair| f64::from(pair[0] + pair[1]) / 2.0).collect();

        let mut crossings = Vec::new();
        for (from, to) in points.iter().zip(points.iter().cycle().skip(1)) {
            let ([x0, y0], [x1, y1]) = (from.map(f64::from), to.map(f64::from));
            let strips_above = |y: f64| middles.partition_point(|&middle| middle < y);
            let strips = strips_above(y0.min(y1))..strips_above(y0.max(y1));
            runs.spend(strips.len().div_ceil(2))?;
            crossings.extend(strips.map(|strip| {
                let x = x0 + (x1 - x0) * (middles[strip] - y0) / (y1 - y0);
                (strip as i32, round(x))
            }));
        }
        crossings.sort_unstable();

        let inside = crossings.as_chunks().0.iter();
        let strips = inside.map(|&[(row, left), (_, right)]| Run { brush: 0, row, left, right });
        let rects = stack(strips.filter(|run| run.left < run.right).collect());
        let cut = |row: i32| cuts[row as usize];
        Ok(rects
            .map(|(_, rect)| IRect { top: cut(rect.top), bottom: cut(rect.bottom), ..rect })
            .collect())
    }

    /// The heights at which strips meet, in order.
    fn cuts(&self, points: &[[i32; 2]]) -> Vec<i32> {
        let heights = points.iter().map(|&[_, y]| y);
        let (Some(top), Some(bottom)) = (heights.clone().min(), heights.clone().max()) else {
            return Vec::new();
        };
        let mut cuts = vec![top, bottom];
        if !self.is_curve {
            cuts.extend(heights);
        }
        let slopes = |pair: &[[i32; 2]]| pair[0][0] != pair[1][0] && pair[0][1] != pair[1][1];
        if points.windows(2).any(slopes) || slopes(&[points[0], points[points.len() - 1]]) {
            let mut strip = STRIP << u8::from(self.is_curve);
            while (bottom - top) / strip > MOST_STRIPS {
                strip *= 2;
            }
            // On one grid for all shapes, so that a sloping bank and its water meet without gaps.
            cuts.extend((top.div_euclid(strip) + 1..=bottom.div_euclid(strip)).map(|n| n * strip));
        }
        cuts.sort_unstable();
        cuts.dedup();
        cuts
    }
}
