//! Running the solver for a command: with a progress bar, until the time is up or Ctrl-C is pressed.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::flags::localized;
use super::output::progress_bar;
use super::{Failure, note};
use crate::files::WrittenMove;
use crate::game::{Move, Plan, Position};
use crate::lang::{Text, text, tr};
use crate::solver::{Advice, Aids, Options, SolveError, WhatIf, solve, what_if};

/// A search that is over sooner shows no progress, and saves nothing before its end.
const LONG_RUN: Duration = Duration::from_millis(1200);
/// How long a search may go on after Ctrl-C. With `--first` there are two, and both end within a second.
const GRACE: Duration = Duration::from_millis(250);
const PROGRESS_TICKS: u64 = 1000;

#[derive(clap::Args)]
pub struct FirstFlag {
    #[arg(long, value_name = "MOVE", value_parser = localized(str::parse::<WrittenMove>), help = tr(
        "What if I play this? The best plan that starts with a move such as \"swap r2c5 r6c1\", beside the best of all",
        "如果先走这一手会怎样：给出以它开头的最佳方案（如 交换2-5与6-1），并与最佳方案比较",
    ))]
    first: Option<WrittenMove>,
}

impl FirstFlag {
    pub fn is_given(&self) -> bool {
        self.first.is_some()
    }

    /// The move as a plan from `position`, if it can be played there.
    pub fn opening(&self, position: &Position) -> Result<Option<Plan>, Failure> {
        let opening = |first: Move| {
            Plan::new(position.clone(), &[first]).map_err(|(_, illegal)| {
                text!(
                    "--first {first}: {illegal}",
                    "--first {first}：{illegal}",
                    first = first,
                    illegal = illegal
                )
                .into()
            })
        };
        self.first.map(|first| opening(first.on(position.board()))).transpose()
    }
}

/// What to search for.
pub struct Search<'a> {
    pub position: &'a Position,
    pub options: Options,
    /// From [`FirstFlag::opening`].
    pub opening: Option<Plan>,
    pub start_from: &'a [Move],
}

pub enum Answer {
    Best(Advice),
    WhatIf(WhatIf),
}

impl Answer {
    /// The plan that was asked for.
    pub fn advice(&self) -> &Advice {
        match self {
            Answer::Best(advice) | Answer::WhatIf(WhatIf { asked: advice, .. }) => advice,
        }
    }

    pub fn what_if(&self) -> Option<&WhatIf> {
        match self {
            Answer::Best(_) => None,
            Answer::WhatIf(what_if) => Some(what_if),
        }
    }
}

impl Search<'_> {
    /// In a long search, `improved` is given each better plan. It runs beside the search, which goes on.
    pub fn run(&self, mut improved: impl FnMut(&Advice)) -> Result<Answer, SolveError> {
        let (bar, started, cancel) = (&progress_bar(PROGRESS_TICKS), Instant::now(), interrupted());
        let (sender, improvements) = mpsc::channel();
        let search = move || {
            let progress = |share: f32| {
                if started.elapsed() >= LONG_RUN {
                    bar.set_position((share * PROGRESS_TICKS as f32) as u64);
                }
            };
            let aids = Aids {
                start_from: self.start_from,
                cancel: Some(cancel),
                grace: GRACE,
                progress: Some(&progress),
                improved: Some(&|advice| _ = sender.send(advice)),
                ..Aids::default()
            };
            match &self.opening {
                Some(opening) => what_if(opening, &self.options, &aids).map(Answer::WhatIf),
                None => solve(self.position, &self.options, &aids).map(Answer::Best),
            }
        };

        let answer = std::thread::scope(|scope| {
            let (searching, mut newest) = (scope.spawn(search), None);
            loop {
                match improvements
                    .recv_timeout(LONG_RUN.checked_sub(started.elapsed()).unwrap_or(Duration::MAX))
                {
                    Ok(advice) => newest = improvements.try_iter().last().or(Some(advice)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break searching.join(),
                }
                let is_due = started.elapsed() >= LONG_RUN && !cancel.load(Ordering::Relaxed);
                if let Some(advice) = newest.take_if(|_| is_due) {
                    bar.suspend(|| improved(&advice));
                    match bar.is_hidden() {
                        true => note(best_so_far(&advice)),
                        false => bar.set_message(best_so_far(&advice).to_string()),
                    }
                }
            }
        });
        bar.finish_and_clear();
        answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn best_so_far(advice: &Advice) -> Text {
    let (score, moves) = (advice.score, advice.moves.len());
    match advice.goal {
        Some(_) => text!("Best so far: the goal in {moves} moves", "目前最佳：{moves} 手达成目标"),
        None => text!("Best so far: {score}", "目前最佳：{score} 分"),
    }
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C has ended a search, after which no other should begin.
pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Set by the first Ctrl-C. A second one ends the program at once.
fn interrupted() -> &'static AtomicBool {
    /// What a shell reports of a program that Ctrl-C ended.
    const EXIT_CODE: i32 = 130;
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let installed = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(EXIT_CODE);
            }
        });
        if let Err(error) = installed {
            tracing::debug!("Ctrl-C is left to the system: {error}");
        }
    });
    &INTERRUPTED
}
