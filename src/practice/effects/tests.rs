use std::time::Duration;

use super::*;
use crate::game::{Deal, Move, Position, Preset, Size};
use crate::practice::{Skin, Table};

const TICK: Duration = Duration::from_millis(200);

fn best_move(position: &Position) -> Move {
    let points = |&played: &Move| position.clone().play(played).unwrap().points();
    position.legal_moves().into_iter().max_by_key(points).unwrap()
}

/// Four moves, each with two frames of the rest that follows it.
fn film(effects: &[Effect], seed: u64) -> Vec<RgbImage> {
    let deal = Deal { size: Size::new(4, 4).unwrap(), ..Deal::new(Preset::King.rules()) };
    let mut table = Table::new(deal.position(0), Skin::builtin(), 200, 120);
    table.set_effects(Effects::new(effects, seed));
    let mut frames = Vec::new();
    for _ in 0..4 {
        table.play(best_move(table.position())).unwrap();
        let mut still = 0;
        while still < 2 {
            table.advance(TICK);
            still += usize::from(table.at_rest());
            frames.push(table.frame());
        }
    }
    frames
}

#[test]
fn every_effect_shows_and_is_the_same_each_time() {
    let calm = film(&[], 1);
    // Surprises wait for a longer rest than these, and are tested with the table.
    for effect in Effect::all().filter(|effect| !Effect::SURPRISES.contains(effect)) {
        let frames = film(&[effect], 1);
        assert!(frames != calm && frames == film(&[effect], 1), "{effect:?}");
    }
}

#[test]
fn the_seed_matters_and_the_order_of_the_names_does_not() {
    let (sparks, keys) = (Effect::Sparks, Effect::Keys);
    assert!(film(&[sparks, keys], 1) == film(&[keys, sparks, keys], 1));
    assert!(film(&[sparks, keys], 1) != film(&[sparks, keys], 2));
}

#[test]
fn a_marked_card_is_followed_through_its_falls() {
    for seed in 0..10 {
        let mut position = Deal::new(Preset::King.rules()).position(seed);
        let before = position.board().clone();
        let turn = position.play(best_move(&position)).unwrap();
        let kept: Vec<_> =
            before.cells().filter_map(|(at, cell)| Some((cards::after(at, &turn)?, cell))).collect();
        assert!(kept.len() <= before.size().area() - 3 && !kept.is_empty(), "seed {seed}");
        assert!(kept.iter().all(|&(square, cell)| position.board()[square] == cell), "seed {seed}");
    }
}
