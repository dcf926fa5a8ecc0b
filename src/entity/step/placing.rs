//! Giving an entity a context, and the row that goes with it.

use super::workspace::{Workspace, with_workspace};
use crate::codec::Decoder;
use crate::entity::context::{Context, Environment, RoomSlot};
use crate::entity::def::EntityDef;
use crate::entity::state::{Entity, HullShape, Tags};
use crate::entity::store::Entities;
use crate::entity::store::bucket::Bucket;
use crate::entity::store::layout::{BOUNDS, Class, FieldsMut, Kind, Layout, Mark, flag};
use crate::entity::store::place::Moves;
use crate::math::{Origin, Rect, Xy};
use crate::pool::{Piece, Pool, Waters};
use crate::{EntityId, Result};

/// A group is 2¹⁴ columns: 64 KB of heights.
pub(super) const COLUMN_GROUP_SHIFT: u32 = 14;
/// An entity that found no context looks again on one tick in this many.
const RETRY_TICKS: u64 = 16;
const NUDGE: f32 = 1.0 / 64.0;

impl Entities {
    pub fn spawn(&mut self, def: EntityDef, environment: &Environment<'_>) -> Result<EntityId> {
        let entity = self.register(def, environment.tick_rate)?;
        self.admit_awake(&entity, environment);
        Ok(self.id_at(entity.tags.index))
    }

    pub fn decode(input: &mut Decoder<'_>, environment: &Environment<'_>) -> Result<Self> {
        Self::decode_with(input, environment, |entities, entity| {
            entities.admit_awake(entity, environment)
        })
    }

    /// With its context at once, or a crowd would all pass through the first buckets and leave them
    /// oversized.
    fn admit_awake(&mut self, entity: &Entity, environment: &Environment<'_>) {
        let kind = Kind::of(entity, self.shapes.get(entity.tags.index));
        with_workspace(|workspace| {
            let context = workspace.survey.find(entity, environment);
            let group = context.and_then(|context| column_group(entity, context, environment));
            self.admit(entity, Class::awake(kind, context, group.unwrap_or(0)), context);
        });
    }
}

/// The group of columns that an entity reads, if that matters. Hosted entities stay in the order of
/// their ids instead, which is that of their poses and forces.
fn column_group(entity: &Entity, context: &Context, environment: &Environment<'_>) -> Option<u32> {
    let first =
        context.rooms.first().filter(|_| environment.is_large && entity.hosting.is_none())?;
    let columns = environment.waters.pools.reading(first.1).0.columns;
    let column = columns.locate(entity.body.origin.x, entity.body.motion.position.x).index;
    (column != 0).then_some(column as u32 >> COLUMN_GROUP_SHIFT)
}

/// An entity that has been stepped alone, with its shape.
pub(super) struct Stepped<'a> {
    pub entity: &'a Entity,
    pub shape: Option<&'a HullShape>,
    /// As its tick began.
    pub origin: Origin,
}

impl Stepped<'_> {
    /// Writes it back to its `row`, or sends it to another class if its new context calls for that.
    pub fn put_back(
        &self,
        (bucket, row): (&mut Bucket, usize),
        environment: &Environment<'_>,
        workspace: &mut Workspace,
        moves: &mut Moves,
    ) {
        let (entity, waters, class) = (self.entity, &environment.waters, bucket.class());
        bucket.set_entity(row, entity);
        let (layout, mut fields) = (&bucket.layout, bucket.pages.row_mut(row));
        if self.is_staying(&fields, environment) {
            return mark(&mut fields, layout, &entity.tags, &workspace.touching, waters);
        }
        let turn = waters.tick.wrapping_add(entity.tags.index.into());
        let looks = !fields.has(flag::IS_CROWDED) || turn.is_multiple_of(RETRY_TICKS);
        let Some(context) = looks.then(|| workspace.survey.find(entity, environment)).flatten()
        else {
            // One that has just left its box may only be on an edge, and past it by the next tick.
            let is_crowded = !fields.has(flag::HAS_CONTEXT);
            return fields.set_flags(flag::OF_SHAPE, [(flag::IS_CROWDED, is_crowded)]);
        };
        let group = column_group(entity, context, environment).unwrap_or(class.column_group);
        let wanted = Class::awake(class.kind, Some(context), group);
        let mut layout = *layout;
        if wanted != class {
            layout = Layout::new(wanted);
            fields = moves.send(row, &layout, entity.tags);
            layout.set_new(&mut fields, entity, self.shape);
        }
        layout.set_context(&mut fields, context);
        mark(&mut fields, &layout, &entity.tags, &workspace.touching, waters);
    }

    /// Whether its context will serve for another two ticks.
    fn is_staying(&self, row: &FieldsMut<'_>, environment: &Environment<'_>) -> bool {
        let (body, bounds) = (&self.entity.body, row.get::<Rect>(BOUNDS));
        let soon = body.motion.position + body.motion.velocity * (2.0 * environment.step.dt);
        row.has(flag::HAS_CONTEXT)
            && !row.has(flag::OVERHANGS)
            && body.origin == self.origin
            && bounds.holds(body.motion.position)
            && row.keeps_within(soon)
            // One that a solid has stopped may be pressed against it.
            && [-NUDGE, NUDGE].iter().all(|&px| row.keeps_within(body.motion.position + Xy::both(px)))
    }
}

/// Marks the rooms of an entity that is `touching` these pieces.
fn mark(
    row: &mut FieldsMut<'_>,
    layout: &Layout,
    tags: &Tags,
    touching: &[Piece],
    waters: &Waters<'_>,
) {
    let liquid_of =
        |pool: &Pool| if pool.settings.triggers { pool.settings.liquid.bit() } else { 0 };
    let pools = &waters.pools.table;
    let own =
        if tags.inside == 0 { 0 } else { pools.get(tags.pool).map_or(0, liquid_of) & tags.inside };
    let (mut marks, mut liquids) = (0, own);
    for room in 0..layout.class.rooms.into() {
        let Some(pool) = row.get::<RoomSlot>(Layout::room(room)).pool() else { break };
        let bounds = layout.bounds(&row.borrowed(), room, layout.class.is_spanned);
        let is_it = |piece: &Piece| {
            (piece.pool, piece.rect.bottom) == (pool, bounds.bottom)
                && (bounds.left..bounds.right).contains(&piece.rect.left)
        };
        let liquid = liquid_of(&pools[pool]);
        let mark = match liquid & own != 0 {
            true if pool == tags.pool.index() => Mark::Own,
            true => Mark::Known,
            false if touching.iter().any(is_it) => Mark::Pinned,
            false => Mark::Foreign,
        };
        liquids |= if mark == Mark::Pinned { liquid } else { 0 };
        marks |= mark.at(room);
    }
    let switches = [
        (marks, true),
        (flag::IS_QUIET, liquids == tags.inside && (marks == 0 || !row.has(flag::OVERHANGS))),
        (flag::IS_INSIDE, tags.inside != 0),
    ];
    row.set_flags(!flag::MARKS, switches);
}
