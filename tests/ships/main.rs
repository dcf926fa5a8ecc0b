//! Platforms, cargo and compartments.

#[allow(unused, reason = "it is shared with the behaviour tests")]
#[path = "../behaviour/support.rs"]
mod support;

mod cargo;
mod compartments;
mod flooding;
mod platforms;

use millpond::*;

const GRAVITY: f32 = 400.0;
const SEA_LEVEL: f32 = 100.0;

fn ocean_at(tick_rate: u32, swell: Option<Swell>) -> (World, PoolId) {
    let mut world = World::new(WorldDef::default().tick_rate(tick_rate)).unwrap();
    let sea = world.add_pool(PoolDef::ocean(SEA_LEVEL, 600.0).swell(swell)).unwrap();
    world.add_solid(SolidDef::rect([-20_000.0, 700.0], [40_000.0, 50.0])).unwrap();
    (world, sea)
}

fn ocean() -> (World, PoolId) {
    ocean_at(60, None)
}

/// A box of a hull at its draught.
fn barge([width, height]: [f32; 2], density: f32) -> EntityDef {
    let y = SEA_LEVEL + height * (density - 0.5);
    EntityDef::hull([0.0, y], [Part::rect([0.0; 2], [width, height])])
        .density(density)
        .platform(true)
}

fn sailor(at: [f32; 2]) -> EntityDef {
    EntityDef::rect(at, [10.0, 20.0]).swimmer(SwimmerDef::default())
}

fn hold(world: &World, ship: EntityId, place: usize) -> PoolId {
    world.entity(ship).unwrap().compartments().nth(place).unwrap()
}

/// Where an entity is, in the axes of a `ship`.
fn aboard(world: &World, ship: EntityId, id: EntityId) -> [f32; 2] {
    let ([ship_x, ship_y], [x, y]) = (support::position(world, ship), support::position(world, id));
    let (sin, cos) = world.entity(ship).unwrap().angle().sin_cos();
    [(x - ship_x) * cos + (y - ship_y) * sin, (y - ship_y) * cos - (x - ship_x) * sin]
}

fn draught(world: &World, ship: EntityId, height: f32) -> f32 {
    support::position(world, ship)[1] + 0.5 * height - SEA_LEVEL
}

#[track_caller]
fn assert_within(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found}, and not {expected}");
}

#[track_caller]
fn assert_sound(world: &World) {
    support::assert_balanced(world);
    for room in world.compartments() {
        let give = 1e-4 * f64::from(room.size()[0].max(room.size()[1])) * 1000.0;
        assert!(
            room.volume() <= room.capacity() + give,
            "{} in {}",
            room.volume(),
            room.capacity()
        );
    }
}
