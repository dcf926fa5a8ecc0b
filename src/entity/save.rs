//! Entities as bytes, in id order and without their cells, so that where they are kept never shows.

use std::sync::Arc;

use super::place::Place;
use super::{Actor, Body, Entities, Hull, Swimmer};
use crate::codec::{Codec, Decoder, require};
use crate::error::at_most;
use crate::names::Names;
use crate::pool::Waters;
use crate::table::Table;
use crate::{EntityId, Result, limits};

impl Entities {
    pub fn encode(&self, out: &mut Vec<u8>) {
        self.places.encode_with(out, |index, _, out| {
            let actor = self.actor(index);
            self.body(index).encode(out);
            actor.and_then(|actor| actor.hull.clone()).encode(out);
            actor.and_then(|actor| actor.swimmer).encode(out);
            (self.is_asleep(index), (self.harm.total(index), self.user_data(index))).encode(out);
        });
        self.names.encode(out);
    }

    pub fn decode(input: &mut Decoder<'_>, waters: &Waters<'_>) -> Result<Self> {
        let mut found = Vec::new();
        let places = Table::decode_with(input, |id: EntityId, input| {
            let (body, (hull, swimmer)) = <(Body, (Option<Hull>, Option<Swimmer>))>::decode(input)?;
            let (asleep, (damage, user_data)) = <(bool, (f64, u64))>::decode(input)?;
            body.check(id.index(), waters.liquids.len())?;
            hull.as_ref().map_or_else(|| body.check_upright(), |hull| hull.check(&body))?;
            swimmer.map_or(Ok(()), |swimmer| swimmer.check(waters.liquids.len()))?;
            let hosted = hull.as_ref().is_some_and(|hull| hull.hosting.is_some());
            let may_sleep = !hosted && swimmer.is_none();
            let sound = may_sleep || !asleep && hosted == hull.is_some();
            require(sound && (0.0..1e300).contains(&damage), "an entity in an impossible state")?;
            found.push((Actor { body, hull, swimmer, asleep: None }, asleep, damage, user_data));
            at_most("entities", found.len(), limits::ENTITIES)?;
            Ok(Place::Sleeper(0).into())
        })?;
        let names = Names::decode(input)?;
        require(names.indices().all(|index| places.has(index)), "the name of a missing entity")?;
        let mut entities = Self { places, names: Arc::new(names), ..Self::default() };
        for (actor, asleep, damage, user_data) in found {
            let index = actor.body.traits.index;
            entities.note_burning(&actor.body, waters);
            entities.harm.add(index, damage);
            entities.set_user_data(index, user_data);
            entities.admit(actor);
            if asleep {
                entities.put_to_sleep(index);
            }
        }
        Ok(entities)
    }
}
