//! Field-by-field boilerplate. Each macro names every field, so a new one cannot be forgotten.

/// Builder methods, one per named public field.
macro_rules! setters {
    ($($field:ident: $kind:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $kind) -> Self {
            self.$field = $field.into();
            self
        }
    )*};
}

/// The builder method that switches a source, force or wave maker.
macro_rules! enabled_setter {
    () => {
        /// Sets `enabled` in its [`placement`](#structfield.placement).
        #[must_use]
        pub fn enabled(mut self, enabled: bool) -> Self {
            self.placement.enabled = enabled;
            self
        }
    };
}

/// `Clone` whose `clone_from` reuses each field's buffers, which the derived one does not.
macro_rules! reusing_clone {
    ($name:ident $(<$($param:ident $(: $bound:path)?),*>)? { $($field:ident),* $(,)? }) => {
        impl$(<$($param $(: $bound)?),*>)? Clone for $name$(<$($param),*>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

/// The saved and hashed form of a struct (its fields in order) or an enum (a tag, then its fields).
/// Fields after `; since 2:` came with that format, and take their defaults in an older save. One
/// that is marked `: merged` or `: hidden` is described by that method of `Encoder`.
macro_rules! codec {
    (@field $out:ident, $name:ident, $value:expr) => { $out.field(stringify!($name), $value) };
    (@field $out:ident, $name:ident, $value:expr, $how:ident) => { $out.$how(stringify!($name), $value) };
    ($name:ident { $($field:ident $(: $how:ident)?),* $(,)? $(; since $format:literal: $($later:ident),*)* }) => {
        impl $crate::base::codec::Encode for $name {
            #[inline]
            fn encode(&self, out: &mut impl $crate::base::codec::Encoder) {
                $(codec!(@field out, $field, &self.$field $(, $how)?);)*
                $($(codec!(@field out, $later, &self.$later);)*)*
            }
        }

        impl $crate::base::codec::Decode for $name {
            fn decode(input: &mut $crate::base::codec::Decoder<'_>) -> $crate::base::Result<Self> {
                Ok(Self {
                    $($field: $crate::base::codec::Decode::decode(input)?,)*
                    $($($later: input.since($format)?,)*)*
                })
            }
        }
    };
    (enum $name:ident { $($tag:literal => $variant:ident $({ $($field:ident),* })? $(($($item:ident),*))?),* $(,)? }) => {
        impl $crate::base::codec::Encode for $name {
            #[inline]
            fn encode(&self, out: &mut impl $crate::base::codec::Encoder) {
                match self {$(
                    Self::$variant $({ $($field),* })? $(($($item),*))? => {
                        out.bytes(&[$tag]);
                        out.show(|| $crate::base::FieldValue::Text(stringify!($variant).into()));
                        $($(codec!(@field out, $field, $field);)*)?
                        $($(codec!(@field out, $item, $item);)*)?
                    }
                )*}
            }
        }

        impl $crate::base::codec::Decode for $name {
            fn decode(input: &mut $crate::base::codec::Decoder<'_>) -> $crate::base::Result<Self> {
                match <u8 as $crate::base::codec::Decode>::decode(input)? {
                    $($tag => {
                        $($(let $field = $crate::base::codec::Decode::decode(input)?;)*)?
                        $($(let $item = $crate::base::codec::Decode::decode(input)?;)*)?
                        Ok(Self::$variant $({ $($field),* })? $(($($item),*))?)
                    })*
                    _ => Err($crate::base::codec::damaged(concat!("an unknown ", stringify!($name)))),
                }
            }
        }
    };
}

/// Declares a struct of lanes that is a [`Record`](crate::base::simd::Record).
macro_rules! record {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $kind:ty),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        $vis struct $name<L: $crate::base::simd::Lanes = f32> {
            $($(#[$field_meta])* pub $field: $kind),*
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name))$(.field(stringify!($field), &self.$field))*.finish()
            }
        }

        impl Default for $name {
            fn default() -> Self {
                $crate::base::simd::zeroed(0.0)
            }
        }

        impl<L: $crate::base::simd::Lanes> $crate::base::simd::Record<L> for $name<L> {
            const FIELDS: usize = 0 $(+ <$kind as $crate::base::simd::Record<L>>::FIELDS)*;

            #[cfg_attr(optimised, inline(always))]
            fn read(source: &impl $crate::base::simd::Source<L>, first: usize) -> Self {
                let mut end = first;
                Self { $($field: {
                    let fields = <$kind as $crate::base::simd::Record<L>>::FIELDS;
                    end += fields;
                    $crate::base::simd::Record::read(source, end - fields)
                }),* }
            }

            #[cfg_attr(optimised, inline(always))]
            fn write(self, sink: &mut impl $crate::base::simd::Sink<L>, first: usize) {
                let mut end = first;
                $(
                    let fields = <$kind as $crate::base::simd::Record<L>>::FIELDS;
                    end += fields;
                    $crate::base::simd::Record::write(self.$field, sink, end - fields);
                )*
            }

            #[cfg_attr(optimised, inline(always))]
            fn choose(mask: L::Mask, yes: Self, no: Self) -> Self {
                Self { $($field: <$kind as $crate::base::simd::Record<L>>::choose(mask, yes.$field, no.$field)),* }
            }
        }
    };
}

/// Sums, differences and multiples of a record, field by field.
macro_rules! linear {
    ($name:ident { $($field:ident),* }) => {
        impl<L: $crate::base::simd::Lanes> std::ops::Add for $name<L> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn add(self, other: Self) -> Self {
                Self { $($field: self.$field + other.$field),* }
            }
        }

        impl<L: $crate::base::simd::Lanes> std::ops::Sub for $name<L> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn sub(self, other: Self) -> Self {
                Self { $($field: self.$field - other.$field),* }
            }
        }

        impl<L: $crate::base::simd::Lanes> std::ops::Mul<L> for $name<L> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn mul(self, factor: L) -> Self {
                Self { $($field: self.$field * factor),* }
            }
        }
    };
}

/// `Debug` that shows a few things, each worked out from the value as `$it`.
macro_rules! brief_debug {
    ($name:ident $(<$life:lifetime>)?, |$it:ident| { $($label:ident: $value:expr),* $(,)? }) => {
        impl std::fmt::Debug for $name$(<$life>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let ($it, mut brief) = (self, f.debug_struct(stringify!($name)));
                brief$(.field(stringify!($label), &$value))*.finish_non_exhaustive()
            }
        }
    };
}

/// Lends `$work` a value that its thread keeps. A thread that is ending, as in C's `atexit`, has lost that,
/// and makes one for the call.
macro_rules! with_scratch {
    ($kind:ty = $make:expr, $work:expr) => {{
        fn make() -> $kind {
            $make
        }
        thread_local!(static KEPT: std::cell::RefCell<$kind> = make().into());
        crate::base::buffer::lend(&KEPT, make, $work)
    }};
}
