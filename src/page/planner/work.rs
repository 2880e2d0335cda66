//! The planner's game with its plans. This is what an undo brings back.

use std::sync::Arc;

use super::draft::Draft;
use super::outcome::Outcome;
use crate::game::Plan;
use crate::lang::Text;
use crate::store::KeptPlans;

#[derive(Clone)]
pub struct Work {
    pub draft: Draft,
    pub best: Option<Arc<Outcome>>,
    /// A line that the player is trying. It is shown in place of the best.
    pub trial: Option<Trial>,
}

#[derive(Clone)]
pub struct Trial {
    pub outcome: Arc<Outcome>,
    /// The index of the player's own move. `None` for a whole line that was pasted.
    pub at: Option<usize>,
    /// The best from the same search, where scores are only estimates and so compare with no other.
    pub beside: Option<Arc<Outcome>>,
}

impl Work {
    /// A plan for any other game than the draft's is left out.
    pub fn new(draft: Draft, best: Option<Outcome>) -> Work {
        let position = draft.position();
        let best = best.filter(|best| position.is_ok_and(|position| position.plays_as(best.plan.start())));
        Work { draft, best: best.map(Arc::new), trial: None }
    }

    /// The moves are shown, be they better than the best plan or worse.
    pub fn with_pasted(draft: Draft, plan: Plan) -> Work {
        let outcome = Arc::new(Outcome::of_plan(plan));
        let best = Some(outcome.clone())
            .filter(|it| it.is_sure() && (it.plan.end().steps() == 0 || it.plan.reaches_goal()));
        Work { draft, best, trial: Some(Trial { outcome, at: None, beside: None }) }
    }

    /// How the line being tried compares with the best plan.
    pub fn comparison(&self) -> Option<Text> {
        let trial = self.trial.as_ref()?;
        Some(trial.outcome.compared_with(trial.beside.as_ref().or(self.best.as_ref())?))
    }

    pub fn shown(&self) -> Option<&Arc<Outcome>> {
        self.trial.as_ref().map(|trial| &trial.outcome).or(self.best.as_ref())
    }

    /// Takes `outcome` for the best, unless a plan that is sure and better is in hand.
    pub fn offer(&mut self, outcome: Arc<Outcome>) {
        let stands =
            |best: &Arc<Outcome>| best.is_sure() && (!outcome.is_sure() || best.plan.beats(&outcome.plan));
        if !self.best.as_ref().is_some_and(stands) {
            self.best = Some(outcome);
        }
    }

    /// The plan that is kept for this game, in the draft's letters.
    pub fn kept_plan(&self, plans: &KeptPlans) -> Option<Plan> {
        let position = self.draft.position().ok()?;
        // A damaged file is reported in the list of kept plans.
        let kept = plans.find(position.setup()).ok()??;
        Plan::new(position, kept.moves()).ok()
    }
}
