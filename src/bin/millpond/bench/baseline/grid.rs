//! The rivals' uniform grid.

/// Left, top, right and bottom.
pub type Bounds = [f32; 4];

/// Cells grow if the level would be more than this many across.
const MOST_ACROSS: f32 = 2048.0;

#[derive(Debug, Clone)]
pub struct Grid<T> {
    corner: [f32; 2],
    per_px: f32,
    across: usize,
    cells: Vec<Vec<T>>,
}

impl<T: Copy> Grid<T> {
    pub fn new(items: impl Iterator<Item = (Bounds, T)> + Clone, cell_px: f32) -> Self {
        let [left, top, right, bottom] = items
            .clone()
            .map(|(bounds, _)| bounds)
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
            .unwrap_or_default();
        let per_px = ((right - left).max(bottom - top) / MOST_ACROSS).max(cell_px).recip();
        let [across, down] = [right - left, bottom - top].map(|px| (px * per_px) as usize + 1);
        let mut cells = vec![Vec::new(); across * down];
        for (bounds, item) in items {
            let [x0, y0, x1, y1] =
                [bounds[0] - left, bounds[1] - top, bounds[2] - left, bounds[3] - top]
                    .map(|px| (px * per_px) as usize);
            for y in y0..=y1 {
                cells[y * across + x0..=y * across + x1]
                    .iter_mut()
                    .for_each(|cell| cell.push(item));
            }
        }
        Self { corner: [left, top], per_px, across, cells }
    }

    pub fn at(&self, [x, y]: [f32; 2]) -> &[T] {
        let [x, y] = [x - self.corner[0], y - self.corner[1]].map(|px| (px * self.per_px) as usize);
        self.cells
            .get(y.saturating_mul(self.across).saturating_add(x.min(self.across - 1)))
            .map_or(&[], Vec::as_slice)
    }
}
