//! Self-play with the drops hidden: several games from one deal, in step.

use fastrand::Rng;

use super::examples::engine_for;
use super::learner::Lesson;
use crate::game::{Drops, Position, Tile};
use crate::solver::odds::Odds;
use crate::solver::packed::{Action, Batch, Bits, Engine, State};
use crate::solver::value::{Evaluator, Model, ValueLevel};

const GAMES: usize = 16;
/// A sampled queue is a place in one long stream of drops.
const STREAM: u32 = 1 << 12;
/// Each round of choosing a move: its samples, and the moves that go on.
const ROUNDS: [(usize, usize); 4] = [(1, 40), (2, 12), (6, 4), (16, 1)];
/// The chosen move is valued on samples of its own, since those that chose it overrate it.
const FRESH_SAMPLES: usize = 32;
/// How much of the next board's error is passed back to this one, as in TD(λ).
const CARRY: f32 = 0.7;

/// A cycle stands for uneven odds.
fn observed(position: &Position) -> Vec<(Tile, u32)> {
    let cycle = position.drops().listed().flatten().filter(|_| position.drops().cycle().is_some());
    cycle.map(|tile| (tile, 10)).collect()
}

/// For each step, a lesson for the value net and one for the projection net.
pub(super) fn play<B: Bits>(position: &Position, model: &Model, rng: &mut Rng) -> (Vec<Lesson>, Vec<Lesson>) {
    let (engine, _) = engine_for::<B>(position);
    let odds = Odds::new(position, &observed(position));
    let stream = odds.sampler(&engine, &Drops::default(), STREAM as usize, rng.u64(..)).sample(0);
    let evaluator = Evaluator::new(&engine, model, odds.shares(&Drops::default()), None, ValueLevel::Layout);
    let mut player =
        Player { engine: &engine, batch: Batch::new(&engine, &stream), evaluator: &evaluator, rng };
    let mut games = [engine.pack(position.board()); GAMES];
    let mut history = Vec::new();

    for steps in (1..=position.steps()).rev() {
        let (before, mut taught, mut worths) = (games, games, [0.0; GAMES]);
        for ((state, taught), worth) in games.iter_mut().zip(&mut taught).zip(&mut worths) {
            // Both sides of a free drag are taught, or the net could not tell when to make one.
            *taught = if player.rng.bool() { *state } else { player.after_drags(*state, steps, false) };
            let Some(action) = player.choose(taught, steps - 1) else { return Default::default() };
            let free_points = if steps == 1 { engine.free_points(taught) as f32 } else { 0.0 };
            *worth = player.appraise(taught, action, steps - 1) + free_points;

            let ready = player.after_drags(*taught, steps, steps == 1);
            let action = if ready == *taught { Some(action) } else { player.choose(&ready, steps - 1) };
            let Some(action) = action else { return Default::default() };
            *state = player.sample(&ready, &[action], 1)[0];
        }
        history.push((steps, before, taught, worths));
    }

    let (mut carried, mut lessons) = ([0.0; GAMES], (Vec::new(), Vec::new()));
    for (steps, before, taught, worths) in history.into_iter().rev() {
        let (mut values, mut targets) = (Vec::new(), [0.0; GAMES]);
        evaluator.values(&taught, steps, &mut values);
        for game in 0..GAMES {
            targets[game] = evaluator.correction(&taught[game], steps, worths[game] + carried[game]);
            carried[game] = CARRY * (carried[game] + worths[game] - values[game]);
        }
        lessons.0.push(evaluator.lesson(&taught, steps, &targets));
        let rate = |(state, end): (&State<B>, &State<B>)| {
            evaluator.merging_rate(state, steps, (end.score - state.score) as f32)
        };
        lessons.1.push(evaluator.lesson(
            &before,
            steps,
            &before.iter().zip(&games).map(rate).collect::<Vec<_>>(),
        ));
    }
    lessons
}

struct Player<'a, B: Bits> {
    engine: &'a Engine<B>,
    batch: Batch<'a, B>,
    evaluator: &'a Evaluator<'a, B>,
    rng: &'a mut Rng,
}

impl<B: Bits> Player<'_, B> {
    /// What all of `actions` make of `state`, on one sample after another.
    fn sample(&mut self, state: &State<B>, actions: &[Action], samples: usize) -> &[State<B>] {
        self.batch.clear();
        for _ in 0..samples {
            self.batch.add(&state.drawing_from(self.rng.u32(..STREAM)), actions);
        }
        self.batch.results()
    }

    /// The mean of each action's points and of the value that it leaves.
    fn means(
        &mut self,
        state: &State<B>,
        actions: &[Action],
        samples: usize,
        steps: u32,
        quick: bool,
    ) -> Vec<f32> {
        let (evaluator, mut values, mut means) = (self.evaluator, Vec::new(), vec![0.0; actions.len()]);
        let results = self.sample(state, actions, samples);
        (if quick { Evaluator::quick_values } else { Evaluator::values })(
            evaluator,
            results,
            steps,
            &mut values,
        );
        for ((result, value), index) in results.iter().zip(values).zip((0..actions.len()).cycle()) {
            means[index] += ((result.score - state.score) as f32 + value) / samples as f32;
        }
        means
    }

    /// The best move that costs a step, leaving `steps`.
    fn choose(&mut self, state: &State<B>, steps: u32) -> Option<Action> {
        let mut actions = Vec::new();
        self.engine.likely_moves(state, &mut actions);
        let mut sums: Vec<(f32, Action)> = actions.iter().map(|&action| (0.0, action)).collect();
        for (round, (samples, kept)) in ROUNDS.into_iter().enumerate() {
            for ((sum, _), mean) in
                sums.iter_mut().zip(self.means(state, &actions, samples, steps, round == 0))
            {
                *sum += mean * samples as f32;
            }
            sums.sort_by(|a, b| b.0.total_cmp(&a.0));
            sums.truncate(kept);
            if round == 0 {
                // Quick values do not add up with full values.
                sums.iter_mut().for_each(|(sum, _)| *sum = 0.0);
            }
            actions = sums.iter().map(|&(_, action)| action).collect();
        }
        actions.first().copied()
    }

    /// The mean worth of `action`, and of the free drags that would follow it.
    fn appraise(&mut self, state: &State<B>, action: Action, steps: u32) -> f32 {
        /// Drags seldom change much, so they are tried on only so many of the samples.
        const DRAGGED: usize = 3;
        let mut gain = 0.0;
        for next in self.sample(state, &[action], DRAGGED).to_vec() {
            gain += self.best_drag(&next, steps).map_or(0.0, |(_, drag)| {
                self.means(&next, &[drag], 4, steps, false)[0] - self.evaluator.value(&next, steps)
            });
        }
        self.means(state, &[action], FRESH_SAMPLES, steps, false)[0] + gain / DRAGGED as f32
    }

    /// The free drag that looks best, if it looks better than waiting.
    fn best_drag(&mut self, state: &State<B>, steps: u32) -> Option<(f32, Action)> {
        const SAMPLES: usize = 4;
        let mut drags = Vec::new();
        self.engine.free_drags(state, &mut drags);
        if steps == 0 || drags.is_empty() {
            return None;
        }
        let worths = self.means(state, &drags, SAMPLES, steps, false).into_iter().zip(drags);
        worths
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|&(worth, _)| worth > self.evaluator.value(state, steps))
    }

    /// `state` after the free drags that look better than waiting, or after `all` of them.
    fn after_drags(&mut self, mut state: State<B>, steps: u32, all: bool) -> State<B> {
        loop {
            let any = self.engine.free_tiles(&state).cells().next().filter(|_| all).map(Action::drag);
            let Some(drag) = self.best_drag(&state, steps).map(|(_, drag)| drag).or(any) else {
                return state;
            };
            state = self.sample(&state, &[drag], 1)[0];
        }
    }
}
