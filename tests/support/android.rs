//! A game for stand-in emulators and phones to show, which goes on by the advisor's hints.

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use serde_json::Value;

use crate::support::{Running, Scratch, project};

const DROPS: &str = "A1 C1 B1 D1 C1 A1 D1 B1 A1 D1 C1 B1";
const GRID: [&str; 6] = [
    "C2 A2 B2 B1 D3 D1",
    "B1 B1 B3 D1 A1 D1",
    "A3 A1 B3 B3 C1 B1",
    "B1 B3 D1 C1 B1 C1",
    "A2 C1 C2 D2 B1 B1",
    "A3 C2 A1 D1 A1 B2",
];
const CELL: u32 = 72;

/// Its pictures show no counter, so the advisor's count of steps is right only within one game.
pub struct Game {
    scratch: Scratch,
    moves: Vec<String>,
    /// Each position so far, as `replay` gives it.
    positions: Vec<Value>,
}

impl Game {
    /// A fixed width, so that there is one hint for each position.
    pub const FLAGS: [&str; 4] = ["--width", "4", "--drops", DROPS];

    pub fn new() -> Game {
        let scratch = Scratch::new();
        scratch.write("board.yaml", format!("drops: {DROPS}\ngrid: |\n  {}\n", GRID.join("\n  ")));
        Game { scratch, moves: Vec::new(), positions: vec![serde_json::json!({"grid": GRID, "steps": 50})] }
    }

    /// The present position, in the built-in templates' art.
    pub fn picture(&self) -> RgbImage {
        let mut picture =
            RgbImage::from_fn(800, 480, |x, y| Rgb([40 + (x / 16) as u8, 30 + (y / 8) as u8, 90]));
        for (row, y) in self.present()["grid"].as_array().unwrap().iter().zip(0..) {
            for (tile, x) in row.as_str().unwrap().split(' ').zip(0..) {
                let card = image::open(project(&format!("templates/{tile}.png"))).unwrap().into_rgb8();
                let card = imageops::resize(&card, CELL, CELL, FilterType::Triangle);
                imageops::replace(&mut picture, &card, (48 + x * CELL).into(), (24 + y * CELL).into());
            }
        }
        picture
    }

    /// The same board in the same place, with its rows upside down.
    #[allow(dead_code, reason = "only the desktop's tests need it")]
    pub fn picture_with_other_cards(&self) -> RgbImage {
        let mut rows = self.present()["grid"].as_array().unwrap().clone();
        rows.reverse();
        let positions = vec![serde_json::json!({"grid": rows})];
        Game { scratch: Scratch::new(), moves: Vec::new(), positions }.picture()
    }

    fn present(&self) -> &Value {
        self.positions.last().unwrap()
    }

    /// Waits for the hint for the present position, plays it, and gives the picture of the next. A hint
    /// for the position before may come again; one for any other, or in another game, fails.
    #[track_caller]
    pub fn follow(&mut self, watch: &Running) -> RgbImage {
        let is_for =
            |hint: &Value, position: &Value| ["grid", "steps"].iter().all(|key| hint[key] == position[key]);
        let before = self.positions.iter().nth_back(1);
        let hint =
            watch.next_where(|line| line["event"] == "hint" && !before.is_some_and(|it| is_for(line, it)));
        assert!(is_for(&hint, self.present()), "{hint} is not for {}", self.present());
        self.moves.push(hint["move"].as_str().unwrap().into());
        self.scratch.write("moves.txt", self.moves.join("\n"));
        let replayed =
            self.scratch.command(&["replay", "board.yaml", "--moves", "moves.txt", "--json"]).output();
        self.positions.push(serde_json::from_slice(&replayed.unwrap().stdout).unwrap());
        self.picture()
    }
}

/// A picture as an emulator's window shows it.
#[allow(dead_code, reason = "only the desktop's tests have windows")]
pub fn shrunk(picture: &RgbImage) -> RgbImage {
    imageops::resize(picture, picture.width() * 3 / 4, picture.height() * 3 / 4, FilterType::Triangle)
}

/// What `screencap` prints.
pub fn as_screencap(picture: &RgbImage) -> Vec<u8> {
    let header = [picture.width(), picture.height(), 1].into_iter().flat_map(u32::to_le_bytes);
    header.chain(picture.pixels().flat_map(|&Rgb([r, g, b])| [r, g, b, 255])).collect()
}

impl Running {
    /// Waits to be told that this way is taken, for a reason that holds `words`.
    #[track_caller]
    pub fn takes(&self, source: &str, words: &str) {
        let gives = |line: &Value| line["why"].as_str().is_some_and(|why| why.contains(words));
        self.next_where(|line| line["source"] == source && gives(line));
    }
}
