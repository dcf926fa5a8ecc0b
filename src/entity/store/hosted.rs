//! Poses in and forces out. Every hosted entity has both on every tick, so these touch only the
//! fields that they must.

use super::Entities;
use super::layout::{BODY, POSITION, VELOCITY, flag};
use crate::entity::state::{Body, Hosting, Lift, Motion, ROAM, Swimmer, Turning};
use crate::math::Xy;
use crate::{EntityId, Result};

impl Entities {
    /// # Errors
    /// If the id is stale.
    #[inline]
    pub fn is_hosted(&self, id: EntityId) -> Result<bool> {
        self.index(id).map(|index| self.hosted.contains(index))
    }

    /// `position` is in the world. With `half_second` it is a teleport, and else it is swept.
    #[inline]
    pub fn set_pose(
        &mut self,
        index: u32,
        [position, velocity]: [Xy; 2],
        turning: Turning,
        half_second: Option<u16>,
    ) {
        let (bucket, at) = self.places[index].get();
        let bucket = &mut self.buckets[bucket];
        let (layout, mut row) = (&bucket.layout, bucket.pages.row_mut(at));
        let mut body: Body = row.get(BODY);
        let shape = row.has(flag::OFF_CENTRE).then(|| self.shapes.get(index)).flatten();
        let offset = shape.map_or(Xy::default(), |shape| shape.centre_at(turning.angle));
        let near = position - body.origin.px() + offset;
        let swept = row.get::<Xy>(layout.hosting) + (near - body.motion.position);
        if half_second.is_some() || near.extent() > ROAM {
            body.place_at(position);
            body.motion =
                Motion { position: body.motion.position + offset, velocity, ..body.motion };
            half_second.iter().for_each(|&wait| body.note_teleport(&bucket.tags[at], wait));
            row.set(BODY, body);
            row.forget_context();
        } else {
            row.set(POSITION, near);
            row.set(VELOCITY, velocity);
        }
        row.set(layout.hosting, if half_second.is_some() { Xy::default() } else { swept });
        row.set(layout.hull, turning);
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
