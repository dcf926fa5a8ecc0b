//! Entities as bytes, in id order and without their contexts, so that where they are kept never shows.

use super::layout::{Class, Kind};
use super::place::Place;
use super::saved::Saved;
use super::{Entities, format_1};
use crate::base::codec::{Decode, Decoder, Encode, Encoder};
use crate::base::encoder::Label;
use crate::base::error::check_count;
use crate::base::math::UNITS;
use crate::base::names::Names;
use crate::base::table::Table;
use crate::base::{EntityId, Result, limits};
use crate::entity::context::Environment;
use crate::entity::state::Entity;

impl Entities {
    pub fn encode(&self, out: &mut impl Encoder) {
        self.places.encode_with(out, |index, _, out| {
            let entity @ Entity { body, coupling, tags, hull, hosting, swimmer, load } =
                self.entity(index);
            let shape = self.shapes.get(index);
            let position = || body.motion.position - entity.centre_offset(shape);
            let along = |origin: i32, px: f32| f64::from(origin) / f64::from(UNITS) + f64::from(px);
            out.nest(Label::Field("position"), |out| {
                out.derived("x", || along(body.origin.x, position().x));
                out.derived("y", || along(body.origin.y, position().y));
            });
            body.encode(out);
            coupling.encode(out);
            tags.encode(out);
            out.field("hull", &hull);
            out.field("hosting", &hosting);
            shape.iter().for_each(|shape| shape.encode(out));
            out.field("is_vessel", &load.is_some());
            out.optional("swimmer", swimmer, |swimmer, out| swimmer.encode(out));
            out.field("is_asleep", &self.is_asleep(index));
            out.field("damage", &self.damage.value(index));
            out.field("user_data", &self.user_data.value(index));
        });
        self.names.encode::<EntityId>(out);
        self.encode_bearings(out);
    }

    pub fn decode(input: &mut Decoder, environment: &Environment) -> Result<Self> {
        let mut found = Vec::new();
        let places = Table::decode_with(input, |id: EntityId, input| {
            let saved = match input.format {
                1 => format_1::entity(input, environment)?,
                _ => Saved::decode(input, environment)?,
            };
            saved.check(id.index(), environment.fluid.liquids.len())?;
            found.push(saved);
            check_count("entities", found.len(), limits::ENTITIES)?;
            Ok(Place::UNSET)
        })?;
        let names = Names::decode(input)?.within(&places)?;
        let mut entities = Self { places, names, ..Self::default() };
        for Saved { entity, shape, is_asleep, damage, user_data } in found {
            let asleep = Class::asleep(Kind::of(&entity, shape.as_deref()));
            entities.keep_apart(&entity, shape, user_data);
            entities.note_burning(&entity.tags, &environment.fluid);
            entities.damage.set(entity.tags.index, damage);
            if is_asleep {
                entities.admit(&entity, asleep, None)
            } else {
                entities.admit_awake(&entity, environment)
            }
        }
        entities.decode_bearings(input)?;
        Ok(entities)
    }
}
