//! Spawning, changing and despawning entities.

use super::{World, environment};
use crate::entity::def::ranges::{MOST_SPIN, check_angular_drag, check_material, check_turning};
use crate::entity::state::{Entity, HullShape, Turning};
use crate::error::{each_within, ensure, in_world};
use crate::math::Xy;
use crate::simd::{FETCHED_AT_ONCE, Lanes};
use crate::{
    EntityDef, EntityId, Error, Event, EventKind, LiquidId, Result, SwimInput, SwimmerDef, limits,
};

/// One change to an entity. Each wakes it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum EntityEdit {
    /// Moves it to this position, in px, without touching what lies between.
    Teleport([f32; 2]),
    /// Sets its velocity, in px/s.
    Velocity([f32; 2]),
    /// Adds momentum, in mass times px/s, where a px² of water has a mass of 1.
    Impulse([f32; 2]),
    /// An impulse that turns a hull too.
    ImpulseAt {
        /// As for [`Impulse`](Self::Impulse).
        impulse: [f32; 2],
        /// Where in the world it strikes, in px.
        point: [f32; 2],
    },
    /// Sets how a hull lies and turns.
    Turn {
        /// In radians, clockwise on screen.
        angle: f32,
        /// In radians a second.
        spin: f32,
    },
    /// Sets [`EntityDef::drag`].
    Drag(f32),
    /// Sets a hull's [`EntityDef::angular_drag`].
    AngularDrag(f32),
    /// Sets [`EntityDef::buoyancy`].
    Buoyancy(f32),
    /// Sets [`EntityDef::layers`].
    Layers(u32),
    /// Sets [`EntityDef::user_data`].
    UserData(u64),
    /// Steers a swimmer.
    Steer(SwimInput),
    /// Changes how a swimmer swims.
    Swimmer(SwimmerDef),
}

impl World {
    /// Adds an entity. If it is in liquid it Enters on the next step, and if it is in a solid it
    /// is moved out.
    ///
    /// # Errors
    /// If a value is out of range, a polygon is not convex, or the name is taken.
    pub fn spawn(&mut self, def: EntityDef) -> Result<EntityId> {
        self.state.entities.spawn(def, &environment!(self))
    }

    /// Removes an entity. The next step delivers an Exit for each liquid that it was in.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn despawn(&mut self, id: EntityId) -> Result<()> {
        let Entity { body, tags, .. } = self.state.entities.despawn(id)?;
        let (tick, pool, position) = (self.state.tick + 1, tags.pool, body.centre());
        let exit = |liquid| Event {
            tick,
            kind: EventKind::Exit,
            entity: Some(id),
            pool,
            liquid,
            position,
        };
        self.state.pending.extend(LiquidId::each_in(tags.inside).map(exit));
        Ok(())
    }

    /// Changes one entity.
    ///
    /// # Errors
    /// If the id is stale, a value is out of range, or the edit is for another kind of entity.
    pub fn edit(&mut self, id: EntityId, edit: EntityEdit) -> Result<()> {
        self.check_edit(id, edit)?;
        self.apply_edit(id.index(), edit);
        Ok(())
    }

    /// Changes many entities in order, or none.
    ///
    /// # Errors
    /// [`Error::Entity`], naming the first whose edit would be refused.
    pub fn edit_all(&mut self, edits: &[(EntityId, EntityEdit)]) -> Result<()> {
        edits.iter().try_for_each(|&(id, edit)| {
            self.check_edit(id, edit).map_err(|cause| self.blame(id, cause))
        })?;
        for edits in edits.chunks(FETCHED_AT_ONCE) {
            if self.state.pools.is_large() {
                edits.iter().for_each(|(id, _)| self.state.entities.fetch(id.index()));
            }
            edits.iter().for_each(|&(id, edit)| self.apply_edit(id.index(), edit));
        }
        Ok(())
    }

    pub(super) fn blame(&self, entity: EntityId, cause: Error) -> Error {
        let name = self.entity(entity).ok().and_then(|entity| entity.name()).map(str::to_owned);
        Error::Entity { entity, name, cause: Box::new(cause) }
    }

    fn check_edit(&self, id: EntityId, edit: EntityEdit) -> Result<()> {
        let index = self.state.entities.index(id)?;
        let (entity, state) = (|| self.entity_at(index), || self.state.entities.entity(index));
        let pushed = |impulse: [f32; 2]| {
            let entity = entity();
            ensure(!entity.is_hosted(), "a hosted entity takes its impulses from the host")?;
            each_within("impulse", impulse, 2.0 * limits::SPEED * entity.mass())
        };
        let turns = || ensure(entity().shape.is_some(), "an upright entity cannot turn");
        let swims = || ensure(entity().swim_state().is_some(), "the entity is not a swimmer");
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
            EntityEdit::Layers(_) | EntityEdit::UserData(_) => Ok(()),
            EntityEdit::Steer(input) => swims().and(input.check()),
            EntityEdit::Swimmer(def) => swims().and(def.check()),
        }
    }

    fn apply_edit(&mut self, index: u32, edit: EntityEdit) {
        if let EntityEdit::UserData(data) = edit {
            self.state.entities.user_data.set(index, data);
        }
        let (tick_rate, half_second) = (self.state.def.tick_rate, self.environment().half_second());
        // The check has refused an edit of what the entity lacks.
        self.state.entities.edit(index, |entity, shape| match edit {
            EntityEdit::Teleport(position) => {
                entity.body.place_at(position);
                entity.body.motion.position =
                    entity.body.motion.position + entity.centre_offset(shape);
                entity.body.note_teleport(&entity.tags, half_second);
                entity.hosting.iter_mut().for_each(|hosting| hosting.swept = Xy::default());
            }
            EntityEdit::Velocity(velocity) => entity.body.motion.velocity = velocity.into(),
            EntityEdit::Impulse(impulse) => push(entity, shape, impulse, entity.body.centre()),
            EntityEdit::ImpulseAt { impulse, point } => push(entity, shape, impulse, point),
            EntityEdit::Turn { angle, spin } => {
                let position = entity.body.motion.position - entity.centre_offset(shape);
                entity.hull.iter_mut().for_each(|hull| {
                    hull.turning = Turning::new(angle, spin.only(hull.rotates > 0.0))
                });
                entity.body.motion.position = position + entity.centre_offset(shape);
            }
            EntityEdit::AngularDrag(drag) => {
                entity.hull.iter_mut().for_each(|hull| hull.angular_drag = drag)
            }
            EntityEdit::Drag(drag) => entity.coupling.drag = drag,
            EntityEdit::Buoyancy(buoyancy) => entity.coupling.buoyancy = buoyancy,
            EntityEdit::Layers(layers) => entity.tags.layers = layers,
            EntityEdit::Steer(input) => {
                entity.swimmer.iter_mut().for_each(|swimmer| swimmer.steer(input))
            }
            EntityEdit::Swimmer(def) => {
                entity.swimmer.iter_mut().for_each(|swimmer| swimmer.set_def(def, tick_rate))
            }
            EntityEdit::UserData(_) => {}
        });
    }
}

fn push(entity: &mut Entity, shape: Option<&HullShape>, impulse: [f32; 2], point: [f32; 2]) {
    let (velocity, mass) = (<[f32; 2]>::from(entity.body.motion.velocity), entity.mass(shape));
    let pushed = [0, 1]
        .map(|axis| (velocity[axis] + impulse[axis] / mass).within(-limits::SPEED, limits::SPEED));
    entity.body.motion.velocity = pushed.into();
    if let Some((hull, shape)) = entity.hull.as_mut().filter(|hull| hull.rotates > 0.0).zip(shape) {
        let turn = (Xy::from(point) - entity.body.centre().into()).cross(impulse.into());
        hull.turning.spin =
            (hull.turning.spin + turn / shape.properties.inertia).within(-MOST_SPIN, MOST_SPIN);
    }
}
