//! Saying which family a kind is of, in Live and in the Planner.

use crate::browser::{Browser, key};
use crate::page_frame::open;
use crate::sample::Sample;
use crate::support::{Scratch, project};
use crate::x11::eventually;

const UNTAUGHT: &str = "fixtures/screens/monsters/01.png";

fn asked(browser: &Browser, card: &str) -> Vec<String> {
    browser.all(&format!("{card} .question"), "dataset.kind")
}

/// Waits until `board` is `before` with two names exchanged.
#[track_caller]
fn exchanges(browser: &Browser, board: &str, before: &[String], pair: [&str; 2]) {
    let renamed =
        |name: &String| pair.iter().position(|it| it == name).map_or(name.clone(), |at| pair[1 - at].into());
    let wanted: Vec<String> = before.iter().map(renamed).collect();
    eventually("the exchange", || {
        (browser.all(&format!("{board} .cell"), "dataset.name") == wanted).then_some(())
    });
}

#[test]
#[ignore = "needs chromedriver"]
fn a_live_question_is_answered_by_a_key_or_a_slow_click_and_undone() {
    let scratch = Scratch::new();
    scratch.write("shots/1.png", std::fs::read(project(UNTAUGHT)).unwrap());
    let (_watch, site, browser) = open(&scratch);
    browser.first("#verdict .action", "dataset.move");
    browser.shows("#questions .words", "Which white becomes this green?");
    browser.shows("#questions p", "likeliest guess");
    browser.until("[...questions.querySelectorAll('.tile')].every((it) => it.querySelector('img:not(.kin)')?.naturalWidth)");
    assert_eq!(asked(&browser, "#questions"), ["A2", "B2", "C2"]);
    assert!(browser.fits());
    let before = browser.all("#read .cell", "dataset.name");
    let change_language = |lang: &str| {
        browser.value(&format!("import('./dom.js').then(({{mend}}) => mend({{lang: '{lang}'}}))"));
        browser.until(&format!("document.documentElement.lang.startsWith('{lang}')"));
    };

    // Another language redraws the card, as a poll with news does.
    browser.value("questions.querySelector('[data-key=ask-A2-A]').focus()");
    browser.press(key::TAB);
    change_language("zh");
    browser.shows("#questions .words", "哪个白色棋子会合成这个绿色棋子？");
    browser.shows("#questions p", "家族");
    browser.press(key::ENTER);
    exchanges(&browser, "#read", &before, ["A2", "B2"]);
    eventually("it is answered", || (!asked(&browser, "#questions").contains(&"B2".into())).then_some(()));
    browser.press(key::TAB);
    assert_eq!(browser.value("questions.querySelector('button') === document.activeElement"), true);
    browser.click("#undo-last");
    eventually("it is asked again", || (asked(&browser, "#questions") == ["A2", "B2", "C2"]).then_some(()));
    assert_eq!(browser.all("#read .cell", "dataset.name"), before);

    browser.hold("#questions [data-key=ask-A2-C]");
    change_language("en");
    browser.let_go();
    exchanges(&browser, "#read", &before, ["A2", "C2"]);
    assert_eq!(site.state()["undo"][0]["words"]["en"].as_str().map(|it| it.contains("family")), Some(true));
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn the_planner_keeps_a_plan_only_once_its_questions_are_answered() {
    const CARD: &str = "#planner-questions";
    let scratch = Scratch::new();
    // The board in view gives the letters their pictures.
    scratch.write("shots/1.png", std::fs::read(&Sample::pair()[0].file).unwrap());
    let (_watch, _, browser) = open(&scratch);
    let board = "steps: 1\ncycle: 3\ndrops: A1 B2 C1\nunsure: A2 B2 A3\ngrid: |\n A1 A1 B1 A2\n B1 C1 A1 B2\n C1 B1 C2 A3\n";
    browser.click("[data-tab=planner]");
    browser.type_into("#file", scratch.write("board.yaml", board).to_str().unwrap());
    browser.shows(CARD, "not exact and cannot be kept");
    assert_eq!(asked(&browser, CARD), ["A2", "B2", "A3"]);
    assert_eq!(browser.all("[data-kind=A2] button .tile", "dataset.token"), ["A1", "B1"]);
    browser.shows("[data-kind=A3]", "Which white becomes this blue?");
    browser.click("#think");
    browser.shows("#shortcoming", "answer the questions");
    browser.until(
        "!document.querySelector('#keep') && document.querySelector('#plan-score').textContent.includes('≈')",
    );
    assert!(browser.fits());

    let before = browser.all("#planner-board .cell", "dataset.name");
    let pictures = browser.all("#planner-board .cell img", "src");
    browser.click("[data-key=ask-A2-B]");
    exchanges(&browser, "#planner-board", &before, ["A2", "B2"]);
    assert_eq!(browser.all("#planner-board .cell img", "src"), pictures);
    assert_eq!(browser.all("#plan-drops .tile", "dataset.token"), ["A1", "A2", "C1"]);
    assert_eq!(asked(&browser, CARD), ["A3"]);
    browser.shows("[data-kind=A3]", "Which green becomes this blue?");
    browser.click("#planner-undo");
    browser.shows("[data-kind=B2]", "Which white");
    assert_eq!(browser.all("#planner-board .cell", "dataset.name"), before);

    browser.click("#language");
    browser.shows(CARD, "只要还有家族是推测的");
    browser.click("[data-key=ask-A2-A]");
    browser.shows("[data-kind=A3]", "哪个绿色棋子会合成这个蓝色棋子？");
    browser.click("[data-key=ask-A3-C]");
    browser.until("!document.querySelector('#planner-questions .question')");
    browser.click("#think");
    browser.shows("#kept", "已保存");
    assert!(!scratch.path("home/templates").exists());
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_screenshot_and_the_live_board_bring_their_questions_and_keep_their_pictures() {
    let scratch = Scratch::new();
    let (_watch, site, browser) = open(&scratch);
    browser.click("[data-tab=planner]");
    let answer = || {
        browser.first("#planner-questions [data-key=ask-A2-B]", "title");
        let before = browser.all("#planner-board .cell", "dataset.name");
        let pictures = browser.all("#planner-board .cell img", "src");
        browser.click("#planner-questions [data-key=ask-A2-B]");
        exchanges(&browser, "#planner-board", &before, ["A2", "B2"]);
        assert_eq!(browser.all("#planner-board .cell img", "src"), pictures);
        browser.until(
            "[...document.querySelectorAll('#planner-board .cell img')].every((it) => it.naturalWidth)",
        );
    };
    browser.type_into("#file", project(UNTAUGHT).to_str().unwrap());
    answer();

    scratch.write("shots/1.png", std::fs::read(project(UNTAUGHT)).unwrap());
    let live = eventually("a hint", || Some(site.state()).filter(|it| it["status"] == "hint"));
    browser.click("#start-live:enabled");
    browser.until("!document.querySelector('#planner .screenshot')");
    answer();
    assert_eq!(site.state()["tiles"], live["tiles"]);
    assert_eq!(browser.script_errors(), [""; 0]);
}
