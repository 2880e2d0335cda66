//! Several moves that went by unseen. Each is searched for as one move is, against what the later ones could
//! still make of its board.

use std::sync::Arc;

use super::change::{Change, Pace, UNHINTED};
use super::explanation::{Cause, Explanation, Step};
use super::path::Path;
use crate::follow::costs::Cost;
use crate::follow::kind::{Kind, KindSet};
use crate::game::{Move, Tier};

/// The boards that may be looked at for each move.
pub const BUDGET: usize = 80_000;
/// With drops unknown, the nearest board gets one part in this many, the second half as much, and none less than this.
const FIRST_SHARE: usize = 8;
const LEAST_SHARE: usize = 200;
/// The boards kept after each move. The budget seldom reaches further.
const KEPT: usize = 2_000;
/// Past this, cascades have left too little of the boards between to steer by.
const MOST_MOVES: usize = 4;

/// What may lie between two rests.
#[derive(Clone, Copy)]
pub struct Gap {
    pub moves: usize,
    /// How many of them cost a step, if the counter tells.
    steps: Option<usize>,
    /// Whether it may have what players seldom do: a swap that merges nothing, or a later drag that costs a step.
    pub is_odd: bool,
}

pub struct Retraced {
    pub paths: Vec<Path>,
    /// Whether there may be others.
    pub is_cut: bool,
}

impl Change<'_> {
    /// Only where the drops are known. The likeliest gap that gives the rest from any of `beam` is taken.
    pub(super) fn missed_moves(&self, beam: &[Explanation], cost: Cost) -> Vec<Explanation> {
        let planned = |from| Some(self.after_path(from, self.as_planned(from)?, cost));
        let planned: Vec<Explanation> = beam.iter().filter_map(planned).collect();
        if !planned.is_empty() {
            return planned;
        }
        let beam: Vec<_> =
            beam.iter().filter(|it| it.drops.first().is_some_and(|it| it.len() == 1)).collect();
        let found_from = |from: &Explanation, gap: Gap, is_likeliest: bool| {
            // Until the links are known, every merge splits the search. Only one that is finished shows them.
            let times = if self.pace == Pace::Patient { 2 + 6 * usize::from(is_likeliest) } else { 1 };
            let budget = times * BUDGET / beam.len().clamp(1, 4);
            let Retraced { paths, is_cut } = self.retrace(from, gap, budget);
            let explain = |path: Path| {
                let mut next = self.after_path(from, path, cost);
                // They are one way of several to get there.
                next.last.is_estimate = true;
                if is_cut {
                    next.last.likely_links = Some(std::mem::replace(&mut next.links, from.links.clone()));
                }
                next
            };
            paths.into_iter().map(explain).collect::<Vec<_>>()
        };
        let gaps = beam.first().into_iter().flat_map(|from| self.gaps(from)).filter(|gap| gap.moves > 1);
        let mut found = gaps.enumerate().map(|(rank, gap)| {
            beam.iter().flat_map(|from| found_from(from, gap, rank == 0)).collect::<Vec<_>>()
        });
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The likeliest first. A free drag is one move more than the counter shows.
    pub(super) fn gaps(&self, from: &Explanation) -> Vec<Gap> {
        let gaps: Vec<Gap> = match self.spent(from).map(usize::try_from) {
            Some(Ok(steps)) => [(0, false), (1, false), (0, true), (2, false), (1, true)]
                .map(|(free, is_odd)| Gap { moves: steps + free, steps: Some(steps), is_odd })
                .into(),
            Some(Err(_)) => Vec::new(),
            None => [(1, false), (2, false), (3, false), (2, true)]
                .into_iter()
                .take(if self.pace == Pace::Patient { 4 } else { 2 })
                .map(|(moves, is_odd)| Gap { moves, steps: None, is_odd })
                .collect(),
        };
        gaps.into_iter().filter(|gap| (1..=MOST_MOVES).contains(&gap.moves)).collect()
    }

    fn plan(&self) -> impl Iterator<Item = Move> + Clone {
        self.rest.advised.iter().flat_map(|it| &it.moves).map(|it| it.0)
    }

    /// The moves of the plan, if two or more of them give the rest with nothing in doubt.
    fn as_planned(&self, from: &Explanation) -> Option<Path> {
        let (mut path, queue) = (Path::at(from, &self.before.0.badges), self.start(from).queue);
        for played in self.plan() {
            let mut found = self.search(usize::MAX).accounts(path.start(queue), None, &[played], |_| true, 1);
            path = path.then(found.accounts.pop()?, self.theory.cycle)?;
            if path.turns.len() > 1
                && self.miscount(from, path.steps() as u32) == 0
                && fits(&path.board, &self.seen.cells)
                && fits(&path.drops, &self.seen.preview)
            {
                return Some(path);
            }
        }
        None
    }

    /// The ways across `gap`. After each move, the boards nearest to the rest are gone on from first.
    pub(super) fn retrace(&self, from: &Explanation, gap: Gap, budget: usize) -> Retraced {
        let (mut paths, mut is_cut) = (vec![Path::at(from, &self.before.0.badges)], false);
        // A player is likeliest to have begun as planned, however far from the board in view that led.
        let rank =
            |path: &Path| (!self.is_planned(path), self.distance(&path.board) + path.supposed as usize);
        for later in (0..gap.moves).rev() {
            let (mut search, mut left, mut next) = (self.search(0), budget, Vec::new());
            for (place, path, is_free) in
                paths.iter().enumerate().flat_map(|(at, it)| [(at, it, false), (at, it, true)])
            {
                let spent = path.steps() + usize::from(!is_free);
                let (steps, free) = match gap.steps.map(|steps| steps.checked_sub(spent)) {
                    Some(Some(steps)) if steps <= later => (steps, later - steps),
                    Some(_) => continue,
                    None => (later, later),
                };
                let free_tiers = Tier::ALL.into_iter().filter(|&tier| self.theory.rules.drag_is_free(tier));
                let dragged = match gap.is_odd {
                    true => (later, KindSet::TILES),
                    false => (free, free_tiers.map(KindSet::of_tier).collect()),
                };
                let target = self.target(None);
                let target = if later == 0 { target } else { target.before(steps, later - steps, dragged) };
                let mut moves = match gap.is_odd && later > 0 {
                    true => search.all_moves(&path.board),
                    false => search.moves(&path.board, Some(&target).filter(|it| it.is_next())),
                };
                moves.extend(self.plan().nth(path.turns.len()).filter(|_| self.is_planned(path)));
                let start = path.start(self.start(from).queue);
                // With drops unknown, the cascades that one wrong board might have would use up any budget.
                let share = match path.drops.iter().all(|drop| drop.len() == 1) {
                    true => left,
                    false => (budget / (FIRST_SHARE * (place + 1)))
                        .max(left / (paths.len() - place))
                        .max(LEAST_SHARE)
                        .min(left),
                };
                search.budget = share;
                let found = search.accounts(start, Some(&target), &moves, |it| it == is_free, KEPT);
                left -= share - search.budget;
                next.extend(found.accounts.into_iter().filter_map(|it| path.then(it, self.theory.cycle)));
                is_cut |= found.is_cut || next.len() > 2 * KEPT;
                if next.len() > 2 * KEPT {
                    next.sort_by_cached_key(rank);
                    next.truncate(KEPT);
                } else if found.is_cut && left == 0 {
                    break;
                }
            }
            next.sort_by_cached_key(rank);
            paths = next;
        }
        paths.retain(|path| fits(&path.drops, &self.seen.preview));
        Retraced { paths, is_cut }
    }

    fn is_planned(&self, path: &Path) -> bool {
        path.turns
            .iter()
            .map(|it| it.played.ordered())
            .eq(self.plan().take(path.turns.len()).map(Move::ordered))
    }

    /// The cells that differ, and the tiles too many or too few, which a fall does not change.
    fn distance(&self, board: &[KindSet]) -> usize {
        let mut lacking = [0i32; Kind::COUNT];
        for (cells, sign) in [(&self.seen.cells[..], 1), (board, -1)] {
            cells.iter().filter_map(|cell| cell.only()).for_each(|kind| lacking[kind.index()] += sign);
        }
        let weight = |kind: Kind| kind.tier().map_or(0, |tier| tier.index());
        let miscounted =
            self.kinds.known.kinds().map(|kind| lacking[kind.index()].unsigned_abs() as usize * weight(kind));
        board.iter().zip(&self.seen.cells).filter(|(ours, shown)| !ours.meets(**shown)).count()
            + miscounted.sum::<usize>()
    }

    fn after_path(&self, from: &Explanation, path: Path, cost: Cost) -> Explanation {
        let (spent, unhinted) = (path.steps() as u32, if self.is_planned(&path) { 0 } else { UNHINTED });
        let points = from.points + path.turns.iter().map(|turn| self.plain_points(turn)).sum::<u64>();
        let drawn = from.drawn.map(|drawn| drawn + path.drawn.len());
        let step = Step {
            cause: Some(Cause::Skipped),
            turns: path.turns,
            drawn: path.drawn,
            board: path.board.iter().zip(&self.seen.cells).map(|(&ours, &shown)| ours & shown).collect(),
            holes: path.holes,
            ..self.step_from(from, &Arc::new(from.last.clone()))
        };
        self.previewed(Explanation {
            links: path.links,
            drops: path.drops,
            supposed: from.supposed + path.supposed + unhinted,
            drawn,
            points,
            ..self.extended(from, step, spent, cost + path.cost)
        })
    }
}

fn fits(ours: &[KindSet], shown: &[KindSet]) -> bool {
    ours.iter().zip(shown).all(|(a, b)| a.meets(*b))
}
