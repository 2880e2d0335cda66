//! Inputs in order, each with the effects that it must have.

use std::sync::Arc;

use image::{Rgb, RgbImage};

use super::rig::{HEIGHT, Rig, WIDTH, dealt, paint, settings};
use crate::advisor::{AdvisorSettings, Command, Input, Waiting};
use crate::game::{Position, Preset};
use crate::lang::Text;
use crate::practice::{Scene, Skin};
use crate::solver::{Aids, solve};
use crate::vision::{FindError, Rect, Templates};

use Step::*;

#[derive(Clone, Debug)]
enum Step {
    /// The game after so many moves of its plan, for long enough to come to rest.
    Rest(usize),
    /// The same, for one frame.
    Glimpse(usize),
    Screenshot(usize),
    OtherGame,
    Dialog,
    Wait(u64),
    /// The oldest search that has had no answer gets one.
    Answer,
    Fail,
    Lost,
    Tell(Command),
    Mode(Preset),
    Restart,
}

/// A game whose drops the advisor is told, so that its plan is exact.
fn told(position: &Position) -> AdvisorSettings {
    let mut settings = settings();
    settings.game.drops = position.drops().listed().collect();
    settings
}

#[track_caller]
fn check(ponders: bool, table: &[(Step, &[&str])]) {
    let start = dealt(0, 6);
    let plan = solve(&start, &settings().search, &Aids::default()).unwrap().moves;
    let scene = Scene::new(Skin::builtin(), start.board().size(), WIDTH, HEIGHT);
    let after = |moves: usize| {
        let mut position = start.clone();
        plan[..moves].iter().for_each(|&planned| drop(position.play(planned).unwrap()));
        position
    };
    let mut settings = told(&start);
    settings.search.width.take_if(|_| ponders);
    let mut rig = Rig::new(settings.clone(), Templates::builtin());
    let show = |rig: &mut Rig, image: RgbImage| {
        rig.frame(Arc::new(image));
        rig.wait(1500);
    };
    for (row, (step, expected)) in table.iter().enumerate() {
        match step.clone() {
            Rest(moves) => show(&mut rig, scene.still(&after(moves))),
            Glimpse(moves) => rig.frame(Arc::new(scene.still(&after(moves)))),
            Screenshot(moves) => {
                rig.give(Input::Frame { image: Arc::new(scene.still(&after(moves))), still: true })
            }
            OtherGame => show(&mut rig, scene.still(&dealt(1, 4))),
            Dialog => {
                let (mut image, [x, y, w, h]) = (scene.still(&start), scene.board_rect());
                paint(&mut image, [x + 0.2 * w, y + 0.3 * h, 0.6 * w, 0.4 * h], |_| Rgb([235, 230, 220]));
                show(&mut rig, image);
            }
            Wait(millis) => rig.wait(millis),
            Answer => rig.answer(0),
            Fail => {
                let failed = rig.searches.remove(0).id;
                rig.give(Input::SearchFailed(failed));
            }
            Lost => rig.give(Input::SourceLost(Text::verbatim("gone"))),
            Tell(command) => rig.give(Input::Command(command)),
            Mode(preset) => {
                settings.game.rules = preset.into();
                rig.give(Input::Settings(settings.clone()));
            }
            Restart => rig.restart(settings.clone()),
        }
        assert_eq!(std::mem::take(&mut rig.effects), *expected, "row {row}: {step:?}");
        if let (Rest(moves), Some(hint)) = (step, rig.advisor.state().hint()) {
            assert_eq!((hint.score, hint.position.steps()), (after(*moves).score(), after(*moves).steps()));
        }
    }
}

const BEGINS: &[&str] = &["NewGame", "search", "save new game"];

#[test]
fn a_board_must_rest_and_a_followed_plan_needs_no_search() {
    check(
        false,
        &[
            (Glimpse(0), &[]),
            (Wait(1500), BEGINS),
            (Answer, &["hint"]),
            (Wait(1500), &[]),
            (Rest(1), &["waiting Moving", "save move", "hint"]),
        ],
    );
}

#[test]
fn a_screenshot_is_judged_at_once() {
    check(
        false,
        &[
            (Screenshot(0), BEGINS),
            (Answer, &["hint"]),
            (Screenshot(0), &[]),
            (Screenshot(1), &["save move", "hint"]),
        ],
    );
}

#[test]
fn an_answer_that_comes_late_is_for_nobody() {
    check(
        false,
        &[
            (Rest(0), BEGINS),
            (Rest(1), &["waiting Moving", "cancel", "search", "save move"]),
            (Answer, &[]),
            (Answer, &["hint"]),
        ],
    );
}

#[test]
fn an_answer_under_a_dialog_waits_for_the_board_and_is_said_once() {
    check(
        false,
        &[
            (Rest(0), BEGINS),
            (Dialog, &["waiting Moving", "waiting Unread"]),
            (Answer, &[]),
            (Rest(0), &["hint"]),
            (Lost, &["waiting SourceLost"]),
            (Lost, &[]),
            (Rest(0), &["resumed"]),
        ],
    );
}

#[test]
fn a_failed_search_withdraws_the_hint_and_is_tried_again() {
    check(
        true,
        &[
            (Rest(0), BEGINS),
            (Fail, &["waiting SearchFailed"]),
            (Wait(500), &[]),
            (Wait(600), &["search"]),
            (Answer, &["ponder", "hint"]),
            (Answer, &["ponder"]),
            (Fail, &["waiting SearchFailed"]),
            (Wait(1100), &["search"]),
            (Answer, &["ponder", "hint"]),
            (Rest(1), &["waiting Moving", "cancel", "ponder", "save move", "hint"]),
        ],
    );
}

#[test]
fn commands_apply_or_are_refused() {
    check(
        false,
        &[
            (Tell(Command::Steps(3)), &["refuse NoGame"]),
            (Tell(Command::Learn), &["refuse NoBoard"]),
            (Tell(Command::Forget("Z9.png".into())), &["refuse NoSuchTile"]),
            (Rest(0), BEGINS),
            (Tell(Command::Pause(true)), &["waiting Paused"]),
            (Answer, &[]),
            (Lost, &[]),
            (Rest(0), &[]),
            (Tell(Command::Pause(false)), &[]),
            (Wait(1500), &["hint"]),
            (Tell(Command::Steps(3)), &["search", "CounterOverruled"]),
            (Answer, &["hint"]),
            (Mode(Preset::Boss), &["search"]),
            (Wait(1500), &[]),
            (Answer, &["hint"]),
        ],
    );
}

#[test]
fn after_a_restart_the_same_game_goes_on_and_another_begins() {
    check(
        false,
        &[
            (Rest(0), BEGINS),
            (Answer, &["hint"]),
            (Restart, &[]),
            (Rest(1), &["SameGame", "save move", "hint"]),
            (Restart, &[]),
            (Rest(1), &["SameGame", "search"]),
            (Restart, &[]),
            (Rest(3), &["SameGame", "Unforeseen", "search", "save move"]),
            (Answer, &["hint"]),
            (Restart, &[]),
            (OtherGame, BEGINS),
        ],
    );
}

#[test]
fn the_finders_own_reason_is_given() {
    let mut settings = settings();
    settings.layout.guide.rect = Some(Rect { x: 500.0, y: 0.0, w: 400.0, h: 400.0 });
    let mut rig = Rig::new(settings, Templates::builtin());
    rig.give(Input::Frame { image: Arc::new(RgbImage::new(300, 200)), still: true });
    assert!(matches!(rig.advisor.state().waiting(), Some(Waiting::NoBoard(FindError::RectOutside { .. }))));
}
