//! Inputs that come fast, and answers that must be seen.

use crate::browser::key;
use crate::page_frame::open;
use crate::planner::{BOARD, cell, paste, states, work};
use crate::sample::Sample;
use crate::support::{Scratch, project};
use crate::x11::eventually;

#[test]
#[ignore = "needs chromedriver"]
fn every_quick_click_and_typed_tile_counts_and_a_double_click_is_one() {
    let scratch = Scratch::new();
    let (_watch, site, browser) = open(&scratch);
    browser.click("[data-tab=planner]");
    browser.click("#start-empty");
    browser.click("#dialog .primary");
    browser.first(&cell("board", "r1c1"), "id");
    browser.click_fast(&cell("board", "r1c1"), 2);
    browser.shows("#dialog[open]", "r1c1");
    browser.click_fast("#dialog [data-name=C2]", 2);
    browser.type_into("#dialog form input", &format!("a1{}", key::ENTER));
    browser.press(&format!("b2{0}d3{0}{1}", key::ENTER, key::ESCAPE));
    states(&site, "  C2 C2 A1 B2 D3 ??\n");
    browser.shows("#planner-undo", "r1c5");
    browser.click_fast("#planner-undo", 4);
    states(&site, "  C2 ?? ?? ?? ?? ??\n");

    browser.click("[data-key=drop-0]");
    browser.click_fast("#dialog [data-name=B1]", 3);
    states(&site, "drops: B1 B1 B1 ??");
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn each_move_that_is_tried_is_compared_with_the_best_plan_where_the_player_is_looking() {
    let scratch = Scratch::new();
    let (_watch, site, browser) = open(&scratch);
    paste(&browser, BOARD);
    browser.click("#think");
    browser.shows("#think", "Think on");
    let best = work(&site)["plan"]["score"].as_u64().unwrap();
    for (a, b) in [("r1c1", "r1c2"), ("r6c1", "r6c2")] {
        browser.click(&cell("step", a));
        browser.click(&cell("step", b));
        browser.until(&format!("document.querySelector('#plan-move')?.dataset.move === 'swap {a} {b}'"));
        let words = browser.first("#comparison", "textContent");
        let numbers: Vec<u64> = words.split([' ', ',', '.']).filter_map(|word| word.parse().ok()).collect();
        let [_, theirs, cost] = numbers[..] else { panic!("{words}") };
        assert!(theirs >= best && theirs - cost == work(&site)["plan"]["score"], "{words}");
        browser.shows("#toast:popover-open", &format!("costs {cost}"));
    }

    // The moves of another player, as they write them.
    browser.click("#start-text");
    browser.type_into("#pasted", "交换4-2与4-3,拖出1-1.");
    browser.click("#dialog .primary");
    states(&site, "- swap r4c2 r4c3\n- drag r1c1\n");
    assert_eq!(work(&site)["plan"]["written"], "交换4-2与4-3,拖出1-1.");
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn ending_a_search_is_asked_about_and_the_game_and_its_plan_outlast_a_restart() {
    let scratch = Scratch::new();
    let (watch, site, browser) = open(&scratch);
    paste(&browser, BOARD);
    browser.click("#think-time [value='3600']");
    browser.click("#think");
    browser.shows("#planner-result", "Best so far");
    let picture = project("fixtures/screens/monsters/01.png");
    browser.type_into("#file", picture.to_str().unwrap());
    browser.click("#confirm-no");
    browser.click("#quit");
    browser.click("#confirm-no");
    browser.shows("#think", "Stop");

    browser.type_into("#file", picture.to_str().unwrap());
    browser.click("#confirm-yes");
    browser.first("#planner .screenshot", "id");
    browser.first("#planner-kept button", "id");
    let before = work(&site);
    drop((watch, browser));

    let (_watch, site, browser) = open(&scratch);
    let after = work(&site);
    for part in ["/file", "/plan/score", "/plan/moves", "/plan/exact", "/draft/assumed", "/draft/questions"] {
        assert_eq!(after.pointer(part).unwrap(), before.pointer(part).unwrap(), "{part}");
    }
    browser.click("[data-tab=planner]");
    browser
        .until("document.querySelector('#planner-board [data-token=A1] img[src*=pictures]')?.naturalWidth");
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn typed_names_stay_the_mode_goes_back_to_automatic_and_a_failed_save_is_said() {
    let ([sample, _], scratch) = (Sample::pair(), Scratch::new());
    let (watch, site, browser) = open(&scratch);
    scratch.write("shots/1.png", std::fs::read(&sample.file).unwrap());
    watch.hints_at(&sample);
    for (mode, is_open) in [("boss", false), ("auto", true)] {
        browser.click(&format!("#mode [value={mode}]"));
        eventually(mode, || (site.state()["mode_is_open"] == is_open).then_some(()));
    }
    browser.shows("#automatic-mode", "Automatic: King");

    browser.click("[data-tab=tiles]");
    browser.type_into("#family-A", "Fox");
    browser.type_into("#family-C", "Owl");
    browser.enter("#family-B", "Frog");
    browser.shows("#last-change", "Frog");
    assert_eq!(browser.all("#tiles form input", "value")[..3], ["Fox", "Frog", "Owl"]);
    browser.type_into("#family-C", key::ESCAPE);
    assert_eq!(browser.first("#family-C", "value"), "");
    browser.click_fast("#undo-last", 3);
    eventually("all is undone", || site.state()["undo"].as_array().unwrap().is_empty().then_some(()));

    std::fs::remove_dir_all(scratch.path("home/templates")).unwrap();
    scratch.write("home/templates", "a file in the folder's place");
    browser.click("#name-A");
    browser.shows("#unsaved", "Not saved yet");
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn an_unread_cell_is_named_beside_the_hint_and_forgetting_comes_before_the_names() {
    let ([sample, _], scratch) = (Sample::pair(), Scratch::new());
    let mut picture = sample.picture();
    let read = scratch.command(&["convert", "--json"]).arg(&sample.file).output().unwrap();
    let read: serde_json::Value = serde_json::from_slice(&read.stdout).unwrap();
    let [x, y, w, _] = [0, 1, 2, 3].map(|index| read["rect"][index].as_i64().unwrap());
    let cover = image::RgbImage::from_pixel(w as u32 / 6, w as u32 / 6, image::Rgb([255, 0, 255]));
    image::imageops::replace(&mut picture, &cover, x + w / 3, y + w / 3);
    picture.save(scratch.write("shots/1.png", "")).unwrap();
    let (_watch, _, browser) = open(&scratch);
    browser.shows("#verdict #partial", "r3c3");

    browser.click("[data-tab=tiles]");
    browser.click("[data-tile=A1]");
    assert_eq!(browser.first("#dialog button", "id"), "forget");
    assert_eq!(browser.script_errors(), [""; 0]);
}
