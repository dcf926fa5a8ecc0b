//! The flags that choose threads and an instruction set.

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use millpond::{Simd, World, WorldDef};
use rayon::{ThreadPool, ThreadPoolBuilder};

#[derive(Debug, Clone, Copy, clap::Args)]
pub struct EngineArgs {
    /// Threads to step on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Instruction set. Results are the same on all
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true, value_parser = simd())]
    pub simd: Simd,
}

fn simd() -> impl TypedValueParser<Value = Simd> {
    PossibleValuesParser::new(["auto", "scalar", "portable", "avx2", "avx512"])
        .try_map(|name| name.to_ascii_lowercase().parse::<Simd>())
}

impl EngineArgs {
    /// The threads to work on. It refuses a missing instruction set before any work is done.
    pub fn start(&self) -> Result<ThreadPool> {
        World::new(WorldDef::default())?.set_simd(self.simd)?;
        thread_pool(self.threads.map_or(0, usize::from))
    }
}

/// 0 is one thread for each core.
pub fn thread_pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().context("cannot start threads")
}
