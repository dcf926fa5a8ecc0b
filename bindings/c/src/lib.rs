//! millpond for C. README.md has the conventions, and `generate/` makes the header from these files,
//! so their doc comments are written for C, and no macro makes a function or a struct.
//!
//! # Safety
//!
//! Every function has one contract: a pointer is null, or is valid for the call and for the count
//! beside it, and text ends in a zero. Single values arrive as `Option`s of references, so only arrays
//! and text need `unsafe`, which hands that contract on to `border`.

#[macro_use]
mod values;

mod border;
mod channels;
mod drawing;
mod entity;
mod events;
mod features;
mod hosted;
mod ids;
mod levels;
mod liquids;
mod names;
mod pools;
mod queries;
mod settings;
mod status;
mod terrain;
mod world;
