//! Self-play with the drops hidden: several games from one deal, in step.

use fastrand::Rng;

use super::examples::engine_for;
use super::learner::Batch;
use crate::game::{Drops, Position, Tile};
use crate::solver::odds::Odds;
use crate::solver::packed::{Action, Bits, Engine, Queue, State};
use crate::solver::value::{Evaluator, Model, ValueLevel};

const GAMES: usize = 12;
/// A sampled queue is a place in one long stream of drops.
const STREAM: u32 = 1 << 13;
/// The samples of each round of choosing a move. A third of the moves go on to the next.
const ROUNDS: [usize; 4] = [2, 4, 10, 20];
/// The chosen move is valued on samples of its own, since those that chose it overrate it.
const FRESH_SAMPLES: usize = 40;
/// So many swaps at random are tried beside the likely ones.
const ODD_SWAPS: usize = 20;
/// How much of the next board's error is passed back to this one, as in TD(λ).
const CARRY: f32 = 0.7;

/// For each step, a batch for the value net and one for the projection net.
pub(super) fn play<B: Bits>(position: &Position, model: &Model, rng: &mut Rng) -> Vec<[Batch; 2]> {
    let (engine, _) = engine_for::<B>(position);
    // A cycle stands for uneven odds.
    let cycle = position.drops().listed().flatten().filter(|_| position.drops().cycle().is_some());
    let odds = Odds::new(position, &cycle.map(|tile: Tile| (tile, 10)).collect::<Vec<_>>());
    let stream = odds.sampler(&engine, &Drops::default(), STREAM as usize, rng.u64(..)).sample(0);
    let evaluator = Evaluator::new(&engine, model, odds.shares(&Drops::default()), None, ValueLevel::Layout);
    let mut player = Player { engine: &engine, stream: &stream, evaluator: &evaluator, rng };
    let mut games = [engine.pack(position.board()); GAMES];
    let (mut history, mut errors) = (Vec::new(), Vec::new());

    for steps in (1..=position.steps()).rev() {
        let (mut examples, mut error, before) = (Vec::new(), Vec::new(), games);
        for state in &mut games {
            // Both sides of a free drag are taught, or the net could not tell when to make one.
            let taught = if player.rng.bool() { *state } else { player.after_drags(*state, steps, false) };
            let Some(action) = player.choose(&taught, steps - 1) else { return Vec::new() };
            let free_points = if steps == 1 { engine.free_points(&taught) as f32 } else { 0.0 };
            let value = player.appraise(&taught, action, steps - 1) + free_points;
            error.push((value - evaluator.value(&taught, steps)) / evaluator.unit);
            examples.push(evaluator.example(&taught, evaluator.correction(&taught, steps, value)));

            let ready = player.after_drags(taught, steps, steps == 1);
            let Some(action) =
                (if ready == taught { Some(action) } else { player.choose(&ready, steps - 1) })
            else {
                return Vec::new();
            };
            *state = player.after(&ready, action);
        }
        errors.push(error);
        history.push((steps, before, Batch { context: evaluator.extractor.context(steps), examples }));
    }

    let mut carried = [0.0; GAMES];
    for ((.., batch), error) in history.iter_mut().zip(errors).rev() {
        for ((example, carried), error) in batch.examples.iter_mut().zip(&mut carried).zip(error) {
            example.target += *carried;
            *carried = CARRY * (*carried + error);
        }
    }

    let with_outlook = |(steps, before, batch): (u32, [State<B>; GAMES], Batch)| {
        let example = |(state, end): (&State<B>, &State<B>)| {
            let earned = (end.score - state.score).saturating_sub(engine.free_points(state));
            evaluator.example(state, earned as f32 / (evaluator.unit * steps as f32))
        };
        let projection =
            Batch { context: batch.context, examples: before.iter().zip(&games).map(example).collect() };
        [batch, projection]
    };
    history.into_iter().map(with_outlook).collect()
}

struct Player<'a, B> {
    engine: &'a Engine<B>,
    stream: &'a Queue,
    evaluator: &'a Evaluator<'a, B>,
    rng: &'a mut Rng,
}

impl<B: Bits> Player<'_, B> {
    fn after_at(&self, state: &State<B>, action: Action, place: u32) -> State<B> {
        let mut next = *state;
        next.next_drop = place;
        self.engine.play(&mut next, action, self.stream);
        next
    }

    fn after(&mut self, state: &State<B>, action: Action) -> State<B> {
        let place = self.rng.u32(..STREAM);
        self.after_at(state, action, place)
    }

    /// What `next` is worth to one who is at `state`.
    fn worth(&self, state: &State<B>, next: &State<B>, steps: u32) -> f32 {
        (next.score - state.score) as f32 + self.evaluator.value(next, steps)
    }

    /// The best move that costs a step, leaving `steps`.
    fn choose(&mut self, state: &State<B>, steps: u32) -> Option<Action> {
        let (mut actions, mut swaps) = (Vec::new(), Vec::new());
        self.engine.matching_swaps(state, &mut actions);
        self.engine.paid_drags(state, &mut actions);
        self.engine.all_swaps(state, &mut swaps);
        let mut idle = self.rng.choose_multiple(swaps, ODD_SWAPS);
        self.engine.set_up_swaps(state, &mut idle);
        // A swap that matches nothing needs no samples, so only the best of them enters.
        let idle =
            idle.into_iter().map(|swap| (self.worth(state, &self.after_at(state, swap, 0), steps), swap));
        actions.extend(idle.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, swap)| swap));

        let mut sums: Vec<(f32, Action)> = actions.into_iter().map(|action| (0.0, action)).collect();
        for samples in ROUNDS {
            for _ in 0..samples {
                let place = self.rng.u32(..STREAM);
                for (sum, action) in &mut sums {
                    *sum += self.worth(state, &self.after_at(state, *action, place), steps);
                }
            }
            sums.sort_by(|a, b| b.0.total_cmp(&a.0));
            sums.truncate(sums.len().div_ceil(3));
        }
        sums.first().map(|&(_, action)| action)
    }

    /// The mean worth of `action`, and of the free drags that would follow it.
    fn appraise(&mut self, state: &State<B>, action: Action, steps: u32) -> f32 {
        let mut sum = 0.0;
        for _ in 0..FRESH_SAMPLES {
            let next = self.after(state, action);
            let next = self.after_drags(next, steps, false);
            sum += self.worth(state, &next, steps);
        }
        sum / FRESH_SAMPLES as f32
    }

    /// `state` after the free drags that look better than waiting, or after `all` of them.
    fn after_drags(&mut self, mut state: State<B>, steps: u32, all: bool) -> State<B> {
        const SAMPLES: usize = 3;
        /// A drag that looks this many points worse on one sample is not tried again.
        const HOPELESS: f32 = 100.0;
        'drags: while steps > 0 && self.engine.free_tiles(&state).any() {
            let staying = self.evaluator.value(&state, steps);
            for drag in self.engine.free_tiles(&state).cells().map(Action::drag) {
                let mut lead = 0.0;
                for _ in 0..SAMPLES {
                    if lead > -HOPELESS {
                        let next = self.after(&state, drag);
                        lead += self.worth(&state, &next, steps) - staying;
                    }
                }
                if all || lead > 0.0 {
                    state = self.after(&state, drag);
                    continue 'drags;
                }
            }
            break;
        }
        state
    }
}
