//! Workloads: a generated level, and a rain of entities for any level.
//!
//! They serve the tool and the benchmarks. They are not part of the API, and may change.

use crate::base::buffer::fill;
use crate::base::error::{check_count, ensure};
use crate::base::math::random;
use crate::base::simd::Lanes;
use crate::base::{EntityId, LiquidId, Result, limits};
use crate::entity::def::{EntityDef, EntityEdit};
use crate::fluid::pool::PoolDef;
use crate::fluid::ripple::RippleDef;
use crate::terrain::SolidDef;
use crate::world::World;

const COLUMN_PX: f32 = 6.0;
/// Between one basin's liquid and the next's: two walls and a gap.
const GAP_PX: f32 = 96.0;
const ROW_PX: f32 = 400.0;
/// Each entity is dropped again this often.
const CYCLE_SECONDS: usize = 7;
/// Rain lands this far to each side of a surface, too.
const SCATTER_PX: f32 = 16.0;

/// The number at `index` in the series that `seed` picks, from 0 up to 1.
pub fn draw(seed: u64, index: u64) -> f32 {
    random(seed, index)
}

/// Adds rows of basins, each of `columns` columns, on stony ground. Seven in ten hold water, and
/// the rest lava or acid.
///
/// # Errors
/// If that passes one of the [`limits`]. The world is then as it was.
pub fn add_basins(world: &mut World, pools: usize, columns: u32, seed: u64) -> Result<()> {
    check_count("pools", pools, limits::POOLS)?;
    check_count("columns", pools as u64 * u64::from(columns), limits::COLUMNS)?;
    // Very long pools get narrower columns, to fit in the world.
    let width = (columns as f32 * COLUMN_PX).within(48.0, limits::EXTENT / 2.0);
    let across = ((pools as f32 * ROW_PX / (width + GAP_PX)).sqrt() as usize).max(1);
    let mut built = world.clone();
    for pool in 0..pools {
        let draw = |which: u64| random(seed, 2 * pool as u64 + which);
        let (x, y) = ((pool % across) as f32 * (width + GAP_PX), (pool / across) as f32 * ROW_PX);
        let depth = (96.0 + 64.0 * draw(0)).round();
        let (liquid, ripples) = match draw(1) {
            0.85.. => (LiquidId::LAVA, RippleDef::LAVA),
            0.7.. => (LiquidId::ACID, RippleDef::ACID),
            _ => (LiquidId::WATER, RippleDef::default()),
        };
        let def = PoolDef::rect([x, y], [width, depth]).liquid(liquid).basin(true);
        built.add_pool(def.ripples(ripples.column_count(columns)))?;
        built.add_solid(SolidDef::rect([x + width, y + 176.0], [GAP_PX, 16.0]))?;
        if pool % across == 0 {
            built.add_solid(SolidDef::rect([x - GAP_PX, y + 176.0], [GAP_PX, 16.0]))?;
        }
    }
    *world = built;
    Ok(())
}

/// Boxes and circles of mixed size and density, dropped on a world's pools in no spatial order,
/// and picked up and dropped again in turn, so that some are always falling, floating and sinking.
///
/// They are debris, and take no damage.
#[derive(Debug, Clone)]
pub struct Rain {
    /// Each surface's left end, width and y.
    surfaces: Vec<[f32; 3]>,
    entities: Vec<EntityId>,
    seed: u64,
    tick_rate: usize,
}

impl Rain {
    /// Spawns `count` entities, over and just under the surfaces.
    ///
    /// # Errors
    /// If there are too many, or no pool to drop them on.
    pub fn start(world: &mut World, count: usize, seed: u64) -> Result<Self> {
        check_count("entities", world.counts().entities.saturating_add(count), limits::ENTITIES)?;
        let surface = |pool: crate::world::PoolRef<'_>| {
            let [left, right] = pool.surface_span();
            // On an endless ocean, stay where a camera will look.
            let (left, right) =
                if right - left > limits::EXTENT { (-2e3, 2e3) } else { (left, right) };
            [left, right - left, pool.level()]
        };
        let open =
            world.pools().filter(|pool| !pool.is_sealed() || pool.volume() < pool.capacity());
        let mut surfaces: Vec<_> = open.map(surface).collect();
        if surfaces.is_empty() {
            surfaces = world.pools().map(surface).collect();
        }
        surfaces.extend(
            world
                .channels()
                .map(|channel| [channel.position()[0], channel.size()[0], channel.position()[1]]),
        );
        ensure(count == 0 || !surfaces.is_empty(), "there is no pool to rain on")?;
        let tick_rate = world.def().tick_rate as usize;
        let mut rain = Self { surfaces, entities: Vec::with_capacity(count), seed, tick_rate };
        for index in 0..count as u64 {
            let draw = |which: u64| random(!seed, 4 * index + which);
            let (position, size) = (rain.site(index, -48.0), 8.0 + 24.0 * draw(0));
            let def = match draw(1) {
                0.75.. => EntityDef::circle(position, 0.5 * size),
                _ => EntityDef::rect(position, [size, 8.0 + 24.0 * draw(2)]),
            };
            // Nothing is nearly as dense as water, since it would take an hour to come to rest.
            let density = 0.2 + 1.2 * draw(3);
            let density = if density < 0.95 { density } else { density + 0.1 };
            rain.entities.push(world.spawn(def.density(density).takes_damage(false))?);
        }
        Ok(rain)
    }

    /// The entities to drop again before the step that follows `tick`, and from where.
    pub fn drops(&self, tick: u64) -> impl Iterator<Item = (EntityId, [f32; 2])> {
        let count = self.entities.len() as u64;
        let by = |tick: u64| {
            (u128::from(tick) * u128::from(count) / (CYCLE_SECONDS * self.tick_rate) as u128) as u64
        };
        (by(tick)..by(tick + 1)).map(move |turn| {
            (self.entities[(turn % count) as usize], self.site(count + turn, 24.0))
        })
    }

    /// Makes this tick's [`drops`](Self::drops), passing over any entity that is gone.
    pub fn fall(&self, world: &mut World) {
        let stop = EntityEdit::Velocity([0.0; 2]);
        let edits = |(entity, position)| [(entity, EntityEdit::Teleport(position)), (entity, stop)];
        let mut drops = self.drops(world.tick()).map(edits);
        // In batches, so that nothing is allocated.
        let mut batch = [[(EntityId::from_bits(0), stop); 2]; 32];
        while let count @ 1.. = fill(&mut batch, &mut drops) {
            if world.edit_all(batch[..count].as_flattened()).is_err() {
                batch[..count].iter().for_each(|edits| _ = world.edit_all(edits));
            }
        }
    }

    /// A point from `lowest` to 100 px above some surface.
    fn site(&self, turn: u64, lowest: f32) -> [f32; 2] {
        let draw =
            |which: u64| random(self.seed ^ 0x5eed, turn.wrapping_mul(3).wrapping_add(which));
        let [left, width, y] =
            self.surfaces[(f64::from(draw(0)) * self.surfaces.len() as f64) as usize];
        let point = [
            left - SCATTER_PX + (width + 2.0 * SCATTER_PX) * draw(1),
            y - lowest - (100.0 - lowest) * draw(2),
        ];
        point.map(|at| at.within(-limits::EXTENT, limits::EXTENT))
    }
}
