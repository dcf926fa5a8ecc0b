use millpond::*;

pub const SURFACE: f32 = 100.0;

pub fn world_at(tick_rate: u32) -> World {
    World::new(WorldDef::default().tick_rate(tick_rate)).unwrap()
}

pub fn world() -> World {
    world_at(60)
}

/// A basin 600 px wide and 300 deep.
pub fn pond_def() -> PoolDef {
    PoolDef::rect([0.0, SURFACE], [600.0, 300.0]).basin(true)
}

pub fn pond_at(tick_rate: u32) -> (World, PoolId) {
    let mut world = world_at(tick_rate);
    let pool = world.add_pool(pond_def()).unwrap();
    (world, pool)
}

pub fn pond() -> (World, PoolId) {
    pond_at(60)
}

pub fn cube(center: [f32; 2], size: f32, density: f32) -> EntityDef {
    EntityDef::rect(center, [size; 2]).density(density)
}

/// Steps for `seconds`, calling `each` after every step, and returns all the events.
pub fn watch(world: &mut World, seconds: f32, mut each: impl FnMut(&mut World)) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..(seconds * world.def().tick_rate as f32).round() as u32 {
        world.step();
        events.extend(world.events());
        each(world);
    }
    events
}

pub fn run(world: &mut World, seconds: f32) -> Vec<Event> {
    watch(world, seconds, |_| {})
}

pub fn count(events: &[Event], kind: &str) -> usize {
    events.iter().filter(|event| event.kind.name() == kind).count()
}

/// The Enters and Exits, in order.
pub fn crossings(events: &[Event]) -> Vec<EventKind> {
    let kinds = events.iter().map(|event| event.kind);
    kinds.filter(|kind| matches!(kind, EventKind::Enter | EventKind::Exit)).collect()
}

pub fn position(world: &World, id: EntityId) -> [f32; 2] {
    world.entity(id).unwrap().position()
}

pub fn velocity(world: &World, id: EntityId) -> [f32; 2] {
    world.entity(id).unwrap().velocity()
}

pub fn immersion(world: &World, id: EntityId) -> f32 {
    world.entity(id).unwrap().immersion()
}

pub fn level(world: &World, id: PoolId) -> f32 {
    world.pool(id).unwrap().level()
}

pub fn volume(world: &World, id: PoolId) -> f64 {
    world.pool(id).unwrap().volume()
}

pub fn total_volume(world: &World) -> f64 {
    world.pools().chain(world.channels()).map(|pool| pool.volume()).sum()
}

pub fn assert_balanced(world: &World) {
    let held: i128 = world
        .pools()
        .chain(world.compartments())
        .chain(world.channels())
        .map(|pool| (pool.volume() * Ledger::UNITS) as i128)
        .sum();
    assert_eq!(held, world.ledger().added - world.ledger().removed, "at tick {}", world.tick());
    assert!(world.pools().all(|pool| pool.volume() >= 0.0));
}

macro_rules! assert_near {
    ($found:expr, $expected:expr, $within:expr $(, $($context:tt)+)?) => {{
        let (found, expected) = ($found, $expected);
        let context = String::new() $(+ &format!($($context)+))?;
        assert!((found - expected).abs() <= $within, "{found} is not within {} of {expected} {context}", $within);
    }};
}
pub(crate) use assert_near;

pub fn block([x, y, width, height]: [f32; 4]) -> SolidDef {
    SolidDef::rect([x, y], [width, height])
}

pub fn among(solids: impl IntoIterator<Item = SolidDef>) -> World {
    let mut world = world();
    solids.into_iter().for_each(|solid| _ = world.add_solid(solid).unwrap());
    world
}

/// 16 px wide and 32 tall.
pub fn add_swimmer(world: &mut World, at: [f32; 2], def: SwimmerDef) -> EntityId {
    world.spawn(EntityDef::rect(at, [16.0, 32.0]).density(1.0).swimmer(def)).unwrap()
}

pub fn steer(world: &mut World, swimmer: EntityId, input: SwimInput, seconds: f32) -> Vec<Event> {
    world.edit(swimmer, EntityEdit::Steer(input)).unwrap();
    run(world, seconds)
}

/// One of each kind that meets solids in its own way, all 16 px across.
pub fn each_kind(at: [f32; 2]) -> [EntityDef; 5] {
    let (cube, ball) = (cube(at, 16.0, 0.5), EntityDef::circle(at, 8.0));
    [
        cube.clone(),
        ball.clone(),
        cube.clone().rotates(true),
        ball.rotates(true),
        cube.swimmer(SwimmerDef::default()),
    ]
}
