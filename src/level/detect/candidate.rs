//! All that is known about one tile, object, IntGrid value or entity, in either editor's terms.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::names::{file_name, file_stem};
use crate::level::error::quoted;
use crate::level::options::{By, Selector};
use crate::level::text::same;

/// A custom property in Tiled, or a field in LDtk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// Its custom class or enum in Tiled, if it has one.
    pub class: Option<Arc<str>>,
}

/// No rule reads far into a long text.
fn start_of(text: &str) -> &str {
    text[..text.floor_char_boundary(256)].trim()
}

impl Property {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: start_of(name).into(), text: text.into(), class: None }
    }

    pub fn value(&self) -> &str {
        start_of(&self.text)
    }

    pub fn is_true(&self) -> bool {
        ["true", "1", "yes"].iter().any(|word| self.value().eq_ignore_ascii_case(word))
    }

    pub fn is_false(&self) -> bool {
        ["false", "0", "no"].iter().any(|word| self.value().eq_ignore_ascii_case(word))
    }

    fn matches(&self, pattern: &str) -> bool {
        match pattern.split_once('=') {
            Some((name, value)) => same(&self.name, name) && same(self.value(), value),
            None => same(&self.name, pattern) && !same(self.value(), "false"),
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
    /// A point or some text.
    NoArea,
    /// A polyline that does not end where it starts.
    Line,
    /// An LDtk auto-layer that draws liquid which its IntGrid has marked already.
    Decoration,
    IntGrid(u32),
    /// One of a fixed size is a marker or a pickup, unless it lies edge to edge with its like.
    Entity {
        covers_an_area: bool,
    },
}

#[derive(Clone, Default)]
pub struct Candidate<'a> {
    pub form: Form,
    /// The groups around its layer, and last the layer.
    pub layers: &'a [Layer],
    /// Its class or type in Tiled; its IntGrid group in LDtk.
    pub class: &'a str,
    /// Its name in Tiled; its identifier in LDtk.
    pub name: &'a str,
    /// More classes: its Wang colours in Tiled, or its tile's enum tags in LDtk.
    pub tags: Vec<&'a str>,
    pub properties: Vec<&'a Property>,
    /// How many properties it passed over, because a nearer one had the same name.
    pub shadowed: usize,
    /// Its tile's global id.
    pub tile: Option<u32>,
    /// Its tile's own image; else the sheet that it is cut from. And the name of its tileset.
    pub image: &'a str,
    pub sheet: &'a str,
    pub tileset: &'a str,
    /// Whether its sheet holds ground too, for all that it is named after a liquid.
    pub is_sheet_mixed: bool,
    /// A Tiled object, and not a cell.
    pub is_object: bool,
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
        let names = of_layers.chain([
            self.class,
            self.name,
            file_name(self.image),
            file_name(self.sheet),
            self.tileset,
        ]);
        let names = names.chain(self.tags.iter().copied());
        let name_bytes: usize = names.map(str::len).sum();
        1 + self.tags.len()
            + self.properties.len()
            + self.shadowed
            + name_bytes / NAME_BYTES_IN_A_RECORD
    }

    pub fn layer_name(&self) -> &'a str {
        self.layers.last().map_or("", |layer| &layer.name)
    }

    pub fn matches(&self, selector: &Selector) -> bool {
        let text = selector.text.as_str();
        let is = |name: &str| same(name, text);
        match (selector.by, self.form) {
            (By::Layer, _) => self.layers.iter().any(|layer| is(&layer.name)),
            (By::Class, _) => {
                self.classes().any(is) || self.layers.iter().any(|layer| is(&layer.class))
            }
            (By::Name, _) | (By::Entity, Form::Entity { .. }) => is(self.name),
            (By::Property, _) => self.properties.iter().any(|property| property.matches(text)),
            (By::Tile, _) => match text.parse() {
                Ok(id) => self.tile == Some(id),
                Err(_) => {
                    is(self.tileset)
                        || [self.image, self.sheet]
                            .iter()
                            .any(|path| is(file_name(path)) || is(file_stem(path)))
                }
            },
            (By::IntGrid, Form::IntGrid(number)) => {
                let (layer, value) = text.split_once('/').unwrap_or((self.layer_name(), text));
                same(layer, self.layer_name())
                    && (same(value, self.name) || value.parse() == Ok(number))
            }
            (By::IntGrid | By::Entity, _) => false,
        }
    }

    fn classes(&self) -> impl Iterator<Item = &'a str> {
        let of_properties = self.properties.iter().filter_map(|property| property.class.as_deref());
        [self.class].into_iter().chain(self.tags.iter().copied()).chain(of_properties)
    }

    /// Every name that could say what this is, most telling first.
    pub(super) fn clues(&self) -> Vec<Clue<'a>> {
        let mut clues = match self.form {
            Form::IntGrid(_) => vec![Clue::IntGrid(self.name), Clue::Class(self.class)],
            Form::Entity { .. } => vec![Clue::Entity(self.name)],
            _ => vec![Clue::Class(self.class), Clue::Name(self.name)],
        };
        clues.extend(self.classes().skip(1).map(Clue::Class));
        let properties = self.properties.iter().copied();
        clues.extend(properties.clone().filter(|property| property.is_true()).map(Clue::Flag));
        clues.extend(properties.map(Clue::Value));
        let sheet = [Clue::Sheet(self.sheet), Clue::Tileset(self.tileset)];
        clues.extend(
            [Clue::Image(self.image)]
                .into_iter()
                .chain(sheet.into_iter().filter(|_| !self.is_sheet_mixed)),
        );
        for layer in self.layers.iter().rev() {
            clues.extend([Clue::Class(&layer.class), Clue::Layer(&layer.name)]);
        }
        clues.extend(sheet.into_iter().filter(|_| self.is_sheet_mixed));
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
    Sheet(&'a str),
    Tileset(&'a str),
    IntGrid(&'a str),
    Entity(&'a str),
    Layer(&'a str),
}

impl<'a> Clue<'a> {
    pub fn word(self) -> &'a str {
        match self {
            Self::Class(word) | Self::Name(word) | Self::Layer(word) => word,
            Self::IntGrid(word) | Self::Entity(word) | Self::Tileset(word) => word,
            // As in `isWater`.
            Self::Flag(Property { name, .. }) => {
                let name = name.rsplit(':').next().unwrap_or(name);
                name.split_at_checked(2)
                    .filter(|(is, _)| is.eq_ignore_ascii_case("is"))
                    .map_or(name, |(_, rest)| rest)
            }
            Self::Value(property) => property.value(),
            Self::Image(path) | Self::Sheet(path) => file_stem(path),
        }
    }

    /// The clue in words, and a selector for all that shares it.
    pub fn explain(self) -> (String, Selector) {
        let (what, by, text) = match self {
            Self::Class(class) => ("class", By::Class, class.into()),
            Self::Name(name) => ("object name", By::Name, name.into()),
            Self::Flag(property) => ("true property", By::Property, property.name.to_string()),
            Self::Value(property) => {
                ("property", By::Property, format!("{}={}", property.name, property.value()))
            }
            Self::Tileset(name) => ("tileset", By::Tile, name.into()),
            Self::Image(path) | Self::Sheet(path) => {
                ("tile image", By::Tile, file_name(path).into())
            }
            Self::IntGrid(name) => ("IntGrid value", By::IntGrid, name.into()),
            Self::Entity(name) => ("entity", By::Entity, name.into()),
            Self::Layer(name) => ("layer name", By::Layer, name.into()),
        };
        (format!("{what} {}", quoted(&text)), Selector::new(by, text))
    }
}
