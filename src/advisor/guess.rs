//! Which of the looks that no template reads are worth trying as new tiles.
//!
//! `vision` has already left out what shows a cover. Here the game has its say: what it can have dealt,
//! what a move can have made, and what moved as a tile does.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Candidate, InPlay};
use super::rest::Rest;
use crate::game::{Board, Cell, MAX_FAMILIES, Square, Tier, Tile};
use crate::vision::{Found, Look, NewLook, Reader, Templates, work_out_from};

/// A look in this many cells is a tile: no cover shows one picture in so many, each well inside its card.
pub const COMMON: usize = 3;
/// The share of cells in which a dimmed board repeats the pattern of the board beneath.
const SAME_PATTERN: f32 = 0.8;

/// What the game so far says of a board with unread cells.
pub struct Context<'a> {
    /// The last believed board.
    pub last: Option<&'a Board>,
    /// What the rules say that the cells hold, as far as they say.
    pub expected: Option<&'a Board>,
    /// The cells that were unread on the last believed board, as they looked.
    pub unread_before: &'a [(Square, Look)],
    /// The unread cells that show no card.
    pub blank: &'a [Square],
    /// Whether the board is a game's first, so that it may hold anything.
    pub is_fresh: &'a dyn Fn(&Board) -> bool,
    /// Whether it is a screenshot, after which no better evidence need come.
    pub is_still: bool,
}

/// The looks to put on probation.
pub fn new_looks(rest: &Rest, found: &Found, reader: &Reader, context: &Context) -> Vec<NewLook> {
    let (read, templates) = (&rest.reading.board, reader.templates());
    let has_no_look = |&square: &Square| {
        let expected = context.expected.map_or(Cell::Unknown, |board| board[square]);
        expected.tile().is_some() && !templates.has_look_of(expected)
    };
    let foretold: Vec<Square> = read.unknown().into_iter().filter(has_no_look).collect();
    let (board, looks) = work_out_from(rest.reading.clone(), &foretold, &rest.picture, found, reader);
    let mut by_name: BTreeMap<Cell, Vec<Look>> = BTreeMap::new();
    looks.into_iter().for_each(|new| by_name.entry(new.cell).or_default().push(new.look));
    let candidate = |(cell, looks)| {
        let squares = board.size().squares().filter(|&at| board[at] == cell && read[at] != cell).collect();
        let is_foretold = foretold.iter().any(|&square| board[square] == cell);
        Candidate { cell, looks, squares, is_foretold }
    };
    let mut candidates: Vec<Candidate> = by_name.into_iter().map(candidate).collect();
    candidates.retain(|it| {
        it.squares.iter().any(|square| rest.steady.contains(square) || read[*square] != Cell::Unknown)
    });

    let cells = board.cells().filter(|&(_, cell)| cell != Cell::Hole).count();
    let is_card = |it: &&Candidate| {
        it.looks[0].tier_among_cards() == it.cell.tile().map(|tile| tile.tier) && it.cell != Cell::Stone
    };
    let cards =
        read.tiles().count() + candidates.iter().filter(is_card).map(|it| it.squares.len()).sum::<usize>();
    let is_dimmed =
        2 * read.unknown().len() >= cells && context.last.is_some_and(|last| same_pattern(&board, last));
    if 3 * cards < 2 * cells || board.families().len() > MAX_FAMILIES || is_dimmed {
        return Vec::new();
    }

    let mut other_looks = Vec::new();
    if let Some(expected) = context.expected {
        other_looks = obey_the_rules(&mut candidates, expected, context.last, templates);
    }
    let is_fresh = std::cell::LazyCell::new(|| (context.is_fresh)(&board));
    let lone_whites_are_due = lone_whites_are_due(&board);
    candidates.retain(|it| match it.cell.tile() {
        Some(_) if it.squares.iter().all(|square| context.blank.contains(square)) => false,
        Some(tile) if tile.tier > Tier::White => true,
        _ if context.is_still && *is_fresh => true,
        Some(_) if lone_whites_are_due && *is_fresh => true,
        Some(_) => {
            it.squares.len() >= COMMON
                || it.has_moved(context)
                || (it.squares.len() >= 2 && (it.was_unread(context) || *is_fresh))
        }
        None => it.squares.len() >= 2 && (it.has_stayed(context) || *is_fresh),
    });
    if !context.is_still {
        let known = InPlay::on(&board, templates);
        other_looks.extend(known.take_other_looks(&mut candidates));
        known.drop_doubtful(&mut candidates, &|it| it.is_borne_out(read, context, *is_fresh));
    }
    if !(context.is_still && *is_fresh) {
        keep_within_families(&mut candidates, read, context, templates);
    }
    let looks = candidates
        .into_iter()
        .flat_map(|it| it.looks.into_iter().map(move |look| NewLook { cell: it.cell, look }));
    looks.chain(other_looks).collect()
}

/// Where the rules name a candidate's cells, it takes that name, or is dropped if that tile has a look
/// already. Gives the dropped looks that may be better ones of that tile.
fn obey_the_rules(
    candidates: &mut Vec<Candidate>,
    expected: &Board,
    last: Option<&Board>,
    templates: &Templates,
) -> Vec<NewLook> {
    let looks_of = |cell: Cell| templates.looks_of(cell);
    let count = |board: &Board, cell: Cell| board.cells().filter(|&(_, other)| other == cell).count();
    let mut other_looks = Vec::new();
    let mut index = 0;
    while let Some(candidate) = candidates.get(index) {
        let said =
            candidate.squares.iter().map(|&square| expected[square]).find(|&cell| cell != Cell::Unknown);
        let is_of_its_tier =
            |cell: Cell| cell.tile().map(|tile| tile.tier) == candidate.cell.tile().map(|tile| tile.tier);
        // The name of a merge's product is only as good as the guess that linked its family.
        let is_sure = |cell: Cell| {
            templates.is_confirmed(cell)
                || last.is_some_and(|last| count(expected, cell) <= count(last, cell))
        };
        match said {
            Some(cell) if looks_of(cell).next().is_none() && is_of_its_tier(cell) => {
                let guessed = candidate.cell;
                candidates
                    .iter_mut()
                    .filter(|other| other.cell == cell)
                    .for_each(|other| other.cell = guessed);
                candidates[index].cell = cell;
            }
            Some(cell) if is_sure(cell) && candidate.squares.len() < COMMON => {
                let is_first_guess =
                    looks_of(cell).count() == 1 && looks_of(cell).all(|entry| entry.on_probation);
                // The same in two cells is no cover, so it is the look in hand that has something on it.
                let is_cleaner = || {
                    candidate.squares.len() > 1
                        && candidate.squares.iter().all(|&square| expected[square] == cell)
                        && looks_of(cell).any(|entry| candidate.looks[0].resembles(&Look::of(&entry.picture)))
                };
                if is_of_its_tier(cell) && (is_first_guess || is_cleaner()) {
                    other_looks.push(NewLook { cell, look: candidate.looks[0].clone() });
                }
                candidates.remove(index);
                continue;
            }
            _ => {}
        }
        index += 1;
    }
    other_looks
}

/// Whether some higher tier has as many kinds as there are whites, those in one cell only included.
/// Then each of those is a family's, and not something that lies on a tile.
fn lone_whites_are_due(board: &Board) -> bool {
    let tiles: BTreeSet<Tile> = board.tiles().map(|(_, tile)| tile).collect();
    let kinds = |tier: Tier| tiles.iter().filter(|tile| tile.tier == tier).count();
    Tier::ALL[1..].iter().any(|&tier| kinds(tier) >= kinds(Tier::White))
}

/// A tier has one kind for each family of whites. Past that, its rare looks are something on a tile.
fn keep_within_families(
    candidates: &mut Vec<Candidate>,
    read: &Board,
    context: &Context,
    templates: &Templates,
) {
    let is_same_game = 2 * read.unknown().len() < read.size().area();
    let boards = [Some(read), context.last.filter(|_| is_same_game)];
    let known = boards.into_iter().flatten().flat_map(|board| board.tiles().map(|(_, tile)| tile));
    let mut tiles: BTreeSet<Tile> = known.chain(candidates.iter().filter_map(|it| it.cell.tile())).collect();
    let whites: BTreeSet<_> =
        tiles.iter().filter(|tile| tile.tier == Tier::White).map(|tile| tile.family).collect();
    tiles.extend(
        templates
            .entries()
            .iter()
            .filter_map(|entry| entry.cell.tile())
            .filter(|tile| whites.contains(&tile.family)),
    );
    for rare in 1..COMMON {
        let is_crowded = |tier: Tier| tiles.iter().filter(|tile| tile.tier == tier).count() > whites.len();
        let is_doubtful = |it: &mut Candidate| {
            it.squares.len() == rare && it.cell.tile().is_some_and(|tile| is_crowded(tile.tier))
        };
        let dropped: Vec<Candidate> = candidates.extract_if(.., is_doubtful).collect();
        tiles.retain(|&tile| dropped.iter().all(|it| it.cell != Cell::Tile(tile)));
    }
}

impl Candidate {
    /// Whether it is a kind of its own, though it looks much like another.
    fn is_borne_out(&self, read: &Board, context: &Context, is_fresh: bool) -> bool {
        // A banner puts one thing on several cells, but in a row or two.
        let rows: BTreeSet<usize> = self.squares.iter().map(|square| square.row).collect();
        let is_split_from_a_run = self.squares.iter().any(|&square| read[square] != Cell::Unknown);
        self.is_foretold
            || (self.squares.len() >= 2 && (is_split_from_a_run || self.has_moved(context)))
            || (rows.len() >= COMMON && (is_fresh || self.was_unread(context)))
    }

    fn seen_before<'a>(&'a self, context: &'a Context) -> impl Iterator<Item = Square> + 'a {
        let same = context.unread_before.iter().filter(|(_, look)| look.same_tile(&self.looks[0]));
        same.map(|(square, _)| *square)
    }

    fn was_unread(&self, context: &Context) -> bool {
        self.seen_before(context).next().is_some()
    }

    /// A cover stays where it is.
    fn has_moved(&self, context: &Context) -> bool {
        self.seen_before(context).any(|square| !self.squares.contains(&square))
    }

    /// The gaps of a merge do not last until the next board.
    fn has_stayed(&self, context: &Context) -> bool {
        self.seen_before(context).filter(|square| self.squares.contains(square)).count() >= 2
    }
}

/// Whether cells that are alike on `board` were alike on `last`, whatever they are called.
fn same_pattern(board: &Board, last: &Board) -> bool {
    let mut pairs: BTreeMap<Cell, BTreeMap<Option<Cell>, usize>> = BTreeMap::new();
    for (square, cell) in board.cells().filter(|&(_, cell)| cell != Cell::Unknown) {
        *pairs.entry(cell).or_default().entry(last.get(square)).or_default() += 1;
    }
    let agreeing: usize = pairs.values().filter_map(|earlier| earlier.values().max()).sum();
    let named = board.size().area() - board.unknown().len();
    board.size() == last.size() && agreeing as f32 >= SAME_PATTERN * named as f32
}
