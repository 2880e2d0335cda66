//! Falling and refilling.

use super::columns::Columns;
use super::cpu::Pext;
use super::{Bits, Engine, Queue, State};
use crate::game::Fill;

impl<B: Bits> Engine<B> {
    /// Closes the `emptied` cells and refills the board. Returns how many tiles dropped in.
    #[inline(always)]
    pub(super) fn fall(&self, state: &mut State<B>, emptied: B, queue: &Queue, pext: Option<Pext>) -> u32 {
        let vacant = match pext {
            Some(pext) => self.settle_at_once(state, emptied, pext),
            None => self.settle_by_cells(state, emptied),
        };
        let count = emptied.count();
        match (self.rules.fill, pext) {
            (Fill::Columns, Some(pext)) if count <= Queue::WINDOW => {
                for (plane, drops) in state.planes.iter_mut().zip(queue.window(state.next_drop)) {
                    *plane |= B::from(drops).deposit(vacant, pext);
                }
                state.next_drop = queue.advance(state.next_drop, count);
            }
            (Fill::Columns, _) => fill(state, vacant, queue),
            (Fill::Rows, _) => {
                for &row in &self.rows {
                    fill(state, vacant & row, queue);
                }
            }
        }
        count
    }

    /// Lets the tiles fall, and returns the cells left blank at the top.
    #[inline(always)]
    fn settle_at_once(&self, state: &mut State<B>, emptied: B, pext: Pext) -> B {
        let Columns { squeezed_caps: caps, squeezed_feet: feet, .. } = self.columns;
        let fields = self.slots | self.columns.caps;
        let (mut left, mut vacant, mut depth) = (emptied.extract(fields, pext), B::NONE, 0);
        // Each round takes one emptied cell from every column that has any; a column without one
        // borrows its cap. Two rounds at a time make the loop's end easier to predict.
        while left.any() {
            for _ in 0..2 {
                let borrowed = (left | caps).minus(feet);
                depth += 1;
                vacant |= (borrowed & caps) >> depth;
                left &= borrowed;
            }
        }
        let vacant = vacant.deposit(fields, pext);
        let (from, to) = (self.slots & !emptied, self.slots & !vacant);
        for plane in &mut state.planes {
            *plane = plane.extract(from, pext).deposit(to, pext);
        }
        for plane in state.bonuses.as_mut() {
            *plane = plane.extract(from, pext).deposit(to, pext);
        }
        vacant
    }

    /// [`Self::settle_at_once`] without `pext`.
    #[inline(always)]
    fn settle_by_cells(&self, state: &mut State<B>, emptied: B) -> B {
        let Columns { caps, feet, .. } = self.columns;
        // In each column, the slots from the lowest emptied cell up.
        let disturbed = (emptied | !(emptied | caps).minus(feet)) & self.slots;
        let before = *state;
        for plane in &mut state.planes {
            *plane &= !disturbed;
        }
        for plane in state.bonuses.as_mut() {
            *plane &= !disturbed;
        }
        let (mut falling, mut open) = (disturbed & !emptied, disturbed);
        // Each round moves the lowest falling tile of a column, and those that lie right on top of it.
        while falling.any() {
            let from = falling.first();
            let foot = from - from % self.axes[0];
            let to = foot + (open >> foot).first();
            let length = (!(falling >> from & open >> to)).first();
            let stack = B::bit(length).minus(B::from(1));
            for (plane, old) in state.planes.iter_mut().zip(before.planes) {
                *plane |= (old >> from & stack) << to;
            }
            for (plane, &old) in state.bonuses.as_mut().iter_mut().zip(before.bonuses.as_ref()) {
                *plane |= (old >> from & stack) << to;
            }
            falling ^= stack << from;
            open ^= stack << to;
        }
        open
    }
}

#[inline(always)]
fn fill<B: Bits>(state: &mut State<B>, vacant: B, queue: &Queue) {
    for cell in vacant.cells() {
        for (plane, drops) in state.planes.iter_mut().zip(queue.window(state.next_drop)) {
            *plane |= B::from(drops & 1) << cell;
        }
        state.next_drop = queue.advance(state.next_drop, 1);
    }
}
