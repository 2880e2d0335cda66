//! Two ways of weighing evidence.

/// The first item with the highest score.
pub fn best<T>(items: impl Iterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    items.map(|item| (score(&item), item)).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, item)| item)
}

/// 0 at `from` and beyond, 1 at `to` and beyond, and a straight line between.
pub fn ramp(value: f32, (from, to): (f32, f32)) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
