//! Covers, gaps and guesses.

use std::collections::BTreeSet;
use std::time::Duration;

use image::imageops::replace;
use image::{Rgb, RgbImage};

use super::player::Player;
use super::rig::{HEIGHT, WIDTH, dealt, paint, settings};
use crate::advisor::{Input, Notice, Waiting};
use crate::bench::screens::crop;
use crate::game::{Board, Cell, Move, Position, Setup, Size, Square, Tier, Tile, regions};
use crate::practice::{Effect, Effects, Skin, Table};
use crate::vision::{Lattice, Look, Rect, Templates};

pub fn cell_rect(player: &Player, square: Square) -> Rect {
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

fn stones(board: &Board) -> Vec<Square> {
    board.size().squares().filter(|&square| board[square] == Cell::Stone).collect()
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
                let hints = player.show(frame, 4000);
                assert!(hints.is_empty(), "seed {seed}\n{}", hints[0].position.board());
            }
        }
        assert!(held > 0, "seed {seed}");
    }
}

#[test]
fn a_stone_that_turns_up_beside_an_unread_cell_is_not_believed_and_costs_no_template() {
    for seed in 0..3 {
        let mut player = self_taught(seed);
        let played = player.rig.advisor.state().hint().unwrap().turn.played;
        player.play(played);
        let (stone, false_stone) = (stones(player.table.position().board())[0], tiles(&player)[8]);
        let (mut image, place) = (hiding(&player, &[tiles(&player)[3]]), cell_rect(&player, false_stone));
        let picture = crop(&image, cell_rect(&player, stone));
        replace(&mut image, &picture, place.x as i64, place.y as i64);
        let hints = player.show(image, 8000);
        assert!(hints.iter().all(|hint| hint.position.board()[false_stone] != Cell::Stone), "seed {seed}");
        player.show(player.table.frame(), 3000);
        let (hint, truth) = (player.rig.advisor.state().hint().expect("a hint"), player.table.position());
        assert!(hint.position.board().same_pattern(truth.board()), "seed {seed}");
        assert!(!player.notices.contains(&Notice::Withdrawn(Cell::Stone)), "seed {seed}");
    }
}

#[test]
fn unread_stones_are_never_taken_for_the_tiles_that_fell_past_them() {
    for seed in 0..6 {
        let mut player = Player::usual(seed, 3);
        let stones = stones(player.table.position().board());
        while player.table.position().steps() > 0 {
            let hints = player.show(hiding(&player, &stones), 6000);
            assert!(!hints.is_empty(), "seed {seed}: {:?}", player.rig.advisor.state().waiting());
            for board in hints.iter().map(|hint| hint.position.board()) {
                let has_none = stones.iter().all(|&square| board[square].tile().is_none());
                assert!(has_none, "seed {seed}: {stones:?} {:?}\n{board}", player.notices);
            }
            let truth = player.table.position();
            let waves = |&played: &Move| truth.clone().play(played).unwrap().waves.len();
            let played = truth.legal_moves().into_iter().rfind(|it| waves(it) == 2).unwrap();
            player.table.play(played).unwrap();
            player.table.advance(Duration::from_secs(60));
        }
    }
}

/// The first move after which one cell holds a kind that `game` lacks, with that cell.
fn making_one_new_kind(game: &Position) -> (Move, (Square, Tile)) {
    let kinds: BTreeSet<Tile> = game.board().tiles().map(|(_, tile)| tile).collect();
    let makes_one = |played: Move| {
        let mut after = game.clone();
        after.play(played).ok()?;
        let new: Vec<_> = after.board().tiles().filter(|(_, tile)| !kinds.contains(tile)).collect();
        (new.len() == 1).then(|| (played, new[0]))
    };
    game.legal_moves().into_iter().find_map(makes_one).unwrap()
}

/// A game with nothing taught, whose guesses a first move has borne out.
fn self_taught(seed: u64) -> Player {
    let mut player = Player::new(dealt(seed, 6), Skin::builtin(), Templates::empty());
    let played = player.hint().turn.played;
    player.play(played);
    player.hint();
    player
}

/// The table a step later, with other cells as `change` makes them.
fn a_step_later(player: &Player, skin: Skin, change: impl Fn(&mut Board)) -> RgbImage {
    let game = player.table.position();
    let (rules, steps, drops) = (*game.rules(), game.steps() - 1, game.drops().clone());
    let mut setup = Setup { rules, steps, drops, ..Setup::new(game.board().clone()) };
    change(&mut setup.board);
    Table::new(Position::new(setup).unwrap(), skin, WIDTH, HEIGHT).frame()
}

#[test]
fn one_cell_that_no_move_explains_is_no_reason_to_withdraw_the_stones() {
    for seed in 0..3 {
        let mut player = self_taught(seed);
        let board = player.table.position().board().clone();
        let changed = |(square, tile): (Square, Tile)| {
            let (_, other) = board.tiles().find(|(_, other)| *other != tile)?;
            let mut board = board.clone();
            board.put(square, Cell::Tile(other), 0);
            regions(&board).is_empty().then_some(board)
        };
        let after = board.tiles().skip(14).find_map(changed).unwrap();
        let image = a_step_later(&player, Skin::builtin(), |board| *board = after.clone());
        assert_eq!(player.show(image, 3000).len(), 1, "seed {seed}");
        assert!(!player.notices.contains(&Notice::Withdrawn(Cell::Stone)), "seed {seed}");
    }
}

#[test]
fn a_strange_look_in_a_few_cells_that_no_move_explains_is_no_new_family() {
    for seed in 0..3 {
        let mut player = self_taught(seed);
        let board = player.table.position().board().clone();
        let in_row = |row: usize| board.tiles().map(|(at, _)| at).filter(|at| at.row == row).nth(row % 3);
        let squares = [1, 3, 5].map(|row| in_row(row).unwrap());
        let white = Cell::Tile(Tile::white(board.tiles().next().unwrap().1.family));
        let strange = a_step_later(&player, Skin::from_seed(seed + 1), |board| {
            board.size().squares().for_each(|at| board.put(at, Cell::Stone, 0));
            squares.iter().for_each(|&at| board.put(at, white, 0));
        });
        let mut image = a_step_later(&player, Skin::builtin(), |_| {});
        for place in squares.map(|square| cell_rect(&player, square).scaled(0.9)) {
            replace(&mut image, &crop(&strange, place), place.x as i64, place.y as i64);
        }
        let hint = player.show(image, 6000).pop().expect("a hint");
        assert_eq!(hint.position.board().families().len(), board.families().len(), "seed {seed}");
    }
}

#[test]
fn a_new_kind_that_passes_for_another_games_tile_is_named_by_the_merge_that_made_it() {
    for seed in 0..3 {
        let game = dealt(seed, 6);
        let (merge, (square, kind)) = making_one_new_kind(&game);
        let (mut templates, foreign) = (Templates::builtin(), format!("Q{}", kind.tier.index() + 1));
        templates.rename(Cell::Tile(kind), foreign.parse().unwrap());
        let (mut player, mut told) = (Player::new(game, Skin::builtin(), templates), settings());
        told.game.drops = player.table.position().drops().listed().collect();
        player.rig.give(Input::Settings(told));
        player.hint();
        player.play(merge);
        let hint = player.show(player.table.frame(), 3000).remove(0);
        let truth = player.table.position();
        assert_eq!(
            (hint.position.board()[square], hint.score),
            (Cell::Tile(kind), truth.score()),
            "seed {seed}"
        );
    }
}

#[test]
fn a_new_kind_that_passes_for_one_in_play_is_named_by_the_merge_though_other_cells_are_more_covered() {
    for seed in 0..3 {
        let game = dealt(seed, 6);
        let (merge, (square, kind)) = making_one_new_kind(&game);
        let family = game.board().families().into_iter().find(|&family| family != kind.family).unwrap();
        let mut templates = Templates::builtin();
        templates.rename(Cell::Tile(kind), Cell::Tile(Tile { family, ..kind }));
        let (mut player, mut told) = (Player::new(game, Skin::builtin(), templates), settings());
        told.game.drops = player.table.position().drops().listed().collect();
        player.rig.give(Input::Settings(told));
        player.hint();
        player.play(merge);

        let (mut image, truth) = (player.table.frame(), player.table.position().clone());
        let whites = truth.board().tiles().filter(|(_, tile)| tile.tier == Tier::White);
        for (at, share) in whites.map(|(at, _)| (at, 0.3)).take(4).chain([(square, 0.15)]) {
            paint(&mut image, cell_rect(&player, at).scaled(share).into(), |_| Rgb([40, 40, 60]));
        }
        let hint = player.show(image, 3000).remove(0);
        let believed = (hint.position.board()[square], hint.score);
        assert_eq!(believed, (Cell::Tile(kind), truth.score()), "seed {seed}: {:?}", player.notices);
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
fn a_kind_that_is_first_made_under_a_key_label_gets_a_bare_look_when_it_has_moved_on() {
    for seed in 0..3 {
        let (mut game, skin) = (dealt(seed, 30), || Skin::from_seed(seed + 1));
        let mut player = Player::new(game.clone(), skin(), Templates::empty());
        let (merge, (labelled, kind)) = making_one_new_kind(&game);
        let show = |player: &mut Player| {
            let (mut image, label) = (player.table.frame(), cell_rect(player, labelled).scaled(0.35));
            paint(&mut image, label.into(), |_| Rgb([40, 40, 60]));
            player.show(image, 3000).pop().expect("a hint")
        };
        show(&mut player);
        let mut play = |played: Move| {
            player.table.play(played).unwrap();
            player.table.advance(Duration::from_secs(60));
            show(&mut player)
        };
        play(merge);
        game.play(merge).unwrap();

        // It is swapped away, and rests there while another move is made.
        let merges_nothing = |game: &Position, played: Move| {
            matches!(played, Move::Swap(..)) && game.clone().play(played).is_ok_and(|it| it.waves.is_empty())
        };
        let takes_it = |game: &Position, played: Move| {
            played.squares().iter().any(|&square| game.board()[square] == Cell::Tile(kind))
        };
        for is_taken in [true, false] {
            let suits = |&it: &Move| merges_nothing(&game, it) && takes_it(&game, it) == is_taken;
            let played = game.legal_moves().into_iter().find(suits).unwrap();
            game.play(played).unwrap();
            play(played);
        }
        let (at, _) = game.board().tiles().find(|&(_, tile)| tile == kind).unwrap();
        let hint = player.rig.advisor.state().hint().unwrap();
        let (name, bare) =
            (hint.position.board()[at], Look::cut(&player.table.frame(), cell_rect(&player, at)));
        let mut looks = player.rig.advisor.templates().entries().iter().filter(|entry| entry.cell == name);
        assert!(looks.any(|entry| Look::of(&entry.picture).names_clearly(&bare)), "seed {seed}");
    }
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
        let board = hint.position.board();
        assert!(board.cells().all(is_right), "seed {seed}\n{board}\n{}", truth.board());
        assert_eq!(hint.score, truth.score(), "seed {seed}");
        assert!(player.notices.contains(&Notice::Withdrawn(junk)), "seed {seed}");
        assert!(player.rig.memory.templates.entries().iter().all(|entry| entry.confirmed), "seed {seed}");
    }
}
