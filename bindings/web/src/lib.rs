//! The WebAssembly side of the npm package. Only `../ts` calls it, and that is what users see.
//!
//! | What | Crosses as |
//! | --- | --- |
//! | Options that a scene has too | TOML, for the scene's own reader |
//! | Other options, and answers | JSON |
//! | Ids | Numbers: see `id` |
//! | Bulk data | Rows of numbers: see `bulk` |

#![forbid(unsafe_code)]

mod bulk;
mod edit;
mod error;
mod id;
mod level;
mod query;
mod render;
mod replay;
mod stress;
mod world;
