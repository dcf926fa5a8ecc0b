//! Pools near a body whose rooms overlap. Which of them holds a place depends on their levels.

/// How soon a move of a rival's level ends a context.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rivalry {
    #[default]
    None,
    /// Their liquids cannot meet until one rises past its high-water mark.
    Distant,
    /// At once.
    Close,
}

record! {
    pub(crate) struct Rivals { first: L, second: L, third: L, fourth: L }
}

impl Rivals {
    /// Stands for any pool, where there are too many to name.
    pub const ANY: u32 = u32::MAX;

    pub(super) fn new(pools: impl Iterator<Item = u32>) -> Option<Self> {
        let mut pools = pools.peekable();
        let (mut found, mut count) = ([*pools.peek()?; 4], 1);
        for pool in pools {
            if !found.contains(&pool) {
                found[count.min(3)] = if count < 4 { pool } else { Self::ANY };
                count += 1;
            }
        }
        let [first, second, third, fourth] = found.map(f32::from_bits);
        Some(Self { first, second, third, fourth })
    }

    /// Their indices, which may be repeated.
    pub fn pools(&self) -> [u32; 4] {
        [self.first, self.second, self.third, self.fourth].map(f32::to_bits)
    }
}
