//! How `run` and `replay` end: with a saved world and a report.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use millpond::{Event, World};

use super::report::Report;
use crate::{input, output};

#[derive(Debug, clap::Args)]
pub struct OutcomeArgs {
    /// Write the world to this file afterwards
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Say what is at this point when the run ends. As often as needed
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = input::point)]
    probe: Vec<[f32; 2]>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl OutcomeArgs {
    /// Refuses, before any time is spent, what could not be delivered or would overwrite `source`.
    pub fn start(&self, source: Option<&Path>) -> Result<Outcome<'_>> {
        let is_finite = self.probe.as_flattened().iter().all(|px| px.is_finite());
        ensure!(is_finite, "a --probe must be two finite numbers");
        self.save.iter().try_for_each(|path| output::check_destination(path, source))?;
        Ok(Outcome { args: self, events: Vec::new(), tally: BTreeMap::new() })
    }
}

pub struct Outcome<'a> {
    args: &'a OutcomeArgs,
    events: Vec<Event>,
    tally: BTreeMap<&'static str, u64>,
}

impl Outcome<'_> {
    pub fn note_events(&mut self, world: &World) {
        for event in world.events() {
            *self.tally.entry(event.kind.name()).or_insert(0) += 1;
            self.events.extend(self.args.json.then_some(*event));
        }
    }

    pub fn deliver(&self, world: &World) -> Result<()> {
        if let Some(path) = &self.args.save {
            output::write_file(path, &world.to_bytes())?;
        }
        let report = Report::new(world, &self.args.probe, &self.events);
        if self.args.json {
            output::print_json(&report)
        } else {
            output::print(&report.text(&self.tally))
        }
    }
}
