//! The default strategy's switches. Only the benchmarks turn them.

use super::value::{Model, ValueLevel};

#[derive(Clone, Copy)]
pub(crate) struct Techniques<'a> {
    pub model: &'a Model,
    pub value_level: ValueLevel,
    /// How many children get the full value for each state kept. The rest get only the quick one.
    pub shortlist: usize,
    /// Whether to search when and in which order to make free drags.
    pub drag_order: bool,
    /// With hidden drops, whether the best moves are also judged by their best replies.
    pub replies: bool,
    /// Whether to do without special instructions.
    pub portable: bool,
}

impl Default for Techniques<'_> {
    fn default() -> Self {
        Techniques {
            model: Model::builtin(),
            value_level: ValueLevel::Layout,
            shortlist: 6,
            drag_order: true,
            replies: true,
            portable: false,
        }
    }
}
