//! The page's frame, when its advisor goes away.

use crate::browser::Browser;
use crate::http::{Site, request};
use crate::support::{Running, Scratch};

const WATCH: [&str; 7] = ["watch", "--page", "--json", "--width", "20", "--source", "folder:shots"];

/// An advisor that watches the folder `shots`, and its page at 400 pixels.
pub fn open(scratch: &Scratch) -> (Running, Site, Browser) {
    let watch = Running::start(&mut scratch.command(&WATCH));
    let site = Site::of(&watch);
    let browser = Browser::open(&site.url());
    browser.set_width(400);
    (watch, site, browser)
}

#[test]
#[ignore = "needs chromedriver"]
fn a_tab_left_open_tells_of_a_restart_and_its_address_gets_a_page_but_no_access() {
    let scratch = Scratch::new();
    let (watch, old, browser) = open(&scratch);
    browser.shows("#pause", "Pause");
    drop(watch);
    browser.shows("#unreachable", "double-click");

    let watch = Running::start(&mut scratch.command(&WATCH));
    let new = Site::of(&watch);
    assert_eq!(new.port, old.port);
    browser.shows("#restarted", "zhaohe was restarted");

    browser.reload();
    browser.shows("h1", "这个地址已经失效");
    browser.shows("body", "double-click zhaohe once more");
    assert!(browser.fits() && !browser.first("html", "outerHTML").contains(&new.token));
    for route in ["", "api/state", "api/planner"] {
        let answer =
            request(old.port, &format!("GET /{}/{route}", old.token), &[("Accept", "text/html")], &[]);
        assert_eq!(answer.status, 403, "{route}");
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn a_reload_comes_back_to_its_tab_and_a_held_button_is_not_redrawn() {
    let scratch = Scratch::new();
    let (_watch, _, browser) = open(&scratch);
    browser.click("[data-tab=planner]");
    browser.reload();
    browser.click("#start-empty");
    browser.click("#dialog .primary");

    // Leaving the box changes the game, and so the card that the button is in.
    browser.type_into("#plan-steps", "7");
    browser.hold("[data-key=drop-0]");
    browser.value("performance.clearResourceTimings()");
    browser.until(
        "performance.getEntriesByType('resource').filter((it) => it.name.endsWith('api/state')).length > 3",
    );
    browser.let_go();
    browser.shows("#dialog[open]", "What is drop 1?");
    browser.shows("#planner-undo", "the steps");
    assert_eq!(browser.script_errors(), [""; 0]);
}
