//! What a game is played for: a kept plan if it has one, else its goal, else points.

use std::sync::Arc;

use super::kept_plan::KeptPlanGuide;
use super::planner::Planner;
use crate::advisor::effect::{Effects, Save, SearchId};
use crate::advisor::event::{Notice, Slip};
use crate::advisor::hint::Hint;
use crate::advisor::plan_entry::PlanEntry;
use crate::advisor::settings::AdvisorSettings;
use crate::follow::{Facts, Follower, GameSettings};
use crate::game::{Goal, Plan, RuleChoice};
use crate::solver::{Advice, SolveError};

pub struct Objective {
    /// What is left of the goal. `None` without one, and once it is reached or out of reach.
    goal: Option<Goal>,
    guide: KeptPlanGuide,
    /// `None` for a game that began in an earlier run, or has nothing more to give.
    whole: Option<WholeGame>,
    /// The kept plan's hint that the player did not follow, until new advice tells what that cost.
    not_followed: Option<Arc<Hint>>,
}

/// The game from its first board, as a plan to keep.
struct WholeGame {
    /// The goal as it was at the first board.
    goal: Option<Goal>,
    /// Whether all was certain at the first board, so that no move was chosen blind.
    was_foreseen: bool,
    /// The best plan that this game has offered to be kept.
    offered: Option<Plan>,
}

impl WholeGame {
    /// The moves played and then those of `hint`, if they make a whole game that is better than any offered yet.
    fn offer(&mut self, facts: &Facts, hint: &Hint) -> Option<Plan> {
        // Replaying takes milliseconds, which most hints need not wait for.
        if self.goal.is_none() && self.offered.as_ref().is_some_and(|best| best.score() >= hint.projected()) {
            return None;
        }
        let first = facts.certain_first()?.with_goal(self.goal);
        let plan = Plan::new(first, &[&facts.moves[..], &hint.advice.moves].concat()).ok()?;
        let is_whole = if self.goal.is_some() { plan.reaches_goal() } else { plan.end().steps() == 0 };
        let is_news = is_whole && self.offered.as_ref().is_none_or(|offered| plan.beats(offered));
        is_news.then(|| self.offered.insert(plan).clone())
    }
}

impl Objective {
    /// A kept plan for this board gives `follower` its drops.
    pub fn begin(plans: Arc<[PlanEntry]>, follower: &mut Follower, effects: &mut Effects) -> Objective {
        let told = follower.told().goal;
        let mut objective = Objective::restore(plans, told);
        objective.update_goal(follower, effects);
        match objective.guide.take_up(follower, objective.goal, None) {
            Ok(()) => effects.notify(Notice::PlanTakenUp),
            Err(misfit) => misfit.into_iter().for_each(|misfit| effects.notify(Notice::PlanNotUsed(misfit))),
        }
        let is_moot = told.is_some() && objective.goal.is_none();
        let was_foreseen = follower.facts().certain_first().is_some();
        objective.whole =
            (!is_moot).then_some(WholeGame { goal: objective.goal, was_foreseen, offered: None });
        objective
    }

    pub fn restore(plans: Arc<[PlanEntry]>, goal: Option<Goal>) -> Objective {
        Objective { goal, guide: KeptPlanGuide::new(plans), whole: None, not_followed: None }
    }

    /// Finds again the kept plan that an earlier run, or another reading of the board, was on.
    pub fn find_plan(&mut self, follower: &mut Follower) {
        if self.guide.moves().is_none() {
            let _none_is_no_news = self.guide.take_up(follower, self.goal, None);
        }
    }

    /// A new goal counts from this position. A game that was led through a kept plan, or is now played for
    /// something else, takes up the plan for its new settings if there is one.
    pub fn change_rules(&mut self, follower: &mut Follower, before: &GameSettings, effects: &mut Effects) {
        let told = follower.told().clone();
        self.not_followed = None;
        if before.goal != told.goal {
            (self.goal, self.whole) = (told.goal, None);
            self.update_goal(follower, effects);
        }
        let but_for_the_mode = RuleChoice { preset: told.rules.preset, ..before.rules };
        if self.guide.leave() || (before.goal, but_for_the_mode) != (told.goal, told.rules) {
            self.find_plan(follower);
        }
    }

    pub fn goal(&self) -> Option<Goal> {
        self.goal
    }

    /// Returns whether one of `plans` has been taken up.
    pub fn change_plans(
        &mut self,
        plans: Arc<[PlanEntry]>,
        follower: &mut Follower,
        planner: &Planner,
        effects: &mut Effects,
    ) -> bool {
        let exact = planner.hint().filter(|hint| hint.advice.exact);
        let in_hand = exact.map(|hint| Plan::while_legal(hint.position.clone(), &hint.advice.moves));
        let is_taken_up = self.guide.change_plans(plans, follower, self.goal, in_hand.as_ref());
        if is_taken_up {
            effects.notify(Notice::PlanTakenUp);
        }
        is_taken_up
    }

    /// Takes in a change of the board. `hint` is the one that was given before it.
    pub fn go_on(
        &mut self,
        before: &Facts,
        follower: &mut Follower,
        hint: Option<&Arc<Hint>>,
        effects: &mut Effects,
    ) {
        let after = follower.facts().clone();
        if self.guide.go_on(before, follower, effects) {
            self.not_followed = hint.cloned();
        }
        self.guide.set_aside_wrong_ones(&after, effects);
        self.goal =
            self.goal.map(|goal| after.last.record.iter().flat_map(|it| &it.turns).fold(goal, Goal::after));
        self.update_goal(follower, effects);
    }

    fn update_goal(&mut self, follower: &Follower, effects: &mut Effects) {
        self.goal = self.goal.map(|goal| goal.seeing(&follower.facts().setup.board));
        if self.goal.take_if(|goal| goal.is_reached()).is_some() {
            effects.notify(Notice::GoalReached);
            (self.whole, self.not_followed) = (None, None);
        }
    }

    /// Gets advice for the game as it stands.
    pub fn advise(
        &mut self,
        planner: &mut Planner,
        follower: &mut Follower,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        self.guide.look_again(follower, effects);
        let facts = follower.facts();
        if !self.guide.moves().is_some_and(|moves| planner.follow(moves, facts, self.goal, effects)) {
            planner.advise(facts, self.goal, settings, effects);
        }
        self.on_advice(planner, facts, settings, effects);
    }

    /// Takes a search's answer, and returns whether the advice for the present position has changed.
    pub fn answer(
        &mut self,
        planner: &mut Planner,
        (id, outcome): (SearchId, Result<Advice, SolveError>),
        facts: &Facts,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) -> bool {
        let goal = outcome.as_ref().ok().and_then(|advice| advice.goal);
        if !planner.answer(id, outcome, facts, settings, effects) {
            return false;
        }
        if facts.is_certain && goal.is_some_and(|goal| goal.proved && !goal.reached) {
            effects.notify(Notice::GoalOutOfReach);
            (self.goal, self.whole, self.not_followed) = (None, None, None);
            planner.advise(facts, None, settings, effects);
        }
        self.on_advice(planner, facts, settings, effects);
        true
    }

    fn on_advice(
        &mut self,
        planner: &mut Planner,
        facts: &Facts,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        if planner.hint().is_none() && facts.count.steps > 0 {
            return;
        }
        if let Some(planned) = self.not_followed.take() {
            let slip = slip(&planned, planner.hint().map(Arc::as_ref), facts);
            planner.note_slip(slip);
            effects.notify(Notice::Slip(slip));
        }

        // A game that began blind has a poor opening, which a later game must not be led through. So it
        // is kept only after its first board has been searched with the cycle in hand.
        if let Some(whole) = self.whole.take_if(|whole| !whole.was_foreseen && facts.count.steps == 0) {
            let first = facts.certain_first().map(|first| first.with_goal(whole.goal));
            first.into_iter().for_each(|first| planner.plan_again(first, &facts.moves, settings, effects));
        } else if let Some(whole) = self.whole.as_mut().filter(|whole| whole.was_foreseen)
            && let Some(hint) = planner.hint().filter(|hint| hint.advice.exact && !hint.is_kept)
            && let Some(plan) = whole.offer(facts, hint)
        {
            effects.save(Save::Plan(Box::new(plan)));
        }
    }
}

/// What it cost to leave the `planned` hint, now that the advice is `now` or the game is over.
fn slip(planned: &Hint, now: Option<&Hint>, facts: &Facts) -> Slip {
    if planned.position.goal().is_some() {
        let reaching = now.filter(|now| now.advice.goal.is_some_and(|goal| goal.seems_reached));
        // The move that was made counts too.
        return Slip::Moves {
            planned: planned.advice.moves.len(),
            now: reaching.map(|now| now.advice.moves.len() + 1),
        };
    }
    Slip::Points { planned: planned.projected(), now: now.map_or(facts.count.score, Hint::projected) }
}
