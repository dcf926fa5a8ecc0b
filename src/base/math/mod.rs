//! Exact geometry, and arithmetic that gives the same bits on every platform.

pub(crate) mod convex;
mod fixed;
mod functions;
mod plane;
mod polygon;
mod trapezoid;

pub(crate) use fixed::{EDGE, IRect, UNITS, VOLUME_UNITS, to_px, to_units};
pub(crate) use functions::{direction, disc_share, fall_speed, random, rough_sin_cos, sin_cos};
pub(crate) use plane::{Height, Origin, Rect, Xy};
pub(crate) use polygon::{Chord, Line, Moments, Segment, polygon_under};

pub(crate) use trapezoid::{Slicer, Trapezoid};
