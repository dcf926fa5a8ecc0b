//! The `millpond` tool. Each subcommand has a file of its own.

mod bench;
mod convert;
mod diff;
mod draw;
mod engine;
mod input;
mod inspect;
mod output;
mod render;
mod replay;
mod run;
mod stress;
mod timing;
#[cfg(feature = "viewer")]
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  millpond stress                            time a generated level full of entities
  millpond stress world.ldtk --budget-ms 2   find what costs most in your own level
  millpond run scene.toml --ticks 600        step a scene and report on it
  millpond inspect map.tmx                   see what is taken as liquid, and why
  millpond render --ticks 240 --out a.gif    draw the showcase

The exit status is 1 for bad input, 2 for bad usage, and 3 if a check fails: `stress` is over its
budget, `replay` meets a hash that differs, or `diff` finds a difference.";

/// Simulates 2D liquid for games: ripples, buoyancy, triggers, currents and flooding.
#[derive(Debug, Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(run::Args),
    Replay(replay::Args),
    Diff(diff::Args),
    Stress(stress::Args),
    Bench(bench::Args),
    Inspect(inspect::Args),
    Convert(convert::Args),
    Render(render::Args),
    #[cfg(feature = "viewer")]
    View(view::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:
  millpond completions bash > ~/.local/share/bash-completion/completions/millpond
  millpond completions zsh > ~/.zfunc/_millpond
  millpond completions fish > ~/.config/fish/completions/millpond.fish")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(args) => run::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Diff(args) => diff::run(&args),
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
    // That is a result, and has been printed as one.
    let differs = error.is::<diff::Differs>();
    if !differs {
        output::note(&format!("error: {error:#}"));
    }
    let has_diverged = matches!(error.downcast_ref(), Some(millpond::Error::Diverged { .. }));
    if differs || has_diverged || error.is::<stress::OverBudget>() {
        ExitCode::from(3)
    } else {
        ExitCode::FAILURE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_it_accepts() {
        let tool = Cli::command();
        tool.clone().debug_assert();
        for command in tool.get_subcommands().chain([&tool]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples = Vec::from_iter(help.lines().filter_map(|line| line.strip_prefix("  ")));
            assert!(examples.len() >= 2, "{} needs examples", command.get_name());
            for example in examples {
                let words = example.split(' ').take_while(|word| !["", ">"].contains(word));
                let parsed = Cli::try_parse_from(words);
                assert!(parsed.is_ok() && example.contains(command.get_name()), "{example}");
            }
        }
    }
}
