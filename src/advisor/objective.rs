//! What a game is played for: a kept plan if it has one, else its goal, else points.

use std::sync::Arc;

use super::effect::{Effects, Save, SearchId};
use super::event::{Notice, Slip};
use super::hint::Hint;
use super::kept_plan::KeptPlanGuide;
use super::planner::Planner;
use super::settings::AdvisorSettings;
use super::whole_game::WholeGame;
use crate::follow::{Followed, Follower, GameSettings};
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

impl Objective {
    /// A kept plan for this board gives `follower` its drops.
    pub fn begin(
        plans: Arc<[Plan]>,
        follower: &mut Follower,
        told: &GameSettings,
        effects: &mut Effects,
    ) -> Objective {
        let mut objective = Objective::restore(plans, told.goal);
        objective.update_goal(follower, effects);
        match objective.guide.take_up(follower, told, objective.goal, None) {
            Ok(()) => effects.notify(Notice::PlanTakenUp),
            Err(misfit) => misfit.into_iter().for_each(|misfit| effects.notify(Notice::PlanNotUsed(misfit))),
        }
        let is_moot = told.goal.is_some() && objective.goal.is_none();
        objective.whole = (!is_moot).then(|| WholeGame::new(follower, objective.goal));
        objective
    }

    pub fn restore(plans: Arc<[Plan]>, goal: Option<Goal>) -> Objective {
        Objective { goal, guide: KeptPlanGuide::new(plans), whole: None, not_followed: None }
    }

    /// Finds again the kept plan that an earlier run, or another reading of the board, was on.
    pub fn find_plan(&mut self, follower: &mut Follower, told: &GameSettings) {
        if self.guide.moves().is_none() {
            let _none_is_no_news = self.guide.take_up(follower, told, self.goal, None);
        }
    }

    /// A new goal counts from this position. A game that was led through a kept plan, or is now played for
    /// something else, takes up the plan for its new settings if there is one.
    pub fn change_rules(
        &mut self,
        follower: &mut Follower,
        before: &GameSettings,
        told: &GameSettings,
        effects: &mut Effects,
    ) {
        self.not_followed = None;
        if before.goal != told.goal {
            (self.goal, self.whole) = (told.goal, None);
            self.update_goal(follower, effects);
        }
        let but_for_the_mode = RuleChoice { preset: told.rules.preset, ..before.rules };
        if self.guide.leave() || (before.goal, but_for_the_mode) != (told.goal, told.rules) {
            self.find_plan(follower, told);
        }
    }

    pub fn goal(&self) -> Option<Goal> {
        self.goal
    }

    /// Returns whether one of `plans` has been taken up.
    pub fn change_plans(
        &mut self,
        plans: Arc<[Plan]>,
        follower: &mut Follower,
        planner: &Planner,
        told: &GameSettings,
        effects: &mut Effects,
    ) -> bool {
        let exact = planner.hint().filter(|hint| hint.advice.exact);
        let in_hand = exact.map(|hint| Plan::while_legal(hint.position.clone(), &hint.advice.moves));
        let is_taken_up = self.guide.change_plans(plans, follower, told, self.goal, in_hand.as_ref());
        if is_taken_up {
            effects.notify(Notice::PlanTakenUp);
        }
        is_taken_up
    }

    /// Takes in a change of the board. `hint` is the one that was given before it.
    pub fn go_on(
        &mut self,
        before: &Follower,
        after: &mut Follower,
        followed: &Followed,
        hint: Option<&Arc<Hint>>,
        effects: &mut Effects,
    ) {
        if self.guide.go_on(before, after, followed, effects) {
            self.not_followed = hint.cloned();
        }
        self.whole.iter_mut().for_each(|whole| whole.go_on(before, after, followed));
        self.goal = self.goal.map(|goal| followed.turns.iter().fold(goal, Goal::after));
        self.update_goal(after, effects);
    }

    /// Returns whether what has now been read of the same board ends the kept plan.
    pub fn look_again(&mut self, follower: &mut Follower, effects: &mut Effects) -> bool {
        self.guide.look_again(follower, effects)
    }

    fn update_goal(&mut self, follower: &Follower, effects: &mut Effects) {
        self.goal = self.goal.map(|goal| goal.seeing(&follower.observation().board));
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
        self.look_again(follower, effects);
        if !self.guide.moves().is_some_and(|moves| planner.follow(moves, follower, self.goal, effects)) {
            planner.advise(follower, self.goal, settings, effects);
        }
        self.on_advice(planner, follower, settings, effects);
    }

    /// Takes a search's answer, and returns whether the advice for the present position has changed.
    pub fn answer(
        &mut self,
        planner: &mut Planner,
        (id, outcome): (SearchId, Result<Advice, SolveError>),
        follower: &Follower,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) -> bool {
        let goal = outcome.as_ref().ok().and_then(|advice| advice.goal);
        if !planner.answer(id, outcome, follower, settings, effects) {
            return false;
        }
        if goal.is_some_and(|goal| goal.proved && !goal.reached) {
            effects.notify(Notice::GoalOutOfReach);
            (self.goal, self.whole, self.not_followed) = (None, None, None);
            planner.advise(follower, None, settings, effects);
        }
        self.on_advice(planner, follower, settings, effects);
        true
    }

    fn on_advice(
        &mut self,
        planner: &mut Planner,
        follower: &Follower,
        settings: &AdvisorSettings,
        effects: &mut Effects,
    ) {
        if planner.hint().is_none() && follower.steps() > 0 {
            return;
        }
        if let Some(planned) = self.not_followed.take() {
            let slip = slip(&planned, planner.hint().map(Arc::as_ref), follower);
            planner.note_slip(slip);
            effects.notify(Notice::Slip(slip));
        }

        // A game that began blind has a poor opening, which a later game must not be led through. So it
        // is kept only after its first board has been searched with the cycle in hand.
        if let Some(whole) = self.whole.take_if(|whole| !whole.was_foreseen && follower.steps() == 0) {
            let first = whole.first_position(follower);
            first.into_iter().for_each(|first| planner.plan_again(first, whole.moves(), settings, effects));
        } else if let Some(whole) = self.whole.as_mut().filter(|whole| whole.was_foreseen)
            && let Some(hint) = planner.hint().filter(|hint| hint.advice.exact && !hint.is_kept)
            && let Some(plan) = whole.offer(follower, hint)
        {
            effects.save(Save::Plan(Box::new(plan)));
        }
    }
}

/// What it cost to leave the `planned` hint, now that the advice is `now` or the game is over.
fn slip(planned: &Hint, now: Option<&Hint>, follower: &Follower) -> Slip {
    if planned.position.goal().is_some() {
        let reaching = now.filter(|now| now.advice.goal.is_some_and(|goal| goal.reached));
        // The move that was made counts too.
        return Slip::Moves {
            planned: planned.advice.moves.len(),
            now: reaching.map(|now| now.advice.moves.len() + 1),
        };
    }
    Slip::Points { planned: planned.projected(), now: now.map_or(follower.score(), Hint::projected) }
}
