//! Where each region's merged tile appears.

use super::runs::Runs;
use super::{Bits, Engine};
use crate::game::{Landing, Size};

impl<B: Bits> Engine<B> {
    /// One cell of each region. `crossings` are the cells that lie on more than one run.
    #[inline(always)]
    pub(super) fn landings(&self, runs: Runs<B>, matched: B, crossings: B, swapped: B) -> B {
        let nominees = runs.nominees(&self.axes);

        // Mostly each run is a region by itself, and the two rules agree on a run of three.
        let all = nominees[0] | nominees[1] | nominees[2];
        let agreed = self.rules.landing == Landing::Highest || runs.are_all_of_three(&self.axes);
        if !(crossings | swapped).any() && agreed {
            return all;
        }

        let (mut landings, mut left) = (B::NONE, matched);
        while left.any() {
            let region = self.region_of(B::bit(left.first()), runs);
            left &= !region;
            landings |= match self.rules.landing {
                _ if (region & swapped).any() => region & swapped,
                Landing::Highest => B::bit(self.highest(region, nominees)),
                Landing::StackOrder => B::bit(self.by_stack_order(region)),
            };
        }
        landings
    }

    #[inline(always)]
    pub(super) fn region_of(&self, seed: B, runs: Runs<B>) -> B {
        let mut region = seed;
        loop {
            let before = region;
            for (&starts, &step) in runs.0.iter().zip(&self.axes) {
                let touched = starts & (region | (region | region >> step) >> step);
                region |= touched | (touched | touched << step) << step;
            }
            if region == before {
                return region;
            }
        }
    }

    /// `nominees` come in the order in which lines break ties.
    #[inline(always)]
    fn highest(&self, region: B, nominees: [B; 3]) -> u32 {
        let all = region & (nominees[0] | nominees[1] | nominees[2]);
        let top = self.rows.iter().map(|&row| row & all).rfind(|cells| cells.any()).unwrap_or(all);
        nominees.iter().map(|&line| line & top).find(|cells| cells.any()).unwrap_or(top).first()
    }

    fn by_stack_order(&self, region: B) -> u32 {
        let [right, up, up_right, down_right] = self.axes.map(|step| step as i32);
        let outward = |from: u32, step: i32| {
            let next = move |cell: &u32| {
                cell.checked_add_signed(step).filter(|&next| next < B::WIDTH && region.has(next))
            };
            std::iter::successors(next(&from), next)
        };

        let mut stack = [0; Size::MAX_SIDE * Size::MAX_SIDE];
        stack[0] = region.first() as u8;
        let (mut depth, mut numbered, mut last) = (1, B::bit(region.first()), region.first());
        let wanted = region.count() / 2 + 1;
        while depth > 0 {
            depth -= 1;
            let popped = u32::from(stack[depth]);
            for step in [up, right, up_right, -down_right] {
                let others = || outward(popped, step).chain(outward(popped, -step));
                if others().nth(1).is_none() {
                    continue;
                }
                for cell in others() {
                    if !numbered.has(cell) && numbered.count() < wanted {
                        numbered |= B::bit(cell);
                        (stack[depth], last) = (cell as u8, cell);
                        depth += 1;
                    }
                }
            }
        }
        last
    }
}
