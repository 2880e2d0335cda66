//! Plan files, kept plans, goals and `--first`, through the binary.

use std::fs;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::run::Ran;
use crate::support::{Scratch, project};

const BOARD: &str = "\
steps: 12
drops: A1 B1 A1 C1 C1 A1 C1 B1 B1 B1 C1 B1
grid: |
  B1 B2 C1 C1 XX
  A1 C1 C1 C2 C1
  B2 A2 A1 A1 B1
  C1 A2 B2 A4 C1
";

fn with_board(text: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("b.yaml", text);
    scratch
}

impl Scratch {
    /// The command's words are split at spaces; `_` stands for a space within one.
    fn line(&self, command: &str) -> Ran {
        let words: Vec<String> = command.split(' ').map(|word| word.replace('_', " ")).collect();
        self.run(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

fn score(plan: &Value) -> u64 {
    plan["score"].as_u64().unwrap()
}

#[test]
fn weighted_games_of_the_independent_engine_replay_to_their_results() {
    let (scratch, cases) =
        (Scratch::new(), fs::read_to_string(project("tests/data/weighted-cases.jsonl")).unwrap());
    assert_eq!(cases.lines().count(), 60);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        scratch.write("p.yaml", format!("{}moves: {}\n", case["board"].as_str().unwrap(), case["moves"]));
        let result = scratch.line("replay p.yaml --json").json();
        for field in ["grid", "bonuses", "score", "steps", "dropped", "collected"] {
            assert_eq!(result[field], case[field], "{field} of {line}");
        }
    }
}

#[test]
fn the_name_after_out_chooses_a_plan_file_a_sheet_or_an_animation() {
    let scratch = with_board(BOARD);
    for (name, start) in
        [("p.YAML", "rules:"), ("p.yml", "rules:"), ("p.txt", "rules:"), ("p.png", "PNG"), ("p", "GIF")]
    {
        scratch.line(&format!("solve b.yaml --width 2 --json --out {name}")).json();
        assert!(
            String::from_utf8_lossy(&fs::read(scratch.path(name)).unwrap()[..6]).contains(start),
            "{name}"
        );
    }
    assert!(!scratch.path("home/plans").exists());
}

#[test]
fn a_plan_file_replays_the_same_under_any_config_and_is_never_made_worse() {
    let scratch = with_board(BOARD);
    let plan = scratch.line("solve b.yaml --width 300 --json --out p.yaml").json();
    scratch.write("home/config.yaml", "rules: boss\nsteps: 3\ngoal: {make: A2}");
    let end = scratch.line("replay p.yaml --json").json();
    assert_eq!((&end["score"], &end["collected"]), (&plan["score"], &plan["collected"]));
    for effort in ["--width 1", "--time 0s", "--strategy greedy", "--strategy article"] {
        assert!(
            score(&scratch.line(&format!("solve p.yaml --json {effort}")).json()) >= score(&plan),
            "{effort}"
        );
    }
}

#[test]
fn a_wrong_move_or_score_or_key_is_named_with_its_line() {
    let scratch = with_board(BOARD);
    scratch.line("solve b.yaml --width 2 --json --out p.yaml").json();
    let plan = scratch.text("p.yaml");
    for (line, text, cause) in [
        (10, "score: 7", "`score` says 7"),
        (13, "- swap r1c5 r2c2", "a stone"),
        (13, "- jump", "not a move"),
        (2, "adb: /bin/sh", "unknown key \"adb\""),
        (2, "templates: ../elsewhere", "unknown key \"templates\""),
    ] {
        let lines = (1..).zip(plan.lines()).map(|(number, own)| if number == line { text } else { own });
        scratch.write("bad.yaml", lines.collect::<Vec<_>>().join("\n"));
        for command in ["replay", "solve", "practice", "plans import"] {
            scratch
                .line(&format!("{command} bad.yaml"))
                .fails(1, &["bad.yaml", &format!("line {line}:"), cause]);
        }
    }
    scratch.write("cut.yaml", plan.lines().take(15).collect::<Vec<_>>().join("\n"));
    scratch.line("replay cut.yaml").fails(1, &["line 10", "the 4 moves"]);
    scratch.line("plans import b.yaml").fails(1, &["b.yaml", "no `moves`"]);
}

#[test]
fn moves_takes_whatever_solve_printed_or_wrote() {
    let scratch = with_board(BOARD);
    let expected = score(&scratch.line("solve b.yaml --width 5 --json --out p.yaml").json());
    let printed = ["--lang en", "--lang zh", "--json"]
        .map(|form| scratch.line(&format!("solve b.yaml --width 5 {form}")).stdout);
    for text in printed.into_iter().chain([scratch.text("p.yaml")]) {
        scratch.write("m.txt", &text);
        assert_eq!(score(&scratch.line("replay b.yaml --moves m.txt --json").json()), expected, "{text}");
    }
}

#[test]
fn kept_plans_only_get_better_and_travel_to_another_home() {
    let (mine, yours) = (with_board(BOARD), Scratch::new());
    let poor = score(&mine.line("solve b.yaml --strategy greedy --keep --json --out poor.yaml").json());
    let good = score(&mine.line("solve b.yaml --width 300 --keep --json").json());
    assert!(poor < good);
    assert_eq!(score(&mine.line("solve b.yaml --strategy greedy --json").json()), poor);
    assert_eq!(score(&mine.line("solve b.yaml --strategy greedy --keep --json").json()), good);
    assert_eq!(mine.line("plans import poor.yaml --json").json()["kept"], false);

    let listed = mine.line("plans --json").json();
    let id = listed["id"].as_str().unwrap();
    assert!(
        mine.line(&format!("plans show {}", &id[..3]))
            .stdout
            .contains(&format!("Final score {good} (exact)"))
    );
    mine.line("plans show nothing").fails(1, &["nothing", "zhaohe plans"]);
    yours.write(
        "pasted.txt",
        format!("```\n{}```", mine.line(&format!("plans export {id}")).stdout.replace("  ", "")),
    );
    assert_eq!(yours.line("plans import pasted.txt --json").json()["kept"], true);
    assert_eq!(yours.line("plans list --json").json(), listed);
}

#[test]
fn a_plan_that_rests_on_unknown_drops_is_not_kept() {
    let scratch = with_board(BOARD);
    let ran = scratch.line("solve b.yaml --rules boss --width 2 --keep");
    assert!(ran.code == 0 && ran.stderr.contains("not kept"), "{}", ran.stderr);
    assert_eq!(scratch.line("plans --json").stdout, "");
}

#[cfg(unix)]
#[test]
fn a_long_search_saves_as_it_goes_and_ctrl_c_ends_it_with_its_best_plan() {
    let scratch = Scratch::new();
    fs::copy(project("fixtures/boards/king-4f-0.yaml"), scratch.path("b.yaml")).unwrap();
    let (shown, plan) = scratch.interrupted_solve(&["b.yaml", "--out", "p.yaml", "--keep"], || {
        assert!(scratch.line("replay p.yaml --json").json()["steps"] == 0);
        assert!(score(&scratch.line("plans --json").json()) > 0);
    });
    assert!(plan["exact"] == true && score(&plan) >= shown);
    assert_eq!(scratch.line("replay p.yaml --json").json()["score"], plan["score"]);
    assert_eq!(scratch.line("plans --json").json()["score"], plan["score"]);
}

#[test]
fn a_time_needs_its_unit() {
    let scratch = with_board(&BOARD.replace("12", "1"));
    for time in ["90s", "20m", "8h", "1.5h", "２０分钟"] {
        assert_eq!(scratch.line(&format!("solve b.yaml --time {time}")).code, 0, "{time}");
    }
    for time in ["90", "25h", "soon", "1s --time-ms 5"] {
        scratch.line(&format!("solve b.yaml --time {time}")).fails(2, &["--time"]);
    }
}

#[test]
fn first_gives_the_best_plan_that_starts_so_and_what_it_costs() {
    let scratch = with_board(&BOARD.replace("12", "2"));
    for drops in ["--width 2000", "--width 8 --cycle 0 --drops A1"] {
        let best = scratch.line(&format!("solve b.yaml --json {drops}")).json();
        let asked = scratch.line(&format!("solve b.yaml --json {drops} --first drag_r4c1")).json();
        assert_eq!((&asked["moves"][0], &asked["best"]["score"]), (&json!("drag r4c1"), &best["score"]));
        assert!(score(&asked) < score(&best) && asked["cost"] == score(&best) - score(&asked), "{asked}");
        let same =
            format!("solve b.yaml {drops} --first {}", best["moves"][0].as_str().unwrap().replace(' ', "_"));
        assert!(scratch.line(&same).stdout.contains("No better first move"));
    }
    scratch.line("solve b.yaml --first drag_r1c5").fails(1, &["--first", "a stone"]);
    scratch.line("solve b.yaml --first jump").fails(2, &["not a move"]);
}

#[test]
fn a_goal_comes_from_the_file_or_the_config_and_its_plan_file_keeps_it() {
    let scratch = with_board(BOARD);
    scratch.write("home/config.yaml", "goal:\n  collect:\n    a4: 1\n    B2: 3\n");
    let plan = scratch.line("solve b.yaml --json --time 10m --out p.yaml").json();
    assert_eq!(
        (&plan["reached"], &plan["proved"], plan["moves"].as_array().unwrap().len()),
        (&json!(true), &json!(true), 2)
    );
    assert!(scratch.text("p.yaml").contains("goal: {collect: {A4: 1, B2: 3}}"));
    assert!(scratch.line("replay p.yaml").stdout.contains("The goal is reached"));

    scratch.write("b.yaml", format!("goal: {{make: A4}}\n{BOARD}"));
    assert!(scratch.line("solve b.yaml").stdout.contains("reached already"));
    scratch.write("b.yaml", format!("goal: none\n{BOARD}"));
    assert_eq!(scratch.line("solve b.yaml --width 1 --json").json()["reached"], Value::Null);
    for bad in [
        "goal: {make: A1}",
        "goal: {collect: {A1: -2}}",
        "goal: A4",
        "rules: {weights: {A1: 2}}",
        "rules: {per_bonus: -1}",
    ] {
        scratch.write("b.yaml", format!("\n{bad}\n{BOARD}"));
        scratch.line("solve b.yaml").fails(1, &["b.yaml, line 2", "cannot be"]);
    }
}

#[cfg(unix)]
impl Scratch {
    /// Starts a search of hours, runs `meanwhile` once it has shown a score, and presses Ctrl-C. Returns
    /// that score and the plan that was printed.
    pub fn interrupted_solve(&self, args: &[&str], meanwhile: impl FnOnce()) -> (u64, Value) {
        use std::io::{BufRead, BufReader};
        use std::process::{Command, Stdio};

        let mut command =
            self.command(&[&["solve", "--time", "8h", "--threads", "1", "--json"], args].concat());
        let mut running = crate::support::Running::start(command.stderr(Stdio::piped()));
        let mut notes = BufReader::new(running.child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let shown = notes.find_map(|note| note.strip_prefix("Best so far: ")?.parse().ok()).unwrap();
        meanwhile();
        let interrupt = format!("kill -INT {}", running.child.id());
        assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
        let plan = running.next_where(|_| true);
        assert!(running.child.wait().unwrap().success());
        (shown, plan)
    }
}

#[test]
fn of_programs_that_keep_plans_at_once_the_best_one_wins() {
    let scratch = with_board(BOARD);
    let efforts = ["--strategy greedy", "--width 300", "--width 1", "--strategy article", "--width 3"];
    let solve = |(number, effort)| {
        score(&scratch.line(&format!("solve b.yaml {effort} --json --out {number}.yaml")).json())
    };
    let best = efforts.iter().enumerate().map(solve).max().unwrap();
    for _ in 0..4 {
        let import = |number| {
            let mut command = scratch.command(&["plans", "import", &format!("{number}.yaml")]);
            command.stdout(Stdio::null()).spawn().unwrap()
        };
        let importing: Vec<Child> = (0..efforts.len()).map(import).collect();
        assert!(importing.into_iter().all(|mut child| child.wait().unwrap().success()));
        assert_eq!(score(&scratch.line("plans --json").json()), best);
        fs::remove_dir_all(scratch.path("home/plans")).unwrap();
    }
}
