//! Naming cells by their pictures.
//!
//! 1. Loose crops are placed, so that every template is a picture of a whole cell.
//! 2. A thumbnail picks the few templates that a cell could be.
//! 3. Each of those is slid over the cell until it fits.
//! 4. The cells that fit in shape tell the light of the screen.
//! 5. A cell takes a name only if it differs little from it, and clearly more from any other.

mod allowances;
mod difference;
mod fit;
mod leeway;
mod light;
mod loose;
mod patch;
mod stencil;
mod thumbnail;
mod whole;

pub use difference::SAME;
use fit::Fit;
pub use leeway::Leeway;
use light::Light;
pub use loose::Loose;
pub use patch::{CELL, Patch, Pose};
use thumbnail::Windows;
pub use whole::Whole;

use super::cores;
use crate::game::Cell;

/// The most templates that are slid over one cell.
const SHORTLIST: usize = 5;
/// A template is slid only if it is this similar in thumbnail, and this near the most similar.
const SHORTLISTED: (f32, f32) = (0.45, 0.15);
/// Once a template is this similar in thumbnail, no other place in the cell is tried.
const PLAINLY_THERE: f32 = 0.96;
/// A fit tells of the light if its correlation is at least this.
const SAME_SHAPE: f32 = 0.9;
/// Another name must differ by this factor more than the best, and this much on top.
const CLEAR_LEAD: (f32, f32) = (1.25, 0.02);

/// A template, ready to be matched.
#[derive(Clone, Debug)]
pub enum Pattern {
    Whole(Whole),
    Loose(Loose),
}

/// Whether the screen's light may differ from the templates'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lighting {
    Any,
    AsTaught,
}

/// How one template fits one cell.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// The template's place in the list that was given.
    pub template: usize,
    pub name: Cell,
    pub difference: f32,
    pub pose: Pose,
}

/// The templates that come near one cell, the nearest first.
#[derive(Clone, Debug, Default)]
pub struct Matches(Vec<Match>);

impl Matches {
    /// The templates that this cell would pass for.
    pub fn claims(&self) -> impl Iterator<Item = &Match> {
        self.0.iter().take_while(|found| found.difference <= SAME)
    }

    /// The match that names the cell, if there is no doubt.
    pub fn certain(&self) -> Option<&Match> {
        let best = self.claims().next()?;
        let doubt_below = best.difference * CLEAR_LEAD.0 + CLEAR_LEAD.1;
        self.0.iter().all(|other| other.name == best.name || other.difference > doubt_below).then_some(best)
    }

    pub fn name(&self) -> Cell {
        self.certain().map_or(Cell::Unknown, |best| best.name)
    }

    /// From 1 for an exact match down to 0.5 at the limit; below that for a cell with no name.
    pub fn confidence(&self) -> f32 {
        let closeness = self.difference().map_or(0.0, |nearest| (1.0 - nearest / (2.0 * SAME)).max(0.0));
        if self.certain().is_some() { closeness } else { closeness.min(0.49) }
    }

    /// From the nearest template.
    pub fn difference(&self) -> Option<f32> {
        self.0.first().map(|best| best.difference)
    }
}

/// Holds the cells of one screen against the templates.
pub fn match_cells(
    cells: &[(&Patch, Leeway)],
    templates: &[(Cell, &Pattern)],
    lighting: Lighting,
) -> Vec<Matches> {
    let crops: Vec<&Loose> = templates
        .iter()
        .filter_map(|(_, pattern)| if let Pattern::Loose(crop) = pattern { Some(crop) } else { None })
        .collect();
    let placed = loose::place_all(&crops, &cells.iter().map(|cell| cell.0).collect::<Vec<_>>());
    let mut placed = placed.iter();
    let wholes: Vec<Option<&Whole>> = templates
        .iter()
        .map(|(_, pattern)| match pattern {
            Pattern::Whole(whole) => Some(whole),
            Pattern::Loose(_) => placed.next().and_then(Option::as_ref),
        })
        .collect();

    let fits = cores::each(cells, |&(patch, leeway)| fit_shortlist(patch, leeway, &wholes));
    let best_in_shape = |fits: &Vec<(usize, Fit)>| {
        let evidence =
            fits.iter().map(|(_, fit)| fit.evidence()).filter(|cell| cell.correlation() >= SAME_SHAPE);
        evidence.max_by(|a, b| a.correlation().total_cmp(&b.correlation()))
    };
    let light = Light::common_to(&fits.iter().filter_map(best_in_shape).collect::<Vec<_>>())
        .filter(|_| lighting == Lighting::Any);

    let matches = |fits: &Vec<(usize, Fit)>| {
        let named = |((template, fit), difference): (&(usize, Fit), f32)| Match {
            template: *template,
            name: templates[*template].0,
            difference,
            pose: fit.pose,
        };
        let mut matches: Vec<Match> = fits.iter().zip(differences(fits, light)).map(named).collect();
        matches.sort_by(|a, b| a.difference.total_cmp(&b.difference));
        Matches(matches)
    };
    cores::each(&fits, matches)
}

/// How far a cell differs from one picture in the same light, if it comes near at all.
pub fn difference(whole: &Whole, patch: &Patch) -> Option<f32> {
    differences(&fit_shortlist(patch, Leeway::AT_REST, &[Some(whole)]), None).pop()
}

/// Allowances are made only if nothing fits without, since they blur what sets near neighbours apart.
fn differences(fits: &[(usize, Fit)], light: Option<Light>) -> Vec<f32> {
    // A template may have been taught in this very light, while the others were not.
    let best_lit = |fit: &Fit| {
        let as_taught = (fit.difference(Light::UNCHANGED), Light::UNCHANGED);
        light
            .map(|light| (fit.difference(light), light))
            .filter(|relit| relit.0 < as_taught.0)
            .unwrap_or(as_taught)
    };
    let plain: Vec<(f32, Light)> = fits.iter().map(|(_, fit)| best_lit(fit)).collect();
    let one_fits = plain.iter().any(|&(difference, _)| difference <= SAME);
    let judged = |((_, fit), (difference, light)): (&(usize, Fit), (f32, Light))| {
        if one_fits { difference } else { fit.difference_with_allowances(light, difference) }
    };
    fits.iter().zip(plain).map(judged).collect()
}

fn fit_shortlist<'a>(
    patch: &'a Patch,
    leeway: Leeway,
    templates: &[Option<&'a Whole>],
) -> Vec<(usize, Fit<'a>)> {
    let windows = Windows::of(patch);
    let mut shortlist: Vec<_> = (0..)
        .zip(templates)
        .filter_map(|(index, whole)| Some((f32::MIN, index, (*whole)?, Pose::CENTRED)))
        .collect();
    for start in leeway.starting_poses() {
        let thumbnail = windows.tile(start);
        for (best, _, whole, best_start) in &mut shortlist {
            let similarity = whole.thumbnail.similarity(&thumbnail);
            if similarity > *best {
                (*best, *best_start) = (similarity, start);
            }
        }
        if shortlist.iter().any(|entry| entry.0 >= PLAINLY_THERE) {
            break;
        }
    }
    shortlist.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = shortlist.first().map_or(0.0, |best| (best.0 - SHORTLISTED.1).max(SHORTLISTED.0));
    shortlist
        .into_iter()
        .take(SHORTLIST)
        .take_while(|entry| entry.0 >= least)
        .map(|(_, index, whole, start)| (index, Fit::new(&whole.stencil, patch, start)))
        .filter(|(_, fit)| leeway.allows(fit.pose))
        .collect()
}
