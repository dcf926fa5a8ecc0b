//! What to tell someone whose level may have been misread, with the flag to try.

use super::detect::{Ground, Reason, Role};
use super::editor_level::EditorLevel;
use super::error::{LevelError, quoted};
use super::finding::Outcome;
use super::options::{By, Selector};

const MOST_FLAGS: usize = 5;
/// A layer is large from this many cells, if they cover this share of their level.
const LARGE_CELLS: u64 = 8;
const LARGE_SHARE: f64 = 0.1;

/// For a decision that could well have gone another way.
pub fn for_guess(Reason { role, rule, selector }: &Reason) -> Option<LevelError> {
    let (what, otherwise, option, kind) = match *role {
        Role::Liquid(None) => {
            ("names no kind of liquid, so it is water", "another", "liquid", Some("lava"))
        }
        Role::Fall(kind) => (
            "is taken as a waterfall, which holds no liquid",
            "still liquid",
            "liquid",
            Some(kind.name()),
        ),
        Role::Ground(Ground::Platform) => {
            ("is taken as a one-way platform", "a solid one", "solid", None)
        }
        Role::Ground(Ground::PlatformLayer) => {
            ("is taken as solid, though a platform may be one-way", "that", "one-way", None)
        }
        _ => return None,
    };
    let flag = selector.as_ref().map_or("its name".into(), |selector| selector.flag(option, kind));
    Some(LevelError::new(format!("{rule} {what}"), format!("for {otherwise}, pass {flag}")))
}

pub fn for_open_line(Reason { rule, selector, .. }: &Reason) -> LevelError {
    let flag =
        selector.as_ref().map_or("--one-way".into(), |selector| selector.flag("one-way", None));
    let fix = format!("end it where it starts, or to stand on it pass {flag}");
    LevelError::new(format!("a polyline with {rule} is left out, since it has no area"), fix)
}

/// For ground that may have been missed.
pub fn for_ground(levels: &[EditorLevel]) -> Vec<LevelError> {
    let strangers = || levels.iter().flat_map(|level| &level.strangers);
    let large =
        strangers().filter(|it| it.cells >= LARGE_CELLS && it.share >= LARGE_SHARE).map(|it| {
            let cause = format!("no rule understood much of the layer {}", quoted(&it.layer));
            let [solid, liquid] = [("solid", None), ("liquid", Some("water"))]
                .map(|(option, kind)| it.selector.flag(option, kind));
            LevelError::new(cause, format!("unless it is only art, pass {solid} or {liquid}"))
        });
    let has_ground =
        |level: &EditorLevel| !level.ground.is_empty() || !level.placed_solids.is_empty();
    let is_groundless =
        levels.iter().any(|level| !level.paints.is_empty()) && !levels.iter().any(has_ground);
    let groundless = is_groundless.then(|| {
        let mut findings = levels.iter().flat_map(|level| &level.findings);
        let near = findings
            .find(|finding| finding.outcome == Outcome::NearlySolid)
            .and_then(|it| it.flag.clone());
        let largest =
            strangers().max_by_key(|it| it.cells).map(|it| it.selector.flag("solid", None));
        let flag = near.or(largest).unwrap_or("--solid layer:NAME".into());
        LevelError::new(
            "there is liquid, but no solids were found",
            format!("if it has ground, try {flag}"),
        )
    });
    groundless.into_iter().chain(large).collect()
}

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
    let is_ground = |layer: &str| {
        let mut findings = levels.iter().flat_map(|level| &level.findings);
        findings
            .any(|it| it.layer == layer && matches!(it.outcome, Outcome::Solid | Outcome::OneWay))
    };
    let layers = levels.first().map_or(&[][..], |level| &level.layers);
    let example = match (&flags[..], layers.iter().find(|layer| !is_ground(layer))) {
        ([_, ..], _) => format!("take a near miss with {}", flags.join(" or ")),
        ([], Some(first)) => {
            let flag = Selector::new(By::Layer, first).flag("liquid", Some("water"));
            let layers: Vec<_> = layers.iter().map(|layer| quoted(layer)).collect();
            format!("pass a flag such as {flag} (the layers are {})", layers.join(", "))
        }
        ([], None) => "pass --liquid KIND=SELECTOR".into(),
    };
    let fix = format!(
        "name a layer, class or IntGrid value water, lava or acid, or {example}, \
         or flood the level with --water-line Y. `millpond inspect` shows what was found"
    );
    LevelError::new("no liquid was found", fix)
}
