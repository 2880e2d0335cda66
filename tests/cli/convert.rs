use std::collections::BTreeSet;

use image::imageops::{FilterType, rotate90};
use image::{DynamicImage, ImageFormat};
use serde_json::{Value, json};

use crate::sample::Sample;
use crate::support::{Scratch, project, screens};

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn tokens(grid: &Value) -> Vec<String> {
    let rows = grid.as_array().unwrap().iter();
    rows.flat_map(|row| row.as_str().unwrap().split(' ').map(str::to_owned)).collect()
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
fn tiles_never_taught_are_guessed_alike_throughout_a_batch_and_nothing_is_stored() {
    let scratch = Scratch::new();
    let [first, second] =
        ["01", "02"].map(|name| Sample::labelled(&project(&format!("fixtures/screens/monsters/{name}.png"))));
    scratch.write("shots/1.png", encoded(first.picture(), ImageFormat::Png));
    scratch.write("shots/2.png", encoded(second.picture(), ImageFormat::Png));
    scratch.write("shots/3.png", encoded(rotate90(&first.picture()), ImageFormat::Png));
    let ran = scratch.run(&["convert", "shots", "--json", "--guess"]);
    let lines = ran.lines();
    assert!(ran.code == 0 && lines.iter().all(|line| line["guessed"] == true), "{}", ran.stderr);
    assert_eq!((&lines[2]["grid"], &lines[2]["turned"]), (&lines[0]["grid"], &json!(true)));
    let read = [tokens(&lines[0]["grid"]), tokens(&lines[1]["grid"])].concat();
    let pairs: BTreeSet<_> = read.iter().zip([tokens(&first.grid), tokens(&second.grid)].concat()).collect();
    let names: BTreeSet<_> = pairs.iter().map(|pair| pair.0).collect();
    let labels: BTreeSet<_> = pairs.iter().map(|pair| &pair.1).collect();
    assert!(names.len() == pairs.len() && labels.len() == pairs.len(), "{pairs:?}");
    assert!(!scratch.path("templates").exists());

    let hint = scratch.run(&["hint", "shots/2.png", "--width", "4", "--json"]).json();
    assert!(hint["guessed"] == true && hint["moves"][0].is_string(), "{hint}");
}

#[test]
fn a_partly_known_board_is_guessed_only_on_request_and_a_folder_can_be_taught() {
    let scratch = Scratch::new();
    let [rich, poor] = ["01", "02"].map(|name| project(&format!("fixtures/screens/monsters/{name}.png")));
    scratch.write("shots/deep/poor.png", std::fs::read(poor).unwrap());
    assert_eq!(scratch.run(&["teach", "shots"]).code, 0);
    for command in [&["convert"][..], &["hint", "--width", "4"]] {
        let args = [command, &[rich.to_str().unwrap(), "--json"]].concat();
        let guessed = scratch.run(&[&args[..], &["--guess"]].concat()).json();
        assert!(guessed["guessed"] == true && guessed["error"].is_null(), "{guessed}");
        let plain = &scratch.run(&args).lines()[0];
        assert!(plain["guessed"] == false && tokens(&plain["grid"]).contains(&"??".to_owned()), "{plain}");
    }
}

#[test]
fn a_board_cut_by_the_pictures_edge_and_a_screen_with_no_board_say_so() {
    let (scratch, [sample, _]) = (Scratch::new(), Sample::pair());
    let whole = scratch.run(&["convert", sample.file.to_str().unwrap(), "--json"]).json();
    let [_, y, _, h]: [u32; 4] = serde_json::from_value(whole["rect"].clone()).unwrap();
    let picture = DynamicImage::from(sample.picture());
    picture.crop_imm(0, 0, picture.width(), y + h * 11 / 12).save(scratch.path("half.png")).unwrap();
    scratch.run(&["convert", "half.png"]).fails(1, &["half.png", "cut off", "bottom"]);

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
    // `teach` would guess letters of its own, so it gets a folder in which these tiles have their names.
    for sample in &samples {
        let (file, labels) = (sample.file.to_str().unwrap(), sample.file.with_extension("yaml"));
        scratch
            .run(&["teach", file, "--labels", labels.to_str().unwrap(), "--templates", "taught"])
            .fails(0, &[]);
    }
    for command in [&["convert"][..], &["hint", "--width", "2"], &["teach", "--templates", "taught"]] {
        let ran = scratch.run(&[command, &["截图/*.png", "--json"]].concat());
        let file = |line: &serde_json::Value| line["file"].as_str().unwrap().replace('\\', "/");
        assert_eq!(ran.lines().iter().map(file).collect::<Vec<_>>(), ["截图/1.png", "截图/2.png"]);
        let grids: Vec<_> = ran.lines().iter().map(|line| line["grid"].clone()).collect();
        assert_eq!(grids, [samples[0].grid.clone(), samples[1].grid.clone()], "{command:?}");
        assert_eq!(ran.code, 0, "{}", ran.stderr);
    }
    scratch.run(&["hint", "截图/*.jpg"]).fails(1, &["*.jpg"]);
    scratch.run(&["hint", "截图/?.png", "--out", "a.png"]).fails(2, &["one screenshot"]);
    scratch.write("截图/3.HEIC", b"\0\0\0\x10ftypheic\0\0\0\0");
    scratch.run(&["convert", "截图", "--out", "boards"]).fails(1, &["3.HEIC", "format is HEIC", "PNG"]);
    assert!(scratch.path("boards/2.yaml").exists());
}

#[test]
fn a_recording_gives_a_board_file_for_each_rest() {
    let (scratch, [first, second]) = (Scratch::new(), Sample::pair());
    scratch.write("game/0000000.png", encoded(first.picture(), ImageFormat::Png));
    scratch.write("game/0002500.png", encoded(second.picture(), ImageFormat::Png));
    let lines = scratch.run(&["convert", "recording:game", "--out", "boards", "--json"]).lines();
    let rests: Vec<_> = lines.iter().map(|line| (&line["at_ms"], &line["grid"])).collect();
    assert_eq!(rests, [(&json!(0), &first.grid), (&json!(2500), &second.grid)]);
    assert_eq!(Sample::labelled(&scratch.path("boards/game/0002500.png")).grid, second.grid);
    scratch.run(&["convert", "recording:nothing.gif"]).fails(1, &["nothing.gif"]);
}

#[test]
#[ignore = "needs the real screenshots"]
fn the_rests_of_another_games_recording_are_read_with_nothing_taught() {
    let gif = screens("../recordings/bejeweled.gif");
    let truth: Value = serde_json::from_slice(&std::fs::read(gif.with_extension("json")).unwrap()).unwrap();
    let lines = Scratch::new().run(&["convert", &format!("recording:{}", gif.display()), "--json"]).lines();
    let mut pairs = BTreeSet::new();
    for (index, rest) in truth["rests"].as_array().unwrap().iter().enumerate() {
        let at = lines[index]["at_ms"].as_f64().unwrap() / 1000.0;
        assert!((rest["from"].as_f64().unwrap()..rest["to"].as_f64().unwrap()).contains(&at), "{at}");
        pairs.extend(tokens(&lines[index]["grid"]).into_iter().zip(tokens(&rest["labels"])));
    }
    let names: BTreeSet<_> = pairs.iter().map(|pair| &pair.0).collect();
    assert!(json!(pairs.len()) == truth["kinds"] && names.len() == pairs.len(), "{pairs:?}");
}

#[test]
#[ignore = "needs the real screenshots"]
fn the_real_art_gets_a_hint_untaught_is_read_upright_and_is_refused_when_cut() {
    let scratch = Scratch::new();
    let [plain, labels, turned, cut] = ["plain.jpg", "plain.yaml", "turned.jpg", "half-row.jpg"]
        .map(|name| screens(&format!("../failing/{name}")).to_str().unwrap().to_owned());
    let hint = scratch.run(&["hint", &plain, "--width", "4", "--json"]).json();
    assert!(hint["moves"][0].is_string() && hint["guessed"] == true, "{hint}");
    assert_eq!((&hint["steps"], &hint["rules"]), (&json!(96), &json!("boss")));
    assert_eq!(scratch.run(&["teach", &plain, "--labels", &labels]).code, 0);
    let seen = scratch.run(&["convert", &turned, "--json"]).json();
    assert_eq!(seen["grid"], Sample::labelled(plain.as_ref()).grid);
    scratch.run(&["convert", &cut]).fails(1, &["half-row.jpg", "cut off"]);
}
