//! Games of which only every other board is seen, with no preview.

use super::*;
use crate::game::Drops;

/// What is known of a game after 24 moves of a player who takes a merge when they see one.
fn scouted(deal: Deal, seed: u64) -> (Position, std::sync::Arc<Facts>) {
    let (first, mut rng) = (deal.position(seed), Rng::with_seed(seed));
    let told = GameSettings::of(Preset::King, first.steps());
    let (mut game, mut follower) = (first.clone(), Follower::begin(screen(&first, 0), taught(), &told));
    for number in 1..=24 {
        let mut moves = game.legal_moves();
        rng.shuffle(&mut moves);
        let merges = |it: &&Move| game.clone().play(**it).is_ok_and(|turn| !turn.waves.is_empty());
        game.play(*moves.iter().find(merges).unwrap_or(&moves[0])).unwrap();
        if number % 2 == 0 {
            follower = follower.after(screen(&game, 0), taught());
        }
    }
    (first, follower.scouted(taught()).facts().clone())
}

#[test]
fn the_cycle_is_found_from_its_first_drop_whichever_way_the_board_fills() {
    let king = Preset::King.rules();
    for (seed, rules) in (0..3).zip([king, king, Rules { fill: Fill::Rows, ..king }]) {
        let (first, facts) = scouted(Deal { families: 5, ..deal(rules, seed) }, seed);
        assert_eq!(
            facts.certain_first().map(|it| it.setup().clone()).as_ref(),
            Some(first.setup()),
            "seed {seed}"
        );
    }
}

#[test]
fn drops_that_do_not_repeat_are_given_no_cycle() {
    let (_, facts) = scouted(Deal { families: 5, cycle: 0, ..deal(Preset::King.rules(), 0) }, 0);
    assert!(!facts.is_cycle_confirmed && !Drops::fully_known(&facts.first.drops));
}
