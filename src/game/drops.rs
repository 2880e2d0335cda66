//! The queue that refills the board.

use std::collections::VecDeque;

use super::{Cell, MAX_CYCLE, Tile};

/// What is known of the coming drops, next first. `None` is a drop of unknown kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Drops {
    /// Exactly one cycle where the drops repeat; else as far as they are known.
    coming: VecDeque<Option<Tile>>,
    repeats: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DropsError {
    CycleTooLong(usize),
    /// Two drops that are whole cycles apart differ. Their places count from 1.
    Contradiction {
        cycle: usize,
        first: (usize, Tile),
        second: (usize, Tile),
    },
}

impl Drops {
    /// Drops that start as `listed` and repeat after `cycle` of them; 0 for never.
    pub fn new(listed: &[Option<Tile>], cycle: usize) -> Result<Drops, DropsError> {
        if cycle > MAX_CYCLE {
            return Err(DropsError::CycleTooLong(cycle));
        }
        if cycle == 0 {
            return Ok(Drops::once(listed.iter().copied()));
        }
        let mut slots: Vec<Option<(usize, Tile)>> = vec![None; cycle];
        for (index, tile) in listed.iter().enumerate() {
            let Some(tile) = *tile else { continue };
            let second = (index + 1, tile);
            let first = *slots[index % cycle].get_or_insert(second);
            if first.1 != tile {
                return Err(DropsError::Contradiction { cycle, first, second });
            }
        }
        Ok(Drops::repeating(slots.into_iter().map(|slot| slot.map(|(_, tile)| tile))))
    }

    /// These drops, then unknown ones for ever.
    pub fn once(listed: impl IntoIterator<Item = Option<Tile>>) -> Drops {
        Drops { coming: listed.into_iter().collect(), repeats: false }
    }

    /// This cycle, over and over.
    pub fn repeating(cycle: impl IntoIterator<Item = Option<Tile>>) -> Drops {
        let coming: VecDeque<_> = cycle.into_iter().collect();
        Drops { repeats: !coming.is_empty(), coming }
    }

    pub fn cycle(&self) -> Option<usize> {
        self.repeats.then_some(self.coming.len())
    }

    /// The same drops, as far as they are known, repeating after `cycle` of them; 0 for never.
    pub fn with_cycle(&self, cycle: usize) -> Drops {
        let known = self.coming.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        match cycle {
            0 => Drops::once(self.listed().take(known)),
            _ => Drops::repeating(self.listed().chain(std::iter::repeat(None)).take(cycle)),
        }
    }

    /// Next first: one whole cycle where there is one, else as far as they are known.
    pub fn listed(&self) -> impl Iterator<Item = Option<Tile>> + '_ {
        self.coming.iter().copied()
    }

    /// [`Drops::listed`] as a board file spells them.
    pub fn tokens(&self) -> Vec<String> {
        self.listed().map(|drop| Cell::from(drop).to_string()).collect()
    }

    /// The drop that comes after `ahead` others.
    pub fn peek(&self, ahead: usize) -> Option<Tile> {
        let index = self.cycle().map_or(ahead, |cycle| ahead % cycle);
        self.coming.get(index).copied().flatten()
    }

    /// Whether every drop to come is known.
    pub fn fully_known(&self) -> bool {
        self.repeats && self.coming.iter().all(Option::is_some)
    }

    /// The same queue, given that its next drops are `listed`. `None` if it cannot start so.
    pub fn knowing(&self, listed: &[Option<Tile>]) -> Option<Drops> {
        let mut drops = self.clone();
        for (ahead, tile) in listed.iter().enumerate() {
            let Some(tile) = *tile else { continue };
            let index = self.cycle().map_or(ahead, |cycle| ahead % cycle);
            drops.coming.resize(drops.coming.len().max(index + 1), None);
            if *drops.coming[index].get_or_insert(tile) != tile {
                return None;
            }
        }
        Some(drops)
    }

    pub fn draw(&mut self) -> Option<Tile> {
        let next = self.coming.pop_front().flatten();
        if self.repeats {
            self.coming.push_back(next);
        }
        next
    }
}
