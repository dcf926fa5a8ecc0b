//! Edits that a world makes to itself, at set ticks.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::free::checked_amount;

use crate::base::codec::{Decoder, Encoder};
use crate::base::encoder::Label;
use crate::base::error::{each_within, in_range, invalid};
use crate::base::math::IRect;
use crate::base::{Result, limits};
use crate::world::World;
use crate::world::def::Edit;
use crate::world::record::recorded;

/// By tick. A step only reads it, so it may hold some whose tick has passed.
#[derive(Debug, Clone, Default)]
pub(in crate::world) struct Schedule(Arc<BTreeMap<u64, Vec<Edit>>>);

impl Schedule {
    /// What it is called among differences.
    pub const FIELD: &str = "schedule";

    /// Those from tick `now` on.
    pub fn encode(&self, now: u64, out: &mut impl Encoder) {
        out.count(self.0.range(now..).count());
        out.nest(Label::Field(Self::FIELD), |out| {
            out.entries(self.0.range(now..), |(tick, edits), out| {
                out.field("tick", tick);
                out.field("edits", edits);
            })
        });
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
        recorded!(self.schedule(tick, edit));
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
            Edit::Dig { position, size } | Edit::Fill { position, size } => {
                IRect::checked(position, size).map(drop)
            }
            Edit::Pour { point, liquid, volume } => {
                self.liquid(liquid).and(checked_amount(point, volume)).map(drop)
            }
            Edit::Scoop { point, volume } => checked_amount(point, volume).map(drop),
            Edit::Attach { cargo, carrier } => self.state.entities.check_attachment(cargo, carrier),
            Edit::Detach(cargo) => self.entity(cargo).map(drop),
        }
    }

    pub(in crate::world) fn make_scheduled_edits(&mut self) {
        let now = self.tick();
        if self.state.schedule.0.contains_key(&now) {
            self.state.schedule.clone().0[&now].iter().for_each(|&edit| _ = self.make(edit));
        }
    }

    /// Makes those of this tick ahead of its step, and returns them.
    pub(in crate::world) fn make_scheduled_edits_early(&mut self) -> Vec<Edit> {
        let now = self.tick();
        if !self.state.schedule.0.contains_key(&now) {
            return Vec::new();
        }
        self.make_scheduled_edits();
        Arc::make_mut(&mut self.state.schedule.0).remove(&now).unwrap_or_default()
    }

    pub(crate) fn make(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Entity(id, edit) => self.edit(id, edit),
            Edit::SolidVelocity(id, velocity) => self.set_solid_velocity(id, velocity),
            Edit::LinkOpen(id, open) => self.set_link(id, self.link(id)?.open(open)),
            Edit::SourceEnabled(id, on) => self.set_source(id, self.source(id)?.enabled(on)),
            Edit::Dig { position, size } => self.dig(position, size),
            Edit::Fill { position, size } => self.fill(position, size).map(drop),
            Edit::Pour { point, liquid, volume } => self.pour(point, liquid, volume).map(drop),
            Edit::Scoop { point, volume } => self.scoop(point, volume).map(drop),
            Edit::Attach { cargo, carrier } => self.attach(cargo, carrier),
            Edit::Detach(cargo) => self.detach(cargo),
        }
    }
}
