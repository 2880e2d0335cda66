//! What a player wants of a game in place of points.

use std::collections::BTreeMap;
use std::fmt;

use super::board::Board;
use super::tile::{Cell, Family, Tile};
use super::turn::{Fall, Turn};

/// What is still wanted: a tile to make, or so many of some kinds to collect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Goal {
    aim: Aim,
    /// In the order of the tiles. A kind stays listed once its count has come down to 0.
    wanted: [Option<(Tile, u16)>; Goal::MAX_KINDS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Aim {
    /// Reached as soon as the tile is on the board, even if the same move merges it on.
    Make,
    /// A region of n tiles collects n of its kind, and a drag one.
    Collect,
}

impl Goal {
    /// One kind of each family that a game may have.
    pub const MAX_KINDS: usize = 8;
    /// About what the longest game can collect of one kind.
    pub const MAX_COUNT: u16 = 9999;

    pub fn make(tile: Tile) -> Goal {
        Goal { aim: Aim::Make, wanted: std::array::from_fn(|index| (index == 0).then_some((tile, 1))) }
    }

    /// `None` for no kinds, too many, or one that comes twice.
    pub fn collect(wanted: impl IntoIterator<Item = (Tile, u16)>) -> Option<Goal> {
        let mut kinds = BTreeMap::new();
        let are_distinct = wanted.into_iter().all(|(tile, count)| kinds.insert(tile, count).is_none());
        let fits = are_distinct && (1..=Self::MAX_KINDS).contains(&kinds.len());
        let mut kinds = kinds.into_iter();
        fits.then(|| Goal { aim: Aim::Collect, wanted: std::array::from_fn(|_| kinds.next()) })
    }

    pub fn aim(&self) -> Aim {
        self.aim
    }

    /// Each kind, with how many of it are still wanted.
    pub fn wanted(&self) -> impl Iterator<Item = (Tile, u16)> + '_ {
        self.wanted.iter().flatten().copied()
    }

    pub fn is_reached(&self) -> bool {
        self.wanted().all(|(_, count)| count == 0)
    }

    /// The same goal with these `counts` left, in the order of [`Goal::wanted`].
    pub fn leaving(mut self, counts: &[u16]) -> Goal {
        self.wanted.iter_mut().flatten().zip(counts).for_each(|((_, left), &count)| *left = count);
        self
    }

    /// What is left once `board` has been seen.
    pub fn seeing(mut self, board: &Board) -> Goal {
        board.tiles().for_each(|(_, tile)| self.count(Aim::Make, Some(tile), 1));
        self
    }

    /// What is left after `turn`.
    pub fn after(self, turn: &Turn) -> Goal {
        self.through(turn, false)
    }

    /// What is left after the part of `turn` that no unknown drop can change.
    pub fn surely_after(self, turn: &Turn) -> Goal {
        self.through(turn, true)
    }

    fn through(mut self, turn: &Turn, stop_at_unknown: bool) -> Goal {
        self.count(Aim::Collect, turn.dragged, 1);
        let waves = turn.waves.iter().map(|wave| (&wave.merges[..], &wave.falls[..]));
        for (merges, falls) in [(&[][..], &turn.falls[..])].into_iter().chain(waves) {
            for merge in merges {
                self.count(Aim::Collect, Some(merge.tile), merge.squares.len() as u16);
                self.count(Aim::Make, merge.tile.merged(), 1);
            }
            let mut drops = falls.iter().filter(|fall| fall.from.is_none());
            drops.clone().for_each(|drop| self.count(Aim::Make, drop.cell.tile(), 1));
            if stop_at_unknown && drops.any(|drop: &Fall| drop.cell == Cell::Unknown) {
                break;
            }
        }
        self
    }

    fn count(&mut self, aim: Aim, tile: Option<Tile>, count: u16) {
        for (kind, left) in self.wanted.iter_mut().flatten() {
            if self.aim == aim && Some(*kind) == tile {
                *left = left.saturating_sub(count);
            }
        }
    }

    /// The same goal with other letters. `name` gives no two families the same one.
    pub fn renamed(mut self, name: impl Fn(Family) -> Family) -> Goal {
        self.wanted.iter_mut().flatten().for_each(|(tile, _)| tile.family = name(tile.family));
        self.wanted.sort_by_key(|wanted| (wanted.is_none(), *wanted));
        self
    }
}

/// As a board file writes it.
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<String> = self.wanted().map(|(tile, count)| format!("{tile}: {count}")).collect();
        match (self.aim, self.wanted[0]) {
            (Aim::Make, Some((tile, _))) => write!(f, "{{make: {tile}}}"),
            _ => write!(f, "{{collect: {{{}}}}}", counts.join(", ")),
        }
    }
}
