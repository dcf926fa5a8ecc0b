//! The same columns as plain structure-of-arrays loops, which the compiler vectorises.

use millpond::RippleDef;

use super::first_height;

#[derive(Debug, Clone)]
pub struct Autovectorised {
    heights: Vec<f32>,
    velocities: Vec<f32>,
    /// Between each column of a pool and the next, with a zero at each end.
    pulls: Vec<f32>,
}

impl Autovectorised {
    pub fn new(pools: usize, columns: usize) -> Self {
        let heights = (0..pools * columns).map(|at| first_height(at % columns)).collect();
        Self { heights, velocities: vec![0.0; pools * columns], pulls: vec![0.0; columns + 1] }
    }

    pub fn ripple(&mut self, RippleDef { tension, dampening, spread, passes, .. }: RippleDef) {
        let columns = self.pulls.len() - 1;
        for (heights, velocities) in
            self.heights.chunks_mut(columns).zip(self.velocities.chunks_mut(columns))
        {
            for (height, velocity) in heights.iter_mut().zip(velocities.iter_mut()) {
                *velocity = (*velocity - tension * *height) * (1.0 - dampening);
                *height += *velocity;
            }
            for _ in 0..passes {
                for (pull, (left, right)) in
                    self.pulls[1..].iter_mut().zip(heights.iter().zip(&heights[1..]))
                {
                    *pull = spread * (right - left);
                }
                let pulls = self.pulls.iter().zip(&self.pulls[1..]);
                for ((height, velocity), (left, right)) in
                    heights.iter_mut().zip(velocities.iter_mut()).zip(pulls)
                {
                    *height += right - left;
                    *velocity += right - left;
                }
            }
        }
    }
}
