//! The planner tab, used in a browser.

use std::path::Path;

use image::Rgb;
use serde_json::Value;

use crate::browser::{Browser, key};
use crate::http::{Site, request};
use crate::live::{Page, SOURCE};
use crate::page_frame::open;
use crate::player::{PRACTICE_SOURCE, Player, cells};
use crate::sample::Sample;
use crate::support::{Running, Scratch, project};
use crate::x11::eventually;

pub const BOARD: &str = "steps: 6\ncycle: 12\ndrops: A1 B1 C1 D1 B1 A1 D1 C1 C1 A1 D1 B1\ngrid: |\n  \
                     C2 A2 B2 B1 D3 D1\n  B1 B1 B3 D1 A1 D1\n  A3 A1 B3 B3 C1 B1\n  \
                     B1 B3 D1 C1 B1 C1\n  A2 C1 C2 D2 B1 B1\n  A3 C2 A1 D1 A1 B2\n";

/// The planner's game and plan, as the page is told of them.
pub fn work(site: &Site) -> Value {
    request(site.port, &format!("GET /{}/api/planner", site.token), &[], &[]).json()["work"].take()
}

/// Waits until the planner's file has `line`.
#[track_caller]
pub fn states(site: &Site, line: &str) {
    eventually(line, || work(site)["file"].as_str()?.contains(line).then_some(()));
}

pub fn cell(place: &str, square: &str) -> String {
    format!("#planner-{place} .grid button[title={square}]")
}

pub fn paste(browser: &Browser, text: &str) {
    browser.click("[data-tab=planner]");
    browser.click("#start-text");
    browser.type_into("#pasted", text);
    browser.click("#dialog .primary");
}

/// Uploads `file`, checks the board against that of `hint`, and gives what `hint` said.
fn upload(browser: &Browser, scratch: &Scratch, file: &Path) -> Value {
    browser.type_into("#file", file.to_str().unwrap());
    let said = scratch.command(&["hint", "--json", "--width", "20"]).arg(file).output().unwrap();
    let said: Value = serde_json::from_slice(&said.stdout).unwrap();
    let wanted = cells(&said["grid"]).concat();
    let shown = || browser.all("#planner-board .grid button", "dataset.name");
    eventually("the board is that of hint", || (shown() == wanted).then_some(()));
    said
}

#[test]
#[ignore = "needs chromedriver"]
fn a_screenshot_is_read_as_hint_reads_it_with_untaught_tiles_or_under_a_dialog() {
    let scratch = Scratch::new();
    let (_watch, _, browser) = open(&scratch);
    browser.click("[data-tab=planner]");
    let untaught = project("fixtures/screens/monsters/01.png");
    let said = upload(&browser, &scratch, &untaught);
    assert_eq!(browser.first("#first-move", "dataset.move"), said["moves"][0]);
    let preview: Vec<String> = serde_json::from_value(said["drops"].clone()).unwrap();
    assert!(said["guessed"] == true && preview.len() == 4 && !preview.contains(&"??".to_owned()), "{said}");
    assert_eq!(browser.all("#plan-drops .tile", "dataset.token")[..4], preview);
    browser.shows("#guessed", "a guess");
    // No template shows these tiles, so the screenshot does.
    browser.until("document.querySelector('#plan-drops img[src*=screenshot]')?.naturalWidth");

    // A family that was guessed wrongly is put right in all its cells at once.
    let read = cells(&said["grid"]).concat();
    let (first, second) = (read[1], read[6]);
    browser.click(&cell("board", "r1c2"));
    browser.click("#everywhere");
    browser.click(&format!("#dialog [data-name={second}]"));
    let exchanged = |&name| {
        if name == first {
            second
        } else if name == second {
            first
        } else {
            name
        }
    };
    let wanted: Vec<&str> = read.iter().map(exchanged).collect();
    assert_ne!(wanted, read);
    eventually("the exchange", || {
        (browser.all("#planner-board .grid button", "dataset.name") == wanted).then_some(())
    });

    let [taught, _] = Sample::pair();
    for (name, sample) in [("taught", taught), ("untaught", Sample::labelled(&untaught))] {
        let mut picture = sample.picture();
        let dialog = imageproc::rect::Rect::at(110, 165).of_size(250, 125);
        imageproc::drawing::draw_filled_rect_mut(&mut picture, dialog, Rgb([120, 118, 122]));
        let file = scratch.path(&format!("<i>{name}截图.png"));
        picture.save(&file).unwrap();
        let said = upload(&browser, &scratch, &file);
        assert!(said["error"].is_string(), "{said}");
        browser.shows("#unread", "covered");
        assert_eq!(browser.all("#first-move", "id"), [""; 0], "{name}");
        let mut pairs = cells(&said["grid"]).concat().into_iter().zip(cells(&sample.grid).concat());
        assert!(pairs.all(|(read, truth)| read != "XX" || truth == "XX"), "{said}");
    }
    assert!(!scratch.path("home/templates").exists());
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_screenshot_is_corrected_by_picture_or_by_typing_and_bad_input_changes_nothing() {
    let ([sample, _], scratch) = (Sample::pair(), Scratch::new());
    let (_watch, site, browser) = open(&scratch);
    browser.click("[data-tab=planner]");
    upload(&browser, &scratch, &sample.file);
    assert_eq!(browser.all(".assumed", "dataset.for"), ["plan-mode", "plan-cycle"]);

    browser.click(&cell("board", "r1c1"));
    browser.type_into("#badge", "2");
    browser.click("#dialog [data-name=D4]");
    states(&site, "  D4+2 A2+3");
    browser.click(&cell("board", "r1c1"));
    browser.enter("#dialog form input", "F9");
    browser.shows("#toast", "\"F9\" is not a cell");
    browser.enter("#dialog form input", "ｂ３＋５");
    states(&site, "  B3+5 A2+3");
    browser.click("#planner-undo");
    states(&site, "  D4+2 A2+3");

    let before = work(&site)["file"].take();
    for (field, typed, help) in [
        ("#plan-steps", "很多", "from 0 to 999"),
        ("#plan-cycle", "-1", "from 0 to 64"),
        ("#plan-typed-drops", "A1 XX", "is not a drop"),
        ("#plan-weight-A", "two", "from 0 to 1000"),
    ] {
        browser.enter(field, typed);
        browser.shows("#toast", help);
        browser.until(&format!("document.querySelector({field:?}).value !== {typed:?}"));
    }
    assert_eq!(work(&site)["file"], before);
    for (field, typed, line) in [
        ("#plan-steps", "４", "steps: 4\n"),
        ("#plan-cycle", "5", "cycle: 5\n"),
        ("#plan-weight-A", "２。５", "weights: {A: 2.5}"),
        ("#plan-typed-drops", "a1，b1、c1 d1", "drops: A1 B1 C1 D1 ??\n"),
    ] {
        browser.enter(field, typed);
        states(&site, line);
    }
    browser.shows("#planner-game", "4 of 5 are known");
    browser.click("[data-key=drop-4]");
    browser.click("#dialog [data-name=B1]");
    browser.click("#plan-goal [value=make]");
    browser.click("#dialog [data-name=B4]");
    states(&site, "goal: {make: B4}");
    browser.click("#think");
    browser.shows("#plan-goal-outcome", "reached in 1 move");
    browser.click("#language");
    browser.shows("#plan-goal-outcome", "1 手达成");
    assert!(browser.fits());
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_pasted_board_is_planned_stepped_through_and_tried_by_keyboard() {
    let scratch = Scratch::new();
    let (_watch, site, browser) = open(&scratch);
    paste(&browser, "A1 B1 C1\nA1 B1\nC1 C1 A1");
    browser.shows("#dialog .warning", "Line 2: row 2 has 2 cells");
    browser.enter("#pasted", BOARD);
    browser.click("#dialog .primary");
    browser.until("document.activeElement.id === 'start-text' && document.querySelector('#think')");

    // The live board is not to be had, so three stops on is the button, which keeps the focus as it changes.
    browser.press(&[key::TAB, key::TAB, key::ENTER].concat());
    browser.until("document.activeElement.textContent === 'Think on'");
    let best = work(&site);
    browser.press(key::RIGHT);
    browser.shows("#plan-place", "Move 2 of");
    assert_eq!(browser.first("#plan-move", "dataset.move"), best["plan"]["moves"][1]["name"]);
    browser.click("#plan-previous");
    browser.shows("#plan-place", "Move 1 of");

    // This swap makes three B3 in a column.
    browser.type_into(&cell("step", "r4c2"), &[key::ENTER, key::RIGHT, key::ENTER].concat());
    browser.shows("#comparison", "move 1");
    browser.until("document.querySelector('#plan-move').dataset.move === 'swap r4c2 r4c3'");
    assert_eq!(browser.value("document.activeElement.title"), "r4c3");
    browser.press(key::DOWN);
    assert_eq!(browser.value("document.activeElement.title"), "r5c3");
    browser.click("[data-key=wave-0]");
    browser.until("document.querySelector('[data-key=wave-0]').ariaPressed === 'true'");
    assert_eq!(browser.all("#planner-step .marked", "dataset.name"), ["B3"; 3]);

    // What is downloaded is a plan file, whichever line is on show.
    let tried = work(&site);
    browser.click("#download");
    scratch
        .write("plan.yaml", browser.take_download(&format!("zhaohe-plan-{}.yaml", tried["plan"]["score"])));
    let replayed = scratch.command(&["replay", "plan.yaml", "--json"]).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&replayed.stdout).unwrap()["score"], tried["plan"]["score"]);
    browser.click("#back");
    browser.first("#first-move", "dataset.move");
    assert!(work(&site)["plan"]["score"].as_u64() >= best["plan"]["score"].as_u64());
    assert!(browser.fits());
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn a_long_search_goes_on_beside_live_hints_and_its_plan_is_followed_to_its_exact_score() {
    let scratch = Scratch::new();
    scratch.write("board.yaml", BOARD.replace("steps: 6", "steps: 10"));
    let mut player = Player::start(&scratch, &["board.yaml", "--speed", "6"]);
    let args = ["watch", "--page", "--json", "--time-ms", "5", "--source", PRACTICE_SOURCE];
    let watch = Running::start(&mut player.desktop.command(&scratch, &args));
    let site = Site::of(&watch);
    let browser = Browser::open(&site.url());
    watch.next_event("hint");
    browser.click("[data-tab=planner]");
    browser.click("#start-live");
    browser.shows("#shortcoming", "fill in the drops");
    browser.enter("#plan-typed-drops", "A1 B1 C1 D1 B1 A1 D1 C1 C1 A1 D1 B1");
    browser.shows("#planner-game", "The whole cycle is known");
    browser.click("#think-time [value='28800']");
    browser.click("#think");
    browser.shows("#planner-result", "Best so far");

    // The search outlasts the tab, and has saved what it found.
    browser.reload();
    browser.shows("#think", "Stop");
    browser.first("#planner-kept .miniature", "className");
    watch.next_where(|line| line["kept"] == true);
    browser.click("#think");
    browser.shows("#think", "Think on");
    browser.first("#kept", "textContent");

    let plan = work(&site)["plan"].take();
    assert_eq!(browser.first("#plan-score", "textContent").replace(',', ""), plan["score"].to_string());
    eventually("the best is taken up", || (site.state()["hint"]["projected"] == plan["score"]).then_some(()));
    while player.rest["steps"] != 0 {
        let is_current = |state: &Value| {
            state["status"] == "hint"
                && ["steps", "score"].iter().all(|key| state["game"][key] == player.rest[key])
        };
        let before = player.cells().concat().join(" ");
        let shows_board = |state: &Value| {
            let tokens: Vec<Vec<String>> = serde_json::from_value(state["view"]["grid"].clone()).unwrap();
            tokens.concat().iter().map(|token| &token[..2]).collect::<Vec<_>>().join(" ") == before
        };
        let state = eventually("the next hint", || Some(site.state()).filter(is_current).filter(shows_board));
        player.play(state["hint"]["move"]["name"].as_str().unwrap());
    }
    assert_eq!(player.rest["score"], plan["score"]);
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_kept_plan_is_listed_with_its_board_and_opens_after_a_restart() {
    let scratch = Scratch::new();
    let (watch, _, browser) = open(&scratch);
    paste(&browser, &format!("{BOARD}moves: [swap r4c2 r4c3]"));
    browser.first("#keep", "id");
    assert!(!scratch.path("home/plans").exists());
    browser.click("#keep");
    browser.first("#planner-kept button", "id");
    browser.shows("#planner-undo", "keeping the plan");
    browser.click("#planner-undo");
    browser.shows("#planner-kept", "None yet");
    browser.click("#think-time [value='60']");
    browser.click("#think");
    browser.shows("#kept", "Kept");
    browser.click("#think[aria-pressed=true]");
    browser.shows("#think", "Think on");
    let score = browser.first("#plan-score", "textContent");
    drop((watch, browser));
    std::fs::remove_file(scratch.path("home/planner.json")).unwrap();

    scratch.write("home/plans/cut.yaml", "grid: A1");
    let (_watch, _, browser) = open(&scratch);
    browser.click("[data-tab=planner]");
    browser.shows("#planner-kept .warning", "cut.yaml");
    assert_eq!(browser.all("#planner-kept .tile", "dataset.token")[..3], ["C2", "A2", "B2"]);
    browser.click("#planner-kept button");
    assert_eq!(browser.first("#plan-score", "textContent"), score);
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn another_players_goal_and_weights_are_played_for_live_under_our_letters_and_names() {
    let scratch = Scratch::new();
    scratch.write("board.yaml", BOARD);
    let mut player = Player::start(&scratch, &["board.yaml", "--speed", "6"]);
    let page @ Page { browser, .. } = &Page::open(&player.desktop, &scratch, &SOURCE);
    page.keeps_up_with(&player);
    browser.click("[data-tab=tiles]");
    browser.enter("#family-B", "Frog");
    browser.shows("#last-change", "Frog");

    let aim = "rules: {weights: {E: 2}}\ngoal: {collect: {E1: 9, E3: 3}}\n";
    paste(browser, &format!("{aim}{}", BOARD.replace('B', "E")));
    browser.click("#think");
    browser.shows("#think", "Think on");
    browser.first("#kept", "id");
    browser.click("#play-live");
    browser.shows("#playing-for", "blue Frog");
    browser.shows("#playing-for", "Frog ×2");
    browser.shows("#why", "kept plan");

    // From the live board the planner has our letters, and so our names.
    browser.click("[data-tab=planner]");
    browser.click("#start-live");
    browser.shows("#plan-goal-outcome", "blue Frog");
    browser.click("[data-tab=live]");
    browser.click("#points-only");
    browser.shows("#why", "highest final score");
    page.play(&mut player, 1);
    assert_eq!(browser.first("#playing-for", "textContent"), "");
    page.undo("what the hints play for");
    browser.shows("#playing-for", "Frog ×2");
    assert_eq!(browser.script_errors(), [""; 0]);
}
