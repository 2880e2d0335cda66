//! One pass of the beam search, from some position to the end of the game.
//!
//! A layer holds states with the same steps left. Nothing in a pass depends on how many threads
//! run it: the work is cut into the same pieces for any number, and ties are broken by position.

mod expand;
mod node;
mod pace;
mod rank;
mod select;
mod trail;

use std::collections::BTreeMap;

pub(super) use expand::Moves;
use expand::{Children, Expander};
use node::{Node, best, keep_best};
pub(super) use pace::Pace;
use select::Selector;
use trail::Link;

use super::packed::{Action, Bits};
use super::playout::{Playout, has_room};
use super::task::Task;
use super::value::BonusPlay;

/// A layer's free drags may add this many times its width. A board seldom has more than two to make.
const DRAG_ROUNDS: usize = 2;
/// The same before the last step, when every purple that was saved up is dragged.
const THOROUGH_DRAG_ROUNDS: usize = 6;
/// With the time for fewer states than this, more states with few moves each score more.
const NARROWEST: usize = 4;
/// All the likely moves take up to this many times as long as a few, so at this width there is time again.
const WIDEST_WITH_FEW: usize = 32 * NARROWEST;
/// A pass that is interrupted goes on from this many of its best states, at a few microseconds each.
const INTERRUPTED_WIDTH: usize = 1000;
/// First moves are compared on so many of a layer's states.
const COMPARED: usize = 2000;
/// A search stays under 1 GB with this much for its states and trail (`bench limits`).
const MEMORY: usize = 800 << 20;
/// At its fullest, a layer with its children and their tables takes this many nodes' room for each state.
const NODES_PER_STATE: usize = 9;

pub(super) struct Beam<'a, B: Bits> {
    task: &'a Task<'a, B>,
    expander: Expander<'a, B>,
    selector: Selector,
}

pub(super) struct Outcome<B: Bits> {
    pub playout: Playout<B>,
    /// How far behind the best each first move's best state was when it last had one in the beam.
    pub deficits: BTreeMap<Action, u64>,
    /// Whether every state that its moves lead to was searched.
    pub exhaustive: bool,
}

impl<'a, B: Bits> Beam<'a, B> {
    pub fn new(task: &'a Task<'a, B>) -> Self {
        Beam { task, expander: Expander::new(task), selector: Selector::default() }
    }

    pub fn set_bonus_play(&mut self, play: BonusPlay) {
        self.expander.evaluator.set_bonus_play(play);
    }

    /// Continues `start` to the end of the game, greedily if the clock stops it. A `noise_seed` other
    /// than 0 changes the ranking a little, so that the pass goes another way.
    pub fn pass(
        &mut self,
        start: &Playout<B>,
        mut moves: Moves,
        mut pace: Pace,
        noise_seed: u64,
    ) -> Outcome<B> {
        let Task { engine, queue, clock, .. } = self.task;
        self.expander.noise_seed = noise_seed;
        self.selector.start_pass();
        pace = pace.at_most(MEMORY / (NODES_PER_STATE * size_of::<Node<B>>()));
        let mut deficits = BTreeMap::new();
        let mut layer = vec![Node {
            state: start.state,
            hash: start.state.hash(),
            value: self.expander.evaluator.value(&start.state, start.steps),
            link: Link::START,
            action: Action::default(),
            first_move: Action::default(),
            moves: start.actions.len() as u16,
        }];
        // The best state from which no move costs a step, which ends its game early.
        let mut dead_end: Option<Node<B>> = None;

        for steps in (1..=start.steps).rev() {
            // 1. Free drags lead to more states of this layer.
            let mut width = pace.width(clock, steps, layer.len());
            moves = match moves {
                Moves::Likely if pace.is_timed() && width < NARROWEST => Moves::Few,
                Moves::Few if width > WIDEST_WITH_FEW => Moves::Likely,
                moves => moves,
            };
            self.selector.narrowed |= moves == Moves::Few;
            self.add_free_drags(&mut layer, steps, width, moves);
            if !has_room(usize::from(best(&layer).moves), steps) {
                // The drags never end, so the plan is as long as a plan gets, whatever comes next.
                pace = Pace::fixed(1);
                width = 1;
            }

            // 2. Every other move leads to the next layer.
            let mut expanded = self.expand(&layer, moves, steps - 1, width, f64::NEG_INFINITY);
            if let Some(end) = clock.begin_grace() {
                // What the wide layers have found is worth more than any pass that has finished.
                self.selector.narrowed = true;
                keep_best(&mut layer, INTERRUPTED_WIDTH);
                pace = Pace::until(end, engine.size.area()).at_most(width);
                width = pace.width(clock, steps, layer.len());
                expanded = self.expand(&layer, moves, steps - 1, width, f64::NEG_INFINITY);
            }
            dead_end = dead_end.into_iter().chain(expanded.dead_end).max_by_key(|node| node.state.score);
            if clock.must_stop() {
                self.selector.narrowed = true;
                break;
            }

            // 3. The best of them are kept.
            self.selector.start_layer(width);
            if expanded.lists.iter().all(Vec::is_empty) {
                break;
            }
            layer.clear();
            self.selector.select(&self.task.workers, expanded.lists, width, &mut layer);
            note_deficits(&layer, &mut deficits);
            if self.selector.trail.is_due_for_pruning() {
                self.selector
                    .trail
                    .prune(layer.iter_mut().chain(&mut dead_end).map(|node| &mut node.link).collect());
            }
            clock.report(1.0 - (steps - 1) as f32 / start.steps as f32);
        }

        let finish = |node: Node<B>| {
            let mut playout = self.playout_to(start, &node);
            playout.finish_greedily(engine, queue);
            playout
        };
        let playout = dead_end
            .map(finish)
            .into_iter()
            .chain([finish(best(&layer))])
            .max_by_key(|playout| playout.state.score);
        Outcome {
            playout: playout.expect("there is a last layer"),
            deficits,
            exhaustive: !self.selector.narrowed,
        }
    }

    fn expand(
        &mut self,
        parents: &[Node<B>],
        moves: Moves,
        steps: u32,
        width: usize,
        floor: f64,
    ) -> Children<B> {
        let children = self.expander.expand(parents, moves, steps, width, floor);
        self.selector.narrowed |= children.narrowed;
        children
    }

    /// Adds what free drags make of `layer`, drag after drag, and keeps the best `width` of it all.
    fn add_free_drags(&mut self, layer: &mut Vec<Node<B>>, steps: u32, width: usize, moves: Moves) {
        let task = self.task;
        // Before the last step every drag is due, so none has to earn its place.
        let is_last = steps == 1;
        let is_full = layer.len() >= width && !is_last;
        let floor = if is_full {
            layer.iter().map(Node::total).fold(f64::INFINITY, f64::min)
        } else {
            f64::NEG_INFINITY
        };
        let (before, mut newest) = (layer.len(), 0);
        // Each round may take a share of the room left, and always one state.
        let rounds = if is_last || moves == Moves::All { THOROUGH_DRAG_ROUNDS } else { DRAG_ROUNDS };
        let mut room = rounds * width;
        while newest < layer.len() && !task.clock.must_stop() {
            let share = (room / rounds).max(1);
            let expanded = self.expand(&layer[newest..], Moves::Free, steps, share, floor);
            newest = layer.len();
            self.selector.select(&task.workers, expanded.lists, share, layer);
            room = room.saturating_sub(layer.len() - newest);
        }
        if layer.len() == before {
            return;
        }
        if is_last {
            for node in layer.iter_mut() {
                node.value -= task.engine.free_points(&node.state) as f32;
            }
        }
        self.selector.narrowed |= layer.len() > width;
        keep_best(layer, width);
    }

    fn playout_to(&self, start: &Playout<B>, node: &Node<B>) -> Playout<B> {
        let mut playout = start.clone();
        for action in self.selector.trail.moves_to(node.link) {
            playout.play(&self.task.engine, action, &self.task.queue);
        }
        playout
    }
}

/// While `layer` holds several first moves, notes how far behind the best each one's best state is.
fn note_deficits<B: Bits>(layer: &[Node<B>], deficits: &mut BTreeMap<Action, u64>) {
    let compared = &layer[..layer.len().min(COMPARED)];
    if deficits.is_empty() || compared.iter().any(|node| node.first_move != layer[0].first_move) {
        let (lead, mut least) = (best(compared).total(), BTreeMap::new());
        for node in compared {
            let deficit = least.entry(node.first_move).or_insert(u64::MAX);
            *deficit = ((lead - node.total()) as u64).min(*deficit);
        }
        deficits.append(&mut least);
    }
}
