//! Naming and correcting tiles on the page, and undoing that.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::browser::Browser;
use crate::live::{Page, SOURCE, practice};
use crate::page_frame::open;
use crate::player::squares;
use crate::sample::Sample;
use crate::support::Scratch;
use crate::x11::eventually;

/// The files that tiles are read and named by.
fn tile_files(scratch: &Scratch) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths =
        std::fs::read_dir(scratch.path("home/templates")).into_iter().flatten().map(|it| it.unwrap().path());
    let is_used = |path: &PathBuf| path.extension().is_some_and(|it| it == "png" || it == "txt");
    paths.filter(is_used).map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

/// What a double click does after its first click.
fn click_again(browser: &Browser, selector: &str) {
    browser.first(selector, "id");
    let event = "new MouseEvent('click', {detail: 2, bubbles: true, cancelable: true})";
    browser.value(&format!("document.querySelector({selector:?}).dispatchEvent({event})"));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn a_name_and_a_wrong_merge_are_undone_after_a_restart() {
    let scratch = Scratch::new();
    let mut player = practice(&scratch, &["--skin", "9"]);
    let page = Page::open(&player.desktop, &scratch, &SOURCE);
    let drops = page.learn_the_cycle(&mut player)["game"]["drops"].clone();
    let browser = &page.browser;
    browser.until("[...document.querySelectorAll('#read .cell, #drops .cell, #verdict .tile')].every((it) => it.querySelector('img')?.naturalWidth)");

    browser.click("[data-tab=tiles]");
    let unnamed = tile_files(&scratch);
    let family = page.site.state()["hint"]["move"]["tiles"][0].as_str().unwrap()[..1].to_owned();
    browser.enter(&format!("#family-{family}"), "<i>猫咪");
    browser.click("[data-tab=live]");
    browser.shows("#verdict .action", "<i>猫咪");
    let named = tile_files(&scratch);

    browser.click("[data-tab=tiles]");
    browser.click("[data-tile=A1]");
    click_again(browser, "#dialog [data-name=XX]");
    browser.click("#dialog [data-name=B1]");
    browser.click("#merge");
    browser.until("document.querySelectorAll('[data-tile=B1]').length > 1 && !dialog.open");
    click_again(browser, "[data-tile=C1]");
    click_again(browser, "#undo-last");
    click_again(browser, "#quit");
    assert_eq!(browser.value("dialog.open"), false);
    assert_eq!(page.site.state()["undo"].as_array().unwrap().len(), 2);
    drop(page);

    let page = Page::open(&player.desktop, &scratch, &[&SOURCE[..], &["--lang", "zh"]].concat());
    page.state_where("the board is judged", |state| state["status"] != "busy");
    page.undo("合并到");
    assert!(tile_files(&scratch) == named);
    assert_eq!(page.keeps_up_with(&player)["game"]["drops"], drops);
    page.undo("猫咪");
    assert!(tile_files(&scratch) == unnamed);
    page.play(&mut player, 1);
    assert_eq!(page.browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn a_dialog_acts_on_the_picture_that_was_clicked_and_a_refusal_changes_nothing() {
    let scratch = Scratch::new();
    let mut player = practice(&scratch, &["--skin", "9"]);
    let page @ Page { browser, .. } = &Page::open(&player.desktop, &scratch, &SOURCE);
    let guessed = page.keeps_up_with(&player)["tiles"].clone();
    let (row, col) = squares(&player.any_swap())[0];
    let clicked = player.cells()[row as usize - 1][col as usize - 1].to_owned();
    browser.click(&format!("#read .cell[title=r{row}c{col}]"));
    browser.until("document.querySelector('#dialog .clicked img')?.naturalWidth");

    browser.enter("#dialog input", "B7");
    browser.shows("#toast", "such as B3");
    // As from a second tab, which still shows a tile that has gone.
    browser.value("import('./dom.js').then(({mend}) => mend({tile: {from: 'Z5', to: 'A1', join: true}}))");
    browser.shows("#toast", "not among the templates");
    assert_eq!((page.site.state()["tiles"].clone(), tile_files(&scratch).len()), (guessed, 0));

    player.play(&player.any_swap());
    page.state_where("the move is seen", |it| {
        it["status"] == "hint" && it["game"]["steps"] == player.rest["steps"]
    });
    assert_ne!(player.cells()[row as usize - 1][col as usize - 1], clicked);
    browser.enter("#dialog input", "q3+5");
    browser.shows("#toast", "only Q3");
    let wanted: Vec<bool> = player.cells().concat().iter().map(|name| *name == clicked).collect();
    eventually("the clicked tile has the name", || {
        browser
            .all("#read .cell", "dataset.name")
            .iter()
            .map(|name| name == "Q3")
            .eq(wanted.clone())
            .then_some(())
    });
}

#[test]
#[ignore = "needs chromedriver"]
fn a_wrong_merge_is_split_by_naming_one_picture() {
    let scratch = Scratch::new();
    scratch.write("shots/1.png", std::fs::read(&Sample::pair()[0].file).unwrap());
    let (_watch, _, browser) = open(&scratch);
    browser.first("#verdict .action", "dataset.move");
    browser.click("[data-tab=tiles]");
    let counts = |wanted: [usize; 3]| {
        let count = |name| browser.all(&format!("[data-tile={name}]"), "id").len();
        eventually("the pictures move", || (["A5", "B5", "C5"].map(count) == wanted).then_some(()));
    };
    let choose = |file: &str, name: &str| {
        browser.click(&format!("[data-key='tile-{file}']"));
        browser.click(&format!("#dialog [data-name={name}]"));
    };
    choose("A5.png", "B5");
    browser.click("#merge");
    counts([0, 2, 1]);
    let merged = std::fs::read(scratch.path("home/templates/B5-2.png")).unwrap();

    choose("B5-2.png", "C5");
    browser.shows("#merge", "all these pictures");
    browser.shows("#move-one", "only this picture");
    assert!(browser.fits());
    browser.click("#move-one");
    counts([0, 1, 2]);

    browser.click("#language");
    browser.shows("#tiles", "起个名字");
    choose("C5-2.png", "B5");
    browser.shows("#move-one", "只移动这一张");
    browser.shows("#exchange", "全部图片");
    browser.click("#exchange");
    counts([0, 2, 1]);
    choose("B5-2.png", "A5");
    counts([1, 1, 1]);
    assert!(std::fs::read(scratch.path("home/templates/A5.png")).unwrap() == merged);
    assert_eq!(browser.script_errors(), [""; 0]);
}
