//! Nothing but the game is kept of a window or a monitor.

use crate::planted::{self, assert_nothing_leaked, await_a_kept_board};
use crate::sample::Sample;
use crate::support::{Running, Scratch};
use crate::x11::Desktop;

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_window_and_a_monitor_leak_nothing() {
    for source in ["window:PLANTED game", "monitor:1"] {
        let ([sample, _], scratch, desktop) = (Sample::pair(), Scratch::new(), Desktop::start());
        let private = planted::in_place_of(&sample.picture());
        let chat = desktop.open("PLANTED chat", &private);
        let game = desktop.open("PLANTED game", &planted::beside(&sample.picture()));
        desktop.xdotool(&format!("windowmove {game} 20 20 windowmove {chat} 1500 900"));
        let watch = Running::start(
            &mut desktop.command(&scratch, &["watch", "--source", source, "--width", "2", "--json"]),
        );
        watch.hints_at(&sample);
        await_a_kept_board(&scratch);
        desktop.paint(game, &private);
        watch.next_where(|line| line["reason"].as_str().is_some_and(|reason| !reason.contains("moving")));
        drop(watch);
        let report = ["report", "--source", source, "--adb", "missing/adb", "--out", "report.zip"];
        desktop.command(&scratch, &report).output().unwrap();
        assert_nothing_leaked(&scratch);
    }
}
