//! 10,000 hosted bodies on a level: the plugin's systems against the same three calls in plain Rust.
//!
//! `RAYON_NUM_THREADS=1 cargo bench -p bevy_millpond -- LEVEL`

#[path = "../../c/benches/crowd.rs"]
mod crowd;

use std::time::Instant;

use bevy::prelude::*;
use bevy_millpond::millpond::level::{Level, LoadOptions};
use bevy_millpond::prelude::*;

const ROUNDS: usize = 9;

/// The median milliseconds of `FixedPostUpdate`, which has only the plugin's systems, and then of plain Rust.
fn race(level: &Level) -> Result<[f64; 2]> {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, LiquidPlugin::default())).finish();
    let ecs = app.world_mut();
    let mut liquids = ecs.resource_mut::<Liquids>();
    let region = level.to_region(&liquids, "")?;
    liquids.add_region(&region)?;
    let mut plain = (**liquids).clone();
    let homes = crowd::homes(&plain).into_iter().map(|[x, y]| vec2(x, -y));
    let body =
        |position| (Buoyant::rectangle(crowd::SIDE, crowd::SIDE), Hosted { position, ..default() });
    let bodies = Vec::from_iter(homes.map(|home| (ecs.spawn(body(home)).id(), home)));

    let mut times = Vec::new();
    for tick in 0..crowd::TICKS {
        for (index, &(entity, home)) in bodies.iter().enumerate() {
            let (below, speed) = crowd::bob(index, tick);
            let mut hosted = ecs.get_mut::<Hosted>(entity).ok_or("it is hosted")?;
            (hosted.position.y, hosted.velocity.y) = (home.y - below, -speed);
        }
        let start = Instant::now();
        ecs.run_schedule(FixedPostUpdate);
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    crowd::spawn(&mut plain)?;
    let own = crowd::run(&mut plain)?;
    assert_eq!(ecs.resource::<Liquids>().counts().floating_hulls, plain.counts().floating_hulls);
    Ok([crowd::median(times), own])
}

fn main() -> Result {
    let path = std::env::args().skip(1).find(|it| !it.starts_with("--")).ok_or("give a level")?;
    let level = Level::open(path, &LoadOptions::default())?;
    let rounds = (0..ROUNDS).map(|_| race(&level)).collect::<Result<Vec<_>>>()?;
    let median = |of: fn(&[f64; 2]) -> f64| crowd::median(rounds.iter().map(of).collect());
    println!("Rust: {:.3} ms a tick", median(|times| times[1]));
    println!("Bevy: {:.2} times that", median(|[bevy, rust]| bevy / rust));
    Ok(())
}
