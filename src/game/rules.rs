//! The rules that differ between the game's modes, or that nobody has pinned down.

use super::{Cell, Factor, Tier, Tile, Weights};

/// Declares an enum whose values have names in board files.
macro_rules! named {
    ($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $value:ident = $word:literal,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $name { $($(#[$note])* $value,)+ }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$value,)+];

            pub fn name(self) -> &'static str {
                match self { $($name::$value => $word,)+ }
            }
        }
    };
}

named! {
    /// A mode of the game.
    Preset {
        /// 我是消除王.
        King = "king",
        /// The first game's battles.
        Boss = "boss",
        /// The second game.
        Sequel = "sequel",
    }
}

named! {
    /// Where a merged tile appears when no swapped cell decides it.
    Landing {
        Highest = "highest",
        StackOrder = "stack-order",
    }
}

named! {
    /// What a region of n tiles scores.
    Scoring {
        /// n times a tile's points.
        PerTile = "per-tile",
        /// n − 2 times a tile's points.
        Excess = "excess",
    }
}

named! {
    /// The order in which empty cells take drops.
    Fill {
        /// The left column first, each from the bottom up.
        Columns = "columns",
        /// The bottom row first, each from left to right.
        Rows = "rows",
    }
}

named! {
    /// What stones do when the board falls.
    Stones {
        /// They stay, and tiles fall past them.
        Fixed = "fixed",
        /// They fall as tiles do.
        Falling = "falling",
    }
}

impl Preset {
    pub fn rules(self) -> Rules {
        let king = Rules {
            preset: self,
            landing: Landing::Highest,
            scoring: Scoring::PerTile,
            fill: Fill::Columns,
            stones: Stones::Fixed,
            drag: true,
            points: [10, 40, 160, 640, 4000],
            free_drag_tier: Some(Tier::Purple),
            weights: Weights::EVEN,
            per_bonus: Factor::ZERO,
            refill: true,
        };
        let boss = Rules { scoring: Scoring::Excess, ..king };
        match self {
            Preset::King => king,
            Preset::Boss => boss,
            Preset::Sequel => Rules { landing: Landing::StackOrder, ..boss },
        }
    }

    /// After how many the drops repeat; 0 for never.
    pub fn cycle(self) -> usize {
        match self {
            Preset::King => 12,
            Preset::Boss | Preset::Sequel => 0,
        }
    }

    /// Whether the score only stands in for the army's strength, the mode having no points.
    pub fn score_is_proxy(self) -> bool {
        self != Preset::King
    }
}

/// Every rule, settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    /// The mode that these rules started from.
    pub preset: Preset,
    pub landing: Landing,
    pub scoring: Scoring,
    pub fill: Fill,
    pub stones: Stones,
    pub drag: bool,
    /// A tile's points by tier, each at most [`Rules::MAX_POINTS`].
    pub points: [u32; 5],
    /// The lowest tier whose drag gives the step back.
    pub free_drag_tier: Option<Tier>,
    pub weights: Weights,
    /// The share more that a dragged tile scores for each +1 of its bonus.
    pub per_bonus: Factor,
    /// Whether tiles drop in. If not, the cells that a fall leaves empty become holes.
    pub refill: bool,
}

impl Rules {
    /// Keeps the longest plan's score far inside 64 bits.
    pub const MAX_POINTS: u32 = 1_000_000;

    /// So does this, for a board file whose bonuses run to billions.
    const MAX_POINTS_AT_ONCE: f64 = 1e14;

    /// A tile's points before any weight or bonus.
    pub fn points_of(&self, tier: Tier) -> u64 {
        u64::from(self.points[tier.index()])
    }

    /// How many times a region of `tiles` scores its tile's points.
    pub fn counted(&self, tiles: usize) -> usize {
        match self.scoring {
            Scoring::PerTile => tiles,
            Scoring::Excess => tiles - 2,
        }
    }

    pub fn region_points(&self, tile: Tile, tiles: usize) -> u64 {
        Rules::rounded(self.weighted_points(tile) * self.counted(tiles) as f64)
    }

    pub fn drag_points(&self, tile: Tile, bonus: u32) -> u64 {
        Rules::rounded(self.weighted_points(tile) * (1.0 + self.per_bonus.value() * f64::from(bonus)))
    }

    pub fn weighted_points(&self, tile: Tile) -> f64 {
        self.points_of(tile.tier) as f64 * self.weights.of(tile.family).value()
    }

    /// Each region's and each drag's points are rounded down.
    #[inline(always)]
    pub fn rounded(points: f64) -> u64 {
        points.min(Self::MAX_POINTS_AT_ONCE) as u64
    }

    /// Whether a bonus changes the score.
    pub fn counts_bonuses(&self) -> bool {
        self.per_bonus != Factor::ZERO
    }

    /// Whether points depend on more than a tile's tier.
    pub fn is_weighted(&self) -> bool {
        self.weights != Weights::EVEN || self.counts_bonuses()
    }

    /// Whether `cell` keeps its place when the board falls.
    pub fn stays(&self, cell: Cell) -> bool {
        cell == Cell::Hole || (cell == Cell::Stone && self.stones == Stones::Fixed)
    }

    pub fn drag_is_free(&self, tier: Tier) -> bool {
        self.free_drag_tier.is_some_and(|lowest| tier >= lowest)
    }
}

/// A preset, and the rules that a user set by name on top of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RuleChoice {
    pub preset: Preset,
    /// Whether the game itself is to show its mode. `preset` holds until it does.
    pub is_automatic: bool,
    pub landing: Option<Landing>,
    pub scoring: Option<Scoring>,
    pub fill: Option<Fill>,
    pub stones: Option<Stones>,
    pub drag: Option<bool>,
    pub points: Option<[u32; 5]>,
    pub free_drag_tier: Option<Option<Tier>>,
    pub weights: Option<Weights>,
    pub per_bonus: Option<Factor>,
    pub refill: Option<bool>,
}

impl RuleChoice {
    pub const AUTOMATIC: &str = "auto";

    /// The same rules by name, on `mode`, or on whichever the game shows.
    pub fn in_mode(self, mode: Option<Preset>) -> RuleChoice {
        RuleChoice { preset: mode.unwrap_or(Preset::King), is_automatic: mode.is_none(), ..self }
    }

    pub fn mode_name(&self) -> &'static str {
        if self.is_automatic { RuleChoice::AUTOMATIC } else { self.preset.name() }
    }

    pub fn rules(&self) -> Rules {
        let base = self.preset.rules();
        Rules {
            preset: self.preset,
            landing: self.landing.unwrap_or(base.landing),
            scoring: self.scoring.unwrap_or(base.scoring),
            fill: self.fill.unwrap_or(base.fill),
            stones: self.stones.unwrap_or(base.stones),
            drag: self.drag.unwrap_or(base.drag),
            points: self.points.unwrap_or(base.points),
            free_drag_tier: self.free_drag_tier.unwrap_or(base.free_drag_tier),
            weights: self.weights.unwrap_or(base.weights),
            per_bonus: self.per_bonus.unwrap_or(base.per_bonus),
            refill: self.refill.unwrap_or(base.refill),
        }
    }
}

impl From<Preset> for RuleChoice {
    fn from(preset: Preset) -> RuleChoice {
        RuleChoice {
            preset,
            is_automatic: false,
            landing: None,
            scoring: None,
            fill: None,
            stones: None,
            drag: None,
            points: None,
            free_drag_tier: None,
            weights: None,
            per_bonus: None,
            refill: None,
        }
    }
}

/// The preset, with whatever differs from it set by name.
impl From<Rules> for RuleChoice {
    fn from(rules: Rules) -> RuleChoice {
        fn changed<T: PartialEq>(rule: T, usual: T) -> Option<T> {
            (rule != usual).then_some(rule)
        }
        let usual = rules.preset.rules();
        RuleChoice {
            preset: rules.preset,
            is_automatic: false,
            landing: changed(rules.landing, usual.landing),
            scoring: changed(rules.scoring, usual.scoring),
            fill: changed(rules.fill, usual.fill),
            stones: changed(rules.stones, usual.stones),
            drag: changed(rules.drag, usual.drag),
            points: changed(rules.points, usual.points),
            free_drag_tier: changed(rules.free_drag_tier, usual.free_drag_tier),
            weights: changed(rules.weights, usual.weights),
            per_bonus: changed(rules.per_bonus, usual.per_bonus),
            refill: changed(rules.refill, usual.refill),
        }
    }
}
