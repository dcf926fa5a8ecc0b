//! 10,000 four-pontoon boats on swell, against a scalar version that uses the platform's sine.
//! One thread each.

mod race;

use std::f32::consts::{PI, TAU};
use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use millpond::{EntityDef, Part, PoolDef, Swell, World, WorldDef};

const BOATS: usize = 10_000;
const PONTOONS: [f32; 4] = [-24.0, -8.0, 8.0, 24.0];
const RADIUS: f32 = 7.0;
const DENSITY: f32 = 0.5;
const GRAVITY: f32 = 400.0;
const DT: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, Default)]
struct Boat {
    position: [f32; 2],
    velocity: [f32; 2],
    angle: f32,
    spin: f32,
}

/// Four Gerstner waves, inverted by four Newton steps, and explicit forces at each pontoon. It has
/// no broadphase, ripples, triggers or solids, all of which millpond's side pays for.
struct Scalar {
    /// Each wave's wavenumber, angular frequency, amplitude and sideways swing.
    waves: [[f32; 4]; 4],
    time: f32,
    boats: Vec<Boat>,
}

impl Scalar {
    fn new() -> Self {
        let waves =
            [(300.0, 0.5), (183.0, 0.26), (111.0, 0.15), (69.0, 0.09)].map(|(length, share)| {
                let number: f32 = TAU / length;
                [number, (GRAVITY * number).sqrt(), 6.0 * share, 0.5 * share / number]
            });
        Self {
            waves,
            time: 0.0,
            boats: (0..BOATS)
                .map(|boat| Boat { position: mooring(boat), ..Boat::default() })
                .collect(),
        }
    }

    /// The surface's y and velocity over `x`.
    fn surface(waves: &[[f32; 4]; 4], time: f32, x: f32) -> [f32; 3] {
        let mut rest = x;
        for _ in 0..4 {
            let (mut miss, mut stretch) = (rest - x, 1.0);
            for [number, frequency, _, swing] in waves {
                let (sin, cos) = (number * rest - frequency * time).sin_cos();
                (miss, stretch) = (miss - swing * sin, stretch - swing * number * cos);
            }
            rest -= miss / stretch;
        }
        waves.iter().fold([0.0; 3], |[y, vx, vy], [number, frequency, amplitude, _]| {
            let (sin, cos) = (number * rest - frequency * time).sin_cos();
            [
                y - amplitude * cos,
                vx + amplitude * frequency * cos,
                vy - amplitude * frequency * sin,
            ]
        })
    }

    fn step(&mut self) {
        let gyration = PONTOONS.iter().map(|x| x * x + 0.5 * RADIUS * RADIUS).sum::<f32>() / 4.0;
        self.time += DT;
        for Boat { position, velocity, angle, spin } in &mut self.boats {
            let ((sin, cos), mut push) = (angle.sin_cos(), [0.0, GRAVITY, 0.0]);
            for [x, y] in PONTOONS.map(|along| [along * cos, along * sin]) {
                let [surface, vx, vy] = Self::surface(&self.waves, self.time, position[0] + x);
                let cut = ((surface - position[1] - y) / RADIUS).clamp(-1.0, 1.0);
                let wet = (cut.acos() - cut * (1.0 - cut * cut).sqrt()) / (PI * 4.0 * DENSITY);
                let across = wet * 2.0 * (vx - velocity[0] + *spin * y);
                let down = wet * (2.0 * (vy - velocity[1] - *spin * x) - GRAVITY);
                push = [
                    push[0] + across,
                    push[1] + down,
                    push[2] + (x * down - y * across) / gyration,
                ];
            }
            *velocity = [velocity[0] + push[0] * DT, velocity[1] + push[1] * DT];
            *position = [position[0] + velocity[0] * DT, position[1] + velocity[1] * DT];
            *spin += push[2] * DT;
            *angle += *spin * DT;
        }
    }
}

/// Near the origin, where the platform's sine is at its quickest. Boats do not collide.
fn mooring(boat: usize) -> [f32; 2] {
    [0.1 * boat as f32 - 500.0, 0.0]
}

fn fleet() -> World {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.set_cosmetics(false);
    world.add_pool(PoolDef::ocean(0.0, 500.0).swell(Swell::new(12.0, 300.0))).unwrap();
    for boat in 0..BOATS {
        let pontoons = PONTOONS.map(|x| Part::pontoon([x, 0.0], RADIUS));
        world.spawn(EntityDef::hull(mooring(boat), pontoons).density(DENSITY)).unwrap();
    }
    world
}

fn boats(criterion: &mut Criterion) {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let (mut world, mut scalar) = (fleet(), Scalar::new());
    let rounds = if race::is_measuring() { 201 } else { 3 };
    one_thread.install(|| {
        let round = |_| [race::time(|| black_box(&mut scalar).step()), race::time(|| world.step())];
        race::print_ratio("scalar against millpond", (0..rounds).map(round));
    });
    assert_eq!(world.counts().floating_hulls, BOATS);
    assert!(
        scalar.boats.iter().all(|boat| boat.position[1].abs() < 30.0),
        "the scalar boats left the surface"
    );

    let mut group = criterion.benchmark_group("boats");
    group.throughput(Throughput::Elements(BOATS as u64)).sample_size(20);
    group
        .bench_function("millpond", |bencher| bencher.iter(|| one_thread.install(|| world.step())));
    group.bench_function("scalar", |bencher| bencher.iter(|| black_box(&mut scalar).step()));
    group.finish();
}

criterion_group!(benches, boats);
criterion_main!(benches);
