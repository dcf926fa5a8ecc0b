//! What moves liquid.

mod force;
mod link;
mod placement;
mod source;
mod wave_maker;
