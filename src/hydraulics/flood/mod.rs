//! Liquid that finds its own way.
//!
//! Only liquid is cut into pools, never the air. A pool's shape is a room in the terrain. Where that
//! touches another room there is a link, and where it touches bare air an outlet, or on top a vent.
//! The solver moves liquid through the first two. The files here keep them true to the terrain.
//!
//! | File | Job |
//! | --- | --- |
//! | `landscape`, `course`, `room`, `openings`, `pocket` | Read the terrain: what liquid meets, where it goes, the room over a floor, a room's outline, the air around a point |
//! | `survey` | Gives pools their links, outlets and vents |
//! | `overflow` | Puts liquid in a pool, and what does not fit over its rim or into new room |
//! | `streams` | Carries liquid between pools |
//! | `recut` | Pools form, split, merge and dry up |
//! | `refit` | Keeps rooms against slopes that are dug |
//! | `mixing` | Liquids react, or lie on each other |
//! | `edits` | Digging, filling, pouring and scooping |
//! | `step` | What a tick does once the solver has run |

mod course;
mod edits;
mod landscape;
mod mixing;
mod openings;
mod overflow;
mod pocket;
mod recut;
mod refit;
mod room;
mod step;
mod streams;
mod survey;
