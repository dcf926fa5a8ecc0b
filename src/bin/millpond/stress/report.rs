//! What `stress` found, as JSON, a table and CSV.

use millpond::World;
use serde::{Serialize, Serializer};

use super::Args;
use super::budget::Budget;
use super::rooms::{Rooms, Tick};
use crate::output;
use crate::timing::{self, figures, median, percentile, show};

#[derive(Serialize)]
pub struct Report {
    pools: usize,
    pub columns: usize,
    pub entities: usize,
    pub awake_columns: f64,
    pub awake_entities: f64,
    /// At the end: those that touch liquid, and those that are dry and at rest.
    wet_entities: usize,
    grounded_entities: usize,
    threads: usize,
    simd: String,
    ticks: usize,
    rollback: u32,
    pub ms_per_tick: f64,
    pub p99_ms: f64,
    #[serde(serialize_with = "as_map")]
    pub stages: Vec<(&'static str, f64)>,
    work: Work,
    peak_rss_mb: Option<f64>,
    hash: String,
    #[serde(flatten)]
    server: Option<Server>,
    #[serde(flatten)]
    pub budget: Option<Budget>,
}

/// Totals over the timed ticks, replays aside. They repeat exactly, however noisy the machine.
#[derive(Serialize)]
struct Work {
    column_steps: usize,
    entity_steps: usize,
    scalar_entity_steps: usize,
    events: usize,
}

#[derive(Serialize)]
struct Server {
    worlds: u32,
    bytes_per_room: Option<u64>,
    snapshot_bytes: usize,
    rooms_per_core: u64,
}

fn as_map<S: Serializer>(pairs: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

impl Report {
    pub fn new(
        rooms: &Rooms,
        ticks: &[Tick],
        threads: usize,
        args: &Args,
        grown_mb: Option<f64>,
    ) -> Self {
        let total = |count: fn(&World) -> usize| rooms.worlds().map(count).sum();
        let sum = |count: fn(&Tick) -> usize| ticks.iter().map(count).sum();
        let work = Work {
            column_steps: sum(|tick| tick.awake_columns),
            entity_steps: sum(|tick| tick.awake_entities),
            scalar_entity_steps: sum(|tick| tick.scalar_entities),
            events: sum(|tick| tick.events),
        };
        let (ms_per_tick, peak_rss_mb) =
            (median(ticks.iter().map(|tick| tick.ms)), timing::peak_resident_mb());
        let server = args.worlds.map(|worlds| {
            let room_ms = ms_per_tick * threads.min(worlds as usize) as f64 / f64::from(worlds);
            Server {
                worlds,
                bytes_per_room: grown_mb.map(|mb| (mb * 1_048_576.0 / f64::from(worlds)) as u64),
                snapshot_bytes: rooms.first().snapshot().copied_bytes(),
                rooms_per_core: (1e3 / f64::from(rooms.first().def().tick_rate) / room_ms) as u64,
            }
        });
        let stage =
            |(index, (name, _))| (name, median(ticks.iter().map(|tick: &Tick| tick.stages[index])));
        Self {
            pools: total(|world| world.counts().pools),
            columns: total(|world| world.counts().columns),
            entities: total(|world| world.counts().entities),
            awake_columns: work.column_steps as f64 / ticks.len() as f64,
            awake_entities: work.entity_steps as f64 / ticks.len() as f64,
            wet_entities: total(|world| {
                world.entities().filter(|entity| entity.immersion() > 0.0).count()
            }),
            grounded_entities: total(|world| {
                let still = world.entities().filter(|entity| entity.velocity() == [0.0; 2]);
                still.filter(|entity| entity.immersion() == 0.0).count()
            }),
            threads,
            simd: rooms.first().simd().to_string(),
            ticks: ticks.len(),
            rollback: args.rollback,
            ms_per_tick,
            p99_ms: percentile(ticks.iter().map(|tick| tick.ms), 0.99),
            stages: rooms.first().timings().enumerate().map(stage).collect(),
            work,
            peak_rss_mb,
            hash: format!(
                "{:016x}",
                rooms
                    .worlds()
                    .fold(0_u64, |hash, world| hash.rotate_left(7).wrapping_add(world.hash()))
            ),
            server,
            budget: None,
        }
    }

    pub fn text(&self) -> String {
        let Self { columns, entities, wet_entities, grounded_entities, rollback, .. } = self;
        let mut rows = Vec::new();
        let mut row = |label: &str, text: String| rows.push(vec![label.to_owned(), text]);
        let pools = output::counted(self.pools, "pool");
        row("level", format!("{pools}, {columns} columns ({:.0} awake)", self.awake_columns));
        let scalar =
            100.0 * self.work.scalar_entity_steps as f64 / self.work.entity_steps.max(1) as f64;
        let places = format!("{wet_entities} wet, {grounded_entities} on dry ground");
        let paths = format!("{scalar:.1}% off the vector path");
        row(
            "entities",
            format!("{entities} ({:.0} awake, {places}, {paths})", self.awake_entities),
        );
        row("engine", format!("{}, threads: {}", self.simd, self.threads));
        let [median, p99] = [self.ms_per_tick, self.p99_ms].map(show);
        row("tick", format!("{median} (median of {}); slowest 1%: {p99}", self.ticks));
        if *rollback > 0 {
            row("rollback", format!("each tick includes a restore and {rollback} replayed"));
        }
        let stages = self.stages.iter().map(|(name, ms)| format!("{name} {}", show(*ms)));
        let label = if self.server.is_some() { "one room" } else { "stages" };
        row(label, Vec::from_iter(stages).join(", "));
        if let Some(Server { worlds, bytes_per_room, snapshot_bytes, rooms_per_core }) = self.server
        {
            let memory =
                bytes_per_room.map_or(String::new(), |bytes| format!("{bytes} B a room; "));
            row("rooms", format!("{worlds}; {rooms_per_core} fit one core"));
            row("room size", format!("{memory}{snapshot_bytes} B a snapshot"));
        }
        if let Some(mb) = self.peak_rss_mb {
            row("memory", format!("{} MB at the peak", figures(mb)));
        }
        row("hash", self.hash.clone());
        output::table(2, &rows) + &self.budget.as_ref().map_or(String::new(), Budget::text)
    }
}

pub fn csv(world: &World, ticks: &[Tick]) -> String {
    let stages: String = world.timings().map(|(name, _)| format!(",{name}_ms")).collect();
    let line = |(index, tick): (usize, &Tick)| {
        let stages: String = tick.stages.iter().map(|ms| format!(",{ms:.6}")).collect();
        format!("{index},{:.6}{stages},{},{}\n", tick.ms, tick.awake_columns, tick.awake_entities)
    };
    format!("tick,total_ms{stages},awake_columns,awake_entities\n")
        + &ticks.iter().enumerate().map(line).collect::<String>()
}
