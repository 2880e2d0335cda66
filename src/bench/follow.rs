//! How well the advisor learns what a `king` game hides, over simulated games that it plays itself.

use rayon::prelude::*;

use super::tally::{Mean, Progress, Tally, effort};
use super::{Figure, Table};
use crate::bench::simulated_game::{PREVIEW, SimulatedGame};
use crate::game::{Deal, Fill, Landing, Position, Preset, Rules, Stones};
use crate::lang::{Text, text};
use crate::solver::{Aids, Options, Strategy, solve};

/// 6×6 games of three to five families and two to five stones.
#[derive(Clone, Copy)]
pub struct Deals {
    pub count: usize,
    pub seed: u64,
}

impl Deals {
    fn under(self, rules: Rules) -> Vec<Position> {
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let deal = |index: usize| {
            Deal { families: 3 + index % 3, stones: rng.usize(2..=5), ..Deal::new(rules) }
                .position(rng.u64(..))
        };
        (0..self.count).map(deal).collect()
    }
}

fn played(game: Position, preview: usize, options: &Options) -> SimulatedGame {
    let mut run = SimulatedGame::new(game, Preset::King, preview);
    run.play_advised(options);
    run
}

/// The cycle and the rules, on games whose real rules are and are not the assumed ones.
pub fn learning(deals: Deals, width: usize, progress: Progress) -> Table {
    let title = text!(
        "Learning the cycle and the rules: whole king games, played at width {width}",
        "学习掉落循环与规则：完整的消除王对局，搜索宽度 {width}"
    );
    let columns = [
        ("game", text!("game", "对局")),
        ("games", text!("games", "局数")),
        ("median_moves", text!("cycle known after: median", "得知循环所需步数：中位数")),
        ("most_moves", text!("most", "最多")),
        ("wrong_drops", text!("a drop held wrongly", "掉落判断有误")),
        ("switched", text!("switched rules", "切换了规则")),
        ("right_rules", text!("ended on the right rules", "最终规则正确")),
        ("right_score", text!("exact score", "得分完全一致")),
    ];
    let mut table = Table::new("follow", title, columns);
    let king = Preset::King.rules();
    let kinds = [
        (text!("preview", "有预览"), king, PREVIEW),
        (text!("no preview", "无预览"), king, 0),
        (Text::verbatim("landing: stack-order"), Rules { landing: Landing::StackOrder, ..king }, PREVIEW),
        (Text::verbatim("fill: rows"), Rules { fill: Fill::Rows, ..king }, PREVIEW),
        (Text::verbatim("stones: falling"), Rules { stones: Stones::Falling, ..king }, PREVIEW),
    ];
    let tally = Tally::new(progress, kinds.len() * deals.count);
    let options = Options { width: Some(width), threads: 1, seed: deals.seed, ..Options::default() };
    for (label, rules, preview) in kinds {
        let runs: Vec<SimulatedGame> = deals
            .under(rules)
            .into_par_iter()
            .map(|game| tally.count(played(game, preview, &options)))
            .collect();
        let count = |holds: &dyn Fn(&SimulatedGame) -> bool| {
            Figure::Count(runs.iter().filter(|it| holds(it)).count() as u64)
        };
        // A cycle that was never learnt sorts last, and shows as a blank.
        let mut moves: Vec<Option<usize>> = runs.iter().map(|run| run.cycle_known_after).collect();
        moves.sort_by_key(|moves| moves.unwrap_or(usize::MAX));
        let moves_at = |place: usize| moves[place].map_or(Figure::Blank, |moves| Figure::Count(moves as u64));
        table.push([
            Figure::Label(label),
            Figure::Count(runs.len() as u64),
            moves_at(runs.len() / 2),
            moves_at(runs.len() - 1),
            count(&|run| run.was_wrong),
            count(&|run| run.switched),
            count(&|run| run.follower.facts().theory.rules == rules),
            count(&|run| run.follower.facts().count.score == run.truth.score()),
        ]);
    }
    table
}

/// Scores from the preview alone, beside the article's solver when it is told the whole cycle.
pub fn scoring(deals: Deals, options: &Options, progress: Progress) -> Table {
    let title = text!(
        "Whole king games from the preview alone, beside the article's solver with the cycle (a move: {effort})",
        "只凭预览下完整的消除王对局，与已知循环的文章算法对比（每步：{effort}）",
        effort = effort(options),
    );
    let columns = [
        ("games", text!("games", "局数")),
        ("article", Text::verbatim("article")),
        ("advisor", text!("advisor", "助手")),
        ("ratio", text!("ratio", "倍数")),
        ("standard_error", Text::verbatim("±")),
    ];
    let mut table = Table::new("follow-score", title, columns);
    let (tally, article) =
        (Tally::new(progress, deals.count), Options { strategy: Strategy::Article, ..Options::default() });
    let both = |game: Position| {
        let baseline = solve(&game, &article, &Aids::default()).expect("dealt games have few families").score;
        tally.count((played(game, PREVIEW, options).truth.score(), baseline))
    };
    let scores: Vec<(u64, u64)> = deals.under(Preset::King.rules()).into_iter().map(both).collect();
    let ratio = Mean::of_ratios(scores.iter().copied());
    table.push([
        Figure::Count(scores.len() as u64),
        Figure::Decimal(Mean::of(scores.iter().map(|pair| pair.1)).value, 0),
        Figure::Decimal(Mean::of(scores.iter().map(|pair| pair.0)).value, 0),
        Figure::Decimal(ratio.value, 2),
        Figure::Decimal(ratio.value * ratio.error, 2),
    ]);
    table
}
