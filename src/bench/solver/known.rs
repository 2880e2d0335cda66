//! Scores with the drops known.

use super::Boards;
use super::advise::advise;
use super::limits::article_within;
use crate::bench::tally::{Mean, Progress, Tally, effort};
use crate::bench::{Figure, Table};
use crate::lang::{Text, text};
use crate::solver::{Advice, Options, Strategy, Techniques};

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
        ("standard_error", Text::verbatim("±")),
        ("score", text!("mean score", "平均得分")),
        ("slowest_ms", text!("slowest, ms", "最慢（毫秒）")),
    ];
    let mut table = Table::new("known", title, columns);
    let mut push = |label: Text, advices: &[Advice]| {
        let ratio = |families: Option<usize>| {
            let chosen = (boards.games.iter().zip(advices))
                .filter(|(game, _)| families.is_none_or(|count| game.position.families().len() == count));
            Mean::of_ratios(chosen.map(|(game, advice)| (advice.score, game.baseline))).figures(2)
        };
        let ([[three, _], [four, _], [five, _]], [all, error]) =
            ([3, 4, 5].map(Some).map(ratio), ratio(None));
        let score = Figure::Decimal(Mean::of(advices.iter().map(|advice| advice.score)).value, 0);
        let slowest = advices.iter().map(|advice| advice.elapsed).max().unwrap_or_default();
        let slowest = Figure::Decimal(1e3 * slowest.as_secs_f64(), 1);
        table.push([Figure::Label(label), three, four, five, all, error, score, slowest]);
    };
    let (positions, techniques) = (|| boards.games.iter().map(|game| &game.position), Techniques::default());
    for strategy in [Strategy::Greedy, Strategy::Article] {
        let options = Options { strategy, ..Options::default() };
        let advices: Vec<_> = positions().map(|position| advise(position, &options, &techniques)).collect();
        push(Text::verbatim(strategy.name()), &advices);
    }
    let tally = Tally::new(progress, 2 * boards.games.len());
    let options = Options { strategy: Strategy::Beam, ..options.clone() };
    let ours: Vec<_> =
        positions().map(|position| tally.count(advise(position, &options, &techniques))).collect();
    push(Text::verbatim(Strategy::Beam.name()), &ours);
    let within = |(position, ours): (_, &Advice)| tally.count(article_within(position, ours.elapsed));
    let widened: Vec<_> = positions().zip(&ours).map(within).collect();
    push(text!("article, equal time", "article（同样时间）"), &widened);
    table
}
