//! How a pool ripples, and which settings are stable.

use crate::base::error::{check_count, ensure, in_range};
use crate::base::{Error, Result, limits};

/// The most passes, and so the farthest that a column feels in one substep.
pub(super) const MAX_PASSES: usize = 8;

/// How finely a pool's surface is divided. Cost follows the number of columns.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Columns {
    /// As near to one width as fills the surface evenly. See [`RippleDef::column_width`].
    #[non_exhaustive]
    Width {
        /// The width of a column.
        px: f32,
    },
    /// A set number, however wide the pool. See [`RippleDef::column_count`].
    #[non_exhaustive]
    Count {
        /// How many lie across the widest part of the pool.
        count: u32,
    },
}
codec!(enum Columns { 0 => Width { px }, 1 => Count { count } });

impl Columns {
    /// About how wide each is, in a pool whose widest span is `widest` shape units.
    pub(crate) fn px(self, widest: i32) -> f32 {
        match self {
            Self::Width { px } => px,
            Self::Count { count } => crate::base::math::to_px(widest) / count as f32,
        }
    }
}

/// The springs that make a surface ripple. They advance 60 times a second at any tick rate.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RippleDef {
    /// How hard a column is pulled back to rest. By default 0.025.
    pub tension: f32,
    /// The share of its speed that a column loses each substep. By default 0.025.
    pub dampening: f32,
    /// How hard neighbours pull on each other. See [`max_spread`](Self::max_spread).
    /// By default 0.25.
    pub spread: f32,
    /// How many times a substep they do so, from 1 to 8. By default 2.
    pub passes: u32,
    /// How finely the surface is divided. By default into columns of 6 px.
    pub columns: Columns,
    /// Cosmetic ripples are drawn, but stay out of buoyancy, queries, the hash and rollback.
    pub cosmetic: bool,
}
codec!(RippleDef { tension, dampening, spread, passes, columns, cosmetic });

impl Default for RippleDef {
    fn default() -> Self {
        Self::tuned(0.025, 0.025, 0.25, 6.0)
    }
}

impl RippleDef {
    /// Slow, and soon still.
    pub const CALM_LAKE: Self = Self::tuned(0.020, 0.030, 0.20, 6.0);
    /// Quick and lasting.
    pub const RIVER: Self = Self::tuned(0.025, 0.020, 0.30, 5.0);
    /// Thick and heavy.
    pub const LAVA: Self = Self::tuned(0.015, 0.040, 0.15, 8.0);
    /// Tight and lively.
    pub const ACID: Self = Self::tuned(0.030, 0.020, 0.25, 5.0);

    const fn tuned(tension: f32, dampening: f32, spread: f32, px: f32) -> Self {
        let columns = Columns::Width { px };
        Self { tension, dampening, spread, passes: 2, columns, cosmetic: false }
    }

    setters!(tension: f32, dampening: f32, spread: f32, passes: u32, cosmetic: bool);

    /// Makes columns about `px` wide.
    #[must_use]
    pub fn column_width(self, px: f32) -> Self {
        Self { columns: Columns::Width { px }, ..self }
    }

    /// Makes `count` columns, however wide the pool.
    #[must_use]
    pub fn column_count(self, count: u32) -> Self {
        Self { columns: Columns::Count { count }, ..self }
    }

    /// The largest spread that is stable with the other settings, to three decimals.
    pub fn max_spread(&self) -> f32 {
        // A saw-tooth is the first shape to grow. Each substep multiplies it by `gain`, and its
        // recurrence decays only while that lies between these bounds.
        let (keep, tension) = (1.0 - f64::from(self.dampening), f64::from(self.tension));
        let least = -1.0 / (1.0 + 2.0 * keep - keep * tension);
        let most = (1.0 / keep).min(1.0 / (1.0 - keep * tension));
        let decays = |thousandths: u32| {
            let pass = 1.0 - 4.0 * (f64::from(thousandths) + 0.02) / 1000.0;
            let gain = (0..self.passes.min(MAX_PASSES as u32)).fold(1.0, |gain, _| gain * pass);
            least < gain && gain < most
        };
        let (mut stable, mut unstable) = (250, 1001);
        while unstable - stable > 1 {
            let middle = (stable + unstable) / 2;
            *(if decays(middle) { &mut stable } else { &mut unstable }) = middle;
        }
        stable as f32 / 1000.0
    }

    pub(crate) fn check(&self) -> Result<()> {
        in_range("tension", self.tension, 0.0001, 1.0)?;
        in_range("dampening", self.dampening, 0.001, 0.9)?;
        in_range("passes", self.passes as f32, 1.0, MAX_PASSES as f32)?;
        let limit = self.max_spread();
        if self.spread > limit {
            return Err(Error::Unstable { spread: self.spread, passes: self.passes, limit });
        }
        in_range("spread", self.spread, 0.0, limit)?;
        match self.columns {
            Columns::Width { px } => in_range("column width", px, 1.0 / 64.0, limits::EXTENT),
            Columns::Count { count } => {
                ensure(count > 0, "a pool needs at least one column")?;
                check_count("columns", count, limits::COLUMNS)
            }
        }
    }
}
