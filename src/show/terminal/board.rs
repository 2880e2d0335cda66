//! A board with its rows and columns numbered.

use std::fmt::Write;

use anstyle::{Ansi256Color, Style};

use crate::game::{Board, Cell, Merge, Move, Square, Tier};

/// The squares to set off: `[A1]` for the chief ones, `(A1)` for the others.
#[derive(Default)]
pub struct Marks {
    chief: Vec<Square>,
    other: Vec<Square>,
}

impl Marks {
    pub fn of_move(played: Move) -> Marks {
        Marks { chief: played.squares(), other: Vec::new() }
    }

    /// Where `seen` is not what `expected` foretold.
    pub fn of_differences(expected: &Board, seen: &Board) -> Marks {
        let differing = expected
            .cells()
            .filter(|&(square, cell)| cell != Cell::Unknown && seen.get(square) != Some(cell));
        Marks { chief: differing.map(|(square, _)| square).collect(), other: Vec::new() }
    }

    /// Each region, with its landing cell as the chief one.
    pub fn of_merges(merges: &[Merge]) -> Marks {
        Marks { chief: merges.iter().map(|merge| merge.landing).collect(), other: Merge::emptied(merges) }
    }
}

fn style(cell: Cell) -> Style {
    let (ink, paper) = match cell {
        Cell::Tile(tile) => match tile.tier {
            Tier::White => (16, 253),
            Tier::Green => (16, 114),
            Tier::Blue => (16, 75),
            Tier::Purple => (16, 177),
            Tier::Orange => (16, 214),
        },
        Cell::Stone => (250, 238),
        Cell::Unknown => (231, 124),
        Cell::Hole => return Style::new().dimmed(),
    };
    Ansi256Color(ink).on(Ansi256Color(paper))
}

/// The board's lines, with no line end after the last.
pub fn board(board: &Board, marks: &Marks) -> String {
    let size = board.size();
    let width = size.squares().map(|square| board.token(square).len()).max().unwrap_or(2).max(3);
    let marked = Ansi256Color(16).on(Ansi256Color(226)).bold();
    let mut text = String::from("    ");
    (1..=size.cols()).for_each(|col| text += &format!(" {:width$} ", format!("c{col}")));
    text.truncate(text.trim_end().len());
    for (square, cell) in board.cells() {
        if square.col == 0 {
            text += &format!("\n{:>3} ", format!("r{}", square.row + 1));
        }
        let card = style(cell);
        let (edge, open, close) = match (marks.chief.contains(&square), marks.other.contains(&square)) {
            (true, _) => (marked, '[', ']'),
            (_, true) => (card.bold(), '(', ')'),
            _ => (card, ' ', ' '),
        };
        let token = board.token(square);
        let padding = " ".repeat(width - token.len());
        // Writing to a string cannot fail.
        let _ = write!(
            text,
            "{edge}{open}{edge:#}{card}{token}{card:#}{edge}{close}{edge:#}{card}{padding}{card:#}"
        );
    }
    text
}
