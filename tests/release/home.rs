//! The release's home folder opens whole.

use std::fs;

use serde_json::json;

use crate::http::Site;
use crate::record::{answers, files_in, recorded, start_grid, upgraded, without_new_keys};
use crate::run::Ran;
use crate::support::Running;

#[test]
fn each_journal_replays_as_it_did() {
    let (scratch, journals) = (upgraded(), answers("journals"));
    assert_eq!(journals.len(), 3);
    for (name, released) in journals {
        let ran = scratch.run(&["replay", &format!("home/journals/{name}"), "--json"]);
        assert_eq!(without_new_keys(&released, &ran.json()), released, "{name}");
        assert_eq!(ran.stderr, "", "{name}");
    }
}

#[test]
fn the_templates_read_the_board_and_the_learnt_digits_take_part() {
    let scratch = upgraded();
    let convert = || scratch.run(&["convert", "start.png", "--json"]).json();
    let read = convert();
    assert_eq!((&read["grid"], &read["steps"]), (&start_grid(), &json!(6)));
    assert_eq!(read["drops"], json!(["C1", "B1", "A1", "B1"]));

    let look = |digit| scratch.path(&format!("home/templates/digits/{digit}-1.png"));
    fs::rename(look(6), look(9)).unwrap();
    assert_ne!(convert()["steps"], 6);
}

#[test]
fn the_config_sets_the_source_and_the_language() {
    let scratch = upgraded();
    assert_eq!(scratch.run(&["doctor", "--json"]).lines()[0]["source"], "window:雷电模拟器");
    let mut unflagged = std::process::Command::new(env!("CARGO_BIN_EXE_zhaohe"));
    unflagged.current_dir(scratch.path("")).env("ZHAOHE_HOME", scratch.path("home")).arg("--help");
    assert!(Ran::of(&mut unflagged).stdout.contains("最佳走法"));
}

#[test]
fn the_advisor_has_the_mode_the_tiles_and_the_cycle_and_changes_no_file() {
    let scratch = upgraded();
    let watch = |flags: &[&str]| {
        let args = ["watch", "--page", "--json", "--time-ms", "20", "--source", "folder:shots"];
        Running::start(scratch.command(&args).args(flags))
    };
    let king = watch(&["--rules", "king"]);
    let site = Site::of(&king);
    let hint = king.next_event("hint");
    let cycles: serde_json::Value =
        serde_json::from_slice(&fs::read(recorded("home/journals/cycles.json")).unwrap()).unwrap();
    assert_eq!(
        (&hint["grid"], &hint["drops"], &hint["exact"]),
        (&start_grid(), &cycles[0]["drops"], &json!(true))
    );

    let state = site.state();
    let tiles = state["tiles"].as_array().unwrap().iter();
    let mut tiles: Vec<_> =
        tiles.map(|tile| (tile["file"].as_str().unwrap(), tile["confirmed"] == true)).collect();
    tiles.sort();
    let listed =
        tiles.iter().map(|(file, confirmed)| file.replace(".png", if *confirmed { "" } else { "?" }));
    assert_eq!(listed.collect::<Vec<_>>().join(" "), "A1 A2 A3 B1 B2 B3 C1 C2 C3 D1 D2 D3 XX?");
    drop(king);
    for (name, bytes) in files_in(&recorded("home")) {
        assert!(fs::read(scratch.path("home").join(&name)).is_ok_and(|now| now == bytes), "{name} changed");
    }

    let scratch = upgraded();
    let unflagged =
        Running::start(&mut scratch.command(&["watch", "--page", "--json", "--source", "folder:none"]));
    assert_eq!(Site::of(&unflagged).state()["mode"], "sequel");
}
