//! Droplets, embers, bubbles and motes: a fixed number of them, one array a field.

use glam::Vec2;

use super::medium::{Medium, current};
use crate::base::LiquidId;
use crate::fluid::surface::Fluid;

const CAPACITY: usize = 2048;
/// Each particle looks at what is around it once in this many ticks.
const LOOK_EVERY: usize = 3;
/// How fast a bubble rises through still liquid, in px/s.
const BUBBLE_RISE: f32 = 42.0;
/// In px/s².
const EMBER_LIFT: f32 = 15.0;
/// The share of the way to the liquid's velocity that a particle in it goes at each look.
const CARRY: f32 = 0.35;

/// What a particle is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParticleKind {
    /// Thrown up by a splash, a wake or a waterfall.
    Droplet,
    /// Rises from a liquid that glows.
    Ember,
    /// Rises through the liquid from a diver or a splash.
    Bubble,
    /// Drifts in a current, and so shows it.
    Mote,
}

/// Every live particle, as slices of one length. See [`World::particles`](crate::World::particles).
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Particles<'w> {
    /// In px.
    pub positions: &'w [[f32; 2]],
    /// In px/s.
    pub velocities: &'w [[f32; 2]],
    /// Diameters, in px.
    pub sizes: &'w [f32],
    /// From 0 at birth to 1 at death.
    pub ages: &'w [f32],
    /// What each is.
    pub kinds: &'w [ParticleKind],
    /// The liquid that each came from.
    pub liquids: &'w [LiquidId],
}

impl Particles<'_> {
    /// How many there are: the length of each slice.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Particle {
    pub kind: ParticleKind,
    pub liquid: LiquidId,
    pub position: Vec2,
    pub velocity: Vec2,
    pub size: f32,
    pub seconds: f32,
}

#[derive(Debug, Clone)]
struct Fields {
    positions: [[f32; 2]; CAPACITY],
    velocities: [[f32; 2]; CAPACITY],
    sizes: [f32; CAPACITY],
    ages: [f32; CAPACITY],
    /// Age a second.
    agings: [f32; CAPACITY],
    kinds: [ParticleKind; CAPACITY],
    liquids: [LiquidId; CAPACITY],
}

/// It allocates once, for its first particle.
#[derive(Debug, Clone, Default)]
pub(crate) struct ParticleStore {
    fields: Option<Box<Fields>>,
    len: usize,
}

impl ParticleStore {
    pub fn slices(&self) -> Particles<'_> {
        self.fields.as_ref().map_or_else(Particles::default, |fields| Particles {
            positions: &fields.positions[..self.len],
            velocities: &fields.velocities[..self.len],
            sizes: &fields.sizes[..self.len],
            ages: &fields.ages[..self.len],
            kinds: &fields.kinds[..self.len],
            liquids: &fields.liquids[..self.len],
        })
    }

    pub fn is_full(&self) -> bool {
        self.len == CAPACITY
    }

    /// Decoration gives way to splashes: it is added only while half of the room is free.
    pub fn has_room_to_spare(&self) -> bool {
        self.len < CAPACITY / 2
    }

    pub fn add(&mut self, particle: Particle) {
        if self.is_full() {
            return;
        }
        let (fields, at) = (self.fields.get_or_insert_with(Fields::empty), self.len);
        fields.positions[at] = particle.position.into();
        fields.velocities[at] = particle.velocity.into();
        fields.sizes[at] = particle.size;
        fields.ages[at] = 0.0;
        fields.agings[at] = 1.0 / particle.seconds;
        fields.kinds[at] = particle.kind;
        fields.liquids[at] = particle.liquid;
        self.len += 1;
    }

    pub fn step(&mut self, fluid: &Fluid, gravity: f32, dt: f32) {
        let Some(fields) = &mut self.fields else { return };
        for at in 0..self.len {
            let fall = match fields.kinds[at] {
                ParticleKind::Droplet => gravity,
                ParticleKind::Ember => -EMBER_LIFT,
                ParticleKind::Bubble | ParticleKind::Mote => 0.0,
            };
            fields.velocities[at][1] += fall * dt;
            let moved = Vec2::from(fields.positions[at]) + Vec2::from(fields.velocities[at]) * dt;
            fields.positions[at] = moved.into();
            fields.ages[at] += fields.agings[at] * dt;
        }
        let turn = (fluid.tick % LOOK_EVERY as u64) as usize;
        (turn..self.len).step_by(LOOK_EVERY).for_each(|at| fields.look_around(at, fluid));
        for at in (0..self.len).rev() {
            if fields.ages[at] >= 1.0 {
                self.len -= 1;
                fields.copy(self.len, at);
            }
        }
    }
}

impl Fields {
    #[cold]
    fn empty() -> Box<Self> {
        Box::new(Self {
            positions: [[0.0; 2]; CAPACITY],
            velocities: [[0.0; 2]; CAPACITY],
            sizes: [0.0; CAPACITY],
            ages: [0.0; CAPACITY],
            agings: [0.0; CAPACITY],
            kinds: [ParticleKind::Droplet; CAPACITY],
            liquids: [LiquidId::WATER; CAPACITY],
        })
    }

    fn copy(&mut self, from: usize, to: usize) {
        self.positions[to] = self.positions[from];
        self.velocities[to] = self.velocities[from];
        self.sizes[to] = self.sizes[from];
        self.ages[to] = self.ages[from];
        self.agings[to] = self.agings[from];
        self.kinds[to] = self.kinds[from];
        self.liquids[to] = self.liquids[from];
    }

    /// Lets the liquid carry a particle, or ends one that has left its element.
    fn look_around(&mut self, at: usize, fluid: &Fluid) {
        use ParticleKind::{Bubble, Droplet, Ember, Mote};
        let (position, velocity) = (self.positions[at].into(), Vec2::from(self.velocities[at]));
        match (self.kinds[at], Medium::at(fluid, position)) {
            (Droplet | Ember, Medium::Air) => {}
            (Droplet | Ember, Medium::Liquid { .. }) if velocity.y < 0.0 => {}
            (kind @ (Bubble | Mote), Medium::Liquid { pool }) => {
                let rise = if kind == Bubble { BUBBLE_RISE } else { 0.0 };
                let target = current(fluid, pool, position) - Vec2::Y * rise;
                self.velocities[at] = (velocity + (target - velocity) * CARRY).into();
            }
            _ => self.ages[at] = 1.0,
        }
    }
}
