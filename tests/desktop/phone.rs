//! From a video of the first attempt to a plan on a phone, with no terminal.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value;

use crate::browser::Browser;
use crate::http::Site;
use crate::page_frame::open;
use crate::player::Player;
use crate::support::{Running, Scratch};
use crate::x11::eventually;

/// No merge of the first attempt makes a purple, so theirs are the families that stay in question.
const BOARD: &str = "steps: 12\ncycle: 12\ndrops: A1 B1 C1 D1 B1 A1 D1 C1 C1 A1 D1 B1\ngrid: |\n  \
                     C2 A2 B2 B1 D1 D1\n  B1 B1 C1 D1 A1 A1\n  A1 A1 D2 B2 C1 B1\n  \
                     B1 D2 D1 C1 B1 C1\n  A2 C1 C2 D2 A1 D1\n  A4 C2 A1 D1 A1 C4\n";

/// Plays the game as a beginner does, and makes a video that shows each board for two seconds.
fn film(scratch: &Scratch, player: &mut Player) {
    let plan = scratch.command(&["solve", "board.yaml", "--json", "--strategy", "greedy"]).output().unwrap();
    let plan: Value = serde_json::from_slice(&plan.stdout).unwrap();
    let moves = plan["moves"].as_array().unwrap().iter().map(|it| it.as_str());
    for (number, played) in [None].into_iter().chain(moves.take(10)).enumerate() {
        played.into_iter().for_each(|played| player.play(played));
        let picture = player.desktop.photograph(player.desktop.area(player.window));
        picture.save(scratch.path(&format!("{number}.png"))).unwrap();
    }
    let words = "-v error -framerate 1/2 -i %d.png -vf fps=10,pad=ceil(iw/2)*2:ceil(ih/2)*2 -g 10 -pix_fmt yuv420p 录屏.mp4";
    assert!(
        Command::new("ffmpeg")
            .args(words.split(' '))
            .current_dir(scratch.0.path())
            .status()
            .unwrap()
            .success()
    );
}

fn journey(lang: &str, words: fn([&'static str; 2]) -> &'static str) {
    let scratch = Scratch::new();
    scratch.write("board.yaml", BOARD);
    let mut player = Player::start(&scratch, &["board.yaml", "--speed", "6", "--skin", "3"]);
    let truth: Vec<String> = player.cells().concat().into_iter().map(str::to_owned).collect();
    film(&scratch, &mut player);
    player.act("key r");

    // Its PATH is an empty folder.
    let watch = Running::start(&mut scratch.command(&[
        "watch",
        "--page",
        "--json",
        "--source",
        "folder:shots",
        "--lang",
        lang,
    ]));
    let browser = Browser::open(&Site::of(&watch).url());
    browser.click("[data-tab=planner]");
    let video = scratch.path("录屏.mp4");
    browser.type_into("#file", video.to_str().unwrap());
    browser.until("document.querySelector('#reading')?.value > 0");
    browser.click("#cancel-reading");
    browser.first("#start-file", "id");
    assert_eq!(browser.value("document.querySelector('#planner-work').hidden"), true);
    browser.type_into("#file", video.to_str().unwrap());

    browser.shows("#planner-game", words(["The whole cycle is known", "整个掉落循环已确定"]));
    browser.first("#planner-questions .question", "id");
    assert_eq!(browser.all("#think-time option", "value"), ["1", "10"]);
    while let Some(kind) = browser.all("#planner-questions .question", "dataset.kind").first() {
        let shown = browser.all("#planner-board .cell", "dataset.name");
        let read: BTreeMap<&str, &str> =
            truth.iter().zip(&shown).map(|(truth, read)| (&**truth, &**read)).collect();
        let true_name = &truth[shown.iter().position(|it| it == kind).unwrap()];
        let family = &read[&*format!("{}1", &true_name[..1])][..1];
        let asked = browser.first("#planner-questions", "innerHTML");
        browser.click(&format!("[data-key=ask-{kind}-{family}]"));
        eventually("the answer is taken", || {
            (browser.first("#planner-questions", "innerHTML") != asked).then_some(())
        });
    }
    browser.first("#think-time [value='28800']", "value");
    browser.click("#think");
    browser.shows("#think", words(["Think on", "继续计算"]));
    let score = browser.first("#plan-score", "textContent").replace(',', "");
    browser.click("#phone-page");
    let page = scratch.write("plan.html", browser.take_download(&format!("zhaohe-plan-{score}.html")));
    assert_eq!(browser.script_errors(), [""; 0]);
    drop((browser, watch));

    let phone = Browser::open(&format!("file://{}", page.display()));
    phone.set_width(360);
    phone.shows("h1", words(["(exact)", "（精确）"]));
    const SHOWN: &str = "li:not([hidden])";
    while let [played] = &phone.all(&format!("{SHOWN}[data-move]"), "dataset.move")[..] {
        player.play(played);
        assert_eq!(phone.first(SHOWN, "dataset.score"), player.rest["score"].to_string());
        assert!(phone.fits());
        phone.click("#next");
        phone.reload();
    }
    assert_eq!((player.rest["steps"].to_string(), player.rest["score"].to_string()), ("0".to_owned(), score));
    assert_eq!(phone.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool, ffmpeg and chromedriver"]
fn a_video_becomes_a_page_that_leads_to_its_exact_score_in_english() {
    journey("en", |[english, _]| english);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool, ffmpeg and chromedriver"]
fn a_video_becomes_a_page_that_leads_to_its_exact_score_in_chinese() {
    journey("zh", |[_, chinese]| chinese);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_file_that_is_no_video_is_named_with_what_to_do() {
    let scratch = Scratch::new();
    let (_watch, _, browser) = open(&scratch);
    browser.click("[data-tab=planner]");
    browser.type_into("#file", scratch.write("<b>.mp4", "not a video").to_str().unwrap());
    browser.shows("#planner-failure", "<b>.mp4: This browser cannot play it");
}
