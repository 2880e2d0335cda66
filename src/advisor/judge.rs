//! Deciding what a board that has come to rest is: the same, the next, a new game's, or none to trust.
//!
//! The pixels speak first. What they leave unread may be a new tile, or known from the rules. The less
//! a board is borne out, the longer it must stand before it is believed.

use std::collections::BTreeSet;
use std::time::Duration;

use image::RgbImage;

use super::covers::Covers;
use super::explanation;
use super::game::{Game, Transition};
use super::guess::{self, Context};
use super::hidden::{agree, fill, is_under_a_dialog, keep_unmoved};
use super::holes;
use super::learning::Learning;
use super::rest::{Rest, observation};
use super::second_thoughts::{Doubts, SecondThought};
use super::settings::Guessing;
use super::spoilt::{Sightings, SpoiltLooks};
use super::state::Waiting;
use super::tracker::BoardTracker;
use super::waits::{COUNTER_AT_ODDS, Grounds, UNEXPLAINED_AND_UNCLEAR};
use crate::follow::{Account, Cause, Inference, Observation};
use crate::game::{Board, Cell, Move, Position, Setup, Square, Tier, Tile};
use crate::vision::{self, Found, Look, NewLook, Reader, Reading};

/// No advice is given with more than one cell in this many unknown.
const UNKNOWN_ONE_IN: usize = 9;

pub enum Verdict {
    Same(Observation),
    /// The same position, with more of its cells known.
    Revealed(Observation),
    /// The same screen, which the player has had read differently.
    Corrected(Observation),
    Next(Box<Transition>),
    NewGame(Observation),
    /// The last board was misread, and was this. The rest must be judged anew.
    Misread(Board),
    /// To be judged again when it has stood so long.
    TooSoon(Duration),
    NotBelieved(Waiting),
}

pub struct Judgement {
    pub verdict: Verdict,
    /// What the templates must learn for it to be so.
    pub learning: Learning,
    /// What the pixels say, with the new looks.
    pub reading: Reading,
}

#[derive(Default)]
pub struct Judge {
    pub covers: Covers,
    pub spoilt: SpoiltLooks,
    /// Whether the next reading differs because the way of reading changed, and not the screen.
    pub is_correcting: bool,
    /// The names that edits have given or taken since the last board was believed.
    pub unsettled: BTreeSet<Cell>,
}

/// One rest, and all that bears on it.
struct Case<'a> {
    rest: &'a Rest,
    found: &'a Found,
    reader: &'a Reader,
    game: Option<&'a Game>,
    covers: &'a Covers,
    spoilt: &'a SpoiltLooks,
    guessing: Guessing,
    is_correction: bool,
    unsettled: &'a BTreeSet<Cell>,
    is_still: bool,
}

impl Judge {
    /// `None` if the board turns out to be elsewhere, and must come to rest again.
    pub fn judge(
        &mut self,
        rest: &Rest,
        tracker: &mut BoardTracker,
        game: Option<&Game>,
        guessing: Guessing,
        now: Duration,
    ) -> Option<Judgement> {
        let case = Case {
            rest,
            found: &tracker.view()?.found,
            reader: &tracker.reader,
            game,
            covers: &self.covers,
            spoilt: &self.spoilt,
            guessing,
            is_correction: self.is_correcting,
            unsettled: &self.unsettled,
            is_still: tracker.is_still(),
        };
        let judgement = case.judge();
        // What no move explains may be a board that has shifted, or part of a larger one.
        let is_unexplained = match &judgement.verdict {
            Verdict::Next(transition) => transition.followed.cause == Cause::Surprise,
            verdict => matches!(verdict, Verdict::NewGame(_)) && game.is_some(),
        };
        if is_unexplained && tracker.search(now) {
            return None;
        }
        self.is_correcting &= matches!(judgement.verdict, Verdict::TooSoon(_));
        Some(judgement)
    }
}

impl Case<'_> {
    fn judge(&self) -> Judgement {
        let judgement = self.judge_with(&|_| true);
        // Drops bring no new family. One that leaves the change unexplained is something on a tile.
        let is_a_surprise =
            matches!(&judgement.verdict, Verdict::Next(next) if next.followed.cause == Cause::Surprise);
        let board = &judgement.reading.board;
        let in_play = self.last().map(Observation::families).unwrap_or_default();
        let is_suspect = |&cell: &Cell| {
            let count = board.cells().filter(|&(_, other)| other == cell).count();
            // More cells than a hint can plan around would stop the hints for good.
            let is_few = count * UNKNOWN_ONE_IN <= board.size().area();
            let is_odd = |tile: Tile| {
                (tile.tier == Tier::White && count < guess::COMMON)
                    || (is_few && !in_play.contains(&tile.family))
            };
            cell.tile().is_some_and(is_odd) && !self.reader.templates().has_look_of(cell)
        };
        let suspects: Vec<Cell> =
            judgement.learning.looks.iter().map(|new| new.cell).filter(is_suspect).collect();
        if is_a_surprise && !suspects.is_empty() && self.rest.stood < Duration::MAX {
            return self.judge_with(&|new| !suspects.contains(&new.cell));
        }
        judgement
    }

    fn judge_with(&self, may_learn: &dyn Fn(&NewLook) -> bool) -> Judgement {
        let mut reading = self.rest.reading.clone();
        holes::correct(&mut reading, self.game);
        let mut learning = Learning::default();
        let mut inference = self.infer(&reading);
        if inference != Inference::MidCascade && self.may_guess(&reading) {
            learning.looks = self.guess(&reading, &inference);
            learning.looks.retain(may_learn);
            if !learning.looks.is_empty() {
                let covers = vision::Covers { known: &self.covers.lasting(), ..vision::Covers::ANY };
                reading =
                    self.reader.knowing(&learning.looks).read_under(covers, &self.rest.picture, self.found);
                holes::correct(&mut reading, self.game);
                inference = self.infer(&reading);
            }
        }
        let verdict = match inference {
            Inference::MidCascade => Verdict::NotBelieved(Waiting::Moving),
            Inference::Move(account) => self.verdict(&reading, Some(&account), &mut learning),
            Inference::Unexplained => self.verdict(&reading, None, &mut learning),
        };
        if matches!(verdict, Verdict::TooSoon(_) | Verdict::NotBelieved(_)) {
            (learning, reading) = (Learning::default(), self.rest.reading.clone());
        }
        Judgement { verdict, learning, reading }
    }

    fn verdict(&self, reading: &Reading, account: Option<&Account>, learning: &mut Learning) -> Verdict {
        let mut seen = observation(reading);
        if let Err(refusal) = Position::new(Setup::new(seen.board.clone())) {
            return self.after(COUNTER_AT_ODDS, Verdict::NotBelieved(Waiting::Unplayable(refusal)));
        }
        let unread = |reading: &Reading| {
            Verdict::NotBelieved(Waiting::Unread(reading.unread().unwrap_or_else(|| reading.covered())))
        };
        if is_under_a_dialog(reading) {
            return unread(reading);
        }
        let last = self.game.map(|game| game.follower.observation());
        if let Some(last) = last.filter(|last| {
            self.is_correction && last.board.size() == seen.board.size() && seen.differs_from(last)
        }) {
            let is_too_unread = seen.board.unknown().len() > last.board.unknown().len();
            return if is_too_unread { unread(reading) } else { Verdict::Corrected(seen) };
        }
        if let Some(last) = last.filter(|last| self.is_respelt(&seen, last)) {
            fill(&mut seen.board, &last.board);
            return Verdict::Corrected(seen);
        }
        if let Some(last) = last.filter(|last| agree(&last.board, &seen.board) && !seen.moved_on_from(last)) {
            fill(&mut seen.board, &last.board);
            return if seen.board.same_cells(&last.board) {
                Verdict::Same(seen)
            } else {
                Verdict::Revealed(seen)
            };
        }
        if let Some(account) = account {
            fill(&mut seen.board, &self.borne_out(account, &observation(reading)));
        }
        last.into_iter().for_each(|last| keep_unmoved(&mut seen.board, &last.board, reading));
        let allowed =
            if self.guessing == Guessing::Always { seen.board.size().area() / UNKNOWN_ONE_IN } else { 0 };
        if seen.board.unknown().len() > allowed {
            return unread(&Reading { board: seen.board, ..reading.clone() });
        }

        let mut explanation =
            explanation::explain(self.game, &seen, self.reader.templates(), &learning.looks);
        if last.is_some_and(|last| last.board.same_cells(&seen.board)) {
            // Only the counter or the preview has changed. A dragged tile may have been replaced by its like.
            let next = explanation.is_plain_move().then_some(explanation.transition).flatten();
            return self.after(
                COUNTER_AT_ODDS,
                next.map_or(Verdict::Same(seen), |next| Verdict::Next(Box::new(next))),
            );
        }
        if explanation.is_surprise() {
            match self.reconsider(reading, &seen, &learning.looks) {
                Some(SecondThought::Withdraw { file, last }) => {
                    *learning = Learning { withdrawn: Some(file), ..Learning::default() };
                    return self.after(UNEXPLAINED_AND_UNCLEAR, Verdict::Misread(last));
                }
                Some(SecondThought::Overrule { board, looks }) => {
                    seen.board = board;
                    learning.looks.extend(looks);
                    explanation =
                        explanation::explain(self.game, &seen, self.reader.templates(), &learning.looks);
                }
                None => {}
            }
        }
        let is_new = |&square: &Square| !self.covers.has_lasted(square, &self.look_at(square));
        let wait = Grounds {
            game: self.game,
            explanation: &explanation,
            rest: self.rest,
            reading,
            unknown: &seen.board.unknown(),
            has_blank_cells: !self.blank(reading).is_empty(),
            newly_unread: reading.board.unknown().into_iter().filter(is_new).count(),
            has_new_looks: !learning.looks.is_empty(),
        }
        .wait();
        if let Some(last) = last.filter(|_| explanation.is_plain_move() && explanation.renames.is_empty()) {
            learning.looks.extend(self.bare_looks(&last.board, &seen.board, reading));
        }
        learning.renames = explanation.renames;
        self.after(
            wait,
            explanation.transition.map_or(Verdict::NewGame(seen), |next| Verdict::Next(Box::new(next))),
        )
    }

    /// Whether the two differ, but only by what was edited while the game was out of view.
    fn is_respelt(&self, seen: &Observation, last: &Observation) -> bool {
        let is_explained = |(square, cell): (Square, Cell)| {
            let names = [cell, last.board[square]];
            cell == names[1]
                || names.contains(&Cell::Unknown)
                || names.iter().all(|it| self.unsettled.contains(it))
        };
        seen.board.size() == last.board.size()
            && !agree(&seen.board, &last.board)
            && seen.counter.zip(last.counter).is_none_or(|(now, then)| now == then)
            && seen.board.cells().all(is_explained)
    }

    fn reconsider(&self, reading: &Reading, seen: &Observation, new: &[NewLook]) -> Option<SecondThought> {
        let (game, reader) = (self.game.filter(|game| game.is_seen)?, &self.reader.knowing(new));
        let last_reading = self.last_picture().map(|picture| reader.read(picture, self.found));
        let (rest, found, last_reading) = (self.rest, self.found, last_reading.as_ref());
        let thought = Doubts { game, rest, found, reader, reading, last_reading, seen }.consider()?;
        // A look that is new on this board has nothing to be withdrawn from.
        let is_kept = |file: &std::ffi::OsString| {
            self.reader.templates().entries().iter().any(|entry| entry.file == *file)
        };
        (!matches!(&thought, SecondThought::Withdraw { file, .. } if !is_kept(file))).then_some(thought)
    }

    fn bare_looks(&self, before: &Board, after: &Board, reading: &Reading) -> Vec<NewLook> {
        let look_before = &|square| Some(Look::cut(self.last_picture()?, self.found.lattice.cell(square)));
        let sightings = Sightings { before, after, look_before, look_after: &|at| self.look_at(at), reading };
        sightings.bare_looks(self.spoilt, self.covers, self.reader.templates())
    }

    /// The last believed board's picture, if its cells are where this one's are.
    fn last_picture(&self) -> Option<&RgbImage> {
        self.covers.picture.as_deref().filter(|last| last.dimensions() == self.rest.picture.dimensions())
    }

    fn after(&self, wait: Duration, verdict: Verdict) -> Verdict {
        if self.rest.stood >= wait { verdict } else { Verdict::TooSoon(wait) }
    }

    /// The game's board, if this source has shown it. The templates of an earlier run may be gone.
    fn last(&self) -> Option<&Observation> {
        self.game.filter(|game| game.is_seen).map(|game| game.follower.observation())
    }

    fn is_another_game(&self, seen: &Observation) -> bool {
        self.game.is_none_or(|game| explanation::as_named(game, seen).is_none())
    }

    fn look_at(&self, square: Square) -> Look {
        Look::cut(&self.rest.picture, self.found.lattice.cell(square))
    }

    /// The unread cells that show no card, and did not look so on the last board.
    fn blank(&self, reading: &Reading) -> Vec<Square> {
        // Scenery between cards can pass for a card, but not for one of the shade that the others have.
        let is_a_card = |look: &Look| {
            let mut peers = reading.board.tiles().filter(|&(at, tile)| {
                look.card_tier() == Some(tile.tier) && reading.evidence_at(at).is_clear()
            });
            look.is_drawn_card() && peers.next().is_none_or(|(peer, _)| self.look_at(peer).same_shade(look))
        };
        let is_blank = |&square: &Square| {
            let look = self.look_at(square);
            reading.evidence_at(square).glimpse.is_none()
                && !is_a_card(&look)
                && !self.covers.has_lasted(square, &look)
        };
        reading.board.unknown().into_iter().filter(is_blank).collect()
    }

    fn infer(&self, reading: &Reading) -> Inference {
        let (seen, unknown) = (observation(reading), reading.board.unknown().len());
        let Some(game) = self.game.filter(|_| unknown > 0 && 2 * unknown < reading.board.size().area())
        else {
            return Inference::Unexplained;
        };
        let last = game.follower.observation();
        if agree(&last.board, &seen.board) && !seen.moved_on_from(last) {
            return Inference::Unexplained;
        }
        let _span = tracing::debug_span!("infer").entered();
        let (blank, plan) = (self.blank(reading), game.planner.plan());
        match game.follower.infer(&last.board, &seen, &blank, plan) {
            Inference::Unexplained if blank.is_empty() => {
                let shown = |square| Some((square, self.look_at(square).tier_among_cards()?));
                let shown: Vec<_> = seen.board.unknown().into_iter().filter_map(shown).collect();
                let account = game.follower.infer_by_trial(&seen, &shown, plan);
                account.map_or(Inference::Unexplained, |account| Inference::Move(Box::new(account)))
            }
            // Two cells that cannot be seen can always have been swapped.
            Inference::Move(account)
                if matches!(account.played, Move::Swap(..)) && agree(&last.board, &seen.board) =>
            {
                Inference::Unexplained
            }
            inference => inference,
        }
    }

    /// The account's board, without the cells that plainly show a card of another tier, or may be stones.
    fn borne_out(&self, account: &Account, seen: &Observation) -> Board {
        let mut board = account.after.clone();
        self.possible_stones(seen).into_iter().for_each(|square| board.put(square, Cell::Unknown, 0));
        for &square in &self.rest.steady {
            let shown = self.look_at(square).card_tier();
            if board[square].tile().zip(shown).is_some_and(|(tile, tier)| tile.tier != tier) {
                board.put(square, Cell::Unknown, 0);
            }
        }
        board
    }

    /// The cells that have never been known and show no card, if as stones, one or all, they leave a move.
    fn possible_stones(&self, seen: &Observation) -> Vec<Square> {
        let Some(Game { follower, planner, .. }) = self.game else { return Vec::new() };
        let before = &follower.observation().board;
        let leave_a_move = |squares: &[Square]| {
            let mut after = seen.clone();
            squares.iter().for_each(|&square| after.board.put(square, Cell::Stone, 0));
            matches!(follower.infer(before, &after, &[], planner.plan()), Inference::Move(_))
        };
        let mut squares = seen.board.unknown();
        squares.retain(|&at| before.get(at) == Some(Cell::Unknown) && !self.look_at(at).shows_a_card());
        if squares.len() < 2 || !leave_a_move(&squares) {
            squares.retain(|&square| leave_a_move(&[square]));
        }
        squares
    }

    fn may_guess(&self, reading: &Reading) -> bool {
        let unread = reading.unread();
        let is_allowed =
            self.guessing == Guessing::Always || unread.as_ref().is_some_and(|unread| unread.all);
        // Three in a line that outlast any merge may be look-alikes, unless the player has just made them one.
        let holds_a_run = || {
            self.rest.stood >= COUNTER_AT_ODDS
                && self.unsettled.is_empty()
                && Position::new(Setup::new(reading.board.clone())).is_err()
        };
        // A tile that the player has just had forgotten must not be learnt straight back.
        is_allowed
            && !self.is_correction
            && (unread.is_some_and(|_| !self.rest.steady.is_empty()) || holds_a_run())
    }

    fn guess(&self, reading: &Reading, inference: &Inference) -> Vec<NewLook> {
        let (seen, last) = (observation(reading), self.last());
        let is_mostly_read = 2 * seen.board.unknown().len() < seen.board.size().area();
        let same = last
            .filter(|last| is_mostly_read && agree(&last.board, &seen.board) && !seen.moved_on_from(last));
        let has_a_look = |cell: Cell| self.reader.templates().has_look_of(cell);
        let is_only_covered =
            |last: &&Observation| seen.board.unknown().into_iter().all(|at| has_a_look(last.board[at]));
        if same.as_ref().is_some_and(is_only_covered) {
            return Vec::new();
        }
        let expected = match inference {
            Inference::Move(account) => Some(&account.after),
            _ => same.map(|last| &last.board),
        };
        let is_fresh = |board: &Board| {
            let is_first = || {
                same.is_some()
                    && self
                        .game
                        .is_some_and(|game| game.follower.first_board() == &game.follower.observation().board)
            };
            is_first()
                || (expected.is_none()
                    && self.is_another_game(&Observation { board: board.clone(), ..seen.clone() }))
        };
        let context = Context {
            last: last.map(|last| &last.board),
            expected,
            unread_before: if same.is_some() { &[] } else { &self.covers.unread },
            blank: &if is_mostly_read { self.blank(reading) } else { Vec::new() },
            is_fresh: &is_fresh,
            is_still: self.is_still,
        };
        let _span = tracing::debug_span!("guess").entered();
        guess::new_looks(self.rest, self.found, self.reader, &context)
    }
}
