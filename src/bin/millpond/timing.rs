//! Clocks, percentiles and what the system says about this process.

use std::time::Instant;

/// How long `work` takes, in ms.
pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// The smallest sample that at least `share` of them do not exceed; 0 if there are none.
pub fn percentile(samples: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut sorted: Vec<f64> = samples.into_iter().collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let rank = (share * sorted.len() as f64).ceil() as usize;
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or(0.0)
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    percentile(samples, 0.5)
}

/// A time in ms, with three figures and a fitting unit.
pub fn show(ms: f64) -> String {
    match ms {
        1000.0.. => format!("{} s", figures(ms / 1e3)),
        0.1.. => format!("{} ms", figures(ms)),
        1e-4.. => format!("{} µs", figures(ms * 1e3)),
        _ => format!("{} ns", figures(ms * 1e6)),
    }
}

pub fn figures(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 5.0) as usize;
    if value == 0.0 { "0".into() } else { format!("{value:.decimals$}") }
}

/// Only Linux tells; elsewhere these are `None`.
fn system_field(file: &str, name: &str) -> Option<String> {
    let text = std::fs::read_to_string(file).ok()?;
    let line = text.lines().find(|line| line.starts_with(name))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

fn memory_mb(name: &str) -> Option<f64> {
    let kb = system_field("/proc/self/status", name)?;
    Some(kb.strip_suffix(" kB")?.parse::<f64>().ok()? / 1024.0)
}

pub fn resident_mb() -> Option<f64> {
    memory_mb("VmRSS")
}

pub fn peak_resident_mb() -> Option<f64> {
    memory_mb("VmHWM")
}

pub fn cpu_name() -> String {
    system_field("/proc/cpuinfo", "model name").unwrap_or_else(|| std::env::consts::ARCH.into())
}
