//! How like each template a cell is, and which of its points disagree.
//!
//! 1. Loose crops are placed, so that every template is a picture of a whole cell.
//! 2. Thumbnails pick the few templates that a cell could be, and each is slid until it fits.
//! 3. The cells that fit in shape tell the light of the screen.
//! 4. A cell that fits nothing whole is compared, point by point, with the families in play.
//! 5. A cell takes a name only if the points at which the rivals differ side with that name.
//! 6. A card that is left over is named by its lines, if only one kind in play has them.

mod agreement;
mod difference;
mod elimination;
mod evidence;
mod fit;
mod grid;
mod light;
mod lines;
mod look_alike;
mod loose;
mod patch;
mod reference;
mod search;
mod thumbnail;
mod variation;
mod veil;
mod whole;

use std::collections::BTreeSet;
use std::ops::Range;

pub use difference::SAME;
use elimination::Among;
use evidence::Trial;
pub use evidence::{Match, Matches};
use fit::Fit;
pub use grid::Mask;
use light::{Light, Pairs};
pub use look_alike::{differs_on_the_sprite, has_same_on_it, may_be_own_part};
pub use loose::Loose;
pub use patch::{CELL, Patch};
pub use reference::Backing;
use search::Numbered;
pub use whole::{Leeway, Whole};

use super::cores;
use crate::game::{Cell, Family};

/// A fit tells of the light if its correlation is at least this.
const SAME_SHAPE: f32 = 0.9;
/// A template that differs by more than this factor of the best one's difference, or of [`SAME`], is
/// not looked into point by point.
const NEAR: f32 = 1.5;
/// Differences that another resolution alone can make.
const BLURRED: Range<f32> = 0.5 * SAME..2.0 * SAME;
/// Under a cover, this many templates that are no cards are tried besides those in play.
const OTHER_GEMS: usize = 4;
/// The kinds in play are known once a card has been named in one cell of this many.
const CARDS_ONE_IN: usize = 2;

/// A template, ready to be matched.
#[derive(Clone, Debug)]
pub enum Pattern {
    Whole(Box<Whole>),
    Loose(Box<Loose>),
}

/// Whether the screen's light may differ from the templates'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lighting {
    Any,
    AsTaught,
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
    light: Option<Light>,
    cells: Vec<Option<MatchedCell>>,
}

struct MatchedCell {
    /// What it tells of the light.
    pairs: Option<Pairs>,
    uncovered: Matches,
    /// With the cover that was known, and the families that were in play.
    covered: Option<(Mask, BTreeSet<Family>, Matches)>,
}

impl Matched {
    pub fn forget(&mut self, cell: usize) {
        self.cells.get_mut(cell).into_iter().for_each(|known| *known = None);
    }

    /// Matches the cells that it lacks as they are, with nothing left out.
    fn complete(
        &mut self,
        cells: &[(&Patch, Leeway)],
        wholes: &[Numbered],
        lighting: Lighting,
        name: impl Fn(usize) -> Cell + Sync + Copy,
    ) {
        self.cells.resize_with(cells.len(), || None);
        let lacking: Vec<usize> = (0..cells.len()).filter(|&index| self.cells[index].is_none()).collect();
        if lacking.is_empty() {
            return;
        }
        let fits = cores::each(&lacking, |&index| search::uncovered(cells[index].0, cells[index].1, wholes));
        let best_in_shape = |fits: &Vec<(usize, Fit)>| {
            let pairs = fits.iter().map(|(_, fit)| fit.pairs()).filter(|it| it.correlation() >= SAME_SHAPE);
            pairs.max_by(|a, b| a.correlation().total_cmp(&b.correlation()))
        };
        let pairs: Vec<Option<Pairs>> = fits.iter().map(best_in_shape).collect();
        let all = self.cells.iter().flatten().map(|cell| &cell.pairs).chain(&pairs).flatten().copied();
        let light = Light::common_to(&all.collect::<Vec<_>>()).filter(|_| lighting == Lighting::Any);
        let [then, now] = [self.light, light].map(|light| light.unwrap_or(Light::UNCHANGED));
        if lacking.len() == cells.len() {
            self.light = light;
        } else if !then.is_near(now) {
            self.cells.clear();
            return self.complete(cells, wholes, lighting, name);
        }
        let matches = cores::each(&fits, |fits| uncovered(fits, light, name));
        for ((index, pairs), uncovered) in lacking.into_iter().zip(pairs).zip(matches) {
            self.cells[index] = Some(MatchedCell { pairs, uncovered, covered: None });
        }
    }
}

/// Holds the cells of one screen against the templates. Only cells at rest are looked at under covers.
pub fn match_cells(
    cells: &[(&Patch, Leeway)],
    templates: &[(Cell, &Pattern)],
    lighting: Lighting,
    covers: Covers,
    earlier: &mut Matched,
) -> Vec<Matches> {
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

    earlier.complete(cells, &wholes, lighting, name);
    let light = earlier.light;
    let mut known_cells: Vec<&mut MatchedCell> = earlier.cells.iter_mut().flatten().collect();
    let mut matches: Vec<Matches> = known_cells.iter().map(|cell| cell.uncovered.clone()).collect();

    let unnamed =
        |&index: &usize| cells[index].1 == Leeway::AT_REST && matches[index].claims().next().is_none();
    let unnamed: Vec<usize> = (0..cells.len()).filter(unnamed).collect();
    let claims = matches.iter().flat_map(|cell| cell.claims().next());
    let in_play: BTreeSet<Family> = claims.filter_map(|claim| Some(claim.name.tile()?.family)).collect();
    if unnamed.len() <= covers.most {
        let is_in_play =
            |(index, _): &Numbered| name(*index).tile().is_some_and(|tile| in_play.contains(&tile.family));
        let (playing, mut others): (Vec<Numbered>, Vec<Numbered>) =
            wholes.iter().copied().partition(is_in_play);
        others
            .retain(|&(index, whole)| name(index) != Cell::Hole && whole.reference.backing == Backing::Board);
        let found = cores::each(&unnamed, |&index| {
            let (patch, known) = (cells[index].0, covers.known.get(index).copied().unwrap_or_default());
            let as_before = known_cells[index].covered.as_ref();
            if let Some((.., found)) = as_before.filter(|it| it.0 == known && it.1 == in_play) {
                return (known, found.clone());
            }
            let likeliest =
                search::by_thumbnail(patch, Leeway::PULSING, &others).into_iter().take(OTHER_GEMS);
            let tried: Vec<Numbered> =
                playing.iter().copied().chain(likeliest.map(|entry| entry.1)).collect();
            (known, covered(patch, &tried, light.unwrap_or(Light::UNCHANGED), known, name))
        });
        for (index, (known, found)) in unnamed.into_iter().zip(found) {
            known_cells[index].covered = Some((known, in_play.clone(), found.clone()));
            matches[index] = found;
        }
    }
    let is_left_over =
        |&index: &usize| cells[index].1 == Leeway::AT_REST && matches[index].certain().is_none();
    let left_over: Vec<usize> = (0..cells.len()).filter(is_left_over).collect();
    look_alike::withhold_names(&mut matches, covers.known);
    let cards = matches.iter().filter(|cell| cell.certain().is_some_and(|it| it.backing == Backing::Card));
    if covers.most == usize::MAX && cards.count() >= left_over.len().max(cells.len() / CARDS_ONE_IN) {
        let names: Vec<Cell> = templates.iter().map(|template| template.0).collect();
        let among = Among {
            templates: &wholes,
            names: &names,
            in_play: &in_play,
            light: light.unwrap_or(Light::UNCHANGED),
        };
        let patches: Vec<&Patch> = left_over.iter().map(|&index| cells[index].0).collect();
        for (index, found) in
            left_over.into_iter().zip(cores::each(&patches, |it| among.only_possible(it, &patches)))
        {
            found.into_iter().for_each(|found| matches[index].name_by(found));
        }
    }
    matches
}

/// How a cell fits one picture in the same light, if it comes near at all.
pub fn compare(whole: &Whole, patch: &Patch) -> Option<Match> {
    let fits = search::uncovered(patch, Leeway::AT_REST, &[(0, whole)]);
    uncovered(&fits, None, |_| Cell::Unknown).all.pop()
}

/// As [`compare`], with part of the cell left out if need be.
pub fn compare_covered(whole: &Whole, patch: &Patch) -> Option<Match> {
    compare(whole, patch)
        .filter(|found| found.accepted)
        .or_else(|| covered(patch, &[(0, whole)], Light::UNCHANGED, Mask::NONE, |_| Cell::Unknown).all.pop())
}

/// How a cell that shows too little of a picture to pass for it shows its card and its lines, if it does.
pub fn compare_lines(whole: &Whole, patch: &Patch) -> Option<Match> {
    elimination::same_drawing(&whole.reference, patch)
}

/// Variations are allowed only if nothing fits without, since they blur what sets near neighbours apart.
fn uncovered(fits: &[(usize, Fit)], light: Option<Light>, name: impl Fn(usize) -> Cell) -> Matches {
    // A template may have been taught in this very light, while the others were not.
    let best_lit = |(_, fit): &(usize, Fit)| {
        let as_taught = (fit.difference(Light::UNCHANGED), Light::UNCHANGED);
        let relit = light.map(|light| (fit.difference(light), light));
        relit.filter(|relit| relit.0 < as_taught.0).unwrap_or(as_taught)
    };
    let mut lit: Vec<(f32, Light)> = fits.iter().map(best_lit).collect();
    let least = |lit: &[(f32, Light)]| lit.iter().map(|entry| entry.0).fold(f32::INFINITY, f32::min);
    let nearest = least(&lit);
    let mut softened: Vec<Option<Fit>> = Vec::new();
    for ((_, fit), (difference, light)) in fits.iter().zip(&mut lit) {
        let is_worth_trying = BLURRED.contains(&nearest) && *difference <= NEAR * nearest;
        let equalised = is_worth_trying.then(|| fit.at_one_sharpness(*light, *difference)).flatten();
        *difference = equalised.as_ref().map_or(*difference, |equalised| equalised.1);
        softened.push(equalised.map(|equalised| equalised.0));
    }
    let fits: Vec<(usize, &Fit)> = fits
        .iter()
        .zip(&softened)
        .map(|((index, fit), softened)| (*index, softened.as_ref().unwrap_or(fit)))
        .collect();
    if least(&lit) > SAME {
        for ((_, fit), (difference, light)) in fits.iter().zip(&mut lit) {
            *difference = fit.varied_difference(*light, *difference);
        }
    }
    let least = least(&lit);
    let trials = fits.iter().zip(lit).map(|((index, fit), (difference, light))| {
        let trial = Trial::distant((*index, name(*index)), fit, difference);
        let is_near = least <= SAME && difference <= SAME.max(NEAR * least);
        if is_near { trial.close(fit, light, Mask::NONE) } else { trial }
    });
    Matches::among(trials.collect())
}

fn covered(
    patch: &Patch,
    templates: &[Numbered],
    light: Light,
    known: Mask,
    name: impl Fn(usize) -> Cell,
) -> Matches {
    let fits = search::covered(patch, templates, light);
    let trials = fits.iter().map(|(index, fit)| {
        Trial::distant((*index, name(*index)), fit, fit.difference(light)).close(fit, light, known)
    });
    Matches::among(trials.collect())
}
