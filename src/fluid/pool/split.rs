//! Cuts liquid of any shape into pools, each a stack of spans, and the openings between them.
//!
//! A run joins the one above it when each touches only the other and no air lies over the lower.
//! Every other contact is an opening.

use super::bands::{Band, Bands, Material, Run, SOLID};
use crate::base::error::check_count;
use crate::base::math::IRect;
use crate::base::{Result, limits};

#[derive(Debug)]
pub(super) struct Stack {
    /// From the top down.
    pub areas: Vec<IRect>,
    pub material: Material,
    /// The band of its top span.
    band: usize,
}

/// Stacks come topmost first, then leftmost.
pub(super) fn split(
    bands: &Bands,
    alike: impl Fn(Material, Material) -> bool,
) -> Result<(Vec<Stack>, Vec<Opening>)> {
    let (mut stacks, mut openings) = (Vec::<Stack>::new(), Vec::<Opening>::new());
    let mut stack_of = vec![0; bands.runs.len()];
    let liquid_across = |band: Option<usize>, run: Run| {
        bands.across(band, run.left, run.right).filter(|&other| bands.runs[other].material != SOLID)
    };
    for (index, band) in bands.bands.iter().enumerate() {
        let above = index.checked_sub(1);
        for at in band.runs.clone().filter(|&at| bands.runs[at].material != SOLID) {
            let run = bands.runs[at];
            let area =
                IRect { left: run.left, top: band.top, right: run.right, bottom: band.bottom };
            let joins = only(liquid_across(above, run)).filter(|&upper| {
                alike(bands.runs[upper].material, run.material)
                    && only(liquid_across(Some(index), bands.runs[upper])).is_some()
                    && bands.air(above, run.left, run.right).next().is_none()
            });
            if let Some(upper) = joins {
                stack_of[at] = stack_of[upper];
                extend_stack(&mut stacks[stack_of[at] as usize].areas, area);
            } else {
                stack_of[at] = stacks.len() as u32;
                stacks.push(Stack { areas: vec![area], material: run.material, band: index });
                check_count("pools", stacks.len(), limits::POOLS)?;
                openings.extend(liquid_across(above, run).map(|upper| {
                    let Run { left, right, .. } = bands.runs[upper];
                    let gap = area.intersection(IRect { left, right, bottom: band.top, ..area });
                    Opening { pools: [stack_of[upper], stack_of[at]], gap }
                }));
            }
            let beside = bands.runs[band.runs.start..at].last();
            if beside.is_some_and(|other| other.material != SOLID && other.right == run.left) {
                let gap = IRect { right: run.left, ..area };
                openings.push(Opening { pools: [stack_of[at - 1], stack_of[at]], gap });
            }
        }
    }
    // A tall contact side by side was found once in each band.
    openings.sort_unstable_by_key(|opening| (opening.pools, opening.gap));
    openings.dedup_by(|lower, upper| {
        let continues = lower.pools == upper.pools
            && (lower.gap.left, lower.gap.right, lower.gap.top)
                == (upper.gap.left, upper.gap.left, upper.gap.bottom)
            && upper.gap.width() == 0;
        if continues {
            upper.gap.bottom = lower.gap.bottom;
        }
        continues
    });
    Ok((stacks, openings))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Adds a span at the end of a stack, above or below, merging equal ones.
fn extend_stack(areas: &mut Vec<IRect>, area: IRect) {
    match areas.last_mut() {
        Some(last) if (last.left, last.right) == (area.left, area.right) => {
            *last = last.union(area)
        }
        _ => areas.push(area),
    }
}

impl Stack {
    /// The stretches of its top that have air over them.
    pub fn vents(&self, bands: &Bands) -> Vec<[i32; 2]> {
        bands.air(self.band.checked_sub(1), self.areas[0].left, self.areas[0].right).collect()
    }

    /// Adds the air above that would hold liquid: one stretch at each height, between solid walls
    /// and on a solid floor. It ends at a ceiling, or at a rim where liquid would spill or divide.
    pub fn add_headroom(&mut self, bands: &Bands) {
        self.areas.reverse();
        while let Some(area) = self.air_above(bands) {
            extend_stack(&mut self.areas, area);
            self.band -= 1;
        }
        self.areas.reverse();
    }

    /// Called with the stack upside down.
    fn air_above(&self, bands: &Bands) -> Option<IRect> {
        let (above, span) = (self.band.checked_sub(1)?, *self.areas.last()?);
        let [vent, _] = only(bands.air(Some(above), span.left, span.right))?;
        let band = &bands.bands[above];
        let runs = &bands.runs[band.runs.clone()];
        let next = runs.partition_point(|run| run.left <= vent);
        let (left, right) = (runs[..next].last()?, runs.get(next)?);
        let solid_under = |from: i32, to: i32| {
            let mut runs = bands.across(Some(self.band), from, to);
            from >= to
                || bands.air(Some(self.band), from, to).next().is_none()
                    && runs.all(|run| bands.runs[run].material == SOLID)
        };
        let holds = [left.material, right.material] == [SOLID; 2]
            && solid_under(left.right, span.left)
            && solid_under(span.right, right.left);
        let Band { top, bottom, .. } = *band;
        holds.then_some(IRect { left: left.right, top, right: right.left, bottom })
    }
}

/// Where two pools touch: a gap of no height in a floor, or of no width in a wall.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Opening {
    pub pools: [u32; 2],
    pub gap: IRect,
}
