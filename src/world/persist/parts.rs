//! The state as six runs of bytes, which are what is hashed and what is saved.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::base::codec::{Decode, Decoder, Encode, Encoder, require};
use crate::base::error::check_count;
use crate::base::math::to_px;
use crate::base::{Event, PoolId, Result, limits};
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::world) enum Part {
    Settings,
    Solids,
    Pools,
    Ripples,
    Hydraulics,
    Entities,
}

impl Part {
    /// In the order in which they are saved.
    pub const ALL: [Self; 6] = [
        Self::Settings,
        Self::Solids,
        Self::Pools,
        Self::Ripples,
        Self::Hydraulics,
        Self::Entities,
    ];

    pub fn name(self) -> &'static str {
        ["settings", "solids", "pools", "ripples", "hydraulics", "entities"][self as usize]
    }

    pub fn encode(self, world: &World, out: &mut impl Encoder) {
        let World { state, ripples, .. } = world;
        match self {
            Self::Settings => {
                state.def.encode(out);
                out.field("tick", &state.tick);
                out.field("liquids", &state.liquids);
                out.field("pending_events", &state.pending);
                state.schedule.encode(state.tick, out);
                state.reactions.encode(out);
            }
            Self::Solids => state.terrain.encode(out),
            Self::Pools => {
                state.pools.encode(out);
                state.regions.encode(out);
            }
            Self::Ripples => {
                for ((id, _), run) in state.pools.table.iter().zip(state.pools.runs()) {
                    out.thing::<PoolId>(id.index(), |out| ripples.encode(run, out));
                }
                state.channels.encode(out);
            }
            Self::Hydraulics => state.hydraulics.encode(&state.pools, &state.flow, out),
            Self::Entities => {
                state.entities.encode(out);
                world.encode_vessels(out);
            }
        }
    }
}

pub(super) fn hashes(world: &World) -> [u64; 6] {
    with_scratch!(Vec<u8> = Vec::new(), |bytes| {
        let hashes = Part::ALL.map(|part| {
            bytes.clear();
            part.encode(world, bytes);
            xxh3_64(bytes)
        });
        if bytes.capacity() > LARGEST_KEPT {
            *bytes = Vec::new();
        }
        hashes
    })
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
    (state.liquids, state.regions) = (Arc::new(liquids), Decode::decode(input)?);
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
