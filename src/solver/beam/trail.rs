//! The moves that lead to the states of a pass.

use crate::solver::packed::Action;

/// Where a move is in the trail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Link(u32);

impl Link {
    /// Before a pass's first move.
    pub const START: Link = Link(u32::MAX);
}

/// Every kept move, with the link of the one before it, which comes earlier in the list.
#[derive(Default)]
pub(super) struct Trail {
    moves: Vec<(Link, Action)>,
    /// How many were left by the last pruning.
    pruned: usize,
}

impl Trail {
    /// Fewer new moves than this are not worth a pruning.
    const SLACK: usize = 1 << 18;

    pub fn clear(&mut self) {
        self.moves.clear();
        self.pruned = 0;
    }

    pub fn push(&mut self, earlier: Link, action: Action) -> Link {
        self.moves.push((earlier, action));
        Link(self.moves.len() as u32 - 1)
    }

    /// The moves up to `link`, in the order of play.
    pub fn moves_to(&self, link: Link) -> Vec<Action> {
        let at = |link: Link| self.moves.get(link.0 as usize).copied();
        let backwards = std::iter::successors(at(link), |&(earlier, _)| at(earlier));
        let mut actions: Vec<Action> = backwards.map(|(_, action)| action).collect();
        actions.reverse();
        actions
    }

    pub fn is_due_for_pruning(&self) -> bool {
        self.moves.len() > 2 * self.pruned + Self::SLACK
    }

    /// Forgets the moves that lead to none of `links`, and renumbers those. A layer's states soon share
    /// their ancestors, so little is left, however long the game.
    pub fn prune(&mut self, mut links: Vec<&mut Link>) {
        let mut renumbered = vec![Link::START; self.moves.len()];
        for link in &links {
            let mut link = **link;
            while let Some(mark) = renumbered.get_mut(link.0 as usize).filter(|mark| **mark == Link::START) {
                (*mark, link) = (link, self.moves[link.0 as usize].0);
            }
        }
        let new = |renumbered: &[Link], link: Link| renumbered.get(link.0 as usize).copied().unwrap_or(link);
        self.pruned = 0;
        for index in 0..self.moves.len() {
            if renumbered[index] != Link::START {
                let (earlier, action) = self.moves[index];
                self.moves[self.pruned] = (new(&renumbered, earlier), action);
                renumbered[index] = Link(self.pruned as u32);
                self.pruned += 1;
            }
        }
        self.moves.truncate(self.pruned);
        links.iter_mut().for_each(|link| **link = new(&renumbered, **link));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_keeps_the_way_to_each_link_and_nothing_else() {
        let (mut trail, mut rng) = (Trail::default(), fastrand::Rng::with_seed(1));
        let mut layer = vec![Link::START];
        for _ in 0..200 {
            let child = |_| trail.push(layer[rng.usize(..layer.len())], Action::drag(rng.u32(..64)));
            layer = (0..10).map(child).collect();
        }
        layer.push(Link::START);
        let ways = |trail: &Trail, layer: &[Link]| -> Vec<_> {
            layer.iter().map(|&link| trail.moves_to(link)).collect()
        };
        let before = ways(&trail, &layer);
        trail.prune(layer.iter_mut().collect());
        assert_eq!(ways(&trail, &layer), before);
        assert!((200..400).contains(&trail.moves.len()), "{} of 2000 are left", trail.moves.len());
    }
}
