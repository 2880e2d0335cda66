//! Whatever happens in whatever order, a hint on show is for the board on show.

use std::sync::Arc;

use fastrand::Rng;
use image::{Rgb, RgbImage};

use super::rig::{Rig, dealt, paint, settings};
use crate::advisor::{Command, Event, Input};
use crate::game::{Board, Cell, Position, Preset};
use crate::lang::Text;
use crate::practice::{Scene, Skin};
use crate::solver::{Aids, solve};
use crate::vision::Templates;

const INPUTS: usize = 120;

/// Screens, each with the board that it shows if it shows one whole.
fn screens() -> Vec<(Arc<RgbImage>, Option<Board>)> {
    let mut position = dealt(0, 3);
    let scene = Scene::new(Skin::builtin(), position.board().size(), 640, 300);
    let screen = |position: &Position| (Arc::new(scene.still(position)), Some(position.board().clone()));
    let (mut covered, [x, y, w, h]) = (scene.still(&position), scene.board_rect());
    paint(&mut covered, [x + 0.2 * w, y + 0.3 * h, 0.6 * w, 0.4 * h], |_| Rgb([235, 230, 220]));
    let mut screens = vec![screen(&position), screen(&dealt(1, 9)), (Arc::new(covered), None)];
    for planned in solve(&position, &settings().search, &Aids::default()).unwrap().moves {
        position.play(planned).unwrap();
        screens.push(screen(&position));
    }
    screens
}

/// Whether the two differ in nothing but names, which the commands change.
fn same_pattern(a: &Board, b: &Board) -> bool {
    a.cells().all(|(one, cell)| a.cells().all(|(other, twin)| (cell == twin) == (b[one] == b[other])))
}

#[test]
fn a_hint_on_show_is_always_for_the_board_on_show() {
    let (screens, mut hinted) = (screens(), 0);
    let cell = |name: &str| name.parse::<Cell>().unwrap();
    for seed in 0..12 {
        let (mut rng, mut settings) = (Rng::with_seed(seed), settings());
        settings.game.drops = dealt(0, 3).drops().listed().collect();
        settings.search.width = None;
        let mut rig = Rig::new(settings.clone(), Templates::builtin());
        let (mut on_show, mut last_said): (Option<&Board>, _) = (None, None);
        for number in 0..INPUTS {
            let (image, board) = &screens[rng.usize(..screens.len())];
            match rng.usize(..40) {
                0..=5 => {
                    on_show = board.as_ref();
                    rig.frame(image.clone());
                }
                6 => {
                    on_show = board.as_ref();
                    rig.give(Input::Frame { image: image.clone(), still: true });
                }
                7 => {
                    on_show = None;
                    rig.give(if rng.bool() {
                        Input::SourceLost(Text::default())
                    } else {
                        Input::SourceChanged
                    });
                }
                // Most searches in the list have been cancelled, so the newest is answered more often.
                8..=12 if !rig.searches.is_empty() => rig.answer(rig.searches.len() - 1),
                13..=18 if !rig.searches.is_empty() => rig.answer(rng.usize(..rig.searches.len())),
                19 if !rig.searches.is_empty() => {
                    let failed = rig.searches.remove(rng.usize(..rig.searches.len())).id;
                    rig.give(Input::SearchFailed(failed));
                }
                20..=22 => rig.give(Input::Command(Command::Pause(rng.usize(..3) == 0))),
                23 => rig.give(Input::Command(Command::Steps(rng.u32(..4)))),
                24 => {
                    rig.give(Input::Command(Command::Tile { from: cell("A1"), to: cell("B1"), join: false }))
                }
                25 => rig.give(Input::Templates(Templates::builtin())),
                26 => {
                    settings.game.rules = Preset::ALL[rng.usize(..Preset::ALL.len())].into();
                    rig.give(Input::Settings(settings.clone()));
                }
                27 => {
                    on_show = None;
                    rig.restart(settings.clone());
                }
                _ => rig.wait(rng.u64(1..400)),
            }
            for event in rig.events.drain(..) {
                if let Event::Hint(hint) = event {
                    last_said = Some(hint);
                }
            }
            if let Some(hint) = rig.advisor.state().hint() {
                let (board, read) = (hint.position.board(), &rig.advisor.view().unwrap().reading.board);
                assert!(
                    on_show.is_some_and(|truth| same_pattern(truth, board)),
                    "seed {seed}, input {number}"
                );
                assert!(board.same_cells(read), "seed {seed}, input {number}");
                assert_eq!(
                    hint.position.steps(),
                    rig.advisor.facts().unwrap().count.steps,
                    "seed {seed}, input {number}"
                );
                assert!(
                    last_said.as_ref().is_some_and(|said| Arc::ptr_eq(said, hint)),
                    "seed {seed}, input {number}"
                );
                hinted += 1;
            }
        }
    }
    assert!(hinted > INPUTS, "a hint was on show after only {hinted} inputs");
}
