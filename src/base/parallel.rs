//! How one step spreads its work: the instruction set, and whether to fork.

use super::simd::Engine;

#[derive(Debug, Default)]
pub(crate) struct Workers {
    pub engine: Engine,
    /// Off for a small world, where a fork costs more than it saves.
    pub parallel: bool,
    /// The work of each fork whose halves ran on different threads, by its type's name.
    #[cfg(test)]
    pub stolen: std::sync::Mutex<std::collections::BTreeSet<&'static str>>,
}

impl Clone for Workers {
    fn clone(&self) -> Self {
        Self::serial(self.engine)
    }
}

impl Workers {
    pub fn serial(engine: Engine) -> Self {
        Self { engine, ..Self::default() }
    }

    /// The same, for work that borrows all of its world.
    pub fn twin(&self) -> Self {
        Self { parallel: self.parallel, ..Self::serial(self.engine) }
    }

    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        rayon::join_context(
            |_| first(),
            |_context| {
                #[cfg(test)]
                if _context.migrated() {
                    self.stolen.lock().unwrap().insert(std::any::type_name_of_val(&second));
                }
                second()
            },
        )
    }

    /// Calls `work` on each chunk of `items`, with that chunk's own scratch.
    pub fn for_each_chunk<T: Send, S: Send>(
        &self,
        items: &mut [T],
        chunk: usize,
        scratch: &mut [S],
        work: &(impl Fn(&mut [T], &mut S) + Sync),
    ) {
        if !self.parallel || items.len() <= chunk {
            let chunks = items.chunks_mut(chunk).zip(scratch);
            return chunks.for_each(|(items, scratch)| work(items, scratch));
        }
        let middle = items.len().div_ceil(chunk) / 2;
        let (items, scratch) = (items.split_at_mut(middle * chunk), scratch.split_at_mut(middle));
        self.join(
            || self.for_each_chunk(items.0, chunk, scratch.0, work),
            || self.for_each_chunk(items.1, chunk, scratch.1, work),
        );
    }
}
