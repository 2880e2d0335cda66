//! How like each template a cell is, and which of its points disagree.
//!
//! 1. Loose crops are placed, so that every template is a picture of a whole cell.
//! 2. Thumbnails pick the few templates that a cell could be, and each is slid until it fits.
//! 3. The cells that fit in shape tell the light of the screen.
//! 4. A cell that fits nothing whole is compared, point by point, with the families in play.
//! 5. A cell takes a name only if the points at which the rivals differ side with that name.

mod agreement;
mod difference;
mod evidence;
mod fit;
mod grid;
mod light;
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
use evidence::Trial;
pub use evidence::{Match, Matches};
use fit::Fit;
pub use grid::Mask;
use light::Light;
pub use look_alike::{has_same_on_it, may_be_own_part};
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

/// Holds the cells of one screen against the templates. Only cells at rest are looked at under covers.
pub fn match_cells(
    cells: &[(&Patch, Leeway)],
    templates: &[(Cell, &Pattern)],
    lighting: Lighting,
    covers: Covers,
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

    let fits = cores::each(cells, |&(patch, leeway)| search::uncovered(patch, leeway, &wholes));
    let best_in_shape = |fits: &Vec<(usize, Fit)>| {
        let pairs = fits.iter().map(|(_, fit)| fit.pairs()).filter(|cell| cell.correlation() >= SAME_SHAPE);
        pairs.max_by(|a, b| a.correlation().total_cmp(&b.correlation()))
    };
    let light = Light::common_to(&fits.iter().filter_map(best_in_shape).collect::<Vec<_>>())
        .filter(|_| lighting == Lighting::Any);
    let mut matches = cores::each(&fits, |fits| uncovered(fits, light, name));

    let unnamed =
        |&index: &usize| cells[index].1 == Leeway::AT_REST && matches[index].claims().next().is_none();
    let unnamed: Vec<usize> = (0..cells.len()).filter(unnamed).collect();
    if unnamed.len() <= covers.most {
        let claims = matches.iter().flat_map(|cell| cell.claims().next());
        let in_play: BTreeSet<Family> = claims.filter_map(|claim| Some(claim.name.tile()?.family)).collect();
        let is_in_play =
            |(index, _): &Numbered| name(*index).tile().is_some_and(|tile| in_play.contains(&tile.family));
        let (playing, mut others): (Vec<Numbered>, Vec<Numbered>) =
            wholes.iter().copied().partition(is_in_play);
        others
            .retain(|&(index, whole)| name(index) != Cell::Hole && whole.reference.backing == Backing::Board);
        let found = cores::each(&unnamed, |&index| {
            let patch = cells[index].0;
            let likeliest =
                search::by_thumbnail(patch, Leeway::PULSING, &others).into_iter().take(OTHER_GEMS);
            let tried: Vec<Numbered> =
                playing.iter().copied().chain(likeliest.map(|entry| entry.1)).collect();
            let known = covers.known.get(index).copied().unwrap_or_default();
            covered(patch, &tried, light.unwrap_or(Light::UNCHANGED), known, name)
        });
        unnamed.into_iter().zip(found).for_each(|(index, found)| matches[index] = found);
    }
    look_alike::withhold_names(&mut matches, covers.known);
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
