//! The page's server: whom it refuses, and what a request may change.

use serde_json::{Value, json};

use crate::http::{Answer, Site, request};
use crate::sample::Sample;
use crate::support::{Running, Scratch, project};

const WATCH: [&str; 7] = ["watch", "--page", "--json", "--width", "4", "--source", "folder:shots"];

struct Served {
    watch: Running,
    site: Site,
    sample: Sample,
    scratch: Scratch,
}

impl Served {
    /// An advisor that has given a hint for one screenshot.
    fn start(scratch: Scratch) -> Served {
        let served = Served::waiting(scratch);
        std::fs::copy(&served.sample.file, served.scratch.path("shots/1.png")).unwrap();
        served.watch.hints_at(&served.sample);
        served
    }

    /// An advisor that has seen nothing yet.
    fn waiting(scratch: Scratch) -> Served {
        let [sample, _] = Sample::pair();
        std::fs::create_dir(scratch.path("shots")).unwrap();
        let watch = Running::start(&mut scratch.command(&WATCH));
        let site = Site::of(&watch);
        watch.waits_because("no screenshot yet");
        Served { watch, site, sample, scratch }
    }

    fn post(&self, route: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        request(self.site.port, &format!("POST /{}/api/{route}", self.site.token), headers, body)
    }

    fn mend(&self, change: Value) -> u16 {
        self.post("mend", &[], change.to_string().as_bytes()).status
    }

    #[track_caller]
    fn get(&self, route: &str) -> Answer {
        let answer = request(self.site.port, &format!("GET /{}/{route}", self.site.token), &[], &[]);
        assert_eq!(answer.status, 200, "{route}");
        answer
    }

    /// The id of the picture that this cell shows.
    fn click(&self, row: usize, col: usize) -> Value {
        self.post("looks", &[], json!([row, col]).to_string().as_bytes()).json()["id"].clone()
    }

    /// Each template's name and picture.
    fn tiles(&self) -> Vec<(String, Vec<u8>)> {
        let tile = |it: &Value| {
            let picture = self.get(&format!("api/tiles/{}", it["id"].as_str().unwrap())).body;
            (it["name"].as_str().unwrap().to_owned(), picture)
        };
        self.site.state()["tiles"].as_array().unwrap().iter().map(tile).collect()
    }

    fn pictures(&self) -> Vec<String> {
        let files = walkdir::WalkDir::new(self.scratch.path("")).into_iter().flatten();
        files.map(|file| file.path().display().to_string()).filter(|path| path.ends_with(".png")).collect()
    }
}

#[test]
fn another_host_another_origin_and_a_missing_token_are_refused() {
    let served = Served::start(Scratch::new());
    let Site { port, token } = &served.site;
    let get =
        |path: &str, headers: &[(&str, &str)]| request(*port, &format!("GET {path}"), headers, &[]).status;
    let (frame, own) = (format!("/{token}/api/frame"), format!("http://127.0.0.1:{port}"));
    assert_eq!(get(&frame, &[("Origin", &own)]), 200);
    assert_eq!(get(&frame, &[("Host", &format!("localhost:{port}"))]), 200);

    for host in [format!("other.example:{port}"), format!("127.0.0.1.other.example:{port}"), String::new()] {
        assert_eq!(get(&frame, &[("Host", &host)]), 403, "{host}");
    }
    for origin in ["http://other.example", "null", "http://127.0.0.1:1", &format!("{own}.other.example")] {
        assert_eq!(get(&frame, &[("Origin", origin)]), 403, "{origin}");
        assert_eq!(served.post("quit", &[("Origin", origin)], &[]).status, 403, "{origin}");
    }
    let wrong =
        [String::new(), "/".to_owned(), format!("/{}", &token[1..]), format!("/{}", "0".repeat(token.len()))];
    for start in wrong {
        assert_eq!(get(&format!("{start}/api/frame"), &[]), 403, "{start}");
        assert_eq!(get(&format!("{start}/"), &[]), 403, "{start}");
    }
    assert_eq!(served.site.state()["status"], "hint");
}

#[test]
fn an_upload_is_advised_unless_it_is_oversized_or_no_picture() {
    let served = Served::start(Scratch::new());
    let answer = served.post("screenshot", &[], &std::fs::read(&served.sample.file).unwrap()).json();
    assert_eq!(answer["hint"]["move"], served.site.state()["hint"]["move"]);
    served.scratch.write("download.yaml", answer["board_file"].as_str().unwrap());
    let solved = served.scratch.run(&["solve", "download.yaml", "--width", "4", "--json"]).json();
    assert_eq!(solved["moves"][0], answer["hint"]["move"]["name"]);

    let oversized = served.post("screenshot", &[], &vec![0; (32 << 20) + 1]);
    assert_eq!(oversized.status, 413);
    assert!(oversized.json()["error"]["en"].as_str().unwrap().contains("32 MB"));
    assert_eq!(served.post("screenshot", &[("Content-Length", "99999999999")], &[]).status, 413);
    assert_eq!(served.post("screenshot", &[], b"no picture").status, 422);
}

#[test]
fn the_planner_carries_a_files_guesses_and_keeps_no_plan_on_them() {
    let served = Served::start(Scratch::new());
    let board = "steps: 1\ncycle: 3\ndrops: A1 B1 C1\nunsure: C2\ngrid: |\n A1 A1 B1\n B1 C1 A1\n C1 B1 C2\n";
    let act = |action: Value| served.post("planner", &[], action.to_string().as_bytes());
    let file = |answer: Answer| answer.json()["work"]["file"].as_str().unwrap().to_owned();
    assert!(file(served.post("planner/file", &[], board.as_bytes())).contains("unsure: C2\n"));

    let planned = served.post("planner/file", &[], format!("{board}moves: [swap r1c3 r2c3]").as_bytes());
    assert_eq!(planned.json()["work"]["plan"]["exact"], false);
    let refused = act(json!({"keep": null}));
    assert!(refused.json()["error"]["en"].as_str().unwrap().contains("C2 are guesses"));

    assert!(file(act(json!({"edit": {"exchange": ["C2", "B2"]}}))).contains("unsure: B2\n"));
    assert!(!file(act(json!({"edit": {"cell": {"square": "r3c3", "name": "A2"}}}))).contains("unsure"));
}

#[test]
fn undoing_a_forgotten_family_moves_the_one_that_took_its_letter() {
    let mut forgotten = Served::start(Scratch::new()).tiles();
    forgotten.retain(|(name, _)| name == "A1" || name == "A2");
    let scratch = Scratch::new();
    for (name, picture) in &forgotten {
        scratch.write(&format!("home/templates/{name}.png"), picture);
    }
    scratch.write("home/templates/names.txt", "A Cat\n");
    let served = Served::waiting(scratch);
    for file in ["A1.png", "A2.png"] {
        assert_eq!(served.mend(json!({"forget": file})), 200);
    }
    std::fs::copy(project("fixtures/screens/monsters/01.png"), served.scratch.path("shots/1.png")).unwrap();
    served.watch.next_event("hint");
    let family = |letter: &str| -> Vec<_> {
        let tiles = served.tiles().into_iter();
        tiles
            .filter_map(|(name, picture)| Some((format!("A{}", name.strip_prefix(letter)?), picture)))
            .collect()
    };
    let newcomers = family("A");
    assert!(newcomers.len() > 1 && family("E").is_empty());

    for _ in 0..2 {
        assert_eq!(served.mend(json!({"undo": null})), 200);
    }
    assert!(family("A") == forgotten && family("E") == newcomers);
    assert_eq!(served.site.state()["tile_names"], json!({"A": "Cat"}));
}

#[test]
fn a_tile_name_that_is_a_path_is_refused() {
    let served = Served::start(Scratch::new());
    let id = &served.click(0, 0);
    assert_eq!(served.mend(json!({"look": {"id": id, "name": "Q1"}})), 200);
    served.scratch.write("home/kept.png", "not a template");
    let before = served.pictures();
    let outside = served.scratch.path("home/kept.png").display().to_string();
    for name in ["../A1", "A1/../../B1", "..\\A1", "A1.png", "../kept.png", &outside] {
        assert_eq!(served.mend(json!({"look": {"id": id, "name": name}})), 400, "{name}");
        assert_eq!(served.mend(json!({"tile": {"from": "Q1", "to": name, "join": true}})), 400, "{name}");
    }
    for file in ["../kept.png", &outside] {
        assert_eq!(served.mend(json!({"forget": file})), 422, "{file}");
    }
    assert_eq!(served.pictures(), before);
    assert!(before.iter().any(|path| path.ends_with("Q1.png")));
}

#[test]
fn a_change_applies_at_once_and_is_saved_among_the_users_comments() {
    let scratch = Scratch::new();
    let config = scratch.write("config.yaml", "# 我的设置\nrules: king  # for now\n\n# plenty\nsteps: 50\n");
    let served = Served::start(scratch);
    assert_eq!(served.mend(json!({"mode": "sequel"})), 200);
    served.watch.hints_at(&served.sample);
    assert_eq!(served.mend(json!({"counter": [10, 20, 30, 40]})), 200);
    assert_eq!(served.mend(json!({"steps": "7"})), 200);
    served.watch.next_where(|line| line["steps"] == 7);
    assert_eq!(served.site.state()["mode"], "sequel");
    let saved = std::fs::read_to_string(config).unwrap();
    for kept in ["# 我的设置\n", "rules: sequel", "# for now", "# plenty\nsteps: 50\n", "counter: ["] {
        assert!(saved.contains(kept), "no {kept:?} in {saved}");
    }
}

#[test]
fn the_page_its_pictures_and_a_saved_game_are_served() {
    let scratch = Scratch::new();
    let journal = project("fixtures/release-0.1.0/home/journals/2026-12-26T065157Z.jsonl");
    scratch.write("home/journals/saved.jsonl", std::fs::read(journal).unwrap());
    let served = Served::start(scratch);
    assert_eq!(served.get("").body, served.get("index.html").body);
    for file in std::fs::read_dir(project("src/page/assets")).unwrap().map(|file| file.unwrap().path()) {
        if file.extension().is_some_and(|it| it == "js" || it == "css") {
            let name = file.file_name().unwrap().to_str().unwrap();
            assert!(served.get(name).body == std::fs::read(&file).unwrap(), "{name}");
        }
    }

    let width = |route: &str| image::load_from_memory(&served.get(route).body).unwrap().width();
    assert_eq!(width("api/frame"), served.sample.picture().width().min(1280));
    assert_eq!(width(&format!("api/tiles/{}", served.site.state()["tiles"][0]["id"].as_str().unwrap())), 96);
    assert_eq!(served.get("api/journals").json()[0]["id"], "saved");
    assert_eq!(served.get("api/games/saved").json().as_array().unwrap().len(), 6);

    let kept = image::RgbImage::from_pixel(20, 20, image::Rgb([200, 40, 40]));
    kept.save(served.scratch.write("home/journals/pictures/00000000000000ab.png", "")).unwrap();
    served.scratch.write("home/journals/pictures/other.png", "not a journal's");
    assert!(image::load_from_memory(&served.get("api/pictures/ab").body).unwrap().into_rgb8() == kept);
    for id in ["ac", "other", "00000000000000ab.png", "../saved.jsonl", ""] {
        let line = format!("GET /{}/api/pictures/{id}", served.site.token);
        assert_eq!(request(served.site.port, &line, &[], &[]).status, 404, "{id}");
    }
}

#[test]
fn marks_tiles_and_settings_are_changed_and_a_refusal_is_in_both_languages() {
    let served = Served::start(Scratch::new());
    let rect = served.site.state()["view"]["rect"].clone();
    let rows = served.sample.grid.as_array().unwrap();
    let size = format!("{}x{}", rows.len(), rows[0].as_str().unwrap().split(' ').count());
    let config = || std::fs::read_to_string(served.scratch.path("home/config.yaml")).unwrap();
    let is_marked = || config().lines().any(|line| line.starts_with("rect: ["));
    assert_eq!((served.mend(json!({"board": [rect, size]})), is_marked()), (200, true));
    assert_eq!((served.mend(json!({"board": null})), is_marked()), (200, false));

    let has_picture = |name: &str| served.scratch.path("home/templates").join(name).exists();
    assert_eq!(served.mend(json!({"tile": {"from": "A3", "to": "Q3", "join": true}})), 200);
    assert!(has_picture("Q3.png") && !has_picture("A3.png"));
    assert_eq!((served.mend(json!({"forget": "Q3.png"})), has_picture("Q3.png")), (200, false));

    for change in [json!({"lang": "zh"}), json!({"overlay": false}), json!({"source": "folder:elsewhere"})] {
        assert_eq!(served.mend(change.clone()), 200, "{change}");
    }
    for saved in ["lang: zh", "overlay: false", "folder:", "elsewhere"] {
        assert!(config().contains(saved), "no {saved:?} in {}", config());
    }
    let refusal = served.post("mend", &[], br#"{"mode": "chess"}"#).json();
    let said = |lang: &str, words: &str| refusal["error"][lang].as_str().unwrap().contains(words);
    assert!(said("en", "one of king") && said("zh", "之一"), "{refusal}");
}

#[test]
fn a_second_launch_gives_the_first_ones_page_which_can_pause_and_quit() {
    let mut served = Served::start(Scratch::new());
    assert_eq!(served.scratch.run(&WATCH).json()["url"], served.site.url());
    assert_eq!(served.mend(json!({"pause": true})), 200);
    assert_eq!(served.site.state()["hint"], Value::Null);
    assert_eq!(served.post("quit", &[], &[]).status, 200);
    assert!(served.watch.child.wait().unwrap().success());
    assert_ne!(Site::of(&Running::start(&mut served.scratch.command(&WATCH))).token, served.site.token);
}
