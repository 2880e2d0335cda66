//! The planner's state: the work in hand, the way back from it, and the search under way.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::outcome::Outcome;
use super::search::{News, Search};
use super::work::Work;
use crate::lang::{Say, Text, text};
use crate::store::{Keeping, KeptPlans};

/// Room for every cell of the largest board.
const MOST_UNDONE: usize = 128;
/// A search that is given longer keeps each better plan by itself, so that a power cut loses little.
pub const KEEPS_PAST: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Session {
    pub work: Option<Work>,
    pub search: Option<Search>,
    /// What went wrong while nobody was asking.
    pub failure: Option<Text>,
    /// Grows with every change, so that the page knows when to ask for all of it.
    pub revision: u64,
    /// Grows when the game is another, so that an answer about the last one is not taken.
    pub game: u64,
    /// What each change was, and the work before it. The newest is last.
    earlier: VecDeque<(Text, Work)>,
}

impl Session {
    pub fn work(&mut self) -> Result<&mut Work, Text> {
        let none = || text!("the planner has no board; start from one", "规划器里还没有棋盘；请先选择一个");
        self.work.as_mut().ok_or_else(none)
    }

    /// Goes on with `work`. If its game is the same, so do the plans and the search.
    pub fn change(&mut self, what: Text, mut work: Work, plans: &KeptPlans) {
        let before = self.work.take();
        match before.as_ref().filter(|before| before.draft.setup == work.draft.setup) {
            Some(before) => before.best.iter().for_each(|best| work.offer(best.clone())),
            None => self.leave_game(),
        }
        let kept = work
            .kept_plan(plans)
            .filter(|kept| work.best.as_ref().is_none_or(|best| !best.is_sure() || kept.beats(&best.plan)));
        kept.into_iter().for_each(|kept| work.offer(Arc::new(Outcome::of_plan(kept))));
        self.earlier.extend(before.map(|before| (what, before)));
        if self.earlier.len() > MOST_UNDONE {
            self.earlier.pop_front();
        }
        self.work = Some(work);
    }

    /// What an undo would take back.
    pub fn last_change(&self) -> Option<&Text> {
        self.earlier.back().map(|(what, _)| what)
    }

    pub fn undo(&mut self) -> Result<(), Text> {
        let (_, mut earlier) =
            self.earlier.pop_back().ok_or_else(|| text!("there is nothing to undo", "没有可以撤销的操作"))?;
        match self.work.take().filter(|now| now.draft.setup == earlier.draft.setup) {
            Some(now) => now.best.into_iter().for_each(|best| earlier.offer(best)),
            None => self.leave_game(),
        }
        self.work = Some(earlier);
        Ok(())
    }

    fn leave_game(&mut self) {
        (self.search, self.failure) = (None, None);
        self.game += 1;
    }

    /// Takes what the search with this `id` has to tell, unless it has been left.
    pub fn hear(&mut self, id: u64, news: News, plans: &KeptPlans) {
        let Some((search, work)) =
            self.search.as_ref().filter(|search| search.id == id).zip(self.work.as_mut())
        else {
            return;
        };
        let (keeps, has_ended) = (search.time > KEEPS_PAST, matches!(news, News::Ended(_)));
        match news {
            News::Improved(outcome) | News::Ended(Ok(outcome)) => {
                work.offer(Arc::new(outcome));
                if let Some(best) = work.best.as_ref().filter(|best| keeps && best.shortcoming().is_none()) {
                    // A failure must not end a search of hours. The next improvement tries again.
                    self.failure = keep(best, plans).err();
                }
            }
            News::Ended(Err(cause)) => self.failure = Some(cause),
        }
        self.search.take_if(|_| has_ended);
        self.revision += 1;
    }
}

pub fn keep(outcome: &Outcome, plans: &KeptPlans) -> Result<Keeping, Text> {
    match outcome.shortcoming() {
        Some(shortcoming) => Err(shortcoming),
        None => plans.keep(&outcome.plan).map_err(|error| error.say()),
    }
}
