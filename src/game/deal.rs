//! Dealing a game from a seed, for practice, tests and benchmarks.

use fastrand::Rng;

use super::{
    Board, Cell, DEFAULT_STEPS, Drops, Family, Position, Rules, Setup, Size, Square, Tier, Tile, regions,
};

/// What kind of game to deal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deal {
    pub size: Size,
    pub rules: Rules,
    /// How many families, from `A` on; at least 1.
    pub families: usize,
    pub stones: usize,
    /// Cells cut from the corners, which make the board irregular.
    pub holes: usize,
    pub steps: u32,
    /// After how many the drops repeat; 0 for never.
    pub cycle: usize,
}

impl Deal {
    /// How often a dealt tile is green rather than white, as on the benchmark boards.
    const GREEN_SHARE: f32 = 0.1;
    /// More drops than any game's steps can use.
    pub const DROPS_PER_STEP: usize = 400;

    /// A usual game under `rules`: 6×6, 50 steps, four families and no stones.
    pub fn new(rules: Rules) -> Deal {
        Deal {
            size: Size::USUAL,
            rules,
            families: 4,
            stones: 0,
            holes: 0,
            steps: DEFAULT_STEPS,
            cycle: rules.preset.cycle(),
        }
    }

    /// Any game that a player may meet: 4×4 to 8×8, three to seven families, 5 to 100 steps, and up to ten
    /// stones and holes, though no more than a third of the cells. Middling boards are the likeliest.
    pub fn varied(rules: Rules, rng: &mut Rng) -> Deal {
        let rows = 4 + rng.usize(..=2) + rng.usize(..=2);
        let cols = (rows + rng.usize(..=2) - 1).clamp(4, 8);
        let blocked = rng.usize(..=(rows * cols / 3).min(10));
        let holes = if rng.bool() { rng.usize(..=blocked) } else { 0 };
        Deal {
            size: Size::new(rows, cols).expect("sides from 4 to 8"),
            families: rng.usize(3..=7),
            stones: blocked - holes,
            holes,
            steps: if rng.bool() { rng.u32(5..=30) } else { rng.u32(31..=100) },
            ..Deal::new(rules)
        }
    }

    /// A board with no match on it, and every drop known. Hide them with [`Position::with_drops`].
    pub fn position(&self, seed: u64) -> Position {
        let mut rng = Rng::with_seed(seed);
        let families: Vec<Family> = Family::all().take(self.families).collect();
        let setup = Setup {
            board: self.board(&families, &mut rng),
            rules: self.rules,
            steps: self.steps,
            drops: self.drops(&families, &mut rng),
            goal: None,
            unsure: Default::default(),
        };
        Position::new(setup).expect("a dealt board holds no match")
    }

    fn board(&self, families: &[Family], rng: &mut Rng) -> Board {
        let mut board = Board::from_fn(self.size, |_| Cell::Stone);
        let mut squares: Vec<Square> = self.size.squares().collect();
        rng.shuffle(&mut squares);
        let from_end = |index: usize, count: usize| index.min(count - 1 - index);
        let from_corner =
            |at: Square| from_end(at.row, self.size.rows()) + from_end(at.col, self.size.cols());
        for _ in 0..self.holes {
            let Some(nearest) = (0..squares.len()).min_by_key(|&index| from_corner(squares[index])) else {
                break;
            };
            board.put(squares.remove(nearest), Cell::Hole, 0);
        }
        let mut open = squares.split_off(self.stones.min(squares.len()));
        open.sort();
        for square in open {
            let mut families = families.to_vec();
            rng.shuffle(&mut families);
            // A higher tier stands in where every lower one would match; an orange never does.
            let tiers = Tier::ALL.into_iter().skip(usize::from(rng.f32() < Self::GREEN_SHARE));
            for tile in tiers.flat_map(|tier| families.iter().map(move |&family| Tile { family, tier })) {
                board.put(square, Cell::Tile(tile), 0);
                if regions(&board).is_empty() {
                    break;
                }
            }
        }
        board
    }

    fn drops(&self, families: &[Family], rng: &mut Rng) -> Drops {
        let white = |index: usize| Some(Tile::white(families[index]));
        if self.cycle == 0 {
            let count = (self.steps as usize + 1) * Self::DROPS_PER_STEP;
            return Drops::once((0..count).map(|_| white(rng.usize(..families.len()))));
        }
        // Each family drops at least once a cycle, or it would run out.
        let mut cycle: Vec<_> = (0..self.cycle)
            .map(|slot| white(if slot < families.len() { slot } else { rng.usize(..families.len()) }))
            .collect();
        rng.shuffle(&mut cycle);
        Drops::repeating(cycle)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::Preset;

    #[test]
    fn varied_deals_cover_what_players_meet() {
        let mut rng = Rng::with_seed(0);
        let deals: Vec<Deal> = (0..2000).map(|_| Deal::varied(Preset::King.rules(), &mut rng)).collect();
        let seen = |of: fn(&Deal) -> usize| deals.iter().map(of).collect::<BTreeSet<_>>();
        assert_eq!(seen(|deal| deal.size.rows()), (4..=8).collect());
        assert_eq!(seen(|deal| deal.size.cols()), (4..=8).collect());
        assert_eq!(seen(|deal| deal.families), (3..=7).collect());
        assert_eq!(seen(|deal| deal.stones + deal.holes), (0..=10).collect());
        assert_eq!(seen(|deal| deal.steps as usize), (5..=100).collect());
    }

    #[test]
    fn holes_are_cut_from_the_corners_and_stones_lie_elsewhere() {
        let game = Deal { holes: 4, stones: 3, ..Deal::new(Preset::King.rules()) }.position(0);
        let holding = |wanted| game.board().cells().filter(move |&(_, cell)| cell == wanted);
        let holes: Vec<_> = holding(Cell::Hole).map(|(square, _)| (square.row, square.col)).collect();
        assert_eq!((holes, holding(Cell::Stone).count()), (vec![(0, 0), (0, 5), (5, 0), (5, 5)], 3));
    }
}
