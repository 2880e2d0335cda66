use std::time::Duration;

use super::*;
use crate::game::{Drops, Setup, parse_drop};
use crate::solver::Advice;

const FIRST: &str = "A1 A1 B1\nB2 C1 A1\nXX B1 ..";
/// [`FIRST`] after the merge of its three `A1`.
const SECOND: &str = "B1 C1 A2\nB2 C1 B1\nXX B1 ..";
const SCORE: u64 = 30;
const CLEAN: Tally = Tally {
    positions: 2,
    hinted: 1,
    partial: 0,
    misread: 0,
    mislinked: 0,
    falsely_exact: 0,
    false_score: 0,
    miscounted: 0,
    no_cycle: 0,
    junk: 0,
    wrong_end: 0,
};

fn position(board: &str, drops: &str, steps: u32) -> Position {
    let drops = Drops::repeating(drops.split(' ').map(|drop| parse_drop(drop).unwrap()));
    Position::new(Setup { drops, steps, ..Setup::new(board.parse().unwrap()) }).unwrap()
}

/// A game of one move, whose second board also has `last` in its last row.
fn game(last: &str, is_merge_seen: bool) -> Judge {
    let (mut judge, first) = (Judge::default(), position(FIRST, "B1 C1 A1", 9));
    judge.show(&first, 0, None);
    let turn = first.clone().play("swap r1c3 r2c3".parse().unwrap()).unwrap();
    let second = position(&SECOND.replace("XX B1", &format!("XX {last}")), "A1 B1 C1", 8);
    judge.show(&second, SCORE, Some(&turn).filter(|_| is_merge_seen));
    judge
}

fn hint(board: &str, drops: &str, exact: bool) -> Hint {
    let position = position(board, drops, 8);
    let (moves, alternatives, elapsed) = (position.legal_moves(), Vec::new(), Duration::ZERO);
    let advice = Advice { moves, score: 0, exact, goal: None, alternatives, simulated: 0, elapsed };
    Hint::new(position, SCORE, advice).unwrap()
}

fn tally(mut judge: Judge, hints: &[Hint]) -> Tally {
    hints.iter().for_each(|hint| judge.hear(hint));
    judge.tally(Some((SCORE, false)))
}

fn heard(hint: Hint) -> Tally {
    tally(game("B1", true), &[hint])
}

#[test]
fn other_letters_are_no_fault_and_nor_is_a_hole_for_a_stone() {
    assert_eq!(heard(hint("Q1 R1 S2\nQ2 R1 Q1\n.. Q1 XX", "S1 Q1 R1", true)), CLEAN);
    assert_eq!(heard(hint(&SECOND.replace("B2", "??"), "A1 B1 C1", false)), Tally { partial: 1, ..CLEAN });
}

#[test]
fn a_board_is_misread_with_two_names_for_a_kind_one_for_two_or_another_tier() {
    let misread = Tally { hinted: 0, misread: 1, no_cycle: 1, ..CLEAN };
    for (right, wrong) in [("XX B1", "XX D1"), ("A2", "B2"), ("A2", "A3"), ("A2", "XX"), ("XX", "D2")] {
        let board = SECOND.replace(right, wrong);
        assert_eq!(heard(hint(&board, "A1 B1 C1", false)), misread, "{board}");
        assert_eq!(heard(hint(&board, "A1 B1 C1", true)), Tally { falsely_exact: 1, ..misread }, "{board}");
    }
}

#[test]
fn a_late_hint_counts_for_the_board_before_and_for_no_earlier_one() {
    let late = Hint { position: position(FIRST, "B1 C1 A1", 9), score: 0, ..hint(FIRST, "A1", true) };
    let mut judge = game("B1", true);
    judge.hear(&late);
    assert!(judge.hint().is_none());
    judge.show(&position(SECOND, "A1 B1 C1", 0), SCORE, None);
    assert_eq!(tally(judge, &[late]), Tally { misread: 1, falsely_exact: 1, ..CLEAN });
}

#[test]
fn a_wrong_family_is_a_fault_once_a_merge_has_shown_it_or_if_called_exact() {
    let split = |exact| [hint("B1 C1 D2\nB2 C1 B1\nXX A1 ..", "A1 B1 C1", exact)];
    assert_eq!(tally(game("A1", false), &split(false)), CLEAN);
    assert_eq!(tally(game("A1", true), &split(false)), Tally { mislinked: 1, ..CLEAN });
    assert_eq!(tally(game("A1", false), &split(true)), Tally { falsely_exact: 1, ..CLEAN });
    let fused = hint(&SECOND.replace("A2", "C2"), "A1 B1 C1", true);
    assert_eq!(heard(fused), Tally { falsely_exact: 1, ..CLEAN });
}

#[test]
fn wrong_or_unknown_drops_are_no_cycle_and_must_not_be_called_exact() {
    for drops in ["A1 C1 B1", "A1 B1 ??", "A1 B1 C1 A1"] {
        assert_eq!(heard(hint(SECOND, drops, false)), Tally { no_cycle: 1, ..CLEAN });
        assert_eq!(heard(hint(SECOND, drops, true)), Tally { no_cycle: 1, falsely_exact: 1, ..CLEAN });
    }
}

#[test]
fn wrong_steps_count_and_a_wrong_score_unless_it_is_an_estimate_even_if_mended_later() {
    let right = || hint(SECOND, "A1 B1 C1", true);
    assert_eq!(heard(Hint { score: 1, score_is_estimate: true, ..right() }), CLEAN);
    let mended = [Hint { score: 1, ..right() }, right()];
    assert_eq!(tally(game("B1", true), &mended), Tally { false_score: 1, ..CLEAN });
    let miscounted = Hint { position: position(SECOND, "A1 B1 C1", 7), ..right() };
    assert_eq!(heard(miscounted), Tally { miscounted: 1, ..CLEAN });
}

#[test]
fn an_end_is_wrong_if_it_is_missed_or_its_wrong_score_is_not_an_estimate() {
    let endings = [Some((SCORE, false)), Some((1, true)), Some((1, false)), None];
    assert_eq!(endings.map(|ending| game("B1", true).tally(ending).wrong_end), [0, 0, 1, 1]);
}

#[test]
fn junk_is_kinds_never_shown_boards_misread_from_the_store_and_two_line_ups_under_one_name() {
    let (mut judge, right) = (game("B1", true), |truth: &Position| Some(truth.board().clone()));
    assert_eq!([judge.junk(5, right), judge.junk(7, right), judge.junk(0, |_| None)], [0, 2, 0]);
    assert_eq!(judge.junk(0, |_| SECOND.parse().ok()), 1);
    (0..4).for_each(|_| judge.show(&position(&FIRST.replace('A', "D"), "D1", 8), SCORE, None));
    assert_eq!([judge.junk(0, right), judge.junk(0, |_| FIRST.parse().ok())], [0, 1]);
}
