//! The properties in an editor's file that tune a liquid, as the scene keys of the same names do.

use super::candidate::Property;
use super::names::Kind;
use crate::fluid::pool::PoolSettings;
use crate::fluid::ripple::RippleDef;
use crate::level::error::{LevelError, quoted};

pub const PRESETS: [(&str, RippleDef); 4] = [
    ("calm_lake", RippleDef::CALM_LAKE),
    ("river", RippleDef::RIVER),
    ("lava", RippleDef::LAVA),
    ("acid", RippleDef::ACID),
];

/// The settings of a liquid with these properties.
///
/// A value that a scene would refuse is probably meant for the game, so it only gets a warning.
pub fn tune(
    kind: Kind,
    properties: &[&Property],
    mut warn: impl FnMut(LevelError),
) -> PoolSettings {
    let (presets, others): (Vec<&Property>, Vec<_>) = properties
        .iter()
        .filter(|property| !property.value().is_empty())
        .partition(|property| key(&property.name) == "preset");
    let in_order = || presets.iter().chain(&others);
    // Some settings are stable only together.
    let mut together = kind.settings();
    in_order().for_each(|property| _ = set(&mut together, &key(&property.name), property.value()));
    let (mut settings, are_sound) = (kind.settings(), together.check(Kind::ALL.len()).is_ok());
    for property in in_order() {
        let (mut changed, name) = (settings, quoted(&property.name));
        let refusal = match set(&mut changed, &key(&property.name), property.value()) {
            None => Some((
                format!("it is {}", quoted(property.value())),
                "write it as a scene would, with `.` before decimals",
            )),
            Some(()) if are_sound => None,
            Some(()) => changed
                .check(Kind::ALL.len())
                .err()
                .map(|error| (error.to_string(), "correct it, unless it is the game's own")),
        };
        match refusal {
            Some((cause, fix)) => {
                warn(LevelError::new(format!("property {name} is passed over, since {cause}"), fix))
            }
            None => settings = changed,
        }
    }
    settings
}

pub(super) fn key(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

fn set(settings: &mut PoolSettings, name: &str, value: &str) -> Option<()> {
    let ripples: &mut RippleDef = &mut settings.ripples;
    match name {
        "preset" => *ripples = PRESETS.iter().find(|(preset, _)| key(preset) == key(value))?.1,
        "tension" => ripples.tension = number(value)?,
        "dampening" | "damping" => ripples.dampening = number(value)?,
        "spread" => ripples.spread = number(value)?,
        "passes" => ripples.passes = number(value).filter(|n| n.fract() == 0.0)? as u32,
        "columnwidth" => *ripples = ripples.column_width(number(value)?),
        "flow" => settings.flow = vector(value)?,
        "flowx" => settings.flow[0] = number(value)?,
        "flowy" => settings.flow[1] = number(value)?,
        _ => {}
    }
    Some(())
}

pub(super) fn number(text: &str) -> Option<f32> {
    // Adding zero turns -0 into 0, which is equal to it but would hash differently.
    text.parse::<f32>().ok().filter(|number| number.is_finite()).map(|number| number + 0.0)
}

/// Reads `40`, `40, 0`, `40 0` or `[40, 0]`.
fn vector(text: &str) -> Option<[f32; 2]> {
    match numbers(text)?[..] {
        [x] => Some([x, 0.0]),
        [x, y] => Some([x, y]),
        _ => None,
    }
}

/// Any count of numbers, written in the same ways.
pub fn numbers(text: &str) -> Option<Vec<f32>> {
    let parts = text
        .split([',', ' ', '\t', '\r', '\n', '[', ']', '(', ')'])
        .filter(|part| !part.is_empty());
    parts.map(number).collect()
}
