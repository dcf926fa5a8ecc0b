//! The area that rectangles cover together: a sweep downwards over a segment tree.

use super::UNITS_PER_PX;
use crate::base::math::IRect;

/// The area of the union, in px².
pub fn union_area(rects: &[IRect]) -> f64 {
    let rects: Vec<_> = rects.iter().filter(|rect| !rect.is_empty()).collect();
    let mut xs: Vec<_> = rects.iter().flat_map(|rect| [rect.left, rect.right]).collect();
    xs.sort_unstable();
    xs.dedup();
    let mut edges: Vec<_> =
        rects.iter().flat_map(|&rect| [(rect.top, 1, rect), (rect.bottom, -1, rect)]).collect();
    edges.sort_unstable_by_key(|&(y, ..)| y);

    let mut tree = vec![Cover::default(); 2 * xs.len().next_power_of_two()];
    let (mut area, mut last_y) = (0, 0);
    for (y, change, rect) in edges {
        area += i64::from(tree[1].width) * i64::from(y - last_y);
        last_y = y;
        cover(&mut tree, 1, &xs, rect, change);
    }
    area as f64 / (UNITS_PER_PX * UNITS_PER_PX)
}

#[derive(Clone, Copy, Default)]
struct Cover {
    /// Rectangles that span this whole node, but not its parent.
    count: i32,
    /// How much of the node is covered.
    width: i32,
}

/// Adds `rect` to, or takes it from, the node that spans `xs`.
fn cover(tree: &mut [Cover], node: usize, xs: &[i32], rect: &IRect, change: i32) {
    let (left, right) = (xs[0], xs[xs.len() - 1]);
    if rect.right <= left || right <= rect.left {
        return;
    }
    if rect.left <= left && right <= rect.right {
        tree[node].count += change;
    } else {
        let middle = xs.len() / 2;
        cover(tree, 2 * node, &xs[..=middle], rect, change);
        cover(tree, 2 * node + 1, &xs[middle..], rect, change);
    }
    tree[node].width = match (tree[node].count, xs.len()) {
        (0, 2) => 0,
        (0, _) => tree[2 * node].width + tree[2 * node + 1].width,
        _ => right - left,
    };
}
