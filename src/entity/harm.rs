//! Who is in harmful liquid, and the damage that each entity has taken.

/// Kept apart from the entities, so that those which are never harmed pay nothing.
#[derive(Debug, Default)]
pub(crate) struct Harm {
    /// Entity indices, in order.
    burning: Vec<u32>,
    /// By entity index; zero past the end.
    totals: Vec<f64>,
}
reusing_clone!(Harm { burning, totals });

impl Harm {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.burning[..]) + size_of_val(&self.totals[..])
    }

    pub fn burning(&self) -> &[u32] {
        &self.burning
    }

    pub fn set_burning(&mut self, entity: u32, burning: bool) {
        match self.burning.binary_search(&entity) {
            Err(place) if burning => self.burning.insert(place, entity),
            Ok(place) if !burning => _ = self.burning.remove(place),
            _ => {}
        }
    }

    pub fn total(&self, entity: u32) -> f64 {
        self.totals.get(entity as usize).copied().unwrap_or(0.0)
    }

    pub fn add(&mut self, entity: u32, amount: f64) {
        if amount > 0.0 {
            self.totals.resize(self.totals.len().max(entity as usize + 1), 0.0);
            self.totals[entity as usize] += amount;
        }
    }

    pub fn forget(&mut self, entity: u32) {
        self.set_burning(entity, false);
        if let Some(total) = self.totals.get_mut(entity as usize) {
            *total = 0.0;
        }
    }
}
