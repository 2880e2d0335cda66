//! Following a game through boards that have unread cells.

use super::belief::{Belief, Finding, World};
use super::infer::{Account, Inference, Question};
use super::retrace::with_any_drops;
use super::{Cause, Followed, Follower, Observation};
use crate::game::{Board, Cell, Drops, Move, Square, Tier, Tile, regions};

/// Two cells among five families, or three among three.
const MOST_TRIALS: usize = 27;

impl Follower {
    /// What the rules make of a change from `before`, which is the present board but for what is in
    /// doubt. `blank` are the unread cells that may be empty.
    pub fn infer(&self, before: &Board, after: &Observation, blank: &[Square], plan: &[Move]) -> Inference {
        let change = self.change_to(after, plan);
        if change.counted().is_some_and(|spent| !(0..=1).contains(&spent)) {
            return Inference::Unexplained;
        }
        // What was unread and is now seen to stay put was there all along.
        let mut before = before.clone();
        for square in before.unknown() {
            let shown = after.board.get(square).filter(|&cell| self.theory().rules.stays(cell));
            before.put(square, shown.unwrap_or(Cell::Unknown), 0);
        }
        let before = &before;
        let (rules, families, hint) = (self.theory().rules, &change.families, plan.first().copied());
        let ask = |drops: &Drops| {
            Question { before, after: &after.board, blank, rules, drops, families, hint }.answer()
        };
        let known = self.drops();
        match ask(&known) {
            Inference::Unexplained if known.listed().flatten().next().is_some() => ask(&Drops::default()),
            answer => answer,
        }
    }

    /// For a move too long for [`Follower::infer`]: tries each family in the unread cells, whose tiers
    /// are `shown`, and gives the account of the only choice that some move leads to.
    pub fn infer_by_trial(
        &self,
        after: &Observation,
        shown: &[(Square, Tier)],
        plan: &[Move],
    ) -> Option<Account> {
        let change = self.change_to(after, plan);
        let choices =
            change.families.len().checked_pow(shown.len() as u32).filter(|&count| count <= MOST_TRIALS)?;
        if !change.before.board.unknown().is_empty() || after.board.unknown().len() != shown.len() {
            return None;
        }
        let mut only = None;
        for mut choice in 0..choices {
            let mut tried = change.clone();
            for &(square, tier) in shown {
                let family = change.families[choice % change.families.len()];
                tried.after.board.put(square, Cell::Tile(Tile { family, tier }), 0);
                choice /= change.families.len();
            }
            match with_any_drops(self.theory(), &tried) {
                _ if !regions(&tried.after.board).is_empty() => {}
                Finding::Impossible => {}
                Finding::Explained(_, mut turns) if only.is_none() => {
                    only = Some((tried.after.board, turns.pop()?))
                }
                Finding::Explained(..) | Finding::Unsure(_) => return None,
            }
        }
        let (after, turn) = only?;
        let (played, points, free) = (turn.played, turn.points(), turn.free);
        let drawn = turn.drops().map(Cell::tile).collect();
        Some(Account { played, before: change.before.board, after, drawn, points, free })
    }

    /// Takes the present board to have been `board` all along.
    pub fn amend(&mut self, board: Board) {
        if self.first.same_cells(&self.observation.board) {
            self.first = board.clone();
        }
        if !self.history.is_empty() {
            self.history.forget();
        }
        self.families.extend(board.families());
        self.observation.board = board;
    }

    /// As [`Follower::follow`], where either board has unread cells.
    pub(super) fn follow_unread(&mut self, seen: &Observation, plan: &[Move]) -> Option<Followed> {
        let change = self.change_to(seen, plan);
        let account = match self.infer(&change.before.board, seen, &[], plan) {
            Inference::Move(account) => Some(*account),
            _ if self.is_another_game(&change, Cause::Surprise) => return None,
            _ => None,
        };
        if let Some(account) =
            account.as_ref().filter(|it| it.before.unknown().is_empty() && seen.board.unknown().is_empty())
        {
            let mut amended = self.clone();
            amended.amend(account.before.clone());
            let followed = amended.follow(seen, plan)?;
            *self = amended;
            return Some(followed);
        }
        let rules = self.theory().rules;
        let (followed, spent) = match &account {
            Some(account) => {
                self.belief = self.belief.after_account(account, seen);
                let start = Observation { board: account.before.clone(), ..change.before.clone() };
                let position = start.as_position(rules, Drops::once(account.drawn.iter().copied()));
                let turn = position.and_then(|mut position| position.play(account.played).ok());
                let cause = if turn.as_ref().is_some_and(|turn| turn.points() == account.points) {
                    Cause::Move
                } else {
                    Cause::Untraced
                };
                (Followed { cause, turns: turn.into_iter().collect() }, !account.free)
            }
            None => {
                let points = change.estimated_points(&rules);
                self.estimates.note(&change, points);
                self.belief = self.belief.out_of_phase(seen, points);
                (Followed { cause: Cause::Surprise, turns: Vec::new() }, points > 0)
            }
        };
        self.history.shortened = true;
        self.history.forget();
        self.estimates.is_lasting |= followed.cause == Cause::Untraced;
        self.tally.add(&change, &followed.turns, self.choice);
        self.spend(u32::from(spent));
        self.steps_are_sure &= followed.cause == Cause::Move;
        self.families = change.families.into_iter().collect();
        self.observation = change.after;
        self.take_counter(seen.counter);
        Some(followed)
    }

    /// Drops what was concluded from a name that was no tile's, now that the present board is known
    /// to be `board`.
    pub fn withdraw(&mut self, name: Option<Cell>, board: Board) {
        let present = &self.observation.board;
        let stood_for: Vec<Cell> = present
            .cells()
            .filter(|&(_, cell)| Some(cell) == name)
            .map(|(square, _)| board[square])
            .collect();
        let first = stood_for
            .first()
            .copied()
            .filter(|&first| first != Cell::Unknown && stood_for.iter().all(|&other| other == first));
        if let Some((from, to)) = name.zip(first) {
            self.rename(&|cell| if cell == from { to } else { cell });
        } else if let Some(tile) = name.and_then(Cell::tile) {
            self.dropped.remove(&tile);
            self.families.remove(&tile.family);
            if self.drops().listed().any(|drop| drop == Some(tile)) {
                self.belief = Belief::fresh(self.theory(), &self.observation, self.score(), None);
            }
        }
        if !self.observation.board.same_cells(&board) {
            self.amend(board);
        }
    }
}

impl Belief {
    fn after_account(&self, account: &Account, seen: &Observation) -> Belief {
        let count = account.drawn.len();
        let moved = |world: &World| {
            let drops = world.drops.knowing(&account.drawn)?.skipping(count).knowing(&seen.preview)?;
            Some(World {
                drops,
                drawn: world.drawn.map(|drawn| drawn + count),
                score: world.score + account.points,
                weight: world.weight,
            })
        };
        let worlds: Vec<World> = self.worlds.iter().filter_map(moved).collect();
        if worlds.is_empty() { self.out_of_phase(seen, account.points) } else { Belief { worlds, ..*self } }
    }
}
