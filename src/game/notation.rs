//! Reading cells, rows and moves as people type them.

use std::str::FromStr;

use super::{Board, Cell, Family, Move, Size, Square, Tier, Tile};

/// Text that is not what it should be. Each variant holds what was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NotationError {
    Cell(String),
    Drop(String),
    Square(String),
    Move(String),
    Size(String),
    /// `row` counts from 0.
    Ragged {
        row: usize,
        cells: usize,
        expected: usize,
    },
    Shape {
        rows: usize,
        cols: usize,
    },
}

/// Turns what a Chinese keyboard or a word processor types into its ASCII twin.
pub(crate) fn fold(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
    let twin = |c: char| match c {
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET),
        '\u{3000}' | '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' => Some(' '),
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        // The ellipsis key types two of these, which is how a hole comes out.
        '。' | '｡' | '…' => Some('.'),
        '、' => Some(','),
        '【' => Some('['),
        '】' => Some(']'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '‐'..='―' | '−' => Some('-'),
        '×' => Some('x'),
        other => Some(other),
    };
    text.chars().filter_map(twin).collect()
}

/// The words of a row or a move, in capitals, whatever separates them.
pub(crate) fn tokens(text: &str) -> Vec<String> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
    let mut words: Vec<String> = Vec::new();
    for word in fold(text).to_ascii_uppercase().split(is_separator).filter(|word| !word.is_empty()) {
        match words.last_mut() {
            // `C2 +3` and `C2 + 3` are one cell.
            Some(last) if word.starts_with('+') || last.ends_with('+') => last.push_str(word),
            _ => words.push(word.to_owned()),
        }
    }
    words
}

/// The words of a move in their plain form, without what `solve` prints around them:
/// `交换 第1行第2列（白色 A1）和 …` gives `SWAP`, `R1C2`, and so on.
pub(crate) fn move_words(text: &str) -> Vec<String> {
    const PLAIN: [(&str, &str); 8] = [
        ("交换", " SWAP "),
        ("拖出", " DRAG "),
        ("行第", "C"),
        ("第", " R"),
        ("列", " "),
        ("和", " "),
        ("与", " "),
        ("OFF THE BOARD", " "),
    ];
    let folded = fold(text).to_ascii_uppercase();
    let outside_brackets =
        folded.split('(').map(|piece| piece.split_once(')').map_or(piece, |(_, after)| after));
    let text = outside_brackets.collect::<Vec<_>>().join(" ");
    tokens(&PLAIN.iter().fold(text, |text, (typed, plain)| text.replace(typed, plain)))
}

fn digits<T: FromStr>(text: &str) -> Option<T> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

fn cell(token: &str) -> Option<Cell> {
    match token {
        "XX" => return Some(Cell::Stone),
        ".." => return Some(Cell::Hole),
        "??" => return Some(Cell::Unknown),
        _ => {}
    }
    let (family, tier) = token.split_at_checked(token.len().checked_sub(1)?)?;
    Some(Cell::Tile(Tile { family: Family::named(family)?, tier: Tier::numbered(digits(tier)?)? }))
}

fn cell_with_bonus(token: &str) -> Option<(Cell, u32)> {
    let Some((name, bonus)) = token.split_once('+') else {
        return Some((cell(token)?, 0));
    };
    let cell = cell(name).filter(|cell| !matches!(cell, Cell::Stone | Cell::Hole))?;
    Some((cell, digits(bonus)?))
}

/// The cells of one row, each with its bonus.
pub(crate) fn parse_row(text: &str) -> Result<Vec<(Cell, u32)>, NotationError> {
    tokens(text).into_iter().map(|token| cell_with_bonus(&token).ok_or(NotationError::Cell(token))).collect()
}

/// One of [`tokens`] as a drop: a tile, or `None` for `??`.
pub(crate) fn parse_drop(token: &str) -> Result<Option<Tile>, NotationError> {
    match cell(token) {
        Some(Cell::Tile(tile)) => Ok(Some(tile)),
        Some(Cell::Unknown) => Ok(None),
        _ => Err(NotationError::Drop(token.to_owned())),
    }
}

impl Board {
    /// The board with these rows, from the top.
    pub(crate) fn from_rows(rows: &[Vec<(Cell, u32)>]) -> Result<Board, NotationError> {
        // The odd one out is the row to mend, even when it is the first.
        let rows_of = |cols: &usize| rows.iter().filter(|row| row.len() == *cols).count();
        let cols = rows.iter().map(Vec::len).rev().max_by_key(rows_of).unwrap_or(0);
        if let Some(row) = rows.iter().position(|row| row.len() != cols) {
            return Err(NotationError::Ragged { row, cells: rows[row].len(), expected: cols });
        }
        let size = Size::new(rows.len(), cols).ok_or(NotationError::Shape { rows: rows.len(), cols })?;
        let mut board = Board::from_fn(size, |_| Cell::Unknown);
        for square in size.squares() {
            let (cell, bonus) = rows[square.row][square.col];
            board.put(square, cell, bonus);
        }
        Ok(board)
    }
}

/// Bare rows, one a line.
impl FromStr for Board {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Board, NotationError> {
        let mut rows = text.lines().map(parse_row).collect::<Result<Vec<_>, _>>()?;
        rows.retain(|row| !row.is_empty());
        Board::from_rows(&rows)
    }
}

impl FromStr for Cell {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Cell, NotationError> {
        cell(&fold(text).trim().to_ascii_uppercase()).ok_or_else(|| NotationError::Cell(text.to_owned()))
    }
}

impl FromStr for Square {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Square, NotationError> {
        let from_one = |number: &str| digits::<u16>(number)?.checked_sub(1).map(usize::from);
        let square = |token: &str| {
            let (row, col) = token.strip_prefix('R')?.split_once('C')?;
            Some(Square::new(from_one(row)?, from_one(col)?))
        };
        square(&fold(text).trim().to_ascii_uppercase()).ok_or_else(|| NotationError::Square(text.to_owned()))
    }
}

impl FromStr for Move {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Move, NotationError> {
        let words = move_words(text);
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["SWAP", a, b] => Ok(Move::Swap(a.parse()?, b.parse()?)),
            ["DRAG", square] => Ok(Move::Drag(square.parse()?)),
            _ => Err(NotationError::Move(text.trim().to_owned())),
        }
    }
}

/// Rows by columns, such as `6x6`.
impl FromStr for Size {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Size, NotationError> {
        let sides = |folded: &str| {
            let (rows, cols) = folded.split_once(['x', 'X', '*'])?;
            Some((digits(rows.trim())?, digits(cols.trim())?))
        };
        let (rows, cols) = sides(&fold(text)).ok_or_else(|| NotationError::Size(text.to_owned()))?;
        Size::new(rows, cols).ok_or(NotationError::Shape { rows, cols })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chinese_keyboard_types_the_same_board() {
        let typed: Board = "ａ１，ｂ２＋３、xx\n\n。。\tc1　？？\r\nab5 +1;A1,……".parse().unwrap();
        assert_eq!(typed.to_string(), "A1    B2+3 XX\n..    C1   ??\nAB5+1 A1   ..\n");
    }

    #[test]
    fn near_misses_are_not_cells() {
        for token in ["A", "A0", "A6", "A12", "XX1", "ABC1", "XX+1", "A1+", "A1+-1", "甲1", "A一"] {
            assert_eq!(parse_row(token), Err(NotationError::Cell(token.to_owned())));
        }
    }

    #[test]
    fn the_odd_row_is_the_ragged_one() {
        let error = "A1 B1\nA1 B1 C1\nB1 C1 A1".parse::<Board>();
        assert_eq!(error, Err(NotationError::Ragged { row: 0, cells: 2, expected: 3 }));
    }

    #[test]
    fn moves_read_in_either_language() {
        assert_eq!("交换 Ｒ２Ｃ５，r10c1".parse::<Move>().unwrap().to_string(), "swap r2c5 r10c1");
        assert!("drag r0c1".parse::<Move>().is_err());
    }
}
