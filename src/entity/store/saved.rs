//! One entity as it is read from bytes, in whatever format.

use std::sync::Arc;

use crate::base::Result;
use crate::base::codec::{Decode, Decoder, require};
use crate::base::math::Xy;
use crate::entity::context::Environment;
use crate::entity::def::ranges::{check_material, check_size};
use crate::entity::state::{Entity, HullShape, Swimmer};

pub(super) struct Saved {
    pub entity: Entity,
    pub shape: Option<Arc<HullShape>>,
    pub is_asleep: bool,
    pub damage: f64,
    pub user_data: u64,
}

impl Saved {
    pub fn decode(input: &mut Decoder, environment: &Environment) -> Result<Self> {
        let (((body, coupling), tags), (hull, hosting)) = Decode::decode(input)?;
        let shape = Option::is_some(&hull).then(|| Decode::decode(input)).transpose()?;
        let load = bool::decode(input)?.then(Default::default);
        let (tick_rate, liquids) = (environment.tick_rate, environment.fluid.liquids.len());
        let swimmer =
            bool::decode(input)?.then(|| Swimmer::decode(input, tick_rate, liquids)).transpose()?;
        let (is_asleep, (damage, user_data)) = Decode::decode(input)?;
        let entity = Entity { body, coupling, tags, hull, hosting, swimmer, load };
        Ok(Self { entity, shape, is_asleep, damage, user_data })
    }

    pub fn check(&self, index: u32, liquids: usize) -> Result<()> {
        let Entity { body, coupling, tags, hull, hosting, swimmer, load } = &self.entity;
        body.check()?;
        check_material(body.density, coupling.drag, coupling.buoyancy)?;
        hull.map_or_else(|| check_size((body.half * 2.0).into()), |hull| hull.check())?;
        hosting.map_or(Ok(()), |hosting| hosting.check())?;
        let is_sound = match hosting {
            Some(_) => hull.is_some() && !self.is_asleep,
            None => hull.is_none() || swimmer.is_none(),
        };
        require(
            is_sound
                && (load.is_none() || hull.is_some() && swimmer.is_none())
                && tags.index == index
                && u64::from(tags.inside) >> liquids == 0
                && self.shape.as_ref().is_none_or(|shape| body.half == Xy::both(shape.radius))
                && (0.0..1e300).contains(&self.damage),
            "an entity in an impossible state",
        )
    }
}
