//! Looking one move further with the drops hidden.
//!
//! A board's best reply is chosen on queues of its own, and not on the one that led to the board,
//! so it cannot count on luck either.

use super::odds::Sampler;
use super::packed::{Action, Bits, Queue, State};
use super::task::Task;
use super::value::Evaluator;

/// The queues that replies are tried on: enough that a dozen boards in a row share none.
const QUEUES: u64 = 256;
/// They are numbered from here, apart from those of the first move.
const FIRST_QUEUE: u64 = 1 << 32;
/// Each round's samples, and the replies that go on. The first round uses the quick value.
const ROUNDS: [(usize, usize); 4] = [(2, 20), (3, 6), (6, 2), (10, 1)];
/// The clock is read after so many moves, since with few families one can cascade for long.
const MOVES_PER_LOOK: usize = 32;

pub(super) struct Replies<'a, B: Bits> {
    task: &'a Task<'a, B>,
    evaluator: &'a Evaluator<'a, B>,
    queues: Vec<Queue>,
}

impl<'a, B: Bits> Replies<'a, B> {
    pub fn new(task: &'a Task<'a, B>, evaluator: &'a Evaluator<'a, B>, sampler: &Sampler) -> Self {
        Replies {
            task,
            evaluator,
            queues: (0..QUEUES).map(|number| sampler.sample(FIRST_QUEUE + number)).collect(),
        }
    }

    /// By how much the best move from `state` beats the value's estimate, give or take a constant for
    /// each number of `steps`, which are at least one. `number` chooses the samples. `None` if the
    /// time ran out.
    pub fn correction(&self, state: &State<B>, steps: u32, number: u64) -> Option<f64> {
        let (engine, mut replies) = (&self.task.engine, Vec::new());
        engine.matching_swaps(state, &mut replies);
        engine.set_up_swaps(state, &mut replies);
        engine.paid_drags(state, &mut replies);
        let all_samples: usize = ROUNDS.iter().map(|&(samples, _)| samples).sum();
        let mut queues = self.queues.iter().cycle().skip(number as usize * all_samples % self.queues.len());
        let mut sums: Vec<(f32, Action)> = replies.iter().map(|&reply| (0.0, reply)).collect();
        let (mut results, mut values) = (Vec::new(), Vec::new());

        for (round, (samples, kept)) in ROUNDS.into_iter().enumerate() {
            let value = if round == 0 { Evaluator::quick_values } else { Evaluator::values };
            for queue in queues.by_ref().take(samples) {
                results.clear();
                values.clear();
                for batch in replies.chunks(MOVES_PER_LOOK) {
                    if self.task.clock.must_stop() {
                        return None;
                    }
                    engine.play_each(state, batch, queue, &mut results);
                }
                value(self.evaluator, &results, steps - 1, &mut values);
                for (((sum, _), result), value) in sums.iter_mut().zip(&results).zip(&values) {
                    *sum += (result.score - state.score) as f32 + value;
                }
            }
            self.task.clock.count(samples * replies.len());
            sums.sort_by(|a, b| b.0.total_cmp(&a.0));
            sums.truncate(kept);
            replies = sums.iter().map(|&(_, reply)| reply).collect();
            if round == 0 {
                // Quick values do not add up with full values.
                sums.iter_mut().for_each(|(sum, _)| *sum = 0.0);
            }
        }

        let free_points = if steps == 1 { engine.free_points(state) as f32 } else { 0.0 };
        let best = sums.first().map(|(sum, _)| sum / (all_samples - ROUNDS[0].0) as f32 + free_points);
        Some(best.map_or(0.0, |best| f64::from(best - self.evaluator.value(state, steps))))
    }
}
