//! Games with no pixels: the follower is shown what a reader would see.

mod certainty;
mod screenshots;

use fastrand::Rng;

use super::*;
use crate::bench::simulated_game::{PREVIEW, SimulatedGame, screen, taught};
use crate::game::{Cell, Deal, Fill, Landing, Move, Position, Preset, Rules, Square, Stones};
use crate::solver::Options;

fn deal(rules: Rules, seed: u64) -> Deal {
    Deal { families: 3 + seed as usize % 3, stones: 2 + seed as usize % 4, ..Deal::new(rules) }
}

fn played_out(deal: Deal, told: Preset, preview: usize, seed: u64) -> SimulatedGame {
    let mut rng = Rng::with_seed(seed);
    let mut run = SimulatedGame::new(deal.position(seed), told, preview);
    run.play_out(|facts| casual_move(&facts.position().unwrap(), &mut rng).into_iter().collect());
    assert_eq!((run.truth.steps(), run.follower.facts().count.steps), (0, 0), "seed {seed}");
    run
}

/// A `king` game that has gone on until its cycle is known.
fn under_way(seed: u64) -> (SimulatedGame, Rng) {
    let mut rng = Rng::with_seed(seed);
    let mut run = SimulatedGame::new(deal(Preset::King.rules(), seed).position(seed), Preset::King, PREVIEW);
    while run.cycle_known_after.is_none() {
        play_casually(&mut run, &mut rng);
        run.show(&[]).unwrap();
    }
    (run, rng)
}

fn play_casually(run: &mut SimulatedGame, rng: &mut Rng) -> Move {
    let played = casual_move(&run.truth, rng).unwrap();
    run.truth.play(played).unwrap();
    played
}

#[test]
fn the_cycle_is_learnt_and_never_wrong_and_the_score_is_the_games() {
    for (seed, preview) in (0..12).zip([PREVIEW, 0].into_iter().cycle()) {
        let run = played_out(deal(Preset::King.rules(), seed), Preset::King, preview, seed);
        assert!(run.cycle_known_after.is_some() && !run.was_wrong && !run.switched, "seed {seed}");
        assert_eq!(run.follower.facts().count.score, run.truth.score(), "seed {seed}");
        let dealt = deal(Preset::King.rules(), seed).position(seed);
        assert_eq!(&run.follower.facts().first.drops, dealt.drops(), "seed {seed}");
    }
}

#[test]
fn secret_rules_are_recognised() {
    let king = Preset::King.rules();
    let secrets = [
        Rules { landing: Landing::StackOrder, ..king },
        Rules { fill: Fill::Rows, ..king },
        Rules { stones: Stones::Falling, ..king },
    ];
    for (seed, secret) in (0..6).zip(secrets.into_iter().cycle()) {
        // Landing rules differ only in cascades, which the solver seeks and a casual player seldom meets.
        let mut run = SimulatedGame::new(deal(secret, seed).position(seed), Preset::King, PREVIEW);
        run.play_advised(&Options { width: Some(4), threads: 1, ..Options::default() });
        assert_eq!(run.follower.facts().theory, Theory { rules: secret, cycle: Some(12) }, "seed {seed}");
        assert!(run.follower.facts().setup.drops.fully_known(), "seed {seed}");
    }
}

#[test]
fn a_rule_set_by_name_is_never_switched() {
    let truth = deal(Rules { landing: Landing::StackOrder, ..Preset::King.rules() }, 1).position(1);
    let mut run = SimulatedGame::new(truth, Preset::King, PREVIEW);
    let mut told = run.follower.told().clone();
    told.rules.landing = Some(Landing::Highest);
    run.follower.revise(taught(), &told, |_| {});
    let mut rng = Rng::with_seed(1);
    let mut causes = Vec::new();
    while run.truth.steps() > 0 {
        play_casually(&mut run, &mut rng);
        causes.extend(run.show(&[]));
        assert_eq!(run.follower.facts().theory.rules.landing, Landing::Highest);
    }
    assert!(causes.contains(&Cause::Surprise));
}

#[test]
fn drops_that_do_not_repeat_are_found_out_and_counted() {
    for (seed, preview) in (0..6).zip([0, PREVIEW].into_iter().cycle()) {
        let run =
            played_out(Deal { cycle: 0, ..deal(Preset::King.rules(), seed) }, Preset::King, preview, seed);
        assert_eq!(
            run.follower.facts().theory,
            Theory { rules: Preset::King.rules(), cycle: None },
            "seed {seed}"
        );
        assert!(run.follower.facts().odds.iter().all(|&(_, count)| count > facts::PRIOR_DROPS));
        assert_eq!(run.follower.facts().odds.len(), deal(Preset::King.rules(), seed).families);
    }
}

#[test]
fn hidden_drops_keep_the_score_within_a_few_percent() {
    for seed in 0..6 {
        let run = played_out(deal(Preset::Boss.rules(), seed), Preset::Boss, 0, seed);
        assert!(!run.switched, "seed {seed}");
        assert!(
            run.follower.facts().count.score.abs_diff(run.truth.score()) * 25 <= run.truth.score(),
            "seed {seed}"
        );
    }
}

#[test]
fn planned_moves_that_went_by_unseen_are_retraced() {
    for seed in 0..6 {
        let (mut run, mut rng) = under_way(seed);
        let plan: Vec<Move> = (0..3).map(|_| play_casually(&mut run, &mut rng)).collect();
        assert_eq!(run.show(&plan[..2]), Some(Cause::Skipped), "seed {seed}");
        assert_eq!(run.follower.facts().count.score, run.truth.score());
        assert_eq!(&run.follower.facts().setup.drops, run.truth.drops());
    }
}

#[test]
fn unhinted_moves_that_went_by_unseen_are_mostly_retraced_and_never_to_another_place_in_the_cycle() {
    let mut retraced = 0;
    for seed in 0..12 {
        let (mut run, mut rng) = under_way(seed);
        (0..3).for_each(|_| _ = play_casually(&mut run, &mut rng));
        retraced += usize::from(
            run.show(&[]) == Some(Cause::Skipped) && run.follower.facts().count.score == run.truth.score(),
        );
        assert!(!run.was_wrong, "seed {seed}");
    }
    assert!(retraced > 6, "only {retraced} of 12");
}

#[test]
fn a_stored_log_gives_the_same_facts_again() {
    for (seed, preset) in (0..6).zip([Preset::King, Preset::Boss].into_iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let mut run = SimulatedGame::new(deal(preset.rules(), seed).position(seed), preset, 0);
        for _ in 0..6 {
            let played = play_casually(&mut run, &mut rng);
            run.show(&[played]).unwrap();
            let log = serde_json::from_str(&serde_json::to_string(run.follower.log()).unwrap()).unwrap();
            let restored = Follower::new(log, taught(), run.follower.told());
            let facts = |it: &Facts| {
                (it.setup.clone(), it.count, it.odds.clone(), it.first.clone(), it.moves.clone())
            };
            assert_eq!(facts(restored.facts()), facts(run.follower.facts()), "seed {seed}");
            run.follower = restored;
        }
    }
}

#[test]
fn one_odd_refill_leaves_a_confirmed_cycle_in_place() {
    for seed in 0..6 {
        let (mut run, mut rng) = under_way(seed);
        let (cycle, mut has_fallen) = (run.follower.facts().first.drops.clone(), false);
        while run.truth.steps() > 20 {
            let (mut odd, played) = (run.truth.clone(), play_casually(&mut run, &mut rng));
            if !has_fallen && run.follower.facts().is_cycle_confirmed {
                let mut drops: Vec<_> = odd.drops().listed().collect();
                drops[0] = drops.iter().copied().find(|&other| other != drops[0]).unwrap();
                odd = odd.with_drops(crate::game::Drops::repeating(drops));
                odd.play(played).unwrap();
                has_fallen = odd.dropped() == run.truth.dropped() && odd.score() == run.truth.score();
                run.truth = if has_fallen { odd.with_drops(run.truth.drops().clone()) } else { run.truth };
            }
            run.show(&[played]).unwrap();
        }
        let facts = run.follower.facts();
        assert!(has_fallen && facts.is_cycle_confirmed && !run.was_wrong, "seed {seed}");
        assert_eq!((&facts.first.drops, facts.count.score), (&cycle, run.truth.score()), "seed {seed}");
    }
}

#[test]
fn a_stone_that_breaks_is_taken_as_true_and_the_cycle_survives() {
    let (mut run, mut rng) = under_way(1);
    let mut setup = run.truth.setup().clone();
    let stone: Square = setup.board.cells().find(|&(_, cell)| cell == Cell::Stone).unwrap().0;
    setup.board.put(stone, "A5".parse().unwrap(), 0);
    setup.drops.draw();
    run.truth = Position::new(setup).unwrap();
    assert_eq!(run.show(&[]), Some(Cause::Surprise));
    play_casually(&mut run, &mut rng);
    assert_eq!(run.show(&[]), Some(Cause::Move));
    assert_eq!(&run.follower.facts().setup.drops, run.truth.drops());
    assert!(!run.was_wrong && !run.switched);
}

#[test]
fn a_new_deal_or_a_retry_is_another_game_with_or_without_a_counter() {
    for seed in 0..12 {
        let (run, _) = under_way(seed);
        for next in [seed, seed + 12] {
            for counter in [Some(50), None] {
                let mut seen = screen(&deal(Preset::King.rules(), next).position(next), 0);
                seen.rest.counter = counter;
                let is_another = run.follower.after(seen, taught()).is_another_game(&run.follower, true);
                assert!(is_another, "seeds {seed} and {next}");
            }
        }
    }
}

/// A casual player's move: the best of a handful tried at random.
fn casual_move(position: &Position, rng: &mut Rng) -> Option<Move> {
    const TRIED: usize = 40;
    let mut moves = position.legal_moves();
    rng.shuffle(&mut moves);
    moves
        .into_iter()
        .take(TRIED)
        .max_by_key(|&tried| position.clone().play(tried).map_or(0, |turn| turn.points()))
}

#[test]
fn a_game_without_a_refill_is_followed_as_its_cells_turn_into_holes() {
    let rules = Rules { refill: false, ..Preset::Sequel.rules() };
    let told = GameSettings {
        rules: rules.into(),
        steps: 6,
        cycle: 0,
        drops: Vec::new(),
        goal: None,
        mode_is_open: false,
        steps_are_given: false,
    };
    for seed in 0..6 {
        let mut game = Deal { steps: told.steps, ..deal(rules, seed) }.position(seed);
        let (mut follower, mut rng) =
            (Follower::begin(screen(&game, 0), taught(), &told), Rng::with_seed(seed));
        while game.steps() > 0 {
            let played = casual_move(&game, &mut rng).unwrap();
            game.play(played).unwrap();
            follower = follower.after(screen(&game, 0), taught());
            assert_eq!(follower.facts().last.cause(), Some(Cause::Move), "seed {seed}");
        }
        assert_eq!(follower.facts().count.score, game.score(), "seed {seed}");
    }
}
