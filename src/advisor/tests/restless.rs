//! Covers, gaps and guesses.

use std::time::Duration;

use image::{Rgb, RgbImage};

use super::player::Player;
use super::rig::{dealt, paint, settings};
use crate::advisor::{Input, Notice, Waiting};
use crate::game::{Cell, Move, Position, Size, Square};
use crate::practice::{Effect, Effects, Skin};
use crate::vision::{Lattice, Look, Rect, Templates};

fn cell_rect(player: &Player, square: Square) -> Rect {
    Lattice { rect: player.table.board_rect().into(), size: Size::USUAL }.cell(square)
}

/// The table with nothing to be seen of these cells.
fn hiding(player: &Player, squares: &[Square]) -> RgbImage {
    let mut image = player.table.frame();
    squares.iter().for_each(|&square| {
        paint(&mut image, cell_rect(player, square).scaled(0.96).into(), |_| Rgb([20, 20, 30]))
    });
    image
}

fn tiles(player: &Player) -> Vec<Square> {
    player.table.position().board().tiles().map(|(square, _)| square).collect()
}

#[test]
fn a_few_hidden_cells_get_a_partial_hint_and_then_a_whole_one_and_more_get_none() {
    let mut player = Player::usual(0, 9);
    let apart: Vec<Square> = tiles(&player).into_iter().step_by(7).collect();
    assert!(player.show(hiding(&player, &apart[..5]), 3000).is_empty());
    assert!(
        matches!(player.rig.advisor.state().waiting(), Some(Waiting::Unread(unread)) if unread.squares == apart[..5])
    );

    let hints = player.show(hiding(&player, &apart[..2]), 3000);
    assert_eq!(hints.len(), 1);
    assert_eq!(hints[0].position.board().unknown(), apart[..2]);
    assert!(player.hint().position.board().same_cells(player.table.position().board()));
    assert_eq!(player.notices.iter().filter(|notice| matches!(notice, Notice::NewGame { .. })).count(), 1);
}

#[test]
fn a_cell_that_a_button_hides_for_a_whole_game_is_known_from_the_rules_and_the_drops() {
    for seed in 0..3 {
        let (mut player, mut told) = (Player::usual(seed, 6), settings());
        told.game.drops = player.table.position().drops().listed().collect();
        player.rig.give(Input::Settings(told));
        let (button, mut hint) = (tiles(&player)[25], player.hint());
        // Every way that the game can have gone, for all that shows.
        let mut possible = vec![player.table.position().clone()];
        while player.table.position().steps() > 1 {
            player.play(hint.turn.played);
            hint = player.show(hiding(&player, &[button]), 1500).pop().expect("a hint");
            let truth = player.table.position();
            let shows_the_same = |other: &Position| {
                other.steps() == truth.steps()
                    && truth.board().cells().all(|(at, cell)| at == button || other.board()[at] == cell)
            };
            let after = |before: &Position, played| {
                let mut after = before.clone();
                after.play(played).ok().map(|_| after).filter(shows_the_same)
            };
            possible = possible
                .iter()
                .flat_map(|it| it.legal_moves().into_iter().filter_map(|played| after(it, played)))
                .collect();
            let mut known = truth.board().clone();
            if possible.iter().any(|other| other.board()[button] != known[button]) {
                known.put(button, Cell::Unknown, 0);
            }
            assert_eq!(
                (hint.position.board().rows(), hint.score),
                (known.rows(), truth.score()),
                "seed {seed}"
            );
        }
        assert!(player.rig.memory.templates.entries().iter().all(|entry| entry.confirmed), "seed {seed}");
    }
}

#[test]
fn the_gaps_of_a_merge_get_no_hint_however_long_they_are_held() {
    for seed in 0..3 {
        let mut player = Player::usual(seed, 6);
        player.table.set_effects(Effects::new(&[Effect::Stall], seed));
        let played = player.hint().turn.played;
        player.table.play(played).unwrap();
        let mut held = 0;
        while !player.table.at_rest() && held < 2 {
            let frame = player.table.frame();
            player.table.advance(Duration::from_millis(200));
            if frame == player.table.frame() {
                held += 1;
                assert!(player.show(frame, 4000).is_empty(), "seed {seed}");
            }
        }
        assert!(held > 0, "seed {seed}");
    }
}

#[test]
fn a_guess_is_used_at_once_and_stored_only_when_a_move_has_borne_it_out() {
    let mut player = Player::new(dealt(1, 9), Skin::from_seed(1), Templates::empty());
    let played = player.hint().turn.played;
    assert!(player.rig.memory.templates.entries().is_empty());
    player.play(played);
    player.hint();
    assert!(!player.rig.memory.templates.entries().is_empty());
}

#[test]
fn stored_junk_is_withdrawn_when_a_move_shows_what_was_under_it() {
    for (seed, junk) in [(0, "Q1"), (1, "XX"), (2, "Q1")] {
        let probe = Player::usual(seed, 9);
        let truth = probe.table.position().clone();
        let below = |square: Square| Square::new(square.row + 1, square.col);
        let falls_plainly = |&square: &Square| {
            let turn = truth.clone().play(Move::Drag(below(square)));
            square.row > 0 && turn.is_ok_and(|turn| turn.waves.is_empty())
        };
        let square = tiles(&probe).into_iter().find(falls_plainly).unwrap();
        let with_button = |player: &Player| {
            let (mut image, cell) = (hiding(player, &[square]), cell_rect(player, square));
            paint(&mut image, cell.scaled(0.4).into(), |_| Rgb([230, 230, 230]));
            image
        };
        let mut templates = Templates::builtin();
        let junk: Cell = junk.parse().unwrap();
        templates.add(junk, &Look::cut(&with_button(&probe), cell_rect(&probe, square)), false);

        let mut player = Player::new(truth, Skin::builtin(), templates);
        assert_eq!(player.show(with_button(&player), 1500)[0].position.board()[square], junk);
        player.play(Move::Drag(below(square)));
        let hint = player.show(with_button(&player), 3000).pop().expect("a hint");
        let truth = player.table.position();
        let is_right = |(at, cell)| cell == truth.board()[at] || (at == square && cell == Cell::Unknown);
        assert!(hint.position.board().cells().all(is_right) && hint.score == truth.score(), "seed {seed}");
        assert!(player.notices.contains(&Notice::Withdrawn(junk)), "seed {seed}");
        assert!(player.rig.memory.templates.entries().iter().all(|entry| entry.confirmed), "seed {seed}");
    }
}
