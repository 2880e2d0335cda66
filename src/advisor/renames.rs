//! Letting moves confirm or correct the names that were guessed for tiles.

use std::collections::{BTreeSet, VecDeque};

use crate::follow::{Change, Follower};
use crate::game::{Board, Cell, Square, Tier, Tile, Turn};
use crate::vision::{Look, NewLook, Templates};

/// The most names that one move can put right at once.
const DEEPEST: usize = 3;
/// Keeps a change that no naming explains from delaying the hint.
const MOST_TRIES: usize = 120;
/// So does this limit on the tries that use up their whole search.
const MOST_UNDECIDED: usize = 2;
/// The likeness of their colours from which a new look may be another of a tile that has one.
const MAY_BE_ONE_KIND: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rename {
    /// Two guesses were each other's, or one belongs in a free place.
    Exchange(Cell, Cell),
    /// `from` was a look of `to` all along.
    Join { from: Cell, to: Cell },
}

impl Rename {
    pub fn cells(self) -> (Cell, Cell) {
        match self {
            Rename::Exchange(from, to) | Rename::Join { from, to } => (from, to),
        }
    }

    pub fn apply(self, templates: &mut Templates) {
        match self {
            Rename::Exchange(a, b) => templates.exchange(a, b),
            Rename::Join { from, to } => templates.rename(from, to),
        }
    }
}

/// What `cell` is called after these renames.
pub fn renamed(renames: &[Rename], cell: Cell) -> Cell {
    renames.iter().fold(cell, |cell, &rename| match rename {
        Rename::Exchange(a, b) | Rename::Join { from: a, to: b } if cell == a => b,
        Rename::Exchange(a, b) if cell == b => a,
        _ => cell,
    })
}

/// The fewest renames of guessed names that make `change` a move. `new` are looks not yet stored.
pub fn explain(
    follower: &Follower,
    change: &Change,
    templates: &Templates,
    new: &[NewLook],
) -> Option<Vec<Rename>> {
    let candidates = candidates(change, templates, new);
    let mut queue: VecDeque<Vec<usize>> = (0..candidates.len()).map(|first| vec![first]).collect();
    let mut undecided = MOST_UNDECIDED;
    for _ in 0..MOST_TRIES {
        let chosen = queue.pop_front()?;
        let renames: Vec<Rename> = chosen.iter().map(|&index| candidates[index]).collect();
        match follower.is_a_move(&change.renamed(&|cell| renamed(&renames, cell))) {
            Some(true) => return Some(renames),
            Some(false) => {}
            None => undecided = undecided.checked_sub(1)?,
        }
        if chosen.len() < DEEPEST {
            let is_about_another =
                |&next: &usize| renames.iter().all(|rename| rename.cells().0 != candidates[next].cells().0);
            let later = (chosen[chosen.len() - 1] + 1..candidates.len()).filter(is_about_another);
            queue.extend(later.map(|next| [&chosen[..], &[next]].concat()));
        }
    }
    None
}

fn squares_of(board: &Board, cell: Cell) -> Vec<Square> {
    board.size().squares().filter(|&square| board[square] == cell).collect()
}

fn candidates(change: &Change, templates: &Templates, new: &[NewLook]) -> Vec<Rename> {
    let (before, after) = (&change.before.board, &change.after.board);
    let is_new = |cell| new.iter().any(|look| look.cell == cell);
    let is_guess = |cell| is_new(cell) || !templates.is_confirmed(cell);
    let is_free = |cell| is_guess(cell) || !templates.has_look_of(cell);
    let of_tier = |tier| change.families.iter().map(move |&family| Cell::Tile(Tile { family, tier }));

    let (mut likely, mut unlikely) = (Vec::new(), Vec::new());
    let on_boards: BTreeSet<Cell> = before.cells().chain(after.cells()).map(|(_, cell)| cell).collect();
    for from in on_boards.into_iter().filter(|&cell| is_guess(cell)) {
        let (was, is) = (squares_of(before, from), squares_of(after, from));
        let tier = from.tile().map(|tile| tile.tier);
        if tier.is_some() && was == is {
            unlikely.push(Rename::Join { from, to: Cell::Stone });
        } else if let Some(tier) = tier.filter(|&tier| tier > Tier::White && was.len() != is.len()) {
            likely.extend(
                of_tier(tier).filter(|&to| to != from && is_free(to)).map(|to| Rename::Exchange(from, to)),
            );
        }
        // A merge proves what its product is, even against the colour of its card.
        if is_new(from) && was.is_empty() && tier != Some(Tier::White) {
            let products = Tier::ALL.into_iter().skip(1).flat_map(of_tier);
            let is_next = |to: &Cell| before.tiles().any(|(_, tile)| Cell::from(tile.merged()) == *to);
            let may_look_so = |to: &Cell| {
                let is_unlike = |known: Look| {
                    new.iter().all(|it| it.cell != from || it.look.likeness(&known) < MAY_BE_ONE_KIND)
                };
                let known = templates.looks_of(*to).next();
                !known.is_some_and(|entry| is_unlike(Look::of(&entry.picture)))
            };
            let products = products.filter(|to| *to != from && is_next(to) && may_look_so(to));
            unlikely.extend(products.map(|to| Rename::Join { from, to }));
        }
    }
    [likely, unlikely].concat()
}

/// The guessed names that `turn`, which gave `change`, has proved.
pub fn proved(turn: &Turn, change: &Change, templates: &Templates) -> BTreeSet<Cell> {
    let (before, after) = (&change.before.board, &change.after.board);
    // A white only claims to be a tile, and whatever moves is one.
    let whites = change.families.iter().map(|&family| Cell::Tile(Tile::white(family)));
    let mut proved: BTreeSet<Cell> =
        whites.filter(|&white| squares_of(before, white) != squares_of(after, white)).collect();
    for merge in turn.waves.iter().flat_map(|wave| &wave.merges) {
        let (source, product) = (Cell::Tile(merge.tile), Cell::from(merge.tile.merged()));
        let was_seen = squares_of(before, product) != squares_of(after, product);
        if was_seen && (templates.is_confirmed(source) || proved.contains(&source)) {
            proved.insert(product);
        }
    }
    proved.retain(|&cell| !templates.is_confirmed(cell));
    proved
}
