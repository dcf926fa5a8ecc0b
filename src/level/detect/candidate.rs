//! All that is known about one tile, object, IntGrid value or entity, in either editor's terms.

use std::collections::BTreeSet;

use super::names::{file_name, file_stem};
use crate::level::error::quoted;
use crate::level::options::{By, Selector};
use crate::level::text::same;

/// A custom property in Tiled, or a field in LDtk.
pub struct Property {
    pub name: String,
    pub value: String,
}

impl Property {
    /// No rule reads a long value, so only its start is kept.
    pub fn new(name: &str, value: &str) -> Self {
        let short = |text: &str| text[..text.floor_char_boundary(256)].trim().to_owned();
        Self { name: short(name), value: short(value) }
    }

    pub fn is_true(&self) -> bool {
        self.value.eq_ignore_ascii_case("true")
    }

    fn matches(&self, pattern: &str) -> bool {
        match pattern.split_once('=') {
            Some((name, value)) => same(&self.name, name) && same(&self.value, value),
            None => same(&self.name, pattern) && !same(&self.value, "false"),
        }
    }
}

/// A layer, or a group of layers.
#[derive(Default)]
pub struct Layer {
    pub name: String,
    pub class: String,
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    /// A tile or an object in Tiled, or the tiles of a layer in LDtk.
    #[default]
    Drawn,
    /// A point, a line or some text.
    NoArea,
    /// An LDtk auto-layer that draws liquid which its IntGrid has marked already.
    Decoration,
    IntGrid(u32),
    Entity {
        resizable: bool,
    },
}

#[derive(Default)]
pub struct Candidate<'a> {
    pub form: Form,
    /// The groups around its layer, and last the layer.
    pub layers: &'a [Layer],
    /// Its class or type in Tiled; its IntGrid group in LDtk.
    pub class: &'a str,
    /// Its name in Tiled; its identifier in LDtk.
    pub name: &'a str,
    pub properties: Vec<&'a Property>,
    /// How many properties it passed over, because a nearer one had the same name.
    pub shadowed: usize,
    /// Its tile's global id.
    pub tile: Option<u32>,
    pub image: &'a str,
    /// Its tile has shapes from Tiled's collision editor.
    pub has_collision_shapes: bool,
}

impl<'a> Candidate<'a> {
    /// Takes properties from `owners` and then from its layers. The first of each name counts.
    pub fn inheriting(mut self, owners: &[&'a [Property]]) -> Self {
        let layers = self.layers.iter().rev().map(|layer| &layer.properties[..]);
        let mut seen = BTreeSet::new();
        let all = owners.iter().copied().chain(layers).flatten();
        self.properties =
            all.clone().filter(|property| seen.insert(property.name.to_lowercase())).collect();
        self.shadowed = all.count() - self.properties.len();
        self
    }

    /// The work of judging it, in records. A few bytes of a file can inherit a great deal.
    pub fn weight(&self) -> usize {
        const NAME_BYTES_IN_A_RECORD: usize = 128;
        let of_layers = self.layers.iter().flat_map(|layer| [&layer.name[..], &layer.class]);
        let names = of_layers.chain([self.class, self.name, file_name(self.image)]);
        let name_bytes: usize = names.map(str::len).sum();
        1 + self.properties.len() + self.shadowed + name_bytes / NAME_BYTES_IN_A_RECORD
    }

    pub fn layer_name(&self) -> &'a str {
        self.layers.last().map_or("", |layer| &layer.name)
    }

    pub fn matches(&self, selector: &Selector) -> bool {
        let text = selector.text.as_str();
        let is = |name: &str| same(name, text);
        match (selector.by, self.form) {
            (By::Layer, _) => self.layers.iter().any(|layer| is(&layer.name)),
            (By::Class, _) => is(self.class) || self.layers.iter().any(|layer| is(&layer.class)),
            (By::Name, _) | (By::Entity, Form::Entity { .. }) => is(self.name),
            (By::Property, _) => self.properties.iter().any(|property| property.matches(text)),
            (By::Tile, _) => match text.parse() {
                Ok(id) => self.tile == Some(id),
                Err(_) => is(file_name(self.image)) || is(file_stem(self.image)),
            },
            (By::IntGrid, Form::IntGrid(number)) => {
                let (layer, value) = text.split_once('/').unwrap_or((self.layer_name(), text));
                same(layer, self.layer_name())
                    && (same(value, self.name) || value.parse() == Ok(number))
            }
            (By::IntGrid | By::Entity, _) => false,
        }
    }

    /// Every name that could say what this is, most telling first.
    pub(super) fn clues(&self) -> Vec<Clue<'a>> {
        let mut clues = match self.form {
            Form::IntGrid(_) => vec![Clue::IntGrid(self.name), Clue::Class(self.class)],
            Form::Entity { .. } => vec![Clue::Entity(self.name)],
            _ => vec![Clue::Class(self.class), Clue::Name(self.name)],
        };
        let properties = self.properties.iter().copied();
        clues.extend(properties.clone().filter(|property| property.is_true()).map(Clue::Flag));
        clues.extend(properties.map(Clue::Value));
        clues.push(Clue::Image(self.image));
        for layer in self.layers.iter().rev() {
            clues.extend([Clue::Class(&layer.class), Clue::Layer(&layer.name)]);
        }
        clues.retain(|clue| !clue.word().is_empty());
        clues
    }
}

/// A name, and where it was found.
#[derive(Clone, Copy)]
pub(super) enum Clue<'a> {
    Class(&'a str),
    Name(&'a str),
    /// The name of a property that is true.
    Flag(&'a Property),
    /// The value of a property.
    Value(&'a Property),
    Image(&'a str),
    IntGrid(&'a str),
    Entity(&'a str),
    Layer(&'a str),
}

impl<'a> Clue<'a> {
    pub fn word(self) -> &'a str {
        match self {
            Self::Class(word) | Self::Name(word) | Self::Layer(word) => word,
            Self::IntGrid(word) | Self::Entity(word) => word,
            // As in `isWater`.
            Self::Flag(Property { name, .. }) => match name.split_at_checked(2) {
                Some((is, rest)) if is.eq_ignore_ascii_case("is") => rest,
                _ => name,
            },
            Self::Value(property) => &property.value,
            Self::Image(path) => file_stem(path),
        }
    }

    /// The clue in words, and a selector for all that shares it.
    pub fn explain(self) -> (String, Selector) {
        let (what, by, text) = match self {
            Self::Class(class) => ("class", By::Class, class.into()),
            Self::Name(name) => ("object name", By::Name, name.into()),
            Self::Flag(property) => ("true property", By::Property, property.name.clone()),
            Self::Value(Property { name, value }) => {
                ("property", By::Property, format!("{name}={value}"))
            }
            Self::Image(path) => ("tile image", By::Tile, file_name(path).into()),
            Self::IntGrid(name) => ("IntGrid value", By::IntGrid, name.into()),
            Self::Entity(name) => ("entity", By::Entity, name.into()),
            Self::Layer(name) => ("layer name", By::Layer, name.into()),
        };
        (format!("{what} {}", quoted(&text)), Selector::new(by, text))
    }
}
