//! What a wrong answer costs.

#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// Only the differences within a lesson count, since a search compares only such boards.
    Relative,
    /// The same, but an answer that is too low costs exponentially more (the linex loss). A wide beam keeps
    /// whichever boards turn out well, so a board's upside counts for more.
    Optimistic,
    /// The net gives the logarithm of the target's mean.
    Logarithmic,
}

/// Errors count less past this many times a lesson's usual one, so one freak cascade steers nothing.
const OUTLIER: f32 = 3.0;
/// The same for an answer that is too low, under the optimistic loss.
const LUCKY_OUTLIER: f32 = 5.0;
/// That loss's slope grows e-fold over this many usual errors. At 1.1 it scores a hundredth less.
const CAUTION: f32 = 2.0;
/// An error this small, in the net's units, is not worth blowing up to the size of others.
const FINE: f32 = 0.05;
/// How hard a relative net's answers are pulled towards 0, to keep them from drifting.
const ANCHOR: f32 = 0.01;

impl Loss {
    pub fn fits_counts(self) -> bool {
        !matches!(self, Loss::Logarithmic)
    }

    /// How the loss changes with each answer, and the mean absolute error.
    pub fn slopes(self, answers: &[f32], targets: &[f32]) -> (Vec<f32>, f32) {
        let pairs = answers.iter().zip(targets.iter().copied());
        match self {
            Loss::Relative | Loss::Optimistic => {
                let errors = centred(pairs.map(|(answer, target)| answer - target).collect());
                let usual = size(&errors) + FINE;
                let slope = |&error: &f32| match self {
                    Loss::Optimistic => -CAUTION * ((-error / usual).min(LUCKY_OUTLIER) / CAUTION).exp(),
                    _ => (error / usual).clamp(-OUTLIER, OUTLIER),
                };
                let pull = ANCHOR * mean(answers).clamp(-1.0, 1.0);
                let slopes = centred(errors.iter().map(slope).collect());
                (slopes.iter().map(|slope| slope + pull).collect(), size(&errors))
            }
            Loss::Logarithmic => {
                let slope = |(answer, target): (&f32, f32)| (1.0 - target / answer.exp()).max(-10.0);
                let slopes: Vec<f32> = pairs.map(slope).collect();
                let error = size(&slopes);
                (slopes, error)
            }
        }
    }
}

fn mean(numbers: &[f32]) -> f32 {
    numbers.iter().sum::<f32>() / numbers.len() as f32
}

fn size(numbers: &[f32]) -> f32 {
    numbers.iter().map(|number| number.abs()).sum::<f32>() / numbers.len() as f32
}

fn centred(mut numbers: Vec<f32>) -> Vec<f32> {
    let mean = mean(&numbers);
    numbers.iter_mut().for_each(|number| *number -= mean);
    numbers
}
