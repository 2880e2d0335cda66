//! What a board at rest comes to as a game's next, or as a new game's first, and what bars it from being either.

use super::game::Game;
use crate::advisor::reading::{Observed, Screen, tiles};
use crate::advisor::settings::AdvisorSettings;
use crate::advisor::state::Waiting;
use crate::advisor::watching::{Glance, Rest};
use crate::follow::{Follower, Observation, Unpictured};
use crate::game::{Cell, MAX_FAMILIES, Square};
use crate::vision::{Reader, Reading, Stage, Templates};

/// No advice is given with more than one cell in this many unread, or in this many unread or in doubt. A game that is
/// not followed could never settle its doubts.
const UNKNOWN_ONE_IN: (usize, usize) = (9, 4);
/// More than one cell in this many with nothing of a tile to be seen is a dialog, whatever the rules say of
/// them. A banner across one row is not. So is something on this many of the 570 points of most cells.
const DIALOG: (usize, usize) = (6, 300);

/// A game with one more rest.
pub struct Believed {
    /// Its place among the games; `None` for a new one.
    pub game: Option<usize>,
    pub follower: Follower,
    pub observed: Observed,
}

pub(super) struct Case<'a> {
    pub rest: &'a Rest,
    pub screen: Screen<'a>,
    pub reader: &'a Reader,
    pub settings: &'a AdvisorSettings,
}

impl Case<'_> {
    pub(super) fn going_on(
        &self,
        game: &Game,
        index: usize,
        reader: &Reader,
        reading: &Reading,
    ) -> Option<Believed> {
        (game.follower.facts().setup.board.size() == reading.board.size()).then_some(())?;
        let facts = game.follower.facts();
        let is_first = facts.moves.is_empty() && Glance::at(reading).agrees_with(&Glance::of(facts));
        let stage = if is_first {
            Stage::First
        } else {
            Stage::Later { families: facts.setup.board.families().len() }
        };
        let with = |made: &[_]| {
            let observed = self.screen.observe(reader, reading, stage, made, &game.pictures);
            let mut observation = self.observation(&observed);
            observation.rest.advised = game.advised();
            let _span = tracing::debug_span!("explain").entered();
            Believed {
                game: Some(index),
                follower: game.follower.after(observation, observed.library.clone()),
                observed,
            }
        };
        let believed = with(&[]);
        // A kind that a merge has made is given the picture of its cell, even if that passes for another.
        let mut made = believed.follower.facts().unpictured.clone();
        made.retain(|Unpictured { square, .. }| {
            !self.screen.restless.contains(square) && !believed.observed.blank.contains(square)
        });
        let cost = believed.follower.facts().last.cost;
        let pictured = (!made.is_empty() && !reading.is_builtin).then(|| with(&made));
        Some(pictured.filter(|it| it.follower.facts().last.cost <= cost).unwrap_or(believed))
    }

    pub(super) fn first_board(&self) -> Believed {
        let reader = Reader::new(self.reader.templates().kept(), self.reader.layout().clone());
        let is_as_read = reader.templates().entries().len() == self.reader.templates().entries().len();
        let reading = if is_as_read { self.rest.reading.clone() } else { self.screen.read(&reader) };
        let observed = self.screen.observe(&reader, &reading, Stage::First, &[], &Templates::empty());
        let mut follower =
            Follower::begin(self.observation(&observed), observed.library.clone(), &self.settings.game);
        if !self.settings.game.drops.is_empty() {
            // The drops that were told go by letters, which new pictures have only now been given.
            let mut templates = observed.templates.clone();
            tiles::learn(&mut templates, follower.facts());
            follower.revise(
                tiles::library(&templates, observed.reading.is_builtin),
                &self.settings.game,
                |_| {},
            );
        }
        Believed { game: None, follower, observed }
    }

    /// Without what the settings override.
    fn observation(&self, observed: &Observed) -> Observation {
        let mut observation = observed.observation.clone();
        observation.rest.counter.take_if(|_| self.settings.overrides.counter);
        observation.rest.preview.retain(|_| !self.settings.overrides.preview);
        observation
    }

    pub(super) fn refusal(
        &self,
        Believed { follower, observed, .. }: &Believed,
        before: Option<&Game>,
    ) -> Option<Waiting> {
        let (Observed { reading, .. }, board) = (observed, &follower.facts().setup.board);
        let (area, unread) = (board.size().area(), reading.board.unknown());
        let is_hidden = |square: &&Square| {
            let was_a_block = before.is_some_and(|it| {
                matches!(it.follower.facts().setup.board[**square], Cell::Stone | Cell::Hole)
            });
            reading.evidence_at(**square).glimpse.is_none() && !was_a_block
        };
        let covered = reading.evidence.iter().filter(|cell| cell.cover.count() >= DIALOG.1).count();
        let is_dialog =
            unread.iter().filter(is_hidden).count() * DIALOG.0 > area || 2 * (covered + unread.len()) > area;
        let as_read = &self.rest.reading;
        let (unknown, cells) = (board.unknown(), &observed.observation.rest.cells);
        let is_unpictured =
            |at: &&Square| cells[board.size().index(**at)].bare().is_none() || observed.blank.contains(at);
        let unpictured = unknown.iter().filter(is_unpictured).count();
        // Another game's board has no cards to learn.
        let is_strange = !observed.has_cards
            && observed.templates.entries().len() > self.reader.templates().entries().len();
        if is_strange || board.families().len() > MAX_FAMILIES && as_read.unread().is_some() {
            Some(Waiting::Unread(as_read.unread().unwrap_or_else(|| as_read.covered())))
        } else if is_dialog {
            Some(Waiting::Unread(reading.unread().unwrap_or_else(|| reading.covered())))
        } else if unpictured * UNKNOWN_ONE_IN.0 > area || unknown.len() * UNKNOWN_ONE_IN.1 > area {
            Reading { board: board.clone(), ..reading.clone() }.unread().map(Waiting::Unread)
        } else {
            follower.facts().position().err().map(Waiting::Unplayable)
        }
    }
}
