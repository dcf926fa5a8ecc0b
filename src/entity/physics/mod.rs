//! The laws. Each is written once over [`Lanes`](crate::base::simd::Lanes), so one entity and a vector of
//! them get the same bits. Only what is rare or has no fixed length is for one alone: a hull's
//! contacts, events, and freeing what is buried.

pub(crate) mod buoyancy;
pub(crate) mod climb;
pub(crate) mod contact;
pub(crate) mod displacement;
pub(crate) mod drag;
pub(crate) mod escape;
pub(crate) mod probe;
pub(crate) mod report;
pub(crate) mod rest;
pub(crate) mod rigid;
pub(crate) mod slide;
pub(crate) mod soak;
pub(crate) mod strides;
pub(crate) mod submersion;
pub(crate) mod sweep;
pub(crate) mod swim;
pub(crate) mod trace;
pub(crate) mod triggers;
pub(crate) mod wake;
pub(crate) mod wet_area;
