//! The complete search for a goal: every plan of one move, then of two, and so on. It proves what the
//! beam only finds. It works in small batches, so that it can take turns with the beam.
//!
//! The distinct games at one depth are stored while they fit. Past that, two more moves are tried
//! from each of the last that did; a third would take days.

use std::collections::HashMap;

use super::tracker::{Node, Tracker, Trail};
use crate::solver::packed::{Action, Bits};

/// About 100 MB of the smallest nodes and 300 MB of the largest. Two such layers are held at once.
const MOST_STORED: usize = 1 << 20;
/// Bounds the table of games seen, and the trail.
const MOST_SEEN: usize = 1 << 22;
/// A batch has this many jobs, whatever the threads, so that the answer does not depend on them.
const JOBS_PER_BATCH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Trying every last move from the stored layer.
    OneMore,
    /// Storing the next layer.
    Storing,
    /// Trying every two last moves from it, as the next layer did not fit.
    TwoMore,
    Ended,
}

pub(super) struct Complete<'a, B: Bits> {
    tracker: &'a Tracker<'a, B>,
    phase: Phase,
    /// Every game that `depth` moves lead to and fewer do not, each with its link.
    layer: Vec<(Node<B>, u32)>,
    depth: usize,
    /// How much of the layer this phase has done.
    done: usize,
    next_layer: Vec<(Node<B>, u32)>,
    /// The most steps that each game has been seen with.
    seen: HashMap<u64, u16>,
    trail: Trail,
    /// Whether [`Phase::TwoMore`] has seen a game that could last longer.
    goes_on: bool,
    /// Whether any move tried has drawn an unknown drop, after which nothing more is proved.
    met_unknown: bool,
    /// No plan that this search could find is shorter; `usize::MAX` if there is none.
    pub fewest: usize,
    /// No plan is shorter, whatever the unknown drops are.
    pub proved_fewest: usize,
}

/// What one job saw.
#[derive(Default)]
struct Report<B: Bits> {
    /// The link of a node, and moves that reach the goal from it.
    found: Option<(u32, Vec<Action>)>,
    children: Vec<(Node<B>, u32, Action)>,
    goes_on: bool,
    met_unknown: bool,
    simulated: usize,
}

impl<'a, B: Bits> Complete<'a, B> {
    /// The goal is not reached at the root.
    pub fn new(tracker: &'a Tracker<'a, B>) -> Self {
        let mut search = Complete {
            tracker,
            phase: Phase::OneMore,
            layer: vec![(tracker.root, Trail::START)],
            depth: 0,
            done: 0,
            next_layer: Vec::new(),
            seen: HashMap::from([(tracker.root.hash(), tracker.root.steps)]),
            trail: Trail::default(),
            goes_on: false,
            // A family that nobody has seen yet may still be among the unknown drops.
            met_unknown: tracker.lacks_a_family && !tracker.task.position.drops_are_known(),
            fewest: 1,
            proved_fewest: 1,
        };
        if !tracker.may_reach(&tracker.root) {
            search.establish(usize::MAX, Phase::Ended);
        }
        search
    }

    /// Whether it can do no more.
    pub fn has_ended(&self) -> bool {
        self.phase == Phase::Ended
    }

    /// Does one batch, and returns a shortest plan if it holds one.
    pub fn advance(&mut self) -> Option<Vec<Action>> {
        let task = self.tracker.task;
        // Each job plays a few thousand moves.
        let per_job = match self.phase {
            Phase::OneMore => 64,
            Phase::Storing => 8,
            Phase::TwoMore | Phase::Ended => 1,
        };
        let batch = &self.layer[self.done..self.layer.len().min(self.done + per_job * JOBS_PER_BATCH)];
        let jobs: Vec<_> = batch.chunks(per_job).collect();
        let reports = task.workers.map(jobs.len(), |job| self.examine(jobs[job]));
        task.clock.count(reports.iter().map(|report| report.simulated).sum());
        self.done += batch.len();

        if let Some((link, last)) = reports.iter().find_map(|report| report.found.clone()) {
            self.phase = Phase::Ended;
            return Some([self.trail.actions_to(link), last].concat());
        }
        if task.clock.must_stop() {
            // The jobs may have been cut short, so the batch proves nothing.
            self.phase = Phase::Ended;
            return None;
        }
        for report in reports {
            self.goes_on |= report.goes_on;
            self.met_unknown |= report.met_unknown;
            report.children.into_iter().for_each(|(child, parent, action)| self.store(child, parent, action));
        }
        if self.next_layer.len() > MOST_STORED || self.seen.len() > MOST_SEEN {
            (self.next_layer, self.seen) = Default::default();
            self.establish(self.fewest, Phase::TwoMore);
        } else if self.done == self.layer.len() {
            self.finish_phase();
        }
        None
    }

    fn store(&mut self, child: Node<B>, parent: u32, action: Action) {
        let most_steps = self.seen.entry(child.hash()).or_default();
        if child.steps > *most_steps {
            *most_steps = child.steps;
            self.next_layer.push((child, self.trail.push(parent, action)));
        }
    }

    fn finish_phase(&mut self) {
        match self.phase {
            Phase::OneMore => self.establish(self.depth + 2, Phase::Storing),
            Phase::Storing if self.next_layer.is_empty() => self.establish(usize::MAX, Phase::Ended),
            Phase::Storing => {
                self.layer = std::mem::take(&mut self.next_layer);
                self.depth += 1;
                self.establish(self.fewest, Phase::OneMore);
            }
            Phase::TwoMore if self.goes_on => self.establish(self.depth + 3, Phase::Ended),
            Phase::TwoMore | Phase::Ended => self.establish(usize::MAX, Phase::Ended),
        }
    }

    fn establish(&mut self, fewest: usize, next: Phase) {
        (self.fewest, self.phase, self.done) = (fewest, next, 0);
        if !self.met_unknown {
            self.proved_fewest = fewest;
        }
    }

    fn examine(&self, nodes: &[(Node<B>, u32)]) -> Report<B> {
        let (tracker, task) = (self.tracker, self.tracker.task);
        let (mut report, mut actions, mut last_moves) = (Report::default(), Vec::new(), Vec::new());
        for &(node, link) in nodes {
            if self.phase == Phase::OneMore {
                if let Some(last) = self.last_move(&node, &mut last_moves, &mut report) {
                    return Report { found: Some((link, vec![last])), ..report };
                }
                continue;
            }
            actions.clear();
            match node.steps {
                1 => task.engine.free_drags(&node.state, &mut actions),
                _ => tracker.all_moves(&node, &mut actions),
            }
            report.simulated += actions.len();
            for &action in &actions {
                let (child, _) = tracker.play(&node, action, &task.queue);
                if !tracker.may_reach(&child) {
                    continue;
                }
                if self.phase == Phase::Storing {
                    report.children.push((child, link, action));
                } else if task.clock.must_stop() {
                    return report;
                } else if let Some(last) = self.last_move(&child, &mut last_moves, &mut report) {
                    return Report { found: Some((link, vec![action, last])), ..report };
                } else {
                    report.goes_on |= child.steps > 1 || task.engine.free_tiles(&child.state).any();
                }
            }
        }
        report
    }

    /// A move that reaches the goal from `node`.
    fn last_move(&self, node: &Node<B>, actions: &mut Vec<Action>, report: &mut Report<B>) -> Option<Action> {
        let tracker = self.tracker;
        actions.clear();
        tracker.taking_moves(node, actions);
        report.simulated += actions.len();
        actions.iter().copied().find(|&action| {
            let (child, _) = tracker.play(node, action, &tracker.task.queue);
            report.met_unknown |= tracker.has_unknown(&child.state);
            child.is_reached()
        })
    }
}
