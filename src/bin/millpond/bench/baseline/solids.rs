//! Swept collision as most platformers do it: along x, then along y.

use millpond::{SolidDef, World};

use super::grid::{Bounds, Grid};
use super::{DT, Entity};

const CELL_PX: f32 = 32.0;
/// The farthest that an entity goes between two looks in the grid.
const STRIDE_PX: f32 = 8.0;
/// Rounding may leave an entity this far into a solid that it rests on.
const SKIN_PX: f32 = 0.05;

#[derive(Debug, Clone)]
pub struct Solids(Grid<Bounds>);

impl Solids {
    /// Each is filed under every cell from which an entity's top left corner can reach it in a stride.
    pub fn copy_of(world: &World, largest: f32) -> Self {
        let walls = world.pools().flat_map(|pool| pool.walls());
        let filed = |SolidDef { position: [x, y], size: [width, height], .. }| {
            let (right, bottom, reach) = (x + width, y + height, largest + STRIDE_PX);
            ([x - reach, y - reach, right + STRIDE_PX, bottom + STRIDE_PX], [x, y, right, bottom])
        };
        let all: Vec<_> = world.solids().map(|(_, solid)| solid).chain(walls).map(filed).collect();
        Self(Grid::new(all.iter().copied(), CELL_PX))
    }

    /// An entity passes through a solid that it starts inside.
    pub fn sweep(&self, entity: &mut Entity) {
        let farthest = entity.velocity[0].abs().max(entity.velocity[1].abs()) * DT;
        if farthest < STRIDE_PX {
            return self.stride(entity, DT);
        }
        let strides = (farthest / STRIDE_PX) as u32 + 1;
        (0..strides).for_each(|_| self.stride(entity, DT / strides as f32));
    }

    #[inline]
    fn stride(&self, entity: &mut Entity, dt: f32) {
        let near = self.0.at(entity.top_left);
        for (along, across) in [(0, 1), (1, 0)] {
            let Entity { top_left: from, size, velocity, .. } = *entity;
            let wanted = from[along] + velocity[along] * dt;
            if wanted == from[along] {
                continue;
            }
            let mut to = wanted;
            for solid in near {
                let (before, after) = (solid[along] - size[along], solid[along + 2]);
                if from[across] + size[across] <= solid[across] + SKIN_PX
                    || solid[across + 2] - SKIN_PX <= from[across]
                {
                    continue;
                } else if from[along] <= before + SKIN_PX {
                    to = to.min(before);
                } else if after - SKIN_PX <= from[along] {
                    to = to.max(after);
                }
            }
            entity.top_left[along] = to;
            if to != wanted {
                entity.velocity[along] = 0.0;
            }
        }
    }
}
