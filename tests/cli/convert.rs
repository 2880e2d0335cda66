use image::imageops::FilterType;
use image::{DynamicImage, ImageFormat};
use serde_json::{Value, json};

use crate::sample::Sample;
use crate::support::{Scratch, project};

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn each_fixture_becomes_its_own_board_file() {
    let scratch = Scratch::new();
    for name in ["01", "02", "04"] {
        let file = project(&format!("fixtures/screens/animals/{name}.png"));
        let ran = scratch.run(&["convert", file.to_str().unwrap()]);
        let (_, board_file) = ran.stdout.split_once('\n').unwrap();
        assert_eq!(board_file, std::fs::read_to_string(file.with_extension("yaml")).unwrap(), "{name}");
        assert_eq!(ran.code, 0, "{}", ran.stderr);
    }
}

#[test]
fn holes_and_a_stone_are_read_among_eight_families() {
    let sample = Sample::labelled(&project("fixtures/screens/animals/03.png"));
    let seen = Scratch::new().run(&["convert", sample.file.to_str().unwrap(), "--json"]).json();
    assert_eq!((&seen["grid"], &seen["steps"]), (&sample.grid, &json!(128)));
}

#[test]
fn a_tree_is_mirrored_whatever_the_formats_and_bad_files_stop_nothing() {
    let (scratch, [first, second]) = (Scratch::new(), Sample::pair());
    let png = encoded(first.picture(), ImageFormat::Png);
    scratch.write("截图/一/图.png", encoded(first.picture(), ImageFormat::Jpeg));
    scratch.write("截图/二/图.webp", encoded(second.picture(), ImageFormat::WebP));
    scratch.write("截图/二/图.bmp", encoded(first.picture(), ImageFormat::Bmp));
    scratch.write("截图/cut.png", &png[..png.len() / 2]);
    scratch.write("截图/empty.png", "");
    scratch.write("截图/notes.txt", "no picture");

    let ran = scratch.run(&["convert", "截图", "--out", "boards", "--annotate"]);
    ran.fails(1, &["cut.png", "empty.png", "3 read whole, 0 with unread cells, 2 failed"]);
    let grid = |file: &str| Sample::labelled(&scratch.path(file)).grid;
    assert_eq!(grid("boards/一/图.png"), first.grid);
    assert_eq!(grid("boards/二/图.webp.png"), second.grid);
    assert_eq!(grid("boards/二/图.bmp.png"), first.grid);
    assert!(image::open(scratch.path("boards/一/图.seen.png")).is_ok());
}

#[test]
fn a_board_file_is_replaced_only_on_request() {
    let (scratch, [sample, _]) = (Scratch::new(), Sample::pair());
    let board = scratch.write("boards/01.yaml", "mine");
    let args = ["convert", sample.file.to_str().unwrap(), "--out", "boards"];
    scratch.run(&args).fails(1, &["01.yaml", "--force"]);
    assert_eq!(std::fs::read_to_string(&board).unwrap(), "mine");
    assert_eq!(scratch.run(&[&args[..], &["--force"]].concat()).code, 0);
    assert_eq!(Sample::labelled(&board).grid, sample.grid);
}

#[test]
fn a_smaller_darker_or_warmer_copy_reads_the_same() {
    let (scratch, [sample, _]) = (Scratch::new(), Sample::pair());
    for (percent, gains) in [(60, [0.8, 0.8, 0.8]), (130, [1.2, 1.2, 1.2]), (90, [1.0, 0.9, 0.72])] {
        let whole = DynamicImage::from(sample.picture());
        let mut copy = whole.resize(whole.width() * percent / 100, u32::MAX, FilterType::Triangle).to_rgb8();
        for pixel in copy.pixels_mut() {
            pixel.0 = [0, 1, 2].map(|channel| (f32::from(pixel[channel]) * gains[channel]) as u8);
        }
        copy.save(scratch.path("copy.jpg")).unwrap();
        assert_eq!(scratch.run(&["convert", "copy.jpg", "--json"]).json()["grid"], sample.grid, "{percent}%");
    }
}

#[test]
fn tiles_never_taught_are_unknown_and_a_screen_with_no_board_says_so() {
    let scratch = Scratch::new();
    let monsters = project("fixtures/screens/monsters/02.png");
    let ran = scratch.run(&["convert", monsters.to_str().unwrap(), "--json"]);
    ran.fails(1, &["02.png", "teach"]);
    let seen = &ran.lines()[0];
    let rows = seen["grid"].as_array().unwrap();
    let tokens: Vec<&str> = rows.iter().flat_map(|row| row.as_str().unwrap().split(' ')).collect();
    assert!(tokens.len() == 35 && tokens.iter().all(|token| ["??", "XX"].contains(token)), "{seen}");

    image::RgbImage::from_fn(640, 360, |x, y| image::Rgb([x as u8, y as u8, 90]))
        .save(scratch.path("menu.png"))
        .unwrap();
    let ran = scratch.run(&["convert", "menu.png", "--json"]);
    ran.fails(1, &["menu.png", "no board"]);
    assert_eq!((&ran.lines()[0]["grid"], &ran.lines()[0]["rect"]), (&Value::Null, &Value::Null));
}

#[test]
fn a_rectangle_and_a_size_choose_part_of_a_board() {
    let (scratch, [sample, _]) = (Scratch::new(), Sample::pair());
    let file = sample.file.to_str().unwrap();
    let [x, y, w, h]: [u32; 4] =
        serde_json::from_value(scratch.run(&["convert", file, "--json"]).json()["rect"].clone()).unwrap();
    let corner = format!("{x},{y},{},{}", w / 2, h / 2);
    let seen = scratch.run(&["convert", file, "--rect", &corner, "--size", "3x3", "--json"]).json();
    assert_eq!(seen["grid"], json!(["C2 A2 B2", "B1 B1 B3", "A3 A1 B3"]));
    scratch.run(&["convert", file, "--rect", "5000,0,300,300"]).fails(1, &["5000"]);
}

#[test]
fn wildcards_reach_convert_teach_and_hint_and_a_heic_in_a_folder_is_a_failure() {
    let (samples, scratch) = (crate::sample::Sample::pair(), Scratch::new());
    for (sample, name) in samples.iter().zip(["截图/1.png", "截图/2.png"]) {
        scratch.write(name, std::fs::read(&sample.file).unwrap());
    }
    // What `teach` guesses goes to a folder of its own, so that it changes no other reading.
    for command in [&["convert"][..], &["hint", "--width", "2"], &["teach", "--templates", "taught"]] {
        let ran = scratch.run(&[command, &["截图/*.png", "--json"]].concat());
        let file = |line: &serde_json::Value| line["file"].as_str().unwrap().replace('\\', "/");
        assert_eq!(ran.lines().iter().map(file).collect::<Vec<_>>(), ["截图/1.png", "截图/2.png"]);
        assert_eq!(ran.code, 0, "{}", ran.stderr);
    }
    scratch.run(&["hint", "截图/*.jpg"]).fails(1, &["*.jpg"]);
    scratch.run(&["hint", "截图/?.png", "--out", "a.png"]).fails(2, &["one screenshot"]);
    scratch.write("截图/3.HEIC", b"\0\0\0\x10ftypheic\0\0\0\0");
    scratch.run(&["convert", "截图", "--out", "boards"]).fails(1, &["3.HEIC", "format is HEIC", "PNG"]);
    assert!(scratch.path("boards/2.yaml").exists());
}
