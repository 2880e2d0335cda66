//! What the cells that no template reads may be: new kinds, known ones under something, stones or scenery.
//!
//! It gives no names. Which of its kinds are tiles, and of what family, is for the game to show.

use std::cmp::Reverse;

use image::RgbImage;

use super::kind::Kind;
use crate::game::{Cell, Family, Square, Tier, Tile, regions};
use crate::vision::look::Look;
use crate::vision::matching::{Match, differs_on_the_sprite, has_same_on_it, may_be_own_part};
use crate::vision::reader::Reading;
use crate::vision::shades::Shades;
use crate::vision::templates::Template;

/// A look in no more cells than this may be an accident of what lies on them.
const RARE: usize = 2;
/// With more than this to doubt as look-alikes, it is the screen that has something on it.
pub(super) const MOST_DOUBTED: usize = 6;
/// Outlines this many levels paler than most cards' are under a veil. The real hen's are 25 paler.
const PALE: f32 = 45.0;
/// With this share of its rim in one colour, no neighbour's cover reaches far onto a card.
const BARE: f32 = 0.85;
/// With this share, a picture of it is worth having.
const MOSTLY_BARE: f32 = 0.5;

/// Cells that show one thing, which no template has.
pub struct NewKind {
    /// The few pictures that come near all of its cells.
    pub looks: Vec<Look>,
    pub squares: Vec<Square>,
    /// `None` for a stone or a hole.
    pub tier: Option<Tier>,
    /// Whether it may well be only something that lies on a tile.
    pub is_doubtful: bool,
    /// Whether it passes for another new kind, from which it differs only on the sprite.
    pub is_a_look_alike: bool,
}

/// Where in a game a board comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A screenshot, whose doubts no move will settle.
    Alone,
    /// A game's first board may hold anything.
    First,
    /// No family joins those that the game has.
    Later { families: usize },
}

pub struct Survey<'a> {
    reading: &'a Reading,
    /// Those that gave the reading.
    templates: &'a [Template],
    /// In reading order.
    looks: Vec<Look>,
    shades: Shades,
    /// Whether the tiles are cards, whose colours tell their tiers. Other games' tiles are all taken for whites.
    pub has_cards: bool,
}

impl<'a> Survey<'a> {
    pub fn of(screenshot: &RgbImage, reading: &'a Reading, templates: &'a [Template]) -> Survey<'a> {
        let squares: Vec<Square> = reading.board.size().squares().collect();
        let looks = crate::vision::cores::each(&squares, |&square| reading.look(screenshot, square));
        let shades = Shades::of(looks.iter());
        let has_cards = reading.filter.doubts_tiers() || shades.are_of_cards(&looks);
        Survey { reading, templates, looks, shades, has_cards }
    }

    pub fn look(&self, square: Square) -> &Look {
        &self.looks[self.reading.board.size().index(square)]
    }

    /// The colour of the card at `square`, if any of it shows.
    pub fn card(&self, square: Square) -> Option<Tier> {
        self.shades
            .card(self.look(square))
            .or_else(|| self.shades.glimpsed(self.look(square)))
            .filter(|tier| self.has_cards && !self.reading.filter.doubted[tier.index()])
    }

    /// A picture with no name that shows no card, and yet reads a cell that plainly does. It was taken in a
    /// passing light, and stands in the way of a better one.
    pub fn spoilt_picture(&self) -> Option<&Template> {
        self.reading.board.unknown().into_iter().find_map(|square| {
            let (template, look) =
                (&self.templates[self.reading.evidence_at(square).template?], self.look(square));
            let is_a_card =
                self.has_cards && look.card_tier().is_some() && self.shades.card(look) == look.card_tier();
            (is_a_card && template.on_probation && self.shades.card(&Look::of(&template.picture)).is_none())
                .then_some(template)
        })
    }

    fn tier(&self, kind: &Kind) -> Option<Tier> {
        let tiers = kind.0.iter().map(|(_, look)| self.shades.card(look));
        let count = |tier: &Option<Tier>| (tiers.clone().filter(|other| other == tier).count(), *tier);
        if self.has_cards { tiers.clone().max_by_key(count).flatten() } else { Some(Tier::White) }
    }

    pub fn new_kinds(&self, stage: Stage) -> Vec<NewKind> {
        let families = if let Stage::Later { families } = stage { Some(families) } else { None };
        let board = &self.reading.board;
        // A cell that passes for two kinds in play is a doubt to settle, and no new tile. To be somewhat
        // like the creatures of other games is no such doubt.
        let is_this_game = board.tiles().count() > board.unknown().len();
        let is_new = |&square: &Square| {
            let evidence = self.reading.evidence_at(square);
            let are_in_play =
                is_this_game && evidence.likenesses.iter().take(2).all(|&(name, _)| self.is_in_play(name));
            let is_between = !evidence.claims.is_empty() && are_in_play;
            evidence.may_be_another
                || (board[square] == Cell::Unknown && !(evidence.is_nearly_exact || is_between))
        };
        let cells = board.size().squares().filter(is_new).map(|square| (square, self.look(square).clone()));
        let (mut kinds, mut doubtful) = (Kind::group(cells), Vec::new());
        // A kind whose tier is in doubt waits for a merge to make it, or for a board that shows more colours.
        let filter = &self.reading.filter;
        kinds.retain(|kind| {
            !self.tier(kind).map_or(filter.doubts_tiers(), |tier| filter.doubted[tier.index()])
        });
        // The scenery behind a stone differs from cell to cell, and is nothing that lies on it.
        let is_a_stone = |kind: &mut Kind| {
            let is_no_tile = |at: Square| {
                let evidence = self.reading.evidence_at(at);
                evidence.glimpse.is_none()
                    || evidence.likenesses.first().is_none_or(|it| it.0.tile().is_none())
            };
            stage == Stage::Alone
                && self.tier(kind).is_none()
                && kind.squares().all(|at| is_no_tile(at) && !self.look(at).card().is_framed)
        };
        let stones: Vec<Kind> = kinds.extract_if(.., is_a_stone).collect();
        let covered = take_covered(&mut kinds, &mut doubtful, self.has_cards, stage);
        let is_named =
            |kind: &Kind| kind.0.len() <= RARE && kind.squares().all(|at| board[at] != Cell::Unknown);
        doubtful.extend(kinds.extract_if(.., |kind| is_named(kind) || self.is_hidden_tile(kind, &covered)));
        if self.has_cards {
            self.split_standing_runs(&mut kinds);
            // A tier has one kind for each family of whites. Past that, its rare looks are something on a tile.
            for rare in 1..=RARE {
                let (whites, counts) =
                    (self.kinds_of(Tier::White, &kinds), Tier::ALL.map(|it| self.kinds_of(it, &kinds)));
                // A white in one cell is a family only if a higher tier shows that there are so many.
                let is_called_for =
                    families.is_none() && (rare > 1 || counts[1..].iter().any(|&count| count >= whites));
                let is_extra =
                    |tier: Tier| counts[tier.index()] > whites || (tier == Tier::White && !is_called_for);
                // But a board need not show every family's white.
                let is_clean = |kind: &Kind| stage == Stage::Alone && self.shades.card(kind.look()).is_some();
                doubtful.extend(kinds.extract_if(.., |it| {
                    it.0.len() == rare && !is_clean(it) && self.tier(it).is_some_and(is_extra)
                }));
            }
            if families.is_some_and(|families| self.kinds_of(Tier::White, &kinds) > families) {
                doubtful.extend(kinds.extract_if(.., |it| self.tier(it) == Some(Tier::White)));
            }
        }
        let all = kinds
            .into_iter()
            .chain(stones)
            .map(|kind| (kind, false))
            .chain(doubtful.into_iter().map(|kind| (kind, true)));
        let alike: Vec<Square> =
            covered.iter().filter(|it| differs_on_the_sprite(&it.1)).map(|it| it.0).collect();
        let is_alike =
            |kind: &Kind| alike.len() <= MOST_DOUBTED && kind.squares().all(|it| alike.contains(&it));
        all.filter_map(|(kind, is_doubtful)| self.described(&kind, is_doubtful, is_alike(&kind), stage))
            .collect()
    }

    /// `None` if a picture of it is not worth having.
    fn described(
        &self,
        kind: &Kind,
        is_doubtful: bool,
        is_a_look_alike: bool,
        stage: Stage,
    ) -> Option<NewKind> {
        let (tier, card) = (self.tier(kind), kind.look().card());
        let is_apart =
            |a: Square| kind.squares().any(|b| a.row.abs_diff(b.row).max(a.col.abs_diff(b.col)) > 1);
        let is_worth_having = match tier {
            Some(_) => {
                !is_doubtful
                    || is_a_look_alike
                    || (!card.is_flat
                        && (card.rim.0 >= MOSTLY_BARE
                            || card.filled_tier.is_some()
                            || tier >= Some(Tier::Purple)))
            }
            None => {
                let shows_a_card =
                    |at: Square| self.card(at).is_some() || self.shades.is_part_of_a_card(self.look(at));
                !(card.is_blank || (self.has_cards && kind.squares().all(shows_a_card)))
            }
        };
        // To show no card is not enough. A stone lies in cells that no one cover could reach, or keeps to its own.
        // In a game, one that is not grey waits for a tile to fall past it.
        let is_beside_a_cover = |square: Square| {
            let neighbours =
                [(0, 1), (0, -1), (1, 0), (-1, 0)].into_iter().filter_map(|step| square.step(step));
            let on_board =
                neighbours.filter(|&at| self.reading.board.get(at).is_some_and(|it| it != Cell::Hole));
            on_board
                .map(|at| self.look(at))
                .any(|look| look.card().is_blank || self.shades.is_part_of_a_card(look))
        };
        let is_block = kind.squares().any(is_apart)
            || ((card.is_dull || card.is_plain || stage == Stage::Alone)
                && !kind.squares().all(is_beside_a_cover));
        is_worth_having.then(|| NewKind {
            looks: if is_doubtful { vec![kind.look().clone()] } else { kind.looks_to_store() },
            squares: kind.squares().collect(),
            is_doubtful: is_doubtful || (tier.is_none() && !is_block),
            is_a_look_alike,
            tier,
        })
    }

    /// How many kinds of this tier the board has, counting those that are known of its families.
    fn kinds_of(&self, tier: Tier, new: &[Kind]) -> usize {
        let known =
            self.templates.iter().filter(|it| self.is_in_play(it.cell)).filter_map(|it| it.cell.tile());
        let known: std::collections::BTreeSet<Tile> = known.filter(|tile| tile.tier == tier).collect();
        known.len() + new.iter().filter(|kind| self.tier(kind) == Some(tier)).count()
    }

    fn is_in_play(&self, name: Cell) -> bool {
        name.tile()
            .is_none_or(|tile| self.reading.board.tiles().any(|(_, other)| other.family == tile.family))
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
                // What differs between two stones is the scenery behind them.
                let neighbour =
                    neighbour.filter(|&at| self.reading.board.size().contains(at) && self.card(at).is_some());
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
            && self.tier(kind).is_some()
            && (kind.look().card().is_flat || self.is_veiled(kind));
        let is_hidden = self.has_cards
            && (is_rare_and_odd || kind.squares().all(|square| is_glimpsed(square) || is_reached(square)));
        if is_hidden {
            let (square, is_flat) = (kind.square(), kind.look().card().is_flat);
            tracing::debug!(%square, is_rare_and_odd, is_flat, is_glimpsed = is_glimpsed(square), "no new tile: something hides it");
        }
        is_hidden
    }

    /// Whether its outlines are paler than other cards'.
    fn is_veiled(&self, kind: &Kind) -> bool {
        let card = kind.look().card();
        let others =
            self.reading.board.size().squares().filter(|&square| kind.squares().all(|own| own != square));
        let others = others.map(|square| self.look(square).card()).filter(|other| other.tier.is_some());
        let mut outlines: Vec<f32> = others.map(|other| other.darkest).collect();
        outlines.sort_by(f32::total_cmp);
        outlines.get(outlines.len() * 3 / 4).is_some_and(|usual| card.darkest > usual + PALE)
    }

    /// Three equal tiles in a line would have merged. So where some of them have something that the
    /// others lack, and another cell has it too, those are a kind of their own.
    fn split_standing_runs(&self, kinds: &mut Vec<Kind>) {
        let mut board = self.reading.board.clone();
        for (kind, family) in
            kinds.iter().zip(Family::all().filter(|it| !self.reading.board.families().contains(it)))
        {
            let name = self.tier(kind).map(|tier| Tile { family, tier });
            kind.squares().for_each(|square| board.put(square, name.into(), 0));
        }
        for region in regions(&board) {
            let equals = board.tiles().filter(|&(_, tile)| tile == region.tile);
            let equals: Vec<(Square, Look)> =
                equals.map(|(square, _)| (square, self.look(square).clone())).collect();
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
        kinds.retain(|kind| !kind.0.is_empty());
    }
}

/// Takes out the kinds that are another kind with something on it, and gives their cells.
fn take_covered(
    kinds: &mut Vec<Kind>,
    taken: &mut Vec<Kind>,
    has_cards: bool,
    stage: Stage,
) -> Vec<(Square, Match)> {
    // Where no move will tell, two cells alike that only resemble another kind are their own.
    let rare = if stage == Stage::Alone { 1 } else { RARE };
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
        found.filter(|found| found.accepted || (has_cards && kinds[index].0.len() <= rare))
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
        // Poses that are near enough to be one creature's have been grouped already.
        let is_own = may_be_own_part(found) || (found.is_another_pose && differs_on_the_sprite(found));
        // One mark can lie on two whites alike, and a white more is a family more.
        let least = if kinds[index].tier() == Some(Tier::White) { RARE + 1 } else { RARE };
        kinds[index].0.len() >= least && is_own && !is_on_another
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
    let is_covered = |index: usize| covered.iter().any(|entry| entry.0 == index);
    taken.extend(kinds.extract_if(.., |_| indices.next().is_some_and(is_covered)));
    cells
}
