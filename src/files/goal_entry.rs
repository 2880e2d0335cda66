//! The `goal` key of board and config files: `{make: A4}`, `{collect: {A1: 12, B2: 3}}` or `none`.

use super::yaml::{Field, Node};
use super::{Fault, Wanted, value};
use crate::game::{Cell, Goal, Tier, Tile};

/// `None` is how a board file turns down the config's goal.
pub fn read(field: &Field) -> Result<Option<Goal>, Fault> {
    let node = field.node()?;
    let goal = match &node {
        Node::Scalar(word) if word.trim().eq_ignore_ascii_case("none") => return Ok(None),
        Node::Map(pairs) => match &pairs[..] {
            [(aim, made)] if aim == "make" => {
                tile(&made.flat()).filter(|tile| tile.tier > Tier::White).map(Goal::make)
            }
            [(aim, Node::Map(counts))] if aim == "collect" => collect(counts),
            _ => None,
        },
        _ => None,
    };
    goal.map(Some).ok_or_else(|| field.unwanted(node.flat(), Wanted::Goal))
}

fn tile(typed: &str) -> Option<Tile> {
    typed.parse::<Cell>().ok()?.tile()
}

fn collect(counts: &[(String, Node)]) -> Option<Goal> {
    let wanted = |(kind, count): &(String, Node)| {
        Some((tile(kind)?, value::number(&count.flat(), 0..=Goal::MAX_COUNT.into()).ok()? as u16))
    };
    Goal::collect(counts.iter().map(wanted).collect::<Option<Vec<_>>>()?)
}
