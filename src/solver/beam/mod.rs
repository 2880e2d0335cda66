//! One pass of the beam search, from some position to the end of the game.
//!
//! A layer holds states with the same steps left. Nothing in a pass depends on how many threads
//! run it: the work is cut into the same pieces for any number, and ties are broken by position.

mod expand;
mod pace;
mod select;

use std::collections::BTreeMap;
use std::sync::Mutex;

pub(super) use expand::Moves;
use expand::Scratch;
pub(super) use pace::Pace;
use select::Seen;

use super::Task;
use super::line::{Line, has_room};
use super::packed::{Action, Bits, State};
use super::value::Judge;

#[derive(Clone, Copy)]
struct Node<B> {
    state: State<B>,
    hash: u64,
    /// What the state is worth beyond its score.
    value: f32,
    /// Where the move that led here is in the trail; until it is put there, the move before.
    link: u32,
    action: Action,
    /// The first move of this pass.
    opening: Action,
    /// How many moves lead here from the root.
    moves: u16,
}

impl<B> Node<B> {
    fn total(&self) -> f64 {
        self.state.score as f64 + f64::from(self.value)
    }
}

/// The link of a pass's starting state.
const START: u32 = u32::MAX;

pub(super) struct Beam<'a, B> {
    task: &'a Task<'a, B>,
    judge: Judge<'a, B>,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch<B>>>,
    /// Every kept move, with the link of the one before it.
    trail: Vec<(u32, Action)>,
    seen: Seen,
    /// Shakes the ranking a little, so that another pass goes another way; 0 for not at all.
    shake: u64,
    /// Whether this pass has left any state out.
    narrowed: bool,
}

pub(super) struct Outcome<B> {
    pub line: Line<B>,
    /// How far behind the best each first move's best state was when it last had one in the beam.
    pub deficits: BTreeMap<Action, u64>,
    /// Whether every state that its moves lead to was searched.
    pub exhaustive: bool,
}

impl<'a, B: Bits> Beam<'a, B> {
    pub fn new(task: &'a Task<'a, B>) -> Self {
        Beam {
            task,
            judge: task.judge(Some(&task.queue)),
            scratch: (0..task.workers.count()).map(|_| Mutex::default()).collect(),
            trail: Vec::new(),
            seen: Seen::default(),
            shake: 0,
            narrowed: false,
        }
    }

    /// Continues `start` to the end of the game, in haste if the clock stops it.
    pub fn pass(&mut self, start: &Line<B>, moves: Moves, mut pace: Pace, shake: u64) -> Outcome<B> {
        let Task { engine, queue, clock, .. } = self.task;
        (self.shake, self.narrowed) = (shake, false);
        self.trail.clear();
        let mut deficits = BTreeMap::new();
        let mut layer = vec![Node {
            state: start.state,
            hash: start.state.hash(),
            value: self.judge.value(&start.state, start.steps),
            link: START,
            action: Action::default(),
            opening: Action::default(),
            moves: start.actions.len() as u16,
        }];
        // The best state from which no move costs a step, which ends its game early.
        let mut stranded: Option<Node<B>> = None;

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
            let brood = self.expand(&layer, moves, steps - 1, width);
            stranded = stranded.into_iter().chain(brood.stranded).max_by_key(|node| node.state.score);
            if clock.must_stop() {
                self.narrowed = true;
                break;
            }

            // 3. The best of them are kept.
            self.seen.clear(width);
            let next = self.select(brood.children, width, f64::NEG_INFINITY);
            if next.is_empty() {
                break;
            }
            layer = next;
            if deficits.is_empty() || layer.iter().any(|node| node.opening != layer[0].opening) {
                let behind = |node: &Node<B>| (node.opening, (layer[0].total() - node.total()) as u64);
                deficits.extend(layer.iter().rev().map(behind));
            }
            clock.report(1.0 - (steps - 1) as f32 / start.steps as f32);
        }

        let finish = |node: Node<B>| {
            let mut line = self.line_to(start, &node);
            line.rush(engine, queue);
            line
        };
        let line =
            stranded.map(finish).into_iter().chain([finish(layer[0])]).max_by_key(|line| line.state.score);
        Outcome { line: line.expect("there is a last layer"), deficits, exhaustive: !self.narrowed }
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
        let rounds = if is_last || moves == Moves::All { 6 } else { 2 };
        let mut room = rounds * width;
        while newest < layer.len() && !task.clock.must_stop() {
            let share = (room / rounds).max(1);
            let brood = self.expand(&layer[newest..], Moves::Free, steps, share);
            let mut dragged = self.select(brood.children, share, floor);
            room = room.saturating_sub(dragged.len());
            newest = layer.len();
            layer.append(&mut dragged);
        }
        if layer.len() == before {
            return;
        }
        if is_last {
            for node in layer.iter_mut() {
                node.value -= task.engine.cash(&node.state) as f32;
            }
        }
        layer.sort_by(|a, b| b.total().total_cmp(&a.total()));
        self.narrowed |= layer.len() > width;
        layer.truncate(width);
    }

    fn line_to(&self, start: &Line<B>, node: &Node<B>) -> Line<B> {
        let earlier = |link: u32| self.trail.get(link as usize).copied();
        let backwards: Vec<_> =
            std::iter::successors(earlier(node.link), |&(link, _)| earlier(link)).collect();
        let mut line = start.clone();
        for &(_, action) in backwards.iter().rev() {
            line.play(&self.task.engine, action, &self.task.queue);
        }
        line
    }
}
