//! Lists of moves: as people type them, and as `solve` prints them in either language or as JSON.

use super::yaml;
use super::{Fault, FaultKind};
use crate::game::{Board, Cell, Move, NotationError, Square, move_words};

/// A move, and the line that it starts on.
pub type NumberedMove = (usize, WrittenMove);

/// A move that may need its board to be understood. Players write `3-4` for the fourth cell of row 3, and do not
/// count holes.
#[derive(Clone, Copy, Debug)]
pub struct WrittenMove {
    played: Move,
    skips_holes: [bool; 2],
}

impl WrittenMove {
    /// `board` is the game's first, whose holes are its shape.
    pub fn on(self, board: &Board) -> Move {
        let place = |square: Square, skips_holes: bool| {
            let row = (0..).map(|col| Square::new(square.row, col));
            let mut cells = row.filter(|&at| !skips_holes || board.get(at) != Some(Cell::Hole));
            cells.nth(square.col).expect("a row goes on for ever")
        };
        match (self.played, self.skips_holes) {
            (Move::Swap(a, b), [first, second]) => Move::Swap(place(a, first), place(b, second)),
            (Move::Drag(square), [first, _]) => Move::Drag(place(square, first)),
        }
    }
}

impl std::str::FromStr for WrittenMove {
    type Err = NotationError;

    fn from_str(typed: &str) -> Result<WrittenMove, NotationError> {
        match listed([(1, typed)]).as_deref() {
            Ok(&[(_, written)]) => Ok(written),
            _ => typed.parse().map(|played| WrittenMove { played, skips_holes: [false; 2] }),
        }
    }
}

/// Marks a word for a cell as one that a player has counted.
const COUNTED: char = '~';

/// With each `3-4` as `~R3C4`.
fn with_counted_cells(line: &str) -> String {
    let spaced = line.split('-').map(str::trim).collect::<Vec<_>>().join("-");
    let is_in_a_cell = |it: &u8| it.is_ascii_alphanumeric() || *it == b'-';
    let pieces =
        spaced.as_bytes().chunk_by(|a, b| is_in_a_cell(a) == is_in_a_cell(b)).map(String::from_utf8_lossy);
    let is_number = |it: &str| it.parse::<u16>().is_ok();
    let spell = |piece: std::borrow::Cow<str>| match piece.trim_start_matches('-').split_once('-') {
        Some((row, nth)) if is_number(row) && is_number(nth) => format!(" {COUNTED}R{row}C{nth} "),
        _ => piece.into_owned(),
    };
    pieces.map(spell).collect()
}

/// A whole file of moves.
pub fn parse(text: &str) -> Result<Vec<NumberedMove>, Fault> {
    let lines: Vec<(usize, &str)> = yaml::content_lines(text).collect();
    if let Some(moves) = json_moves(text) {
        return moves;
    }
    // Only `solve` both numbers a move and names its tiles. All else that it prints is boards and totals.
    let is_printed = |line: &str| split_number(&yaml::tidy(line)).is_some_and(|(_, rest)| rest.contains('('));
    if lines.iter().any(|(_, line)| is_printed(line)) { printed_moves(&lines) } else { listed(lines) }
}

/// Moves in any layout: one a line or several, numbered or not, bare or as a YAML list.
pub fn listed<'a>(lines: impl IntoIterator<Item = (usize, &'a str)>) -> Result<Vec<NumberedMove>, Fault> {
    let mut words = lines.into_iter().flat_map(|(number, typed)| {
        let line = with_counted_cells(&yaml::tidy(typed).replace("\\n", " "));
        let line = line.replace(['[', ']', '|', '>', '-', '*', '•', '\''], " ");
        let words = move_words(&split_number(&line).map_or(&*line, |(_, rest)| rest).replace('.', " "));
        words.into_iter().map(move |word| (number, typed, word))
    });
    let mut moves = Vec::new();
    while let Some((number, typed, verb)) = words.next() {
        let squares = words.by_ref().take(if verb == "SWAP" { 2 } else { 1 }).map(|(.., word)| word);
        let squares: Vec<String> = squares.collect();
        let skips_holes = [0, 1].map(|at| squares.get(at).is_some_and(|it| it.starts_with(COUNTED)));
        let spelled = format!("{verb} {}", squares.join(" ").replace(COUNTED, ""));
        let played =
            spelled.parse().map(|played| WrittenMove { played, skips_holes }).map_err(|error| match error {
                NotationError::Square(word) if word.contains(char::is_numeric) => {
                    NotationError::Square(word.to_lowercase())
                }
                _ => NotationError::Move(typed.trim().trim_start_matches("- ").to_owned()),
            });
        moves.push((number, played.map_err(|error| FaultKind::Notation(error).at(number))?));
    }
    Ok(moves)
}

/// The number that a line starts with, as in `12. drag r1c1`, and the rest of it.
fn split_number(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.trim_start().split_once(['.', ',', ')'])?;
    // Points, as in `+640, and the step is given back`, would parse as a number too.
    Some((number.parse().ok().filter(|_| !number.starts_with('+'))?, rest))
}

fn printed_moves(lines: &[(usize, &str)]) -> Result<Vec<NumberedMove>, Fault> {
    let mut moves = Vec::new();
    for &(number, line) in lines {
        let tidied = yaml::tidy(line);
        match split_number(&tidied) {
            Some((place, _)) if place != moves.len() + 1 => {
                return Err(FaultKind::MissingMove(moves.len() + 1).at(number));
            }
            Some(_) => moves.extend(listed([(number, line)])?),
            // A move that somebody added below what was printed.
            None => moves.extend(tidied.parse().map(|played| (number, played))),
        }
    }
    Ok(moves)
}

/// The `moves` of a JSON object, or `None` if `text` is no such thing.
fn json_moves(text: &str) -> Option<Result<Vec<NumberedMove>, Fault>> {
    #[derive(serde::Deserialize)]
    struct Printed {
        moves: Vec<String>,
    }
    // Notes on standard error may have been saved before it.
    let start =
        text.match_indices('{').map(|(at, _)| at).find(|&at| at == 0 || text[..at].ends_with('\n'))?;
    let printed = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Printed>().next()?;
    let line_at = |at: usize| text[..at].matches('\n').count() + 1;
    let moves = match printed {
        Ok(printed) => printed.moves,
        Err(error) => return Some(Err(FaultKind::NotSolveJson.at(line_at(start) + error.line().max(1) - 1))),
    };
    let mut at = start + text[start..].rfind("\n  \"moves\"").unwrap_or(0);
    let with_line = moves.iter().map(|typed| {
        at += text[at..].find(typed.as_str()).map_or(0, |found| found + typed.len());
        (line_at(at), typed.as_str())
    });
    Some(listed(with_line))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Say;

    #[test]
    fn every_way_of_writing_moves_reads_the_same() {
        for text in [
            "swap r1c2 r10c3\ndrag r4c4",
            "- swap r1c2 r10c3\n- 'drag r4c4'",
            "交换1-2与10-3,拖出4-4.",
            "1.交换 1 - 2 与 10-3；\n2.拖出４－４。",
            "[swap r1c2\n  r10c3, \"drag r4c4\"]",
            "１、交换ｒ１ｃ２，ｒ１０ｃ３\n２）拖出 r4c4 # 橙",
            "交换 第1行第2列 和 第10行第3列；拖出 第4行第4列",
            "1. swap r1c2 r10c3 (A1 with B2)\n   +30; total 30\n  1  A1 .. XX\n\n2. drag r4c4 (A4) off the board\n\
             +640, and the step is given back\n\
             Other first moves:\n  swap r1c1 r2c2, about 20",
            "1. 交换 第1行第2列（白色 A1）和 第10行第3列（绿色 B2）\n2. 拖出 第4行第4列（紫色 A4）\n最终得分 30（精确）",
            "Wrote a.gif\n{\"alternatives\":[{\"move\":\"drag r1c1\"}],\"moves\":[\"swap r1c2 r10c3\",\"drag r4c4\"]}\n",
        ] {
            let moves: Vec<String> =
                parse(text).unwrap().iter().map(|(_, it)| it.played.to_string()).collect();
            assert_eq!(moves, ["swap r1c2 r10c3", "drag r4c4"], "{text}");
        }
    }

    #[test]
    fn players_do_not_count_holes() {
        let board: Board = ".. A1 .. B1\nXX A1 B1 ..\nA1 B1 C1 C1".parse().unwrap();
        let on_it = |typed: &str| typed.parse::<WrittenMove>().unwrap().on(&board).to_string();
        assert_eq!(on_it("交换1-2与2-2"), "swap r1c4 r2c2");
        assert_eq!(on_it("swap r1c2 1-2"), "swap r1c2 r1c4");
        assert_eq!(on_it("拖出1-3."), "drag r1c5");
    }

    #[test]
    fn a_fault_has_its_line_and_nothing_is_skipped_in_silence() {
        for (text, line, cause) in [
            ("drag r1c1\njump r1c1", 2, "\"jump r1c1\" is not a move"),
            ("drag r1c1\nswap r1c1\ndrag r2c2", 2, "\"swap r1c1\" is not a move"),
            ("1. drag r1c1\n2. drag r0c1", 2, "\"r0c1\" is not a place"),
            ("1. drag r1c1 (A1)\n\n3. drag r1c1 (A1)", 3, "move 2 is missing"),
            ("1. drag r1c1 (A1)\n2. darg r1c1 (A1)", 2, "not a move"),
            ("{\n  \"moves\": [\n    \"drag r1c1\",\n    \"drag\"\n  ]\n}", 4, "not a move"),
            ("{\"moves\": [\"drag r1c1\", \"dr", 1, "JSON"),
        ] {
            let fault = parse(text).unwrap_err();
            assert_eq!(fault.line, line, "{text}");
            assert!(fault.cause.say().en.contains(cause), "{text}: {}", fault.cause.say().en);
        }
    }
}
