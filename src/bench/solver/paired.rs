//! Telling a small change from noise: two builds, or two sets of weights, on the same dealt games.

use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::advise::advise;
use super::goals::weighted_rules;
use super::hidden::play_blind;
use crate::bench::tally::{Mean, Progress, Tally, effort};
use crate::bench::{Figure, Table};
use crate::game::{Deal, Position, Preset, Rules};
use crate::lang::{Text, text};
use crate::solver::{Options, Techniques};

/// Which games to deal.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    pub games: usize,
    pub seed: u64,
    pub hidden: bool,
}

/// One side's scores, as they are saved for the other.
#[derive(Serialize, Deserialize)]
pub struct Side {
    pub pairing: Pairing,
    /// Tells these games from those that another build deals from the same seed.
    checksum: u64,
    scores: Vec<u64>,
    /// The final score that each game's first advice projected.
    projected: Vec<u64>,
}

impl Pairing {
    /// What players meet, with weights in a quarter of the games.
    fn deals(self) -> Vec<(Deal, u64)> {
        let mut rng = Rng::with_seed(self.seed);
        let usual = if self.hidden { Preset::Boss.rules() } else { Preset::King.rules() };
        let [(_, Rules { weights, .. }), ..] = weighted_rules();
        let deal = |index: usize| {
            let deal =
                Deal::varied(if index % 4 == 3 { Rules { weights, ..usual } } else { usual }, &mut rng);
            (deal, rng.u64(..))
        };
        (0..self.games).map(deal).collect()
    }

    fn checksum(self) -> u64 {
        self.deals().iter().fold(0, |sum, &(_, seed)| sum ^ seed)
    }

    /// On one thread a game, as many run at once as there are cores.
    pub fn play(self, options: &Options, techniques: &Techniques, progress: Progress) -> Side {
        let tally = Tally::new(progress, self.games);
        let score = |game: Position| match self.hidden {
            true => {
                let played = play_blind(game, options, techniques);
                (played.without_luck, played.projected)
            }
            false => {
                let score = advise(&game, options, techniques).score;
                (score, score)
            }
        };
        let play = |(deal, seed): &(Deal, u64)| tally.count(score(deal.position(*seed)));
        let (scores, projected) = match options.threads {
            1 => self.deals().par_iter().with_max_len(1).map(play).collect(),
            _ => self.deals().iter().map(play).collect(),
        };
        Side { pairing: self, checksum: self.checksum(), scores, projected }
    }
}

impl Side {
    /// Whether there is a score for each game, as this build deals them.
    pub fn is_whole(&self) -> bool {
        self.scores.len() == self.pairing.games && self.checksum == self.pairing.checksum()
    }

    /// The scores by kind of game, and how they compare with those of `other` on the same games.
    pub fn table(&self, other: Option<&Side>, options: &Options) -> Table {
        let title = text!(
            "Dealt games, drops {drops}: the change from the other side, and its 95% interval ({effort})",
            "随机对局，掉落{drops}：与另一方相比的变化及其 95% 置信区间（{effort}）",
            drops = if self.pairing.hidden { text!("hidden", "未知") } else { text!("known", "已知") },
            effort = effort(options),
        );
        let columns = [
            ("kind", text!("games", "对局")),
            ("games", text!("count", "局数")),
            ("score", text!("mean score", "平均得分")),
            ("percent", Text::verbatim("%")),
            ("lowest_percent", text!("from", "下限")),
            ("highest_percent", text!("to", "上限")),
            ("projection_percent", text!("projection, % off", "预计得分的偏差 %")),
        ];
        let (mut table, deals) = (Table::new("paired", title, columns), self.pairing.deals());
        let mut push = |label: Text, is_of_kind: &dyn Fn(&Deal) -> bool| {
            let games: Vec<usize> = (0..deals.len()).filter(|&game| is_of_kind(&deals[game].0)).collect();
            if games.is_empty() {
                return;
            }
            let [change, lowest, highest] = other.map_or([const { Figure::Blank }; 3], |other| {
                let ratio =
                    Mean::of_ratios(games.iter().map(|&game| (self.scores[game], other.scores[game])));
                let (lowest, highest) = ratio.interval();
                [ratio.value, lowest, highest].map(|ratio| Figure::Decimal(100.0 * (ratio - 1.0), 1))
            });
            let score = Figure::Decimal(Mean::of(games.iter().map(|&game| self.scores[game])).value, 0);
            let off = Mean::of_ratios(games.iter().map(|&game| (self.projected[game], self.scores[game])));
            let off = if self.pairing.hidden {
                Figure::Decimal(100.0 * (off.value - 1.0), 1)
            } else {
                Figure::Blank
            };
            table.push([
                Figure::Label(label),
                Figure::Count(games.len() as u64),
                score,
                change,
                lowest,
                highest,
                off,
            ]);
        };
        push(text!("all", "全部"), &|_| true);
        for count in 3..=7 {
            push(text!("{count} families", "{count} 种"), &|deal| deal.families == count);
        }
        for (least, most) in [(16, 25), (26, 42), (43, 64)] {
            let label = text!("{least}–{most} cells", "{least}–{most} 格");
            push(label, &|deal| (least..=most).contains(&deal.size.area()));
        }
        for (least, most) in [(0, 2), (3, 6), (7, 10)] {
            let label = text!("{least}–{most} blocked", "{least}–{most} 格不可用");
            push(label, &|deal| (least..=most).contains(&(deal.stones + deal.holes)));
        }
        for (least, most) in [(5, 15), (16, 50), (51, 100)] {
            let label = text!("{least}–{most} steps", "{least}–{most} 步");
            push(label, &|deal| (least..=most).contains(&deal.steps));
        }
        push(text!("with holes", "有空位"), &|deal| deal.holes > 0);
        push(text!("with weights", "带权重"), &|deal| deal.rules.is_weighted());
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wider_beam_is_told_from_a_narrow_one_and_a_side_equals_itself() {
        let pairing = Pairing { games: 12, seed: 0, hidden: false };
        let options = |width| Options { width: Some(width), threads: 1, ..Options::default() };
        let [narrow, wide] =
            [1, 20].map(|width| pairing.play(&options(width), &Techniques::default(), &|_, _| {}));
        let lowest = |side: &Side| {
            side.table(Some(&narrow), &options(1)).json().next().unwrap()["lowest_percent"].as_f64().unwrap()
        };
        assert_eq!(lowest(&narrow), 0.0);
        assert!(lowest(&wide) > 5.0);
    }
}
