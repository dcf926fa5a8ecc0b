//! Where to point a camera, and where to put the sky, in a level that says nothing of either.

use millpond::{PoolRef, World, limits};

/// The part of an endless ocean that is shown, in px.
const OCEAN_WIDTH: f32 = 1600.0;

/// Left, top, right and bottom.
fn edges(pool: PoolRef<'_>) -> [f32; 4] {
    let ([x, y], [width, depth]) = (pool.position(), pool.size());
    let (x, width) =
        if width >= 2.0 * limits::EXTENT { (-0.5 * OCEAN_WIDTH, OCEAN_WIDTH) } else { (x, width) };
    [x, y.min(pool.level()), x + width, y + depth]
}

/// The top left corner and the size of all the liquid, with some air around it.
pub fn around_liquid(world: &World) -> [[f32; 2]; 2] {
    let union =
        |a: [f32; 4], b: [f32; 4]| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
    let [left, top, right, bottom] =
        world.pools().map(edges).reduce(union).unwrap_or([0.0, 0.0, 640.0, 360.0]);
    let margin = 32.0 + 0.03 * (right - left).max(bottom - top);
    [
        [left - margin, top - margin - 64.0],
        [right - left + 2.0 * margin, bottom - top + 2.0 * margin + 64.0],
    ]
}

/// The level of the largest pool if it lies in the open, or else the top of the ground.
pub fn horizon(world: &World) -> f32 {
    let top = world.solids().map(|(_, solid)| solid.position[1]).reduce(f32::min);
    let Some(largest) =
        world.pools().reduce(|best, pool| if pool.volume() > best.volume() { pool } else { best })
    else {
        return top.unwrap_or(0.0);
    };
    let [left, right] = largest.surface_span();
    let is_roofed = |x: f32| {
        world.solids().any(|(_, solid)| {
            (0.0..solid.size[0]).contains(&(x - solid.position[0]))
                && solid.position[1] < largest.level()
        })
    };
    let is_indoors = (1..8).all(|eighth| is_roofed(left + (right - left) * eighth as f32 / 8.0));
    top.filter(|_| is_indoors).unwrap_or(largest.level())
}
