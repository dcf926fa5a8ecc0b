//! A uniform grid of rectangles whose memory follows the occupied cells.
//!
//! Cells are found by hashing, so two things a million pixels apart cost no more than two side by
//! side. A rectangle that would cover many cells goes to a coarser layer. Everything lives in two
//! flat arrays, so a copy is two `memcpy`s. The order of a query's results depends on the grid's
//! history, and callers must not let it show.

use wide::i32x4;

use super::buffer::set_bits;
use super::math::IRect;
use super::simd::prefetch;

/// The finest cells are 2¹⁶ shape units (256 px) square; each layer's are 8 times the last's.
const FINEST_SHIFT: u32 = 16;
#[cfg(feature = "render")]
pub(crate) const FINEST_CELL_PX: f32 = (1 << FINEST_SHIFT) as f32 / crate::base::math::UNITS;
const LAYER_SHIFT: u32 = 3;
const LAYERS: usize = 6;
/// Levels gather around the origin, so it is kept away from the edges of the coarser cells.
const BIAS: i32 = 0x0492_0000;
const MOST_CELLS_AN_ITEM: i64 = 24;
const END: u32 = u32::MAX;

/// The entries made for one owner, to remove them by.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entries(u32);

impl Default for Entries {
    fn default() -> Self {
        Self(END)
    }
}

#[derive(Debug, Clone, Copy)]
struct Node {
    area: IRect,
    item: u32,
    /// `END` once freed.
    cell: u32,
    next: u32,
    previous: u32,
    /// The owner's next node, or the next free one.
    sibling: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Grid {
    heads: Vec<u32>,
    nodes: Vec<Node>,
    free: Entries,
    nodes_in_layer: [u32; LAYERS],
    /// A bit for each that has any.
    layers: u8,
}
reusing_clone!(Grid { heads, nodes, free, nodes_in_layer, layers });

/// The cells of one layer under an area, both ends included.
#[derive(Clone, Copy)]
struct Cells {
    layer: usize,
    range: IRect,
}

impl Cells {
    fn under(area: IRect, layer: usize) -> Self {
        let cell = |units: i32| (units + BIAS) >> (FINEST_SHIFT + LAYER_SHIFT * layer as u32);
        let IRect { left, top, right, bottom } = area;
        let [left, top, right, bottom] = [left, top, right - 1, bottom - 1].map(cell);
        Self { layer, range: IRect { left, top, right, bottom } }
    }

    fn count(self) -> i64 {
        i64::from(self.range.width() + 1) * i64::from(self.range.height() + 1)
    }

    fn key(self, x: i32, y: i32) -> u32 {
        (self.layer as u32) << 28 | (y as u32 & 0x3fff) << 14 | x as u32 & 0x3fff
    }

    /// A rectangle in several cells answers a query from the one where their overlap begins. This is
    /// the least left and top of those that answer from the cell at `x` and `y`.
    #[inline]
    fn first_seen(self, x: i32, y: i32) -> [i32; 2] {
        let shift = FINEST_SHIFT + LAYER_SHIFT * self.layer as u32;
        let edge =
            |cell: i32, first: i32| if cell == first { i32::MIN } else { (cell << shift) - BIAS };
        [edge(x, self.range.left), edge(y, self.range.top)]
    }

    #[cfg_attr(optimised, inline(always))]
    fn for_each(self, mut visit: impl FnMut(u32)) {
        for y in self.range.top..self.range.bottom + 1 {
            for x in self.range.left..self.range.right + 1 {
                visit(self.key(x, y));
            }
        }
    }
}

fn layer_of(cell: u32) -> usize {
    (cell >> 28) as usize
}

impl Grid {
    pub fn is_empty(&self) -> bool {
        self.layers == 0
    }

    pub fn clear(&mut self) {
        if !self.nodes.is_empty() {
            self.clone_from(&Self::default());
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.heads[..]) + size_of_val(&self.nodes[..])
    }

    /// Adds `item` over `area`, and records that in its owner's `entries`.
    pub fn insert(&mut self, area: IRect, item: u32, entries: &mut Entries) {
        let mut cells = Cells::under(area, 0);
        while cells.count() > MOST_CELLS_AN_ITEM {
            cells = Cells::under(area, cells.layer + 1);
        }
        cells.for_each(|cell| {
            let node = Node { area, item, cell, next: END, previous: END, sibling: entries.0 };
            entries.0 = self.allocate(node);
            self.link(entries.0);
            self.nodes_in_layer[cells.layer] += 1;
            self.layers |= 1 << cells.layer;
        });
    }

    pub fn remove(&mut self, entries: &mut Entries) {
        while entries.0 != END {
            let Node { cell, next, previous, sibling, .. } = self.nodes[entries.0 as usize];
            let head = self.head_of(cell);
            match self.nodes.get_mut(previous as usize) {
                Some(node) => node.next = next,
                None => self.heads[head] = next,
            }
            if let Some(node) = self.nodes.get_mut(next as usize) {
                node.previous = previous;
            }
            self.nodes_in_layer[layer_of(cell)] -= 1;
            if self.nodes_in_layer[layer_of(cell)] == 0 {
                self.layers &= !(1 << layer_of(cell));
            }
            let node = &mut self.nodes[entries.0 as usize];
            (node.cell, node.sibling) = (END, self.free.0);
            (self.free.0, entries.0) = (entries.0, sibling);
        }
    }

    /// Visits each inserted rectangle that overlaps `area`, once.
    #[inline]
    pub fn query(&self, area: IRect, mut visit: impl FnMut(IRect, u32)) {
        for layer in set_bits(self.layers.into()).map(|layer| layer as usize) {
            let cells = Cells::under(area, layer);
            if cells.count() > self.nodes.len() as i64 {
                for node in self.nodes.iter().filter(|node| node.area.overlaps(area)) {
                    let own = Cells::under(node.area, layer);
                    if node.cell == own.key(own.range.left, own.range.top) {
                        visit(node.area, node.item);
                    }
                }
                continue;
            }
            for y in cells.range.top..cells.range.bottom + 1 {
                for x in cells.range.left..cells.range.right + 1 {
                    let (cell, [least_left, least_top]) = (cells.key(x, y), cells.first_seen(x, y));
                    let least = i32x4::from([least_left, least_top, area.left + 1, area.top + 1]);
                    let most = i32x4::from([area.right - 1, area.bottom - 1, i32::MAX, i32::MAX]);
                    let mut index = self.heads[self.head_of(cell)];
                    while let Some(node) = self.nodes.get(index as usize) {
                        // It overlaps, and is seen here first, if each side is in range. That is one branch, since
                        // none of these can be guessed.
                        let IRect { left, top, right, bottom } = node.area;
                        let sides = i32x4::from([left, top, right, bottom]);
                        if (node.cell == cell) & (sides.simd_lt(least) | sides.simd_gt(most)).none()
                        {
                            visit(node.area, node.item);
                        }
                        index = node.next;
                    }
                }
            }
        }
    }

    /// Brings into cache what queries of `areas` will read, and shows `found` the items there, each
    /// with the place of its area in the list.
    ///
    /// A query waits on each node in turn. Here many chains are walked abreast, so the waits overlap.
    pub fn fetch(&self, areas: &[IRect], mut found: impl FnMut(usize, u32)) {
        let (mut chains, mut count) = ([(END, 0_u32); 128], 0);
        for (&area, asker) in areas.iter().zip(0..) {
            let cells = Cells::under(area, 0);
            if cells.count() <= (chains.len() - count) as i64 && !self.heads.is_empty() {
                cells.for_each(|cell| {
                    chains[count] = (self.heads[self.head_of(cell)], asker);
                    count += 1;
                });
            }
        }
        while count > 0 {
            chains[..count].iter().for_each(|&(node, _)| prefetch(&self.nodes, node as usize));
            for chain in (0..count).rev() {
                let (node, asker) = (chains[chain].0 as usize, chains[chain].1 as usize);
                let next = self.nodes.get(node).map_or(END, |node| {
                    if node.area.overlaps(areas[asker]) {
                        found(asker, node.item);
                    }
                    node.next
                });
                chains[chain].0 = next;
                if next == END {
                    count -= 1;
                    chains[chain] = chains[count];
                }
            }
        }
    }

    /// Neighbours along x get neighbouring heads, so a query touches few cache lines.
    fn head_of(&self, cell: u32) -> usize {
        let row = (cell >> 3).wrapping_mul(0x9e37_79b1);
        (row.swap_bytes() ^ row >> 12).wrapping_add(cell & 7) as usize & (self.heads.len() - 1)
    }

    fn allocate(&mut self, node: Node) -> u32 {
        if let Some(free) = self.nodes.get_mut(self.free.0 as usize) {
            let next_free = std::mem::replace(free, node).sibling;
            return std::mem::replace(&mut self.free.0, next_free);
        }
        if self.nodes.len() >= self.heads.len() {
            self.heads.clear();
            self.heads.resize((2 * self.nodes.len()).max(16), END);
            (0..self.nodes.len() as u32).for_each(|index| self.link(index));
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    fn link(&mut self, index: u32) {
        let head = self.head_of(self.nodes[index as usize].cell);
        let next = std::mem::replace(&mut self.heads[head], index);
        if let Some(node) = self.nodes.get_mut(next as usize) {
            node.previous = index;
        }
        let node = &mut self.nodes[index as usize];
        (node.next, node.previous) = (next, END);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::EDGE;

    #[test]
    fn queries_match_a_search_of_everything() {
        let mut rng = fastrand::Rng::with_seed(1);
        let area = |rng: &mut fastrand::Rng| {
            let reach = EDGE >> rng.u32(0..12);
            let (left, top) = (rng.i32(-reach..reach), rng.i32(-reach..reach));
            let [width, height] = [(); 2].map(|()| 1 << rng.u32(0..29));
            IRect { left, top, right: left + width, bottom: top + height }
                .intersection(IRect::WORLD)
        };
        let (mut grid, mut items, mut hits) = (Grid::default(), Vec::new(), 0);
        for item in 0..1500 {
            let (added, mut entries) = (area(&mut rng), Entries::default());
            grid.insert(added, item, &mut entries);
            items.push((added, item, entries));
            if item % 3 == 0 {
                grid.remove(&mut items.remove(rng.usize(..items.len())).2);
            }
            let (asked, mut found) = (area(&mut rng), Vec::new());
            grid.query(asked, |_, item| found.push(item));
            found.sort_unstable();
            let expected = items.iter().filter(|item| item.0.overlaps(asked));
            assert_eq!(found, expected.map(|item| item.1).collect::<Vec<_>>());
            hits += found.len();
        }
        assert!(hits > 1000);
    }
}
