use fastrand::Rng;

use super::*;
use crate::advisor::trial::{PREVIEW, Trial};
use crate::game::{Deal, Fill, Landing, Preset, Rules, Square, Stones};
use crate::solver::Options;

fn deal(rules: Rules, seed: u64) -> Deal {
    Deal { families: 3 + seed as usize % 3, stones: 2 + seed as usize % 4, ..Deal::new(rules) }
}

fn played_out(deal: Deal, told: Preset, preview: usize, seed: u64) -> Trial {
    let mut rng = Rng::with_seed(seed);
    let mut trial = Trial::new(deal.position(seed), told, preview);
    trial.play_out(|follower, _| casual_move(&follower.position().unwrap(), &mut rng).into_iter().collect());
    assert_eq!((trial.truth.steps(), trial.follower.steps()), (0, 0), "seed {seed}");
    trial
}

/// A `king` game that has gone on until its cycle is known.
fn under_way(seed: u64) -> (Trial, Rng) {
    let mut rng = Rng::with_seed(seed);
    let mut trial = Trial::new(deal(Preset::King.rules(), seed).position(seed), Preset::King, PREVIEW);
    while trial.cycle_known_after.is_none() {
        play_casually(&mut trial, &mut rng);
        trial.show(&[]).unwrap();
    }
    (trial, rng)
}

fn play_casually(trial: &mut Trial, rng: &mut Rng) -> Move {
    let played = casual_move(&trial.truth, rng).unwrap();
    trial.truth.play(played).unwrap();
    played
}

#[test]
fn the_cycle_is_learnt_and_never_wrong_and_the_score_is_the_games() {
    for (seed, preview) in (0..12).zip([PREVIEW, 0].into_iter().cycle()) {
        let trial = played_out(deal(Preset::King.rules(), seed), Preset::King, preview, seed);
        assert!(trial.cycle_known_after.is_some() && !trial.was_wrong && !trial.switched, "seed {seed}");
        assert_eq!(trial.follower.score(), trial.truth.score(), "seed {seed}");
        let dealt = deal(Preset::King.rules(), seed).position(seed);
        assert_eq!(trial.follower.opening_cycle().as_ref(), Some(dealt.drops()), "seed {seed}");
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
        let mut trial = Trial::new(deal(secret, seed).position(seed), Preset::King, PREVIEW);
        trial.play_advised(&Options { width: Some(4), threads: 1, ..Options::default() });
        assert_eq!(trial.follower.theory(), Theory { rules: secret, cycle: Some(12) }, "seed {seed}");
        assert!(trial.follower.drops().fully_known(), "seed {seed}");
    }
}

#[test]
fn a_rule_set_by_name_is_never_switched() {
    let truth = deal(Rules { landing: Landing::StackOrder, ..Preset::King.rules() }, 1).position(1);
    let mut trial = Trial::new(truth, Preset::King, PREVIEW);
    trial.follower.choice.landing = Some(Landing::Highest);
    let mut rng = Rng::with_seed(1);
    let mut causes = Vec::new();
    while trial.truth.steps() > 0 {
        play_casually(&mut trial, &mut rng);
        causes.extend(trial.show(&[]));
        assert_eq!(trial.follower.theory().rules.landing, Landing::Highest);
    }
    assert!(causes.contains(&Cause::Surprise));
}

#[test]
fn drops_that_do_not_repeat_are_found_out_and_counted() {
    for (seed, preview) in [(1, PREVIEW), (2, 0), (4, 0), (5, PREVIEW)] {
        let trial =
            played_out(Deal { cycle: 0, ..deal(Preset::King.rules(), seed) }, Preset::King, preview, seed);
        assert_eq!(
            trial.follower.theory(),
            Theory { rules: Preset::King.rules(), cycle: None },
            "seed {seed}"
        );
        assert!(trial.follower.odds().iter().all(|&(_, count)| count > PRIOR_DROPS));
        assert_eq!(trial.follower.odds().len(), trial.follower.families.len());
    }
}

#[test]
fn hidden_drops_keep_the_score_within_a_few_percent() {
    for seed in 0..6 {
        let trial = played_out(deal(Preset::Boss.rules(), seed), Preset::Boss, 0, seed);
        assert!(!trial.switched, "seed {seed}");
        assert!(
            trial.follower.score().abs_diff(trial.truth.score()) * 25 <= trial.truth.score(),
            "seed {seed}"
        );
    }
}

#[test]
fn planned_moves_that_went_by_unseen_are_retraced() {
    for seed in 0..6 {
        let (mut trial, mut rng) = under_way(seed);
        let plan: Vec<Move> = (0..3).map(|_| play_casually(&mut trial, &mut rng)).collect();
        assert_eq!(trial.show(&plan[..2]), Some(Cause::Skipped), "seed {seed}");
        assert_eq!(trial.follower.score(), trial.truth.score());
        assert_eq!(&trial.follower.drops(), trial.truth.drops());
    }
}

#[test]
fn a_stone_that_breaks_is_taken_as_true_and_the_cycle_survives() {
    let (mut trial, mut rng) = under_way(1);
    let mut setup = trial.truth.setup().clone();
    let stone: Square = setup.board.cells().find(|&(_, cell)| cell == Cell::Stone).unwrap().0;
    setup.board.put(stone, "A5".parse().unwrap(), 0);
    setup.drops.draw();
    trial.truth = Position::new(setup).unwrap();
    assert_eq!(trial.show(&[]), Some(Cause::Surprise));
    play_casually(&mut trial, &mut rng);
    assert_eq!(trial.show(&[]), Some(Cause::Move));
    assert_eq!(&trial.follower.drops(), trial.truth.drops());
    assert!(!trial.was_wrong && !trial.switched);
}

#[test]
fn a_new_deal_or_a_retry_is_another_game_with_or_without_a_counter() {
    for seed in 0..12 {
        let (trial, _) = under_way(seed);
        for next in [seed, seed + 12] {
            for counter in [Some(50), None] {
                let board = deal(Preset::King.rules(), next).position(next).board().clone();
                let observation = Observation { board, counter, preview: Vec::new() };
                assert!(
                    trial.follower.clone().follow(&observation, &[]).is_none(),
                    "seeds {seed} and {next}"
                );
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
