//! The state as six runs of bytes, which are what is hashed and what is saved.

use std::cell::Cell;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::base::codec::{Codec, Decoder, require};
use crate::base::error::check_count;
use crate::base::math::to_px;
use crate::base::{Event, Result, limits};
use crate::entity::store::Entities;
use crate::fluid::liquid::{LiquidDef, Reactions};
use crate::fluid::pool::Pools;
use crate::hydraulics::Hydraulics;
use crate::terrain::Terrain;
use crate::world::World;
use crate::world::def::WorldDef;
use crate::world::edit::Schedule;

/// A thread keeps its buffer for hashing, unless that has grown past this many bytes.
const LARGEST_KEPT: usize = 16 << 20;

/// In the order in which they are saved.
const PARTS: [fn(&World, &mut Vec<u8>); 6] = [
    |World { state, .. }, out| {
        (state.def, state.tick).encode(out);
        state.liquids.encode(out);
        state.pending.encode(out);
        state.schedule.encode(state.tick, out);
        state.reactions.encode(out);
    },
    |world, out| world.state.terrain.encode(out),
    |World { state, .. }, out| {
        state.pools.encode(out);
        state.regions.encode(out);
    },
    |World { state, ripples, .. }, out| {
        state.pools.runs().for_each(|run| ripples.encode(run, out));
        state.channels.encode(out);
    },
    |World { state, .. }, out| state.hydraulics.encode(&state.pools, &state.flow, out),
    |world, out| {
        world.state.entities.encode(out);
        world.encode_vessels(out);
    },
];

pub(super) fn hashes(world: &World) -> [u64; PARTS.len()] {
    thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let mut bytes = BUFFER.take();
    let hashes = PARTS.map(|encode| {
        bytes.clear();
        encode(world, &mut bytes);
        xxh3_64(&bytes)
    });
    if bytes.capacity() <= LARGEST_KEPT {
        BUFFER.set(bytes);
    }
    hashes
}

pub(super) fn encode(world: &World, out: &mut Vec<u8>) {
    PARTS.iter().for_each(|encode| encode(world, out));
}

pub(super) fn decode(input: &mut Decoder) -> Result<World> {
    let (def, tick) = <(WorldDef, u64)>::decode(input)?;
    let mut world = World::new(def)?;
    let (liquids, pending) = <(Vec<LiquidDef>, Vec<Event>)>::decode(input)?;
    require(tick < 1 << 48, "a tick of 2⁴⁸ or more")?;
    require(liquids.len() >= world.state.liquids.len(), "too few liquids")?;
    check_count("liquids", liquids.len(), limits::LIQUIDS)?;
    liquids.iter().try_for_each(LiquidDef::check)?;
    let is_sound = |event: &Event| {
        usize::from(event.liquid.index) < liquids.len()
            && event.position.iter().all(|at| at.is_finite())
    };
    require(pending.iter().all(is_sound), "an impossible event")?;

    let weather = world.weather();
    let World { state, ripples, .. } = &mut world;
    state.schedule = Schedule::decode(input)?;
    state.reactions = Reactions::decode(input, liquids.len())?;
    (state.tick, state.pending, state.terrain) = (tick, pending, Terrain::decode(input)?);
    state.pools = Pools::decode(input, &liquids, def.clock(), &mut state.terrain, ripples)?;
    (state.liquids, state.regions) = (Arc::new(liquids), Codec::decode(input)?);
    state.pools.runs().try_for_each(|run| ripples.decode(run, input))?;
    for (id, pool) in state.pools.table.iter().filter(|(_, pool)| pool.site.is_channel) {
        let place = (id.index(), to_px(pool.shape.rest), pool.shape.bounds);
        let held = state.channels.decode(input, place, &mut state.terrain, weather)?;
        require(
            held == (state.pools.fill(id.index()).volume, pool.shape.columns(&pool.settings)),
            "a channel of the wrong volume",
        )?;
    }
    state.hydraulics =
        Hydraulics::decode(input, &state.pools, &mut state.flow, state.liquids.len())?;
    world.state.entities = Entities::decode(input, &world.environment())?;
    world.decode_vessels(input)?;
    Ok(world)
}
