//! The small types that every call shares.

use millpond::{LiquidId, World};

use crate::border::c_name;
use crate::status::{Failure, MpStatus, Result, invalid};

/// A struct for C, from the fields of the same names in `$from`, and then the rest.
macro_rules! from_fields {
    ($kind:ident from $from:ident: $($same:ident),*; $($rest:tt)*) => {
        $kind { $($same: $from.$same.into(),)* $($rest)* }
    };
}

/// `$start`, with the fields of the same names in `$from`, and then the rest.
macro_rules! with_fields {
    ($start:expr, $from:ident: $($same:ident),*; $($field:ident: $value:expr),* $(,)?) => {{
        let mut def = $start;
        $(def.$same = $from.$same.into();)*
        $(def.$field = $value;)*
        def
    }};
}

/// A point, a size or a vector.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct MpVec2 {
    /// Rightwards.
    pub x: f32,
    /// Downwards, unless a frame says otherwise.
    pub y: f32,
}

impl From<[f32; 2]> for MpVec2 {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<MpVec2> for [f32; 2] {
    fn from(MpVec2 { x, y }: MpVec2) -> Self {
        [x, y]
    }
}

/// The corners in a def, which has room for as many as a polygon may have.
pub fn corners(
    all: &[MpVec2; millpond::limits::POLYGON_CORNERS],
    count: u32,
) -> Result<impl Iterator<Item = MpVec2>> {
    let too_many = || invalid(format!("a polygon has {count} corners, and may have {}", all.len()));
    Ok(all.get(..count as usize).ok_or_else(too_many)?.iter().copied())
}

/// A number, or MP_UNSET.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct MpOptional(f32);

/// No number. It is not NaN, so that a NaN which comes from a bug is still refused.
pub const MP_UNSET: f32 = -1e10;

impl From<Option<f32>> for MpOptional {
    fn from(value: Option<f32>) -> Self {
        Self(value.unwrap_or(MP_UNSET))
    }
}

impl From<MpOptional> for Option<f32> {
    fn from(MpOptional(value): MpOptional) -> Self {
        (value != MP_UNSET).then_some(value)
    }
}

/// The `reserved` words that end a def. A later release takes its new fields from their start.
/// The last shows that the def began as a default, and so has the defaults of those fields too.
pub const fn reserved<const WORDS: usize>() -> [u64; WORDS] {
    let mut words = [0; WORDS];
    words[WORDS - 1] = u64::from_le_bytes(*b"millpond");
    words
}

pub fn check_reserved<Def, const WORDS: usize>(_: &Def, words: &[u64; WORDS]) -> Result {
    if *words == reserved() {
        return Ok(());
    }
    Err(invalid(format!(
        "an {} did not start as its default, or is for a newer release than this library",
        c_name::<Def>()
    )))
}

/// Names one of a world's liquids: a built-in one, or one that was added.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct MpLiquidId(pub u32);

/// Density 1, and harmless.
pub const MP_WATER: MpLiquidId = MpLiquidId(0);
/// Dense and thick; 50 damage a second.
#[expect(dead_code, reason = "it is for the header")]
pub const MP_LAVA: MpLiquidId = MpLiquidId(1);
/// 25 damage a second.
#[expect(dead_code, reason = "it is for the header")]
pub const MP_ACID: MpLiquidId = MpLiquidId(2);

impl From<LiquidId> for MpLiquidId {
    fn from(id: LiquidId) -> Self {
        Self(id.index())
    }
}

impl MpLiquidId {
    pub fn read(self, world: &World) -> Result<LiquidId> {
        let missing = || Failure(MpStatus::Stale, format!("liquid {} does not exist", self.0));
        Ok(world.liquids().nth(self.0 as usize).ok_or_else(missing)?.0)
    }
}
