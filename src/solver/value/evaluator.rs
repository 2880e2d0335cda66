//! Valuing the boards of one game: by the rules, corrected by the nets, and weighted by family.

use std::sync::OnceLock;

use super::features::{FeatureExtractor, Features, HORIZON, TierCounts};
use super::material::{self, BonusPlay};
use super::model::Model;
use super::net::{Biases, Net};

use crate::game::MAX_FAMILIES;
use crate::solver::packed::{Bits, Code, Engine, Queue, State};

/// The points that 1 in a net's output stands for.
pub(super) const UNIT: f32 = 500.0;

/// How much a value knows. Each level adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ValueLevel {
    /// A weight per tier that fades over the last steps.
    Tiers,
    /// Each family's greens, blues and purples, and its share of the drops.
    Families,
    /// Where the tiles lie: pairs, chains, clutter and the coming drops.
    Layout,
}

/// Values the boards of one game.
pub(in crate::solver) struct Evaluator<'a, B> {
    pub(super) extractor: FeatureExtractor<'a, B>,
    model: &'a Model,
    /// The drops, if they are known.
    pub(super) queue: Option<&'a Queue>,
    value_level: ValueLevel,
    bonus_play: BonusPlay,
    /// The points that 1 in a net's output stands for in this game.
    pub(super) unit: f32,
    /// Each family's weight, by its number.
    weights: [f32; MAX_FAMILIES],
    /// The weight to expect of a drop.
    mean_weight: f32,
    /// For each place in a known queue, by how much the drops before it outweigh the mean.
    outweighing: Vec<f32>,
    /// By steps left, each worked out when first needed.
    by_steps: Vec<OnceLock<StepTables>>,
}

/// What is the same for all boards with one number of steps left.
struct StepTables {
    worth: [f32; 5],
    yields: [f32; 5],
    bonus_worth: [f32; 5],
    biases: Biases,
    /// For each family, the quick net's answer for every count of its tiers.
    by_counts: OnceLock<Vec<[f32; TierCounts::KINDS]>>,
}

impl<'a, B: Bits> Evaluator<'a, B> {
    /// `shares` are the families' shares of the drops.
    pub fn new(
        engine: &'a Engine<B>,
        model: &'a Model,
        shares: [f32; MAX_FAMILIES],
        queue: Option<&'a Queue>,
        value_level: ValueLevel,
    ) -> Self {
        let by_steps = (0..=HORIZON).map(|_| OnceLock::new()).collect();
        let unit = UNIT * material::scale(&engine.rules);
        let mut weights = [0.0; MAX_FAMILIES];
        for (weight, &family) in weights.iter_mut().zip(&engine.families) {
            *weight = engine.rules.weights.of(family).value() as f32;
        }
        let weighted_shares = weights.iter().zip(shares).map(|(weight, share)| weight * share);
        let mean_weight = if B::WEIGHTED { weighted_shares.sum() } else { 1.0 };
        let mut outweighing = Vec::new();
        if let Some(queue) = queue.filter(|_| B::WEIGHTED) {
            let beyond_mean =
                |code: Code| if code == Code::INERT { 0.0 } else { weights[code.family()] - mean_weight };
            outweighing.extend(
                queue.codes().scan(0.0, |sum, code| Some(std::mem::replace(sum, *sum + beyond_mean(code)))),
            );
        }
        let extractor = FeatureExtractor::new(engine, shares);
        Evaluator {
            extractor,
            model,
            queue,
            value_level,
            unit,
            weights,
            mean_weight,
            outweighing,
            bonus_play: BonusPlay::Eager,
            by_steps,
        }
    }

    pub fn set_bonus_play(&mut self, play: BonusPlay) {
        self.bonus_play = play;
        self.by_steps.fill_with(OnceLock::new);
    }

    fn net(&self) -> &'a Net {
        if self.queue.is_some() { &self.model.known } else { &self.model.hidden }
    }

    fn tables(&self, steps: u32) -> &StepTables {
        self.by_steps[steps.min(HORIZON) as usize].get_or_init(|| StepTables {
            worth: material::worth(&self.extractor.engine.rules, steps),
            yields: material::yields(&self.extractor.engine.rules, steps),
            bonus_worth: material::bonus_worth(&self.extractor.engine.rules, steps, self.bonus_play),
            biases: self.net().biases(&self.extractor.context(steps)),
            by_counts: OnceLock::new(),
        })
    }

    fn by_counts(&self, steps: u32) -> &[[f32; TierCounts::KINDS]] {
        if steps == 0 || self.value_level == ValueLevel::Tiers {
            return &[];
        }
        self.tables(steps).by_counts.get_or_init(|| {
            let FeatureExtractor { engine, shares, .. } = &self.extractor;
            let biases = self.model.quick.biases(&self.extractor.context(steps));
            let mut tables = vec![[0.0; TierCounts::KINDS]; engine.families.len()];
            engine.cpu.run(
                #[inline(always)]
                |_| {
                    for (table, &share) in tables.iter_mut().zip(shares) {
                        for counts in TierCounts::all() {
                            table[counts.index()] =
                                self.unit * self.model.quick.evaluate(&biases, &counts.inputs(share), &[]);
                        }
                    }
                },
            );
            tables
        })
    }

    /// Appends a rough value of each state, in a few nanoseconds each.
    pub fn quick_values(&self, states: &[State<B>], steps: u32, values: &mut Vec<f32>) {
        let (engine, tables, by_counts) = (self.extractor.engine, self.tables(steps), self.by_counts(steps));
        let first = values.len();
        values.resize(first + states.len(), 0.0);
        let values = &mut values[first..];
        engine.cpu.run_scalar(
            #[inline(always)]
            |_| {
                for (value, state) in values.iter_mut().zip(states) {
                    let tiers = engine.tiers(state);
                    *value = tables.material(&tiers);
                    // A fixed bound, so that the loop unrolls and each family's mask is two instructions.
                    for number in 0..MAX_FAMILIES {
                        let Some(table) = by_counts.get(number) else { break };
                        *value += table[TierCounts::of(state.family(number), &tiers).index()];
                    }
                    *value = self.weighted(*value, state, tables);
                }
            },
        );
    }

    /// Appends the best estimate of what each state is worth with `steps` left, if its next move
    /// costs one.
    pub fn values(&self, states: &[State<B>], steps: u32, values: &mut Vec<f32>) {
        if steps == 0 || self.value_level < ValueLevel::Layout {
            return self.quick_values(states, steps, values);
        }
        let (engine, tables, net) = (self.extractor.engine, self.tables(steps), self.net());
        engine.cpu.run(
            #[inline(always)]
            |_| {
                let mut features = Features::BLANK;
                for state in states {
                    self.extractor.extract(state, self.queue, &mut features);
                    let correction = net.evaluate(&tables.biases, &features.board, features.families());
                    let value = tables.material(&engine.tiers(state)) + self.unit * correction;
                    values.push(self.weighted(value, state, tables));
                }
            },
        );
    }

    /// The nets were fitted without weights, so their `value` takes the mean weight. What a family weighs
    /// beyond that applies to the points that its tiles should yield, and not to the room that they take.
    #[inline(always)]
    fn weighted(&self, value: f32, state: &State<B>, tables: &StepTables) -> f32 {
        if !B::WEIGHTED {
            return value;
        }
        let engine = self.extractor.engine;
        let (tiers, mut value) = (engine.tiers(state), self.mean_weight * value);
        for (number, &weight) in self.weights[..engine.families.len()].iter().enumerate() {
            for (&tier, yielded) in tiers.iter().zip(tables.yields) {
                value += (weight - self.mean_weight) * yielded * (tier & state.family(number)).count() as f32;
            }
        }
        // A heavy drop comes to every plan sooner or later, so having drawn it already is no gain.
        value -= tables.yields[0] * self.outweighing.get(state.next_drop as usize).unwrap_or(&0.0);
        for cell in (state.with_bonus() & engine.movable(state)).cells() {
            let (code, bonus) = (state.code(cell), state.bonus(B::bit(cell)));
            value += self.weights[code.family()] * tables.bonus_worth[code.tier_index()] * bonus as f32;
        }
        value
    }

    /// What the full net must say for `state` to be worth `value`.
    pub(super) fn correction(&self, state: &State<B>, steps: u32, value: f32) -> f32 {
        (value - self.tables(steps).material(&self.extractor.engine.tiers(state))) / self.unit
    }

    pub fn value(&self, state: &State<B>, steps: u32) -> f32 {
        let mut values = Vec::with_capacity(1);
        self.values(std::slice::from_ref(state), steps, &mut values);
        values[0]
    }

    /// The points that `state` should yet earn in all, if the drops stay hidden.
    pub fn projection(&self, state: &State<B>, steps: u32) -> f32 {
        if steps == 0 {
            return 0.0;
        }
        let mut features = Features::BLANK;
        self.extractor.extract(state, None, &mut features);
        let net = &self.model.projection;
        let rate =
            net.evaluate(&net.biases(&self.extractor.context(steps)), &features.board, features.families());
        self.extractor.engine.free_points(state) as f32
            + self.mean_weight * self.unit * steps as f32 * rate.min(MAX_LOG_RATE).exp()
    }
}

/// The projection net gives the logarithm of the units earned per step. No game fitted comes near this.
const MAX_LOG_RATE: f32 = 6.0;

impl StepTables {
    #[inline(always)]
    fn material<B: Bits>(&self, tiers: &[B; 5]) -> f32 {
        let mut sum = 0.0;
        for (tiles, worth) in tiers.iter().zip(self.worth) {
            sum += tiles.count() as f32 * worth;
        }
        sum
    }
}
