//! The buffers for stepping one entity.

use crate::entity::context::{ContextSearch, Drift, Layer, Obstacle, Slab, with_search};
use crate::entity::physics::contact::Contacts;
use crate::fluid::nearby::{Nearby, Piece};

/// Room for this many of each thing. Which thread steps which entity is left to chance, so without
/// it a buffer might grow at any time.
const CAPACITY: usize = 128;

pub(super) struct Workspace {
    pub nearby: Nearby,
    /// One for each of its pieces.
    pub layers: Vec<(Slab, Layer)>,
    /// The pieces that the entity touches as its tick ends.
    pub touching: Vec<Piece>,
    /// One for each of its solids, for an upright body.
    pub obstacles: Vec<(Obstacle, Drift)>,
    pub outlines: Vec<Obstacle>,
    pub contacts: Contacts,
}

/// Each thread has one, which stays in its cache from bucket to bucket and from world to world.
pub(super) fn with_workspace<T>(work: impl FnOnce(&mut Workspace, &mut ContextSearch) -> T) -> T {
    with_scratch!(
        Workspace = Workspace {
            nearby: Nearby::with_capacity(CAPACITY),
            layers: Vec::with_capacity(CAPACITY),
            touching: Vec::with_capacity(CAPACITY),
            obstacles: Vec::with_capacity(CAPACITY),
            outlines: Vec::with_capacity(CAPACITY),
            contacts: Contacts::with_capacity(CAPACITY),
        },
        |workspace| with_search(|search| work(workspace, search))
    )
}
