//! A colour and a word that stand for what is private, and the search for them.

use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};

use crate::support::{PATIENCE, Scratch};

pub const WORD: &str = "PLANTED";
const COLOUR: Rgb<u8> = Rgb([255, 0, 255]);

/// The game, with something private along its left side.
pub fn beside(game: &RgbImage) -> RgbImage {
    RgbImage::from_fn(game.width(), game.height(), |x, y| if x < 24 { COLOUR } else { game[(x, y)] })
}

/// What the player switches to.
pub fn in_place_of(game: &RgbImage) -> RgbImage {
    RgbImage::from_fn(game.width(), game.height(), |_, y| if y % 40 < 30 { COLOUR } else { Rgb([255; 3]) })
}

/// A board is written beside the advisor, a moment after its hint.
pub fn await_a_kept_board(scratch: &Scratch) {
    let started = Instant::now();
    while !scratch.path("home/recent/start/journals/cycles.json").exists() {
        assert!(started.elapsed() < PATIENCE, "no board was kept");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Each file's name and contents.
pub fn unzip(zip: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let count = zip.len();
    let read = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.enclosed_name().unwrap().to_string_lossy().replace('\\', "/"), bytes)
    };
    (0..count).map(read).collect()
}

/// The names of the files that hold the word or the colour.
pub fn found_in(files: &[(String, Vec<u8>)]) -> Vec<&str> {
    let is_planted = |&Rgb([red, green, blue]): &Rgb<u8>| red > 235 && green < 20 && blue > 235;
    let holds = |(name, bytes): &&(String, Vec<u8>)| {
        name.contains(WORD)
            || String::from_utf8_lossy(bytes).contains(WORD)
            || image::load_from_memory(bytes)
                .is_ok_and(|picture| picture.into_rgb8().pixels().any(is_planted))
    };
    files.iter().filter(holds).map(|(name, _)| name.as_str()).collect()
}

fn files_under(path: &Path) -> Vec<(String, Vec<u8>)> {
    match fs::read_dir(path) {
        Ok(files) => files.flat_map(|file| files_under(&file.unwrap().path())).collect(),
        Err(_) => vec![(path.display().to_string(), fs::read(path).unwrap())],
    }
}

/// Searches the data folder and `report.zip`, which must hold a board.
#[track_caller]
pub fn assert_nothing_leaked(scratch: &Scratch) {
    let report = unzip(&fs::read(scratch.path("report.zip")).unwrap());
    assert!(report.iter().any(|(name, _)| name.starts_with("frames/")), "the report has no board");
    assert_eq!(found_in(&[report, files_under(&scratch.path("home"))].concat()), [""; 0]);
}
