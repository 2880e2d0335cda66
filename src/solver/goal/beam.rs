//! A beam search for a goal. Each layer is one move longer, and holds the games that seem nearest to it.

use std::collections::HashMap;

use super::tracker::{Node, Tracker, Trail};
use crate::solver::packed::{Action, Bits};

/// The parents of one job, whose children then fit the processor's cache.
const PARENTS_PER_JOB: usize = 16;
/// A job hands on this many times its share of the width, since some are better than others and many
/// children are the same game.
const SURPLUS: usize = 4;

/// Lists the moves to try from a node.
pub(super) type MoveList<'a, B> = fn(&Tracker<'a, B>, &Node<B>, &mut Vec<Action>);

/// Moves that reach the goal, or else that come nearest to it.
pub(super) struct Attempt {
    pub actions: Vec<Action>,
    pub reached: bool,
    pub nearness: f32,
}

struct Child<B: Bits> {
    node: Node<B>,
    nearness: f32,
    parent: u32,
    action: Action,
}

/// One pass, for plans of at most `longest` moves. `None` if it had no move, or no time for one.
pub(super) fn pass<'a, B: Bits>(
    tracker: &Tracker<'a, B>,
    list: MoveList<'a, B>,
    width: usize,
    longest: usize,
    must_stop: &(dyn Fn() -> bool + Sync),
) -> Option<Attempt> {
    let (mut trail, mut layer) = (Trail::default(), vec![(tracker.root, Trail::START)]);
    let mut most_steps = HashMap::from([(tracker.root.hash(), tracker.root.steps)]);
    let mut nearest: Option<Attempt> = None;
    for depth in 0..longest {
        let jobs = layer.len().div_ceil(PARENTS_PER_JOB);
        let best_children = |job: usize| {
            // The first layer is always searched, so that there is a move to advise.
            let parents = layer.iter().skip(job).step_by(jobs).take_while(|_| depth == 0 || !must_stop());
            best_children(tracker, list, parents, SURPLUS * width.div_ceil(jobs))
        };
        let mut children: Vec<Child<B>> =
            tracker.task.workers.map(jobs, best_children).into_iter().flatten().collect();
        children.sort_by(best_first);

        let Some(best) = children.first() else { break };
        let reached = best.node.is_reached();
        if reached || nearest.as_ref().is_none_or(|nearest| best.nearness > nearest.nearness) {
            let actions = [trail.actions_to(best.parent), vec![best.action]].concat();
            nearest = Some(Attempt { actions, reached, nearness: best.nearness });
        }
        if reached {
            break;
        }
        let is_new = |child: &Child<B>| {
            let most = most_steps.entry(child.node.hash()).or_default();
            std::mem::replace(most, child.node.steps.max(*most)) < child.node.steps
        };
        let kept =
            children.into_iter().filter(|child| tracker.may_reach(&child.node)).filter(is_new).take(width);
        layer = kept.map(|child| (child.node, trail.push(child.parent, child.action))).collect();
    }
    nearest
}

/// Of two that reach the goal, or seem as near to it, the one with more points comes first.
fn best_first<B: Bits>(a: &Child<B>, b: &Child<B>) -> std::cmp::Ordering {
    b.nearness.total_cmp(&a.nearness).then(b.node.state.score.cmp(&a.node.state.score))
}

fn best_children<'a, 'n, B: Bits + 'n>(
    tracker: &Tracker<'a, B>,
    list: MoveList<'a, B>,
    parents: impl Iterator<Item = &'n (Node<B>, u32)>,
    count: usize,
) -> Vec<Child<B>> {
    let (mut children, mut actions) = (Vec::new(), Vec::new());
    for (node, parent) in parents {
        actions.clear();
        list(tracker, node, &mut actions);
        tracker.task.clock.count(actions.len());
        for &action in &actions {
            let (node, _) = tracker.play(node, action, &tracker.task.queue);
            let nearness = match node.is_reached() {
                true => f32::MAX,
                false if node.steps > 0 && !tracker.may_reach(&node) => f32::MIN,
                false => tracker.nearness(&node),
            };
            children.push(Child { node, nearness, parent: *parent, action });
        }
    }
    if children.len() > count {
        children.select_nth_unstable_by(count, best_first);
        children.truncate(count);
        children.shrink_to_fit();
    }
    children
}
