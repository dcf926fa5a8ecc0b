//! The usual compressible cellular automaton for liquid, over a list of the cells that are active.

/// How much more a cell holds than the one over it.
const COMPRESSION: f32 = 0.25;
/// Less than this is deleted, and a smaller flow wakes nothing.
const LEAST: f32 = 0.005;

pub struct Automaton {
    width: usize,
    is_solid: Vec<bool>,
    mass: Vec<f32>,
    /// What this tick has moved so far.
    change: Vec<f32>,
    active: Vec<u32>,
    /// The cells that this tick has changed; and the next tick's active cells.
    changed: Vec<u32>,
    next: Vec<u32>,
    is_next: Vec<bool>,
}

/// What the lower of two cells should hold, if both together hold `sum`.
fn lower_share(sum: f32) -> f32 {
    match sum {
        ..=1.0 => 1.0,
        ..2.25 => (1.0 + COMPRESSION * sum) / (1.0 + COMPRESSION),
        _ => (sum + COMPRESSION) / 2.0,
    }
}

impl Automaton {
    /// From rows of `#`, `~` and `.` with solid all round.
    pub fn new(rows: &[String]) -> Self {
        let cells = Vec::from_iter(rows.iter().flat_map(|row| row.bytes()));
        Self {
            width: rows[0].len(),
            is_solid: cells.iter().map(|&cell| cell == b'#').collect(),
            mass: cells.iter().map(|&cell| f32::from(cell == b'~')).collect(),
            change: vec![0.0; cells.len()],
            active: (0..)
                .zip(&cells)
                .filter(|(_, cell)| **cell == b'~')
                .map(|(at, _)| at)
                .collect(),
            changed: Vec::new(),
            next: Vec::new(),
            is_next: vec![false; cells.len()],
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.active.is_empty()
    }

    /// In cells.
    pub fn volume(&self) -> f64 {
        self.mass.iter().map(|&mass| f64::from(mass)).sum()
    }

    pub fn step(&mut self) {
        for at in 0..self.active.len() {
            self.flow_from(self.active[at] as usize);
        }
        while let Some(cell) = self.changed.pop() {
            let (cell, change) = (cell as usize, std::mem::take(&mut self.change[cell as usize]));
            self.mass[cell] += change;
            if change.abs() >= LEAST {
                for near in [cell, cell - 1, cell + 1, cell - self.width, cell + self.width] {
                    if !self.is_solid[near] && !std::mem::replace(&mut self.is_next[near], true) {
                        self.next.push(near as u32);
                    }
                }
            }
        }
        std::mem::swap(&mut self.active, &mut self.next);
        self.next.clear();
        self.active.iter().for_each(|&cell| self.is_next[cell as usize] = false);
    }

    /// Down, then a quarter of the difference left, a third right, then up.
    fn flow_from(&mut self, cell: usize) {
        let mut left = self.mass[cell];
        if left < LEAST {
            self.mass[cell] = 0.0;
            return;
        }
        for (turn, to) in
            [cell + self.width, cell - 1, cell + 1, cell - self.width].into_iter().enumerate()
        {
            let other = self.mass[to];
            let flow = match turn {
                _ if self.is_solid[to] => continue,
                0 => lower_share(left + other) - other,
                1 => (left - other) / 4.0,
                2 => (left - other) / 3.0,
                _ => left - lower_share(left + other),
            };
            // Halving a flow up or down is what keeps the automaton from ringing.
            let flow = if turn % 3 == 0 && other > 0.0 && flow > LEAST { 0.5 * flow } else { flow }
                .min(left);
            if flow > 0.0 {
                left -= flow;
                for (end, gain) in [(cell, -flow), (to, flow)] {
                    self.changed.extend((self.change[end] == 0.0).then_some(end as u32));
                    self.change[end] += gain;
                }
            }
        }
    }
}
