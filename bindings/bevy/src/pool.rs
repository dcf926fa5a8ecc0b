//! Pools.

use bevy::prelude::*;
use millpond::{LiquidId, PoolDef, PoolId, PoolSettings, RippleDef, Swell};

use crate::liquids::{Liquids, Owned};
use crate::twin::{Placed, Twin, Twinned, words};

/// A rectangle of liquid, centred on its transform. It has no walls, and it cannot be turned.
///
/// Moving it moves its liquid. A new size keeps how far that is from its top.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Pool {
    /// Its width and depth.
    pub size: Vec2,
    /// Its current.
    pub flow: Vec2,
    /// Its liquid, ripples and waves, in px. The `flow` here is not used.
    pub settings: PoolSettings,
}

impl Pool {
    /// Still water.
    pub fn rectangle(width: f32, depth: f32) -> Self {
        Self { size: vec2(width, depth), flow: Vec2::ZERO, settings: default() }
    }

    /// Sets what it holds.
    #[must_use]
    pub fn with_liquid(self, liquid: LiquidId) -> Self {
        Self { settings: self.settings.liquid(liquid), ..self }
    }

    /// Sets how its surface ripples.
    #[must_use]
    pub fn with_ripples(self, ripples: RippleDef) -> Self {
        Self { settings: self.settings.ripples(ripples), ..self }
    }

    /// Gives it waves, whose sizes are in px.
    #[must_use]
    pub fn with_swell(self, swell: Swell) -> Self {
        Self { settings: self.settings.swell(swell), ..self }
    }

    /// Gives it a current.
    #[must_use]
    pub fn with_flow(self, flow: Vec2) -> Self {
        Self { flow, ..self }
    }

    fn def(&self, place: Isometry2d, liquids: &Liquids) -> Result<PoolDef, String> {
        if !place.rotation.is_near_identity() {
            return Err("a pool cannot be turned".into());
        }
        let half = self.size / 2.0;
        let rect = Rect { min: place.translation - half, max: place.translation + half };
        let (position, _) = liquids.to_corner_and_size(rect);
        let (frame, settings) = (liquids.frame(), self.settings);
        let def = PoolDef::rect(position, frame.size_to_world(self.size));
        Ok(def.settings(settings.flow(frame.to_world(self.flow))))
    }
}

impl Twinned for Pool {
    type Id = PoolId;

    fn remove(id: PoolId, liquids: &mut Liquids) {
        _ = liquids.remove_pool(id);
        liquids.leaving.push(Owned::Pool(id));
    }
}

impl Placed for Pool {
    fn add(
        &self,
        place: Isometry2d,
        owner: Entity,
        liquids: &mut Liquids,
    ) -> Result<PoolId, String> {
        let def = self.def(place, liquids)?;
        let id = liquids.add_pool(def).map_err(words)?;
        liquids.owners.insert(Owned::Pool(id), owner);
        Ok(id)
    }

    /// The world takes three calls, so the twin notes each that it accepts.
    fn change(
        &self,
        place: Isometry2d,
        twin: &mut Twin<Self>,
        liquids: &mut Liquids,
    ) -> Result<(), String> {
        let (old, new) = (twin.taken.def(twin.place, liquids)?, self.def(place, liquids)?);
        if new.settings != old.settings {
            liquids.set_pool_settings(twin.id, new.settings).map_err(words)?;
            (twin.taken.settings, twin.taken.flow) = (self.settings, self.flow);
        }
        if new.size != old.size {
            liquids.resize_pool(twin.id, new.size).map_err(words)?;
            twin.taken.size = self.size;
        }
        if liquids.pool(twin.id).map_err(words)?.position() != new.position {
            liquids.move_pool(twin.id, new.position).map_err(words)?;
        }
        twin.place = place;
        Ok(())
    }
}
