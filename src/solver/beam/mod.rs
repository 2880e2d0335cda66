//! One pass of the beam search, from some position to the end of the game.
//!
//! A layer holds states with the same steps left. Nothing in a pass depends on how many threads
//! run it: the work is cut into the same pieces for any number, and ties are broken by position.

mod expand;
mod node;
mod pace;
mod select;

use std::collections::BTreeMap;

pub(super) use expand::Moves;
use expand::{Children, Expander};
use node::{Node, START};
pub(super) use pace::Pace;
use select::Selector;

use super::packed::{Action, Bits};
use super::playout::{Playout, has_room};
use super::task::Task;
use super::value::BonusPlay;

/// A layer's free drags may add this many times its width. A board seldom has more than two to make.
const DRAG_ROUNDS: usize = 2;
/// The same before the last step, when every purple that was saved up is dragged.
const THOROUGH_DRAG_ROUNDS: usize = 6;
/// A pass that is interrupted goes on from this many of its best states, at a few microseconds each.
const INTERRUPTED_WIDTH: usize = 1000;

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
        Beam { task, expander: Expander::new(task), selector: Selector::new(task.techniques.diversity) }
    }

    pub fn set_bonus_play(&mut self, play: BonusPlay) {
        self.expander.evaluator.set_bonus_play(play);
    }

    /// Continues `start` to the end of the game, greedily if the clock stops it. A `noise_seed` other
    /// than 0 changes the ranking a little, so that the pass goes another way.
    pub fn pass(&mut self, start: &Playout<B>, moves: Moves, mut pace: Pace, noise_seed: u64) -> Outcome<B> {
        let Task { engine, queue, clock, .. } = self.task;
        self.expander.noise_seed = noise_seed;
        self.selector.start_pass();
        let mut deficits = BTreeMap::new();
        let mut layer = vec![Node {
            state: start.state,
            hash: start.state.hash(),
            value: self.expander.evaluator.value(&start.state, start.steps),
            link: START,
            action: Action::default(),
            first_move: Action::default(),
            moves: start.actions.len() as u16,
        }];
        // The best state from which no move costs a step, which ends its game early.
        let mut dead_end: Option<Node<B>> = None;

        for steps in (1..=start.steps).rev() {
            // 1. Free drags lead to more states of this layer.
            let mut width = pace.width(clock, steps, layer.len());
            self.add_free_drags(&mut layer, steps, width, moves);
            if !has_room(usize::from(layer[0].moves), steps) {
                // The drags never end, so the plan is as long as a plan gets, whatever comes next.
                pace = Pace::fixed(1);
                width = 1;
            }

            // 2. Every other move leads to the next layer.
            let mut expanded = self.expand(&layer, moves, steps - 1, width);
            if let Some(end) = clock.begin_grace() {
                // What the wide layers have found is worth more than any pass that has finished.
                self.selector.narrowed = true;
                layer.truncate(INTERRUPTED_WIDTH);
                pace =
                    Pace::until(end, steps, engine.size.area(), self.task.techniques.schedule).at_most(width);
                width = pace.width(clock, steps, layer.len());
                expanded = self.expand(&layer, moves, steps - 1, width);
            }
            dead_end = dead_end.into_iter().chain(expanded.dead_end).max_by_key(|node| node.state.score);
            if clock.must_stop() {
                self.selector.narrowed = true;
                break;
            }

            // 3. The best of them are kept.
            self.selector.start_layer(width);
            let next = self.selector.select(expanded.lists, width, f64::NEG_INFINITY);
            if next.is_empty() {
                break;
            }
            layer = next;
            if deficits.is_empty() || layer.iter().any(|node| node.first_move != layer[0].first_move) {
                let behind = |node: &Node<B>| (node.first_move, (layer[0].total() - node.total()) as u64);
                deficits.extend(layer.iter().rev().map(behind));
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
            .chain([finish(layer[0])])
            .max_by_key(|playout| playout.state.score);
        Outcome {
            playout: playout.expect("there is a last layer"),
            deficits,
            exhaustive: !self.selector.narrowed,
        }
    }

    fn expand(&mut self, parents: &[Node<B>], moves: Moves, steps: u32, width: usize) -> Children<B> {
        let children = self.expander.expand(parents, moves, steps, width);
        self.selector.narrowed |= children.narrowed;
        children
    }

    /// Adds what free drags make of `layer`, drag after drag, and keeps the best `width` of it all.
    fn add_free_drags(&mut self, layer: &mut Vec<Node<B>>, steps: u32, width: usize, moves: Moves) {
        let task = self.task;
        // Before the last step every drag is due, so none has to earn its place.
        let is_last = steps == 1;
        let is_full = layer.len() >= width && !is_last;
        let floor = layer.last().filter(|_| is_full).map_or(f64::NEG_INFINITY, Node::total);
        let (before, mut newest) = (layer.len(), 0);
        // Each round may take a share of the room left, and always one state.
        let rounds = if is_last || moves == Moves::All { THOROUGH_DRAG_ROUNDS } else { DRAG_ROUNDS };
        let mut room = rounds * width;
        while newest < layer.len() && !task.clock.must_stop() {
            let share = (room / rounds).max(1);
            let expanded = self.expand(&layer[newest..], Moves::Free, steps, share);
            let mut dragged = self.selector.select(expanded.lists, share, floor);
            room = room.saturating_sub(dragged.len());
            newest = layer.len();
            layer.append(&mut dragged);
        }
        if layer.len() == before {
            return;
        }
        if is_last {
            for node in layer.iter_mut() {
                node.value -= task.engine.free_points(&node.state) as f32;
            }
        }
        layer.sort_by(|a, b| b.total().total_cmp(&a.total()));
        self.selector.narrowed |= layer.len() > width;
        layer.truncate(width);
    }

    fn playout_to(&self, start: &Playout<B>, node: &Node<B>) -> Playout<B> {
        let earlier = |link: u32| self.selector.trail.get(link as usize).copied();
        let backwards: Vec<_> =
            std::iter::successors(earlier(node.link), |&(link, _)| earlier(link)).collect();
        let mut playout = start.clone();
        for &(_, action) in backwards.iter().rev() {
            playout.play(&self.task.engine, action, &self.task.queue);
        }
        playout
    }
}
