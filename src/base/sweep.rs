//! Overlapping rectangles, resolved by a line that sweeps down over them.
//!
//! The line is a row of runs, each of one material. Where a rectangle begins or ends, only the runs
//! that it shows in are cut again, from a segment tree. So the time follows what can be seen, however
//! many other things the line crosses.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use super::Result;
use super::math::IRect;

/// Where rectangles overlap, the highest wins.
pub(crate) type Material = u32;
pub(crate) const AIR: Material = 0;

/// Part of the line, which has been as it is since `top`. `data` is the caller's.
pub(crate) struct Run<T> {
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub material: Material,
    pub data: T,
}

impl<T> Run<T> {
    pub fn down_to(&self, bottom: i32) -> IRect {
        IRect { left: self.left, top: self.top, right: self.right, bottom }
    }
}

/// At height `y`, the runs that have `ended` give way to others over the same stretch. One may be
/// just as it was.
pub(crate) struct Change<'a, T> {
    pub y: i32,
    pub ended: &'a mut [Run<T>],
    pub begun: &'a mut [Run<T>],
    /// The runs to the left and right, which go on.
    pub beside: [Option<&'a Run<T>>; 2],
}

impl<T> Change<'_, T> {
    /// The materials to the left and right of one that has begun.
    pub fn neighbours(&self, at: usize) -> [Material; 2] {
        let left = self.begun[..at].last().or(self.beside[0]);
        [left, self.begun.get(at + 1).or(self.beside[1])]
            .map(|run| run.map_or(AIR, |it| it.material))
    }
}

/// Visits each change, from the top down and from left to right. Neighbouring runs are one, of the
/// left one's material, if `alike` says so.
pub(crate) fn sweep<T: Default>(
    rects: &[(IRect, Material)],
    alike: impl Fn(Material, Material) -> bool,
    mut visit: impl FnMut(Change<T>) -> Result<()>,
) -> Result<()> {
    let edges = rects
        .iter()
        .zip(0..)
        .flat_map(|((rect, _), at)| [rect.top, rect.bottom].map(|y| (y, rect.left, at)));
    let mut edges: Vec<(i32, i32, u32)> = edges.collect();
    edges.sort_unstable();
    let mut cover = Cover::new(rects);
    let run = |left, right, top, material| Run { left, right, top, material, data: T::default() };
    let mut line = BTreeMap::from([(i32::MIN, run(i32::MIN, i32::MAX, i32::MIN, AIR))]);
    let (mut ended, mut begun) = (Vec::<Run<T>>::new(), Vec::<Run<T>>::new());
    let mut shown = Vec::new();
    for edges in edges.chunk_by(|a, b| a.0 == b.0) {
        let (y, changed) = (edges[0].0, edges.iter().map(|edge| rects[edge.2 as usize]));
        changed.clone().for_each(|(rect, material)| cover.update(cover.root(), rect, material, y));
        cover.find_shown(changed, &mut shown);
        let mut changed = shown.drain(..).peekable();
        while let Some(first) = changed.next() {
            // Take every run that a change overlaps or touches, and then the changes that touch those.
            let left = line.range(..first.start).next_back().map_or(i32::MIN, |(&left, _)| left);
            let (mut right, mut reach) = (left, Some(first.end));
            while let Some(last) = reach {
                while let Some(run) = (right <= last).then(|| line.remove(&right)).flatten() {
                    right = run.right;
                    ended.push(run);
                }
                reach = changed.next_if(|next| next.start <= right).map(|next| next.end);
            }
            cover.read(cover.root(), left..right, AIR, &mut |from, to, material| match begun
                .last_mut()
            {
                Some(last) if alike(last.material, material) => last.right = to,
                _ => begun.push(run(from, to, y, material)),
            });
            let beside = [line.range(..left).next_back().map(|(_, run)| run), line.get(&right)];
            visit(Change { y, ended: &mut ended, begun: &mut begun, beside })?;
            ended.clear();
            line.extend(begun.drain(..).map(|run| (run.left, run)));
        }
    }
    Ok(())
}

#[derive(Default, Clone)]
struct Node {
    /// The material and bottom of each rectangle that spans this node, but not its parent. One that
    /// has ended is dropped when it comes to the top.
    spanning: BinaryHeap<(Material, i32)>,
    /// Of the materials that show under this node, leaving out what spans its parents.
    least: Material,
    most: Material,
}

/// A node, and the indices of its first and last x.
type Branch = (usize, [usize; 2]);

/// What covers each x on the line.
struct Cover {
    xs: Vec<i32>,
    nodes: Vec<Node>,
}

fn halves((node, [first, last]): Branch) -> [Branch; 2] {
    let middle = first.midpoint(last);
    [(node + 1, [first, middle]), (node + 2 * (middle - first), [middle, last])]
}

impl Cover {
    fn new(rects: &[(IRect, Material)]) -> Self {
        let sides = rects.iter().flat_map(|(rect, _)| [rect.left, rect.right]);
        let mut xs = Vec::from_iter(sides.chain([i32::MIN, i32::MAX]));
        xs.sort_unstable();
        xs.dedup();
        Self { nodes: vec![Node::default(); 2 * xs.len()], xs }
    }

    fn root(&self) -> Branch {
        (0, [0, self.xs.len() - 1])
    }

    /// Takes account of a rectangle that begins or ends at `y`.
    fn update(&mut self, branch @ (node, ends): Branch, rect: IRect, material: Material, y: i32) {
        let [left, right] = ends.map(|end| self.xs[end]);
        if rect.right <= left || right <= rect.left {
            return;
        }
        if rect.left <= left && right <= rect.right {
            let spanning = &mut self.nodes[node].spanning;
            spanning.extend((y == rect.top).then_some((material, rect.bottom)));
            while spanning.peek().is_some_and(|&(_, bottom)| bottom <= y) {
                spanning.pop();
            }
        } else {
            halves(branch).into_iter().for_each(|half| self.update(half, rect, material, y));
        }
        let own = self.own(node);
        (self.nodes[node].least, self.nodes[node].most) = if ends[1] - ends[0] > 1 {
            let [a, b] = halves(branch).map(|(half, _)| &self.nodes[half]);
            (a.least.min(b.least).max(own), a.most.max(b.most).max(own))
        } else {
            (own, own)
        };
    }

    fn own(&self, node: usize) -> Material {
        self.nodes[node].spanning.peek().map_or(AIR, |&(material, _)| material)
    }

    /// Adds the stretches where `rects`, which go from left to right, are not behind something else.
    fn find_shown(
        &self,
        rects: impl Iterator<Item = (IRect, Material)>,
        out: &mut Vec<Range<i32>>,
    ) {
        let mut rects = rects.peekable();
        while let Some((IRect { left, mut right, .. }, mut most)) = rects.next() {
            while let Some((rect, material)) = rects.next_if(|(rect, _)| rect.left < right) {
                (right, most) = (right.max(rect.right), most.max(material));
            }
            self.find_up_to(self.root(), left..right, most, out);
        }
    }

    /// Adds the stretches of `within` that nothing higher than `material` covers.
    fn find_up_to(
        &self,
        branch @ (node, ends): Branch,
        within: Range<i32>,
        material: Material,
        out: &mut Vec<Range<i32>>,
    ) {
        let stretch = self.xs[ends[0]].max(within.start)..self.xs[ends[1]].min(within.end);
        let Node { least, most, .. } = self.nodes[node];
        if stretch.is_empty() || least > material {
            return;
        }
        if most <= material {
            out.push(stretch);
        } else {
            for half in halves(branch) {
                self.find_up_to(half, within.clone(), material, out);
            }
        }
    }

    /// Visits the stretches of `within`, from left to right. `over` spans the node's parents.
    fn read(
        &self,
        branch @ (node, ends): Branch,
        within: Range<i32>,
        over: Material,
        visit: &mut impl FnMut(i32, i32, Material),
    ) {
        let (left, right) = (self.xs[ends[0]].max(within.start), self.xs[ends[1]].min(within.end));
        let Node { least, most, .. } = self.nodes[node];
        if left < right && least.max(over) == most.max(over) {
            visit(left, right, most.max(over));
        } else if left < right {
            for half in halves(branch) {
                self.read(half, within.clone(), over.max(self.own(node)), visit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_is_seen_once_with_its_highest_material() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let rects = Vec::from_iter((0..rng.u8(1..30)).map(|_| {
                let [left, top, width, height] = [(); 4].map(|()| rng.i32(1..12));
                (IRect { left, top, right: left + width, bottom: top + height }, rng.u32(1..5))
            }));
            let mut seen = [[AIR; 24]; 24];
            let paint = |change: Change<()>| {
                for run in change.ended.iter().filter(|run| run.material != AIR) {
                    for row in &mut seen[run.top as usize..change.y as usize] {
                        let cells = &mut row[run.left as usize..run.right as usize];
                        cells.iter_mut().for_each(|cell| *cell += run.material);
                    }
                }
                Ok(())
            };
            sweep(&rects, |a, b| a == b, paint).unwrap();
            for (left, top) in (0..24).flat_map(|x| (0..24).map(move |y| (x, y))) {
                let cell = IRect { left, top, right: left + 1, bottom: top + 1 };
                let over = rects.iter().filter(|rect| rect.0.overlaps(cell)).map(|rect| rect.1);
                assert_eq!(seen[top as usize][left as usize], over.max().unwrap_or(AIR));
            }
        }
    }
}
