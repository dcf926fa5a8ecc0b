//! The state as six runs of bytes, which are what is hashed and what is saved.

use std::cell::Cell;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::{World, WorldDef};
use crate::codec::{Codec, Decoder, require};
use crate::entity::store::Entities;
use crate::error::at_most;
use crate::hydraulics::Hydraulics;
use crate::pool::{Linked, Pools};
use crate::terrain::Terrain;
use crate::{Event, LiquidDef, Result, limits};

/// A thread keeps its buffer for hashing, unless that has grown past this many bytes.
const LARGEST_KEPT: usize = 16 << 20;

/// A hash of each part of a world, to find where two peers diverged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Hashes {
    /// The settings, the tick, the liquids, and events not yet delivered.
    pub settings: u64,
    /// The solids.
    pub solids: u64,
    /// The pools' shapes, settings, volumes and names.
    pub pools: u64,
    /// The physical ripples.
    pub ripples: u64,
    /// Sources, forces, wave makers, links and the ledger.
    pub hydraulics: u64,
    /// The entities.
    pub entities: u64,
}

/// In the order in which they are saved.
const PARTS: [fn(&World, &mut Vec<u8>); 6] = [
    |World { state, .. }, out| {
        (state.def, state.tick).encode(out);
        state.liquids.encode(out);
        state.pending.encode(out);
    },
    |world, out| world.state.terrain.encode(out),
    |World { state, .. }, out| {
        state.pools.encode(out);
        state.regions.encode(out);
    },
    |World { state, ripples, .. }, out| {
        state
            .pools
            .table
            .iter()
            .for_each(|(id, _)| ripples.encode(&state.pools.fill(id.index()).run, out));
    },
    |World { state, .. }, out| state.hydraulics.encode(&state.pools, &state.flow, out),
    |world, out| world.state.entities.encode(out),
];

impl World {
    /// A hash of all that decides the future. It reads the whole world, so it costs several steps.
    ///
    /// It reuses one buffer a thread, and allocates only to grow that, or for a world whose save
    /// would pass 8 MiB.
    pub fn hash(&self) -> u64 {
        xxh3_64(self.hash_parts().map(u64::to_le_bytes).as_flattened())
    }

    /// The hashes that [`hash`](Self::hash) is made of.
    pub fn hashes(&self) -> Hashes {
        let [settings, solids, pools, ripples, hydraulics, entities] = self.hash_parts();
        Hashes { settings, solids, pools, ripples, hydraulics, entities }
    }

    fn hash_parts(&self) -> [u64; PARTS.len()] {
        thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
        let mut bytes = BUFFER.take();
        let hashes = PARTS.map(|encode| {
            bytes.clear();
            encode(self, &mut bytes);
            xxh3_64(&bytes)
        });
        if bytes.capacity() <= LARGEST_KEPT {
            BUFFER.set(bytes);
        }
        hashes
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        PARTS.iter().for_each(|encode| encode(self, out));
    }

    pub(crate) fn decode(input: &mut Decoder<'_>) -> Result<Self> {
        let (def, tick) = <(WorldDef, u64)>::decode(input)?;
        let mut world = Self::new(def)?;
        let (liquids, pending) = <(Vec<LiquidDef>, Vec<Event>)>::decode(input)?;
        require(tick < 1 << 48, "a tick of 2⁴⁸ or more")?;
        require(liquids.len() >= world.state.liquids.len(), "too few liquids")?;
        at_most("liquids", liquids.len(), limits::LIQUIDS)?;
        liquids.iter().try_for_each(LiquidDef::check)?;
        let is_sound = |event: &Event| {
            usize::from(event.liquid.index) < liquids.len()
                && event.position.iter().all(|at| at.is_finite())
        };
        require(pending.iter().all(is_sound), "an impossible event")?;

        let World { state, ripples, .. } = &mut world;
        (state.tick, state.pending, state.terrain) = (tick, pending, Terrain::decode(input)?);
        state.pools = Pools::decode(
            input,
            &liquids,
            def.clock(),
            Linked { terrain: &mut state.terrain, ripples },
        )?;
        (state.liquids, state.regions) = (Arc::new(liquids), Codec::decode(input)?);
        state
            .pools
            .table
            .iter()
            .try_for_each(|(id, _)| ripples.decode(&state.pools.fill(id.index()).run, input))?;
        state.hydraulics = Hydraulics::decode(input, &state.pools, &mut state.flow)?;
        world.state.entities = Entities::decode(input, &world.environment())?;
        Ok(world)
    }
}
