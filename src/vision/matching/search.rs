//! Choosing the templates that are worth laying on a cell, and laying them.

use super::agreement::Rough;
use super::fit::Fit;
use super::thumbnail::Sums;
use super::whole::{Leeway, Whole};
use crate::vision::patch::{Patch, Pose};
use crate::vision::rule::Rule;
use crate::vision::tuning::shortlist::*;

/// A template's place in the list, and the template if it can be on this board.
pub type Numbered<'a> = (usize, &'a Whole);

/// The templates whose thumbnails are most like the cell's, each slid to where it fits.
/// Thumbnails are in colour, so on a screen that `is_grey` all are slid.
pub fn uncovered<'a>(
    patch: &'a Patch,
    leeway: Leeway,
    templates: &[Numbered<'a>],
    is_grey: bool,
) -> Vec<(usize, Fit<'a>)> {
    let shortlist = by_thumbnail(patch, leeway, templates);
    let least = shortlist.first().map_or(0.0, |best| (best.0 - LEAST_SIMILARITY.1).max(LEAST_SIMILARITY.0));
    shortlist
        .into_iter()
        .take(if is_grey { usize::MAX } else { SHORTLIST })
        .take_while(|entry| is_grey || entry.0 >= least)
        .map(|(_, (index, whole), start)| (index, Fit::new(&whole.reference, patch, start)))
        .filter(|(_, fit)| leeway.allows(fit.pose))
        .collect()
}

/// The templates that most points of the cell agree with, each slid by those points alone. A cover
/// spoils a thumbnail, so all of them are tried.
pub fn covered<'a>(patch: &'a Patch, templates: &[Numbered<'a>]) -> Vec<(usize, Fit<'a>)> {
    let allowed = |fit: &Fit| Leeway::AT_REST.allows(fit.pose) || Leeway::PULSING.allows(fit.pose);
    let weighed = |fit: Fit<'a>| {
        let rough = Rough::of(&fit, &fit.expected());
        (rough.support(fit.reference), rough, fit)
    };
    let better = |a: (f32, Rough, Fit<'a>), b: Fit<'a>| {
        Some(b).filter(allowed).map(weighed).filter(|b| b.0 > a.0).unwrap_or(a)
    };
    let mut tried: Vec<_> = by_thumbnail(patch, Leeway::PULSING, templates)
        .into_iter()
        .map(|(_, (index, Whole { reference, .. }), start)| {
            let centred = weighed(Fit::at(reference, patch, Pose::CENTRED));
            (index, better(centred, Fit::new(reference, patch, start)))
        })
        .filter(|(_, (support, ..))| *support >= PROMISING_SUPPORT)
        .collect();
    tried.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
    let slid = |(index, best): (usize, (f32, Rough, Fit<'a>))| {
        let (_, rough, Fit { reference, pose, .. }) = &best;
        let again = Fit::at(reference, patch, reference.slide(patch, *pose, rough.usable(reference)));
        (
            index,
            if Rule::SlidAgain.holds() {
                better((best.0 - SLID_IS_BETTER, best.1, best.2), again).2
            } else {
                best.2
            },
        )
    };
    tried.into_iter().take(COVERED_SHORTLIST).map(slid).collect()
}

/// The templates, the most similar first, each with that similarity and the pose that gave it.
fn by_thumbnail<'a>(
    patch: &Patch,
    leeway: Leeway,
    templates: &[Numbered<'a>],
) -> Vec<(f32, Numbered<'a>, Pose)> {
    let sums = Sums::of(patch);
    let mut ranked: Vec<_> = templates.iter().map(|&template| (f32::MIN, template, Pose::CENTRED)).collect();
    for start in leeway.starting_poses() {
        let thumbnail = sums.tile(start);
        for (best, (_, whole), best_start) in &mut ranked {
            let similarity = whole.thumbnail.similarity(&thumbnail);
            if similarity > *best {
                (*best, *best_start) = (similarity, start);
            }
        }
        if ranked.iter().any(|entry| entry.0 >= PLAINLY_THERE) {
            break;
        }
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked
}
