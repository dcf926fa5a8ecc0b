//! An encoding as a tree of named values, to compare or to print.

use std::collections::BTreeMap;
use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::encoder::{Encoder, FieldValue, Label};

/// The field without which a thing has no others.
pub(crate) const EXISTS: &str = "exists";
/// Of a longer list, only one entry is printed.
const LONGEST_PRINTED: usize = 4;

/// A thing's kind and index, or `None` for whatever belongs to no thing.
pub(crate) type Owner = Option<(&'static str, u32)>;

/// A hash of each thing, to find the few that are worth describing.
#[derive(Default)]
pub(crate) struct Digests {
    bytes: Vec<u8>,
    all: BTreeMap<Owner, u64>,
}

impl Digests {
    pub fn of(encode: impl FnOnce(&mut Self)) -> BTreeMap<Owner, u64> {
        let mut digests = Self::default();
        digests.digest(None, encode);
        digests.all
    }

    fn digest(&mut self, owner: Owner, encode: impl FnOnce(&mut Self)) {
        let start = self.bytes.len();
        encode(self);
        let digest = self.all.entry(owner).or_default();
        *digest = xxh3_64_with_seed(&self.bytes[start..], *digest);
        self.bytes.truncate(start);
    }
}

impl Encoder for Digests {
    fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn nest(&mut self, label: Label, encode: impl FnOnce(&mut Self)) {
        match label {
            Label::Thing(kind, index) => self.digest(Some((kind, index)), encode),
            _ => encode(self),
        }
    }
}

#[derive(Default)]
pub(crate) struct Describer {
    at_hand: Node,
    /// Those that are wanted. Any other is skipped.
    things: BTreeMap<Owner, Node>,
}

impl Describer {
    /// A node for each of `wanted`, and for whatever belongs to no thing.
    pub fn of(wanted: &[Owner], encode: impl FnOnce(&mut Self)) -> BTreeMap<Owner, Node> {
        let things = wanted.iter().map(|&owner| (owner, Node::default())).collect();
        let mut describer = Self { things, at_hand: Node::default() };
        encode(&mut describer);
        describer.things.insert(None, describer.at_hand);
        describer.things
    }

    fn add_to(&mut self, node: Node, encode: impl FnOnce(&mut Self)) -> Node {
        let outer = std::mem::replace(&mut self.at_hand, node);
        encode(self);
        std::mem::replace(&mut self.at_hand, outer)
    }
}

impl Encoder for Describer {
    fn bytes(&mut self, _: &[u8]) {}

    fn show(&mut self, value: impl FnOnce() -> FieldValue) {
        self.at_hand.value = Some(value());
    }

    fn nest(&mut self, label: Label, encode: impl FnOnce(&mut Self)) {
        let (owner, start) = match label {
            Label::Hidden => return,
            Label::Thing(kind, index) => {
                (Some((kind, index)), self.things.remove(&Some((kind, index))))
            }
            _ => (None, Some(Node::default())),
        };
        let Some(node) = start.map(|node| self.add_to(node, encode)) else { return };
        match owner {
            Some(_) => _ = self.things.insert(owner, node),
            None => self.at_hand.children.push((label, node)),
        }
    }
}

/// A value, the parts of one, or for an enum both.
#[derive(Debug, Default)]
pub(crate) struct Node {
    value: Option<FieldValue>,
    children: Vec<(Label, Node)>,
}

/// The path of a field, and its value on each side.
pub(crate) type Mismatch = (String, [FieldValue; 2]);

impl Node {
    pub fn of(encode: impl FnOnce(&mut Describer)) -> Self {
        Describer::default().add_to(Self::default(), encode)
    }

    pub fn exists(&self) -> bool {
        let flag = self.child(Label::Field(EXISTS));
        flag.map_or(!self.children.is_empty(), |flag| flag.value == Some(FieldValue::Bool(true)))
    }

    fn child(&self, label: Label) -> Option<&Self> {
        let place = if let Label::Entry(place) = label { place as usize } else { 0 };
        self.children.iter().skip(place).find(|child| child.0 == label).map(|child| &child.1)
    }

    fn has_value_of(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Some(FieldValue::Float(a)), Some(FieldValue::Float(b))) => a.to_bits() == b.to_bits(),
            (a, b) => a == b,
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        self.has_value_of(other)
            && self.children.len() == other.children.len()
            && self.first_unlike(other).is_none()
    }

    /// The first place at which both have a child, and those differ.
    fn first_unlike(&self, other: &Self) -> Option<usize> {
        let mut pairs = self.children.iter().zip(&other.children);
        pairs.position(|(a, b)| a.0 != b.0 || !a.1.is_same(&b.1))
    }

    /// Every field that differs. Of a list, that is only those of the first entry to do so.
    pub fn compare(nodes: [Option<&Self>; 2], path: &str, found: &mut Vec<Mismatch>) {
        let (a, b) = match nodes {
            [Some(a), Some(b)] if a.has_value_of(b) => (a, b),
            _ => return found.push((path.into(), nodes.map(Self::summary))),
        };
        let added = b.children.iter().filter(|child| a.child(child.0).is_none());
        for label in a.children.iter().chain(added).map(|child| child.0) {
            let pair = [a.child(label), b.child(label)];
            if matches!(pair, [Some(a), Some(b)] if a.is_same(b)) {
                continue;
            }
            let path = match label {
                Label::Field(name) if path.is_empty() => name.into(),
                Label::Field(name) => format!("{path}.{name}"),
                Label::Item(place) | Label::Entry(place) => format!("{path}[{place}]"),
                Label::Thing(..) | Label::Hidden => continue,
            };
            Self::compare(pair, &path, found);
            if let Label::Entry(_) = label {
                return;
            }
        }
    }

    fn summary(node: Option<&Self>) -> FieldValue {
        match node {
            None => FieldValue::Nothing,
            Some(Self { value: Some(value), children }) if children.is_empty() => value.clone(),
            Some(node) => FieldValue::Text(node.text(None)),
        }
    }

    /// One line. A long list shows the first of its entries that `rival` does not share.
    pub fn text(&self, rival: Option<&Self>) -> String {
        let text = |(label, child): &(Label, Self)| {
            let text = child.text(rival.and_then(|rival| rival.child(*label)));
            if let Label::Field(name) = label { format!("{name}: {text}") } else { text }
        };
        let (count, all) = (self.children.len(), || Vec::from_iter(self.children.iter().map(text)));
        let mut line = self.value.as_ref().map_or(String::new(), FieldValue::to_string);
        _ = match self.children.first() {
            None if self.value.is_some() => Ok(()),
            Some((Label::Field(_), _)) => write!(line, "({})", all().join(", ")),
            Some((Label::Entry(_), _)) if count > LONGEST_PRINTED => {
                let unlike =
                    |rival: &Self| self.first_unlike(rival).unwrap_or(rival.children.len());
                let place = rival.map_or(0, unlike).min(count - 1);
                write!(line, "[{count} in all; at {place}, {}]", text(&self.children[place]))
            }
            _ => write!(line, "[{}]", all().join(", ")),
        };
        line
    }
}
