//! Where to point a camera, and where to put the sky, in a level that says nothing of either.
//!
//! It serves the tool and the bindings. It is not part of the API, and may change.

use crate::base::limits;
use crate::base::simd::Lanes;
use crate::world::{PoolRef, World};

/// The part of an endless ocean that is shown, in px.
const OCEAN_WIDTH: f32 = 1600.0;
/// What lies farther from the liquid than this many times its span is left out of the frame, so that
/// an endless floor, or a crate that fell off the level, does not shrink the rest to a dot.
const FARTHEST: f32 = 32.0;
/// Room for what falls and splashes, in px.
const HEADROOM: f32 = 64.0;

/// Left, top, right and bottom.
type Edges = [f32; 4];

fn edges(pool: PoolRef<'_>) -> Edges {
    let ([x, y], [width, depth]) = (pool.position(), pool.size());
    let (x, width) =
        if width >= 2.0 * limits::EXTENT { (-0.5 * OCEAN_WIDTH, OCEAN_WIDTH) } else { (x, width) };
    [x, y.at_most(pool.level()), x + width, y + depth]
}

fn union(a: Edges, b: Edges) -> Edges {
    [a[0].at_most(b[0]), a[1].at_most(b[1]), a[2].at_least(b[2]), a[3].at_least(b[3])]
}

fn grown([left, top, right, bottom]: Edges, by: f32) -> Edges {
    [left - by, top - by, right + by, bottom + by]
}

fn span([left, top, right, bottom]: Edges) -> f32 {
    (right - left).at_least(bottom - top)
}

/// The top left corner and the size of the liquid, solids and entities, with some air around them.
/// Where there are `rooms` with pictures of their own, it is just that of those.
pub fn around_level(world: &World, rooms: &[([f32; 2], [f32; 2])]) -> [[f32; 2]; 2] {
    let rooms = rooms.iter().map(|&([x, y], size)| [x, y, x + size[0], y + size[1]]).reduce(union);
    if let Some([left, top, right, bottom]) = rooms.filter(|&rooms| span(rooms) > 0.0) {
        return [[left, top], [right - left, bottom - top]];
    }
    let liquid = world.pools().chain(world.channels()).map(edges).reduce(union);
    let liquid = liquid.map(|[left, top, right, bottom]| [left, top - HEADROOM, right, bottom]);
    let reach = liquid.map(|liquid| grown(liquid, FARTHEST * span(liquid)));
    let solids = world.solids().map(|(_, solid)| (solid.position, solid.size));
    let entities = world.entities().map(|entity| (entity.position(), [0.0; 2]));
    let things = solids.chain(entities).map(|([x, y], size)| [x, y, x + size[0], y + size[1]]);
    let near = things.filter(|&thing| reach.is_none_or(|reach| union(reach, thing) == reach));
    let all = near.chain(liquid).reduce(union).unwrap_or([0.0, 0.0, 640.0, 360.0]);
    let [left, top, right, bottom] = grown(all, 24.0 + 0.02 * span(all));
    [[left, top], [right - left, bottom - top]]
}

fn largest_pool(world: &World) -> Option<PoolRef<'_>> {
    world
        .pools()
        .chain(world.channels())
        .reduce(|best, pool| if pool.volume() > best.volume() { pool } else { best })
}

/// The middle of the largest pool's surface.
pub fn largest_surface(world: &World) -> Option<[f32; 2]> {
    let pool = largest_pool(world)?;
    let [left, right] = pool.surface_span();
    Some([0.5 * (left + right), pool.level()])
}

/// The level of the largest pool if it lies in the open, or else the top of the ground.
pub fn horizon(world: &World) -> f32 {
    let top = world.solids().map(|(_, solid)| solid.position[1]).reduce(f32::at_most);
    let Some(largest) = largest_pool(world) else {
        return top.unwrap_or(0.0);
    };
    let [left, right] = largest.surface_span();
    let is_roofed = |x: f32| {
        world.solids().any(|(_, solid)| {
            (0.0..solid.size[0]).contains(&(x - solid.position[0]))
                && solid.position[1] < largest.level()
                && !solid.one_way
                && !solid.is_polygon()
        })
    };
    let is_indoors = (1..8).all(|eighth| is_roofed(left + (right - left) * eighth as f32 / 8.0));
    top.filter(|_| is_indoors).unwrap_or(largest.level())
}
