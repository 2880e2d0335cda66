use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::sample::Sample;
use crate::support::{Scratch, project};

/// A skin that the built-in templates do not know.
fn monsters(name: &str) -> Sample {
    Sample::labelled(&project(&format!("fixtures/screens/monsters/{name}.png")))
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn tokens(grid: &Value) -> Vec<&str> {
    grid.as_array().unwrap().iter().flat_map(|row| row.as_str().unwrap().split(' ')).collect()
}

fn pictures(folder: PathBuf) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let pngs = files.filter(|path| path.extension().is_some_and(|ending| ending == "png"));
    pngs.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn one_labelled_screenshot_teaches_enough_to_read_another() {
    let (scratch, first, second) = (Scratch::new(), monsters("01"), monsters("02"));
    let labels = first.file.with_extension("yaml");
    let teach = ["teach", text(&first.file), "--labels", text(&labels), "--templates", "棋子", "--json"];
    assert_eq!(scratch.run(&teach).json()["grid"], first.grid);
    let seen = scratch.run(&["convert", text(&second.file), "--templates", "棋子", "--json"]).json();
    assert_eq!(seen["grid"], second.grid);

    let before = pictures(scratch.path("棋子"));
    assert!(
        before.contains_key(&scratch.path("棋子/A1.png"))
            && before.contains_key(&scratch.path("棋子/XX.png"))
    );
    scratch.run(&teach).fails(0, &["nothing new"]);
    assert!(pictures(scratch.path("棋子")) == before);
}

#[test]
fn the_terminal_calls_a_family_by_its_name_and_json_by_its_letter() {
    let (scratch, sample) = (Scratch::new(), monsters("01"));
    let labels = sample.file.with_extension("yaml");
    scratch.run(&["teach", text(&sample.file), "--labels", text(&labels), "--json"]).json();
    let hint = ["hint", text(&sample.file), "--width", "4"];
    let json = || scratch.run(&[&hint[..], &["--json"]].concat()).json();
    let lettered = json();
    scratch.write("home/templates/names.txt", "A 猫咪\nb：猫头鹰\nC=猫熊\nD 猫鼬\nE 猫鲨\n");

    let shown = scratch.run(&hint).stdout;
    assert!(shown.contains("A = 猫咪   B = 猫头鹰   C = 猫熊"), "{shown}");
    assert!(shown.lines().any(|line| line.contains("Best move") && line.contains(" 猫")), "{shown}");
    let named = json();
    assert!(named["grid"] == sample.grid && named["moves"] == lettered["moves"], "{named}");
}

#[test]
fn with_no_labels_kinds_and_tiers_are_worked_out_and_corrections_are_taken_back() {
    let (scratch, sample) = (Scratch::new(), monsters("01"));
    let seen = scratch.run(&["teach", text(&sample.file), "--templates", "t", "--json"]).json();
    let pairs: BTreeSet<_> = tokens(&seen["grid"]).into_iter().zip(tokens(&sample.grid)).collect();
    let (ours, theirs): (BTreeSet<_>, BTreeSet<_>) = pairs.iter().copied().unzip();
    assert!(ours.len() == pairs.len() && theirs.len() == pairs.len(), "{pairs:?}");
    assert!(pairs.iter().all(|(ours, theirs)| ours[1..] == theirs[1..]), "{pairs:?}");
    assert_eq!(Sample::labelled(&scratch.path("t/review/01.png")).grid, seen["grid"]);
    assert!(image::open(scratch.path("t/review/contact-sheet.png")).is_ok());
    assert!(scratch.path("t/unconfirmed.txt").exists());

    let labels = sample.file.with_extension("yaml");
    let again = ["teach", text(&sample.file), "--labels", text(&labels), "--templates", "t", "--json"];
    assert_eq!(scratch.run(&again).json()["grid"], sample.grid);
    assert!(!scratch.path("t/unconfirmed.txt").exists());
}

#[test]
fn a_slip_in_the_labels_is_named_and_not_taught() {
    let (scratch, sample) = (Scratch::new(), monsters("01"));
    let labels = std::fs::read_to_string(sample.file.with_extension("yaml")).unwrap();
    scratch.write("slip.yaml", labels.replace("D2 C1   D1 D1", "D2 C1   D1 B1"));
    let ran =
        scratch.run(&["teach", text(&sample.file), "--labels", "slip.yaml", "--templates", "t", "--json"]);
    ran.fails(0, &["r3c4"]);
    assert_eq!(ran.json()["grid"], sample.grid);
}

#[test]
fn the_labels_of_another_board_teach_nothing() {
    let (scratch, sample) = (Scratch::new(), monsters("01"));
    let labels = project("fixtures/screens/animals/01.yaml");
    scratch
        .run(&["teach", text(&sample.file), "--labels", text(&labels), "--templates", "t"])
        .fails(1, &["01.png"]);
    assert!(!scratch.path("t").exists());
}
