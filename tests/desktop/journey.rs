//! All that a player with no terminal does, from an empty home folder on.

use serde_json::Value;

use crate::browser::key;
use crate::live::{Page, practice};
use crate::player::Player;
use crate::support::Scratch;
use crate::x11::eventually;

const GAME: [&str; 4] = ["--steps", "9", "--effects", "shine,sparks,pointer"];

/// Follows the hints to the game's end, and gives them.
fn play_out(page: &Page, player: &mut Player) -> Vec<Value> {
    let mut hints = Vec::new();
    while player.rest["steps"] != 0 {
        let hint = page.keeps_up_with(player)["hint"].take();
        player.play(hint["move"]["name"].as_str().unwrap());
        hints.push(hint);
    }
    page.browser.first("#verdict.over", "id");
    assert_eq!(number(page, "#total-score"), player.rest["score"]);
    hints
}

fn number(page: &Page, selector: &str) -> u64 {
    page.browser.first(selector, "textContent").replace(',', "").parse().unwrap()
}

/// `words` picks the one of two phrases that is in `lang`.
fn journey(lang: &str, words: fn([&'static str; 2]) -> &'static str) {
    let scratch = Scratch::new();
    let mut player = practice(&scratch, &GAME);
    let page = Page::open(&player.desktop, &scratch, &["--lang", lang]);
    // A game that has only nine steps when it is first seen may have begun earlier, so the player says that it has not.
    page.keeps_up_with(&player);
    page.browser.click("#estimated button");
    page.browser.press(&format!("0{}", key::ENTER));
    page.browser.until("!document.querySelector('#estimated')");
    let before = page.learn_the_cycle(&mut player);

    page.browser.click("[data-tab=tiles]");
    page.browser.click("[data-tile=A1]");
    page.browser.click("#dialog [data-name=B1]");
    page.browser.click("#merge");
    page.browser.first("#last-change", "id");
    page.browser.click("#quit");
    page.browser.first("#stopped", "id");
    drop(page);

    let page @ Page { browser, .. } = &Page::open(&player.desktop, &scratch, &["--lang", lang]);
    page.undo(words(["Merged white A1 into white B1", "把白色 A1 合并到白色 B1"]));
    assert_eq!(page.keeps_up_with(&player)["game"], before["game"]);
    play_out(page, &mut player);

    // The same board again. A screenshot of it has something over one cell, which the player names.
    player.act("key r");
    let again = page.keeps_up_with(&player);
    let (first, hinted) = (&again["view"]["grid"], again["hint"]["projected"].as_u64().unwrap());
    let mut picture = player.desktop.photograph(player.desktop.area(player.window));
    let [x, y, w, _] = [0, 1, 2, 3].map(|index| player.rest["rect"][index].as_i64().unwrap());
    let cover = image::RgbImage::from_pixel(w as u32 / 6, w as u32 / 6, image::Rgb([255, 0, 255]));
    image::imageops::replace(&mut picture, &cover, x + w / 3, y + w / 3);
    picture.save(scratch.path("截图.png")).unwrap();
    browser.click("[data-tab=planner]");
    browser.type_into("#file", scratch.path("截图.png").to_str().unwrap());
    browser.click("#planner-board [data-name='??']");
    // In a single picture an effect may hide further cells. The dialog goes on from each to the next.
    let shown = || browser.all("#planner-board .grid button", "dataset.name");
    let truth: Vec<&str> = (0..36).map(|index| &first[index / 6][index % 6].as_str().unwrap()[..2]).collect();
    assert_eq!(shown()[2 * 6 + 2], "??");
    for (index, _) in shown().into_iter().enumerate().filter(|(_, name)| name == "??") {
        let (row, col) = (index / 6 + 1, index % 6 + 1);
        browser.until(&format!("document.querySelector('#dialog .look')?.src.endsWith('/r{row}c{col}')"));
        browser.click(&format!("#dialog [data-name={}]", truth[index]));
    }
    eventually("the board is the game's", || (shown() == truth).then_some(()));
    browser.shows("#planner-game", words(["The whole cycle is known", "整个掉落循环已确定"]));

    browser.click("#think-time [value='28800']");
    browser.click("#think");
    browser.shows("#planner-result", words(["Best so far", "目前最佳"]));
    // Until then the best is the plan that Live has in hand, which it need not be led through.
    eventually("the search finds better", || (number(page, "#plan-score") > hinted).then_some(()));
    browser.click("#think");
    browser.shows("#think", words(["Think on", "继续计算"]));
    browser.shows("#kept", words(["Kept", "已保存"]));
    let planned = number(page, "#plan-score");

    browser.click("[data-tab=live]");
    page.state_where("the plan is taken up", |state| state["hint"]["projected"] == planned);
    browser.shows("#why", words(["kept plan", "已保存方案"]));
    let hints = play_out(page, &mut player);
    assert!(hints.iter().all(|hint| hint["kept"] == true && hint["exact"] == true));
    assert_eq!(player.rest["score"], planned);

    browser.click("[data-tab=games]");
    browser.shows("#games-list h2", "2");
    browser.click("#games-list .boards button");
    let moves = hints.len();
    browser.shows(
        "#tally",
        &words(["Followed: N · Other moves: 0", "采纳 N 手 · 另走 0 手"]).replace('N', &moves.to_string()),
    );
    browser.press(key::RIGHT);
    browser.shows("#review .row b", words(["Move 2 of", "第 2 /"]));

    browser.click("[data-tab=live]");
    browser.click("#report");
    browser.click("#report-save");
    let report =
        zip::ZipArchive::new(std::io::Cursor::new(browser.take_download("zhaohe-report.zip"))).unwrap();
    assert!(report.file_names().any(|name| name.unwrap().starts_with("frames/")));
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn from_an_empty_home_to_a_plans_exact_score_in_english() {
    journey("en", |[english, _]| english);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn from_an_empty_home_to_a_plans_exact_score_in_chinese() {
    journey("zh", |[_, chinese]| chinese);
}
