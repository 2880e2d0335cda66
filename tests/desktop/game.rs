//! Whole practice games on the advisor's hints. Only pixels pass between the two programs.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::player::{PRACTICE_SOURCE, Player, cells};
use crate::support::{Running, Scratch};

fn advisor(player: &Player, scratch: &Scratch, more: &[&str]) -> Running {
    let args = ["watch", "--json", "--overlay", "--time-ms", "30", "--source", PRACTICE_SOURCE];
    Running::start(player.desktop.command(scratch, &args).args(more))
}

/// Plays to the end. `turn` is given each hint with its number, and makes a move.
fn play_out(player: &mut Player, advisor: &Running, mut turn: impl FnMut(&mut Player, &Value, usize)) {
    for number in 0.. {
        if player.rest["steps"] == 0 {
            assert!(number >= 50);
            break;
        }
        // Every hint is looked at, so one for a board in motion would fail here.
        let hint = advisor.next_event("hint");
        assert_eq!(hint["steps"], player.rest["steps"], "hint {number}");
        assert_eq!(hint["score"], player.rest["score"], "hint {number}");
        turn(player, &hint, number);
    }
    let end = advisor.next_where(|line| line["reason"].as_str().is_none_or(|why| why.contains("over")));
    assert!(
        end["reason"].as_str().is_some_and(|why| why.contains(&player.rest["score"].to_string())),
        "{end}"
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_whole_game_is_followed_through_moves_of_the_window_and_ignored_hints() {
    let scratch = Scratch::new();
    let mut player = Player::start(&scratch, &["--seed", "11", "--stones", "2", "--speed", "3"]);
    let advisor = advisor(&player, &scratch, &[]);
    let mut exact = 0;
    play_out(&mut player, &advisor, |player, hint, number| {
        assert_eq!(hint["grid"], player.rest["grid"], "hint {number}");
        exact += usize::from(hint["exact"] == true);
        let window = player.window;
        player.desktop.window("zhaohe overlay");
        match number {
            8 => drop(player.desktop.xdotool(&format!("windowmove --sync {window} 40 90"))),
            16 => player.act(&format!("windowsize {window} 900 500")),
            32 => player.act(&format!("windowsize {window} 1500 820")),
            _ => {}
        }
        match number % 7 {
            3 => player.play(&player.any_swap()),
            _ => player.play(hint["move"].as_str().unwrap()),
        }
    });
    assert!(exact >= 35, "only {exact} hints were exact");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn an_unseen_skin_with_stones_is_advised_from_an_empty_folder_and_named_consistently() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("templates")).unwrap();
    let mut player =
        Player::start(&scratch, &["--seed", "4", "--skin", "17", "--stones", "3", "--speed", "3"]);
    let advisor = advisor(&player, &scratch, &["--templates", "templates"]);
    // The latest name that the advisor gave each true one.
    let mut names: BTreeMap<String, String> = BTreeMap::new();
    play_out(&mut player, &advisor, |player, hint, number| {
        let pairs: Vec<_> = player.cells().concat().into_iter().zip(cells(&hint["grid"]).concat()).collect();
        assert_ne!(hint["drops"][0], "??", "hint {number} has not read the preview");
        for (truth, name) in &pairs {
            assert_eq!(truth[1..], name[1..], "hint {number} has a wrong tier: {hint}");
            assert!(
                pairs.iter().all(|other| (other.0 == *truth) == (other.1 == *name)),
                "hint {number}: {hint}"
            );
            names.insert(truth.to_string(), name.to_string());
        }
        player.play(hint["move"].as_str().unwrap());
    });
    assert_eq!(names["XX"], "XX");
    for (truth, name) in &names {
        assert!(scratch.path(&format!("templates/{name}.png")).exists(), "{name} was not stored");
        let same_family = |a: &str, b: &str| a[..1] == b[..1];
        let consistent =
            |(other, its_name): (&String, &String)| same_family(truth, other) == same_family(name, its_name);
        assert!(names.iter().all(consistent), "{names:?}");
    }
}
