//! Lanes for upright bodies that are near a fall or a sheet.
//!
//! Lanes step them as if it were not there. A stream acts only on where a body ends its tick, so it is applied
//! afterwards. A row for which it would change more than a velocity is put back, and left to be stepped alone.

use super::lanes::{self, Inputs, Rows};
use super::tally::Tally;
use crate::entity::context::Environment;
use crate::entity::physics::contact::Contacts;
use crate::entity::physics::soak;
use crate::entity::state::Entity;
use crate::entity::store::bucket::Bucket;

/// Returns the rows that it has left as they were. `before` is scratch.
pub(super) fn step(
    bucket: &mut Bucket,
    inputs: &Inputs,
    (contacts, before): (&mut Contacts, &mut Vec<Entity>),
    tally: &mut Tally,
) -> Rows {
    before.extend((0..bucket.len()).map(|row| bucket.entity(row)));
    let mut left = lanes::step(bucket, &inputs.without_sleep(), contacts, tally);
    for (row, entity) in before.drain(..).enumerate() {
        if !left.has(row) && !soak_quietly(bucket, row, inputs.environment) {
            bucket.set_entity(row, &entity);
            left.add(row);
        }
    }
    left
}

/// Returns false if the body may now sleep, or if a stream bears on its triggers.
fn soak_quietly(bucket: &mut Bucket, row: usize, environment: &Environment) -> bool {
    let (body, tags) = (bucket.body(row), bucket.tags[row]);
    let found = soak::soaking(body.origin, body.rect(), tags.layers, environment);
    if found.liquids == 0 {
        let is_still = body.motion.still_ticks >= environment.half_second();
        return found.is_near || !(environment.may_sleep && is_still);
    }
    let has_touched_their_pools =
        found.liquids & !tags.inside == 0 && body.motion.clear_ticks == 0.0;
    if has_touched_their_pools {
        let mut entity = bucket.entity(row);
        soak::push(&mut entity, None, &found, environment);
        bucket.set_entity(row, &entity);
    }
    has_touched_their_pools
}
