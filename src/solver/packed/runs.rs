//! Finding three equal tiles in a line.

use super::{Bits, State};

/// For each of the engine's axes, the cells where three equal tiles in a line begin.
#[derive(Clone, Copy)]
pub(super) struct Runs<B>(pub [B; 4]);

impl<B: Bits> Runs<B> {
    #[inline(always)]
    pub fn find(state: &State<B>, slots: B, axes: &[u32; 4]) -> Runs<B> {
        let [kind @ .., never_matches] = state.planes;
        let live = slots & !never_matches;
        let mut starts = [B::NONE; 4];
        for (start, &step) in starts.iter_mut().zip(axes) {
            let mut differs = B::NONE;
            for plane in kind {
                differs |= plane ^ plane >> step;
            }
            let links = live & live >> step & !differs;
            *start = links & links >> step;
        }
        Runs(starts)
    }

    /// The cells that lie on a run, and those that lie on more than one.
    #[inline(always)]
    pub fn cells(self, axes: &[u32; 4]) -> (B, B) {
        let (mut matched, mut crossings) = (B::NONE, B::NONE);
        for (start, &step) in self.0.into_iter().zip(axes) {
            let cells = start | (start | start << step) << step;
            crossings |= matched & cells;
            matched |= cells;
        }
        (matched, crossings)
    }

    /// Each run's second cell from the top or the left: of the level runs, the upright and the slanting.
    #[inline(always)]
    pub fn nominees(self, axes: &[u32; 4]) -> [B; 3] {
        let ([across, upright, rising, sinking], [right, up, up_right, down_right]) = (self.0, *axes);
        // A run's top is its last cell along the axes that go up, and its first along the other.
        let second_last = |starts: B, step| (starts & !(starts >> step)) << step;
        let second = |starts: B, step| (starts & !(starts << step)) << step;
        [
            second(across, right),
            second_last(upright, up),
            second_last(rising, up_right) | second(sinking, down_right),
        ]
    }

    #[inline(always)]
    pub fn are_all_of_three(self, axes: &[u32; 4]) -> bool {
        let mut longer = B::NONE;
        for (start, &step) in self.0.into_iter().zip(axes) {
            longer |= start & start << step;
        }
        !longer.any()
    }

    #[inline(always)]
    pub fn exist(self) -> bool {
        (self.0[0] | self.0[1] | self.0[2] | self.0[3]).any()
    }
}
