//! Values as little-endian bytes: the one encoding behind both hashes and saved worlds.

use std::sync::Arc;

use glam::Vec2;

use crate::id::Id;
use crate::{Error, Result};

pub(crate) trait Codec: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn take(input: &mut &[u8]) -> Result<Self>;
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
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn take(input: &mut &[u8]) -> Result<Self> {
                let (bytes, rest) =
                    input.split_first_chunk().ok_or_else(|| damaged("too few bytes"))?;
                *input = rest;
                Ok(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}
numbers!(u8, u16, u32, u64, i32, i64, i128, f32, f64);

codec!(Vec2 { x, y });

impl<I: Id> Codec for I {
    fn put(&self, out: &mut Vec<u8>) {
        self.parts().put(out);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(Self::new(u32::take(input)?, u32::take(input)?))
    }
}

impl Codec for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let byte = u8::take(input)?;
        require(byte < 2, "a flag that is neither 0 nor 1")?;
        Ok(byte == 1)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        if let Some(value) = self {
            value.put(out);
        }
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        bool::take(input)?.then(|| T::take(input)).transpose()
    }
}

impl<T: Codec + Copy + Default, const N: usize> Codec for [T; N] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::take(input)?;
        }
        Ok(items)
    }
}

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok((A::take(input)?, B::take(input)?))
    }
}

pub(crate) fn put_slice<T: Codec>(items: &[T], out: &mut Vec<u8>) {
    (items.len() as u32).put(out);
    items.iter().for_each(|item| item.put(out));
}

impl<T: Codec> Codec for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        put_slice(self, out);
    }

    // Grown as it is read, so that a false length cannot reserve memory.
    fn take(input: &mut &[u8]) -> Result<Self> {
        (0..u32::take(input)?).map(|_| T::take(input)).collect()
    }
}

impl<T: Codec> Codec for Arc<T> {
    fn put(&self, out: &mut Vec<u8>) {
        T::put(self, out);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        T::take(input).map(Arc::new)
    }
}

impl Codec for String {
    fn put(&self, out: &mut Vec<u8>) {
        put_slice(self.as_bytes(), out);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        String::from_utf8(Vec::take(input)?).map_err(|_| damaged("a name that is not UTF-8"))
    }
}
