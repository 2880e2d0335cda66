//! wallknight's published solver for 消除王: a beam search with one layer per step.
//!
//! The article assumes that every drop is known. Here one that is not arrives as `??`.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use super::packed::{Action, Bits, Engine, State};
use super::playout::{Playout, has_room, obvious_drag};
use super::task::{SearchResult, Task};
use crate::game::Tier;

/// The article's N.
const WIDTH: usize = 7;
/// These two keep the solver under 1 GB.
const MAX_STATES: usize = 1 << 21;
const MAX_WIDTH: usize = 1 << 17;
/// The orders of n free drags number n!, and the article sets no limit on them. Ours is
/// this many for each state, which covers every order of four.
const MAX_DRAG_ORDERS: usize = 200;

#[derive(Clone)]
struct Node<B: Bits> {
    state: State<B>,
    /// The moves before `last`.
    earlier: Option<Rc<Past>>,
    last: Option<Action>,
    moves: usize,
}

struct Past {
    action: Action,
    earlier: Option<Rc<Past>>,
}

impl<B: Bits> Node<B> {
    /// All its moves, for its children to share.
    fn past(&self) -> Option<Rc<Past>> {
        self.last.map(|action| Rc::new(Past { action, earlier: self.earlier.clone() }))
    }

    fn child(&self, task: &Task<B>, past: &Option<Rc<Past>>, action: Action) -> Node<B> {
        let mut state = self.state;
        task.engine.play(&mut state, action, &task.queue);
        Node { state, earlier: past.clone(), last: Some(action), moves: self.moves + 1 }
    }

    fn playout(&self, task: &Task<B>) -> Playout<B> {
        let past = self.past();
        let backwards = std::iter::successors(past.as_deref(), |past| past.earlier.as_deref());
        let mut playout = task.start();
        for action in backwards.map(|past| past.action).collect::<Vec<_>>().into_iter().rev() {
            playout.play(&task.engine, action, &task.queue);
        }
        playout
    }
}

pub(super) fn plan<B: Bits>(task: &Task<B>) -> SearchResult {
    let total = task.position.steps();
    let width =
        task.options.width.unwrap_or(WIDTH).clamp(1, MAX_WIDTH.min(MAX_STATES / total.max(1) as usize));
    let mut layer = vec![Node { state: task.root, earlier: None, last: None, moves: 0 }];
    for steps in (1..=total).rev() {
        let mut children = Vec::new();
        for node in &layer {
            expand(task, node.clone(), steps, &mut children);
            if children.len() > 4 * width {
                keep_best(&task.engine, &mut children, steps - 1, width);
            }
        }
        if children.is_empty() || task.clock.must_stop() {
            break;
        }
        keep_best(&task.engine, &mut children, steps - 1, width);
        layer = children;
        task.clock.report(1.0 - (steps - 1) as f32 / total as f32);
    }

    let mut best = layer[0].playout(task);
    best.finish_greedily(&task.engine, &task.queue);
    let mut first_moves = HashMap::new();
    for node in layer.iter().take(WIDTH) {
        first_moves.extend(
            node.playout(task)
                .actions
                .first()
                .filter(|first| !first_moves.contains_key(*first))
                .map(|&first| (first, node.state.score)),
        );
    }
    SearchResult {
        gain: best.state.score,
        actions: best.actions,
        first_moves: first_moves.into_iter().collect(),
    }
}

/// Adds the children of `node` that have one step fewer.
fn expand<B: Bits>(task: &Task<B>, mut node: Node<B>, steps: u32, children: &mut Vec<Node<B>>) {
    let engine = &task.engine;
    // With one step left, every purple and orange is dragged out first, from the bottom up.
    while steps == 1
        && has_room(node.moves, steps)
        && let Some(drag) = obvious_drag(engine, &node.state, steps)
    {
        node = node.child(task, &node.past(), drag);
    }

    let (mut waiting, mut seen, mut actions) = (VecDeque::from([node]), HashSet::new(), Vec::new());
    while let Some(node) = waiting.pop_front().filter(|_| !task.clock.must_stop()) {
        let (past, before) = (node.past(), children.len());
        let [whites, greens, ..] = engine.tiers(&node.state);
        actions.clear();
        engine.matching_swaps(&node.state, &mut actions);
        engine.paid_drags(&node.state, &mut actions);
        for &action in &actions {
            let child = node.child(task, &past, action);
            let is_idle = matches!(action.cells(), (cell, None) if (whites | greens).has(cell)
                && child.state.score == node.state.score + engine.points_on(&node.state, cell));
            if !is_idle || steps == 1 {
                children.push(child);
            }
        }
        // The article does not say what to do where it would drop every move.
        if children.len() == before {
            let any = engine.any_move(&node.state).filter(|&action| !engine.is_free(&node.state, action));
            children.extend(any.map(|action| node.child(task, &past, action)));
        }

        // A free drag stays in this layer, and its result is expanded in turn.
        let paid = actions.len();
        if has_room(node.moves, steps) && seen.len() < MAX_DRAG_ORDERS {
            engine.free_drags(&node.state, &mut actions);
        }
        let dragged = actions[paid..].iter().map(|&drag| node.child(task, &past, drag));
        waiting.extend(dragged.filter(|child| seen.insert((child.state.hash(), child.state.score))));
        task.clock.count(actions.len());
    }
}

/// Leaves the `width` best of `nodes` that differ, best first.
fn keep_best<B: Bits>(engine: &Engine<B>, nodes: &mut Vec<Node<B>>, steps: u32, width: usize) {
    nodes.sort_by_cached_key(|node| Reverse(value(engine, &node.state, steps)));
    let mut seen = HashSet::new();
    nodes.retain(|node| seen.len() < width && seen.insert(node.state.hash()));
}

/// The score, the points of the best whites, greens and blues that `steps` could drag, and those of
/// all purples and oranges.
fn value<B: Bits>(engine: &Engine<B>, state: &State<B>, steps: u32) -> u64 {
    if steps == 0 {
        return state.score;
    }
    let (mut value, mut drags) = (state.score, steps);
    for (tier, tiles) in Tier::ALL.into_iter().zip(engine.tiers(state)).rev() {
        let mut counted = tiles.count();
        if tier < Tier::Purple {
            counted = counted.min(drags);
            drags -= counted;
        }
        value += u64::from(counted) * engine.rules.points_of(tier);
    }
    value
}
