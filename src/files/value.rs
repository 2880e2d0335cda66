//! Single values as people type them, in a file or after a flag.

use std::ops::RangeInclusive;

use super::Wanted;
use crate::game::{Preset, RuleChoice, fold, tokens};

pub fn number(typed: &str, range: RangeInclusive<u64>) -> Result<u64, Wanted> {
    let folded = fold(typed);
    // Spreadsheets write 50 as 50.0.
    let whole = match folded.trim().split_once('.') {
        Some((whole, "0" | "00")) => whole,
        _ => folded.trim(),
    };
    let number = whole.parse().ok().filter(|number| range.contains(number));
    number.ok_or(Wanted::Number { least: *range.start(), most: *range.end() })
}

/// The one of `all` that is called `typed`, in any letter case.
pub fn one_of<T: Copy>(typed: &str, all: &[T], name: impl Fn(T) -> &'static str) -> Result<T, Wanted> {
    let word = fold(typed).trim().to_ascii_lowercase().replace(['_', ' '], "-");
    let found = all.iter().copied().find(|&value| name(value) == word);
    found.ok_or_else(|| Wanted::OneOf(all.iter().copied().map(name).collect()))
}

/// A mode's name, and what players call it. `None` leaves it to the game to show.
pub fn mode_names(mode: Option<Preset>) -> [&'static str; 2] {
    match mode {
        None => [RuleChoice::AUTOMATIC, "自动"],
        Some(it @ Preset::King) => [it.name(), "消除王"],
        Some(it @ Preset::Boss) => [it.name(), "魔王"],
        Some(it @ Preset::Sequel) => [it.name(), "二代"],
    }
}

pub fn preset(typed: &str) -> Result<Preset, Wanted> {
    one_of(typed, Preset::ALL, |it| mode_names(Some(it))[1])
        .or_else(|_| one_of(typed, Preset::ALL, Preset::name))
}

pub fn mode(typed: &str) -> Result<Option<Preset>, Wanted> {
    one_of(typed, &mode_names(None), |name| name).map_or_else(|_| preset(typed).map(Some), |_| Ok(None))
}

pub fn switch(typed: &str) -> Result<bool, Wanted> {
    match fold(typed).trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "是" => Ok(true),
        "false" | "no" | "off" | "否" => Ok(false),
        _ => Err(Wanted::OneOf(vec!["true", "false"])),
    }
}

/// `x, y, w, h`, with a width and a height above zero.
pub fn rect(typed: &str) -> Result<[f32; 4], Wanted> {
    /// Far past any picture, and small enough to keep every later sum finite.
    const LARGEST: f32 = 1e6;
    let numbers: Result<Vec<f32>, _> = tokens(typed).iter().map(|word| word.parse()).collect();
    let rect = numbers.ok().and_then(|numbers| <[f32; 4]>::try_from(numbers).ok());
    rect.filter(|rect| rect.iter().all(|n| n.abs() < LARGEST) && rect[2] > 0.0 && rect[3] > 0.0)
        .ok_or(Wanted::Rect)
}
