//! Killing the advisor, and starting it on damaged files.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

use serde_json::Value;

use crate::recording::GAME;
use crate::support::{Running, Scratch};

const KILLS: usize = 50;

/// The frame that stood at each hint and at the end, with the score by then.
fn rests() -> Vec<(PathBuf, Value)> {
    let mut frames: Vec<PathBuf> =
        fs::read_dir(&GAME.frames).unwrap().map(|file| file.unwrap().path()).collect();
    frames.sort();
    let standing = |line: &Value| {
        let name = GAME.frames.join(format!("{:07}.png", line["at_ms"].as_u64().unwrap()));
        (frames.iter().rfind(|frame| **frame <= name).unwrap().clone(), line["score"].clone())
    };
    GAME.played.iter().filter(|line| line["score"].is_u64()).map(standing).collect()
}

fn show(scratch: &Scratch, frame: &PathBuf) {
    fs::create_dir_all(scratch.path("shots")).unwrap();
    fs::rename(scratch.write("draft", fs::read(frame).unwrap()), scratch.path("shots/screen.png")).unwrap();
}

/// With an empty templates folder, so that tiles are being learnt and renamed when the kill comes.
fn watch(scratch: &Scratch) -> Running {
    let args = ["watch", "--source", "folder:shots", "--templates", "tiles", "--width", "4", "--json"];
    Running::start(scratch.command(&args).stderr(Stdio::null()))
}

fn files(scratch: &Scratch, extension: &str) -> Vec<PathBuf> {
    let all =
        walkdir::WalkDir::new(scratch.path("")).into_iter().flatten().map(|file| file.path().to_owned());
    all.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

#[test]
fn killed_at_any_moment_it_goes_on_with_the_right_score_and_every_file_opens() {
    let (scratch, rests, mut rng) = (Scratch::new(), rests(), fastrand::Rng::with_seed(0));
    let mut shown = 0;
    show(&scratch, &rests[0].0);
    for kill in 1..=KILLS {
        let started = Instant::now();
        let running = watch(&scratch);
        assert_eq!(
            running.next_where(|line| line["score"].is_u64())["score"],
            rests[shown].1,
            "before kill {kill}"
        );
        let took = started.elapsed();
        // The moves are spread over the kills. Where none is due, it is a start that is cut short.
        let due = kill * (rests.len() - 1) / KILLS;
        let running = match std::mem::replace(&mut shown, due) < due {
            true => running,
            false => {
                drop(running);
                watch(&scratch)
            }
        };
        show(&scratch, &rests[shown].0);
        std::thread::sleep(took.mul_f32(rng.f32()));
        drop(running);
        for path in files(&scratch, "json") {
            assert!(
                serde_json::from_slice::<Value>(&fs::read(&path).unwrap()).is_ok(),
                "{path:?} after kill {kill}"
            );
        }
        for path in files(&scratch, "jsonl") {
            assert_eq!(scratch.run(&["replay", path.to_str().unwrap()]).code, 0, "after kill {kill}");
        }
    }
    assert_eq!(watch(&scratch).next_where(|line| line["score"].is_u64())["score"], GAME.score);
    let [journal] = &files(&scratch, "jsonl")[..] else { panic!("not one journal") };
    let game = scratch.run(&["replay", journal.to_str().unwrap(), "--json"]).json();
    assert_eq!(
        (game["changes"].as_array().unwrap().len(), &game["score"]),
        (rests.len() - 1, &GAME.score.into())
    );
    assert!(files(&scratch, "png").iter().all(|path| image::open(path).is_ok()));
}

#[test]
fn a_cut_file_is_set_aside_and_said_once_and_the_next_cycle_is_kept() {
    let (scratch, cut) = (Scratch::new(), r#"[{"grid":["C1 B1 B1 C1 A1 C1","C1 A1 A1 "#);
    scratch.write("home/journals/cycles.json", cut);
    scratch.write("home/journals/current-game.json", "{");
    for (number, (frame, _)) in rests().iter().take(4).enumerate() {
        scratch.write(&format!("game/{number}000.png"), fs::read(frame).unwrap());
    }
    // Saved again, the frames say nothing of when they were looked at.
    files(&scratch, "png").iter().for_each(|path| image::open(path).unwrap().save(path).unwrap());
    let play = || scratch.run(&["watch", "--source", "recording:game", "--width", "4", "--json"]);
    assert_eq!(play().stderr.matches("cycles.damaged.json").count(), 1);
    assert_eq!(fs::read_to_string(scratch.path("home/journals/cycles.damaged.json")).unwrap(), cut);
    let again = play();
    assert!(!again.stderr.contains("damaged") && again.lines()[0]["exact"] == true, "{}", again.stderr);
}
