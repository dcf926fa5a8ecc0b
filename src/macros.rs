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
    ($name:ident $(<$param:ident>)? { $($field:ident),* $(,)? }) => {
        impl$(<$param: Clone>)? Clone for $name$(<$param>)? {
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
macro_rules! codec {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl $crate::codec::Codec for $name {
            fn encode(&self, out: &mut Vec<u8>) {
                $($crate::codec::Codec::encode(&self.$field, out);)*
            }

            fn decode(input: &mut $crate::codec::Decoder<'_>) -> $crate::Result<Self> {
                Ok(Self { $($field: $crate::codec::Codec::decode(input)?),* })
            }
        }
    };
    (enum $name:ident { $($tag:literal => $variant:ident $({ $($field:ident),* })?),* $(,)? }) => {
        impl $crate::codec::Codec for $name {
            fn encode(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $({ $($field),* })? => {
                        out.push($tag);
                        $($($crate::codec::Codec::encode($field, out);)*)?
                    }
                )*}
            }

            fn decode(input: &mut $crate::codec::Decoder<'_>) -> $crate::Result<Self> {
                match <u8 as $crate::codec::Codec>::decode(input)? {
                    $($tag => Ok(Self::$variant $({ $($field: $crate::codec::Codec::decode(input)?),* })?),)*
                    _ => Err($crate::codec::damaged(concat!("an unknown ", stringify!($name)))),
                }
            }
        }
    };
}
