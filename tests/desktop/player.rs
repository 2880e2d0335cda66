//! Someone at the practice window, with a real mouse and keyboard.

use serde_json::Value;

use crate::support::{Running, Scratch};
use crate::x11::Desktop;

pub const PRACTICE_SOURCE: &str = "window:zhaohe practice";

pub struct Player {
    pub game: Running,
    pub desktop: Desktop,
    pub window: u32,
    /// What the game said when its board last came to rest.
    pub rest: Value,
}

impl Player {
    pub fn start(scratch: &Scratch, args: &[&str]) -> Player {
        let desktop = Desktop::start();
        let game = Running::start(&mut desktop.command(scratch, &[&["practice", "--json"], args].concat()));
        let (rest, window) = (game.next_event("rest"), desktop.window("zhaohe practice"));
        desktop.xdotool(&format!("windowactivate --sync {window}"));
        Player { game, desktop, window, rest }
    }

    /// The names on the board, row by row.
    pub fn cells(&self) -> Vec<Vec<&str>> {
        cells(&self.rest["grid"])
    }

    /// The words that move the pointer to a cell, or beside the board. Both count from 1.
    pub fn to(&self, row: i64, col: i64) -> String {
        let [x, y, w, h] = [0, 1, 2, 3].map(|index| self.rest["rect"][index].as_i64().unwrap());
        let (rows, cols) = (self.cells().len() as i64, self.cells()[0].len() as i64);
        let (x, y) = (x + (2 * col - 1) * w / (2 * cols), y + (2 * row - 1) * h / (2 * rows));
        format!("mousemove --window {} {x} {y}", self.window)
    }

    /// Has xdotool do `words`, and waits until the board is at rest again.
    pub fn act(&mut self, words: &str) {
        self.desktop.xdotool(words);
        self.rest = self.game.next_event("rest");
    }

    /// A swap in the first row that has two kinds of tile, whatever it comes to.
    pub fn any_swap(&self) -> String {
        let swap_in = |(row, names): (usize, &Vec<&str>)| {
            let mut tiles = (1..).zip(names).filter(|(_, name)| **name != "XX");
            let (first, name) = tiles.next()?;
            let (second, _) = tiles.filter(|(_, other)| *other != name).last()?;
            Some(format!("swap r{row}c{first} r{row}c{second}"))
        };
        (1..).zip(&self.cells()).find_map(swap_in).unwrap()
    }

    /// Drags a card as a move such as `swap r2c5 r6c1` or `drag r4c4` says.
    pub fn play(&mut self, played: &str) {
        let (from, to) = match squares(played)[..] {
            [from, to] => (from, to),
            [from] => (from, (from.0, self.cells()[0].len() as i64 + 1)),
            _ => panic!("not a move: {played}"),
        };
        self.act(&format!("{} mousedown 1 {} mouseup 1", self.to(from.0, from.1), self.to(to.0, to.1)));
    }
}

/// The names in a JSON `grid`, row by row.
pub fn cells(grid: &Value) -> Vec<Vec<&str>> {
    grid.as_array().unwrap().iter().map(|row| row.as_str().unwrap().split(' ').collect()).collect()
}

/// The row and column of each cell that a move names.
pub fn squares(played: &str) -> Vec<(i64, i64)> {
    let square = |word: &str| {
        let (row, col) = word.strip_prefix('r')?.split_once('c')?;
        row.parse().ok().zip(col.parse().ok())
    };
    played.split(' ').filter_map(square).collect()
}
