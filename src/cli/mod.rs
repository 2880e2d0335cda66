//! The command line: flags are parsed first, resolved against the config second, and then run.

mod args;
mod bench;
mod context;
mod convert;
mod demo;
mod doctor;
mod event_printer;
mod flags;
mod folders;
mod hint;
mod interrupt;
mod logging;
mod output;
mod plan_out;
mod plans;
mod practice;
mod record_flags;
mod replay;
mod report;
mod search;
mod solve;
mod teach;
mod usage;
mod watch;

use std::process::ExitCode;

use args::{Cli, Command};
use context::{Context, bad_drops, game_of, position_of};
use output::{Failure, note, print, print_json, warn};

use crate::config::Settings;
use crate::store::secure_data_folder;

/// Runs the `zhaohe` command with this process's arguments.
///
/// The exit code is 0 when done, 1 when an input could not be read or solved, and 2 for wrong usage.
pub fn run() -> ExitCode {
    if let Some(code) = crate::capture::serve_mumu_helper_if_asked() {
        return code;
    }
    match usage::parse().and_then(|cli| cli.map_or(Ok(()), dispatch)) {
        Ok(()) | Err(Failure::PipeClosed) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::from(1),
        Err(Failure::Input(message)) => {
            output::error(message);
            ExitCode::from(1)
        }
        Err(Failure::Usage(message)) => {
            output::error(message);
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: Cli) -> Result<(), Failure> {
    // The advisor starts its own, once it knows where their file goes.
    let is_advisor = matches!(cli.command, None | Some(Command::Watch(_)));
    let _logs = (!is_advisor).then(|| logging::Logs::start(cli.verbose, None));
    let context = Context { json: cli.json, verbosity: cli.verbose, config: cli.config, lang: cli.lang };
    let outcome = match cli.command {
        Some(Command::Convert(args)) => convert::run(args, &context),
        Some(Command::Teach(args)) => teach::run(args, &context),
        Some(Command::Hint(args)) => hint::run(args, &context),
        Some(Command::Watch(args)) => watch::run(args, &context),
        Some(Command::Solve(args)) => solve::run(args, &context),
        Some(Command::Plans(args)) => plans::run(args, &context),
        Some(Command::Demo(args)) => demo::run(args, &context),
        Some(Command::Replay(args)) => replay::run(args, &context),
        Some(Command::Practice(args)) => practice::run(args, &context),
        Some(Command::Doctor(args)) => doctor::run(args, &context),
        Some(Command::Report(args)) => report::run(args, &context),
        Some(Command::Bench(args)) => bench::run(args, &context),
        Some(Command::Completions { shell }) => usage::completions(shell),
        None if has_desktop() => watch::launch(&context),
        None => usage::help(),
    };
    // Afterwards, since the command may have made the folder.
    secure_data_folder(&Settings::default().data_folder());
    outcome
}

fn has_desktop() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
