//! Entities: what is in the liquid. Each folder builds on those before it.
//!
//! | Folder | Job |
//! | --- | --- |
//! | `def` | How a game describes an entity |
//! | `state` | What an entity is at one tick |
//! | `context` | Finding and reading the liquid and solids around it |
//! | `physics` | The laws, each written once over [`Lanes`](crate::base::simd::Lanes) |
//! | `store` | Where entities are kept |
//! | `step` | One tick of them all |

pub(crate) mod context;
pub(crate) mod def;
pub(crate) mod physics;
pub(crate) mod state;
pub(crate) mod step;
pub(crate) mod store;
