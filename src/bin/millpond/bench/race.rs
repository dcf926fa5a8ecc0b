//! Racing two sides in turns, so that noise on the machine falls on both alike.

use serde::Serialize;

use crate::output;
use crate::timing::{figures, median, percentile, show, time};

/// One side: what it does, and its time in ms for each round.
#[derive(Debug, Clone, Serialize)]
pub struct Side {
    what: String,
    ms: f64,
    #[serde(skip)]
    rounds: Vec<f64>,
}

impl Side {
    pub fn new(what: impl Into<String>) -> Self {
        Self { what: what.into(), ms: 0.0, rounds: Vec::new() }
    }

    /// Times a round as the median of `ticks` calls.
    pub fn round(&mut self, ticks: u32, mut tick: impl FnMut()) {
        self.record(median((0..ticks).map(|_| time(&mut tick))));
    }

    pub fn record(&mut self, ms: f64) {
        self.rounds.push(ms);
        self.ms = median(self.rounds.iter().copied());
    }

    /// Its times for each of `count` things.
    pub fn each_of(self, count: usize) -> Self {
        let share = |ms: f64| ms / count as f64;
        Self { ms: share(self.ms), rounds: self.rounds.into_iter().map(share).collect(), ..self }
    }
}

/// One side's time over another's.
#[derive(Debug, Serialize)]
pub struct Race {
    pub name: &'static str,
    what: String,
    pub ratio: f64,
    /// The middle half of the rounds' ratios.
    spread: [f64; 2],
    over: Side,
    under: Side,
}

impl Race {
    pub fn new(name: &'static str, what: impl Into<String>, over: Side, under: Side) -> Self {
        let ratios = || over.rounds.iter().zip(&under.rounds).map(|(over, under)| over / under);
        let (ratio, spread) =
            (median(ratios()), [0.25, 0.75].map(|share| percentile(ratios(), share)));
        Self { name, what: what.into(), ratio, spread, over, under }
    }

    pub fn text(&self) -> String {
        let ([low, high], ratio) = (self.spread.map(figures), figures(self.ratio));
        let rows = [&self.over, &self.under]
            .map(|side| vec![format!("  {:<48}", side.what), format!("{:>9}", show(side.ms))]);
        format!(
            "{} = {ratio}  ({low} to {high})\n  {}\n{}",
            self.name,
            self.what,
            output::table(1, &rows)
        )
    }
}
