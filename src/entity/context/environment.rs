//! The world as it stands while entities move.

use super::decks::{Deck, Decks};
use crate::base::math::IRect;
use crate::base::simd::Engine;
use crate::entity::state::half_second;
use crate::fluid::surface::Fluid;
use crate::terrain::Slice;

/// An entity looks as far around it as this many px/s would take it in a tick.
const USUAL_SPEED: f32 = 600.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct TimeStep {
    pub dt: f32,
    pub gravity: f32,
}

impl TimeStep {
    pub fn divided(self, parts: usize) -> Self {
        Self { dt: self.dt / parts as f32, ..self }
    }
}

/// What stops a body.
#[derive(Clone, Copy)]
pub(crate) enum Solids<'a> {
    Terrain,
    TerrainAnd(&'a Decks),
    /// It is attached to another.
    Nothing,
}

#[derive(Clone, Copy)]
pub(crate) struct Environment<'a> {
    pub solids: Solids<'a>,
    pub fluid: Fluid<'a>,
    pub engine: Engine,
    pub tick_rate: u32,
    pub step: TimeStep,
    pub may_sleep: bool,
    /// Whether the level is too large for the cache, so that fetching ahead pays.
    pub is_large: bool,
}

impl Environment<'_> {
    /// Visits the slices of all that stops a body in `area`, in no set order.
    #[inline]
    pub fn slices_in(&self, area: IRect, mut visit: impl FnMut(Slice)) {
        if !matches!(self.solids, Solids::Nothing) {
            self.fluid.terrain.slices_in(area, &mut visit);
        }
        if let Some(decks) = self.decks() {
            decks.slices_in(area, visit);
        }
    }

    #[inline]
    pub fn decks(&self) -> Option<&Decks> {
        if let Solids::TerrainAnd(decks) = self.solids { Some(decks) } else { None }
    }

    /// How a slice moves, if it is part of a vessel.
    #[inline]
    pub fn deck_of(&self, slice: &Slice) -> Option<Deck> {
        self.decks()?.of(slice)
    }

    pub fn half_second(&self) -> f32 {
        half_second(self.tick_rate)
    }

    /// How many px around itself an entity looks, unless it is going farther. How overlapping pools
    /// are cut up depends on which are seen, so this does not vary with its speed.
    pub fn margin(&self) -> f32 {
        USUAL_SPEED * self.step.dt + 1.0
    }
}
