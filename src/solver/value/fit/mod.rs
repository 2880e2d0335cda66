//! Fitting the nets by self-play, on games of its own dealing: `zhaohe bench fit`.
//!
//! Each net is taught to predict one move ahead of itself, and so in time to the end of the game.

mod examples;
mod hidden;
mod known;
mod learner;

use fastrand::Rng;
use learner::{Batch, Learner, Loss};

use super::Model;
use super::evaluator::UNIT;
use crate::game::{Deal, Position, Preset, Size};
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

/// Fits on from `start`, or from nothing. `report` is told each game's error, in points.
pub(crate) fn fit(start: Option<Model>, options: FitOptions, mut report: impl FnMut(f32)) -> Model {
    let mut model = start.unwrap_or(Model::ZERO);
    let mut rng = Rng::with_seed(options.seed);
    let rate = |game: usize, games: usize| FIRST_RATE * (1.0 - game as f32 / games as f32).powi(2).max(0.02);

    if options.known_games > 0 {
        let mut known =
            Learner::new(model.known.clone(), Loss::Relative { optimism: known::OPTIMISM }, &mut rng);
        let mut quick =
            Learner::new(model.quick.clone(), Loss::Relative { optimism: known::OPTIMISM }, &mut rng);
        for game in 0..options.known_games {
            let position = deal(Preset::King, &mut rng);
            let play =
                if fits::<u64>(position.board().size()) { known::play::<u64> } else { known::play::<u128> };
            let batches = play(&position, &model, &mut rng);
            report(train([&mut known, &mut quick], batches, rate(game, options.known_games), &mut rng));
            (model.known, model.quick) = (known.average.clone(), quick.average.clone());
        }
    }

    if options.hidden_games > 0 {
        let mut hidden = Learner::new(model.hidden.clone(), Loss::Relative { optimism: 0.5 }, &mut rng);
        let mut projection = Learner::new(model.projection.clone(), Loss::Logarithmic, &mut rng);
        for game in 0..options.hidden_games {
            let position = deal(Preset::Boss, &mut rng);
            let play =
                if fits::<u64>(position.board().size()) { hidden::play::<u64> } else { hidden::play::<u128> };
            let batches = play(&position, &model, &mut rng);
            report(train(
                [&mut hidden, &mut projection],
                batches,
                rate(game, options.hidden_games),
                &mut rng,
            ));
            (model.hidden, model.projection) = (hidden.average.clone(), projection.average.clone());
        }
    }
    model
}

/// Gives a game's batches to a main learner and a lesser one. Returns the first one's error in points.
fn train(learners: [&mut Learner; 2], batches: Vec<[Batch; 2]>, rate: f32, rng: &mut Rng) -> f32 {
    const MAIN_UPDATES: usize = 2;
    let ([main, lesser], count) = (learners, batches.len());
    for [first, second] in batches {
        main.remember(first);
        lesser.remember(second);
    }
    for _ in 0..count.div_ceil(2) {
        lesser.update(rate, rng);
    }
    let error: f32 = (0..MAIN_UPDATES * count).map(|_| main.update(rate, rng)).sum();
    UNIT * error / (MAIN_UPDATES * count).max(1) as f32
}

/// Mostly the usual game of the `usual` preset, and now and then any other.
fn deal(usual: Preset, rng: &mut Rng) -> Position {
    let preset = if rng.f32() < 0.7 { usual } else { Preset::ALL[rng.usize(..Preset::ALL.len())] };
    let stones = if preset == Preset::King { rng.usize(1..=6) } else { rng.usize(..9).saturating_sub(5) };
    let mut deal = Deal { families: rng.usize(3..=5), stones, ..Deal::new(preset.rules()) };
    if rng.f32() < 0.2 {
        let rows = if rng.f32() < 0.9 { rng.usize(4..=7) } else { rng.usize(8..=Size::MAX_SIDE) };
        let cols = (rows + rng.usize(..=2) - 1).min(Size::MAX_SIDE);
        deal.size = Size::new(rows, cols).expect("sides from 3 to 10");
        deal.families = rng.usize(2..=6) + rng.usize(..=2) * usize::from(rows > 6);
        deal.stones = deal.stones.min(rows - 2);
    }
    if usual == Preset::King && deal.cycle == 0 {
        deal.cycle = rng.usize(8..=crate::game::MAX_CYCLE);
    }
    deal.position(rng.u64(..))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fitted_model_survives_its_file_and_the_other_half_is_left_alone() {
        let options = FitOptions { known_games: 1, hidden_games: 0, seed: 0 };
        let fitted = fit(Some(Model::builtin().clone()), options, |error| assert!(error.is_finite()));
        let read = Model::from_bytes(&fitted.clone().into_bytes()).unwrap();
        assert_eq!(read.known.output, fitted.known.output);
        assert_ne!(read.known.output, Model::builtin().known.output);
        assert_eq!(read.hidden.output, Model::builtin().hidden.output);
        assert!(Model::from_bytes(&[0; 64]).is_none());
    }
}
