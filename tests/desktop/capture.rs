//! What the window and monitor sources see, as `doctor` reports and saves it.

use image::{Rgb, RgbImage, imageops};
use serde_json::{Value, json};

use crate::support::Scratch;
use crate::x11::{Desktop, eventually};

/// No two pixels nearby are alike, so a shifted or reordered copy cannot pass for it.
fn pattern(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| Rgb([x as u8, y as u8, (x * y / 7) as u8 | 0x80]))
}

/// The report, and the frame if one was captured.
fn doctor(desktop: &Desktop, source: &str) -> (Value, Option<RgbImage>) {
    let scratch = Scratch::new();
    let args = ["doctor", "--json", "--source", source, "--adb", "missing/adb", "--out", "frame.png"];
    let output = desktop.command(&scratch, &args).output().unwrap();
    let frame = image::open(scratch.path("frame.png")).ok().map(|frame| frame.into_rgb8());
    (serde_json::from_slice(&output.stdout).unwrap(), frame)
}

fn failure(report: &Value) -> &str {
    let failed = report["checks"].as_array().unwrap().iter().find(|check| check["verdict"] == "failed");
    failed.unwrap()["message"].as_str().unwrap()
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_window_is_found_by_part_of_a_chinese_title_and_our_command_line_is_not() {
    let desktop = Desktop::start();
    let game = desktop.open("MuMu模拟器12", &pattern(500, 400));
    let terminal = desktop.open("zhaohe doctor --source window:mumu模拟", &pattern(900, 300));
    desktop.xdotool(&format!("windowmove {game} 20 20 windowmove {terminal} 700 700"));
    eventually("the windows move", || (desktop.area(terminal)[1] >= 700).then_some(()));
    let (report, frame) = doctor(&desktop, "window:mumu模拟");
    assert!(frame == Some(pattern(500, 400)), "{report}");
    let listed = report["windows"].as_array().unwrap();
    assert_eq!(listed.iter().map(|window| &window["title"]).collect::<Vec<_>>(), ["MuMu模拟器12"]);
    assert!(failure(&report).contains("no board was found"));
}

#[cfg(not(feature = "xcap"))]
#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xcompmgr"]
fn a_window_is_whole_under_another_and_over_the_screens_edge() {
    for desktop in [Desktop::start(), Desktop::start().with_compositor()] {
        let game = desktop.open("game", &pattern(500, 400));
        let cover = desktop.open("cover", &RgbImage::from_pixel(300, 300, Rgb([255; 3])));
        desktop.xdotool(&format!("windowmove {game} 1600 100 windowmove {cover} 1500 200"));
        eventually("the cover moves", || {
            (desktop.photograph([1700, 300, 1, 1])[(0, 0)] == Rgb([255; 3])).then_some(())
        });
        assert!(doctor(&desktop, "window:game").1 == Some(pattern(500, 400)));
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xcompmgr"]
fn a_monitor_shows_its_windows_as_they_are_stacked() {
    for desktop in [Desktop::start(), Desktop::start().with_compositor()] {
        let below = desktop.open("below", &pattern(500, 400));
        let above = desktop.open("above", &RgbImage::from_pixel(100, 100, Rgb([255; 3])));
        let area = desktop.area(below);
        desktop.xdotool(&format!("windowmove {above} {} {}", area[0] + 50, area[1] + 50));
        let report = eventually("the frame equals the screen", || {
            let (report, frame) = doctor(&desktop, "monitor");
            let part =
                imageops::crop_imm(frame.as_ref()?, area[0] as u32, area[1] as u32, 500, 400).to_image();
            (part[(100, 130)] == Rgb([255; 3]) && part == desktop.photograph(area)).then_some(report)
        });
        assert_eq!(report["monitors"], json!([[0, 0, 1920, 1200]]));
        assert!(failure(&doctor(&desktop, "monitor:2").0).contains("there is no monitor 2"));
    }
}

#[test]
#[ignore = "needs Xvfb and openbox"]
fn a_black_window_is_reported_with_other_sources_to_try() {
    let desktop = Desktop::start();
    desktop.open("game", &RgbImage::from_pixel(500, 400, Rgb([6; 3])));
    let (report, frame) = doctor(&desktop, "window:game");
    assert!(frame.is_none());
    assert!(failure(&report).contains("black") && failure(&report).contains("another source"));
}
