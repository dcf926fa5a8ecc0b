//! Where liquid is, and how it moves. The files below build on those before them.
//!
//! | File | Job |
//! | --- | --- |
//! | `liquid`, `ripple`, `swell` | Kinds of liquid; spring columns; analytic waves |
//! | `footprint`, `stream`, `flow` | Where something acts; liquid in the air; currents |
//! | `channel` | Columns that carry liquid over a bed |
//! | `pool` | Shapes, volumes and levels |
//! | `vessel` | Hulls that carry others, or have compartments |
//! | `surface`, `nearby`, `query` | Reading all of those at a place |

pub(crate) mod channel;
pub(crate) mod flow;
pub(crate) mod footprint;
pub(crate) mod liquid;
pub(crate) mod nearby;
pub(crate) mod pool;
pub(crate) mod query;
pub(crate) mod ripple;
pub(crate) mod stream;
pub(crate) mod surface;
pub(crate) mod swell;
pub(crate) mod vessel;
