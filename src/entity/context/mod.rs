//! What is around an entity: finding it in the grid, and reading the liquid there.
//!
//! The laws read liquid through [`Surroundings`]. One entity gets them afresh from the grid, as
//! [`Gathered`]. A vector of entities gets them from their [`Context`]s, which are only a cache of
//! that: results are the same without them, so they are never saved or hashed.

mod cut;
mod decks;
mod environment;
mod gathered;
mod ground;
mod obstacle;
mod overlap;
mod search;
mod slab;

pub(crate) use decks::{Deck, Decks, may_carry};
pub(crate) use environment::{Environment, Solids, TimeStep};
pub(crate) use gathered::Gathered;
pub(crate) use obstacle::{Bumper, Drift, Face, Obstacle, Obstacles, Plane};
pub(crate) use overlap::{OverlappingPools, PoolOverlap};
pub(crate) use search::{
    Context, ContextSearch, FlowKind, MOST_SLABS, SlabSlot, searched, searched_in_px, widest_box,
    with_search,
};
pub(crate) use slab::{Layer, Slab, Surroundings, sample_points};
