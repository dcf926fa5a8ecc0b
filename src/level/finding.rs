//! One decision about what is liquid or solid, as `inspect` shows it.

use super::detect::{Kind, Reason, Role};

/// What a tile, an object or an IntGrid value was taken as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It is liquid.
    Liquid,
    /// It is solid.
    Solid,
    /// An override said to leave it out.
    Ignored,
    /// It is not liquid, but looks as if it might be meant to be.
    NearlyLiquid,
    /// It is not solid, but looks as if it might be meant to be.
    NearlySolid,
    /// It is a one-way solid.
    OneWay,
    /// It is a waterfall, which holds no liquid.
    Waterfall,
}

/// One decision about the cells or objects of one layer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What they were taken as.
    pub outcome: Outcome,
    /// The name of the liquid that they are, or nearly are.
    pub liquid: Option<String>,
    /// The layer that they are in. Empty for the water line.
    pub layer: String,
    /// How many cells and objects there are.
    pub count: u64,
    /// The reason, in words that may change in any release.
    pub rule: String,
    /// The command-line option that would reverse the decision, if there is one.
    pub flag: Option<String>,
}

impl Finding {
    pub(super) fn new(layer: String, reason: Reason, count: u64) -> Self {
        let Reason { role, rule, selector } = reason;
        let (outcome, liquid) = match role {
            Role::Liquid(kind) => (Outcome::Liquid, Some(kind.unwrap_or(Kind::Water).name())),
            Role::NearlyLiquid(kind) => (Outcome::NearlyLiquid, Some(kind.name())),
            Role::Fall(kind) => (Outcome::Waterfall, Some(kind.name())),
            Role::Ground(ground) if ground.is_one_way() => (Outcome::OneWay, None),
            Role::Ground(_) => (Outcome::Solid, None),
            Role::NearlySolid => (Outcome::NearlySolid, None),
            Role::Ignored => (Outcome::Ignored, None),
        };
        let flag = selector.and_then(|selector| match outcome {
            Outcome::Liquid | Outcome::Solid => Some(selector.flag("ignore", None)),
            Outcome::NearlyLiquid | Outcome::Waterfall => Some(selector.flag("liquid", liquid)),
            Outcome::NearlySolid | Outcome::OneWay => Some(selector.flag("solid", None)),
            Outcome::Ignored => None,
        });
        Self { outcome, liquid: liquid.map(Into::into), layer, count, rule, flag }
    }

    pub(super) fn water_line(y: f32) -> Self {
        Self {
            outcome: Outcome::Liquid,
            liquid: Some(Kind::Water.name().into()),
            layer: String::new(),
            count: 1,
            rule: format!("the water line at {y}"),
            flag: None,
        }
    }
}
