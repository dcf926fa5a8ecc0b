//! Cuts liquid of any shape into pools, each a stack of spans, and the openings between them.
//!
//! A run joins the one above it when each touches only the other and no air lies over the lower.
//! Every other contact is an opening. Air that would hold liquid is stacked in the same way, and
//! becomes the top of the pool under it.

use std::ops::Range;

use crate::base::error::check_count;
use crate::base::math::IRect;
use crate::base::sweep::{AIR, Change, Material, Run, sweep};
use crate::base::{Result, limits};

/// Any material between this and air is a liquid.
pub(super) const SOLID: Material = Material::MAX;
/// Far more than a map of 4,096 by 4,096 tiles makes.
pub(super) const MOST_RUNS: usize = 1 << 24;

/// Where two pools touch: a gap of no height in a floor, or of no width in a wall.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Opening {
    pub pools: [u32; 2],
    pub gap: IRect,
}

#[derive(Debug, Default)]
pub(super) struct Stack {
    /// From the top down.
    pub areas: Vec<IRect>,
    /// The stretches of its top that have air over them.
    pub vents: Vec<[i32; 2]>,
    /// The y at which its liquid begins, and what that is there.
    pub rest: i32,
    pub material: Material,
}

impl Stack {
    fn extend(&mut self, area: IRect) {
        match self.areas.last_mut() {
            Some(last) if (last.left, last.right) == (area.left, area.right) => {
                last.bottom = area.bottom
            }
            _ => self.areas.push(area),
        }
    }
}

/// What a run is part of.
#[derive(Default)]
enum Part {
    #[default]
    Nothing,
    Pool(u32),
    /// Air between two solid walls.
    Headroom(Box<Stack>),
}

#[derive(Default)]
struct Splitter {
    /// Whether air counts as solid.
    is_airless: bool,
    stacks: Vec<Stack>,
    openings: Vec<Opening>,
    /// Scratch: for each run that has ended, how many of liquid and of air lie under it.
    under: Vec<[u32; 2]>,
}

/// Stacks come topmost first, then leftmost. `work` is the running total of a whole region, which
/// may cut many pools by the same solids.
pub(super) fn split(
    rects: &[(IRect, Material)],
    alike: impl Fn(Material, Material) -> bool,
    work: &mut usize,
) -> Result<(Vec<Stack>, Vec<Opening>)> {
    split_with(Splitter::default(), rects, alike, work)
}

/// Cuts all of `room` that is outside `solids` into stacks, each from the top down.
pub(crate) fn split_room(
    room: impl Iterator<Item = IRect>,
    solids: &[IRect],
) -> Result<(Vec<Vec<IRect>>, Vec<Opening>)> {
    let rects =
        Vec::from_iter(room.map(|area| (area, 1)).chain(solids.iter().map(|&area| (area, SOLID))));
    let splitter = Splitter { is_airless: true, ..Splitter::default() };
    let (stacks, openings) = split_with(splitter, &rects, |a, b| a == b, &mut 0)?;
    Ok((stacks.into_iter().map(|stack| stack.areas).collect(), openings))
}

fn split_with(
    mut splitter: Splitter,
    rects: &[(IRect, Material)],
    alike: impl Fn(Material, Material) -> bool,
    work: &mut usize,
) -> Result<(Vec<Stack>, Vec<Opening>)> {
    sweep(rects, &alike, |mut change| {
        *work += change.begun.iter().filter(|run| run.material != AIR).count();
        check_count("runs of liquid and solid", *work, MOST_RUNS)?;
        splitter.end_runs(&mut change);
        (0..change.begun.len()).for_each(|at| splitter.begin_run(&mut change, at, &alike));
        check_count("pools", splitter.stacks.len(), limits::POOLS)
    })?;
    // A tall contact side by side may have been found in several parts.
    let Splitter { stacks, mut openings, .. } = splitter;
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

impl Splitter {
    fn end_runs(&mut self, change: &mut Change<Part>) {
        self.under.clear();
        for run in change.ended.iter_mut() {
            let area = run.down_to(change.y);
            match &mut run.data {
                Part::Pool(pool) => self.stacks[*pool as usize].extend(area),
                Part::Headroom(stack) => stack.extend(area),
                Part::Nothing => {}
            }
            let under = change.begun[across(change.begun, run)].iter().map(|run| run.material);
            let count = |is: fn(&Material) -> bool| under.clone().filter(is).count() as u32;
            self.under.push([count(|it| ![AIR, SOLID].contains(it)), count(|it| *it == AIR)]);
        }
        let row = change.beside[0].into_iter().chain(&*change.ended).chain(change.beside[1]);
        for (left, right) in row.clone().zip(row.skip(1)) {
            let gap = left.down_to(change.y).intersection(right.down_to(change.y));
            if let (&Part::Pool(left), &Part::Pool(right)) = (&left.data, &right.data)
                && gap.top < gap.bottom
            {
                self.openings.push(Opening { pools: [left, right], gap });
            }
        }
    }

    fn begin_run(
        &mut self,
        change: &mut Change<Part>,
        at: usize,
        alike: impl Fn(Material, Material) -> bool,
    ) {
        let material = change.begun[at].material;
        let is_airless = self.is_airless;
        let is_solid = |material| material == SOLID || material == AIR && is_airless;
        if is_solid(material) || material == AIR && change.neighbours(at) != [SOLID; 2] {
            return;
        }
        let (run, ended, y) = (&mut change.begun[at], &mut *change.ended, change.y);
        let above = across(ended, run);
        let open = above.clone().filter(|&upper| !is_solid(ended[upper].material));
        if let Some(upper) = only(open.clone())
            && let Part::Pool(pool) = ended[upper].data
            && self.under[upper][0] == 1
            && alike(ended[upper].material, material)
        {
            return run.data = Part::Pool(pool);
        }
        let air = open.filter(|&upper| ended[upper].material == AIR);
        let vent =
            |upper: usize| [ended[upper].left.max(run.left), ended[upper].right.min(run.right)];
        let fresh = Stack { vents: air.clone().map(vent).collect(), ..Stack::default() };
        // Headroom has a solid floor all round this run.
        let headroom = only(air).filter(|&upper| self.under[upper].iter().sum::<u32>() == 1);
        let stack = match headroom.map(|upper| std::mem::take(&mut ended[upper].data)) {
            Some(Part::Headroom(stack)) => *stack,
            _ => fresh,
        };
        if material == AIR {
            return run.data = Part::Headroom(Box::new(stack));
        }
        let pool = self.stacks.len() as u32;
        run.data = Part::Pool(pool);
        self.stacks.push(Stack { rest: y, material, ..stack });
        for upper in &ended[above] {
            if let Part::Pool(over) = upper.data {
                let gap = upper.down_to(y).intersection(run.down_to(y));
                self.openings.push(Opening { pools: [over, pool], gap });
            }
        }
    }
}

/// The indices of those of `runs` that overlap `other`.
fn across(runs: &[Run<Part>], other: &Run<Part>) -> Range<usize> {
    runs.partition_point(|run| run.right <= other.left)
        ..runs.partition_point(|run| run.left < other.right)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// For each pool, the first of those that openings connect it to.
pub(crate) fn bodies(pools: usize, openings: &[Opening]) -> Vec<u32> {
    let mut bodies: Vec<u32> = (0..pools as u32).collect();
    for opening in openings {
        let [a, b] = opening.pools.map(|mut pool| {
            while bodies[pool as usize] != pool {
                bodies[pool as usize] = bodies[bodies[pool as usize] as usize];
                pool = bodies[pool as usize];
            }
            pool
        });
        bodies[a.max(b) as usize] = a.min(b);
    }
    // Each points to an earlier pool, which is already resolved.
    (0..bodies.len()).for_each(|pool| bodies[pool] = bodies[bodies[pool] as usize]);
    bodies
}
