//! All about a pool that is not its shape.

use std::mem::MaybeUninit;

use millpond::{Columns, PoolSettings, RippleDef, Swell, World};

use crate::border::{answer, choice};
use crate::status::{MpStatus, Result};
use crate::values::{MpLiquidId, MpVec2, check_reserved, reserved};

/// The springs that make a surface ripple.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpRippleDef {
    /// How hard a column is pulled back to rest. By default 0.025.
    pub tension: f32,
    /// The share of its speed that a column loses each substep. By default 0.025.
    pub dampening: f32,
    /// How hard neighbours pull on each other. By default 0.25.
    pub spread: f32,
    /// How many times a substep they do so, from 1 to 8. By default 2.
    pub passes: u32,
    /// About how wide a column is, in px. By default 6.
    pub column_width: f32,
    /// Unless it is 0, how many columns lie across the pool, whatever their width.
    pub column_count: u32,
    /// Whether they are only drawn, and stay out of buoyancy, queries and the hash.
    pub cosmetic: bool,
    pub reserved: [u64; 4],
}

impl From<RippleDef> for MpRippleDef {
    fn from(def: RippleDef) -> Self {
        let (column_width, column_count) = match def.columns {
            Columns::Width { px, .. } => (px, 0),
            Columns::Count { count, .. } => (Self::from(RippleDef::default()).column_width, count),
            _ => unreachable!("{:?} is missing from the C library", def.columns),
        };
        from_fields!(Self from def: tension, dampening, spread, passes, cosmetic;
            column_width, column_count, reserved: reserved())
    }
}

impl MpRippleDef {
    fn read(&self) -> Result<RippleDef> {
        check_reserved(self, &self.reserved)?;
        let def = match self.column_count {
            0 => RippleDef::default().column_width(self.column_width),
            count => RippleDef::default().column_count(count),
        };
        Ok(with_fields!(def, self: tension, dampening, spread, passes, cosmetic;))
    }
}

/// Ripples that are ready tuned.
#[repr(u32)]
#[derive(Clone, Copy, bytemuck::CheckedBitPattern)]
#[expect(dead_code, reason = "C makes them")]
pub enum MpRipplePreset {
    /// Slow, and soon still.
    CalmLake = 0,
    /// Quick and lasting.
    River = 1,
    /// Thick and heavy.
    Lava = 2,
    /// Tight and lively.
    Acid = 3,
}

/// Rolling waves.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpSwell {
    /// From trough to crest, in px. By default 0, which is no waves.
    pub height: f32,
    /// Between the crests of the longest wave, in px. It has no default.
    pub length: f32,
    /// The way that they travel, seen from above, in radians: 0 is rightwards and π leftwards.
    pub direction: f32,
    /// How far the shorter waves turn from that, from 0 to 1. By default 0.2.
    pub spread: f32,
    /// From 0 (round) to 1 (pointed). By default 0.5.
    pub choppiness: f32,
    /// 1, the default, is the speed of real waves.
    pub speed: f32,
    /// Picks another arrangement of the same waves.
    pub seed: u32,
    pub reserved: [u64; 4],
}

impl From<Option<Swell>> for MpSwell {
    fn from(swell: Option<Swell>) -> Self {
        let swell = swell.unwrap_or(Swell::new(0.0, 0.0));
        from_fields!(Self from swell: height, length, direction, spread, choppiness, speed, seed;
            reserved: reserved())
    }
}

impl MpSwell {
    fn read(&self) -> Result<Option<Swell>> {
        check_reserved(self, &self.reserved)?;
        let swell = Swell::new(self.height, self.length);
        let swell = with_fields!(swell, self: direction, spread, choppiness, speed, seed;);
        Ok((self.height != 0.0).then_some(swell))
    }
}

/// All about a pool that is not its shape. It can be changed in play.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpPoolSettings {
    /// What it holds. By default water.
    pub liquid: MpLiquidId,
    /// It affects only entities that share one of these bits. By default all are set.
    pub layers: u32,
    /// How its surface ripples.
    pub ripples: MpRippleDef,
    /// Its waves.
    pub swell: MpSwell,
    /// Its current, in px/s.
    pub flow: MpVec2,
    /// Whether it lifts, drags and carries entities. By default it does.
    pub buoyancy: bool,
    /// Whether entities Enter and Exit it, and so take its damage. By default they do.
    pub triggers: bool,
    pub reserved: [u64; 4],
}

impl From<PoolSettings> for MpPoolSettings {
    fn from(settings: PoolSettings) -> Self {
        from_fields!(Self from settings: liquid, layers, ripples, swell, flow, buoyancy, triggers;
            reserved: reserved())
    }
}

impl MpPoolSettings {
    pub fn read(&self, world: &World) -> Result<PoolSettings> {
        check_reserved(self, &self.reserved)?;
        Ok(with_fields!(PoolSettings::default(), self: layers, flow, buoyancy, triggers;
            liquid: self.liquid.read(world)?, ripples: self.ripples.read()?, swell: self.swell.read()?))
    }
}

/// Still water.
#[unsafe(no_mangle)]
pub extern "C" fn mp_pool_settings_default() -> MpPoolSettings {
    PoolSettings::default().into()
}

/// The ripples of a preset.
#[unsafe(no_mangle)]
pub extern "C" fn mp_ripple_def_preset(
    preset: MaybeUninit<MpRipplePreset>,
    result: Option<&mut MaybeUninit<MpRippleDef>>,
) -> MpStatus {
    answer(result, || {
        Ok(MpRippleDef::from(match choice(preset)? {
            MpRipplePreset::CalmLake => RippleDef::CALM_LAKE,
            MpRipplePreset::River => RippleDef::RIVER,
            MpRipplePreset::Lava => RippleDef::LAVA,
            MpRipplePreset::Acid => RippleDef::ACID,
        }))
    })
}
