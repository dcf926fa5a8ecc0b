//! `millpond run`: steps a level and reports on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use millpond::{
    DamageCause, EntityRef, Event, EventKind, LinkDef, LinkId, LiquidId, Placement, PoolId,
    PoolRef, World,
};
use serde::Serialize;

use crate::engine::EngineArgs;
use crate::input::{self, LevelArgs};
use crate::output::{self, printable};

/// The table shows this many pools and entities. JSON has them all.
const MOST_ROWS: usize = 20;

/// Step a level, and report its pools, entities and events
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond run scene.toml --ticks 600 --json
  millpond run world.ldtk --ticks 300 --save half.millpond")]
pub struct Args {
    /// A scene, a Tiled map, an LDtk project or a saved world
    #[arg(value_name = "LEVEL")]
    path: PathBuf,
    /// How many more ticks to step
    #[arg(long, value_name = "N", default_value_t = 600)]
    ticks: u32,
    /// Write the world to this file afterwards
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Report<'w> {
    tick: u64,
    hash: String,
    pools: Vec<PoolReport<'w>>,
    entities: Vec<EntityReport<'w>>,
    links: Vec<LinkReport<'w>>,
    sources: Vec<FeatureReport<'w>>,
    forces: Vec<FeatureReport<'w>>,
    wave_makers: Vec<FeatureReport<'w>>,
    events: Vec<EventReport<'w>>,
}

#[derive(Serialize)]
struct LinkReport<'w> {
    name: Option<&'w str>,
    from: Option<&'w str>,
    to: Option<&'w str>,
    open: f32,
    rate: f32,
}

#[derive(Serialize)]
struct FeatureReport<'w> {
    name: Option<&'w str>,
    pool: Option<&'w str>,
    enabled: bool,
}

#[derive(Serialize)]
struct PoolReport<'w> {
    name: Option<&'w str>,
    liquid: &'w str,
    level: f32,
    volume: f64,
    awake: bool,
    max_ripple: f32,
}

#[derive(Serialize)]
struct EntityReport<'w> {
    name: Option<&'w str>,
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    /// In degrees, as in a scene.
    angle: f32,
    immersion: f32,
    damage: f32,
    air: Option<f32>,
    awake: bool,
}

#[derive(Serialize)]
struct EventReport<'w> {
    tick: u64,
    kind: &'static str,
    entity: Option<&'w str>,
    pool: Option<&'w str>,
    liquid: &'w str,
    x: f32,
    y: f32,
    #[serde(flatten)]
    details: Details,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details {
    Splash { speed: f32, width: f32 },
    Wake { speed: f32 },
    Damage { amount: f32, cause: &'static str },
    Swim { state: &'static str },
    None {},
}

pub fn run(args: &Args) -> Result<()> {
    let threads = args.engine.start()?;
    if let Some(path) = &args.save {
        // A saved world may be carried on in place, but a level must not be lost to one.
        let carries_on = output::is_same_file(path, &args.path) && is_saved_world(path);
        output::check_destination(path, (!carries_on).then_some(&args.path))?;
    }
    let mut world = input::open(&args.path, &args.level)?;
    world.set_simd(args.engine.simd)?;
    world.set_cosmetics(false);
    let (mut events, mut tally) = (Vec::new(), BTreeMap::new());
    threads.install(|| {
        for _ in output::progress("stepping", args.ticks.into()).wrap_iter(0..args.ticks) {
            world.step();
            for event in world.events() {
                *tally.entry(event.kind.name()).or_insert(0_u64) += 1;
                events.extend(args.json.then_some(*event));
            }
        }
    });
    if let Some(path) = &args.save {
        output::write_file(path, &world.to_bytes())?;
    }
    let feature = |name, placement| FeatureReport::new(&world, name, placement);
    let report = Report {
        tick: world.tick(),
        hash: format!("{:016x}", world.hash()),
        pools: world.pools().map(|pool| PoolReport::new(&world, pool)).collect(),
        entities: world.entities().map(EntityReport::new).collect(),
        links: world.links().map(|(id, def)| LinkReport::new(&world, id, def)).collect(),
        sources: world
            .sources()
            .map(|(id, def)| feature(world.source_name(id), def.placement))
            .collect(),
        forces: world
            .forces()
            .map(|(id, def)| feature(world.force_name(id), def.placement))
            .collect(),
        wave_makers: world
            .wave_makers()
            .map(|(id, def)| feature(world.wave_maker_name(id), def.placement))
            .collect(),
        events: events.iter().map(|event| EventReport::new(&world, event)).collect(),
    };
    if args.json { output::print_json(&report) } else { output::print(&report.text(&tally)) }
}

fn is_saved_world(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|bytes| World::from_bytes(&bytes).is_ok())
}

fn liquid_name(world: &World, liquid: LiquidId) -> &str {
    world.liquid(liquid).map_or("", |liquid| &liquid.name)
}

fn pool_name(world: &World, pool: PoolId) -> Option<&str> {
    world.pool(pool).ok()?.name()
}

impl<'w> LinkReport<'w> {
    fn new(world: &'w World, id: LinkId, def: LinkDef) -> Self {
        let [from, to] = [def.from, def.to].map(|pool| pool_name(world, pool));
        let (name, rate) = (world.link_name(id).ok().flatten(), world.link_rate(id).unwrap_or(0.0));
        Self { name, from, to, open: def.open, rate }
    }
}

impl<'w> FeatureReport<'w> {
    fn new(
        world: &'w World,
        name: millpond::Result<Option<&'w str>>,
        placement: Placement,
    ) -> Self {
        let pool = placement.pool.and_then(|pool| pool_name(world, pool));
        Self { name: name.ok().flatten(), pool, enabled: placement.enabled }
    }
}

impl<'w> PoolReport<'w> {
    fn new(world: &'w World, pool: PoolRef<'w>) -> Self {
        let (name, liquid) = (pool.name(), liquid_name(world, pool.settings().liquid));
        Self {
            name,
            liquid,
            level: pool.level(),
            volume: pool.volume(),
            awake: pool.is_awake(),
            max_ripple: pool.max_ripple(),
        }
    }

    fn row(&self) -> Vec<String> {
        let numbers = [f64::from(self.level), self.volume, self.max_ripple.into()]
            .map(|number| format!("{number:.2}"));
        [&[shown(self.name), printable(self.liquid), state(self.awake)][..], &numbers].concat()
    }
}

impl<'w> EntityReport<'w> {
    fn new(entity: EntityRef<'w>) -> Self {
        let ([x, y], [vx, vy], angle) =
            (entity.position(), entity.velocity(), entity.angle().to_degrees());
        let (immersion, damage, air) = (entity.immersion(), entity.damage(), entity.air());
        Self {
            name: entity.name(),
            x,
            y,
            vx,
            vy,
            angle,
            immersion,
            damage,
            air,
            awake: !entity.is_asleep(),
        }
    }

    fn row(&self) -> Vec<String> {
        let numbers = [self.x, self.y, self.vx, self.vy, self.angle, self.immersion, self.damage];
        [&[shown(self.name), state(self.awake)][..], &numbers.map(|number| format!("{number:.2}"))]
            .concat()
    }
}

impl<'w> EventReport<'w> {
    fn new(world: &'w World, event: &Event) -> Self {
        let details = match event.kind {
            EventKind::Splash { speed, width, .. } => Details::Splash { speed, width },
            EventKind::Wake { speed, .. } => Details::Wake { speed },
            EventKind::Damage { amount, cause, .. } => {
                let cause = if cause == DamageCause::Drowning { "drowning" } else { "liquid" };
                Details::Damage { amount, cause }
            }
            EventKind::Swim { state, .. } => Details::Swim { state: state.name() },
            _ => Details::None {},
        };
        Self {
            tick: event.tick,
            kind: event.kind.name(),
            entity: event.entity.and_then(|id| world.entity(id).ok()?.name()),
            pool: pool_name(world, event.pool),
            liquid: liquid_name(world, event.liquid),
            x: event.position[0],
            y: event.position[1],
            details,
        }
    }
}

fn shown(name: Option<&str>) -> String {
    printable(name.unwrap_or("-"))
}

fn state(awake: bool) -> String {
    if awake { "awake" } else { "asleep" }.into()
}

impl Report<'_> {
    fn text(&self, tally: &BTreeMap<&str, u64>) -> String {
        let pools = section(
            3,
            &["pool", "liquid", "state", "level", "volume", "ripple"],
            self.pools.iter().map(PoolReport::row),
        );
        let headings = ["entity", "state", "x", "y", "vx", "vy", "angle", "immersion", "damage"];
        let entities = section(2, &headings, self.entities.iter().map(EntityReport::row));
        let events: Vec<_> = tally.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        let events = if events.is_empty() { "none".into() } else { events.join(", ") };
        format!("tick {}, hash {}\n{pools}{entities}\nevents: {events}", self.tick, self.hash)
    }
}

fn section(
    text_columns: usize,
    headings: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<String>>,
) -> String {
    let more = match rows.len() {
        0 => return String::new(),
        1..=MOST_ROWS => String::new(),
        count => format!("and {} more: --json lists them all\n", count - MOST_ROWS),
    };
    let headings = headings.iter().map(|&heading| heading.into()).collect();
    let rows: Vec<_> = std::iter::once(headings).chain(rows.take(MOST_ROWS)).collect();
    format!("\n{}{more}", output::table(text_columns, &rows))
}
