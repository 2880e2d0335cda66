//! Advice for one screenshot: the same advisor, run to its first answer, with nothing stored.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::settings::for_screenshot;
use crate::advisor::{
    Advisor, Effect, Event, Hint, Input, Memory, Named, Naming, Notice, Purpose, Search, State, Waiting,
};
use crate::config::Settings;
use crate::game::{Plan, Position, Setup};
use crate::solver::{Advice, SolveError, with_alternatives};
use crate::store::{KeptPlans, read_cycles, read_plans};
use crate::vision::{Framing, Guide, Reading, Upright};

pub struct ScreenshotAdvice {
    /// `None` if no board was found.
    pub reading: Option<Reading>,
    /// Whether the tiles' names were worked out from this screenshot.
    pub guessed: bool,
    /// What there is to say of the mode, a kept plan or the goal.
    pub notices: Vec<Notice>,
    /// What set the screenshot upright, as the reading is.
    pub framing: Framing,
    pub steps_are_assumed: bool,
    /// The kinds whose family is a guess. The outcome's position has them too.
    pub unsure: std::collections::BTreeSet<crate::game::Tile>,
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
    let mut advice = ScreenshotAdvice {
        reading: None,
        guessed: false,
        framing: Framing::default(),
        notices: Vec::new(),
        steps_are_assumed: false,
        unsure: Default::default(),
        outcome: Err(Waiting::Moving),
    };
    let mut upright = match naming.taught().find_upright(image.clone()) {
        Ok(upright) => upright,
        Err(error) => return ScreenshotAdvice { outcome: Err(Waiting::NoBoard(error)), ..advice },
    };
    let Named { reading, unsure, guessed, templates, .. } =
        naming.without_guessing(&upright).unwrap_or_else(|| naming.guess(&mut upright));
    let Upright { picture, found, framing } = upright;
    (advice.guessed, advice.framing, advice.unsure) = (guessed, framing, unsure);
    // No later move can tell what a cell of a screenshot holds.
    if let Some(unread) = reading.unread() {
        return ScreenshotAdvice { reading: Some(reading), outcome: Err(Waiting::Unread(unread)), ..advice };
    }
    let mut settings_here = for_screenshot(settings);
    // The board has been found, and the advisor need not search for it again.
    settings_here.layout.guide = Guide { rect: Some(found.lattice.rect), size: Some(found.lattice.size) };
    let plans = read_plans(&KeptPlans::in_folder(settings.plans_folder()));
    let memory =
        Memory { templates, cycles: Arc::new(read_cycles(&settings.journals_folder())), plans, game: None };
    let mut advisor = Advisor::new(settings_here, memory);
    let mut input = Input::Frame { image: Arc::new(picture), still: true };
    advice.outcome = 'advising: loop {
        for effect in advisor.step(std::mem::replace(&mut input, Input::Unchanged), Duration::ZERO) {
            match effect {
                Effect::Search(search) if search.purpose == Purpose::Hint => match solve(&search) {
                    // A game goes on for points when its goal is out of reach. A screenshot is told so.
                    Ok(found) if found.goal.is_some() => break 'advising Ok((search.position, found)),
                    outcome => input = Input::Searched(search.id, outcome),
                },
                Effect::Say(Event::Notice(
                    it @ (Notice::Mode(_)
                    | Notice::PlanTakenUp
                    | Notice::PlanNotUsed(_)
                    | Notice::GoalReached),
                )) => advice.notices.push(it),
                _ => {}
            }
        }
        match (advisor.state(), advisor.facts().map(|facts| facts.position())) {
            (State::Hinting(hint), _) => {
                let Hint { position, advice, is_kept, .. } = Hint::clone(hint);
                break Ok((
                    position.clone(),
                    if is_kept { with_alternatives(&position, advice) } else { advice },
                ));
            }
            (State::Waiting(Waiting::GameOver { .. } | Waiting::NoMove), Some(Ok(position))) => {
                let position = position.with_goal(advisor.goal());
                break Ok((position.clone(), Advice::of_plan(&Plan::while_legal(position, &[]))));
            }
            (State::Waiting(reason), _) => break Err(reason.clone()),
            (State::Settling, _) if matches!(input, Input::Unchanged) => {
                break Err(Waiting::Unread(reading.covered()));
            }
            (State::Settling | State::Thinking, _) => {}
        }
    };
    if let (Some(facts), Ok((position, found))) = (advisor.facts(), &mut advice.outcome) {
        let setup = Setup { unsure: facts.setup.unsure.clone(), ..position.setup().clone() };
        *position = Position::new(setup).expect("the families that are guesses make no match");
        if !facts.is_certain && (position.drops_are_known() || !position.is_certain()) {
            *found = found.clone().into_guess(position);
        }
        advice.steps_are_assumed = facts.steps_are_assumed;
    }
    ScreenshotAdvice { reading: Some(reading), ..advice }
}
