//! What a plan comes to, in words and as JSON: its army, its goal, and how it compares with another.

use serde_json::{Map, Value, json};

use crate::game::{Aim, Cell, Goal, Merge, Move, Plan, Position, Square, Tile, Turn, Wave};
use crate::lang::{Text, text};
use crate::solver::{Advice, GoalOutcome, WhatIf};

/// The tiles that the plan collects, the highest tier first.
pub fn army(plan: &Plan) -> Option<Text> {
    let mut kinds: Vec<_> = plan.collected().iter().collect();
    kinds.sort_by_key(|(tile, _)| (std::cmp::Reverse(tile.tier), tile.family));
    let army = Text::list(kinds.iter().map(|(tile, count)| Text::verbatim(format!("{count} × {tile}"))));
    match plan.end().board().unknown().is_empty() {
        _ if kinds.is_empty() => None,
        true => Some(text!("Army collected: {army}", "收集到的阵容：{army}", army = army)),
        false => Some(text!(
            "Army collected, as far as the drops are known: {army}",
            "收集到的阵容（仅计已知的掉落）：{army}",
            army = army
        )),
    }
}

/// What is still to do for `goal`.
pub fn goal_left(goal: Goal) -> Text {
    let left = goal.wanted().filter(|&(_, count)| count > 0);
    let tiles = Text::list(left.map(|(tile, count)| match goal.aim() {
        Aim::Make => Text::verbatim(tile),
        Aim::Collect => Text::verbatim(format!("{count} × {tile}")),
    }));
    match goal.aim() {
        _ if goal.is_reached() => text!("nothing", "无"),
        Aim::Make => text!("make {tiles}", "合成 {tiles}", tiles = tiles),
        Aim::Collect => text!("collect {tiles}", "收集 {tiles}", tiles = tiles),
    }
}

/// A line on how a game stands with its goal.
pub fn goal_standing(goal: Goal) -> Text {
    match goal.is_reached() {
        true => text!("The goal is reached.", "目标已达成。"),
        false => text!("Left of the goal: {left}", "目标还差：{left}", left = goal_left(goal)),
    }
}

/// Whether and how surely `advice` reaches the goal of `position`.
pub fn goal_outcome(position: &Position, advice: &Advice) -> Option<Text> {
    let (goal, moves) = (goal_left(position.goal()?), advice.moves.len());
    let in_moves = match moves {
        1 => text!("in 1 move", "1 手达成"),
        _ => text!("in {moves} moves", "{moves} 手达成"),
    };
    let outcome = match advice.goal? {
        GoalOutcome { reached: true, .. } if moves == 0 => {
            return Some(text!("The goal is reached already.", "目标已经达成。"));
        }
        GoalOutcome { reached: true, proved: true, .. } => {
            text!("reached {it}, and no shorter plan exists", "{it}，已证明没有更短的方案", it = in_moves)
        }
        GoalOutcome { reached: true, .. } => {
            text!("reached {it}; a shorter plan may exist", "{it}；可能还有更短的方案", it = in_moves)
        }
        GoalOutcome { seems_reached: true, .. } if moves == 0 => {
            text!("reached already, if the guessed families are right", "如果猜测的家族没错，已经达成")
        }
        GoalOutcome { seems_reached: true, .. } => text!(
            "reached {it}, unless an unread cell or a guessed family gets in the way",
            "{it}，但未识别的格子或猜测的家族可能使它落空",
            it = in_moves
        ),
        GoalOutcome { proved: true, .. } => text!("no plan can reach it", "已证明无法达成"),
        GoalOutcome { chance: Some(chance), .. } => {
            let (percent, games) = (100.0 * chance.share(), chance.games);
            text!(
                "about {percent:.0}% likely, by {games} games on sampled drops",
                "达成的机会约 {percent:.0}%（按抽样掉落模拟了 {games} 局）"
            )
        }
        GoalOutcome { .. } => text!(
            "no plan was found that reaches it; more time may find one",
            "没有找到能达成的方案；延长思考时间也许能找到"
        ),
    };
    Some(text!("Goal ({goal}): {outcome}", "目标（{goal}）：{outcome}", goal = goal, outcome = outcome))
}

/// How the move that was asked about compares with the best.
pub fn comparison(position: &Position, what_if: &WhatIf) -> Text {
    let WhatIf { asked, best } = what_if;
    let Some(&first) = best.moves.first().filter(|_| best.moves != asked.moves) else {
        return text!("No better first move was found.", "没有找到更好的第一手。");
    };
    let (score, cost) = (best.score, best.score.saturating_sub(asked.score));
    let worth = match goal_outcome(position, best) {
        Some(outcome) => outcome,
        None if best.exact && asked.exact => {
            text!(
                "It scores {score}, so your move costs {cost}.",
                "它得 {score} 分，你这一手少得 {cost} 分。"
            )
        }
        None => text!(
            "It scores about {score}, so your move costs about {cost}.",
            "它约得 {score} 分，你这一手约少得 {cost} 分。"
        ),
    };
    text!(
        "The best plan found starts with {first}. {worth}",
        "找到的最佳方案第一手是{first}。{worth}",
        first = first,
        worth = worth
    )
}

/// The moves as players write them to each other, in which `3-4` is the fourth cell of row 3, not counting holes.
pub fn as_players_write(plan: &Plan) -> String {
    let board = plan.start().board();
    let cell = |square: Square| {
        let nth = (0..=square.col).filter(|&col| board[Square::new(square.row, col)] != Cell::Hole).count();
        format!("{}-{nth}", square.row + 1)
    };
    let write = |played: &Move| match *played {
        Move::Swap(a, b) => format!("交换{}与{}", cell(a), cell(b)),
        Move::Drag(square) => format!("拖出{}", cell(square)),
    };
    plan.moves().iter().map(write).collect::<Vec<_>>().join(",") + "."
}

/// What a move did, wave by wave.
pub fn turn_json(turn: &Turn) -> Value {
    json!({
        "move": turn.played.to_string(),
        "points": turn.points(),
        "free": turn.free,
        "dragged": turn.dragged.map(|tile| json!({"tile": tile.to_string(), "points": turn.drag_points})),
        "waves": turn.waves.iter().map(wave_json).collect::<Vec<_>>(),
        "drops": turn.drops().map(|drop| drop.to_string()).collect::<Vec<_>>(),
    })
}

pub fn wave_json(wave: &Wave) -> Value {
    let region = |merge: &Merge| {
        json!({
            "tile": merge.tile.to_string(),
            "cells": merge.squares.iter().map(Square::to_string).collect::<Vec<_>>(),
            "landing": merge.landing.to_string(),
            "bonus": merge.bonus,
            "points": merge.points,
        })
    };
    json!({
        "regions": wave.merges.iter().map(region).collect::<Vec<_>>(),
        "points": wave.points(),
        "drops": wave.drops().map(|drop| drop.to_string()).collect::<Vec<_>>(),
    })
}

pub fn moves_json(moves: &[Move]) -> Value {
    moves.iter().map(Move::to_string).collect()
}

pub fn collected_json(plan: &Plan) -> Value {
    plan.collected()
        .iter()
        .map(|(tile, &count)| (tile.to_string(), Value::from(count)))
        .collect::<Map<_, _>>()
        .into()
}

/// What is left of `goal`, as a board file would state it.
pub fn goal_json(goal: Goal) -> Value {
    let counts: Map<_, _> = goal.wanted().map(|(tile, count)| (tile.to_string(), count.into())).collect();
    match goal.aim() {
        Aim::Make => json!({"make": counts.keys().next()}),
        Aim::Collect => json!({"collect": counts}),
    }
}

/// `reached`, `proved` and `chance`, which are null without a goal.
pub fn outcome_json(advice: &Advice) -> Map<String, Value> {
    let chance = |goal: GoalOutcome| match goal {
        GoalOutcome { reached: true, .. } => Some(1.0),
        GoalOutcome { proved: true, .. } => Some(0.0),
        GoalOutcome { chance, .. } => chance.map(|chance| chance.share()),
    };
    Map::from_iter([
        ("reached".to_owned(), json!(advice.goal.map(|goal| goal.reached))),
        ("proved".to_owned(), json!(advice.goal.map(|goal| goal.proved))),
        ("chance".to_owned(), json!(advice.goal.and_then(chance))),
    ])
}

/// The JSON of `solve`. With `--first`, `best` is the best plan of all.
pub fn json(position: &Position, advice: &Advice, best: Option<&Advice>) -> Value {
    let alternatives = advice
        .alternatives
        .iter()
        .map(|other| json!({"move": other.first.to_string(), "score": other.score}));
    let mut object = json!({
        "moves": moves_json(&advice.moves),
        "score": advice.score,
        "exact": advice.exact,
        "unsure": position.unsure().iter().map(Tile::to_string).collect::<Vec<_>>(),
        "collected": collected_json(&Plan::while_legal(position.clone(), &advice.moves)),
        "alternatives": alternatives.collect::<Vec<_>>(),
        "simulated": advice.simulated,
        "elapsed_ms": advice.elapsed.as_millis() as u64,
    });
    for (key, value) in outcome_json(advice) {
        object[key] = value;
    }
    if let Some(best) = best {
        object["best"] = json(position, best, None);
        object["cost"] = best.score.saturating_sub(advice.score).into();
    }
    object
}
