//! What the nets are told about a game and a board. Changing any of it calls for `bench fit`.

use std::hint::black_box;

use super::net::{Context, INPUTS, Inputs};
use crate::game::{MAX_FAMILIES, Scoring};
use crate::solver::packed::{Bits, Engine, MERGING_TIERS, Queue, State};

/// More steps left than this make no difference to what a board is worth.
pub(super) const HORIZON: u32 = 40;
/// The cells of the usual board, to which counts are scaled.
const USUAL_AREA: f32 = 36.0;
/// How many of the coming drops are looked at.
const LOOKAHEAD: usize = 4;

pub(super) struct Features {
    pub board: Inputs,
    families: [Inputs; MAX_FAMILIES],
    /// The families' inputs before scaling.
    counts: [[u32; INPUTS]; MAX_FAMILIES],
    in_play: usize,
}

impl Features {
    pub const BLANK: Features = Features {
        board: [0.0; INPUTS],
        families: [[0.0; INPUTS]; MAX_FAMILIES],
        counts: [[0; INPUTS]; MAX_FAMILIES],
        in_play: 0,
    };

    #[inline(always)]
    pub fn families(&self) -> &[Inputs] {
        &self.families[..self.in_play]
    }
}

/// A family's greens, blues and purples, capped: all that the quick value knows of it.
#[derive(Clone, Copy)]
pub(super) struct TierCounts([u32; 3]);

impl TierCounts {
    const CAPS: [u32; 3] = [5, 4, 3];
    pub const KINDS: usize = 6 * 5 * 4;

    #[inline(always)]
    pub fn of<B: Bits>(family: B, tiers: &[B; 5]) -> TierCounts {
        let count = |index: usize| (family & tiers[index + 1]).count().min(Self::CAPS[index]);
        TierCounts([count(0), count(1), count(2)])
    }

    /// In the order of [`TierCounts::index`].
    pub fn all() -> impl Iterator<Item = TierCounts> {
        let [greens, blues, purples] = Self::CAPS;
        (0..=greens).flat_map(move |g| {
            (0..=blues).flat_map(move |b| (0..=purples).map(move |p| TierCounts([g, b, p])))
        })
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        let [greens, blues, purples] = self.0;
        ((greens * (Self::CAPS[1] + 1) + blues) * (Self::CAPS[2] + 1) + purples) as usize
    }

    /// `share` is the family's share of the drops.
    pub fn inputs(self, share: f32) -> Inputs {
        let mut inputs = [0.0; INPUTS];
        for (tier, &count) in self.0.iter().enumerate() {
            inputs[tier * 5..][..count as usize].fill(1.0);
        }
        let [greens, blues, purples] = self.0;
        inputs[15] = (greens + 3 * blues + 9 * purples) as f32 / 27.0;
        inputs[16] = 4.0 * share;
        inputs
    }
}

/// Describes the boards of one game.
pub(super) struct FeatureExtractor<'a, B> {
    pub engine: &'a Engine<B>,
    /// Each family's share of the drops.
    pub shares: [f32; MAX_FAMILIES],
    /// The top slot of each column.
    top: B,
    upper: B,
    lower: B,
    /// The slots in the middle of at most one line of three, where a tile is hard to use.
    rim: B,
    /// The slots in the middle of none.
    corners: B,
    /// What each count is multiplied by.
    board_units: Inputs,
    family_units: [Inputs; MAX_FAMILIES],
}

impl<'a, B: Bits> FeatureExtractor<'a, B> {
    pub fn new(engine: &'a Engine<B>, shares: [f32; MAX_FAMILIES]) -> Self {
        let (slots, rows) = (engine.slots, &engine.rows);
        let union = |rows: &[B]| rows.iter().fold(B::NONE, |all, &row| all | row);
        let (mut top, mut covered) = (B::NONE, B::NONE);
        for &row in rows.iter().rev() {
            top |= row & !covered;
            covered = (covered | row) >> 1;
        }
        let (mut once, mut twice) = (B::NONE, B::NONE);
        for step in engine.axes {
            let middles = slots << step & slots >> step;
            twice |= once & middles;
            once |= middles;
        }
        let third = rows.len() / 3;
        // Counts that grow with the board, which are those with small units, are scaled to the usual one.
        let per_area = USUAL_AREA / (slots.count() as f32).max(USUAL_AREA);
        let fitted = |units: Inputs| units.map(|unit| if unit < 0.3 { unit * per_area } else { unit });
        let with_share = |share: f32| {
            let mut units = fitted(FAMILY_UNITS);
            units[INPUTS - 1] = 4.0 * share;
            units
        };
        FeatureExtractor {
            engine,
            shares,
            top,
            upper: union(&rows[rows.len() - third..]),
            lower: union(&rows[..third]),
            rim: slots & !twice,
            corners: slots & !once,
            board_units: fitted(BOARD_UNITS),
            family_units: shares.map(with_share),
        }
    }

    pub fn context(&self, steps: u32) -> Context {
        let (rules, slots) = (&self.engine.rules, self.engine.slots);
        let nearing = |horizon: u32| horizon.saturating_sub(steps) as f32 / (horizon - 1) as f32;
        let lines: u32 =
            self.engine.axes.iter().map(|&step| (slots & slots << step & slots >> step).count()).sum();
        // The chance that two drops are alike.
        let likeness: f32 = self.shares.iter().map(|share| share * share).sum();
        [
            1.0,
            nearing(2),
            nearing(3),
            nearing(5),
            nearing(8),
            nearing(13),
            nearing(22),
            nearing(HORIZON),
            6.0 * (likeness.min(0.6) - 0.28),
            (self.engine.families.len() as f32 - 4.0) / 2.0,
            (slots.count() as f32).sqrt() - 5.7,
            (lines as f32).sqrt() / 2.0 - 3.8,
            f32::from(rules.scoring == Scoring::Excess),
            f32::from(!rules.drag),
            (self.engine.size.rows() as f32 - self.engine.size.cols() as f32) / 3.0,
            (1.0 / likeness.max(0.1) - 3.6) / 1.5,
        ]
    }

    /// `queue` is given only where the drops are known.
    #[inline(always)]
    pub fn extract(&self, state: &State<B>, queue: Option<&Queue>, features: &mut Features) {
        let engine = self.engine;
        let (open, tiers) = (engine.movable(state), engine.tiers(state));
        let mut white_targets = B::NONE;
        let mut misplaced = B::NONE;
        let mut all_targets = B::NONE;

        features.in_play = engine.families.len();
        for (number, counts) in features.counts[..features.in_play].iter_mut().enumerate() {
            let family = state.family(number);
            let mut tiles = [B::NONE; MERGING_TIERS];
            let mut targets = [B::NONE; MERGING_TIERS];
            let mut beside = [B::NONE; MERGING_TIERS];
            for tier in 0..MERGING_TIERS {
                tiles[tier] = family & tiers[tier];
                targets[tier] = engine.completing(tiles[tier], open);
            }
            for step in engine.axes {
                for tier in 0..MERGING_TIERS {
                    beside[tier] |= tiles[tier] << step | tiles[tier] >> step;
                }
            }

            for tier in 0..MERGING_TIERS {
                counts[tier] = tiles[tier].count();
                counts[4 + tier] = targets[tier].count();
            }
            for tier in 1..MERGING_TIERS {
                let (count, paired) = (counts[tier], targets[tier].any());
                let below = targets[tier - 1] & B::all_if(counts[tier - 1] >= 3);
                counts[7 + tier] = u32::from(count >= 2);
                counts[10 + tier] = u32::from(count >= 3);
                counts[13 + tier] = u32::from(paired);
                counts[16 + tier] = u32::from(paired & (count >= 3));
                // A merge of the tier below that would land where it completes this one, or beside one.
                counts[19 + tier] = u32::from((below & targets[tier]).any());
                counts[22 + tier] = u32::from((below & beside[tier]).any());
                all_targets |= targets[tier] & B::all_if(count >= 3);
                misplaced |= tiles[tier] & !beside[tier];
            }
            counts[26] = (tiles[0] & beside[0]).count();
            counts[27] = (tiles[0] & self.upper).count();
            counts[28] = (targets[0] & self.top).count();
            counts[29] = (targets[1] & (tiles[0] | beside[0] & tiers[0])).count();
            counts[30] = queue
                .map_or(0, |queue| queue.whites_of(number, state.next_drop, LOOKAHEAD as u32).count_ones());
            white_targets |= targets[0];
        }

        let (whites, others) = (tiers[0], engine.slots & !tiers[0]);
        let mut counts = [0; INPUTS];
        for tier in 1..5 {
            counts[tier - 1] = tiers[tier].count();
            counts[3 + tier] = (tiers[tier] & self.upper).count();
            counts[7 + tier] = (tiers[tier] & self.lower).count();
            counts[11 + tier] = (tiers[tier] & self.rim).count();
        }
        for (axis, step) in engine.axes.into_iter().enumerate() {
            counts[16 + axis.min(2)] += (whites & whites << step & whites >> step).count();
        }
        counts[19] = (others & self.top).count();
        counts[20] = (others & self.corners).count();
        counts[21] = (others >> 1 & whites).count();
        counts[22] = (white_targets & whites).count();
        counts[23] = (white_targets & others).count();
        counts[24] = (white_targets & self.lower).count();
        counts[25] = (all_targets & white_targets).count();
        counts[26] = all_targets.count();
        counts[27] = misplaced.count();
        counts[28] = (engine.slots & !open).count();
        if let Some(queue) = queue {
            let repeats = queue.repeats(state.next_drop);
            counts[29] = repeats & 1;
            counts[30] = repeats >> 1 & 1;
            counts[31] = (repeats & 0b11100).count_ones();
        }
        scale(&black_box(counts), &self.board_units, &mut features.board);
        for number in 0..features.in_play {
            features.counts[number][INPUTS - 1] = 1;
            scale(&features.counts[number], &self.family_units[number], &mut features.families[number]);
        }
    }
}

#[inline(always)]
fn scale(counts: &[u32; INPUTS], units: &Inputs, inputs: &mut Inputs) {
    for index in 0..INPUTS {
        inputs[index] = counts[index] as i32 as f32 * units[index];
    }
}

#[rustfmt::skip]
const FAMILY_UNITS: Inputs = [
    0.15, 0.4, 0.5, 0.7,  0.15, 0.3, 0.4, 0.4,
    1.0, 1.0, 1.0,  1.0, 1.0, 1.0,  1.0, 1.0, 1.0,  1.0, 1.0, 1.0,  1.0, 1.0, 1.0,  1.0, 1.0, 1.0,
    0.15, 0.25, 0.29, 0.5, 0.5, 0.0,
];

#[rustfmt::skip]
const BOARD_UNITS: Inputs = [
    0.15, 0.2, 0.4, 1.0,  0.29, 0.4, 0.5, 1.0,  0.29, 0.4, 0.5, 1.0,  0.25, 0.29, 0.5, 1.0,
    0.15, 0.15, 0.15,  0.29, 0.4, 0.2,  0.15, 0.2, 0.25,  0.4, 0.29, 0.2, 0.25,  1.0, 1.0, 0.5,
];
