//! Playing a move: finding runs, merging them, and going round again.

use super::cpu::Pext;
use super::runs::Runs;
use super::{Action, Bits, Engine, Queue, State};
use crate::game::{MAX_WAVES, Rules, Scoring};

/// Tiles that are about to leave the board.
#[derive(Clone, Copy)]
pub(in crate::solver) enum Taken<B> {
    Dragged(B),
    /// All the regions of one wave.
    Merged(B),
}

impl<B: Bits> Engine<B> {
    /// Plays a legal action and every wave that follows. Returns how many tiles dropped in.
    pub fn play(&self, state: &mut State<B>, action: Action, queue: &Queue) -> u32 {
        self.play_observed(state, action, queue, |_, _| {})
    }

    /// [`Engine::play`], with `observe` shown the board each time before tiles leave it.
    pub fn play_observed(
        &self,
        state: &mut State<B>,
        action: Action,
        queue: &Queue,
        observe: impl FnMut(&State<B>, Taken<B>),
    ) -> u32 {
        self.cpu.run_scalar(
            #[inline(always)]
            |pext| self.play_with(state, action, queue, pext, observe),
        )
    }

    /// Appends to `children` what each of `actions` makes of `state`. Returns how many tiles
    /// dropped in all.
    pub fn play_each(
        &self,
        state: &State<B>,
        actions: &[Action],
        queue: &Queue,
        children: &mut Vec<State<B>>,
    ) -> u32 {
        self.cpu.run_scalar(
            #[inline(always)]
            |pext| {
                let mut dropped = 0;
                for &action in actions {
                    let mut child = *state;
                    dropped += self.play_with(&mut child, action, queue, pext, |_, _| {});
                    children.push(child);
                }
                dropped
            },
        )
    }

    #[inline(always)]
    fn play_with(
        &self,
        state: &mut State<B>,
        action: Action,
        queue: &Queue,
        pext: Option<Pext>,
        mut observe: impl FnMut(&State<B>, Taken<B>),
    ) -> u32 {
        let mut dropped = 0;
        let mut swapped = B::NONE;
        match action.cells() {
            (cell, None) => {
                observe(state, Taken::Dragged(B::bit(cell)));
                state.score += self.points_on(state, cell);
                dropped += self.fall(state, B::bit(cell), queue, pext);
            }
            (a, Some(b)) => {
                swapped = B::bit(a) | B::bit(b);
                state.swap(swapped);
            }
        }
        for _ in 0..MAX_WAVES {
            let runs = Runs::find(state, self.slots, &self.axes);
            if !runs.exist() {
                state.has_runs = false;
                return dropped;
            }
            let emptied = self.merge(state, runs, swapped, &mut observe);
            dropped += self.fall(state, emptied, queue, pext);
            swapped = B::NONE;
        }
        state.has_runs = true;
        dropped
    }

    /// Scores every region and raises the tile on its landing cell. Returns the cells left empty.
    #[inline(always)]
    pub(super) fn merge(
        &self,
        state: &mut State<B>,
        runs: Runs<B>,
        swapped: B,
        observe: &mut impl FnMut(&State<B>, Taken<B>),
    ) -> B {
        let (matched, crossings) = runs.cells(&self.axes);
        let landings = if swapped.any() && !state.has_runs {
            // The board was at rest, so each region holds one of the swapped cells.
            matched & swapped
        } else {
            self.landings(runs, matched, crossings, swapped)
        };

        observe(state, Taken::Merged(matched));
        if B::WEIGHTED {
            self.score_each_region(state, runs, matched, landings);
        } else {
            let points = self.rules.points.map(u64::from);
            state.score += state.points_of(matched, &points);
            if self.rules.scoring == Scoring::Excess {
                state.score -= 2 * state.points_of(landings, &points);
            }
        }
        state.raise(landings);
        matched & !landings
    }

    /// Weighted points are rounded region by region, and each region passes on its own bonuses.
    #[inline(always)]
    fn score_each_region(&self, state: &mut State<B>, runs: Runs<B>, matched: B, landings: B) {
        for landing in landings.cells() {
            let region = if landings.count() == 1 { matched } else { self.region_of(B::bit(landing), runs) };
            let (code, tiles) = (state.code(landing), region.count());
            let points = self.weighted_points[code.family()][code.tier_index()];
            state.score += Rules::rounded(points * self.rules.counted(tiles as usize) as f64);
            if self.rules.counts_bonuses() {
                state.set_bonus(landing, state.bonus(region) + tiles - 3);
            }
        }
    }
}
