//! Self-play with the drops known: a few narrow beams, side by side.

use fastrand::Rng;

use super::examples::engine_for;
use super::learner::{Batch, Example};
use crate::game::Position;
use crate::solver::packed::{Bits, Engine, Queue, State};
use crate::solver::value::features::TierCounts;
use crate::solver::value::{Evaluator, Model, ValueLevel};

/// A wide beam keeps whichever boards turn out well, so a board's upside counts for more.
pub(super) const OPTIMISM: f32 = 0.65;
/// Likewise, many good moves are worth more than one: moves within about this many points of a
/// board's best add to its value.
const SOFTNESS: f32 = 80.0;
/// One beam's boards are all alike. Several beams drift apart, and so show what matters in the long run.
const BEAMS: usize = 3;
const WIDTH: usize = 14;
/// So many of a beam's boards are not its best but any of the next best, which a search values too.
const RUNNERS_UP: usize = 6;
const RUNNER_UP_RANKS: usize = 120;
/// How many of a board's children get the full value.
const SHORTLIST: usize = 20;
/// So many of a board's best children are also tried with their free drags made.
const DRAGGED: usize = 2;

/// A state with its score and value added up.
type Valued<B> = (f32, State<B>);

/// For each step, a batch for the full net and one for the quick net, which imitates it.
pub(super) fn play<B: Bits>(position: &Position, model: &Model, rng: &mut Rng) -> Vec<[Batch; 2]> {
    let (engine, odds) = engine_for::<B>(position);
    let queue = engine.queue(position.drops());
    let evaluator =
        Evaluator::new(&engine, model, odds.shares(position.drops()), Some(&queue), ValueLevel::Layout);
    let player = Player { engine: &engine, queue: &queue, evaluator: &evaluator };
    let mut beams = vec![vec![engine.pack(position.board())]; BEAMS];
    let mut batches = Vec::new();

    for steps in (1..=position.steps()).rev() {
        let (mut full, mut quick) = (Vec::new(), Vec::new());
        for beam in &mut beams {
            let mut pool = Vec::new();
            for state in beam.iter() {
                let all = player.play_out(state);
                if let Some(any) = rng.choice(&all).filter(|_| rng.u8(..3) == 0) {
                    quick.push(player.imitation(any, (steps - 1).max(1)));
                }
                let children = player.best_of(&all, steps - 1);
                let Some(&(best, _)) = children.first() else { continue };
                let choice: f32 = children.iter().map(|(total, _)| ((total - best) / SOFTNESS).exp()).sum();
                let free_points = if steps == 1 { engine.free_points(state) as f32 } else { 0.0 };
                let value = best - state.score as f32 + SOFTNESS * choice.ln() + free_points;
                full.push(evaluator.example(state, evaluator.correction(state, steps, value)));
                pool.extend(children);
            }
            if pool.is_empty() {
                return batches;
            }
            pool.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            pool.dedup_by_key(|(_, state)| state.hash());
            let mut any = |among: usize| pool[rng.usize(..among.min(pool.len()))];
            quick.extend((0..WIDTH / 2).map(|_| player.imitation(&any(usize::MAX).1, (steps - 1).max(1))));
            *beam = (0..RUNNERS_UP).map(|_| any(RUNNER_UP_RANKS).1).collect();
            beam.extend(pool.iter().take(WIDTH - RUNNERS_UP).map(|&(_, state)| state));
        }
        let context = |steps| evaluator.extractor.context(steps);
        batches.push([
            Batch { context: context(steps), examples: full },
            Batch { context: context((steps - 1).max(1)), examples: quick },
        ]);
    }
    batches
}

struct Player<'a, B> {
    engine: &'a Engine<B>,
    queue: &'a Queue,
    evaluator: &'a Evaluator<'a, B>,
}

impl<B: Bits> Player<'_, B> {
    fn valued(&self, state: State<B>, steps: u32) -> Valued<B> {
        (state.score as f32 + self.evaluator.value(&state, steps), state)
    }

    /// What the moves that cost a step make of `state`.
    fn play_out(&self, state: &State<B>) -> Vec<State<B>> {
        let (mut actions, mut states) = (Vec::new(), Vec::new());
        self.engine.matching_swaps(state, &mut actions);
        if actions.is_empty() {
            self.engine.all_swaps(state, &mut actions);
        }
        self.engine.set_up_swaps(state, &mut actions);
        self.engine.paid_drags(state, &mut actions);
        self.engine.play_each(state, &actions, self.queue, &mut states);
        states
    }

    /// Those of `states` that a search would shortlist, best first.
    fn best_of(&self, states: &[State<B>], steps: u32) -> Vec<Valued<B>> {
        let mut values = Vec::new();
        self.evaluator.quick_values(states, steps, &mut values);
        let mut order: Vec<usize> = (0..states.len()).collect();
        order.sort_by_cached_key(|&index| -(states[index].score as i64 + values[index] as i64));
        let shortlist: Vec<_> = order.iter().take(SHORTLIST).map(|&index| states[index]).collect();
        values.clear();
        self.evaluator.values(&shortlist, steps, &mut values);
        let total = |(state, value): (State<B>, f32)| (state.score as f32 + value, state);
        let mut children: Vec<_> = shortlist.into_iter().zip(values).map(total).collect();
        let best_first = |a: &Valued<B>, b: &Valued<B>| b.0.total_cmp(&a.0);
        children.sort_unstable_by(best_first);
        for index in 0..DRAGGED.min(children.len()) {
            if let Some(dragged) = self.dragged(children[index], steps) {
                children.push(dragged);
            }
        }
        children.sort_by(best_first);
        children
    }

    /// The state after the free drags that improve it, if any does.
    fn dragged(&self, (total, state): Valued<B>, steps: u32) -> Option<Valued<B>> {
        let (mut drags, mut states) = (Vec::new(), Vec::new());
        self.engine.free_drags(&state, &mut drags);
        self.engine.play_each(&state, &drags, self.queue, &mut states);
        let results = states.into_iter().filter(|_| steps > 0).map(|state| self.valued(state, steps));
        let best = results.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > total)?;
        self.dragged(best, steps).or(Some(best))
    }

    fn imitation(&self, &state: &State<B>, steps: u32) -> Example {
        let tiers = self.engine.tiers(&state);
        let counts =
            |(number, &share): (usize, &f32)| TierCounts::of(state.family(number), &tiers).inputs(share);
        Example {
            boards: self.evaluator.extractor.shares[..self.engine.families.len()]
                .iter()
                .enumerate()
                .map(counts)
                .collect(),
            families: Vec::new(),
            target: self.evaluator.correction(&state, steps, self.evaluator.value(&state, steps)),
        }
    }
}
