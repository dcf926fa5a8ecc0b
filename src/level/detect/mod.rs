//! Decides what in an editor's file is liquid and what is solid, and keeps the reasons.
//!
//! No convention exists, so the rules follow what people do. docs/importing.md states them.

mod candidate;
mod ground;
mod names;
mod river;
mod rules;
mod tuning;

pub use candidate::{Candidate, Form, Layer, Property};
pub use ground::{Ground, Slope, slope};
pub use names::{Kind, fall_named, file_stem, is_background, is_scenery, liquid_named, snake_case};
pub use river::river;
pub use rules::{Reason, Role, judge};
pub use tuning::{PRESETS, numbers, tune};
