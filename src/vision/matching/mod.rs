//! How like each template a cell is, and which of its points disagree.
//!
//! 1. Loose crops are placed, so that every template is a picture of a whole cell.
//! 2. Thumbnails pick the few templates that a cell could be, and each is slid until it fits.
//! 3. The cells that fit in shape tell the screen's filter. If it is a new one, all is done again without it.
//! 4. A cell that fits nothing whole is compared, point by point, with the families in play.
//! 5. A cell takes a name only if the points at which the rivals differ side with that name.
//! 6. A card that is left over is named by its lines, if only one kind in play has them.

mod agreement;
mod backdrop;
mod difference;
mod elimination;
mod evidence;
mod fit;
mod grid;
mod known;
mod limbs;
mod lines;
mod look_alike;
mod loose;
mod reference;
mod search;
mod thumbnail;
mod veil;
mod whole;

use crate::vision::rule::Rule;
use std::collections::BTreeSet;

pub use difference::SAME;
use elimination::Among;
use evidence::Trial;
pub use evidence::{Match, Matches};
use fit::Fit;
pub use grid::{GRID, Mask};
use known::Known;
pub use look_alike::{differs_on_the_sprite, has_same_on_it, may_be_own_part};
pub use loose::Loose;
pub use reference::Backing;
use search::Numbered;
pub use whole::{Leeway, Whole};

use super::cores;
use super::filter::Filter;
use super::patch::Patch;
use super::tuning::known::ROUNDS;
use crate::game::{Cell, Family};
use crate::vision::tuning::matching::*;

/// A template, ready to be matched.
#[derive(Clone, Debug)]
pub enum Pattern {
    Whole(Box<Whole>),
    Loose(Box<Loose>),
}

/// How far to look under what lies on the cells. That costs about ten times as much as a clear cell.
#[derive(Clone, Copy, Debug)]
pub struct Covers<'a> {
    /// None is looked under if more cells than this have no name.
    pub most: usize,
    /// What is known to lie on each cell, as far as the list goes.
    pub known: &'a [Mask],
}

impl Covers<'_> {
    pub const NONE: Covers<'static> = Covers { most: 0, known: &[] };
    pub const ANY: Covers<'static> = Covers { most: usize::MAX, known: &[] };
}

/// What has been found of the cells of one screen, against one list of templates.
#[derive(Default)]
pub struct Matched {
    pub filter: Filter,
    /// Whether the filter was given, and is not to be told from these cells.
    is_given: bool,
    /// The cells with the filter taken out, where it changes anything.
    patches: Vec<Option<Patch>>,
    cells: Vec<Option<MatchedCell>>,
}

struct MatchedCell {
    known: Option<Known>,
    uncovered: Matches,
    /// With the cover that was known, and the families that were in play.
    covered: Option<(Mask, BTreeSet<Family>, Matches)>,
}

impl Matched {
    /// For cells on a screen whose filter is known.
    pub fn under(filter: Filter) -> Matched {
        Matched { filter, is_given: true, ..Matched::default() }
    }

    pub fn forget(&mut self, cell: usize) {
        self.cells.get_mut(cell).into_iter().for_each(|known| *known = None);
        self.patches.get_mut(cell).into_iter().for_each(|patch| *patch = None);
    }
}

/// Holds the cells of one screen against the templates. Only cells at rest are looked at under covers.
pub fn match_cells(
    cells: &[(&Patch, Leeway)],
    templates: &[(Cell, &Pattern)],
    covers: Covers,
    earlier: &mut Matched,
) -> Vec<Matches> {
    let mut rounds = if earlier.is_given { 0 } else { ROUNDS };
    loop {
        match match_filtered(cells, templates, covers, earlier, rounds > 0) {
            Ok(matches) => return matches,
            Err(filter) => {
                (*earlier, rounds) = (Matched { filter: *filter, ..Matched::default() }, rounds - 1)
            }
        }
    }
}

/// If it `may_refilter`, it gives a better filter in place of the matches as soon as it finds one.
fn match_filtered(
    unfiltered: &[(&Patch, Leeway)],
    templates: &[(Cell, &Pattern)],
    covers: Covers,
    Matched { filter, patches, cells: known_cells, .. }: &mut Matched,
    may_refilter: bool,
) -> Result<Vec<Matches>, Box<Filter>> {
    known_cells.resize_with(unfiltered.len(), || None);
    patches.resize_with(unfiltered.len(), || None);
    let lacking: Vec<usize> = (0..unfiltered.len()).filter(|&index| known_cells[index].is_none()).collect();
    if !filter.changes_nothing() {
        let undone = cores::each(&lacking, |&index| unfiltered[index].0.without(filter));
        lacking.iter().zip(undone).for_each(|(&index, patch)| patches[index] = Some(patch));
    }
    let cells: Vec<(&Patch, Leeway)> = unfiltered
        .iter()
        .zip(&*patches)
        .map(|(cell, patch)| (patch.as_ref().unwrap_or(cell.0), cell.1))
        .collect();
    let crops: Vec<&Loose> = templates
        .iter()
        .filter_map(|(_, pattern)| if let Pattern::Loose(crop) = pattern { Some(&**crop) } else { None })
        .collect();
    let placed = loose::place_all(&crops, &cells.iter().map(|cell| cell.0).collect::<Vec<_>>());
    let mut placed = placed.iter();
    let wholes: Vec<Numbered> = templates
        .iter()
        .enumerate()
        .filter_map(|(index, (_, pattern))| match pattern {
            Pattern::Whole(whole) => Some((index, &**whole)),
            Pattern::Loose(_) => Some((index, placed.next()?.as_ref()?)),
        })
        .collect();
    let name = |index: usize| templates[index].0;

    let matched = cores::each(&lacking, |&index| {
        let fits =
            search::uncovered(cells[index].0, cells[index].1, &wholes, !filter.doubted.contains(&false));
        let uncovered = uncovered(&fits, name);
        let known =
            Known::of(fits.iter().map(|(index, fit)| (name(*index), fit)), unfiltered[index].0, &uncovered);
        MatchedCell { known, uncovered, covered: None }
    });
    lacking.iter().zip(matched).for_each(|(&index, cell)| known_cells[index] = Some(cell));
    let mut known_cells: Vec<&mut MatchedCell> = known_cells.iter_mut().flatten().collect();
    if may_refilter && !lacking.is_empty() {
        // The board's cells come first, and the preview's, which are held less strictly, after them.
        let board = unfiltered.iter().take_while(|cell| cell.1 == unfiltered[0].1).map(|cell| cell.0);
        let board: Vec<&Patch> = board.collect();
        let known: Vec<&Known> = known_cells[..board.len()].iter().flat_map(|cell| &cell.known).collect();
        if let Some(better) = known::better_filter(*filter, &board, &known) {
            return Err(Box::new(better));
        }
    }
    let mut matches: Vec<Matches> = known_cells.iter().map(|cell| cell.uncovered.clone()).collect();

    let unnamed =
        |&index: &usize| cells[index].1 == Leeway::AT_REST && matches[index].claims().next().is_none();
    let unnamed: Vec<usize> = (0..cells.len()).filter(unnamed).collect();
    let claims = matches.iter().flat_map(|cell| cell.claims().next());
    let in_play: BTreeSet<Family> = claims.filter_map(|claim| Some(claim.name.tile()?.family)).collect();
    if unnamed.len() <= covers.most {
        let is_in_play =
            |(index, _): &Numbered| name(*index).tile().is_some_and(|tile| in_play.contains(&tile.family));
        let is_tried = |it: &Numbered| is_in_play(it) || name(it.0) == Cell::Stone;
        let tried: Vec<Numbered> = wholes.iter().copied().filter(is_tried).collect();
        let found = cores::each(&unnamed, |&index| {
            let (patch, known) = (cells[index].0, covers.known.get(index).copied().unwrap_or_default());
            let as_before = known_cells[index].covered.as_ref();
            if let Some((.., found)) = as_before.filter(|it| it.0 == known && it.1 == in_play) {
                return (known, found.clone());
            }
            (known, covered(patch, &tried, known, name))
        });
        for (index, (known, found)) in unnamed.into_iter().zip(found) {
            known_cells[index].covered = Some((known, in_play.clone(), found.clone()));
            matches[index] = found;
        }
    }
    let is_left_over =
        |&index: &usize| cells[index].1 == Leeway::AT_REST && matches[index].certain().is_none();
    let left_over: Vec<usize> = (0..cells.len()).filter(is_left_over).collect();
    if Rule::Hats.holds() {
        look_alike::withhold_names(&mut matches, covers.known);
    }
    let cards = matches.iter().filter(|cell| cell.certain().is_some_and(|it| it.backing == Backing::Card));
    if Rule::Elimination.holds()
        && covers.most == usize::MAX
        && cards.count() >= left_over.len().max(cells.len() / CARDS_ONE_IN)
    {
        let names: Vec<Cell> = templates.iter().map(|template| template.0).collect();
        let among = Among { templates: &wholes, names: &names, in_play: &in_play };
        let patches: Vec<&Patch> = left_over.iter().map(|&index| cells[index].0).collect();
        for (index, found) in
            left_over.into_iter().zip(cores::each(&patches, |it| among.only_possible(it, &patches)))
        {
            found.into_iter().for_each(|found| matches[index].name_by(found));
        }
    }
    // Where the card's colour says nothing, a tile's next tier passes for that tile with something on it.
    let is_unsafe = |found: &Match| {
        !found.is_clear() && found.name.tile().is_some_and(|it| filter.doubted[it.tier.index()])
    };
    for cell in matches.iter_mut().filter(|cell| cell.certain().is_some_and(is_unsafe)) {
        *cell = Matches::default();
    }
    Ok(matches)
}

/// How a cell fits one picture, if it comes near at all.
pub fn compare(whole: &Whole, patch: &Patch) -> Option<Match> {
    let fits = search::uncovered(patch, Leeway::AT_REST, &[(0, whole)], false);
    uncovered(&fits, |_| Cell::Unknown).all.pop()
}

/// As [`compare`], with part of the cell left out if need be.
pub fn compare_covered(whole: &Whole, patch: &Patch) -> Option<Match> {
    compare(whole, patch)
        .filter(|found| found.accepted)
        .or_else(|| covered(patch, &[(0, whole)], Mask::NONE, |_| Cell::Unknown).all.pop())
}

/// How a cell that shows too little of a picture to pass for it shows its card and its lines, if it does.
pub fn compare_lines(whole: &Whole, patch: &Patch) -> Option<Match> {
    elimination::same_drawing(&whole.reference, patch)
}

/// Limbs may have moved only if nothing fits without that, since it blurs what sets near neighbours apart.
fn uncovered(fits: &[(usize, Fit)], name: impl Fn(usize) -> Cell) -> Matches {
    let mut differences: Vec<f32> = fits.iter().map(|(_, fit)| fit.difference()).collect();
    let least = |differences: &[f32]| differences.iter().copied().fold(f32::INFINITY, f32::min);
    if least(&differences) > SAME {
        for ((_, fit), difference) in fits.iter().zip(&mut differences) {
            *difference = fit.varied_difference(*difference);
        }
    }
    let least = least(&differences);
    let trials = fits.iter().zip(differences).map(|((index, fit), difference)| {
        let trial = Trial::distant((*index, name(*index)), fit, difference);
        let is_near = least <= SAME && difference <= SAME.max(NEAR * least);
        if is_near { trial.close(fit, Mask::NONE) } else { trial }
    });
    Matches::among(trials.collect())
}

fn covered(patch: &Patch, templates: &[Numbered], known: Mask, name: impl Fn(usize) -> Cell) -> Matches {
    let fits = search::covered(patch, templates);
    let trials = fits
        .iter()
        .map(|(index, fit)| Trial::distant((*index, name(*index)), fit, fit.difference()).close(fit, known));
    Matches::among(trials.collect())
}
