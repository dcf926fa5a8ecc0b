//! A rope, tied to a post, that floats down a river.
//!
//! The game keeps the rope's points and the links between them. One call gives every point its
//! buoyancy and drag. Cloth and jelly work the same way.

use millpond::{Frame, PointDef, PoolDef, Result, World, WorldDef};

const DT: f32 = 1.0 / 60.0;
const SURFACE: f32 = 100.0;
const POST: [f32; 2] = [400.0, 80.0];
const POINTS: usize = 30;
const LINK_PX: f32 = 8.0;

struct Rope {
    material: PointDef,
    positions: [[f32; 2]; POINTS],
    velocities: [[f32; 2]; POINTS],
}

impl Rope {
    /// Held out level from the post, upstream.
    fn new(density: f32) -> Self {
        Self {
            material: PointDef::default().thickness(4.0).density(density),
            positions: std::array::from_fn(|point| [POST[0] - LINK_PX * point as f32, POST[1]]),
            velocities: [[0.0; 2]; POINTS],
        }
    }

    fn tick(&mut self, world: &World) -> Result<()> {
        let (before, mut lift) = (self.positions, [[0.0; 2]; POINTS]);
        world.float_points(&Frame::PIXELS, &self.material, &before, &self.velocities, &mut lift)?;

        let gravity = [0.0, world.def().gravity];
        for ((position, velocity), lift) in self.positions.iter_mut().zip(self.velocities).zip(lift)
        {
            for axis in 0..2 {
                position[axis] += (velocity[axis] + (lift[axis] + gravity[axis]) * DT) * DT;
            }
        }
        (0..40).for_each(|_| self.tighten());
        for ((velocity, now), before) in self.velocities.iter_mut().zip(self.positions).zip(before)
        {
            *velocity = [0, 1].map(|axis| (now[axis] - before[axis]) / DT);
        }
        Ok(())
    }

    /// Pulls together the ends of each link that is too long.
    fn tighten(&mut self) {
        for link in 1..POINTS {
            let (from, to) = (self.positions[link - 1], self.positions[link]);
            let span = [to[0] - from[0], to[1] - from[1]];
            let excess = (1.0 - LINK_PX / span[0].hypot(span[1])).max(0.0);
            self.positions[link - 1] = [0, 1].map(|axis| from[axis] + span[axis] * excess / 2.0);
            self.positions[link] = [0, 1].map(|axis| to[axis] - span[axis] * excess / 2.0);
        }
        self.positions[0] = POST;
    }
}

/// A rope of this density after half a minute in the river.
fn settle(density: f32) -> Result<Rope> {
    let mut world = World::new(WorldDef::default())?;
    world.add_pool(PoolDef::rect([0.0, SURFACE], [800.0, 300.0]).flow([40.0, 0.0]))?;
    let mut rope = Rope::new(density);
    for _ in 0..1800 {
        world.step();
        rope.tick(&world)?;
    }
    Ok(rope)
}

fn main() -> Result<()> {
    for (name, density) in [("rope", 0.5), ("chain", 7.0)] {
        let [x, y] = settle(density)?.positions[POINTS - 1];
        let (downstream, depth) = (x - POST[0], y - SURFACE);
        println!("the {name} ends {downstream:.0} px downstream and {depth:.0} px deep");
    }
    Ok(())
}

#[test]
fn a_rope_streams_along_the_surface_and_a_chain_hangs() -> Result<()> {
    let (rope, chain) = (settle(0.5)?, settle(7.0)?);
    for [_, y] in &rope.positions[POINTS / 2..] {
        assert!((y - SURFACE).abs() < 0.2, "half of it should be under, but its middle is at {y}");
    }
    let length = LINK_PX * (POINTS - 1) as f32;
    assert!(rope.positions[POINTS - 1][0] > POST[0] + 0.9 * length);
    assert!(chain.positions[POINTS - 1][1] > POST[1] + 0.9 * length);
    Ok(())
}
