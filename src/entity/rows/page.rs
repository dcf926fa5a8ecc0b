//! Sixty-four awake entities, one array a field: all that the vector path reads.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::cell::Cell;
use crate::entity::body::{Body, Motion, Traits};
use crate::math::Rect;
use crate::pool::Waters;

pub(super) const ROWS: usize = 64;

pub(super) const ROUND: i32 = 1;
pub(super) const HAS_CELL: i32 = 1 << 1;
/// Staying wet in its cell, or staying dry, would cause no event.
pub(super) const QUIET_WET: i32 = 1 << 2;
pub(super) const QUIET_DRY: i32 = 1 << 3;
/// The cell's left side, right side and bottom are solid.
pub(super) const SOLID_SIDES: [i32; 3] = [1 << 4, 1 << 5, 1 << 6];
/// It has no cell, and should look for one on its next tick.
pub(super) const WANTS_CELL: i32 = 1 << 7;
/// Its home pool spans it, everywhere in the cell.
pub(super) const SPANNED: i32 = 1 << 8;
/// The bits above the flags hold one more than the index of the home pool, or zero.
const HOME_SHIFT: u32 = 9;

pub(super) type Floats = [f32; ROWS];

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Page {
    pub x: Floats,
    pub y: Floats,
    pub vx: Floats,
    pub vy: Floats,
    pub wet: Floats,
    pub calm: Floats,
    pub half_width: Floats,
    pub half_height: Floats,
    pub flags: [i32; ROWS],
    // The cell, and a copy of its pool's constants: reading them from a shared table is slower.
    pub left: Floats,
    pub top: Floats,
    pub right: Floats,
    pub bottom: Floats,
    pub level: Floats,
    pub density: Floats,
    pub drag: Floats,
    pub flow: Floats,
    pub first_column: [i32; ROWS],
    pub column_at_zero: Floats,
    pub columns_per_px: Floats,
    pub last_column: Floats,
}

const FIELDS: usize = size_of::<Page>() / size_of::<Floats>();
/// The body, and the bounds of its cell.
pub(super) const EDITED_FIELDS: usize = std::mem::offset_of!(Page, level) / size_of::<Floats>();

/// One row's fields, as bits.
pub(super) type Row = [u32; FIELDS];

impl Page {
    pub fn row(&self, row: usize) -> Row {
        bytemuck::cast_ref::<_, [[u32; ROWS]; FIELDS]>(self).each_ref().map(|field| field[row])
    }

    pub fn set_row(&mut self, row: usize, values: Row) {
        let fields = bytemuck::cast_mut::<_, [[u32; ROWS]; FIELDS]>(self);
        fields.iter_mut().zip(values).for_each(|(field, value)| field[row] = value);
    }

    pub fn body(&self, row: usize, traits: Traits) -> Body {
        let (position, velocity) =
            (Vec2::new(self.x[row], self.y[row]), Vec2::new(self.vx[row], self.vy[row]));
        let motion = Motion { position, velocity, wet: self.wet[row], calm: self.calm[row] };
        Body { motion, half: Vec2::new(self.half_width[row], self.half_height[row]), traits }
    }

    pub fn set_body(&mut self, row: usize, body: &Body) {
        let Motion { position, velocity, wet, calm } = body.motion;
        [self.x[row], self.y[row]] = position.into();
        [self.vx[row], self.vy[row]] = velocity.into();
        [self.wet[row], self.calm[row]] = [wet, calm];
        [self.half_width[row], self.half_height[row]] = body.half.into();
    }

    pub fn cell_bounds(&self, row: usize) -> Option<Rect> {
        let bounds = Rect {
            left: self.left[row],
            top: self.top[row],
            right: self.right[row],
            bottom: self.bottom[row],
        };
        (self.flags[row] & HAS_CELL != 0).then_some(bounds)
    }

    pub fn home(&self, row: usize) -> Option<u32> {
        (self.flags[row] as u32 >> HOME_SHIFT).checked_sub(1)
    }

    pub fn forget_cell(&mut self, row: usize) {
        self.flags[row] = 0;
    }

    pub fn set_cell(
        &mut self,
        row: usize,
        Cell { bounds, solid, home }: &Cell,
        traits: &Traits,
        waters: &Waters<'_>,
    ) {
        let sides = SOLID_SIDES.iter().zip(solid).filter(|(_, solid)| **solid);
        let flags =
            HAS_CELL | (ROUND * i32::from(traits.round)) | (SPANNED * i32::from(home.spans));
        let home_bits = home.pool.map_or(0, |pool| (pool + 1) << HOME_SHIFT) as i32;
        self.flags[row] = sides.fold(flags | home_bits, |flags, (side, _)| flags | side);
        [self.left[row], self.top[row]] = [bounds.left, bounds.top];
        [self.right[row], self.bottom[row]] = [bounds.right, bounds.bottom];
        self.level[row] = home.level;
        self.first_column[row] = home.ruler.start;
        self.column_at_zero[row] = home.ruler.zero;
        self.columns_per_px[row] = home.ruler.per_px;
        self.last_column[row] = home.ruler.last;
        let settings = home.pool.map(|pool| &waters.pools.table[pool].settings);
        (self.density[row], self.drag[row]) = settings
            .map_or((1.0, 0.0), |settings| traits.in_liquid(waters.liquid(settings.liquid)));
        self.flow[row] = settings.map_or(0.0, |settings| settings.flow[0]);
    }

    /// Notes which ways of going on, in a row that has a cell, would leave its triggers as they are.
    pub fn set_quiet(&mut self, row: usize, traits: &Traits, waters: &Waters<'_>) {
        self.flags[row] &= !(QUIET_WET | QUIET_DRY);
        self.flags[row] |= match self.home(row) {
            _ if traits.clear != 0 => 0,
            _ if traits.inside == 0 => QUIET_DRY,
            Some(home) if self.flags[row] & SPANNED != 0 && is_in(home, traits, waters) => {
                QUIET_WET
            }
            _ => 0,
        };
    }

    /// What a row's body can cover from its cell, less a margin: there is only the pool that spans it.
    pub fn alone_within(&self, row: usize) -> Option<Rect> {
        let half = Vec2::new(self.half_width[row], self.half_height[row]);
        let bounds = self.cell_bounds(row).filter(|_| self.flags[row] & SPANNED != 0)?;
        Some(bounds.grown(half - 0.5))
    }
}

/// Whether an entity has entered this pool, and no other liquid.
pub(super) fn is_in(pool: u32, traits: &Traits, waters: &Waters<'_>) -> bool {
    let pools = &waters.pools.table;
    // A cell can outlive its pool until the next step.
    pools.has(pool)
        && traits.pool == pools.id_at(pool)
        && traits.inside == pools[pool].settings.liquid.bit()
}
