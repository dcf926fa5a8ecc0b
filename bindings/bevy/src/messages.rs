//! What the world tells the game.

use std::fmt::Display;

use bevy::prelude::*;
use millpond::{EventKind, LiquidId, PoolId};

use crate::liquids::{Liquids, Owned};

/// One thing that happened in a tick.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LiquidEvent {
    /// What happened. Speeds and widths in it are in px.
    pub kind: EventKind,
    /// To which [`Buoyant`](crate::Buoyant) entity, if any. It may since have been despawned.
    pub body: Option<Entity>,
    /// In the liquid of which [`Pool`](crate::Pool) or [`LiquidLevel`](crate::LiquidLevel), if any.
    pub pool: Option<Entity>,
    /// In which of the world's pools, if any.
    pub pool_id: Option<PoolId>,
    /// In which liquid.
    pub liquid: LiquidId,
    /// Where, in Bevy's units.
    pub position: Vec2,
}

/// The world would not take a component's value, and goes on with what it had. It is logged too.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// Whose component it is.
    pub entity: Entity,
    /// Why, in words for people.
    pub reason: String,
}

pub(crate) fn refuse(messages: &mut MessageWriter<Refused>, entity: Entity, reason: impl Display) {
    warn!("millpond refused {entity}: {reason}");
    messages.write(Refused { entity, reason: reason.to_string() });
}

pub(crate) fn write_events(mut liquids: ResMut<Liquids>, mut messages: MessageWriter<LiquidEvent>) {
    let owner = |owned| liquids.owners.get(&owned).copied();
    messages.write_batch(liquids.events().iter().map(|event| LiquidEvent {
        kind: event.kind,
        body: event.entity.and_then(|id| owner(Owned::Body(id))),
        pool: event.in_pool().and_then(|id| owner(Owned::Pool(id))),
        pool_id: event.in_pool(),
        liquid: event.liquid,
        position: liquids.to_bevy(event.position),
    }));
    let Liquids { owners, leaving, .. } = &mut *liquids;
    leaving.drain(..).for_each(|owned| _ = owners.remove(&owned));
}
