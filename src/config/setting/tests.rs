use fastrand::Rng;

use super::*;
use crate::files::ENCODINGS;
use crate::game::{Cell, Factor, Family, Size, Weights};
use crate::vision::Lattice;

fn saved(text: &str, setting: &Setting) -> String {
    let mut file = TextFile::new(text.into());
    setting.write(&mut file, Path::new("")).unwrap_or_else(|fault| panic!("{fault:?} in\n{text}"));
    String::from_utf8(file.bytes().to_vec()).unwrap()
}

#[track_caller]
fn assert_edits(setting: Setting, cases: &[(&str, &str)]) {
    for (before, after) in cases {
        assert_eq!(saved(before, &setting), *after);
    }
}

fn window(title: &str) -> Setting {
    Setting::Source(Some(SourceSpec::Window(title.to_owned())))
}

#[test]
fn another_mode_changes_one_word() {
    for text in [
        "rules: king\n steps: 40\n threads: 1\n#keep this note\nlang: en\n",
        "\u{feff}Rules：\t\"king\"#我的\r\nsteps: 9",
        "rules:  # mode\n  drag: false\n#landing: highest\n  preset: king # usual\n",
        "rules: {points: [1, 2, 3, 4, 5],  # mine\n  preset: king}\n",
        "{\"steps\":9,\"rules\":{\"drag\":false,\"preset\":\"king\"}}",
    ] {
        assert_eq!(saved(text, &Setting::Mode(Some(Preset::Boss))), text.replace("king", "boss"));
    }
    assert_edits(Setting::Mode(Some(Preset::Boss)), &[("rules: # king\n ＫＩＮＧ", "rules: # king\n boss")]);
}

#[test]
fn a_rules_map_with_no_preset_gains_one() {
    let cases = [
        ("rules: # a\n\t# b\n\tdrag: no\n", "rules: # a\n\tpreset: boss\n\t# b\n\tdrag: no\n"),
        ("rules: ｛ drag：no ｝", "rules: ｛ preset: boss, drag：no ｝"),
        ("rules:\n  weights: {A: 2}", "rules:\n  preset: boss\n  weights: {A: 2}"),
        ("rules: {}", "rules: {preset: boss}"),
        ("rules: # none yet\nsteps: 9", "rules: boss # none yet\nsteps: 9"),
        (
            "{\"rules\": {\n  \"drag\": false\n}}",
            "{\"rules\": {\n  \"preset\": \"boss\",\n  \"drag\": false\n}}",
        ),
    ];
    assert_edits(Setting::Mode(Some(Preset::Boss)), &cases);
}

#[test]
fn a_new_key_goes_under_its_example_or_at_the_end_and_can_be_taken_back() {
    let cases = [
        ("#source: adb\r\nsteps: 9\r\n", "#source: adb\r\nsource: 'window:it''s #1'\r\nsteps: 9\r\n"),
        ("rules:\n#source: adb\n  drag: no", "rules:\n#source: adb\n  drag: no\nsource: 'window:it''s #1'"),
        ("```\n  steps: 9\n```\n", "```\n  steps: 9\n  source: 'window:it''s #1'\n```\n"),
        ("", "source: 'window:it''s #1'\n"),
        ("{ steps: 9 }", "{ source: 'window:it''s #1', steps: 9 }"),
        ("{}", "{\"source\": \"window:it's #1\"}"),
        ("{ # mine\n  steps: 9\n}\n", "{ # mine\n  source: 'window:it''s #1',\n  steps: 9\n}\n"),
    ];
    assert_edits(window("it's #1"), &cases);
    assert_edits(Setting::Source(None), &cases.map(|(before, after)| (after, before)));
}

#[test]
fn comments_on_a_changed_value_stay() {
    let lattice = Lattice { rect: [1.0, 2.0, 30.0, 40.0].into(), size: Size::USUAL };
    let board = Setting::Board(Some(BoardMark { mark: Mark { lattice, frame: None }, source: None }));
    let listed = "rect: # where\n  - 5 # x\n  - 6\n#y\n  - 7\n  - 8\nsize: 5x5#rows\n";
    assert_edits(board, &[(listed, "rect: [1, 2, 30, 40] # where\n  # x\n#y\nsize: 6x6 #rows\n")]);
    assert_edits(Setting::Board(None), &[(listed, "# where\n  # x\n#y\n#rows\n")]);
    let cases = [
        ("source: window:a#1 # mine", "source: 'window:b' # mine"),
        ("source: \"window:a #1\" # mine", "source: 'window:b' # mine"),
        ("source: ＃ 我的", "source: 'window:b' ＃ 我的"),
    ];
    assert_edits(window("b"), &cases);
    assert_edits(
        Setting::Source(None),
        &[("{\"seed\": 1, # a\n\"source\": \"adb\"}", "{\"seed\": 1 # a\n}")],
    );
}

/// Each key with ways to write its value. `@` is where a comment may go; a way that starts with `!` is
/// not for a document in braces.
const TYPED: &[(&str, &[&str])] = &[
    (
        "rules",
        &[
            "king",
            "'boss'",
            "{drag: false, @\n  preset: sequel}",
            "{fill: rows}",
            "!@\n  drag: no @\n  preset: Boss",
            "!\n\tstones: falling",
            "!",
        ],
    ),
    ("steps", &["40", "!４０"]),
    ("drops", &["A1 B1", "[A1, @\n  B1]", "!\n- A1 @\n- ??"]),
    ("source", &["adb", "window:雷电#1", "'window:a, #b} ''c'''", "\"window:\\\" #\"", "!folder:C:\\new"]),
    ("overlay", &["true", "null", "!否"]),
    (
        "rect",
        &[
            "[1, 2, 300, 400]",
            "[1, @\n  2, 300,\n  400]",
            "!1，2，300，400",
            "!\n  - 1\n  - 2 @\n  - 3\n  - 4",
        ],
    ),
    ("size", &["5x5", "!@\n  7×7"]),
    ("counter", &["[1, 0, 0.25, 0.5]", "~"]),
    ("templates", &["模板", "\"a: b, c\"", "it's"]),
    ("lang", &["en", "\"ZH\""]),
];

/// A config as somebody might have typed it.
struct Typed {
    text: String,
    /// Each field's key, and its text.
    fields: Vec<(&'static str, String)>,
    comments: usize,
}

fn typed_config(rng: &mut Rng) -> Typed {
    let in_braces = rng.u8(..3) == 0;
    let mut comments = 0;
    let mut comment = |rng: &mut Rng| {
        comments += 1;
        format!(
            "#{}note{comments}; {}",
            [" ", ""][rng.usize(..2)],
            ["说明", "king's {", "lang: zh, \""][rng.usize(..3)]
        )
    };
    let mut keys: Vec<_> = TYPED.iter().filter(|_| rng.bool()).collect();
    rng.shuffle(&mut keys);
    let mut text =
        ["", "---\n"][rng.usize(..2)].to_owned() + &comment(rng) + if in_braces { "\n{" } else { "\n" };
    let mut fields = Vec::new();
    for (index, (key, ways)) in keys.iter().enumerate() {
        let ways: Vec<_> = ways.iter().filter(|way| !(in_braces && way.starts_with('!'))).collect();
        let colon = if in_braces { ": " } else { [": ", "：", ":\t"][rng.usize(..3)] };
        let spelling = [key.to_string(), key.to_uppercase(), format!("\"{key}\"")][rng.usize(..3)].clone();
        let mut field = format!("{spelling}{colon}{}", ways[rng.usize(..ways.len())].trim_start_matches('!'));
        while field.contains('@') {
            field = field.replacen('@', &if rng.bool() { comment(rng) } else { String::new() }, 1);
        }
        text += &format!("{}{field}", ["", "", " ", "    "][rng.usize(..4)]);
        text += if in_braces && (index + 1 < keys.len() || rng.bool()) { "," } else { "" };
        text += &match rng.u8(..5) {
            0 => format!("  {}\n", comment(rng)),
            1 => format!("\n\n{}\n", comment(rng)),
            2 if in_braces => " ".to_owned(),
            _ => "\n".to_owned(),
        };
        fields.push((*key, field));
    }
    text += if in_braces { "}\n" } else { "" };
    text.truncate(text.len() - rng.usize(..2));
    Typed { text, fields, comments }
}

/// Any setting, which is also made in `choices`.
fn any_setting(rng: &mut Rng, choices: &mut Choices) -> Setting {
    let is_given = rng.u8(..3) > 0;
    match rng.u8(..7) {
        0 => {
            let title = ["MuMu模拟器", "it's \"#1\", {a}: \\n"][rng.usize(..2)];
            choices.source = is_given.then(|| SourceSpec::Window(title.to_owned()));
            Setting::Source(choices.source.clone())
        }
        1 => {
            let preset = Preset::ALL[rng.usize(..Preset::ALL.len())];
            choices.game.rules.get_or_insert(preset.into()).preset = preset;
            Setting::Mode(Some(preset))
        }
        2 => Setting::Overlay(*choices.overlay.insert(rng.bool())),
        3 => Setting::Lang(*choices.lang.insert(Lang::ALL[rng.usize(..Lang::ALL.len())])),
        4 => {
            let place = is_given.then(|| (Rect::from([10.0, 20.0, 600.0, 601.0]), Size::USUAL));
            (choices.rect, choices.size) = place.unzip();
            choices.marked_frame = place.map(|_| Rect::from([0.0, 0.0, 1280.0, 720.0]));
            choices.marked_source = place.map(|_| "window:it's #1".to_owned());
            let source = choices.marked_source.as_ref().map(|spec| spec.parse().unwrap());
            let mark = |(rect, size)| Mark { lattice: Lattice { rect, size }, frame: choices.marked_frame };
            Setting::Board(place.map(|place| BoardMark { mark: mark(place), source }))
        }
        5 => {
            let goal = "B4".parse().ok().and_then(Cell::tile).map(Goal::make).filter(|_| is_given);
            let weights = Weights::new(Factor::new(2.5).map(|factor| (Family::FIRST, factor)));
            let rules = rng.bool().then_some(RuleChoice { weights, ..Preset::Boss.into() });
            (choices.game.goal, choices.game.rules) = (goal.map(Some), rules.or(choices.game.rules));
            Setting::PlayFor { goal, rules }
        }
        _ => {
            choices.counter = is_given.then(|| Region([-0.5, 0.125, 0.25, 1.0].into()));
            Setting::Counter(choices.counter)
        }
    }
}

#[test]
fn in_any_config_a_setting_changes_only_itself() {
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let typed = typed_config(rng);
        let (encode, marked) = ENCODINGS[rng.usize(..ENCODINGS.len())];
        // GBK that holds only ASCII has no encoding to keep.
        let encode = if encode(&typed.text) == typed.text.as_bytes() { ENCODINGS[0].0 } else { encode };
        let (mark, line_end) = (if marked { "\u{feff}" } else { "" }, ["\n", "\r\n", "\r"][rng.usize(..3)]);
        // Nor has a single line any line end to keep.
        let line_end = if typed.text.contains('\n') { line_end } else { "\n" };
        let on_disk = |text: &str| encode(&format!("{mark}{}", text.replace('\n', line_end)));

        let mut wanted = Choices::parse(&typed.text, Path::new("")).expect(&typed.text);
        let setting = any_setting(rng, &mut wanted);
        let mut file = TextFile::new(on_disk(&typed.text));
        let outcome = setting.write(&mut file, Path::new(""));
        let after = file.text();
        let case = format!("seed {seed}, {setting:?}\n{}\n== became ==\n{after}", typed.text);

        assert_eq!(outcome, Ok(wanted), "{case}");
        assert!(!after.contains("\u{fffd}") && file.bytes() == on_disk(&after), "the form changed: {case}");
        let is_other = |key: &&str| setting.fields().iter().all(|(changed, _)| changed != key);
        let others = typed.fields.iter().filter(|(key, _)| is_other(key)).map(|(_, field)| field.clone());
        let mut rest = after.as_str();
        for field in others {
            rest = rest.split_once(&field).unwrap_or_else(|| panic!("{field:?} changed: {case}")).1;
        }
        let comments = |text: &str| -> Vec<String> {
            text.lines().filter_map(|line| Some(line[line.find("note")?..].to_owned())).collect()
        };
        assert_eq!(
            (comments(&after), comments(&after).len()),
            (comments(&typed.text), typed.comments),
            "{case}"
        );
    }
}

#[test]
fn a_save_drops_the_flag_and_starts_a_missing_file_from_the_commented_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = Settings { path: folder.path().join("new/config.yaml"), ..Settings::default() };
    settings.flags.game.rules = Some(Preset::Sequel.into());
    settings.save(&Setting::Mode(Some(Preset::Boss))).unwrap();
    assert_eq!(settings.game(&Default::default()).rules.preset, Preset::Boss);
    let text = std::fs::read_to_string(&settings.path).unwrap();
    assert_eq!(text, COMMENTED_CONFIG.replace("\n#rules: king", "\n#rules: king\nrules: boss"));
}

#[test]
fn a_file_that_is_broken_or_that_the_edit_would_break_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    for (text, kind) in [("stepz: 3", "UnknownKey"), ("{size: &s 5x5, templates: *s}", "Uneditable")] {
        let before = Settings { path: folder.path().join("config.yaml"), ..Settings::default() };
        std::fs::write(&before.path, text).unwrap();
        let mut settings = before.clone();
        let error = settings.save(&Setting::Board(None)).unwrap_err();
        assert!(format!("{error:?}").contains(kind), "{error:?}");
        assert_eq!((std::fs::read_to_string(&before.path).unwrap().as_str(), settings), (text, before));
    }
}

#[test]
fn the_commented_config_shows_every_key_with_an_example_that_reads() {
    let is_setting = |line: &&str| !line.is_empty() && !line.starts_with("# ");
    let lines: Vec<&str> =
        COMMENTED_CONFIG.lines().filter(is_setting).map(|line| line.trim_start_matches('#')).collect();
    let mut shown: Vec<&str> = lines.iter().filter_map(|line| line.split(':').next()).collect();
    let mut known = KEYS.to_vec();
    shown.sort();
    known.sort();
    assert_eq!(shown, known);
    let choices = Choices::parse(&lines.join("\n"), Path::new("")).unwrap();
    assert_eq!((choices.counter, choices.preview), (Some(Region::COUNTER), Some(Region::PREVIEW)));
}

#[test]
fn the_mode_goes_back_to_automatic_and_playing_for_weights_leaves_it_so() {
    assert_edits(
        Setting::Mode(None),
        &[
            ("steps: 9\n", "steps: 9\n"),
            ("rules: boss\n", "rules: auto\n"),
            ("rules: 消除王\n", "rules: auto\n"),
            ("rules: {preset: king, drag: false}\n", "rules: {preset: auto, drag: false}\n"),
        ],
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.yaml");
    std::fs::write(&path, "steps: 9\n").unwrap();
    let mut settings = Settings::load(Some(&path), Choices::default()).unwrap();
    let weighted = Rules { per_bonus: crate::game::Factor::new(0.5).unwrap(), ..Preset::Boss.rules() };
    settings.save(&settings.playing_for(None, weighted)).unwrap();
    let told = Settings::load(Some(&path), Choices::default()).unwrap().game(&GameChoices::default());
    assert!(told.mode_is_open);
    let battle = crate::follow::Theory::told(&told).with_cycle(None, &told);
    assert_eq!(battle.rules, weighted);
}
