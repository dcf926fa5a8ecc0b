//! Rapier owns some crates and a boat, in metres with y up. millpond floats them.
//!
//! Each body has a hosted twin in the water. On every tick poses go one way and forces the other.

use millpond::{
    EntityDef, EntityId, Frame, HostedForce, Part, PoolDef, Pose, Result, World, WorldDef,
};
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};

const PX_PER_METRE: f32 = 32.0;

struct Harbour {
    physics: PhysicsWorld,
    water: World,
    frame: Frame,
    /// A twin's `user_data` is its place in this list.
    bodies: Vec<(RigidBodyHandle, EntityId)>,
    poses: Vec<Pose>,
    forces: Vec<HostedForce>,
}

impl Harbour {
    /// Water 60 m wide and 8 m deep, with its surface at y = 0.
    fn new() -> Result<Self> {
        let physics = PhysicsWorld::new();
        // The two worlds must agree on gravity and on the tick rate. The frame checks that they do.
        let gravity = -physics.gravity.y;
        let tick_rate = physics.integration_parameters.inv_dt().round() as u32;
        let frame = Frame::meters(PX_PER_METRE).gravity(gravity).tick_rate(tick_rate);
        let def = WorldDef::default().gravity(frame.length_to_world(gravity)).tick_rate(tick_rate);
        let mut water = World::new(def)?;
        let size = frame.size_to_world([60.0, 8.0]);
        water.add_pool(PoolDef::rect(frame.to_world([-30.0, 0.0]), size))?;
        Ok(Self { physics, water, frame, bodies: vec![], poses: vec![], forces: vec![] })
    }

    /// Adds a convex body to both worlds. Water has density 1.
    fn add(&mut self, at: [f32; 2], corners: [[f32; 2]; 4], density: f32) -> Result<EntityId> {
        let outline = Part::polygon(corners.map(|corner| self.frame.to_world(corner)));
        let twin = EntityDef::hull(self.frame.to_world(at), [outline]).density(density);
        let twin = self.water.spawn(twin.hosted(true).user_data(self.bodies.len() as u64))?;

        let collider = ColliderBuilder::convex_hull(&corners.map(Vector::from))
            .expect("millpond accepted the same corners");
        let body = RigidBodyBuilder::dynamic().translation(at.into());
        let (body, _) = self.physics.insert(body, collider.density(density));
        self.bodies.push((body, twin));
        Ok(twin)
    }

    fn add_crate(&mut self, at: [f32; 2], side: f32, density: f32) -> Result<EntityId> {
        let half = side / 2.0;
        self.add(at, [[-half, -half], [half, -half], [half, half], [-half, half]], density)
    }

    fn tick(&mut self) -> Result<()> {
        self.poses.clear();
        self.poses.extend(self.bodies.iter().map(|&(body, twin)| {
            let body = &self.physics.bodies[body];
            Pose::new(twin, body.translation(), body.linvel())
                .angle(body.rotation().angle())
                .spin(body.angvel())
        }));
        self.water.set_poses(&self.frame, &self.poses)?;
        self.water.step();
        self.water.hosted_forces_into(&self.frame, &mut self.forces)?;

        for lift in &self.forces {
            let body = &mut self.physics.bodies[self.bodies[lift.user_data as usize].0];
            body.reset_forces(false);
            body.reset_torques(false);
            body.add_force(lift.force.into(), true);
            body.add_torque(lift.torque, true);
        }
        self.physics.step();
        Ok(())
    }

    fn run(&mut self, seconds: u32) -> Result<()> {
        (0..60 * seconds).try_for_each(|_| self.tick())
    }
}

/// Drops one crate on a boat and another beside it. Returns the boat and then the crates.
fn load_boat(harbour: &mut Harbour) -> Result<[EntityId; 3]> {
    Ok([
        harbour.add([0.0, 0.5], [[-2.0, -0.5], [2.0, -0.5], [3.0, 0.5], [-3.0, 0.5]], 0.2)?,
        harbour.add_crate([0.5, 2.0], 1.0, 0.8)?,
        harbour.add_crate([8.0, 2.0], 1.0, 0.8)?,
    ])
}

fn main() -> Result<()> {
    let mut harbour = Harbour::new()?;
    let bodies = load_boat(&mut harbour)?;
    harbour.run(20)?;
    for (name, body) in ["boat", "crate on deck", "crate overboard"].into_iter().zip(bodies) {
        println!("{name}: {:.0}% under water", 100.0 * harbour.water.entity(body)?.immersion());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_draught(harbour: &Harbour, body: EntityId, expected: f32) {
        let found = harbour.water.entity(body).unwrap().immersion();
        println!("draught {found:.4} for {expected:.4}");
        assert!((found - expected).abs() < 0.02, "{found} is under, not {expected}");
    }

    #[test]
    fn the_boat_carries_the_crate_that_lands_on_it() -> Result<()> {
        let mut harbour = Harbour::new()?;
        let [boat, on_deck, overboard] = load_boat(&mut harbour)?;
        harbour.run(20)?;
        // The boat is 5 m², and displaces its own mass and the crate's.
        assert_draught(&harbour, boat, 0.2 + 0.8 / 5.0);
        assert_draught(&harbour, on_deck, 0.0);
        assert_draught(&harbour, overboard, 0.8);
        Ok(())
    }

    #[test]
    fn crates_settle_at_the_draught_of_their_density() -> Result<()> {
        for side in [0.25, 1.0, 2.0] {
            let (mut harbour, mut crates) = (Harbour::new()?, Vec::new());
            for place in 0..10 {
                let (x, density) = (5.0 * place as f32 - 22.5, 0.05 + 0.1 * place as f32);
                crates.push((harbour.add_crate([x, side], side, density)?, density));
            }
            harbour.run(40)?;
            crates.iter().for_each(|&(body, density)| assert_draught(&harbour, body, density));
        }
        Ok(())
    }

    #[test]
    fn a_light_crate_carries_four_times_its_own_mass() -> Result<()> {
        let mut harbour = Harbour::new()?;
        let raft =
            harbour.add([0.0, 0.3], [[-1., -0.3], [1., -0.3], [1., 0.3], [-1., 0.3]], 0.05)?;
        // Rapier alone knows of the load.
        let mass = harbour.physics.bodies[harbour.bodies[0].0].mass();
        let load = RigidBodyBuilder::dynamic().translation(Vector::new(0.0, 0.7));
        harbour.physics.insert(load, ColliderBuilder::cuboid(0.3, 0.1).mass(4.0 * mass));
        harbour.run(30)?;
        assert_draught(&harbour, raft, 0.25);
        Ok(())
    }
}
