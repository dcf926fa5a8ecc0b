//! Liquid that asks to be a channel, and the properties that tune that.

use super::candidate::{Candidate, Clue};
use super::names::{NAMING_PROPERTIES, RIVERS, mentions};
use super::tuning::{key, number};
use crate::base::LiquidId;
use crate::fluid::channel::{ChannelDef, ChannelEnd};
use crate::level::error::{LevelError, quoted};

/// All about its channels but where they are, if a class or a property of some liquid says that it is a river.
pub fn river(
    liquid: LiquidId,
    candidate: &Candidate,
    mut warn: impl FnMut(LevelError),
) -> Option<ChannelDef> {
    candidate.clues().into_iter().find(|&clue| says_river(clue))?;
    let mut def = ChannelDef::on_the_ground([[0.0; 2], [1.0, 0.0]]).liquid(liquid);
    for property in candidate.properties.iter().filter(|property| !property.value().is_empty()) {
        match set(def.clone(), &key(&property.name), property.value())
            .filter(|def| def.check().is_ok())
        {
            Some(changed) => def = changed,
            None => {
                let cause = format!(
                    "property {} is passed over, since a channel cannot have {}",
                    quoted(&property.name),
                    quoted(property.value())
                );
                warn(LevelError::new(cause, "write it as a scene's `[[channel]]` would"));
            }
        }
    }
    Some(def)
}

/// Whether it makes liquid of what has it. `RiverBank` does not.
pub(super) fn is_only_river(clue: Clue) -> bool {
    says_river(clue) && RIVERS.contains(&&*key(clue.word()))
}

/// The name of a layer or a picture is too often only that of a place, and `river` is also a preset of ripples.
fn says_river(clue: Clue) -> bool {
    let is_asked = match clue {
        Clue::Value(property) => NAMING_PROPERTIES.contains(&&*key(&property.name)),
        Clue::Class(_) | Clue::Flag(_) | Clue::IntGrid(_) | Clue::Entity(_) => true,
        _ => false,
    };
    is_asked && mentions(clue.word(), RIVERS)
}

fn set(def: ChannelDef, name: &str, value: &str) -> Option<ChannelDef> {
    let end = || match &*key(value) {
        "open" => Some(ChannelEnd::Open),
        "wall" => Some(ChannelEnd::Wall),
        _ => None,
    };
    Some(match name {
        "inflow" => def.inflow(number(value)?),
        "friction" => def.friction(number(value)?),
        "damping" => def.damping(number(value)?),
        "columnwidth" => def.column_width(number(value)?),
        "left" => def.left(end()?),
        "right" => def.right(end()?),
        _ => def,
    })
}
