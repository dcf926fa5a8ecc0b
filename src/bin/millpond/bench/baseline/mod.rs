//! The rivals: the classic spring model, written as a competent programmer would write it.
//!
//! Each pool has a vector of 16-byte columns, and entities are an array of structs. Two things are
//! added so that the work is comparable: a pool has a floor, and splashes are in the columns' units.

pub mod automaton;
mod autovectorised;
mod grid;
mod solids;

use millpond::{EntityId, EntityShape, RippleDef, World};

pub use autovectorised::Autovectorised;
use grid::Grid;
use solids::Solids;

const GRAVITY: f32 = 400.0;
const DT: f32 = 1.0 / 60.0;
const DRAG: f32 = 2.0;
/// With no floor to stop them, this would let bodies sink out of a pool twice as soon as ours.
const CLASSIC_VERTICAL_DRAG: f32 = 0.5 * DRAG;
/// Entities this far above a pool's level may touch a wave.
const HEADROOM: f32 = 64.0;
const POOL_CELL_PX: f32 = 256.0;

#[derive(Debug, Clone, Copy, Default)]
struct Column {
    height: f32,
    velocity: f32,
    to_left: f32,
    to_right: f32,
}

#[derive(Debug, Clone)]
struct Pool {
    left: f32,
    right: f32,
    level: f32,
    floor: f32,
    density: f32,
    column_width: f32,
    springs: RippleDef,
    columns: Vec<Column>,
}

#[derive(Debug, Clone, Copy)]
struct Entity {
    top_left: [f32; 2],
    velocity: [f32; 2],
    size: [f32; 2],
    density: f32,
    submerged: bool,
}

/// A small wave in every column: none is zero, so no wave front turns subnormal during a race.
fn first_height(column: usize) -> f32 {
    (column as f32 * 0.3).sin()
}

impl Pool {
    fn ripple(&mut self) {
        let (RippleDef { tension, dampening, spread, passes, .. }, columns) =
            (self.springs, &mut self.columns[..]);
        for column in columns.iter_mut() {
            column.velocity = (column.velocity - tension * column.height) * (1.0 - dampening);
            column.height += column.velocity;
        }
        for _ in 0..passes {
            for at in 0..columns.len() {
                if at > 0 {
                    columns[at].to_left = spread * (columns[at].height - columns[at - 1].height);
                    columns[at - 1].velocity += columns[at].to_left;
                }
                if at + 1 < columns.len() {
                    columns[at].to_right = spread * (columns[at].height - columns[at + 1].height);
                    columns[at + 1].velocity += columns[at].to_right;
                }
            }
            for at in 0..columns.len() {
                if at > 0 {
                    columns[at - 1].height += columns[at].to_left;
                }
                if at + 1 < columns.len() {
                    columns[at + 1].height += columns[at].to_right;
                }
            }
        }
    }

    fn is_near(&self, Entity { top_left: [x, y], size, .. }: &Entity) -> bool {
        x + size[0] >= self.left
            && *x <= self.right
            && *y < self.floor
            && y + size[1] > self.level - HEADROOM
    }

    fn column_at(&self, x: f32) -> usize {
        (((x - self.left) / self.column_width) as usize).min(self.columns.len() - 1)
    }

    fn float(&self, entity: &mut Entity, vertical_drag: f32) {
        let surface = self.level + self.columns[self.column_at(entity.top_left[0])].height;
        let bottom = entity.top_left[1] + entity.size[1];
        if bottom <= surface {
            return;
        }
        let share = (bottom - surface).min(entity.size[1]) / entity.size[1];
        entity.velocity[1] -= self.density / entity.density * GRAVITY * share * DT;
        entity.velocity[0] *= 1.0 - DRAG * share * DT;
        entity.velocity[1] *= 1.0 - vertical_drag * share * DT;
    }

    /// In place of solids.
    fn hold_up(&self, entity: &mut Entity) {
        if entity.top_left[1] + entity.size[1] >= self.floor {
            entity.top_left[1] = self.floor - entity.size[1];
            entity.velocity[1] = entity.velocity[1].min(0.0);
        }
    }

    fn trigger(&mut self, entity: &mut Entity) {
        if entity.top_left[1] + entity.size[1] < self.level {
            return;
        }
        entity.submerged = true;
        let centre = self.column_at(entity.top_left[0]);
        for at in centre.saturating_sub(3)..self.columns.len().min(centre + 4) {
            self.columns[at].velocity +=
                0.4 * entity.velocity[1] * DT * (1.0 - at.abs_diff(centre) as f32 / 4.0);
        }
    }
}

#[derive(Debug, Clone)]
pub struct Baseline {
    pools: Vec<Pool>,
    /// By the index of the entity that each stands for.
    entities: Vec<Entity>,
    grid: Grid<u32>,
    solids: Solids,
}

impl Baseline {
    /// The same solids, the same pools as rectangles, and the same entities as boxes.
    pub fn copy_of(world: &World) -> Self {
        let pools = world.pools().map(|pool| {
            let ([left, top], [width, depth], settings) =
                (pool.position(), pool.size(), pool.settings());
            let [from, to] = pool.surface_span();
            let share = if settings.ripples.cosmetic { 0.0 } else { (to - from) / width };
            let count = ((pool.columns() as f32 * share).round() as usize).max(1);
            let columns =
                (0..count).map(|at| Column { height: first_height(at), ..Column::default() });
            let (column_width, density) = (
                width / count as f32,
                world.liquid(settings.liquid).map_or(1.0, |liquid| liquid.density),
            );
            Pool {
                left,
                right: left + width,
                level: pool.level(),
                floor: top + depth,
                density,
                column_width,
                springs: settings.ripples,
                columns: columns.collect(),
            }
        });
        let mut entities = Vec::new();
        for entity in world.entities() {
            let size = match entity.shape() {
                EntityShape::Rect { size, .. } => size,
                EntityShape::Circle { radius, .. } => [2.0 * radius; 2],
                _ => [32.0; 2],
            };
            let top_left = [0, 1].map(|axis| entity.position()[axis] - 0.5 * size[axis]);
            let copy = Entity {
                top_left,
                velocity: entity.velocity(),
                size,
                density: entity.density(),
                submerged: false,
            };
            entities.resize(entity.id().index() as usize + 1, copy);
        }
        let pools: Vec<_> = pools.collect();
        let largest = entities.iter().flat_map(|entity| entity.size).fold(0.0, f32::max);
        // Grown by the largest entity, so that an entity need look in one cell only.
        let reach = |pool: &Pool| {
            [pool.left - largest, pool.level - HEADROOM - largest, pool.right, pool.floor]
        };
        let grid = Grid::new(pools.iter().map(reach).zip(0..), POOL_CELL_PX);
        Self { grid, solids: Solids::copy_of(world, largest), pools, entities }
    }

    pub fn columns(&self) -> usize {
        self.pools.iter().map(|pool| pool.columns.len()).sum()
    }

    pub fn wet_entities(&self) -> usize {
        let is_wet = |entity: &&Entity| {
            let mut near =
                self.grid.at(entity.top_left).iter().map(|&pool| &self.pools[pool as usize]);
            near.any(|pool| {
                pool.is_near(entity) && entity.top_left[1] + entity.size[1] > pool.level
            })
        };
        self.entities.iter().filter(is_wet).count()
    }

    /// Subnormal numbers would slow it many times over, and flatter the ratio.
    pub fn has_subnormals(&self) -> bool {
        self.pools.iter().flat_map(|pool| &pool.columns).any(|column| column.height.is_subnormal())
    }

    pub fn drop_again(&mut self, drops: impl Iterator<Item = (EntityId, [f32; 2])>) {
        for (id, centre) in drops {
            let entity = &mut self.entities[id.index() as usize];
            entity.top_left = [0, 1].map(|axis| centre[axis] - 0.5 * entity.size[axis]);
            (entity.velocity, entity.submerged) = ([0.0; 2], false);
        }
    }

    pub fn ripple(&mut self) {
        self.pools.iter_mut().for_each(Pool::ripple);
    }

    /// Every pool against every entity, once for buoyancy and once for triggers.
    pub fn step_all_pairs(&mut self) {
        self.ripple();
        for pool in &self.pools {
            self.entities.iter_mut().filter(|entity| pool.is_near(entity)).for_each(|entity| {
                pool.float(entity, CLASSIC_VERTICAL_DRAG);
                pool.hold_up(entity);
            });
        }
        for pool in &mut self.pools {
            for entity in &mut self.entities {
                if !entity.submerged && pool.is_near(entity) {
                    pool.trigger(entity);
                }
            }
        }
        self.entities.iter_mut().for_each(Entity::fall);
    }

    pub fn step_gridded(&mut self) {
        self.step::<false>();
    }

    pub fn step_with_solids(&mut self) {
        self.step::<true>();
    }

    /// One look in the grid for each entity serves both buoyancy and triggers.
    fn step<const HAS_SOLIDS: bool>(&mut self) {
        self.ripple();
        for entity in &mut self.entities {
            for &pool in self.grid.at(entity.top_left) {
                let pool = &mut self.pools[pool as usize];
                if pool.is_near(entity) {
                    pool.float(entity, if HAS_SOLIDS { DRAG } else { CLASSIC_VERTICAL_DRAG });
                    if !HAS_SOLIDS {
                        pool.hold_up(entity);
                    }
                    if !entity.submerged {
                        pool.trigger(entity);
                    }
                }
            }
            if HAS_SOLIDS { entity.fall_among(&self.solids) } else { entity.fall() }
        }
    }
}

impl Entity {
    fn fall_among(&mut self, solids: &Solids) {
        self.velocity[1] += GRAVITY * DT;
        solids.sweep(self);
    }

    fn fall(&mut self) {
        self.velocity[1] += GRAVITY * DT;
        self.top_left = [0, 1].map(|axis| self.top_left[axis] + self.velocity[axis] * DT);
    }
}
