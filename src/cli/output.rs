//! Results to standard output, everything else to standard error, and how a command can fail.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use crate::lang::{Say, Text, text};

/// Why a command ended early.
#[derive(Debug)]
pub enum Failure {
    /// An input could not be read or solved.
    Input(Text),
    Usage(Text),
    /// As `Input`, when everything has been said already.
    Reported,
    /// Whoever read our output has seen enough.
    PipeClosed,
}

impl<T: Say> From<T> for Failure {
    fn from(error: T) -> Failure {
        Failure::Input(error.say())
    }
}

/// Prints a result and a line end at once. Colours are dropped where they would not show.
pub fn print(result: impl Display) -> Result<(), Failure> {
    let mut out = anstream::stdout().lock();
    out.write_all(format!("{result}\n").as_bytes()).and_then(|()| out.flush()).map_err(|error| {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::PipeClosed,
            _ => text!("cannot write the output ({error})", "无法写出结果（{error}）").into(),
        }
    })
}

pub fn print_json(result: &impl serde::Serialize) -> Result<(), Failure> {
    print(serde_json::to_string(result).expect("results hold only text and numbers"))
}

/// Tells the user something that is no result.
pub fn note(message: impl Say) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{}", message.say());
}

pub fn warn(message: impl Say) {
    note(text!("warning: {message}", "注意：{message}", message = message));
}

pub fn error(message: impl Say) {
    note(text!("error: {message}", "错误：{message}", message = message));
}

/// A bar on standard error, drawn only where that is a terminal.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg}").expect("the template is fixed");
    ProgressBar::new(length).with_style(style)
}
