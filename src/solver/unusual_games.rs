//! Tests on games unlike the usual one: small, crowded, very large or short of things to do.

use std::time::Duration;

use super::tests::{advise, assert_sound, fixed, written};
use super::{Options, Strategy};
use crate::game::{Deal, Drops, Plan, Position, Preset, Rules, Setup, Size, Stones};

fn under(position: &Position, change: impl FnOnce(Rules) -> Rules) -> Position {
    Position::new(Setup { rules: change(*position.rules()), ..position.setup().clone() }).unwrap()
}

#[test]
fn eight_families_on_sixteen_cells_score_more_than_under_the_articles_solver() {
    let grid = "C1 A1 A1 B1\nA1 B1 G1 B1\nA1 F1 C1 F1\nC1 F1 D1 D1";
    let position = written(grid, "E1 H1 C1 G1 C1 D1 B1 A1 D1 B1 F1 A1", 50);
    let advice = advise(&position, &fixed(Strategy::Beam, 2000));
    assert_sound(&position, &advice);
    assert!(advice.score > 3140, "{}", advice.score);
}

#[test]
fn small_short_and_crowded_games_score_more_than_under_the_articles_solver() {
    for (side, families, steps) in [(5, 6, 50), (5, 5, 15), (4, 5, 30)] {
        let size = Size::new(side, side).unwrap();
        let deal = Deal { size, families, steps, stones: 2, ..Deal::new(Preset::King.rules()) };
        let [ours, article] = [Strategy::Beam, Strategy::Article].map(|strategy| {
            (0..8).map(|seed| advise(&deal.position(seed), &fixed(strategy, 50)).score).sum::<u64>()
        });
        assert!(100 * ours > 104 * article, "{ours} against {article} on {deal:?}");
    }
}

#[test]
fn a_board_on_which_no_swap_matches_is_searched_for_all_its_time() {
    let position = written("A1 B1 C1 D1\nA2 B2 C2 D2\nB1 A1 D1 C1\nB2 A2 D2 C2", "A1 B1 C1 D1 B1", 50);
    let time = Duration::from_millis(600);
    assert!(advise(&position, &Options { time, threads: 1, ..Options::default() }).elapsed > time / 2);
}

#[test]
fn a_plan_has_no_move_that_it_could_do_without() {
    let dealt = written("A1 B1 A1 C1\nA2 C1 B1 A2\nB1 A1 C1 D1\nC1 B1 B2 C2", "A1", 50);
    for drag in [true, false] {
        let position = under(&dealt, |rules| Rules { refill: false, drag, ..rules });
        for &strategy in Strategy::ALL {
            let advice = advise(&position, &fixed(strategy, 200));
            assert_sound(&position, &advice);
            assert!(advice.exact && advice.score > 0 && advice.moves.len() <= 16, "{advice:?}");
            for left_out in 0..advice.moves.len() {
                let mut moves = advice.moves.clone();
                moves.remove(left_out);
                assert_ne!(Plan::new(position.clone(), &moves).ok().map(|it| it.score()), Some(advice.score));
            }
        }
    }
}

#[test]
fn where_nothing_can_be_scored_no_move_is_advised() {
    let no_drags = |grid| under(&written(grid, "A1 B1", 50), |rules| Rules { drag: false, ..rules });
    let (pairs, no_line) =
        (no_drags("A1 A1 B1\nB1 C1 C1\nA2 B2 C2"), no_drags("A1 A1 XX\nA1 XX B1\nXX B1 XX"));
    for position in [pairs.clone(), pairs.with_drops(Drops::default()), no_line] {
        let advice = advise(&position, &fixed(Strategy::Beam, 20));
        assert_eq!((advice.moves.len(), advice.score, advice.exact), (0, 0, true));
    }
}

#[test]
fn where_nothing_can_merge_the_projection_is_what_the_drags_earn() {
    for (grid, most) in [("XX XX XX\nXX A1 XX\nXX XX XX", 500), ("A3 B1 XX\nXX XX XX\nXX XX XX", 650)] {
        for stones in [Stones::Fixed, Stones::Falling] {
            let position = under(&written(grid, "??", 50), |rules| Rules { stones, ..rules });
            assert_eq!(advise(&position, &fixed(Strategy::Beam, 4)).score, most, "{grid}");
        }
    }
}

#[test]
fn the_projection_grows_with_the_board_up_to_the_largest() {
    for (preset, families) in [(Preset::King, 4), (Preset::Boss, 6)] {
        let projected = [4, 6, 8, 10].map(|side| {
            let deal = Deal { size: Size::new(side, side).unwrap(), families, ..Deal::new(preset.rules()) };
            advise(&deal.position(0).with_drops(Drops::default()), &fixed(Strategy::Beam, 1)).score
        });
        assert!(projected.is_sorted(), "{projected:?}");
    }
}
