//! What a board is worth: the points that it should yet earn, up to a constant for each number of
//! steps left. So values compare only among boards with the same steps left.

mod features;
pub(super) mod fit;
mod material;
mod model;
mod net;

use std::sync::OnceLock;

use features::{Features, HORIZON, Stock, Surveyor};
pub(crate) use model::Model;
use net::{Biases, Net};

use super::packed::{Bits, Engine, Queue, State};
use crate::game::MAX_FAMILIES;

/// The points that 1 in a net's output stands for.
const UNIT: f32 = 500.0;

/// How much a value knows. Each level adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Insight {
    /// A weight per tier that fades over the last steps.
    Tiers,
    /// Each family's greens, blues and purples, and its share of the drops.
    Families,
    /// Where the tiles lie: pairs, chains, clutter and the coming drops.
    Layout,
}

/// Values the boards of one game.
pub(super) struct Judge<'a, B> {
    surveyor: Surveyor<'a, B>,
    model: &'a Model,
    /// The drops, if they are known.
    queue: Option<&'a Queue>,
    insight: Insight,
    unit: f32,
    /// By steps left, each worked out when first needed.
    stages: Vec<OnceLock<Stage>>,
}

struct Stage {
    worth: [f32; 5],
    biases: Biases,
    /// For each family, the quick net's answer for every stock.
    stocks: OnceLock<Vec<[f32; Stock::KINDS]>>,
}

impl<'a, B: Bits> Judge<'a, B> {
    /// `shares` are the families' shares of the drops.
    pub fn new(
        engine: &'a Engine<B>,
        model: &'a Model,
        shares: [f32; MAX_FAMILIES],
        queue: Option<&'a Queue>,
        insight: Insight,
    ) -> Self {
        let stages = (0..=HORIZON).map(|_| OnceLock::new()).collect();
        let unit = UNIT * material::scale(&engine.rules);
        Judge { surveyor: Surveyor::new(engine, shares), model, queue, insight, unit, stages }
    }

    fn net(&self) -> &'a Net {
        if self.queue.is_some() { &self.model.known } else { &self.model.hidden }
    }

    fn stage(&self, steps: u32) -> &Stage {
        self.stages[steps.min(HORIZON) as usize].get_or_init(|| Stage {
            worth: material::worth(&self.surveyor.engine.rules, steps),
            biases: self.net().biases(&self.surveyor.context(steps)),
            stocks: OnceLock::new(),
        })
    }

    fn stocks(&self, steps: u32) -> &[[f32; Stock::KINDS]] {
        if steps == 0 || self.insight == Insight::Tiers {
            return &[];
        }
        self.stage(steps).stocks.get_or_init(|| {
            let Surveyor { engine, shares, .. } = &self.surveyor;
            let biases = self.model.quick.biases(&self.surveyor.context(steps));
            let mut tables = vec![[0.0; Stock::KINDS]; engine.families.len()];
            engine.cpu.run(
                #[inline(always)]
                |_| {
                    for (table, &share) in tables.iter_mut().zip(shares) {
                        for stock in Stock::all() {
                            table[stock.index()] =
                                self.unit * self.model.quick.evaluate(&biases, &stock.inputs(share), &[]);
                        }
                    }
                },
            );
            tables
        })
    }

    /// Appends a rough value of each state, in a few nanoseconds each.
    pub fn glance(&self, states: &[State<B>], steps: u32, values: &mut Vec<f32>) {
        let (engine, stage, stocks) = (self.surveyor.engine, self.stage(steps), self.stocks(steps));
        let first = values.len();
        values.resize(first + states.len(), 0.0);
        let values = &mut values[first..];
        engine.cpu.run_scalar(
            #[inline(always)]
            |_| {
                for (value, state) in values.iter_mut().zip(states) {
                    let tiers = engine.tiers(state);
                    *value = stage.material(&tiers);
                    // A fixed bound, so that the loop unrolls and each family's mask is two instructions.
                    for number in 0..MAX_FAMILIES {
                        let Some(table) = stocks.get(number) else { break };
                        *value += table[Stock::of(state.family(number), &tiers).index()];
                    }
                }
            },
        );
    }

    /// Appends the best estimate of what each state is worth with `steps` left, if its next move
    /// costs one.
    pub fn values(&self, states: &[State<B>], steps: u32, values: &mut Vec<f32>) {
        if steps == 0 || self.insight < Insight::Layout {
            return self.glance(states, steps, values);
        }
        let (engine, stage, net) = (self.surveyor.engine, self.stage(steps), self.net());
        engine.cpu.run(
            #[inline(always)]
            |_| {
                let mut features = Features::BLANK;
                for state in states {
                    self.surveyor.survey(state, self.queue, &mut features);
                    let correction = net.evaluate(&stage.biases, &features.board, features.families());
                    values.push(stage.material(&engine.tiers(state)) + self.unit * correction);
                }
            },
        );
    }

    pub fn value(&self, state: &State<B>, steps: u32) -> f32 {
        let mut values = Vec::with_capacity(1);
        self.values(std::slice::from_ref(state), steps, &mut values);
        values[0]
    }

    /// The points that `state` should yet earn in all, if the drops stay hidden.
    pub fn outlook(&self, state: &State<B>, steps: u32) -> f32 {
        if steps == 0 {
            return 0.0;
        }
        let mut features = Features::BLANK;
        self.surveyor.survey(state, None, &mut features);
        let net = &self.model.outlook;
        let rate =
            net.evaluate(&net.biases(&self.surveyor.context(steps)), &features.board, features.families());
        self.surveyor.engine.cash(state) as f32 + self.unit * steps as f32 * rate.min(MAX_LOG_RATE).exp()
    }
}

/// The outlook net gives the logarithm of the units earned per step. No game fitted comes near this.
const MAX_LOG_RATE: f32 = 6.0;

impl Stage {
    #[inline(always)]
    fn material<B: Bits>(&self, tiers: &[B; 5]) -> f32 {
        let mut sum = 0.0;
        for (tiles, worth) in tiers.iter().zip(self.worth) {
            sum += tiles.count() as f32 * worth;
        }
        sum
    }
}
