//! Telling a screen's filter from the cells whose kinds are known by their shapes.

use super::evidence::{Match, Matches};
use super::fit::Fit;
use super::grid::{GRID, Mask, offset};
use crate::game::Cell;
use crate::vision::Rect;
use crate::vision::colour::Colour;
use crate::vision::filter::{Filter, Swatch};
use crate::vision::patch::{CELL, Patch};
use crate::vision::tiers;
use crate::vision::tuning::known::*;

/// A cell that has a template's shape, whatever its colours.
pub struct Known {
    name: Cell,
    /// Whether it also passes for that template with nothing left over.
    is_clear: bool,
    swatches: Vec<Swatch>,
}

impl Known {
    /// By the best of `fits`. `unfiltered` is the cell as the screen shows it.
    pub fn of<'a>(
        fits: impl Iterator<Item = (Cell, &'a Fit<'a>)>,
        unfiltered: &Patch,
        matches: &Matches,
    ) -> Option<Known> {
        let is_alike = |fit: &Fit, channel: usize| {
            fit.correlation(|it| Colour::grey(it.channels()[channel])) >= SAME_SHAPE
        };
        let in_shape = fits.filter(|(_, fit)| (0..3).any(|channel| is_alike(fit, channel)));
        let rated = in_shape.map(|(name, fit)| (fit.correlation(|it| it), name, fit));
        let (_, name, Fit { reference, pose, .. }) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
        // The flattest point of the sprite in each block, and of the ground in each quarter.
        let flattest = |part: Mask, block: usize| {
            let mut points: Vec<_> =
                part.points().map(|(row, col)| ((row / block, col / block), row, col)).collect();
            let steepness = |point: &(_, usize, usize)| reference.steepness[point.1][point.2][0];
            points.sort_by_key(|point| point.0);
            let blocks = points.chunk_by(|a, b| a.0 == b.0);
            blocks
                .filter_map(|it| it.iter().min_by(|a, b| steepness(a).total_cmp(&steepness(b))).copied())
                .collect()
        };
        let points: [Vec<_>; 2] =
            [flattest(reference.counted - reference.ground, BLOCK), flattest(reference.ground, GRID / 2)];
        let (centre, cell) = (unfiltered.cell.centre(), unfiltered.cell.w / CELL as f32);
        let swatch = |(_, row, col): (_, usize, usize)| Swatch {
            own: reference.colours[row][col],
            seen: unfiltered.under(offset(col), offset(row), *pose),
            at: (centre.0 + cell * offset(col), centre.1 + cell * offset(row)),
            noise: NOISE.0.hypot(NOISE.1 * reference.steepness[row][col][0].sqrt()),
        };
        let is_clear = matches.claims().any(Match::is_clear);
        Some(Known { name, is_clear, swatches: points.into_iter().flatten().map(swatch).collect() })
    }

    fn is_explained_by(&self, filter: &Filter) -> bool {
        let within = filter.misses(&self.swatches).filter(|&miss| miss <= 1.0).count();
        within as f32 >= CELL_EXPLAINED * self.swatches.len() as f32
    }
}

/// A better filter than `present` for these cells, of which some are `known`.
pub fn better_filter(present: Filter, cells: &[&Patch], known: &[&Known]) -> Option<Filter> {
    let area =
        cells.iter().map(|patch| patch.cell).reduce(Rect::union).filter(|_| cells.len() >= LEAST_CELLS)?;
    let explained = |filter: &Filter| -> Vec<Cell> {
        known.iter().filter(|it| it.is_explained_by(filter)).map(|it| it.name).collect()
    };
    let is_enough = |count: usize| count * KNOWN_ONE_IN >= cells.len();
    if is_enough(known.len()) {
        let swatches: Vec<Swatch> = known.iter().flat_map(|it| it.swatches.iter().copied()).collect();
        let cost = present.cost(&swatches);
        if present != Filter::default() && Filter::default().cost(&swatches) <= cost {
            return Some(Filter::default());
        }
        // A filter spoils every cell of a kind, and a cover does not.
        let is_read = |cell: &&Known| known.iter().any(|other| other.name == cell.name && other.is_clear);
        if known.iter().all(is_read)
            && explained(&present).len() as f32 >= BOARD_EXPLAINED * known.len() as f32
        {
            return None;
        }
        let fitted = tiers::doubting(present.across(area).fitted(&swatches, 12), [false; 5]);
        let names = explained(&fitted);
        tracing::trace!(known = known.len(), explained = names.len(), ?fitted, "the known kinds' filter");
        // One creature alone may be another family's in other colours.
        let are_several = is_enough(names.len()) && names.iter().any(|&name| name != names[0]);
        // So may a few, unless the cards' own colours call for a filter about as odd.
        let is_borne_out = || {
            names.len() as f32 >= MOST_CELLS * cells.len() as f32
                || tiers::filter_of(cells, Filter::default())
                    .is_none_or(|it| fitted.oddness() <= ODDER.0 * it.oddness() + ODDER.1)
        };
        if are_several && is_borne_out() {
            return (fitted.cost(&swatches) <= IMPROVED.0 * cost - IMPROVED.1).then_some(fitted);
        }
    }
    let by_cards = tiers::filter_of(cells, present)?;
    Some(if by_cards.changes_nothing() && !by_cards.doubts_tiers() { Filter::default() } else { by_cards })
        .filter(|&filter| filter != present)
}
