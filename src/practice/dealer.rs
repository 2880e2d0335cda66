//! Finishing a deal: the drops that a board file leaves open, and holes.

use fastrand::Rng;

use crate::game::{Cell, Deal, Drops, Family, Position, Square, Tile};

/// Where a board lacks cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holes {
    Corners,
    /// Two cells in the middle of the left side, and one in the bottom row.
    Notches,
}

impl Holes {
    pub const ALL: [Holes; 2] = [Holes::Corners, Holes::Notches];

    pub fn name(self) -> &'static str {
        match self {
            Holes::Corners => "corners",
            Holes::Notches => "notches",
        }
    }

    /// The same start of a game, without these cells.
    pub fn cut(self, position: &Position) -> Position {
        let mut setup = position.setup().clone();
        let (bottom, right) = (setup.board.size().rows() - 1, setup.board.size().cols() - 1);
        let holes: &[_] = match self {
            Holes::Corners => &[(0, 0), (0, right), (bottom, 0), (bottom, right)],
            Holes::Notches => &[(bottom / 2, 0), (bottom.div_ceil(2), 0), (bottom, right.div_ceil(2))],
        };
        holes.iter().for_each(|&(row, col)| setup.board.put(Square::new(row, col), Cell::Hole, 0));
        Position::new(setup).expect("taking cells away makes no run")
    }
}

/// The same game with a white of a family in play for each unknown drop. A cycle stays a cycle.
pub fn deal_unknown_drops(position: Position, seed: u64) -> Position {
    let mut rng = Rng::with_seed(seed);
    let families: Vec<Family> = position.families().into_iter().collect();
    let stated = position.drops();
    let length = stated.cycle().unwrap_or((position.steps() as usize + 1) * Deal::DROPS_PER_STEP);
    let mut drops: Vec<Option<Tile>> = (0..length).map(|ahead| stated.peek(ahead)).collect();

    // A family that a cycle lacked would run out, so those not yet in it are dealt first.
    let listed = |family: &Family| drops.iter().flatten().any(|tile| tile.family == *family);
    let mut missing: Vec<Family> = families.iter().copied().filter(|family| !listed(family)).collect();
    rng.shuffle(&mut missing);
    let mut open: Vec<&mut Option<Tile>> = drops.iter_mut().filter(|drop| drop.is_none()).collect();
    rng.shuffle(&mut open);
    for drop in open {
        *drop = missing.pop().or_else(|| rng.choice(&families).copied()).map(Tile::white);
    }

    let drops = if stated.cycle().is_some() { Drops::repeating(drops) } else { Drops::once(drops) };
    position.with_drops(drops)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Setup, parse_drop};

    fn dealt(listed: &str, cycle: usize, seed: u64) -> Drops {
        let listed: Vec<_> = listed.split(' ').map(|token| parse_drop(token).unwrap()).collect();
        let board = "A1 A1 B1\nB1 C1 A1\nC1 B1 C1".parse().unwrap();
        let setup = Setup { drops: Drops::new(&listed, cycle).unwrap(), ..Setup::new(board) };
        deal_unknown_drops(Position::new(setup).unwrap(), seed).drops().clone()
    }

    #[test]
    fn a_cycle_keeps_what_was_stated_and_gains_the_families_it_lacked() {
        for seed in 0..20 {
            let cycle = dealt("A2 ?? A1", 4, seed).tokens().join(" ");
            assert!(cycle == "A2 B1 A1 C1" || cycle == "A2 C1 A1 B1", "{cycle}");
        }
    }

    #[test]
    fn holes_are_cut_from_the_edge_and_change_nothing_else() {
        let whole = Deal::new(crate::game::Preset::King.rules()).position(0);
        for (holes, squares) in [(Holes::Corners, "r1c1 r1c6 r6c1 r6c6"), (Holes::Notches, "r3c1 r4c1 r6c4")]
        {
            let cut = holes.cut(&whole);
            let changed: Vec<_> =
                cut.board().cells().filter(|&(at, cell)| cell != whole.board()[at]).collect();
            let expected: Vec<_> = squares.split(' ').map(|at| (at.parse().unwrap(), Cell::Hole)).collect();
            assert_eq!((changed, cut.drops()), (expected, whole.drops()));
        }
    }

    #[test]
    fn drops_with_no_cycle_follow_the_seed() {
        let drops = dealt("D1 ?? B2", 0, 1);
        let tokens = drops.tokens();
        assert_eq!((drops.cycle(), &*tokens[0], &*tokens[2]), (None, "D1", "B2"));
        assert!(tokens[3..].iter().all(|token| ["A1", "B1", "C1", "D1"].contains(&token.as_str())));
        assert!(drops == dealt("D1 ?? B2", 0, 1) && drops != dealt("D1 ?? B2", 0, 2));
    }
}
