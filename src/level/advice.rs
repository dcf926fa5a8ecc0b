//! What to tell someone whose level has no liquid.

use super::editor_level::EditorLevel;
use super::error::{LevelError, quoted};
use super::finding::Outcome;
use super::options::{By, Selector};

const MOST_FLAGS: usize = 5;

/// For an editor's levels that made no pools.
pub fn for_levels(levels: &[EditorLevel]) -> LevelError {
    if levels.iter().any(|level| !level.paints.is_empty()) {
        let fix = "find them with `millpond inspect`, and leave them out with --ignore";
        return LevelError::new("solids cover all of the liquid", fix);
    }
    let mut flags = Vec::new();
    let findings = levels.iter().flat_map(|level| &level.findings);
    for flag in findings
        .filter(|finding| finding.outcome == Outcome::NearlyLiquid)
        .flat_map(|finding| &finding.flag)
    {
        if flags.len() < MOST_FLAGS && !flags.contains(&flag.as_str()) {
            flags.push(flag);
        }
    }
    let layers = levels.first().map_or(&[][..], |level| &level.layers);
    let example = match (&flags[..], layers) {
        ([_, ..], _) => format!("take a near miss with {}", flags.join(" or ")),
        ([], [first, ..]) => {
            let flag = Selector::new(By::Layer, first).flag("liquid", Some("water"));
            let layers: Vec<_> = layers.iter().map(|layer| quoted(layer)).collect();
            format!("pass a flag such as {flag} (the layers are {})", layers.join(", "))
        }
        ([], []) => "pass --liquid KIND=SELECTOR".into(),
    };
    let fix = format!(
        "name a layer, class or IntGrid value water, lava or acid, or {example}, \
         or flood the level with --water-line Y. `millpond inspect` shows what was found"
    );
    LevelError::new("no liquid was found", fix)
}
