//! Values for a few of many indices.

use super::buffer::{IndexSet, Sparse};

/// A lookup takes no search, and a copy reuses its memory.
#[derive(Debug)]
pub(crate) struct IndexMap<T> {
    indices: IndexSet,
    /// By index: one more than its place among the values, or zero.
    places: Sparse<u32>,
    values: Vec<(u32, T)>,
}
reusing_clone!(IndexMap<T: Clone> { indices, places, values });

impl<T> Default for IndexMap<T> {
    fn default() -> Self {
        Self { indices: IndexSet::default(), places: Sparse::default(), values: Vec::new() }
    }
}

impl<T> IndexMap<T> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    fn place(&self, index: u32) -> Option<usize> {
        (self.places.value(index) as usize).checked_sub(1)
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.place(index).map(|place| &self.values[place].1)
    }

    #[inline]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.place(index).map(|place| &mut self.values[place].1)
    }

    pub fn insert(&mut self, index: u32, value: T) {
        if let Some(old) = self.get_mut(index) {
            *old = value;
        } else {
            self.values.push((index, value));
            self.indices.insert(index);
            *self.places.entry(index) = self.values.len() as u32;
        }
    }

    pub fn remove(&mut self, index: u32) -> Option<T> {
        let place = self.place(index)?;
        *self.places.entry(self.values.last()?.0) = place as u32 + 1;
        *self.places.entry(index) = 0;
        self.indices.remove(index);
        Some(self.values.swap_remove(place).1)
    }

    pub fn clear(&mut self) {
        self.values.drain(..).for_each(|(index, _)| *self.places.entry(index) = 0);
        self.indices.clear();
    }

    /// In the order of the indices.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.indices.iter().filter_map(|index| Some((index, self.get(index)?)))
    }

    /// In an order that depends on history, and must not show.
    pub fn unordered(&self) -> impl Iterator<Item = (u32, &T)> {
        self.values.iter().map(|(index, value)| (*index, value))
    }

    /// The same.
    pub fn unordered_mut(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        self.values.iter_mut().map(|(index, value)| (*index, value))
    }
}
