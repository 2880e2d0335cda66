//! Whole games on a practice table, with their animations.

use std::collections::BTreeMap;

use image::{Rgb, RgbImage};

use super::player::Player;
use super::rig::{HEIGHT, WIDTH, dealt, paint};
use crate::advisor::{Event, Input, Notice};
use crate::follow::Cause;
use crate::game::{Cell, Move, Square};
use crate::lang::Text;
use crate::practice::{Scene, Skin, Table};
use crate::vision::Templates;

#[test]
fn a_game_is_advised_to_its_end_and_each_move_is_recorded() {
    let mut player = Player::usual(1, 12);
    assert!(player.play_out().iter().all(|(cell, name)| cell == name));
    assert!(player.notices.iter().any(|notice| matches!(notice, Notice::CycleKnown(_))));

    let records = &player.rig.records;
    assert!(records.iter().all(|it| it.cause == Cause::Move));
    assert!(records.iter().all(|it| it.hint.unwrap().0.ordered() == it.turns[0].played.ordered()));
    assert_eq!(records.last().unwrap().after.score, player.table.position().score());

    // The same board again: nothing has to be learnt twice.
    player.table = Table::new(dealt(1, 12), Skin::builtin(), WIDTH, HEIGHT);
    let hint = player.hint();
    assert!(hint.advice.exact && hint.score == 0);
    assert_eq!(hint.position.drops(), player.table.position().drops());
}

#[test]
fn an_unseen_skin_with_stones_is_learnt_from_nothing_and_named_consistently() {
    for seed in 1..=5 {
        let mut player = Player::new(dealt(seed, 25), Skin::from_seed(seed), Templates::empty());
        let names = player.play_out();
        assert_eq!(names[&Cell::Stone], Cell::Stone);
        let mut families = BTreeMap::new();
        for (cell, name) in names.iter().filter_map(|(cell, name)| cell.tile().zip(name.tile())) {
            assert_eq!(
                *families.entry(cell.family).or_insert(name.family),
                name.family,
                "seed {seed}: {names:?}"
            );
        }
    }
}

#[test]
fn merges_correct_links_that_were_guessed_wrong() {
    let mut templates = Templates::empty();
    for entry in Templates::builtin().entries() {
        let is_green = entry.cell.to_string().ends_with('2');
        templates.add(entry.cell, &crate::vision::Look::of(&entry.picture), !is_green);
    }
    let cell = |name: &str| name.parse::<Cell>().unwrap();
    templates.exchange(cell("A2"), cell("B2"));
    templates.exchange(cell("B2"), cell("C2"));
    let mut player = Player::new(dealt(2, 15), Skin::builtin(), templates);
    assert!(player.play_out().iter().all(|(cell, name)| cell == name));
    assert!(
        ["A2", "B2", "C2"].into_iter().all(|name| player
            .rig
            .memory
            .templates
            .looks_of(cell(name))
            .any(|it| it.confirmed))
    );
}

#[test]
fn a_card_that_never_moves_when_it_should_becomes_a_stone() {
    let mut templates = Templates::builtin();
    let odd: Cell = "Q1".parse().unwrap();
    let stone = templates.entries().iter().find(|entry| entry.cell == Cell::Stone).unwrap().clone();
    templates.remove(&stone.file);
    templates.add(odd, &crate::vision::Look::of(&stone.picture), false);
    let mut player = Player::new(dealt(1, 9), Skin::builtin(), templates);
    let truth = player.table.position().clone();
    let above_a_tile = |&(square, cell): &(Square, Cell)| {
        cell == Cell::Stone
            && truth.board().get(Square::new(square.row + 1, square.col)).and_then(Cell::tile).is_some()
    };
    let (square, _) = truth.board().cells().find(above_a_tile).unwrap();
    assert_eq!(player.hint().position.board()[square], odd);
    player.play(Move::Drag(Square::new(square.row + 1, square.col)));
    assert!(player.hint().position.board().same_cells(player.table.position().board()));
}

#[test]
fn nothing_is_advised_or_learnt_under_a_dialog_and_the_hint_then_resumes() {
    let mut player = Player::usual(5, 20);
    let first = player.hint();
    player.play(first.turn.played);
    let (taught, [x, y, w, h]) = (player.rig.advisor.templates().entries().len(), player.table.board_rect());
    let dimmed = |pixel: Rgb<u8>| Rgb(pixel.0.map(|channel| channel / 3));
    let covers: [&dyn Fn(&mut RgbImage); 3] = [
        &|image| paint(image, [x + 0.2 * w, y + 0.3 * h, 0.6 * w, 0.4 * h], |_| Rgb([235, 230, 220])),
        &|image| paint(image, [x - 9.0, y + h * 2.0 / 3.0, w + 18.0, h / 3.0 + 5.0], |_| Rgb([40, 40, 60])),
        // Dimming alone is the screen's doing, and is read through.
        &|image| {
            paint(image, [0.0, 0.0, WIDTH as f32, HEIGHT as f32], dimmed);
            paint(image, [x + 0.2 * w, y + 0.3 * h, 0.6 * w, 0.4 * h], |_| Rgb([235, 230, 220]));
        },
    ];
    // First over a board not yet seen, then over one that has its hint.
    for hints_after in [1, 0] {
        for (number, cover) in covers.iter().enumerate() {
            let mut image = player.table.frame();
            cover(&mut image);
            assert!(
                player.show(image, 2000).is_empty() && player.rig.advisor.state().hint().is_none(),
                "cover {number}"
            );
        }
        assert_eq!(player.show(player.table.frame(), 1500).len(), hints_after);
        assert_eq!(player.rig.advisor.state().hint().unwrap().score, player.table.position().score());
    }
    assert_eq!(player.rig.advisor.templates().entries().len(), taught);
}

#[test]
fn a_lost_source_is_said_once_and_the_game_goes_on_at_another_size() {
    let mut player = Player::usual(6, 20);
    let hint = player.hint();
    (0..3).for_each(|_| player.rig.give(Input::SourceLost(Text::default())));
    assert_eq!(player.rig.events.iter().filter(|event| matches!(event, Event::Waiting(_))).count(), 1);
    player.play(hint.turn.played);
    let truth = player.table.position().clone();
    let hints = player.show(Scene::new(Skin::builtin(), truth.board().size(), 1200, 700).still(&truth), 500);
    assert_eq!((hints[0].score, hints[0].position.steps()), (truth.score(), truth.steps()));
}
