//! Spawning, changing and despawning entities.

use glam::Vec2;

use super::{World, conditions};
use crate::entity::{Body, Hull, MOST_SPIN, check_angular_drag, check_material, check_turning};
use crate::error::{each_within, ensure, in_world};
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
        self.state.entities.spawn(def, &conditions!(self), &mut self.buffers.edit)
    }

    /// Removes an entity. The next step delivers an Exit for each liquid that it was in.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn despawn(&mut self, id: EntityId) -> Result<()> {
        let body = self.state.entities.despawn(id)?;
        let (tick, pool, position) = (self.state.tick + 1, body.traits.pool, body.centre());
        let exit = |liquid| Event {
            tick,
            kind: EventKind::Exit,
            entity: Some(id),
            pool,
            liquid,
            position,
        };
        self.state.pending.extend(LiquidId::each_in(body.traits.inside).map(exit));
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
                edits.iter().for_each(|(id, _)| self.state.entities.fetch_body(id.index()));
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
        let (entity, traits) =
            (|| self.entity_at(index), || self.state.entities.body(index).traits);
        let pushed = |impulse: [f32; 2]| {
            let entity = entity();
            ensure(!entity.is_hosted(), "a hosted entity takes its impulses from the host")?;
            each_within("impulse", impulse, 2.0 * limits::SPEED * entity.mass())
        };
        let turns = || ensure(entity().hull.is_some(), "an upright entity cannot turn");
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
            EntityEdit::Drag(drag) => check_material(traits().density, drag, traits().buoyancy),
            EntityEdit::Buoyancy(buoyancy) => {
                check_material(traits().density, traits().drag, buoyancy)
            }
            EntityEdit::Layers(_) | EntityEdit::UserData(_) => Ok(()),
            EntityEdit::Steer(input) => swims().and(input.check()),
            EntityEdit::Swimmer(def) => swims().and(def.check()),
        }
    }

    fn apply_edit(&mut self, index: u32, edit: EntityEdit) {
        if let EntityEdit::UserData(data) = edit {
            self.state.entities.set_user_data(index, data);
        }
        let conditions = conditions!(self);
        self.state.entities.edit(index, &conditions.waters, |body, hull, swimmer| {
            match (edit, hull, swimmer) {
                (EntityEdit::Teleport(position), hull, _) => {
                    let offset = hull.as_ref().map_or(Vec2::ZERO, |hull| hull.centre_offset());
                    teleport(body, position.into(), offset, conditions.half_second());
                    if let Some(hosting) = hull.and_then(|hull| hull.hosting.as_mut()) {
                        hosting.swept = Vec2::ZERO;
                    }
                }
                (EntityEdit::Velocity(velocity), ..) => body.motion.velocity = velocity.into(),
                (EntityEdit::Impulse(impulse), hull, _) => push(body, hull.as_deref(), impulse),
                (EntityEdit::ImpulseAt { impulse, point }, hull, _) => {
                    push(body, hull.as_deref(), impulse);
                    if let Some(hull) = hull.filter(|hull| hull.rotates) {
                        let arm = Vec2::from(point) - Vec2::from(body.centre());
                        let spin = hull.spin + arm.perp_dot(impulse.into()) / hull.shape.inertia;
                        hull.spin = spin.within(-MOST_SPIN, MOST_SPIN);
                    }
                }
                (EntityEdit::Turn { angle, spin }, Some(hull), _) => {
                    let offset = hull.centre_offset();
                    hull.turn_to(angle);
                    hull.spin = if hull.rotates { spin } else { 0.0 };
                    body.motion.position += hull.centre_offset() - offset;
                }
                (EntityEdit::AngularDrag(drag), Some(hull), _) => hull.angular_drag = drag,
                (EntityEdit::Drag(drag), ..) => body.traits.drag = drag,
                (EntityEdit::Buoyancy(buoyancy), ..) => body.traits.buoyancy = buoyancy,
                (EntityEdit::Layers(layers), ..) => body.traits.layers = layers,
                (EntityEdit::Steer(input), _, Some(swimmer)) => swimmer.input = input,
                (EntityEdit::Swimmer(def), _, Some(swimmer)) => swimmer.def = def,
                // The check has refused these.
                (EntityEdit::Turn { .. } | EntityEdit::AngularDrag(_), None, _) => {}
                (EntityEdit::Steer(_) | EntityEdit::Swimmer(_), _, None) => {}
                (EntityEdit::UserData(_), ..) => {}
            }
        });
    }
}

fn push(body: &mut Body, hull: Option<&Hull>, impulse: [f32; 2]) {
    let velocity = body.motion.velocity + Vec2::from(impulse) / body.mass(hull);
    body.motion.velocity = velocity.map(|speed| speed.within(-limits::SPEED, limits::SPEED));
}

/// A jump is no bob, so an Exit need not wait the usual half second.
pub(super) fn teleport(body: &mut Body, position: Vec2, centre_offset: Vec2, half_second: u16) {
    body.place_at(position);
    body.motion.position += centre_offset;
    body.traits.clear = if body.traits.inside == 0 { 0 } else { half_second };
}
