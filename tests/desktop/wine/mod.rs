//! The Windows executable under Wine, with a stand-in MuMu. `.ci/wine` builds it and runs these.

mod prefix;

use image::{Rgb, RgbImage, imageops};
use serde_json::{Value, json};

use crate::android::{Game, as_screencap, shrunk};
use crate::planted;
use crate::sample::Sample;
use crate::x11::eventually;
use prefix::Wine;

const WINDOW: &str = "window:MuMu安卓设备";
const ADB: &str = "adb:127.0.0.1:16449";
const OVERLAY: &str = "zhaohe overlay";
/// The bar above the picture in the stand-in's game window.
const BAR: u32 = 30;

fn saved_frame(wine: &Wine) -> RgbImage {
    image::open(wine.scratch.path("frame.png")).unwrap().into_rgb8()
}

#[test]
#[ignore = "needs Wine and the Windows executable"]
fn an_emulator_is_followed_with_no_flags_through_being_minimised_blacked_out_and_frozen() {
    let (wine, mut game) = (Wine::start(), Game::new());
    let _mumu = wine.start_mumu(&game.picture(), false);
    let watch = wine.watch(&Game::FLAGS);
    watch.takes(WINDOW, "");
    wine.show(&game.follow(&watch));
    let mut next = game.follow(&watch);
    assert_eq!(wine.notes("adb-folders"), "", "adb is left alone while the window works");

    for (state, why) in [("minimised", "minimised"), ("black", "black"), ("hung", "not responding")] {
        wine.set("window", state);
        watch.takes(ADB, why);
        wine.show(&next);
        next = game.follow(&watch);
        wine.set("window", "");
        watch.takes(WINDOW, "");
        wine.show(&next);
        next = game.follow(&watch);
    }
    // The window answers, and keeps its last picture.
    wine.set("android-picture", as_screencap(&next));
    watch.takes(ADB, "frozen");
    wine.show(&game.follow(&watch));
    game.follow(&watch);
    assert!(wine.notes("adb-folders").lines().all(|folder| folder == r"C:\"));
}

#[test]
#[ignore = "needs Wine and the Windows executable"]
fn mumus_library_gives_upright_frames_and_its_crash_and_its_hang_are_survived() {
    let (wine, mut game) = (Wine::start(), Game::new());
    let _mumu = wine.start_mumu(&game.picture(), true);
    let report = wine.finish(&["zhaohe.exe", "doctor", "--json", "--out", "frame.png"]).remove(0);
    assert!(saved_frame(&wine) == game.picture());
    let row = |way: &Value| json!([way["source"], way["works"], way["board"], way["taken"]]);
    assert_eq!(
        report["ways"].as_array().unwrap().iter().map(row).collect::<Value>(),
        json!([
            ["mumu:2", true, true, true],
            [WINDOW, true, true, false],
            ["window:MuMu模拟器", true, false, false],
            [ADB, true, true, false]
        ])
    );

    // Named, so that no other way can stand in for it.
    let watch = wine.watch(&[&["--source", "mumu"], &Game::FLAGS[..]].concat());
    let mut next = game.follow(&watch);
    for fault in ["crash", "hang"] {
        wine.set("library", fault);
        eventually("the library fails", || wine.notes("library-log").contains(fault).then_some(()));
        wine.show(&next);
        next = game.follow(&watch);
    }
    drop(watch);
    assert!(!wine.notes("library-log").contains("input"));
}

#[test]
#[ignore = "needs Wine and the Windows executable"]
fn mumus_library_comes_first_and_its_marks_go_on_the_window_while_that_shows() {
    let (wine, mut game) = (Wine::start(), Game::new());
    let _mumu = wine.start_mumu(&game.picture(), true);
    let watch = wine.watch(&[&["--overlay"], &Game::FLAGS[..]].concat());
    watch.takes("mumu:2", "");
    let display = shown_at(&wine, &shrunk(&game.picture()));
    let next = game.follow(&watch);
    eventually("the marks lie on the picture", || is_overlay_at(&wine, display).then_some(()));

    wine.set("library", "off");
    watch.takes(WINDOW, "MuMu");
    wine.show(&next);
    let next = game.follow(&watch);
    wine.set("library", "");
    watch.takes("mumu:2", "");
    wine.set("window", "minimised");
    wine.show(&next);
    game.follow(&watch);
    eventually("the companion stands in", || {
        (wine.desktop.area(wine.desktop.visible(OVERLAY)?)[2] < display[2]).then_some(())
    });
}

#[test]
#[ignore = "needs Wine and the Windows executable"]
fn mumus_library_leaks_nothing() {
    let (wine, [sample, _]) = (Wine::start(), Sample::pair());
    let _mumu = wine.start_mumu(&planted::beside(&sample.picture()), true);
    let watch = wine.watch(&["--source", "mumu", "--width", "2"]);
    watch.hints_at(&sample);
    planted::await_a_kept_board(&wine.scratch);
    wine.show(&planted::in_place_of(&sample.picture()));
    watch.next_where(|line| line["reason"].as_str().is_some_and(|reason| !reason.contains("moving")));
    wine.finish(&["zhaohe.exe", "report", "--out", "report.zip"]);
    planted::assert_nothing_leaked(&wine.scratch);
    let report = planted::unzip(&std::fs::read(wine.scratch.path("report.zip")).unwrap());
    assert!(report.iter().all(|(_, bytes)| !String::from_utf8_lossy(bytes).contains(&ADB["adb:".len()..])));
}

/// Where the stand-in's window shows a picture, as the X server has it, by the picture's last row.
fn shown_at(wine: &Wine, picture: &RgbImage) -> [i32; 4] {
    let (width, height) = picture.dimensions();
    let last_row = &picture.as_raw()[(3 * width * (height - 1)) as usize..];
    eventually("the picture shows", || {
        let screen = wine.desktop.photograph([0, 0, 900, 900]);
        let at = screen.as_raw().windows(last_row.len()).rposition(|row| row == last_row)? as i32 / 3;
        Some([at % 900, at / 900 + 1 - height as i32, width as i32, height as i32])
    })
}

fn is_overlay_at(wine: &Wine, area: [i32; 4]) -> bool {
    let within_a_pixel = |layer: [i32; 4]| layer.iter().zip(area).all(|(a, b)| a.abs_diff(b) <= 1);
    wine.desktop.visible(OVERLAY).is_some_and(|layer| within_a_pixel(wine.desktop.area(layer)))
}

#[test]
#[ignore = "needs Wine and the Windows executable"]
fn a_window_is_captured_pixel_for_pixel_and_marked_within_a_pixel_at_each_scale() {
    for percent in [100, 125, 150] {
        let (wine, mut game) = (Wine::scaled(percent), Game::new());
        let _mumu = wine.start_mumu(&game.picture(), false);
        let picture = shrunk(&game.picture());
        let [x, y, width, height] = shown_at(&wine, &picture);
        wine.finish(&["zhaohe.exe", "doctor", "--source", WINDOW, "--out", "frame.png"]);
        let frame = saved_frame(&wine);
        assert_eq!(frame.dimensions(), (picture.width(), picture.height() + BAR), "at {percent}%");
        assert!(imageops::crop_imm(&frame, 0, BAR, picture.width(), picture.height()).to_image() == picture);

        let watch = wine.watch(&[&["--overlay", "--source", WINDOW], &Game::FLAGS[..]].concat());
        game.follow(&watch);
        let inside = [x, y - BAR as i32, width, height + BAR as i32];
        eventually("the marks lie on the window", || is_overlay_at(&wine, inside).then_some(()));
        let is_marked = || {
            let is_bright = |pixel: &Rgb<u8>| [[0xff, 0xe8, 0x1a], [0xff, 0x5a, 0x4a]].contains(&pixel.0);
            wine.desktop.photograph(inside).pixels().filter(|pixel| is_bright(pixel)).count() > 100
        };
        for (cover, marked) in [("", true), ("on", false), ("", true)] {
            wine.set("cover", cover);
            eventually("the marks heed the cover", || (is_marked() == marked).then_some(()));
        }
    }
}

/// Wine cannot keep a window out of captures, and says nothing of it.
#[test]
#[ignore = "needs Wine and the Windows executable"]
fn marks_that_get_into_a_monitors_frames_give_way_to_the_companion_and_are_never_read() {
    let (wine, mut game) = (Wine::start(), Game::new());
    let _mumu = wine.start_mumu(&game.picture(), false);
    shown_at(&wine, &shrunk(&game.picture()));
    let watch = wine.watch(&[&["--overlay", "--source", "monitor"], &Game::FLAGS[..]].concat());
    let next = game.follow(&watch);
    eventually("the companion opens", || {
        (100..500).contains(&wine.desktop.area(wine.desktop.visible(OVERLAY)?)[2]).then_some(())
    });
    wine.show(&next);
    game.follow(&watch);
}

#[test]
#[ignore = "needs Wine and the Windows executable"]
fn closing_the_console_ends_watch_as_ctrl_c_does() {
    let (wine, mut game) = (Wine::start(), Game::new());
    let _mumu = wine.start_mumu(&game.picture(), false);
    let mut watch = wine.watch(&Game::FLAGS);
    game.follow(&watch);
    wine.finish(&["tool.exe", "close-console"]);
    assert!(eventually("it ends", || watch.child.try_wait().unwrap()).success());
}

#[test]
#[ignore = "needs Wine and the Windows executable"]
fn files_are_read_by_wildcard_on_chinese_paths_and_written_past_a_scanner() {
    let (wine, samples) = (Wine::start(), Sample::pair());
    for (sample, name) in samples.iter().zip(["我的 截图/一.png", "我的 截图/二.PNG"]) {
        wine.scratch.write(name, std::fs::read(&sample.file).unwrap());
    }
    let read = wine.finish(&["zhaohe.exe", "convert", r"我的 截图\*.png", "--out", "沙盘", "--json"]);
    assert_eq!(read.iter().map(|it| &it["grid"]).collect::<Vec<_>>(), [&samples[0].grid, &samples[1].grid]);
    assert!(
        wine.finish(&["zhaohe.exe", "solve", r"沙盘\一.yaml", "--width", "4", "--json"])[0]["moves"][0]
            .is_string()
    );
    let demo = wine.finish(&["zhaohe.exe", "demo", "--steps", "3", "--json"]);
    assert!(demo.iter().filter(|line| line["event"] == "hint").count() >= 3);

    wine.scratch.write("frame.png", "old");
    let _scanner = wine.spawn(&["tool.exe", "scan", "frame.png"]);
    eventually("the scanner holds the file", || wine.notes("started").contains("scanner").then_some(()));
    wine.finish(&["zhaohe.exe", "hint", r"我的 截图\一.*", "--width", "4", "--out", "frame.png", "--force"]);
    assert_eq!(saved_frame(&wine).dimensions(), samples[0].picture().dimensions());
}
