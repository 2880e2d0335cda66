//! Marking a reading against its labels.

use std::iter::Sum;
use std::ops::Add;

use super::Screen;
use crate::bench::Figure;
use crate::game::Cell;
use crate::lang::{Text, text};
use crate::vision::{Reader, Reading};

#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    pub cells: usize,
    /// Cells of kinds that were taught, and those of them that were read right.
    pub taught: usize,
    pub right: usize,
    /// Cells of any kind that were given a name which is not theirs.
    pub wrong: usize,
}

impl Marks {
    /// Finds and reads `screen` as `convert` does. A cell labelled `??` is right only as `??`.
    /// If the board is missed, no cell is right, and any name given is wrong.
    pub fn of(reader: &Reader, screen: &Screen) -> (Marks, Option<Reading>) {
        let reading = reader.find(&screen.picture).ok().map(|found| reader.read(&screen.picture, &found));
        (Marks::of_reading(reading.as_ref(), reader, screen), reading)
    }

    pub fn of_reading(reading: Option<&Reading>, reader: &Reader, screen: &Screen) -> Marks {
        let is_taught = |cell: Cell| reader.templates().has_look_of(cell);
        let mut marks = Marks {
            cells: screen.labels.size().area(),
            taught: screen.labels.cells().filter(|&(_, label)| is_taught(label)).count(),
            ..Marks::default()
        };
        for (square, read) in reading.iter().flat_map(|reading| reading.board.cells()) {
            let is_the_board = reading.is_some_and(|it| it.board.size() == screen.labels.size());
            let label = if is_the_board { screen.labels[square] } else { Cell::Unknown };
            // A stone and a hole play alike.
            let is_block = |cell: Cell| matches!(cell, Cell::Stone | Cell::Hole);
            let is_alike = read == label || (is_block(read) && is_block(label));
            let (right, wrong) = (read == label && is_taught(label), !is_alike && read != Cell::Unknown);
            marks.right += usize::from(right);
            marks.wrong += usize::from(wrong);
            if wrong || (!right && is_taught(label)) {
                tracing::debug!("{}: {square} is {label}, and was read as {read}", screen.name());
            }
        }
        marks
    }

    pub fn columns() -> [(&'static str, Text); 4] {
        [
            ("cells", text!("cells", "格子")),
            ("taught", text!("of taught kinds", "已学棋子")),
            ("right", text!("read right", "识别正确")),
            ("wrong", text!("named wrong", "识别错误")),
        ]
    }

    pub fn figures(self) -> [Figure; 4] {
        [self.cells, self.taught, self.right, self.wrong].map(|count| Figure::Count(count as u64))
    }
}

impl Add for Marks {
    type Output = Marks;

    fn add(self, other: Marks) -> Marks {
        Marks {
            cells: self.cells + other.cells,
            taught: self.taught + other.taught,
            right: self.right + other.right,
            wrong: self.wrong + other.wrong,
        }
    }
}

impl Sum for Marks {
    fn sum<I: Iterator<Item = Marks>>(all: I) -> Marks {
        all.fold(Marks::default(), Add::add)
    }
}
