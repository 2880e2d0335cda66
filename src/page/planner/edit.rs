//! A change to the planner's game, checked as a board file is.

use serde::Deserialize;

use super::draft::{Assumed, Draft};
use super::questions;
use crate::files::{Wanted, value};
use crate::game::{
    Cell, Drops, Factor, Family, Goal, IllegalMove, MAX_CYCLE, MAX_STEPS, NotationError, Preset, RuleChoice,
    Setup, Square, Tier, Tile, Weights, fold, parse_drop, parse_row, tokens,
};
use crate::lang::{Say, Text, text};
use crate::page::cast::Cast;
use crate::page::commands::said;

/// Values are as they were typed.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Cell {
        square: String,
        name: String,
    },
    /// Two tiles change names, on the board and among the drops.
    Exchange(String, String),
    /// Answers which family a guessed kind is of.
    Link {
        kind: String,
        family: String,
    },
    Mode(String),
    Steps(String),
    Cycle(String),
    Drops(String),
    Refill(bool),
    Weight {
        family: String,
        weight: String,
    },
    PerBonus(String),
    /// To play for points.
    NoGoal(()),
    Make(String),
    /// Tiles, each with its count.
    Collect(Vec<(String, String)>),
}

impl Edit {
    /// The draft as this leaves it, and the name of what has changed.
    pub fn apply(&self, draft: &Draft) -> Result<(Draft, Text), Text> {
        let mut draft = draft.clone();
        let part = self.part();
        self.change(&mut draft)
            .map_err(|cause| text!("{part}: {cause}", "{part}：{cause}", part = part, cause = cause))?;
        Ok((draft, part))
    }

    fn part(&self) -> Text {
        match self {
            Edit::Cell { square, .. } => {
                square.parse::<Square>().map_or(text!("a cell", "格子"), |it| it.say())
            }
            Edit::Exchange(..) => text!("two tiles' names", "两种棋子的名字"),
            Edit::Link { .. } => text!("a tile's family", "棋子的家族"),
            Edit::Mode(_) => text!("the mode", "游戏模式"),
            Edit::Steps(_) => text!("the steps", "剩余步数"),
            Edit::Cycle(_) => text!("the cycle", "掉落循环"),
            Edit::Drops(_) | Edit::Refill(_) => text!("the drops", "掉落"),
            Edit::Weight { .. } | Edit::PerBonus(_) => text!("the weights", "权重"),
            Edit::NoGoal(()) | Edit::Make(_) | Edit::Collect(_) => text!("the goal", "目标"),
        }
    }

    fn change(&self, Draft { setup, assumed, cast, .. }: &mut Draft) -> Result<(), Text> {
        let Setup { board, rules, steps, drops, goal, unsure } = setup;
        match self {
            Edit::Cell { square, name } => {
                let square: Square = said(square.parse())?;
                said(board.get(square).ok_or(IllegalMove::OffBoard(square)))?;
                let [(cell, bonus)] = said(parse_row(name))?[..] else {
                    return Err(NotationError::Cell(name.clone()).say());
                };
                board.put(square, cell, bonus);
                unsure.retain(|&kind| board.tiles().any(|(_, tile)| tile == kind));
            }
            Edit::Exchange(first, second) => exchange([tile(first)?, tile(second)?], setup, cast)?,
            Edit::Link { kind, family } => {
                let kind = tile(kind)?;
                let offered = questions::open(setup).into_iter().filter(|it| it.kind == kind);
                let family = offered.flat_map(|it| it.families).find(|&it| Some(it) == Family::named(family));
                let family = family.ok_or_else(|| {
                    text!(
                        "that is no longer in question; look at the board again",
                        "这个问题已经变了；请再看一下沙盘"
                    )
                })?;
                exchange([kind, Tile { family, ..kind }], setup, cast)?;
                questions::settle(setup, Tile { family, ..kind });
            }
            Edit::Mode(typed) => {
                let preset = said(value::one_of(typed, Preset::ALL, Preset::name))?;
                if drops.cycle().unwrap_or(0) == rules.preset.cycle() {
                    *drops = drops.with_cycle(preset.cycle());
                }
                *rules = RuleChoice { preset, ..(*rules).into() }.rules();
                assumed.remove(&Assumed::Mode);
            }
            Edit::Steps(typed) => {
                *steps = said(value::number(typed, 0..=MAX_STEPS.into()))? as u32;
                assumed.remove(&Assumed::Steps);
            }
            Edit::Cycle(typed) => {
                *drops = drops.with_cycle(said(value::number(typed, 0..=MAX_CYCLE as u64))? as usize);
                assumed.remove(&Assumed::Cycle);
            }
            Edit::Drops(typed) => {
                let listed: Result<Vec<_>, _> = tokens(typed).iter().map(|token| parse_drop(token)).collect();
                *drops = said(Drops::new(&said(listed)?, drops.cycle().unwrap_or(0)))?;
            }
            Edit::Refill(refill) => rules.refill = *refill,
            Edit::Weight { family, weight } => {
                let changed = (said(Family::named(family).ok_or(Wanted::Weights))?, factor(weight)?);
                let others = rules.weights.listed().filter(|&(other, _)| other != changed.0);
                rules.weights = said(Weights::new(others.chain([changed])).ok_or(Wanted::Weights))?;
            }
            Edit::PerBonus(typed) => rules.per_bonus = factor(typed)?,
            Edit::NoGoal(()) => *goal = None,
            Edit::Make(typed) => {
                let tile = Some(tile(typed)?).filter(|tile| tile.tier > Tier::White).ok_or_else(|| {
                    text!(
                        "no merge makes a white tile; choose a higher one",
                        "白色棋子不是合成出来的；请选择更高的等级"
                    )
                })?;
                *goal = Some(Goal::make(tile));
            }
            Edit::Collect(wanted) => *goal = Some(collect(wanted)?),
        }
        Ok(())
    }
}

fn exchange(
    pair: [Tile; 2],
    Setup { board, drops, unsure, .. }: &mut Setup,
    cast: &mut Cast,
) -> Result<(), Text> {
    let renamed = |tile| pair.iter().position(|&it| it == tile).map_or(tile, |at| pair[1 - at]);
    for (square, tile) in board.clone().tiles() {
        board.put(square, Cell::Tile(renamed(tile)), board.bonus(square));
    }
    *unsure = unsure.iter().copied().map(renamed).collect();
    let listed: Vec<_> = drops.listed().map(|drop| drop.map(renamed)).collect();
    *drops = said(Drops::new(&listed, drops.cycle().unwrap_or(0)))?;
    cast.exchange(pair);
    Ok(())
}

fn factor(typed: &str) -> Result<Factor, Text> {
    said(fold(typed).trim().parse().ok().and_then(Factor::new).ok_or(Wanted::Factor))
}

fn tile(typed: &str) -> Result<Tile, Text> {
    let tile = typed.parse().ok().and_then(Cell::tile);
    tile.ok_or_else(|| {
        text!("{typed:?} is not a tile; write one such as A4", "{typed:?} 不是棋子；请写 A4 这样的名字")
    })
}

fn collect(wanted: &[(String, String)]) -> Result<Goal, Text> {
    let kind = |(name, count): &(String, String)| {
        Ok((tile(name)?, said(value::number(count, 1..=Goal::MAX_COUNT.into()))? as u16))
    };
    Goal::collect(wanted.iter().map(kind).collect::<Result<Vec<_>, Text>>()?).ok_or_else(|| {
        let most = Goal::MAX_KINDS;
        text!("choose from 1 to {most} kinds of tile, each once", "请选择 1 到 {most} 种棋子，不要重复")
    })
}
