use proptest::prelude::*;

use super::*;
use crate::lang::Say;

const PLAIN: &str = "\
rules: {preset: boss, landing: stack-order}
steps: 7
drops: ?? A1
grid: |
  A1 B1   XX
  .. C2+3 ??
  B1 A1   A1
";

#[test]
fn every_way_of_typing_a_board_reads_the_same() {
    let head = "rules: {preset: boss, landing: stack-order}\nsteps: 7\ndrops: ?? A1\n";
    let grids = [
        "grid:\n  A1 B1 XX\n  .. C2+3 ??\n  B1 A1 A1",
        "grid: |-\nA1 B1 XX\n\n.. C2+3 ?? # 中间\nB1 A1 A1\n,,\n",
        "grid: >\n\ta1,b1,xx,\n\t..\tc2+3\t??\n b1 a1 a1",
        "grid: A1 B1 XX\n  .. C2+3 ??\n  B1 A1 A1",
        "grid:\n- A1 B1 XX\n- .. C2+3 ??\n- 'B1 A1 A1'",
        "grid:\n  - [A1, B1, XX]\n  - [.., C2+3, ??]\n  - [B1, A1, A1]",
        "grid: [[A1, B1, XX],\n[.., C2+3, '??'], [B1 A1 A1]]",
        "grid: \"A1 B1 XX\\n.. C2+3 ??\\nB1 A1 A1\\n\"",
    ];
    let fenced = format!("```yaml\n{PLAIN}```");
    let others = [
        &*fenced,
        "---\nRULES：｛Preset：Boss，landing：Stack_Order｝\n Steps：７\ndrops：【？？，ａ１】\nＧｒｉｄ：｜\n　Ａ１　Ｂ１　ＸＸ\n　。。　Ｃ２＋３　？？\n　Ｂ１、Ａ１、Ａ１",
        "rules:\n\tpreset: boss\n\tlanding: stack-order\nsteps: '7'\ncycle:\ndrops:\n- ??\n- A1\ngrid: |\n A1 B1 XX\n .. C2+3 ??\n B1 A1 A1",
        r#"{"rules": {"preset": "boss", "landing": "stack-order"}, "steps": 7, "drops": ["??", "A1"],
            "grid": ["A1 B1 XX", ".. C2+3 ??", "B1 A1 A1"]}"#,
    ];
    for text in grids.iter().map(|grid| format!("{head}{grid}")).chain(others.map(String::from)) {
        assert_eq!(BoardFile::parse(&text).map(|file| file.to_string()).as_deref(), Ok(PLAIN), "{text}");
    }
}

#[test]
fn bare_rows_are_a_board_file() {
    let file = BoardFile::parse("# note: mine\nA1 B1 XX\n.. C2+3 ??\nB1 A1 A1\n").unwrap();
    assert_eq!(file.board, BoardFile::parse(PLAIN).unwrap().board);
    assert_eq!(file.game, GameChoices::default());
}

#[test]
fn every_way_of_listing_the_guesses_reads_the_same_and_only_those_on_the_board_count() {
    let written = PLAIN.replace("grid:", "unsure: B1 C2\ngrid:");
    for line in [
        "unsure: B1 C2",
        "Unsure: c2,b1, b1",
        "unsure: [B1, 'C2', D4]",
        "unsure:\n- B1\n- C2",
        "ｕｎｓｕｒｅ：Ｂ１、ｃ２",
    ] {
        assert_eq!(BoardFile::parse(&format!("{PLAIN}{line}")).unwrap().to_string(), written, "{line}");
    }
    for line in ["unsure:", "unsure: []", "unsure: D4"] {
        assert_eq!(BoardFile::parse(&format!("{line}\n{PLAIN}")).unwrap().to_string(), PLAIN, "{line}");
    }
}

#[test]
fn guesses_stay_through_a_plan_file_its_moves_and_a_renaming() {
    let text = "steps: 1\ndrops: C1 B1 C1\ncycle: 3\nunsure: C1\ngrid: |\n C1 C1 B1\n B1 A1 C1\n A1 B1 A2\n";
    let plan = BoardFile::parse(&format!("{text}moves:\n- swap r1c3 r2c3")).unwrap().plan.unwrap();
    assert_eq!((plan.start().unsure().len(), plan.end().unsure()), (1, plan.start().unsure()));
    assert_eq!(BoardFile::parse(&BoardFile::of_plan(&plan).to_string()).unwrap().plan.as_ref(), Some(&plan));

    let renamed = crate::game::Renaming::default().apply(plan.start().setup());
    assert!(BoardFile::of(&renamed).to_string().contains("unsure: A1\ngrid: |\n  A1 A1 B1"));
    let certain = Position::new(Setup { unsure: BTreeSet::new(), ..plan.start().setup().clone() }).unwrap();
    assert!(certain.is_certain() && !plan.start().is_certain() && certain.plays_as(plan.start()));
}

#[test]
fn a_fault_has_its_line_and_cause() {
    let grid = "grid: |\n A1 B1 C1\n B1 C1 A1\n A1 B1 C1\n";
    let cases = [
        ("grid: |\n A1 B1 C1\n\n A1 B1\n A1 B1 C1".to_owned(), 4, "row 2 has 2 cells"),
        ("grid:\n- [A1, B1, C1]\n- [A1, B1, C1]\n- [A1, B7, C1]".to_owned(), 4, "\"B7\" is not a cell"),
        ("A1 B1\nB1 A1".to_owned(), 1, "2x2"),
        ("steps: 3".to_owned(), 1, "no grid"),
        (format!("{grid}step: 3"), 5, "unknown key \"step\""),
        (format!("steps: 1\nsteps: 2\n{grid}"), 2, "twice"),
        (format!("steps: 1000\n{grid}"), 1, "0 to 999"),
        (format!("cycle: 65\n{grid}"), 1, "0 to 64"),
        (format!("cycle: 2\ndrops: A1 B1 C1\n{grid}"), 2, "drop 3 is C1"),
        (format!("drops: A1\n  XX\n{grid}"), 2, "not a drop"),
        (format!("rules:\n  preset: king\n  landing: low\n{grid}"), 3, "highest, stack-order"),
        (format!("unsure: A1\n  XX\n{grid}"), 2, "`unsure` cannot be \"XX\""),
        (format!("{grid}unsure: A1 ??"), 5, "such as A2 B2"),
        (format!("{grid}unsure: A"), 5, "such as A2 B2"),
        (format!("rules: {{points: [1, 2]}}\n{grid}"), 1, "five"),
        (format!("\nrules: {{preset: king\n{grid}"), 2, "YAML"),
        (format!("my board\n{grid}"), 1, "start it with #"),
    ];
    for (text, line, cause) in cases {
        let fault = BoardFile::parse(&text).unwrap_err();
        assert_eq!(fault.line, line, "{text}");
        assert!(fault.cause.say().en.contains(cause), "{text}: {}", fault.cause.say().en);
    }
}

const PIECES: &[&str] = &[
    "grid",
    "rules",
    "drops",
    "steps",
    "points",
    ":",
    "：",
    " ",
    "\n",
    "\n  ",
    "|",
    "[",
    "]",
    "{",
    "}",
    "- ",
    "\"",
    "'",
    "#",
    "&a",
    "*a",
    "!x",
    "??",
    "..",
    "A1",
    "B2+",
    "9999999999",
    "步",
    ",",
    "\\",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_mangled_file_is_refused_on_one_of_its_lines_or_survives_being_written_out(
        edits in prop::collection::vec((0..PLAIN.len(), 0..4usize, prop::sample::select(PIECES)), 1..5)
    ) {
        let mut text: Vec<char> = PLAIN.chars().collect();
        for (at, removed, piece) in edits {
            text.splice(at.min(text.len())..(at + removed).min(text.len()), piece.chars());
        }
        let text: String = text.into_iter().collect();
        match BoardFile::parse(&text) {
            Ok(file) => prop_assert_eq!(BoardFile::parse(&file.to_string()).unwrap().to_string(), file.to_string()),
            Err(fault) => prop_assert!((1..=text.lines().count() + 1).contains(&fault.line)),
        }
    }
}
