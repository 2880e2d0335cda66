//! Board files, and files of moves.

use std::fmt;
use std::path::Path;

use super::yaml::{self, Field, Node};
use super::{Fault, FaultKind, MAX_TEXT_BYTES, TextError, load_text, rules_entry, value};
use crate::game::{
    Board, Drops, MAX_CYCLE, MAX_STEPS, Move, NotationError, RuleChoice, Setup, Tile, parse_drop, parse_row,
    tokens,
};

const KEYS: &[&str] = &["rules", "steps", "cycle", "drops", "grid"];
/// Room for the longest plan in any encoding, with comments.
const MAX_MOVES_BYTES: usize = 1024 * 1024;

/// What a file or a screen says of a game beside its board. Flags and the config fill the gaps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameChoices {
    pub rules: Option<RuleChoice>,
    pub steps: Option<u32>,
    pub cycle: Option<usize>,
    pub drops: Option<Vec<Option<Tile>>>,
}

impl GameChoices {
    /// Reads `field` if it is one of these keys, and returns whether it was.
    pub fn take(&mut self, field: &Field) -> Result<bool, Fault> {
        match field.key.as_str() {
            "rules" => self.rules = Some(rules_entry::read(field)?),
            "steps" => {
                self.steps = Some(field.read(|typed| value::number(typed, 0..=MAX_STEPS.into()))? as u32)
            }
            "cycle" => {
                self.cycle = Some(field.read(|typed| value::number(typed, 0..=MAX_CYCLE as u64))? as usize)
            }
            "drops" => {
                let drop = |token: &String| {
                    parse_drop(token).map_err(|error| FaultKind::Notation(error).at(field.line_of(token)))
                };
                self.drops = Some(tokens(&field.node()?.flat()).iter().map(drop).collect::<Result<_, _>>()?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// These choices, with the gaps filled from `weaker`.
    pub fn or(&self, weaker: &GameChoices) -> GameChoices {
        GameChoices {
            rules: self.rules.or(weaker.rules),
            steps: self.steps.or(weaker.steps),
            cycle: self.cycle.or(weaker.cycle),
            drops: self.drops.clone().or_else(|| weaker.drops.clone()),
        }
    }
}

/// A board file. Its `Display` is the file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardFile {
    pub board: Board,
    pub game: GameChoices,
    pub lines: Lines,
}

/// Where things stood in the file, for faults that show only once flags and config are known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    pub rows: Vec<usize>,
    pub drops: Option<usize>,
}

impl BoardFile {
    pub fn new(board: Board, game: GameChoices) -> BoardFile {
        BoardFile { board, game, lines: Lines::default() }
    }

    /// The file for what a screen showed.
    pub fn seen(board: Board, steps: Option<u32>, drops: Option<Vec<Option<Tile>>>) -> BoardFile {
        BoardFile::new(board, GameChoices { steps, drops, ..GameChoices::default() })
    }

    /// The file that says all of `setup`.
    pub fn of(setup: &Setup) -> BoardFile {
        let game = GameChoices {
            rules: Some(setup.rules.into()),
            steps: Some(setup.steps),
            cycle: Some(setup.drops.cycle().unwrap_or(0)),
            drops: Some(setup.drops.listed().collect()),
        };
        BoardFile::new(setup.board.clone(), game)
    }

    /// The game of a file that [`BoardFile::of`] made.
    pub fn into_setup(self) -> Option<Setup> {
        let drops = Drops::new(&self.game.drops.unwrap_or_default(), self.game.cycle?).ok()?;
        Some(Setup { board: self.board, rules: self.game.rules?.rules(), steps: self.game.steps?, drops })
    }

    /// `-` is standard input.
    pub fn load(path: &Path) -> Result<BoardFile, TextError> {
        load_text(path, MAX_TEXT_BYTES, BoardFile::parse)
    }

    pub fn parse(text: &str) -> Result<BoardFile, Fault> {
        let mut game = GameChoices::default();
        let mut drops_line = None;
        let mut rows = Vec::new();
        if yaml::content_lines(text).any(|(_, line)| yaml::tidy(line).contains(':')) {
            for field in yaml::fields(text, KEYS)? {
                if !game.take(&field)? {
                    rows = grid_rows(&field)?;
                } else if field.key == "drops" {
                    drops_line = Some(field.line);
                }
            }
        } else {
            rows = yaml::content_lines(text).map(|(number, line)| (number, yaml::tidy(line))).collect();
        }
        if let (Some(drops), Some(cycle), Some(line)) = (&game.drops, game.cycle, drops_line) {
            Drops::new(drops, cycle).map_err(|error| FaultKind::Drops(error).at(line))?;
        }
        rows.retain(|(_, row)| !tokens(row).is_empty());
        let lines = Lines { rows: rows.iter().map(|(number, _)| *number).collect(), drops: drops_line };
        Ok(BoardFile { board: board(&rows)?, game, lines })
    }
}

/// The text of each row, with its line.
fn grid_rows(field: &Field) -> Result<Vec<(usize, String)>, Fault> {
    let mut lines: Vec<(usize, String)> =
        field.lines.iter().map(|(number, line)| (*number, yaml::tidy(line))).collect();
    if !field.tidied().trim_start().starts_with(['[', '-', '"', '\'']) {
        // A row a line, whether or not the `|` that YAML needs for that was typed.
        if lines[0].1.trim_start().starts_with(['|', '>']) {
            lines[0].1 = lines[0].1.trim_start_matches([' ', '|', '>', '-', '+', '2', '4']).to_owned();
        }
        return Ok(lines);
    }
    let rows: Vec<String> = match field.node()? {
        Node::List(rows) => rows.iter().map(Node::flat).collect(),
        text => text.flat().lines().map(str::to_owned).collect(),
    };
    // The parser keeps no places, so a row's line is found by counting the cells before it.
    let cells_in = |text: &str| tokens(&text.replace(['[', ']', '-', '\''], " ")).len();
    let line_of_cell: Vec<usize> =
        lines.iter().flat_map(|(number, line)| std::iter::repeat_n(*number, cells_in(line))).collect();
    let mut before = 0;
    let numbered = rows.into_iter().map(|row| {
        let number = line_of_cell.get(before).copied().unwrap_or(field.line);
        before += cells_in(&row);
        (number, row)
    });
    Ok(numbered.collect())
}

fn board(rows: &[(usize, String)]) -> Result<Board, Fault> {
    let &(first_line, _) = rows.first().ok_or(FaultKind::NoGrid.at(1))?;
    let cells =
        rows.iter().map(|(line, row)| parse_row(row).map_err(|error| FaultKind::Notation(error).at(*line)));
    Board::from_rows(&cells.collect::<Result<Vec<_>, _>>()?).map_err(|error| {
        let line = match error {
            NotationError::Ragged { row, .. } => rows[row].0,
            _ => first_line,
        };
        FaultKind::Notation(error).at(line)
    })
}

impl fmt::Display for BoardFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(rules) = &self.game.rules {
            writeln!(f, "rules: {}", rules_entry::write(rules))?;
        }
        if let Some(steps) = self.game.steps {
            writeln!(f, "steps: {steps}")?;
        }
        if let Some(cycle) = self.game.cycle {
            writeln!(f, "cycle: {cycle}")?;
        }
        if let Some(drops) = self.game.drops.as_ref().filter(|drops| !drops.is_empty()) {
            writeln!(f, "drops: {}", Drops::once(drops.iter().copied()).tokens().join(" "))?;
        }
        writeln!(f, "grid: |")?;
        self.board.to_string().lines().try_for_each(|row| writeln!(f, "  {row}"))
    }
}

/// The moves in a file of one a line, each with its line.
pub fn load_moves(path: &Path) -> Result<Vec<(usize, Move)>, TextError> {
    load_text(path, MAX_MOVES_BYTES, |text| {
        let numbered =
            |(number, line): (usize, &str)| match yaml::tidy(line).trim_start_matches([' ', '-']).parse() {
                Ok(played) => Ok((number, played)),
                Err(error) => Err(FaultKind::Notation(error).at(number)),
            };
        yaml::content_lines(text).map(numbered).collect()
    })
}

#[cfg(test)]
mod tests;
