//! Square cells drawn as text: `#` is solid, `~` liquid, and `.` or a space air.

use crate::base::error::{in_range, in_world, invalid};
use crate::base::math::{IRect, to_px, to_units};
use crate::base::{Result, limits};

/// The rows read so far, as rectangles: each a top left corner and a size, in px.
pub(crate) struct Drawing {
    pub solids: Vec<([f32; 2], [f32; 2])>,
    pub liquid: Vec<([f32; 2], [f32; 2])>,
    top_left: [f32; 2],
    cell: f32,
    rows: usize,
}

impl Drawing {
    pub fn new(top_left: [f32; 2], cell: f32) -> Result<Self> {
        in_range("cell", cell, 1.0 / 16.0, limits::EXTENT)?;
        in_world("position", top_left)?;
        // Whole shape units, so that neighbours meet exactly.
        let [x, y, cell] = [top_left[0], top_left[1], cell].map(|px| to_px(to_units(px)));
        Ok(Self { solids: Vec::new(), liquid: Vec::new(), top_left: [x, y], cell, rows: 0 })
    }

    pub fn add_row(&mut self, text: &str) -> Result<()> {
        let Self { top_left: [x, y], cell, rows: row, .. } = *self;
        let mut column = 0;
        for run in Vec::from_iter(text.chars()).chunk_by(|a, b| a == b) {
            let rects = match run[0] {
                '#' => Some(&mut self.solids),
                '~' => Some(&mut self.liquid),
                '.' | ' ' => None,
                other => {
                    let place = format!("row {}, column {}", row + 1, column + 1);
                    return Err(invalid(format!(
                        "{place} is {other:?}: use # for solid, ~ for liquid or . for air"
                    )));
                }
            };
            if let Some(rects) = rects {
                let corner = [x + column as f32 * cell, y + row as f32 * cell];
                let size = [run.len() as f32 * cell, cell];
                IRect::checked(corner, size)?;
                rects.push((corner, size));
            }
            column += run.len();
        }
        self.rows += 1;
        Ok(())
    }
}
