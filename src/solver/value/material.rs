//! What tiles are worth by the rules alone. The nets only correct this, so it carries any point table.

use crate::game::{Preset, Rules, Tier};

/// The share of what a tile could become that it usually does become.
const REALISED: f32 = 0.6;
/// Over this many last steps, there is less and less time to merge.
const FADING_STEPS: u32 = 9;
/// Just under 1, so that a tile with nothing to wait for is dragged rather than kept.
const UNDRAGGED: f32 = 0.99;

/// What a tile of each tier earns if it is merged as far as pays, as one of three each time.
fn potential(rules: &Rules) -> [f32; 5] {
    let mut potential = [0.0; 5];
    for tier in Tier::ALL.into_iter().rev() {
        let merged =
            tier.next().map(|next| (rules.region_points(tier, 3) as f32 + potential[next.index()]) / 3.0);
        let dragged = if rules.drag { rules.points_of(tier) as f32 } else { 0.0 };
        potential[tier.index()] = merged.unwrap_or(0.0).max(dragged);
    }
    potential
}

/// What a tile of each tier is worth with `steps` left, beyond the white that would take its place.
pub(super) fn worth(rules: &Rules, steps: u32) -> [f32; 5] {
    let potential = potential(rules);
    let time = steps.min(FADING_STEPS) as f32 / FADING_STEPS as f32;
    Tier::ALL.map(|tier| {
        let free = steps > 0 && rules.drag && rules.drag_is_free(tier);
        let cash = if free { UNDRAGGED * rules.points_of(tier) as f32 } else { 0.0 };
        cash + time * (REALISED * (potential[tier.index()] - potential[0]) - cash).max(0.0)
    })
}

/// How these points compare with the presets', on which the nets were fitted.
pub(super) fn scale(rules: &Rules) -> f32 {
    let usual = Rules { points: Preset::King.rules().points, ..*rules };
    potential(rules)[0] / potential(&usual)[0]
}
