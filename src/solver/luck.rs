//! How lucky a move's hidden drops were.

use super::options::{Aids, Options};
use super::packed::{Batch, Bits, Weighted, fits};
use super::replies::Replies;
use super::task::Task;
use super::techniques::Techniques;
use crate::game::{Deal, Drops, Move, Position};

const SAMPLES: u64 = 96;

/// By how many points `played` does better on the drops of `game` than on average over random whites,
/// counting the best reply and the value of the board. Over many moves this averages 0, however good the
/// value is, so taking it off a score leaves the mean alone and takes away much of the noise.
pub(crate) fn luck(game: &Position, played: Move) -> f64 {
    let luck = match (game.rules().is_weighted(), fits::<u64>(game.board().size())) {
        (false, true) => luck_on::<u64>,
        (false, false) => luck_on::<u128>,
        (true, true) => luck_on::<Weighted<u64>>,
        (true, false) => luck_on::<Weighted<u128>>,
    };
    luck(game, played).unwrap_or(0.0)
}

fn luck_on<B: Bits>(game: &Position, played: Move) -> Option<f64> {
    let seen = game.clone().with_drops(Drops::default());
    let options = Options { width: Some(1), threads: 1, ..Options::default() };
    let (aids, techniques) = (Aids::default(), Techniques::default());
    let task = Task::<B>::new(&seen, &options, &aids, &techniques);
    let (engine, mut actual, evaluator) = (&task.engine, task.root, task.evaluator(None));
    let action = engine.to_action(&task.root, played)?;
    let steps = game.steps() - u32::from(!engine.is_free(&task.root, action));

    let sampler = task.odds.sampler(engine, seen.drops(), engine.size.area(), task.root.hash());
    let samples = sampler.samples(0..SAMPLES);
    let mut batch = Batch::new(engine, &samples.queue);
    (0..SAMPLES).for_each(|index| batch.add(&samples.drawing(&task.root, index), &[action]));
    // A family that has left the board is no part of the search, so its drops count as unknown tiles.
    let coming = game.drops().listed().take(Deal::DROPS_PER_STEP);
    let coming = coming.map(|drop| drop.filter(|tile| engine.families.contains(&tile.family)));
    engine.play(&mut actual, action, &engine.queue(&Drops::once(coming)));

    let (states, mut values) = ([batch.results(), &[actual]].concat(), Vec::new());
    evaluator.values(&states, steps, &mut values);
    let corrections = Replies::new(&task, &evaluator, &sampler, 1).corrections(&states, steps, 0)?;
    let worth = |index: usize| states[index].score as f64 + f64::from(values[index]) + corrections[index];
    let samples = SAMPLES as usize;
    Some(worth(samples) - (0..samples).map(worth).sum::<f64>() / samples as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Preset;
    use crate::solver::solve;

    #[test]
    fn over_many_drops_a_move_has_good_luck_and_bad_and_none_on_average() {
        let deal = Deal { cycle: 0, steps: 5, ..Deal::new(Preset::Boss.rules()) };
        let start = deal.position(0).with_drops(Drops::default());
        let options = Options { width: Some(2), threads: 1, ..Options::default() };
        let played = solve(&start, &options, &Aids::default()).unwrap().moves[0];
        let on_drops = |seed| luck(&start.clone().with_drops(deal.position(seed).drops().clone()), played);
        let lucks: Vec<f64> = (0..100).map(on_drops).collect();
        let mean = lucks.iter().sum::<f64>() / 100.0;
        let spread = (lucks.iter().map(|luck| luck * luck).sum::<f64>() / 100.0).sqrt();
        assert!(spread > 10.0 && mean.abs() < spread / 3.0, "{mean} ± {spread}");
    }
}
