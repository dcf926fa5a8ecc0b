//! When flooding is worked out.
//!
//! The heads in a hull change slowly, so liquid passes its links, and is weighed, only ten times a second.
//! A compartment's level catches up evenly over the ticks to the next beat.

const BEATS_A_SECOND: u32 = 10;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Beat {
    /// The ticks from one to the next, and since the last.
    pub period: u32,
    since: u32,
    tick_rate: u32,
}

impl Beat {
    /// As the step that ends at `tick` finds it.
    pub fn at(tick: u64, tick_rate: u32) -> Self {
        let period = (tick_rate / BEATS_A_SECOND).max(1);
        Self {
            period,
            since: ((tick + u64::from(period) - 1) % u64::from(period)) as u32,
            tick_rate,
        }
    }

    pub fn is_now(self) -> bool {
        self.since == 0
    }

    /// The share of what the last one moved that levels have yet to show.
    pub fn unshown(self) -> f64 {
        f64::from(self.period - 1 - self.since) / f64::from(self.period)
    }

    pub fn a_second(self) -> f64 {
        f64::from(self.tick_rate) / f64::from(self.period)
    }
}
