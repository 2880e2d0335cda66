//! A small neural network over a board's families, taken as a set.
//!
//! Each family's inputs pass through the same first layer and the board's through another. The
//! results are added up, so any number of families fits, in any order. The game's context shifts
//! every layer's bias, which is worked out once for all the boards that share it.
//!
//! Only `+` and `×` are used, in a fixed order, so every processor gets the same answer.

pub(super) const INPUTS: usize = 32;
pub(super) const CONTEXT: usize = 16;
pub(super) const FIRST: usize = 32;
pub(super) const SECOND: usize = 16;

pub(super) type Inputs = [f32; INPUTS];
/// Starts with a constant 1, which carries the plain biases.
pub(super) type Context = [f32; CONTEXT];

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Layer<const IN: usize, const OUT: usize> {
    pub weights: [[f32; OUT]; IN],
    pub by_context: [[f32; OUT]; CONTEXT],
}

impl<const IN: usize, const OUT: usize> Layer<IN, OUT> {
    const ZERO: Self = Layer { weights: [[0.0; OUT]; IN], by_context: [[0.0; OUT]; CONTEXT] };

    fn bias(&self, context: &Context) -> [f32; OUT] {
        add_products([0.0; OUT], &self.by_context, context)
    }

    #[inline(always)]
    pub fn apply(&self, bias: &[f32; OUT], inputs: &[f32; IN]) -> [f32; OUT] {
        let mut outputs = add_products(*bias, &self.weights, inputs);
        for output in &mut outputs {
            *output = if *output > 0.0 { *output } else { 0.0 };
        }
        outputs
    }

    fn numbers_mut(&mut self) -> [&mut [f32]; 2] {
        [self.weights.as_flattened_mut(), self.by_context.as_flattened_mut()]
    }
}

/// Two running sums, since one would wait on its own additions.
#[inline(always)]
fn add_products<const IN: usize, const OUT: usize>(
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

#[derive(Clone)]
pub(super) struct Net {
    pub family: Layer<INPUTS, FIRST>,
    pub board: Layer<INPUTS, FIRST>,
    pub second: Layer<FIRST, SECOND>,
    pub output: [f32; SECOND],
}

/// A net's biases in one context.
pub(super) struct Biases {
    pub family: [f32; FIRST],
    pub board: [f32; FIRST],
    pub second: [f32; SECOND],
}

impl Net {
    pub const ZERO: Net =
        Net { family: Layer::ZERO, board: Layer::ZERO, second: Layer::ZERO, output: [0.0; SECOND] };

    /// All the weights, in the order in which they are stored.
    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let layers = [self.family.numbers_mut(), self.board.numbers_mut(), self.second.numbers_mut()];
        layers.into_iter().flatten().chain([&mut self.output[..]])
    }

    pub fn biases(&self, context: &Context) -> Biases {
        Biases {
            family: self.family.bias(context),
            board: self.board.bias(context),
            second: self.second.bias(context),
        }
    }

    #[inline(always)]
    pub fn evaluate(&self, biases: &Biases, board: &Inputs, families: &[Inputs]) -> f32 {
        let mut pooled = self.board.apply(&biases.board, board);
        for family in families {
            let part = self.family.apply(&biases.family, family);
            for index in 0..FIRST {
                pooled[index] += part[index];
            }
        }
        // Unless it is kept from seeing the sum that follows, the compiler uses two lanes of eight here.
        let second = std::hint::black_box(self.second.apply(&biases.second, &pooled));
        dot(&second, &self.output)
    }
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
