//! Looking further ahead with the drops hidden.
//!
//! A board's best reply is chosen on queues of its own, and not on the one that led to the board,
//! so it cannot count on luck either.

use super::odds::{Sampler, Samples};
use super::packed::{Action, Batch, Bits, State};
use super::task::Task;
use super::value::Evaluator;

/// The queues that replies are tried on: enough that a dozen boards in a row share none.
const QUEUES: u64 = 256;
/// They are numbered from here, apart from those of the first move.
const FIRST_QUEUE: u64 = 1 << 32;
/// Each look starts this many queues after the last: more than a move uses, and no factor of them all.
const STRIDE: u64 = 37;
/// Each round's samples, and the replies that go on. The first round uses the quick value.
const ROUNDS: [(u64, usize); 4] = [(2, 20), (3, 6), (6, 2), (10, 1)];

/// Each move counts this much of the one before it: a later one tells less, and is as noisy.
const FADING: f64 = 0.85;

/// How many moves to look ahead, given the time to simulate `moves`. Four times the work pays for one more.
pub(super) fn depth_for(moves: u64) -> u32 {
    const LEAST_WORK: u64 = 20_000;
    const DEEPEST: u32 = 6;
    (1 + (moves / LEAST_WORK).max(1).ilog(4)).min(DEEPEST)
}

pub(super) struct Replies<'a, B: Bits> {
    task: &'a Task<'a, B>,
    evaluator: &'a Evaluator<'a, B>,
    samples: Samples,
    /// How many moves in a row are looked at.
    depth: u32,
}

/// A board's replies that are still in the running, each with the sum of its worths so far.
type Running = Vec<(f32, Action)>;

impl<'a, B: Bits> Replies<'a, B> {
    pub fn new(
        task: &'a Task<'a, B>,
        evaluator: &'a Evaluator<'a, B>,
        sampler: &Sampler,
        depth: u32,
    ) -> Self {
        Replies { task, evaluator, samples: sampler.samples(FIRST_QUEUE..FIRST_QUEUE + QUEUES), depth }
    }

    /// For each of `states`, by how much its next best moves beat the value's estimates, give or
    /// take a constant for each number of `steps`. `number` chooses the samples. `None` if the time ran out.
    pub fn corrections(&self, states: &[State<B>], steps: u32, number: u64) -> Option<Vec<f64>> {
        let (engine, mut batch) = (&self.task.engine, Batch::new(&self.task.engine, &self.samples.queue));
        let (mut states, mut corrections) = (states.to_vec(), vec![0.0; states.len()]);
        let mut queues = (number * STRIDE..).map(|number| number % QUEUES);
        let mut weight = 1.0;
        for steps in (1..=steps).rev().take(self.depth as usize) {
            let best = self.best_replies(&mut batch, &states, steps, &mut queues)?;
            let (mut values, queue) = (Vec::new(), queues.next()?);
            self.evaluator.values(&states, steps, &mut values);
            for (((state, correction), best), value) in
                states.iter_mut().zip(&mut corrections).zip(best).zip(values)
            {
                let Some((worth, reply)) = best else { continue };
                let free_points = if steps == 1 { engine.free_points(state) as f32 } else { 0.0 };
                *correction += weight * f64::from(worth + free_points - value);
                *state = self.samples.drawing(state, queue);
                engine.play(state, reply, &self.samples.queue);
            }
            weight *= FADING;
        }
        Some(corrections)
    }

    /// Each state's best move that costs a step, with its points and the value that it leaves.
    fn best_replies(
        &self,
        batch: &mut Batch<B>,
        states: &[State<B>],
        steps: u32,
        queues: &mut impl Iterator<Item = u64>,
    ) -> Option<Vec<Option<(f32, Action)>>> {
        let mut running: Vec<Running> = states.iter().map(|state| self.likely_replies(state)).collect();
        let (mut actions, mut values) = (Vec::new(), Vec::new());
        for (round, (samples, kept)) in ROUNDS.into_iter().enumerate() {
            let queues: Vec<u64> = queues.take(samples as usize).collect();
            batch.clear();
            for (state, replies) in states.iter().zip(&running) {
                if self.task.clock.must_stop() {
                    return None;
                }
                actions.clear();
                actions.extend(replies.iter().map(|&(_, reply)| reply));
                queues.iter().for_each(|&queue| batch.add(&self.samples.drawing(state, queue), &actions));
            }
            let results = batch.results();
            self.task.clock.count(results.len());
            values.clear();
            let value = if round == 0 { Evaluator::quick_values } else { Evaluator::values };
            value(self.evaluator, results, steps - 1, &mut values);

            let mut outcomes = results.iter().zip(&values);
            for (state, replies) in states.iter().zip(&mut running) {
                for _ in 0..samples {
                    for ((sum, _), (result, value)) in replies.iter_mut().zip(&mut outcomes) {
                        *sum += (result.score - state.score) as f32 + value;
                    }
                }
                replies.sort_by(|a, b| b.0.total_cmp(&a.0));
                replies.truncate(kept);
                if round == 0 {
                    // Quick values do not add up with full values.
                    replies.iter_mut().for_each(|(sum, _)| *sum = 0.0);
                }
            }
        }
        let samples: u64 = ROUNDS[1..].iter().map(|&(samples, _)| samples).sum();
        Some(
            running
                .iter()
                .map(|replies| replies.first().map(|&(sum, reply)| (sum / samples as f32, reply)))
                .collect(),
        )
    }

    fn likely_replies(&self, state: &State<B>) -> Running {
        let mut replies = Vec::new();
        self.task.engine.likely_moves(state, &mut replies);
        replies.into_iter().map(|reply| (0.0, reply)).collect()
    }
}
