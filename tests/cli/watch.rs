use std::fs::{self, File};
use std::time::{Duration, Instant};

use crate::support::{PATIENCE, Running, Scratch, project};

fn drop_in(scratch: &Scratch, fixture: &str, name: &str) {
    scratch.write(&format!("shots/{name}"), fs::read(project("fixtures/screens").join(fixture)).unwrap());
}

/// Watches `shots`, with standard error going to a file.
fn watch(scratch: &Scratch, flags: &[&str]) -> Running {
    fs::create_dir_all(scratch.path("shots")).unwrap();
    let mut command =
        scratch.command(&[&["watch", "--source", "folder:shots", "--width", "4", "--json"], flags].concat());
    Running::start(command.stderr(File::create(scratch.path("log")).unwrap()))
}

fn await_log(scratch: &Scratch, words: &str) {
    let (started, log) = (Instant::now(), || fs::read_to_string(scratch.path("log")).unwrap());
    while !log().contains(words) {
        assert!(started.elapsed() < PATIENCE, "no {words:?} in: {}", log());
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn each_new_board_in_a_folder_gets_one_hint() {
    let scratch = Scratch::new();
    let watch = watch(&scratch, &[]);
    watch.next_event("waiting");
    drop_in(&scratch, "animals/01.png", "1.png");
    let first = watch.next_event("hint");
    assert_eq!(first["drops"].as_array().unwrap().len(), 12);
    drop_in(&scratch, "animals/01.png", "2.png");
    drop_in(&scratch, "animals/02.png", "3.png");
    assert_ne!(watch.next_event("hint")["grid"], first["grid"]);
}

#[test]
fn edits_to_the_config_and_the_templates_apply_live_and_a_broken_one_is_survived() {
    let scratch = Scratch::new();
    drop_in(&scratch, "monsters/01.png", "1.png");
    // `watch` itself stores nothing before a move.
    let shot = crate::support::project("fixtures/screens/monsters/01.png");
    assert_eq!(scratch.run(&["teach", shot.to_str().unwrap(), "--templates", "tiles"]).code, 0);
    let watch = watch(&scratch, &["--templates", "tiles"]);
    let first = watch.next_event("hint");

    scratch.write("home/config.yaml", "# mine\nrules: bos\n");
    await_log(&scratch, "config.yaml, line 2");
    fs::rename(scratch.write("draft", "rules: boss\n"), scratch.path("home/config.yaml")).unwrap();
    let as_boss = watch.next_event("hint");
    assert_eq!((&as_boss["grid"], as_boss["drops"].as_array().unwrap().len() < 12), (&first["grid"], true));

    fs::rename(scratch.path("tiles/A1.png"), scratch.path("tiles/K1.png")).unwrap();
    assert_eq!(watch.next_event("hint")["grid"].to_string(), first["grid"].to_string().replace("A1", "K1"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_it_cleanly() {
    let scratch = Scratch::new();
    let mut watch = watch(&scratch, &[]);
    watch.next_event("waiting");
    let interrupt =
        std::process::Command::new("sh").arg("-c").arg(format!("kill -INT {}", watch.child.id())).status();
    assert!(interrupt.unwrap().success());
    assert_eq!(watch.child.wait().unwrap().code(), Some(0));
}

#[test]
fn the_demo_plays_a_whole_game_and_the_advisors_score_is_the_games() {
    let ran = Scratch::new().run(&["demo", "--steps", "10", "--width", "8", "--json"]);
    let lines = ran.lines();
    assert!(lines.iter().filter(|line| line["event"] == "hint").count() >= 10, "{}", ran.stderr);
    ran.fails(0, &[&format!("moves: {}\n", lines.last().unwrap()["score"])]);
}

#[test]
fn a_journal_of_the_first_format_opens() {
    let journal = project("tests/data/journal-v1.jsonl");
    let scratch = Scratch::new();
    let shown = scratch.run(&["replay", journal.to_str().unwrap()]).stdout;
    for words in ["; followed", "not followed, which cost about", "Wave 1", "Predicted:", "On screen:"] {
        assert!(shown.contains(words), "no {words:?} in {shown}");
    }
}

#[test]
fn a_journal_opens_without_a_last_line_that_was_cut_and_not_with_damage_before_it() {
    let (scratch, whole) =
        (Scratch::new(), fs::read_to_string(project("tests/data/journal-v1.jsonl")).unwrap());
    scratch.write("cut.jsonl", &whole[..whole.len() - 30]);
    let ran = scratch.run(&["replay", "cut.jsonl", "--json"]);
    ran.fails(0, &["cut.jsonl, line 4", "cut short"]);
    assert_eq!(ran.json()["changes"].as_array().unwrap().len(), 2);
    scratch.write("damaged.jsonl", format!("{}\n{}", &whole[..200], whole.lines().last().unwrap()));
    scratch.run(&["replay", "damaged.jsonl"]).fails(1, &["damaged.jsonl, line 2", "is damaged"]);
}

#[test]
fn a_standard_error_that_nobody_reads_holds_up_no_hint() {
    let scratch = Scratch::new();
    drop_in(&scratch, "animals/01.png", "1.png");
    let mut command =
        scratch.command(&["watch", "--source", "folder:shots", "--width", "4", "--json", "-vv"]);
    let (_unread, mut stderr) = std::io::pipe().unwrap();
    command.stderr(stderr.try_clone().unwrap());
    // This fills the pipe, and ends when the test lets go of its other end.
    std::thread::spawn(move || std::io::Write::write_all(&mut stderr, &vec![b'.'; 4 << 20]));
    let watch = Running::start(&mut command);
    let first = watch.next_event("hint");
    drop_in(&scratch, "animals/02.png", "2.png");
    assert_ne!(watch.next_event("hint")["grid"], first["grid"]);
}
