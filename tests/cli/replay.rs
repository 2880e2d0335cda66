use serde_json::{Value, json};

use crate::support::{Scratch, project};

const BOARD: &str = "steps: 2\ngrid: |\n  A1 A1 B1\n  B1 C1 A1\n  C1 B1 XX\n";

#[test]
fn every_game_of_the_independent_engine_replays_to_its_result() {
    let scratch = Scratch::new();
    let cases = std::fs::read_to_string(project("tests/data/rule-cases.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 300);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let moves: Vec<&str> =
            case["moves"].as_array().unwrap().iter().map(|m| m.as_str().unwrap()).collect();
        scratch.write("board.yaml", case["board"].as_str().unwrap());
        scratch.write("moves.txt", moves.join("\n"));
        let result = scratch.run(&["replay", "board.yaml", "--moves", "moves.txt", "--json"]).json();
        for field in ["grid", "bonuses", "score", "steps", "dropped"] {
            assert_eq!(result[field], case[field], "{field} of {line}");
        }
    }
}

#[test]
fn each_wave_shows_its_region_landing_cell_and_points() {
    let scratch = Scratch::new();
    scratch.write("b.yaml", BOARD);
    scratch.write("m.txt", "swap r1c3 r2c3");
    let shown = scratch.run(&["replay", "b.yaml", "--moves", "m.txt"]).stdout;
    assert!(shown.contains("3 × A1 at r1c1, r1c2, r1c3 become A2 on r1c3, +30"), "{shown}");
    assert!(shown.contains("(A1) (A1) [A1]") && shown.contains("??   ??   A2"), "{shown}");
}

#[test]
fn the_json_has_each_wave_and_a_board_that_holds_a_match_is_settled_when_asked() {
    let scratch = Scratch::new();
    scratch.write("b.yaml", format!("drops: C1 B1\n{BOARD}"));
    scratch.write("m.txt", "交换1-3与2-3.");
    let turns = scratch.run(&["replay", "b.yaml", "--moves", "m.txt", "--json"]).json()["turns"].take();
    let region =
        json!({"tile": "A1", "cells": ["r1c1", "r1c2", "r1c3"], "landing": "r1c3", "bonus": 0, "points": 30});
    assert_eq!((&turns[0]["move"], &turns[0]["drops"]), (&json!("swap r1c3 r2c3"), &json!(["C1", "B1"])));
    assert_eq!(turns[0]["waves"][0], json!({"regions": [region], "points": 30, "drops": ["C1", "B1"]}));

    scratch.write("match.yaml", "drops: C1 B1\ngrid: |\n  B1 C1 B1\n  A1 A1 A1\n  B2 C2 XX\n");
    scratch.run(&["replay", "match.yaml", "--moves", "m.txt"]).fails(1, &["match.yaml"]);
    let settled = scratch.run(&["replay", "match.yaml", "--settle", "--json"]).json();
    assert_eq!(
        (&settled["score"], &settled["steps"], &settled["dropped"]),
        (&json!(30), &json!(50), &json!(2))
    );
    assert_eq!(settled["turns"][0]["move"], Value::Null);
    assert!(scratch.run(&["replay", "match.yaml", "--settle"]).stdout.contains("become A2 on r2c"));
}

#[test]
fn an_illegal_move_is_refused_with_its_line_and_cause() {
    let scratch = Scratch::new();
    scratch.write("b.yaml", BOARD);
    for (moves, line, cause) in [
        ("# plan\n\nswap r1c1 r3c3", "line 3", "a stone"),
        ("swap r1c1 r1c2", "line 1", "both cells hold A1"),
        ("drag r4c1", "line 1", "off the board"),
        ("swap r2c1 r3c1\nswap r2c1 r3c1\nswap r2c1 r3c1", "line 3", "no steps"),
        ("jump r1c1", "line 1", "not a move"),
    ] {
        scratch.write("m.txt", moves);
        scratch.run(&["replay", "b.yaml", "--moves", "m.txt"]).fails(1, &["m.txt", line, cause]);
    }
}

#[test]
fn a_flag_beats_the_file_which_beats_the_config() {
    let scratch = Scratch::new();
    scratch.write("b.yaml", BOARD);
    scratch.write("m.txt", "swap r1c3 r2c3");
    scratch.write("home/config.yaml", "rules: boss\nsteps: 30");
    let outcome = |flags: &[&str]| {
        let result =
            scratch.run(&[&["replay", "b.yaml", "--moves", "m.txt", "--json"], flags].concat()).json();
        (result["score"].as_u64().unwrap(), result["steps"].as_u64().unwrap())
    };
    assert_eq!(outcome(&[]), (10, 1));
    assert_eq!(outcome(&["--rules", "king", "--steps", "9"]), (30, 8));
}
