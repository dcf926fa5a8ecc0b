//! What is around an entity: finding it in the grid, and reading the liquid there.
//!
//! The laws read liquid through [`Surroundings`]. One entity gets them afresh from the grid, as
//! [`Gathered`]. A vector of entities gets them from their [`Context`]s, which are only a cache of
//! that: results are the same without them, so they are never saved or hashed.

mod environment;
mod gathered;
mod rivals;
mod room;
mod survey;

pub(crate) use environment::{Environment, TimeStep};
pub(crate) use gathered::{Gathered, with_nearby};
pub(crate) use rivals::{Rivalry, Rivals};
pub(crate) use room::{Layer, Room, Surroundings, sample_points};
pub(crate) use survey::{Context, Liveliness, MOST_ROOMS, RoomSlot, Survey, searched, widest_box};
