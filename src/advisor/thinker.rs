//! Running the solver beside the loop, so that frames keep coming while it thinks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Handle;
use crate::game::{Move, Position, Tile};
use crate::solver::{Advice, Aids, Options, solve};

/// While the player thinks, the rest of the plan is searched again for these multiples of the thinking time.
const PONDER_ROUNDS: [u32; 3] = [1, 2, 2];

/// A search under way. Dropping it cancels it, and nothing more is heard from it.
pub struct Thought(Arc<AtomicBool>);

impl Drop for Thought {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Thought {
    /// Answers with `Advisor::advised`.
    pub fn start(
        handle: Handle,
        position: Position,
        options: Options,
        odds: Vec<(Tile, u32)>,
        start_from: Vec<Move>,
    ) -> Thought {
        Thought::spawn(move |cancel| {
            let aids =
                Aids { odds: &odds, start_from: &start_from, cancel: Some(&cancel), ..Aids::default() };
            let outcome = solve(&position, &options, &aids);
            handle.tell(move |advisor| {
                if !cancel.load(Ordering::Relaxed) {
                    advisor.advised(position, outcome);
                }
            });
        })
    }

    /// Improves `plan` for `position`, and answers with `Advisor::pondered` after each round.
    pub fn ponder(handle: Handle, position: Position, options: Options, mut plan: Vec<Move>) -> Thought {
        Thought::spawn(move |cancel| {
            for (round, multiple) in (1..).zip(PONDER_ROUNDS) {
                let options = Options {
                    time: options.time * multiple,
                    // Nobody waits for this, so one core is left to the game and the reader.
                    threads: options.threads.saturating_sub(1).max(1),
                    seed: options.seed.wrapping_add(u64::from(position.steps()) << 8 | round),
                    ..options.clone()
                };
                let aids = Aids { start_from: &plan, cancel: Some(&cancel), ..Aids::default() };
                let Ok(advice @ Advice { exact: true, .. }) = solve(&position, &options, &aids) else {
                    return;
                };
                if cancel.load(Ordering::Relaxed) {
                    return;
                }
                plan = advice.moves.clone();
                let cancel = cancel.clone();
                handle.tell(move |advisor| {
                    if !cancel.load(Ordering::Relaxed) {
                        advisor.pondered(advice);
                    }
                });
            }
        })
    }

    fn spawn(work: impl FnOnce(Arc<AtomicBool>) + Send + 'static) -> Thought {
        let cancel = Arc::new(AtomicBool::new(false));
        let shared = cancel.clone();
        std::thread::spawn(move || work(shared));
        Thought(cancel)
    }
}
