//! Deterministic 2D liquid for games.

#![forbid(unsafe_code)]

#[cfg(feature = "level")]
pub mod level;
