//! What a player changes in the middle of a game, which must go on.

use std::collections::BTreeSet;
use std::time::Duration;

use image::RgbImage;

use super::player::Player;
use super::rig::{HEIGHT, WIDTH, dealt, settings};
use crate::advisor::{AdvisorSettings, Command, Input, Notice, cell_in};
use crate::follow::GameSettings;
use crate::game::{Cell, Position, Preset, Rules, Size, Square, Tier, Tile};
use crate::practice::Skin;
use crate::vision::{Guide, Rect, Templates};

/// A game whose cycle has been learnt.
pub fn under_way(moves: usize) -> Player {
    let mut player = Player::usual(1, 50);
    go_on(&mut player, moves);
    assert!(player.hint().advice.exact);
    player
}

pub fn go_on(player: &mut Player, moves: usize) {
    for _ in 0..moves {
        player.show(player.table.frame(), 1500);
        let played = player.rig.advisor.state().hint().expect("a hint").turn.played;
        player.table.play(played).unwrap();
        player.table.advance(Duration::from_secs(60));
    }
}

pub fn tell(player: &mut Player, command: Command) {
    player.rig.give(Input::Command(command));
}

pub fn correcting(player: &Player, square: Square, cell: Cell) -> Command {
    let advisor = &player.rig.advisor;
    let (look, was) = cell_in(advisor.picture().unwrap(), advisor.view().unwrap(), square).unwrap();
    Command::Look { look, was, cell }
}

/// Shows the table, and checks that it is the one game, with nothing lost and no move made up.
#[track_caller]
pub fn assert_goes_on(player: &mut Player, moves: usize) {
    player.show(player.table.frame(), 4000);
    let (state, truth) = (player.rig.advisor.state(), player.table.position());
    let hint = state.hint().unwrap_or_else(|| panic!("{:?}", state.waiting()));
    assert_eq!((hint.score, hint.position.steps()), (truth.score(), truth.steps()));
    assert!(hint.projection_is_exact());
    assert_eq!(player.rig.records.len(), moves);
    assert_eq!(player.notices.iter().filter(|it| matches!(it, Notice::NewGame { .. })).count(), 1);
}

/// Two kinds of this tier that are on the board.
pub fn two(player: &Player, tier: Tier) -> [Cell; 2] {
    let tiles = player.table.position().board().tiles().map(|(_, tile)| tile).filter(|it| it.tier == tier);
    let kinds: Vec<Tile> = BTreeSet::from_iter(tiles).into_iter().collect();
    [kinds[0], kinds[1]].map(Cell::Tile)
}

#[test]
fn any_edit_of_the_tiles_and_its_undoing_leave_the_game_whole_in_view_or_not() {
    let mut player = under_way(8);
    let ([white, other_white], [green, other_green]) = (two(&player, Tier::White), two(&player, Tier::Green));
    let square = player.table.position().board().cells().find(|&(_, cell)| cell == white).unwrap().0;
    let edits = [
        Command::Tile { from: white, to: other_white, join: false },
        Command::Tile { from: white, to: other_white, join: true },
        Command::Tile { from: green, to: other_green, join: true },
        Command::Tile { from: white, to: Cell::Stone, join: true },
        correcting(&player, square, "Q1".parse().unwrap()),
        Command::Forget(format!("{white}.png")),
    ];
    for (edit, is_in_view) in edits.iter().flat_map(|edit| [(edit, true), (edit, false)]) {
        let before = player.rig.advisor.templates().clone();
        let screen =
            |player: &Player| if is_in_view { player.table.frame() } else { RgbImage::new(WIDTH, HEIGHT) };
        println!("{edit:?}, in view: {is_in_view}");
        tell(&mut player, edit.clone());
        player.show(player.table.frame(), 4000);
        player.show(screen(&player), 1500);
        tell(&mut player, Command::Restore(before));
        assert_goes_on(&mut player, 8);
        assert_eq!(player.rig.advisor.facts().unwrap().setup.drops, *player.table.position().drops());
    }
    // The first exchange gives two whites the wrong greens, so the game is played on after the second.
    for _ in 0..2 {
        player.show(RgbImage::new(WIDTH, HEIGHT), 1500);
        tell(&mut player, edits[0].clone());
        assert_goes_on(&mut player, 8);
    }
    go_on(&mut player, 2);
    assert_goes_on(&mut player, 10);
}

#[test]
fn a_wrong_merge_is_taken_back_after_a_restart() {
    // At some positions the merged tiles lie in a line, and at some the screen is not seen before the restart.
    for (tier, moves, shown_ms) in
        [(Tier::White, 8, 4000), (Tier::Green, 8, 4000), (Tier::White, 3, 0), (Tier::White, 5, 0)]
    {
        let mut player = under_way(moves);
        let ([from, to], before) = (two(&player, tier), player.rig.advisor.templates().clone());
        tell(&mut player, Command::Tile { from, to, join: true });
        player.show(player.table.frame(), shown_ms);
        player.rig.restart(settings());
        player.show(player.table.frame(), 8000);
        assert_eq!(player.rig.advisor.templates().entries().len(), before.entries().len(), "{tier:?}");
        tell(&mut player, Command::Restore(before));
        assert_goes_on(&mut player, moves);
    }
}

#[test]
fn another_mode_scores_the_whole_game_anew_and_the_first_gives_all_back() {
    let under = |preset| {
        let game = GameSettings { cycle: Preset::King.cycle(), ..GameSettings::of(preset, 50) };
        Input::Settings(AdvisorSettings { game, ..settings() })
    };
    for moves in [8, 27] {
        let mut player = under_way(moves);
        let mut setup = dealt(1, 50).setup().clone();
        setup.rules = Rules { landing: setup.rules.landing, ..Preset::Boss.rules() };
        let mut as_boss = Position::new(setup).unwrap();
        player.rig.records.iter().for_each(|it| drop(as_boss.play(it.turns[0].played).unwrap()));

        player.rig.give(under(Preset::Boss));
        let facts = player.rig.advisor.facts().unwrap();
        assert_eq!((facts.theory.rules.preset, facts.count.score), (Preset::Boss, as_boss.score()));
        player.rig.give(under(Preset::King));
        assert_goes_on(&mut player, moves);

        player.rig.give(under(Preset::Boss));
        go_on(&mut player, 2);
        player.show(player.table.frame(), 1500);
        player.rig.give(under(Preset::King));
        assert_goes_on(&mut player, moves + 2);
    }
}

#[test]
fn moves_made_in_a_pause_leave_an_estimate_until_the_score_is_set() {
    let mut player = Player::usual(1, 50);
    go_on(&mut player, 1);
    assert!(!player.hint().score_is_estimate);
    tell(&mut player, Command::Pause(true));
    for _ in 0..3 {
        let game = player.table.position().clone();
        let played = game.legal_moves().into_iter().max_by_key(|&it| game.clone().play(it).unwrap().points());
        player.table.play(played.unwrap()).unwrap();
        player.table.advance(Duration::from_secs(60));
    }
    tell(&mut player, Command::Pause(false));
    player.show(player.table.frame(), 4000);
    player.rig.restart(settings());
    assert!(player.hint().score_is_estimate);
    let score = player.table.position().score();
    tell(&mut player, Command::Score(score));
    assert!(!player.hint().score_is_estimate);
    go_on(&mut player, 1);
    assert_eq!(player.hint().score, player.table.position().score());
}

#[test]
fn steps_that_are_set_against_the_counter_hold_until_they_are_spent_or_set_back() {
    let mut player = Player::usual(1, 9);
    player.hint();
    tell(&mut player, Command::Steps(2));
    go_on(&mut player, 1);
    assert_eq!(player.hint().position.steps(), player.table.position().steps() - 7);
    assert!(player.notices.contains(&Notice::CounterOverruled { counter: 9, steps: 2 }));
    let counter = player.table.position().steps();
    tell(&mut player, Command::Steps(counter));
    go_on(&mut player, 1);
    assert_eq!(player.hint().position.steps(), player.table.position().steps());
}

#[test]
fn a_misplaced_grid_teaches_nothing_and_a_refusal_changes_nothing() {
    for shift in [0.25, 0.5] {
        let mut player = Player::new(dealt(1, 9), Skin::from_seed(1), Templates::empty());
        let ([x, y, w, h], mut misplaced) = (player.table.board_rect(), settings());
        let rect = Rect { x: x + shift * w / 6.0, y: y + shift * h / 12.0, w, h };
        misplaced.layout.guide = Guide { rect: Some(rect), size: Some(Size::USUAL) };
        player.rig.give(Input::Settings(misplaced));
        player.show(player.table.frame(), 0);
        player.rig.effects.clear();
        tell(&mut player, Command::Learn);
        assert_eq!(player.rig.effects, ["refuse Misplaced"]);
        assert!(player.rig.memory.templates.entries().is_empty());
    }
    let mut player = Player::new(dealt(1, 9), Skin::from_seed(1), Templates::empty());
    player.hint();
    tell(&mut player, Command::Tile { from: "Z5".parse().unwrap(), to: "A1".parse().unwrap(), join: true });
    assert!(player.rig.advisor.templates().entries().iter().all(|entry| entry.on_probation));
}
