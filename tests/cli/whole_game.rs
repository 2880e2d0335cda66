//! `zhaohe convert --game`, and the page and the sheet that its plan is written to.

use serde_json::json;

use crate::recording::GAME;
use crate::sample::Sample;
use crate::support::{Scratch, project};

/// How an MP4 starts.
const VIDEO: &[u8] = b"\0\0\0\x18ftypisom\0\0\0\0isomavc1";

#[test]
fn a_recording_gives_its_first_board_its_cycle_its_moves_and_its_score() {
    let (scratch, frames) = (Scratch::new(), GAME.frames.to_str().unwrap());
    let game = scratch.run(&["convert", "--game", frames, "--steps", "8", "--json", "--out", "."]).json();
    let moves: Vec<_> = GAME.hints.iter().map(|hint| &hint["move"]).collect();
    assert_eq!((&game["grid"], &game["steps"]), (&GAME.hints[0]["grid"], &json!(8)));
    assert_eq!(
        (&game["moves"], &game["score"], &game["missing"]),
        (&json!(moves), &json!(GAME.score), &json!([]))
    );

    scratch.write("moves.json", game.to_string());
    assert_eq!(
        scratch.run(&["replay", "frames.yaml", "--moves", "moves.json", "--json"]).json()["score"],
        GAME.score
    );
    assert_eq!(scratch.run(&["solve", "frames.yaml", "--width", "2", "--json"]).json()["exact"], true);
    scratch.run(&["convert", "--game", frames, "--out", "."]).fails(1, &["frames.yaml", "--force"]);
}

#[test]
fn screenshots_go_by_their_numbers_and_too_few_say_how_to_go_on() {
    let ([first, second], scratch) = (Sample::pair(), Scratch::new());
    scratch.write("shots/IMG_99.png", std::fs::read(&first.file).unwrap());
    let ran = scratch.run(&["convert", "--game", "shots", "--json"]);
    assert!(ran.stderr.contains("more moves") && ran.json()["drops"][11] == "??", "{}", ran.stderr);

    scratch.write("shots/IMG_100.png", std::fs::read(&second.file).unwrap());
    scratch.write("shots/IMG_101.png", "cut");
    let ran = scratch.run(&[
        "convert",
        "--game",
        "shots/IMG_100.png",
        "shots/IMG_101.png",
        "shots/IMG_99.png",
        "--json",
    ]);
    assert_eq!(ran.lines()[0]["grid"], first.grid);
    ran.fails(1, &["IMG_101.png", "could not be worked out"]);
}

#[test]
fn a_video_where_a_picture_is_expected_is_answered_with_what_to_do() {
    let ([sample, _], scratch) = (Sample::pair(), Scratch::new());
    scratch.write("shots/game.mp4", VIDEO);
    for command in ["convert", "hint", "teach"] {
        scratch.run(&[command, "shots/game.mp4"]).fails(1, &["game.mp4", "convert --game"]);
    }
    scratch.run(&["convert", "--game", "shots"]).fails(1, &["game.mp4", "ffmpeg", "Planner"]);
    scratch.write("shots/a.png", std::fs::read(&sample.file).unwrap());
    scratch.run(&["convert", "shots"]).fails(0, &["game.mp4", "convert --game"]);
}

#[test]
fn the_page_and_the_sheet_have_the_players_tiles_names_and_language() {
    let scratch = Scratch::new();
    let (picture, board) =
        (project("fixtures/screens/monsters/01.png"), project("fixtures/screens/monsters/01.yaml"));
    let (picture, board) = (picture.to_str().unwrap(), board.to_str().unwrap());
    let write = |name: &str, more: &[&str]| {
        let args = [
            "solve",
            board,
            "--steps",
            "3",
            "--drops",
            "A1 B1 C1 A1",
            "--cycle",
            "4",
            "--width",
            "2",
            "--json",
        ];
        let plan = scratch.run(&[&args, more, &["--out", name, "--force"]].concat()).json();
        (std::fs::read(scratch.path(name)).unwrap(), plan)
    };
    let (untaught, _) = write("plan.png", &[]);
    assert_eq!(scratch.run(&["teach", picture, "--labels", board]).code, 0);
    let (taught, plan) = write("plan.png", &[]);
    assert!(taught != untaught && taught != write("plan.png", &["--lang", "zh"]).0);
    let column = image::load_from_memory(&write("plan.png", &["--one-column"]).0).unwrap();
    assert!(column.width() < 480 && column.height() > 4 * column.width(), "{}", column.width());

    scratch.write(
        "home/templates/names.txt",
        ["A", "B", "C", "D"].map(|it| format!("{it} <b>猫&{it}\n")).concat(),
    );
    let page = String::from_utf8(write("plan.html", &["--lang", "zh"]).0).unwrap();
    assert!(page.contains("&lt;b&gt;猫&amp;") && !page.contains("<b>猫") && page.contains("下一手"));
    // It is whole before any script runs, and asks nothing of any other file.
    let listed: Vec<&str> =
        page.split("<li data-move=\"").skip(1).map(|it| it.split('"').next().unwrap()).collect();
    assert_eq!(json!(listed), plan["moves"]);
    assert!(!["src=", "href=", "http:", "https:"].iter().any(|it| page.contains(it)));
}
