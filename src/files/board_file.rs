//! Board files, which are plan files too when they have `moves`.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use super::plan_file::{self, StatedPlan};
use super::yaml::{self, Field, Node};
use super::{
    Fault, FaultKind, MAX_TEXT_BYTES, TextError, Wanted, goal_entry, load_text, moves_text, rules_entry,
    value,
};
use crate::game::{
    Board, DEFAULT_STEPS, Drops, Goal, MAX_CYCLE, MAX_STEPS, NotationError, Plan, Position, Preset,
    RuleChoice, Setup, SetupError, Tile, parse_drop, parse_row, tokens,
};

const KEYS: &[&str] = &["rules", "steps", "cycle", "drops", "goal", "unsure", "grid", "score", "moves"];
/// Room for the longest plan as `solve` prints it, with a 10×10 board for each move, in UTF-16.
const MAX_MOVES_BYTES: usize = 8 * 1024 * 1024;

/// What a file or a screen says of a game beside its board. Flags and the config fill the gaps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameChoices {
    pub rules: Option<RuleChoice>,
    pub steps: Option<u32>,
    pub cycle: Option<usize>,
    pub drops: Option<Vec<Option<Tile>>>,
    /// `Some(None)` is `goal: none`.
    pub goal: Option<Option<Goal>>,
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
            "goal" => self.goal = Some(goal_entry::read(field)?),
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
            goal: self.goal.or(weaker.goal),
        }
    }
}

/// A board file. Its `Display` is the file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardFile {
    pub board: Board,
    pub game: GameChoices,
    /// The kinds whose family is a guess. Of those that a file lists, only the ones on its board count.
    pub unsure: BTreeSet<Tile>,
    /// In a plan file, whose `game` then leaves nothing to the config: a plan is the same on any machine.
    pub plan: Option<Plan>,
    pub lines: LineNumbers,
}

/// Where things stood in the file, for faults that show only once flags and config are known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineNumbers {
    pub rows: Vec<usize>,
    pub drops: Option<usize>,
    pub unsure: Option<usize>,
}

impl LineNumbers {
    pub fn of(&self, error: &SetupError) -> Option<usize> {
        match error {
            SetupError::HoldsMatch { squares, .. } => self.rows.get(squares[0].row).copied(),
            SetupError::TooManySteps(_) => None,
        }
    }
}

impl BoardFile {
    pub fn new(board: Board, game: GameChoices) -> BoardFile {
        BoardFile { board, game, unsure: BTreeSet::new(), plan: None, lines: LineNumbers::default() }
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
            goal: setup.goal.map(Some),
        };
        BoardFile { unsure: setup.unsure.clone(), ..BoardFile::new(setup.board.clone(), game) }
    }

    pub fn of_plan(plan: &Plan) -> BoardFile {
        BoardFile { plan: Some(plan.clone()), ..BoardFile::of(&plan_file::stated_setup(plan)) }
    }

    /// The game of a file that [`BoardFile::of`] made.
    pub fn into_setup(self) -> Option<Setup> {
        let drops = Drops::new(&self.game.drops.unwrap_or_default(), self.game.cycle?).ok()?;
        Some(Setup {
            board: self.board,
            rules: self.game.rules?.rules(),
            steps: self.game.steps?,
            drops,
            goal: self.game.goal.flatten(),
            unsure: self.unsure,
        })
    }

    /// `-` is standard input.
    pub fn load(path: &Path) -> Result<BoardFile, TextError> {
        load_text(path, MAX_TEXT_BYTES, BoardFile::parse)
    }

    /// A file that must be a plan file.
    pub fn load_plan(path: &Path) -> Result<Plan, TextError> {
        load_text(path, MAX_TEXT_BYTES, |text| BoardFile::parse(text)?.plan.ok_or(FaultKind::NoMoves.at(1)))
    }

    pub fn parse(text: &str) -> Result<BoardFile, Fault> {
        let mut game = GameChoices::default();
        let mut stated_plan = StatedPlan::default();
        let mut drops_line = None;
        let (mut unsure, mut unsure_line) = (BTreeSet::new(), None);
        let mut rows = Vec::new();
        if yaml::content_lines(text).any(|(_, line)| yaml::tidy(line).contains(':')) {
            for field in yaml::fields(text, KEYS)? {
                if stated_plan.take(&field)? {
                    continue;
                }
                if field.key == "unsure" {
                    (unsure, unsure_line) = (unsure_kinds(&field)?, Some(field.line));
                } else if !game.take(&field)? {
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
        let lines = LineNumbers {
            rows: rows.iter().map(|(number, _)| *number).collect(),
            drops: drops_line,
            unsure: unsure_line,
        };
        let board = board(&rows)?;
        // Whoever corrects a kind's letter in the grid has answered for it.
        unsure.retain(|&kind| board.tiles().any(|(_, tile)| tile == kind));
        let file = BoardFile { board, game, unsure, plan: None, lines };
        if stated_plan.is_given() { file.with_plan(stated_plan) } else { Ok(file) }
    }

    /// Fills the gaps with the defaults, and replays the plan on that game.
    fn with_plan(self, stated: StatedPlan) -> Result<BoardFile, Fault> {
        let rules = self.game.rules.unwrap_or(Preset::King.into());
        let (steps, cycle) =
            (self.game.steps.unwrap_or(DEFAULT_STEPS), self.game.cycle.unwrap_or(rules.preset.cycle()));
        let (listed, goal) = (self.game.drops.unwrap_or_default(), self.game.goal.flatten());
        let drops = Drops::new(&listed, cycle)
            .map_err(|error| FaultKind::Drops(error).at(self.lines.drops.unwrap_or(1)))?;
        let setup = Setup {
            board: self.board.clone(),
            rules: rules.rules(),
            steps,
            drops,
            goal,
            unsure: self.unsure.clone(),
        };
        let start = Position::new(setup).map_err(|error| {
            let line = self.lines.of(&error).unwrap_or(1);
            FaultKind::Setup(error).at(line)
        })?;
        let game = GameChoices {
            rules: Some(rules),
            steps: Some(steps),
            cycle: Some(cycle),
            drops: Some(listed),
            goal: Some(goal),
        };
        Ok(BoardFile { game, plan: Some(stated.check(start)?), ..self })
    }
}

fn unsure_kinds(field: &Field) -> Result<BTreeSet<Tile>, Fault> {
    let kind = |token: &String| {
        let refused =
            || FaultKind::Value { key: field.key.clone(), typed: token.clone(), wanted: Wanted::Kinds };
        parse_drop(token).ok().flatten().ok_or_else(|| refused().at(field.line_of(token)))
    };
    tokens(&field.node()?.flat()).iter().map(kind).collect()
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
        match self.game.goal {
            Some(Some(goal)) => writeln!(f, "goal: {goal}")?,
            Some(None) if self.plan.is_none() => writeln!(f, "goal: none")?,
            _ => {}
        }
        if !self.unsure.is_empty() {
            writeln!(f, "unsure: {}", self.unsure.iter().map(Tile::to_string).collect::<Vec<_>>().join(" "))?;
        }
        writeln!(f, "grid: |")?;
        self.board.to_string().lines().try_for_each(|row| writeln!(f, "  {row}"))?;
        self.plan.iter().try_for_each(|plan| plan_file::write(plan, f))
    }
}

/// Plays from `start` the moves in a file: a list of them, a plan file, or whatever `solve` printed.
pub fn replay_moves_file(path: &Path, start: Position) -> Result<Plan, TextError> {
    load_text(path, MAX_MOVES_BYTES, |text| replay_moves(text, start))
}

pub fn replay_moves(text: &str, start: Position) -> Result<Plan, Fault> {
    let has_key = |key: &str| text.lines().filter_map(yaml::split_key).any(|(found, _)| found == key);
    if !has_key("moves") || text.contains("\"moves\"") {
        return plan_file::replay(start, &moves_text::parse(text)?);
    }
    let mut stated = StatedPlan::default();
    for field in yaml::fields(text, KEYS)?.iter().filter(|field| field.key == "moves") {
        stated.take(field)?;
    }
    stated.check(start)
}

#[cfg(test)]
mod tests;
