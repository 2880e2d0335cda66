//! What a search has come to.

use crate::game::{Plan, Position};
use crate::lang::{Text, text};
use crate::solver::Advice;

/// Advice, with its moves replayed.
pub struct Outcome {
    pub plan: Plan,
    pub advice: Advice,
}

impl Outcome {
    pub fn new(start: Position, advice: Advice) -> Outcome {
        Outcome { plan: Plan::while_legal(start, &advice.moves), advice }
    }

    pub fn of_plan(plan: Plan) -> Outcome {
        Outcome { advice: Advice::of_plan(&plan), plan }
    }

    /// The first `played` moves of this plan, and then `rest`, which is advice for where they lead.
    pub fn continued(&self, played: usize, mut rest: Advice) -> Outcome {
        rest.moves.splice(..0, self.plan.moves()[..played].iter().copied());
        if played > 0 {
            // They are about a later position than the first.
            rest.alternatives.clear();
            rest.goal.iter_mut().for_each(|goal| goal.proved = false);
        }
        Outcome::new(self.plan.start().clone(), rest)
    }

    /// The position after `played` of the moves.
    pub fn position_after(&self, played: usize) -> Option<Position> {
        let moves = self.plan.moves().get(..played)?;
        Some(Plan::while_legal(self.plan.start().clone(), moves).end().clone())
    }

    /// Whether the real game will bear it out to its end.
    pub fn is_sure(&self) -> bool {
        self.plan.is_certain() && self.plan.is_whole()
    }

    /// Why it cannot be kept, if it cannot.
    pub fn shortcoming(&self) -> Option<Text> {
        let start = self.plan.start();
        Some(match () {
            _ if self.plan.moves().is_empty() => {
                text!("a plan needs a move to be kept", "没有走法的方案不能保存")
            }
            _ if !start.board().unknown().is_empty() => {
                text!(
                    "to keep a plan, first name every ?? on the board",
                    "要保存方案，请先填好棋盘上所有的 ??"
                )
            }
            _ if !start.unsure().is_empty() => text!(
                "the families of {kinds} are guesses; to keep a plan, first answer the questions below",
                "{kinds} 的家族只是推测；要保存方案，请先回答下面的问题",
                kinds = Text::list(start.unsure().iter().map(Text::verbatim))
            ),
            _ if !self.is_sure() => text!(
                "the moves go only as far as the drops are known; fill in the drops to plan and keep the whole game",
                "掉落未知，只能算到这里；填好掉落后才能算出并保存整局方案"
            ),
            _ if start.goal().is_some() && !self.plan.reaches_goal() => {
                text!("a plan that misses its goal is not kept", "没有达成目标的方案不能保存")
            }
            _ => return None,
        })
    }
}
