//! Reads a layer's cells as a stream, keeping only the runs that are liquid or solid.

use std::collections::HashMap;

use super::editor_level::{Canvas, Mark};
use super::error::{LevelError, Result, quoted};
use super::limits::LAYER_CELLS;
use super::shape::{Run, stack};
use super::text::Node;
use crate::base::math::IRect;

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

/// The cells of one layer.
#[derive(Default)]
pub struct Cells {
    marks: HashMap<u32, Mark>,
    runs: Vec<Run>,
    cell_count: u64,
}

impl Cells {
    /// Makes sure that a block is within the limits. Call it before decoding the block.
    pub fn reserve(&mut self, canvas: &mut Canvas, block: Block) -> Result<()> {
        self.cell_count += block.cell_count();
        LAYER_CELLS.check(self.cell_count)?;
        canvas.import.cells.spend(block.cell_count())
    }

    /// Reads a block's values, row by row. 0 is an empty cell; `mark` is asked once about any other.
    pub fn read(
        &mut self,
        canvas: &mut Canvas,
        block: Block,
        mut values: impl Iterator<Item = Result<u32>>,
        mut mark: impl FnMut(&mut Canvas, u32) -> Result<Mark>,
    ) -> Result<()> {
        let ([left, top], [columns, _]) = (block.corner, block.size);
        let (mut last_value, mut last_mark) = (0, Mark::default());
        for index in 0..block.cell_count() as i32 {
            let value = values.next().ok_or_else(|| block.misfit(&index.to_string()))??;
            if value == 0 {
                continue;
            }
            if value != last_value {
                last_value = value;
                last_mark = match self.marks.get(&value) {
                    Some(&known) => known,
                    None => *self.marks.entry(value).or_insert(mark(canvas, value)?),
                };
            }
            self.add(canvas, last_mark, [left + index % columns, top + index / columns])?;
        }
        match values.next().transpose()? {
            Some(_) => Err(block.misfit("too many")),
            None => Ok(()),
        }
    }

    pub fn add(&mut self, canvas: &mut Canvas, mark: Mark, [column, row]: [i32; 2]) -> Result<()> {
        canvas.tally(mark, 1);
        let Some(brush) = mark.brush else {
            return Ok(());
        };
        match self.runs.last_mut() {
            Some(run) if (run.brush, run.row, run.right) == (brush, row, column) => run.right += 1,
            _ => {
                canvas.import.runs.spend(1)?;
                self.runs.push(Run { brush, row, left: column, right: column + 1 });
            }
        }
        Ok(())
    }

    /// Lays the cells on the canvas, with the corner of cell (0, 0) at `origin`.
    pub fn finish(self, canvas: &mut Canvas, origin: [f64; 2], cell: [f64; 2]) -> Result<()> {
        if !self.runs.is_empty() && cell.iter().any(|&side| side <= 0.0) {
            let cause = format!("the cells are {} x {} px", cell[0], cell[1]);
            return Err(LevelError::new(cause, "give the grid a size in the editor"));
        }
        let corner = |column: i32, row: i32| {
            [origin[0] + f64::from(column) * cell[0], origin[1] + f64::from(row) * cell[1]]
        };
        for (brush, cells) in stack(self.runs) {
            let rect =
                IRect::snapped(corner(cells.left, cells.top), corner(cells.right, cells.bottom))?;
            canvas.fill(brush, rect);
        }
        Ok(())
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
