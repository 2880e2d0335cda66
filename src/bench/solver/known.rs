//! Scores with the drops known.

use super::Boards;
use super::advise::advise;
use crate::bench::tally::{Mean, Progress, Tally, effort};
use crate::bench::{Figure, Table};
use crate::lang::{Text, text};
use crate::solver::{Options, Strategy, Techniques};

/// Each strategy's score as a multiple of the boards' baseline, by family count.
pub fn known(boards: &Boards, options: &Options, progress: Progress) -> Table {
    let title = text!(
        "Drops known: score as a multiple of the article's solver at N = 7 ({boards}; {effort})",
        "掉落已知：得分是文章算法（N = 7）的多少倍（{boards}；{effort}）",
        boards = boards.about,
        effort = effort(options),
    );
    let columns = [
        ("strategy", text!("strategy", "策略")),
        ("three_families", text!("3 families", "3 种")),
        ("four_families", text!("4 families", "4 种")),
        ("five_families", text!("5 families", "5 种")),
        ("all", text!("all", "全部")),
        ("score", text!("mean score", "平均得分")),
        ("slowest_ms", text!("slowest, ms", "最慢（毫秒）")),
    ];
    let mut table = Table::new("known", title, columns);
    let tally = Tally::new(progress, boards.games.len());
    for strategy in [Strategy::Greedy, Strategy::Article, Strategy::Beam] {
        let options = match strategy {
            Strategy::Beam => Options { strategy, ..options.clone() },
            _ => Options { strategy, ..Options::default() },
        };
        let mut results = Vec::new();
        for game in &boards.games {
            let advice = advise(&game.position, &options, &Techniques::default());
            results.push((game, if strategy == Strategy::Beam { tally.count(advice) } else { advice }));
        }
        let ratio = |families: Option<usize>| {
            let chosen = results
                .iter()
                .filter(|(game, _)| families.is_none_or(|count| game.position.families().len() == count));
            Figure::Decimal(
                Mean::of_ratios(chosen.map(|(game, advice)| (advice.score, game.baseline))).value,
                2,
            )
        };
        let slowest = results.iter().map(|(_, advice)| advice.elapsed).max().unwrap_or_default();
        table.push([
            Figure::Label(Text::verbatim(strategy.name())),
            ratio(Some(3)),
            ratio(Some(4)),
            ratio(Some(5)),
            ratio(None),
            Figure::Decimal(Mean::of(results.iter().map(|(_, advice)| advice.score)).value, 0),
            Figure::Decimal(1e3 * slowest.as_secs_f64(), 1),
        ]);
    }
    table
}
