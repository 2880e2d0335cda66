//! The page's routes.

use std::fs;

use serde_json::{Value, json};

use crate::http::{Site, request};
use crate::record::{answers, assert_same_keys, recorded, upgraded};
use crate::support::{Running, Scratch};

const FILES: &str = "index.html style.css icon.svg main.js dom.js words.js board.js advice.js live.js \
                     pointing.js sources.js naming.js tiles.js upload.js games.js";

/// An advisor that has given a hint for `start.png`.
fn serve(scratch: &Scratch) -> (Running, Site) {
    let args = ["watch", "--page", "--json", "--width", "4", "--rules", "king", "--source", "folder:shots"];
    let watch = Running::start(&mut scratch.command(&args));
    let site = Site::of(&watch);
    watch.next_event("hint");
    (watch, site)
}

#[track_caller]
fn fetch(site: &Site, method: &str, route: &str, body: &[u8]) -> Vec<u8> {
    let answer = request(site.port, &format!("{method} /{}/{route}", site.token), &[], body);
    assert_eq!(answer.status, 200, "{route}: {}", String::from_utf8_lossy(&answer.body));
    answer.body
}

#[test]
fn every_route_answers_with_its_keys() {
    let scratch = upgraded();
    let (mut watch, site) = serve(&scratch);
    let get = |route: &str| fetch(&site, "GET", route, &[]);
    assert_eq!(get(""), get("index.html"));
    for file in FILES.split(' ') {
        assert!(!get(file).is_empty(), "{file}");
    }
    for (route, released) in answers("page") {
        let body = match route.as_str() {
            "api/screenshot" => fetch(&site, "POST", &route, &fs::read(recorded("start.png")).unwrap()),
            _ => get(&route),
        };
        assert_same_keys(&route, &released, &serde_json::from_slice(&body).unwrap());
    }
    for journal in answers("journals").keys() {
        let game: Vec<Value> =
            serde_json::from_slice(&get(&format!("api/games/{}", journal.trim_end_matches(".jsonl"))))
                .unwrap();
        assert_eq!(game.len(), 6, "{journal}");
    }
    let width = |route: &str| image::load_from_memory(&get(route)).unwrap().width();
    assert_eq!(width("api/frame"), 900);
    assert_eq!(width(&format!("api/tiles/{}", site.state()["tiles"][0]["id"].as_str().unwrap())), 96);

    fetch(&site, "POST", "api/quit", &[]);
    assert!(watch.child.wait().unwrap().success());
}

#[test]
fn every_change_that_the_page_asks_for_is_taken() {
    let scratch = upgraded();
    let (_watch, site) = serve(&scratch);
    let send = |change: &Value| {
        request(site.port, &format!("POST /{}/api/mend", site.token), &[], change.to_string().as_bytes())
    };
    // With every cell read there may be nothing to learn, which is no fault of the request's.
    assert!([200, 422].contains(&send(&json!({"learn": null})).status));
    for change in [
        json!({"steps": "5"}),
        json!({"cell": {"square": "r3c5", "name": "XX"}}),
        json!({"tile": {"from": "A3", "to": "B3", "join": false}}),
        json!({"tile": {"from": "C3", "to": "E3", "join": true}}),
        json!({"forget": "D3.png"}),
        json!({"counter": [690, 40, 90, 35]}),
        json!({"preview": null}),
        json!({"board": [[128, 35, 372, 372], "6x6"]}),
        json!({"board": null}),
        json!({"mode": "boss"}),
        json!({"lang": "en"}),
        json!({"overlay": false}),
        json!({"pause": true}),
        json!({"source": "folder:elsewhere"}),
    ] {
        let answer = send(&change);
        assert_eq!(answer.status, 200, "{change}: {}", String::from_utf8_lossy(&answer.body));
    }
    let state = site.state();
    assert_eq!([&state["status"], &state["mode"], &state["lang"]], ["paused", "boss", "en"]);
    assert_same_keys(
        "a refusal",
        &json!({"error": {"en": "", "zh": ""}}),
        &send(&json!({"mode": "chess"})).json(),
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_device_is_listed_with_its_keys_and_has_a_thumbnail() {
    let scratch = upgraded();
    scratch.write("bin/devices", "R58M12ABCDE\tdevice model:SM_G973F\n");
    scratch.write("bin/png", fs::read(recorded("start.png")).unwrap());
    std::os::unix::fs::symlink(crate::support::project("tests/support/adb.sh"), scratch.path("bin/adb"))
        .unwrap();
    let with_stand_in = |args: &[&str]| {
        let mut command = scratch.command(args);
        // The script needs the system's tools, and --adb keeps any real adb out of it.
        command.env("PATH", "/usr/bin:/bin").args(["--json", "--source", "folder:shots", "--adb"]);
        command.arg(scratch.path("bin/adb"));
        command
    };
    let doctor = crate::run::Ran::of(&mut with_stand_in(&["doctor"])).json();
    assert_same_keys("doctor", &json!({"devices": [{"serial": "", "state": "", "model": ""}]}), &doctor);

    let watch = Running::start(&mut with_stand_in(&["watch", "--page", "--time-ms", "20"]));
    let site = Site::of(&watch);
    let sources: Value = serde_json::from_slice(&fetch(&site, "GET", "api/sources", &[])).unwrap();
    assert_same_keys("api/sources", &json!([{"spec": "", "label": ""}]), &sources);
    assert_eq!(sources[0]["spec"], "adb:R58M12ABCDE");
    assert!(image::load_from_memory(&fetch(&site, "GET", "api/sources/0", &[])).is_ok());
}
