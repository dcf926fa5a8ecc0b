//! Values as little-endian bytes: the one encoding behind both hashes and saved worlds.

use std::sync::Arc;

use glam::Vec2;

use super::id::{Id, LiquidId};
use super::{Error, Result};

/// The bytes that are yet to be read, and the format that they were written in.
pub(crate) struct Decoder<'a> {
    pub bytes: &'a [u8],
    pub format: u32,
}

impl Decoder<'_> {
    /// A value that came with `format`. Older saves lack it, and get its default.
    pub fn since<T: Codec + Default>(&mut self, format: u32) -> Result<T> {
        if self.format < format { Ok(T::default()) } else { T::decode(self) }
    }
}

pub(crate) trait Codec: Sized {
    fn encode(&self, out: &mut Vec<u8>);
    fn decode(input: &mut Decoder) -> Result<Self>;

    #[cfg(feature = "level")]
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode(&mut bytes);
        bytes
    }
}

pub(crate) fn damaged(what: &str) -> Error {
    Error::BadSave { reason: format!("it holds {what}") }
}

/// Refuses a saved world unless `sound` holds.
pub(crate) fn require(sound: bool, what: &str) -> Result<()> {
    if sound { Ok(()) } else { Err(damaged(what)) }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Codec for $number {
            fn encode(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn decode(input: &mut Decoder) -> Result<Self> {
                let (bytes, rest) =
                    input.bytes.split_first_chunk().ok_or_else(|| damaged("too few bytes"))?;
                input.bytes = rest;
                Ok(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}
numbers!(u8, u16, u32, u64, i32, i64, i128, f32, f64);

codec!(Vec2 { x, y });
codec!(LiquidId { index });

impl<I: Id> Codec for I {
    fn encode(&self, out: &mut Vec<u8>) {
        self.parts().encode(out);
    }

    fn decode(input: &mut Decoder) -> Result<Self> {
        Ok(Self::new(u32::decode(input)?, u32::decode(input)?))
    }
}

impl Codec for bool {
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn decode(input: &mut Decoder) -> Result<Self> {
        let byte = u8::decode(input)?;
        require(byte < 2, "a flag that is neither 0 nor 1")?;
        Ok(byte == 1)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.is_some().encode(out);
        if let Some(value) = self {
            value.encode(out);
        }
    }

    fn decode(input: &mut Decoder) -> Result<Self> {
        bool::decode(input)?.then(|| T::decode(input)).transpose()
    }
}

impl<T: Codec + Copy + Default, const N: usize> Codec for [T; N] {
    fn encode(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.encode(out));
    }

    fn decode(input: &mut Decoder) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::decode(input)?;
        }
        Ok(items)
    }
}

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn encode(&self, out: &mut Vec<u8>) {
        self.0.encode(out);
        self.1.encode(out);
    }

    fn decode(input: &mut Decoder) -> Result<Self> {
        Ok((A::decode(input)?, B::decode(input)?))
    }
}

pub(crate) fn encode_slice<T: Codec>(items: &[T], out: &mut Vec<u8>) {
    (items.len() as u32).encode(out);
    items.iter().for_each(|item| item.encode(out));
}

impl<T: Codec> Codec for Vec<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        encode_slice(self, out);
    }

    // Grown as it is read, so that a false length cannot reserve memory.
    fn decode(input: &mut Decoder) -> Result<Self> {
        (0..u32::decode(input)?).map(|_| T::decode(input)).collect()
    }
}

impl<T: Codec> Codec for Arc<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        T::encode(self, out);
    }

    fn decode(input: &mut Decoder) -> Result<Self> {
        T::decode(input).map(Arc::new)
    }
}

impl Codec for String {
    fn encode(&self, out: &mut Vec<u8>) {
        encode_slice(self.as_bytes(), out);
    }

    fn decode(input: &mut Decoder) -> Result<Self> {
        String::from_utf8(Vec::decode(input)?).map_err(|_| damaged("a name that is not UTF-8"))
    }
}
