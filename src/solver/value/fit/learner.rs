//! Fitting one net: a memory of recent lessons, back-propagation and Adam.

use std::collections::VecDeque;

use fastrand::Rng;

use super::loss::Loss;
use crate::solver::packed::Cpu;
use crate::solver::value::context::Contexts;
use crate::solver::value::features::{BOARD_INPUTS, FAMILY_INPUTS, ROWS, TierCounts};
use crate::solver::value::net::{FIRST, Net, SECOND, add_products, dot, rectified};

/// A board's inputs, and what the net should say of it.
pub(super) struct Example {
    pub board: [u16; BOARD_INPUTS],
    pub families: Vec<[u16; FAMILY_INPUTS]>,
    pub target: f32,
}

/// Boards of one game with the same steps left.
pub(super) struct Lesson {
    pub contexts: Contexts,
    pub examples: Vec<Example>,
}

pub(super) struct Learner {
    net: Net,
    /// The running average of `net`, which is steadier. This is the one to play with.
    pub average: Net,
    loss: Loss,
    memory: VecDeque<Lesson>,
    gradient: Net,
    /// Adam's running means of the gradient and of its square.
    moments: [Net; 2],
    updates: i32,
}

/// The layers' outputs for one example. The board's sum comes before the families'.
struct Activity {
    pooled: [f32; FIRST],
    second: [f32; SECOND],
}

impl Learner {
    /// Old lessons hold an old net's targets: with ten times as many, the net learns far more slowly.
    const MEMORY: usize = 3000;
    const LESSONS_PER_UPDATE: usize = 12;
    const AVERAGING: f32 = 0.003;

    /// Starts from `net`, or from random weights if it is blank.
    pub fn new(mut net: Net, loss: Loss, rng: &mut Rng) -> Learner {
        if net.output == [0.0; SECOND] {
            let [_, rows, _, _, layers @ ..] = net.numbers_mut();
            rows.iter_mut().for_each(|weight| *weight = 0.1 * (rng.f32() - 0.5));
            layers.into_iter().flatten().for_each(|weight| *weight = 0.25 * (rng.f32() - 0.5));
            net.second_bias[0] = [0.3; SECOND];
        }
        Learner {
            average: net.clone(),
            net,
            loss,
            memory: VecDeque::new(),
            gradient: Net::blank(),
            moments: [Net::blank(), Net::blank()],
            updates: 0,
        }
    }

    pub fn remember(&mut self, lesson: Lesson) {
        if self.memory.len() == Self::MEMORY {
            self.memory.pop_front();
        }
        self.memory.push_back(lesson);
    }

    /// One step on a few remembered lessons. Returns their mean absolute error.
    pub fn update(&mut self, rate: f32, rng: &mut Rng) -> f32 {
        Cpu::fastest().run(
            #[inline(always)]
            |_| {
                let mut error = 0.0;
                for _ in 0..Self::LESSONS_PER_UPDATE {
                    let lesson = &self.memory[rng.usize(..self.memory.len())];
                    error += backpropagate(&self.net, self.loss, lesson, &mut self.gradient);
                }
                self.descend(rate);
                error / Self::LESSONS_PER_UPDATE as f32
            },
        )
    }

    #[inline(always)]
    fn descend(&mut self, rate: f32) {
        const KEEP: [f32; 2] = [0.9, 0.998];
        /// Keeps the moments of an unused weight from sinking to subnormal numbers, which are slow.
        const TINY: f32 = 1e-12;
        /// Keeps a weight that is seldom used from moving as far as one that often is.
        const DAMPING: f32 = 0.1;
        self.updates = self.updates.saturating_add(1);
        let rate = rate * (1.0 - KEEP[1].powi(self.updates)).sqrt() / (1.0 - KEEP[0].powi(self.updates));
        let [means, squares] = &mut self.moments;
        let moments = means.numbers_mut().into_iter().zip(squares.numbers_mut());
        let nets = self.net.numbers_mut().into_iter().zip(self.average.numbers_mut());
        for (((weights, averages), (means, squares)), slopes) in
            nets.zip(moments).zip(self.gradient.numbers_mut())
        {
            let (weights, moments) = (weights.iter_mut().zip(averages), means.iter_mut().zip(squares));
            for (((weight, average), (mean, square)), slope) in weights.zip(moments).zip(slopes) {
                let slope = std::mem::take(slope) + TINY;
                *mean += (1.0 - KEEP[0]) * (slope - *mean);
                *square += (1.0 - KEEP[1]) * (slope * slope - *square);
                *weight -= rate * *mean / (square.sqrt() + DAMPING);
                *average += Self::AVERAGING * (*weight - *average);
            }
        }
    }
}

/// Adds a lesson to the gradient, and returns its mean absolute error. The counts are fitted as if
/// there were no layers, since the quick value uses them alone.
#[inline(always)]
fn backpropagate(net: &Net, loss: Loss, lesson: &Lesson, gradient: &mut Net) -> f32 {
    let Lesson { contexts, examples } = lesson;
    let (mut biases, mut counts) =
        (vec![add_products([0.0; FIRST], &net.board_bias, &contexts.board)], Vec::new());
    let mut gains = vec![add_products([1.0; FIRST], &net.board_gain, &contexts.board)];
    for context in &contexts.families {
        gains.push(add_products([1.0; FIRST], &net.family_gain, context));
        biases.push(add_products([0.0; FIRST], &net.family_bias, context));
        counts.push(add_products([0.0; TierCounts::KINDS], &net.counts, context));
    }
    let second_bias = add_products([0.0; SECOND], &net.second_bias, &contexts.board);

    // Each example has a sum for the board, and then one for each family.
    let mut sums = Vec::with_capacity(examples.len() * biases.len());
    let (mut activities, mut quick, mut full) = (Vec::new(), Vec::new(), Vec::new());
    for example in examples {
        let mut pooled = [0.0; FIRST];
        for ((rows, &(mut sum)), gain) in example.parts().zip(&biases).zip(&gains) {
            for &row in rows {
                add_scaled(&mut sum, &net.rows[usize::from(row) % ROWS], 1.0);
            }
            sum = rectified(sum);
            add_scaled(&mut pooled, &times(&sum, gain), 1.0);
            sums.push(sum);
        }
        let second = rectified(add_products(second_bias, &net.second, std::hint::black_box(&pooled)));
        let by_counts: f32 =
            counts.iter().zip(&example.families).map(|(table, rows)| table[usize::from(rows[0])]).sum();
        quick.push(by_counts);
        full.push(by_counts + dot(std::hint::black_box(&second), &net.output));
        activities.push(Activity { pooled, second });
    }
    let targets: Vec<f32> = examples.iter().map(|example| example.target).collect();
    let ((by_quick, _), (by_full, error)) = (loss.slopes(&quick, &targets), loss.slopes(&full, &targets));

    let mut to_second = [[0.0; FIRST]; SECOND];
    for (input, weights) in net.second.iter().enumerate() {
        for (output, &weight) in weights.iter().enumerate() {
            to_second[output][input] = weight;
        }
    }
    let (mut by_biases, mut by_second_bias) = (vec![[0.0; FIRST]; biases.len()], [0.0; SECOND]);
    let mut by_gains = by_biases.clone();
    let mut by_counts = vec![[0.0; TierCounts::KINDS]; counts.len()];
    for (index, (example, Activity { pooled, second })) in examples.iter().zip(&activities).enumerate() {
        for (table, rows) in by_counts.iter_mut().zip(&example.families) {
            table[usize::from(rows[0])] += by_quick[index];
        }
        add_scaled(&mut gradient.output, second, by_full[index]);
        let by_second = where_positive(second, &net.output, by_full[index]);
        add_scaled(&mut by_second_bias, &by_second, 1.0);
        add_outer(&mut gradient.second, pooled, &by_second);
        let by_pooled = add_products([0.0; FIRST], &to_second, std::hint::black_box(&by_second));
        for (part, (rows, sum)) in example.parts().zip(&sums[index * biases.len()..]).enumerate() {
            let by_sum = where_positive(sum, &times(&by_pooled, &gains[part]), 1.0);
            add_scaled(&mut by_biases[part], &by_sum, 1.0);
            add_scaled(&mut by_gains[part], &times(&by_pooled, sum), 1.0);
            for &row in rows {
                add_scaled(&mut gradient.rows[usize::from(row) % ROWS], &by_sum, 1.0);
            }
        }
    }
    add_outer(&mut gradient.second_bias, &contexts.board, &by_second_bias);
    add_outer(&mut gradient.board_bias, &contexts.board, &by_biases[0]);
    add_outer(&mut gradient.board_gain, &contexts.board, &by_gains[0]);
    for (family, (context, by_counts)) in contexts.families.iter().zip(&by_counts).enumerate() {
        add_outer(&mut gradient.family_bias, context, &by_biases[1 + family]);
        add_outer(&mut gradient.family_gain, context, &by_gains[1 + family]);
        if loss.fits_counts() {
            add_outer(&mut gradient.counts, context, by_counts);
        }
    }
    error
}

impl Example {
    /// The rows of the board, and then those of each family.
    #[inline(always)]
    fn parts(&self) -> impl Iterator<Item = &[u16]> {
        (0..=self.families.len())
            .map(|part| if part == 0 { &self.board[..] } else { &self.families[part - 1] })
    }
}

/// The slopes before a rectifier whose `outputs` these are.
#[inline(always)]
fn where_positive<const N: usize>(outputs: &[f32; N], slopes: &[f32; N], factor: f32) -> [f32; N] {
    let mut before = [0.0; N];
    for index in 0..N {
        before[index] = if outputs[index] > 0.0 { factor * slopes[index] } else { 0.0 };
    }
    std::hint::black_box(before)
}

#[inline(always)]
fn times<const N: usize>(a: &[f32; N], b: &[f32; N]) -> [f32; N] {
    let mut products = *a;
    for index in 0..N {
        products[index] *= b[index];
    }
    std::hint::black_box(products)
}

#[inline(always)]
fn add_outer<const IN: usize, const OUT: usize>(
    sums: &mut [[f32; OUT]; IN],
    inputs: &[f32; IN],
    slopes: &[f32; OUT],
) {
    for (row, &input) in sums.iter_mut().zip(inputs) {
        // Left alone, the compiler gathers a vector from across the rows, which is slow.
        add_scaled(std::hint::black_box(row), slopes, input);
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], numbers: &[f32; N], factor: f32) {
    let numbers = *numbers;
    for index in 0..N {
        sums[index] += factor * numbers[index];
    }
}
