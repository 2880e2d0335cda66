//! Playing out every move of a layer, and valuing the results in two stages.

use std::sync::{Mutex, PoisonError};

use super::node::{Node, START};
use super::select::Rank;
use crate::solver::packed::{Action, Bits, State, mix};
use crate::solver::playout::{has_room, obvious_drag};
use crate::solver::task::Task;
use crate::solver::value::Evaluator;

/// Which moves to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) enum Moves {
    /// Those that cost a step and are likely to matter.
    Likely,
    /// All that cost a step.
    All,
    /// Those that give the step back.
    Free,
}

/// A piece of work has about this many parents, so that its children stay in the processor's cache.
const PIECE: usize = 32;
/// A narrow layer is still cut into this many pieces, for as many threads.
const FEW_PIECES: usize = 4;
/// A piece hands on this many times its share of the width, since some pieces are better than others.
const SURPLUS: usize = 3;
/// Free drags get a longer shortlist, since the quick value cannot see what a drag does to the layout.
const DRAG_SHORTLIST: usize = 8;
/// The clock is read after about this many drops, which tell the work done better than moves do.
const DROPS_PER_LOOK: u32 = 4000;
/// With few families one move can cascade for long, so drops are counted after this many moves.
const MOVES_PER_BATCH: usize = 16;
/// The most that noise adds to a value, in a white's points: enough to reorder only close rivals.
const MOST_NOISE: f32 = 6.0;

#[derive(Default)]
struct Scratch<B: Bits> {
    actions: Vec<Action>,
    /// The state after each of `actions`.
    states: Vec<State<B>>,
    /// Each parent's index in the layer, and where its actions end.
    parents: Vec<(usize, usize)>,
    ranks: Vec<Rank>,
    values: Vec<f32>,
    shortlist: Vec<State<B>>,
    /// Where each of `shortlist` is in `states`.
    origins: Vec<usize>,
}

/// The best children of some states.
pub(super) struct Children<B: Bits> {
    /// A list for each piece of the work.
    pub lists: Vec<Vec<Node<B>>>,
    /// The parent with the best score among those that have no such move.
    pub dead_end: Option<Node<B>>,
    /// Whether any child was left out.
    pub narrowed: bool,
}

struct Piece<B: Bits> {
    children: Vec<Node<B>>,
    dead_end: Option<Node<B>>,
    narrowed: bool,
}

pub(super) struct Expander<'a, B: Bits> {
    task: &'a Task<'a, B>,
    pub evaluator: Evaluator<'a, B>,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch<B>>>,
    /// Seeds the noise that is added to values; 0 for none.
    pub noise_seed: u64,
}

impl<'a, B: Bits> Expander<'a, B> {
    pub fn new(task: &'a Task<'a, B>) -> Self {
        let scratch = (0..task.workers.count()).map(|_| Mutex::default()).collect();
        Expander { task, evaluator: task.evaluator(Some(&task.queue)), scratch, noise_seed: 0 }
    }

    /// Enough of the best children of `parents` to choose `width` from. They have `steps` left.
    pub fn expand(&self, parents: &[Node<B>], moves: Moves, steps: u32, width: usize) -> Children<B> {
        let size = match moves {
            Moves::Likely => PIECE,
            // A parent has about eight times as many moves in all, and an eighth as many free ones.
            Moves::All => PIECE / 8,
            Moves::Free => PIECE * 8,
        };
        let pieces = parents
            .len()
            .div_ceil(size)
            .max((parents.len() * FEW_PIECES / size).min(FEW_PIECES))
            .min(parents.len());
        let share = width.div_ceil(pieces);
        let shortlist = share
            * if moves == Moves::Free && steps > 1 { DRAG_SHORTLIST } else { self.task.techniques.shortlist };
        let done = self.task.workers.map(pieces, |piece| {
            let mut scratch =
                self.scratch[self.task.workers.current()].lock().unwrap_or_else(PoisonError::into_inner);
            // Parents are dealt out in turn, so that each piece gets good ones and bad ones alike.
            let dealt = (piece..parents.len()).step_by(pieces);
            let dead_end = self.play_out(parents, dealt, moves, steps, &mut scratch);
            // Only the best finished games matter, so losing the others narrows nothing.
            let narrowed = steps > 0 && scratch.states.len() > shortlist.min(share * SURPLUS);
            Piece {
                children: self.best_children(parents, steps, share, shortlist, &mut scratch),
                dead_end,
                narrowed,
            }
        });
        Children {
            narrowed: done.iter().any(|piece| piece.narrowed),
            dead_end: done.iter().filter_map(|piece| piece.dead_end).max_by_key(|node| node.state.score),
            lists: done.into_iter().map(|piece| piece.children).collect(),
        }
    }

    /// Fills `scratch` with the `dealt` parents' children, and returns the best that has none.
    fn play_out(
        &self,
        parents: &[Node<B>],
        dealt: impl Iterator<Item = usize>,
        moves: Moves,
        steps: u32,
        scratch: &mut Scratch<B>,
    ) -> Option<Node<B>> {
        let (task, mut dead_end, mut dropped) = (self.task, None::<Node<B>>, DROPS_PER_LOOK);
        scratch.actions.clear();
        scratch.states.clear();
        scratch.parents.clear();
        'parents: for index in dealt {
            let (parent, first) = (&parents[index], scratch.actions.len());
            self.list(parent, moves, steps, &mut scratch.actions);
            scratch.parents.push((index, scratch.actions.len()));
            if scratch.actions.len() == first
                && dead_end.is_none_or(|best| best.state.score < parent.state.score)
            {
                dead_end = Some(*parent);
            }
            for batch in scratch.actions[first..].chunks(MOVES_PER_BATCH) {
                if dropped >= DROPS_PER_LOOK {
                    dropped = 0;
                    if task.clock.must_stop() {
                        break 'parents;
                    }
                }
                dropped += task.engine.play_each(&parent.state, batch, &task.queue, &mut scratch.states);
            }
        }
        task.clock.count(scratch.states.len());
        dead_end
    }

    /// Appends the `moves` of `parent` that leave `steps`.
    fn list(&self, parent: &Node<B>, moves: Moves, steps: u32, actions: &mut Vec<Action>) {
        let (engine, techniques, state) = (&self.task.engine, self.task.techniques, &parent.state);
        let first = actions.len();
        match moves {
            Moves::Free if !has_room(usize::from(parent.moves), steps) => {}
            Moves::Free if techniques.drag_order => engine.free_drags(state, actions),
            Moves::Free => actions.extend(obvious_drag(engine, state, steps)),
            // On the last step, a swap that matches nothing has nothing to set up.
            Moves::All if steps > 0 => {
                engine.all_swaps(state, actions);
                engine.paid_drags(state, actions);
            }
            Moves::All | Moves::Likely => {
                engine.matching_swaps(state, actions);
                let unmatched = actions.len() == first;
                if unmatched && (steps > 0 || !engine.rules.drag) {
                    engine.all_swaps(state, actions);
                } else if techniques.set_ups && steps > 0 {
                    engine.set_up_swaps(state, actions);
                }
                if techniques.paid_drags || unmatched {
                    engine.paid_drags(state, actions);
                }
            }
        }
    }

    fn best_children(
        &self,
        parents: &[Node<B>],
        steps: u32,
        share: usize,
        listed: usize,
        scratch: &mut Scratch<B>,
    ) -> Vec<Node<B>> {
        let Scratch { actions, states, parents: ends, ranks, values, shortlist, origins } = scratch;
        let base = parents[0].state.score;

        // 1. A quick value of every child makes a shortlist.
        values.clear();
        self.evaluator.quick_values(states, steps, values);
        Rank::best(ranks, states, values, base, listed);
        origins.clear();
        origins.extend(ranks.iter().map(|rank| rank.index()));
        shortlist.clear();
        shortlist.extend(origins.iter().map(|&origin| states[origin]));

        // 2. Those on it get the full value.
        values.clear();
        self.value(shortlist, steps, values);
        Rank::best(ranks, shortlist, values, base, share * SURPLUS);

        let child = |rank: &Rank| {
            let (state, value, origin) =
                (shortlist[rank.index()], values[rank.index()], origins[rank.index()]);
            let parent = &parents[ends[ends.partition_point(|&(_, end)| end <= origin)].0];
            let action = actions[origin];
            let first_move = if parent.link == START { action } else { parent.first_move };
            Node {
                state,
                hash: state.hash(),
                value,
                link: parent.link,
                action,
                first_move,
                moves: parent.moves + 1,
            }
        };
        ranks.iter().map(child).collect()
    }

    fn value(&self, states: &[State<B>], steps: u32, values: &mut Vec<f32>) {
        if self.task.techniques.two_deep && steps > 0 {
            values.extend(states.iter().map(|state| self.value_of_best_child(state, steps)));
        } else {
            self.evaluator.values(states, steps, values);
        }
        if self.noise_seed != 0 && steps > 0 {
            let most = MOST_NOISE * self.task.engine.rules.points[0] as f32;
            for (value, state) in values.iter_mut().zip(states) {
                *value += most * (mix(state.hash() ^ self.noise_seed) as f32 / u64::MAX as f32);
            }
        }
    }

    /// The article's idea of looking two moves deep.
    fn value_of_best_child(&self, state: &State<B>, steps: u32) -> f32 {
        let (task, mut swaps, mut children) = (self.task, Vec::new(), Vec::new());
        task.engine.matching_swaps(state, &mut swaps);
        task.engine.play_each(state, &swaps, &task.queue, &mut children);
        task.clock.count(children.len());
        let free_points = if steps == 1 { task.engine.free_points(state) as f32 } else { 0.0 };
        let worth =
            |child: &State<B>| (child.score - state.score) as f32 + self.evaluator.value(child, steps - 1);
        free_points + children.iter().chain([state]).map(worth).fold(f32::MIN, f32::max)
    }
}
