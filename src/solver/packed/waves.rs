//! Playing a move: finding runs, merging them, and going round again.

use super::cpu::Pext;
use super::{Action, Bits, Engine, MERGING_TIERS, Queue, State};
use crate::game::{MAX_WAVES, Scoring};

/// For each of the engine's axes, the cells where three equal tiles in a line begin.
#[derive(Clone, Copy)]
pub(super) struct Runs<B>(pub [B; 4]);

impl<B: Bits> Runs<B> {
    #[inline(always)]
    pub fn exist(self) -> bool {
        (self.0[0] | self.0[1] | self.0[2] | self.0[3]).any()
    }
}

impl<B: Bits> Engine<B> {
    /// Plays a legal action and every wave that follows. Returns how many tiles dropped in.
    pub fn play(&self, state: &mut State<B>, action: Action, queue: &Queue) -> u32 {
        self.cpu.run_scalar(
            #[inline(always)]
            |pext| self.play_with(state, action, queue, pext),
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
                    dropped += self.play_with(&mut child, action, queue, pext);
                    children.push(child);
                }
                dropped
            },
        )
    }

    #[inline(always)]
    fn play_with(&self, state: &mut State<B>, action: Action, queue: &Queue, pext: Option<Pext>) -> u32 {
        let mut dropped = 0;
        let mut swapped = B::NONE;
        match action.cells() {
            (cell, None) => {
                state.score += self.points_on(state, cell);
                dropped += self.fall(state, B::bit(cell), queue, pext);
            }
            (a, Some(b)) => {
                swapped = B::bit(a) | B::bit(b);
                for plane in &mut state.planes {
                    *plane ^= swapped & B::all_if((*plane & swapped).count() == 1);
                }
            }
        }
        for _ in 0..MAX_WAVES {
            let runs = self.runs(state);
            if !runs.exist() {
                state.restless = false;
                return dropped;
            }
            let emptied = self.merge(state, runs, swapped);
            dropped += self.fall(state, emptied, queue, pext);
            swapped = B::NONE;
        }
        state.restless = true;
        dropped
    }

    #[inline(always)]
    pub(super) fn runs(&self, state: &State<B>) -> Runs<B> {
        let [kind @ .., never_matches] = state.planes;
        let live = self.slots & !never_matches;
        let mut starts = [B::NONE; 4];
        for (start, &step) in starts.iter_mut().zip(&self.axes) {
            let mut differs = B::NONE;
            for plane in kind {
                differs |= plane ^ plane >> step;
            }
            let links = live & live >> step & !differs;
            *start = links & links >> step;
        }
        Runs(starts)
    }

    /// Scores every region and raises the tile on its landing cell. Returns the cells left empty.
    #[inline(always)]
    fn merge(&self, state: &mut State<B>, runs: Runs<B>, swapped: B) -> B {
        let (mut matched, mut crossings) = (B::NONE, B::NONE);
        for (&start, &step) in runs.0.iter().zip(&self.axes) {
            let cells = start | (start | start << step) << step;
            crossings |= matched & cells;
            matched |= cells;
        }
        let landings = if swapped.any() && !state.restless {
            // The board was at rest, so each region holds one of the swapped cells.
            matched & swapped
        } else {
            self.landings(runs, matched, crossings, swapped)
        };

        state.score += self.points_of(state, matched);
        if self.rules.scoring == Scoring::Excess {
            state.score -= 2 * self.points_of(state, landings);
        }
        let mut carry = landings;
        for plane in &mut state.planes[3..] {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
        matched & !landings
    }

    #[inline(always)]
    fn points_of(&self, state: &State<B>, cells: B) -> u64 {
        let mut points = 0;
        for (tiles, &each) in state.tiers(cells)[..MERGING_TIERS].iter().zip(&self.rules.points) {
            points += u64::from(tiles.count()) * u64::from(each);
        }
        points
    }
}
