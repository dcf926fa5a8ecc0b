//! Poses in and forces out. Every hosted entity has both on every tick, so these touch only the
//! fields that they must.

use super::Entities;
use super::bucket::Bucket;
use super::layout::{BODY, FieldsMut, POSITION, VELOCITY, flag};
use crate::base::math::Xy;
use crate::base::{EntityId, Result};
use crate::entity::state::{Body, Hosting, Lift, ROAM, Swimmer, Tags, Turning};

impl Entities {
    /// # Errors
    /// If the id is stale.
    #[inline]
    pub fn is_hosted(&self, id: EntityId) -> Result<bool> {
        self.index(id).map(|index| self.hosted.contains(index))
    }

    /// `position` is in the world. With `teleport`, which is the tick rate, it jumps there, and else it is swept.
    #[cfg_attr(optimised, inline(always))]
    pub fn set_pose(
        &mut self,
        index: u32,
        [position, velocity]: [Xy; 2],
        turning: Turning,
        teleport: Option<u32>,
    ) {
        let (bucket, at) = self.places[index].get();
        let Bucket { layout, pages, tags, .. } = &mut self.buckets[bucket];
        let mut row = pages.row_mut(at);
        let Body { motion, origin, .. } = row.get(BODY);
        let shape = row.has(flag::OFF_CENTRE).then(|| self.shapes.get(index)).flatten();
        let offset = shape.map_or(Xy::default(), |shape| shape.centre_at(turning.angle));
        let near = position - origin.px() + offset;
        let swept = row.get::<Xy>(layout.hosting) + (near - motion.position);
        row.set(POSITION, near);
        row.set(VELOCITY, velocity);
        row.set(layout.hosting, if teleport.is_some() { Xy::default() } else { swept });
        row.set(layout.hull, turning);
        if teleport.is_some() || near.extent() > ROAM {
            relocate(row, &tags[at], [position, offset], teleport);
        }
    }

    /// Each hosted entity's index, with what the last tick found, in id order.
    #[inline]
    pub fn lifts(&self) -> impl Iterator<Item = (u32, Lift, Option<Swimmer>)> {
        self.hosted.iter().map(|index| {
            let (bucket, row) = self.row_of(index);
            let (layout, row) = (&bucket.layout, bucket.pages.row(row));
            let swimmer = layout.class.kind.is_swimmer.then(|| row.get(layout.swimmer));
            (index, row.get::<Hosting>(layout.hosting).lift, swimmer)
        })
    }
}

/// Gives a row a new origin at `position`, with its centre of mass `offset` from that.
#[cold]
fn relocate(
    mut row: FieldsMut<'_>,
    tags: &Tags,
    [position, offset]: [Xy; 2],
    teleport: Option<u32>,
) {
    let mut body: Body = row.get(BODY);
    body.place_at(position, offset);
    teleport.iter().for_each(|&tick_rate| body.note_teleport(tags, tick_rate));
    row.set(BODY, body);
    row.forget_context();
}
