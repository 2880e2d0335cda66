//! Which points of a cell agree with a template, which agree through a veil, and which do not.

use super::difference::{difference, shimmering};
use super::fit::Fit;
use super::grid::{GRID, Grid, Mask};
use super::reference::{Backing, Reference};
use super::veil::Veil;
use crate::vision::colour::Colour;
use crate::vision::rule::Rule;
use crate::vision::tuning::agreement::*;

/// A template's account of a cell.
#[derive(Clone, Debug)]
pub struct Agreement {
    /// The points that disagree, even through the veil.
    pub hidden: Mask,
    /// The points that agree only through it.
    pub veiled: Mask,
    /// Whether the veil has no colour of its own.
    pub veil_is_grey: bool,
    /// The points that agree either way, and are not next to a hidden one.
    pub visible: Mask,
    /// Whether what disagrees is the sprite itself, in other colours.
    pub recoloured: bool,
    /// Whether it is the sprite itself in another pose.
    pub is_another_pose: bool,
    /// The mean colour of the hidden points.
    pub cover_colour: Colour,
    /// What is seen less what is expected, with the veil and the limbs' moves taken out.
    pub errors: Box<Grid<Colour>>,
}

impl Agreement {
    /// `is_near` if the cell as a whole differs little.
    pub fn of(fit: &Fit, is_near: bool) -> Agreement {
        let (reference, mut expected) = (fit.reference, fit.expected());
        // Behind a gem is the board, which may be anything.
        let own = match reference.backing {
            Backing::Board if is_near => reference.counted - reference.ground.grown(),
            _ => reference.counted,
        };
        let mut off = disagreeing(reference, &expected, &fit.seen, 1.0) & own;
        if Rule::Shimmer.holds() && is_near && off.solid().count() > SPECKS {
            let shimmering = shimmering(&expected, &fit.seen, &reference.weights);
            let still_off = disagreeing(reference, &shimmering, &fit.seen, 1.0) & own;
            if still_off.solid().count() <= SPECKS {
                (expected, off) = (shimmering, still_off);
            }
        }
        let plain = off.solid();
        if plain.count() <= SPECKS {
            let errors = errors(&expected, &fit.seen);
            let (hidden, veiled, visible) =
                (Mask::NONE, Mask::NONE, reference.counted - (off & reference.ground).grown());
            return Agreement {
                hidden,
                veiled,
                visible,
                veil_is_grey: false,
                recoloured: false,
                is_another_pose: false,
                cover_colour: Colour::BLACK,
                errors,
            };
        }
        let rough = Rough::of(fit, &expected);
        let mut shown = expected;
        if let Some(veil) = rough.veil {
            rough.veiled.points().for_each(|(row, col)| shown[row][col] = veil.over(expected[row][col]));
        }
        let seen = fit.with_limbs_moved_back(&shown, &(reference.counted - rough.core()).weights());
        let mut errors = errors(&shown, &seen);
        let mut hidden = disagreeing(reference, &shown, &seen, 1.0);
        if let Some(veil) = rough.veil {
            hidden = hidden | (rough.veiled & disagreeing(reference, &shown, &seen, scale_under(veil)));
            rough.veiled.points().for_each(|(row, col)| errors[row][col] = errors[row][col] / veil.gain);
        }
        let off = hidden;
        let hidden = Some((off & own).solid()).filter(|hidden| hidden.count() > SPECKS).unwrap_or_default();
        // A cover's thin parts and its blurred edge are no part of the tile either.
        let fringe = off & (hidden.grown().grown().grown() | reference.ground);
        let veiled = rough.veiled - hidden;
        let veil_edge = veiled.grown() & (reference.counted - veiled).grown();
        let is_grey = rough.veil.is_some_and(|veil| veil.chroma() <= GREY_VEIL);
        let in_question = if is_grey { hidden } else { hidden | (veiled & plain) };
        let is_another_pose =
            Rule::Poses.holds() && veiled == Mask::NONE && is_another_pose(&expected, &fit.seen, hidden);
        let colours = hidden.points().map(|(row, col)| fit.seen[row][col]);
        Agreement {
            hidden,
            veiled,
            visible: reference.counted - (hidden | fringe).grown() - veil_edge,
            veil_is_grey: is_grey,
            recoloured: Rule::Recoloured.holds()
                && !is_another_pose
                && is_recoloured(reference, &expected, &seen, in_question),
            is_another_pose,
            cover_colour: colours.sum::<Colour>() / hidden.count().max(1) as f32,
            errors,
        }
    }

    pub fn leave_out_veiled(&mut self) {
        self.visible = self.visible - self.veiled.grown();
        (self.hidden, self.veiled) = (self.cover(), Mask::NONE);
    }

    /// Everything that lies on the tile.
    pub fn cover(&self) -> Mask {
        self.hidden | self.veiled
    }

    /// How far the visible points differ.
    pub fn visible_difference(&self, fit: &Fit) -> f32 {
        let expected = fit.expected();
        let mut seen = expected;
        self.visible.points().for_each(|(row, col)| seen[row][col] += self.errors[row][col]);
        difference(&expected, &seen, &self.visible.weights())
    }
}

/// A first account, quick enough to try for every template in play.
pub struct Rough {
    veil: Option<Veil>,
    veiled: Mask,
    hidden: Mask,
}

impl Rough {
    pub fn of(fit: &Fit, expected: &Grid<Colour>) -> Rough {
        let (reference, seen) = (fit.reference, &*fit.seen);
        let plain = disagreeing(reference, expected, seen, 1.0);
        let unveiled = Rough { veil: None, veiled: Mask::NONE, hidden: plain };
        let covered = plain.solid();
        if covered.count() < SMALLEST_VEIL || !Rule::Veils.holds() {
            return unveiled;
        }
        // A veil of a tile's own colour changes little there, so points near the cover count too.
        let near = covered.grown() & reference.counted;
        let blocks = BLOCKS.iter().filter(|block| block.share_in(covered) >= 0.4).map(|&block| block & near);
        let fitting = |veil: Veil, part: Mask| {
            let scale = scale_under(veil);
            let fits = |&(row, col): &(usize, usize)| {
                !disagrees(
                    seen[row][col] - veil.over(expected[row][col]),
                    reference.steepness[row][col],
                    scale,
                )
            };
            Mask::from_points(part.points().filter(fits))
        };
        // The ground fits a veil of any gain, so only the sprite can speak for one.
        let tried = (covered - reference.ground) & Mask::CHEQUERED;
        let proposals = blocks.chain([covered]).filter_map(|part| Veil::fitted(expected, seen, part));
        let Some(first) = proposals.max_by_key(|&veil| fitting(veil, tried).count()) else { return unveiled };
        let refitted = Veil::fitted(expected, seen, fitting(first, near));
        let Some(veil) = refitted.filter(|veil| veil.correlation >= VEIL_CORRELATION) else {
            return unveiled;
        };
        let through = fitting(veil, reference.counted);
        let needed = (through & plain).solid();
        if needed.count() < SMALLEST_VEIL {
            return unveiled;
        }
        let veiled = needed.grown().grown() & through;
        Rough { veil: Some(veil), veiled, hidden: plain - veiled }
    }

    /// The share of what identifies the tile that agrees.
    pub fn support(&self, reference: &Reference) -> f32 {
        reference.detail_in(reference.counted - self.hidden.solid().grown())
    }

    /// The points to slide by. They must all be in one light.
    pub fn usable(&self, reference: &Reference) -> Mask {
        let free = reference.counted - self.core();
        let veiled = self.veiled.grown().grown().shrunk();
        let (through, clear) = (free & veiled, free - veiled.grown());
        if reference.detail_in(through) > reference.detail_in(clear) { through } else { clear }
    }

    /// What is hidden and too thick to be an edge out of place.
    fn core(&self) -> Mask {
        self.hidden.shrunk().grown().grown()
    }
}

static BLOCKS: std::sync::LazyLock<Vec<Mask>> = std::sync::LazyLock::new(|| {
    let spans = || (0..=GRID - BLOCK.0).step_by(BLOCK.1).map(|start| start..start + BLOCK.0);
    let pairs = spans().flat_map(|rows| spans().map(move |cols| (rows.clone(), cols)));
    pairs.map(|(rows, cols)| Mask::of(|row, col| rows.contains(&row) && cols.contains(&col))).collect()
});

fn scale_under(veil: Veil) -> f32 {
    veil.gain.max(VEILED_TOLERANCE)
}

/// Whether a point of this steepness is off by more than it may be, with the tolerance scaled.
#[inline(always)]
pub fn disagrees(error: Colour, steepness: [f32; 2], scale: f32) -> bool {
    let allowed = |part: usize| {
        (TOLERANCE[part] * TOLERANCE[part] + EDGE_TOLERANCE[part] * EDGE_TOLERANCE[part] * steepness[part])
            * scale
            * scale
    };
    let (energy, grey) = (error.energy(), error.total());
    energy > allowed(0) || energy - grey * grey / 3.0 > allowed(1)
}

fn disagreeing(reference: &Reference, expected: &Grid<Colour>, seen: &Grid<Colour>, scale: f32) -> Mask {
    let off = |row: usize, col: usize| {
        disagrees(seen[row][col] - expected[row][col], reference.steepness[row][col], scale)
    };
    reference.counted & Mask::of(off)
}

fn errors(expected: &Grid<Colour>, seen: &Grid<Colour>) -> Box<Grid<Colour>> {
    let mut errors = Box::new(*seen);
    let pairs = errors.as_flattened_mut().iter_mut().zip(expected.as_flattened());
    pairs.for_each(|(error, &expected)| *error = *error - expected);
    errors
}

/// A nod moves colours about. A hat brings new ones, or takes some away.
fn is_another_pose(expected: &Grid<Colour>, seen: &Grid<Colour>, part: Mask) -> bool {
    let (share, levels, reach) = POSE;
    let around = |at: usize| at.saturating_sub(reach)..(at + reach + 1).min(GRID);
    let has_colours_of = |one: &Grid<Colour>, other: &Grid<Colour>| {
        let is_nearby = |&(row, col): &(usize, usize)| {
            one[around(row)]
                .iter()
                .flat_map(|line| &line[around(col)])
                .any(|colour| colour.is_near(other[row][col], levels))
        };
        part.points().filter(is_nearby).count() as f32 >= share * part.count() as f32
    };
    (1..=POSE_POINTS).contains(&part.count())
        && has_colours_of(expected, seen)
        && has_colours_of(seen, expected)
}

/// A cover brings its own lines and takes no notice of the sprite's outline. A recolouring does neither.
fn is_recoloured(reference: &Reference, expected: &Grid<Colour>, seen: &Grid<Colour>, part: Mask) -> bool {
    if part.count() <= SPECKS || 1.0 - part.share_in(reference.ground) < ON_SPRITE {
        return false;
    }
    let [mut error, mut tint_error, mut ours, mut theirs, mut both] = [0f32; 5];
    for (row, col) in part.points() {
        let off = seen[row][col] - expected[row][col];
        error += off.energy();
        // Grey laid over a colour weakens its tint, and brings no other.
        let (own, shown) = (expected[row][col].tint(), seen[row][col].tint());
        tint_error += (shown - own * (shown.dot(own) / own.energy().max(1.0)).clamp(0.0, 1.0)).energy();
        for (next_row, next_col) in [(row, col + 1), (row + 1, col)] {
            if next_row < GRID && next_col < GRID && part.has(next_row, next_col) {
                let step = |grid: &Grid<Colour>| (grid[next_row][next_col] - grid[row][col]).total();
                let (our, their) = (step(expected), step(seen));
                (ours, theirs, both) = (ours + our * our, theirs + their * their, both + our * their);
            }
        }
    }
    tint_error >= IN_TINT * error && both >= SAME_LINES * (ours * theirs).sqrt()
}
