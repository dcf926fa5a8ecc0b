//! Channels, from liquid that an editor's file marks as a river.

use std::collections::BTreeMap;

use crate::base::math::{IRect, UNITS, to_px};
use crate::fluid::channel::ChannelDef;

/// One channel like `model` for each run of `rects` that touch, with their top as its surface.
pub fn cut(model: &ChannelDef, rects: &[IRect]) -> Vec<ChannelDef> {
    let mut rects = rects.to_vec();
    rects.sort_unstable_by_key(|rect| (rect.left, rect.top));
    // Each run's rectangles, and the box around those at its right end.
    let (mut open, mut runs) = (Vec::<(Vec<IRect>, IRect)>::new(), Vec::new());
    for rect in rects {
        runs.extend(open.extract_if(.., |(_, front)| front.right < rect.left).map(|(run, _)| run));
        let mut touched = open.extract_if(.., |(_, front)| front.grown(1).overlaps(rect));
        let (mut run, mut front) = touched.next().unwrap_or((Vec::new(), rect));
        for (other, its_front) in touched {
            run.extend(other);
            front = front.union(its_front);
        }
        run.push(rect);
        open.push((run, if front.right <= rect.left { rect } else { front.union(rect) }));
    }
    runs.extend(open.into_iter().map(|(run, _)| run));
    let surfaces = runs
        .iter()
        .map(|run| skyline(run))
        .filter(|line| line[line.len() - 1][0] - line[0][0] >= UNITS as i32);
    surfaces
        .map(|line| model.clone().surface(line.into_iter().map(|point| point.map(to_px))))
        .collect()
}

/// The top of rectangles that leave no gap from left to right.
fn skyline(rects: &[IRect]) -> Vec<[i32; 2]> {
    let mut edges = Vec::from_iter(
        rects.iter().flat_map(|rect| [(rect.left, rect.top, 1), (rect.right, rect.top, -1)]),
    );
    edges.sort_unstable();
    let (mut tops, mut line) = (BTreeMap::<i32, i32>::new(), Vec::new());
    for at_one_x in edges.chunk_by(|a, b| a.0 == b.0) {
        let before = tops.keys().next().copied();
        for &(_, top, change) in at_one_x {
            *tops.entry(top).or_default() += change;
            if tops[&top] == 0 {
                tops.remove(&top);
            }
        }
        let after = tops.keys().next().copied();
        line.extend(
            [before, after]
                .into_iter()
                .flatten()
                .filter(|_| before != after)
                .map(|y| [at_one_x[0].0, y]),
        );
    }
    line
}
