//! What the server and its clients share: the level and the rules.

use std::path::Path;

use anyhow::{Context, Result};
use millpond::{
    EntityDef, EntityEdit, EntityRef, PoolDef, Swell, SwimInput, SwimmerDef, World, WorldDef,
};

const SEAT_NAMES: [&str; 4] = ["seat 0", "seat 1", "seat 2", "seat 3"];
pub const SEATS: usize = SEAT_NAMES.len();

pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 2;
pub const DIVE: u8 = 4;
pub const JUMP: u8 = 8;

/// What each seat holds down.
pub type Buttons = [u8; SEATS];

/// A saved world, or else a pond, with a swimmer and a ball for each seat over its widest pool.
pub fn level(saved: Option<&Path>) -> Result<World> {
    let open = |path: &Path| Ok::<_, anyhow::Error>(World::from_bytes(&std::fs::read(path)?)?);
    let mut world = match saved {
        Some(path) => open(path).with_context(|| path.display().to_string())?,
        None => {
            let mut world = World::new(WorldDef::default())?;
            let pond = PoolDef::rect([0.0, 100.0], [800.0, 160.0]).basin(true);
            world.add_pool(pond.swell(Swell::new(6.0, 200.0)))?;
            world
        }
    };
    let surfaces = world.pools().map(|pool| (pool.surface_span(), pool.level()));
    let widest = surfaces.max_by_key(|([left, right], _)| (right - left) as u32);
    let ([left, right], y) = widest.context("the level has no pool")?;
    let gap = ((right - left) / 8.0).min(100.0);
    for (seat, name) in SEAT_NAMES.into_iter().enumerate() {
        if world.find_entity(name).is_none() {
            let x = left.midpoint(right) + gap * (seat as f32 - 1.5);
            let swimmer = EntityDef::rect([x, y], [16.0, 32.0]).swimmer(SwimmerDef::default());
            world.spawn(swimmer.name(name))?;
            world.spawn(EntityDef::circle([x + 0.5 * gap, y], 10.0))?;
        }
    }
    world.set_cosmetics(false);
    Ok(world)
}

fn swimmers(world: &World) -> [Option<EntityRef<'_>>; SEATS] {
    SEAT_NAMES.map(|name| world.entity(world.find_entity(name)?).ok())
}

/// Those of the last tick. Each swimmer keeps its own, so a recording has them too.
pub fn buttons(world: &World) -> Buttons {
    swimmers(world).map(|swimmer| swimmer.map_or(0, |swimmer| swimmer.user_data() as u8))
}

/// One tick. Any byte is a valid set of buttons, so no client can make it fail.
pub fn play(world: &mut World, now: Buttons) -> Result<()> {
    let (ids, before) = (swimmers(world).map(|it| it.map(|it| it.id())), buttons(world));
    for seat in (0..SEATS).filter(|&seat| now[seat] != before[seat]) {
        let held = |button: u8| f32::from(now[seat] & button != 0);
        let input = SwimInput::toward([held(RIGHT) - held(LEFT), held(DIVE)]);
        let id = ids[seat].context("a seat has no swimmer")?;
        world.edit(id, EntityEdit::Steer(input.jump(now[seat] & JUMP != 0)))?;
        world.edit(id, EntityEdit::UserData(now[seat].into()))?;
    }
    world.step();
    Ok(())
}

pub fn describe(world: &World) -> String {
    format!("tick {} with hash {:016x}", world.tick(), world.hash())
}
