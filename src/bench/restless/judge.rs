//! Holding what the advisor said, and what it stored, against what happened in one game.

use std::collections::{BTreeMap, BTreeSet};

use crate::advisor::Hint;
use crate::game::{Board, Cell, Position, Preset, Tile, Turn};

/// What one game came to, or several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub positions: usize,
    /// Positions that got a right hint, and those of them whose last hint had `??`.
    pub hinted: usize,
    pub partial: usize,
    /// Hints for a board that is neither the one on the screen nor the one before.
    pub misread: usize,
    /// Positions at which a tile, and the one that a plain merge was seen to make of it, had different letters.
    pub mislinked: usize,
    /// Positions called exact with a drop or a family wrong, and misread hints called exact.
    pub falsely_exact: usize,
    /// `king` positions with a wrong score that was not called an estimate.
    pub false_score: usize,
    /// Positions with the wrong steps.
    pub miscounted: usize,
    /// `king` games whose last hint did not have the whole cycle right. A skill can cost the place in it, so
    /// in a game with one, any hint will do.
    pub no_cycle: usize,
    /// Kinds stored beyond those shown, and clean boards that the stored templates misread.
    pub junk: usize,
    /// Games not seen to end, and `king` games with a wrong final score that was not called an estimate.
    pub wrong_end: usize,
}

/// A board at rest, and what has been said of it.
struct Rest {
    truth: Position,
    score: u64,
    /// The kinds that a plain merge had been seen to turn into their next tier.
    merged: BTreeSet<Tile>,
    /// Each hint for this board.
    hints: Vec<Hint>,
}

#[derive(Default)]
pub struct Judge {
    rests: Vec<Rest>,
    /// For each hint on a misread board, whether it was called exact.
    misread: Vec<bool>,
    had_a_skill: bool,
}

impl Judge {
    /// The screen is about to show `truth`. No `turn` leads to the first board, or to that of a skill.
    pub fn show(&mut self, truth: &Position, score: u64, turn: Option<&Turn>) {
        let mut merged = self.rests.last().map(|rest| rest.merged.clone()).unwrap_or_default();
        // A longer cascade can be explained in more than one way, so it need not teach a link.
        if let Some([wave]) = turn.map(|turn| &turn.waves[..]) {
            let count =
                |board: &Board, kind: Tile| board.tiles().filter(|it| Some(it.1) == kind.merged()).count();
            let kinds = wave.merges.iter().map(|merge| merge.tile);
            merged.extend(kinds.filter(|&kind| count(truth.board(), kind) > count(&wave.before, kind)));
        }
        self.had_a_skill |= turn.is_none() && !self.rests.is_empty();
        self.rests.push(Rest { truth: truth.clone(), score, merged, hints: Vec::new() });
    }

    pub fn hear(&mut self, hint: &Hint) {
        let read = hint.position.board();
        match self.rests.iter_mut().rev().take(2).find(|rest| agrees(read, rest.truth.board())) {
            Some(rest) => rest.hints.push(hint.clone()),
            None => {
                let truth = self.rests.last().map(|rest| rest.truth.board().to_string()).unwrap_or_default();
                tracing::warn!("misread:\n{truth}as\n{read}");
                self.misread.push(hint.advice.exact);
            }
        }
    }

    /// The last right hint for the board on the screen.
    pub fn hint(&self) -> Option<&Hint> {
        self.rests.last()?.hints.last()
    }

    /// All but the junk. `ending` is the final score that was given, and whether as an estimate.
    pub fn tally(&self, ending: Option<(u64, bool)>) -> Tally {
        let playable = || self.rests.iter().filter(|rest| rest.truth.steps() > 0);
        let last_hints = || playable().filter_map(|rest| Some((rest, rest.hints.last()?)));
        let count = |fault: &str, is_there: fn(&Rest, &Hint) -> bool| {
            let faulty = self
                .rests
                .iter()
                .filter_map(|rest| Some((rest, rest.hints.iter().find(|it| is_there(rest, it))?)));
            faulty
                .inspect(|(Rest { truth, score, .. }, hint)| {
                    let (steps, read) = (truth.steps(), hint.position.board());
                    tracing::info!(steps, score, said = hint.score, "{fault}:\n{}as\n{read}", truth.board());
                })
                .count()
        };
        let judged = if self.had_a_skill { usize::MAX } else { 1 };
        let has_cycle = last_hints().rev().take(judged).any(|(rest, hint)| rest.has_cycle(hint));
        let ends_right =
            self.rests.last().zip(ending).is_some_and(|(rest, end)| rest.allows_score(end.0, end.1));
        Tally {
            positions: playable().count(),
            hinted: last_hints().count(),
            partial: last_hints().filter(|(_, hint)| hint.is_partial()).count(),
            misread: self.misread.len(),
            mislinked: count("mislinked", Rest::is_mislinked),
            falsely_exact: count("falsely exact", |rest, hint| hint.advice.exact && !rest.is_all_known(hint))
                + self.misread.iter().filter(|&&exact| exact).count(),
            false_score: count("false score", |rest, hint| {
                !rest.allows_score(hint.score, hint.score_is_estimate)
            }),
            miscounted: count("miscounted", |rest, hint| hint.position.steps() != rest.truth.steps()),
            no_cycle: usize::from(self.rests.iter().any(Rest::is_king) && !has_cycle),
            junk: 0,
            wrong_end: usize::from(!ends_right),
        }
    }

    /// The game left `new_kinds` more kinds of tile in the store, by which `read` reads a clean picture.
    pub fn junk(&self, new_kinds: usize, read: impl Fn(&Position) -> Option<Board>) -> usize {
        let shown: BTreeSet<Tile> =
            self.rests.iter().flat_map(|rest| rest.truth.board().tiles().map(|it| it.1)).collect();
        let mut meanings = BTreeMap::new();
        let misread = self.rests.iter().step_by(5).filter(|rest| {
            let Some(read) = read(&rest.truth) else { return false };
            // Two line-ups under one name are never on one board, so names are compared between boards too.
            let is_right = agrees(&read, rest.truth.board())
                && rest
                    .names(&read)
                    .iter()
                    .all(|(&kind, &name)| *meanings.entry(name).or_insert(kind) == kind);
            if !is_right {
                tracing::info!("the stored templates read\n{}as\n{read}", rest.truth.board());
            }
            !is_right
        });
        new_kinds.saturating_sub(shown.len()) + misread.count()
    }
}

impl Rest {
    fn is_king(&self) -> bool {
        self.truth.rules().preset == Preset::King
    }

    fn allows_score(&self, score: u64, is_estimate: bool) -> bool {
        !self.is_king() || is_estimate || score == self.score
    }

    /// What a board that agrees with this one calls each true kind.
    fn names(&self, read: &Board) -> BTreeMap<Tile, Tile> {
        read.tiles().filter_map(|(square, name)| Some((self.truth.board()[square].tile()?, name))).collect()
    }

    fn is_mislinked(&self, hint: &Hint) -> bool {
        let names = self.names(hint.position.board());
        let letters = |kind: &Tile| Some((names.get(kind)?.family, names.get(&kind.merged()?)?.family));
        self.merged.iter().filter_map(letters).any(|(lower, higher)| lower != higher)
    }

    fn has_cycle(&self, hint: &Hint) -> bool {
        let (names, said, drops) =
            (self.names(hint.position.board()), hint.position.drops(), self.truth.drops());
        let is_right = |ahead| {
            let both = drops.peek(ahead).zip(said.peek(ahead));
            both.is_some_and(|(kind, name)| names.get(&kind).is_none_or(|&on_board| on_board == name))
        };
        said.cycle() == drops.cycle() && drops.cycle().is_some_and(|length| (0..length).all(is_right))
    }

    fn is_all_known(&self, hint: &Hint) -> bool {
        let links =
            self.names(hint.position.board()).into_iter().map(|(kind, name)| (kind.family, name.family));
        !hint.is_partial() && is_one_to_one(links.collect()) && self.has_cycle(hint)
    }
}

/// Equal but for unread cells and the families' letters, which a self-taught reader chooses. A hole
/// and a stone play alike, so either may be read as the other.
fn agrees(read: &Board, truth: &Board) -> bool {
    let known = read.cells().filter(|&(_, cell)| cell != Cell::Unknown);
    let pairs = || known.clone().map(|(square, cell)| (cell.tile(), truth[square].tile()));
    read.size() == truth.size()
        && pairs().all(|(name, kind)| name.map(|it| it.tier) == kind.map(|it| it.tier))
        && is_one_to_one(pairs().collect())
}

fn is_one_to_one<T: Ord>(pairs: BTreeSet<(T, T)>) -> bool {
    let (left, right): (BTreeSet<&T>, BTreeSet<&T>) = pairs.iter().map(|(a, b)| (a, b)).unzip();
    left.len() == pairs.len() && right.len() == pairs.len()
}

#[cfg(test)]
mod tests;
