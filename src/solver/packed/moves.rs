//! Listing moves.

use super::{Action, Bits, Engine, MERGING_TIERS, State};
use crate::game::{Size, Tier};

const MAX_CELLS: usize = (Size::MAX_SIDE + 1) * Size::MAX_SIDE;

/// Fewer moves than this cost little beside the rest of a layer's work, so they are not sampled.
const MANY_MOVES: usize = 300;
/// For each so many moves, a sample passes over one more of the cells where a white would match.
const MOVES_PER_STRIDE: usize = 500;

/// The cells of `open` where one more tile would make a run with two of `tiles`.
#[inline(always)]
pub(in crate::solver) fn completing<B: Bits>(tiles: B, open: B, axes: &[u32; 4]) -> B {
    let mut cells = B::NONE;
    for &step in axes {
        let (before, after) = (tiles << step, tiles >> step);
        cells |= before & (before << step | after) | after & after >> step;
    }
    cells & open & !tiles
}

impl<B: Bits> Engine<B> {
    /// See [`completing`].
    #[inline(always)]
    pub fn completing(&self, tiles: B, open: B) -> B {
        completing(tiles, open, &self.axes)
    }

    /// The tiles that every run through `cell` would need, and so cannot be the one brought to it.
    #[inline(always)]
    fn needed(&self, tiles: B, cell: u32) -> B {
        let (at, mut needed) = (B::bit(cell), tiles);
        for step in self.axes {
            let (before, after) = (at >> step & tiles, at << step & tiles);
            for (one, other) in
                [(before, before >> step & tiles), (before, after), (after, after << step & tiles)]
            {
                needed &= one | other | B::all_if(!(one.any() & other.any()));
            }
        }
        needed
    }

    /// Appends every swap that makes a run, once each.
    pub fn matching_swaps(&self, state: &State<B>, actions: &mut Vec<Action>) {
        self.swaps_to_targets(state, None, actions);
    }

    /// With a `stride`, one swap for each cell, and for only one in so many of those where just whites match.
    #[inline(always)]
    fn swaps_to_targets(&self, state: &State<B>, stride: Option<u32>, actions: &mut Vec<Action>) {
        self.cpu.run_scalar(
            #[inline(always)]
            |_| {
                let (open, tiers) = (self.movable(state), self.tiers(state));
                // For each cell, the tiles that match if brought to it.
                let mut sources = [B::NONE; MAX_CELLS];
                let mut targets = B::NONE;
                for family in 0..self.families.len() {
                    for &tier in &tiers[..MERGING_TIERS] {
                        let tiles = tier & state.family(family);
                        if tiles.count() < 3 {
                            continue;
                        }
                        let completing = self.completing(tiles, open);
                        targets |= completing;
                        for cell in completing.cells() {
                            sources[cell as usize] |= tiles & !self.needed(tiles, cell);
                        }
                    }
                }
                for target in targets.cells() {
                    if let Some(stride) = stride {
                        let all = sources[target as usize];
                        let higher = all & !tiers[Tier::White.index()];
                        let is_tried = (target + state.next_drop).is_multiple_of(stride);
                        let from = if higher.any() { higher } else { all & B::all_if(is_tried) };
                        let source = from.cells().nth((target % from.count().max(1)) as usize);
                        actions.extend(source.map(|source| Action::swap(source, target)));
                        continue;
                    }
                    for source in sources[target as usize].cells() {
                        sources[source as usize] &= !B::bit(target);
                        actions.push(Action::swap(source, target));
                    }
                }
            },
        );
    }

    /// Appends the swaps that put two of `tiles` side by side, if there are three and no swap matches them.
    #[inline(always)]
    pub fn pairing_swaps(&self, tiles: B, open: B, actions: &mut Vec<Action>) {
        if tiles.count() < 3 || self.completing(tiles, open).any() {
            return;
        }
        for source in tiles.cells() {
            let others = tiles ^ B::bit(source);
            let beside = |all, step| all | others << step | others >> step;
            let targets = self.axes.into_iter().fold(B::NONE, beside) & open & !tiles;
            actions.extend(targets.cells().map(|target| Action::swap(source, target)));
        }
    }

    /// A swap that makes a run of the highest tier that can make one.
    pub fn highest_match(&self, state: &State<B>) -> Option<Action> {
        let (open, tiers) = (self.movable(state), self.tiers(state));
        let of_tier = |&tier: &B| (0..self.families.len()).map(move |family| tier & state.family(family));
        tiers[..MERGING_TIERS].iter().rev().flat_map(of_tier).filter(|tiles| tiles.count() >= 3).find_map(
            |tiles| {
                let swap = |target| {
                    Some(Action::swap((tiles & !self.needed(tiles, target)).cells().next()?, target))
                };
                self.completing(tiles, open).cells().find_map(swap)
            },
        )
    }

    /// A legal move if there is any: the drag of a highest tile that costs a step, else a swap, else
    /// a free drag.
    pub fn any_move(&self, state: &State<B>) -> Option<Action> {
        let (open, free) = (self.movable(state), self.free_tiles(state));
        let paid = self.tiers(state).into_iter().rev().find_map(|tier| (tier & !free).cells().next());
        let first = open.cells().next()?;
        let swap = || (open & state.unlike(first)).cells().next().map(|other| Action::swap(first, other));
        paid.filter(|_| self.rules.drag)
            .map(Action::drag)
            .or_else(swap)
            .or(free.cells().next().map(Action::drag))
    }

    /// Appends every legal swap.
    pub fn all_swaps(&self, state: &State<B>, actions: &mut Vec<Action>) {
        let mut later = self.movable(state);
        for a in later.cells() {
            later ^= B::bit(a);
            actions.extend((later & state.unlike(a)).cells().map(|b| Action::swap(a, b)));
        }
    }

    /// Appends the drags that cost a step.
    pub fn paid_drags(&self, state: &State<B>, actions: &mut Vec<Action>) {
        if self.rules.drag {
            actions.extend((self.movable(state) & !self.free_tiles(state)).cells().map(Action::drag));
        }
    }

    /// Whether any move could ever score: there is a tile to drag, or three of a kind to merge.
    pub fn can_score(&self, state: &State<B>) -> bool {
        let of_tier = |tier: B| (0..self.families.len()).map(move |family| tier & state.family(family));
        let mut kinds = self.tiers(state).into_iter().take(MERGING_TIERS).flat_map(of_tier);
        (self.rules.drag && self.movable(state).any()) || kinds.any(|tiles| tiles.count() >= 3)
    }

    /// Appends the moves that are usually best of those that cost a step: the swaps that match, and the
    /// drags. Only where there is neither does it append the other swaps.
    pub fn likely_moves(&self, state: &State<B>, actions: &mut Vec<Action>) {
        let first = actions.len();
        self.matching_swaps(state, actions);
        if self.rules.drag {
            let whites = self.tiers(state)[Tier::White.index()];
            // Dragging a white pays on a crowded board. Where swaps abound, it only costs time.
            let is_roomy = actions.len() - first > whites.count() as usize;
            let dragged = self.movable(state) & !self.free_tiles(state) & !(whites & B::all_if(is_roomy));
            actions.extend(dragged.cells().map(Action::drag));
        }
        if actions.len() == first && self.can_score(state) {
            self.all_swaps(state, actions);
        }
    }

    /// Appends the likely moves, or a sample of the swaps if they are many.
    pub fn few_moves(&self, state: &State<B>, actions: &mut Vec<Action>) {
        let first = actions.len();
        self.likely_moves(state, actions);
        let all = actions.len();
        if all - first > MANY_MOVES {
            self.swaps_to_targets(state, Some(((all - first) / MOVES_PER_STRIDE).max(1) as u32), actions);
            actions.drain(first..if actions.len() > all { all } else { first });
        }
    }

    /// Appends the drags that give the step back.
    pub fn free_drags(&self, state: &State<B>, actions: &mut Vec<Action>) {
        actions.extend(self.free_tiles(state).cells().map(Action::drag));
    }
}
