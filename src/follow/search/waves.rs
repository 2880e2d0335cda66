//! The search itself: each move is played wave by wave, the draft nearest to the target first.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::draft::{Draft, Ladder, Piece, Played, Queue};
use super::shape::Shape;
use super::target::Target;
use crate::follow::costs::{COSTS, Cost};
use crate::follow::kind::{Cells, Kind, KindSet};
use crate::follow::kinds::Kinds;
use crate::follow::links::Links;
use crate::game::{Move, Rules, Square, Tier};

/// Some cycles cascade for ever. No real move has this many waves.
const MOST_WAVES: usize = 100;
/// Each tile that merged unseen makes an account three to five times less likely. Those that suppose this
/// many more than the best are still looked for: where every cell is read, and where some are not.
const SUPPOSED_SLACK: (u32, u32) = (7, 4);

/// The board before the move.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub board: &'a [KindSet],
    pub badges: &'a [u32],
    pub holes: Cells,
    pub links: &'a Arc<Links>,
    pub queue: Queue<'a>,
}

/// One way from the board before to the target.
#[derive(Clone, Debug)]
pub struct Account {
    pub turn: Played,
    /// Both boards, as far as this account decides them.
    pub before: Vec<KindSet>,
    pub after: Vec<KindSet>,
    /// For each cell after, the cell before that its tile came from.
    pub sources: Vec<Option<u8>>,
    /// The cells after that hold a drop which is still undecided, each with its place among those `drawn`.
    pub undecided: Vec<(usize, usize)>,
    pub badges: Vec<u32>,
    pub holes: Cells,
    pub links: Arc<Links>,
    pub drawn: Vec<KindSet>,
    /// The drops that then come.
    pub drops: Vec<KindSet>,
    pub cost: Cost,
    /// Orders accounts of one cost: the tiles that merged unseen, and the badges that do not fit.
    pub supposed: u32,
}

#[derive(Default)]
pub struct Finding {
    pub accounts: Vec<Account>,
    /// Whether the search was stopped before it had found them all.
    pub is_cut: bool,
}

pub struct MoveSearch<'a> {
    shape: &'a Shape,
    rules: &'a Rules,
    kinds: &'a Kinds,
    /// How many more boards may be looked at. It counts work and not time, so results repeat.
    pub budget: usize,
    landings: HashMap<Cells, usize>,
}

/// One search under way.
struct Run<'a, 'b> {
    search: &'b mut MoveSearch<'a>,
    start: Start<'b>,
    /// Without one, a move is played only as far as nothing is in doubt.
    target: Option<&'b Target<'b>>,
    frontier: BTreeMap<u32, Vec<(Draft, Vec<KindSet>)>>,
}

impl<'a> MoveSearch<'a> {
    pub fn new(shape: &'a Shape, rules: &'a Rules, kinds: &'a Kinds, budget: usize) -> MoveSearch<'a> {
        MoveSearch { shape, rules, kinds, budget, landings: HashMap::new() }
    }

    /// The moves that can be made on `board`. A swap that merges nothing is left out unless it alone gives
    /// `target`.
    pub fn moves(&self, board: &[KindSet], target: Option<&Target>) -> Vec<Move> {
        let tiles: Vec<usize> = (0..board.len()).filter(|&cell| board[cell].meets(KindSet::TILES)).collect();
        let clashes: Option<Cells> =
            target.map(|target| (0..board.len()).filter(|&at| !board[at].meets(target.cells[at])).collect());
        let spare = target.and_then(|it| it.misreading).map_or(0, |_| Target::MOST_MISREAD);
        // What each cell's neighbours would make a run with.
        let mut completing = vec![KindSet::NONE; board.len()];
        let mut lifted = board.to_vec();
        for &line in &self.shape.lines {
            for cell in line {
                lifted[cell] = KindSet::ANY;
                completing[cell] = completing[cell] | Shape::common(&lifted, line);
                lifted[cell] = board[cell];
            }
        }
        let mut moves = Vec::new();
        for (index, &a) in tiles.iter().enumerate() {
            for &b in tiles[index + 1..].iter().filter(|&&b| (board[a] | board[b]).len() > 1) {
                let may_merge = completing[a].meets(board[b]) || completing[b].meets(board[a]);
                let is_enough = |clashes: Cells| Cells(clashes.0 & !(1 << a | 1 << b)).len() <= spare;
                let shows = |it: &Target| it.cells[a].meets(board[b]) && it.cells[b].meets(board[a]);
                if may_merge || (clashes.is_some_and(is_enough) && target.is_some_and(shows)) {
                    moves.push(Move::Swap(self.shape.square(a), self.shape.square(b)));
                }
            }
            moves.extend(self.rules.drag.then(|| Move::Drag(self.shape.square(a))));
        }
        moves
    }

    /// As [`MoveSearch::moves`], with every swap.
    pub fn all_moves(&self, board: &[KindSet]) -> Vec<Move> {
        let tiles = || (0..board.len()).filter(|&cell| board[cell].meets(KindSet::TILES));
        let pairs = tiles().flat_map(|a| tiles().map(move |b| (a, b)));
        let pairs = pairs.filter(|&(a, b)| a < b && (board[a] | board[b]).len() > 1);
        let drags = tiles().filter(|_| self.rules.drag).map(|cell| Move::Drag(self.shape.square(cell)));
        pairs.map(|(a, b)| Move::Swap(self.shape.square(a), self.shape.square(b))).chain(drags).collect()
    }

    /// At most `most` accounts, each by one of `moves` that is free or not as `may_be` allows.
    pub fn accounts(
        &mut self,
        start: Start,
        target: Option<&Target>,
        moves: &[Move],
        may_be: impl Fn(bool) -> bool,
        most: usize,
    ) -> Finding {
        let mut run = Run { search: self, start, target, frontier: BTreeMap::new() };
        run.open(moves, may_be);
        let slack = match target {
            Some(target) if target.is_whole() && start.queue.repeats => u32::MAX,
            Some(target) if target.is_whole() => SUPPOSED_SLACK.0,
            _ => SUPPOSED_SLACK.1,
        };
        let (mut accounts, mut limit) = (Vec::<Account>::new(), u32::MAX);
        while let Some(mut nearest) = run.frontier.first_entry() {
            match nearest.get_mut().pop() {
                None => drop(nearest.remove()),
                Some((draft, _)) if draft.supposed > limit => {}
                Some(_) if run.search.budget == 0 || accounts.len() >= most => {
                    return Finding { accounts, is_cut: true };
                }
                Some((draft, board)) => {
                    let supposed = draft.supposed;
                    if let Some(account) = run.advance(draft, board) {
                        if account.cost == 0 || target.is_some_and(|it| it.misreading.is_some()) {
                            limit = limit.min(supposed.saturating_add(slack));
                        }
                        accounts.push(account);
                    }
                }
            }
        }
        Finding { accounts, is_cut: false }
    }
}

impl Run<'_, '_> {
    fn open(&mut self, moves: &[Move], may_be: impl Fn(bool) -> bool) {
        let (Start { board, badges, holes, links, queue }, size) = (self.start, self.search.shape.size);
        let cycle = if queue.repeats { queue.drops } else { &[] };
        let Some(&played) = moves.first() else { return };
        let first = Draft {
            turn: Played { played, dragged: None, merges: Vec::new(), is_free: false },
            pieces: std::array::from_fn(|cell| Piece {
                unknown: cell as u16,
                badge: badges.get(cell).map_or(0, |&badge| badge as u16),
            }),
            unknowns: [board, cycle].concat(),
            drawn: Vec::new(),
            holes,
            ladder: Arc::new(Ladder { links: links.clone(), products: links.products(self.search.kinds) }),
            gap: None,
            waves: 0,
            has_ended: false,
            supposed: 0,
            cost: 0,
            merging: KindSet::TILES,
        };
        // A swap leaves all columns but two as they are.
        let MoveSearch { shape, rules, .. } = *self.search;
        let misfits =
            self.target.and_then(|it| Some(it.misfits(&first, board, shape, rules)?.1.collect::<Vec<_>>()));
        let spare = self.target.map(Target::spare_columns);
        let may_fit = |a: Square, b: Square| match (&misfits, spare) {
            (Some(misfits), Some(spare)) => {
                misfits.iter().filter(|&&col| col != a.col && col != b.col).count() <= spare
            }
            _ => spare.is_none(),
        };
        for &played in moves.iter().filter(|it| it.squares().iter().all(|&square| size.contains(square))) {
            let draft = || Draft { turn: Played { played, ..first.turn.clone() }, ..first.clone() };
            match played {
                Move::Swap(a, b) if may_be(false) && may_fit(a, b) => {
                    let (mut draft, [a, b]) = (draft(), [a, b].map(|square| size.index(square)));
                    for (one, other) in [(a, b), (b, a)] {
                        let twin = board[other].only().map_or(KindSet::NONE, Kind::set);
                        draft.narrow(one, KindSet::TILES - twin);
                    }
                    draft.pieces.swap(a, b);
                    self.push(draft);
                }
                Move::Swap(..) => {}
                Move::Drag(square) => {
                    let cell = size.index(square);
                    for tier in
                        Tier::ALL.into_iter().filter(|&tier| board[cell].meets(KindSet::of_tier(tier)))
                    {
                        let mut draft = Draft { gap: Some(cell), ..draft() };
                        draft.narrow(cell, KindSet::of_tier(tier));
                        draft.turn.dragged = Some((draft.at(cell), draft.pieces[cell].badge.into()));
                        draft.turn.is_free = self.search.rules.drag_is_free(tier);
                        if may_be(draft.turn.is_free) {
                            self.push(draft);
                        }
                    }
                }
            }
        }
    }

    fn push(&mut self, mut draft: Draft) {
        let MoveSearch { shape, rules, budget, .. } = self.search;
        *budget = budget.saturating_sub(1);
        let board = draft.board(shape.size.area());
        if draft.waves > MOST_WAVES || board.iter().any(|cell| cell.is_empty()) {
            return;
        }
        let mut distance = draft.supposed;
        if let Some(target) = self.target.filter(|_| draft.gap.is_none()) {
            let Some(merging) = target.admits(&draft, &board, shape, rules) else { return };
            (draft.merging, distance) = (merging, distance + target.distance(&board));
        }
        // Every move gets its first wave before any cascade is supposed, or one wrong move could use up the budget.
        let place = if (draft.waves, draft.supposed) == (0, 0) { 0 } else { distance };
        self.frontier.entry(place).or_default().push((draft, board));
    }

    /// Goes on with `cell` as one of `kinds`, and as none of them.
    fn split(&mut self, draft: Draft, cell: usize, kinds: KindSet) {
        if self.target.is_some() {
            let (mut is, mut is_not) = (draft.clone(), draft);
            is.narrow(cell, kinds);
            is_not.narrow(cell, KindSet::ANY - kinds);
            is.supposed += 1;
            is_not.supposed += u32::from(is_not.at(cell).len() == 1);
            self.push(is);
            self.push(is_not);
        }
    }

    /// Takes a draft one step on, and gives its account if that ends the move.
    fn advance(&mut self, mut draft: Draft, mut board: Vec<KindSet>) -> Option<Account> {
        let (shape, rules) = (self.search.shape, self.search.rules);
        // With no board to decide them, the ways in which drops can fail to match would be many accounts of one move.
        let is_run = |&line: &[usize; 3]| {
            !Shape::common(&board, line).is_empty() && line.iter().all(|&cell| board[cell].len() == 1)
        };
        if self.target.is_some_and(|it| !it.is_next())
            && !draft.has_ended
            && draft.gap.is_none()
            && !shape.lines.iter().any(is_run)
        {
            if shape.lines.iter().any(|&line| Shape::common(&board, line).meets(draft.merging)) {
                self.push(Draft { has_ended: true, ..draft.clone() });
            }
            return self.finish(draft);
        }
        let mut regions: Vec<(Kind, Cells)> = Vec::new();
        let in_use: KindSet = draft.ladder.products.iter().map(|(kind, _)| kind.set()).collect();
        for &line in if draft.gap.is_none() { &shape.lines[..] } else { &[] } {
            let run = Shape::common(&board, line);
            let Some(kind) = run.first() else { continue };
            let mut open = line.into_iter().filter(|&cell| draft.at(cell).only().is_none());
            let (first, second) = (open.next(), open.next());
            match (first, second, (run & draft.merging & in_use).first()) {
                (None, ..) if !draft.merging.has(kind) => return None,
                (None, ..) => {
                    let mut cells: Cells = line.into_iter().collect();
                    let touching = regions.extract_if(.., |(_, other)| line.iter().any(|&at| other.has(at)));
                    touching.for_each(|(_, other)| cells.0 |= other.0);
                    regions.push((kind, cells));
                }
                (Some(cell), _, Some(kind)) => {
                    self.split(draft, cell, kind.set());
                    return None;
                }
                (Some(cell), None, None) if run.len() == 1 => {
                    draft.narrow(cell, KindSet::ANY - run);
                    board = draft.board(board.len());
                    if draft.at(cell).len() == 1 {
                        self.push(draft);
                        return None;
                    }
                }
                _ => {}
            }
        }
        if regions.is_empty() && draft.gap.is_none() {
            return if draft.has_ended { None } else { self.finish(draft) };
        }
        // Whether a cell above a gap falls depends on whether it is a tile.
        let cells =
            Cells(regions.iter().fold(draft.gap.map_or(0, |gap| 1 << gap), |all, (_, it)| all | it.0));
        let above =
            shape.columns.iter().flat_map(|column| column.iter().skip_while(|&&cell| !cells.has(cell)));
        if let Some(&cell) = above.into_iter().find(|&&cell| draft.may_be_either(cell)) {
            self.split(draft, cell, KindSet::BLOCK);
            return None;
        }
        let mut gaps = cells;
        let swapped = if draft.waves == 0 { draft.turn.played.squares() } else { Vec::new() };
        let products: Result<Vec<Kind>, Kind> = regions
            .iter()
            .map(|&(kind, _)| {
                let above = kind.tier().and_then(Tier::next).map_or(KindSet::NONE, KindSet::of_tier);
                (draft.ladder.links.family(kind, self.search.kinds) & above).first().ok_or(kind)
            })
            .collect();
        let products = products.map_err(|kind| self.link(&draft, kind)).ok()?;
        for ((kind, region), product) in regions.into_iter().zip(products) {
            let touched = swapped.iter().map(|&square| shape.size.index(square)).find(|&at| region.has(at));
            let landing = touched.unwrap_or_else(|| {
                *self.search.landings.entry(region).or_insert_with(|| shape.landing(region, rules))
            });
            let badges = region.iter().map(|cell| draft.pieces[cell].badge);
            draft.put(landing, product.set(), badges.fold(region.len() as u16 - 3, u16::saturating_add));
            draft.turn.merges.push((kind, region.len() as u8));
            gaps.0 &= !(1 << landing);
        }
        draft.gap = None;
        draft.fall(gaps, shape, rules, self.start.queue);
        self.push(draft);
        None
    }

    /// Goes on with each kind that a merge of `kind` may make.
    fn link(&mut self, draft: &Draft, kind: Kind) {
        let (Ladder { links, products }, kinds) = (&*draft.ladder, self.search.kinds);
        let products = products.iter().find(|it| it.0 == kind && self.target.is_some());
        for product in products.into_iter().flat_map(|it| it.1.kinds()) {
            let mut links = Links::clone(links);
            links.join(links.family(kind, kinds), links.family(product, kinds));
            let is_extra = !kinds.seen.has(product) && kinds.is_full(product) && links.retired.is_empty();
            let ladder = Arc::new(Ladder { products: links.products(kinds), links: Arc::new(links) });
            let cost = draft.cost + if is_extra { COSTS.extra_kind } else { 0 };
            self.push(Draft { ladder, cost, ..draft.clone() });
        }
    }

    /// Nothing matches any more, so what is still undecided is what the screen shows.
    fn finish(&self, mut draft: Draft) -> Option<Account> {
        let (area, queue) = (self.start.board.len(), self.start.queue);
        let source = |piece: &Piece| (usize::from(piece.unknown) < area).then_some(piece.unknown as u8);
        let sources: Vec<Option<u8>> = draft.pieces[..area].iter().map(source).collect();
        let (target, mut misread) = (self.target.filter(|it| it.is_next()), Vec::new());
        for (cell, &shown) in target.iter().flat_map(|target| target.cells.iter().enumerate()) {
            match draft.at(cell).meets(shown) {
                true => draft.narrow(cell, shown),
                false => misread.push(cell),
            }
        }
        let mut after = draft.board(area);
        if let Some(target) = target {
            // A swap with a misread cell would account for any one changed cell, and so shows nothing.
            let is_swapped = |&cell: &usize| {
                draft.waves == 0 && draft.turn.played.squares().contains(&self.search.shape.square(cell))
            };
            if misread.len() > Target::MOST_MISREAD || misread.iter().any(is_swapped) {
                return None;
            }
            for cell in misread {
                let [now, before] = target.misreading?;
                let by_rules = sources[cell].map_or(COSTS.proved, |source| before[usize::from(source)]);
                draft.cost += by_rules.min(now[cell]).max(COSTS.covered);
                after[cell] = match by_rules.cmp(&now[cell]) {
                    std::cmp::Ordering::Less => target.cells[cell],
                    std::cmp::Ordering::Equal => target.cells[cell] | after[cell],
                    std::cmp::Ordering::Greater => after[cell],
                };
            }
            let misfits =
                (0..area).filter(|&cell| u32::from(draft.pieces[cell].badge) != target.badges[cell]);
            draft.supposed += 2 * misfits.count() as u32;
        }
        let mut drops = match queue.repeats {
            true => draft.unknowns[area..area + queue.drops.len()].to_vec(),
            false => queue.drops.get(draft.drawn.len()..).unwrap_or_default().to_vec(),
        };
        if queue.repeats {
            drops.rotate_left(draft.drawn.len() % queue.drops.len());
        }
        let drawn_as = |cell: usize| draft.drawn.iter().rposition(|&it| it == draft.pieces[cell].unknown);
        Some(Account {
            undecided: (0..area)
                .filter(|&cell| after[cell].len() > 1)
                .filter_map(|cell| Some((cell, drawn_as(cell)?)))
                .collect(),
            badges: draft.pieces[..area].iter().map(|piece| piece.badge.into()).collect(),
            before: draft.unknowns[..area].to_vec(),
            drawn: draft.drawn.iter().map(|&unknown| draft.unknowns[usize::from(unknown)]).collect(),
            links: draft.ladder.links.clone(),
            turn: draft.turn,
            holes: draft.holes,
            cost: draft.cost,
            supposed: draft.supposed,
            after,
            sources,
            drops,
        })
    }
}
