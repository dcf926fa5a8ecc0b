//! Where the surface lies over each column of pixels.

use super::Palette;
use crate::base::LiquidId;
use crate::base::simd::{Lanes, MAX_LANES};
use crate::fluid::nearby::Piece;
use crate::render::Shot;
use crate::render::camera::Lens;
use crate::render::canvas::{PixelBox, Shader, Spot};
use crate::render::color::{Rgb, unit};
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
    /// Where it is among their `banks`, if it reaches into slopes.
    pub banks: Option<usize>,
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
    /// The rows of the ceiling, and of the floor.
    pub banks: [Vec<f32>; 2],
}

impl Profiles {
    /// It starts with a stretch that has no surface, which all panes under a ceiling share.
    pub fn clear(&mut self, frame: PixelBox) {
        self.banks.iter_mut().for_each(Vec::clear);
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

    /// Adds the slopes that a piece reaches into over each of `columns`, and returns where they begin.
    pub fn add_banks(
        &mut self,
        Shot { world, lens, .. }: Shot,
        piece: &Piece,
        columns: std::ops::Range<i32>,
    ) -> usize {
        let (start, slab) = (self.banks[0].len(), piece.slab());
        let is_aboard = world.state.pools.fill(piece.pool).hull.is_some();
        let overlap = f32::from(!is_aboard);
        for x in columns.map(|column| lens.x_of(column)) {
            let [top, bottom] = piece.between_banks(&world.fluid(), lens.window.origin, x);
            // Its own sides are left to its box. The rest is drawn a pixel into the ground, to leave no gap.
            self.banks[0].push(if top > slab.top || is_aboard {
                lens.row_of(top) - overlap
            } else {
                NO_SURFACE
            });
            self.banks[1].push(if bottom < slab.bottom || is_aboard {
                lens.row_of(bottom) + overlap
            } else {
                -NO_SURFACE
            });
        }
        start
    }

    /// The last vector of the last pane reads past its end.
    pub fn pad(&mut self) {
        for values in
            [&mut self.rows, &mut self.slopes, &mut self.foam].into_iter().chain(&mut self.banks)
        {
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
    #[cfg_attr(optimised, inline(always))]
    pub fn read<L: Lanes>(&self, values: &[f32], at: Spot<L>) -> L {
        at.x.load(&values[self.pane.start + at.column - self.pane.left..])
    }

    /// The pixels from the surface down to `at`.
    #[cfg_attr(optimised, inline(always))]
    pub fn below<L: Lanes>(&self, at: Spot<L>) -> L {
        -self.read(self.rows, at) + at.y
    }

    /// The same, at right angles to the surface, so that a steep one is as smooth as a level one.
    #[cfg_attr(optimised, inline(always))]
    pub fn inside<L: Lanes>(&self, at: Spot<L>) -> L {
        let slope = self.read(self.slopes, at).within(-3.0, 3.0);
        self.below(at) / (slope * slope + 1.0).sqrt()
    }

    /// The px from the top of the connected liquid down to `at`.
    #[cfg_attr(optimised, inline(always))]
    pub fn depth<L: Lanes>(&self, at: Spot<L>) -> f32 {
        ((at.y - self.pane.depths[0]) * self.lens.pixel).at_least(0.0)
    }
}

/// What `shader` paints of a pane, but for what lies in slopes.
#[derive(Clone, Copy)]
pub(super) struct Banked<'a, S> {
    /// From the pane's first column.
    rows: Option<[&'a [f32]; 2]>,
    left: usize,
    shader: S,
}

impl Profiles {
    pub fn banked<S>(&self, pane: &Pane, shader: S) -> Banked<'_, S> {
        Banked {
            rows: pane.banks.map(|start| self.banks.each_ref().map(|rows| &rows[start..])),
            left: pane.left,
            shader,
        }
    }
}

impl<S: Shader> Shader for Banked<'_, S> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let color = self.shader.shade(at, under);
        let Some([ceiling, floor]) = self.rows else { return color };
        let (ceiling, floor) = (
            at.x.load(&ceiling[at.column - self.left..]),
            at.x.load(&floor[at.column - self.left..]),
        );
        under.mix(color, unit((-ceiling + at.y).at_most(floor - at.y) + 0.5))
    }
}
