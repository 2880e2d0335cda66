//! Games on screens that are laid out otherwise, or that go bad for a while.

use std::sync::Arc;

use image::RgbImage;
use image::imageops::replace;

use super::rig::{Rig, settings};
use crate::advisor::{AdvisorSettings, Hint, Waiting};
use crate::bench::screens::crop;
use crate::draw::{self, Colour, Lettering, Pen, Shape};
use crate::game::{Deal, Position, Preset, Size};
use crate::practice::{Scene, Skin};
use crate::vision::{FindError, Orientation, Rect, Region, Side, Templates, bounds};

const PITCH: u32 = 56;

fn scene() -> Scene {
    Scene::with_pitch(Skin::builtin(), Size::USUAL, PITCH)
}

/// Shows `frame` until it has been judged, and gives the hint for it.
fn show(rig: &mut Rig, frame: RgbImage) -> Option<Arc<Hint>> {
    rig.frame(Arc::new(frame));
    rig.wait(1500);
    while !rig.searches.is_empty() {
        rig.answer(0);
    }
    rig.advisor.state().hint().cloned()
}

fn count(rig: &Rig, effect: &str) -> usize {
    rig.effects.iter().filter(|it| *it == effect).count()
}

/// The board with its steps after a label at the left, its preview reversed underneath, and a
/// level's number where the counter usually is.
fn rearranged(scene: &Scene, position: &Position) -> RgbImage {
    let (usual, board) = (scene.still(position), Rect::from(scene.board_rect()));
    let mut canvas = draw::blank(usual.width() + 200, usual.height() + 90);
    let mut pen = Pen::on(&mut canvas);
    pen.fill(&Shape::rounded([0.0, 0.0, 2000.0, 2000.0], 0.0), Colour::hex(0x2B3A55));
    let (moved, lettering) = (Rect { x: board.x + 200.0, ..board }, Lettering::new(20.0, Colour::WHITE));
    pen.write("12", Region::COUNTER.beside(moved).centre(), lettering);
    pen.write(&format!("MOVES {}", position.steps()), (110.0, 200.0), lettering);
    pen.write(&(position.score() % 1000).to_string(), (110.0, 280.0), lettering);
    let mut picture = draw::flatten(&canvas);
    replace(&mut picture, &crop(&usual, board), moved.x as i64, moved.y as i64);
    let preview = Region::PREVIEW.beside(board);
    for slot in 0..4 {
        let card = crop(&usual, Rect { x: preview.x + slot as f32 * preview.h, w: preview.h, ..preview });
        replace(&mut picture, &card, 500 - 62 * slot, moved.bottom() as i64 + 40);
    }
    picture
}

/// The hints of a game's first moves.
fn hints_on_another_layout(seed: u64, settings: AdvisorSettings) -> (Vec<Arc<Hint>>, Position, Rig) {
    let (scene, mut rig) = (scene(), Rig::new(settings, Templates::builtin()));
    let mut position = Deal { steps: 43, ..Deal::new(Preset::King.rules()) }.position(seed);
    let mut hints = vec![show(&mut rig, rearranged(&scene, &position)).unwrap()];
    for _ in 0..7 {
        position.play(hints.last().unwrap().turn.played).unwrap();
        hints.push(show(&mut rig, rearranged(&scene, &position)).unwrap());
    }
    (hints, position, rig)
}

#[test]
fn the_counter_and_the_preview_are_found_by_what_they_do() {
    for seed in 0..2 {
        let (hints, position, rig) = hints_on_another_layout(seed, settings());
        let last = hints.last().unwrap();
        assert_eq!(
            (last.position.steps(), last.steps_are_assumed),
            (position.steps(), false),
            "{:?}",
            rig.effects
        );
        let preview: Vec<_> = (0..4).map(|ahead| position.drops().peek(ahead)).collect();
        assert_eq!(rig.advisor.view().unwrap().reading.drops, Some(preview), "{:?}", rig.effects);
        assert_eq!((count(&rig, "save new game"), last.score), (1, position.score()), "{:?}", rig.effects);
    }
}

#[test]
fn marked_places_stay_and_steps_that_are_not_read_are_called_assumed() {
    let mut marked = settings();
    marked.layout.counter = Region(Rect { x: 1.2, y: 0.8, w: 0.2, h: 0.1 });
    (marked.layout.counter_is_marked, marked.layout.preview_is_marked) = (true, true);
    let (hints, _, rig) = hints_on_another_layout(0, marked.clone());
    assert_eq!(rig.advisor.layout(), &marked.layout);
    assert!(hints.iter().all(|hint| hint.steps_are_assumed) && hints[0].position.steps() == 50);
}

#[test]
fn a_game_is_played_on_through_frames_turned_every_way_and_nothing_is_learnt() {
    let (scene, mut rig) = (scene(), Rig::new(settings(), Templates::builtin()));
    let mut position = Deal::new(Preset::King.rules()).position(0);
    for way in Orientation::all().chain([Orientation::UPRIGHT]) {
        let hint = show(&mut rig, way.picture(scene.still(&position))).unwrap();
        assert!(
            hint.position.board().same_cells(position.board()) && hint.score == position.score(),
            "{way:?}"
        );
        position.play(hint.turn.played).unwrap();
    }
    assert_eq!((count(&rig, "save new game"), count(&rig, "Learnt")), (1, 0));
}

#[test]
fn a_game_is_played_on_through_filters_and_slants_that_come_and_go_and_nothing_is_learnt() {
    let (scene, mut rig) = (scene(), Rig::new(settings(), Templates::builtin()));
    let (mut position, changes) =
        (Deal::new(Preset::King.rules()).position(1), crate::bench::changes::first_set());
    for name in ["none", "gamma, to 1.9", "night", "dimmed", "askew", "in perspective", "none"] {
        let change = changes.iter().find(|it| it.name.en.starts_with(name)).unwrap();
        let frame = (change.apply)(&scene.still(&position), 0.8, &mut fastrand::Rng::with_seed(0));
        let hint = show(&mut rig, frame).expect(name);
        assert!(
            hint.position.board().same_cells(position.board()) && hint.score == position.score(),
            "{name}"
        );
        position.play(hint.turn.played).unwrap();
    }
    assert_eq!((count(&rig, "save new game"), count(&rig, "Learnt"), count(&rig, "Guessed")), (1, 0, 0));
}

#[test]
fn a_row_off_the_screen_makes_no_smaller_board_even_after_a_move() {
    let (scene, mut rig) = (scene(), Rig::new(settings(), Templates::builtin()));
    let mut position = Deal::new(Preset::King.rules()).position(0);
    let cut = |position: &Position, rows: f32| {
        let whole = scene.still(position);
        let h = Rect::from(scene.board_rect()).bottom() - rows * PITCH as f32;
        crop(&whole, Rect { h, ..bounds(&whole) })
    };
    for rows in [0.5, 1.0, 2.0] {
        let hint = show(&mut rig, scene.still(&position)).unwrap();
        assert_eq!(hint.score, position.score());
        for moves in 0..2 {
            if moves > 0 {
                position.play(hint.turn.played).unwrap();
            }
            assert!(show(&mut rig, cut(&position, rows)).is_none(), "{rows} rows");
            assert_eq!(
                rig.advisor.state().waiting(),
                Some(&Waiting::NoBoard(FindError::CutOff(Side::Bottom)))
            );
        }
    }
    assert_eq!(count(&rig, "save new game"), 1);
}
