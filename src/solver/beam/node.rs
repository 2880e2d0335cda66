//! A state in the beam.

use crate::solver::packed::{Action, Bits, State};

#[derive(Clone, Copy)]
pub(super) struct Node<B: Bits> {
    pub state: State<B>,
    pub hash: u64,
    /// What the state is worth beyond its score.
    pub value: f32,
    /// Where the move that led here is in the trail; until it is put there, the move before.
    pub link: u32,
    pub action: Action,
    /// The first move of this pass.
    pub first_move: Action,
    /// How many moves lead here from the root.
    pub moves: u16,
}

impl<B: Bits> Node<B> {
    pub fn total(&self) -> f64 {
        self.state.score as f64 + f64::from(self.value)
    }
}

/// The link of a pass's starting state.
pub(super) const START: u32 = u32::MAX;
