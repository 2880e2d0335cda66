//! The planner's state: the work in hand, the way back from it, and the search under way.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use super::outcome::Outcome;
use super::saved;
use super::work::Work;
use crate::daemon::{Finding, SideSearch};
use crate::game::Plan;
use crate::lang::{Say, Text, text};
use crate::store::{Keeping, KeptPlans};

/// Room for every cell of the largest board.
const MOST_UNDONE: usize = 128;

/// What takes a change back.
enum Earlier {
    Work(Box<Work>),
    /// A plan that was kept, and the one that it replaced.
    Kept(Arc<Outcome>, Option<Box<Plan>>),
}

#[derive(Default)]
pub struct Session {
    pub work: Option<Work>,
    pub search: Option<SideSearch>,
    /// What went wrong while nobody was asking.
    pub failure: Option<Text>,
    /// Why the work could not be saved, until it has been.
    pub unsaved: Option<Text>,
    /// Grows with every change, so that the page knows when to ask for all of it.
    pub revision: u64,
    /// Grows when the game is another, so that an answer about the last one is not taken.
    pub game: u64,
    /// With what each change was. The newest is last.
    earlier: VecDeque<(Text, Earlier)>,
    /// Where the work is saved.
    path: PathBuf,
}

impl Session {
    /// With the work that the last run left in the data `folder`.
    pub fn open(folder: PathBuf, plans: &KeptPlans) -> Session {
        let mut session = Session { path: folder.join(saved::FILE), ..Session::default() };
        match saved::load(&session.path) {
            Ok(work) => work.into_iter().for_each(|work| session.change(Text::default(), work, plans)),
            Err(cause) => session.failure = Some(cause),
        }
        session
    }

    /// Saves the work after a change. A failure must not end a search of hours, so it is only noted.
    pub fn note_change(&mut self) {
        self.revision += 1;
        self.unsaved =
            self.work.as_ref().and_then(|work| saved::save(work, &self.path).err()).map(|it| it.say());
    }

    /// Takes a plan that a search has found. If it is the best, it is kept for Live to follow.
    pub fn offer(&mut self, found: Arc<Outcome>, plans: &KeptPlans) {
        let Some(work) = &mut self.work else { return };
        work.offer(found);
        if let Some(best) = work.best.as_ref().filter(|best| best.shortcoming().is_none()) {
            self.failure = keep(best, plans).err();
        }
    }

    pub fn work(&mut self) -> Result<&mut Work, Text> {
        let none = || text!("the planner has no board; start from one", "规划器里还没有沙盘；请先选择一个");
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
        if let Some(before) = before {
            self.note(what, Earlier::Work(Box::new(before)));
        }
        self.work = Some(work);
    }

    /// Keeps the plan on show.
    pub fn keep(&mut self, plans: &KeptPlans) -> Result<(), Text> {
        let none = || text!("there is no plan yet; press Think", "还没有方案；请先点“开始计算”");
        let shown = self.work()?.shown().cloned().ok_or_else(none)?;
        // A damaged file is set aside when another is kept.
        let replaced = plans.find(shown.plan.start().setup()).unwrap_or(None);
        if let Keeping::Kept { .. } = keep(&shown, plans)? {
            self.note(text!("keeping the plan", "保存方案"), Earlier::Kept(shown, replaced.map(Box::new)));
        }
        Ok(())
    }

    fn note(&mut self, what: Text, earlier: Earlier) {
        self.earlier.push_back((what, earlier));
        if self.earlier.len() > MOST_UNDONE {
            self.earlier.pop_front();
        }
    }

    /// What an undo would take back.
    pub fn last_change(&self) -> Option<&Text> {
        self.earlier.back().map(|(what, _)| what)
    }

    pub fn undo(&mut self, plans: &KeptPlans) -> Result<(), Text> {
        match &self.earlier.back().ok_or_else(|| text!("there is nothing to undo", "没有可以撤销的操作"))?.1
        {
            Earlier::Work(work) => self.go_back_to((**work).clone()),
            Earlier::Kept(kept, replaced) => {
                plans.take_back(&kept.plan, replaced.as_deref()).map_err(|error| error.say())?
            }
        }
        self.earlier.pop_back();
        Ok(())
    }

    fn go_back_to(&mut self, mut earlier: Work) {
        match self.work.take().filter(|now| now.draft.setup == earlier.draft.setup) {
            Some(now) => now.best.into_iter().for_each(|best| earlier.offer(best)),
            None => self.leave_game(),
        }
        self.work = Some(earlier);
    }

    fn leave_game(&mut self) {
        (self.search, self.failure) = (None, None);
        self.game += 1;
    }

    /// Takes what the search with this `id` has to tell, unless it has been left.
    pub fn hear(&mut self, id: u64, finding: Finding, plans: &KeptPlans) {
        let is_wanted = self.search.as_ref().is_some_and(|search| search.id == id);
        let Some(work) = self.work.as_ref().filter(|_| is_wanted) else { return };
        let has_ended = matches!(finding, Finding::Ended(_));
        match finding {
            Finding::Improved(advice) | Finding::Ended(Ok(advice)) => {
                let start = work.draft.position().expect("a change to the game ends its search");
                self.offer(Arc::new(Outcome::new(start, advice)), plans);
            }
            Finding::Ended(Err(cause)) => self.failure = Some(cause),
        }
        self.search.take_if(|_| has_ended);
        self.note_change();
    }
}

fn keep(outcome: &Outcome, plans: &KeptPlans) -> Result<Keeping, Text> {
    match outcome.shortcoming() {
        Some(shortcoming) => Err(shortcoming),
        None => plans.keep(&outcome.plan).map_err(|error| error.say()),
    }
}
