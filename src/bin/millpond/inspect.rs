//! `millpond inspect`: what was taken as liquid and as solid, and why.

use std::iter;
use std::path::PathBuf;

use millpond::level::{Finding, LevelReport, Outcome, Report};
use serde_json::{Value, json};

use crate::input::{self, LevelArgs};
use crate::output;

/// Say what liquid and solids a level holds, and why
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond inspect world.ldtk
  millpond inspect map.tmx --liquid lava=layer:Hazards --ignore layer:Decoration --json")]
pub struct Args {
    /// A scene, a Tiled map, an LDtk project or a saved world
    #[arg(value_name = "LEVEL")]
    path: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let report = Report::open(&args.path, &args.level.options())?;
    input::warn(&report.warnings);
    if args.json {
        let levels: Value = report.levels.iter().map(level_json).collect();
        let warnings: Value = report.warnings.iter().map(ToString::to_string).collect();
        output::print_json(&json!({"levels": levels, "warnings": warnings}))
    } else {
        let lines = report
            .levels
            .iter()
            .flat_map(|level| iter::once(summary(level)).chain(level.findings.iter().map(row)));
        output::print(&lines.map(|line| output::printable(&line) + "\n").collect::<String>())
    }
}

fn level_json(level: &LevelReport) -> Value {
    let findings = level.findings.iter().map(|finding| {
        json!({
            "outcome": outcome(finding).replace(' ', "_"),
            "liquid": finding.liquid,
            "layer": finding.layer,
            "count": finding.count,
            "rule": finding.rule,
            "flag": finding.flag,
        })
    });
    json!({
        "name": level.name,
        "world": level.world,
        "depth": level.depth,
        "marked_area": level.marked_area,
        "solid_area": level.solid_area,
        "one_way_length": level.one_way_length,
        "pools": level.pools,
        "findings": Value::from_iter(findings),
    })
}

fn outcome(finding: &Finding) -> &'static str {
    match finding.outcome {
        Outcome::Liquid => "liquid",
        Outcome::Solid => "solid",
        Outcome::OneWay => "one way",
        Outcome::Waterfall => "waterfall",
        Outcome::NearlyLiquid => "nearly liquid",
        Outcome::NearlySolid => "nearly solid",
        _ => "ignored",
    }
}

fn summary(level: &LevelReport) -> String {
    let mut title = level.name.clone();
    if let Some(world) = &level.world {
        title += &format!(" (--world {world})");
    }
    if level.depth != 0 {
        title += &format!(" (--depth {})", level.depth);
    }
    let areas =
        level.marked_area.iter().map(|(liquid, area)| format!("{area:.0} px² of {liquid}, "));
    let pools = output::counted(level.pools, "pool");
    let one_ways = if level.one_way_length > 0.0 {
        format!("{:.0} px of one-way tops, ", level.one_way_length)
    } else {
        String::new()
    };
    format!(
        "{title}: {}{:.0} px² of solids, {one_ways}{pools}",
        String::from_iter(areas),
        level.solid_area
    )
}

fn row(finding: &Finding) -> String {
    let Finding { layer, count, rule, flag, .. } = finding;
    let what = outcome(finding).replace("liquid", finding.liquid.as_deref().unwrap_or("liquid"));
    let place = if layer.is_empty() { String::new() } else { format!("in `{layer}`: ") };
    let flag = flag.as_ref().map_or(String::new(), |flag| format!("  [{flag}]"));
    format!("  {what:<12} {count:>7} {place}{rule}{flag}")
}
