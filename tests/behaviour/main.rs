//! What a game sees through the public API. Most tests guard against a fault that is common in
//! water systems, and each covers that fault's whole kind.

mod bad_input;
mod carried;
mod floating;
mod forces;
mod hulls;
mod links;
mod manual;
mod movers;
mod pools;
mod rays;
#[cfg(feature = "level")]
mod recipes;
mod slopes;
mod solids;
mod sources;
mod support;
mod swimmers;
mod traits;
mod triggers;
mod waves;
