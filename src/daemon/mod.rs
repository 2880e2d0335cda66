//! The shell around the advisor: threads, the clock and the files.
//!
//! One thread feeds the advisor, carries out its effects and publishes a [`Snapshot`]. The source, the
//! solver, the recorders and the file watcher run beside it, and reach it by messages.

mod capture_worker;
mod handle;
mod main_loop;
mod marking;
mod message;
mod notice;
mod recent_keeper;
mod recorder;
mod report;
mod screenshot;
mod search_worker;
mod settings;
mod side_search;
mod snapshot;
#[cfg(test)]
mod tests;
mod undo;
mod watcher;
mod whole_game;

pub use capture_worker::{Origin, board_finder};
pub use handle::Handle;
pub use main_loop::{Daemon, Parts};
pub use marking::{MarkReading, Marked};
pub use message::Command;
pub use screenshot::{ScreenshotAdvice, advise_screenshot};
pub use side_search::{Finding, SideSearch};
pub use snapshot::{GameSummary, News, Snapshot};
pub use whole_game::{LeftOut, game_reader, read_into};
