use std::process::Stdio;

use serde_json::{Value, json};

use crate::run::Ran;
use crate::support::Scratch;

const BOARD: &str = "\
steps: 6
drops: A1 B1 A1 C1 C1 A1 C1 B1 B1 B1 C1 B1
grid: |
  B1 B2 C1 C1 XX
  A1 C1 C1 C2 C1
  B2 A2 A1 A1 B1
  C1 A2 B2 A4 C1
";

fn with_board(text: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("b.yaml", text);
    scratch
}

fn moves(plan: &Value) -> Vec<&str> {
    plan["moves"].as_array().unwrap().iter().map(|played| played.as_str().unwrap()).collect()
}

#[test]
fn an_exact_plan_of_any_strategy_replays_to_its_score() {
    let scratch = with_board(BOARD);
    for strategy in ["beam", "article", "greedy"] {
        let plan =
            scratch.run(&["solve", "b.yaml", "--strategy", strategy, "--width", "30", "--json"]).json();
        scratch.write("m.txt", moves(&plan).join("\n"));
        let end = scratch.run(&["replay", "b.yaml", "--moves", "m.txt", "--json"]).json();
        assert_eq!(
            (&plan["exact"], &plan["score"], &end["steps"]),
            (&json!(true), &end["score"], &json!(0)),
            "{strategy}"
        );
    }
}

#[test]
fn standard_input_is_a_board_and_the_plan_is_shown_step_by_step() {
    let scratch = with_board(BOARD);
    let board = std::fs::File::open(scratch.path("b.yaml")).unwrap();
    let shown = Ran::of(scratch.command(&["solve", "-", "--width", "5"]).stdin(board)).stdout;
    assert!(shown.starts_with("1. ") && shown.contains("\n6. ") && shown.contains("(exact)"), "{shown}");
}

#[test]
fn hidden_drops_give_a_move_and_say_that_the_score_is_an_estimate() {
    let shown =
        with_board(BOARD).run(&["solve", "b.yaml", "--rules", "boss", "--drops", "", "--width", "4"]).stdout;
    assert!(shown.starts_with("1. ") && shown.contains("estimate") && shown.contains("proxy"), "{shown}");
}

#[test]
fn an_unknown_cell_is_planned_around_with_a_warning() {
    let ran = with_board(&BOARD.replace("A4", "??")).run(&["solve", "b.yaml", "--width", "4", "--json"]);
    assert!(ran.stderr.contains("r4c4"), "{}", ran.stderr);
    assert_eq!(ran.json()["exact"], false);
}

#[test]
fn guessed_families_are_named_and_no_plan_on_them_is_exact_or_kept() {
    let scratch = with_board(&format!("unsure: b2, A2, D3\n{BOARD}"));
    let ran = scratch.run(&["solve", "b.yaml", "--width", "4", "--json", "--keep", "--out", "plan.yaml"]);
    ran.fails(
        0,
        &[
            "b.yaml",
            "line 1",
            "A2, B2 are guesses, so",
            "delete the `unsure` line",
            "not kept, as the families",
        ],
    );
    assert_eq!((&ran.json()["exact"], &ran.json()["unsure"]), (&json!(false), &json!(["A2", "B2"])));
    scratch
        .run(&["solve", "b.yaml", "--width", "4", "--lang", "zh"])
        .fails(0, &["b.yaml", "只是猜测", "unsure"]);
    scratch.run(&["plans", "import", "plan.yaml"]).fails(1, &["plan.yaml", "not kept", "A2, B2"]);
    assert_eq!(scratch.run(&["plans", "--json"]).stdout, "");

    let plan = std::fs::read_to_string(scratch.path("plan.yaml")).unwrap();
    scratch.write("mended.yaml", plan.replace("unsure: A2 B2\n", ""));
    let mended = scratch.run(&["solve", "mended.yaml", "--width", "4", "--json", "--keep"]).json();
    assert_eq!((&mended["exact"], &mended["unsure"]), (&json!(true), &json!([])));
    assert_eq!(scratch.run(&["plans", "--json"]).json()["score"], mended["score"]);
}

#[test]
fn a_goal_on_guessed_families_is_not_called_reached() {
    let scratch = with_board(&format!("unsure: A2\ngoal: {{collect: {{A1: 3}}}}\n{BOARD}"));
    let plan = scratch.run(&["solve", "b.yaml", "--width", "4", "--json"]).json();
    assert_eq!(
        [&plan["reached"], &plan["proved"], &plan["chance"]],
        [&json!(false), &json!(false), &Value::Null]
    );
    let shown = scratch.run(&["solve", "b.yaml", "--width", "4"]).stdout;
    assert!(shown.contains("reached in 1 move, unless"), "{shown}");
}

#[test]
fn unsure_is_no_config_key() {
    let scratch = with_board(BOARD);
    scratch.write("config.yaml", "unsure: A2");
    scratch.run(&["solve", "b.yaml"]).fails(1, &["config.yaml", "unknown key"]);
}

#[test]
fn what_cannot_be_solved_is_refused_with_its_file_and_cause() {
    for (text, words) in [
        (BOARD.replace("A2 A1 A1", "A1 A1 A1"), ["line 6", "holds a match"]),
        (BOARD.replace("C1 B1\n", "C1 B1 C1\n"), ["line 2", "drop 13"]),
        ("A1 B1 C1\nD1 E1 F1\nG1 H1 I1".to_owned(), ["b.yaml", "families"]),
        (format!("{BOARD}#{}", "x".repeat(70_000)), ["b.yaml", "64 KiB"]),
    ] {
        with_board(&text).run(&["solve", "b.yaml"]).fails(1, &words);
    }
    Scratch::new().run(&["solve", "没有.yaml"]).fails(1, &["没有.yaml", "no such file"]);
}

#[test]
fn the_animation_never_replaces_a_file_unasked() {
    let scratch = with_board(BOARD);
    let gif = scratch.write("plan.gif", "mine");
    scratch.run(&["solve", "b.yaml", "--out", "plan.gif"]).fails(1, &["plan.gif", "--force"]);
    assert_eq!(std::fs::read(&gif).unwrap(), b"mine");
    assert_eq!(scratch.run(&["solve", "b.yaml", "--width", "3", "--out", "plan.gif", "--force"]).code, 0);
    assert!(std::fs::read(&gif).unwrap().starts_with(b"GIF89a"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = with_board(BOARD);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran =
        Ran::of(scratch.command(&["solve", "b.yaml", "--width", "3"]).stdout(writer).stderr(Stdio::piped()));
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
}
