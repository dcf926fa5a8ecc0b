//! Channels as bytes.

use std::sync::Arc;

use super::def::ChannelDef;
use super::step::Weather;
use super::{Block, Channels, Water};
use crate::base::codec::{Decode, Decoder, Encoder, require};
use crate::base::limits::{CHANNEL_DEPTH, EXTENT, SPEED};
use crate::base::math::{EDGE, IRect};
use crate::base::{PoolId, Result, SolidId};
use crate::terrain::Terrain;

impl Channels {
    pub fn encode(&self, out: &mut impl Encoder) {
        let Water { depths, velocities, fluxes, blocks, .. } = &*self.water;
        for (pool, channel) in self.all.iter() {
            let columns = channel.start..channel.start + channel.columns;
            out.thing::<PoolId>(pool, |out| {
                out.field("def", &channel.def);
                out.field("beds", &self.ground.beds[columns.clone()]);
                out.field("depths", &depths[columns.start - 1..=columns.end]);
                out.field("velocities", &velocities[columns.start..][..channel.padded()]);
                out.field("fluxes", &fluxes[columns.start..][..channel.padded()]);
                out.field("blocks", &blocks[channel.blocks()]);
                out.list("slab_tops", channel.slabs.iter().map(|slab| slab.top));
                out.field("solids", &channel.solids);
                out.field("holes", &channel.holes);
                out.field("residue", &channel.residue);
                out.field("substeps", &channel.substeps);
                out.field("fastest", &channel.fastest);
                out.field("is_brimming", &channel.is_brimming);
            });
        }
    }

    /// Reads that of a pool with this `datum` and these `bounds`, and returns its volume and its columns.
    pub fn decode(
        &mut self,
        input: &mut Decoder,
        (pool, datum, bounds): (u32, f32, IRect),
        terrain: &mut Terrain,
        weather: Weather,
    ) -> Result<(i64, usize)> {
        let (def, beds) = <(ChannelDef, Vec<f32>)>::decode(input)?;
        def.check()?;
        require(
            beds.len() == def.columns() as usize && def.ends() == [bounds.left, bounds.right],
            "a channel of the wrong length",
        )?;
        let (depths, (velocities, fluxes)) = <(Vec<i32>, (Vec<f32>, Vec<f32>))>::decode(input)?;
        let ((blocks, tops), (solids, holes)) =
            <((Vec<Block>, Vec<i32>), (Vec<SolidId>, Vec<u32>))>::decode(input)?;
        let ((residue, substeps), (fastest, is_brimming)) =
            <((i64, u32), (f32, bool))>::decode(input)?;
        self.allot(pool, Arc::new(def), datum);
        let Some(mut channel) = self.get(pool).cloned() else { return Ok((0, 0)) };
        let (start, deepest) = (channel.start, channel.counts(3.0 * CHANNEL_DEPTH));
        let is_sound = depths.len() == channel.columns + 2
            && [velocities.len(), fluxes.len()] == [channel.padded(); 2]
            && blocks.len() == channel.blocks().len()
            && beds.iter().all(|bed| (datum + bed).abs() <= EXTENT)
            && depths.iter().all(|&depth| (0..=deepest).contains(&depth.into()))
            && velocities.iter().all(|speed| speed.abs() <= 100.0 * SPEED)
            && fluxes.iter().all(|flux| flux.abs() <= deepest as f32)
            && blocks.iter().all(|block| block.quiet_ticks < u16::MAX)
            && tops.iter().all(|top| (-2 * EDGE..EDGE).contains(top))
            && holes.is_sorted()
            && holes.iter().all(|&hole| (hole as usize) < channel.columns)
            && (0..channel.quantum).contains(&residue)
            && (1..=1000).contains(&substeps)
            && fastest >= 0.0;
        require(is_sound, "a channel in an impossible state")?;
        self.ground.beds[start..][..beds.len()].copy_from_slice(&beds);
        let cuts = Vec::from_iter(self.cut(&channel));
        require(cuts.len() == tops.len(), "a channel with the wrong slabs")?;
        let water = &mut *self.water;
        water.depths[start - 1..][..depths.len()].copy_from_slice(&depths);
        water.velocities[start..][..velocities.len()].copy_from_slice(&velocities);
        water.fluxes[start..][..fluxes.len()].copy_from_slice(&fluxes);
        water.blocks[channel.blocks()].copy_from_slice(&blocks);
        self.awake_columns += self.awake_columns_of(&channel);
        (channel.solids, channel.holes) = (Arc::new(solids), Arc::new(holes));
        (channel.residue, channel.substeps, channel.tails) =
            (residue, substeps, [depths[0], depths[depths.len() - 1]]);
        let (volume, columns) = (self.volume(&channel), channel.columns);
        self.all.insert(pool, channel);
        self.find_steps(pool);
        self.set_slabs(pool, cuts.into_iter().zip(tops).collect(), terrain);
        self.publish(pool, 0..columns, weather);
        self.all
            .get_mut(pool)
            .into_iter()
            .for_each(|channel| (channel.fastest, channel.is_brimming) = (fastest, is_brimming));
        Ok((volume, columns))
    }
}
