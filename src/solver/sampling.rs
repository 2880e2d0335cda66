//! Choosing one move when the drops are not known.
//!
//! Each move is played on many sampled queues, the same ones for every move, and is worth the
//! average of its points and the value of the board that it leaves. That value is not shown the
//! rest of the queue, so nothing is planned on luck. The best few are then judged by their replies too.

use std::sync::LazyLock;
use std::time::Duration;

use super::foresight::Foresight;
use super::odds::Sampler;
use super::packed::{Action, Bits};
use super::value::Judge;
use super::{ALTERNATIVES, Finding, Task};

/// Halving stops at this many moves: the best and its alternatives.
const FINALISTS: usize = ALTERNATIVES + 1;
/// So many moves go on to have their replies looked at, once this share of the time is spent.
const SEMIFINALISTS: usize = 16;
const HEATS_TIME: f32 = 0.25;
/// A move's averages hardly change after this many samples, so the search ends early.
const ENOUGH_SAMPLES: u64 = 1 << 13;
const ENOUGH_LOOKS: u64 = 1 << 11;
/// The value counts as this many looks at the replies that agreed with it, so that a few sway little.
const PRIOR_LOOKS: f64 = 6.0;
/// The outlook is fitted on games without foresight, which adds this share to the points earned.
const FORESIGHT_GAIN: f64 = 0.16;
/// About how many moves a thread plays between looks at the clock.
const MOVES_PER_JOB: usize = 512;
/// The share of the time for deciding on free drags, if there are any.
const DRAG_TIME: f32 = 0.25;
/// How many samples the projected score is averaged over.
const OUTLOOK_SAMPLES: u64 = 32;

#[derive(Clone, Copy)]
struct Entrant {
    action: Action,
    /// Whether it draws no unknown drop, so that one sample tells all.
    certain: bool,
    sum: f64,
    samples: u64,
    /// What the looks at its replies added, in all.
    surprises: f64,
    looks: u64,
}

impl Entrant {
    fn mean(&self) -> f64 {
        self.sum / self.samples as f64 + self.surprises / (self.looks as f64 + PRIOR_LOOKS)
    }
}

/// One run of halving.
#[derive(Clone, Copy)]
struct Stage {
    kept: usize,
    end: Duration,
    /// The first round's samples, in place of a time.
    width: Option<usize>,
    enough: u64,
}

struct Contest<'a, B> {
    task: &'a Task<'a, B>,
    judge: Judge<'a, B>,
    sampler: Sampler,
}

pub(super) fn choose<B: Bits>(task: &Task<B>) -> Finding {
    let Task { engine, root, position, clock, .. } = task;
    let steps = position.steps();
    // One move seldom draws two boardfuls; one that does meets the same drops again.
    let sampler = task.odds.sampler(engine, position.drops(), 2 * engine.size.area(), task.options.seed);
    let contest = Contest { task, judge: task.judge(None), sampler };
    let budget = clock.budget().unwrap_or_default();

    // 1. Find the best free drag, and the best move that costs a step. Matching swaps come first in
    // case the time runs out.
    let (mut free, mut paid, mut idle) = (Vec::new(), Vec::new(), Vec::new());
    engine.free_drags(root, &mut free);
    engine.matching_swaps(root, &mut paid);
    if task.techniques.set_ups || paid.is_empty() {
        let mut matching = paid.clone();
        matching.sort();
        engine.all_swaps(root, &mut idle);
        idle.retain(|swap| matching.binary_search(swap).is_err());
    }
    if task.techniques.paid_drags || paid.is_empty() {
        engine.paid_drags(root, &mut paid);
    }
    paid.append(&mut idle);
    let free = contest.rank(&free, steps, budget.mul_f32(DRAG_TIME));
    let paid = contest.rank(&paid, steps - 1, budget);

    // 2. Put both on one scale: the root's value is that of its best paid move. What is not dragged
    // before the last step is lost.
    let lost = if steps == 1 { engine.cash(root) as f64 } else { 0.0 };
    let staying = f64::from(contest.judge.value(root, steps)) - lost;
    let shift = paid.first().map_or(0.0, |best| staying - best.mean());
    let mut ranking: Vec<(Action, f64)> = free.iter().map(|drag| (drag.action, drag.mean())).collect();
    ranking.extend(paid.iter().map(|entrant| (entrant.action, entrant.mean() + shift)));
    ranking.sort_by(|a, b| b.1.total_cmp(&a.1));

    // 3. Project the final score.
    let Some(&(best, its_value)) = ranking.first() else {
        return Finding { actions: Vec::new(), gain: 0, openings: Vec::new() };
    };
    let gain = contest.outlook(best, steps - u32::from(!engine.is_free(root, best)));
    let openings =
        ranking.iter().map(|&(action, value)| (action, (gain - (its_value - value)).round() as u64));
    Finding { actions: vec![best], gain: gain.round() as u64, openings: openings.collect() }
}

impl<B: Bits> Contest<'_, B> {
    /// The best few of `actions`, which leave `steps`, best first, by `end`.
    fn rank(&self, actions: &[Action], steps: u32, end: Duration) -> Vec<Entrant> {
        let Task { clock, techniques, options, .. } = self.task;
        let mut field = self.enter(actions, steps);
        let heats = |kept, end| Stage { kept, end, width: options.width, enough: ENOUGH_SAMPLES };
        let sample = |field: &mut [Entrant], done, most| self.sample(field, steps, done + 1, most);
        if !techniques.foresight || steps == 0 || field.is_empty() {
            self.halve(&mut field, heats(FINALISTS, end), sample);
            return field;
        }
        let now = clock.elapsed();
        self.halve(
            &mut field,
            heats(SEMIFINALISTS, now + end.saturating_sub(now).mul_f32(HEATS_TIME)),
            sample,
        );

        let foresight = LazyLock::new(|| Foresight::new(self.task, &self.judge, &self.sampler));
        let width = options.width.map(|width| width.div_ceil(2));
        let finals = Stage { kept: FINALISTS, end, width, enough: ENOUGH_LOOKS };
        self.halve(&mut field, finals, |field, done, most| self.look(&foresight, field, steps, done, most));
        field
    }

    /// Successive halving. `more` is given the field, the samples so far and the most to add; it returns
    /// how many it added.
    fn halve(&self, field: &mut Vec<Entrant>, stage: Stage, more: impl Fn(&mut [Entrant], u64, u64) -> u64) {
        let Task { clock, techniques, .. } = self.task;
        let rounds = field.len().div_ceil(stage.kept).next_power_of_two().ilog2() + 1;
        let mut done = 0;
        for round in 0..rounds {
            let now = clock.elapsed();
            let round_end = now + stage.end.saturating_sub(now) / (rounds - round);
            let growth = if techniques.halving { round } else { 0 };
            let target = match stage.width {
                Some(width) => done + ((width as u64).min(stage.enough) << growth),
                None => stage.enough >> (rounds - 1 - round),
            };
            while done < target
                && !clock.must_stop()
                && (stage.width.is_some() || clock.elapsed() < round_end)
            {
                match more(field, done, target - done) {
                    0 => break,
                    added => done += added,
                }
            }
            field.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
            // An average of a few samples says too little to drop a move for.
            if techniques.halving && done >= FINALISTS as u64 {
                field.truncate(field.len().div_ceil(2).max(stage.kept));
            }
            clock.report((round + 1) as f32 / rounds as f32);
        }
        field.truncate(stage.kept);
    }

    /// Looks at the field's replies on up to `most` more samples, from number `first`. Returns how many.
    fn look(
        &self,
        foresight: &Foresight<B>,
        field: &mut [Entrant],
        steps: u32,
        first: u64,
        most: u64,
    ) -> u64 {
        let Task { engine, root, position, workers, .. } = self.task;
        let look = |job: usize| {
            let number = first + job as u64;
            let queue = self.sampler.sample(number);
            // A free drag is weighed against not making it, whose replies may surprise as well.
            let staying =
                if steps == position.steps() { foresight.surprise(root, steps, number)? } else { 0.0 };
            let surprise = |entrant: &Entrant| {
                let mut state = *root;
                engine.play(&mut state, entrant.action, &queue);
                Some(foresight.surprise(&state, steps, number)? - staying)
            };
            field.iter().map(surprise).collect::<Option<Vec<f64>>>()
        };
        let looks: Vec<Vec<f64>> =
            workers.map(workers.count().min(most as usize), look).into_iter().flatten().collect();
        for surprises in &looks {
            for (entrant, surprise) in field.iter_mut().zip(surprises) {
                entrant.surprises += surprise;
                entrant.looks += 1;
            }
        }
        looks.len() as u64
    }

    /// Plays each action on the first sample. Of the certain ones, only the best few go on.
    fn enter(&self, actions: &[Action], steps: u32) -> Vec<Entrant> {
        let (task, queue, known) = (self.task, self.sampler.sample(0), self.task.known_drops());
        let mut field = Vec::new();
        for &action in actions {
            if field.len() % 16 == 15 && task.clock.must_stop() {
                break;
            }
            let mut state = task.root;
            let certain = task.engine.play(&mut state, action, &queue) as usize <= known;
            let sum = state.score as f64 + f64::from(self.judge.value(&state, steps));
            field.push(Entrant { action, certain, sum, samples: 1, surprises: 0.0, looks: 0 });
        }
        task.clock.count(field.len());
        field.sort_by(|a, b| b.sum.total_cmp(&a.sum));
        let mut certain = 0;
        field.retain(|entrant| {
            certain += usize::from(entrant.certain);
            !entrant.certain || certain <= SEMIFINALISTS
        });
        field
    }

    /// Plays the field on up to `most` more samples, from number `first`. Returns how many.
    fn sample(&self, field: &mut [Entrant], steps: u32, first: u64, most: u64) -> u64 {
        let task = self.task;
        let open: Vec<Action> =
            field.iter().filter(|entrant| !entrant.certain).map(|entrant| entrant.action).collect();
        if open.is_empty() {
            return 0;
        }
        let per_job = (MOVES_PER_JOB / open.len()).max(1) as u64;
        let count = most.min(per_job * task.workers.count() as u64);
        let sums = task.workers.map(count.div_ceil(per_job) as usize, |job| {
            let (mut sums, mut states, mut values) = (vec![0.0; open.len()], Vec::new(), Vec::new());
            for number in job as u64 * per_job..count.min((job as u64 + 1) * per_job) {
                states.clear();
                values.clear();
                task.engine.play_each(&task.root, &open, &self.sampler.sample(first + number), &mut states);
                self.judge.values(&states, steps, &mut values);
                for ((sum, state), &value) in sums.iter_mut().zip(&states).zip(&values) {
                    *sum += state.score as f64 + f64::from(value);
                }
            }
            sums
        });
        for (index, entrant) in field.iter_mut().filter(|entrant| !entrant.certain).enumerate() {
            // Job after job, so that the sum does not depend on how many ran at once.
            entrant.sum = sums.iter().fold(entrant.sum, |sum, job| sum + job[index]);
            entrant.samples += count;
        }
        task.clock.count(open.len() * count as usize);
        count
    }

    /// The points to expect from `action` and the rest of the game.
    fn outlook(&self, action: Action, steps: u32) -> f64 {
        let after = |number| {
            let mut state = self.task.root;
            self.task.engine.play(&mut state, action, &self.sampler.sample(number));
            let (cash, outlook) = (self.task.engine.cash(&state) as f64, self.judge.outlook(&state, steps));
            // Near the end there is less to foresee.
            let gain = FORESIGHT_GAIN * f64::from(steps.min(10)) / 10.0;
            state.score as f64 + f64::from(outlook) + gain * (f64::from(outlook) - cash).max(0.0)
        };
        (0..OUTLOOK_SAMPLES).map(after).sum::<f64>() / OUTLOOK_SAMPLES as f64
    }
}
