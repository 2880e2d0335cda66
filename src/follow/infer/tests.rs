use fastrand::Rng;

use super::*;
use crate::game::{Deal, Position, Preset};

/// A dealt game, a move in it that merges, and the game after it.
fn moved(seed: u64) -> (Position, Move, Position) {
    let start = Deal { stones: 2, ..Deal::new(Preset::King.rules()) }.position(seed);
    let mut moves = start.legal_moves();
    Rng::with_seed(seed).shuffle(&mut moves);
    let merges = |played: &Move| start.clone().play(*played).is_ok_and(|turn| !turn.waves.is_empty());
    let (played, mut end) = (moves.into_iter().find(merges).unwrap(), start.clone());
    end.play(played).unwrap();
    (start, played, end)
}

fn hiding(board: &Board, squares: &[Square]) -> Board {
    Board::from_fn(
        board.size(),
        |square| if squares.contains(&square) { Cell::Unknown } else { board[square] },
    )
}

fn ask(start: &Position, before: &Board, after: &Board, blank: &[Square], drops: &Drops) -> Inference {
    let families: Vec<Family> = start.families().into_iter().collect();
    Question { before, after, blank, rules: *start.rules(), drops, families: &families, hint: None }.answer()
}

#[test]
fn a_hidden_cell_is_usually_inferred_and_never_wrongly() {
    for (knows_drops, least_share) in [(true, 0.9), (false, 0.6)] {
        let (mut inferred, mut hidden) = (0, 0);
        for seed in 0..60 {
            let (start, _, end) = moved(seed);
            let tiles = end.board().tiles().map(|(square, _)| square);
            let squares = Rng::with_seed(seed).choose_multiple(tiles, 2);
            let drops = if knows_drops { start.drops().clone() } else { Drops::default() };
            hidden += squares.len();
            if let Inference::Move(account) =
                ask(&start, start.board(), &hiding(end.board(), &squares), &[], &drops)
            {
                for square in squares.into_iter().filter(|&square| account.after[square] != Cell::Unknown) {
                    assert_eq!(account.after[square], end.board()[square], "seed {seed}, {square}");
                    inferred += 1;
                }
            }
        }
        assert!(inferred as f32 >= least_share * hidden as f32, "{inferred} of {hidden}");
    }
}

#[test]
fn an_unread_cell_that_merged_is_known_afterwards() {
    let mut known = 0;
    for seed in 0..20 {
        let (start, played, end) = moved(seed);
        let turn = start.clone().play(played).unwrap();
        let merged = turn.waves[0].merges[0].squares.iter().find(|square| !played.squares().contains(square));
        let Some(&square) = merged.filter(|_| matches!(played, Move::Swap(..))) else { continue };
        match ask(&start, &hiding(start.board(), &[square]), end.board(), &[], start.drops()) {
            Inference::Move(account) if account.before[square] != Cell::Unknown => {
                assert_eq!(account.before[square], start.board()[square], "seed {seed}");
                known += 1;
            }
            _ => {}
        }
    }
    assert!(known >= 12, "{known}");
}

#[test]
fn the_gaps_of_a_merge_are_no_position() {
    for seed in 0..20 {
        let (start, played, _) = moved(seed);
        let turn = start.clone().play(played).unwrap();
        let mut board = turn.waves[0].before.clone();
        let gaps = Merge::emptied(
            &board.merge(start.rules(), &if turn.falls.is_empty() { played.squares() } else { Vec::new() }),
        );
        let answer = ask(&start, start.board(), &hiding(&board, &gaps), &gaps, &Drops::default());
        assert_eq!(answer, Inference::MidCascade, "seed {seed}");
    }
}
