//! Every packed path against the plain engine.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;

use super::*;
use crate::game::{
    Board, Cell, Deal, Drops, Family, Merge, Move, Position, Preset, Setup, Size, Square, Tile, regions,
};
use crate::solver::random_games::{any_game, seeded};

/// Plays random moves on both engines, most of them matching, and compares after each.
fn follows_the_plain_engine<B: Bits>(start: &Position, cpu: Cpu, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let engine = Engine::<B>::new(start, start.families().into_iter().collect(), cpu);
    let queue = engine.queue(start.drops());
    let (mut position, mut state) = (start.clone(), engine.pack(start.board()));
    for _ in 0..8 {
        let mut matching = Vec::new();
        engine.matching_swaps(&state, &mut matching);
        let Some(any) = rng.choice(position.legal_moves()) else { return };
        let played =
            rng.choice(matching).filter(|_| rng.u8(..3) > 0).map_or(any, |swap| engine.to_move(swap));

        let action = engine.to_action(&state, played).expect("a legal move is an action");
        let free = engine.is_free(&state, action);
        let dropped = engine.play(&mut state, action, &queue);
        let turn = position.play(played).unwrap();
        let context = format!("{played} on the {} path", cpu.name());
        let mut merges = turn.waves.iter().flat_map(|wave| &wave.merges);
        if position.rules().counts_bonuses() && merges.any(|merge| merge.bonus > 255) {
            // The planes hold no more, which is why the solver scores its plan by replaying it.
            return;
        }
        let expected = engine.pack(position.board());
        assert_eq!((state.planes, state.bonuses), (expected.planes, expected.bonuses), "{context}");
        assert_eq!((state.score, free), (position.score(), turn.free), "{context}");
        assert_eq!(
            if position.rules().refill { dropped as usize } else { 0 },
            turn.drops().count(),
            "{context}"
        );
    }
}

/// Plays all the matching swaps and a share of the other moves side by side, and compares each result.
fn batch_follows_the_plain_engine<B: Bits>(start: &Position, cpu: Cpu) {
    let engine = Engine::<B>::new(start, start.families().into_iter().collect(), cpu);
    let (queue, state) = (engine.queue(start.drops()), engine.pack(start.board()));
    let others = start.legal_moves().into_iter().step_by(7);
    let mut actions: Vec<Action> = others.filter_map(|played| engine.to_action(&state, played)).collect();
    engine.matching_swaps(&state, &mut actions);
    let mut batch = Batch::new(&engine, &queue);
    batch.add(&state, &actions);
    assert_eq!(batch.results().len(), actions.len());
    for (&action, result) in actions.iter().zip(batch.results()) {
        let (mut alone, mut position, played) = (state, start.clone(), engine.to_move(action));
        engine.play(&mut alone, action, &queue);
        assert!(*result == alone, "{played} on the {} path", cpu.name());
        position.play(played).unwrap();
        if !start.rules().counts_bonuses() {
            assert_eq!(
                (result.planes, result.score),
                (engine.pack(position.board()).planes, position.score())
            );
        }
    }
}

fn every_path_follows(position: &Position, seed: u64) {
    for cpu in Cpu::available() {
        let (is_small, is_plain) = (fits::<u64>(position.board().size()), !position.rules().is_weighted());
        if is_small && is_plain {
            follows_the_plain_engine::<u64>(position, cpu, seed);
        }
        if is_plain {
            follows_the_plain_engine::<u128>(position, cpu, seed);
        }
        if is_small {
            follows_the_plain_engine::<Weighted<u64>>(position, cpu, seed);
        }
        follows_the_plain_engine::<Weighted<u128>>(position, cpu, seed);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_path_plays_as_the_plain_engine_does(position in any_game(3..=10, 1..=20), seed: u64) {
        every_path_follows(&position, seed);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_batch_plays_every_move_as_the_plain_engine_does(position in any_game(3..=8, 1..=1)) {
        for cpu in Cpu::available() {
            match (position.rules().is_weighted(), fits::<u64>(position.board().size())) {
                (false, true) => batch_follows_the_plain_engine::<u64>(&position, cpu),
                (false, false) => batch_follows_the_plain_engine::<u128>(&position, cpu),
                (true, true) => batch_follows_the_plain_engine::<Weighted<u64>>(&position, cpu),
                (true, false) => batch_follows_the_plain_engine::<Weighted<u128>>(&position, cpu),
            }
        }
    }

    #[test]
    fn the_move_lists_are_those_of_the_plain_engine(position in any_game(3..=9, 1..=1)) {
        let engine = Engine::<u128>::new(&position, position.families().into_iter().collect(), Cpu::fastest());
        let state = engine.pack(position.board());
        let sorted = |actions: &[Action]| {
            let mut moves: Vec<Move> = actions.iter().map(|&action| engine.to_move(action)).collect();
            moves.sort();
            moves
        };
        let legal: BTreeSet<Move> = position.legal_moves().into_iter().collect();
        let makes_a_run = |&played: &Move| {
            let Move::Swap(a, b) = played else { return false };
            let mut board = position.board().clone();
            board.swap(a, b);
            !regions(&board).is_empty()
        };

        let (mut all, mut matching, mut likely) = (Vec::new(), Vec::new(), Vec::new());
        engine.all_swaps(&state, &mut all);
        engine.paid_drags(&state, &mut all);
        engine.free_drags(&state, &mut all);
        engine.matching_swaps(&state, &mut matching);
        engine.likely_moves(&state, &mut likely);
        prop_assert_eq!(sorted(&all), legal.iter().copied().collect::<Vec<_>>());
        prop_assert_eq!(sorted(&matching), legal.iter().copied().filter(makes_a_run).collect::<Vec<_>>());
        prop_assert!(sorted(&likely).iter().all(|played| legal.contains(played)));
        let mut few = Vec::new();
        engine.few_moves(&state, &mut few);
        prop_assert!(few.iter().all(|action| likely.contains(action)) && few.is_empty() == likely.is_empty());
    }
}

#[test]
fn a_board_left_restless_by_the_wave_limit_is_played_on_alike() {
    // No cascade that a test can afford reaches the limit, so this starts where one would stop.
    let board: Board = "A1 A1 A1 B1\nB1 C1 C1 A2\nC1 B1 A2 C1\nB2 B2 C2 A1".parse().unwrap();
    let rules = Preset::King.rules();
    let at_rest = Board::from_fn(board.size(), |_| Cell::Unknown);
    let position = Position::new(Setup { rules, ..Setup::new(at_rest) }).unwrap();
    let (a, b) = (Square::new(2, 0), Square::new(1, 3));

    let mut expected = board.clone();
    expected.swap(a, b);
    let mut swapped = vec![a, b];
    loop {
        let merges = expected.merge(&rules, &std::mem::take(&mut swapped));
        if merges.is_empty() {
            break;
        }
        expected.fall(&rules, &Merge::emptied(&merges), || Cell::Unknown);
    }

    for cpu in Cpu::available() {
        let engine = Engine::<u64>::new(&position, board.families().into_iter().collect(), cpu);
        let mut state = engine.pack(&board);
        assert!(state.has_runs);
        let action = engine.to_action(&state, Move::Swap(a, b)).unwrap();
        engine.play(&mut state, action, &engine.queue(position.drops()));
        assert_eq!(state.planes, engine.pack(&expected).planes);
    }
}

#[test]
fn the_long_cascades_of_a_one_family_cycle_are_played_alike() {
    let white = Tile::white(Family::named("A").unwrap());
    for (side, preset) in [(6, Preset::King), (10, Preset::Sequel)] {
        let deal = Deal { size: Size::new(side, side).unwrap(), ..Deal::new(preset.rules()) };
        for seed in 0..2 {
            every_path_follows(&deal.position(seed).with_drops(Drops::repeating([Some(white)])), seed);
        }
    }
}
