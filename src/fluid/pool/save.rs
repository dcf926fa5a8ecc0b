//! Pools as bytes.

use std::sync::Arc;

use super::{Fill, Pool, PoolSettings, Pools, Shape, Site};
use crate::base::codec::{Decode, Decoder, Encode, Encoder, require};
use crate::base::error::check_count;
use crate::base::math::VOLUME_UNITS;
use crate::base::names::Names;
use crate::base::table::Table;
use crate::base::{PoolId, Result, limits};
use crate::fluid::liquid::LiquidDef;
use crate::fluid::ripple::Ripples;
use crate::fluid::swell::{Clock, Sea};
use crate::terrain::Terrain;

impl Pools {
    pub fn encode(&self, out: &mut impl Encoder) {
        self.table.encode_with(out, |index, pool, out| {
            let fill = self.fill(index);
            out.field("shape", &pool.shape);
            pool.settings.encode(out);
            out.field("body", &pool.body);
            out.scaled("volume", fill.volume, VOLUME_UNITS);
            out.derived("level", || fill.level);
            out.optional("sea", pool.sea.as_deref(), Sea::encode);
            out.field("level_speed", &fill.speed);
            out.scaled("displaced", fill.displaced, VOLUME_UNITS);
            out.field("site", &pool.site);
            if pool.site.hull.is_some() {
                out.scaled("arrived", fill.arrived, VOLUME_UNITS);
            }
        });
        self.names.encode::<PoolId>(out);
    }

    pub fn decode(
        input: &mut Decoder,
        liquids: &[LiquidDef],
        clock: Clock,
        terrain: &mut Terrain,
        ripples: &mut Ripples,
    ) -> Result<Self> {
        let (mut volumes, mut columns) = (Vec::new(), 0);
        let table = Table::decode_with(input, |id: PoolId, input| {
            let shape = Shape::decode(input)?;
            let (settings, (body, volume)) = <(PoolSettings, (PoolId, i64))>::decode(input)?;
            let sea = bool::decode(input)?
                .then(|| Sea::decode(input, clock).map(Box::new))
                .transpose()?;
            let ((speed, displaced), site): ((f32, i64), Site) = input.since(2)?;
            require(
                site.is_sound(shape.bounds)
                    && (0..=shape.capacity()).contains(&displaced)
                    && !(site.is_room() && shape.endless)
                    && site.hull.is_none_or(|hull| {
                        (hull as usize) < limits::ENTITIES
                            && site == Site { hull: site.hull, ..Site::default() }
                            && shape == Shape::new(vec![shape.bounds], Vec::new(), shape.rest)
                            && displaced == 0
                    }),
                "a pool in an impossible place",
            )?;
            let arrived = site.hull.map_or(Ok(0), |_| i64::decode(input))?;
            let is_channel = site == Site { is_channel: true, ..Site::default() }
                && displaced == 0
                && settings.swell.is_none()
                && sea.is_none()
                && !shape.basin
                && !shape.endless;
            require(is_channel || !site.is_channel, "an impossible channel")?;
            require(speed.is_finite(), "a level of impossible speed")?;
            settings.check(liquids.len())?;
            require((0..=shape.most_volume()).contains(&volume), "a pool of impossible volume")?;
            columns += shape.columns(&settings) as u64;
            check_count("columns", columns, limits::COLUMNS)?;
            volumes.push((id.index(), [volume, displaced, arrived], speed));
            Ok(Pool::new(settings, sea, body, shape, site))
        })?;
        let names = Names::decode(input)?.within(&table)?;
        let mut pools = Self { table: Arc::new(table), names, ..Self::default() };
        pools.fills.resize(pools.table.slots(), Fill::default());
        for (index, [volume, displaced, arrived], speed) in volumes {
            pools.install(index, volume, terrain, ripples);
            pools.fills[index as usize].arrived = arrived;
            pools.has_surveyed |= pools.table[index].site.is_surveyed;
            if displaced > 0 {
                pools.fills[index as usize].displaced = displaced;
                pools.set_volume(index, volume, terrain, ripples);
            }
            if speed.to_bits() != 0 {
                pools.add_level_speed(index, speed);
            }
            pools.refresh_reading(index, liquids);
        }
        Ok(pools)
    }
}
