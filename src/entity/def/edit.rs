//! How a change to an entity is described.

use super::swimmer::{SwimInput, SwimmerDef};

/// One change to an entity. Each wakes it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum EntityEdit {
    /// Moves it to this position, in px, without touching what lies between.
    Teleport([f32; 2]),
    /// Sets its velocity, in px/s.
    Velocity([f32; 2]),
    /// Adds momentum, in mass times px/s, where a px² of water has a mass of 1.
    Impulse([f32; 2]),
    /// An impulse that turns a hull too.
    ImpulseAt {
        /// As for [`Impulse`](Self::Impulse).
        impulse: [f32; 2],
        /// Where in the world it strikes, in px.
        point: [f32; 2],
    },
    /// Sets how a hull lies and turns.
    Turn {
        /// In radians, clockwise on screen.
        angle: f32,
        /// In radians a second.
        spin: f32,
    },
    /// Sets [`EntityDef::drag`](super::EntityDef::drag).
    Drag(f32),
    /// Sets a hull's [`EntityDef::angular_drag`](super::EntityDef::angular_drag).
    AngularDrag(f32),
    /// Sets [`EntityDef::buoyancy`](super::EntityDef::buoyancy).
    Buoyancy(f32),
    /// Sets [`EntityDef::layers`](super::EntityDef::layers).
    Layers(u32),
    /// Sets [`EntityDef::user_data`](super::EntityDef::user_data).
    UserData(u64),
    /// Steers a swimmer.
    Steer(SwimInput),
    /// Changes how a swimmer swims.
    Swimmer(SwimmerDef),
    /// While this is on, one-way solids do not hold it.
    DropThrough(bool),
    /// Sets [`EntityDef::density`](super::EntityDef::density). A part that has its own keeps that.
    Density(f32),
}
codec!(enum EntityEdit {
    0 => Teleport(position), 1 => Velocity(velocity), 2 => Impulse(impulse),
    3 => ImpulseAt { impulse, point }, 4 => Turn { angle, spin }, 5 => Drag(drag),
    6 => AngularDrag(drag), 7 => Buoyancy(buoyancy), 8 => Layers(layers), 9 => UserData(data),
    10 => Steer(input), 11 => Swimmer(def), 12 => DropThrough(drops),
    13 => Density(density),
});
