//! Whole games whose drops the solver never sees.

use rayon::prelude::*;

use super::advise::advise;
use crate::bench::tally::{Mean, Progress, Tally, effort};
use crate::bench::{Figure, Table};
use crate::game::{Deal, Drops, Position, Preset, Setup};
use crate::lang::{Text, text};
use crate::solver::{Options, Strategy, Techniques, luck};

const FAMILIES: [usize; 2] = [3, 4];

/// Which games to play: 6×6 with 50 steps, no stones and uniformly random white drops.
#[derive(Clone, Copy)]
pub struct Games {
    pub preset: Preset,
    /// How many of three families, and again of four.
    pub each: usize,
    pub seed: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Played {
    pub score: u64,
    /// The score less the [`luck`] of each move: the same on average, and far steadier.
    pub without_luck: u64,
    /// The final score that the first advice projected.
    pub projected: u64,
}

impl Games {
    pub(super) fn count(&self) -> usize {
        self.each * FAMILIES.len()
    }

    /// Plays them all, fewest families first. On one thread a game, as many run at once as there are cores.
    pub(super) fn play(&self, options: &Options, techniques: &Techniques, tally: &Tally) -> Vec<Played> {
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let deals: Vec<_> =
            (0..self.count()).map(|index| (FAMILIES[index / self.each], rng.u64(..))).collect();
        let play = |&(families, seed): &(usize, u64)| {
            let deal = Deal { families, cycle: 0, ..Deal::new(self.preset.rules()) };
            tally.count(play_blind(deal.position(seed), options, techniques))
        };
        match options.threads {
            1 => deals.par_iter().with_max_len(1).map(play).collect(),
            _ => deals.iter().map(play).collect(),
        }
    }
}

/// Asks for one move at a time, showing the solver no drop, and plays it on the plain engine.
pub(super) fn play_blind(mut game: Position, options: &Options, techniques: &Techniques) -> Played {
    let (mut projected, mut all_luck) = (None, 0.0);
    for seed in 0.. {
        let Ok(seen) = Position::new(Setup { drops: Drops::default(), ..game.setup().clone() }) else {
            break;
        };
        let advice = advise(&seen, &Options { seed, ..options.clone() }, techniques);
        projected.get_or_insert(advice.score);
        let Some(&played) = advice.moves.first() else { break };
        all_luck += luck(&game, played);
        game.play(played).expect("advice is legal");
    }
    let without_luck = (game.score() as f64 - all_luck).round() as u64;
    Played { score: game.score(), without_luck, projected: projected.unwrap_or(0) }
}

/// The default strategy beside the greedy one, by family count.
pub fn hidden(games: Games, options: &Options, progress: Progress) -> Table {
    let rules = games.preset.name();
    let title = text!(
        "Drops hidden: whole {rules} games, geometric means (a move: {effort})",
        "掉落未知：完整的 {rules} 对局，几何平均（每步：{effort}）",
        effort = effort(options),
    );
    let columns = [
        ("families", text!("families", "家族数")),
        ("games", text!("games", "局数")),
        ("greedy", Text::verbatim("greedy")),
        ("beam", Text::verbatim("beam")),
        ("ratio", text!("ratio", "倍数")),
        ("standard_error", Text::verbatim("±")),
        ("without_luck", text!("beam, less luck", "beam（扣除运气）")),
        ("without_luck_error", Text::verbatim("±")),
        ("projected", text!("projected at the start", "开局时的预计得分")),
    ];
    let mut table = Table::new("hidden", title, columns);
    let techniques = Techniques::default();
    let greedy = Options { strategy: Strategy::Greedy, threads: 1, ..Options::default() };
    let baseline = games.play(&greedy, &techniques, &Tally::new(&|_, _| {}, 0));
    let beam = Options { strategy: Strategy::Beam, ..options.clone() };
    let ours = games.play(&beam, &techniques, &Tally::new(progress, games.count()));

    let groups = FAMILIES
        .iter()
        .enumerate()
        .map(|(index, families)| (Text::verbatim(families), index * games.each..(index + 1) * games.each));
    for (label, range) in groups.chain([(text!("all", "全部"), 0..games.count())]) {
        let (ours, baseline) = (&ours[range.clone()], &baseline[range]);
        let mean = |games: &[Played], figure: fn(&Played) -> u64| {
            Figure::Decimal(Mean::of(games.iter().map(figure)).value, 0)
        };
        let [ratio, error] =
            Mean::of_ratios(ours.iter().zip(baseline).map(|(a, b)| (a.score, b.score))).figures(2);
        let [without_luck, its_error] = Mean::of(ours.iter().map(|game| game.without_luck)).figures(0);
        table.push([
            Figure::Label(label),
            Figure::Count(ours.len() as u64),
            mean(baseline, |game| game.score),
            mean(ours, |game| game.score),
            ratio,
            error,
            without_luck,
            its_error,
            mean(ours, |game| game.projected),
        ]);
    }
    table
}
