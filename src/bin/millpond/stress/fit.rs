//! Finds how many entities fit a budget, by running counts until they agree.

use anyhow::Result;
use millpond::{World, limits};

use super::rooms::Rooms;
use super::{Args, WARM_UP_TICKS};
use crate::output;
use crate::timing::median;

/// The median tick is to take this share of the budget, so that another run is within it too.
const AIM: f64 = 0.8;
/// The answer is the median of this many trials that each came within a fifth of that.
const NEAR_TRIALS: usize = 5;
const MOST_TRIALS: u64 = 16;
/// A whole cycle of the rain.
const MOST_TICKS: u32 = 420;
/// Fewer entities than this take too little time to judge by.
const LEAST_FIRST: usize = 1000;
const MOST_GROWTH: f64 = 8.0;
/// With time for this many times the most entities that a world holds, there is no need to try them.
const AMPLE: f64 = 16.0;

/// For each room, as `--entities` takes it. The search starts from `first`.
pub fn entities_that_fit(level: &World, first: usize, budget_ms: f64, args: &Args) -> Result<u64> {
    let bar = output::progress("fitting the budget", MOST_TRIALS);
    let most = (limits::ENTITIES / args.copies() as usize).saturating_sub(level.counts().entities);
    search(first, most, AIM * budget_ms, |entities| {
        bar.inc(1);
        let mut rooms = Rooms::new(level.clone(), entities, args)?;
        (0..WARM_UP_TICKS).for_each(|_| _ = rooms.tick());
        Ok(median((0..args.ticks.min(MOST_TICKS)).map(|_| rooms.tick().ms)))
    })
}

/// The count, up to `most`, at which `trial` takes `aim_ms`.
fn search(
    first: usize,
    most: usize,
    aim_ms: f64,
    mut trial: impl FnMut(usize) -> Result<f64>,
) -> Result<u64> {
    let bare_ms = trial(0)?;
    if aim_ms <= bare_ms || most == 0 {
        return Ok(0);
    }
    let (mut count, mut near, mut largest_within) =
        (first.max(LEAST_FIRST).min(most), Vec::new(), 0);
    for _ in 1..MOST_TRIALS {
        let ms = trial(count)?;
        if count as f64 * aim_ms / ms >= AMPLE * most as f64 {
            return Ok(most as u64);
        }
        let growth = ((aim_ms - bare_ms) / (ms - bare_ms).max(0.0)).min(MOST_GROWTH);
        let estimate = (count as f64 * growth).min(most as f64);
        near.extend(((ms / aim_ms - 1.0).abs() < 0.2).then_some(estimate));
        if ms <= aim_ms {
            largest_within = largest_within.max(count);
        }
        if near.len() == NEAR_TRIALS || largest_within == most {
            break;
        }
        count = (estimate as usize).max(1);
    }
    Ok(if near.is_empty() { largest_within as u64 } else { median(near) as u64 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_and_a_cost_that_is_not_linear_do_not_mislead_it() {
        let true_ms = |count: usize| 0.3 + 1e-5 * (count as f64).powf(1.15);
        for (seed, first) in (0..40).zip([1, 1000, 50_000, 900_000].into_iter().cycle()) {
            let mut random = fastrand::Rng::with_seed(seed);
            let noisy = |count| Ok(true_ms(count) * (0.9 + 0.2 * random.f64()));
            let found = search(first, 1 << 20, 2.0, noisy).unwrap();
            assert!((true_ms(found as usize) / 2.0 - 1.0).abs() < 0.11, "{found} from {first}");
        }
    }

    #[test]
    fn it_stops_at_none_and_at_the_limit() {
        let ms = |count: usize| Ok(1.0 + 1e-3 * count as f64);
        assert_eq!(search(10, 5000, 0.5, ms).unwrap(), 0);
        assert_eq!(search(10, 5000, 100.0, ms).unwrap(), 5000);
        let small_only = |count| if count <= 1000 { ms(count) } else { anyhow::bail!("{count}") };
        assert_eq!(search(10, 5000, 1e6, small_only).unwrap(), 5000);
    }
}
