//! What is solid, one-way or sloping.

use super::candidate::{Candidate, Clue, Form};
use super::names::{is_scenery, means, mentions, snake_case};

const SOLID_PROPERTIES: &[&str] =
    &["collides", "collide", "collidable", "collision", "collider", "solid", "blocking", "blocked"];
const GROUNDS: &[&str] = &["ground", "terrain", "wall", "floor", "obstacle"];
/// These name ground among the values of an IntGrid, and art elsewhere.
const MATERIALS: &[&str] = &["dirt", "stone", "rock", "brick", "block"];
const SLOPES: &[&str] = &["slope", "slopeup", "slopedown", "ramp"];
const ONE_WAYS: &[&str] =
    &["oneway", "jumpthrough", "jumpthru", "semisolid", "passthrough", "dropthrough"];
/// What shares a collision layer with walls, without being one.
const PASSABLE: &[&str] =
    &["ladder", "spike", "hazard", "rope", "vine", "air", "empty", "trigger", "sensor"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    Solid,
    OneWay,
    /// Called a platform, which games take either way. A tile or an object is taken as one-way, and a
    /// whole layer as solid.
    Platform,
    PlatformLayer,
}

impl Ground {
    pub fn is_one_way(self) -> bool {
        matches!(self, Self::OneWay | Self::Platform)
    }
}

/// How the top of a cell or a rectangle slopes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slope {
    /// The px from its bottom up to the ground, on the left and on the right.
    Heights([f64; 2]),
    /// From corner to corner, and by its name highest on the left, or not.
    Diagonal { is_high_left: bool },
}

/// What a candidate is as ground, and by which clue. Collision shapes need none.
pub(super) fn ground<'a>(
    candidate: &Candidate,
    clues: &[Clue<'a>],
) -> Option<(Ground, Option<Clue<'a>>)> {
    let flags = || clues.iter().copied().filter(|clue| matches!(clue, Clue::Flag(_)));
    if flags().any(|flag| means(flag.word(), &["sensor", "trigger"])) {
        return None;
    }
    let is_denied = candidate.properties.iter().any(|property| {
        property.is_false() && means(Clue::Flag(property).word(), SOLID_PROPERTIES)
    });
    let is_passable = is_denied
        || [candidate.name, candidate.class]
            .iter()
            .chain(&candidate.tags)
            .any(|name| mentions(name, PASSABLE));
    let named = |clue: Clue| {
        let (word, is_layer) = (clue.word(), matches!(clue, Clue::Layer(_)));
        let joined = snake_case(word).replace('_', "");
        match clue {
            Clue::Image(_) | Clue::Sheet(_) | Clue::Tileset(_) => None,
            Clue::Value(property) if !means(&property.name, &["type", "kind", "collision"]) => None,
            _ if ONE_WAYS.iter().any(|word| joined.contains(word))
                && !mentions(word, &["door", "gate"]) =>
            {
                Some(Ground::OneWay)
            }
            Clue::Flag(_) if means(word, SOLID_PROPERTIES) => Some(Ground::Solid),
            _ if is_passable => None,
            _ if means(word, &["platform"]) && (!is_layer || candidate.form == Form::Line) => {
                Some(Ground::Platform)
            }
            _ if means(word, &["platform"]) => Some(Ground::PlatformLayer),
            Clue::IntGrid(_) if means(word, MATERIALS) => Some(Ground::Solid),
            _ => [SOLID_PROPERTIES, GROUNDS, SLOPES]
                .iter()
                .any(|list| means(word, list))
                .then_some(Ground::Solid),
        }
    };
    let found = clues.iter().filter_map(|&clue| Some((named(clue)?, Some(clue))));
    // One-way platforms are marked as colliding too.
    let one_way = found.clone().find(|(ground, _)| *ground == Ground::OneWay);
    let platform = found.clone().find(|(ground, _)| *ground == Ground::Platform);
    let shaped = (candidate.has_collision_shapes && !is_passable).then_some((Ground::Solid, None));
    one_way.or(platform).or(found.clone().next()).or(shaped)
}

pub(super) fn hints_at_ground(layer: &str) -> bool {
    !is_scenery(layer)
        && [SOLID_PROPERTIES, GROUNDS, SLOPES, &["platform"]]
            .iter()
            .any(|list| mentions(layer, list))
}

/// The slope that a candidate which is `height` px high is named as, if any.
pub fn slope(candidate: &Candidate, height: f64) -> Option<Slope> {
    let number = |key: &str| {
        let property = candidate
            .properties
            .iter()
            .find(|property| snake_case(&property.name).replace('_', "") == key)?;
        property.value().parse::<f64>().ok().filter(|px| px.is_finite())
    };
    let from_top = |key| number(key).map(|px| height - px);
    let stated = [
        [number("lefttop"), number("righttop")],
        [from_top("slopetopleft"), from_top("slopetopright")],
    ];
    let named = candidate.clues().into_iter().map(Clue::word).find(|word| means(word, SLOPES))?;
    Some(match stated.into_iter().find(|sides| *sides != [None; 2]) {
        Some(sides) => Slope::Heights(sides.map(|px| px.unwrap_or(0.0).clamp(0.0, height.abs()))),
        None => Slope::Diagonal { is_high_left: mentions(named, &["left", "down"]) },
    })
}
