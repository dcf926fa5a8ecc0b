//! Two pieces of work timed in turns, so that whatever else the machine does slows both alike.

use std::time::{Duration, Instant};

pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Whether this is `cargo bench`. `cargo test` only checks that a benchmark runs.
pub fn is_measuring() -> bool {
    std::env::args().any(|arg| arg == "--bench")
}

/// Prints how many times longer the first of each round's two times is than the second.
pub fn print_ratio(label: &str, rounds: impl IntoIterator<Item = [Duration; 2]>) {
    let in_microseconds = |round: [Duration; 2]| round.map(|time| time.as_secs_f64() * 1e6);
    let times: Vec<_> = rounds.into_iter().map(in_microseconds).collect();
    let quartiles = |value: fn(&[f64; 2]) -> f64| {
        let mut values: Vec<_> = times.iter().map(value).collect();
        values.sort_by(f64::total_cmp);
        [1, 2, 3].map(|quarter| values[times.len() * quarter / 4])
    };
    let [low, ratio, high] = quartiles(|[first, second]| first / second);
    let (first, second) = (quartiles(|times| times[0])[1], quartiles(|times| times[1])[1]);
    println!(
        "{label}: {ratio:.2} times (quartiles {low:.2} to {high:.2}; {first:.2} µs against {second:.2})"
    );
}
