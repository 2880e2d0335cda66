//! Games of every kind, for tests.

use std::ops::RangeInclusive;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::strategy::Strategy as Generator;
use proptest::test_runner::{Config, RngSeed};

use crate::game::{
    Board, Cell, Drops, Factor, Family, Fill, Landing, Position, Preset, Rules, Scoring, Setup, Size, Stones,
    Tier, Tile, Weights, regions,
};

pub(super) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    }
}

/// Games of any shape under any rules, with stones, holes, `??` and drops of every sort.
pub(super) fn any_game(
    sides: RangeInclusive<usize>,
    steps: RangeInclusive<u32>,
) -> impl Generator<Value = Position> {
    (sides.clone(), sides, steps, any::<u64>()).prop_map(|(rows, cols, steps, seed)| {
        game(Size::new(rows, cols).unwrap(), steps, &mut Rng::with_seed(seed))
    })
}

pub(super) fn game(size: Size, steps: u32, rng: &mut Rng) -> Position {
    let usual = Preset::King.rules();
    let mut rules = Rules {
        landing: *rng.choice(Landing::ALL).unwrap(),
        scoring: *rng.choice(Scoring::ALL).unwrap(),
        fill: *rng.choice(Fill::ALL).unwrap(),
        stones: *rng.choice(Stones::ALL).unwrap(),
        drag: rng.u8(..4) > 0,
        points: if rng.bool() {
            usual.points
        } else {
            [0; 5].map(|_| rng.u32(..=Rules::MAX_POINTS) >> rng.u32(..24))
        },
        free_drag_tier: if rng.bool() { usual.free_drag_tier } else { Tier::numbered(rng.u8(..=5)) },
        refill: rng.u8(..5) > 0,
        ..usual
    };
    let families: Vec<Family> =
        Family::all().step_by(37).take(rng.usize(1..=8).min(rng.usize(2..=12))).collect();
    let factor = |rng: &mut Rng| Factor::new(f64::from(rng.u32(..500)) / 100.0).unwrap();
    if rng.u8(..3) == 0 {
        rules.weights = Weights::new(families.iter().map(|&family| (family, factor(rng)))).unwrap();
    }
    if rng.u8(..3) == 0 {
        rules.per_bonus = factor(rng);
    }
    let (high_share, odd_share) = (rng.f32() * rng.f32(), rng.f32() * rng.f32() * 0.3);
    let tile = |rng: &mut Rng, high_share: f32| Tile {
        family: *rng.choice(&families).unwrap(),
        tier: if rng.f32() < high_share { rng.choice(Tier::ALL).unwrap() } else { Tier::White },
    };
    let oddities = &[Cell::Stone, Cell::Hole, Cell::Unknown][..rng.usize(1..=3)];
    let mut board = Board::from_fn(size, |_| match rng.f32() < odd_share {
        true => *rng.choice(oddities).unwrap(),
        false => Cell::Tile(tile(rng, high_share)),
    });
    while let Some(region) = regions(&board).pop() {
        board.put(*rng.choice(&region.squares).unwrap(), Cell::Tile(tile(rng, 0.5)), 0);
    }
    for (square, tile) in board.clone().tiles() {
        board.put(square, Cell::Tile(tile), rng.u32(..12).saturating_sub(7));
    }
    let (high_share, unknown_share) =
        (if rng.bool() { 0.0 } else { 0.2 }, if rng.u8(..4) > 0 { 0.0 } else { rng.f32() });
    let drops: Vec<_> = (0..rng.usize(1..=64))
        .map(|_| Some(tile(rng, high_share)).filter(|_| rng.f32() >= unknown_share))
        .collect();
    let drops = if rng.u8(..4) > 0 { Drops::repeating(drops) } else { Drops::once(drops) };
    Position::new(Setup { rules, steps, drops, ..Setup::new(board) }).unwrap()
}
