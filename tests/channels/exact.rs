//! Against exact solutions of the shallow-water equations, with columns of 4 px.

use fastrand::Rng;
use millpond::*;

use crate::support::*;
use crate::{GRAVITY, assert_sound, column_at, columns, river, tank, with};

const TICK_RATES: [u32; 3] = [30, 60, 128];

fn ideal(def: ChannelDef) -> ChannelDef {
    def.column_width(4.0).friction(0.0).damping(0.0)
}

/// The L1 error of depth, a second after a dam goes from between 100 px of liquid and `low` px. `exact` is the depth
/// at an x / t.
fn dam_break_error(tick_rate: u32, low: f32, exact: impl Fn(f32) -> f32) -> f32 {
    let mut world = world_at(tick_rate);
    let surface = [[-480.0, -100.0], [0.0, -100.0], [0.0, -low], [480.0, -low]];
    let channel = world
        .add_channel(ideal(ChannelDef::new([[-480.0, 0.0], [480.0, 0.0]]).surface(surface)))
        .unwrap();
    run(&mut world, 1.0);
    assert_eq!(volume(&world, channel), f64::from(480.0 * (100.0 + low)));
    assert_sound(&world);
    let columns = columns(&world, channel);
    let error: f32 = columns.iter().map(|column| (column.depth - exact(column.x)).abs()).sum();
    let error = error / columns.iter().map(|column| exact(column.x)).sum::<f32>();
    println!("{tick_rate} Hz, on {low} px: {:.2}%", 100.0 * error);
    error
}

/// Ritter's fan: h = (2c − x/t)² / 9g.
fn fan(pace: f32) -> f32 {
    let wave = (GRAVITY * 100.0).sqrt();
    (2.0 * wave - pace.clamp(-wave, 2.0 * wave)).powi(2) / (9.0 * GRAVITY)
}

#[test]
fn a_dam_breaks_on_a_dry_bed_as_ritter_says() {
    for tick_rate in TICK_RATES {
        assert!(dam_break_error(tick_rate, 0.0, fan) < 0.02);
    }
}

#[test]
fn a_dam_breaks_on_a_wet_bed_as_stoker_says() {
    let low = 20.0;
    // Between the fan and the bore, both must give the liquid one speed.
    let after_fan = |depth: f32| 2.0 * ((GRAVITY * 100.0).sqrt() - (GRAVITY * depth).sqrt());
    let behind_bore =
        |depth: f32| (depth - low) * (0.5 * GRAVITY * (depth + low) / (depth * low)).sqrt();
    let middle = (2000..10_000)
        .map(|step| step as f32 / 100.0)
        .find(|&depth| behind_bore(depth) > after_fan(depth))
        .unwrap();
    let bore = middle * after_fan(middle) / (middle - low);
    for tick_rate in TICK_RATES {
        assert!(
            dam_break_error(tick_rate, low, |pace| if pace > bore {
                low
            } else {
                fan(pace).max(middle)
            }) < 0.02
        );
    }
}

#[test]
fn a_tank_sloshes_with_merians_period() {
    for tick_rate in TICK_RATES {
        let (mut world, mut crossings, mut last) = (world_at(tick_rate), Vec::new(), 1.0);
        let surface = (0..=100).map(|step| {
            [4.0 * step as f32, 100.0 - 0.5 * (step as f32 * std::f32::consts::PI / 100.0).cos()]
        });
        let channel = world.add_channel(ideal(tank(400.0, 50.0).surface(surface))).unwrap();
        watch(&mut world, 30.0, |world| {
            let height = column_at(world, channel, 0.0).depth - 50.0;
            if last > 0.0 && height <= 0.0 {
                crossings.push((world.tick() as f32 + height / (last - height)) / tick_rate as f32);
            }
            last = height;
        });
        let period = (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f32;
        let merian = 2.0 * 400.0 / (GRAVITY * 50.0).sqrt();
        println!("{tick_rate} Hz: {:.3}%", 100.0 * (period / merian - 1.0));
        assert_near!(period, merian, 0.01 * merian);
    }
}

#[test]
fn a_river_runs_as_deep_as_chezy_says() {
    for (tick_rate, friction) in [(30, 0.05), (60, 0.01), (128, 0.2)] {
        let mut world = world_at(tick_rate);
        let channel = world.add_channel(ideal(river(6000.0, 1000.0)).friction(friction)).unwrap();
        run(&mut world, 240.0);
        // g h S = cf u², and u h = q.
        let chezy = (friction * 1000.0 * 1000.0 / (GRAVITY / 50.0)).cbrt();
        let found = column_at(&world, channel, 3000.0);
        println!("{tick_rate} Hz: {:.3}%", 100.0 * (found.depth / chezy - 1.0));
        assert_near!(found.depth, chezy, 0.01 * chezy);
        assert_near!(found.speed * found.depth, 1000.0, 10.0);
        assert_sound(&world);
    }
}

#[test]
fn still_water_over_a_rough_bed_stays_still_to_the_bit() {
    let mut rng = Rng::with_seed(1);
    let bed = (0..300).map(|point| [7.3 * point as f32, 80.0 + 150.0 * rng.f32()]);
    let (mut world, channel) = with(ChannelDef::new(bed).surface([[0.0, 100.3], [2200.0, 100.3]]));
    let start = columns(&world, channel);
    assert!(start.iter().any(|column| column.depth == 0.0), "it has islands");
    world.set_sleep(false);
    run(&mut world, 10.0);
    assert_eq!(columns(&world, channel), start);
    world.set_sleep(true);
    run(&mut world, 0.1);
    assert_eq!(world.counts().awake_columns, 0);
}

#[test]
fn only_the_blocks_around_a_splash_wake() {
    let (mut world, channel) = with(tank(60_000.0, 40.0).damping(1.0));
    run(&mut world, 2.0);
    assert!(!world.pool(channel).unwrap().is_awake());
    assert!(world.splash([30_000.0, 100.0], 40.0, 200.0).unwrap());
    watch(&mut world, 2.0, |world| assert!((1..1000).contains(&world.counts().awake_columns)));
    run(&mut world, 20.0);
    assert_eq!(world.counts().awake_columns, 0);
    assert_sound(&world);
}

#[test]
fn nothing_that_is_accepted_blows_up() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut spread = |low: f32, high: f32| low * (high / low).powf(rng.f32());
        let def = WorldDef::default()
            .gravity(spread(1.0, 20_000.0))
            .tick_rate(spread(10.0, 1000.0) as u32);
        let (width, relief, mut x) = (spread(0.5, 200.0), spread(0.1, 2000.0), 0.0);
        let bed = Vec::from_iter((0..20).map(|_| {
            x += width * spread(0.01, 30.0);
            [x, relief * spread(0.01, 1.0)]
        }));
        let surface =
            Vec::from_iter(bed.iter().map(|&[x, _]| [x, relief * 0.3 - spread(0.01, 2000.0)]));
        let end = |bit: u64| [ChannelEnd::Wall, ChannelEnd::Open][(seed >> bit & 1) as usize];
        let channel = ChannelDef::new(bed)
            .surface(surface[..12].to_vec())
            .column_width(width)
            .left(end(0))
            .right(end(1));
        let channel = channel.friction(spread(1e-6, 100.0)).damping(spread(1e-6, 1000.0));
        let mut world = World::new(def).unwrap();
        world
            .add_channel(channel.inflow(if seed % 3 == 0 { spread(1.0, 1e7) } else { 0.0 }))
            .unwrap();
        let floater = world.spawn(cube([0.5 * x, -20.0], 10.0, 0.5)).unwrap();
        for _ in 0..60 {
            world.step();
            assert_sound(&world);
        }
        assert!(position(&world, floater).iter().all(|at| at.is_finite()), "seed {seed}");
        assert_eq!(
            World::from_bytes(&world.to_bytes()).unwrap().hash(),
            world.hash(),
            "seed {seed}"
        );
    }
}
