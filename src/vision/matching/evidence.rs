//! How like each template a cell is, and the name that this comes to.

use super::agreement::{Agreement, disagrees};
use super::difference::SAME;
use super::fit::{Fit, VARIED};
use super::grid::Mask;
use super::lines::Lines;
use super::reference::{Backing, Reference};
use crate::game::Cell;
use crate::vision::colour::Colour;
use crate::vision::patch::Pose;
use crate::vision::rule::Rule;
use crate::vision::tuning::support::*;

/// How one template fits one cell.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// The template's place in the list that was given.
    pub template: usize,
    pub name: Cell,
    /// Over the whole cell if that is at most [`SAME`], and else over what is visible.
    pub difference: f32,
    pub pose: Pose,
    /// The share of the template's detail that the cell shows.
    pub support: f32,
    /// The points that disagree, and those that agree only through a veil.
    pub hidden: Mask,
    pub veiled: Mask,
    /// Whether the cell would pass for this template, were there no other.
    pub accepted: bool,
    /// Whether some of the template is plainly there, be it too little to name the cell by.
    pub is_glimpsed: bool,
    /// Whether what disagrees is the sprite's own parts, moved.
    pub is_another_pose: bool,
    /// Whether what disagrees comes in over the bare edge of the card.
    pub(super) is_from_outside: bool,
    /// Whether it is the sprite itself, in other colours.
    pub(super) is_recoloured: bool,
    pub(super) backing: Backing,
    pub(super) cover_colour: Colour,
}

impl Match {
    pub fn cover(&self) -> Mask {
        self.hidden | self.veiled
    }

    /// Whether the cell shows this template and nothing else.
    pub fn is_clear(&self) -> bool {
        self.accepted && self.cover() == Mask::NONE
    }
}

/// The templates that come near one cell, the best first.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    pub(super) all: Vec<Match>,
    /// The one that names the cell.
    pub(super) winner: Option<usize>,
}

impl Matches {
    /// Every template that was tried, accepted or not.
    pub fn tried(&self) -> &[Match] {
        &self.all
    }

    /// The templates that this cell would pass for.
    pub fn claims(&self) -> impl Iterator<Item = &Match> {
        self.all.iter().filter(|found| found.accepted)
    }

    /// The match that names the cell, if there is no doubt.
    pub fn certain(&self) -> Option<&Match> {
        self.all.get(self.winner?)
    }

    pub fn name(&self) -> Cell {
        self.certain().map_or(Cell::Unknown, |best| best.name)
    }

    /// From 1 for an exact match down to 0.5 at the limit; below that for a cell with no name.
    pub fn confidence(&self) -> f32 {
        let closeness = |difference: f32| (1.0 - difference / (2.0 * SAME)).max(0.0);
        match self.certain() {
            Some(best) => 0.5 + (closeness(best.difference) - 0.5).max(0.0) * best.support,
            None => self.difference().map_or(0.0, closeness).min(0.49),
        }
    }

    /// From the best template.
    pub fn difference(&self) -> Option<f32> {
        self.all.first().map(|best| best.difference)
    }

    pub(super) fn among(mut trials: Vec<Trial>) -> Matches {
        let rank = |trial: &Trial| {
            let found = &trial.found;
            (!found.accepted, !found.is_clear(), found.difference / SAME - 2.0 * found.support)
        };
        trials.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        let wins = |trial: &Trial| {
            let mut rivals = trials.iter().filter(|rival| rival.found.name != trial.found.name);
            trial.found.accepted && rivals.all(|rival| trial.beats(rival))
        };
        let winner = trials.iter().position(wins);
        Matches { all: trials.into_iter().map(|trial| trial.found).collect(), winner }
    }
}

/// A match, with what is needed to weigh it against another.
pub struct Trial<'a> {
    pub found: Match,
    reference: &'a Reference,
    /// Over the whole cell.
    whole_difference: f32,
    /// `None` where the template is too far off to be looked into.
    agreement: Option<Agreement>,
}

impl<'a> Trial<'a> {
    /// A template that is only known to differ by so much.
    pub fn distant((template, name): (usize, Cell), fit: &Fit<'a>, difference: f32) -> Trial<'a> {
        let found = Match {
            template,
            name,
            difference,
            pose: fit.pose,
            support: 0.0,
            hidden: Mask::ALL,
            veiled: Mask::NONE,
            accepted: false,
            is_glimpsed: false,
            is_another_pose: false,
            is_recoloured: false,
            is_from_outside: false,
            backing: fit.reference.backing,
            cover_colour: Colour::BLACK,
        };
        Trial { found, reference: fit.reference, whole_difference: difference, agreement: None }
    }

    /// Looks at each point. `known` is what is known to lie on this part of the screen.
    pub fn close(self, fit: &Fit, known: Mask) -> Trial<'a> {
        let (mut agreement, reference) = (Agreement::of(fit, self.whole_difference <= SAME), self.reference);
        let support =
            |agreement: &Agreement| reference.detail_in(reference.counted - agreement.hidden.grown());
        let allowed = |support: f32| {
            VISIBLE_SAME.0 + (VISIBLE_SAME.1 - VISIBLE_SAME.0) * (2.0 * support - 1.0).max(0.0)
        };
        let mut difference = self.whole_difference;
        if difference > SAME {
            difference = agreement.visible_difference(fit).max(VARIED);
            // What shows through a thick veil may be too noisy to count, and the rest be enough.
            if difference > allowed(support(&agreement)) && agreement.veiled != Mask::NONE {
                agreement.leave_out_veiled();
                difference = agreement.visible_difference(fit).max(VARIED);
            }
        }
        let (Agreement { hidden, veiled, recoloured, cover_colour, .. }, support) =
            (&agreement, support(&agreement));
        let (hidden, veiled, recoloured, cover_colour) = (*hidden, *veiled, *recoloured, *cover_colour);
        let mut found = Match {
            difference,
            support,
            hidden,
            veiled,
            cover_colour,
            accepted: true,
            is_another_pose: agreement.is_another_pose,
            is_recoloured: recoloured,
            is_from_outside: ((reference.ground - reference.counted.shrunk()) & hidden).count()
                >= AT_THE_EDGE,
            is_glimpsed: true,
            ..self.found
        };
        if self.whole_difference > SAME {
            let (to_glimpse, to_accept) = least_support(reference, hidden, known);
            // Two round heads agree at many points by their colours alone, but not in the directions of their lines.
            let shows_its_lines = || {
                let is_asked =
                    Rule::OwnLines.holds() && reference.backing == Backing::Card && support < LINES_ASKED.0;
                !is_asked || Lines::of(fit.patch).shown_at(reference, fit.pose, 1) >= LINES_ASKED.1 * support
            };
            let fits = difference <= allowed(support) && support >= to_glimpse && shows_its_lines();
            let is_its_card = !Rule::OwnCard.holds() || shows_its_card(reference, &agreement);
            found.accepted = fits && is_its_card && support >= to_accept;
            // No other tier has the very same sprite.
            found.is_glimpsed = fits && (is_its_card || support >= WHOLE_SPRITE);
            found.support *= f32::from(difference <= BY_CHANCE);
        }
        // Among gems, a shade that leaves the whole near enough is the level's and not the kind's.
        let may_be_shading = reference.backing == Backing::Board && self.whole_difference <= SAME;
        found.accepted &= !recoloured || may_be_shading;
        found.is_glimpsed &= !recoloured;
        Trial { found, agreement: Some(agreement), ..self }
    }

    fn beats(&self, rival: &Trial) -> bool {
        let lead = self.found.support - rival.found.support;
        if Rule::SupportLead.holds()
            && lead >= SUPPORT_LEAD
            && (!rival.found.accepted || self.found.support >= 2.0 * rival.found.support)
        {
            return true;
        }
        match (&self.agreement, &rival.agreement) {
            (Some(ours), Some(theirs))
                if Rule::TellingPoints.holds() && rival.found.support >= RIVAL_SUPPORT =>
            {
                let (won, lost) = self.telling_points(ours, theirs, rival.reference);
                won >= TELLING.0 && lost as f32 <= TELLING.1 * won as f32
            }
            _ => true,
        }
    }

    /// Of the points at which two templates differ, how many side with this one and how many with the
    /// other. A hat is a small part of a tile, but all of what sets it apart.
    fn telling_points(&self, ours: &Agreement, theirs: &Agreement, other: &Reference) -> (usize, usize) {
        let (mut won, mut lost) = (0, 0);
        for (row, col) in ((self.reference.counted & other.counted) - (ours.hidden & theirs.hidden)).points()
        {
            let (our, their) = (ours.errors[row][col], theirs.errors[row][col]);
            let steepness = [0, 1]
                .map(|part| self.reference.steepness[row][col][part].min(other.steepness[row][col][part]));
            // A veil that only one of them needs is a point against it.
            let plain = |side: &Agreement| !side.cover().has(row, col);
            if disagrees(our - their, steepness, TELLING_TOLERANCE) {
                won += usize::from(!ours.hidden.has(row, col) && 2.0 * our.energy() < their.energy());
                lost += usize::from(!theirs.hidden.has(row, col) && 2.0 * their.energy() < our.energy());
            } else if ours.veiled == Mask::NONE || theirs.veiled == Mask::NONE {
                won += usize::from(plain(ours) && theirs.veiled.has(row, col));
                lost += usize::from(plain(theirs) && ours.veiled.has(row, col));
            }
        }
        (won, lost)
    }
}

/// The support from which a template is glimpsed, and from which it is accepted.
fn least_support(reference: &Reference, hidden: Mask, known: Mask) -> (f32, f32) {
    let has_ground = reference.ground.count() >= LEAST_GROUND.1;
    if Rule::GemSupport.holds() && reference.backing == Backing::Board && has_ground {
        (GLIMPSE, LEAST_SUPPORT_OF_GEM)
    } else if hidden.share_in(known.grown().grown()) >= 0.9 {
        (GLIMPSE, LEAST_SUPPORT_BESIDE_KNOWN)
    } else if Rule::WithinCard.holds()
        && has_ground
        && reference.outer_ground().share_in(hidden) < FROM_OUTSIDE
    {
        LEAST_SUPPORT_WITHIN_CARD
    } else {
        (GLIMPSE, LEAST_SUPPORT)
    }
}

fn shows_its_card(reference: &Reference, agreement: &Agreement) -> bool {
    if reference.backing == Backing::Board || reference.ground.count() < LEAST_GROUND.1 {
        return true;
    }
    let shows = |ground: Mask, unseen: Mask| {
        (ground - unseen.grown()).count() as f32 >= LEAST_GROUND.0 * reference.ground.count() as f32
    };
    let visible = reference.detail_in(reference.counted - agreement.hidden);
    // A coloured veil turns one tier's card into another's, so under it the sprite must be all there.
    let may_be_veiled = agreement.veil_is_grey
        || reference.detail_in(reference.counted - agreement.hidden.grown()) >= WHOLE_SPRITE;
    let veil_is_on_sprite =
        may_be_veiled && reference.detail_in(agreement.veiled) >= VEIL_ON_SPRITE * visible;
    shows(reference.ground, agreement.cover())
        || (veil_is_on_sprite && shows(reference.outer_ground(), agreement.hidden))
}
