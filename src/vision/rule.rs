//! The rules of the matcher and of the finder that `zhaohe bench rules` leaves out, one at a time, to measure them.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::lang::{Text, text};

/// A bit for the rule that is left out. It is global, so that no function carries it for one benchmark's sake.
static LEFT_OUT: AtomicU64 = AtomicU64::new(0);

macro_rules! rules {
    ($($rule:ident $en:literal $zh:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule { $($rule,)+ }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$rule,)+];

            pub fn name(self) -> Text {
                match self { $(Rule::$rule => text!($en, $zh),)+ }
            }
        }
    };
}

// The matcher's, and from `PlayedGrid` on the finder's.
rules! {
    Limbs "limbs that have moved" "肢体的移动",
    Shimmer "one tile's shimmer" "单个棋子的明暗变化",
    Lines "the difference in lines" "线条的差异",
    Veils "veils" "半透明遮挡",
    Poses "other poses" "其他姿势",
    Recoloured "a recoloured sprite is another kind" "换色的角色是另一种棋子",
    Hats "a hat in two cells is another kind" "两格中相同的帽子是另一种棋子",
    Elimination "naming a card by its lines" "按线条识别卡片",
    OwnCard "a covered card must show its colour" "被遮挡的卡片须露出底色",
    OwnLines "a covered card must show its lines" "被遮挡的卡片须露出线条",
    WithinCard "more support where the edge is clear" "边缘无遮挡时要求更多依据",
    GemSupport "more support for a gem" "宝石要求更多依据",
    SlidAgain "sliding again under a cover" "遮挡下再次对齐",
    SupportLead "a clear lead in support" "依据明显领先",
    TellingPoints "the points that tell rivals apart" "区分相似模板的点",
    PlayedGrid "the larger of two grids" "两个网格中较大的一个",
    ForeignLines "rows of portraits" "头像行",
    Frames "a frame is no row" "边框不是一行",
    CoveredLine "a covered row is no portraits" "被遮挡的行不是头像",
    Twins "the pitch by twins" "按相同棋子校准间距",
    SharpLines "only sharp lines align cards" "只用清晰的线条对齐卡片",
    Phases "trying a cell's middle as its border" "把格子中线当作边界再试",
    Crossing "few edges cross a border" "很少有边缘穿过边界",
    Straddling "strength by edges that cross" "按穿过边界的边缘加权",
    StoneTwins "twins outside must be shaped like tiles" "外侧的相同图案须像棋子",
    SteadyOutline "steady edges count most" "稳定的边缘权重最大",
}

impl Rule {
    pub fn is_the_finders(self) -> bool {
        self >= Rule::PlayedGrid
    }

    pub(super) fn holds(self) -> bool {
        LEFT_OUT.load(Ordering::Relaxed) >> self as u8 & 1 == 0
    }

    pub(super) fn weight(self, weight: f32) -> f32 {
        if self.holds() { weight } else { 0.0 }
    }

    /// Does `work` with this rule left out, on every thread.
    pub fn without<T>(self, work: impl FnOnce() -> T) -> T {
        LEFT_OUT.fetch_or(1 << self as u8, Ordering::Relaxed);
        let result = work();
        LEFT_OUT.fetch_and(!(1 << self as u8), Ordering::Relaxed);
        result
    }
}
