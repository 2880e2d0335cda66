//! The default strategy's switches. Only `bench ablation` turns them.

use super::value::{Model, ValueLevel};

#[derive(Clone, Copy)]
pub(crate) struct Techniques<'a> {
    pub model: &'a Model,
    pub value_level: ValueLevel,
    /// How many children get the full value for each state kept. The rest get only the quick one.
    pub shortlist: usize,
    /// Whether a shortlisted child is valued by its own best child.
    pub two_deep: bool,
    /// Whether swaps that match nothing are tried.
    pub set_ups: bool,
    /// Whether drags that cost a step are tried.
    pub paid_drags: bool,
    /// Whether to search when and in which order to make free drags.
    pub drag_order: bool,
    /// Whether states whose high tiles lie alike are limited to a share of the beam.
    pub diversity: bool,
    pub schedule: Schedule,
    /// Whether some time is kept for searching the best plan's tail again.
    pub tails: bool,
    /// With hidden drops, whether the worse half of the moves is dropped after each round.
    pub halving: bool,
    /// With hidden drops, whether the best moves are also judged by their best replies.
    pub replies: bool,
    /// Whether to do without special instructions.
    pub portable: bool,
}

/// How time is shared among a game's steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Schedule {
    Even,
    /// The first ten steps get three times the width.
    WideOpening,
}

impl Default for Techniques<'_> {
    fn default() -> Self {
        Techniques {
            model: Model::builtin(),
            value_level: ValueLevel::Layout,
            shortlist: 4,
            two_deep: false,
            set_ups: true,
            paid_drags: true,
            drag_order: true,
            diversity: true,
            schedule: Schedule::Even,
            tails: true,
            halving: true,
            replies: true,
            portable: false,
        }
    }
}
