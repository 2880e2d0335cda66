//! Counting a suite's games, and averaging their scores.

use super::Figure;
use crate::lang::{Text, text};
use crate::solver::Options;

/// Told how many of a suite's games are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Counts games as they finish, on any thread.
pub(super) struct Tally<'a> {
    progress: Progress<'a>,
    done: std::sync::atomic::AtomicUsize,
    total: usize,
}

impl<'a> Tally<'a> {
    pub(super) fn new(progress: Progress<'a>, total: usize) -> Self {
        Tally { progress, done: 0.into(), total }
    }

    pub(super) fn count<T>(&self, result: T) -> T {
        (self.progress)(self.done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) + 1, self.total);
        result
    }
}

/// A geometric mean, and its standard error as a share of it.
#[derive(Clone, Copy)]
pub(super) struct Mean {
    pub(super) value: f64,
    pub(super) error: f64,
}

impl Mean {
    /// Of the first of each pair over the second. A score of 0 counts as 1.
    pub(super) fn of_ratios(pairs: impl IntoIterator<Item = (u64, u64)>) -> Mean {
        let logs: Vec<f64> =
            pairs.into_iter().map(|(a, b)| (a.max(1) as f64 / b.max(1) as f64).ln()).collect();
        let count = logs.len() as f64;
        let mean = logs.iter().sum::<f64>() / count;
        let variance = logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
        Mean { value: mean.exp(), error: (variance / count).sqrt() }
    }

    /// The true mean lies between these 19 times in 20, if there were some dozens of games.
    pub(super) fn interval(self) -> (f64, f64) {
        let factor = (1.96 * self.error).exp();
        (self.value / factor, self.value * factor)
    }

    /// The mean and its standard error, to so many decimals.
    pub(super) fn figures(self, decimals: usize) -> [Figure; 2] {
        [self.value, self.value * self.error].map(|number| Figure::Decimal(number, decimals))
    }

    pub(super) fn of(scores: impl IntoIterator<Item = u64>) -> Mean {
        Mean::of_ratios(scores.into_iter().map(|score| (score, 1)))
    }
}

/// The work that a search is given, for a title.
pub(super) fn effort(options: &Options) -> Text {
    let threads = options.thread_count();
    match options.width {
        Some(width) => text!("width {width}, threads: {threads}", "宽度 {width}，{threads} 线程"),
        None => {
            let ms = options.time.as_millis();
            text!("{ms} ms, threads: {threads}", "{ms} 毫秒，{threads} 线程")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_is_geometric() {
        let mean = Mean::of_ratios([(10, 10), (40, 10)]);
        assert!((mean.value - 2.0).abs() < 1e-9 && (mean.error - 2f64.ln()).abs() < 1e-9);
    }
}
