//! Giving an entity a context, and the row that goes with it.

use crate::base::math::{Origin, Rect, Xy};
use crate::entity::context::{ContextSearch, Environment, SlabSlot};
use crate::entity::state::{Entity, HullShape, Tags};
use crate::entity::store::bucket::Bucket;
use crate::entity::store::layout::{BOUNDS, Class, FieldsMut, Layout, Mark, flag};
use crate::entity::store::place::{Moves, column_group};
use crate::fluid::nearby::Piece;
use crate::fluid::pool::Pool;
use crate::fluid::surface::Fluid;

/// An entity that found no context looks again on one tick in this many.
const RETRY_TICKS: u64 = 16;
const NUDGE: f32 = 1.0 / 64.0;

/// An entity that has been stepped alone, with its shape.
pub(super) struct Stepped<'a> {
    pub entity: &'a Entity,
    pub shape: Option<&'a HullShape>,
    /// As its tick began.
    pub origin: Origin,
    /// As it ended.
    pub touching: &'a [Piece],
}

impl Stepped<'_> {
    /// Writes it back to its `row`, or sends it to another class if its new context calls for that.
    pub fn put_back(
        &self,
        (bucket, row): (&mut Bucket, usize),
        environment: &Environment,
        search: &mut ContextSearch,
        moves: &mut Moves,
    ) {
        let (entity, fluid, class) = (self.entity, &environment.fluid, bucket.class());
        bucket.set_entity(row, entity);
        let (layout, mut fields) = (&bucket.layout, bucket.pages.row_mut(row));
        if self.is_staying(&fields, environment) {
            return mark(&mut fields, layout, &entity.tags, self.touching, fluid);
        }
        let turn = fluid.tick.wrapping_add(entity.tags.index.into());
        let looks = !fields.has(flag::IS_CROWDED) || turn.is_multiple_of(RETRY_TICKS);
        let Some(context) = looks.then(|| search.find(entity, environment)).flatten() else {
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
        mark(&mut fields, &layout, &entity.tags, self.touching, fluid);
    }

    /// Whether its context will serve for another two ticks.
    fn is_staying(&self, row: &FieldsMut, environment: &Environment) -> bool {
        let (body, bounds) = (&self.entity.body, row.get::<Rect>(BOUNDS));
        let soon = body.motion.position + body.motion.velocity * (2.0 * environment.step.dt);
        row.has(flag::HAS_CONTEXT)
            && !row.has(flag::OVERHANGS)
            && !self.entity.tags.restraints.any()
            && body.origin == self.origin
            && bounds.holds(body.motion.position)
            && row.keeps_within(soon)
            // One that a solid has stopped may be pressed against it.
            && [-NUDGE, NUDGE].iter().all(|&px| row.keeps_within(body.motion.position + Xy::both(px)))
    }
}

/// Marks the slabs of an entity that is `touching` these pieces.
fn mark(row: &mut FieldsMut, layout: &Layout, tags: &Tags, touching: &[Piece], fluid: &Fluid) {
    let liquid_of =
        |pool: &Pool| if pool.settings.triggers { pool.settings.liquid.bit() } else { 0 };
    let pools = &fluid.pools.table;
    let own =
        if tags.inside == 0 { 0 } else { pools.get(tags.pool).map_or(0, liquid_of) & tags.inside };
    let (mut marks, mut liquids) = (0, own);
    for slab in 0..layout.class.slabs.into() {
        let Some(pool) = row.get::<SlabSlot>(Layout::slab(slab)).pool() else { break };
        let bounds = layout.bounds(&row.borrowed(), slab, layout.class.is_spanned);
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
        marks |= mark.at(slab);
    }
    let switches = [
        (marks, true),
        (flag::IS_QUIET, liquids == tags.inside && (marks == 0 || !row.has(flag::OVERHANGS))),
        (flag::IS_INSIDE, tags.inside != 0),
    ];
    row.set_flags(!flag::MARKS, switches);
}
