//! The rules, in the order in which they are tried.

use super::candidate::{Candidate, Clue, Form};
use super::names::{self, Kind, liquid_hinted, liquid_named, means, mentions};
use crate::level::options::{By, LoadOptions, Selector};
use crate::level::text::same;

/// Properties whose value says what a candidate is made of.
const NAMING_PROPERTIES: &[&str] = &["name", "type", "kind", "liquid", "fluid", "material"];
const BACKGROUND: &[&str] = &["background", "bg", "backdrop"];
const SOLID_PROPERTIES: &[&str] = &["collides", "collide", "collidable", "collision", "solid"];
const SOLID_VALUES: &[&str] = &["wall", "solid", "ground"];
const COLLISION_LAYERS: &[&str] = &["collision", "collider", "solid"];
const GROUND_LAYERS: &[&str] = &["ground", "terrain", "wall"];
/// What shares a collision layer with walls, without being one.
const PASSABLE: &[&str] = &["ladder", "spike", "hazard", "rope", "vine", "air", "empty", "trigger"];

/// Grounds for being solid, best first. A level uses only the best that it has, and `Override`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Override,
    Property,
    IntGridValue,
    CollisionLayer,
    GroundLayer,
    PlatformLayer,
    OwnName,
    CollisionShapes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// `None` for a liquid of no stated kind.
    Liquid(Option<Kind>),
    Solid(Tier),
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

    fn but(mut self, objection: &str) -> Self {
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
    match (liquid(candidate, &clues), solid(candidate, &clues)) {
        // An IntGrid value's own name says more than its layer's.
        (_, Some(solid)) if solid.role == Role::Solid(Tier::IntGridValue) => [Some(solid), None],
        (Some(liquid), _) => [Some(liquid), None],
        (None, solid) => {
            let near = near_liquid(&clues, "no rule takes that as liquid");
            let near = near.or_else(|| near_solid(candidate, &clues).filter(|_| solid.is_none()));
            [solid, near]
        }
    }
}

fn overridden(candidate: &Candidate, options: &LoadOptions) -> Option<Reason> {
    let ignored = options.ignored.iter().map(|selector| (Role::Ignored, selector));
    let liquids = options
        .liquids
        .iter()
        .map(|(kind, selector)| (Role::Liquid(liquid_named(kind).flatten()), selector));
    let solids = options.solids.iter().map(|selector| (Role::Solid(Tier::Override), selector));
    let (role, selector) =
        ignored.chain(liquids).chain(solids).find(|(_, selector)| candidate.matches(selector))?;
    Some(Reason { role, rule: format!("the override `{selector}`"), selector: None })
}

/// Why no rule applies to a candidate, whatever it is called.
fn objection(candidate: &Candidate) -> Option<&'static str> {
    match candidate.form {
        Form::Entity { resizable: false } => Some("it is not resizable"),
        Form::Decoration => Some("it only draws what its IntGrid marks"),
        _ => (candidate.layers.iter().any(|layer| mentions(&layer.name, BACKGROUND)))
            .then_some("it is in a background layer"),
    }
}

fn liquid(candidate: &Candidate, clues: &[Clue]) -> Option<Reason> {
    let mut named = clues.iter().filter_map(|&clue| match clue {
        Clue::Value(property)
            if !NAMING_PROPERTIES.iter().any(|name| same(name, &property.name)) =>
        {
            None
        }
        _ => Some((clue, liquid_named(clue.word())?)),
    });
    // An entity's fields say what it holds as often as what it is, so they only refine its name.
    let is_entity = matches!(candidate.form, Form::Entity { .. });
    let mut deciding = named
        .clone()
        .filter(|(clue, _)| !(is_entity && matches!(clue, Clue::Flag(_) | Clue::Value(_))));
    let (clue, kind) = deciding.next()?;
    let kind = kind.or_else(|| named.find_map(|(_, kind)| kind)).or_else(|| {
        let files = candidate
            .properties
            .iter()
            .filter(|property| property.value.contains(['.', '/', '\\']));
        files.map(|file| names::file_stem(&file.value)).find_map(names::liquid_mentioned)
    });
    Some(Reason::new(Role::Liquid(kind), clue))
}

fn solid(candidate: &Candidate, clues: &[Clue]) -> Option<Reason> {
    let denied = candidate.properties.iter().any(|property| {
        same(&property.value, "false") && means(Clue::Flag(property).word(), SOLID_PROPERTIES)
    });
    let passable =
        denied || mentions(candidate.name, PASSABLE) || mentions(candidate.class, PASSABLE);
    let tier = |clue: Clue| {
        let is = |list| means(clue.word(), list);
        match clue {
            Clue::Flag(_) if is(SOLID_PROPERTIES) => Some(Tier::Property),
            _ if passable => None,
            Clue::IntGrid(_) if is(SOLID_VALUES) => Some(Tier::IntGridValue),
            Clue::Layer(_) if is(COLLISION_LAYERS) => Some(Tier::CollisionLayer),
            Clue::Layer(_) if is(GROUND_LAYERS) => Some(Tier::GroundLayer),
            Clue::Layer(_) if is(&["platform"]) => Some(Tier::PlatformLayer),
            Clue::Class(_) | Clue::Name(_) | Clue::IntGrid(_) | Clue::Entity(_) => {
                (is(SOLID_VALUES) || is(COLLISION_LAYERS)).then_some(Tier::OwnName)
            }
            _ => None,
        }
    };
    let best =
        clues.iter().filter_map(|&clue| Some((tier(clue)?, clue))).min_by_key(|&(tier, _)| tier);
    best.map(|(tier, clue)| Reason::new(Role::Solid(tier), clue)).or_else(|| {
        (candidate.has_collision_shapes && !passable).then(|| Reason {
            role: Role::Solid(Tier::CollisionShapes),
            rule: "tile with collision shapes".into(),
            selector: Some(Selector::new(By::Layer, candidate.layer_name())),
        })
    })
}

fn near_liquid(clues: &[Clue], objection: &str) -> Option<Reason> {
    clues.iter().find_map(|&clue| {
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
        let hints = |name| {
            [COLLISION_LAYERS, GROUND_LAYERS, &["platform"]].iter().any(|list| mentions(name, list))
        };
        let layer = clues.iter().find(|clue| matches!(clue, Clue::Layer(name) if hints(name)))?;
        Reason::new(Role::NearlySolid, *layer)
    };
    Some(reason.but("no rule takes that as solid"))
}
