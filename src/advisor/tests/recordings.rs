//! The rests of a recording.

use std::time::Duration;

use image::RgbImage;

use crate::advisor::Rests;
use crate::game::{Board, Cell, Deal, Move, Position, Preset};
use crate::practice::{Effect, Effects, Skin, Table};
use crate::vision::{FindError, Layout, Reader, Templates};

const TICK: Duration = Duration::from_millis(80);
const TICKS_AT_REST: u32 = 12;

fn small_match(position: &Position) -> Move {
    let waves = |&played: &Move| position.clone().play(played).unwrap().waves.len();
    position.legal_moves().into_iter().find(|played| waves(played) == 1).unwrap()
}

/// Whether the two are the same but for the families' letters.
fn is_renaming(read: &Board, truth: &Board) -> bool {
    let pairs = || read.cells().zip(truth.cells()).map(|((_, a), (_, b))| (a, b));
    pairs().all(|(a, b)| a != Cell::Unknown && pairs().all(|(c, d)| (a == c) == (b == d)))
}

#[test]
fn each_rest_of_a_restless_game_is_given_once_taught_or_not() {
    let cases = [
        (Skin::builtin(), Templates::builtin(), &[Effect::Stall, Effect::Sparks][..]),
        (Skin::from_seed(1), Templates::empty(), &[Effect::Pulse, Effect::Cut]),
    ];
    for (seed, (skin, templates, effects)) in (0..).zip(cases) {
        let is_taught = !templates.entries().is_empty();
        let mut table = Table::new(Deal::new(Preset::King.rules()).position(seed), skin, 640, 400);
        table.set_effects(Effects::new(effects, seed));
        let mut rests = Rests::new(Reader::new(templates, Layout::default()), false);
        let (mut now, mut given, mut truths) = (Duration::ZERO, Vec::new(), Vec::new());
        for turn in 0..3 {
            let (mut rested, mut began) = (0, now);
            while rested < TICKS_AT_REST * (1 + turn / 2) {
                given.extend(rests.push(now, table.frame()));
                now += TICK;
                if table.at_rest() {
                    rested += 1
                } else {
                    began = now
                }
                table.advance(TICK);
            }
            truths.push((began.saturating_sub(2 * TICK)..now, table.position().board().clone()));
            table.play(small_match(table.position())).unwrap();
        }
        given.extend(rests.finish().ok().unwrap());
        // A stall also holds a board with its match on it for long enough to be a rest.
        given.retain(|rest| !is_taught || crate::game::regions(&rest.named.reading.board).is_empty());
        let listed: Vec<_> = given.iter().map(|rest| (rest.at, rest.named.reading.board.rows())).collect();
        assert_eq!(given.len(), truths.len(), "{effects:?}: {listed:?}");
        for (rest, (during, board)) in given.iter().zip(&truths) {
            assert!(
                during.contains(&rest.at) && is_renaming(&rest.named.reading.board, board),
                "{:?}",
                rest.named.reading.board.rows()
            );
            assert_eq!(rest.named.guessed, !is_taught);
        }
    }
}

#[test]
fn a_recording_with_no_board_gives_the_finders_reason() {
    let mut rests = Rests::new(Reader::new(Templates::empty(), Layout::default()), false);
    assert!(rests.push(Duration::ZERO, RgbImage::new(64, 64)).is_empty());
    assert_eq!(rests.finish().err(), Some(Some(FindError::NoBoard)));
}
