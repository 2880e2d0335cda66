//! What a search has come to.

use crate::game::{Plan, Position};
use crate::lang::{Text, text};
use crate::show::plan::goal_outcome;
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

    /// With a goal it is the moves that count, and else the points.
    pub fn compared_with(&self, best: &Outcome) -> Text {
        let ([ours, theirs], score) = ([self, best].map(|it| it.plan.moves().len()), best.advice.score);
        let cost = score.saturating_sub(self.advice.score);
        let as_good = || text!("Your line is as good as the best plan.", "你的走法不比最佳方案差。");
        match (best.plan.reaches_goal(), self.plan.reaches_goal()) {
            (true, true) if ours > theirs => {
                let more = ours - theirs;
                text!(
                    "Moves to the goal: {ours} by your line, and {theirs} by the best plan. That is {more} more.",
                    "你的走法 {ours} 手达成目标，最佳方案 {theirs} 手，多用 {more} 手。"
                )
            }
            (_, true) => as_good(),
            (true, false) => text!(
                "No way to the goal was found on your line. Moves to it by the best plan: {theirs}.",
                "按你的走法没有找到达成目标的办法；最佳方案 {theirs} 手达成。"
            ),
            _ if let Some(outcome) = goal_outcome(best.plan.start(), &best.advice) => {
                text!("By the best plan: {outcome}.", "按最佳方案：{outcome}。", outcome = outcome)
            }
            _ if cost == 0 => as_good(),
            _ if self.is_sure() && best.is_sure() => {
                text!(
                    "The best plan scores {score}, so your line costs {cost}.",
                    "最佳方案得 {score} 分，你的走法少得 {cost} 分。"
                )
            }
            _ => text!(
                "The best plan scores about {score}, so your line costs about {cost}.",
                "最佳方案约得 {score} 分，你的走法约少得 {cost} 分。"
            ),
        }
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
                    "要保存方案，请先填好沙盘上所有的 ??"
                )
            }
            _ if !start.unsure().is_empty() => text!(
                "the families of {kinds} are guesses; to keep a plan, first answer the questions above",
                "{kinds} 的家族只是推测；要保存方案，请先回答上面的问题",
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
