//! Finds a body's context: a box that its centre can move in, and all that it can meet from there.
//!
//! Slabs that the body is near go in slots, and the box is cut back from the rest. `ground` does the
//! same for solids. A larger box
//! lasts longer, and a smaller one has fewer slots to read on every tick.

use super::cut::{INSET, LOOK_AHEAD_SECONDS, SOON, cut};
use super::decks::concerns;
use super::environment::Environment;
use super::ground::{GroundSearch, HULL_CLEARANCE};
use super::obstacle::Obstacle;
use super::overlap::{OverlapResolver, OverlappingPools, PoolOverlap};
use crate::base::grid::Grid;
use crate::base::limits::RIPPLE_HEIGHT;
use crate::base::math::{IRect, Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::state::{Body, Entity, ROAM};
use crate::fluid::nearby::{FEW_PIECES, Nearby};
use crate::fluid::surface::Fluid;
use crate::terrain::Occupant;

/// A body with more slabs around it than this has no context, and is stepped alone.
pub(crate) const MOST_SLABS: usize = 10;

/// A box extends this many px up and half as far sideways. Unless the body is at rest, it goes
/// farther down, and on to where the body will be in a second or two.
const MARGIN: f32 = 48.0;
const RESTING_MARGIN: f32 = 16.0;
/// With less, a context is found sooner but more often, and nothing is gained.
const DROP: f32 = 256.0;
const FARTHEST_AHEAD: f32 = 512.0;

record! {
    pub(crate) struct SlabSlot {
        ceiling: L,
        floor: L,
        /// The bits of its pool's place among the readings.
        reading: L,
    }
}

impl SlabSlot {
    pub const EMPTY: Self = Self { ceiling: 0.0, floor: -1e9, reading: 0.0 };

    pub fn new(slab: Rect, pool: u32) -> Self {
        Self { ceiling: slab.top, floor: slab.bottom, reading: f32::from_bits(pool + 1) }
    }

    pub fn pool(&self) -> Option<u32> {
        self.reading.to_bits().checked_sub(1)
    }
}

/// The most that any of a body's slabs has to be read for, besides a level and a row of columns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FlowKind {
    #[default]
    Still,
    /// A flow, a flow field, or ripples that roam.
    Flowing,
    Swelling,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Context {
    /// The box.
    pub bounds: Rect,
    /// Whether its left, top, right and bottom are solid all along.
    pub walls: [bool; 4],
    /// The solids in the box, if it has no walls.
    pub obstacles: Vec<Obstacle>,
    /// Whether there is one of those, and the box lies along its [`face`](Obstacle::face).
    pub is_on_a_face: bool,
    /// A hull's box has no walls, and may have solids in it.
    pub has_solids: bool,
    pub overlap: PoolOverlap,
    pub rivals: OverlappingPools,
    pub flow_kind: FlowKind,
    pub has_channels: bool,
    /// Whether the body may be in the zone of a stream.
    pub is_by_a_stream: bool,
    /// Whether it has one slab at most, whose sides and floor never cut an upright body.
    pub is_spanned: bool,
    /// Whether they would cut it, but it is over the liquid, and the context is good only until they meet.
    pub overhangs: bool,
    /// Each with its pool, in the order of [`Nearby::pieces`].
    pub slabs: Vec<(Rect, u32)>,
    /// Each flow field's slab, and its place among the flow's terms, in the order in which they apply.
    pub flow_fields: Vec<(usize, u32)>,
}

/// The context last found, and the buffers for finding one.
#[derive(Debug)]
pub(crate) struct ContextSearch {
    pub context: Context,
    ground: GroundSearch,
    slabs: Vec<(Rect, u32)>,
    resolver: OverlapResolver,
}

/// Each thread has one search, whose buffers are made large enough not to grow.
pub(crate) fn with_search<T>(work: impl FnOnce(&mut ContextSearch) -> T) -> T {
    const ROOM: usize = 128;
    with_scratch!(
        ContextSearch = ContextSearch {
            context: Context {
                slabs: Vec::with_capacity(ROOM),
                flow_fields: Vec::with_capacity(ROOM),
                obstacles: Vec::with_capacity(ROOM),
                ..Context::default()
            },
            ground: GroundSearch::with_capacity(ROOM),
            slabs: Vec::with_capacity(ROOM),
            resolver: OverlapResolver::with_capacity(ROOM),
        },
        work
    )
}

impl ContextSearch {
    pub fn find(&mut self, entity: &Entity, environment: &Environment) -> Option<&Context> {
        let (body, fluid) = (&entity.body, &environment.fluid);
        let roaming = Rect::around(Xy::default(), Xy::both(ROAM));
        let world = body.origin.rect(IRect::WORLD);
        self.context.bounds = widest_box(body).intersection(roaming).intersection(world);
        self.look(entity, environment);
        self.keep_clear_of_solids(entity, environment)?;
        self.keep_clear_of_streams(entity, environment)?;
        self.keep_clear_of_vessels(entity, environment)?;
        self.resolve_overlaps(entity, environment)?;
        self.choose_slabs(body)?;
        self.context.walls = [false; 4];
        let is_spanned = entity.hull.is_none() && self.keep_spanned(body);
        self.context.overhangs = !is_spanned && self.keep_overhanging(entity, fluid);
        self.context.is_spanned = is_spanned || self.context.overhangs;
        if entity.hull.is_none() && !self.context.is_on_a_face {
            self.context.walls =
                self.ground.find_walls(&mut self.context.bounds, body.motion.position);
        }
        self.drop_slabs_out_of_reach(body);
        self.find_flow_fields(body, fluid)?;
        self.context.bounds.holds(body.motion.position).then_some(&self.context)
    }

    fn look(&mut self, entity: &Entity, environment: &Environment) {
        let (body, fluid) = (&entity.body, &environment.fluid);
        let (bounds, meets_solids) = (self.context.bounds, entity.hosting.is_none());
        self.ground.begin(entity);
        self.slabs.clear();
        let area = searched(body, bounds, environment);
        if meets_solids {
            self.ground.add_the_rest(area, bounds, environment);
        }
        fluid.terrain.query(area, |area, occupant| match occupant {
            Occupant::Block(_) | Occupant::Detailed(_) if !meets_solids => {}
            Occupant::Block(_) => self.ground.add_block(area, bounds),
            Occupant::Detailed(solid) => {
                self.ground.add_detailed((solid, area), bounds, environment)
            }
            Occupant::Pool(pool) | Occupant::Channel(pool) => {
                if fluid.pools.table[pool].settings.layers & entity.tags.layers != 0 {
                    self.slabs.push((body.origin.rect(area), pool));
                }
            }
        });
    }

    fn keep_clear_of_solids(&mut self, entity: &Entity, environment: &Environment) -> Option<()> {
        let (Self { context, ground, .. }, body) = (self, &entity.body);
        (!entity.tags.restraints.any()).then(|| context.obstacles.clear())?;
        let face = entity.hull.is_none().then(|| ground.find_face(context.bounds, body)).flatten();
        context.is_on_a_face = face.is_some();
        if let Some((face, bounds)) = face {
            context.obstacles.push(face);
            (context.bounds, context.has_solids) = (bounds, false);
            return Some(());
        }
        let needs_slots = entity.hull.is_none()
            && (ground.needs_slots(body) || ground.is_on_a_corner(body.motion.position));
        let clear = (!needs_slots).then(|| ground.keep_clear(context.bounds, body)).flatten();
        context.has_solids = entity.hull.is_some() && clear.is_none();
        context.bounds = match clear {
            None if entity.hull.is_none() => {
                ground.fill_slots(context.bounds, body, environment, &mut context.obstacles)?
            }
            _ => clear.unwrap_or(context.bounds),
        };

        Some(())
    }

    /// A hull in the zone of a stream is stepped alone.
    fn keep_clear_of_streams(&mut self, entity: &Entity, environment: &Environment) -> Option<()> {
        let zones = &environment.fluid.flow.streams.zones;
        self.context.is_by_a_stream =
            self.keep_clear(zones, (&entity.body, 1.0), |_| true).is_none();
        (!self.context.is_by_a_stream || entity.hull.is_none()).then_some(())
    }

    /// So is any body in the zone of a vessel that concerns it.
    fn keep_clear_of_vessels(&mut self, entity: &Entity, environment: &Environment) -> Option<()> {
        let (vessels, margin) = (environment.fluid.vessels, environment.margin() + 1.0);
        self.keep_clear(&vessels.zones, (&entity.body, margin), |index| {
            index != entity.tags.index
                && vessels.all.get(index).is_some_and(|vessel| concerns(vessel, entity))
        })
    }

    /// Cuts the box back until the body stays `margin` px from each of the `zones` that `counts`.
    #[inline]
    fn keep_clear(
        &mut self,
        zones: &Grid,
        (body, margin): (&Body, f32),
        counts: impl Fn(u32) -> bool,
    ) -> Option<()> {
        let (mut bounds, reach) = (Some(self.context.bounds), body.half + Xy::both(margin));
        if !zones.is_empty() {
            zones.query(body.origin.cover(self.context.bounds.grown(reach)), |zone, item| {
                if counts(item) {
                    bounds = bounds.and_then(|bounds| {
                        cut(bounds, body.origin.rect(zone).grown(reach), &body.motion)
                    });
                }
            });
        }
        bounds.map(|bounds| self.context.bounds = bounds)
    }

    fn resolve_overlaps(&mut self, entity: &Entity, environment: &Environment) -> Option<()> {
        let (reach, Context { bounds, overlap, rivals, .. }) =
            (entity.body.half + Xy::both(environment.margin()), &mut self.context);
        self.slabs.retain(|&(slab, _)| seen_from(slab, reach).gap(*bounds) < INSET);
        (self.slabs.len() <= FEW_PIECES).then_some(())?;
        (*overlap, *rivals) = self.resolver.find(&mut self.slabs, entity, &environment.fluid);
        if *overlap != PoolOverlap::Close {
            return Some(());
        }
        // Which pieces the body sees decides how they are cut up, so the box must keep that the same.
        let mut is_sound = true;
        self.resolver.divide(&mut self.slabs, &environment.fluid, |slab| {
            let (zone, centre) = (seen_from(slab, reach), entity.body.motion.position);
            let inner = zone.grown(Xy::both(-INSET));
            if inner.holds(centre) {
                *bounds = bounds.intersection(inner);
            } else if let Some(outside) =
                cut(*bounds, zone.grown(Xy::both(INSET)), &entity.body.motion)
            {
                *bounds = outside;
            } else {
                is_sound = false;
            }
            inner.holds(centre)
        });
        is_sound.then_some(())
    }

    /// Gives slots to the slabs that the body is in, beside, or falling towards.
    fn choose_slabs(&mut self, body: &Body) -> Option<()> {
        let (Context { bounds, slabs, .. }, centre) = (&mut self.context, body.motion.position);
        let outline = |slab: Rect| slab.grown(body.half);
        let is_near = |slab: Rect| outline(slab).grown(SOON).surrounds(centre);
        let is_in_one = self.slabs.iter().any(|&(slab, _)| outline(slab).surrounds(centre));
        let is_ahead = |slab: Rect| {
            let Rect { left, top, right, .. } = outline(slab).grown(SOON);
            !is_in_one && left < centre.x && centre.x < right && centre.y <= top
        };
        for &(slab, _) in self.slabs.iter().filter(|&&(slab, _)| !is_near(slab) && !is_ahead(slab))
        {
            if outline(slab).overlaps(*bounds) {
                *bounds = cut(*bounds, outline(slab).grown(Xy::both(INSET)), &body.motion)?;
            }
        }
        self.slabs.retain(|&(slab, _)| outline(slab).overlaps(*bounds));
        self.slabs.sort_unstable_by(|a, b| Nearby::order(*a, *b));
        slabs.clear();
        slabs.extend(&self.slabs);
        (slabs.len() <= MOST_SLABS).then_some(())
    }

    /// A context ends only with changes near its box, which may have shrunk since its slabs were chosen.
    fn drop_slabs_out_of_reach(&mut self, body: &Body) {
        let reach = self.context.bounds.grown(body.half + Xy::both(1.0));
        self.slabs.retain(|&(slab, _)| slab.overlaps(reach));
        self.context.slabs.retain(|&(slab, _)| slab.overlaps(reach));
        self.context.overhangs &= !self.slabs.is_empty();
    }

    /// Narrows the box to where its one slab spans the body, if it is well within that.
    fn keep_spanned(&mut self, body: &Body) -> bool {
        let [(slab, _)] = self.slabs[..] else { return self.slabs.is_empty() };
        let (bounds, centre) = (&mut self.context.bounds, body.motion.position);
        let spanned = bounds.intersection(Rect { top: f32::MIN, ..slab.grown(body.half * -1.0) });
        let is_spanned = spanned == *bounds
            || spanned.intersection(Rect::around(centre, SOON))
                == bounds.intersection(Rect::around(centre, SOON));
        if is_spanned {
            *bounds = spanned;
        }
        is_spanned
    }

    /// Narrows the box to where a dry body is over its one slab, if it is. A crate on the rim of a
    /// basin can then be stepped with those that float in it.
    fn keep_overhanging(&mut self, entity: &Entity, fluid: &Fluid) -> bool {
        let (&[(slab, pool)], body) = (&self.slabs[..], &entity.body) else { return false };
        let level = body.origin.level(fluid.pools.fill(pool).level);
        let Rect { left, right, .. } = slab.grown(body.half - Xy::both(INSET));
        let over = Rect { left, right, top: f32::MIN, bottom: slab.bottom - body.half.y };
        let is_clear = body.rect().bottom + SOON.y < level;
        let is_dry = entity.tags.inside == 0 && body.motion.wet == 0.0;
        let overhangs =
            entity.hull.is_none() && is_dry && is_clear && over.holds(body.motion.position);
        if overhangs {
            self.context.bounds = self.context.bounds.intersection(over);
        }
        overhangs
    }

    fn find_flow_fields(&mut self, body: &Body, fluid: &Fluid) -> Option<()> {
        let Context { bounds, flow_kind, flow_fields, has_channels, .. } = &mut self.context;
        *has_channels = self.slabs.iter().any(|&(_, pool)| fluid.pools.fill(pool).is_channel);
        let (mut flows, mut swells) = (*has_channels, false);
        flow_fields.clear();
        for (slot, &(_, pool)) in self.slabs.iter().enumerate() {
            let record = &fluid.pools.table[pool];
            swells |= fluid.sea(pool).is_some();
            flows |= record.shape.endless || record.settings.flow != [0.0; 2];
            if !fluid.flow.is_empty() {
                let area = body.origin.cover(bounds.grown(body.half + Xy::both(1.0)));
                let found = fluid.flow.fields_in(area, record.body);
                found.is_whole.then_some(())?;
                flow_fields.extend(found.places().map(|field| (slot, field)));
            }
        }
        *flow_kind = match flows || !flow_fields.is_empty() {
            _ if swells => FlowKind::Swelling,
            true => FlowKind::Flowing,
            false => FlowKind::Still,
        };
        Some(())
    }
}

/// A body's box if nothing were near.
pub(crate) fn widest_box(body: &Body) -> Rect {
    let Xy { x, y } = body.motion.velocity * LOOK_AHEAD_SECONDS;
    let ahead = Xy::from([x, y].map(|px| px.within(-FARTHEST_AHEAD, FARTHEST_AHEAD)));
    let (margin, drop) =
        if body.motion.still_ticks > 0.0 { (RESTING_MARGIN, 0.0) } else { (MARGIN, DROP - MARGIN) };
    let path = Rect::spanning(Xy::new(0.0, drop), ahead).union(Rect::default());
    path.shifted(body.motion.position).grown(Xy::new(0.5 * margin, margin))
}

/// How many px from its outline a body can see.
#[cfg_attr(optimised, inline(always))]
fn sight(environment: &Environment) -> f32 {
    environment.margin() + HULL_CLEARANCE
}

/// Where the things lie that can matter to a body whose centre stays in `bounds`.
#[inline]
pub(crate) fn searched(body: &Body, bounds: Rect, environment: &Environment) -> IRect {
    let reach = body.half + Xy::both(sight(environment));
    Nearby::searched(body.origin.cover(bounds.grown(reach)))
}

/// A little more than that, from the world's origin.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn searched_in_px<L: Lanes>(
    body: &Body<L>,
    bounds: Rect<L>,
    environment: &Environment,
) -> Rect<L> {
    let reach = body.half + Xy::both(bounds.top.splat(sight(environment) + 1.0));
    let area = bounds.grown(reach).shifted(body.origin.px());
    Rect { top: area.top - RIPPLE_HEIGHT, ..area }
}

/// Where a body's centre is when a search that extends `reach` from it finds `slab`.
fn seen_from(slab: Rect, reach: Xy) -> Rect {
    Rect { bottom: slab.bottom + RIPPLE_HEIGHT, ..slab }.grown(reach)
}
