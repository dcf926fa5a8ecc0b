//! Reads a layer's cells as a stream, keeping only what is liquid, ground or art.

use std::collections::HashMap;

use super::canvas::{Brush, Canvas, Figure, Mark};
use super::detect::is_scenery;
use super::editor_level::Strangers;
use super::error::{LevelError, Result, quoted};
use super::limits::LAYER_CELLS;
use super::options::{By, Selector};
use super::shape::{Run, snap, stack};
use super::text::Node;
use crate::base::math::{IRect, VOLUME_UNITS};
use crate::view::ArtTile;

/// Rows and columns are numbered within this distance of 0.
pub const FARTHEST_CELL: i32 = 1 << 26;

/// Some rows and columns of a layer: all of them, or one chunk.
#[derive(Clone, Copy)]
pub struct Block {
    pub corner: [i32; 2],
    pub size: [i32; 2],
}

impl Block {
    pub fn cell_count(self) -> u64 {
        self.size.iter().map(|&side| side as u64).product()
    }

    fn misfit(self, found: &str) -> LevelError {
        let ([columns, rows], cells) = (self.size, self.cell_count());
        LevelError::new(
            format!("the layer's data has {found} cells, where {columns} x {rows} needs {cells}"),
            "correct its size, or save the file again from its editor",
        )
    }
}

/// What one value in a layer stands for. All is measured from its cell's top left corner.
pub struct Cell {
    /// None, once it is known just to fill the cell with its mark.
    figures: Vec<Figure>,
    mark: Mark,
    art: Option<ArtTile>,
    /// Selects it, if no rule understood it.
    selector: Selector,
    count: u64,
}

impl Cell {
    pub fn new(figures: Vec<Figure>, art: Option<ArtTile>, selector: Selector) -> Self {
        let taken = figures.iter().find(|figure| figure.mark.brush.is_some()).or(figures.first());
        let mark = taken.map_or(Mark::default(), |figure| figure.mark);
        Self { figures, mark, art: art.filter(|_| !mark.is_wet()), selector, count: 0 }
    }
}

/// The cells of one layer.
pub struct Cells {
    /// The corner of cell (0, 0), and the size of each, in px.
    origin: [f64; 2],
    size: [f64; 2],
    kinds: Vec<Cell>,
    places: HashMap<u64, usize>,
    runs: Vec<Run<Brush>>,
    cell_count: u64,
}

impl Cells {
    pub fn new(origin: [f64; 2], size: [f64; 2]) -> Self {
        Self {
            origin,
            size,
            kinds: Vec::new(),
            places: HashMap::new(),
            runs: Vec::new(),
            cell_count: 0,
        }
    }

    /// Makes sure that a block is within the limits. Call it before decoding the block.
    pub fn reserve(&mut self, canvas: &mut Canvas, block: Block) -> Result<()> {
        self.cell_count += block.cell_count();
        LAYER_CELLS.check(self.cell_count)?;
        canvas.import.cells.spend(block.cell_count())
    }

    /// Reads a block's values, row by row. 0 is an empty cell; `describe` is asked once about any other.
    pub fn read(
        &mut self,
        canvas: &mut Canvas,
        block: Block,
        mut values: impl Iterator<Item = Result<u32>>,
        mut describe: impl FnMut(&mut Canvas, u32) -> Result<Cell>,
    ) -> Result<()> {
        let ([left, top], [columns, _]) = (block.corner, block.size);
        let (mut last_value, mut kind) = (0, 0);
        for index in 0..block.cell_count() as i32 {
            let value = values.next().ok_or_else(|| block.misfit(&index.to_string()))??;
            if value == 0 {
                continue;
            }
            if value != last_value {
                (last_value, kind) =
                    (value, self.kind_of(value.into(), || describe(canvas, value))?);
            }
            self.add(canvas, kind, [left + index % columns, top + index / columns])?;
        }
        match values.next().transpose()? {
            Some(_) => Err(block.misfit("too many")),
            None => Ok(()),
        }
    }

    /// The place of what `value` stands for, which `describe` is asked only once.
    pub fn kind_of(
        &mut self,
        value: u64,
        describe: impl FnOnce() -> Result<Cell>,
    ) -> Result<usize> {
        if let Some(&known) = self.places.get(&value) {
            return Ok(known);
        }
        let mut cell = describe()?;
        if cell.mark.brush.is_some() && self.size.iter().any(|&side| side <= 0.0) {
            let cause = format!("the cells are {} x {} px", self.size[0], self.size[1]);
            return Err(LevelError::new(cause, "give the grid a size in the editor"));
        }
        let whole = IRect::clamped([0.0; 2], self.size).into();
        if matches!(&cell.figures[..], [only] if only.slices == [whole] || only.mark.brush.is_none())
        {
            cell.figures.clear();
        }
        self.places.insert(value, self.kinds.len());
        self.kinds.push(cell);
        Ok(self.kinds.len() - 1)
    }

    fn corner(&self, cell: [i32; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.origin[axis] + f64::from(cell[axis]) * self.size[axis])
    }

    #[inline]
    pub fn add(&mut self, canvas: &mut Canvas, kind: usize, [column, row]: [i32; 2]) -> Result<()> {
        self.kinds[kind].count += 1;
        let Cell { figures, mark, art, .. } = &self.kinds[kind];
        if let Some(tile) = art {
            let corner = self.corner([column, row]);
            let position = [0, 1].map(|axis| tile.position[axis] + corner[axis] as f32);
            canvas.import.add_art(Some(ArtTile { position, ..*tile }));
        }
        for figure in figures {
            let [x, y] = self.corner([column, row]);
            canvas.import.runs.spend(figure.slices.len().max(1))?;
            canvas.lay(figure, [snap(x)?, snap(y)?]);
        }
        let Some(brush) = mark.brush.filter(|_| figures.is_empty()) else { return Ok(()) };
        match self.runs.last_mut() {
            Some(run) if (run.brush, run.row, run.right) == (brush, row, column) => run.right += 1,
            _ => {
                canvas.import.runs.spend(1)?;
                self.runs.push(Run { brush, row, left: column, right: column + 1 });
            }
        }
        Ok(())
    }

    /// Lays the cells on the canvas. Unless the `layer` is left unnamed, those that no rule understood
    /// are noted.
    pub fn finish(mut self, canvas: &mut Canvas, layer: Option<&str>) -> Result<()> {
        for cell in &self.kinds {
            let others = cell.figures.chunk_by(|a, b| a.mark == b.mark).map(|alike| alike[0].mark);
            others
                .filter(|&mark| mark != cell.mark)
                .chain([cell.mark])
                .for_each(|mark| canvas.tally(mark, cell.count));
        }
        canvas
            .level
            .strangers
            .extend(layer.and_then(|layer| self.strangers(layer, canvas.level.bounds)));
        for (brush, cells) in stack(std::mem::take(&mut self.runs)) {
            // Each row of one-way cells is a platform of its own.
            let rows = if brush == Brush::OneWay { 1 } else { cells.height() };
            for top in (cells.top..cells.bottom).step_by(rows as usize) {
                canvas.fill(
                    brush,
                    IRect::snapped(
                        self.corner([cells.left, top]),
                        self.corner([cells.right, top + rows]),
                    )?,
                );
            }
        }
        Ok(())
    }

    fn strangers(&self, layer: &str, bounds: IRect) -> Option<Strangers> {
        let strangers =
            self.kinds.iter().filter(|cell| !cell.mark.is_understood && !is_scenery(layer));
        let (commonest, cells) = (
            strangers.clone().max_by_key(|cell| cell.count)?,
            strangers.map(|cell| cell.count).sum(),
        );
        let is_mixed = self.kinds.iter().any(|cell| cell.mark.is_understood)
            || commonest.selector.by == By::IntGrid;
        let selector =
            if is_mixed { commonest.selector.clone() } else { Selector::new(By::Layer, layer) };
        let share = cells as f64 * self.size[0] * self.size[1] * VOLUME_UNITS
            / bounds.volume().max(1) as f64;
        Some(Strangers { layer: layer.into(), cells, share, selector })
    }
}

/// A number of columns or rows.
pub fn side(node: &Node, key: &str) -> Result<Option<i32>> {
    node.integer(key, 0..=1 << 30)
}

/// The numbers in Tiled's CSV or in a JSON array, both of which belong to `node`.
pub fn numbers<'a>(node: &'a Node, text: &'a str) -> impl Iterator<Item = Result<u32>> + 'a {
    let separator = |byte: &u8| matches!(byte, b',' | b' ' | b'\t' | b'\r' | b'\n' | b'[' | b']');
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.bytes().position(|byte| !separator(&byte))?..];
        let length = rest.bytes().position(|byte| separator(&byte)).unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(length);
        Some(word.parse().or_else(|_| unusual_number(node, word)))
    })
}

/// Reads `1.0` and `1e3`, and the negative numbers that some tools write for flipped tiles.
#[cold]
fn unusual_number(node: &Node, word: &str) -> Result<u32> {
    let range = f64::from(i32::MIN)..=f64::from(u32::MAX);
    match word.parse::<f64>() {
        // Others write -1 for an empty cell, which is as likely as the last of all tiles.
        Ok(-1.0) => Ok(0),
        Ok(number) if number.fract() == 0.0 && range.contains(&number) => Ok(number as i64 as u32),
        _ => {
            let cause = format!("a cell cannot be {}", quoted(word));
            Err(node.blame_piece(
                word,
                LevelError::new(cause, "write whole numbers, with commas between"),
            ))
        }
    }
}
