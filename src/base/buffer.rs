//! Small containers that never allocate once they have reached their size.

/// Makes room for `more` items, growing by a sixteenth: doubling would waste up to half of the
/// memory that a world takes.
pub(crate) fn reserve_gently<T>(items: &mut Vec<T>, more: usize) {
    if items.capacity() - items.len() < more {
        items.reserve_exact(more.max(items.len() / 16));
    }
}

pub(crate) fn push_gently<T>(items: &mut Vec<T>, item: T) {
    reserve_gently(items, 1);
    items.push(item);
}

/// Fills as much of `batch` as there are `items` for, and returns how much that is.
pub(crate) fn fill<T>(batch: &mut [T], items: impl Iterator<Item = T>) -> usize {
    batch.iter_mut().zip(items).map(|(place, item)| *place = item).count()
}

/// A set of indices, a bit each.
#[derive(Debug, Default)]
pub(crate) struct IndexSet {
    words: Vec<u64>,
}
reusing_clone!(IndexSet { words });

impl IndexSet {
    /// True from [`clear`](Self::clear) until the next [`insert`](Self::insert).
    pub fn is_untouched(&self) -> bool {
        self.words.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    pub fn insert(&mut self, index: u32) {
        let word = index as usize / 64;
        self.words.resize(self.words.len().max(word + 1), 0);
        self.words[word] |= 1 << (index % 64);
    }

    pub fn remove(&mut self, index: u32) {
        if let Some(word) = self.words.get_mut(index as usize / 64) {
            *word &= !(1 << (index % 64));
        }
    }

    pub fn contains(&self, index: u32) -> bool {
        self.words.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    /// The least that is not under `index`.
    pub fn first_from(&self, index: u32) -> Option<u32> {
        let words = self.words.iter().zip(0..).skip(index as usize / 64);
        words
            .flat_map(|(&word, at)| set_bits(word).map(move |bit| 64 * at + bit))
            .find(|&found| found >= index)
    }

    /// Keeps the indices that `keep` picks, asking in order.
    pub fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        for (word, at) in self.words.iter_mut().zip(0..) {
            set_bits(*word).filter(|bit| !keep(64 * at + bit)).for_each(|bit| *word ^= 1 << bit);
        }
        self.words.truncate(self.words.iter().rposition(|&word| word != 0).map_or(0, |at| at + 1));
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.words
            .iter()
            .zip(0..)
            .flat_map(|(&word, at)| set_bits(word).map(move |bit| 64 * at + bit))
    }
}

/// Values by index, which take no memory past the last that was set. Those are the default.
#[derive(Debug, Default)]
pub(crate) struct Sparse<T> {
    values: Vec<T>,
}
reusing_clone!(Sparse<T: Clone> { values });

impl<T: Clone + Default> Sparse<T> {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.values.get(index as usize)
    }

    #[inline]
    pub fn value(&self, index: u32) -> T {
        self.get(index).cloned().unwrap_or_default()
    }

    #[inline]
    pub fn entry(&mut self, index: u32) -> &mut T {
        if self.values.len() <= index as usize {
            self.values.resize(index as usize + 1, T::default());
        }
        &mut self.values[index as usize]
    }

    pub fn set(&mut self, index: u32, value: T)
    where
        T: PartialEq,
    {
        if value != self.value(index) {
            *self.entry(index) = value;
        }
    }
}

/// The place of each bit that is set, lowest first.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}

/// See `with_scratch!`.
pub(crate) fn lend<S, T>(
    kept: &'static std::thread::LocalKey<std::cell::RefCell<S>>,
    make: fn() -> S,
    work: impl FnOnce(&mut S) -> T,
) -> T {
    match kept.try_with(|_| ()) {
        Ok(()) => kept.with_borrow_mut(work),
        Err(_) => work(&mut make()),
    }
}
