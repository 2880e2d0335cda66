//! What a player says, or sets, and then takes back. Nothing that was known is lost by it.

use std::time::Duration;

use image::{Rgb, RgbImage};

use super::corrections::{assert_goes_on, correcting, go_on, tell, two, under_way};
use super::player::Player;
use super::restless::cell_rect;
use super::rig::{HEIGHT, WIDTH, dealt, paint, settings};
use crate::advisor::{AdvisorSettings, Command, Input, Notice, Waiting};
use crate::game::{Cell, Family, Position, Setup, Size, Square, Tier, Tile};
use crate::practice::{Skin, Table};
use crate::vision::{Guide, Look, Rect, Region, Templates};

fn untaught(seed: u64, steps: u32) -> Player {
    Player::new(dealt(seed, steps), Skin::from_seed(seed), Templates::empty())
}

#[test]
fn a_wrong_mark_or_source_costs_neither_the_score_nor_the_cycle() {
    type Mistake<'a> = &'a dyn Fn(&mut Player, &mut AdvisorSettings) -> RgbImage;
    let mistakes: [Mistake; 3] = [
        &|player, settings| {
            let [x, y, w, h] = player.table.board_rect();
            let rect = Rect { x, y, w, h: h * 5.0 / 6.0 };
            settings.layout.guide = Guide { rect: Some(rect), size: Size::new(5, 6) };
            player.table.frame()
        },
        &|player, settings| {
            settings.layout.preview = Region(Rect { x: 0.0, y: 0.0, w: 4.0 / 6.0, h: 1.0 / 6.0 });
            settings.layout.preview_is_marked = true;
            player.table.frame()
        },
        &|player, _| {
            player.rig.give(Input::SourceChanged);
            Table::new(dealt(2, 30), Skin::builtin(), WIDTH, HEIGHT).frame()
        },
    ];
    for (number, mistake) in mistakes.into_iter().enumerate() {
        println!("mistake {number}");
        let (mut player, mut wrong) = (under_way(8), settings());
        let screen = mistake(&mut player, &mut wrong);
        player.rig.give(Input::Settings(wrong));
        player.show(screen, 6000);
        player.rig.give(Input::Settings(settings()));
        player.notices = vec![Notice::NewGame { remembered: false }];
        assert_goes_on(&mut player, 8);
        go_on(&mut player, 1);
        assert_goes_on(&mut player, 9);
    }
}

#[test]
fn a_covered_cell_that_was_corrected_reads_the_same_after_a_restart() {
    for seed in 1..4 {
        let mut player = untaught(seed, 9);
        let truth = player.table.position().board().clone();
        let whites: Vec<(Square, Tile)> = truth.tiles().filter(|it| it.1.tier == Tier::White).collect();
        let (covered, kind) = whites[whites.len() / 2];
        let twin = whites.iter().find(|it| it.1 == kind && it.0 != covered).unwrap().0;
        let mut image = player.table.frame();
        paint(&mut image, cell_rect(&player, covered).scaled(0.7).into(), |_| Rgb([40, 40, 60]));
        let name = player.show(image.clone(), 3000).pop().expect("a hint").position.board()[twin];
        let correction = correcting(&player, covered, name);
        tell(&mut player, correction);
        for restarts in [false, true] {
            if restarts {
                player.rig.restart(settings());
            }
            player.show(image.clone(), 3000);
            let board = player.rig.advisor.state().hint().expect("a hint").position.board();
            assert!(board.same_pattern(&truth) && board[covered] == name, "seed {seed}\n{board}");
        }
        let played = player.rig.advisor.state().hint().unwrap().turn.played;
        player.play(played);
        assert!(player.hint().position.board().same_pattern(player.table.position().board()), "seed {seed}");
    }
}

#[test]
fn one_picture_is_renamed_alone_so_a_wrong_merge_can_be_split() {
    let mut player = Player::usual(1, 50);
    player.hint();
    let [from, to] = two(&player, Tier::Green);
    let id = player.rig.advisor.templates().looks_of(from).next().unwrap().id;
    tell(&mut player, Command::Tile { from, to, join: true });
    let file = player.rig.advisor.templates().get(id).unwrap().file.to_string_lossy().into_owned();
    assert_eq!(player.rig.advisor.templates().looks_of(to).count(), 2);
    tell(&mut player, Command::Picture { file, cell: from });
    let stored = &player.rig.memory.templates;
    assert_eq!((stored.get(id).unwrap().cell, stored.looks_of(to).count()), (from, 1));
    go_on(&mut player, 8);
    assert_goes_on(&mut player, 8);
}

#[test]
fn a_merge_of_two_kinds_stands_against_the_moves_before_it() {
    for tier in [Tier::White, Tier::Green] {
        let mut player = under_way(8);
        let [from, to] = two(&player, tier);
        tell(&mut player, Command::Tile { from, to, join: true });
        player.show(player.table.frame(), 6000);
        assert_eq!(player.rig.memory.templates.looks_of(to).count(), 2, "{tier:?}");
    }
}

#[test]
fn to_exchange_two_whites_early_in_a_game_costs_no_points() {
    for (seed, moves) in [(0, 2), (1, 3), (2, 2), (2, 3)] {
        let mut player = Player::usual(seed, 50);
        go_on(&mut player, moves);
        player.hint();
        let [from, to] = two(&player, Tier::White);
        tell(&mut player, Command::Tile { from, to, join: false });
        player.show(player.table.frame(), 4000);
        let hint = player.rig.advisor.state().hint().expect("a hint");
        assert_eq!(hint.score, player.table.position().score(), "seed {seed}, {moves} moves");
    }
}

#[test]
fn other_steps_in_the_settings_are_no_new_game_and_a_score_set_after_the_end_is_the_journals() {
    let (mut player, mut other) = (under_way(8), settings());
    other.game.steps = 40;
    player.rig.give(Input::Settings(other));
    assert_goes_on(&mut player, 8);

    let mut player = Player::usual(1, 2);
    player.play_out();
    tell(&mut player, Command::Score(12_340));
    assert_eq!(player.rig.records.last().unwrap().after.score, 12_340);
    assert_eq!(player.rig.advisor.state().waiting(), Some(&Waiting::GameOver { score: 12_340 }));
    tell(&mut player, Command::Retract);
    assert_eq!(player.rig.records.last().unwrap().after.score, player.table.position().score());
}

#[test]
fn the_monsters_of_a_new_line_up_are_another_family() {
    for seed in 1..4 {
        let mut player = untaught(seed, 30);
        go_on(&mut player, 4);
        player.show(player.table.frame(), 1500);
        let before = player.rig.advisor.state().hint().unwrap().position.board().clone();
        let Setup { mut board, drops, .. } = player.table.position().setup().clone();
        let (square, old) = board.tiles().find(|it| it.1.tier == Tier::White).unwrap();
        let new = Family::all().find(|it| !board.families().contains(it)).unwrap();
        let replaced =
            |tile: Tile| if tile.family == old.family { Tile { family: new, ..tile } } else { tile };
        for (at, tile) in board.clone().tiles() {
            board.put(at, Cell::Tile(replaced(tile)), board.bonus(at));
        }
        let drops = crate::game::Drops::repeating(drops.listed().map(|it| it.map(replaced)));
        let game = Position::new(Setup { board, drops, ..player.table.position().setup().clone() }).unwrap();
        let old_white = Look::cut(&player.table.frame(), cell_rect(&player, square));
        player.table = Table::new(game, Skin::from_seed(seed), WIDTH, HEIGHT);
        player.table.advance(Duration::from_secs(60));
        go_on(&mut player, 4);
        let hint = player.hint();
        assert!(hint.position.board().same_pattern(player.table.position().board()), "seed {seed}");
        let stored = &player.rig.memory.templates;
        let name = stored.get(stored.naming_clearly(&old_white)[0]).unwrap().cell;
        assert_eq!(name, before[square], "seed {seed}");
        assert!(!hint.position.board().families().contains(&name.tile().unwrap().family), "seed {seed}");
    }
}

#[test]
fn an_answer_settles_a_family_and_the_question_goes() {
    let mut player = untaught(1, 9);
    player.hint();
    let facts = player.rig.advisor.facts().unwrap().clone();
    let question = facts.questions.first().expect("one board shows no link");
    let (square, _) = facts.setup.board.tiles().find(|it| it.1 == question.kind).unwrap();
    let family = *question.families.iter().find(|&&it| it != question.kind.family).unwrap();
    tell(&mut player, Command::Link { kind: question.kind, family });
    player.show(player.table.frame(), 1500);
    let (answered, setup) = (Tile { family, ..question.kind }, &player.rig.advisor.facts().unwrap().setup);
    assert_eq!(setup.board[square], Cell::Tile(answered));
    assert!(!setup.unsure.contains(&answered));
}
