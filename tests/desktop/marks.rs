//! Marking the board and the counter on the page.

use serde_json::Value;

use crate::browser::{Browser, key};
use crate::live::{Page, SOURCE, practice};
use crate::player::Player;
use crate::support::Scratch;

/// Ctrl+A and Backspace, as WebDriver types them.
const ERASE: &str = "\u{e009}a\u{e000}\u{e003}";

fn rect(value: &Value) -> [f64; 4] {
    [0, 1, 2, 3].map(|index| value[index].as_f64().unwrap())
}

/// Drags from the top left corner of a rectangle in the game's window to its bottom right.
fn draw(browser: &Browser, player: &Player, [x, y, w, h]: [f64; 4]) {
    let [_, _, width, height] = player.desktop.area(player.window).map(f64::from);
    browser.until("frame.clientWidth > 0");
    let scale = browser.value("frame.clientWidth").as_f64().unwrap() / width;
    let shown = |x: f64, y: f64| [x - width / 2.0, y - height / 2.0].map(|at| (at * scale).round() as i64);
    browser.drag("#handles", shown(x, y), shown(x + w, y + h));
}

fn resize(player: &mut Player, factor: f64) -> [f64; 2] {
    let [_, _, width, height] =
        player.desktop.area(player.window).map(|side| (f64::from(side) * factor).round());
    player.act(&format!("windowsize {} {width} {height}", player.window));
    [width, height]
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn a_boards_mark_snaps_follows_its_window_and_is_of_that_source_alone() {
    let scratch = Scratch::new();
    let mut player = practice(&scratch, &[]);
    let page @ Page { browser, .. } = &Page::open(&player.desktop, &scratch, &SOURCE);
    page.play(&mut player, 1);
    browser.click("[data-point=board]");
    browser.type_into("#pointing input", ERASE);
    browser.shows("#pointing .refused", "rows and its columns");
    browser.type_into("#pointing input", "6");
    let [x, y, w, h] = rect(&player.rest["rect"]);
    draw(browser, &player, [x + w / 24.0, y + h / 30.0, w, h - h / 15.0]);
    browser.first("#pointing .grid", "id");
    browser.click("#pointing .primary");
    let marked =
        rect(&page.state_where("it is marked", |state| state["mark"]["fit"] == "fits")["mark"]["rect"]);
    assert!(marked.iter().zip([x, y, w, h]).all(|(a, b)| (a - b).abs() < 4.0), "{marked:?}");

    for factor in [1.02, 0.8] {
        let [width, _] = resize(&mut player, factor);
        page.state_where("the new size is seen", |state| state["frame"]["size"][0].as_f64() == Some(width));
        assert_eq!(page.play(&mut player, 1)["mark"]["fit"], "fits");
    }
    browser.click("#choose-source");
    browser.click("[data-source='monitor:1']");
    page.state_where("the monitor is seen", |state| state["frame"]["size"][0] == 1920);
    assert_eq!(page.keeps_up_with(&player)["mark"], Value::Null);
    page.undo("monitor 1");
    page.state_where("the mark is back", |state| state["mark"]["fit"] == "fits");
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn a_stored_rect_that_no_longer_fits_is_drawn_and_named_and_one_that_is_obeyed_teaches_nothing() {
    let scratch = Scratch::new();
    let player = practice(&scratch, &[]);
    let [x, y, w, h] = rect(&player.rest["rect"]);
    scratch.write("home/config.yaml", format!("rect: [{}, {y}, {w}, {h}]\nsize: 6x6\n", x + w / 4.0));
    let page = Page::open(&player.desktop, &scratch, &SOURCE);
    page.keeps_up_with(&player);
    page.browser.shows("#misfit", "no longer where you marked it");
    page.browser.shows("#verdict #mark-caveat", "no longer where you marked it");
    page.browser.first("#marks .misfit", "id");
    page.browser.click("#remove-mark");
    page.browser.until("!document.querySelector('#misfit, .misfit')");
    drop(page);

    let misplaced = format!("{},{},{w},{h}", x + w / 12.0, y + h / 12.0);
    let page = Page::open(
        &player.desktop,
        &scratch,
        &[&SOURCE[..], &["--rect", &misplaced, "--size", "6x6"]].concat(),
    );
    page.browser.click("#learn");
    page.browser.shows("#toast", "misplaced");
    assert!(!scratch.path("home/templates").exists());
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn a_counters_mark_is_the_box_drawn_and_is_read_before_it_is_applied() {
    let scratch = Scratch::new();
    let mut player = practice(&scratch, &[]);
    let page @ Page { browser, .. } = &Page::open(&player.desktop, &scratch, &SOURCE);
    let [x, y, w, h] = rect(&page.keeps_up_with(&player)["view"]["counter"]);
    browser.click("[data-point=counter]");
    draw(browser, &player, [x - w, y + 9.0 * h, w, h]);
    browser.shows("#pointing .refused", "No number");
    browser.click("#pointing .primary");
    browser.press(key::ESCAPE);
    browser.until("pointing.hidden && document.activeElement.dataset.point == 'counter'");
    assert!(!scratch.path("home/config.yaml").exists());

    browser.click("[data-point=counter]");
    draw(browser, &player, [x, y, w, h]);
    browser.shows("#pointing .reads", "50 steps");
    let [width, _] = resize(&mut player, 0.8);
    browser.until(&format!("handles.viewBox.baseVal.width == {width}"));
    page.keeps_up_with(&player);
    browser.shows("#pointing .reads", "50 steps");
    browser.click("#pointing .primary");
    browser.shows("#last-change", "counter");
    let marked = rect(&page.play(&mut player, 1)["view"]["counter"]);
    assert!(marked.iter().zip([x, y, w, h]).all(|(a, b)| (a - 0.8 * b).abs() < 8.0), "{marked:?}");
}
