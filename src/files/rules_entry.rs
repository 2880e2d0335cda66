//! The `rules` key of board and config files: a preset's name, or a map that overrides one.

use super::yaml::{Field, Node};
use super::{Fault, FaultKind, Wanted, value};
use crate::game::{
    Factor, Family, Fill, Landing, Preset, RuleChoice, Rules, Scoring, Stones, Tier, Weights, tokens,
};

const KEYS: &[&str] = &[
    "preset",
    "landing",
    "scoring",
    "fill",
    "stones",
    "drag",
    "points",
    "free_drag_tier",
    "weights",
    "per_bonus",
    "refill",
];

pub fn read(field: &Field) -> Result<RuleChoice, Fault> {
    let mut choice = RuleChoice::from(Preset::King);
    let Node::Map(pairs) = field.node()? else {
        return field.read(value::mode).map(|mode| choice.in_mode(mode));
    };
    for (index, (key, node)) in pairs.iter().enumerate() {
        let (key, typed, line) = (key.clone(), node.flat(), field.line_of(key));
        if pairs[..index].iter().any(|(earlier, _)| *earlier == key) {
            return Err(FaultKind::RepeatedKey(key).at(line));
        }
        match set(&mut choice, &key, node) {
            Ok(true) => {}
            Ok(false) => return Err(FaultKind::UnknownKey { key, known: KEYS }.at(line)),
            Err(wanted) => return Err(FaultKind::Value { key, typed, wanted }.at(line)),
        }
    }
    Ok(choice)
}

/// Returns whether `key` is a rule.
fn set(choice: &mut RuleChoice, key: &str, node: &Node) -> Result<bool, Wanted> {
    let typed = &node.flat();
    match key {
        "preset" => *choice = choice.in_mode(value::mode(typed)?),
        "landing" => choice.landing = Some(value::one_of(typed, Landing::ALL, Landing::name)?),
        "scoring" => choice.scoring = Some(value::one_of(typed, Scoring::ALL, Scoring::name)?),
        "fill" => choice.fill = Some(value::one_of(typed, Fill::ALL, Fill::name)?),
        "stones" => choice.stones = Some(value::one_of(typed, Stones::ALL, Stones::name)?),
        "drag" => choice.drag = Some(value::switch(typed)?),
        "points" => choice.points = Some(points(typed).ok_or(Wanted::Points)?),
        "free_drag_tier" => choice.free_drag_tier = Some(Tier::numbered(value::number(typed, 0..=5)? as u8)),
        "weights" => choice.weights = Some(weights(node).ok_or(Wanted::Weights)?),
        "per_bonus" => choice.per_bonus = Some(factor(typed).ok_or(Wanted::Factor)?),
        "refill" => choice.refill = Some(value::switch(typed)?),
        _ => return Ok(false),
    }
    Ok(true)
}

fn points(typed: &str) -> Option<[u32; 5]> {
    let one =
        |word: &String| value::number(word, 0..=Rules::MAX_POINTS.into()).ok().map(|points| points as u32);
    tokens(typed).iter().map(one).collect::<Option<Vec<u32>>>()?.try_into().ok()
}

fn factor(typed: &str) -> Option<Factor> {
    Factor::new(typed.parse().ok()?)
}

fn weights(node: &Node) -> Option<Weights> {
    let Node::Map(pairs) = node else { return None };
    let weight = |(family, weight): &(String, Node)| {
        Some((Family::named(&family.to_ascii_uppercase())?, factor(&weight.flat())?))
    };
    Weights::new(pairs.iter().map(weight).collect::<Option<Vec<_>>>()?)
}

/// The value that [`read`] turns back into `choice`.
pub fn write(choice: &RuleChoice) -> String {
    let overrides = [
        choice.landing.map(|rule| format!("landing: {}", rule.name())),
        choice.scoring.map(|rule| format!("scoring: {}", rule.name())),
        choice.fill.map(|rule| format!("fill: {}", rule.name())),
        choice.stones.map(|rule| format!("stones: {}", rule.name())),
        choice.drag.map(|drag| format!("drag: {drag}")),
        choice.points.map(|points| format!("points: {points:?}")),
        choice.free_drag_tier.map(|tier| format!("free_drag_tier: {}", tier.map_or(0, Tier::number))),
        choice.weights.map(|weights| {
            let listed: Vec<_> =
                weights.listed().map(|(family, factor)| format!("{family}: {factor}")).collect();
            format!("weights: {{{}}}", listed.join(", "))
        }),
        choice.per_bonus.map(|share| format!("per_bonus: {share}")),
        choice.refill.map(|refill| format!("refill: {refill}")),
    ];
    let overrides: Vec<String> = overrides.into_iter().flatten().collect();
    match overrides.is_empty() {
        true => choice.mode_name().to_owned(),
        false => format!("{{preset: {}, {}}}", choice.mode_name(), overrides.join(", ")),
    }
}
