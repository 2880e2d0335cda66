//! Headless Chromium, driven through chromedriver.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::http::request;
use crate::x11::{Service, eventually};

/// The key under which WebDriver gives an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// As WebDriver types them.
pub mod key {
    pub const TAB: &str = "\u{e004}";
    pub const ENTER: &str = "\u{e007}";
    pub const ESCAPE: &str = "\u{e00c}";
    pub const RIGHT: &str = "\u{e014}";
    pub const DOWN: &str = "\u{e015}";
}

pub struct Browser {
    port: u16,
    session: String,
    _driver: Service,
    /// Downloads go there too.
    profile: tempfile::TempDir,
}

impl Browser {
    /// Opens `url` in a window as narrow as one beside an emulator.
    pub fn open(url: &str) -> Browser {
        let mut driver = Service::start(Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()));
        let said = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines();
        let port_in =
            |line: String| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok();
        let port = said.map_while(Result::ok).find_map(port_in).expect("chromedriver tells its port");

        let profile = tempfile::tempdir().unwrap();
        let own_profile = format!("--user-data-dir={}", profile.path().display());
        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--window-size=520,1400",
            &own_profile,
        ];
        // Chromium does not start as root with its sandbox on.
        if profile.path().metadata().unwrap().uid() == 0 {
            args.push("--no-sandbox");
        }
        let wanted = json!({"capabilities": {"alwaysMatch": {
            "goog:chromeOptions": {"args": args, "prefs": {"download.default_directory": profile.path()}},
            "goog:loggingPrefs": {"browser": "SEVERE"},
        }}});
        let started = request(port, "POST /session", &[], wanted.to_string().as_bytes()).json();
        let session =
            started["value"]["sessionId"].as_str().unwrap_or_else(|| panic!("{started}")).to_owned();
        let browser = Browser { port, session, _driver: driver, profile };
        browser.post("url", json!({"url": url})).unwrap();
        browser
    }

    fn post(&self, route: &str, body: Value) -> Result<Value, Value> {
        let line = format!("POST /session/{}/{route}", self.session);
        let answer = request(self.port, &line, &[], body.to_string().as_bytes());
        let value = answer.json()["value"].take();
        if answer.status == 200 { Ok(value) } else { Err(value) }
    }

    fn element(&self, selector: &str) -> Option<Value> {
        self.post("element", json!({"using": "css selector", "value": selector})).ok()
    }

    /// Waits until `selector` can be acted on, since the page may redraw it at any moment.
    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Value) {
        eventually(&format!("{action} on {selector}"), || {
            let route = format!("element/{}/{action}", self.element(selector)?[ELEMENT].as_str()?);
            self.post(&route, body.clone()).ok()
        });
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    #[track_caller]
    pub fn type_into(&self, selector: &str, text: &str) {
        self.act(selector, "value", json!({"text": text}));
    }

    /// Replaces what a box holds, and presses Enter.
    #[track_caller]
    pub fn enter(&self, selector: &str, text: &str) {
        const SELECT_ALL: &str = "\u{e009}a\u{e000}";
        self.type_into(selector, &format!("{SELECT_ALL}{text}{}", key::ENTER));
    }

    /// Presses each of `keys` wherever the focus is.
    pub fn press(&self, keys: &str) {
        let stroke = |key: char| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let strokes: Vec<Value> = keys.chars().flat_map(stroke).collect();
        self.post("actions", json!({"actions": [{"type": "key", "id": "keys", "actions": strokes}]}))
            .unwrap();
    }

    /// Waits until the JavaScript `condition` holds.
    #[track_caller]
    pub fn until(&self, condition: &str) {
        eventually(condition, || (self.value(&format!("Boolean({condition})")) == true).then_some(()));
    }

    /// Waits until the first that `selector` finds has `words` in its text.
    #[track_caller]
    pub fn shows(&self, selector: &str, words: &str) {
        self.until(&format!("document.querySelector({selector:?})?.textContent.includes({words:?})"));
    }

    pub fn reload(&self) {
        self.post("refresh", json!({})).unwrap();
    }

    /// Makes the page this wide, which a window cannot be below 500.
    pub fn set_width(&self, width: u32) {
        let params = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        self.post("goog/cdp/execute", json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": params}))
            .unwrap();
    }

    /// Whether nothing reaches past the page's right edge.
    pub fn fits(&self) -> bool {
        self.value("document.documentElement.scrollWidth <= document.documentElement.clientWidth") == true
    }

    /// Presses the mouse's button on `selector`, until [`Browser::let_go`].
    pub fn hold(&self, selector: &str) {
        self.value(&format!("document.querySelector({selector:?}).scrollIntoView({{block: 'center'}})"));
        let go = json!({"type": "pointerMove", "origin": self.element(selector).unwrap(), "x": 0, "y": 0});
        self.point(&[go, json!({"type": "pointerDown", "button": 0})]);
    }

    /// Clicks so fast that the browser counts a double click, and more.
    pub fn click_fast(&self, selector: &str, times: usize) {
        self.hold(selector);
        let [down, up] = ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0}));
        self.point(&[up, down].into_iter().cycle().take(2 * times - 1).collect::<Vec<_>>());
    }

    pub fn let_go(&self) {
        self.point(&[json!({"type": "pointerUp", "button": 0})]);
    }

    fn point(&self, steps: &[Value]) {
        self.post("actions", json!({"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]}))
            .unwrap();
    }

    /// Drags the mouse between two points, each in pixels from the middle of `selector`.
    pub fn drag(&self, selector: &str, from: [i64; 2], to: [i64; 2]) {
        let origin = self.element(selector).unwrap();
        let go = |[x, y]: [i64; 2]| json!({"type": "pointerMove", "origin": origin, "x": x, "y": y});
        let steps = [
            go(from),
            json!({"type": "pointerDown", "button": 0}),
            go(to),
            json!({"type": "pointerUp", "button": 0}),
        ];
        self.point(&steps);
    }

    /// The value of a JavaScript expression.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        self.post("execute/sync", json!({"script": format!("return {expression}"), "args": []})).unwrap()
    }

    /// A property, such as `dataset.name`, of each element that `selector` finds.
    pub fn all(&self, selector: &str, property: &str) -> Vec<String> {
        let found =
            self.value(&format!("[...document.querySelectorAll({selector:?})].map((it) => it.{property})"));
        serde_json::from_value(found).unwrap()
    }

    /// Waits for `selector`, and gives that property of it.
    #[track_caller]
    pub fn first(&self, selector: &str, property: &str) -> String {
        eventually(selector, || self.all(selector, property).into_iter().next())
    }

    /// Waits for a download, and removes it so that the next one gets its name.
    #[track_caller]
    pub fn take_download(&self, name: &str) -> Vec<u8> {
        let path = self.profile.path().join(name);
        let bytes = eventually(name, || std::fs::read(&path).ok().filter(|bytes| !bytes.is_empty()));
        std::fs::remove_file(path).unwrap();
        bytes
    }

    /// Exceptions, and loads that the page's policy blocked.
    pub fn script_errors(&self) -> Vec<Value> {
        let log: Vec<Value> =
            serde_json::from_value(self.post("se/log", json!({"type": "browser"})).unwrap()).unwrap();
        log.into_iter().filter(|entry| entry["source"] != "network").collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        request(self.port, &format!("DELETE /session/{}", self.session), &[], &[]);
    }
}
