//! Entities.

mod def;
mod edit;
pub mod state;
