//! Advice for one screenshot: the same advisor, run to its first answer, with nothing stored.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::settings::for_screenshot;
use crate::advisor::{Advisor, Effect, Event, Input, Memory, Notice, Purpose, Search, State, Waiting};
use crate::config::Settings;
use crate::follow::Follower;
use crate::game::{Plan, Position};
use crate::solver::{Advice, SolveError, with_alternatives};
use crate::store::{KeptPlans, read_cycles, read_plans};
use crate::vision::{Guide, Naming, Orientation, Reading, Upright};

pub struct ScreenshotAdvice {
    /// `None` if no board was found.
    pub reading: Option<Reading>,
    /// Whether the tiles' names were worked out from this screenshot.
    pub guessed: bool,
    /// What there is to say of the mode, a kept plan or the goal.
    pub notices: Vec<Notice>,
    /// What set the screenshot upright, as the reading is.
    pub orientation: Orientation,
    pub steps_are_assumed: bool,
    /// The advice has no move if none can be made.
    pub outcome: Result<(Position, Advice), Waiting>,
}

/// `solve` carries out the search, on this thread.
pub fn advise_screenshot(
    image: &RgbImage,
    settings: &Settings,
    naming: &mut Naming,
    solve: impl Fn(&Search) -> Result<Advice, SolveError>,
) -> ScreenshotAdvice {
    let mut upright = match naming.taught().find_upright(image.clone()) {
        Ok(upright) => upright,
        Err(error) => {
            let (orientation, outcome) = (Orientation::UPRIGHT, Err(Waiting::NoBoard(error)));
            return ScreenshotAdvice {
                reading: None,
                guessed: false,
                orientation,
                notices: Vec::new(),
                steps_are_assumed: false,
                outcome,
            };
        }
    };
    let taught = naming.taught().read(&upright.picture, &upright.found);
    let guessed = naming.guess(&mut upright, &taught).map(|reader| reader.templates().clone());
    let templates = guessed.unwrap_or_else(|| naming.taught().templates().clone());
    let Upright { picture, found, orientation } = upright;
    let mut settings_here = for_screenshot(settings);
    // The board has been found, and the advisor need not search for it again.
    settings_here.layout.guide = Guide { rect: Some(found.lattice.rect), size: Some(found.lattice.size) };

    let plans = read_plans(&KeptPlans::in_folder(settings.plans_folder()));
    let memory =
        Memory { templates, cycles: Arc::new(read_cycles(&settings.journals_folder())), plans, game: None };
    let mut advisor = Advisor::new(settings_here, memory);
    let mut input = Input::Frame { image: Arc::new(picture), still: true };
    let mut notices = Vec::new();
    let outcome = 'advising: loop {
        for effect in advisor.step(std::mem::replace(&mut input, Input::Unchanged), Duration::ZERO) {
            match effect {
                Effect::Search(search) if search.purpose == Purpose::Hint => {
                    match solve(&search) {
                        // A game goes on for points when its goal is out of reach. A screenshot is told so.
                        Ok(advice) if advice.goal.is_some() => break 'advising Ok((search.position, advice)),
                        outcome => input = Input::Searched(search.id, outcome),
                    }
                }
                Effect::Say(Event::Notice(
                    it @ (Notice::Mode(_)
                    | Notice::PlanTakenUp
                    | Notice::PlanNotUsed(_)
                    | Notice::GoalReached),
                )) => {
                    notices.push(it);
                }
                _ => {}
            }
        }
        match (advisor.state(), advisor.follower().map(|follower| follower.position())) {
            (State::Hinting(hint), _) if hint.is_kept => {
                break Ok((hint.position.clone(), with_alternatives(&hint.position, hint.advice.clone())));
            }
            (State::Hinting(hint), _) => break Ok((hint.position.clone(), hint.advice.clone())),
            (State::Waiting(Waiting::GameOver { .. } | Waiting::NoMove), Some(Ok(position))) => {
                let position = position.with_goal(advisor.goal());
                break Ok((position.clone(), Advice::of_plan(&Plan::while_legal(position, &[]))));
            }
            (State::Waiting(reason), _) => break Err(reason.clone()),
            // A game has begun on guessed tiles, and with them the screenshot reads otherwise.
            (State::Settling, Some(_)) if matches!(input, Input::Unchanged) => break Err(unread(&advisor)),
            (State::Settling | State::Thinking, _) => {}
        }
    };
    let reading = advisor.view().map(|view| view.reading.clone());
    ScreenshotAdvice {
        guessed: reading.as_ref().is_some_and(|it| it.board.unknown().len() < taught.board.unknown().len()),
        reading,
        orientation,
        notices,
        steps_are_assumed: advisor.follower().is_some_and(Follower::steps_are_assumed),
        outcome,
    }
}

fn unread(advisor: &Advisor) -> Waiting {
    advisor.view().and_then(|view| view.reading.unread()).map_or(Waiting::Moving, Waiting::Unread)
}
