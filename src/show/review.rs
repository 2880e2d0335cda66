//! What each move of a saved game cost against its hint, by what could be known when it was made.

use std::collections::BTreeMap;

use crate::game::{Drops, Move, Plan, Tile};
use crate::lang::{Say, Text, text};
use crate::solver::{Aids, Options, WhatIf, what_if};
use crate::store::journal::JournalEntry;

/// About the work of a live hint with the drops hidden. It is fixed, so a game is always judged alike.
const SAMPLES: usize = 16;
/// The refills that a move is played with to learn its average, and the drops in each.
const LUCK_SAMPLES: u64 = 64;
const LUCK_DROPS: usize = 64;
/// A few hundredths of a second for a whole game on known drops.
const BEAM_WIDTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Followed,
    /// The points that the hint promised over the move made.
    Cost(u64),
    NotJudged(Unjudged),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unjudged {
    NoHint,
    MoveUnknown,
    /// The position as it was saved does not allow both moves, or cannot be searched.
    Unsearchable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// With drops hidden: by how many points the move beat what it makes on average.
    pub luck: Option<i64>,
}

/// Judges `entries[index]`, by searching if the journal does not tell.
pub fn judge(entries: &[JournalEntry], index: usize) -> Judgement {
    judge_at_once(entries, index).unwrap_or_else(|| {
        let cost = searched_cost(entries, index);
        with_luck(cost.map_or(Verdict::NotJudged(Unjudged::Unsearchable), Verdict::Cost), entries, index)
    })
}

/// `None` if it takes a search.
pub fn judge_at_once(entries: &[JournalEntry], index: usize) -> Option<Judgement> {
    let entry = &entries[index];
    let verdict = match (entry.hint, entry.followed_hint()) {
        (None, _) => Verdict::NotJudged(Unjudged::NoHint),
        (_, None) => Verdict::NotJudged(Unjudged::MoveUnknown),
        (_, Some(true)) => Verdict::Followed,
        // With no luck in it, the fall of the projection is the move's doing.
        (Some((_, projected)), Some(false)) => {
            let after = outlook_after(entries, index).filter(|_| entry.before.drops_are_known())?;
            Verdict::Cost(projected.saturating_sub(after))
        }
    };
    Some(with_luck(verdict, entries, index))
}

fn with_luck(verdict: Verdict, entries: &[JournalEntry], index: usize) -> Judgement {
    Judgement { verdict, luck: luck(&entries[index]) }
}

/// It is reckoned from the move's own points. The projected score also moves with all that is learnt meanwhile.
fn luck(JournalEntry { before, turns, .. }: &JournalEntry) -> Option<i64> {
    let [(_, turn)] = &turns[..] else { return None };
    let whites: Vec<Tile> = before.families().into_iter().map(Tile::white).collect();
    let mut rng = fastrand::Rng::with_seed(0);
    let sampled = |_| {
        let drops =
            (0..LUCK_DROPS).map(|ahead| before.drops().peek(ahead).or_else(|| rng.choice(&whites).copied()));
        Some(before.clone().with_drops(Drops::once(drops)).play(turn.played).ok()?.points())
    };
    let is_hidden = !before.drops_are_known() && before.board().unknown().is_empty();
    let total: u64 = is_hidden.then(|| (0..LUCK_SAMPLES).map(sampled).sum::<Option<u64>>())??;
    turn.points().checked_signed_diff(total / LUCK_SAMPLES)
}

/// The final score in view after a single move, if it was reckoned as the one before that move was.
/// A cycle that has been learnt meanwhile, or steps that were set, move it too.
fn outlook_after(entries: &[JournalEntry], index: usize) -> Option<u64> {
    let entry = Some(&entries[index]).filter(|entry| entry.turns.len() == 1)?;
    let Some(next) = entries.get(index + 1) else {
        return (entry.steps_after == 0 && entry.before.steps() <= 1).then_some(entry.score_after);
    };
    let is_comparable = (next.score, next.before.steps()) == (entry.score_after, entry.steps_after)
        && next.before.rules() == entry.before.rules()
        && next.before.drops_are_known() == entry.before.drops_are_known();
    next.hint.filter(|_| is_comparable).map(|(_, projected)| projected)
}

/// Weighs the hint and the move made with the same work, and on the same sampled drops.
fn searched_cost(entries: &[JournalEntry], index: usize) -> Option<u64> {
    let entry = &entries[index];
    let (hint, played) = (entry.hint?.0, entry.turns.first()?.1.played);
    let width = if entry.before.drops_are_known() { BEAM_WIDTH } else { SAMPLES };
    let options = Options { width: Some(width), threads: 1, ..Options::default() };
    let odds =
        if entry.before.drops().cycle().is_none() { drops_seen(&entries[..index]) } else { Vec::new() };
    let weigh = |first: Move| {
        let opening = Plan::new(entry.before.clone(), &[first]).ok()?;
        what_if(&opening, &options, &Aids { odds: &odds, ..Aids::default() }).ok()
    };
    let WhatIf { asked, best } = weigh(played)?;
    let is_best = best.moves.first().is_some_and(|first| first.ordered() == hint.ordered());
    let hinted = if is_best { best } else { weigh(hint)?.asked };
    Some(hinted.score.saturating_sub(asked.score))
}

fn drops_seen(entries: &[JournalEntry]) -> Vec<(Tile, u32)> {
    let mut counts = BTreeMap::new();
    let drops = entries.iter().flat_map(|entry| &entry.turns).flat_map(|(_, turn)| turn.drops());
    drops.filter_map(|cell| cell.tile()).for_each(|tile| *counts.entry(tile).or_default() += 1);
    counts.into_iter().collect()
}

impl Say for Unjudged {
    fn say(&self) -> Text {
        match self {
            Unjudged::NoHint => text!("no hint stood when this move was made", "走这一手时还没有提示"),
            Unjudged::MoveUnknown => text!("it is not known which move was made", "不知道走的是哪一手"),
            Unjudged::Unsearchable => {
                text!("the board as it was read cannot be searched", "按当时识别的沙盘无法计算")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::follow::Cause;
    use crate::game::{Deal, Position, Preset};
    use crate::solver::solve;

    const PROJECTED: u64 = 5000;

    fn hidden() -> Position {
        Deal { steps: 8, ..Deal::new(Preset::Boss.rules()) }.position(3).with_drops(Drops::default())
    }

    /// A game in which `played` was made against the best hint, and `outlook` projected afterwards.
    fn game(start: &Position, played: Option<Move>, outlook: u64) -> Vec<JournalEntry> {
        let options = Options { width: Some(SAMPLES), ..Options::default() };
        let hint = solve(start, &options, &Aids::default()).unwrap().moves[0];
        let mut after = start.clone();
        let turn = after.play(played.unwrap_or(hint)).unwrap();
        let entry = |before: &Position, projected, turns| JournalEntry {
            before: Position::new(before.setup().clone()).unwrap(),
            score: before.score(),
            hint: Some((hint, projected)),
            cause: Cause::Move,
            turns,
            seen: after.board().clone(),
            score_after: after.score(),
            steps_after: after.steps(),
            lost: 0,
        };
        vec![entry(start, PROJECTED, vec![(start.clone(), turn)]), entry(&after, outlook, Vec::new())]
    }

    fn idle_swap(start: &Position) -> Option<Move> {
        start.legal_moves().into_iter().find(|&played| start.clone().play(played).unwrap().points() == 0)
    }

    #[test]
    fn with_drops_hidden_a_move_costs_the_same_however_they_fall() {
        let start = hidden();
        let [unlucky, lucky] =
            [1000, 9000].map(|outlook| judge(&game(&start, idle_swap(&start), outlook), 0));
        assert!(matches!(lucky.verdict, Verdict::Cost(1..)), "{lucky:?}");
        assert_eq!(unlucky, lucky);
        assert_eq!(lucky.luck, Some(0), "a swap that merges nothing draws nothing");
    }

    #[test]
    fn luck_is_what_the_drops_gave_and_no_jump_in_the_outlook() {
        let start = hidden();
        let lucks = (0..40).map(|seed| {
            let mut entries = game(&start, None, 90_000);
            let drops = Deal::new(Preset::Boss.rules()).position(seed).drops().clone();
            let (before, turn) = &mut entries[0].turns[0];
            *turn = before.clone().with_drops(drops).play(turn.played).unwrap();
            (turn.points() as i64, judge(&entries, 0).luck.unwrap())
        });
        let lucks: Vec<(i64, i64)> = lucks.collect();
        assert!(lucks.iter().all(|(points, luck)| points - luck == lucks[0].0 - lucks[0].1), "{lucks:?}");
        assert!(lucks.iter().any(|it| it.1 < 0) && lucks.iter().any(|it| it.1 > 0), "{lucks:?}");
    }

    #[test]
    fn with_drops_known_there_is_no_luck_and_a_missing_hint_hides_no_cost() {
        let start = Deal { steps: 4, ..Deal::new(Preset::King.rules()) }.position(3);
        let mut entries = game(&start, idle_swap(&start), 4400);
        assert_eq!(judge(&entries, 0), Judgement { verdict: Verdict::Cost(600), luck: None });
        assert_eq!(judge(&entries, 1).verdict, Verdict::NotJudged(Unjudged::MoveUnknown));
        entries[1].hint = None;
        assert!(matches!(judge(&entries, 0).verdict, Verdict::Cost(1..)));
        assert_eq!(judge(&entries, 1).verdict, Verdict::NotJudged(Unjudged::NoHint));
    }
}
