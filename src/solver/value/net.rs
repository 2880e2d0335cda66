//! A small neural network over a board's families, taken as a set.
//!
//! Every input is a choice among a few rows of one table, so the first layer only adds rows up, in
//! 16-bit integers. Each family's rows make one sum and the board's another. The sums are rectified and
//! added, so any number of families fits, in any order. The game's context shifts every layer's bias and
//! scales each sum, since what is worth tens on a crowded board is worth hundreds on a roomy one. That is
//! worked out once for all the boards that share the context.
//!
//! Only `+` and `×` are used, in a fixed order, so every processor gets the same answer.

use super::context::{CONTEXT, Context};
use super::features::{BOARD_INPUTS, FAMILY_INPUTS, Features, ROWS, TierCounts};

pub(super) const FIRST: usize = 64;
pub(super) const SECOND: usize = 16;
/// What 1 is in the first layer's integers.
const ONE: f32 = 512.0;

/// The weights as they are fitted and stored. The large tables are boxed, or a few nets would fill a stack.
#[derive(Clone)]
pub(super) struct Net {
    /// What a family's counts are worth by themselves. The layers only correct this.
    pub counts: Box<[[f32; TierCounts::KINDS]; CONTEXT]>,
    pub rows: Box<[[f32; FIRST]; ROWS]>,
    pub family_bias: Box<[[f32; FIRST]; CONTEXT]>,
    pub board_bias: Box<[[f32; FIRST]; CONTEXT]>,
    /// By how much more than 1 each rectified sum is multiplied.
    pub family_gain: Box<[[f32; FIRST]; CONTEXT]>,
    pub board_gain: Box<[[f32; FIRST]; CONTEXT]>,
    pub second: [[f32; SECOND]; FIRST],
    pub second_bias: [[f32; SECOND]; CONTEXT],
    pub output: [f32; SECOND],
}

impl Net {
    pub fn blank() -> Net {
        fn zeros<const N: usize, const M: usize>() -> Box<[[f32; N]; M]> {
            vec![[0.0; N]; M].try_into().expect("there are M")
        }
        Net {
            counts: zeros(),
            rows: zeros(),
            family_bias: zeros(),
            board_bias: zeros(),
            family_gain: zeros(),
            board_gain: zeros(),
            second: [[0.0; SECOND]; FIRST],
            second_bias: [[0.0; SECOND]; CONTEXT],
            output: [0.0; SECOND],
        }
    }

    /// All the weights, in the order in which they are stored.
    pub fn numbers_mut(&mut self) -> [&mut [f32]; 9] {
        [
            self.counts.as_flattened_mut(),
            self.rows.as_flattened_mut(),
            self.family_gain.as_flattened_mut(),
            self.board_gain.as_flattened_mut(),
            self.family_bias.as_flattened_mut(),
            self.board_bias.as_flattened_mut(),
            self.second.as_flattened_mut(),
            self.second_bias.as_flattened_mut(),
            &mut self.output,
        ]
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Row([i16; FIRST]);

impl Row {
    fn of(numbers: &[f32; FIRST]) -> Row {
        Row(numbers.map(|number| (number * ONE + 0.5f32.copysign(number)) as i16))
    }
}

/// A net as a search runs it.
#[derive(Clone)]
pub(super) struct Runner {
    pub net: Net,
    rows: Box<[Row; ROWS]>,
    /// The second layer's weights, for inputs in the first layer's integers.
    second: [[f32; SECOND]; FIRST],
}

/// What one context does to a net.
pub(super) struct Biases {
    families: Vec<Part>,
    board: Part,
    second: [f32; SECOND],
}

/// What a context does to the sum of the board, or of one family.
struct Part {
    bias: Row,
    gain: [f32; FIRST],
}

impl Part {
    #[inline(always)]
    fn new(bias: &[[f32; FIRST]; CONTEXT], gain: &[[f32; FIRST]; CONTEXT], context: &Context) -> Part {
        Part {
            bias: Row::of(&add_products([0.0; FIRST], bias, context)),
            gain: add_products([1.0; FIRST], gain, context),
        }
    }
}

impl Runner {
    pub fn new(net: Net) -> Runner {
        let rows = net.rows.iter().map(Row::of).collect::<Vec<_>>().try_into().ok().expect("as many rows");
        Runner { rows, second: net.second.map(|row| row.map(|weight| weight / ONE)), net }
    }

    #[inline(always)]
    pub fn biases(&self, board: &Context, families: &[Context]) -> Biases {
        let mut parts = Vec::with_capacity(families.len());
        for family in families {
            parts.push(Part::new(&self.net.family_bias, &self.net.family_gain, family));
        }
        Biases {
            families: parts,
            board: Part::new(&self.net.board_bias, &self.net.board_gain, board),
            second: add_products([0.0; SECOND], &self.net.second_bias, board),
        }
    }

    /// The layers' answer for the board in one `lane` of `features`.
    #[inline(always)]
    pub fn evaluate(&self, biases: &Biases, features: &Features, lane: usize) -> f32 {
        let mut inputs = [0.0; FIRST];
        self.add_part::<BOARD_INPUTS>(&mut inputs, &biases.board, |input| features.board[input][lane]);
        for (part, rows) in biases.families.iter().zip(&features.families) {
            self.add_part::<FAMILY_INPUTS>(&mut inputs, part, |input| rows[input][lane]);
        }
        // Unless it is kept from seeing these arrays' neighbours, the compiler uses few lanes of a vector.
        let inputs = std::hint::black_box(&inputs);
        let second = rectified(add_products(biases.second, &self.second, inputs));
        dot(std::hint::black_box(&second), &self.net.output)
    }

    #[inline(always)]
    fn add_part<const INPUTS: usize>(
        &self,
        pooled: &mut [f32; FIRST],
        part: &Part,
        row: impl Fn(usize) -> u16,
    ) {
        let Row(mut sum) = part.bias;
        for input in 0..INPUTS {
            let Row(row) = &self.rows[usize::from(row(input)) % ROWS];
            for index in 0..FIRST {
                sum[index] = sum[index].wrapping_add(row[index]);
            }
        }
        for index in 0..FIRST {
            pooled[index] += f32::from(sum[index].max(0)) * part.gain[index];
        }
    }
}

#[inline(always)]
pub(super) fn rectified<const N: usize>(mut numbers: [f32; N]) -> [f32; N] {
    for number in &mut numbers {
        *number = if *number > 0.0 { *number } else { 0.0 };
    }
    numbers
}

/// Two running sums, since one would wait on its own additions.
#[inline(always)]
pub(super) fn add_products<const IN: usize, const OUT: usize>(
    mut even: [f32; OUT],
    weights: &[[f32; OUT]; IN],
    inputs: &[f32; IN],
) -> [f32; OUT] {
    let mut odd = [0.0; OUT];
    for pair in 0..IN / 2 {
        for out in 0..OUT {
            even[out] += weights[2 * pair][out] * inputs[2 * pair];
        }
        for out in 0..OUT {
            odd[out] += weights[2 * pair + 1][out] * inputs[2 * pair + 1];
        }
    }
    for out in 0..OUT {
        even[out] += odd[out];
    }
    even
}

/// `N` is a multiple of eight.
#[inline(always)]
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for index in 0..N {
        lanes[index % 8] += a[index] * b[index];
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}
