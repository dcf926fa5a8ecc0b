//! Checks a room that has changed hands against one world that never did.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use millpond::World;

use crate::game::{self, Buttons};
use crate::journal;

/// What one client saw.
#[derive(Default)]
pub struct Witness {
    /// Each with the buttons that led to it, and its hash if it had one.
    pub ticks: Vec<(u64, Buttons, Option<u64>)>,
    /// How long it was without its room, each time.
    pub waits: Vec<Duration>,
}

/// Returns how many ticks the room has had.
pub fn check(folder: &Path, level: &World, witnesses: &[Witness]) -> Result<u64> {
    let (inputs, last) = accepted_inputs(folder, level.tick())?;
    ensure!(inputs.iter().any(|&buttons| buttons != Buttons::default()), "it accepted no input");
    for witness in witnesses {
        ensure!(!witness.ticks.is_empty(), "a client never played");
        ensure!(
            witness.ticks.is_sorted_by(|a, b| a.0 < b.0),
            "a client was taken back to an earlier tick"
        );
    }
    let mut seen = Vec::from_iter(witnesses.iter().flat_map(|witness| &witness.ticks));
    seen.sort();
    let (mut seen, mut unbroken) = (seen.into_iter().peekable(), level.clone());
    for &buttons in &inputs {
        game::play(&mut unbroken, buttons)?;
        while let Some(&(tick, pressed, hash)) = seen.next_if(|sight| sight.0 == unbroken.tick()) {
            let is_same = pressed == buttons && hash.is_none_or(|hash| hash == unbroken.hash());
            ensure!(is_same, "a client saw another tick {tick} than the one that was kept");
        }
    }
    ensure!(seen.len() == 0, "{} ticks that clients saw are lost", seen.len());
    if let Some(difference) = last.diff(&unbroken).first() {
        anyhow::bail!("it differs from an unbroken run: {difference}");
    }
    Ok(inputs.len() as u64)
}

/// The buttons of every tick after `start`, and the world that the room ended with.
fn accepted_inputs(folder: &Path, start: u64) -> Result<(Vec<Buttons>, World)> {
    let (mut inputs, mut last) = (Vec::new(), None);
    for (_, path) in journal::files(folder)? {
        let mut own = Vec::new();
        let world = journal::play(&path, |world| own.push(game::buttons(world)))?;
        let before = (world.tick() - own.len() as u64)
            .checked_sub(start)
            .filter(|&it| it <= inputs.len() as u64);
        // A server that has lost its lock may write a tick that nobody is sent.
        inputs.truncate(
            before.with_context(|| format!("ticks are missing before {}", path.display()))?
                as usize,
        );
        inputs.append(&mut own);
        last = Some(world);
    }
    Ok((inputs, last.context("it has no recording")?))
}
