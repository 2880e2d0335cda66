//! Playing for what the player wants: weighted battles, and puzzles with a planted solution.

use std::time::Duration;

use fastrand::Rng;

use super::advise::advise;
use crate::bench::tally::{Mean, Progress, Tally, effort};
use crate::bench::{Figure, Table};
use crate::game::{
    Deal, Factor, Family, Goal, Move, Plan, Position, Preset, Rules, Setup, Size, Weights, regions,
};
use crate::lang::{Text, text};
use crate::solver::{Advice, Options, Techniques};

const PLANTED_MOVES: usize = 3;
/// A puzzle asks for what the best of this many random plans achieves, so that few plans solve it.
const PLANTING_TRIES: usize = 40;

/// `weights: {A: 4, B: 0.5}` and `per_bonus: 0.25`, each alone and then both.
pub(super) fn weighted_rules() -> [(&'static str, Rules); 3] {
    let factor = |value| Factor::new(value).expect("a small number");
    let weights = Weights::new(Family::all().zip([4.0, 0.5].map(factor))).expect("two families");
    let (boss, per_bonus) = (Preset::Boss.rules(), factor(0.25));
    [
        ("weights", Rules { weights, ..boss }),
        ("per_bonus", Rules { per_bonus, ..boss }),
        ("weights, per_bonus", Rules { weights, per_bonus, ..boss }),
    ]
}

/// For each of [`weighted_rules`] and each board: the score of the plan made under them, and what the
/// plan made without them scores under them.
fn weighted_scores(boards: usize, options: &Options, tally: &Tally) -> [Vec<(u64, u64)>; 3] {
    let (mut rng, mut scores) = (Rng::with_seed(options.seed), <[Vec<_>; 3]>::default());
    for index in 0..boards {
        let deal =
            Deal { families: 3 + index % 3, cycle: Preset::King.cycle(), ..Deal::new(Preset::Boss.rules()) };
        let plain = deal.position(rng.u64(..));
        let unaware = advise(&plain, options, &Techniques::default());
        for ((_, rules), scores) in weighted_rules().into_iter().zip(&mut scores) {
            let weighted = Position::new(Setup { rules, ..plain.setup().clone() }).expect("the same board");
            let aware = advise(&weighted, options, &Techniques::default());
            scores.push((aware.score, Plan::while_legal(weighted, &unaware.moves).score()));
        }
        tally.count(());
    }
    scores
}

pub fn weights(boards: usize, options: &Options, progress: Progress) -> Table {
    let title = text!(
        "Plans made with weights {{A: 4, B: 0.5}} and per_bonus 0.25, over those made without ({boards} dealt boss boards; {effort})",
        "按 weights {{A: 4, B: 0.5}} 和 per_bonus 0.25 规划的得分，是不考虑它们时的多少倍（{boards} 个随机的魔王战斗沙盘；{effort}）",
        effort = effort(options),
    );
    let columns = [
        ("keys", text!("keys", "规则")),
        ("ratio", text!("ratio", "倍数")),
        ("standard_error", Text::verbatim("±")),
        ("lowest", text!("lowest", "最低")),
    ];
    let mut table = Table::new("weights", title, columns);
    let scores = weighted_scores(boards, options, &Tally::new(progress, boards));
    for ((keys, _), scores) in weighted_rules().into_iter().zip(scores) {
        let lowest = scores.iter().map(|&pair| Mean::of_ratios([pair]).value).fold(f64::MAX, f64::min);
        let ratio = Mean::of_ratios(scores);
        table.push([
            Figure::Label(Text::verbatim(keys)),
            Figure::Decimal(ratio.value, 2),
            Figure::Decimal(ratio.value * ratio.error, 2),
            Figure::Decimal(lowest, 2),
        ]);
    }
    table
}

/// A 5×5 puzzle of ten steps, with or without a refill, that some three moves solve.
fn planted_puzzle(rng: &mut Rng) -> Position {
    let rules = Rules { refill: rng.bool(), ..Preset::Sequel.rules() };
    let size = Size::new(5, 5).expect("a small board");
    let deal =
        Deal { size, families: rng.usize(3..=5), steps: 10, cycle: Preset::King.cycle(), ..Deal::new(rules) };
    let start = deal.position(rng.u64(..));
    let plans = (0..PLANTING_TRIES).map(|_| random_plan(&start, rng));
    let planted = plans.max_by_key(Plan::score).expect("there are tries");
    let made = planted.end().board().tiles().map(|(_, tile)| tile);
    let new = made.filter(|&made| start.board().tiles().all(|(_, tile)| tile.tier < made.tier));
    let goal = match new.max_by_key(|tile| tile.tier).filter(|_| rng.bool()) {
        Some(tile) => Some(Goal::make(tile)),
        None => Goal::collect(
            planted.collected().iter().map(|(&tile, &count)| (tile, count as u16)).take(Goal::MAX_KINDS),
        ),
    };
    start.with_goal(goal)
}

/// Mostly swaps that match, and now and then any move.
fn random_plan(start: &Position, rng: &mut Rng) -> Plan {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    for _ in 0..PLANTED_MOVES {
        let (mut legal, is_any) = (position.legal_moves(), rng.u8(..3) == 0);
        rng.shuffle(&mut legal);
        let matches = |played: &&Move| {
            let Move::Swap(a, b) = **played else { return false };
            let mut board = position.board().clone();
            board.swap(a, b);
            !regions(&board).is_empty()
        };
        let Some(&played) = legal.iter().find(|played| is_any || matches(played)).or(legal.first()) else {
            break;
        };
        position.play(played).expect("a legal move");
        moves.push(played);
    }
    Plan::while_legal(start.clone(), &moves)
}

fn solve_puzzles(count: usize, options: &Options, tally: &Tally) -> Vec<Advice> {
    let mut rng = Rng::with_seed(options.seed);
    (0..count)
        .map(|_| tally.count(advise(&planted_puzzle(&mut rng), options, &Techniques::default())))
        .collect()
}

fn is_solved(advice: &Advice) -> bool {
    advice.goal.is_some_and(|goal| goal.reached) && advice.moves.len() <= PLANTED_MOVES
}

pub fn puzzles(count: usize, options: &Options, progress: Progress) -> Table {
    let title = text!(
        "5×5 puzzles with a planted solution of three moves ({effort})",
        "5×5 谜题，各有一个预设的三手解（{effort}）",
        effort = effort(options),
    );
    let columns = [
        ("puzzles", text!("puzzles", "题数")),
        ("solved", text!("solved in three or fewer", "三手内解出")),
        ("in_three", text!("needing all three", "恰需三手")),
        ("proved", text!("proved shortest", "证明最短")),
        ("mean_ms", text!("mean, ms", "平均（毫秒）")),
        ("slowest_ms", text!("slowest, ms", "最慢（毫秒）")),
    ];
    let mut table = Table::new("puzzles", title, columns);
    let all = solve_puzzles(count, options, &Tally::new(progress, count));
    let those = |holds: fn(&Advice) -> bool| Figure::Count(all.iter().filter(|it| holds(it)).count() as u64);
    let times = all.iter().map(|advice| advice.elapsed);
    let ms = |time: Duration| Figure::Decimal(1e3 * time.as_secs_f64(), 1);
    table.push([
        Figure::Count(count as u64),
        those(is_solved),
        those(|advice| is_solved(advice) && advice.moves.len() == PLANTED_MOVES),
        those(|advice| advice.goal.is_some_and(|goal| goal.proved)),
        ms(times.clone().sum::<Duration>() / count as u32),
        ms(times.max().unwrap_or_default()),
    ]);
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_that_knows_the_weights_and_bonuses_scores_a_tenth_more_under_them() {
        let options = Options { width: Some(10), threads: 1, ..Options::default() };
        let ratios = weighted_scores(30, &options, &Tally::new(&|_, _| {}, 0))
            .map(|scores| Mean::of_ratios(scores).value);
        let [weights, per_bonus, both] = ratios;
        assert!(per_bonus > 1.1 && both > 1.1, "{ratios:?}");
        // A long game merges nearly all that drops, so weights alone gain little. But a search that scores
        // them without valuing them loses a third.
        assert!(weights > 0.95, "{ratios:?}");
    }

    #[test]
    fn a_hundred_planted_puzzles_are_solved_and_proved_in_two_seconds_of_work() {
        /// What one thread plays in two seconds at the least. Work is counted since a busy machine has no seconds.
        const MOVES: u64 = 6_000_000;
        let options = Options { time: Duration::from_secs(600), threads: 1, ..Options::default() };
        for advice in solve_puzzles(100, &options, &Tally::new(&|_, _| {}, 0)) {
            assert!(
                is_solved(&advice) && advice.goal.unwrap().proved && advice.simulated < MOVES,
                "{advice:?}"
            );
        }
    }
}
