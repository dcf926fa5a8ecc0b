//! The `millpond` tool. Each subcommand has a file of its own.

mod bench;
mod convert;
mod draw;
mod engine;
mod input;
mod inspect;
mod output;
mod render;
mod run;
mod stress;
mod timing;
#[cfg(feature = "viewer")]
mod view;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  millpond stress                            time a generated level full of entities
  millpond stress world.ldtk --budget-ms 2   find what costs most in your own level
  millpond run scene.toml --ticks 600        step a scene and report on it
  millpond render --ticks 240 --out pond.gif draw the showcase
  millpond view map.tmx --entities 200       look at a level in a window";

/// Simulates 2D liquid for games: ripples, buoyancy, triggers, currents and flooding.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(run::Args),
    Stress(stress::Args),
    Bench(bench::Args),
    Inspect(inspect::Args),
    Convert(convert::Args),
    Render(render::Args),
    #[cfg(feature = "viewer")]
    View(view::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(args) => run::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Render(args) => render::run(&args),
        #[cfg(feature = "viewer")]
        Command::View(args) => view::run(args),
        Command::Completions { shell } => print_completions(shell),
    };
    outcome.map_or_else(|error| fail(&error), |()| ExitCode::SUCCESS)
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "millpond", &mut script);
    output::print(&String::from_utf8(script)?)
}

fn fail(error: &anyhow::Error) -> ExitCode {
    // Whoever closed the pipe has read all that they want.
    if error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    output::note(&format!("error: {error:#}"));
    if error.is::<stress::OverBudget>() { ExitCode::from(3) } else { ExitCode::FAILURE }
}
