//! The companion page, used in a browser.

use image::{Rgb, RgbImage};

use crate::browser::Browser;
use crate::http::Site;
use crate::player::{PRACTICE_SOURCE, Player, squares};
use crate::support::{Running, Scratch};
use crate::x11::{Desktop, eventually};

const MOVE: &str = "#verdict .action";
/// As WebDriver types it.
const ARROW_DOWN: &str = "\u{e015}";

/// An advisor with no config and no templates, and its page.
fn open(desktop: &Desktop, scratch: &Scratch, more: &[&str]) -> (Running, Site, Browser) {
    let args = ["watch", "--page", "--json", "--adb", "missing/adb", "--width", "20"];
    let watch = Running::start(desktop.command(scratch, &args).args(more));
    let site = Site::of(&watch);
    let browser = Browser::open(&site.url());
    (watch, site, browser)
}

fn board_as_read(browser: &Browser) -> Vec<String> {
    browser.all("#read .cell", "dataset.name")
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn a_new_player_gets_a_hint_in_two_clicks_corrects_a_tile_and_reviews_the_game() {
    let scratch = Scratch::new();
    let mut player = Player::start(&scratch, &["--seed", "2", "--skin", "9", "--steps", "3", "--speed", "4"]);
    // Under a title that is not looked for, so that the player has to choose it.
    player.desktop.xdotool(&format!("set_window --name 我的游戏 {}", player.window));
    let (mut watch, site, browser) = open(&player.desktop, &scratch, &["--steps", "3"]);
    browser.click("#verdict .primary");
    browser.click("[data-source='window:我的游戏']");
    browser.first(MOVE, "dataset.move");

    // The names are the advisor's own, so only the pattern and the tiers can agree.
    let (read, truth) = (board_as_read(&browser), player.cells().concat());
    for (name, tile) in read.iter().zip(&truth) {
        assert_eq!(name[1..], tile[1..]);
        assert!(read.iter().zip(&truth).all(|(other, its_tile)| (other == name) == (its_tile == tile)));
    }
    assert_eq!(read.len(), truth.len());

    // A hinted tile turns out to be a stone: all like it become stones, and the hint goes elsewhere.
    let hinted = browser.first(MOVE, "dataset.move");
    let index = |(row, col): (i64, i64)| (6 * (row - 1) + col - 1) as usize;
    let (square, name) = (squares(&hinted)[0], &read[index(squares(&hinted)[0])]);
    let correct = |to: &str| {
        browser.click(&format!("#read .cell[title=r{}c{}]", square.0, square.1));
        browser.click(&format!("#dialog .cell[data-name='{to}']"));
        let wanted: Vec<&str> = read.iter().map(|old| if old == name { to } else { old }).collect();
        eventually("the board follows", || (board_as_read(&browser) == wanted).then_some(()));
        browser.first(MOVE, "dataset.move")
    };
    assert!(squares(&correct("XX")).into_iter().all(|square| read[index(square)] != *name));
    assert!(scratch.path("home/templates/XX.png").exists());
    assert_eq!(correct(name), hinted);

    while player.rest["steps"] != 0 {
        let at = |state: &serde_json::Value| {
            ["steps", "score"].iter().all(|key| state["game"][key] == player.rest[key])
        };
        let hint = eventually("the next hint", || {
            Some(site.state()).filter(|state| at(state) && state["status"] == "hint")
        });
        player.play(hint["hint"]["move"]["name"].as_str().unwrap());
    }
    browser.first("#verdict.over", "textContent");
    assert_eq!(
        browser.first("#total-score", "textContent").replace(',', ""),
        player.rest["score"].to_string()
    );
    browser.click("[data-tab=games]");
    browser.click("#next");
    assert!(browser.first("#games .row b", "textContent").contains('2'));

    assert_eq!(browser.script_errors(), [""; 0]);
    browser.click("#quit");
    browser.first("#stopped", "textContent");
    assert!(eventually("it quits", || watch.child.try_wait().unwrap()).success());
}

#[test]
#[ignore = "needs Xvfb, openbox and chromedriver"]
fn markup_in_a_window_title_stays_text() {
    const TITLE: &str = "<img id=planted src=x><b>\"粗\"</b>";
    let (scratch, desktop) = (Scratch::new(), Desktop::start());
    desktop.open(TITLE, &RgbImage::from_pixel(400, 300, Rgb([120; 3])));
    let (_watch, _, browser) = open(&desktop, &scratch, &[]);
    browser.click("#choose-source");
    assert!(browser.first("[data-source^='window:<']", "textContent").ends_with(TITLE));
    assert_eq!(browser.all("#planted", "id"), [""; 0]);
    browser.click("[data-source^='window:<']");
    eventually("it is taken", || {
        browser.first("#choose-source", "textContent").contains(TITLE).then_some(())
    });
    assert_eq!(browser.all("#planted", "id"), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and chromedriver"]
fn a_board_is_marked_by_dragging_its_corners() {
    let scratch = Scratch::new();
    let player = Player::start(&scratch, &["--seed", "3"]);
    let (_watch, _, browser) = open(&player.desktop, &scratch, &["--source", PRACTICE_SOURCE]);
    browser.first(MOVE, "dataset.move");
    browser.click("[data-point=board]");

    // Around all but the first row and column, well away from the grips' first corner.
    let [_, _, width, height] = player.desktop.area(player.window).map(f64::from);
    let scale = browser.value("frame.clientWidth").as_f64().unwrap() / width;
    let [x, y, w, h] = [0, 1, 2, 3].map(|index| player.rest["rect"][index].as_f64().unwrap());
    let shown = |cells: f64| {
        [x + cells * w / 6.0 - width / 2.0, y + cells * h / 6.0 - height / 2.0]
            .map(|at| (at * scale).round() as i64)
    };
    browser.drag("#handles", shown(0.0), shown(1.0));
    for side in 1..=2 {
        browser.type_into(&format!("#pointing label:nth-of-type({side}) input"), ARROW_DOWN);
    }
    browser.click("#pointing .primary");
    let wanted: Vec<&str> = player.cells()[1..].iter().flat_map(|row| row[1..].to_vec()).collect();
    eventually("the marked board is read", || (board_as_read(&browser) == wanted).then_some(()));
    assert!(std::fs::read_to_string(scratch.path("home/config.yaml")).unwrap().contains("\nsize: 5x5"));
}
