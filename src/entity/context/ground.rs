//! The solids of a context.
//!
//! Mostly the box is cut back from them all, and a side that lies along a plain rectangle is a wall.
//! But a body that is near any other kind of solid, or a ball on a corner, has no walls. What is near
//! it goes in slots instead.

use super::cut::{INSET, SOON, cut, cut_clear};
use super::environment::Environment;
use super::obstacle::{Bumper, Obstacle};
use crate::base::math::{IRect, Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::state::{Body, Entity};
use crate::terrain::{NO_SOLID, Occupant, Slice};

/// A body with more solids than this within its reach has no context.
const MOST_OBSTACLES: usize = 8;
/// A hull is left to its contacts once it may come this near a solid.
pub(super) const HULL_CLEARANCE: f32 = 2.0;
/// A solid is near within this many px, and as far as the body goes in this many seconds.
const NEAR: f32 = 2.0;
const NEAR_SECONDS: f32 = 0.1;
/// A box with slots reaches no farther than this many px, and as far as the body goes in a second.
const SLOTTED_REACH: f32 = 24.0;
/// A body that falls faster than this many px/s is given the slope under it at once.
const FALLING: f32 = 5.0;
/// A wall ends this many px short of its solid's corners, which have laws of their own.
const CORNER: f32 = 0.25;

/// A slice, and all the room that it may take up while a context lasts.
#[derive(Debug, Clone, Copy)]
struct Found {
    slice: Slice,
    room: Obstacle,
    /// From the body's centre.
    gap: f32,
}

#[derive(Debug)]
pub(super) struct GroundSearch {
    body: Bumper,
    drops: bool,
    centre: Rect,
    /// The plain rectangles, grown by the body's half size; and the rest.
    outlines: Vec<Rect>,
    others: Vec<Found>,
}

impl GroundSearch {
    pub fn with_capacity(capacity: usize) -> Self {
        let (origin, half, centre) = Default::default();
        let (outlines, others) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        Self { body: Bumper { origin, half, round: false }, drops: false, centre, outlines, others }
    }

    pub fn begin(&mut self, entity: &Entity) {
        let (Body { origin, half, motion, .. }, is_hull) = (entity.body, entity.hull.is_some());
        let half = half + Xy::both(HULL_CLEARANCE.only(is_hull));
        self.body = Bumper { origin, half, round: entity.tags.round && !is_hull };
        (self.drops, self.centre) = (entity.drops(), Rect::at(motion.position));
        self.outlines.clear();
        self.others.clear();
    }

    #[inline]
    pub fn add_block(&mut self, area: IRect, bounds: Rect) {
        let outline = self.body.origin.rect(area).grown(self.body.half);
        self.outlines.extend((outline.gap(bounds) <= 0.0).then_some(outline));
    }

    /// Adds a solid that is somewhere in `zone`.
    #[inline(never)]
    pub fn add_detailed(
        &mut self,
        (solid, zone): (u32, IRect),
        bounds: Rect,
        environment: &Environment,
    ) {
        for slice in environment.fluid.terrain.slices_of(solid) {
            self.add(
                slice,
                if slice.moved.is_some() { Slice::plain(zone, solid) } else { slice },
                bounds,
            );
        }
    }

    fn add(&mut self, slice: Slice, room: Slice, bounds: Rect) {
        let room = self.body.fixed(&room);
        if room.gap(bounds) < INSET && !(self.drops && slice.one_way) {
            self.others.push(Found { slice, room, gap: room.gap(self.centre) });
        }
    }

    /// Adds the movers and the world's edges in `area`.
    #[inline]
    pub fn add_the_rest(&mut self, area: IRect, bounds: Rect, environment: &Environment) {
        let terrain = environment.fluid.terrain;
        terrain.query_movers(area, |zone, solid| {
            self.add_detailed((solid, zone), bounds, environment)
        });
        self.body.edges_of_the_world(area, |edge| self.add_block(edge, bounds));
    }

    fn near(body: &Body) -> f32 {
        NEAR + body.motion.velocity.extent() * NEAR_SECONDS
    }

    /// Whether a body is near what cannot be a wall.
    pub fn needs_slots(&self, body: &Body) -> bool {
        self.others.iter().any(|found| found.gap < Self::near(body))
    }

    /// The slope that a body is on or falling to, if nothing else is near; and the part of `bounds` that
    /// lies along its [`face`](Obstacle::face), clear of the rest.
    pub fn find_face(&self, bounds: Rect, body: &Body) -> Option<(Obstacle, Rect)> {
        let (motion, near) = (&body.motion, Self::near(body).at_most(SOON.y));
        let faces = self.others.iter().filter(|found| {
            found.slice.moved.is_none() && (found.gap < near || motion.velocity.y > FALLING)
        });
        let faces = faces.filter_map(|found| Some((found, found.room.face(self.body.half.x)?)));
        let under = faces.filter(|(found, [left, right])| {
            *left < motion.position.x
                && motion.position.x < *right
                && found.room.upper.gap(motion.position) > -NEAR
        });
        let (face, [left, right]) = under.min_by(|a, b| a.0.gap.total_cmp(&b.0.gap))?;

        let mut bounds = bounds.intersection(Rect { left, right, ..bounds });
        for outline in &self.outlines {
            bounds = cut(bounds, outline.grown(Xy::both(INSET)), motion)?;
        }
        for found in self.others.iter().filter(|&found| !std::ptr::eq(found, face)) {
            bounds = cut_clear(bounds, &found.room, motion)?;
        }
        let has_room = bounds.encloses(self.centre.grown(Xy::both(NEAR)));
        (has_room && face.room.gap(bounds) < 0.0).then_some((face.room, bounds))
    }

    /// The part of `bounds` that is clear of every solid, unless the body is inside the outline of one.
    pub fn keep_clear(&mut self, mut bounds: Rect, body: &Body) -> Option<Rect> {
        let centre = body.motion.position;
        // Those in line with the body come first: they must cut, and often hide the rest.
        let in_line = |rect: &&Rect| {
            rect.left < centre.x && centre.x < rect.right
                || rect.top < centre.y && centre.y < rect.bottom
        };
        for &outline in self.outlines.iter().filter(in_line).chain(&self.outlines) {
            bounds = cut(bounds, outline, &body.motion)?;
        }
        self.others.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap));
        for found in &self.others {
            bounds = cut_clear(bounds, &found.room, &body.motion)?;
        }
        self.outlines.retain(|outline| outline.gap(bounds) <= 0.0);
        Some(bounds)
    }

    /// Puts the nearest solids in `slots`, and returns the part of `bounds` that is clear of the rest.
    pub fn fill_slots(
        &mut self,
        bounds: Rect,
        body: &Body,
        environment: &Environment,
        slots: &mut Vec<Obstacle>,
    ) -> Option<Rect> {
        let ahead =
            Rect::spanning(Xy::default(), body.motion.velocity).shifted(body.motion.position);
        let mut bounds = bounds.intersection(ahead.grown(Xy::both(SLOTTED_REACH)));
        let area = body.origin.cover(bounds.grown(body.half + Xy::both(INSET)));
        let terrain = environment.fluid.terrain;
        self.outlines.clear();
        terrain.query(area, |area, occupant| {
            if let Occupant::Block(solid) = occupant {
                self.add(Slice::plain(area, solid), Slice::plain(area, solid), bounds);
            }
        });
        self.body.edges_of_the_world(area, |edge| {
            self.add(Slice::plain(edge, NO_SOLID), Slice::plain(edge, NO_SOLID), bounds)
        });
        self.others.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap));
        let near =
            self.others.partition_point(|found| found.gap < Self::near(body)).min(MOST_OBSTACLES);
        for found in &self.others[near..] {
            bounds = cut_clear(bounds, &found.room, &body.motion)?;
        }
        self.others.truncate(near);
        self.others.retain(|found| found.room.gap(bounds) < INSET);
        self.others.sort_unstable_by_key(|found| found.slice.order());
        let obstacle =
            |found: &Found| self.body.obstacle(&found.slice, terrain, environment.tick_rate).0;
        slots.extend(self.others.iter().map(obstacle));
        Some(bounds)
    }

    /// Narrows `bounds` to the solids that the body will rest against, and says which sides are then walls.
    pub fn find_walls(&self, bounds: &mut Rect, centre: Xy) -> [bool; 4] {
        let sides = |rect: Rect| [rect.left, rect.top, rect.right, rect.bottom];
        let lies_on = |bounds: Rect, solid: Rect, side: usize| {
            sides(solid)[(side + 2) % 4] == sides(bounds)[side]
        };
        let (everywhere, corner) =
            (Rect::around(centre, Xy::both(1e9)), CORNER + self.body.half.x.only(self.body.round));
        let alongside = |solid: Rect, side: usize| {
            let Rect { left, top, right, bottom } = solid.grown(Xy::both(-corner));
            [Rect { top, bottom, ..everywhere }, Rect { left, right, ..everywhere }][side % 2]
        };
        for side in [3, 0, 2, 1] {
            let distance = (sides(*bounds)[side] - [centre.x, centre.y][side % 2]).abs();
            let solids = self.outlines.iter().filter(|&&solid| lies_on(*bounds, solid, side));
            let strip =
                solids.map(|&solid| alongside(solid, side)).find(|strip| strip.holds(centre));
            if let Some(strip) = strip.filter(|_| side == 3 || distance < SOON.y) {
                *bounds = bounds.intersection(strip);
            }
        }
        let walls = std::array::from_fn(|side| {
            let spans = |solid: Rect| bounds.intersection(alongside(solid, side)) == *bounds;
            self.outlines.iter().any(|&solid| lies_on(*bounds, solid, side) && spans(solid))
        });
        // A ball that is just over a corner can bear on it, even on its way up.
        bounds.bottom -= INSET.only(self.body.round && !walls[3]);
        walls
    }

    /// Whether a ball is at a corner of a rectangle, and on no side of another.
    pub fn is_on_a_corner(&self, centre: Xy) -> bool {
        let core = |solid: Rect| solid.grown(Xy::both(-CORNER - self.body.half.x));
        let is_off_both_ends = |Rect { left, top, right, bottom }| {
            !(left..=right).contains(&centre.x) && !(top..=bottom).contains(&centre.y)
        };
        let mut touched = self.outlines.iter().filter(|solid| solid.holds(centre)).peekable();
        self.body.round
            && touched.peek().is_some()
            && touched.all(|&solid| is_off_both_ends(core(solid)))
    }
}
