//! What `practice` does short of opening a window.

use std::fs;

use walkdir::WalkDir;

use crate::support::{Scratch, project};

fn refusal(scratch: &Scratch, args: &[&str]) -> (Option<i32>, String) {
    let output = scratch.command(&[&["practice"], args].concat()).output().unwrap();
    assert!(output.stdout.is_empty());
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_what_to_do() {
    let (code, said) = refusal(&Scratch::new(), &[]);
    assert_eq!(code, Some(1));
    assert!(said.starts_with("error: cannot open a window") && said.contains("DISPLAY"), "{said}");
}

#[test]
fn a_game_that_cannot_be_played_is_refused_before_any_window_opens() {
    let scratch = Scratch::new();
    scratch.write("match.yaml", "A1 A1 A1\nB1 C1 B1\nC1 B1 C1");
    for (args, code, named) in [
        (&["match.yaml"][..], 1, "match.yaml"),
        (&["match.yaml", "--stones", "2"], 2, "--stones"),
        (&["--size", "3x3", "--stones", "9"], 2, "no room"),
        (&["--drops", "A1 B1 B1", "--cycle", "2"], 2, "--drops"),
        (&["--speed", "0"], 2, "0.05 to 100"),
        (&["--speed", "NaN"], 2, "0.05 to 100"),
    ] {
        let (exit, said) = refusal(&scratch, args);
        assert!(exit == Some(code) && said.contains(named), "{args:?}: {exit:?} {said}");
    }
}

#[test]
fn the_committed_art_is_what_the_renderer_draws() {
    const MEND: &str = "run `cargo run -- practice --export-art . --force`";
    let scratch = Scratch::new();
    assert!(scratch.command(&["practice", "--export-art", "art"]).status().unwrap().success());
    let (code, said) = refusal(&scratch, &["--export-art", "art"]);
    assert!(code == Some(1) && said.contains("--force"), "{said}");

    let files = WalkDir::new(scratch.path("art")).into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files.filter(|path| path.is_file()).collect();
    assert_eq!(files.len(), 8 * 5 + 1 + 6 * 3);
    for drawn in files {
        let name = drawn.strip_prefix(scratch.path("art")).unwrap().to_str().unwrap();
        if name.ends_with(".png") {
            let [drawn, committed] =
                [&drawn, &project(name)].map(|path| image::open(path).unwrap().into_rgb8());
            assert_eq!(drawn.dimensions(), committed.dimensions(), "{name}: {MEND}");
            // Rounding differs between processors, which moves an edge pixel here and there.
            let changed = drawn.iter().zip(committed.iter()).filter(|(a, b)| a.abs_diff(**b) > 24).count();
            assert!(changed <= drawn.len() / 2000, "{name} differs in {changed} values: {MEND}");
        } else {
            let [drawn, committed] = [&drawn, &project(name)].map(|path| fs::read_to_string(path).unwrap());
            assert!(drawn.lines().eq(committed.lines()), "{name} differs: {MEND}");
        }
    }
}
