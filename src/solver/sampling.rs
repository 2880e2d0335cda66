//! Choosing one move when the drops are not known.
//!
//! Each move is played on many sampled queues, the same ones for every move, and is worth the
//! average of its points and the value of the board that it leaves. That value is not shown the
//! rest of the queue, so nothing is planned on luck. The best few are then judged by the moves that
//! would follow them too, and by more of those the more time there is.

use std::sync::LazyLock;
use std::time::Duration;

use super::advice::ALTERNATIVES;
use super::odds::Sampler;
use super::packed::{Action, Batch, Bits, State};
use super::replies::{Replies, depth_for};
use super::task::{SearchResult, Task, known_drops};
use super::value::Evaluator;

/// With at most this many steps left, every legal move is tried.
const ENDING_STEPS: u32 = 3;
/// Halving stops at this many moves: the best and its alternatives.
const KEPT_TO_THE_END: usize = ALTERNATIVES + 1;
/// So many moves go on to have their replies looked at, once this share of the time is spent.
const KEPT_FOR_REPLIES: usize = 16;
const FIRST_SAMPLING_TIME: f32 = 0.15;
/// A move's averages hardly change after this many samples, so the search ends early.
const ENOUGH_SAMPLES: u64 = 1 << 12;
const ENOUGH_LOOKS: u64 = 1 << 11;
/// About how many moves the looks at replies play for each unit of a fixed width.
const MOVES_PER_WIDTH: u64 = 6000;
/// The value counts as this many looks at the replies that agreed with it, so that a few sway little.
const PRIOR_LOOKS: f64 = 6.0;
/// The clock is read after so many moves of the first sample, so that some are always tried.
const MOVES_PER_LOOK: usize = 16;
/// About how many moves a thread plays between looks at the clock.
const MOVES_PER_JOB: usize = 512;
/// The share of the time for deciding on free drags, if there are any.
const DRAG_TIME: f32 = 0.25;
/// How many samples the projected score is averaged over.
const PROJECTION_SAMPLES: u64 = 32;

#[derive(Clone, Copy)]
struct Candidate {
    action: Action,
    /// Whether it draws no unknown drop, so that one sample tells all.
    certain: bool,
    sum: f64,
    samples: u64,
    /// What the looks at its replies added, in all.
    corrections: f64,
    looks: u64,
}

impl Candidate {
    fn mean(&self) -> f64 {
        self.sum / self.samples as f64 + self.corrections / (self.looks as f64 + PRIOR_LOOKS)
    }
}

/// One run of halving.
#[derive(Clone, Copy)]
struct Halving {
    kept: usize,
    end: Duration,
    /// The first round's samples, in place of a time.
    width: Option<usize>,
    enough: u64,
}

struct Comparison<'a, B: Bits> {
    task: &'a Task<'a, B>,
    evaluator: Evaluator<'a, B>,
    sampler: Sampler,
    /// A move that is never dropped, since the caller asked about it.
    only: Option<Action>,
}

/// The best move, or else `only` with its estimate on the same scale.
pub(super) fn choose<B: Bits>(task: &Task<B>, only: Option<Action>) -> SearchResult {
    let Task { engine, root, position, clock, .. } = task;
    let steps = position.steps();
    // One move seldom draws a boardful; one that does goes on with another sample.
    let sampler = task.odds.sampler(engine, position.drops(), engine.size.area(), task.options.seed);
    let comparison = Comparison { task, evaluator: task.evaluator(None), sampler, only };
    let budget = clock.budget().unwrap_or_default();

    // 1. Find the best free drag, and the best move that costs a step. The likely moves come first in
    // case the time runs out.
    let (mut free, mut paid) = (Vec::new(), Vec::new());
    engine.free_drags(root, &mut free);
    engine.likely_moves(root, &mut paid);
    if steps <= ENDING_STEPS && engine.can_score(root) {
        let mut others = Vec::new();
        engine.paid_drags(root, &mut others);
        engine.all_swaps(root, &mut others);
        others.retain(|action| !paid.contains(action));
        paid.append(&mut others);
    }
    if let Some(only) = only {
        let actions = if engine.is_free(root, only) { &mut free } else { &mut paid };
        actions.retain(|&action| action != only);
        actions.insert(0, only);
    }
    let free = comparison.rank(&free, steps, budget.mul_f32(DRAG_TIME));
    let paid = comparison.rank(&paid, steps - 1, budget);

    // 2. Put both on one scale: the root's value is that of its best paid move. What is not dragged
    // before the last step is lost.
    let lost = if steps == 1 { engine.free_points(root) as f64 } else { 0.0 };
    let staying = f64::from(comparison.evaluator.value(root, steps)) - lost;
    let shift = paid.first().map_or(0.0, |best| staying - best.mean());
    let mut ranking: Vec<(Action, f64)> = free.iter().map(|drag| (drag.action, drag.mean())).collect();
    ranking.extend(paid.iter().map(|candidate| (candidate.action, candidate.mean() + shift)));
    ranking.sort_by(|a, b| b.1.total_cmp(&a.1));

    // 3. Project the final score.
    let Some(&(best, its_value)) = ranking.first() else {
        return SearchResult { actions: Vec::new(), gain: 0, first_moves: Vec::new() };
    };
    let gain = comparison.projection(best, steps - u32::from(!engine.is_free(root, best)));
    let first_moves =
        ranking.iter().map(|&(action, value)| (action, (gain - (its_value - value)).round() as u64));
    if let Some((only, gain)) = first_moves.clone().find(|&(action, _)| Some(action) == only) {
        return SearchResult { actions: vec![only], gain, first_moves: Vec::new() };
    }
    SearchResult { actions: vec![best], gain: gain.round() as u64, first_moves: first_moves.collect() }
}

impl<B: Bits> Comparison<'_, B> {
    /// The best few of `actions`, which leave `steps`, best first, by `end`.
    fn rank(&self, actions: &[Action], steps: u32, end: Duration) -> Vec<Candidate> {
        let Task { clock, techniques, options, .. } = self.task;
        let mut candidates = self.enter(actions, steps);
        let first_sampling = |kept, end| Halving { kept, end, width: options.width, enough: ENOUGH_SAMPLES };
        let sample =
            |candidates: &mut [Candidate], done, most| self.sample(candidates, steps, done + 1, most);
        if !techniques.replies || steps == 0 || candidates.is_empty() {
            self.halve(&mut candidates, first_sampling(KEPT_TO_THE_END, end), sample);
            return candidates;
        }
        let (began, simulated) = (clock.elapsed(), clock.simulated());
        let first_end = began + end.saturating_sub(began).mul_f32(FIRST_SAMPLING_TIME);
        self.halve(&mut candidates, first_sampling(KEPT_FOR_REPLIES, first_end), sample);

        let (now, simulated) = (clock.elapsed(), clock.simulated() - simulated);
        let depth = depth_for(match options.width {
            Some(width) => (width as u64).saturating_mul(MOVES_PER_WIDTH),
            None => (simulated as f64 * end.saturating_sub(now).div_duration_f64(now - began)) as u64,
        });
        let replies = LazyLock::new(|| Replies::new(self.task, &self.evaluator, &self.sampler, depth));
        let width = options.width.map(|width| width.div_ceil(2 * depth as usize));
        let with_replies = Halving { kept: KEPT_TO_THE_END, end, width, enough: ENOUGH_LOOKS };
        self.halve(&mut candidates, with_replies, |candidates, done, most| {
            self.look(&replies, candidates, steps, done, most)
        });
        candidates
    }

    /// Successive halving. `more` is given the candidates, the samples so far and the most to add; it returns
    /// how many it added.
    fn halve(
        &self,
        candidates: &mut Vec<Candidate>,
        halving: Halving,
        more: impl Fn(&mut [Candidate], u64, u64) -> u64,
    ) {
        let clock = &self.task.clock;
        let rounds = candidates.len().div_ceil(halving.kept).next_power_of_two().ilog2() + 1;
        let mut done = 0;
        for round in 0..rounds {
            let now = clock.elapsed();
            let round_end = now + halving.end.saturating_sub(now) / (rounds - round);
            let target = match halving.width {
                Some(width) => done + ((width as u64).min(halving.enough) << round),
                None => halving.enough >> (rounds - 1 - round),
            };
            while done < target
                && !clock.must_stop()
                && (halving.width.is_some() || clock.elapsed() < round_end)
            {
                match more(candidates, done, target - done) {
                    0 => break,
                    added => done += added,
                }
            }
            candidates.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
            // An average of a few samples says too little to drop a move for.
            if done >= KEPT_TO_THE_END as u64 {
                self.truncate(candidates, candidates.len().div_ceil(2).max(halving.kept));
            }
            clock.report((round + 1) as f32 / rounds as f32);
        }
        self.truncate(candidates, halving.kept);
    }

    fn truncate(&self, candidates: &mut Vec<Candidate>, kept: usize) {
        let mut places = 0..;
        candidates.retain(|candidate| places.next() < Some(kept) || Some(candidate.action) == self.only);
    }

    /// Looks at the candidates' replies on up to `most` more samples, from number `first`. Returns how many.
    fn look(
        &self,
        replies: &Replies<B>,
        candidates: &mut [Candidate],
        steps: u32,
        first: u64,
        most: u64,
    ) -> u64 {
        let Task { engine, root, position, workers, .. } = self.task;
        let look = |job: usize| {
            let number = first + job as u64;
            let queue = self.sampler.sample(number);
            let after = |candidate: &Candidate| {
                let mut state = *root;
                engine.play(&mut state, candidate.action, &queue);
                state
            };
            // A free drag is weighed against not making it, whose replies may gain as well.
            let staying = (steps == position.steps()).then_some(*root);
            let states: Vec<State<B>> = candidates.iter().map(after).chain(staying).collect();
            let corrections = replies.corrections(&states, steps, number)?;
            let staying = corrections.get(candidates.len()).copied().unwrap_or(0.0);
            Some(corrections.iter().map(|correction| correction - staying).collect())
        };
        let looks: Vec<Vec<f64>> =
            workers.map(workers.count().min(most as usize), look).into_iter().flatten().collect();
        for corrections in &looks {
            for (candidate, correction) in candidates.iter_mut().zip(corrections) {
                candidate.corrections += correction;
                candidate.looks += 1;
            }
        }
        looks.len() as u64
    }

    /// Plays each action on the first sample. Of the certain ones, only the best few go on.
    fn enter(&self, actions: &[Action], steps: u32) -> Vec<Candidate> {
        let (task, queue, known) = (self.task, self.sampler.sample(0), known_drops(self.task.position));
        let (mut candidates, mut states, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for &action in actions {
            if candidates.len() % MOVES_PER_LOOK == MOVES_PER_LOOK - 1 && task.clock.must_stop() {
                break;
            }
            let mut state = task.root;
            let certain = task.engine.play(&mut state, action, &queue) as usize <= known;
            candidates.push(Candidate {
                action,
                certain,
                sum: state.score as f64,
                samples: 1,
                corrections: 0.0,
                looks: 0,
            });
            states.push(state);
        }
        self.evaluator.values(&states, steps, &mut values);
        candidates.iter_mut().zip(values).for_each(|(candidate, value)| candidate.sum += f64::from(value));
        task.clock.count(candidates.len());
        candidates.sort_by(|a, b| b.sum.total_cmp(&a.sum));
        let mut certain = 0;
        candidates.retain(|candidate| {
            certain += usize::from(candidate.certain);
            !candidate.certain || certain <= KEPT_FOR_REPLIES || Some(candidate.action) == self.only
        });
        candidates
    }

    /// Plays the candidates on up to `most` more samples, from number `first`. Returns how many.
    fn sample(&self, candidates: &mut [Candidate], steps: u32, first: u64, most: u64) -> u64 {
        let task = self.task;
        let open: Vec<Action> = candidates
            .iter()
            .filter(|candidate| !candidate.certain)
            .map(|candidate| candidate.action)
            .collect();
        if open.is_empty() {
            return 0;
        }
        let per_job = (MOVES_PER_JOB / open.len()).max(1) as u64;
        let count = most.min(per_job * task.workers.count() as u64);
        let sums = task.workers.map(count.div_ceil(per_job) as usize, |job| {
            let numbers = first + job as u64 * per_job..first + count.min((job as u64 + 1) * per_job);
            let samples = self.sampler.samples(numbers.clone());
            let (mut batch, mut sums, mut values) =
                (Batch::new(&task.engine, &samples.queue), vec![0.0; open.len()], Vec::new());
            numbers.zip(0..).for_each(|(_, index)| batch.add(&samples.drawing(&task.root, index), &open));
            self.evaluator.values(batch.results(), steps, &mut values);
            for ((state, value), index) in batch.results().iter().zip(values).zip((0..open.len()).cycle()) {
                sums[index] += state.score as f64 + f64::from(value);
            }
            sums
        });
        for (index, candidate) in candidates.iter_mut().filter(|candidate| !candidate.certain).enumerate() {
            // Job after job, so that the sum does not depend on how many ran at once.
            candidate.sum = sums.iter().fold(candidate.sum, |sum, job| sum + job[index]);
            candidate.samples += count;
        }
        task.clock.count(open.len() * count as usize);
        count
    }

    /// The points to expect from `action` and the rest of the game.
    fn projection(&self, action: Action, steps: u32) -> f64 {
        let after = |number| {
            let mut state = self.task.root;
            self.task.engine.play(&mut state, action, &self.sampler.sample(number));
            state.score as f64 + f64::from(self.evaluator.projection(&state, steps))
        };
        (0..PROJECTION_SAMPLES).map(after).sum::<f64>() / PROJECTION_SAMPLES as f64
    }
}
