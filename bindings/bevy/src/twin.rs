//! How a component gets a twin in the world, keeps it in step, and takes it away.

use std::fmt;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::liquids::Liquids;
use crate::messages::{Refused, refuse};

/// A component that has a twin.
pub trait Twinned: Component + Clone + PartialEq {
    /// What the world calls the twin.
    type Id: Copy + fmt::Debug + Send + Sync;

    /// The game may have removed it already, through the world.
    fn remove(id: Self::Id, liquids: &mut Liquids);
}

/// One whose twin follows its transform.
pub(crate) trait Placed: Twinned {
    fn add(
        &self,
        place: Isometry2d,
        owner: Entity,
        liquids: &mut Liquids,
    ) -> Result<Self::Id, String>;

    fn change(
        &self,
        place: Isometry2d,
        twin: &mut Twin<Self>,
        liquids: &mut Liquids,
    ) -> Result<(), String>;
}

/// Is inserted beside a component `C` once the world has taken it.
#[derive(Component, Debug)]
pub struct Twin<C: Twinned> {
    pub(crate) id: C::Id,
    /// What the world has.
    pub(crate) taken: C,
    pub(crate) place: Isometry2d,
}

impl<C: Twinned> Twin<C> {
    /// Its id, for the calls of [`Liquids`].
    pub fn id(&self) -> C::Id {
        self.id
    }
}

pub(crate) fn flat(transform: Transform) -> Isometry2d {
    let angle = transform.rotation.to_euler(EulerRot::ZYX).0;
    Isometry2d::new(transform.translation.xy(), Rot2::radians(angle))
}

pub(crate) type Hierarchy<'w, 's> = Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>;

/// `GlobalTransform` is a frame behind in a fixed schedule, and cannot tell a mirror image from a half turn.
pub(crate) fn place_of(entity: Entity, hierarchy: &Hierarchy) -> Isometry2d {
    let (mut whole, mut next) = (Transform::IDENTITY, Some(entity));
    while let Some((transform, child_of)) = next.and_then(|entity| hierarchy.get(entity).ok()) {
        (whole, next) = (*transform * whole, child_of.map(ChildOf::parent));
    }
    flat(whole)
}

pub(crate) fn words(error: impl fmt::Display) -> String {
    error.to_string()
}

pub(crate) fn mirror<C: Placed>(
    mut changed: Query<
        (Entity, &C, Option<&mut Twin<C>>),
        Or<(Changed<C>, Changed<Transform>, Changed<GlobalTransform>)>,
    >,
    hierarchy: Hierarchy,
    mut liquids: ResMut<Liquids>,
    mut commands: Commands,
    mut refusals: MessageWriter<Refused>,
) {
    for (entity, wanted, twin) in &mut changed {
        let place = place_of(entity, &hierarchy);
        let outcome = match twin {
            Some(twin) if twin.taken == *wanted && twin.place == place => Ok(()),
            Some(mut twin) => wanted.change(place, &mut twin, &mut liquids),
            None => wanted.add(place, entity, &mut liquids).map(|id| {
                commands.entity(entity).insert(Twin { id, taken: wanted.clone(), place });
            }),
        };
        outcome.unwrap_or_else(|reason| refuse(&mut refusals, entity, reason));
    }
}

pub(crate) fn forget<C: Twinned>(
    removal: On<Remove, C>,
    twins: Query<&Twin<C>, Allow<Disabled>>,
    liquids: Option<ResMut<Liquids>>,
    mut commands: Commands,
) {
    if let (Ok(twin), Some(mut liquids)) = (twins.get(removal.entity), liquids) {
        C::remove(twin.id, &mut liquids);
        commands.entity(removal.entity).try_remove::<Twin<C>>();
    }
}
