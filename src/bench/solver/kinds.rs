//! Small, crowded and short games, beside the article's solver given the same time.

use fastrand::Rng;

use super::advise::advise;
use super::limits::article_within;
use crate::bench::tally::{Mean, Progress, Tally, effort};
use crate::bench::{Figure, Table};
use crate::game::{Deal, Position, Preset, Size};
use crate::lang::{Text, text};
use crate::solver::{Options, Techniques};

/// Rows, columns, families, blocked cells and steps.
const KINDS: [(usize, usize, usize, usize, u32); 8] = [
    (6, 6, 6, 3, 50),
    (6, 6, 4, 10, 50),
    (5, 5, 4, 2, 50),
    (5, 5, 5, 2, 50),
    (5, 5, 6, 2, 50),
    (4, 5, 4, 1, 50),
    (6, 6, 4, 3, 10),
    (5, 5, 5, 2, 15),
];

/// The scores on as many boards of each kind, kind after kind.
pub struct Kinds {
    games: Vec<Scores>,
    effort: Text,
}

struct Scores {
    ours: u64,
    article: u64,
    /// Another build's.
    other: Option<u64>,
}

impl Kinds {
    /// Plans `each` boards of each kind. `other` gives another build's score on a board, if there is one.
    pub fn measure<E>(
        each: usize,
        options: &Options,
        other: impl Fn(&Position) -> Result<Option<u64>, E>,
        progress: Progress,
    ) -> Result<Kinds, E> {
        let (mut rng, tally) = (Rng::with_seed(options.seed), Tally::new(progress, each * KINDS.len()));
        let play = |(rows, cols, families, blocked, steps): (usize, usize, usize, usize, u32)| {
            let (size, holes) = (Size::new(rows, cols).expect("a usual size"), blocked / 4);
            let stones = blocked - holes;
            let deal = Deal { size, families, stones, holes, steps, ..Deal::new(Preset::King.rules()) };
            let position = deal.position(rng.u64(..));
            let ours = advise(&position, options, &Techniques::default());
            let time = if options.width.is_some() { ours.elapsed } else { options.time };
            let article = article_within(&position, time).score;
            tally.count(Ok(Scores { ours: ours.score, article, other: other(&position)? }))
        };
        let games = KINDS.into_iter().flat_map(|kind| std::iter::repeat_n(kind, each)).map(play);
        Ok(Kinds { games: games.collect::<Result<_, E>>()?, effort: effort(options) })
    }

    pub fn table(&self) -> Table {
        let title = text!(
            "Drops known: score as a multiple of the article's solver, widened to the same time ({effort})",
            "掉落已知：得分是文章算法（加宽到同样时间）的多少倍（{effort}）",
            effort = self.effort,
        );
        let columns = [
            ("kind", text!("games", "对局")),
            ("ratio", text!("ratio", "倍数")),
            ("standard_error", Text::verbatim("±")),
            ("worst", text!("worst board", "最差的沙盘")),
            ("other_ratio", text!("the other build", "另一版本")),
            ("other_worst", text!("its worst board", "其最差的沙盘")),
        ];
        let mut table = Table::new("kinds", title, columns);
        let labels = KINDS.map(|(rows, cols, families, blocked, steps)| {
            text!(
                "{rows}×{cols}, {families} families, {blocked} blocked, {steps} steps",
                "{rows}×{cols}，{families} 种，{blocked} 格不可用，{steps} 步"
            )
        });
        let kinds = labels.into_iter().zip(self.games.chunks(self.games.len() / KINDS.len()));
        for (label, games) in kinds.chain([(text!("all", "全部"), &self.games[..])]) {
            let [ratio, error, worst] = figures(games, |game| Some(game.ours));
            let [other, _, its_worst] = figures(games, |game| game.other);
            table.push([Figure::Label(label), ratio, error, worst, other, its_worst]);
        }
        table
    }
}

/// The mean ratio of `score` to the article's, its standard error, and the lowest ratio.
fn figures(games: &[Scores], score: fn(&Scores) -> Option<u64>) -> [Figure; 3] {
    let pairs: Vec<_> = games.iter().filter_map(|game| Some((score(game)?, game.article))).collect();
    let worst = pairs.iter().map(|&pair| Mean::of_ratios([pair]).value).min_by(f64::total_cmp);
    worst.map_or([const { Figure::Blank }; 3], |worst| {
        let [ratio, error] = Mean::of_ratios(pairs).figures(2);
        [ratio, error, Figure::Decimal(worst, 2)]
    })
}
