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

    #[inline(always)]
    pub fn exist(self) -> bool {
        (self.0[0] | self.0[1] | self.0[2] | self.0[3]).any()
    }
}
