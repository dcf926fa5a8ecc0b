//! The rules, in the order in which they are tried.

use super::candidate::{Candidate, Clue, Form};
use super::ground::{Ground, ground, hints_at_ground};
use super::names::{
    self, Kind, NAMING_PROPERTIES, fall_named, is_background, liquid_hinted, liquid_named, mentions,
};
use super::river::is_only_river;
use crate::level::options::{LoadOptions, Selector};
use crate::level::text::same;

/// What a designer draws with any tile that comes to hand.
const MARKERS: &[&str] =
    &["spawn", "spawner", "spawnpoint", "respawn", "start", "player", "checkpoint", "marker"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// `None` for a liquid of no stated kind.
    Liquid(Option<Kind>),
    Fall(Kind),
    Ground(Ground),
    Ignored,
    NearlyLiquid(Kind),
    NearlySolid,
}

/// What a candidate is, and why.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reason {
    pub role: Role,
    pub rule: String,
    /// Selects it, for a flag that would change its role. `None` if no flag would, or if one
    /// gave it that role.
    pub selector: Option<Selector>,
}

impl Reason {
    fn new(role: Role, clue: Clue) -> Self {
        let (rule, selector) = clue.explain();
        Self { role, rule, selector: Some(selector) }
    }

    pub fn but(mut self, objection: &str) -> Self {
        self.rule = format!("{}, but {objection}", self.rule);
        self
    }
}

/// What a candidate is taken as, and what it is nearly taken as.
pub fn judge(candidate: &Candidate, options: &LoadOptions) -> [Option<Reason>; 2] {
    let clues = candidate.clues();
    if candidate.form == Form::NoArea {
        let near = near_liquid(&clues, "it has no area");
        return [None, near.map(|near| Reason { selector: None, ..near })];
    }
    if let Some(reason) = overridden(candidate, options) {
        return [Some(reason), None];
    }
    if let Some(objection) = objection(candidate) {
        return [None, near_liquid(&clues, objection)];
    }
    let ground = ground(candidate, &clues);
    let solid = ground.map(|(ground, clue)| match clue {
        Some(clue) => Reason::new(Role::Ground(ground), clue),
        None => Reason {
            rule: "tile with collision shapes".into(),
            ..Reason::new(Role::Ground(ground), Clue::Layer(candidate.layer_name()))
        },
    });
    // An IntGrid value's own name says more than its layer's, and a sheet's says least.
    let liquid = liquid(candidate, &clues).filter(|(clue, _)| match (clue, ground) {
        (_, Some((_, Some(Clue::IntGrid(_))))) => false,
        (Clue::Sheet(_) | Clue::Tileset(_), Some((_, by))) => {
            !candidate.is_sheet_mixed && matches!(by, Some(Clue::Layer(_)) | None)
        }
        _ => true,
    });
    match (liquid, solid) {
        (Some((clue, role)), _) => [Some(Reason::new(role, clue)), None],
        (None, Some(solid)) => {
            // A flag for its layer or its sheet would turn the ground itself to liquid.
            let is_own =
                |clue: &&Clue| !matches!(clue, Clue::Layer(_) | Clue::Sheet(_) | Clue::Tileset(_));
            [Some(solid), near_liquid(clues.iter().filter(is_own), "no rule takes that as liquid")]
        }
        (None, None) => [
            None,
            near_liquid(&clues, "no rule takes that as liquid")
                .or_else(|| near_solid(candidate, &clues)),
        ],
    }
}

fn overridden(candidate: &Candidate, options: &LoadOptions) -> Option<Reason> {
    let ignored = options.ignored.iter().map(|selector| (Role::Ignored, selector));
    let liquids = options.liquids.iter().map(|(kind, selector)| {
        (Role::Liquid(liquid_named(kind).flatten().or(fall_named(kind))), selector)
    });
    let one_ways = options.one_ways.iter().map(|selector| (Role::Ground(Ground::OneWay), selector));
    let solids = options.solids.iter().map(|selector| (Role::Ground(Ground::Solid), selector));
    let mut all = ignored.chain(liquids).chain(one_ways).chain(solids);
    let (role, selector) = all.find(|(_, selector)| candidate.matches(selector))?;
    Some(Reason { role, rule: format!("the override `{selector}`"), selector: None })
}

/// Why no rule applies to a candidate, whatever it is called.
fn objection(candidate: &Candidate) -> Option<&'static str> {
    let own = [candidate.name, candidate.class];
    let is_marker = candidate.is_object
        && candidate.tile.is_some()
        && own.into_iter().chain([candidate.layer_name()]).any(|name| mentions(name, MARKERS));
    match candidate.form {
        Form::Entity { covers_an_area: false } => Some("it is of a fixed size, and alone"),
        Form::Decoration => Some("it only draws what its IntGrid marks"),
        _ if is_marker => Some("it marks a place"),
        _ => (candidate.layers.iter().any(|layer| is_background(&layer.name)))
            .then_some("it is in a background layer"),
    }
}

fn liquid<'a>(candidate: &Candidate, clues: &[Clue<'a>]) -> Option<(Clue<'a>, Role)> {
    let mut named = clues.iter().filter_map(|&clue| match clue {
        Clue::Value(property)
            if !NAMING_PROPERTIES.iter().any(|name| same(name, &property.name)) =>
        {
            None
        }
        _ => Some((
            clue,
            liquid_named(clue.word())
                .map(Role::Liquid)
                .or(fall_named(clue.word()).map(Role::Fall))
                .or(is_only_river(clue).then_some(Role::Liquid(None)))?,
        )),
    });
    // An entity's fields say what it holds as often as what it is, so they only refine its name.
    let is_entity = matches!(candidate.form, Form::Entity { .. });
    let mut deciding = named
        .clone()
        .filter(|(clue, _)| !(is_entity && matches!(clue, Clue::Flag(_) | Clue::Value(_))));
    let (clue, role) = deciding.next()?;
    // Water tiles in a layer of waterfalls are falling.
    if let Some(fall) =
        deciding.find(|(clue, role)| matches!((clue, role), (Clue::Layer(_), Role::Fall(_))))
    {
        return Some(if let Role::Liquid(Some(kind)) = role {
            (fall.0, Role::Fall(kind))
        } else {
            fall
        });
    }
    let Role::Liquid(None) = role else { return Some((clue, role)) };
    let kind = named
        .find_map(|(_, role)| if let Role::Liquid(kind) = role { kind } else { None })
        .or_else(|| {
            let files = candidate
                .properties
                .iter()
                .filter(|property| property.value().contains(['.', '/', '\\']));
            files.map(|file| names::file_stem(file.value())).find_map(names::liquid_mentioned)
        });
    Some((clue, Role::Liquid(kind)))
}

fn near_liquid<'a>(
    clues: impl IntoIterator<Item = &'a Clue<'a>>,
    objection: &str,
) -> Option<Reason> {
    clues.into_iter().find_map(|&clue| {
        let kind = liquid_hinted(clue.word())?;
        Some(Reason::new(Role::NearlyLiquid(kind), clue).but(objection))
    })
}

fn near_solid(candidate: &Candidate, clues: &[Clue]) -> Option<Reason> {
    let reason = if let Form::IntGrid(number) = candidate.form {
        let value = if candidate.name.is_empty() { &number.to_string() } else { candidate.name };
        Reason::new(
            Role::NearlySolid,
            Clue::IntGrid(&format!("{}/{value}", candidate.layer_name())),
        )
    } else {
        let layer =
            clues.iter().find(|clue| matches!(clue, Clue::Layer(name) if hints_at_ground(name)))?;
        Reason::new(Role::NearlySolid, *layer)
    };
    Some(reason.but("no rule takes that as solid"))
}
