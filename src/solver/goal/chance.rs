//! The best chance of reaching a goal with the drops hidden.
//!
//! Each likely first move is followed to the end of the game on sampled drops, by a player who sees
//! none of them until they land and always makes the move that seems nearest to the goal. The worse
//! half of the moves is dropped after each round. That player is no match for a search at every move,
//! so in a game of several moves the chance is on the low side.

use std::time::Duration;

use super::tracker::{Node, Tracker};
use crate::game::MAX_PLAN_MOVES;
use crate::solver::advice::Chance;
use crate::solver::odds::Sampler;
use crate::solver::packed::{Action, Bits, Queue};

/// The samples on which every legal move is first ranked by the board that it leaves.
const RANKING_SAMPLES: u64 = 16;
/// The moves that go on from there. With so few steps that whole games are cheap, more do.
const CANDIDATES: usize = 12;
const CANDIDATES_NEAR_THE_END: usize = 96;
const FEW_STEPS: u16 = 3;
/// After this many games a chance is known to about half a point, so the search ends early.
const ENOUGH_GAMES: u32 = 1 << 13;
/// Fewer games than this say less of a move than its first ranking does.
const FEWEST_GAMES: u32 = 8;
/// The share of the time for choosing. The rest measures the choice on fresh samples, since those that
/// chose it overrate it.
const CHOOSING_TIME: f32 = 0.8;
/// The samples of one batch, whatever the threads, so that the answer does not depend on them.
const SAMPLES_PER_BATCH: u32 = 8;
/// More drops than a step usually draws, so that a game seldom comes round to its queue's start.
const DROPS_PER_STEP: usize = 12;

/// A first move, or a whole plan that is followed for as long as its tiles are where it expects them.
#[derive(Clone, Default)]
pub(super) struct Candidate {
    pub actions: Vec<Action>,
    pub chance: Chance,
    /// Sums over the games: the moves of those that succeeded, the nearness of those that failed, the points.
    moves: u64,
    nearness: f64,
    points: u64,
}

impl Candidate {
    fn new(actions: Vec<Action>) -> Candidate {
        Candidate { actions, ..Candidate::default() }
    }

    pub fn mean_points(&self) -> u64 {
        self.points / u64::from(self.chance.games.max(1))
    }
}

struct Sampled<'a, B: Bits> {
    tracker: &'a Tracker<'a, B>,
    sampler: Sampler,
    /// The number of the next sample.
    next_sample: u64,
}

/// The best of `plans` and of the legal moves, or of those that start with `only`. `None` if there is
/// no move.
pub(super) fn best<B: Bits>(
    tracker: &Tracker<B>,
    plans: Vec<Vec<Action>>,
    only: Option<Action>,
) -> Option<Candidate> {
    let task = tracker.task;
    let (drops, steps) = (task.position.drops(), usize::from(tracker.root.steps));
    let length = drops.listed().count() + 2 * task.engine.size.area() + DROPS_PER_STEP * steps;
    let sampler = task.odds.sampler(&task.engine, drops, length, task.options.seed);
    let mut sampled = Sampled { tracker, sampler, next_sample: 0 };
    let firsts = only.map_or_else(|| sampled.likely_first_moves(), |only| vec![only]);
    let all = plans.into_iter().chain(firsts.into_iter().map(|first| vec![first]));
    let mut candidates: Vec<Candidate> = all.map(Candidate::new).collect();

    let (began, budget) = (task.clock.elapsed(), task.clock.budget());
    let after = |share: f32| budget.map(|budget| began + budget.saturating_sub(began).mul_f32(share));
    let enough = task.options.width.map_or(ENOUGH_GAMES, |width| ENOUGH_GAMES.min(width as u32));
    let rounds = candidates.len().next_power_of_two().ilog2();
    for round in 1..=rounds {
        let games = (enough >> (rounds - round)).max(FEWEST_GAMES);
        sampled.play(&mut candidates, games, after(CHOOSING_TIME * round as f32 / rounds as f32));
        if candidates[0].chance.games >= FEWEST_GAMES {
            let merit = |it: &Candidate| (it.chance.successes, std::cmp::Reverse(it.moves));
            candidates.sort_by(|a, b| merit(b).cmp(&merit(a)).then(b.nearness.total_cmp(&a.nearness)));
        }
        candidates.truncate(candidates.len().div_ceil(2));
        task.clock.report(round as f32 / rounds as f32);
    }
    let chosen = candidates.pop()?;
    let mut fresh = [Candidate::new(chosen.actions.clone())];
    sampled.play(&mut fresh, enough.max(FEWEST_GAMES), budget);
    let [fresh] = fresh;
    Some(if fresh.chance.games >= FEWEST_GAMES.min(chosen.chance.games) { fresh } else { chosen })
}

impl<B: Bits> Sampled<'_, B> {
    fn likely_first_moves(&mut self) -> Vec<Action> {
        let (tracker, root) = (self.tracker, self.tracker.root);
        let mut actions = Vec::new();
        tracker.all_moves(&root, &mut actions);
        let mut sums: Vec<(Action, u32, f32)> = actions.into_iter().map(|action| (action, 0, 0.0)).collect();
        for number in
            (0..RANKING_SAMPLES).take_while(|&number| number == 0 || !tracker.task.clock.must_stop())
        {
            let queue = self.sampler.sample(number);
            for (action, successes, nearness) in &mut sums {
                let (child, _) = tracker.play(&root, *action, &queue);
                *successes += u32::from(child.is_reached());
                *nearness += tracker.nearness(&child);
            }
            tracker.task.clock.count(sums.len());
        }
        self.next_sample = RANKING_SAMPLES;
        sums.sort_by(|a, b| b.1.cmp(&a.1).then(b.2.total_cmp(&a.2)));
        // On the last step only a move that takes tiles can succeed, however little it seems to do.
        let mut taking = Vec::new();
        tracker.taking_moves(&root, &mut taking);
        if root.steps == 1 && !taking.is_empty() {
            sums.retain(|(action, ..)| taking.contains(action));
        }
        let count = if root.steps <= FEW_STEPS { CANDIDATES_NEAR_THE_END } else { CANDIDATES };
        sums.into_iter().take(count).map(|(action, ..)| action).collect()
    }

    /// Plays all candidates on the same samples, until each has had `games` or it is `end`.
    fn play(&mut self, candidates: &mut [Candidate], games: u32, end: Option<Duration>) {
        let task = self.tracker.task;
        let has_time = || !task.clock.must_stop() && end.is_none_or(|end| task.clock.elapsed() < end);
        while candidates[0].chance.games < games && has_time() {
            let on_sample = |job: usize| {
                let queue = self.sampler.sample(self.next_sample + job as u64);
                candidates.iter().map(|it| self.game(&it.actions, &queue)).collect::<Option<Vec<_>>>()
            };
            for ends in task.workers.map(SAMPLES_PER_BATCH as usize, on_sample).into_iter().flatten() {
                for (candidate, (end, moves)) in candidates.iter_mut().zip(ends) {
                    candidate.chance.games += 1;
                    candidate.points += end.state.score;
                    if end.is_reached() {
                        candidate.chance.successes += 1;
                        candidate.moves += moves as u64;
                    } else {
                        candidate.nearness += f64::from(self.tracker.nearness(&end));
                    }
                }
            }
            self.next_sample += u64::from(SAMPLES_PER_BATCH);
        }
    }

    /// How a game that starts with `planned` ends, and after how many moves. `None` if the time ran out.
    fn game(&self, mut planned: &[Action], queue: &Queue) -> Option<(Node<B>, usize)> {
        let (tracker, task) = (self.tracker, self.tracker.task);
        let (mut node, mut expected, mut dropped) = (tracker.root, tracker.root, 0);
        let mut actions = Vec::new();
        for moves in 0..MAX_PLAN_MOVES {
            if node.is_reached() || node.steps == 0 {
                return Some((node, moves));
            }
            let is_as_expected = |action: &&Action| {
                let (a, b) = action.cells();
                [a, b.unwrap_or(a)].iter().all(|&cell| node.state.code(cell) == expected.state.code(cell))
            };
            let action = if let Some(&action) = planned.first().filter(is_as_expected) {
                planned = &planned[1..];
                expected = tracker.play(&expected, action, &task.queue).0;
                action
            } else if task.clock.must_stop() {
                return None;
            } else {
                planned = &[];
                let Some(action) = self.choose(node, dropped, queue, &mut actions) else { break };
                action
            };
            let (next, drawn) = tracker.play(&node, action, queue);
            (node, dropped) = (next, dropped + drawn as usize);
        }
        Some((node, MAX_PLAN_MOVES))
    }

    /// The move of a player who has seen `dropped` tiles of `queue` come in.
    fn choose(
        &self,
        mut node: Node<B>,
        dropped: usize,
        queue: &Queue,
        actions: &mut Vec<Action>,
    ) -> Option<Action> {
        let (tracker, task) = (self.tracker, self.tracker.task);
        let known = match task.position.drops().cycle() {
            Some(cycle) if dropped >= cycle => queue,
            Some(_) => &task.queue,
            None => {
                node.state.next_drop = dropped.min(task.position.drops().listed().count()) as u32;
                &task.queue
            }
        };
        actions.clear();
        tracker.likely_moves(&node, actions);
        task.clock.count(actions.len());
        let nearness = |&action: &Action| {
            let (child, _) = tracker.play(&node, action, known);
            (if child.is_reached() { f32::MAX } else { tracker.nearness(&child) }, action)
        };
        actions.iter().map(nearness).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, action)| action)
    }
}
