//! Valuing the boards of one game: by the rules, corrected by the nets, and weighted by family.

use std::sync::OnceLock;

use super::context::{self, Contexts, HORIZON};
use super::features::{self, FeatureExtractor, Features, LANES, TierCounts};
use super::material::{self, BonusPlay};
use super::model::Model;
use super::net::{Biases, Runner, add_products};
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
    pub(super) engine: &'a Engine<B>,
    extractor: FeatureExtractor<B>,
    /// Each family's share of the drops.
    shares: [f32; MAX_FAMILIES],
    /// The drops that a step should draw.
    tempo: f32,
    model: &'a Model,
    /// The drops, if they are known.
    queue: Option<&'a Queue>,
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
    /// For each family, what every count of its tiers is worth.
    by_counts: Vec<[f32; TierCounts::KINDS]>,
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
        Evaluator {
            engine,
            extractor: FeatureExtractor::new(engine),
            shares,
            tempo: context::usual_tempo(engine, &shares, queue.is_some()),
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

    /// A search's beam is wider than those of fitting, so it draws more drops and needs more room for them.
    pub fn for_wide_beam(self) -> Self {
        /// Worth 1% on roomy and on crowded boards alike; 1.45 scores the same.
        const MORE_DROPS: f32 = 1.3;
        Evaluator { tempo: MORE_DROPS * self.tempo, ..self }
    }

    pub fn set_bonus_play(&mut self, play: BonusPlay) {
        self.bonus_play = play;
        self.by_steps.fill_with(OnceLock::new);
    }

    fn net(&self) -> &'a Runner {
        if self.queue.is_some() { &self.model.known } else { &self.model.hidden }
    }

    pub(super) fn contexts(&self, steps: u32) -> Contexts {
        context::contexts(self.engine, &self.shares, self.tempo, steps)
    }

    fn tables(&self, steps: u32) -> &StepTables {
        self.by_steps[steps.min(HORIZON) as usize].get_or_init(|| {
            let (rules, contexts, mut by_counts) = (&self.engine.rules, self.contexts(steps), Vec::new());
            let biases = self.engine.cpu.run(
                #[inline(always)]
                |_| {
                    if steps > 0 && self.value_level > ValueLevel::Tiers {
                        for context in &contexts.families {
                            let counts = &self.net().net.counts;
                            by_counts.push(add_products([0.0; TierCounts::KINDS], counts, context));
                        }
                    }
                    self.net().biases(&contexts.board, &contexts.families)
                },
            );
            by_counts.as_flattened_mut().iter_mut().for_each(|worth| *worth *= self.unit);
            StepTables {
                worth: material::worth(rules, steps),
                yields: material::yields(rules, steps),
                bonus_worth: material::bonus_worth(rules, steps, self.bonus_play),
                biases,
                by_counts,
            }
        })
    }

    pub(super) fn extract(&self, states: &[State<B>], features: &mut Features) {
        self.engine.cpu.run(
            #[inline(always)]
            |_| self.extractor.extract(states, self.queue, features),
        );
    }

    /// Appends a rough value of each state, in a few nanoseconds each.
    pub fn quick_values(&self, states: &[State<B>], steps: u32, values: &mut Vec<f32>) {
        let (engine, tables) = (self.engine, self.tables(steps));
        let (mut tiers, mut families) = ([[0; LANES]; 5], [[0; LANES]; MAX_FAMILIES]);
        let families = &mut families[..tables.by_counts.len()];
        engine.cpu.run(
            #[inline(always)]
            |_| {
                for states in states.chunks(LANES) {
                    features::count(states, engine.slots, &mut tiers, families);
                    let mut sums = [0.0; LANES];
                    for (counts, worth) in tiers.iter().zip(tables.worth) {
                        for (sum, &count) in sums.iter_mut().zip(counts) {
                            *sum += count as i32 as f32 * worth;
                        }
                    }
                    for (indices, table) in families.iter().zip(&tables.by_counts) {
                        for (sum, &index) in sums.iter_mut().zip(indices) {
                            *sum += table[(index as usize).min(TierCounts::KINDS - 1)];
                        }
                    }
                    values.extend(
                        states.iter().zip(sums).map(|(state, sum)| self.weighted(sum, state, tables)),
                    );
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
        let (engine, tables, net, mut features) =
            (self.engine, self.tables(steps), self.net(), Features::BLANK);
        for states in states.chunks(LANES) {
            self.extract(states, &mut features);
            engine.cpu.run(
                #[inline(always)]
                |_| {
                    for (lane, state) in states.iter().enumerate().take(LANES) {
                        let mut value = tables.material(&engine.tiers(state));
                        for (table, inputs) in tables.by_counts.iter().zip(&features.families) {
                            value += table[usize::from(inputs[0][lane])];
                        }
                        value += self.unit * net.evaluate(&tables.biases, &features, lane);
                        values.push(self.weighted(value, state, tables));
                    }
                },
            );
        }
    }

    /// The nets were fitted without weights, so their `value` takes the mean weight. What a family weighs
    /// beyond that applies to the points that its tiles should yield, and not to the room that they take.
    #[inline(always)]
    fn weighted(&self, value: f32, state: &State<B>, tables: &StepTables) -> f32 {
        if !B::WEIGHTED {
            return value;
        }
        let engine = self.engine;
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
        (value - self.tables(steps).material(&self.engine.tiers(state))) / self.unit
    }

    pub fn value(&self, state: &State<B>, steps: u32) -> f32 {
        let mut values = Vec::with_capacity(1);
        self.values(std::slice::from_ref(state), steps, &mut values);
        values[0]
    }

    /// The points that `state` should yet earn in all, if the drops stay hidden.
    pub fn projection(&self, state: &State<B>, steps: u32) -> f32 {
        let (net, contexts, mut features) = (&self.model.projection, self.contexts(steps), Features::BLANK);
        self.extract(std::slice::from_ref(state), &mut features);
        let rate = net.evaluate(&net.biases(&contexts.board, &contexts.families), &features, 0);
        let looking_ahead = 1.0 + LOOK_AHEAD_GAIN * steps.saturating_sub(1) as f32 / (steps as f32 + 4.0);
        let merging = self.merging_scale(state, steps) * rate.min(MAX_LOG_RATE).exp();
        self.by_drags(state, steps) + looking_ahead * merging
    }

    /// What the projection net's answer must be the logarithm of, for `state` to earn `points`.
    pub(super) fn merging_rate(&self, state: &State<B>, steps: u32, points: f32) -> f32 {
        (points - self.by_drags(state, steps)).max(0.0) / self.merging_scale(state, steps).max(1.0)
    }

    /// What dragging alone would earn: the free tiles, and then the best one at each step.
    fn by_drags(&self, state: &State<B>, steps: u32) -> f32 {
        let engine = self.engine;
        if steps == 0 || !engine.rules.drag || !engine.movable(state).any() {
            return 0.0;
        }
        let paid =
            engine.tiers(state).into_iter().rev().flat_map(|tier| (tier & !engine.free_tiles(state)).cells());
        let drops = std::iter::repeat(self.mean_weight * engine.rules.points[0] as f32);
        let points = paid.map(|cell| engine.points_on(state, cell) as f32).chain(drops);
        engine.free_points(state) as f32 + points.take(steps as usize).sum::<f32>()
    }

    /// The projection net tells what merging adds to that, in multiples of this. It grows with the steps
    /// and with the lines of three tiles, so a board that has no such line gets nothing.
    fn merging_scale(&self, state: &State<B>, steps: u32) -> f32 {
        let (tiles, slots) = (self.engine.movable(state).count(), self.engine.slots.count());
        // Stones that fall and `??` may come to lie anywhere.
        let all_tiles: f32 = (0..3)
            .map(|taken| tiles.saturating_sub(taken) as f32 / slots.saturating_sub(taken).max(1) as f32)
            .product();
        let lines = all_tiles * context::lines(self.engine) as f32;
        self.mean_weight * self.unit * steps as f32 * lines / USUAL_LINES
    }
}

/// The projection net is fitted on games that look at no replies. In a long game, looking adds this share
/// to what merging earns (`bench paired --hidden --time-ms 50`), and in the last steps less.
const LOOK_AHEAD_GAIN: f32 = 0.22;
/// A 6×6 board has this many lines of three.
const USUAL_LINES: f32 = 80.0;
/// The projection net gives a logarithm. No game fitted comes near this one.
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
