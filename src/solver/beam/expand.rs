//! Playing out every move of a layer, and valuing the results in two stages.

use std::sync::{Mutex, PoisonError};

use super::node::Node;
use super::rank::Rank;
use super::trail::Link;
use crate::solver::packed::{Action, Batch, Bits, State, mix};
use crate::solver::playout::{has_room, obvious_drag};
use crate::solver::task::Task;
use crate::solver::value::Evaluator;

/// Which moves to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) enum Moves {
    /// The engine's likely moves, and on the last step every drag.
    Likely,
    /// A sample of those, when there is no time for them all.
    Few,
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
/// The clock is read after about this many waves.
const WAVES_PER_LOOK: u64 = 4000;
/// With few families one move can cascade for long, so waves are counted after this many moves.
const MOVES_PER_LOOK: usize = 64;
/// The most that noise adds to a value, in a white's points: enough to reorder only close rivals.
const MOST_NOISE: f32 = 6.0;

struct Scratch<'a, B: Bits> {
    /// Has the state after each of the lists' `actions`.
    batch: Batch<'a, B>,
    lists: Lists<B>,
}

#[derive(Default)]
struct Lists<B: Bits> {
    actions: Vec<Action>,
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
    scratch: Vec<Mutex<Scratch<'a, B>>>,
    /// Seeds the noise that is added to values; 0 for none.
    pub noise_seed: u64,
}

impl<'a, B: Bits> Expander<'a, B> {
    pub fn new(task: &'a Task<'a, B>) -> Self {
        let scratch = (0..task.workers.count())
            .map(|_| {
                Mutex::new(Scratch { batch: Batch::new(&task.engine, &task.queue), lists: Lists::default() })
            })
            .collect();
        Expander {
            task,
            evaluator: task.evaluator(Some(&task.queue)).for_wide_beam(),
            scratch,
            noise_seed: 0,
        }
    }

    /// Enough of the best children of `parents` to choose `width` from. They have `steps` left, and
    /// are worth at least `floor`.
    pub fn expand(
        &self,
        parents: &[Node<B>],
        moves: Moves,
        steps: u32,
        width: usize,
        floor: f64,
    ) -> Children<B> {
        let size = match moves {
            Moves::Likely | Moves::Few => PIECE,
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
            let narrowed = steps > 0 && scratch.lists.actions.len() > shortlist.min(share * SURPLUS);
            let (children, sifted) =
                self.best_children(parents, steps, share, shortlist, floor, &mut scratch);
            Piece { narrowed: narrowed || sifted, children, dead_end }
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
        let (task, Scratch { batch, lists }) = (self.task, scratch);
        let (mut dead_end, mut next_look) = (None::<Node<B>>, 0);
        batch.clear();
        lists.actions.clear();
        lists.parents.clear();
        'parents: for index in dealt {
            let (parent, first) = (&parents[index], lists.actions.len());
            self.list(parent, moves, steps, &mut lists.actions);
            lists.parents.push((index, lists.actions.len()));
            if lists.actions.len() == first
                && dead_end.is_none_or(|best| best.state.score < parent.state.score)
            {
                dead_end = Some(*parent);
            }
            for actions in lists.actions[first..].chunks(MOVES_PER_LOOK) {
                if batch.waves() >= next_look {
                    next_look = batch.waves() + WAVES_PER_LOOK;
                    if task.clock.must_stop() {
                        break 'parents;
                    }
                }
                batch.add(&parent.state, actions);
            }
        }
        task.clock.count(batch.results().len());
        dead_end
    }

    /// Appends the `moves` of `parent` that leave `steps`.
    fn list(&self, parent: &Node<B>, moves: Moves, steps: u32, actions: &mut Vec<Action>) {
        let (engine, techniques, state) = (&self.task.engine, self.task.techniques, &parent.state);
        match moves {
            Moves::Free if !has_room(usize::from(parent.moves), steps) => {}
            Moves::Free if techniques.drag_order => engine.free_drags(state, actions),
            Moves::Free => actions.extend(obvious_drag(engine, state, steps)),
            Moves::All if steps > 0 => {
                engine.all_swaps(state, actions);
                engine.paid_drags(state, actions);
            }
            Moves::Likely if steps > 0 => engine.likely_moves(state, actions),
            Moves::Few => engine.few_moves(state, actions),
            // On the last step, a swap that matches nothing has nothing to set up.
            Moves::All | Moves::Likely => {
                engine.matching_swaps(state, actions);
                engine.paid_drags(state, actions);
            }
        }
    }

    fn best_children(
        &self,
        parents: &[Node<B>],
        steps: u32,
        share: usize,
        listed: usize,
        floor: f64,
        scratch: &mut Scratch<B>,
    ) -> (Vec<Node<B>>, bool) {
        let Lists { actions, parents: ends, ranks, values, shortlist, origins } = &mut scratch.lists;
        let states = scratch.batch.results();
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

        // Most drags are worse than the worst state in hand, and need no node.
        let listed = ranks.len();
        ranks.retain(|rank| shortlist[rank.index()].score as f64 + f64::from(values[rank.index()]) >= floor);
        let child = |rank: &Rank| {
            let (state, value, origin) =
                (shortlist[rank.index()], values[rank.index()], origins[rank.index()]);
            let parent = &parents[ends[ends.partition_point(|&(_, end)| end <= origin)].0];
            let action = actions[origin];
            let first_move = if parent.link == Link::START { action } else { parent.first_move };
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
        (ranks.iter().map(child).collect(), ranks.len() < listed)
    }

    fn value(&self, states: &[State<B>], steps: u32, values: &mut Vec<f32>) {
        self.evaluator.values(states, steps, values);
        if self.noise_seed != 0 && steps > 0 {
            let most = MOST_NOISE * self.task.engine.rules.points[0] as f32;
            for (value, state) in values.iter_mut().zip(states) {
                *value += most * (mix(state.hash() ^ self.noise_seed) as f32 / u64::MAX as f32);
            }
        }
    }
}
