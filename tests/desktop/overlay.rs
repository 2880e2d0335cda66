//! What `watch --overlay` puts on the desktop.

use std::process::Command;

use image::{Rgb, RgbImage, imageops};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};

use crate::sample::Sample;
use crate::support::{Running, Scratch};
use crate::x11::{Desktop, eventually};

const TITLE: &str = "zhaohe overlay";

/// A fixed width, so that the hint does not improve while the test looks at it.
fn watch(desktop: &Desktop, scratch: &Scratch, source: &str) -> Command {
    desktop.command(scratch, &["watch", "--overlay", "--json", "--width", "4", "--source", source])
}

fn focus(desktop: &Desktop) -> Window {
    desktop.x.get_input_focus().unwrap().reply().unwrap().focus
}

fn is_managed(desktop: &Desktop, window: Window) -> bool {
    !desktop.x.get_window_attributes(window).unwrap().reply().unwrap().override_redirect
}

/// Where the screen differs from what `area` holds without the overlay.
fn marked(desktop: &Desktop, area: [i32; 4], plain: &RgbImage) -> Vec<(i32, i32)> {
    let seen = desktop.photograph(area);
    let differing = seen.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != plain[(x, y)]);
    differing.map(|(x, y, _)| (x as i32, y as i32)).collect()
}

/// Waits until marks show that hide only a small part of the picture, so are no box.
fn marks(desktop: &Desktop, area: [i32; 4], plain: &RgbImage) -> Vec<(i32, i32)> {
    let plausible = 500..plain.pixels().len() / 20;
    eventually("the marks show", || {
        Some(marked(desktop, area, plain)).filter(|it| plausible.contains(&it.len()))
    })
}

fn floats_over_the_game_without_touching_it(desktop: &Desktop, source: &str) {
    let ([sample, _], scratch) = (Sample::pair(), Scratch::new());
    let plain = sample.picture();
    let game = desktop.open("game", &plain);
    eventually("the game shows, with the focus", || {
        (focus(desktop) == game && marked(desktop, desktop.area(game), &plain).is_empty()).then_some(())
    });
    let mut advisor = Running::start(&mut watch(desktop, &scratch, source));
    advisor.hints_at(&sample);
    let (layer, area) = (desktop.window(TITLE), desktop.area(game));
    let marks_at_first = marks(desktop, area, &plain);
    assert!(!is_managed(desktop, layer));
    assert_eq!(focus(desktop), game);

    // The mouse falls through a mark onto the game.
    let (x, y) = marks_at_first[marks_at_first.len() / 2];
    desktop.xdotool(&format!("mousemove {} {}", area[0] + x, area[1] + y));
    let under = desktop.x.query_pointer(desktop.root).unwrap().reply().unwrap().child;
    assert_eq!(under, desktop.x.query_tree(game).unwrap().reply().unwrap().parent);

    // A capture has every pixel of the game, and none of the marks.
    desktop
        .command(&scratch, &["doctor", "--source", source, "--adb", "missing/adb", "--out", "frame.png"])
        .output()
        .unwrap();
    let frame = image::open(scratch.path("frame.png")).unwrap().into_rgb8();
    let (left, top) = if source == "monitor" { (area[0] as u32, area[1] as u32) } else { (0, 0) };
    assert!(imageops::crop_imm(&frame, left, top, plain.width(), plain.height()).to_image() == plain);

    // The marks move with the window, and stay above it when it is raised over another.
    let offset = || [0, 1].map(|axis| desktop.area(layer)[axis] - desktop.area(game)[axis]);
    let before = offset();
    desktop.open("other", &RgbImage::from_pixel(60, 60, Rgb([200; 3])));
    desktop.xdotool(&format!("windowmove {game} 37 61 windowactivate {game}"));
    eventually("the marks follow", || {
        let near = offset().iter().zip(before).all(|(now, before)| (now - before).abs() <= 2);
        (desktop.area(game)[0] < 100 && near).then_some(())
    });
    marks(desktop, desktop.area(game), &plain);

    // They go as soon as the board does.
    let blank = RgbImage::from_pixel(plain.width(), plain.height(), Rgb([90; 3]));
    desktop.paint(game, &blank);
    eventually("the marks go", || marked(desktop, desktop.area(game), &blank).is_empty().then_some(()));
    desktop.paint(game, &plain);
    marks(desktop, desktop.area(game), &plain);

    Command::new("sh").args(["-c", "kill -INT $0", &advisor.child.id().to_string()]).status().unwrap();
    assert!(eventually("Ctrl-C ends it", || advisor.child.try_wait().unwrap()).success());
    eventually("no window is left", || desktop.visible(TITLE).is_none().then_some(()));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn over_a_window() {
    floats_over_the_game_without_touching_it(&Desktop::start(), "window:game");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn over_a_monitor() {
    floats_over_the_game_without_touching_it(&Desktop::start(), "monitor");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xcompmgr"]
fn over_a_window_with_a_compositor() {
    floats_over_the_game_without_touching_it(&Desktop::start().with_compositor(), "window:game");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xcompmgr"]
fn over_a_monitor_with_a_compositor() {
    floats_over_the_game_without_touching_it(&Desktop::start().with_compositor(), "monitor");
}

#[test]
#[ignore = "needs Xvfb and openbox"]
fn a_folder_and_wayland_get_a_companion_window_that_leaves_the_focus_alone() {
    for source in ["folder:shots", "monitor"] {
        let ([sample, _], scratch, desktop) = (Sample::pair(), Scratch::new(), Desktop::start());
        scratch.write("shots/a.png", std::fs::read(&sample.file).unwrap());
        let game = desktop.open("game", &sample.picture());
        eventually("the game has the focus", || (focus(&desktop) == game).then_some(()));
        let mut command = watch(&desktop, &scratch, source);
        if source == "monitor" {
            command.env("WAYLAND_DISPLAY", scratch.path("no-such-socket"));
        }
        let advisor = Running::start(&mut command);
        advisor.hints_at(&sample);
        let companion = desktop.window(TITLE);
        assert!(is_managed(&desktop, companion));
        eventually("the companion shows a colourful board", || {
            let seen = desktop.photograph(desktop.area(companion));
            (seen.pixels().collect::<std::collections::HashSet<_>>().len() > 1000).then_some(())
        });
        assert_eq!(focus(&desktop), game);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn the_marks_hide_where_another_window_covers_the_game() {
    let ([sample, _], scratch, desktop) = (Sample::pair(), Scratch::new(), Desktop::start());
    let (plain, grey) = (sample.picture(), RgbImage::from_pixel(1000, 700, Rgb([200; 3])));
    let game = desktop.open("game", &plain);
    let advisor = Running::start(&mut watch(&desktop, &scratch, "window:game"));
    advisor.hints_at(&sample);
    let area = desktop.area(game);
    let whole = marks(&desktop, area, &plain);

    // The cover's left edge runs through the middle of the marks.
    let middle = whole.iter().map(|&(x, _)| x).sum::<i32>() / whole.len() as i32;
    let cover = desktop.open("cover", &grey);
    desktop.xdotool(&format!("windowmove --sync {cover} {} {}", area[0] + middle, area[1] - 100));
    eventually("only the marks beside the cover show", || {
        let edge = desktop.area(cover)[0] - area[0];
        let beside = marked(&desktop, [area[0], area[1], (edge - 2).max(1), area[3]], &plain);
        let on_it = marked(&desktop, [area[0] + edge, area[1], area[2] - edge, area[3]], &grey);
        (edge >= middle && !beside.is_empty() && on_it.is_empty()).then_some(())
    });
    desktop.close(cover);
    eventually("the marks are whole again", || (marked(&desktop, area, &plain) == whole).then_some(()));
}
