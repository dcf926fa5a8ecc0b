//! Finding where two recordings part.
//!
//! The same calls on the same state give the same state, so the two worlds are compared only where
//! their calls differ.

use std::collections::BTreeSet;

use super::Replay;
use super::history::{Entry, Turn};
use crate::base::codec::Encode;
use crate::base::description::Node;
use crate::base::{FieldValue, Result};
use crate::world::diff::Difference;
use crate::world::edit::Schedule;
use crate::world::record::{Purpose, Tag};

/// Where two recordings first differ. See [`Replay::diff`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Parting {
    /// The tick of both worlds.
    pub tick: u64,
    /// For each recording, the first call of that tick which the other lacks, as text. A scheduled
    /// edit counts at the tick that it is for.
    pub calls: [Option<String>; 2],
    /// What differs once that tick's calls are made, before it is stepped.
    pub differences: Vec<Difference>,
}

impl Replay {
    /// Plays both from the start, to the first of the ticks that they share at which their worlds
    /// differ, and leaves them there. Calls that differ but change nothing are passed over.
    ///
    /// If the calls are the same, but one machine did not get from them what this one does, the
    /// differences are in the field `recorded_hash`.
    ///
    /// # Errors
    /// [`Error::Diverged`](crate::Error::Diverged), if a recorded call is refused.
    pub fn diff(&mut self, other: &mut Self) -> Result<Option<Parting>> {
        let (histories, mut both) = ([self.history.clone(), other.history.clone()], [self, other]);
        both.iter_mut().try_for_each(|replay| replay.seek(0))?;
        let mut is_known_equal = false;
        loop {
            if !is_known_equal && both[0].world.tick() == both[1].world.tick() {
                is_known_equal = true;
                if let parting @ Some(_) = compare(&both, Default::default()) {
                    return Ok(parting);
                }
            }
            let turns = [0, 1].map(|it| histories[it].turns.get(both[it].played));
            let [Some(a), Some(b)] = turns else { return check_an_end(&mut both, turns) };
            if a.tick != b.tick {
                let (behind, turn) = if a.tick < b.tick { (0, a) } else { (1, b) };
                both[behind].make_calls(turn)?;
                both[behind].finish(turn);
                is_known_equal = false;
            } else if a.steps != b.steps {
                return check_an_end(&mut both, turns);
            } else if let parting @ Some(_) = play_both(&mut both, [a, b], is_known_equal)? {
                return Ok(parting);
            } else {
                is_known_equal = true;
            }
        }
    }

    /// Makes the calls of `turn` and the edits that are due, and returns them all.
    fn make_and_list(&mut self, turn: &Turn) -> Result<Vec<Vec<u8>>> {
        self.make_calls(turn)?;
        let due = if turn.steps { self.world.make_scheduled_edits_early() } else { Vec::new() };
        let due = due.into_iter().map(|edit| {
            let mut call = vec![Tag::schedule as u8];
            (turn.tick, edit).encode(&mut call);
            call
        });
        let calls = self.history.calls_of(turn).filter(|call| call[0] != Tag::schedule as u8);
        Ok(calls.map(Vec::from).chain(due).collect())
    }

    fn describe(&self, call: &[u8]) -> Node {
        let mut node = Node::default();
        match Entry::read(&mut self.history.decoder(call), Purpose::Describe(&mut node)) {
            Ok(Entry::Load { .. }) => Node::of(|out| "restore".encode(out)),
            _ => node,
        }
    }
}

fn play_both(
    both: &mut [&mut Replay; 2],
    turns: [&Turn; 2],
    is_known_equal: bool,
) -> Result<Option<Parting>> {
    let calls = [both[0].make_and_list(turns[0])?, both[1].make_and_list(turns[1])?];
    if (!is_known_equal || calls[0] != calls[1])
        && let parting @ Some(_) = compare(both, calls)
    {
        return Ok(parting);
    }
    both.iter_mut().zip(turns).for_each(|(replay, turn)| replay.finish(turn));
    Ok(compare_hashes(both, turns.map(Some)))
}

/// One has no more steps. If it ends here with a hash, that may be its only one since a fault.
fn check_an_end(both: &mut [&mut Replay; 2], turns: [Option<&Turn>; 2]) -> Result<Option<Parting>> {
    let is_level = both[0].world.tick() == both[1].world.tick();
    let ends = turns.map(|turn| turn.filter(|turn| is_level && !turn.steps));
    for (replay, end) in both.iter_mut().zip(ends).filter_map(|(replay, end)| Some((replay, end?)))
    {
        replay.make_calls(end)?;
        replay.finish(end);
    }
    Ok(compare_hashes(both, ends))
}

/// After `turns`, finds a hash that one recorded, and that neither this machine nor the other got.
fn compare_hashes(both: &[&mut Replay; 2], turns: [Option<&Turn>; 2]) -> Option<Parting> {
    let false_hashes = [0, 1].map(|it| {
        Vec::from_iter(turns[it].into_iter().flat_map(|turn| both[it].false_hashes(turn)))
    });
    let parts = BTreeSet::from_iter(false_hashes.iter().flatten().map(|&(part, _)| part));
    let differences = parts.into_iter().filter_map(|part| {
        let [a, b] = [0, 1].map(|it| {
            let recorded = false_hashes[it].iter().find(|found| found.0 == part);
            let replayed = || both[it].world.hashes().in_order()[part as usize];
            FieldValue::of_hash(recorded.map_or_else(replayed, |found| found.1))
        });
        let (part, field) = (part.name(), "recorded_hash".into());
        (a != b).then_some(Difference { part, owner: None, name: None, field, a, b })
    });
    let (tick, differences) = (both[0].world.tick(), Vec::from_iter(differences));
    (!differences.is_empty()).then_some(Parting { tick, calls: [None, None], differences })
}

/// Edits that are still to come are left for their own tick.
fn compare(both: &[&mut Replay; 2], calls: [Vec<Vec<u8>>; 2]) -> Option<Parting> {
    let mut differences = both[0].world.diff(&both[1].world);
    differences.retain(|it| it.owner.is_some() || !it.field.starts_with(Schedule::FIELD));
    (!differences.is_empty()).then(|| {
        let unlike = unlike_calls(&calls);
        let nodes = [0, 1].map(|it| unlike[it].map(|call| both[it].describe(call)));
        let calls = [0, 1].map(|it| Some(nodes[it].as_ref()?.text(nodes[1 - it].as_ref())));
        Parting { tick: both[0].world.tick(), calls, differences }
    })
}

/// The first on each side that the other lacks, or else the first two that are out of order.
fn unlike_calls(calls: &[Vec<Vec<u8>>; 2]) -> [Option<&Vec<u8>>; 2] {
    let sets = calls.each_ref().map(BTreeSet::from_iter);
    match [0, 1].map(|it| calls[it].iter().find(|call| !sets[1 - it].contains(call))) {
        [None, None] => {
            let alike = calls[0].iter().zip(&calls[1]).take_while(|(a, b)| a == b).count();
            calls.each_ref().map(|calls| calls.get(alike))
        }
        lacking => lacking,
    }
}
