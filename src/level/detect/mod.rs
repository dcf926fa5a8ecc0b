//! Decides what in an editor's file is liquid and what is solid, and keeps the reasons.
//!
//! No convention exists, so the rules follow what people do. docs/importing.md states them.

mod names;
mod rules;
mod thing;
mod tuning;

pub use names::{Kind, liquid_named, same};
pub use rules::{Reason, Role, Tier, judge};
pub use thing::{Form, Layer, Property, Thing};
pub use tuning::tune;
