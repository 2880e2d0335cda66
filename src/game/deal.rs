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
            steps: DEFAULT_STEPS,
            cycle: rules.preset.cycle(),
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
