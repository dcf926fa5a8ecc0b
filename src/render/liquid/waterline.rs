//! Where the surface lies over each column of pixels.

use super::Palette;
use crate::base::LiquidId;
use crate::base::simd::{Lanes, MAX_LANES};
use crate::render::camera::Lens;
use crate::render::canvas::{PixelBox, Spot};
use crate::view::outline::Sample;

/// The row given to a surface that is not there: far enough up that nothing of it shows.
const NO_SURFACE: f32 = -1e9;

/// A strip on the screen. Heights are rows.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pane {
    pub liquid: LiquidId,
    pub palette: Palette,
    /// Its first column, and where that is in the [`Profiles`].
    pub left: usize,
    pub start: usize,
    /// See `Strip::depths`.
    pub depths: [f32; 2],
    /// The columns at which its open surface ends.
    pub shores: [f32; 2],
    /// How deep its pool is, in px.
    pub pool_depth: f32,
    pub flow: [f32; 2],
}

/// The surface over each column of each pane.
#[derive(Debug, Default)]
pub(super) struct Profiles {
    pub rows: Vec<f32>,
    pub slopes: Vec<f32>,
    pub foam: Vec<f32>,
}

impl Profiles {
    /// It starts with a stretch that has no surface, which all panes under a ceiling share.
    pub fn clear(&mut self, frame: PixelBox) {
        for (values, blank) in
            [(&mut self.rows, NO_SURFACE), (&mut self.slopes, 0.0), (&mut self.foam, 0.0)]
        {
            values.clear();
            values.resize(frame.right as usize + MAX_LANES, blank);
        }
    }

    /// Joins `samples` with straight lines, and adds what lies over each of `columns`.
    pub fn add(&mut self, lens: &Lens, samples: &[Sample], columns: std::ops::Range<i32>) {
        let mut line = 0;
        for x in columns.map(|column| lens.x_of(column)) {
            while line + 2 < samples.len() && samples[line + 1].point.x <= x {
                line += 1;
            }
            let (from, step) = (samples[line], samples[line + 1].point - samples[line].point);
            let slope = step.y / step.x.at_least(1e-6);
            self.rows.push(lens.row_of(from.point.y + slope * (x - from.point.x)));
            self.slopes.push(slope);
            self.foam.push(from.foam);
        }
    }

    /// The last vector of the last pane reads past its end.
    pub fn pad(&mut self) {
        for values in [&mut self.rows, &mut self.slopes, &mut self.foam] {
            values.extend([0.0; MAX_LANES]);
        }
    }
}

/// A pane as its shader holds it.
#[derive(Clone, Copy)]
pub(super) struct Waterline<'a> {
    pub pane: Pane,
    pub lens: Lens,
    pub rows: &'a [f32],
    pub slopes: &'a [f32],
    pub foam: &'a [f32],
}

impl Waterline<'_> {
    #[inline(always)]
    pub fn read<L: Lanes>(&self, values: &[f32], at: Spot<L>) -> L {
        at.x.load(&values[self.pane.start + at.column - self.pane.left..])
    }

    /// The pixels from the surface down to `at`.
    #[inline(always)]
    pub fn below<L: Lanes>(&self, at: Spot<L>) -> L {
        -self.read(self.rows, at) + at.y
    }

    /// The same, at right angles to the surface, so that a steep one is as smooth as a level one.
    #[inline(always)]
    pub fn inside<L: Lanes>(&self, at: Spot<L>) -> L {
        let slope = self.read(self.slopes, at).within(-3.0, 3.0);
        self.below(at) / (slope * slope + 1.0).sqrt()
    }

    /// The px from the top of the connected liquid down to `at`.
    #[inline(always)]
    pub fn depth<L: Lanes>(&self, at: Spot<L>) -> f32 {
        ((at.y - self.pane.depths[0]) * self.lens.pixel).at_least(0.0)
    }
}
