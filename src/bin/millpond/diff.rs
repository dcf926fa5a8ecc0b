//! `millpond diff`: names what differs between two worlds, or where two recordings part.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use millpond::{Difference, FieldValue, Replay, World};
use serde::Serialize;
use serde_json::json;

use crate::input::{self, LevelArgs};
use crate::output::{self, counted, printable};

/// The text shows this many differences. JSON has them all.
const MOST_LINES: usize = 40;

/// Name what differs between two worlds, or find where two recordings part
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond diff ours.millpond theirs.millpond
  millpond diff host.recording guest.recording --json

A world is compared with a recording at its own tick. The exit status is 3 if they differ.")]
pub struct Args {
    /// A level, a saved world or a recording
    #[arg(value_name = "A")]
    path: PathBuf,
    /// Another
    #[arg(value_name = "B")]
    other: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Debug, thiserror::Error)]
#[error("they differ")]
pub struct Differs;

#[derive(Default, Serialize)]
struct Report {
    equal: bool,
    /// Where two recordings part.
    tick: Option<u64>,
    call: Option<Calls>,
    differences: Vec<Line>,
    /// The first and last ticks that two recordings share, if they never part.
    #[serde(skip)]
    agreed: Option<[u64; 2]>,
}

#[derive(Serialize)]
struct Calls {
    a: Option<String>,
    b: Option<String>,
}

#[derive(Serialize)]
struct Line {
    part: &'static str,
    kind: Option<&'static str>,
    index: Option<u32>,
    name: Option<String>,
    field: String,
    a: serde_json::Value,
    b: serde_json::Value,
    #[serde(skip)]
    text: String,
}

pub fn run(args: &Args) -> Result<()> {
    let paths = [&*args.path, &*args.other];
    let mut report = match paths.map(input::is_recording) {
        [true, true] => compare_recordings(paths)?,
        [false, false] => {
            compare(&input::open(paths[0], &args.level)?, &input::open(paths[1], &args.level)?)
        }
        [true, false] => {
            let world = input::open(paths[1], &args.level)?;
            compare(&played_to(paths[0], &world)?, &world)
        }
        [false, true] => {
            let world = input::open(paths[0], &args.level)?;
            compare(&world, &played_to(paths[1], &world)?)
        }
    };
    report.equal = report.differences.is_empty();
    if args.json { output::print_json(&report) } else { output::print(&report.text()) }?;
    ensure!(report.equal, Differs);
    Ok(())
}

fn compare(a: &World, b: &World) -> Report {
    Report { differences: a.diff(b).into_iter().map(Line::new).collect(), ..Report::default() }
}

fn open_recording(path: &Path) -> Result<Replay> {
    let mut replay = input::open_recording(path)?;
    replay.world_mut().set_cosmetics(false);
    Ok(replay)
}

/// A recording's world at the tick of `rival`.
fn played_to(path: &Path, rival: &World) -> Result<World> {
    let (mut replay, tick) = (open_recording(path)?, rival.tick());
    let (first, last) = (replay.first_tick(), replay.last_tick());
    ensure!(
        (first..=last).contains(&tick),
        "{} has ticks {first} to {last}, but the other world is at tick {tick}",
        path.display()
    );
    replay.seek(tick)?;
    // A world that was saved as the recording ended has had the last calls too.
    if tick == last && replay.world().hash() != rival.hash() {
        replay.step()?;
    }
    Ok(replay.into_world())
}

fn compare_recordings(paths: [&Path; 2]) -> Result<Report> {
    let (mut a, mut b) = (open_recording(paths[0])?, open_recording(paths[1])?);
    let (firsts, lasts) = ([a.first_tick(), b.first_tick()], [a.last_tick(), b.last_tick()]);
    let shared @ [first, last] = [firsts[0].max(firsts[1]), lasts[0].min(lasts[1])];
    ensure!(
        first <= last,
        "they have no tick in common: one ends at {last}, and the other begins at {first}"
    );
    if let Some(parting) = a.diff(&mut b)? {
        let [a, b] = parting.calls;
        return Ok(Report {
            tick: Some(parting.tick),
            call: (a.is_some() || b.is_some()).then_some(Calls { a, b }),
            differences: parting.differences.into_iter().map(Line::new).collect(),
            ..Report::default()
        });
    }
    // Edits that were still to come may differ yet.
    let is_whole = lasts[0] == lasts[1] && !a.is_cut_short() && !b.is_cut_short();
    let mut report = if is_whole { compare(a.world(), b.world()) } else { Report::default() };
    let spans = [("first_tick", firsts), ("last_tick", lasts)].into_iter();
    report.differences.extend(spans.filter(|(_, [a, b])| a != b).map(Line::of_span));
    Ok(Report { agreed: Some(shared), ..report })
}

impl Line {
    fn new(difference: Difference) -> Self {
        let text = difference.to_string();
        let Difference { part, owner, name, field, a, b, .. } = difference;
        let ((kind, index), [a, b]) = (owner.unzip(), [a, b].map(to_json));
        Self { part, kind, index, name, field, a, b, text }
    }

    fn of_span((field, [a, b]): (&str, [u64; 2])) -> Self {
        let (part, text) = ("recording", format!("recording: {field} is {a} against {b}"));
        Self {
            part,
            kind: None,
            index: None,
            name: None,
            field: field.into(),
            a: a.into(),
            b: b.into(),
            text,
        }
    }
}

fn to_json(value: FieldValue) -> serde_json::Value {
    match value {
        FieldValue::Nothing => json!(null),
        FieldValue::Bool(value) => json!(value),
        FieldValue::Integer(value) => serde_json::Number::from_i128(value).into(),
        FieldValue::Float(value) => json!(value),
        text => json!(text.to_string()),
    }
}

impl Report {
    fn text(&self) -> String {
        let count = self.differences.len();
        let mut lines = vec![match (self.tick, self.agreed) {
            (Some(tick), _) => format!("they part at tick {tick}"),
            (_, Some([first, last])) => format!("they agree from tick {first} to {last}"),
            _ if self.equal => "they are equal".into(),
            _ => counted(count, "difference"),
        }];
        if let Some(Calls { a, b }) = &self.call {
            let say = |side, call: &Option<String>| {
                format!("{side} calls {}", call.as_deref().unwrap_or("nothing more"))
            };
            lines.extend([say("A", a), say("B", b)]);
        }
        lines.extend(self.differences.iter().take(MOST_LINES).map(|line| line.text.clone()));
        lines.extend(
            (count > MOST_LINES)
                .then(|| format!("and {} more: --json lists them all", count - MOST_LINES)),
        );
        lines.iter().map(|line| printable(line) + "\n").collect()
    }
}
