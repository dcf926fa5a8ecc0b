//! The kinds of value that a scene's keys hold.

use toml::de::DeValue;

/// What a key can hold.
pub trait FromToml<'a>: Sized {
    /// How to write one, for a message.
    const HINT: &'static str;

    fn from_toml(value: &'a DeValue<'a>) -> Option<Self>;
}

impl FromToml<'_> for f64 {
    const HINT: &'static str = "a finite number, such as 16 or 2.5";

    fn from_toml(value: &DeValue) -> Option<Self> {
        match value {
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(float) => {
                float.as_str().parse().ok().filter(|float: &f64| float.is_finite())
            }
            _ => None,
        }
    }
}

impl FromToml<'_> for f32 {
    const HINT: &'static str = f64::HINT;

    fn from_toml(value: &DeValue) -> Option<Self> {
        // Going by way of f64 would round twice.
        let number = match value {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => f64::from_toml(value).map(|number| number as f32),
        };
        number.filter(|number| number.is_finite())
    }
}

macro_rules! whole_numbers {
    ($($kind:ty: $hint:literal),*) => {$(
        impl FromToml<'_> for $kind {
            const HINT: &'static str = $hint;

            fn from_toml(value: &DeValue) -> Option<Self> {
                match value {
                    DeValue::Integer(whole) => Self::from_str_radix(whole.as_str(), whole.radix()).ok(),
                    _ => (f64::from_toml(value).filter(|number| number.fract() == 0.0)? as i128).try_into().ok(),
                }
            }
        }
    )*};
}

whole_numbers!(u64: "a whole number from 0 up", u32: "a whole number from 0 to 4294967295", i32: "a whole number", u8: "a whole number from 0 to 255");

impl FromToml<'_> for bool {
    const HINT: &'static str = "true or false";

    fn from_toml(value: &DeValue) -> Option<Self> {
        value.as_bool()
    }
}

impl<'a> FromToml<'a> for &'a str {
    const HINT: &'static str = "text in quotes";

    fn from_toml(value: &'a DeValue<'a>) -> Option<Self> {
        value.as_str()
    }
}

impl<'a, T: FromToml<'a>, const N: usize> FromToml<'a> for [T; N] {
    const HINT: &'static str =
        if N == 2 { "two numbers, such as [40, 0]" } else { "four numbers in [ ]" };

    fn from_toml(value: &'a DeValue<'a>) -> Option<Self> {
        let items = value.as_array()?.iter().map(|item| T::from_toml(item.get_ref()));
        items.collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

impl<'a, T: FromToml<'a>> FromToml<'a> for Option<T> {
    const HINT: &'static str = T::HINT;

    fn from_toml(value: &'a DeValue<'a>) -> Option<Self> {
        T::from_toml(value).map(Some)
    }
}

/// A mask of bits, written as the numbers of those that are set.
pub struct Layers(pub u32);

impl FromToml<'_> for Layers {
    const HINT: &'static str = "a list of layers from 0 to 31, such as [0, 2]";

    fn from_toml(value: &DeValue) -> Option<Self> {
        let mut bits = value
            .as_array()?
            .iter()
            .map(|layer| 1_u32.checked_shl(u32::from_toml(layer.get_ref())?));
        bits.try_fold(0, |mask, bit| Some(mask | bit?)).map(Self)
    }
}

/// Red, green, blue and alpha.
pub struct Color(pub [u8; 4]);

impl FromToml<'_> for Color {
    const HINT: &'static str =
        r##""#rrggbb", "#rrggbbaa" or [red, green, blue, alpha] from 0 to 255"##;

    fn from_toml(value: &DeValue) -> Option<Self> {
        let Some(text) = value.as_str() else {
            let opaque =
                || <[u8; 3]>::from_toml(value).map(|[red, green, blue]| [red, green, blue, 255]);
            return <[u8; 4]>::from_toml(value).or_else(opaque).map(Self);
        };
        let digits = text.strip_prefix('#').filter(|digits| !digits.starts_with('+'))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self((number << 8 | 0xff).to_be_bytes())),
            8 => Some(Self(number.to_be_bytes())),
            _ => None,
        }
    }
}
