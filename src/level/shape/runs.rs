//! Merges cells, or thin strips, into few rectangles.

use crate::base::math::IRect;

/// The cells `left..right` of one row, all drawn with one brush.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run<B> {
    pub brush: B,
    pub row: i32,
    pub left: i32,
    pub right: i32,
}

/// Joins runs that touch in a row, then piles up those with the same ends.
///
/// The rectangles are in rows and columns. They depend only on which cells are covered, so a
/// map gives the same ones whether it was saved whole or in chunks.
pub fn stack<B: Copy + Ord>(mut runs: Vec<Run<B>>) -> impl Iterator<Item = (B, IRect)> {
    runs.sort_unstable();
    runs.dedup_by(|next, run| {
        let touches = (next.brush, next.row) == (run.brush, run.row) && next.left <= run.right;
        if touches {
            run.right = run.right.max(next.right);
        }
        touches
    });
    runs.sort_unstable_by_key(|run| (run.brush, run.left, run.right, run.row));
    let mut runs = runs.into_iter().peekable();
    std::iter::from_fn(move || {
        let first = runs.next()?;
        let mut bottom = first.row + 1;
        while runs.next_if_eq(&Run { row: bottom, ..first }).is_some() {
            bottom += 1;
        }
        Some((first.brush, IRect { top: first.row, left: first.left, bottom, right: first.right }))
    })
}
