//! Checking and making a game's changes to entities.

use super::Entities;
use super::layout::{BOUNDS, Class, Kind};
use crate::base::error::{each_within, ensure, in_world};
use crate::base::math::{Rect, Xy};
use crate::base::simd::{Lanes, prefetch};
use crate::base::{EntityId, Result, limits};
use crate::entity::def::EntityEdit;
use crate::entity::def::ranges::check_density;
use crate::entity::def::ranges::{check_angular_drag, check_material, check_turning};
use crate::entity::state::Restraint;
use crate::entity::state::{Entity, HullShape, Turning};
use std::sync::Arc;

impl Entities {
    pub fn check_edit(&self, id: EntityId, edit: EntityEdit) -> Result<()> {
        let index = self.index(id)?;
        let state = || self.entity(index);
        let pushed = |impulse: [f32; 2]| {
            ensure(state().hosting.is_none(), "a hosted entity takes its impulses from the host")?;
            each_within(
                "impulse",
                impulse,
                2.0 * limits::SPEED * state().mass(self.shapes.get(index)),
            )
        };
        let turns = || ensure(state().hull.is_some(), "an upright entity cannot turn");
        let swims = || ensure(state().swimmer.is_some(), "the entity is not a swimmer");
        let is_push = matches!(
            edit,
            EntityEdit::Velocity(_) | EntityEdit::Impulse(_) | EntityEdit::ImpulseAt { .. }
        );
        ensure(!(is_push && self.tags(index).is_fixed()), "a fixed entity cannot be pushed")?;
        let is_move = matches!(edit, EntityEdit::Teleport(_) | EntityEdit::Turn { .. });
        ensure(
            !(is_move && self.attached_to(index).is_some()),
            "it is attached to another entity: detach it first",
        )?;
        match edit {
            EntityEdit::Teleport(position) => in_world("position", position),
            EntityEdit::Velocity(velocity) => each_within("velocity", velocity, limits::SPEED),
            EntityEdit::Impulse(impulse) => pushed(impulse),
            EntityEdit::ImpulseAt { impulse, point } => {
                pushed(impulse).and(in_world("point", point))
            }
            EntityEdit::Turn { angle, spin } => turns().and(check_turning(angle, spin)),
            EntityEdit::AngularDrag(drag) => turns().and(check_angular_drag(drag)),
            EntityEdit::Drag(drag) => {
                check_material(state().body.density, drag, state().coupling.buoyancy)
            }
            EntityEdit::Buoyancy(buoyancy) => {
                check_material(state().body.density, state().coupling.drag, buoyancy)
            }
            EntityEdit::Layers(_) | EntityEdit::UserData(_) | EntityEdit::DropThrough(_) => Ok(()),
            EntityEdit::Density(density) => {
                check_density(density)?;
                self.shapes
                    .get(index)
                    .map_or(Ok(()), |shape| HullShape::new(shape.parts.clone(), density).map(drop))
            }
            EntityEdit::Steer(input) => swims().and(input.check()),
            EntityEdit::Swimmer(def) => swims().and(def.check()),
        }
    }

    /// Wakes an entity and changes it. The edit has been checked.
    #[inline]
    pub fn edit(&mut self, index: u32, edit: EntityEdit, tick_rate: u32) {
        if let EntityEdit::UserData(data) = edit {
            self.user_data.set(index, data);
        }
        self.wake(index);
        if let (EntityEdit::Density(density), Some(shape)) = (edit, self.shapes.get(index)) {
            return HullShape::new(shape.parts.clone(), density)
                .into_iter()
                .for_each(|shape| self.reshape(index, shape));
        }
        let (bucket, row) = self.places[index].get();
        let bucket = &mut self.buckets[bucket];
        let mut entity = bucket.entity(row);
        let seen_as = |entity: &Entity| (entity.body.origin, entity.tags.layers, entity.drops());
        let (before, coupling) = (seen_as(&entity), entity.coupling);
        entity.body.motion.still_ticks = 0.0;
        apply(edit, &mut entity, self.shapes.get(index), tick_rate);
        if entity.coupling != coupling {
            let kind = Kind::of(&entity, self.shapes.get(index));
            if kind != bucket.class().kind {
                self.evict(index);
                return self.admit(&entity, Class::awake(kind, None, 0), None);
            }
        }
        bucket.set_entity(row, &entity);
        let mut row = bucket.pages.row_mut(row);
        if before != seen_as(&entity) || !row.get::<Rect>(BOUNDS).holds(entity.body.motion.position)
        {
            row.forget_context();
        }
    }

    /// Gives a hull the same parts with another weight. Its centre of mass may move, and its parts do not.
    fn reshape(&mut self, index: u32, shape: HullShape) {
        let (mut entity, kind) = self.evict(index);
        let shift =
            entity.centre_offset(Some(&shape)) - entity.centre_offset(self.shapes.get(index));
        let body = &mut entity.body;
        (body.density, body.half) = (shape.density, Xy::both(shape.radius));
        (body.motion.position, body.motion.still_ticks) = (body.motion.position + shift, 0.0);
        self.shapes.set(index, Some(Arc::new(shape)));
        self.admit(&entity, Class::awake(kind, None, 0), None);
    }

    /// Asks for what an edit reads to be brought into cache.
    #[inline]
    pub fn fetch(&self, index: u32) {
        let (bucket, row) = self.row_of(index);
        prefetch(&bucket.tags, row);
        bucket.pages.fetch(row, 0..BOUNDS);
    }
}

fn apply(edit: EntityEdit, entity: &mut Entity, shape: Option<&HullShape>, tick_rate: u32) {
    match edit {
        EntityEdit::Teleport(position) => {
            entity.body.place_at(position.into(), entity.centre_offset(shape));
            entity.body.note_teleport(&entity.tags, tick_rate);
            entity.tags.restraints.set(Restraint::Crushed, false);
            entity.hosting.iter_mut().for_each(|hosting| hosting.swept = Xy::default());
        }
        EntityEdit::Velocity(velocity) => entity.body.motion.velocity = velocity.into(),
        EntityEdit::Impulse(impulse) => push(entity, shape, impulse, entity.body.centre()),
        EntityEdit::ImpulseAt { impulse, point } => push(entity, shape, impulse, point),
        EntityEdit::Turn { angle, spin } => {
            let position = entity.body.motion.position - entity.centre_offset(shape);
            entity.hull.iter_mut().for_each(|hull| {
                hull.turning =
                    Turning::new(angle, spin.only(hull.rotates > 0.0 && !entity.tags.is_fixed()))
            });
            entity.body.motion.position = position + entity.centre_offset(shape);
        }
        EntityEdit::AngularDrag(drag) => {
            entity.hull.iter_mut().for_each(|hull| hull.angular_drag = drag)
        }
        EntityEdit::Drag(drag) => entity.coupling.drag = drag,
        EntityEdit::Buoyancy(buoyancy) => entity.coupling.buoyancy = buoyancy,
        EntityEdit::Layers(layers) => entity.tags.layers = layers,
        EntityEdit::DropThrough(drops) => entity.tags.drops = drops,
        EntityEdit::Steer(input) => {
            entity.swimmer.iter_mut().for_each(|swimmer| swimmer.steer(input))
        }
        EntityEdit::Swimmer(def) => {
            entity.swimmer.iter_mut().for_each(|swimmer| swimmer.set_def(def, tick_rate))
        }
        EntityEdit::Density(density) => entity.body.density = density,
        EntityEdit::UserData(_) => {}
    }
}

fn push(entity: &mut Entity, shape: Option<&HullShape>, impulse: [f32; 2], point: [f32; 2]) {
    let (velocity, mass) = (<[f32; 2]>::from(entity.body.motion.velocity), entity.mass(shape));
    let pushed = [0, 1]
        .map(|axis| (velocity[axis] + impulse[axis] / mass).within(-limits::SPEED, limits::SPEED));
    entity.body.motion.velocity = pushed.into();
    if let Some((hull, shape)) = entity.hull.as_mut().filter(|hull| hull.rotates > 0.0).zip(shape) {
        let turn = (Xy::from(point) - entity.body.centre().into()).cross(impulse.into());
        hull.turning.spin = (hull.turning.spin + turn / shape.properties.inertia)
            .within(-limits::SPIN, limits::SPIN);
    }
}
