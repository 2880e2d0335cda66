//! Fitting the nets by self-play, on games of its own dealing: `zhaohe bench fit`.
//!
//! Each net is taught to predict one move ahead of itself, and so in time to the end of the game.

mod examples;
mod hidden;
mod known;
mod learner;
mod loss;

use fastrand::Rng;
use learner::{Learner, Lesson};
use loss::Loss;

use super::Model;
use super::evaluator::UNIT;
use super::net::Runner;
use crate::game::{Deal, MAX_FAMILIES, Position, Preset, Size};
use crate::solver::packed::fits;

/// How long to fit each half of the model for. With no games, that half stays as it is.
#[derive(Clone, Copy)]
pub(crate) struct FitOptions {
    pub known_games: usize,
    pub hidden_games: usize,
    pub seed: u64,
}

/// The learning rate falls from this to nearly nothing over the games.
const FIRST_RATE: f32 = 0.002;

/// The weights are updated once for this many new lessons.
const NEW_LESSONS_PER_UPDATE: usize = 6;

/// Fits on from `start`, or from nothing. `report` is told each game's error, in points.
pub(crate) fn fit(start: Option<Model>, options: FitOptions, mut report: impl FnMut(f32)) -> Model {
    let mut model = start.unwrap_or_else(Model::blank);
    let mut rng = Rng::with_seed(options.seed);
    let rate = |game: usize, games: usize| FIRST_RATE * (1.0 - game as f32 / games as f32).max(0.02);

    let mut known = Learner::new(model.known.net.clone(), Loss::Optimistic, &mut rng);
    for game in 0..options.known_games {
        let position = deal(Preset::King, &mut rng);
        let play =
            if fits::<u64>(position.board().size()) { known::play::<u64> } else { known::play::<u128> };
        let lessons = play(&position, &model, &mut rng);
        report(train(&mut known, lessons, rate(game, options.known_games), &mut rng));
        model.known = Runner::new(known.average.clone());
    }

    let mut hidden = Learner::new(model.hidden.net.clone(), Loss::Relative, &mut rng);
    let mut projection = Learner::new(model.projection.net.clone(), Loss::Logarithmic, &mut rng);
    for game in 0..options.hidden_games {
        let position = deal(Preset::Boss, &mut rng);
        let play =
            if fits::<u64>(position.board().size()) { hidden::play::<u64> } else { hidden::play::<u128> };
        let (values, projections) = play(&position, &model, &mut rng);
        let rate = rate(game, options.hidden_games);
        report(train(&mut hidden, values, rate, &mut rng));
        train(&mut projection, projections, rate, &mut rng);
        (model.hidden, model.projection) =
            (Runner::new(hidden.average.clone()), Runner::new(projection.average.clone()));
    }
    model
}

/// Teaches a game's lessons. Returns the error in points.
fn train(learner: &mut Learner, lessons: Vec<Lesson>, rate: f32, rng: &mut Rng) -> f32 {
    let updates = lessons.len().div_ceil(NEW_LESSONS_PER_UPDATE);
    lessons.into_iter().for_each(|lesson| learner.remember(lesson));
    let error: f32 = (0..updates).map(|_| learner.update(rate, rng)).sum();
    UNIT * error / updates.max(1) as f32
}

/// Any game that a player may meet, mostly under the `usual` preset, and now and then a stranger one.
/// A net is wrong by any amount outside what it was fitted on, so every size plays whole games.
fn deal(usual: Preset, rng: &mut Rng) -> Position {
    let preset = if rng.f32() < 0.8 { usual } else { Preset::ALL[rng.usize(..Preset::ALL.len())] };
    let mut deal = Deal::varied(preset.rules(), rng);
    match rng.u32(..100) {
        // The board that the game deals most.
        0..35 => {
            let stones = if preset == Preset::King { rng.usize(1..=6) } else { 0 };
            deal = Deal { families: rng.usize(3..=5), stones, ..Deal::new(deal.rules) };
        }
        // Any size, with any number of cells blocked.
        35..39 => {
            let side = rng.usize(3..=Size::MAX_SIDE);
            deal.size = Size::new(side, side).expect("a side from 3 to 10");
            deal.families = rng.usize(2..=MAX_FAMILIES);
            (deal.stones, deal.holes) = (rng.usize(..side * side).min(rng.usize(..side * side)), 0);
        }
        // The largest boards.
        39..44 => {
            deal.size = Size::new(rng.usize(9..=Size::MAX_SIDE), rng.usize(9..=Size::MAX_SIDE))
                .expect("sides of 9 or 10");
            deal.families = rng.usize(3..=MAX_FAMILIES);
        }
        _ => {}
    }
    if usual == Preset::King && deal.cycle == 0 {
        deal.cycle = rng.usize(8..=crate::game::MAX_CYCLE);
    }
    deal.position(rng.u64(..))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Aids, Options, Techniques, solve_with};

    #[test]
    fn a_fitted_model_survives_its_file_and_the_other_half_is_left_alone() {
        let options = FitOptions { known_games: 1, hidden_games: 0, seed: 0 };
        let fitted = fit(Some(Model::builtin().clone()), options, |error| assert!(error.is_finite()));
        let read = Model::from_bytes(&fitted.clone().into_bytes()).unwrap();
        assert_eq!(read.known.net.output, fitted.known.net.output);
        assert_ne!(read.known.net.output, Model::builtin().known.net.output);
        assert_eq!(read.hidden.net.output, Model::builtin().hidden.net.output);
        assert!(Model::from_bytes(&[0; 64]).is_none());

        let options = FitOptions { known_games: 0, hidden_games: 1, seed: 0 };
        let fitted = fit(Some(Model::builtin().clone()), options, |error| assert!(error.is_finite()));
        assert_eq!(fitted.known.net.output, Model::builtin().known.net.output);
        assert_ne!(fitted.hidden.net.output, Model::builtin().hidden.net.output);
    }

    #[test]
    fn fitting_from_nothing_learns_to_score_more_on_other_boards() {
        let total = |model: &Model| {
            let options = Options { width: Some(4), threads: 1, ..Options::default() };
            let techniques = Techniques { model, ..Techniques::default() };
            let games =
                (0..40).map(|seed| Deal { stones: 3, ..Deal::new(Preset::King.rules()) }.position(seed));
            games
                .map(|game| solve_with(&game, &options, &Aids::default(), &techniques).unwrap().score)
                .sum::<u64>()
        };
        let fitted = fit(None, FitOptions { known_games: 30, hidden_games: 0, seed: 0 }, |_| {});
        let (before, after) = (total(&Model::blank()), total(&fitted));
        assert!(100 * after > 105 * before, "from {before} to {after}");
    }
}
