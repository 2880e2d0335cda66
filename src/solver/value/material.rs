//! What tiles are worth by the rules alone. The nets only correct this, so it carries any point table.

use crate::game::{Preset, Rules, Tier};

/// The share of what a tile could become that it usually does become. A guess, which the nets correct.
const REALISED: f32 = 0.6;
/// Over this many last steps, there is less and less time to merge. A guess, likewise.
const FADING_STEPS: u32 = 9;
/// Just under 1, so that a tile with nothing to wait for is dragged rather than kept.
const UNDRAGGED: f32 = 0.99;

/// With this many steps left, a tile has an even chance of being merged. On dealt boards 0.5 scores the
/// same, and 6 a twentieth less.
const EVEN_CHANCE_STEPS: f32 = 1.5;
/// A drag that costs a step gives up another move, which is guessed to be worth half as much.
const PAID_DRAG_SHARE: f32 = 0.5;

/// A merge of four earns a bonus but spends a tile, which may be the one that an orange lacks. Which
/// matters more shows only at the end of the game, so a plan is searched for both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) enum BonusPlay {
    Eager,
    Thrifty,
}

impl BonusPlay {
    /// The chance that a tile's bonus goes on to the next tier.
    fn chance_passed_on(self) -> f32 {
        match self {
            // On dealt boards 0.45 scores the same, and 0.8 a twentieth less.
            BonusPlay::Eager => 0.6,
            // Low enough that a bonus on a green or a blue is not worth the tile spent on it.
            BonusPlay::Thrifty => 0.25,
        }
    }
}

/// What a tile of each tier earns if it is merged as far as pays, as one of three each time.
fn potential(rules: &Rules) -> [f32; 5] {
    let mut potential = [0.0; 5];
    for tier in Tier::ALL.into_iter().rev() {
        let merged = tier.next().map(|next| {
            ((rules.counted(3) as u64 * rules.points_of(tier)) as f32 + potential[next.index()]) / 3.0
        });
        let dragged = if rules.drag { rules.points_of(tier) as f32 } else { 0.0 };
        potential[tier.index()] = merged.unwrap_or(0.0).max(dragged);
    }
    potential
}

/// What a tile of each tier is worth with `steps` left, beyond the white that would take its place.
pub(super) fn worth(rules: &Rules, steps: u32) -> [f32; 5] {
    let potential = potential(rules);
    Tier::ALL.map(|tier| {
        let free_points = free_points(rules, tier, steps);
        free_points
            + time_to_merge(steps)
                * (REALISED * (potential[tier.index()] - potential[0]) - free_points).max(0.0)
    })
}

/// The points that a tile of each tier should yield in all: by being merged if there is time, else by a
/// free drag.
pub(super) fn yields(rules: &Rules, steps: u32) -> [f32; 5] {
    let chance_of_merging = steps as f32 / (steps as f32 + EVEN_CHANCE_STEPS);
    let mut yields = [0.0; 5];
    for tier in Tier::ALL.into_iter().rev() {
        let is_free = steps > 0 && rules.drag && rules.drag_is_free(tier);
        let now = if is_free { rules.points_of(tier) as f32 } else { 0.0 };
        let merge = (rules.counted(3) as u64 * rules.points_of(tier)) as f32;
        let merged = tier.next().map_or(0.0, |next| (merge + yields[next.index()]) / 3.0);
        yields[tier.index()] = now + chance_of_merging * (merged - now).max(0.0);
    }
    yields
}

/// What each +1 on a tile of each tier is worth. A merge passes the whole bonus on, so it is worth a
/// share of what it would be a tier up, or what dragging the tile now would pay for it.
pub(super) fn bonus_worth(rules: &Rules, steps: u32, play: BonusPlay) -> [f32; 5] {
    let mut worth = [0.0; 5];
    for tier in Tier::ALL.into_iter().rev() {
        let paid = if steps > 0 && rules.drag { PAID_DRAG_SHARE * rules.points_of(tier) as f32 } else { 0.0 };
        let now = rules.per_bonus.value() as f32 * free_points(rules, tier, steps).max(paid);
        let merged = tier.next().map_or(0.0, |next| play.chance_passed_on() * worth[next.index()]);
        worth[tier.index()] = now + time_to_merge(steps) * (merged - now).max(0.0);
    }
    worth
}

/// From 1 in most of a game to 0 at its end.
fn time_to_merge(steps: u32) -> f32 {
    steps.min(FADING_STEPS) as f32 / FADING_STEPS as f32
}

/// What a tile can be dragged for without spending a step.
fn free_points(rules: &Rules, tier: Tier, steps: u32) -> f32 {
    let is_free = steps > 0 && rules.drag && rules.drag_is_free(tier);
    if is_free { UNDRAGGED * rules.points_of(tier) as f32 } else { 0.0 }
}

/// How these points compare with the presets', on which the nets were fitted.
pub(super) fn scale(rules: &Rules) -> f32 {
    let usual = Rules { points: Preset::King.rules().points, ..*rules };
    potential(rules)[0] / potential(&usual)[0]
}
