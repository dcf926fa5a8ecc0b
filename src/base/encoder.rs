//! Where an encoding goes. It is told what each value is, which bytes ignore and a description keeps,
//! so that whatever is hashed can be named when it differs.

use std::fmt;

use super::id::Id;

/// The value of one field, in a [`Difference`](crate::Difference).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum FieldValue {
    /// It is `None`, or is not there.
    Nothing,
    /// A switch.
    Bool(bool),
    /// A count, a set of bits, or a quantity in whole units.
    Integer(i128),
    /// A float, in the fewest digits that tell it from every other of its width.
    Float(f64),
    /// A name, an id, or the text of something with fields of its own.
    Text(String),
}

impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("none"),
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Text(value) => value.fmt(f),
        }
    }
}

impl FieldValue {
    pub(crate) fn of_hash(hash: u64) -> Self {
        Self::Text(format!("{hash:016x}"))
    }

    /// Widening alone would turn 0.1 into 0.10000000149011612.
    pub(crate) fn of_f32(value: f32) -> Self {
        Self::Float(value.to_string().parse().unwrap_or(value.into()))
    }
}

/// What a value is to whatever holds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Label {
    Field(&'static str),
    /// Of an array or a pair.
    Item(u32),
    /// Of a list of any length.
    Entry(u32),
    /// Some of the pool, entity or the like with this index, wherever the rest of it is.
    Thing(&'static str, u32),
    /// It means nothing to a reader.
    Hidden,
}

pub(crate) trait Encode {
    fn encode(&self, out: &mut impl Encoder);
}

pub(crate) trait Encoder: Sized {
    fn bytes(&mut self, bytes: &[u8]);

    /// Says how the value at hand reads, in place of anything said before.
    #[inline]
    fn show(&mut self, _value: impl FnOnce() -> FieldValue) {}

    #[inline]
    fn nest(&mut self, _label: Label, encode: impl FnOnce(&mut Self)) {
        encode(self);
    }

    #[inline]
    fn field(&mut self, name: &'static str, value: &(impl Encode + ?Sized)) {
        self.nest(Label::Field(name), |out| value.encode(out));
    }

    /// A field whose own fields read as those of what holds it.
    #[inline]
    fn merged(&mut self, _name: &'static str, value: &impl Encode) {
        value.encode(self);
    }

    #[inline]
    fn hidden(&mut self, _name: &'static str, value: &impl Encode) {
        self.nest(Label::Hidden, |out| value.encode(out));
    }

    /// A field that is only for a reader, and takes no bytes.
    #[inline]
    fn derived(&mut self, name: &'static str, value: impl FnOnce() -> f64) {
        self.nest(Label::Field(name), |out| out.show(|| FieldValue::Float(value())));
    }

    /// A whole number of which `units` make what a reader counts in.
    #[inline]
    fn scaled<T: Encode + Copy + Into<i128>>(&mut self, name: &'static str, value: T, units: f64) {
        self.hidden(name, &value);
        self.derived(name, || value.into() as f64 / units);
    }

    #[inline]
    fn count(&mut self, count: usize) {
        self.bytes(&(count as u32).to_le_bytes());
    }

    /// The entries of a list, after its [`count`](Self::count) if it needs one.
    #[inline]
    fn entries<T>(&mut self, all: impl IntoIterator<Item = T>, encode: impl Fn(T, &mut Self)) {
        for (place, entry) in all.into_iter().enumerate() {
            self.nest(Label::Entry(place as u32), |out| encode(entry, out));
        }
    }

    /// The entries of a slice.
    #[inline]
    fn all<T: Encode>(&mut self, all: &[T]) {
        self.entries(all, T::encode);
    }

    /// A field with no count.
    fn floats(&mut self, name: &'static str, all: &[f32]) {
        self.nest(Label::Field(name), |out| out.all(all));
    }

    /// A field that is encoded as a `Vec` of these would be.
    #[inline]
    fn list<T: Encode>(&mut self, name: &'static str, all: impl Iterator<Item = T> + Clone) {
        self.count(all.clone().count());
        self.nest(Label::Field(name), |out| out.entries(all, |entry, out| entry.encode(out)));
    }

    /// A field that is encoded as an `Option` would be.
    #[inline]
    fn optional<T>(&mut self, name: &'static str, value: Option<T>, encode: impl Fn(T, &mut Self)) {
        self.bytes(&[value.is_some().into()]);
        self.nest(Label::Field(name), |out| match value {
            Some(value) => encode(value, out),
            None => out.show(|| FieldValue::Nothing),
        });
    }

    #[inline]
    fn thing<I: Id>(&mut self, index: u32, encode: impl FnOnce(&mut Self)) {
        self.nest(Label::Thing(I::KIND, index), encode);
    }
}

impl Encoder for Vec<u8> {
    #[cfg_attr(optimised, inline(always))]
    fn bytes(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }

    fn all<T: Encode>(&mut self, all: &[T]) {
        for some in all.chunks(SLOTS_AT_ONCE) {
            let mut end = self.len();
            self.resize(end + some.len() * SLOT, 0);
            let room = &mut self[..];
            let fits = |entry: &&T| {
                let Some(bytes) = room[end..].first_chunk_mut() else { return false };
                let mut slot = Slot { bytes, length: 0 };
                entry.encode(&mut slot);
                end += if slot.length <= SLOT { slot.length } else { 0 };
                slot.length <= SLOT
            };
            let written = some.iter().take_while(fits).count();
            self.truncate(end);
            some[written..].iter().for_each(|entry| entry.encode(self));
        }
    }

    fn floats(&mut self, _name: &'static str, all: &[f32]) {
        self.extend(all.iter().flat_map(|float| float.to_le_bytes()));
    }
}

const SLOT: usize = 48;
const SLOTS_AT_ONCE: usize = 64;

/// Room for a small value, such as a pose. A `Vec` would check its room again for every field.
struct Slot<'a> {
    bytes: &'a mut [u8; SLOT],
    /// If it is over `SLOT`, the value did not fit.
    length: usize,
}

impl Encoder for Slot<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn bytes(&mut self, bytes: &[u8]) {
        if let Some(room) = self.bytes.get_mut(self.length..self.length + bytes.len()) {
            room.copy_from_slice(bytes);
        }
        self.length += bytes.len();
    }
}
