//! Entities as bytes, in id order and without their contexts, so that where they are kept never shows.

use std::sync::Arc;

use super::layout::{Class, Kind};
use super::place::Place;
use super::saved::Saved;
use super::{Entities, format_1};
use crate::codec::{Codec, Decoder, require};
use crate::entity::context::Environment;
use crate::entity::state::Entity;
use crate::error::at_most;
use crate::names::Names;
use crate::table::Table;
use crate::{EntityId, Result, limits};

impl Entities {
    pub fn encode(&self, out: &mut Vec<u8>) {
        self.places.encode_with(out, |index, _, out| {
            let Entity { body, coupling, tags, hull, hosting, swimmer } = self.entity(index);
            (((body, coupling), tags), (hull, hosting)).encode(out);
            self.shapes.get(index).iter().for_each(|shape| shape.encode(out));
            swimmer.is_some().encode(out);
            swimmer.iter().for_each(|swimmer| swimmer.encode(out));
            (self.is_asleep(index), (self.damage.value(index), self.user_data.value(index)))
                .encode(out);
        });
        self.names.encode(out);
    }

    /// `admit_awake` finds a row for each that is not asleep.
    pub(in crate::entity) fn decode_with(
        input: &mut Decoder<'_>,
        environment: &Environment<'_>,
        admit_awake: impl Fn(&mut Self, &Entity),
    ) -> Result<Self> {
        let mut found = Vec::new();
        let places = Table::decode_with(input, |id: EntityId, input| {
            let saved = match input.format {
                1 => format_1::entity(input, environment)?,
                _ => Saved::decode(input, environment)?,
            };
            saved.check(id.index(), environment.waters.liquids.len())?;
            found.push(saved);
            at_most("entities", found.len(), limits::ENTITIES)?;
            Ok(Place::UNSET)
        })?;
        let names = Names::decode(input)?;
        require(names.indices().all(|index| places.has(index)), "the name of a missing entity")?;
        let mut entities = Self { places, names: Arc::new(names), ..Self::default() };
        for Saved { entity, shape, is_asleep, damage, user_data } in found {
            let asleep = Class::asleep(Kind::of(&entity, shape.as_deref()));
            entities.keep_apart(&entity, shape, user_data);
            entities.note_burning(&entity.tags, &environment.waters);
            entities.damage.set(entity.tags.index, damage);
            if is_asleep {
                entities.admit(&entity, asleep, None)
            } else {
                admit_awake(&mut entities, &entity)
            }
        }
        Ok(entities)
    }
}
