//! Advice for one screenshot: the same advisor, run to its first answer, with nothing stored.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::settings::for_screenshot;
use crate::advisor::{Advisor, Effect, Event, Input, Memory, Notice, Purpose, Search, State, Waiting};
use crate::config::Settings;
use crate::game::Position;
use crate::solver::{Advice, SolveError};
use crate::store::read_cycles;
use crate::vision::{Reading, Templates};

pub struct ScreenshotAdvice {
    /// `None` if no board was found.
    pub reading: Option<Reading>,
    /// Whether the tiles' names were worked out from this screenshot.
    pub guessed: bool,
    /// The advice has no move if none can be made.
    pub outcome: Result<(Position, Advice), Waiting>,
}

/// `solve` carries out the search, on this thread.
pub fn advise_screenshot(
    image: Arc<RgbImage>,
    settings: &Settings,
    templates: Templates,
    solve: impl Fn(&Search) -> Result<Advice, SolveError>,
) -> ScreenshotAdvice {
    let memory = Memory { templates, cycles: Arc::new(read_cycles(&settings.journals_folder())), game: None };
    let mut advisor = Advisor::new(for_screenshot(settings), memory);
    let (mut input, mut guessed) = (Input::Frame { image, still: true }, false);
    let outcome = loop {
        for effect in advisor.step(std::mem::replace(&mut input, Input::Unchanged), Duration::ZERO) {
            match effect {
                Effect::Search(search) if search.purpose == Purpose::Hint => {
                    input = Input::Searched(search.id, solve(&search));
                }
                Effect::Say(Event::Notice(Notice::Learnt(_))) => guessed = true,
                _ => {}
            }
        }
        match (advisor.state(), advisor.follower().map(|follower| follower.position())) {
            (State::Hinting(hint), _) => break Ok((hint.position.clone(), hint.advice.clone())),
            (State::Waiting(Waiting::GameOver { .. } | Waiting::NoMove), Some(Ok(position))) => {
                break Ok((position, no_move()));
            }
            (State::Waiting(reason), _) => break Err(reason.clone()),
            // A game has begun on guessed tiles, and with them the screenshot reads otherwise.
            (State::Settling, Some(_)) if matches!(input, Input::Unchanged) => break Err(unread(&advisor)),
            (State::Settling | State::Thinking, _) => {}
        }
    };
    ScreenshotAdvice { reading: advisor.view().map(|view| view.reading.clone()), guessed, outcome }
}

fn no_move() -> Advice {
    Advice {
        moves: Vec::new(),
        score: 0,
        exact: true,
        alternatives: Vec::new(),
        simulated: 0,
        elapsed: Duration::ZERO,
    }
}

fn unread(advisor: &Advisor) -> Waiting {
    advisor.view().and_then(|view| view.reading.unread()).map_or(Waiting::Moving, Waiting::Unread)
}
