//! Nothing but the game reaches the data folder or a report.

use std::fs;

use image::{Rgb, RgbImage, imageops};

use crate::planted::{self, assert_nothing_leaked, await_a_kept_board, found_in, unzip};
use crate::recording::hints;
use crate::sample::Sample;
use crate::support::{Running, Scratch};

fn save(scratch: &Scratch, name: &str, picture: &RgbImage) {
    picture.save(scratch.write(name, "")).unwrap();
}

fn replayed(scratch: &Scratch) -> Vec<serde_json::Value> {
    let source = format!("recording:{}", scratch.path("report.zip").display());
    hints(&Scratch::new().run(&["watch", "--source", &source, "--json"]).lines())
}

#[test]
fn a_folder_leaks_nothing_and_a_whole_frame_is_added_only_by_its_flag() {
    let (scratch, [sample, _]) = (Scratch::new(), Sample::pair());
    save(&scratch, "PLANTED/PLANTED 1.png", &planted::beside(&sample.picture()));
    let watch = Running::start(&mut scratch.command(&[
        "watch",
        "--source",
        "folder:PLANTED",
        "--width",
        "2",
        "--json",
    ]));
    watch.hints_at(&sample);
    await_a_kept_board(&scratch);
    scratch.write("PLANTED/PLANTED 2.png", "damaged");
    watch.waits_because("PLANTED");
    save(&scratch, "PLANTED/PLANTED 3.png", &planted::in_place_of(&sample.picture()));
    watch.waits_because("no board");
    drop(watch);
    scratch.run(&["report", "--source", "folder:PLANTED", "--out", "report.zip"]);
    assert_nothing_leaked(&scratch);
    scratch.run(&["report", "--source", "folder:PLANTED", "--out", "whole.zip", "--whole-frame"]);
    assert_eq!(found_in(&unzip(&fs::read(scratch.path("whole.zip")).unwrap())), ["whole-frame.png"]);
}

#[test]
fn a_recording_leaks_nothing_not_even_a_message_over_the_board_and_its_report_replays() {
    let (scratch, [first, second]) = (Scratch::new(), Sample::pair());
    let mut with_a_message = planted::beside(&second.picture());
    let (width, height) = with_a_message.dimensions();
    let message = RgbImage::from_pixel(height / 5, height / 5, Rgb([255, 0, 255]));
    imageops::replace(&mut with_a_message, &message, (width / 2).into(), (height / 2).into());
    let private = planted::in_place_of(&first.picture());
    for (second, frame) in [
        (0, &private),
        (2, &planted::beside(&first.picture())),
        (6, &private),
        (9, &with_a_message),
        (14, &private),
    ] {
        save(&scratch, &format!("PLANTED/{:07}.png", 1000 * second), frame);
    }
    let live =
        hints(&scratch.run(&["watch", "--source", "recording:PLANTED", "--width", "2", "--json"]).lines());
    scratch.run(&["report", "--source", "recording:PLANTED", "--out", "report.zip"]);
    assert_nothing_leaked(&scratch);
    assert_eq!((&live[0]["grid"], &live[0]), (&first.grid, &replayed(&scratch)[0]));
}

#[test]
fn a_board_that_left_the_screen_half_a_minute_before_the_end_is_gone() {
    let (scratch, [sample, _]) = (Scratch::new(), Sample::pair());
    let private = planted::in_place_of(&sample.picture());
    for (name, frame) in [("0000000", &sample.picture()), ("0002000", &private), ("0040000", &private)] {
        save(&scratch, &format!("game/{name}.png"), frame);
    }
    assert_eq!(
        hints(&scratch.run(&["watch", "--source", "recording:game", "--width", "2", "--json"]).lines()).len(),
        1
    );
    let ran = scratch.run(&["report", "--source", "folder:none"]);
    assert!(!ran.stdout.contains("frames/") && ran.stderr.contains("no board was read"), "{}", ran.stdout);
}

#[cfg(unix)]
#[test]
fn a_phone_leaks_neither_its_other_screens_nor_its_serial_or_model() {
    let (scratch, [sample, _]) = (Scratch::new(), Sample::pair());
    scratch.write("bin/devices", "PLANTED1\tdevice model:PLANTED2\n");
    std::os::unix::fs::symlink(crate::support::project("tests/support/adb.sh"), scratch.path("bin/adb"))
        .unwrap();
    let show = |picture: &RgbImage| {
        fs::rename(scratch.write("draft", crate::android::as_screencap(picture)), scratch.path("bin/raw"))
            .unwrap();
    };
    let command = |words: &[&str]| {
        let mut command = scratch.command(words);
        command
            .env("PATH", "/usr/bin:/bin")
            .args(["--json", "--source", "adb:PLANTED1", "--adb"])
            .arg(scratch.path("bin/adb"));
        command
    };
    show(&planted::beside(&sample.picture()));
    let watch = Running::start(&mut command(&["watch", "--width", "2"]));
    watch.hints_at(&sample);
    await_a_kept_board(&scratch);
    scratch.write("bin/devices", "PLANTED1\toffline\n");
    watch.waits_because("PLANTED");
    show(&planted::in_place_of(&sample.picture()));
    scratch.write("bin/devices", "PLANTED1\tdevice model:PLANTED2\n");
    watch.waits_because("no board");
    drop(watch);
    command(&["report", "--out", "report.zip"]).output().unwrap();
    assert_nothing_leaked(&scratch);
}

#[test]
fn what_an_earlier_release_left_is_deleted_or_kept_out_and_the_folder_is_made_private() {
    let scratch = Scratch::new();
    save(&scratch, "home/recent/frames/0000100.png", &planted::in_place_of(&RgbImage::new(50, 50)));
    let log = "INFO zhaohe::advisor::machine: hint withdrawn reason=\"PLANTED is offline\"\nINFO zhaohe::advisor::machine: hint\n";
    scratch.write("home/logs/zhaohe.log", log);
    scratch.run(&["report", "--source", "folder:none", "--out", "report.zip"]);
    let report = unzip(&fs::read(scratch.path("report.zip")).unwrap());
    assert!(found_in(&report).is_empty() && report.iter().any(|(_, bytes)| bytes.ends_with(b": hint\n")));
    assert!(!scratch.path("home/recent/frames").exists());
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&scratch.path("home").metadata().unwrap().permissions())
            & 0o77,
        0
    );
}

#[test]
fn a_report_replays_on_the_kept_plan_and_with_the_families_names() {
    let (scratch, [sample, _]) = (Scratch::new(), Sample::pair());
    let (picture, labels) = (sample.file.to_str().unwrap(), sample.file.with_extension("yaml"));
    assert_eq!(scratch.run(&["teach", picture, "--labels", labels.to_str().unwrap()]).code, 0);
    scratch.write("home/templates/names.txt", "A Cat\n");
    let board = scratch.run(&["convert", picture]).stdout;
    scratch.write("b.yaml", board);
    assert_eq!(
        scratch
            .run(&[
                "solve",
                "b.yaml",
                "--drops",
                "A1 C1 B1 A1 D1 B1 C1 D1 A1 B1 C1 D1",
                "--width",
                "2",
                "--keep"
            ])
            .code,
        0
    );
    save(&scratch, "game/0000000.png", &sample.picture());
    let live =
        hints(&scratch.run(&["watch", "--source", "recording:game", "--width", "2", "--json"]).lines());
    scratch.run(&["report", "--source", "folder:none", "--out", "report.zip"]);
    assert_eq!((&live[0]["exact"], &live), (&true.into(), &replayed(&scratch)));
    let report = unzip(&fs::read(scratch.path("report.zip")).unwrap());
    assert!(
        report.iter().any(|(name, bytes)| name == "start/templates/names.txt" && bytes.ends_with(b"A Cat\n"))
    );
}
