//! State that a snapshot copies only when it has changed.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const CHANGED: u64 = 0;
static NEXT_STAMP: AtomicU64 = AtomicU64::new(1);

/// A value with a stamp that is equal between two copies only while neither has been written.
///
/// Unlike a copy-on-write `Arc`, writing never allocates, so a step may do it.
#[derive(Debug, Default)]
pub(crate) struct Tracked<T> {
    value: T,
    stamp: AtomicU64,
}

impl<T> Tracked<T> {
    pub fn new(value: T) -> Self {
        Self { value, stamp: AtomicU64::new(CHANGED) }
    }

    /// Whether this is an unchanged copy of `other`.
    pub fn matches(&self, other: &Self) -> bool {
        self.stamp.load(Relaxed) == other.stamp()
    }

    fn stamp(&self) -> u64 {
        if self.stamp.load(Relaxed) == CHANGED {
            let fresh = NEXT_STAMP.fetch_add(1, Relaxed);
            // If another thread stamped it first, that stamp serves as well.
            let _ = self.stamp.compare_exchange(CHANGED, fresh, Relaxed, Relaxed);
        }
        self.stamp.load(Relaxed)
    }
}

impl<T: Clone> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), stamp: AtomicU64::new(self.stamp()) }
    }

    fn clone_from(&mut self, source: &Self) {
        let stamp = source.stamp();
        if std::mem::replace(self.stamp.get_mut(), stamp) != stamp {
            self.value.clone_from(&source.value);
        }
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Tracked<T> {
    fn deref_mut(&mut self) -> &mut T {
        *self.stamp.get_mut() = CHANGED;
        &mut self.value
    }
}
