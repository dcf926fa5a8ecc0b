//! One view of an XML element and a JSON object, so that one reader serves both.
//!
//! A node holds its own fields and leaves its children as text until they are asked for. No tree
//! is ever built, so memory follows the file's size and not the number of things in it.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::source::{Field, Value};
use super::{Source, json, xml};
use crate::level::error::{LevelError, Result, quoted};
use crate::level::limits::{FIELDS, NAME_BYTES};

pub type Nodes<'a> = Box<dyn Iterator<Item = Result<Node<'a>>> + 'a>;

/// An XML element or a JSON object.
pub struct Node<'a> {
    pub source: &'a Source,
    /// Where it starts in the source.
    start: &'a str,
    /// Sorted by key.
    fields: Vec<Field<'a>>,
    /// `None` in JSON.
    element: Option<xml::Element<'a>>,
}

impl<'a> Node<'a> {
    /// Checks the syntax of the whole source, and returns its outermost node.
    pub fn root(source: &'a Source) -> Result<Self> {
        if source.text.trim_start().starts_with('<') {
            Self::from_xml(source, xml::root(source)?)
        } else {
            Self::from_json(source, json::root(source)?)
        }
    }

    fn from_xml(source: &'a Source, element: xml::Element<'a>) -> Result<Self> {
        Self::new(source, element.tag, Some(element), element.attributes())
    }

    fn from_json(source: &'a Source, text: &'a str) -> Result<Self> {
        Self::new(source, text, None, json::fields(text))
    }

    fn new(
        source: &'a Source,
        start: &'a str,
        element: Option<xml::Element<'a>>,
        fields: impl Iterator<Item = Result<Field<'a>>>,
    ) -> Result<Self> {
        let mut node = Self { source, start, fields: Vec::new(), element };
        let fields = fields.take(FIELDS.most as usize + 1).collect();
        node.fields = node.placed(fields)?;
        node.placed(FIELDS.check(node.fields.len()))?;
        node.fields.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        match node.fields.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => {
                Err(node.error(format!("{} is given twice", quoted(&pair[0].0)), "remove one"))
            }
            None => Ok(node),
        }
    }

    pub fn is_xml(&self) -> bool {
        self.element.is_some()
    }

    /// What the node says it is: its tag in XML, its `type` in JSON.
    pub fn kind(&self) -> &str {
        self.element.map_or_else(|| self.text("type").unwrap_or_default(), |element| element.name)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(key, _)| &**key)
    }

    fn value(&self, key: &str) -> Option<&Value<'a>> {
        let index = self.fields.binary_search_by(|(other, _)| (**other).cmp(key));
        Some(&self.fields[index.ok()?].1)
    }

    pub fn has(&self, key: &str) -> bool {
        self.value(key).is_some()
    }

    /// A field as text. A JSON array or object is given as it was written.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.value(key).map(|value| match value {
            Value::Text(text) => &**text,
            Value::Nested(text) => text,
        })
    }

    /// A name or a path; empty if there is none.
    pub fn name(&self, key: &str) -> Result<&str> {
        let name = self.text(key).unwrap_or_default();
        self.placed(NAME_BYTES.check(name.len()))?;
        Ok(name)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.text(key).is_some_and(|text| text == "1" || text.eq_ignore_ascii_case("true"))
    }

    /// A flag that is on unless it is given.
    pub fn flag_or_true(&self, key: &str) -> bool {
        !self.has(key) || self.flag(key)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: &str| match text.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ => Err(self.bad_field(key, "write a number, such as 16 or 2.5")),
        };
        self.text(key).map(parse).transpose()
    }

    /// Two numbers that are 0 unless given.
    pub fn pair(&self, x: &str, y: &str) -> Result<[f64; 2]> {
        Ok([self.number(x)?.unwrap_or(0.0), self.number(y)?.unwrap_or(0.0)])
    }

    pub fn integer<T>(&self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let convert = |number: f64| {
            let whole = T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0);
            whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
                let (least, most) = (range.start(), range.end());
                self.bad_field(key, format!("write a whole number from {least} to {most}"))
            })
        };
        self.number(key)?.map(convert).transpose()
    }

    /// An identifier or a count.
    pub fn unsigned(&self, key: &str) -> Result<Option<u32>> {
        self.integer(key, 0..=u32::MAX)
    }

    /// Insists on a field that the editor always writes.
    pub fn required<'n, T>(
        &'n self,
        key: &str,
        read: impl Fn(&'n Self, &str) -> Result<Option<T>>,
    ) -> Result<T> {
        read(self, key)?.ok_or_else(|| self.missing(key))
    }

    /// The child elements with one of these tags, or the objects under this JSON key.
    pub fn children(&self, tags: &'static [&'static str], key: &str) -> Nodes<'a> {
        let source = self.source;
        match (self.element, self.value(key)) {
            (Some(element), _) => {
                let wanted = element.children().filter(|child| tags.contains(&child.name));
                Box::new(wanted.map(move |child| Self::from_xml(source, child)))
            }
            (None, Some(Value::Nested(text))) if text.starts_with('[') => {
                Box::new(json::items(text).map(move |item| Self::from_json(source, item)))
            }
            (None, Some(Value::Nested(text))) => {
                Box::new([Self::from_json(source, text)].into_iter())
            }
            (None, Some(Value::Text(_))) => {
                Box::new([Err(self.bad_field(key, "write a list in [ ]"))].into_iter())
            }
            (None, None) => Box::new(std::iter::empty()),
        }
    }

    /// The objects in a JSON array.
    pub fn list(&self, key: &str) -> Nodes<'a> {
        self.children(&[], key)
    }

    /// The first child element with this tag, or the JSON object under it.
    pub fn child(&self, name: &str) -> Result<Option<Self>> {
        match self.element {
            Some(element) => element
                .children()
                .find(|child| child.name == name)
                .map(|child| Self::from_xml(self.source, child)),
            None => self.list(name).next(),
        }
        .transpose()
    }

    /// The text between an element's tags.
    pub fn content(&self) -> Cow<'a, str> {
        self.element.map(xml::Element::content).unwrap_or_default()
    }

    /// Blames this node for an error that has no place yet.
    pub fn blame(&self, error: LevelError) -> LevelError {
        self.blame_piece(self.start, error)
    }

    /// Blames a piece of this node's text, or the node if unescaping has copied that text.
    pub fn blame_piece(&self, piece: &str, error: LevelError) -> LevelError {
        let offset = self.source.offset_of(piece).or(self.source.offset_of(self.start));
        self.source.blame_offset(offset.unwrap_or(0), error)
    }

    /// Its line and column.
    pub fn position(&self) -> [usize; 2] {
        self.source.position(self.source.offset_of(self.start).unwrap_or(0))
    }

    pub fn placed<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.blame(error))
    }

    pub fn error(&self, cause: impl Display, fix: impl Display) -> LevelError {
        self.blame(LevelError::new(cause, fix))
    }

    pub fn missing(&self, key: &str) -> LevelError {
        self.error(format!("`{key}` is missing"), "add it, or save the file again from its editor")
    }

    pub fn bad_field(&self, key: &str, fix: impl Display) -> LevelError {
        let text = self.text(key).unwrap_or_default();
        let cause = format!("{} cannot be {}", quoted(key), quoted(text));
        self.blame_piece(text, LevelError::new(cause, fix))
    }
}
