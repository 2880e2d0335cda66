//! The games tab, used in a browser.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::browser::key;
use crate::page_frame::open;
use crate::sample::Sample;
use crate::support::{Scratch, project};

/// A game of six moves that the last release saved, with each line as `change` leaves it.
fn journal(mut change: impl FnMut(usize, &mut Value)) -> String {
    let saved = project("fixtures/release-0.1.0/home/journals/2026-12-26T065157Z.jsonl");
    let line = |(number, line): (usize, &str)| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        if number > 0 {
            change(number, &mut line);
        }
        format!("{line}\n")
    };
    std::fs::read_to_string(saved).unwrap().lines().enumerate().map(line).collect()
}

#[test]
#[ignore = "needs chromedriver"]
fn every_game_is_listed_and_a_move_with_no_hint_is_not_judged() {
    let scratch = Scratch::new();
    let unhinted = journal(|_, line| (line["hint"], line["projected"]) = (Value::Null, Value::Null));
    for number in 0..60 {
        scratch.write(&format!("home/journals/game-{number:02}.jsonl"), &unhinted);
    }
    scratch.write("home/journals/other.jsonl", "{}");
    let (_watch, _, browser) = open(&scratch);
    browser.click("[data-tab=games]");
    browser.shows("#judgement", "Not judged. No hint");
    browser.shows("#losses", "No move of this game could be judged");
    browser.shows("#tally", "Not judged: 6");

    browser.shows("#games-list", "other.jsonl");
    for shown in [48, 61] {
        browser.click("#more-games");
        browser.until(&format!("document.querySelectorAll('#games-list .boards > *').length === {shown}"));
    }
    let last: Value = serde_json::from_str(unhinted.lines().last().unwrap()).unwrap();
    let oldest = browser.first("[data-key=game-game-00]", "textContent").replace(',', "");
    for part in [&format!("{} points", last["score_after"]), "King of Clearing", "Dec 2"] {
        assert!(oldest.contains(part), "no {part} in {oldest}");
    }
    assert_eq!(browser.all("[data-key=game-game-00] .tile", "dataset.token").len(), 36);
    assert!(browser.fits());

    browser.click("#plan-game");
    browser.until("document.querySelector('#plan-steps')?.value === '6'");
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn luck_is_shown_apart_and_the_place_stays_while_a_game_goes_on() {
    let scratch = Scratch::new();
    // The drops never repeat, every move is the hinted one, and the outlook falls by 100 with each.
    let unlucky = journal(|number, line| {
        line["position"] = line["position"].as_str().unwrap().replace("cycle: 12", "cycle: 0").into();
        (line["hint"], line["projected"]) = (line["played"][0].clone(), (5000 - 100 * number).into());
    });
    scratch.write("home/journals/0.jsonl", unlucky);
    let (watch, _, browser) = open(&scratch);
    browser.click("[data-tab=games]");
    // The fall of the outlook is no luck.
    let luck = browser.first("#luck", "textContent");
    assert!(luck.starts_with("Luck of the drops") && !luck.contains("−100"), "{luck}");
    browser.shows("#losses", "No points were lost in the moves that were judged (6)");
    browser.click("#next");
    browser.press(key::RIGHT);
    browser.shows("#review .row b", "Move 3 of 6");

    let [sample, _] = Sample::pair();
    scratch.write("shots/1.png", std::fs::read(&sample.file).unwrap());
    watch.hints_at(&sample);
    browser.press(key::RIGHT);
    browser.shows("#review .row b", "Move 4 of 6");
    assert_eq!(browser.value("document.activeElement.id"), "next");
    browser.click("[data-tab=live]");
    browser.click("#language");
    browser.click("[data-tab=games]");
    browser.shows("#review .row b", "第 4 / 6 手");
    assert!(browser.fits());
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_game_is_drawn_with_its_own_pictures_and_borrows_none() {
    let scratch = Scratch::new();
    let released = journal(|_, _| ());
    let (header, changes) = released.split_once('\n').unwrap();
    let mut header: Value = serde_json::from_str(header).unwrap();
    header["pictures"] = json!({"A1": "00000000000000a1", "B1": "00000000000000b1"});
    scratch.write("home/journals/pictured.jsonl", format!("{header}\n{changes}"));
    scratch.write("home/journals/earlier.jsonl", &released);
    // The picture of B1 has been lost.
    let picture = scratch.write("home/journals/pictures/00000000000000a1.png", "");
    RgbImage::from_pixel(20, 20, Rgb([200, 40, 40])).save(picture).unwrap();
    let (_watch, _, browser) = open(&scratch);
    let has_its_own = |board: &str, address: &str| {
        browser.until(&format!("document.querySelector('{board} [data-token=A1] img')?.naturalWidth === 20"));
        let tiles = browser.all(&format!("{board} .tile"), "dataset.token");
        let sources =
            browser.all(&format!("{board} .tile"), "querySelector('img')?.getAttribute('src') ?? ''");
        assert_eq!(tiles.len(), 36);
        for (token, source) in tiles.iter().zip(sources) {
            assert!(
                if token.starts_with('A') { source.starts_with(address) } else { source.is_empty() },
                "{token}"
            );
        }
    };
    browser.click("[data-tab=games]");
    has_its_own("[data-key=game-pictured]", "api/pictures/a1");
    has_its_own("#review .grid", "api/pictures/a1");
    browser.until(
        "document.querySelector('[data-key=game-earlier] [data-token=B1] img[src*=tiles]')?.naturalWidth",
    );
    browser.click("#plan-game");
    has_its_own("#planner-board", "api/planner/pictures/");
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_move_that_was_not_the_hint_is_dashed_and_a_game_played_since_is_the_one_that_is_open() {
    let scratch = Scratch::new();
    scratch.write("home/journals/1.jsonl", journal(|_, line| line["hint"] = "drag r1c1".into()));
    let (_watch, _, browser) = open(&scratch);
    browser.click("[data-tab=games]");
    browser.shows("#review", "Played (dashed)");
    browser.until(
        "getComputedStyle(document.querySelector('#review .played'), '::after').borderStyle === 'dashed'",
    );
    browser.click("[data-key=game-1]");

    browser.click("[data-tab=live]");
    scratch.write("home/journals/2.jsonl", journal(|_, _| ()));
    browser.click("[data-tab=games]");
    browser.first("[data-key=game-2][aria-current=true]", "id");
    assert_eq!(browser.script_errors(), [""; 0]);
}
