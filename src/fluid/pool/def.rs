//! How a pool is described.

use super::Shape;
use crate::base::error::{each_within, ensure, in_range, invalid};
use crate::base::math::{EDGE, IRect, UNITS, to_px, to_units};
use crate::base::{LiquidId, Result, limits};
use crate::fluid::ripple::RippleDef;
use crate::fluid::swell::Swell;

/// All about a pool that is not its shape. It can be changed in play.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PoolSettings {
    /// What it holds. By default water.
    pub liquid: LiquidId,
    /// How its surface ripples.
    pub ripples: RippleDef,
    /// Its waves. A change fades in over a second.
    pub swell: Option<Swell>,
    /// Its current, in px/s.
    pub flow: [f32; 2],
    /// Whether it lifts, drags and carries entities. By default it does.
    pub buoyancy: bool,
    /// Whether entities Enter and Exit it, and so take its damage. By default they do.
    pub triggers: bool,
    /// It affects only entities that share one of these bits with it. By default all are set.
    pub layers: u32,
}
codec!(PoolSettings { liquid, ripples, swell, flow, buoyancy, triggers, layers });

impl Default for PoolSettings {
    fn default() -> Self {
        Self {
            liquid: LiquidId::WATER,
            ripples: RippleDef::default(),
            swell: None,
            flow: [0.0; 2],
            buoyancy: true,
            triggers: true,
            layers: u32::MAX,
        }
    }
}

impl PoolSettings {
    setters!(
        liquid: LiquidId, ripples: RippleDef, swell: impl Into<Option<Swell>>,
        flow: impl Into<[f32; 2]>, buoyancy: bool, triggers: bool, layers: u32,
    );

    pub(crate) fn check(&self, liquids: usize) -> Result<()> {
        ensure(usize::from(self.liquid.index) < liquids, "the liquid belongs to another world")?;
        self.ripples.check()?;
        self.swell.as_ref().map_or(Ok(()), Swell::check)?;
        each_within("flow", self.flow, limits::SPEED)
    }
}

/// A rectangular pool.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// let pit = PoolDef::rect([0.0, 100.0], [200.0, 50.0]).liquid(LiquidId::LAVA).basin(true);
/// let pit = world.add_pool(pit.ripples(RippleDef::LAVA))?;
/// assert_eq!(world.pool(pit)?.volume(), 200.0 * 50.0);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PoolDef {
    /// Unique among a world's pools.
    pub name: Option<String>,
    /// The left end of its rest surface, in px.
    pub position: [f32; 2],
    /// Its width, and its depth below the rest surface, in px.
    pub size: [f32; 2],
    /// Its liquid, ripples, waves and current.
    pub settings: PoolSettings,
    /// Whether it has a solid floor and walls of its own, 16 px thick, and a lid at any ceiling.
    /// With no rim or ceiling, the walls stand 32 px above the rest surface.
    pub basin: bool,
    /// The y above which it overflows. With no rim and no ceiling it can rise for ever.
    pub rim: Option<f32>,
    /// The y of a sealed top. It stops the liquid; only a basin's stops entities too.
    pub ceiling: Option<f32>,
    /// The y of its surface at the start, if not the rest surface. At or below the floor is empty.
    pub level: Option<f32>,
    /// An ocean as wide as the world, whatever its x and width. It ripples only where disturbed.
    pub endless: bool,
}
codec!(PoolDef { name, position, size, settings, basin, rim, ceiling, level, endless });

impl PoolDef {
    /// Still water whose surface starts at `position`, `size[0]` px wide and `size[1]` deep.
    pub fn rect(position: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        Self {
            name: None,
            position: position.into(),
            size: size.into(),
            settings: PoolSettings::default(),
            basin: false,
            rim: None,
            ceiling: None,
            level: None,
            endless: false,
        }
    }

    /// An endless ocean with its surface at `y`.
    pub fn ocean(y: f32, depth: f32) -> Self {
        Self { endless: true, ..Self::rect([0.0, y], [1.0, depth]) }
    }

    /// Sets [`name`](#structfield.name).
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    setters!(
        settings: PoolSettings, basin: bool, rim: impl Into<Option<f32>>,
        ceiling: impl Into<Option<f32>>, level: impl Into<Option<f32>>,
    );

    /// Sets the liquid in its [`settings`](#structfield.settings).
    #[must_use]
    pub fn liquid(self, liquid: LiquidId) -> Self {
        Self { settings: self.settings.liquid(liquid), ..self }
    }

    /// Sets the ripples in its [`settings`](#structfield.settings).
    #[must_use]
    pub fn ripples(self, ripples: RippleDef) -> Self {
        Self { settings: self.settings.ripples(ripples), ..self }
    }

    /// Sets the swell in its [`settings`](#structfield.settings).
    #[must_use]
    pub fn swell(self, swell: impl Into<Option<Swell>>) -> Self {
        Self { settings: self.settings.swell(swell), ..self }
    }

    /// Sets the flow in its [`settings`](#structfield.settings).
    #[must_use]
    pub fn flow(self, flow: impl Into<[f32; 2]>) -> Self {
        Self { settings: self.settings.flow(flow), ..self }
    }

    /// Its shape, and the y of its starting surface in shape units.
    pub(crate) fn shape(&self) -> Result<(Shape, i32)> {
        in_range("pool depth", self.size[1], 1.0 / UNITS, 2.0 * limits::EXTENT)?;
        let mut liquid = IRect::checked(self.position, self.size)?;
        if self.endless {
            (liquid.left, liquid.right) = (-EDGE, EDGE);
        }
        let lid = |what, y| {
            in_range(what, y, -limits::EXTENT, to_px(liquid.bottom - 1)).map(|()| to_units(y))
        };
        let top = match (self.rim, self.ceiling) {
            (None, None) => -EDGE,
            (Some(rim), None) => lid("rim", rim)?,
            (None, Some(ceiling)) => lid("ceiling", ceiling)?,
            _ => return Err(invalid("a pool has a rim or a ceiling, not both")),
        };
        let level = self.level.unwrap_or(self.position[1]);
        in_range("level", level, -limits::EXTENT, limits::EXTENT)?;
        ensure(
            top <= to_units(level),
            "the surface is above the pool's rim or ceiling: y points down",
        )?;
        let vents = Vec::from_iter(self.ceiling.is_none().then_some([liquid.left, liquid.right]));
        let shape = Shape::new(vec![IRect { top, ..liquid }], vents, liquid.top.max(top));
        Ok((Shape { basin: self.basin, endless: self.endless, ..shape }, to_units(level)))
    }
}

impl Shape {
    /// A rectangle with a new width and depth.
    pub fn resized(&self, size: [f32; 2]) -> Result<Self> {
        let is_whole = self.vents.iter().all(|vent| *vent == [self.bounds.left, self.bounds.right]);
        ensure(self.spans.len() == 1 && is_whole, "only a rectangular pool can be resized")?;
        let (top, rest) = (to_px(self.bounds.top), to_px(self.rest));
        let mut def = PoolDef::rect([to_px(self.bounds.left), rest], size).basin(self.basin);
        (def.endless, def.ceiling) = (self.endless, self.is_sealed().then_some(top));
        def.rim = (!self.is_sealed() && self.bounds.top > -EDGE).then_some(top);
        Ok(def.shape()?.0)
    }
}
