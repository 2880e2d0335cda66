//! The steps and the score, where the player has a say in them.

use super::Follower;
use crate::game::MAX_STEPS;

/// The steps and the score, and how far each is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub steps: u32,
    pub score: u64,
    pub score_is_estimate: bool,
    steps_are_sure: bool,
    counter_is_overruled: bool,
}

impl Count {
    /// What this would be had an earlier count not been changed from `before` to `after`.
    pub fn without(self, [before, after]: [Count; 2]) -> Count {
        Count {
            steps: (self.steps + before.steps).saturating_sub(after.steps).min(MAX_STEPS),
            score: (self.score + before.score).saturating_sub(after.score),
            score_is_estimate: self.score_is_estimate || before.score_is_estimate,
            ..before
        }
    }
}

impl Follower {
    pub fn count(&self) -> Count {
        Count {
            steps: self.steps,
            score: self.score(),
            score_is_estimate: self.estimates.remain(),
            steps_are_sure: self.steps_are_sure,
            counter_is_overruled: self.counter_is_overruled,
        }
    }

    /// Goes back to a count that this game has had.
    pub fn recount(&mut self, count: Count) {
        (self.steps, self.steps_are_sure) = (count.steps, count.steps_are_sure);
        self.counter_is_overruled = count.counter_is_overruled;
        self.take_counter(self.observation.counter);
        if (count.score, count.score_is_estimate) != (self.score(), self.estimates.remain()) {
            self.set_score(count.score);
            self.estimates.is_lasting = count.score_is_estimate;
        }
    }

    /// Takes the player's word for the steps. Against the counter, it holds until those steps are spent.
    pub fn tell_steps(&mut self, steps: u32) {
        self.set_steps(steps);
        self.counter_is_overruled = self.observation.counter.is_some_and(|counter| counter != steps);
    }

    /// What the counter shows, if the player's steps are used in its place.
    pub fn overruled_counter(&self) -> Option<u32> {
        self.observation.counter.filter(|&counter| self.counter_is_overruled && counter != self.steps)
    }

    /// Takes the player's word for the score. The moves so far are not scored again.
    pub fn set_score(&mut self, score: u64) {
        self.belief.worlds.iter_mut().for_each(|world| world.score = score);
        self.history.shortened = true;
        self.history.forget();
        self.estimates = Default::default();
    }

    pub(super) fn take_counter(&mut self, counter: Option<u32>) {
        if let Some(counter) = counter.filter(|_| !self.counter_is_overruled) {
            self.set_steps(counter);
        }
    }

    pub(super) fn spend(&mut self, steps: u32) {
        self.counter_is_overruled &= self.steps > 0;
        self.steps = self.steps.saturating_sub(steps);
    }

    pub(super) fn shift_score(&mut self, by: i64) {
        let worlds = self.belief.worlds.iter_mut().map(|world| &mut world.score);
        for score in worlds.chain(self.history.changes.iter_mut().map(|(_, score)| score)) {
            *score = score.saturating_add_signed(by);
        }
    }
}
