//! The practice window, played with real mouse and key events.

use serde_json::{Value, json};

use crate::player::Player;
use crate::support::Scratch;
use crate::x11::eventually;

const BOARD: &str = "steps: 3\ncycle: 3\ndrops: C1 A1 D1\ngrid: |\n  A1 A1 B1\n  B1 C1 A1\n  XX B1 C4\n";

/// Does `words`, and gives the score and the steps once the board is at rest again.
fn after(player: &mut Player, words: &str) -> Value {
    player.act(words);
    json!([player.rest["score"], player.rest["steps"]])
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_game_is_played_by_dragging_and_clicking_and_taken_back_by_key() {
    let scratch = Scratch::new();
    scratch.write("board.yaml", BOARD);
    let mut player = Player::start(&scratch, &["board.yaml"]);
    let start = player.rest["grid"].clone();
    assert_eq!(start, json!(["A1 A1 B1", "B1 C1 A1", "XX B1 C4"]));

    let swap = format!("{} mousedown 1 {} mouseup 1", player.to(2, 3), player.to(1, 3));
    assert_eq!(after(&mut player, &swap), json!([30, 2]));
    assert_eq!(player.rest["grid"], json!(["C1 A1 A2", "B1 C1 B1", "XX B1 C4"]));

    let before = player.rest["rect"].clone();
    player.act(&format!("windowsize {} 700 500", player.window));
    assert_ne!(player.rest["rect"], before);
    let drag_out = format!("{} mousedown 1 {} mouseup 1", player.to(3, 3), player.to(3, 4));
    assert_eq!(after(&mut player, &drag_out), json!([670, 2]));
    let clicks = format!("{} click 1 {} click 1", player.to(1, 1), player.to(1, 2));
    assert_eq!(after(&mut player, &clicks), json!([670, 1]));
    assert_eq!(player.rest["grid"][0], "A1 C1 D1");

    assert_eq!(after(&mut player, "key u"), json!([670, 2]));
    assert_eq!(after(&mut player, "key r"), json!([0, 3]));
    assert_eq!(player.rest["grid"], start);
    player.desktop.xdotool("key q");
    assert!(eventually("it quits", || player.game.child.try_wait().unwrap()).success());
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn the_window_shows_the_game_that_is_reported() {
    let scratch = Scratch::new();
    let mut player =
        Player::start(&scratch, &["--seed", "5", "--size", "5x7", "--stones", "2", "--steps", "23"]);
    let first = player.rest["grid"].clone();
    player.act("key n");
    assert_ne!(player.rest["grid"], first);

    player.desktop.photograph(player.desktop.area(player.window)).save(scratch.path("seen.png")).unwrap();
    let output = scratch.command(&["convert", "seen.png", "--json"]).output().unwrap();
    let read: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&read["grid"], &read["steps"]), (&player.rest["grid"], &json!(23)));
}
