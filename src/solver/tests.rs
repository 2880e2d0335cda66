//! What `solve` promises, checked against the plain engine.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use fastrand::Rng;
use proptest::prelude::*;

use super::advice::ALTERNATIVES;
use super::odds::Odds;
use super::packed::{Cpu, Engine};
use super::random_games::{any_game, game, seeded};
use super::{Advice, Aids, Options, SolveError, Strategy, Techniques, solve, solve_with};
use crate::game::{
    Board, Cell, Deal, Drops, Factor, Family, MAX_PLAN_MOVES, Move, Position, Preset, Rules, Setup, Size,
    Square, Tier, Tile,
};

pub(super) fn fixed(strategy: Strategy, width: usize) -> Options {
    Options { strategy, width: Some(width), threads: 1, ..Options::default() }
}

pub(super) fn advise(position: &Position, options: &Options) -> Advice {
    solve(position, options, &Aids::default()).unwrap()
}

fn replayed(position: &Position, moves: &[Move]) -> Position {
    let mut position = position.clone();
    for &played in moves {
        position.play(played).unwrap_or_else(|error| panic!("{played} is illegal: {error:?}"));
    }
    position
}

/// Whether there is a legal move, and a tile to drag or three to merge.
fn can_score(position: &Position) -> bool {
    let tiles = || position.board().tiles().map(|(_, tile)| tile).filter(|tile| tile.tier < Tier::Orange);
    let has_three = tiles().any(|tile| tiles().filter(|&other| other == tile).count() >= 3);
    !position.legal_moves().is_empty() && (position.rules().drag || has_three)
}

pub(super) fn assert_sound(position: &Position, advice: &Advice) {
    let end = replayed(position, &advice.moves);
    assert!(advice.moves.len() <= MAX_PLAN_MOVES);
    let is_over = !can_score(&end) || advice.moves.len() == MAX_PLAN_MOVES;
    assert_eq!(advice.exact, (is_over || position.drops_are_known()) && end.board().unknown().is_empty());
    if !position.drops_are_known() {
        assert_eq!(advice.moves.is_empty(), !can_score(position));
    } else if let Some((_, earlier)) = advice.moves.split_last() {
        assert!(replayed(position, earlier).score() < end.score(), "the last move is for nothing");
    }
    assert!(if advice.exact { advice.score == end.score() } else { advice.score >= end.score() });
    assert!(advice.alternatives.is_sorted_by(|a, b| a.score >= b.score));
    for alternative in &advice.alternatives {
        assert!(position.check(alternative.first).is_ok() && alternative.first != advice.moves[0]);
        assert!(alternative.score <= advice.score);
    }
}

fn usual(families: usize, steps: u32, seed: u64) -> Position {
    Deal { families, steps, stones: 3, ..Deal::new(Preset::King.rules()) }.position(seed)
}

pub(super) fn written(grid: &str, drops: &str, steps: u32) -> Position {
    let drops = Drops::repeating(drops.split(' ').map(|token| token.parse::<Cell>().unwrap().tile()));
    Position::new(Setup { steps, drops, ..Setup::new(grid.parse().unwrap()) }).unwrap()
}

/// The most that can still be gained, by trying everything; `None` if free drags go on and on.
fn brute_force(position: &Position, depth: u32, memo: &mut HashMap<(Board, Drops, u32), u64>) -> Option<u64> {
    let key = (position.board().clone(), position.drops().clone(), position.steps());
    if let Some(&gain) = memo.get(&key) {
        return Some(gain);
    }
    let mut best = 0;
    for played in position.legal_moves() {
        let mut next = position.clone();
        let points = next.play(played).unwrap().points();
        let rest = if next.steps() == 0 { 0 } else { brute_force(&next, depth.checked_sub(1)?, memo)? };
        best = best.max(points + rest);
    }
    memo.insert(key, best);
    (memo.len() < 1500).then_some(best)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_strategy_gives_legal_moves_and_an_exact_plan_replays_to_its_score(position in any_game(3..=10, 0..=6)) {
        // The plain engine takes too long over 2,000 free drags on every board.
        prop_assume!(position.rules().free_drag_tier.is_none_or(|tier| tier >= Tier::Purple));
        for &strategy in Strategy::ALL {
            assert_sound(&position, &advise(&position, &fixed(strategy, 2)));
        }
        assert_sound(&position, &advise(&position, &Options { time: Duration::ZERO, ..Options::default() }));
    }
}

#[test]
fn with_up_to_three_steps_on_a_small_board_it_finds_the_optimum() {
    let (mut rng, mut compared, mut with_set_up, mut with_free_drag) = (Rng::with_seed(0), 0, 0, 0);
    while compared < 36 {
        let steps = 1 + compared % 3;
        let position = game(Size::new(3, if steps == 3 { 3 } else { 4 }).unwrap(), steps, &mut rng);
        let Some(best) =
            position.drops_are_known().then(|| brute_force(&position, 9, &mut HashMap::new())).flatten()
        else {
            continue;
        };
        let advice = advise(&position, &Options { time: Duration::from_secs(600), ..Options::default() });
        assert_eq!(advice.score, best, "{position:?}");
        let mut replay = position.clone();
        let turns: Vec<_> = advice.moves.iter().map(|&played| replay.play(played).unwrap()).collect();
        with_set_up += usize::from(matches!(turns.first(), Some(turn) if turn.points() == 0) && best > 0);
        with_free_drag += usize::from(turns.iter().any(|turn| turn.free));
        compared += 1;
    }
    assert!(with_set_up > 0 && with_free_drag > 0, "the sample is too easy");
}

#[test]
fn a_width_gives_the_same_advice_on_any_threads_and_instructions() {
    let known_and_hidden =
        |seed| [(usual(4, 8, seed), 100), (usual(4, 8, seed).with_drops(Drops::default()), 10)];
    for (position, width) in (0..3).flat_map(known_and_hidden) {
        let advice = |threads, portable| {
            let options = Options { threads, ..fixed(Strategy::Beam, width) };
            let techniques = Techniques { portable, ..Techniques::default() };
            Advice {
                elapsed: Duration::ZERO,
                ..solve_with(&position, &options, &Aids::default(), &techniques).unwrap()
            }
        };
        let alone = advice(1, false);
        assert_eq!(alone.alternatives.len(), ALTERNATIVES);
        assert_eq!(alone, advice(2, false));
        assert_eq!(alone, advice(5, true));
    }
}

#[test]
fn it_never_does_worse_than_the_plan_it_starts_from() {
    for position in (0..4).map(|seed| usual(3, 15, seed)) {
        let good = advise(&position, &fixed(Strategy::Beam, 60));
        let aids = Aids { start_from: &good.moves, ..Aids::default() };
        assert!(advise(&position, &fixed(Strategy::Beam, 1)).score < good.score);
        for options in [fixed(Strategy::Beam, 1), Options { time: Duration::ZERO, ..Options::default() }] {
            assert!(solve(&position, &options, &aids).unwrap().score >= good.score);
        }
    }
}

#[test]
fn an_earlier_plan_is_ignored_from_its_first_illegal_move() {
    let position = usual(4, 5, 0);
    let start_from = [position.legal_moves()[0], "drag r9c9".parse().unwrap()];
    let aids = Aids { start_from: &start_from, ..Aids::default() };
    assert_sound(&position, &solve(&position, &fixed(Strategy::Beam, 3), &aids).unwrap());
}

#[test]
fn a_cancelled_search_still_gives_a_whole_plan() {
    let (position, cancel, reports) = (usual(4, 50, 0), AtomicBool::new(false), Mutex::new(Vec::new()));
    let progress = |done: f32| {
        reports.lock().unwrap().push(done);
        cancel.store(done > 0.1, std::sync::atomic::Ordering::Relaxed);
    };
    let aids = Aids { cancel: Some(&cancel), progress: Some(&progress), ..Aids::default() };
    let advice = solve(&position, &fixed(Strategy::Beam, 20), &aids).unwrap();
    assert!(advice.exact);
    assert_sound(&position, &advice);
    assert!(matches!(reports.lock().unwrap().last(), Some(0.1..0.2)));
}

#[test]
fn a_cancelled_search_with_some_grace_makes_more_of_what_it_had_begun() {
    let total = |grace| {
        let score = |seed| {
            let (position, cancel) = (usual(4, 20, seed), AtomicBool::new(false));
            let progress = |done: f32| cancel.store(done > 0.5, std::sync::atomic::Ordering::Relaxed);
            let aids = Aids { cancel: Some(&cancel), progress: Some(&progress), grace, ..Aids::default() };
            let advice = solve(&position, &fixed(Strategy::Beam, 20), &aids).unwrap();
            assert_sound(&position, &advice);
            advice.score
        };
        (0..3).map(score).sum::<u64>()
    };
    assert!(total(Duration::from_secs(600)) > total(Duration::ZERO));
}

#[test]
fn each_improvement_is_told_and_is_a_whole_plan_better_than_the_last() {
    let (position, told, cancel) = (usual(4, 30, 0), Mutex::new(Vec::new()), AtomicBool::new(false));
    let improved = |advice: Advice| {
        let mut told = told.lock().unwrap();
        told.push(advice);
        cancel.store(told.len() == 2, std::sync::atomic::Ordering::Relaxed);
    };
    let poor = advise(&position, &fixed(Strategy::Greedy, 1));
    let aids =
        Aids { improved: Some(&improved), cancel: Some(&cancel), start_from: &poor.moves, ..Aids::default() };
    let last =
        solve(&position, &Options { time: Duration::from_secs(8 * 3600), ..Options::default() }, &aids)
            .unwrap();
    let told = told.into_inner().unwrap();
    told.iter().for_each(|advice| assert_sound(&position, advice));
    assert_eq!((told[0].score, told[1].score), (poor.score, last.score));
    assert!(last.score > poor.score);
}

#[test]
fn a_bonus_too_large_for_the_packed_board_still_scores_exactly() {
    let mut setup = written("A1 B1 C1\nB1 C1 A1\nA1 B1 A4", "A1 B1 C1", 2).setup().clone();
    setup.rules = Rules { per_bonus: Factor::ONE, ..setup.rules };
    setup.board.put(Square::new(2, 2), "A4".parse().unwrap(), u32::MAX);
    let position = Position::new(setup).unwrap();
    let advice = advise(&position, &fixed(Strategy::Beam, 5));
    assert_sound(&position, &advice);
    assert!(advice.score >= 640 << 32);
}

#[test]
fn odd_games_get_sensible_answers() {
    let long = Options { time: Duration::from_secs(600), ..Options::default() };
    let stones = advise(&written("XX XX XX\nXX XX XX\nXX XX XX", "A1", 50), &long);
    assert_eq!((stones.moves.len(), stones.score, stones.exact), (0, 0, true));
    let no_steps = advise(&written("A1 A1 B1\nB1 C1 A1\nC1 B1 C1", "??", 0), &long);
    assert_eq!((no_steps.moves.len(), no_steps.score, no_steps.exact), (0, 0, true));

    let unmatched = written("A1 B1 C1\nA2 B2 C2\nA3 B3 C3", "A1 B1 C1", 20);
    let one_family =
        usual(3, 10, 0).with_drops(Drops::repeating([Some(Tile::white(Family::named("A").unwrap()))]));
    for (position, options) in [(unmatched, fixed(Strategy::Beam, 20)), (one_family, long)] {
        let advice = advise(&position, &options);
        assert_sound(&position, &advice);
        assert!(advice.exact && advice.score > 0);
    }
}

#[test]
fn endless_free_drags_stop_at_the_longest_plan() {
    let position = written("A5 B1 C1\nB1 C1 A1\nA1 B1 A1", "A5", 5);
    for options in
        [Options { time: Duration::from_secs(600), ..Options::default() }, fixed(Strategy::Greedy, 1)]
    {
        let advice = advise(&position, &options);
        assert_sound(&position, &advice);
        assert_eq!((advice.moves.len(), advice.exact), (MAX_PLAN_MOVES, true));
    }
    assert_sound(&position, &advise(&position, &fixed(Strategy::Article, 7)));
}

#[test]
fn it_outscores_the_article_on_known_drops_and_greedy_on_hidden_ones() {
    let total = |score: &dyn Fn(Position) -> u64| (0..4).map(|seed| score(usual(4, 25, seed))).sum::<u64>();
    let planned = |strategy, width| total(&|game| advise(&game, &fixed(strategy, width)).score);
    let (ours, article) = (planned(Strategy::Beam, 40), planned(Strategy::Article, 7));
    assert!(4 * ours > 5 * article, "{ours} against {article}");

    let played_blind = |strategy| {
        total(&|mut game| {
            while game.steps() > 0 {
                let seen = game.clone().with_drops(Drops::default());
                game.play(advise(&seen, &fixed(strategy, 2)).moves[0]).unwrap();
            }
            game.score()
        })
    };
    let (ours, greedy) = (played_blind(Strategy::Beam), played_blind(Strategy::Greedy));
    assert!(4 * ours > 5 * greedy, "{ours} against {greedy}");
}

#[test]
fn where_no_drag_is_free_oranges_are_still_dragged() {
    let mut setup = usual(5, 6, 0).setup().clone();
    setup.rules.free_drag_tier = None;
    for (col, orange) in ["A5", "B5", "C5"].into_iter().enumerate() {
        setup.board.put(Square::new(0, col), orange.parse().unwrap(), 0);
    }
    let known = Position::new(setup).unwrap();
    let drags = |moves: &[Move]| moves.iter().filter(|played| matches!(played, Move::Drag(_))).count();
    assert!(drags(&advise(&known, &fixed(Strategy::Beam, 20)).moves) >= 3);
    let mut game = known;
    while game.steps() > 0 {
        game.play(advise(&game.clone().with_drops(Drops::default()), &fixed(Strategy::Beam, 4)).moves[0])
            .unwrap();
    }
    assert!(game.score() > 3 * 4000);
}

#[test]
fn nine_families_are_refused() {
    let position = written("A1 B1 C1\nD1 E1 F1\nG1 H1 A1", "I1", 5);
    assert_eq!(solve(&position, &Options::default(), &Aids::default()), Err(SolveError::TooManyFamilies(9)));
}

#[test]
fn greedy_takes_the_best_swap_with_no_drops_and_drags_when_it_should() {
    let grid = "A2 A2 B1 C4\nB1 C1 A2 B1\nC1 B1 C1 A5";
    let moves = |steps| advise(&written(grid, "D1 E1 F1 G1", steps), &fixed(Strategy::Greedy, 1)).moves;
    let words = |moves: Vec<Move>| moves.iter().map(Move::to_string).collect::<Vec<_>>();
    assert_eq!(words(moves(5))[..2], ["drag r3c4", "swap r1c3 r2c3"]);
    assert_eq!(words(moves(1)), ["drag r3c4", "drag r2c4", "swap r1c3 r2c3"]);
}

#[test]
fn sampled_queues_keep_to_the_preview_the_cycle_and_the_odds() {
    let position = written("A1 B1 C1\nB1 C1 A1\nA1 B1 A1", "C1 ?? B1 ??", 5);
    let odds = Odds::new(&position, &[(Tile::white(Family::named("A").unwrap()), 21)]);
    let engine = Engine::<u64>::new(&position, odds.families().to_vec(), Cpu::fastest());
    let sampler = odds.sampler(&engine, position.drops(), 50, 0);
    let mut seconds_of_a = 0;
    for queue in (0..100).map(|number| sampler.sample(number)) {
        let drops: Vec<usize> = queue.codes().map(|code| code.family()).collect();
        assert!(matches!(drops[..], [2, 0..3, 1, 0..3]), "{drops:?}");
        seconds_of_a += usize::from(drops[1] == 0);
    }
    // 21 seen and 3 assumed, of 30.
    assert!((78..=82).contains(&seconds_of_a), "{seconds_of_a}");
}
