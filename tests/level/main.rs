//! Reading levels: scenes, Tiled maps and LDtk projects, through the library and the tool.
//!
//! The fixtures are built as the tests run, from the small drawings beside each test.

#![cfg(feature = "cli")]

mod broken;
mod commands;
mod detection;
mod encodings;
mod ground;
mod ldtk;
mod limits;
mod rivers;
mod scene;
mod streaming;
mod support;
mod things;
mod tiled;
mod volume;
