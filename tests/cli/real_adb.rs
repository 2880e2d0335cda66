//! The real adb against a stand-in device. adb starts a server and looks for devices, so each test runs
//! itself again in namespaces of its own: no network but its own loopback, and no process left behind.

use std::process::Command;
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::adbd::Device;
use crate::android::{Game, as_screencap};
use crate::run::Ran;
use crate::support::{PATIENCE, Running, Scratch};

const INSIDE: &str = "ZHAOHE_TEST_NAMESPACE";
/// What users report for a raw screenshot.
const DELAY: Duration = Duration::from_millis(300);

fn in_private_network(test: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        assert_eq!(std::process::id(), 1, "this must run in namespaces of its own");
        assert!(
            Command::new("ip")
                .args(["link", "set", "lo", "up"])
                .status()
                .expect("this needs iproute2")
                .success()
        );
        return test();
    }
    let thread = std::thread::current();
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]);
    unshare.arg(std::env::current_exe().unwrap()).args([
        thread.name().unwrap(),
        "--exact",
        "--ignored",
        "--nocapture",
    ]);
    let ran = Ran::of(unshare.env(INSIDE, "1"));
    print!("{}", ran.stdout);
    assert!(ran.code == 0 && ran.stdout.contains("1 passed"), "{}", ran.stderr);
}

/// With the system's adb, which keeps its keys in the scratch folder and is told of no other server.
fn command(scratch: &Scratch, args: &[&str]) -> Command {
    let mut command = scratch.command(args);
    command
        .arg("--json")
        .env("PATH", "/usr/bin:/bin")
        .env("HOME", scratch.path(""))
        .env("TMPDIR", scratch.path(""));
    command.env_remove("ADB_SERVER_SOCKET").env_remove("ANDROID_ADB_SERVER_ADDRESS").env("ADB_USB", "0");
    command
}

#[test]
#[ignore = "needs adb, iproute2 and the right to make namespaces"]
fn a_cold_server_finds_the_device_and_does_not_hold_the_working_folder() {
    in_private_network(|| {
        let (device, mut game, scratch) = (Device::listen(5555), Game::new(), Scratch::new());
        device.prints("screencap", as_screencap(&game.picture()));
        device.state.lock().unwrap().delay = DELAY;
        let watch = Running::start(command(&scratch, &["watch"]).args(Game::FLAGS));
        watch.takes("adb:emulator-5554", "");
        for _ in 0..5 {
            device.prints("screencap", as_screencap(&game.follow(&watch)));
        }
        let deadline = Instant::now() + PATIENCE;
        while device.state.lock().unwrap().most_at_once < 2 {
            assert!(Instant::now() < deadline, "requests never overlapped");
            std::thread::sleep(DELAY);
        }
        drop(watch);

        let processes = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        let is_server = |process: &std::path::PathBuf| {
            std::fs::read_to_string(process.join("cmdline")).is_ok_and(|line| line.contains("fork-server"))
        };
        let folders: Vec<_> =
            processes.filter(is_server).map(|it| it.join("cwd").read_link().unwrap()).collect();
        assert_eq!(folders, [std::path::Path::new("/")]);
    });
}

#[test]
#[ignore = "needs adb, iproute2 and the right to make namespaces"]
fn an_address_is_connected_and_the_display_with_the_game_is_captured() {
    in_private_network(|| {
        let (device, game, scratch) = (Device::listen(16384), Game::new(), Scratch::new());
        device.prints(
            "dumpsys SurfaceFlinger --display-id",
            "Display 46 (HWC display 0)\nDisplay 47 (HWC display 1)\n",
        );
        device.prints("screencap", as_screencap(&RgbImage::new(80, 48)));
        device.prints("screencap -d 47", as_screencap(&game.picture()));
        let report =
            Ran::of(&mut command(&scratch, &["doctor", "--source", "adb:16384", "--out", "frame.png"]))
                .json();
        assert_eq!(report["devices"][0]["model"], "Stand In");
        assert!(image::open(scratch.path("frame.png")).unwrap().into_rgb8() == game.picture());
    });
}

/// Load rightly makes the advisor give up overlapping for a while, and can make one trial of it seem to pay.
/// So this waits for what the device must come to, and judges no single moment.
fn assert_overlap(device: &Device, takes_turns: bool) {
    /// More than a trial lasts, and fewer than come between two trials.
    const IN_A_ROW: usize = 8;
    let deadline = Instant::now() + PATIENCE;
    loop {
        let at_once = device.state.lock().unwrap().at_once.clone();
        let from_first_trial: Vec<usize> = at_once.iter().copied().skip_while(|&count| count == 1).collect();
        let is_settled = |run: &[usize]| run.iter().all(|&count| (count == 1) == takes_turns);
        let overlapped = at_once.iter().filter(|&&count| count > 1).count();
        if from_first_trial.windows(IN_A_ROW).any(is_settled)
            && (!takes_turns || 2 * overlapped < at_once.len())
        {
            return;
        }
        assert!(
            Instant::now() < deadline,
            "taking turns: {takes_turns}; under way at each request: {at_once:?}"
        );
        std::thread::sleep(DELAY);
    }
}

/// With `--nocapture` this prints the rates that `docs/benchmarks.md` gives. Another build of zhaohe is
/// measured by naming it in `ZHAOHE_MEASURED`.
#[test]
#[ignore = "needs adb, iproute2 and the right to make namespaces"]
fn screenshots_overlap_only_where_that_gives_more_of_them() {
    in_private_network(|| {
        for (port, takes_turns) in [(16384, false), (16416, true)] {
            let (device, mut game, scratch) = (Device::listen(port), Game::new(), Scratch::new());
            device.prints("screencap", as_screencap(&game.picture()));
            let state = || device.state.lock().unwrap();
            state().delay = DELAY;
            state().takes_turns = takes_turns;
            let ours = command(
                &scratch,
                &[&["watch", "--source", &format!("adb:{port}")], &Game::FLAGS[..]].concat(),
            );
            let mut watch =
                Command::new(std::env::var_os("ZHAOHE_MEASURED").unwrap_or(ours.get_program().into()));
            watch
                .args(ours.get_args())
                .env_clear()
                .envs(ours.get_envs().filter_map(|(name, it)| Some((name, it?))));
            let watch = Running::start(watch.current_dir(scratch.path("")));
            let next = game.follow(&watch);
            std::thread::sleep(Duration::from_secs(2));
            let (before, start) = (state().screenshots, Instant::now());
            std::thread::sleep(Duration::from_secs(5));
            let rate = (state().screenshots - before) as f64 / start.elapsed().as_secs_f64();
            let most = state().most_at_once;
            println!("taking turns: {takes_turns}; {rate:.1} screenshots a second; at most {most} at once");
            if std::env::var_os("ZHAOHE_MEASURED").is_none() {
                assert_overlap(&device, takes_turns);
            }
            device.prints("screencap", as_screencap(&next));
            game.follow(&watch);
        }
    });
}
