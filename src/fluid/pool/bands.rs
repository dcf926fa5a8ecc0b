//! Overlapping rectangles as horizontal bands of runs that do not overlap.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::Result;
use crate::base::error::check_count;
use crate::base::math::IRect;

/// Far more than a map of 4,096 by 4,096 tiles makes, and about 200 MB.
const MOST_RUNS: usize = 1 << 24;

/// What a run is made of: a solid, or the liquid of the paint with this index.
pub(super) type Material = u32;
pub(super) const SOLID: Material = u32::MAX;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Run {
    pub left: i32,
    pub right: i32,
    pub material: Material,
}

/// The runs between two heights, left to right. What is not in a run is air.
#[derive(Debug)]
pub(super) struct Band {
    pub top: i32,
    pub bottom: i32,
    pub runs: Range<usize>,
}

/// Bands from the top down, with no gap between them.
#[derive(Debug, Default)]
pub(super) struct Bands {
    pub bands: Vec<Band>,
    pub runs: Vec<Run>,
}

impl Bands {
    /// Where rectangles overlap, the highest material wins. Neighbouring runs become one, of the
    /// left one's material, if `alike` says so.
    ///
    /// `work` is the running total of a whole region, which may cut many pools by the same solids.
    pub fn new(
        mut rects: Vec<(IRect, Material)>,
        alike: impl Fn(Material, Material) -> bool,
        work: &mut usize,
    ) -> Result<Self> {
        rects.sort_unstable_by_key(|(area, _)| area.top);
        let (mut bands, mut waiting) = (Self::default(), rects.into_iter().peekable());
        let (mut active, mut edges) = (Vec::new(), Vec::new());
        let Some(mut top) = waiting.peek().map(|(area, _)| area.top) else { return Ok(bands) };
        loop {
            active.retain(|(area, _): &(IRect, Material)| area.bottom > top);
            active.extend(std::iter::from_fn(|| waiting.next_if(|(area, _)| area.top == top)));
            let ends = active.iter().map(|(area, _)| area.bottom);
            let Some(bottom) = ends.chain(waiting.peek().map(|(area, _)| area.top)).min() else {
                return Ok(bands);
            };
            *work += active.len();
            check_count("runs of liquid and solid", *work, MOST_RUNS)?;
            edges.clear();
            edges.extend(active.iter().flat_map(|&(area, material)| {
                [(area.left, material, 1), (area.right, material, -1)]
            }));
            edges.sort_unstable_by_key(|edge| edge.0);
            bands.push(top, bottom, &edges, &alike);
            top = bottom;
        }
    }

    fn push(
        &mut self,
        top: i32,
        bottom: i32,
        edges: &[(i32, Material, i32)],
        alike: impl Fn(Material, Material) -> bool,
    ) {
        let (first, mut covering) = (self.runs.len(), BTreeMap::new());
        for (&(left, material, change), &(right, ..)) in edges.iter().zip(edges.iter().skip(1)) {
            let count = covering.entry(material).or_insert(0);
            *count += change;
            if *count == 0 {
                covering.remove(&material);
            }
            let Some((&material, _)) = covering.last_key_value().filter(|_| left < right) else {
                continue;
            };
            match self.runs[first..].last_mut() {
                Some(last) if last.right == left && alike(last.material, material) => {
                    last.right = right
                }
                _ => self.runs.push(Run { left, right, material }),
            }
        }
        match self.bands.last_mut() {
            Some(last) if self.runs[last.runs.clone()] == self.runs[first..] => {
                last.bottom = bottom;
                self.runs.truncate(first);
            }
            _ => self.bands.push(Band { top, bottom, runs: first..self.runs.len() }),
        }
    }

    /// The indices of the runs of a band that overlap `left..right`. No band has none.
    pub fn across(&self, band: Option<usize>, left: i32, right: i32) -> Range<usize> {
        let Some(band) = band.and_then(|band| self.bands.get(band)) else { return 0..0 };
        let runs = &self.runs[band.runs.clone()];
        let first = band.runs.start + runs.partition_point(|run| run.right <= left);
        first..band.runs.start + runs.partition_point(|run| run.left < right)
    }

    /// The stretches of air in a band, from `left` to `right`.
    pub fn air(
        &self,
        band: Option<usize>,
        left: i32,
        right: i32,
    ) -> impl Iterator<Item = [i32; 2]> {
        let runs = self.runs[self.across(band, left, right)].iter();
        let starts = std::iter::once(left).chain(runs.clone().map(|run| run.right));
        let gaps = starts.zip(runs.map(|run| run.left).chain([right]));
        gaps.filter(|(start, end)| start < end).map(|(start, end)| [start, end])
    }
}
