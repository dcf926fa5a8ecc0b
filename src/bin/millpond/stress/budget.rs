//! For a level's author: where the time goes, and how many entities fit a budget.

use std::collections::HashMap;

use millpond::{EntityShape, World};
use serde::Serialize;

use crate::output::{self, printable};
use crate::timing::show;

const MOST_POOLS: usize = 10;

#[derive(Serialize)]
pub struct Budget {
    budget_ms: f64,
    over_budget: bool,
    /// Unknown if this run had no entity awake.
    entities_that_fit: Option<u64>,
    costliest: Vec<PoolCost>,
}

#[derive(Serialize)]
struct PoolCost {
    name: Option<String>,
    /// Not `level`, which in a pool of `run` is a height.
    level_name: Option<String>,
    x: f32,
    y: f32,
    columns: usize,
    wet_entities: usize,
    /// Of the step: its columns and wet entities, each at this run's mean cost.
    share: f64,
}

impl Budget {
    /// `stages` and `p99_ms` are the run's times.
    pub fn new(
        budget_ms: f64,
        entities_that_fit: Option<u64>,
        (stages, p99_ms): (&[(&str, f64)], f64),
        world: &World,
    ) -> Self {
        let time_in = |names: &[&str]| {
            stages.iter().filter(|(name, _)| names.contains(name)).map(|(_, ms)| ms).sum::<f64>()
        };
        let whole = stages.iter().map(|(_, ms)| ms).sum::<f64>().max(1e-9);
        let (ripples, entities) =
            (time_in(&["ripples"]) / whole, time_in(&["entities", "triggers", "splashes"]) / whole);
        let counts = world.counts();
        let wet = wet_by_pool(world);
        let mut costliest: Vec<_> = world
            .pools()
            .map(|pool| {
                let (wet_entities, [x, y]) =
                    (wet.get(&pool.id()).copied().unwrap_or(0), pool.position());
                let share = ripples * pool.columns() as f64 / counts.columns.max(1) as f64
                    + entities * wet_entities as f64 / counts.entities.max(1) as f64;
                let level_name = pool
                    .name()
                    .and_then(|name| name.rsplit_once('/'))
                    .map(|(level, _)| level.into());
                PoolCost {
                    name: pool.name().map(String::from),
                    level_name,
                    x,
                    y,
                    columns: pool.columns(),
                    wet_entities,
                    share,
                }
            })
            .collect();
        costliest.sort_by(|a, b| b.share.total_cmp(&a.share));
        costliest.truncate(MOST_POOLS);
        Self { budget_ms, over_budget: p99_ms > budget_ms, entities_that_fit, costliest }
    }

    pub fn text(&self) -> String {
        let headings = ["costliest pools", "x", "y", "columns", "wet entities", "share"]
            .map(String::from)
            .into();
        let row = |pool: &PoolCost| {
            let name = printable(pool.name.as_deref().unwrap_or("-"));
            vec![
                name,
                pool.x.to_string(),
                pool.y.to_string(),
                pool.columns.to_string(),
                pool.wet_entities.to_string(),
                format!("{:.1}%", 100.0 * pool.share),
            ]
        };
        let rows: Vec<_> =
            std::iter::once(headings).chain(self.costliest.iter().map(row)).collect();
        let verdict = if self.over_budget { "Over" } else { "Within" };
        let fit = self
            .entities_that_fit
            .map_or("rain some entities to learn how many fit".into(), |count| {
                format!("about {count} entities fit")
            });
        format!(
            "\n{}\n{verdict} the budget of {}: {fit}.",
            output::table(1, &rows),
            show(self.budget_ms)
        )
    }
}

/// Counts each entity for the pool that its lowest point is in.
fn wet_by_pool(world: &World) -> HashMap<millpond::PoolId, usize> {
    let mut wet = HashMap::new();
    for entity in world.entities() {
        let reach = match entity.shape() {
            EntityShape::Rect { size, .. } => 0.5 * size[1],
            EntityShape::Circle { radius, .. } => radius,
            _ => 0.0,
        };
        let [x, y] = entity.position();
        if let Some(liquid) = world.liquid_at([x, y + 0.95 * reach]) {
            *wet.entry(liquid.pool).or_insert(0) += 1;
        }
    }
    wet
}
