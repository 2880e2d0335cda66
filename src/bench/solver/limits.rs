//! Keeping to the time and to the memory cap, on usual games and on the largest.

use std::time::Duration;

use super::advise::advise;
use crate::bench::tally::{Progress, Tally};
use crate::bench::{Figure, Table};
use crate::game::{Deal, Drops, Position, Preset, Size};
use crate::lang::text;
use crate::solver::{Advice, Options, Strategy, Techniques};

/// Side, families, steps, whether the drops are known, and hundredths of the budget.
const CASES: [(usize, usize, u32, bool, u32); 12] = [
    (6, 4, 50, true, 1),
    (6, 4, 50, true, 10),
    (6, 4, 50, false, 5),
    (10, 4, 50, false, 5),
    (10, 3, 500, true, 10),
    (10, 3, 50, true, 100),
    (10, 6, 50, true, 100),
    (10, 5, 500, true, 100),
    (10, 8, 999, true, 100),
    (6, 4, 500, true, 100),
    (6, 1, 50, true, 100),
    (6, 4, 50, true, 100),
];

/// Runs each case for its share of `options.time`, beside the article's solver given as long.
pub fn limits(options: &Options, progress: Progress) -> Table {
    let threads = options.thread_count();
    let title = text!("Time and memory (threads: {threads})", "时间与内存（{threads} 线程）");
    let columns = [
        ("game", text!("game", "对局")),
        ("budget_ms", text!("budget, ms", "预算（毫秒）")),
        ("elapsed_ms", text!("took, ms", "用时（毫秒）")),
        ("peak_mb", text!("peak so far, MB", "至此的内存峰值（MB）")),
        ("score", text!("score", "得分")),
        ("article", text!("article in that time", "文章算法（同样时间）")),
    ];
    let mut table = Table::new("limits", title, columns);
    let tally = Tally::new(progress, 2 * CASES.len());
    let games = CASES.map(|(side, families, steps, known, share)| {
        let size = Size::new(side, side).expect("a side from 3 to 10");
        let position = Deal { size, families, steps, stones: 3, ..Deal::new(Preset::King.rules()) }
            .position(options.seed);
        let position = if known { position } else { position.with_drops(Drops::default()) };
        (
            position,
            Options {
                strategy: Strategy::Beam,
                time: options.time * share / 100,
                width: None,
                ..options.clone()
            },
        )
    });
    // Ours all go first, so that the article's memory is not counted in the peaks.
    let ours = games.each_ref().map(|(position, options)| {
        tally.count((advise(position, options, &Techniques::default()), peak_megabytes()))
    });

    for ((position, options), (advice, peak)) in games.iter().zip(ours) {
        let (size, families, steps) = (position.board().size(), position.families().len(), position.steps());
        let known = position.drops().fully_known();
        let game = text!(
            "{size}, families: {families}, steps: {steps}{drops}",
            "{size}，{families} 种，{steps} 步{drops}",
            drops = if known { text!("", "") } else { text!(", drops hidden", "，掉落未知") },
        );
        let article = tally.count(known.then(|| article_within(position, options.time)));
        table.push([
            Figure::Label(game),
            Figure::Count(options.time.as_millis() as u64),
            Figure::Decimal(1e3 * advice.elapsed.as_secs_f64(), 1),
            peak.map_or(Figure::Blank, Figure::Count),
            Figure::Count(advice.score),
            article.map_or(Figure::Blank, |article| Figure::Count(article.score)),
        ]);
    }
    table
}

/// The article's solver at about the widest that takes `time`; at width 1 it may take longer.
pub(super) fn article_within(position: &Position, time: Duration) -> Advice {
    let at = |width| {
        let options = Options { strategy: Strategy::Article, width: Some(width), ..Options::default() };
        advise(position, &options, &Techniques::default())
    };
    let (mut width, mut advice) = (1, at(1));
    // Narrow runs only roughly tell what a wide one costs, so the width is found in two leaps.
    for share in [0.1, 1.0] {
        let fitting = (share * width as f64 * time.div_duration_f64(advice.elapsed)) as usize;
        if fitting > width {
            (width, advice) = (fitting, at(fitting));
        }
    }
    advice
}

/// The most memory that this process has held, where the system tells.
fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? / 1024)
}
