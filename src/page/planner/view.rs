//! What the page is told of the planner.

use std::cmp::Reverse;

use serde_json::{Map, Value, json};

use super::draft::{Draft, Origin};
use super::outcome::Outcome;
use super::questions;
use super::session::Session;
use super::work::Work;
use crate::files::BoardFile;
use crate::game::{Aim, Cell, Goal, Merge, Plan, Position, SetupError, Square, Tile, Turn, Wave};
use crate::lang::Say;
use crate::page::state::{grid, of_move, of_question, weighting};
use crate::show::advice::{gain, no_move, projection};
use crate::show::plan::{as_players_write, goal_left, goal_outcome};
use crate::store::{KeptPlan, KeptPlans};

/// More waves of one move than anyone steps through. Some drop cycles cascade for ever.
const WAVES_SHOWN: usize = 40;

/// Small enough to be asked for several times a second.
pub fn progress(session: &Session) -> Value {
    let search = session.search.as_ref().map(|search| {
        json!({
            "seconds": search.time.as_secs(),
            "elapsed": search.started.elapsed().min(search.time).as_secs(),
        })
    });
    json!({"revision": session.revision, "search": search})
}

pub fn whole(session: &Session, plans: &KeptPlans) -> Value {
    let mut whole = progress(session);
    whole["game"] = session.game.into();
    whole["undo"] = json!(session.last_change());
    whole["failure"] = json!(session.failure.as_ref().or(session.unsaved.as_ref()));
    whole["work"] = json!(session.work.as_ref().map(|work| of_work(work, plans)));
    whole
}

fn of_work(work: &Work, plans: &KeptPlans) -> Value {
    let kept = work.kept_plan(plans);
    let file = work.shown().filter(|shown| shown.is_sure()).map(|shown| BoardFile::of_plan(&shown.plan));
    json!({
        "draft": of_draft(&work.draft),
        "plan": work.shown().map(|shown| of_outcome(shown, kept.as_ref())),
        "trial": work.trial.as_ref().map(|trial| json!({"at": trial.at, "comparison": work.comparison()})),
        "is_plan_file": file.is_some(),
        "file": file.unwrap_or_else(|| work.draft.board_file()).to_string(),
    })
}

fn of_draft(draft: &Draft) -> Value {
    let (setup, problem) = (&draft.setup, draft.position().err());
    let (origin, screenshot) = match &draft.origin {
        Origin::Screenshot(shot) => {
            let own = shot.own_pictures(&setup.board).into_iter();
            let own = own.map(|(cell, square)| (cell.to_string(), json!(square.map(|it| it.to_string()))));
            (
                "screenshot",
                json!({"id": shot.id, "guessed": shot.is_guessed, "pictures": own.collect::<Map<_, _>>()}),
            )
        }
        Origin::WholeGame(_) => ("whole game", Value::Null),
        Origin::Saved => ("saved", Value::Null),
        Origin::Live => ("live", Value::Null),
        Origin::Game => ("game", Value::Null),
        Origin::Text => ("text", Value::Null),
        Origin::Kept => ("kept", Value::Null),
        Origin::Empty => ("empty", Value::Null),
    };
    json!({
        "origin": origin,
        "screenshot": screenshot,
        "cast": draft.cast,
        "missing": draft.missing().iter().map(Say::say).collect::<Vec<_>>(),
        "questions": questions::open(setup).iter().map(of_question).collect::<Vec<_>>(),
        "grid": grid(&setup.board),
        "mode": setup.rules.preset.name(),
        "steps": setup.steps,
        "cycle": setup.drops.cycle().unwrap_or(0),
        "drops": setup.drops.tokens(),
        "weighting": weighting(&setup.rules),
        "goal": setup.goal.map(of_goal),
        "assumed": draft.assumed,
        "problem": problem.as_ref().map(|problem| json!({
            "words": problem.say(),
            "squares": if let SetupError::HoldsMatch { squares, .. } = problem { places(squares) } else { Vec::new() },
        })),
    })
}

fn of_goal(goal: Goal) -> Value {
    let wanted: Vec<_> = goal.wanted().map(|(tile, count)| (tile.to_string(), count)).collect();
    json!({"aim": if goal.aim() == Aim::Make { "make" } else { "collect" }, "wanted": wanted})
}

fn places(squares: &[Square]) -> Vec<(usize, usize)> {
    squares.iter().map(|square| (square.row, square.col)).collect()
}

fn is_exact(outcome: &Outcome) -> bool {
    outcome.advice.exact && outcome.plan.is_certain()
}

fn of_outcome(outcome: &Outcome, kept: Option<&Plan>) -> Value {
    let (Outcome { plan, advice }, start) = (outcome, outcome.plan.start());
    let mut army: Vec<(&Tile, &u32)> = plan.collected().iter().collect();
    army.sort_by_key(|(tile, _)| (Reverse(tile.tier), tile.family));
    let listed = |(before, turn): (Position, Turn)| {
        let tiles: Vec<_> = turn.played.squares().into_iter().map(|at| before.board().token(at)).collect();
        json!({"name": turn.played.to_string(), "short": turn.played.say(), "tiles": tiles, "points": turn.points()})
    };
    json!({
        "score": advice.score,
        "exact": is_exact(outcome),
        "projection": projection(start, advice.score, is_exact(outcome)),
        "goal": goal_outcome(start, advice),
        "no_move": (plan.moves().is_empty() && !plan.reaches_goal()).then(|| no_move(start)),
        "written": as_players_write(plan),
        "shortcoming": outcome.shortcoming(),
        "kept": kept.map(|kept| json!({"score": kept.score(), "is_beaten": plan.beats(kept), "is_this": kept.moves() == plan.moves()})),
        "army": army.iter().map(|(tile, count)| (tile.to_string(), count)).collect::<Vec<_>>(),
        "moves": plan.turns().map(listed).collect::<Vec<_>>(),
    })
}

/// The board after `played` moves, and what the next one does.
pub fn step(outcome: &Outcome, played: usize) -> Option<Value> {
    let (position, of_merge) = (outcome.position_after(played)?, |merge: &Merge| {
        json!({
            "tile": merge.tile.to_string(),
            "product": Cell::from(merge.tile.merged()).to_string(),
            "squares": places(&merge.squares),
            "points": merge.points,
        })
    });
    let of_wave = |wave: &Wave| json!({"grid": grid(&wave.before), "merges": wave.merges.iter().map(of_merge).collect::<Vec<_>>()});
    let turn = outcome.plan.moves().get(played).and_then(|&next| position.clone().play(next).ok());
    Some(json!({
        "grid": grid(position.board()),
        "steps": position.steps(),
        "score": position.score(),
        "can_drag": position.rules().drag,
        "next": turn.map(|turn| json!({
            "move": of_move(&position, turn.played),
            "gain": gain(&position, &turn),
            "waves": turn.waves.iter().take(WAVES_SHOWN).map(of_wave).collect::<Vec<_>>(),
        })),
    }))
}

pub fn kept(plans: &KeptPlans) -> Value {
    let (kept, unread) = plans.list();
    let listed = |KeptPlan { id, plan }: &KeptPlan| {
        let start = plan.start();
        json!({
            "id": id,
            "grid": grid(start.board()),
            "mode": start.rules().preset.name(),
            "steps": start.steps(),
            "moves": plan.moves().len(),
            "score": plan.score(),
            "goal": start.goal().map(goal_left),
        })
    };
    json!({
        "plans": kept.iter().map(listed).collect::<Vec<_>>(),
        "unread": unread.iter().map(Say::say).collect::<Vec<_>>(),
    })
}
