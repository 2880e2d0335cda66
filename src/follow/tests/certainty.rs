//! Whatever is called certain is true, with nothing taught and a screen that hides things.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::{casual_move, deal};
use crate::bench::simulated_game::{PREVIEW, picture_of, screen};
use crate::follow::{Facts, Follower, GameSettings, Library, Observation, Picture, Sighting};
use crate::game::{Cell, Position, Preset, Setup, Square, Tier, Tile, regions};

const GAMES: u64 = 120;
const MOVES: usize = 16;

/// How a game's screen and player behave. Each chance is one in so many.
#[derive(Debug)]
struct World {
    preset: Preset,
    preview: usize,
    has_counter: bool,
    spoilt_cell: usize,
    missed_rest: usize,
    skill: usize,
}

impl World {
    fn random(rng: &mut Rng) -> World {
        let mut seldom = |one_in| if rng.bool() { one_in } else { usize::MAX };
        let (spoilt_cell, missed_rest, skill) = (seldom(40), seldom(10), seldom(10));
        let preset = [Preset::King, Preset::King, Preset::Boss, Preset::Sequel][rng.usize(..4)];
        let preview = if preset == Preset::King && rng.bool() { PREVIEW } else { 0 };
        World { preset, preview, has_counter: rng.usize(..4) > 0, spoilt_cell, missed_rest, skill }
    }

    /// A spoilt cell shows less than it is, but nothing false. Nobody could know of a skill on a hidden cell,
    /// so the one that is `raised` shows.
    fn see(&self, truth: &Position, raised: Option<Square>, rng: &mut Rng) -> Observation {
        let mut seen = screen(truth, self.preview);
        seen.rest.counter.take_if(|_| !self.has_counter);
        for (square, tile) in truth.board().tiles() {
            let alike: Vec<Tile> =
                truth.board().tiles().map(|it| it.1).filter(|it| it.tier == tile.tier).collect();
            let other = alike[rng.usize(..alike.len())];
            let spoilt = [
                Sighting::Hidden,
                Sighting::Card(tile.tier),
                Sighting::Covered(vec![picture_of(other), picture_of(tile)]),
            ];
            if rng.usize(..self.spoilt_cell) == 0 && raised != Some(square) {
                seen.rest.cells[truth.board().size().index(square)] = spoilt[rng.usize(..3)].clone();
            }
        }
        // A picture is only noted once a cell or the preview has shown it.
        let shown =
            seen.rest.cells.iter().flat_map(Sighting::pictures).chain(seen.rest.preview.iter().flatten());
        let noted: BTreeMap<_, Picture> = shown.map(|id| (*id, seen.pictures[id].clone())).collect();
        Observation { pictures: noted, ..seen }
    }
}

/// A skill raises one tile by a tier, for no step.
fn after_a_skill(truth: &Position, rng: &mut Rng) -> Option<(Position, Square)> {
    let mut board = truth.board().clone();
    let (square, tile) =
        rng.choice(board.tiles().filter(|it| it.1.tier < Tier::Purple).collect::<Vec<_>>())?;
    board.put(square, Cell::Tile(Tile { tier: tile.tier.next()?, ..tile }), 0);
    regions(&board)
        .is_empty()
        .then(|| Position::new(Setup { board, ..truth.setup().clone() }).ok())?
        .zip(Some(square))
}

fn is_one_to_one<T: Ord + Copy>(pairs: impl Iterator<Item = (T, T)>) -> bool {
    let pairs: BTreeSet<(T, T)> = pairs.collect();
    let (left, right): (BTreeSet<T>, BTreeSet<T>) = pairs.iter().copied().unzip();
    left.len() == pairs.len() && right.len() == pairs.len()
}

fn false_statement(facts: &Facts, truth: &Position, score: u64) -> Option<&'static str> {
    let Setup { board, drops, unsure, .. } = &facts.setup;
    let cells =
        || board.cells().filter(|it| it.1 != Cell::Unknown).map(|(at, cell)| (cell, truth.board()[at]));
    let tiles = || cells().filter_map(|(ours, real)| ours.tile().zip(real.tile()));
    let drops = || drops.listed().enumerate().filter_map(|(ahead, it)| it.zip(truth.drops().peek(ahead)));
    let families = |(ours, real): (Tile, Tile)| (ours.family, real.family);
    let checks = [
        ("a cell", is_one_to_one(cells()) && tiles().all(|(ours, real)| ours.tier == real.tier)),
        ("a family", is_one_to_one(tiles().filter(|it| !unsure.contains(&it.0)).map(families))),
        ("a drop", !facts.is_certain || is_one_to_one(tiles().chain(drops()).map(families))),
        ("the score", facts.count.score_is_estimate || facts.count.score == score),
        ("the steps", facts.sure_steps().is_none_or(|steps| steps == truth.steps())),
    ];
    checks.into_iter().find(|(_, holds)| !holds).map(|(what, _)| what)
}

#[test]
fn whatever_is_called_certain_is_true() {
    let (mut rests, mut certain, mut scored, mut faults) = (0, 0, 0, Vec::new());
    for seed in 0..GAMES {
        let mut rng = Rng::with_seed(seed);
        let world = World::random(&mut rng);
        let mut truth = deal(world.preset.rules(), seed).position(seed);
        let told = GameSettings::of(world.preset, truth.steps());
        let (mut follower, mut score) =
            (Follower::begin(world.see(&truth, None, &mut rng), Library::default(), &told), 0);
        for number in 0..MOVES {
            let facts = follower.facts();
            if let Some(what) = false_statement(facts, &truth, score) {
                faults.push(format!(
                    "seed {seed}, rest {number}: {what}, after {:?} in {world:?}",
                    facts.last.cause()
                ));
                break;
            }
            rests += 1;
            certain += usize::from(facts.is_certain);
            scored += usize::from(!facts.count.score_is_estimate);
            let mut raised = None;
            match after_a_skill(&truth, &mut rng).filter(|_| rng.usize(..world.skill) == 0) {
                Some((changed, square)) => (truth, raised) = (changed, Some(square)),
                None => {
                    for _ in 0..1 + usize::from(rng.usize(..world.missed_rest) == 0) {
                        score += truth.play(casual_move(&truth, &mut rng).unwrap()).unwrap().points();
                    }
                }
            }
            follower = follower.after(world.see(&truth, raised, &mut rng), Library::default());
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    // To call nothing certain would pass too.
    assert!(4 * certain > rests && 4 * scored > rests, "{certain} and {scored} of {rests}");
}
