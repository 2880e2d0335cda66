//! Recording a game, playing it again, and reports.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;

use crate::planted::unzip;
use crate::run::Ran;
use crate::sample::Sample;
use crate::support::{Running, Scratch};

/// A practice game that the advisor followed live, with its animations.
pub struct Recorded {
    pub frames: PathBuf,
    pub hints: Vec<Value>,
    /// The game's own.
    pub score: u64,
    /// The events of playing the recording on an empty home folder.
    pub played: Vec<Value>,
    player: Scratch,
}

pub static GAME: LazyLock<Recorded> = LazyLock::new(|| {
    // A static is never dropped, so its folder is one that Cargo cleans.
    let player = Scratch(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    let frames = player.path("frames");
    let live = player.run(&["demo", "--steps", "8", "--width", "4", "--json", "--record", "frames"]);
    let score = live.stderr.trim_end().rsplit(' ').next().unwrap().parse().expect(&live.stderr);
    Recorded { hints: hints(&live.lines()), score, played: play(&player, &frames).lines(), frames, player }
});

fn play(scratch: &Scratch, recording: &Path) -> Ran {
    let source = format!("recording:{}", recording.display());
    scratch.run(&["watch", "--source", &source, "--steps", "8", "--width", "4", "--json"])
}

/// Without their times.
pub fn hints(events: &[Value]) -> Vec<Value> {
    let mut hints: Vec<Value> = events.iter().filter(|line| line["event"] == "hint").cloned().collect();
    hints.iter_mut().for_each(|hint| drop(hint.as_object_mut().unwrap().remove("at_ms")));
    hints
}

#[test]
fn a_recording_gives_the_live_runs_hints_and_the_same_events_each_time() {
    assert!(GAME.hints.len() >= 8);
    assert_eq!(hints(&GAME.played), GAME.hints);
    assert!(GAME.played.iter().all(|line| line["at_ms"].is_u64()));
    assert_eq!(GAME.played.last().unwrap()["score"], GAME.score);
    let again = play(&Scratch::new(), &GAME.frames);
    assert_eq!((again.code, again.lines()), (0, GAME.played.clone()));
}

#[test]
fn a_report_gives_the_last_hints_again_on_an_empty_home_folder_and_leaves_it_empty() {
    let ran = GAME.player.run(&["report", "--out", "报告.zip", "--source", "folder:none"]);
    for listed in ["frames/", "logs/zhaohe.log", "config.yaml", ".jsonl", "doctor.json"] {
        assert!(ran.stdout.contains(listed), "no {listed} in {}{}", ran.stdout, ran.stderr);
    }
    GAME.player.run(&["report", "--out", "报告.zip"]).fails(1, &["already exists"]);
    let stranger = Scratch::new();
    let played = play(&stranger, &GAME.player.path("报告.zip"));
    let hints = hints(&played.lines());
    assert!(played.code == 0 && !hints.is_empty(), "{}", played.stderr);
    assert!(GAME.hints.ends_with(&hints), "{hints:#?}");
    assert!(!stranger.path("home").exists());
}

#[test]
fn a_report_from_beside_a_running_advisor_holds_neither_the_users_name_nor_the_token() {
    let (scratch, [sample, _]) = (Scratch::new(), Sample::pair());
    fs::create_dir(scratch.path("shots")).unwrap();
    sample.picture().save(scratch.path("shots/1.png")).unwrap();
    let as_user = |args: &[&str]| {
        let mut command = scratch.command(args);
        command.env("ZHAOHE_HOME", scratch.path("wang小明/data")).env("USER", "wang小明");
        command
    };
    let watch = Running::start(&mut as_user(&[
        "watch",
        "--source",
        "folder:shots",
        "--rules",
        "boss",
        "--width",
        "4",
        "--page",
        "--json",
    ]));
    let address = watch.next_event("page")["url"].as_str().unwrap().to_owned();
    let hint = watch.next_event("hint");
    // The frames are written beside the advisor, a moment after its hint.
    let started = std::time::Instant::now();
    while !scratch.path("wang小明/data/recent/start/journals/cycles.json").exists() {
        assert!(started.elapsed() < crate::support::PATIENCE);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert_eq!(Ran::of(&mut as_user(&["report", "--out", "r.zip", "--source", "folder:none"])).code, 0);

    let token = address.trim_end_matches('/').rsplit('/').next().unwrap();
    for (name, bytes) in unzip(&fs::read(scratch.path("r.zip")).unwrap()) {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("wang小明") && !text.contains(token), "{name}: {text}");
    }
    assert_eq!(hints(&play(&Scratch::new(), &scratch.path("r.zip")).lines()), [hint]);
}

#[test]
fn what_cannot_be_played_or_recorded_into_is_named() {
    let scratch = Scratch::new();
    play(&scratch, Path::new("none.mp4")).fails(1, &["none.mp4", "no such file"]);
    play(&scratch, &scratch.write("game.mp4", "\0\0\0 ftypisom")).fails(1, &["game.mp4", "ffmpeg", "PATH"]);
    play(&scratch, &scratch.write("cut.zip", "PK\x03\x04")).fails(1, &["cut.zip", "cut short"]);
    scratch.write("old/0000010.png", "a frame");
    scratch
        .run(&["watch", "--source", "folder:.", "--record", "old"])
        .fails(1, &["old", "a recording already"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn videos_and_animations_are_played() {
    let (scratch, samples) = (Scratch::new(), Sample::pair());
    for (number, sample) in samples.iter().enumerate() {
        let mut picture = image::RgbImage::new(1600, 900);
        image::imageops::replace(&mut picture, &sample.picture(), 0, 0);
        picture.save(scratch.path(&format!("{number}.png"))).unwrap();
    }
    let path = std::env::var_os("PATH").unwrap();
    for file in ["game.mp4", "game.apng", "game.webp"] {
        let mut ffmpeg = std::process::Command::new("ffmpeg");
        ffmpeg.current_dir(scratch.path("")).args(["-v", "error", "-framerate", "0.5", "-i", "%d.png", file]);
        assert!(ffmpeg.status().unwrap().success());
        let source = format!("recording:{file}");
        let ran = Ran::of(
            scratch.command(&["watch", "--source", &source, "--width", "2", "--json"]).env("PATH", &path),
        );
        let grids: Vec<Value> = hints(&ran.lines()).iter().map(|hint| hint["grid"].clone()).collect();
        assert_eq!(
            (ran.code, grids),
            (0, samples.iter().map(|it| it.grid.clone()).collect()),
            "{file}: {}",
            ran.stderr
        );
    }
    scratch.write("text.mp4", "no video");
    Ran::of(scratch.command(&["watch", "--source", "recording:text.mp4"]).env("PATH", &path))
        .fails(1, &["text.mp4", "cannot play"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_that_turns_is_followed_and_one_that_is_cut_or_oversized_is_called_so() {
    let (scratch, [sample, _], path) = (Scratch::new(), Sample::pair(), std::env::var_os("PATH").unwrap());
    let ffmpeg = |arguments: &str| {
        let mut ffmpeg = std::process::Command::new("ffmpeg");
        assert!(
            ffmpeg
                .current_dir(scratch.path(""))
                .args(["-v", "error"])
                .args(arguments.split(' '))
                .status()
                .unwrap()
                .success()
        );
    };
    let watch = |file: &str| {
        let source = format!("recording:{file}");
        Ran::of(scratch.command(&["watch", "--source", &source, "--width", "2", "--json"]).env("PATH", &path))
    };
    let mut picture = image::RgbImage::new(1600, 900);
    image::imageops::replace(&mut picture, &sample.picture(), 0, 0);
    picture.save(scratch.path("game.png")).unwrap();
    ffmpeg("-f lavfi -i color=gray:360x1600:r=5:d=1 -pix_fmt yuv420p portrait.h264");
    ffmpeg("-loop 1 -r 5 -t 2 -i game.png -pix_fmt yuv420p -g 1 game.h264");
    let [portrait, game] = ["portrait.h264", "game.h264"].map(|name| fs::read(scratch.path(name)).unwrap());
    scratch.write("both.h264", [portrait, game].concat());
    ffmpeg("-r 5 -i both.h264 -c copy -movflags faststart turns.mp4");
    let ran = watch("turns.mp4");
    assert_eq!((ran.code, &hints(&ran.lines())[0]["grid"]), (0, &sample.grid), "{}", ran.stderr);

    let whole = fs::read(scratch.path("turns.mp4")).unwrap();
    scratch.write("cut.mp4", &whole[..whole.len() * 6 / 10]);
    watch("cut.mp4").fails(1, &["cut.mp4", "cut short"]);
    ffmpeg("-f lavfi -i color=gray:9000x8000:r=1:d=1 -c:v mjpeg huge.mov");
    watch("huge.mov").fails(1, &["huge.mov", "64 megapixels"]);
}
