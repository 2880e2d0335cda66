//! Working a board out with no labels.

use std::cmp::Reverse;

use image::RgbImage;

use super::families::Families;
use super::kind::Kind;
use crate::game::{Board, Cell, Square, Tier, regions};
use crate::vision::find::Found;
use crate::vision::look::Look;
use crate::vision::matching::{Match, has_same_on_it, may_be_own_part};
use crate::vision::reader::{Reader, Reading};

/// A game has tiered cards if at least this share of a board's cells are cards.
const CARDS: f32 = 0.5;
/// A look in no more cells than this may be an accident of what lies on them.
const RARE: usize = 2;
/// Outlines this many levels paler than most cards' are under a veil. The real hen's are 25 paler.
const PALE: f32 = 45.0;
/// With this share of its rim in one colour, no neighbour's cover reaches far onto a card.
const BARE: f32 = 0.85;
/// With this share, a picture of it is worth having.
const MOSTLY_BARE: f32 = 0.5;

/// A picture that the templates lack.
#[derive(Clone, Debug)]
pub struct NewLook {
    pub cell: Cell,
    pub look: Look,
}

/// The board with its unknown tiles named, and the looks that would teach them. Nothing is stored.
///
/// Cells that the reader names keep their names. `??` remains where something hides the tile.
pub fn work_out(screenshot: &RgbImage, found: &Found, reader: &Reader) -> (Board, Vec<NewLook>) {
    work_out_from(reader.read(screenshot, found), &[], screenshot, found, reader)
}

/// As [`work_out`], from what the reader made of the screenshot. The `foretold` cells are known to
/// hold a kind that has no look yet, whatever lies on them.
pub fn work_out_from(
    reading: Reading,
    foretold: &[Square],
    screenshot: &RgbImage,
    found: &Found,
    reader: &Reader,
) -> (Board, Vec<NewLook>) {
    let looks = Guesser::new(screenshot, found, reader, &reading).new_looks(foretold);
    if looks.is_empty() {
        return (reading.board, looks);
    }
    (reader.knowing(&looks).read(screenshot, found).board, looks)
}

impl Reader {
    /// This reader with more looks, on probation.
    pub fn knowing(&self, looks: &[NewLook]) -> Reader {
        let mut templates = self.templates().clone();
        for new in looks {
            templates.add_on_probation(new.cell, &new.look);
        }
        Reader::new(templates, self.layout().clone())
    }
}

struct Guesser<'a> {
    reader: &'a Reader,
    reading: &'a Reading,
    /// Every cell but the holes.
    cells: Vec<(Square, Look)>,
    has_cards: bool,
}

impl<'a> Guesser<'a> {
    fn new(screenshot: &RgbImage, found: &Found, reader: &'a Reader, reading: &'a Reading) -> Guesser<'a> {
        let cut = |(square, _)| (square, Look::cut(screenshot, found.lattice.cell(square)));
        let cells: Vec<_> = reading.board.cells().filter(|&(_, cell)| cell != Cell::Hole).map(cut).collect();
        let cards = cells.iter().filter(|(_, look)| look.card_tier().is_some()).count();
        Guesser { reader, reading, has_cards: cards as f32 >= CARDS * cells.len() as f32, cells }
    }

    fn new_looks(&self, foretold: &[Square]) -> Vec<NewLook> {
        let board = &self.reading.board;
        // A cell that passes for two kinds in play is a doubt to settle, and no new tile. To be somewhat
        // like the creatures of other games is no such doubt.
        let is_this_game = board.tiles().count() > board.unknown().len();
        let is_new = |square: Square| {
            let evidence = self.reading.evidence_at(square);
            let are_in_play =
                is_this_game && evidence.likenesses.iter().take(2).all(|&(name, _)| self.is_in_play(name));
            board[square] == Cell::Unknown
                && !(evidence.is_nearly_exact || evidence.is_claimed && are_in_play)
        };
        let mut kinds = Kind::group(self.cells.iter().filter(|(square, _)| is_new(*square)).cloned());
        let covered = take_covered(&mut kinds, self.has_cards);
        let is_foretold = |kind: &Kind| {
            kind.look().is_drawn_card()
                && kind.look().card().rim.0 >= MOSTLY_BARE
                && kind.squares().any(|square| foretold.contains(&square))
        };
        kinds.retain(|kind| is_foretold(kind) || !self.is_hidden_tile(kind, &covered));
        let mut names = self.names(&kinds);
        if self.has_cards && self.split_standing_runs(&mut kinds, &names) {
            names = self.names(&kinds);
        }
        let named = kinds.iter().zip(names).filter(|(_, name)| *name != Cell::Unknown);
        named
            .flat_map(|(kind, cell)| {
                kind.looks_to_store().into_iter().map(move |look| NewLook { cell, look })
            })
            .collect()
    }

    fn is_in_play(&self, name: Cell) -> bool {
        name.tile()
            .is_none_or(|tile| self.reading.board.tiles().any(|(_, other)| other.family == tile.family))
    }

    fn names(&self, kinds: &[Kind]) -> Vec<Cell> {
        let is_regrouped =
            |square: Square| kinds.iter().any(|kind| kind.squares().any(|other| other == square));
        let known = self.cells.iter().filter(|(square, _)| !is_regrouped(*square));
        let on_board =
            known.filter_map(|(square, look)| Some((self.reading.board[*square].tile()?, look.clone())));
        let mut families = Families::new(self.reader.templates(), on_board);
        if !self.has_cards {
            return kinds.iter().map(|kind| families.start(Tier::White, kind)).collect();
        }
        let names = families.name_cards(kinds).into_iter().zip(kinds);
        names.map(|(name, kind)| if is_stone(kind) { Cell::Stone } else { name }).collect()
    }

    /// Whether what is new about `kind` is more likely something that lies on a tile. `covered` are
    /// the cells that are other new kinds under something.
    fn is_hidden_tile(&self, kind: &Kind, covered: &[(Square, Match)]) -> bool {
        let cover_at = |square: Square| {
            let new = covered.iter().find(|(other, _)| *other == square).map(|(_, found)| found.cover());
            new.unwrap_or_else(|| self.reading.evidence_at(square).cover)
        };
        let is_under_a_neighbours_cover = |square: Square| {
            // Each neighbour, in the order of the edge with which it faces this cell.
            let neighbours = [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|step| square.step(step));
            neighbours.into_iter().enumerate().any(|(edge, neighbour)| {
                let neighbour = neighbour.filter(|&other| self.reading.board.size().contains(other));
                neighbour.is_some_and(|other| cover_at(other).runs_off()[edge])
            })
        };
        let is_reached = |square| kind.look().card().rim.0 < BARE && is_under_a_neighbours_cover(square);
        let is_glimpsed = |square| {
            let evidence = self.reading.evidence_at(square);
            evidence.glimpse.is_some_and(|it| it.is_cover(kind.0.len()))
                && evidence.likenesses.first().is_some_and(|&(name, _)| self.is_in_play(name))
        };
        let is_rare_and_odd = kind.0.len() <= RARE
            && kind.tier().is_some()
            && (kind.look().card().is_flat || self.is_veiled(kind));
        let is_hidden = self.has_cards
            && (is_rare_and_odd || kind.squares().all(|square| is_glimpsed(square) || is_reached(square)));
        if is_hidden {
            let (square, is_flat) = (kind.square(), kind.look().card().is_flat);
            tracing::debug!(%square, is_rare_and_odd, is_flat, is_glimpsed = is_glimpsed(square), "no new tile: something hides it");
        }
        is_hidden
    }

    /// Whether its outlines are paler than other cards', or its card is not the shade of its tier's.
    fn is_veiled(&self, kind: &Kind) -> bool {
        let card = kind.look().card();
        let others = self.cells.iter().filter(|(square, _)| kind.squares().all(|own| own != *square));
        let others = others.map(|(_, look)| look.card()).filter(|other| other.tier.is_some());
        let mut outlines: Vec<f32> = others.clone().map(|other| other.darkest).collect();
        outlines.sort_by(f32::total_cmp);
        let is_pale = outlines.get(outlines.len() * 3 / 4).is_some_and(|usual| card.darkest > usual + PALE);
        let peers = others.filter(|other| other.tier == card.tier);
        let alike = peers.clone().filter(|other| other.same_shade(card)).count();
        is_pale || 3 * alike < peers.count().saturating_sub(1)
    }

    /// Three equal tiles in a line would have merged. So where some of them have something that the
    /// others lack, and another cell has it too, those are a kind of their own. Returns whether any is.
    fn split_standing_runs(&self, kinds: &mut Vec<Kind>, names: &[Cell]) -> bool {
        let mut board = self.reading.board.clone();
        for (kind, &name) in kinds.iter().zip(names) {
            kind.squares().for_each(|square| board.put(square, name, 0));
        }
        let count = kinds.len();
        for region in regions(&board) {
            let equals: Vec<(Square, Look)> = self
                .cells
                .iter()
                .filter(|(square, _)| board[*square] == Cell::Tile(region.tile))
                .cloned()
                .collect();
            let is_as_taught = |square: Square| {
                self.reading.board[square] != Cell::Unknown && self.reading.evidence_at(square).is_clear()
            };
            let usual = equals.iter().find(|(square, _)| is_as_taught(*square)).or(equals.first());
            let Some((_, usual)) = usual else { continue };
            let is_odd = |look: &Look| usual.compare(look).is_none_or(|found| found.hidden.count() > 0);
            let odd: Vec<(Square, Look)> = equals.iter().filter(|(_, look)| is_odd(look)).cloned().collect();
            let are_twins = |first: &Look| odd.iter().all(|(_, look)| first.names_clearly(look));
            let in_run = odd.iter().filter(|(square, _)| region.squares.contains(square)).count();
            if odd.len() >= 2 && (1..region.squares.len()).contains(&in_run) && are_twins(&odd[0].1) {
                kinds.iter_mut().for_each(|kind| {
                    kind.0.retain(|(square, _)| odd.iter().all(|(other, _)| other != square))
                });
                odd.iter().for_each(|(square, _)| board.put(*square, Cell::Unknown, 0));
                kinds.push(Kind(odd));
            }
        }
        let is_split = kinds.len() > count;
        kinds.retain(|kind| !kind.0.is_empty());
        is_split
    }
}

/// Takes out the kinds that are another kind with something on it, and gives their cells.
fn take_covered(kinds: &mut Vec<Kind>, has_cards: bool) -> Vec<(Square, Match)> {
    // The commonest first, and of equals the one that shows the most of its card.
    let mut order: Vec<usize> = (0..kinds.len()).collect();
    order.sort_by_key(|&index| {
        let card = kinds[index].look().card();
        Reverse((kinds[index].0.len(), card.tier.is_some(), (card.rim.0 * 1000.0) as u32))
    });
    let mut bare: Vec<usize> = Vec::new();
    let mut under: Vec<(usize, usize, Match)> = Vec::new();
    let seen = |base: usize, index: usize| {
        let found = kinds[base].look().seen_in(kinds[index].look());
        found.filter(|found| found.accepted || (has_cards && kinds[index].0.len() <= RARE))
    };
    for index in order {
        let shown = bare.iter().filter_map(|&base| Some((base, seen(base, index)?)));
        if let Some((base, found)) = shown.max_by(|a, b| a.1.support.total_cmp(&b.1.support)) {
            under.push((index, base, found));
            continue;
        }
        // A tile can be told through a veil, but not the other way round.
        bare.retain(|&earlier| {
            let veiled = seen(index, earlier)
                .filter(|found| found.accepted && found.veiled.count() > found.hidden.count());
            under.extend(veiled.map(|found| (earlier, index, found)));
            veiled.is_none()
        });
        bare.push(index);
    }
    let is_look_alike = |&(index, base, ref found): &(usize, usize, Match)| {
        let is_on_another =
            under.iter().any(|(_, other, mark)| *other != base && has_same_on_it(found, mark));
        kinds[index].0.len() >= 2 && may_be_own_part(found) && !is_on_another
    };
    let covered: Vec<_> = under.iter().filter(|entry| !is_look_alike(entry)).collect();
    for &&(index, base, Match { support, difference, accepted, .. }) in &covered {
        let (square, like) = (kinds[index].square(), kinds[base].square());
        tracing::debug!(%square, %like, support, difference, accepted, "no new tile: it is another under something");
    }
    let cells = covered
        .iter()
        .flat_map(|&&(index, _, found)| kinds[index].squares().map(move |square| (square, found)))
        .collect();
    let mut indices = 0..;
    kinds.retain(|_| indices.next().is_some_and(|index| covered.iter().all(|entry| entry.0 != index)));
    cells
}

/// To be unlike a card is not enough. A stone is grey, or lies in cells that no one cover could reach.
fn is_stone(kind: &Kind) -> bool {
    let is_apart = |a: Square| kind.squares().any(|b| a.row.abs_diff(b.row).max(a.col.abs_diff(b.col)) > 1);
    let card = kind.look().card();
    kind.tier().is_none()
        && !card.is_plain
        && !kind.look().shows_a_card()
        && (card.is_dull || kind.squares().any(is_apart))
}
