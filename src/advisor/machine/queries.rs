//! How things stand, for whoever drives the advisor.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::Advisor;
use crate::advisor::playing::Game;
use crate::advisor::state::State;
use crate::advisor::watching::{Doubt, Glance, View, doubts};
use crate::follow::Facts;
use crate::game::{FamilyNames, Goal, Square};
use crate::vision::{Framing, Layout, MarkFit, Reader, Templates};

impl Advisor {
    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn view(&self) -> Option<&View> {
        self.tracker.view()
    }

    /// What sets the source's frames upright, as the view is.
    pub fn framing(&self) -> Framing {
        self.tracker.framing()
    }

    /// The settings' layout, with the places that have been found since.
    pub fn layout(&self) -> &Layout {
        self.tracker.reader.layout()
    }

    pub fn reader(&self) -> &Reader {
        &self.tracker.reader
    }

    pub fn templates(&self) -> &Templates {
        self.tracker.reader.templates()
    }

    /// The built-in tiles are the practice game's, and so have neither the folder's letters nor its names.
    pub fn reads_by_builtin(&self) -> bool {
        self.game().is_some_and(|game| game.is_builtin)
    }

    /// What the player calls the game's families.
    pub fn names(&self) -> FamilyNames {
        if self.reads_by_builtin() { FamilyNames::default() } else { self.templates().names.clone() }
    }

    /// The best picture of the view, upright.
    pub fn picture(&self) -> Option<&Arc<RgbImage>> {
        self.tracker.picture()
    }

    pub fn mark_fit(&self) -> Option<MarkFit> {
        self.tracker.mark_fit()
    }

    pub fn doubts(&self) -> Vec<(Square, Doubt)> {
        self.view().map(|view| doubts(view, &self.tracker.covers)).unwrap_or_default()
    }

    pub(super) fn game(&self) -> Option<&Game> {
        self.games.last()
    }

    /// What is known of the game, once this source has shown it.
    pub fn facts(&self) -> Option<&Arc<Facts>> {
        self.game().filter(|game| game.is_seen).map(|game| game.follower.facts())
    }

    /// What is left of the goal, while the game is played for one.
    pub fn goal(&self) -> Option<Goal> {
        self.game()?.objective.goal()
    }

    /// Whether the frame in hand shows the board that the game stands at.
    pub fn shows_the_game(&self) -> bool {
        self.view().zip(self.facts()).is_some_and(|(view, facts)| {
            let believed = Glance::of(facts);
            view.reading.board.same_cells(&believed.board)
                && !Glance::at(&view.reading).moved_on_from(&believed)
        })
    }

    /// Each screenshot gets its hint before the next is opened.
    pub fn wants_frames(&self) -> bool {
        !(self.is_paused() || self.tracker.is_still() && matches!(self.state, State::Thinking))
    }

    /// Since when the board has stood as [`Advisor::picture`] shows it, if that is known.
    pub fn at_rest_since(&self) -> Option<Duration> {
        self.tracker.at_rest_since()
    }
}
