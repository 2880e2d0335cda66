//! What makes a board file a plan file: its `score` and its `moves`.

use std::fmt;

use super::moves_text::{self, NumberedMove};
use super::yaml::Field;
use super::{Fault, FaultKind, value};
use crate::game::{Drops, Plan, Position, Setup};

/// A plan's drops that never repeat are written as far as it draws them, and so many more for each
/// step, which is what a search needs in order to plan on them.
const SPARE_DROPS_PER_STEP: usize = 8;
/// No more spare ones are written than make this many in all, which keeps the file under its limit.
const MOST_DROPS_WRITTEN: usize = 6000;

/// The two keys as they were typed, not yet checked.
#[derive(Default)]
pub struct StatedPlan {
    moves: Option<Vec<NumberedMove>>,
    /// With its line.
    score: Option<(usize, u64)>,
}

impl StatedPlan {
    /// Reads `field` if it is one of these keys, and returns whether it was.
    pub fn take(&mut self, field: &Field) -> Result<bool, Fault> {
        match field.key.as_str() {
            "moves" => {
                self.moves =
                    Some(moves_text::listed(field.lines.iter().map(|(number, line)| (*number, &**line)))?)
            }
            "score" => {
                let score =
                    field.read(|typed| value::number(&typed.replace([',', '_', ' '], ""), 0..=u64::MAX))?;
                self.score = Some((field.line, score));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn is_given(&self) -> bool {
        self.moves.is_some() || self.score.is_some()
    }

    /// The plan, if its moves can be played from `start` and give its score.
    pub fn check(self, start: Position) -> Result<Plan, Fault> {
        let plan = replay(start, &self.moves.unwrap_or_default())?;
        match self.score {
            Some((line, stated)) if stated != plan.score() => {
                Err(FaultKind::WrongScore { stated, replayed: plan.score(), moves: plan.moves().len() }
                    .at(line))
            }
            _ => Ok(plan),
        }
    }
}

/// Refuses an illegal move with its line.
pub fn replay(start: Position, numbered: &[NumberedMove]) -> Result<Plan, Fault> {
    let moves: Vec<_> = numbered.iter().map(|(_, written)| written.on(start.board())).collect();
    Plan::new(start, &moves)
        .map_err(|(index, illegal)| FaultKind::Illegal(moves[index], illegal).at(numbered[index].0))
}

/// The game that the file of `plan` states.
pub fn stated_setup(plan: &Plan) -> Setup {
    let mut setup = plan.start().setup().clone();
    if setup.drops.cycle().is_none() {
        let drawn = plan.end().dropped() - plan.start().dropped();
        let written =
            (drawn + SPARE_DROPS_PER_STEP * setup.steps as usize).min(MOST_DROPS_WRITTEN).max(drawn);
        setup.drops = Drops::once(setup.drops.listed().take(written));
    }
    setup
}

/// The score comes first, so that a paste which lost its end is refused.
pub fn write(plan: &Plan, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(f, "score: {}", plan.score())?;
    writeln!(f, "moves:{}", if plan.moves().is_empty() { " []" } else { "" })?;
    plan.moves().iter().try_for_each(|played| writeln!(f, "- {played}"))
}
