//! `watch` with no source named, among several windows and a stand-in adb.

use std::fs;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};

use crate::android::{Game, as_screencap, shrunk};
use crate::sample::Sample;
use crate::support::{Running, Scratch, project};
use crate::x11::Desktop;

/// With `--nocapture` this prints how long each change of way takes.
#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_game_goes_on_by_adb_while_its_window_is_minimised_black_or_frozen() {
    let (mut game, scratch, desktop) = (Game::new(), Scratch::new(), Desktop::start());
    scratch.write("bin/devices", "phone\tdevice\n");
    scratch.write("bin/delay", "0.3");
    std::os::unix::fs::symlink(project("tests/support/adb.sh"), scratch.path("bin/adb")).unwrap();
    let on_phone = |picture: &RgbImage| {
        fs::rename(scratch.write("draft", as_screencap(picture)), scratch.path("bin/raw")).unwrap();
    };
    let window = desktop.open("召唤与合成", &shrunk(&game.picture()));
    let show = |picture: &RgbImage| (desktop.paint(window, &shrunk(picture)), on_phone(picture));
    show(&game.picture());
    let mut command = desktop.command(&scratch, &["watch", "--json", "--adb", "bin/adb"]);
    let watch = Running::start(command.args(Game::FLAGS).env("PATH", "/usr/bin:/bin"));
    watch.takes("window:召唤与合成", "fastest");
    let mut next = game.follow(&watch);
    assert!(!scratch.path("bin/calls").exists(), "adb is left alone while the window works");

    for why in ["minimised", "black", "frozen"] {
        let start = Instant::now();
        match why {
            "minimised" => drop(desktop.xdotool(&format!("windowminimize {window}"))),
            "black" => desktop.paint(window, &shrunk(&RgbImage::from_pixel(800, 480, Rgb([0; 3])))),
            _ => on_phone(&next),
        }
        watch.takes("adb:phone", why);
        println!("{why}: adb took over after {:?}", start.elapsed());
        on_phone(&next);
        let shown = std::mem::replace(&mut next, game.follow(&watch));
        show(&shown);
        desktop.xdotool(&format!("windowactivate {window}"));
        watch.takes("window:召唤与合成", "");
        show(&next);
        next = game.follow(&watch);
    }
}

#[test]
#[ignore = "needs Xvfb and openbox"]
fn of_two_windows_with_boards_the_one_that_is_played_is_followed_and_either_can_be_named() {
    let ([idle, _], mut game, scratch, desktop) =
        (Sample::pair(), Game::new(), Scratch::new(), Desktop::start());
    let played = desktop.open("雷电模拟器-1", &game.picture());
    desktop.open("雷电模拟器", &idle.picture());
    let watch = Running::start(desktop.command(&scratch, &["watch", "--json"]).args(Game::FLAGS));
    let first = watch.next_event("source");
    assert_eq!(
        (&first["source"], &first["also_showing"][0]),
        (&"window:雷电模拟器".into(), &"window:雷电模拟器-1".into())
    );
    watch.hints_at(&idle);
    std::thread::scope(|scope| {
        let (_playing, stopped) = mpsc::channel::<()>();
        let (desktop, boards) = (&desktop, [game.picture_with_other_cards(), game.picture()]);
        // A move is told from a board that was seen at rest before it, so moves go on until one is.
        scope.spawn(move || {
            let is_time = |_: &&RgbImage| {
                stopped.recv_timeout(Duration::from_secs(3)) == Err(RecvTimeoutError::Timeout)
            };
            boards.iter().cycle().take_while(is_time).for_each(|board| desktop.paint(played, board));
        });
        watch.takes("window:雷电模拟器-1", "being played");
    });
    drop(watch);
    desktop.paint(played, &game.picture());

    let named = format!("window:#{played}");
    let watch =
        Running::start(desktop.command(&scratch, &["watch", "--json", "--source", &named]).args(Game::FLAGS));
    game.follow(&watch);
}
