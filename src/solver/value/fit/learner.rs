//! Fitting one net: a memory of recent batches, back-propagation and Adam.

use std::collections::VecDeque;

use fastrand::Rng;

use crate::solver::packed::Cpu;
use crate::solver::value::net::{Biases, Context, FIRST, Inputs, Layer, Net, SECOND, dot};

/// A board and what the net should say of it: the sum of its answers for each of `boards`.
pub(super) struct Example {
    pub boards: Vec<Inputs>,
    pub families: Vec<Inputs>,
    pub target: f32,
}

/// Boards of one game with the same steps left.
pub(super) struct Batch {
    pub context: Context,
    pub examples: Vec<Example>,
}

#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// Only the differences within a batch count, since a search compares only such boards. An
    /// answer that is too low costs `optimism`, and one too high the rest of 1.
    Relative { optimism: f32 },
    /// The net gives the logarithm of the target's mean.
    Logarithmic,
}

pub(super) struct Learner {
    net: Net,
    /// The running average of `net`, which is steadier. This is the one to play with.
    pub average: Net,
    loss: Loss,
    memory: VecDeque<Batch>,
    /// Adam's running means of the gradient and of its square.
    moments: [Net; 2],
    updates: i32,
}

impl Learner {
    const MEMORY: usize = 1200;
    const BATCHES_PER_UPDATE: usize = 4;
    const AVERAGING: f32 = 0.002;
    /// Errors count less past this many times a batch's usual one, so one freak cascade steers nothing.
    const OUTLIER: f32 = 3.0;
    /// An error this small, in the net's units, is not worth blowing up to the size of others.
    const FINE: f32 = 0.05;
    /// How hard a relative net's answers are pulled towards 0, to keep them from drifting.
    const ANCHOR: f32 = 0.01;

    /// Starts from `net`, or from random weights if it is blank.
    pub fn new(mut net: Net, loss: Loss, rng: &mut Rng) -> Learner {
        if net.output == [0.0; SECOND] {
            net.numbers_mut().flatten().for_each(|weight| *weight = 0.3 * (rng.f32() - 0.5));
            net.second.by_context[0] = [0.3; SECOND];
        }
        Learner {
            average: net.clone(),
            net,
            loss,
            memory: VecDeque::new(),
            moments: [Net::ZERO; 2],
            updates: 0,
        }
    }

    pub fn remember(&mut self, batch: Batch) {
        if self.memory.len() == Self::MEMORY {
            self.memory.pop_front();
        }
        self.memory.push_back(batch);
    }

    /// One step on a few remembered batches. Returns their mean absolute error.
    pub fn update(&mut self, rate: f32, rng: &mut Rng) -> f32 {
        Cpu::fastest().run(
            #[inline(always)]
            |_| {
                let (mut gradient, mut error) = (Net::ZERO, 0.0);
                for _ in 0..Self::BATCHES_PER_UPDATE {
                    error += self.backpropagate(&self.memory[rng.usize(..self.memory.len())], &mut gradient);
                }
                self.descend(gradient, rate);
                error / Self::BATCHES_PER_UPDATE as f32
            },
        )
    }

    #[inline(always)]
    fn backpropagate(&self, batch: &Batch, gradient: &mut Net) -> f32 {
        let biases = self.net.biases(&batch.context);
        let mut answers = vec![0.0; batch.examples.len()];
        for (answer, example) in answers.iter_mut().zip(&batch.examples) {
            for board in &example.boards {
                *answer += self.net.evaluate(&biases, board, &example.families);
            }
        }
        let (slopes, error) = self.slopes(&answers, batch);

        let mut by_bias = Net::ZERO.biases(&batch.context);
        for (example, slope) in batch.examples.iter().zip(slopes) {
            for board in &example.boards {
                self.propagate(&biases, board, &example.families, slope, gradient, &mut by_bias);
            }
        }
        add_outer(&mut gradient.family.by_context, &batch.context, &by_bias.family);
        add_outer(&mut gradient.board.by_context, &batch.context, &by_bias.board);
        add_outer(&mut gradient.second.by_context, &batch.context, &by_bias.second);
        error
    }

    /// How the loss changes with each answer, and the mean absolute error.
    fn slopes(&self, answers: &[f32], batch: &Batch) -> (Vec<f32>, f32) {
        let mean = |numbers: &[f32]| numbers.iter().sum::<f32>() / numbers.len() as f32;
        let size =
            |numbers: &[f32]| numbers.iter().map(|number| number.abs()).sum::<f32>() / numbers.len() as f32;
        let centred =
            |numbers: Vec<f32>| numbers.iter().map(|number| number - mean(&numbers)).collect::<Vec<_>>();
        let pairs = answers.iter().zip(batch.examples.iter().map(|example| example.target));
        match self.loss {
            Loss::Relative { optimism } => {
                let errors = centred(pairs.map(|(answer, target)| answer - target).collect());
                let usual = size(&errors) + Self::FINE;
                let slope = |&error: &f32| {
                    let cost = if error < 0.0 { optimism } else { 1.0 - optimism };
                    2.0 * cost * (error / usual).clamp(-Self::OUTLIER, Self::OUTLIER)
                };
                let pull = Self::ANCHOR * mean(answers).clamp(-1.0, 1.0);
                (
                    centred(errors.iter().map(slope).collect()).iter().map(|slope| slope + pull).collect(),
                    size(&errors),
                )
            }
            Loss::Logarithmic => {
                let slope = |(answer, target): (&f32, f32)| (1.0 - target / answer.exp()).max(-10.0);
                let slopes: Vec<f32> = pairs.map(slope).collect();
                let error = size(&slopes);
                (slopes, error)
            }
        }
    }

    #[inline(always)]
    fn propagate(
        &self,
        biases: &Biases,
        board: &Inputs,
        families: &[Inputs],
        slope: f32,
        gradient: &mut Net,
        by_bias: &mut Biases,
    ) {
        let net = &self.net;
        let from_board = net.board.apply(&biases.board, board);
        let mut from_families = Vec::with_capacity(families.len());
        let mut pooled = from_board;
        for family in families {
            let part = net.family.apply(&biases.family, family);
            add_scaled(&mut pooled, &part, 1.0);
            from_families.push(part);
        }
        let second = net.second.apply(&biases.second, &pooled);

        add_scaled(&mut gradient.output, &second, slope);
        let by_output = net.output.map(|weight| weight * slope);
        let by_second = back(&mut gradient.second, &mut by_bias.second, &pooled, &second, &by_output);
        let mut by_pooled = [0.0; FIRST];
        for (slope, weights) in by_pooled.iter_mut().zip(&net.second.weights) {
            *slope = dot(weights, &by_second);
        }
        back(&mut gradient.board, &mut by_bias.board, board, &from_board, &by_pooled);
        for (family, outputs) in families.iter().zip(&from_families) {
            back(&mut gradient.family, &mut by_bias.family, family, outputs, &by_pooled);
        }
    }

    #[inline(always)]
    fn descend(&mut self, mut gradient: Net, rate: f32) {
        const KEEP: [f32; 2] = [0.9, 0.999];
        /// Keeps the moments of an unused weight from sinking to subnormal numbers, which are slow.
        const TINY: f32 = 1e-12;
        self.updates = self.updates.saturating_add(1);
        let rate = rate * (1.0 - KEEP[1].powi(self.updates)).sqrt() / (1.0 - KEEP[0].powi(self.updates));
        let [means, squares] = &mut self.moments;
        let moments = means.numbers_mut().zip(squares.numbers_mut());
        let nets = self.net.numbers_mut().zip(self.average.numbers_mut());
        for (((weights, averages), (means, squares)), slopes) in nets.zip(moments).zip(gradient.numbers_mut())
        {
            for index in 0..weights.len() {
                let slope = slopes[index] + TINY;
                means[index] += (1.0 - KEEP[0]) * (slope - means[index]);
                squares[index] += (1.0 - KEEP[1]) * (slope * slope - squares[index]);
                weights[index] -= rate * means[index] / (squares[index].sqrt() + 1e-3);
                averages[index] += Self::AVERAGING * (weights[index] - averages[index]);
            }
        }
    }
}

/// Adds one use of a layer to its gradient. Returns the slopes before its rectifier.
#[inline(always)]
fn back<const IN: usize, const OUT: usize>(
    gradient: &mut Layer<IN, OUT>,
    by_bias: &mut [f32; OUT],
    inputs: &[f32; IN],
    outputs: &[f32; OUT],
    by_output: &[f32; OUT],
) -> [f32; OUT] {
    let mut slopes = [0.0; OUT];
    for index in 0..OUT {
        slopes[index] = if outputs[index] > 0.0 { by_output[index] } else { 0.0 };
    }
    add_scaled(by_bias, &slopes, 1.0);
    add_outer(&mut gradient.weights, inputs, &slopes);
    slopes
}

#[inline(always)]
fn add_outer<const IN: usize, const OUT: usize>(
    sums: &mut [[f32; OUT]; IN],
    inputs: &[f32; IN],
    slopes: &[f32; OUT],
) {
    for (row, &input) in sums.iter_mut().zip(inputs) {
        add_scaled(row, slopes, input);
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], numbers: &[f32; N], factor: f32) {
    for index in 0..N {
        sums[index] += factor * numbers[index];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_differences_that_depend_on_families_and_context() {
        let mut rng = Rng::with_seed(1);
        let mut learner = Learner::new(Net::ZERO, Loss::Relative { optimism: 0.5 }, &mut rng);
        for _ in 0..200 {
            let (mut context, level) = (Context::default(), 100.0 * rng.f32());
            (context[0], context[1]) = (1.0, rng.f32());
            let example = |_| {
                let [board, one, other] = [(); 3].map(|()| Inputs::default().map(|_| rng.f32()));
                let target = level + context[1] * board[0] + 2.0 * (one[1] + other[1]);
                Example { boards: vec![board], families: vec![one, other], target }
            };
            learner.remember(Batch { context, examples: (0..8).map(example).collect() });
        }
        let errors: Vec<f32> = (0..400).map(|_| learner.update(0.005, &mut rng)).collect();
        assert!(errors[390..].iter().sum::<f32>() < 0.3 * errors[..10].iter().sum::<f32>(), "{errors:?}");
    }
}
