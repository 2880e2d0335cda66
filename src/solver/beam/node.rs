//! A state in the beam.

use super::rank::Rank;
use super::trail::Link;
use crate::solver::packed::{Action, Bits, State};

#[derive(Clone, Copy)]
pub(super) struct Node<B: Bits> {
    pub state: State<B>,
    pub hash: u64,
    /// What the state is worth beyond its score.
    pub value: f32,
    /// Where the move that led here is in the trail; until it is put there, the move before.
    pub link: Link,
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

/// The first of the best.
pub(super) fn best<B: Bits>(layer: &[Node<B>]) -> Node<B> {
    *layer.iter().rev().max_by(|a, b| a.total().total_cmp(&b.total())).expect("a layer has a state")
}

/// Leaves the best `width` of `layer`, in their order.
pub(super) fn keep_best<B: Bits>(layer: &mut Vec<Node<B>>, width: usize) {
    if layer.len() <= width {
        return;
    }
    let base = layer[0].state.score;
    let rank = |index: usize, node: &Node<B>| Rank::new(node.state.score, node.value, base, index);
    let mut ranks: Vec<Rank> = layer.iter().enumerate().map(|(index, node)| rank(index, node)).collect();
    let (first_out, mut indices) = (*ranks.select_nth_unstable(width).1, 0..);
    layer.retain(|node| indices.next().is_some_and(|index| rank(index, node) < first_out));
}
