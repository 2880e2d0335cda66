use serde_json::Value;

use crate::support::{Scratch, project, screens};

/// Runs a suite that fails when it misses a target, and checks that it had some to meet.
fn meets_its_targets(args: &[&str], targets: usize) {
    let ran = Scratch::new().run(&[&["bench"], args, &["--json"]].concat());
    assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
    let is_measured = |row: &&Value| row["suite"] == "targets" && row["of"] != 0;
    assert!(ran.lines().iter().filter(is_measured).count() >= targets, "{}", ran.stdout);
}

#[test]
fn another_build_plans_the_same_boards() {
    let (scratch, kinds) =
        (Scratch::new(), ["bench", "kinds", "--games", "1", "--width", "5", "--json", "--beside"]);
    let rows = scratch.run(&[&kinds[..], &[env!("CARGO_BIN_EXE_zhaohe")]].concat()).lines();
    assert_eq!(rows.len(), 9);
    assert!(rows.iter().all(|row| row["ratio"].is_f64() && row["ratio"] == row["other_ratio"]), "{rows:?}");
    scratch.run(&[&kinds[..], &["./missing"]].concat()).fails(1, &["./missing gave no score", "--beside"]);
}

#[test]
fn the_fixtures_are_found_and_read() {
    meets_its_targets(&["screens", project("fixtures/screens/monsters").to_str().unwrap()], 3);
}

#[test]
fn a_wrong_rectangle_misses_the_target() {
    let scratch = Scratch::new();
    for name in ["01.png", "01.yaml"] {
        let bytes = std::fs::read(project("fixtures/screens/monsters").join(name)).unwrap();
        scratch.write(&format!("screens/game/{name}"), bytes);
    }
    scratch.write("screens/game/01.json", r#"{"board": [0, 0, 200, 200]}"#);
    scratch.run(&["bench", "screens", "screens"]).fails(1, &["targets missed: boards found"]);
}

#[test]
#[ignore = "needs the real screenshots"]
fn real_screenshots_are_found_and_read() {
    meets_its_targets(&["screens", screens("").to_str().unwrap()], 3);
}

#[test]
#[ignore = "needs the real screenshots"]
fn worn_copies_of_the_real_screenshot_are_read() {
    meets_its_targets(&["reader", screens("").to_str().unwrap(), "--steps", "96"], 6);
}

#[test]
#[ignore = "needs the real screenshots"]
fn the_real_cards_are_read_through_tints_and_slants() {
    meets_its_targets(&["changes", screens("").to_str().unwrap(), "--boards", "1"], 2);
}
