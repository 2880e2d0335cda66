//! Self-play with the drops known: a few narrow beams, side by side.

use std::cmp::Reverse;

use fastrand::Rng;

use super::examples::engine_for;
use super::learner::Lesson;
use crate::game::Position;
use crate::solver::packed::{Batch, Bits, Engine, State};
use crate::solver::value::{Evaluator, Model, ValueLevel};

/// A wide beam keeps whichever boards turn out well, so many good moves are worth more than one. Moves
/// that trail a board's best by about this share of the [`Spread`] add to its value.
const SOFTNESS: f32 = 0.6;
/// One beam's boards are all alike. Several beams drift apart, and so show what matters in the long run.
const BEAMS: usize = 3;
const WIDTH: usize = 14;
/// So many of a beam's boards are not its best but any of the next best, which a search values too.
const RUNNERS_UP: usize = 6;
const RUNNER_UP_RANKS: usize = 120;
/// How many of a board's children get the full value.
const SHORTLIST: usize = 14;
/// So many of a board's best children are also tried with their free drags made.
const DRAGGED: usize = 2;

#[derive(Clone, Copy)]
struct Child<B: Bits> {
    /// Its score and value added up.
    total: f32,
    state: State<B>,
    /// Which of the beam's boards it comes from.
    parent: usize,
}

/// By how many points the best children of a beam differ, on average over the last steps. It is tens on a
/// crowded board and hundreds on a roomy one.
#[derive(Default)]
struct Spread {
    sum: f32,
    count: f32,
}

impl Spread {
    const DECAY: f32 = 0.97;

    /// Takes in a beam's `children`, which are best first and at least one.
    fn after<B: Bits>(&mut self, children: &[Child<B>]) -> f32 {
        let best = &children[..children.len().min(2 * WIDTH)];
        let lead = |child: &Child<B>| child.total - best[best.len() - 1].total;
        self.sum = Self::DECAY * self.sum + best.iter().map(lead).sum::<f32>() / best.len() as f32;
        self.count = Self::DECAY * self.count + 1.0;
        (self.sum / self.count).max(1.0)
    }
}

/// A lesson for each step.
pub(super) fn play<B: Bits>(position: &Position, model: &Model, rng: &mut Rng) -> Vec<Lesson> {
    let (engine, odds) = engine_for::<B>(position);
    let queue = engine.queue(position.drops());
    let evaluator =
        Evaluator::new(&engine, model, odds.shares(position.drops()), Some(&queue), ValueLevel::Layout);
    let mut player = Player { engine: &engine, batch: Batch::new(&engine, &queue), evaluator: &evaluator };
    let mut beams = vec![vec![engine.pack(position.board())]; BEAMS];
    let (mut lessons, mut spread) = (Vec::new(), Spread::default());

    for steps in (1..=position.steps()).rev() {
        let (mut states, mut targets) = (Vec::new(), Vec::new());
        for beam in &mut beams {
            let mut children = player.children(beam, steps - 1);
            if children.is_empty() {
                return lessons;
            }
            children.sort_unstable_by(|a, b| b.total.total_cmp(&a.total));
            let softness = SOFTNESS * spread.after(&children);
            // Each board's best child, and how many like it there are.
            let mut choices: Vec<Option<(f32, f32)>> = vec![None; beam.len()];
            for child in &children {
                let (best, choice) = choices[child.parent].get_or_insert((child.total, 0.0));
                *choice += ((child.total - *best) / softness).exp();
            }
            for (state, (best, choice)) in
                beam.iter().zip(choices).filter_map(|(state, it)| Some((state, it?)))
            {
                let free_points = if steps == 1 { engine.free_points(state) as f32 } else { 0.0 };
                let value = best - state.score as f32 + softness * choice.ln() + free_points;
                states.push(*state);
                targets.push(evaluator.correction(state, steps, value));
            }

            children.dedup_by(|a, b| a.state == b.state);
            *beam = (0..RUNNERS_UP)
                .map(|_| children[rng.usize(..RUNNER_UP_RANKS.min(children.len()))].state)
                .collect();
            beam.extend(children.iter().take(WIDTH - RUNNERS_UP).map(|child| child.state));
        }
        lessons.push(evaluator.lesson(&states, steps, &targets));
    }
    lessons
}

struct Player<'a, B: Bits> {
    engine: &'a Engine<B>,
    batch: Batch<'a, B>,
    evaluator: &'a Evaluator<'a, B>,
}

impl<B: Bits> Player<'_, B> {
    /// The children that a search would shortlist, and what free drags make of the best of them.
    fn children(&mut self, parents: &[State<B>], steps: u32) -> Vec<Child<B>> {
        let (mut actions, mut ends, mut values) = (Vec::new(), vec![0], Vec::new());
        self.batch.clear();
        for parent in parents {
            let first = actions.len();
            self.engine.likely_moves(parent, &mut actions);
            self.batch.add(parent, &actions[first..]);
            ends.push(actions.len());
        }
        let states = self.batch.results();
        self.evaluator.quick_values(states, steps, &mut values);
        let (mut shortlist, mut origins, mut order) = (Vec::new(), Vec::new(), Vec::new());
        for (parent, range) in ends.windows(2).enumerate() {
            order.clear();
            order.extend(
                (range[0]..range[1]).map(|at| (Reverse(states[at].score as i64 + values[at] as i64), at)),
            );
            if order.len() > SHORTLIST {
                order.select_nth_unstable(SHORTLIST);
            }
            shortlist.extend(order.iter().take(SHORTLIST).map(|&(_, at)| states[at]));
            origins.resize(shortlist.len(), parent);
        }
        let mut children = valued(self.evaluator, &shortlist, &origins, steps);

        let mut newest = Vec::new();
        for siblings in children.chunk_by_mut(|a, b| a.parent == b.parent).filter(|_| steps > 0) {
            siblings.sort_unstable_by(|a, b| b.total.total_cmp(&a.total));
            newest.extend(siblings.iter().take(DRAGGED).map(|&child| (child, false)));
        }
        while !newest.is_empty() {
            let better = self.best_drags(&newest, steps);
            children.extend(
                newest
                    .iter()
                    .zip(&better)
                    .filter(|((_, dragged), better)| *dragged && better.is_none())
                    .map(|((child, _), _)| child),
            );
            newest = better.into_iter().flatten().map(|child| (child, true)).collect();
        }
        children
    }

    /// For each child, the free drag that improves it most, if any does.
    fn best_drags(&mut self, children: &[(Child<B>, bool)], steps: u32) -> Vec<Option<Child<B>>> {
        let (mut drags, mut origins) = (Vec::new(), Vec::new());
        self.batch.clear();
        for (index, (child, _)) in children.iter().enumerate() {
            self.engine.free_drags(&child.state, &mut drags);
            self.batch.add(&child.state, &drags[origins.len()..]);
            origins.resize(drags.len(), index);
        }
        let mut best: Vec<Option<Child<B>>> = vec![None; children.len()];
        for dragged in valued(self.evaluator, self.batch.results(), &origins, steps) {
            let (before, _) = children[dragged.parent];
            if dragged.total > best[dragged.parent].unwrap_or(before).total {
                best[dragged.parent] = Some(Child { parent: before.parent, ..dragged });
            }
        }
        best
    }
}

fn valued<B: Bits>(
    evaluator: &Evaluator<B>,
    states: &[State<B>],
    parents: &[usize],
    steps: u32,
) -> Vec<Child<B>> {
    let mut values = Vec::with_capacity(states.len());
    evaluator.values(states, steps, &mut values);
    let child = |((&state, value), &parent): ((&State<B>, f32), &usize)| Child {
        total: state.score as f32 + value,
        state,
        parent,
    };
    states.iter().zip(values).zip(parents).map(child).collect()
}
