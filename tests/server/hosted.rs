//! Bodies that a host moves: their forces suit an explicit integrator, and their poses are swept.

use millpond::{
    EntityDef, EntityId, EventKind, Frame, HostedForce, LiquidId, PointDef, PoolDef, Pose, World,
    WorldDef,
};

use crate::pond;

const PX_PER_METRE: f32 = 64.0;
const GRAVITY: f32 = 9.81;
const DENSITIES: [f32; 7] = [0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95];
const SIZES: [f32; 4] = [0.05, 0.2, 1.0, 2.0];

/// One box in metres with y up, under semi-implicit Euler, as most engines integrate.
struct Host {
    world: World,
    entity: EntityId,
    /// x, y and angle; their rates; and the mass or inertia of each.
    place: [f32; 3],
    rates: [f32; 3],
    mass: [f32; 3],
    forces: Vec<HostedForce>,
}

impl Host {
    /// A box twice as wide as it is high, held its own height above the water.
    fn new(tick_rate: u32, density: f32, height: f32, angle: Option<f32>, flow: f32) -> Self {
        let def = WorldDef::default().tick_rate(tick_rate).gravity(GRAVITY * PX_PER_METRE);
        let (mut world, px) = (World::new(def).unwrap(), height * PX_PER_METRE);
        let pool = PoolDef::rect([-3000.0, 0.0], [6000.0, 1000.0]);
        world.add_pool(pool.flow([flow * PX_PER_METRE, 0.0])).unwrap();
        let body = EntityDef::rect([0.0, -1.5 * px], [2.0 * px, px]).density(density);
        let entity = world.spawn(body.hosted(true)).unwrap();
        let mass = density * 2.0 * height * height;
        let inertia = angle.map_or(f32::INFINITY, |_| mass * 5.0 * height * height / 12.0);
        let (place, mass) = ([0.0, 1.5 * height, angle.unwrap_or(0.0)], [mass, mass, inertia]);
        Self { world, entity, place, rates: [0.0; 3], mass, forces: Vec::new() }
    }

    /// Runs with a `load` in newtons that the world cannot see. Returns the top speed on the way.
    fn run(&mut self, seconds: u32, load: f32) -> f32 {
        let (frame, rate, mut fastest) =
            (Frame::meters(PX_PER_METRE), self.world.def().tick_rate, 0.0_f32);
        for _ in 0..seconds * rate {
            let ([x, y, angle], [across, up, spin]) = (self.place, self.rates);
            let pose = Pose::new(self.entity, [x, y], [across, up]).angle(angle).spin(spin);
            self.world.set_poses(&frame, &[pose]).unwrap();
            self.world.step();
            self.world.hosted_forces_into(&frame, &mut self.forces).unwrap();
            let HostedForce { force, torque, .. } = self.forces[0];
            let pushes = [force[0], force[1] - self.mass[1] * GRAVITY - load, torque];
            for (axis, push) in pushes.into_iter().enumerate() {
                self.rates[axis] += push / self.mass[axis] / rate as f32;
                self.place[axis] += self.rates[axis] / rate as f32;
            }
            fastest = self.rates.iter().fold(fastest, |fastest, rate| fastest.max(rate.abs()));
        }
        fastest
    }
}

fn assert_all_settle(angle: Option<f32>) {
    let mut failures = Vec::new();
    for rate in [30, 60, 128] {
        for (density, size) in DENSITIES.into_iter().flat_map(|d| SIZES.map(|size| (d, size))) {
            let mut host = Host::new(rate, density, size, angle, 0.0);
            host.run(40, 0.0);
            let (speed, draught) = (host.run(1, 0.0), host.forces[0].immersion);
            if speed > 0.005 || (draught - density).abs() > 0.005 {
                failures.push(format!("{rate} Hz, {size} m, {density}: {draught} at {speed} m/s"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn upright_bodies_of_any_density_and_size_settle_at_their_draught() {
    assert_all_settle(None);
}

#[test]
fn tumbling_bodies_of_any_density_and_size_settle_at_their_draught() {
    assert_all_settle(Some(0.4));
}

#[test]
fn a_load_that_only_the_host_knows_of_is_carried() {
    for (density, size) in [(0.05, 0.2), (0.05, 1.0), (0.1, 2.0), (0.01, 1.0)] {
        let mut host = Host::new(60, density, size, None, 0.0);
        host.run(30, 4.0 * host.mass[1] * GRAVITY);
        let draught = host.forces[0].immersion;
        assert!((draught - 5.0 * density).abs() < 0.005, "{density}, {size} m: {draught}");
    }
}

#[test]
fn a_current_carries_a_body_and_is_reported() {
    for density in [0.01, 0.5] {
        let mut host = Host::new(60, density, 0.5, None, 0.5);
        host.run(20, 0.0);
        assert!((host.rates[0] - 0.5).abs() < 0.01, "{density}: {:?}", host.rates);
        assert!((host.forces[0].liquid_velocity[0] - 0.5).abs() < 0.01);
    }
}

#[test]
fn floating_points_says_how_many_are_wet() {
    let (world, def) = (pond(), PointDef::default());
    for (heights, wet) in [([-30.0, -9.0, -3.0], 0), ([-30.0, 0.0, 20.0], 2)] {
        let (points, mut lift) = (heights.map(|y| [0.0, y]), [[1.0; 2]; 3]);
        let found = world.float_points(&Frame::PIXELS, &def, &points, &[[0.0; 2]; 3], &mut lift);
        assert_eq!((found.unwrap(), lift[0]), (wet, [0.0; 2]));
    }
}

#[test]
fn points_of_any_density_and_thickness_settle_at_their_draught() {
    let (world, dt) = (pond(), 1.0 / 60.0);
    for (density, size) in DENSITIES.into_iter().flat_map(|d| SIZES.map(|size| (d, size))) {
        let def = PointDef::default().density(density).thickness(10.0 * size);
        let (mut y, mut down, mut lift) = (-30.0, 0.0, [[0.0; 2]]);
        for _ in 0..1800 {
            world
                .float_points(&Frame::PIXELS, &def, &[[0.0, y]], &[[0.0, down]], &mut lift)
                .unwrap();
            down += (lift[0][1] + world.def().gravity) * dt;
            y += down * dt;
        }
        let draught = y / def.thickness + 0.5;
        assert!(
            down.abs() < 0.05 && (draught - density).abs() < 0.005,
            "{def:?}: {draught}, {down}"
        );
    }
}

/// The kinds of event from posing a small box above 6 px of lava, and then in turn at `poses`.
fn events_of(poses: &[(f32, bool)]) -> Vec<&'static str> {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.add_pool(PoolDef::rect([-100.0, 0.0], [200.0, 6.0]).liquid(LiquidId::LAVA)).unwrap();
    let shot = world.spawn(EntityDef::rect([0.0, -50.0], [4.0, 4.0]).hosted(true)).unwrap();
    world.step();
    for &(y, teleport) in poses {
        let pose = Pose::new(shot, [0.0, y], [0.0, 3000.0]).teleport(teleport);
        world.set_poses(&Frame::PIXELS, &[pose]).unwrap();
    }
    let step = |_| {
        world.step();
        world.events().iter().map(|event| event.kind.name()).collect::<Vec<_>>()
    };
    (0..60).flat_map(step).collect()
}

#[test]
fn a_swept_pose_meets_what_lies_between() {
    for poses in [&[(20.0, false)][..], &[(400.0, false)], &[(-20.0, false), (90.0, false)]] {
        let events = events_of(poses);
        let count = |name| events.iter().filter(|&&kind| kind == name).count();
        assert_eq!(["enter", "splash", "exit"].map(count), [1; 3], "{poses:?}: {events:?}");
        assert!(events[0] == "enter" && count("damage") > 0, "{poses:?}: {events:?}");
    }
}

#[test]
fn a_teleport_meets_nothing_between() {
    for poses in [&[(20.0, true)][..], &[(400.0, true)], &[(20.0, true), (90.0, false)]] {
        assert_eq!(events_of(poses), [""; 0], "{poses:?}");
    }
}

#[test]
fn a_teleport_in_and_out_enters_and_exits_at_once() {
    let mut world = pond();
    let body = world.spawn(EntityDef::circle([0.0, -200.0], 8.0).hosted(true)).unwrap();
    for (y, expected) in [(100.0, EventKind::Enter), (-15.0, EventKind::Exit)] {
        let pose = Pose::new(body, [0.0, y], [0.0; 2]).teleport(true);
        world.set_poses(&Frame::PIXELS, &[pose]).unwrap();
        world.step();
        assert_eq!(Vec::from_iter(world.events().iter().map(|event| event.kind)), [expected]);
    }
}

#[test]
fn forces_come_in_id_order_with_their_user_data_and_the_world_moves_nothing() {
    let (mut world, mut forces) = (pond(), Vec::new());
    let def = |data: u64| EntityDef::circle([0.0, 50.0], 8.0).hosted(data != 2).user_data(data);
    let ids = [0, 1, 2, 3, 4].map(|data| world.spawn(def(data)).unwrap());
    world.despawn(ids[0]).unwrap();
    (0..10).for_each(|_| world.step());
    world.hosted_forces_into(&Frame::PIXELS, &mut forces).unwrap();
    let found = Vec::from_iter(forces.iter().map(|force| (force.entity, force.user_data)));
    assert_eq!(found, [(ids[1], 1), (ids[3], 3), (ids[4], 4)]);
    assert_eq!(world.entity(ids[1]).unwrap().position(), [0.0, 50.0]);
}
