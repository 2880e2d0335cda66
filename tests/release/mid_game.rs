//! What the release at 2355aa5 stored in the middle of a game opens whole. `fixtures/release-2355aa5` is its record.

use std::fs;

use serde_json::{Value, json};

use crate::http::{Site, request};
use crate::record::{files_in, without_new_keys};
use crate::support::{Running, Scratch, project};

/// The moves that the stored game has had.
const PLAYED: usize = 4;

fn upgraded() -> Scratch {
    let scratch = Scratch::new();
    for (name, bytes) in files_in(&project("fixtures/release-2355aa5")) {
        scratch.write(&name, bytes);
    }
    scratch
}

fn answer(name: &str) -> Value {
    let path = project(&format!("fixtures/release-2355aa5/answers/{name}.json"));
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// By a rename, so that the advisor never sees half of a file.
fn show(scratch: &Scratch, moves: usize) {
    fs::create_dir_all(scratch.path("shots")).unwrap();
    let draft =
        scratch.write("draft", fs::read(scratch.path(&format!("screens/after-{moves}.png"))).unwrap());
    fs::rename(draft, scratch.path(&format!("shots/{moves}.png"))).unwrap();
}

/// An advisor that starts on the screen after so many moves.
fn watch(scratch: &Scratch, moves: usize) -> (Running, Site) {
    show(scratch, moves);
    let args = ["watch", "--page", "--json", "--width", "4", "--source", "folder:shots"];
    let watch = Running::start(&mut scratch.command(&args));
    let site = Site::of(&watch);
    (watch, site)
}

/// The next hint, which must be for the board, steps, score and drops that the release had after so many moves.
#[track_caller]
fn hint_after(watch: &Running, moves: usize) -> Value {
    let (hint, released) = (watch.next_event("hint"), &answer("positions")[moves]);
    assert_eq!(&without_new_keys(released, &hint), released);
    hint
}

fn journals(scratch: &Scratch) -> Vec<(String, Vec<u8>)> {
    files_in(&scratch.path("home/journals"))
        .into_iter()
        .filter(|(name, _)| name.ends_with(".jsonl"))
        .collect()
}

#[test]
fn the_kept_plan_is_listed_and_its_file_replays_and_is_the_same_game() {
    let (scratch, released) = (upgraded(), answer("plan"));
    assert_eq!(without_new_keys(&released, &scratch.run(&["plans", "--json"]).json()), released);
    assert_eq!(scratch.run(&["replay", "plan.yaml", "--json"]).json()["score"], released["score"]);
    let imported = scratch.run(&["plans", "import", "plan.yaml", "--json"]).json();
    assert_eq!((&imported["id"], &imported["kept"]), (&released["id"], &json!(false)));
}

#[test]
fn the_kept_plan_is_followed_in_a_new_game() {
    let (scratch, plan) = (upgraded(), answer("plan"));
    let (watch, _) = watch(&scratch, 0);
    for moves in 0..2 {
        let (hint, released) = (watch.next_event("hint"), &answer("positions")[moves]);
        assert_eq!((&hint["grid"], &hint["score"]), (&released["grid"], &released["score"]));
        assert_eq!(
            (&hint["kept"], &hint["move"], &hint["projected"]),
            (&json!(true), &plan["moves"][moves], &plan["score"])
        );
        if moves == 0 {
            show(&scratch, 1);
        }
    }
}

#[test]
fn the_names_show_and_each_stored_change_can_be_undone() {
    let scratch = upgraded();
    let forgotten = image::open(scratch.path("home/templates/removed/Q4.png")).unwrap().into_rgb8();
    let (watch, site) = watch(&scratch, PLAYED);
    hint_after(&watch, PLAYED);
    assert_eq!(site.state()["families"], json!({"A": "猫咪", "B": "Owl"}));
    assert!(!scratch.path("home/templates/Q4.png").exists());
    for names in [json!({"A": "猫咪", "B": "Owl"}), json!({"A": "猫咪"}), json!({})] {
        let undone = request(site.port, &format!("POST /{}/api/mend", site.token), &[], br#"{"undo": null}"#);
        assert_eq!(undone.status, 200, "{}", String::from_utf8_lossy(&undone.body));
        assert_eq!(site.state()["families"], names);
        assert!(image::open(scratch.path("home/templates/Q4.png")).unwrap().into_rgb8() == forgotten);
    }
    assert_eq!(site.state()["game"]["score"], answer("positions")[PLAYED]["score"]);
}

#[test]
fn the_game_in_progress_goes_on_in_the_same_journal() {
    let scratch = upgraded();
    let [(name, before)] = &journals(&scratch)[..] else { panic!("not one journal") };
    let (watch, _) = watch(&scratch, PLAYED);
    hint_after(&watch, PLAYED);
    show(&scratch, PLAYED + 1);
    let hint = hint_after(&watch, PLAYED + 1);
    drop(watch);

    let [(same_name, after)] = &journals(&scratch)[..] else { panic!("another journal was begun") };
    assert_eq!(same_name, name);
    let lines = |bytes: &[u8]| -> Vec<Value> {
        str::from_utf8(bytes).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let (before, after) = (lines(before), lines(after));
    assert_eq!(after.len(), before.len() + 1);
    for (released, now) in before.iter().zip(&after) {
        assert_eq!(&without_new_keys(released, now), released);
    }
    let game = scratch.run(&["replay", &format!("home/journals/{name}"), "--json"]).json();
    assert_eq!((&game["grid"], &game["score"]), (&hint["grid"], &hint["score"]));
    assert_eq!(game["changes"].as_array().unwrap().len(), PLAYED + 1);
}

/// The steps, the score and the board, with each kind as its tier and its first cell. With nothing taught
/// the letters are guesses, which a later version may make otherwise.
fn unlettered(hint: &Value) -> Value {
    let rows = hint["grid"].as_array().unwrap().iter();
    let cells: Vec<&str> = rows.flat_map(|row| row.as_str().unwrap().split(' ')).collect();
    let kind = |cell: &&str| json!([cell.chars().last(), cells.iter().position(|other| other == cell)]);
    json!([hint["steps"], hint["score"], cells.iter().map(kind).collect::<Vec<_>>()])
}

#[test]
fn the_recording_and_the_report_play_to_the_same_boards_steps_and_scores() {
    let released: Vec<Value> =
        answer("positions").as_array().unwrap()[..=PLAYED].iter().map(unlettered).collect();
    for recorded in ["recording", "report.zip"] {
        let source = format!("recording:{}", project("fixtures/release-2355aa5").join(recorded).display());
        let ran = Scratch::new().run(&["watch", "--source", &source, "--width", "4", "--json"]);
        let played: Vec<Value> =
            ran.lines().iter().filter(|line| line["event"] == "hint").map(unlettered).collect();
        assert_eq!((ran.code, &played), (0, &released), "{recorded}: {}", ran.stderr);
    }
}
