//! Two rests in a row, and what every cause of the change between them has in common.

use std::sync::Arc;

use super::explanation::{Cause, Explanation, Step};
use crate::follow::costs::{COSTS, Cost};
use crate::follow::kind::Kind;
use crate::follow::kinds::{Kinds, Seen};
use crate::follow::log::Rest;
use crate::follow::search::{Account, MoveSearch, Played, Queue, Shape, Start, Target};
use crate::follow::theory::Theory;

/// A move that was not the hint counts as this many more tiles supposed.
pub const UNHINTED: u32 = 3;

/// How long the searches may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// A tangled move is left for hindsight.
    Hurried,
    /// A player is waiting for a hint.
    Live,
    /// The game is over, and nobody waits for a hint.
    Patient,
}

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub theory: &'a Theory,
    pub kinds: &'a Kinds,
    pub shape: &'a Shape,
    pub before: (&'a Rest, &'a Seen),
    pub rest: &'a Rest,
    pub seen: &'a Seen,
    /// The place of `rest` in the log.
    pub entry: usize,
    /// Whether the cycle has been borne out.
    pub is_confirmed: bool,
    pub pace: Pace,
}

impl Change<'_> {
    pub(super) fn after_move(
        &self,
        from: &Explanation,
        earlier: &Arc<Step>,
        account: Account,
        cause: Cause,
    ) -> Explanation {
        let Account { turn, before, after, sources, holes, links, drawn, drops, cost, supposed, .. } =
            account;
        let hint = self.rest.advised.as_ref().and_then(|advised| advised.moves.first());
        let unhinted =
            if hint.is_some_and(|hint| hint.0.ordered() == turn.played.ordered()) { 0 } else { UNHINTED };
        let (spent, points, count) = (u32::from(!turn.is_free), self.plain_points(&turn), drawn.len());
        let step = Step {
            cause: Some(cause),
            turns: vec![turn],
            drawn,
            before,
            board: after,
            sources,
            holes,
            ..self.step_from(from, earlier)
        };
        Explanation {
            links,
            drops,
            drawn: from.drawn.map(|drawn| drawn + count),
            points: from.points + points,
            supposed: from.supposed + supposed + unhinted,
            ..self.extended(from, step, spent, cost)
        }
    }

    pub(super) fn plain_points(&self, turn: &Played) -> u64 {
        let rules = &self.theory.rules;
        let points = |kind: Option<Kind>| kind.and_then(Kind::tier).map_or(0, |tier| rules.points_of(tier));
        let merged =
            turn.merges.iter().map(|&(kind, tiles)| points(Some(kind)) * rules.counted(tiles.into()) as u64);
        merged.sum::<u64>() + points(turn.dragged.and_then(|(kinds, _)| kinds.first()))
    }

    pub(super) fn step_from(&self, from: &Explanation, earlier: &Arc<Step>) -> Step {
        Step {
            earlier: Some(earlier.clone()),
            entry: self.entry,
            before: from.last.board.clone(),
            drops_before: from.drops.iter().take(crate::game::MAX_CYCLE).copied().collect(),
            holes: from.last.holes,
            is_estimate: from.last.is_estimate,
            ..Step::default()
        }
    }

    /// `from` with one more step, in which so many steps were `spent`.
    pub(super) fn extended(&self, from: &Explanation, step: Step, spent: u32, cost: Cost) -> Explanation {
        let miscount = self.miscount(from, spent);
        let counted = from.counter.map(|counter| counter.saturating_sub(spent));
        Explanation {
            last: Step { cost: cost + miscount, ..step },
            links: from.links.clone(),
            drops: from.drops.clone(),
            counter: self.seen.counter.filter(|_| miscount == 0).or(counted),
            cost: from.cost + cost + miscount,
            ..*from
        }
    }

    pub(super) fn previewed(&self, next: Explanation) -> Explanation {
        if self.seen.preview.is_empty() {
            return next;
        }
        next.clone().knowing(&self.seen.preview, self.theory.cycle).unwrap_or_else(|| Explanation {
            cost: next.cost + COSTS.panel,
            last: Step { cost: next.last.cost + COSTS.panel, ..next.last },
            ..next
        })
    }

    /// The counter may have been late or misread once, so it can agree with the count or with its last reading.
    pub(super) fn miscount(&self, from: &Explanation, spent: u32) -> Cost {
        let Some(shown) = self.seen.counter else { return 0 };
        let fits =
            from.counter.is_none_or(|it| it == shown + spent) || self.before.1.counter == Some(shown + spent);
        if fits { 0 } else { COSTS.panel }
    }

    /// The steps that the counter says were spent.
    pub(super) fn spent(&self, from: &Explanation) -> Option<i64> {
        Some(i64::from(self.before.1.counter.or(from.counter)?) - i64::from(self.seen.counter?))
    }

    pub(super) fn search(&self, budget: usize) -> MoveSearch<'_> {
        MoveSearch::new(self.shape, &self.theory.rules, self.kinds, budget)
    }

    pub(super) fn target<'b>(&'b self, misreading: Option<[&'b [Cost]; 2]>) -> Target<'b> {
        Target::new(&self.seen.cells, &self.rest.badges, misreading)
    }

    pub(super) fn start<'b>(&'b self, from: &'b Explanation) -> Start<'b> {
        let queue = Queue {
            drops: &from.drops,
            repeats: self.theory.cycle.is_some(),
            whites: from.links.whites(self.kinds),
        };
        Start {
            board: &from.last.board,
            badges: &self.before.0.badges,
            holes: from.last.holes,
            links: &from.links,
            queue,
        }
    }

    /// As [`Change::start`], with nothing known of the drops.
    pub(super) fn blind<'b>(&'b self, from: &'b Explanation) -> Start<'b> {
        let start = self.start(from);
        Start { queue: Queue { drops: &[], repeats: false, ..start.queue }, ..start }
    }
}
