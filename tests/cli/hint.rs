use image::imageops::FilterType;
use serde_json::{Value, json};

use crate::support::{Scratch, project, screens};

fn fixture() -> String {
    project("fixtures/screens/animals/01.png").to_str().unwrap().to_owned()
}

fn labels(json_file: std::path::PathBuf) -> Value {
    serde_json::from_slice::<Value>(&std::fs::read(json_file).unwrap()).unwrap()["labels"].clone()
}

#[test]
fn a_screenshot_gets_a_move_from_what_it_shows() {
    let scratch = Scratch::new();
    let hint = scratch.run(&["hint", &fixture(), "--width", "4", "--out", "走法.png", "--json"]).json();
    assert_eq!(hint["grid"], labels(project("fixtures/screens/animals/01.json")));
    assert_eq!(
        (&hint["steps"], &hint["drops"], &hint["exact"]),
        (&json!(50), &json!(["A1", "C1", "B1", "A1"]), &json!(false))
    );
    let (drawn, plain) =
        (image::open(scratch.path("走法.png")).unwrap().to_rgb8(), image::open(fixture()).unwrap().to_rgb8());
    assert!(drawn.dimensions() == plain.dimensions() && drawn != plain);

    let shown = scratch.run(&["hint", &fixture(), "--width", "4", "--lang", "zh"]).stdout;
    assert!(shown.contains("最佳走法：") && shown.contains("剩余步数 50") && shown.contains('['), "{shown}");
}

#[test]
fn a_covered_cell_gets_no_hint_and_is_named() {
    let scratch = Scratch::new();
    let seen = scratch.run(&["convert", &fixture(), "--json"]).json();
    let [x, y, w, _]: [u32; 4] = serde_json::from_value(seen["rect"].clone()).unwrap();
    let mut image = image::open(fixture()).unwrap().to_rgb8();
    let patch = image::RgbImage::from_pixel(w / 6, w / 6, image::Rgb([200, 30, 30]));
    image::imageops::replace(&mut image, &patch, (x + w * 2 / 6).into(), (y + w / 6).into());
    image.save(scratch.path("covered.png")).unwrap();
    let ran = scratch.run(&["hint", "covered.png", "--json"]);
    ran.fails(1, &["covered.png", "r2c3"]);
    assert_eq!(ran.lines()[0]["moves"], json!([]));
}

#[test]
#[ignore = "needs the real screenshots"]
fn the_real_screenshot_gets_a_move_at_any_scale_and_as_jpeg() {
    let scratch = Scratch::new();
    let real = image::open(screens("summon_and_merge_1/01.png")).unwrap();
    let templates = screens("summon_and_merge_1/templates");
    for (percent, name) in [(100, "a.png"), (50, "b.png"), (125, "c.png"), (100, "d.jpg"), (50, "e.jpg")] {
        let scaled = real.resize(real.width() * percent / 100, u32::MAX, FilterType::Triangle);
        scaled.to_rgb8().save(scratch.path(name)).unwrap();
        let flags = ["--templates", templates.to_str().unwrap(), "--rules", "boss", "--width", "4", "--json"];
        let hint = scratch.run(&[&["hint", name], &flags[..]].concat()).json();
        assert_eq!(hint["grid"], labels(screens("summon_and_merge_1/01.json")), "{name}");
        assert!(hint["moves"][0].is_string() && hint["steps"] == 96, "{name}: {hint}");
    }
}
