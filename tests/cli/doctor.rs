//! `zhaohe doctor` where there is no desktop and no adb.

use crate::sample::Sample;
use crate::support::Scratch;

#[test]
fn a_folders_newest_screenshot_is_followed_to_its_board_and_saved() {
    let ([sample, _], scratch) = (Sample::pair(), Scratch::new());
    scratch.write("截图/a.png", std::fs::read(&sample.file).unwrap());
    let args = ["doctor", "--source", "folder:截图", "--adb", "missing/adb", "--out", "frame.png", "--json"];
    let report = scratch.run(&args).json();
    assert_eq!(report["grid"], sample.grid);
    assert!(
        report["checks"].as_array().unwrap().iter().all(|check| check["verdict"] == "passed"),
        "{report}"
    );
    assert!(image::open(scratch.path("frame.png")).unwrap().into_rgb8() == sample.picture());
    scratch.run(&args).fails(1, &["frame.png", "--force"]);
}

#[test]
fn tiles_that_have_not_been_learnt_yet_are_no_failure() {
    let scratch = Scratch::new();
    scratch.write(
        "shots/a.png",
        std::fs::read(crate::support::project("fixtures/screens/monsters/01.png")).unwrap(),
    );
    let ran = scratch.run(&["doctor", "--adb", "missing/adb", "--source", "folder:shots"]);
    assert!(ran.code == 0 && ran.stdout.contains("[note] some tiles have not been learnt"), "{}", ran.stdout);
}

#[test]
fn each_failure_comes_with_its_mend() {
    let scratch = Scratch::new();
    let mut covered = Sample::pair()[0].picture();
    let dialog = imageproc::rect::Rect::at(110, 165).of_size(250, 125);
    imageproc::drawing::draw_filled_rect_mut(&mut covered, dialog, image::Rgb([120, 118, 122]));
    covered.save(scratch.write("unknown/a.png", "")).unwrap();
    for (args, mend) in [
        (&["--source", "folder:missing"][..], "create it"),
        (&["--source", "folder:unknown"], "zhaohe teach"),
        (&["--source", "folder:unknown", "--templates", "missing"], "no such templates folder"),
        (&["--source", "adb", "--lang", "zh"], "设置文件的 adb"),
    ] {
        let ran = scratch.run(&[&["doctor", "--adb", "missing/adb"], args].concat());
        let mut failures =
            ran.stdout.lines().filter(|line| line.starts_with("[FAIL]") || line.starts_with("[失败]"));
        assert!(ran.code == 1 && failures.any(|line| line.contains(mend)), "{}", ran.stdout);
    }
    scratch.run(&["doctor", "--source", "camera"]).fails(2, &["window:TITLE"]);
}
