//! Commands, flags and JSON keys.

use std::fs;

use serde_json::{Value, json};

use crate::record::{answers, assert_same_keys, files_in, recorded, upgraded};
use crate::support::{Running, Scratch, project};

/// A change that is meant to alter the search alters these, and says so in its commit.
const SIGNATURE: &str = "adadb7ca";
const SIMULATED: u64 = 2_429_996;

#[test]
fn the_search_has_its_signature() {
    let measured = Scratch::new().run(&["bench", "signature", "--json"]).json();
    assert_eq!((&measured["signature"], &measured["simulated"]), (&json!(SIGNATURE), &json!(SIMULATED)));
}

#[test]
fn every_command_takes_its_flags() {
    const GLOBAL: &str = "--config home/config.yaml --lang en --json -v --verbose";
    let scratch = upgraded();
    // Help is given only if all that comes before it has been parsed.
    let exit = |line: &str| {
        let ran = scratch.run(&format!("{line} {GLOBAL} --help").split_whitespace().collect::<Vec<_>>());
        (ran.code, ran.stderr)
    };
    for line in fs::read_to_string(recorded("answers/flags.txt")).unwrap().lines().chain([""]) {
        assert_eq!(exit(line), (0, String::new()), "{line}");
    }
    for wrong in ["solve --gone", "solve --rules chess", "gone"] {
        assert_eq!(exit(wrong).0, 2, "{wrong}");
    }
    for asked in ["--version", "-V", "-h"] {
        assert!(scratch.run(&[asked]).stdout.contains("zhaohe"), "{asked}");
    }
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(scratch.run(&["completions", shell]).stdout.contains("keep-unread"), "{shell}");
    }
}

fn print_their_keys(record: &str) {
    for (line, released) in answers(record) {
        let scratch = upgraded();
        scratch.write("moves.txt", "swap r3c4 r6c6\n");
        for (name, bytes) in files_in(&project("fixtures/screens/monsters")) {
            scratch.write(&format!("screens/monsters/{name}"), bytes);
        }
        let args: Vec<&str> = line.split(' ').chain(["--json"]).collect();
        let ran = scratch.run(&args);
        assert_eq!(ran.code, 0, "{line}: {}", ran.stderr);
        assert_same_keys(&line, &released, &Value::from(ran.lines()));
        if let Some(flag) = args.iter().position(|&arg| arg == "--out") {
            assert!(scratch.path(args[flag + 1]).exists(), "{line} wrote nothing");
        }
    }
}

#[test]
fn every_command_prints_its_keys() {
    print_their_keys("commands");
}

#[test]
#[ignore = "takes half a minute"]
fn the_long_benchmarks_print_their_keys() {
    print_their_keys("slow-commands");
}

#[test]
fn watch_says_hint_waiting_and_resumed() {
    let scratch = upgraded();
    let args = ["watch", "--json", "--time-ms", "20", "--source", "folder:shots"];
    let watch = Running::start(&mut scratch.command(&args));
    let hint =
        json!({"grid": [""], "move": "", "score": 0, "projected": 0, "exact": true, "steps": 0, "drops": []});
    assert_same_keys("hint", &hint, &watch.next_event("hint"));

    let menu = image::RgbImage::from_fn(900, 440, |x, y| image::Rgb([(x / 4) as u8, (y / 2) as u8, 128]));
    menu.save(scratch.path("shots/menu.png")).unwrap();
    watch.next_where(|line| {
        line["event"] == "waiting" && line["reason"].as_str().unwrap().contains("no board")
    });
    fs::copy(scratch.path("start.png"), scratch.path("shots/again.png")).unwrap();
    assert_eq!(watch.next_where(|line| line["event"] != "waiting")["event"], "resumed");
}
