//! Races 10,000 hosted bodies from Rust against the same from other languages. profiling/bindings.sh runs it.
//!
//! Its arguments are a level, and then commands. Each is given a saved world, plays `crowd::run` on it, and
//! prints its milliseconds and the hash.

mod crowd;

use std::error::Error;
use std::process::Command;

use millpond::World;
use millpond::level::{Level, LoadOptions};

const ROUNDS: usize = 9;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (level, commands) = arguments.split_first().ok_or("give a level, and then commands")?;
    let mut world = Level::open(level, &LoadOptions::default())?.to_world()?;
    Vec::from_iter(world.entities().map(|it| it.id()))
        .into_iter()
        .try_for_each(|id| world.despawn(id))?;
    crowd::spawn(&mut world)?;
    let (saved, file) = (world.to_bytes(), tempfile::NamedTempFile::new()?);
    std::fs::write(&file, &saved)?;

    let (mut times, mut ratios) = (Vec::new(), vec![Vec::new(); commands.len()]);
    for _ in 0..ROUNDS {
        let mut world = World::from_bytes(&saved)?;
        let own = crowd::run(&mut world)?;
        times.push(own);
        for (command, ratios) in commands.iter().zip(&mut ratios) {
            let mut words = command.split(' ');
            let program = words.next().unwrap_or_default();
            let output = Command::new(program).args(words).arg(file.path()).output()?;
            let printed = String::from_utf8(output.stdout)?;
            let expected = format!(" {:016x}\n", world.hash());
            let time = printed.strip_suffix(&expected).ok_or(format!("{command}: {printed}"))?;
            ratios.push(time.parse::<f64>()? / own);
        }
    }
    println!("Rust: {:.3} ms a tick", crowd::median(times));
    for (command, ratios) in commands.iter().zip(ratios) {
        println!("{command}: {:.2} times that, and the same hash", crowd::median(ratios));
    }
    Ok(())
}
