//! What a name means.

use crate::base::LiquidId;
use crate::fluid::pool::PoolSettings;
use crate::fluid::ripple::RippleDef;

/// Words that say which part of something a name is for, not what it is.
const FILLER: &[&str] = &[
    "layer",
    "tile",
    "top",
    "surface",
    "body",
    "area",
    "zone",
    "pool",
    "deep",
    "shallow",
    "high",
    "low",
    "horizontal",
    "vertical",
    "left",
    "right",
    "bottom",
    "middle",
    "mid",
    "center",
    "full",
    "tex",
    "texture",
    "spr",
    "sprite",
    "tileset",
    "animated",
    "anim",
    "static",
    "main",
];

/// The words for liquids. `None` is a liquid of no stated kind.
const LIQUIDS: [(&str, Option<Kind>); 6] = [
    ("water", Some(Kind::Water)),
    ("lava", Some(Kind::Lava)),
    ("magma", Some(Kind::Lava)),
    ("acid", Some(Kind::Acid)),
    ("liquid", None),
    ("fluid", None),
];

const FALLS: [(&str, Kind); 4] = [
    ("waterfall", Kind::Water),
    ("cascade", Kind::Water),
    ("lavafall", Kind::Lava),
    ("acidfall", Kind::Acid),
];

/// Properties whose value says what a candidate is made of.
pub const NAMING_PROPERTIES: &[&str] = &["name", "type", "kind", "liquid", "fluid", "material"];
pub const RIVERS: &[&str] = &["river", "channel"];

/// Words that often stand for a liquid, but too often for something else to be taken.
const WATERY: &[&str] = &["sea", "ocean", "lake", "river", "pond", "pool", "swim", "swamp", "moat"];
const ACIDIC: &[&str] = &["slime", "poison", "toxic", "goo"];

/// A liquid that an editor's file can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Water,
    Lava,
    Acid,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Water, Self::Lava, Self::Acid];

    pub fn name(self) -> &'static str {
        match self {
            Self::Water => "water",
            Self::Lava => "lava",
            Self::Acid => "acid",
        }
    }

    pub fn settings(self) -> PoolSettings {
        let (liquid, ripples) = match self {
            Self::Water => (LiquidId::WATER, RippleDef::default()),
            Self::Lava => (LiquidId::LAVA, RippleDef::LAVA),
            Self::Acid => (LiquidId::ACID, RippleDef::ACID),
        };
        PoolSettings::default().liquid(liquid).ripples(ripples)
    }
}

/// Splits at separators, digits and camelCase, after any `Namespace::` or `prefix:`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.rsplit(':').next().unwrap_or(name).chars().collect();
    let mut words = Vec::new();
    for part in letters.split(|c| !c.is_alphabetic()) {
        let mut start = 0;
        for end in 1..=part.len() {
            let capital = |index: usize| part.get(index).map(|c| c.is_uppercase());
            let hump = capital(end) == Some(true)
                && (capital(end - 1) == Some(false) || capital(end + 1) == Some(false));
            if hump || end == part.len() {
                words.push(part[start..end].iter().flat_map(|c| c.to_lowercase()).collect());
                start = end;
            }
        }
    }
    words
}

fn is_form_of(word: &str, singular: &str) -> bool {
    match word.strip_prefix(singular) {
        Some(ending) => matches!(ending, "" | "s"),
        None => (word, singular) == ("bodies", "body"),
    }
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|singular| is_form_of(word, singular))
}

/// What is left of a name without its filler, joined so that `WaterFall` is one word.
fn essence(name: &str) -> String {
    words(name).into_iter().filter(|word| !is_among(word, FILLER)).collect()
}

/// Whether a name is exactly one of these words, filler aside.
pub fn means(name: &str, list: &[&str]) -> bool {
    is_among(&essence(name), list)
}

/// Whether one of a name's words is among these.
pub fn mentions(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| is_among(word, list))
}

/// The liquid that a name means; `Some(None)` for a plain "liquid".
pub fn liquid_named(name: &str) -> Option<Option<Kind>> {
    // As in `liquidWater`.
    let essence = essence(name);
    let rest = ["liquid", "fluid"]
        .iter()
        .find_map(|word| essence.strip_prefix(word).or(essence.strip_suffix(word)));
    let named =
        |name: &str| LIQUIDS.iter().find(|(word, _)| is_form_of(name, word)).map(|&(_, kind)| kind);
    named(&essence).or_else(|| named(rest?))
}

/// The liquid of the waterfall that a name means.
pub fn fall_named(name: &str) -> Option<Kind> {
    let essence = essence(name);
    FALLS.iter().find(|(word, _)| is_form_of(&essence, word)).map(|&(_, kind)| kind)
}

/// Whether a layer's name puts it behind the play.
pub fn is_background(name: &str) -> bool {
    let words = words(name);
    let is_split = |pair: &[String]| pair[0] == "back" && is_among(&pair[1], &["ground", "drop"]);
    words.iter().any(|word| is_among(word, &["background", "bg", "backdrop"]))
        || words.windows(2).any(is_split)
}

/// Whether a layer's name says that it is only there to be seen.
pub fn is_scenery(name: &str) -> bool {
    const STEMS: [&str; 14] = [
        "foreground",
        "deco",
        "detail",
        "sky",
        "cloud",
        "shadow",
        "light",
        "prop",
        "parallax",
        "overlay",
        "scenery",
        "foliage",
        "plant",
        "tree",
    ];
    let joined = words(name).concat();
    is_background(name)
        || mentions(name, &["fg", "art"])
        || STEMS.iter().any(|stem| joined.contains(stem))
}

/// A name in snake case, as a scene's keys are.
pub fn snake_case(name: &str) -> String {
    words(name).join("_")
}

/// The liquid whose own word is somewhere in a name, as in `lava_bubbles`.
pub fn liquid_mentioned(name: &str) -> Option<Kind> {
    LIQUIDS.iter().find_map(|&(word, kind)| kind.filter(|_| mentions(name, &[word])))
}

/// The liquid that a name might mean.
pub fn liquid_hinted(name: &str) -> Option<Kind> {
    let lower = name.to_lowercase();
    let inside = LIQUIDS.iter().find(|(word, _)| lower.contains(word));
    (inside.map(|(_, kind)| kind.unwrap_or(Kind::Water)))
        .or_else(|| mentions(name, ACIDIC).then_some(Kind::Acid))
        .or_else(|| mentions(name, WATERY).then_some(Kind::Water))
}

/// A file's name without its folders.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A file's name without its folders or extension.
pub fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
