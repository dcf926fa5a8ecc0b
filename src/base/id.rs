//! Typed ids. All but those of liquids have generations, so that a stale one is noticed.

use std::fmt;

pub(crate) trait Id: Copy {
    const KIND: &'static str;
    fn new(index: u32, generation: u32) -> Self;
    fn parts(self) -> (u32, u32);
}

macro_rules! ids {
    ($($name:ident $kind:literal),*) => {$(
        #[doc = concat!("Names one ", $kind, ". Once that is removed, using the id is an error.")]
        ///
        /// It is good in clones, snapshots and saves of what gave it out. Anywhere else it may name
        /// something different.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            index: u32,
            generation: u32,
        }

        impl $name {
            /// A small number that no other living id of this type has, for indexing your own arrays.
            pub fn index(self) -> u32 {
                self.index
            }

            /// The id as a number, to store or send.
            pub fn to_bits(self) -> u64 {
                u64::from(self.generation) << 32 | u64::from(self.index)
            }

            /// The id that gave `bits`.
            pub fn from_bits(bits: u64) -> Self {
                Self { index: bits as u32, generation: (bits >> 32) as u32 }
            }
        }

        impl Id for $name {
            const KIND: &'static str = $kind;

            fn new(index: u32, generation: u32) -> Self {
                Self { index, generation }
            }

            fn parts(self) -> (u32, u32) {
                (self.index, self.generation)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({}v{})", stringify!($name), self.index, self.generation)
            }
        }
    )*};
}

ids!(
    PoolId "pool", SolidId "solid", RegionId "region", EntityId "entity", SourceId "source",
    ForceId "force", WaveMakerId "wave maker", LinkId "link", RoomId "room"
);

impl PoolId {
    /// Stands where there is no pool. It is always stale.
    pub(crate) const NONE: Self = Self { index: u32::MAX, generation: u32::MAX };
}

/// Names one of a world's liquids. Liquids are never removed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LiquidId {
    pub(crate) index: u8,
}

impl fmt::Debug for LiquidId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WATER => f.write_str("WATER"),
            Self::LAVA => f.write_str("LAVA"),
            Self::ACID => f.write_str("ACID"),
            Self { index } => write!(f, "LiquidId({index})"),
        }
    }
}

impl LiquidId {
    /// Density 1, and harmless.
    pub const WATER: Self = Self { index: 0 };
    /// Dense and thick; 50 damage a second.
    pub const LAVA: Self = Self { index: 1 };
    /// 25 damage a second.
    pub const ACID: Self = Self { index: 2 };

    /// Its place among the world's liquids, in the order in which they were added.
    pub fn index(self) -> u32 {
        self.index.into()
    }

    /// Its member of a set of liquids.
    pub(crate) fn bit(self) -> u32 {
        1 << self.index
    }

    pub(crate) fn each_in(set: u32) -> impl Iterator<Item = Self> {
        super::buffer::set_bits(set.into()).map(|index| Self { index: index as u8 })
    }
}
