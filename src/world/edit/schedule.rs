//! Edits that a world makes to itself, at set ticks.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::free::checked_amount;
use crate::base::LiquidId;
use crate::base::codec::{Codec, Decoder};
use crate::base::error::{each_within, in_range, invalid};
use crate::base::math::IRect;
use crate::base::{EntityId, LinkId, Result, SolidId, SourceId, limits};
use crate::entity::def::EntityEdit;
use crate::world::World;

/// A change that can wait for its tick. See [`World::schedule`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// As [`World::edit`].
    Entity(EntityId, EntityEdit),
    /// As [`World::set_solid_velocity`].
    SolidVelocity(SolidId, [f32; 2]),
    /// Sets a link's [`open`](crate::LinkDef#structfield.open).
    LinkOpen(LinkId, f32),
    /// Switches a source on or off.
    SourceEnabled(SourceId, bool),
    /// As [`World::dig`].
    Dig([f32; 2], [f32; 2]),
    /// As [`World::fill`].
    Fill([f32; 2], [f32; 2]),
    /// As [`World::pour`].
    Pour([f32; 2], LiquidId, f64),
    /// As [`World::scoop`].
    Scoop([f32; 2], f64),
    /// As [`World::attach`].
    Attach(EntityId, EntityId),
    /// As [`World::detach`].
    Detach(EntityId),
}
codec!(enum Edit { 0 => Entity(id, edit), 1 => SolidVelocity(id, velocity), 2 => LinkOpen(id, open), 3 => SourceEnabled(id, on), 4 => Dig(position, size), 5 => Fill(position, size), 6 => Pour(point, liquid, volume), 7 => Scoop(point, volume), 8 => Attach(cargo, carrier), 9 => Detach(cargo) });

/// By tick. A step only reads it, so it may hold some whose tick has passed.
#[derive(Debug, Clone, Default)]
pub(in crate::world) struct Schedule(Arc<BTreeMap<u64, Vec<Edit>>>);

impl Schedule {
    /// Those from tick `now` on.
    pub fn encode(&self, now: u64, out: &mut Vec<u8>) {
        (self.0.range(now..).count() as u32).encode(out);
        for (tick, edits) in self.0.range(now..) {
            tick.encode(out);
            edits.encode(out);
        }
    }

    /// Each is checked when its tick comes.
    pub fn decode(input: &mut Decoder) -> Result<Self> {
        Ok(Self(Arc::new(input.since::<Vec<(u64, Vec<Edit>)>>(2)?.into_iter().collect())))
    }
}

impl World {
    /// Has the world make `edit` before the step that begins at `tick`, after those already set for then.
    /// Snapshots and saves keep it. It is passed over if what it names has been removed.
    ///
    /// # Errors
    /// If the tick has passed, or the edit would be refused now.
    pub fn schedule(&mut self, tick: u64, edit: Edit) -> Result<()> {
        let now = self.tick();
        if tick < now {
            return Err(invalid(format!("tick {tick} has passed: the world is at tick {now}")));
        }
        self.check_scheduled(edit)?;
        let edits = Arc::make_mut(&mut self.state.schedule.0);
        while let Some(past) = edits.first_entry().filter(|first| *first.key() < now) {
            past.remove();
        }
        edits.entry(tick).or_default().push(edit);
        Ok(())
    }

    pub(crate) fn check_scheduled(&self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Entity(id, edit) => self.state.entities.check_edit(id, edit),
            Edit::SolidVelocity(id, velocity) => {
                self.solid(id).and(each_within("velocity", velocity, limits::SPEED))
            }
            Edit::LinkOpen(id, open) => self.link(id).and(in_range("open", open, 0.0, 1.0)),
            Edit::SourceEnabled(id, _) => self.source(id).map(drop),
            Edit::Dig(position, size) | Edit::Fill(position, size) => {
                IRect::checked(position, size).map(drop)
            }
            Edit::Pour(point, liquid, volume) => {
                self.liquid(liquid).and(checked_amount(point, volume)).map(drop)
            }
            Edit::Scoop(point, volume) => checked_amount(point, volume).map(drop),
            Edit::Attach(cargo, carrier) => self.state.entities.check_attachment(cargo, carrier),
            Edit::Detach(cargo) => self.entity(cargo).map(drop),
        }
    }

    pub(in crate::world) fn make_scheduled_edits(&mut self) {
        let now = self.tick();
        if self.state.schedule.0.contains_key(&now) {
            self.state.schedule.clone().0[&now].iter().for_each(|&edit| _ = self.make(edit));
        }
    }

    fn make(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Entity(id, edit) => self.edit(id, edit),
            Edit::SolidVelocity(id, velocity) => self.set_solid_velocity(id, velocity),
            Edit::LinkOpen(id, open) => self.set_link(id, self.link(id)?.open(open)),
            Edit::SourceEnabled(id, on) => self.set_source(id, self.source(id)?.enabled(on)),
            Edit::Dig(position, size) => self.dig(position, size),
            Edit::Fill(position, size) => self.fill(position, size).map(drop),
            Edit::Pour(point, liquid, volume) => self.pour(point, liquid, volume).map(drop),
            Edit::Scoop(point, volume) => self.scoop(point, volume).map(drop),
            Edit::Attach(cargo, carrier) => self.attach(cargo, carrier),
            Edit::Detach(cargo) => self.detach(cargo),
        }
    }
}
