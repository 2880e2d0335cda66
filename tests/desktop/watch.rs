//! `watch` on a window or a folder that comes and goes.

use crate::sample::Sample;
use crate::support::{Running, Scratch, screens};
use crate::x11::Desktop;

/// With a copy of its templates, since `watch` adds to their folder.
fn real_screenshot() -> (Sample, Scratch) {
    let scratch = Scratch::new();
    for entry in std::fs::read_dir(screens("summon_and_merge_1/templates")).unwrap().flatten() {
        scratch.write(
            &format!("templates/{}", entry.file_name().display()),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    (Sample::labelled(&screens("summon_and_merge_1/01.png")), scratch)
}

const REAL: [&str; 8] = ["watch", "--json", "--time-ms", "50", "--rules", "boss", "--templates", "templates"];

#[test]
#[ignore = "needs the real screenshots"]
fn the_real_screenshot_gets_a_hint_when_it_is_copied_into_a_folder() {
    let (sample, scratch) = real_screenshot();
    std::fs::create_dir(scratch.path("截图")).unwrap();
    let watch = Running::start(scratch.command(&REAL).args(["--source", "folder:截图"]));
    watch.waits_because("no screenshot yet");
    std::fs::copy(&sample.file, scratch.path("截图/01.png")).unwrap();
    watch.hints_at(&sample);
}

#[test]
#[ignore = "needs Xvfb, openbox and the real screenshots"]
fn the_real_screenshot_gets_a_hint_when_it_is_shown_in_a_window() {
    let (sample, scratch) = real_screenshot();
    let desktop = Desktop::sized("2400x2000");
    let watch = Running::start(desktop.command(&scratch, &REAL).args(["--source", "window:召唤"]));
    watch.waits_because("no window");
    desktop.open("召唤与合成", &sample.picture());
    watch.hints_at(&sample);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_window_is_followed_through_being_minimised_blacked_out_closed_and_reopened() {
    let ([first, second], scratch, desktop) = (Sample::pair(), Scratch::new(), Desktop::start());
    let args = ["watch", "--json", "--time-ms", "20", "--source", "window:ldplayer"];
    let watch = Running::start(&mut desktop.command(&scratch, &args));
    let window = desktop.open("LDPlayer 雷电", &first.picture());
    watch.hints_at(&first);

    desktop.xdotool(&format!("windowminimize {window}"));
    watch.waits_because("minimised");
    // The same size as the window, with the other board in its corner.
    let mut picture = image::RgbImage::new(first.picture().width(), first.picture().height());
    let black = picture.clone();
    image::imageops::replace(&mut picture, &second.picture(), 0, 0);
    desktop.paint(window, &picture);
    desktop.xdotool(&format!("windowactivate {window}"));
    watch.hints_at(&second);

    desktop.paint(window, &black);
    watch.waits_because("black");
    desktop.close(window);
    watch.waits_because("no window");
    desktop.open("LDPlayer 雷电", &first.picture());
    watch.hints_at(&first);
}

#[test]
#[ignore = "needs Xvfb and openbox"]
fn with_no_source_named_the_practice_window_is_found() {
    let ([sample, _], scratch, desktop) = (Sample::pair(), Scratch::new(), Desktop::start());
    let watch = Running::start(
        &mut desktop.command(&scratch, &["watch", "--json", "--time-ms", "20", "--adb", "missing/adb"]),
    );
    watch.next_event("waiting");
    let board = sample.file.with_extension("yaml");
    let _game = Running::start(desktop.command(&scratch, &["practice", "--json"]).arg(board));
    watch.hints_at(&sample);
}
