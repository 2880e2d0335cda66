//! Extending the explanations by one rest. Causes are tried from the cheapest up, for as long as one could
//! still come within the margin of the best.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::change::{Change, Pace, UNHINTED};
use super::explanation::{Cause, Explanation, Step, consensus, likeliest};
use crate::follow::costs::{COSTS, Cost};
use crate::follow::kind::{Cells, Kind, KindSet};
use crate::follow::log::PictureId;
use crate::follow::search::{Account, Finding, MoveSearch, Start, Target};
use crate::game::{Move, Tier};

/// The boards that a search may look at, at a few microseconds each.
const BUDGETS: Budgets = Budgets { cycle: 120_000, unread: 15_000, move_only: 5_000, odd: 2_500 };

struct Budgets {
    /// To learn a cycle.
    cycle: usize,
    /// The same in a hurry, or with cells unread. They leave so much open that more would seldom finish either.
    unread: usize,
    /// Where drops never repeat, and teach nothing but the score.
    move_only: usize,
    /// For each way in which the screen may have misled.
    odd: usize,
}

/// Past so many explanations a move takes longer than a hint may wait, and only what they share is kept.
const MOST_EXPLANATIONS: usize = 1_000;
/// Odd causes are tried from each of at most this many. Enough for every place in two cycles.
const MOST_TRIED: usize = 24;
/// Where drops never repeat, more accounts of a move than this teach nothing more.
const MOST_ACCOUNTS: usize = 48;
/// An account of a search that was cut short says what unread cells hold if it supposes no more than this.
const FEW_SUPPOSED: u32 = 6;
/// A cycle that has come round this often since an odd refill is trusted as if there had been none.
const TRUSTED_AFTER: usize = 2;
/// The most groups of cells that are doubted in turn, and the most cells in one.
const MOST_SUSPECTS: (usize, usize) = (10, 6);

type Successors = Vec<Explanation>;

impl Change<'_> {
    /// `behind` are explanations that took the last rest for a stale or spoilt picture.
    pub fn explain(&self, beam: &[Explanation], behind: &[Explanation]) -> Successors {
        let cycle = self.theory.cycle;
        let mut next = self.plainly(beam, true);
        next.extend(self.plainly(behind, false));
        let few = if beam.len() > MOST_TRIED { &[consensus(beam, cycle)] } else { beam };
        let missed = if self.spent(&beam[0]).is_some_and(|spent| spent > 1) { 0 } else { COSTS.missed_rest };
        if next.iter().all(|best| few[0].cost + missed <= best.cost + COSTS.margin) {
            next.extend(self.missed_moves(few, missed));
        }
        type OddCause<'a> = &'a dyn Fn(&Explanation, &mut MoveSearch) -> Successors;
        let causes: [(Cost, OddCause); 6] = [
            (COSTS.line_up, &|from, _| Vec::from_iter(self.new_line_up(from))),
            (COSTS.panel, &|from, search| self.miscounted(from, search)),
            (COSTS.covered, &|from, search| self.misread(from, search)),
            (COSTS.covered, &|from, search| self.with_suspects(from, search)),
            (COSTS.odd_drops, &|from, search| self.odd_drops(from, search)),
            (COSTS.small_skill, &|from, _| self.surprise(from)),
        ];
        for (least, cause) in causes {
            for from in few {
                if next.iter().all(|best| from.cost + least <= best.cost + COSTS.margin) {
                    next.extend(cause(from, &mut self.search(BUDGETS.odd)));
                }
            }
        }
        let next = likeliest(next, cycle);
        if next.len() > MOST_EXPLANATIONS { vec![consensus(&next, cycle)] } else { next }
    }

    /// Whether one move gives the rest, whatever dropped.
    pub fn is_a_move(&self, from: &Explanation) -> bool {
        let (mut search, target) = (self.search(BUDGETS.move_only), self.target(None));
        let moves = search.moves(&from.last.board, Some(&target));
        let fits = |is_free: bool| self.miscount(from, u32::from(!is_free)) == 0;
        let found = search.accounts(self.blind(from), Some(&target), &moves, fits, 1);
        found.accounts.iter().any(|account| account.cost == 0)
    }

    /// No change, or one move, with nothing misread. If `may_cut`, a search that is cut short counts too.
    fn plainly(&self, beam: &[Explanation], may_cut: bool) -> Successors {
        let (mut next, mut moving) = (Vec::new(), Vec::new());
        for from in beam {
            let same = self.unchanged(from);
            moving.extend(same.as_ref().is_none_or(|same| same.cost > from.cost).then_some(from));
            next.extend(same);
        }
        let cycle = self.theory.cycle;
        let target = self.target(None);
        let mut search = self.search(match cycle {
            Some(_) if target.is_whole() && self.pace != Pace::Hurried => BUDGETS.cycle,
            Some(_) => BUDGETS.unread,
            None => BUDGETS.move_only,
        });
        let most = if cycle.is_some() { MOST_EXPLANATIONS } else { MOST_ACCOUNTS };
        let Some(all) = (!moving.is_empty()).then(|| consensus(beam, cycle)) else { return next };
        let mut moves = search.moves(&all.last.board, Some(&target));
        if moving.len() > MOST_TRIED {
            // Most moves fail at once whatever drops, and need not be tried from each explanation.
            moves.retain(|&played| {
                let found =
                    self.search(MOST_TRIED).accounts(self.start(&all), Some(&target), &[played], |_| true, 1);
                found.is_cut || !found.accounts.is_empty()
            });
        }
        let (mut traced, mut is_cut) = (Vec::new(), false);
        for from in moving.iter().copied() {
            let fits = |is_free: bool| self.miscount(from, u32::from(!is_free)) == 0;
            let found = search.accounts(
                self.start(from),
                Some(&target),
                &moves,
                fits,
                most.saturating_sub(traced.len()),
            );
            let earlier = Arc::new(from.last.clone());
            traced.extend(
                found.accounts.into_iter().map(|it| self.after_move(from, &earlier, it, Cause::Move)),
            );
            is_cut |= found.is_cut;
        }
        // With drops that never repeat, one account that was looked for in vain says little. It may be a skill.
        if is_cut && may_cut && (!traced.is_empty() || self.spent(&all) != Some(0)) {
            let traced = likeliest(traced, cycle);
            let priors = if moving.len() > MOST_TRIED { vec![&all] } else { moving };
            next.extend(priors.into_iter().flat_map(|from| self.untraced(from, &traced, 0)));
        } else if !is_cut {
            next.extend(traced.into_iter().map(|it| self.previewed(it)));
        }
        next
    }

    fn unchanged(&self, from: &Explanation) -> Option<Explanation> {
        let board = from.last.board.iter().zip(&self.seen.cells).map(|(&ours, &shown)| ours & shown);
        let board: Vec<KindSet> =
            board.map(|cell| (!cell.is_empty()).then_some(cell)).collect::<Option<_>>()?;
        Some(self.previewed(self.in_place(from, board, None, 0)))
    }

    /// A step in which no tile moved.
    fn in_place(
        &self,
        from: &Explanation,
        board: Vec<KindSet>,
        cause: Option<Cause>,
        cost: Cost,
    ) -> Explanation {
        let has_stayed = |cell: usize| board[cell].meets(from.last.board[cell]) && cause.is_none();
        let sources = (0..board.len()).map(|cell| has_stayed(cell).then_some(cell as u8)).collect();
        let step = Step { cause, board, sources, ..self.step_from(from, &Arc::new(from.last.clone())) };
        self.extended(from, step, 0, cost)
    }

    fn miscounted(&self, from: &Explanation, search: &mut MoveSearch) -> Successors {
        let target = self.target(None);
        let moves = search.moves(&from.last.board, Some(&target));
        let is_at_odds = |is_free: bool| self.miscount(from, u32::from(!is_free)) > 0;
        let found = search.accounts(self.start(from), Some(&target), &moves, is_at_odds, MOST_ACCOUNTS);
        // Until it has counted a move, the counter may be any number, and does not rule out a long cascade.
        let is_unproved = from.steps().all(|step| step.cause.is_none()) && self.spent(from) == Some(0);
        if found.is_cut && found.accounts.is_empty() && is_unproved {
            return self.untraced(from, &[], COSTS.panel);
        }
        self.moved(from, found, 0)
    }

    /// What the rules decided against the picture, or in its absence, is as firm as a clear picture.
    fn trust_before(&self, from: &Explanation, cell: usize) -> Cost {
        let (_, before) = self.before;
        if from.last.board[cell] == before.cells[cell] { before.trust[cell] } else { COSTS.proved }
    }

    /// The cells that cannot be what they were.
    pub(super) fn clashes(&self, from: &Explanation) -> impl Iterator<Item = usize> {
        (0..from.last.board.len()).filter(|&cell| !from.last.board[cell].meets(self.seen.cells[cell]))
    }

    /// Whether no cover accounts for it. One would leave the card's colour, and would not show a known tile.
    fn has_plainly_changed(&self, from: &Explanation, cell: usize) -> bool {
        let (then, now, trust) = (from.last.board[cell], self.seen.cells[cell], self.seen.trust[cell]);
        !(now == KindSet::BLOCK && self.doubts_new_stones(from))
            && (then == KindSet::BLOCK || self.trust_before(from, cell) >= COSTS.unproved)
            && (trust >= COSTS.proved || (trust >= COSTS.unproved && !then.whole_tiers().meets(now)))
    }

    /// A cell or two of either board are not what they showed.
    fn misread(&self, from: &Explanation, search: &mut MoveSearch) -> Successors {
        let trusted: Vec<Cost> =
            (0..from.last.board.len()).map(|cell| self.trust_before(from, cell)).collect();
        let target = self.target(Some([&self.seen.trust, &trusted]));
        let moves = search.moves(&from.last.board, Some(&target));
        let fits = |is_free: bool| self.miscount(from, u32::from(!is_free)) == 0;
        let mut next = self.moved(
            from,
            search.accounts(self.start(from), Some(&target), &moves, fits, MOST_ACCOUNTS),
            0,
        );
        // With no move, the firmer of two readings of a cell stands.
        let (mut board, mut cost) = (from.last.board.clone(), 0);
        for (cell, ours) in board.iter_mut().enumerate() {
            let (shown, now) = (self.seen.cells[cell], self.seen.trust[cell]);
            cost += if ours.meets(shown) { 0 } else { now.min(trusted[cell]).max(COSTS.covered) };
            *ours = match ours.meets(shown) {
                true => *ours & shown,
                false if now > trusted[cell] => shown,
                false if now == trusted[cell] => *ours | shown,
                false => *ours,
            };
        }
        let is_possible = cost > 0 && !self.clashes(from).any(|cell| self.has_plainly_changed(from, cell));
        next.extend(is_possible.then(|| self.previewed(self.in_place(from, board, None, cost))));
        next
    }

    /// All the cells that show one weakly read thing are something else, on both boards.
    fn with_suspects(&self, from: &Explanation, search: &mut MoveSearch) -> Successors {
        let mut groups: BTreeMap<(Cost, KindSet, Option<PictureId>), [Cells; 2]> = BTreeMap::new();
        for (side, (rest, seen)) in [self.before, (self.rest, self.seen)].into_iter().enumerate() {
            for (cell, (&kinds, &trust)) in seen.cells.iter().zip(&seen.trust).enumerate() {
                let is_weak =
                    (1..COSTS.proved).contains(&trust) && (side == 1 || from.last.board[cell].meets(kinds));
                let weak = is_weak.then_some((trust, kinds, rest.cells[cell].bare()));
                let stones = self.kinds.may_be_a_stone(kinds).then_some((COSTS.proved, kinds, None));
                weak.into_iter()
                    .chain(stones)
                    .for_each(|group| groups.entry(group).or_default()[side].add(cell));
            }
        }
        let mut groups: Vec<_> =
            groups.into_iter().filter(|(_, it)| it[0].len().max(it[1].len()) <= MOST_SUSPECTS.1).collect();
        groups.sort_by_key(|((trust, kinds, _), [before, now])| {
            (before == now, *trust, std::cmp::Reverse(*kinds))
        });
        let mut next = Vec::new();
        for ((trust, ..), [before, now]) in groups.into_iter().take(MOST_SUSPECTS.0) {
            // What has been in many cells is no cover, but may be a stone that looks like a card.
            let (other, cost) = match trust {
                _ if trust < COSTS.proved => (KindSet::ANY, trust + before.len().max(now.len()) as Cost),
                _ if before == now && now.len() > 1 => (KindSet::BLOCK, COSTS.unproved + 1),
                _ => continue,
            };
            let opened = |board: &[KindSet], cells: Cells| -> Vec<KindSet> {
                (0..board.len()).map(|cell| if cells.has(cell) { other } else { board[cell] }).collect()
            };
            let (board, shown) = (opened(&from.last.board, before), opened(&self.seen.cells, now));
            let target = Target::new(&shown, &self.rest.badges, None);
            let mut moves = search.moves(&board, Some(&target));
            let has_stayed = |square| [before, now].iter().all(|it| it.has(self.shape.size.index(square)));
            moves.retain(|played| !matches!(*played, Move::Swap(a, b) if has_stayed(a) || has_stayed(b)));
            search.budget = BUDGETS.odd / 2;
            let (start, fits) = (Start { board: &board, ..self.start(from) }, |free: bool| {
                self.miscount(from, u32::from(!free)) == 0
            });
            let mut found = search.accounts(start, Some(&target), &moves, fits, MOST_ACCOUNTS);
            for Account { after, .. } in &mut found.accounts {
                // Where the move does not contradict a picture, the picture stands.
                let agreeing =
                    after.iter_mut().zip(&self.seen.cells).filter(|(ours, shown)| ours.meets(**shown));
                agreeing.for_each(|(ours, &shown)| *ours = *ours & shown);
            }
            // It costs more than to doubt one cell, since it leaves more room for a move that never was.
            next.extend(self.moved(from, found, cost));
        }
        next
    }

    fn odd_drops(&self, from: &Explanation, search: &mut MoveSearch) -> Successors {
        if from.drops.iter().all(|&drop| drop == KindSet::ANY) {
            return Vec::new();
        }
        let (target, cycle) = (self.target(None), self.theory.cycle);
        let moves = search.moves(&from.last.board, Some(&target));
        let fits = |is_free: bool| self.miscount(from, u32::from(!is_free)) == 0;
        search.budget = BUDGETS.move_only;
        let mut found = search.accounts(self.blind(from), Some(&target), &moves, fits, MOST_ACCOUNTS);
        for account in found.accounts.iter_mut().filter(|_| cycle.is_some()) {
            account.drops = from.drops.clone();
            account.drops.rotate_left(account.drawn.len() % from.drops.len());
        }
        let mut next = self.moved(from, found, COSTS.odd_drops);
        next.iter_mut().for_each(|it| it.last.cause = Some(Cause::OddDrops));
        self.doubting_the_cycle(from, next)
    }

    /// One odd refill leaves a cycle that was borne out in place. Otherwise it is learnt anew.
    fn doubting_the_cycle(&self, from: &Explanation, mut next: Successors) -> Successors {
        let Some(cycle) = self.theory.cycle.filter(|_| !next.is_empty()) else { return next };
        next.iter_mut().for_each(|it| it.last.doubts_cycle = true);
        if self.is_confirmed && from.drops_since_doubt().is_none_or(|drawn| drawn > TRUSTED_AFTER * cycle) {
            return next;
        }
        let anew =
            Explanation { drops: vec![KindSet::ANY; cycle], drawn: None, ..consensus(&next, Some(cycle)) };
        vec![anew.clone().knowing(&self.seen.preview, Some(cycle)).unwrap_or(anew)]
    }

    /// With no move, the cells of some kinds have become those of others, one for one, and all are new.
    fn new_line_up(&self, from: &Explanation) -> Option<Explanation> {
        let mut exchanged: BTreeMap<Kind, Kind> = BTreeMap::new();
        let cells = || from.last.board.iter().zip(&self.seen.cells);
        for (old, new) in cells().filter(|(old, new)| !old.meets(**new)) {
            let (old, new) = (old.only()?, new.only()?);
            (*exchanged.entry(old).or_insert(new) == new && old.tier()? == new.tier()?).then_some(())?;
        }
        let [old, new]: [KindSet; 2] =
            [exchanged.keys().map(|it| it.set()).collect(), exchanged.values().map(|it| it.set()).collect()];
        let is_elsewhere =
            |kinds: KindSet, board: &[KindSet]| board.iter().any(|it| it.len() == 1 && it.meets(kinds));
        let is_whole = !is_elsewhere(old, &self.seen.cells) && !is_elsewhere(new, &from.last.board);
        if !is_whole || new.len() != old.len() || !old.meets(from.links.whites(self.kinds)) {
            return None;
        }
        let board = cells().map(|(&old, &new)| if old.meets(new) { old & new } else { new }).collect();
        let mut next = self.in_place(from, board, Some(Cause::Surprise), COSTS.line_up);
        let links = Arc::make_mut(&mut next.links);
        let replaced =
            |kinds: KindSet| kinds.kinds().map(|kind| exchanged.get(&kind).unwrap_or(&kind).set()).collect();
        for family in links.families_of(old, self.kinds) {
            let heirs: KindSet = replaced(family & old);
            let parts = links.families_of(heirs, self.kinds);
            links.retired = (links.retired | family) - parts.iter().copied().collect();
            if parts.iter().all(|part| part.len() == 1 && !part.meets(self.kinds.lettered())) {
                links.join(heirs, KindSet::NONE);
            }
        }
        next.drops.iter_mut().filter(|drop| **drop != KindSet::ANY).for_each(|drop| *drop = replaced(*drop));
        Some(self.previewed(next))
    }

    /// The screen is taken as it is.
    fn surprise(&self, from: &Explanation) -> Successors {
        let mut step =
            Step { cause: Some(Cause::Surprise), ..self.step_from(from, &Arc::new(from.last.clone())) };
        (step.board, step.is_estimate) = (self.as_shown(from), true);
        let blocks = step.holes.iter().filter(|&cell| step.board[cell] == KindSet::BLOCK);
        step.holes = blocks.chain(self.rest.holes.iter().copied()).collect();
        let mut next = Explanation { counter: self.seen.counter, ..self.extended(from, step, 0, 0) };
        // Only whites drop, so a skill that has left no new white has most likely drawn none.
        let is_in_place = self.spent(from).is_none_or(|spent| spent == 0)
            && !self.clashes(from).any(|cell| self.seen.cells[cell].meets(KindSet::of_tier(Tier::White)));
        let is_small = matches!(self.clashes(from).collect::<Vec<_>>()[..], [cell] if self.has_plainly_changed(from, cell));
        next.last.cost = if is_in_place && is_small { COSTS.small_skill } else { COSTS.skill };
        next.cost = from.cost + next.last.cost;
        let mut next = self.at_any_phase(next);
        next.iter_mut().skip(1).filter(|_| is_in_place).for_each(|it| it.cost += COSTS.unseen_drops);
        // A move that nothing explains may have had other drops. A skill costs no step.
        if self.spent(from) == Some(1) && from.drops_since_doubt().is_some() {
            return self.doubting_the_cycle(from, next);
        }
        let is_a_move = self.spent(from) == Some(1);
        next.into_iter()
            .map(|it| Explanation { last: Step { doubts_cycle: is_a_move, ..it.last }, ..it })
            .collect()
    }

    /// The rest's cells. One that is hidden is still the stone or hole that it was, or still a tile.
    fn as_shown(&self, from: &Explanation) -> Vec<KindSet> {
        let doubts_stones = self.doubts_new_stones(from);
        let carried = |(&shown, &before): (&KindSet, &KindSet)| match (shown, before.has(Kind::BLOCK)) {
            (KindSet::ANY, true) if before == KindSet::BLOCK => before,
            (KindSet::ANY, false) => KindSet::TILES,
            (KindSet::BLOCK, false) if doubts_stones => KindSet::TILES,
            _ => shown,
        };
        let mut board: Vec<KindSet> = self.seen.cells.iter().zip(&from.last.board).map(carried).collect();
        self.shape.rule_out_runs(&mut board);
        board
    }

    /// The scenery in a gap can pass for a stone, so more stones are not believed beside cells that are hidden.
    fn doubts_new_stones(&self, from: &Explanation) -> bool {
        let blocks = |board: &[KindSet]| board.iter().filter(|&&it| it == KindSet::BLOCK).count();
        let mut cells = self.seen.cells.iter().zip(&from.last.board);
        self.theory.rules.refill
            && blocks(&self.seen.cells) > blocks(&from.last.board)
            && cells.any(|(&now, &then)| now == KindSet::ANY && then != KindSet::BLOCK)
    }

    fn at_any_phase(&self, next: Explanation) -> Successors {
        next.at_any_phase(self.theory.cycle).into_iter().map(|it| self.previewed(it)).collect()
    }

    /// A search that was cut short proves nothing: what it `found` gives only the likeliest points and links.
    fn untraced(&self, from: &Explanation, found: &[Explanation], cost: Cost) -> Successors {
        let mut step =
            Step { cause: Some(Cause::Untraced), ..self.step_from(from, &Arc::new(from.last.clone())) };
        (step.board, step.is_estimate) = (self.as_shown(from), true);
        let Some(best) = found.first() else {
            let spent = self.spent(from).map_or(1, |spent| spent.clamp(0, 1) as u32);
            return self.at_any_phase(self.extended(from, step, spent, cost));
        };
        let is_short = best.supposed - from.supposed.min(best.supposed) <= FEW_SUPPOSED + UNHINTED;
        let agreed = consensus(found, self.theory.cycle).last.board;
        for (ours, likely) in
            step.board.iter_mut().zip(agreed).filter(|(ours, likely)| is_short || !ours.meets(*likely))
        {
            // The accounts that were found do not show that a cell is no stone.
            *ours = if ours.meets(likely) { likely | (*ours & KindSet::BLOCK) } else { likely };
        }
        (step.turns, step.drawn, step.holes) =
            (best.last.turns.clone(), best.last.drawn.clone(), best.last.holes);
        (step.likely_links, step.cost) = (Some(best.links.clone()), best.last.cost);
        if self.theory.cycle.is_none() {
            step.cause = best.last.cause;
        }
        let (links, drops, drawn) = (from.links.clone(), from.drops.clone(), from.drawn);
        self.at_any_phase(Explanation {
            last: step,
            links,
            drops,
            drawn,
            cost: from.cost + best.last.cost,
            ..best.clone()
        })
    }

    /// The explanations that an odd cause of this `cost` has found.
    fn moved(&self, from: &Explanation, found: Finding, cost: Cost) -> Successors {
        let earlier = Arc::new(from.last.clone());
        let after = |account: Account| {
            self.after_move(from, &earlier, Account { cost: account.cost + cost, ..account }, Cause::Move)
        };
        let next = likeliest(found.accounts.into_iter().map(after).collect(), self.theory.cycle);
        match found.is_cut && !next.is_empty() {
            true => self.untraced(from, &next, cost),
            false => next.into_iter().map(|it| self.previewed(it)).collect(),
        }
    }
}
