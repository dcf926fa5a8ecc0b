//! What `run` says of a world, as JSON and as tables.

use std::collections::BTreeMap;

use millpond::{
    DamageCause, EntityId, EntityRef, Event, EventKind, Ledger, LinkDef, LinkId, LiquidId,
    Placement, PoolId, PoolRef, SolidDef, World,
};
use serde::Serialize;

use crate::output::{self, printable};

/// The table shows this many pools and entities. JSON has them all.
const MOST_ROWS: usize = 20;

#[derive(Serialize)]
pub struct Report<'w> {
    tick: u64,
    hash: String,
    pools: Vec<PoolReport<'w>>,
    compartments: Vec<CompartmentReport<'w>>,
    channels: Vec<ChannelReport<'w>>,
    entities: Vec<EntityReport<'w>>,
    links: Vec<LinkReport<'w>>,
    sources: Vec<FeatureReport<'w>>,
    forces: Vec<FeatureReport<'w>>,
    wave_makers: Vec<FeatureReport<'w>>,
    solids: Vec<SolidReport<'w>>,
    probes: Vec<Probe<'w>>,
    ledger: LedgerReport,
    events: Vec<EventReport<'w>>,
}

#[derive(Serialize)]
struct SolidReport<'w> {
    name: &'w str,
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
}

#[derive(Serialize)]
struct Probe<'w> {
    x: f32,
    y: f32,
    solid: bool,
    liquid: Option<&'w str>,
    surface: Option<f32>,
    flow: [f32; 2],
}

#[derive(Serialize)]
struct LedgerReport {
    added: f64,
    removed: f64,
    falling: f64,
    held: f64,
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
    capacity: Option<f64>,
    awake: bool,
    max_ripple: f32,
}

#[derive(Serialize)]
struct CompartmentReport<'w> {
    entity: Option<&'w str>,
    #[serde(flatten)]
    pool: PoolReport<'w>,
}

#[derive(Serialize)]
struct ChannelReport<'w> {
    name: Option<&'w str>,
    liquid: &'w str,
    volume: f64,
    awake: bool,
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
    standing_on: Option<&'w str>,
    awake: bool,
}

#[derive(Serialize)]
struct EventReport<'w> {
    tick: u64,
    kind: &'static str,
    entity: Option<&'w str>,
    pool: Option<&'w str>,
    liquid: Option<&'w str>,
    x: f32,
    y: f32,
    #[serde(flatten)]
    details: Details<'w>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details<'w> {
    Splash { speed: f32, width: f32 },
    Wake { speed: f32 },
    Damage { amount: f32, cause: &'static str },
    Swim { state: &'static str },
    Crushed { solid: Option<&'w str> },
    With { with: Option<&'w str> },
    From { from: Option<&'w str> },
    None {},
}

impl<'w> Report<'w> {
    pub fn new(world: &'w World, probes: &[[f32; 2]], events: &[Event]) -> Self {
        let feature = |name, placement| FeatureReport::new(world, name, placement);
        Self {
            tick: world.tick(),
            hash: format!("{:016x}", world.hash()),
            pools: world.pools().map(|pool| PoolReport::new(world, pool)).collect(),
            compartments: world
                .compartments()
                .map(|pool| CompartmentReport {
                    entity: entity_name(world, pool.entity()),
                    pool: PoolReport::new(world, pool),
                })
                .collect(),
            channels: world
                .channels()
                .map(|channel| {
                    let PoolReport { name, liquid, volume, awake, .. } =
                        PoolReport::new(world, channel);
                    ChannelReport { name, liquid, volume, awake }
                })
                .collect(),
            entities: world.entities().map(|entity| EntityReport::new(world, entity)).collect(),
            links: world.links().map(|(id, def)| LinkReport::new(world, id, def)).collect(),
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
            solids: world
                .solids()
                .filter_map(|(id, def)| Some(SolidReport::new(world.solid_name(id).ok()??, def)))
                .collect(),
            probes: probes.iter().map(|&point| Probe::new(world, point)).collect(),
            ledger: LedgerReport::new(world),
            events: events.iter().map(|event| EventReport::new(world, event)).collect(),
        }
    }
}

fn liquid_name(world: &World, liquid: LiquidId) -> &str {
    world.liquid(liquid).map_or("", |liquid| &liquid.name)
}

fn entity_name(world: &World, entity: Option<EntityId>) -> Option<&str> {
    world.entity(entity?).ok()?.name()
}

fn pool_name(world: &World, pool: PoolId) -> Option<&str> {
    world.pool(pool).ok()?.name()
}

impl<'w> SolidReport<'w> {
    fn new(name: &'w str, SolidDef { position: [x, y], velocity: [vx, vy], .. }: SolidDef) -> Self {
        Self { name, x, y, vx, vy }
    }
}

impl<'w> Probe<'w> {
    fn new(world: &'w World, point @ [x, y]: [f32; 2]) -> Self {
        let (found, solid) = (world.liquid_at(point), world.is_solid_at(point));
        let (liquid, flow) = (
            found.map(|it| liquid_name(world, it.liquid)),
            found.map_or([0.0; 2], |it| it.velocity),
        );
        Self {
            x,
            y,
            solid,
            liquid,
            surface: world.surface_at(point).map(|surface| surface.y),
            flow,
        }
    }

    fn row(&self) -> Vec<String> {
        let what = printable(if self.solid { "solid" } else { self.liquid.unwrap_or("air") });
        let numbers = [self.surface, Some(self.flow[0]), Some(self.flow[1])];
        let numbers =
            numbers.map(|number| number.map_or("-".into(), |number| format!("{number:.2}")));
        [&[format!("{},{}", self.x, self.y), what][..], &numbers].concat()
    }
}

impl LedgerReport {
    fn new(world: &World) -> Self {
        let Ledger { added, removed, .. } = world.ledger();
        let held: i128 = world
            .pools()
            .chain(world.compartments())
            .chain(world.channels())
            .map(|pool| (pool.volume() * Ledger::UNITS) as i128)
            .sum();
        let [added, removed, falling, held] =
            [added, removed, (world.falling_volume() * Ledger::UNITS) as i128, held]
                .map(|units| units as f64 / Ledger::UNITS);
        Self { added, removed, falling, held }
    }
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
            capacity: pool.top().map(|_| pool.capacity()),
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
    fn new(world: &'w World, entity: EntityRef<'w>) -> Self {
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
            standing_on: entity_name(world, entity.standing_on().or(entity.attached_to())),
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
            EventKind::Crushed { solid, .. } => {
                Details::Crushed { solid: world.solid_name(solid).ok().flatten() }
            }
            EventKind::Merged { with, .. } => Details::With { with: pool_name(world, with) },
            EventKind::Split { from, .. } => Details::From { from: pool_name(world, from) },
            EventKind::Reacted { with, .. } => {
                Details::With { with: Some(liquid_name(world, with)) }
            }
            _ => Details::None {},
        };
        let is_in_liquid = !matches!(details, Details::Crushed { .. });
        Self {
            tick: event.tick,
            kind: event.kind.name(),
            entity: entity_name(world, event.entity),
            pool: pool_name(world, event.pool).filter(|_| is_in_liquid),
            liquid: is_in_liquid.then(|| liquid_name(world, event.liquid)),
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
    pub fn text(&self, tally: &BTreeMap<&str, u64>) -> String {
        let pools = section(
            3,
            &["pool", "liquid", "state", "level", "volume", "ripple"],
            self.pools.iter().map(PoolReport::row),
        );
        let compartments = self.compartments.iter().map(|compartment| compartment.pool.row());
        let pools = pools
            + &section(
                3,
                &["compartment", "liquid", "state", "level", "volume", "ripple"],
                compartments,
            );
        let channels = self.channels.iter().map(|it| {
            vec![shown(it.name), printable(it.liquid), state(it.awake), format!("{:.2}", it.volume)]
        });
        let pools = pools + &section(3, &["channel", "liquid", "state", "volume"], channels);
        let headings = ["entity", "state", "x", "y", "vx", "vy", "angle", "immersion", "damage"];
        let entities = section(2, &headings, self.entities.iter().map(EntityReport::row));
        let events: Vec<_> = tally.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        let events = if events.is_empty() { "none".into() } else { events.join(", ") };
        let probes = section(
            2,
            &["probe", "in", "surface", "flow x", "flow y"],
            self.probes.iter().map(Probe::row),
        );
        let (LedgerReport { added, removed, held, falling }, Self { tick, hash, .. }) =
            (&self.ledger, self);
        let ledger = format!(
            "ledger: {added:.2} px² added, {removed:.2} removed, {held:.2} held, {falling:.2} falling"
        );
        format!("tick {tick}, hash {hash}\n{pools}{entities}{probes}\n{ledger}\nevents: {events}")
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
