//! All that is drawn: meshes, tiles, particles, foam, the renderer and `millpond render`.

mod art;
mod command;
mod effects;
mod mesh;
mod particles;
mod pictures;
mod support;
mod tiles;
