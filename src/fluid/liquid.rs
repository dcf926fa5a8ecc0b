//! Kinds of liquid: the three built in, and a game's own.

use crate::base::LiquidId;
use crate::base::Result;
use crate::base::codec::{Decoder, Encoder};
use crate::base::error::{ensure, in_range};
use std::sync::Arc;

/// What a liquid does and how it looks.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LiquidDef {
    /// Unique in a world, whatever the letter case.
    pub name: String,
    /// Water is 1.
    pub density: f32,
    /// Multiplies the drag of what is in it. Water is 1.
    pub drag: f32,
    /// Damage a second, from an entity's Enter to its Exit.
    pub damage: f32,
    /// Red, green, blue and alpha at the surface.
    pub surface_color: [u8; 4],
    /// Red, green, blue and alpha in the depths.
    pub deep_color: [u8; 4],
    /// Whether it gives off light and embers.
    pub glows: bool,
}
codec!(LiquidDef { name, density, drag, damage, surface_color, deep_color, glows });

impl LiquidDef {
    /// A liquid that is like water in all but its name.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            density: 1.0,
            drag: 1.0,
            damage: 0.0,
            surface_color: [40, 130, 200, 160],
            deep_color: [10, 40, 80, 220],
            glows: false,
        }
    }

    setters!(density: f32, drag: f32, damage: f32, surface_color: [u8; 4], deep_color: [u8; 4], glows: bool);

    pub(crate) fn built_in() -> Vec<Self> {
        let hazard = |name, damage, surface, deep| {
            Self::new(name).damage(damage).surface_color(surface).deep_color(deep).glows(true)
        };
        vec![
            Self::new("water"),
            hazard("lava", 50.0, [255, 160, 30, 240], [200, 50, 10, 250]).density(2.5).drag(3.0),
            hazard("acid", 25.0, [100, 255, 50, 200], [40, 120, 20, 230]),
        ]
    }

    pub(crate) fn check(&self) -> Result<()> {
        ensure(!self.name.is_empty(), "a liquid needs a name")?;
        in_range("liquid density", self.density, 0.01, 100.0)?;
        in_range("liquid drag", self.drag, 0.0, 100.0)?;
        in_range("damage", self.damage, 0.0, 1e9)
    }
}

/// What two free liquids make where they meet. See [`World::set_reaction`](crate::World::set_reaction).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reaction {
    /// A block of 8 by 8 px at a time, which takes the place of the liquid there.
    Solid,
    /// Equal parts of both become as much of this liquid.
    Liquid(LiquidId),
    /// Equal parts of both are gone.
    Nothing,
}
codec!(enum Reaction { 0 => Solid, 1 => Liquid(liquid), 2 => Nothing });

/// Each pair in order, and the pairs in order.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reactions(Arc<Vec<([LiquidId; 2], Reaction)>>);

impl Reactions {
    fn place(&self, [a, b]: [LiquidId; 2]) -> Result<usize, usize> {
        self.0.binary_search_by_key(&[a.min(b), a.max(b)], |entry| entry.0)
    }

    pub fn get(&self, pair: [LiquidId; 2]) -> Option<Reaction> {
        self.place(pair).ok().map(|at| self.0[at].1)
    }

    /// In a world of this many `liquids`.
    pub fn set(
        &mut self,
        pair @ [a, b]: [LiquidId; 2],
        reaction: Option<Reaction>,
        liquids: usize,
    ) -> Result<()> {
        let made = if let Some(Reaction::Liquid(made)) = reaction { made } else { a };
        ensure(
            usize::from(a.max(b).max(made).index) < liquids,
            "the liquid belongs to another world",
        )?;
        ensure(a != b, "a reaction needs two different liquids")?;
        let old = self.place(pair).map_or_else(|at| at..at, |at| at..at + 1);
        Arc::make_mut(&mut self.0).splice(old, reaction.map(|it| ([a.min(b), a.max(b)], it)));
        Ok(())
    }

    pub fn encode(&self, out: &mut impl Encoder) {
        out.field("reactions", &self.0);
    }

    pub fn decode(input: &mut Decoder, liquids: usize) -> Result<Self> {
        let (mut reactions, saved) = (Self::default(), input.since::<Vec<_>>(2)?);
        saved
            .into_iter()
            .try_for_each(|(pair, it)| reactions.set(pair, Some(it), liquids))
            .map(|()| reactions)
    }
}
