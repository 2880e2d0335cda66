//! A practice game followed on the page's Live tab.

use serde_json::Value;

use crate::browser::{Browser, key};
use crate::http::Site;
use crate::planted;
use crate::player::{PRACTICE_SOURCE, Player, squares};
use crate::sample::Sample;
use crate::support::{Running, Scratch};
use crate::x11::{Desktop, eventually};

pub const SOURCE: [&str; 2] = ["--source", PRACTICE_SOURCE];

/// An advisor that began with an empty home, and its page.
pub struct Page {
    pub browser: Browser,
    pub site: Site,
    _watch: Running,
}

impl Page {
    pub fn open(desktop: &Desktop, scratch: &Scratch, more: &[&str]) -> Page {
        let args = ["watch", "--page", "--json", "--adb", "missing/adb", "--width", "8"];
        let _watch = Running::start(&mut desktop.command(scratch, &[&args, more].concat()));
        let site = Site::of(&_watch);
        Page { browser: Browser::open(&site.url()), site, _watch }
    }

    #[track_caller]
    pub fn state_where(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        eventually(what, || Some(self.site.state()).filter(&holds))
    }

    /// Waits until the page shows a hint at the player's own steps and score.
    #[track_caller]
    pub fn keeps_up_with(&self, player: &Player) -> Value {
        let state = self.state_where("a hint for the game as it stands", |state| {
            state["status"] == "hint"
                && ["steps", "score"].iter().all(|key| state["game"][key] == player.rest[key])
        });
        let hinted = &state["hint"]["move"]["name"];
        self.browser.until(&format!("document.querySelector('#verdict .action')?.dataset.move == {hinted}"));
        state
    }

    pub fn play(&self, player: &mut Player, moves: usize) -> Value {
        for _ in 0..moves {
            player.play(self.keeps_up_with(player)["hint"]["move"]["name"].as_str().unwrap());
        }
        self.keeps_up_with(player)
    }

    /// Plays until the cycle is known.
    pub fn learn_the_cycle(&self, player: &mut Player) -> Value {
        (0..20).map(|_| self.play(player, 1)).find(|state| state["hint"]["exact"] == true).unwrap()
    }

    /// Undoes the newest change, which has these words, and waits until it is off the page.
    #[track_caller]
    pub fn undo(&self, words: &str) {
        self.browser.shows("#last-change", words);
        let left = self.site.state()["undo"].as_array().unwrap().len() - 1;
        self.browser.click("#undo-last");
        self.state_where("it is undone", |state| state["undo"].as_array().unwrap().len() == left);
        self.browser.until(&format!("document.querySelectorAll('#last-change, #undo li').length == {left}"));
    }
}

pub fn practice(scratch: &Scratch, more: &[&str]) -> Player {
    Player::start(scratch, &[&["--seed", "2", "--speed", "6"], more].concat())
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn the_source_the_mode_and_a_tile_are_changed_and_the_game_goes_on() {
    let scratch = Scratch::new();
    let mut player = practice(&scratch, &[]);
    let page @ Page { browser, .. } = &Page::open(&player.desktop, &scratch, &[]);
    let drops = page.learn_the_cycle(&mut player)["game"]["drops"].clone();
    browser.shows("#capture", "because");
    let assert_whole = |player: &Player| {
        let state = page.keeps_up_with(player);
        assert_eq!((&state["game"]["drops"], &state["hint"]["exact"]), (&drops, &true.into()));
    };

    browser.click("#choose-source");
    browser.click(&format!("[data-source='{PRACTICE_SOURCE}']"));
    browser.shows("#last-change", "as the source");
    assert_whole(&player);

    for mode in ["boss", "king"] {
        browser.click(&format!("#mode [value={mode}]"));
        let state = page.state_where("the mode changes", |state| state["mode"] == mode);
        assert!(state["game"]["score"].as_u64() > Some(0));
    }
    assert_whole(&player);

    // Out of view, two whites exchange their names.
    player.desktop.xdotool(&format!("windowminimize --sync {}", player.window));
    page.state_where("the game is out of view", |state| state["status"] == "source");
    browser.click("[data-tab=tiles]");
    browser.click("[data-tile=A1]");
    browser.click("#dialog [data-name=B1]");
    browser.click("#exchange");
    browser.shows("#last-change", "Exchanged");
    browser.click("[data-tab=live]");
    player.desktop.xdotool(&format!("windowactivate --sync {}", player.window));
    let state = page.keeps_up_with(&player);
    let exchanged = drops.to_string().replace("A1", "was").replace("B1", "A1").replace("was", "B1");
    assert_eq!(state["game"]["drops"].to_string(), exchanged);
    assert!(!state["notices"].to_string().contains("do not predict"));

    for words in ["Exchanged", "King of Clearing", "Boss battle", "as the source"] {
        page.undo(words);
    }
    assert_whole(&player);
    assert!(!scratch.path("home/config.yaml").exists());
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn after_moves_in_a_pause_the_score_is_an_estimate_and_it_and_the_steps_can_be_set() {
    let scratch = Scratch::new();
    let mut player = practice(&scratch, &[]);
    let page @ Page { browser, .. } = &Page::open(&player.desktop, &scratch, &SOURCE);
    page.play(&mut player, 1);
    browser.click("#pause");
    browser.first("#verdict.paused", "id");
    for col in 1..=3 {
        player.play(&format!("drag r6c{col}"));
    }
    browser.click("#pause");
    browser.shows("#total-score", "≈");
    browser.click("[data-tab=games]");
    browser.shows("#final-score", "≈");
    browser.click("[data-tab=live]");
    browser.click("#estimated button");
    browser.press(&format!("{}{}", player.rest["score"], key::ENTER));
    browser.until("!document.querySelector('#estimated')");
    page.play(&mut player, 1);

    let counter = player.rest["steps"].as_u64().unwrap();
    browser.enter("#steps", "20");
    browser.shows("#overruled", &format!("reads {counter}"));
    player.play("drag r6c1");
    let spent = counter - player.rest["steps"].as_u64().unwrap();
    browser.shows("#overruled", &format!("reads {}", counter - spent));
    browser.shows("#total-steps", &(20 - spent).to_string());
    page.undo("steps left to 20");
    page.keeps_up_with(&player);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn the_focus_and_the_place_stay_as_the_game_goes_on_at_400_pixels() {
    let scratch = Scratch::new();
    let mut player = practice(&scratch, &["--skin", "9"]);
    let page @ Page { browser, .. } = &Page::open(&player.desktop, &scratch, &SOURCE);
    browser.set_width(400);
    page.keeps_up_with(&player);
    browser.type_into("#read .cell[title=r1c1]", &[key::RIGHT, key::DOWN].concat());
    page.play(&mut player, 1);
    assert_eq!(browser.value("document.activeElement.title"), "r2c2");
    browser.press(key::ENTER);
    browser.shows("#dialog[open] h2", "r2c2");
    assert!(browser.fits());
    browser.click("#dialog > .buttons:last-child button:last-child");

    browser.value("document.querySelector('#advice summary').focus()");
    page.play(&mut player, 1);
    assert_eq!(browser.value("document.activeElement.dataset.key"), "fold-why");
    assert!(browser.fits());

    // A name is half typed while moves confirm the tiles around it.
    let mut state = page.site.state();
    browser.click("[data-tab=tiles]");
    browser.type_into("#family-A", "Ca");
    let (tiles, guesses) = (state["tiles"].clone(), browser.first("#tiles", "textContent"));
    while state["tiles"] == tiles {
        player.play(state["hint"]["move"]["name"].as_str().unwrap());
        state = page.state_where("the next hint", |it| {
            it["status"] == "hint" && it["game"]["score"] == player.rest["score"]
        });
    }
    eventually("the tiles are redrawn", || (browser.first("#tiles", "textContent") != guesses).then_some(()));
    browser.press(&format!("t{}", key::ENTER));
    browser.shows("#last-change", "“Cat”");
    assert!(browser.fits());
    assert_eq!(browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox and chromedriver"]
fn a_cover_is_shown_a_goal_is_the_reason_and_a_report_is_shown_before_it_is_saved() {
    let ([sample, _], scratch, desktop) = (Sample::pair(), Scratch::new(), Desktop::start());
    let mut picture = sample.picture();
    let game = desktop.open("game", &picture);
    scratch.write("home/config.yaml", "goal: {make: A4}\n");
    let page @ Page { browser, site, .. } = &Page::open(&desktop, &scratch, &["--source", "window:game"]);
    browser.shows("#why", "goal");
    browser.shows("#doubts", "Every cell");
    browser.shows("#capture", "the window \"game\"");

    let state = site.state();
    let [x, y, w, _] = [0, 1, 2, 3].map(|index| state["view"]["rect"][index].as_f64().unwrap());
    let (cell, hinted) = (w / 6.0, squares(state["hint"]["move"]["name"].as_str().unwrap())[0]);
    let corner = [x + (hinted.1 - 1) as f64 * cell, y + (hinted.0 - 1) as f64 * cell];
    let cover = image::RgbImage::from_pixel(cell as u32, cell as u32, image::Rgb([255, 0, 255]));
    image::imageops::replace(&mut picture, &cover, corner[0] as i64, corner[1] as i64);
    desktop.paint(game, &picture);
    browser.shows("#doubts", &format!("r{}c{}", hinted.0, hinted.1));
    let middle = "document.querySelector('#doubts canvas')?.getContext('2d').getImageData(44, 44, 1, 1).data";
    browser.until(&format!("{middle}[0] > 240 && {middle}[1] < 20"));

    planted::await_a_kept_board(&scratch);
    browser.click("#report");
    browser.until("document.querySelector('#report-boards img')?.naturalWidth > 0");
    browser.until("[...document.querySelectorAll('dialog img')].every((it) => it.naturalWidth > 0)");
    let shown = browser.all("dialog img", "src").len();
    browser.click("#report-save");
    let report = browser.take_download("zhaohe-report.zip");
    let files = planted::unzip(&report);
    assert_eq!(files.iter().filter(|(_, bytes)| image::guess_format(bytes).is_ok()).count(), shown);
    assert!(planted::found_in(&files).is_empty() && files.iter().any(|(name, _)| name == "advisor.json"));

    // The whole frame is the one that was shown, whatever the screen has come to.
    browser.click("#report");
    browser.click("#report-add");
    browser.until("document.querySelector('#report-whole img')?.naturalWidth > 0");
    desktop.paint(game, &sample.picture());
    browser.shows("#doubts", "Every cell");
    browser.click("#report-save");
    assert_eq!(
        planted::found_in(&planted::unzip(&browser.take_download("zhaohe-report.zip"))),
        ["whole-frame.png"]
    );
    scratch.write("report.zip", report);
    Running::start(&mut scratch.command(&["watch", "--json", "--source", "recording:report.zip"]))
        .hints_at(&sample);
    assert_eq!(page.browser.script_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn a_pasted_folder_is_taken_and_the_overlays_box_and_window_agree() {
    const WINDOW: &str = "zhaohe overlay";
    let ([sample, _], scratch, desktop) = (Sample::pair(), Scratch::new(), Desktop::start());
    scratch.write("my shots/a.png", std::fs::read(&sample.file).unwrap());
    let Page { browser, .. } = &Page::open(&desktop, &scratch, &[]);
    browser.click("#choose-source");
    browser.enter("#dialog input", &format!("\"{}\"", scratch.path("my shots").display()));
    browser.first("#verdict .action", "id");

    browser.click("#overlay");
    desktop.window(WINDOW);
    browser.until("overlay.checked");
    browser.click("#overlay");
    eventually("the window closes", || desktop.visible(WINDOW).is_none().then_some(()));
    browser.until("!overlay.checked");

    browser.click("#overlay");
    desktop.ask_to_close(desktop.window(WINDOW));
    eventually("the window closes", || desktop.visible(WINDOW).is_none().then_some(()));
    browser.until("!overlay.checked");
    browser.click("#overlay");
    desktop.window(WINDOW);
}

#[test]
#[ignore = "needs Xvfb, openbox and chromedriver"]
fn a_browser_that_lacks_what_the_page_needs_gets_a_plain_message() {
    let (scratch, desktop) = (Scratch::new(), Desktop::start());
    let Page { browser, .. } = &Page::open(&desktop, &scratch, &["--source", "window:game"]);
    browser.until("!document.querySelector('#old-browser')");
    browser.value("delete Array.prototype.toSpliced && !!document.head.appendChild(Object.assign(document.createElement('script'), {src: 'old-browser.js'}))");
    browser.shows("#old-browser", "too old");
}
