//! What each technique is worth: the score with it changed, given the same time.

use super::advise::advise;
use super::{Boards, Games};
use crate::bench::tally::{Mean, Progress, Tally, effort};
use crate::bench::{Figure, Table};
use crate::lang::{Text, text};
use crate::solver::{Options, Techniques, ValueLevel};

pub fn ablation_known(boards: &Boards, options: &Options, progress: Progress) -> Table {
    let all = Techniques::default();
    let changes = [
        (text!("value: tiers only", "估值：只看品质"), Techniques { value_level: ValueLevel::Tiers, ..all }),
        (
            text!("value: tiers and families, no layout", "估值：只看品质和家族，不看布局"),
            Techniques { value_level: ValueLevel::Families, ..all },
        ),
        (
            text!("full value for every child", "对每个子局面都做完整估值"),
            Techniques { shortlist: 1000, ..all },
        ),
        (
            text!("free drags by rule, not by search", "免费拖出按固定规则，不搜索"),
            Techniques { drag_order: false, ..all },
        ),
    ];
    let tally = Tally::new(progress, (changes.len() + 1) * boards.games.len());
    let title = text!(
        "Drops known: the score with one technique changed ({boards}; {effort})",
        "掉落已知：改变一项技术后的得分（{boards}；{effort}）",
        boards = boards.about,
        effort = effort(options),
    );
    compare("ablation", title, &changes, |techniques| {
        boards
            .games
            .iter()
            .map(|game| tally.count(advise(&game.position, options, techniques).score))
            .collect()
    })
}

pub fn ablation_hidden(games: Games, options: &Options, progress: Progress) -> Table {
    let all = Techniques::default();
    let changes = [
        (text!("value: tiers only", "估值：只看品质"), Techniques { value_level: ValueLevel::Tiers, ..all }),
        (text!("no look at the next moves", "不看后续走法"), Techniques { replies: false, ..all }),
    ];
    let (count, tally) = (games.count(), Tally::new(progress, (changes.len() + 1) * games.count()));
    let title = text!(
        "Drops hidden: the score, less luck, with one technique changed ({count} games; a move: {effort})",
        "掉落未知：改变一项技术后的得分，已扣除运气（{count} 局；每步：{effort}）",
        effort = effort(options),
    );
    compare("ablation-hidden", title, &changes, |techniques| {
        games.play(options, techniques, &tally).iter().map(|game| game.without_luck).collect()
    })
}

fn compare(
    suite: &'static str,
    title: Text,
    changes: &[(Text, Techniques)],
    scores: impl Fn(&Techniques) -> Vec<u64>,
) -> Table {
    let columns = [
        ("change", text!("change", "改变")),
        ("score", text!("mean score", "平均得分")),
        ("percent", Text::verbatim("%")),
        ("standard_error", Text::verbatim("±")),
    ];
    let mut table = Table::new(suite, title, columns);
    let mean = |scores: &[u64]| Figure::Decimal(Mean::of(scores.iter().copied()).value, 0);
    let usual = scores(&Techniques::default());
    table.push([Figure::Label(text!("none", "无")), mean(&usual), Figure::Blank, Figure::Blank]);
    for (change, techniques) in changes {
        let changed = scores(techniques);
        let ratio = Mean::of_ratios(changed.iter().copied().zip(usual.iter().copied()));
        let [percent, error] =
            [ratio.value - 1.0, ratio.value * ratio.error].map(|share| Figure::Decimal(100.0 * share, 1));
        table.push([Figure::Label(change.clone()), mean(&changed), percent, error]);
    }
    table
}
