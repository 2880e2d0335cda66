//! Running the solver beside the loop, so that frames keep coming while it thinks.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use super::message::Message;
use crate::advisor::{Input, Search, SearchId};
use crate::game::Position;
use crate::solver::{Advice, Aids, Options, SolveError};

pub type Solver = fn(&Position, &Options, &Aids) -> Result<Advice, SolveError>;

/// A search under way. Dropping the handle cancels it.
pub struct SearchHandle {
    pub id: SearchId,
    cancel: Arc<AtomicBool>,
}

impl SearchHandle {
    /// Answers with one [`Message::Searched`], however the search ends.
    pub fn start(search: Search, solver: Solver, daemon: Sender<Message>) -> SearchHandle {
        let handle = SearchHandle { id: search.id, cancel: Arc::default() };
        let cancel = handle.cancel.clone();
        std::thread::spawn(move || {
            let _span =
                tracing::debug_span!("search", purpose = ?search.purpose, steps = search.position.steps())
                    .entered();
            let solve = || {
                solver(&search.position, &search.options, &Aids { cancel: Some(&cancel), ..search.aids() })
            };
            let answer = match panic::catch_unwind(AssertUnwindSafe(solve)) {
                Ok(outcome) => Input::Searched(search.id, outcome),
                Err(_) => {
                    tracing::error!(position = ?search.position.board().rows(), "the search panicked");
                    Input::SearchFailed(search.id)
                }
            };
            // The daemon may have stopped.
            let _ = daemon.send(Message::Searched(answer));
        });
        handle
    }
}

impl Drop for SearchHandle {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}
