//! A slice of a solid, as a body's centre meets it: grown by the body's shape.

use super::environment::Environment;
use crate::base::math::{IRect, Origin, Rect, Trapezoid, UNITS, Xy, to_px};
use crate::base::simd::zeroed;
use crate::base::simd::{IntLanes, Lanes, Record};
use crate::terrain::{NO_SOLID, Slice, Terrain};

record! {
    /// The points p with p · normal = offset. Its normal points out of the solid.
    pub(crate) struct Plane { normal: Xy<L>, offset: L }
}

impl<L: Lanes> Plane<L> {
    /// How far out `point` is.
    #[cfg_attr(optimised, inline(always))]
    pub fn gap(&self, point: Xy<L>) -> L {
        self.normal.dot(point) - self.offset
    }
}

record! {
    /// Its outline is a box, cut by two planes. A mover's is measured from its own corner.
    pub(crate) struct Obstacle {
        bounds: Rect<L>,
        upper: Plane<L>,
        lower: Plane<L>,
        /// Of the slice itself, for a ball to roll over: its left and right, and the ys there.
        sides: Xy<L>,
        tops: Xy<L>,
        bottoms: Xy<L>,
        friction: L,
        /// A flag.
        one_way: L,
        /// The bits of one more than its mover's slot, or zero.
        mover: L,
    }
}

record! {
    /// Where an obstacle's own origin is as the tick ends, and its velocity. Zeros unless it moves.
    pub(crate) struct Drift { shift: Xy<L>, velocity: Xy<L> }
}

impl<L: Lanes> Drift<L> {
    /// From [`Movers::reading`](crate::terrain::Movers::reading), for a body at `origin`.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(
        [x, y, across, down]: [L; 4],
        moves: L::Mask,
        origin: Origin<L::Ints>,
        tick_rate: f32,
    ) -> Self {
        let corner =
            Origin { x: x.bit_pattern().minus(origin.x), y: y.bit_pattern().minus(origin.y) };
        let shift = Xy::choose(moves, corner.px(), Xy::both(x.splat(0.0)));
        Self { shift, velocity: Xy::new(across, down).scaled(tick_rate) }
    }
}

/// The solids around one body, or around one in each lane, in the order of their slices.
pub(crate) trait Obstacles<L: Lanes> {
    fn count(&self) -> usize;
    fn get(&self, slot: usize) -> (Obstacle<L>, Drift<L>);

    /// The only one, if nothing but the middle of its upper plane can be met.
    #[cfg_attr(optimised, inline(always))]
    fn face(&self) -> Option<&Obstacle<L>> {
        None
    }
}

/// See [`Obstacle::face`].
pub(crate) struct Face<L: Lanes>(pub Obstacle<L>);

impl<L: Lanes> Obstacles<L> for Face<L> {
    #[cfg_attr(optimised, inline(always))]
    fn count(&self) -> usize {
        1
    }

    #[cfg_attr(optimised, inline(always))]
    fn get(&self, _: usize) -> (Obstacle<L>, Drift<L>) {
        (self.0, zeroed(self.0.friction))
    }

    #[cfg_attr(optimised, inline(always))]
    fn face(&self) -> Option<&Obstacle<L>> {
        Some(&self.0)
    }
}

impl Obstacles<f32> for [(Obstacle, Drift)] {
    #[cfg_attr(optimised, inline(always))]
    fn count(&self) -> usize {
        self.len()
    }

    #[cfg_attr(optimised, inline(always))]
    fn get(&self, slot: usize) -> (Obstacle, Drift) {
        self[slot]
    }
}

/// An upright body, as solids are grown by it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bumper {
    pub origin: Origin,
    pub half: Xy,
    pub round: bool,
}

impl Bumper {
    /// The edges of the world near `area`, as solids that stop the body's centre there.
    #[inline]
    pub fn edges_of_the_world(self, area: IRect, mut visit: impl FnMut(IRect)) {
        if area.union(IRect::WORLD) == IRect::WORLD {
            return;
        }
        let [x, y] = [self.half.x, self.half.y].map(|px| (px * UNITS) as i32);
        let (inner, outer) = (IRect::WORLD, IRect::WORLD.grown(1 << 23));
        let edges = [
            IRect { right: inner.left - x, ..outer },
            IRect { bottom: inner.top - y, ..outer },
            IRect { left: inner.right + x, ..outer },
            IRect { top: inner.bottom + y, ..outer },
        ];
        edges.into_iter().filter(|edge| edge.overlaps(area)).for_each(&mut visit);
    }

    /// `slice` where it is now, whether or not it moves.
    #[inline]
    pub fn fixed(self, slice: &Slice) -> Obstacle {
        let Trapezoid { left, right, top, bottom } =
            slice.shape.shifted([-self.origin.x, -self.origin.y]);
        let in_px = |pair: [i32; 2]| Xy::from(pair.map(to_px));
        Obstacle {
            bounds: self.origin.rect(slice.shape.bounds()).grown(self.half),
            upper: self.plane([left, top[0]], [right, top[1]]),
            lower: self.plane([right, bottom[1]], [left, bottom[0]]),
            sides: in_px([left, right]),
            tops: in_px(top),
            bottoms: in_px(bottom),
            friction: slice.friction,
            one_way: slice.one_way.into(),
            mover: 0.0,
        }
    }

    #[inline]
    pub fn obstacle(self, slice: &Slice, terrain: &Terrain, tick_rate: u32) -> (Obstacle, Drift) {
        let Some(slot) = slice.moved.and_then(|_| terrain.mover_slot(slice.solid)) else {
            return (self.fixed(slice), Drift::default());
        };
        let reading = terrain.movers.reading(slot);
        let origin = Origin { x: reading[0].bit_pattern(), y: reading[1].bit_pattern() };
        let obstacle =
            Obstacle { mover: f32::from_bits(slot + 1), ..Self { origin, ..self }.fixed(slice) };
        (obstacle, Drift::new(reading, true, self.origin, tick_rate as f32))
    }

    /// Replaces `out` with `slices`, which were found in `area`, and the world's edges there.
    #[inline]
    pub fn meet(
        self,
        (slices, area): (&mut Vec<Slice>, IRect),
        environment: &Environment,
        drops: bool,
        out: &mut Vec<(Obstacle, Drift)>,
    ) {
        self.edges_of_the_world(area, |edge| slices.push(Slice::plain(edge, NO_SOLID)));
        slices.retain(|slice| !(drops && slice.one_way));
        slices.sort_unstable_by_key(Slice::order);
        out.clear();
        out.extend(slices.iter().map(|slice| match environment.deck_of(slice) {
            Some(deck) => {
                (self.fixed(slice), Drift { shift: Xy::default(), velocity: deck.velocity })
            }
            None => self.obstacle(slice, environment.fluid.terrain, environment.tick_rate),
        }));
    }

    /// Of an edge that goes clockwise. A level one is the box's, so its plane cuts nothing off.
    #[inline]
    fn plane(self, from: [i32; 2], to: [i32; 2]) -> Plane {
        if from[1] == to[1] {
            return Obstacle::NONE.upper;
        }
        // The ends of a long edge are too far off to reckon with in single precision.
        let [x, y] = [to[1] - from[1], from[0] - to[0]].map(f64::from);
        let [x, y] = [x, y].map(|part| part / (x * x + y * y).sqrt());
        let normal = Xy::new(x as f32, y as f32);
        let reach = if self.round { self.half.x } else { normal.abs().dot(self.half) };
        let offset = (x * f64::from(from[0]) + y * f64::from(from[1])) / f64::from(UNITS);
        Plane { normal, offset: offset as f32 + reach }
    }
}

impl Obstacle {
    /// Is nowhere.
    pub const NONE: Self = {
        let (zero, far) = (Xy { x: 0.0, y: 0.0 }, 1e9);
        let plane = Plane { normal: zero, offset: far };
        Self {
            bounds: Rect { left: far, top: far, right: far, bottom: far },
            upper: plane,
            lower: plane,
            sides: zero,
            tops: zero,
            bottoms: zero,
            friction: 0.0,
            one_way: 0.0,
            mover: 0.0,
        }
    };

    /// How far all of `rect` is from its outline, by the side that separates them most.
    pub fn gap(&self, rect: Rect) -> f32 {
        let beyond = |plane: Plane| plane.gap(rect.middle()) - plane.normal.abs().dot(rect.half());
        self.bounds.gap(rect).at_least(beyond(self.upper)).at_least(beyond(self.lower))
    }

    /// The xs between which a body of this `half` width meets only a plain slope, well clear of its ends.
    pub fn face(&self, half: f32) -> Option<[f32; 2]> {
        let Plane { normal, offset } = self.upper;
        let margin = half + 1.0 - normal.y / normal.x.abs().at_least(1e-3);
        let ends = [self.sides.x + margin, self.sides.y - margin];
        let is_clear = |x: f32| {
            let point = Xy::new(x, (offset - normal.x * x) / normal.y);
            self.bounds.gap(Rect::at(point)).at_least(self.lower.gap(point)) < -0.5
        };
        let is_plain = self.one_way == 0.0 && self.mover.to_bits() == 0 && normal.y < -0.1;
        (is_plain && ends.into_iter().all(is_clear)).then_some(ends)
    }
}
