//! Decides what in an editor's file is liquid and what is solid, and keeps the reasons.
//!
//! No convention exists, so the rules follow what people do. docs/importing.md states them.

mod candidate;
mod names;
mod rules;
mod tuning;

pub use candidate::{Candidate, Form, Layer, Property};
pub use names::{Kind, liquid_named};
pub use rules::{Reason, Role, Tier, judge};
pub use tuning::{PRESETS, tune};
