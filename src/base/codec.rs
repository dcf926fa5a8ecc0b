//! Values as little-endian bytes: the one encoding behind hashes, saved worlds and recordings.

use std::sync::Arc;

use glam::Vec2;

use super::encoder::Label;
pub(crate) use super::encoder::{Encode, Encoder};
use super::id::{Id, LiquidId};
use super::{Error, FieldValue, Result};

/// The bytes that are yet to be read, and the format that they were written in.
pub(crate) struct Decoder<'a> {
    pub bytes: &'a [u8],
    pub format: u32,
}

impl Decoder<'_> {
    /// A value that came with `format`. Older saves lack it, and get its default.
    pub fn since<T: Decode + Default>(&mut self, format: u32) -> Result<T> {
        if self.format < format { Ok(T::default()) } else { T::decode(self) }
    }
}

pub(crate) trait Decode: Sized {
    fn decode(input: &mut Decoder) -> Result<Self>;
}

pub(crate) fn damaged(what: &str) -> Error {
    Error::BadSave { what: "saved world", reason: format!("it holds {what}") }
}

/// Refuses saved bytes unless `sound` holds.
pub(crate) fn require(sound: bool, what: &str) -> Result<()> {
    if sound { Ok(()) } else { Err(damaged(what)) }
}

macro_rules! numbers {
    ($($($number:ty),* => $value:expr;)*) => {$($(
        impl Encode for $number {
            #[inline]
            fn encode(&self, out: &mut impl Encoder) {
                out.bytes(&self.to_le_bytes());
                out.show(|| $value((*self).into()));
            }
        }

        impl Decode for $number {
            fn decode(input: &mut Decoder) -> Result<Self> {
                let (bytes, rest) =
                    input.bytes.split_first_chunk().ok_or_else(|| damaged("too few bytes"))?;
                input.bytes = rest;
                Ok(Self::from_le_bytes(*bytes))
            }
        }
    )*)*};
}
numbers! {
    u8, u16, u32, u64, i32, i64, i128 => FieldValue::Integer;
    f32 => FieldValue::of_f32;
    f64 => FieldValue::Float;
}

codec!(Vec2 { x, y });
codec!(LiquidId { index: merged });

impl<I: Id> Encode for I {
    #[inline]
    fn encode(&self, out: &mut impl Encoder) {
        let (index, generation) = self.parts();
        out.hidden("parts", &(index, generation));
        out.show(|| match generation {
            0 => FieldValue::Text(format!("{} {index}", I::KIND)),
            u32::MAX if index == u32::MAX => FieldValue::Nothing,
            _ => FieldValue::Text(format!("{} {index}v{generation}", I::KIND)),
        });
    }
}

impl<I: Id> Decode for I {
    fn decode(input: &mut Decoder) -> Result<Self> {
        Ok(Self::new(u32::decode(input)?, u32::decode(input)?))
    }
}

impl Encode for bool {
    #[inline]
    fn encode(&self, out: &mut impl Encoder) {
        out.bytes(&[u8::from(*self)]);
        out.show(|| FieldValue::Bool(*self));
    }
}

impl Decode for bool {
    fn decode(input: &mut Decoder) -> Result<Self> {
        let byte = u8::decode(input)?;
        require(byte < 2, "a flag that is neither 0 nor 1")?;
        Ok(byte == 1)
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, out: &mut impl Encoder) {
        out.bytes(&[self.is_some().into()]);
        match self {
            Some(value) => value.encode(out),
            None => out.show(|| FieldValue::Nothing),
        }
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(input: &mut Decoder) -> Result<Self> {
        bool::decode(input)?.then(|| T::decode(input)).transpose()
    }
}

impl<T: Encode, const N: usize> Encode for [T; N] {
    #[inline]
    fn encode(&self, out: &mut impl Encoder) {
        for (place, item) in self.iter().enumerate() {
            out.nest(Label::Item(place as u32), |out| item.encode(out));
        }
    }
}

impl<T: Decode + Copy + Default, const N: usize> Decode for [T; N] {
    fn decode(input: &mut Decoder) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::decode(input)?;
        }
        Ok(items)
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    #[inline]
    fn encode(&self, out: &mut impl Encoder) {
        out.nest(Label::Item(0), |out| self.0.encode(out));
        out.nest(Label::Item(1), |out| self.1.encode(out));
    }
}

impl<A: Decode, B: Decode> Decode for (A, B) {
    fn decode(input: &mut Decoder) -> Result<Self> {
        Ok((A::decode(input)?, B::decode(input)?))
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, out: &mut impl Encoder) {
        out.count(self.len());
        out.all(self);
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, out: &mut impl Encoder) {
        self[..].encode(out);
    }
}

impl<T: Decode> Decode for Vec<T> {
    // Grown as it is read, so that a false length cannot reserve memory.
    fn decode(input: &mut Decoder) -> Result<Self> {
        (0..u32::decode(input)?).map(|_| T::decode(input)).collect()
    }
}

impl<T: Encode + ?Sized> Encode for Arc<T> {
    fn encode(&self, out: &mut impl Encoder) {
        T::encode(self, out);
    }
}

impl<T: Decode> Decode for Arc<T> {
    fn decode(input: &mut Decoder) -> Result<Self> {
        T::decode(input).map(Arc::new)
    }
}

impl Encode for str {
    fn encode(&self, out: &mut impl Encoder) {
        out.count(self.len());
        out.bytes(self.as_bytes());
        out.show(|| FieldValue::Text(self.into()));
    }
}

impl Encode for String {
    fn encode(&self, out: &mut impl Encoder) {
        self[..].encode(out);
    }
}

impl Decode for String {
    fn decode(input: &mut Decoder) -> Result<Self> {
        String::from_utf8(Vec::decode(input)?).map_err(|_| damaged("a name that is not UTF-8"))
    }
}
