//! Choosing a layer: the best children that differ.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::node::Node;
use crate::solver::packed::{Action, Bits, State};

/// A layer holds at least this many arrangements of high tiles, if its children do.
const FEWEST_ARRANGEMENTS: usize = 30;
/// A narrow beam may still hold this many states with one arrangement.
const SMALLEST_QUOTA: usize = 2;

/// A child's worth and its index in one integer. The best sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(i64);

impl Rank {
    const INDEX_BITS: u32 = 24;
    /// Values count to an eighth of a point, for point tables of small numbers.
    const GRAIN: i64 = 8;
    const LIMIT: i64 = (1 << (63 - Self::INDEX_BITS)) - 1;

    /// `base` is any score near `score`, the same for all that are compared.
    #[inline(always)]
    pub fn new(score: u64, value: f32, base: u64, index: usize) -> Rank {
        let behind = (base as i64 - score as i64) * Self::GRAIN - (value * Self::GRAIN as f32) as i64;
        Rank(behind.clamp(-Self::LIMIT, Self::LIMIT) << Self::INDEX_BITS | index as i64)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & ((1 << Self::INDEX_BITS) - 1)) as usize
    }

    /// Fills `ranks` with the best `count` of `states`, in no order.
    pub fn best<B: Bits>(
        ranks: &mut Vec<Rank>,
        states: &[State<B>],
        values: &[f32],
        base: u64,
        count: usize,
    ) {
        let rank = |(index, (state, &value)): (_, (&State<B>, _))| Rank::new(state.score, value, base, index);
        ranks.clear();
        ranks.extend(states.iter().zip(values).enumerate().map(rank));
        if ranks.len() > count {
            ranks.select_nth_unstable(count);
            ranks.truncate(count);
        }
    }
}

/// For keys that are hashes already.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |word, &byte| word << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash.rotate_left(32);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type ByHash<V> = HashMap<u64, V, BuildHasherDefault<Unchanged>>;

/// Chooses the layers of a pass, and remembers the moves that lead to them.
#[derive(Default)]
pub(super) struct Selector {
    diversity: bool,
    /// One more than the best score with which each board of this layer was reached.
    scores: ByHash<u64>,
    /// How many states of this layer have each arrangement of high tiles.
    high_tiles: ByHash<u32>,
    /// Every kept move, with the link of the one before it.
    pub trail: Vec<(u32, Action)>,
    /// Whether this pass has left any state out.
    pub narrowed: bool,
}

impl Selector {
    pub fn new(diversity: bool) -> Selector {
        Selector { diversity, ..Selector::default() }
    }

    pub fn start_pass(&mut self) {
        self.trail.clear();
        self.narrowed = false;
    }

    pub fn start_layer(&mut self, width: usize) {
        self.scores.clear();
        self.high_tiles.clear();
        self.scores.shrink_to(4 * width);
        self.high_tiles.shrink_to(4 * width);
    }

    /// The best `width` of `children` that are new to the layer and worth `floor`, best first. Their
    /// moves go into the trail.
    pub fn select<B: Bits>(&mut self, children: Vec<Vec<Node<B>>>, width: usize, floor: f64) -> Vec<Node<B>> {
        let mut all: Vec<&Node<B>> = children.iter().flatten().collect();
        let listed = all.len();
        if floor.is_finite() {
            all.retain(|node| node.total() >= floor);
        }
        self.narrowed |= all.len() < listed;
        let base = all.first().map_or(0, |node| node.state.score);
        let mut ranks: Vec<Rank> = all
            .iter()
            .enumerate()
            .map(|(index, node)| Rank::new(node.state.score, node.value, base, index))
            .collect();
        ranks.sort_unstable();

        let crowded = self.diversity && all.len() > width;
        let quota = (width / FEWEST_ARRANGEMENTS).max(SMALLEST_QUOTA) as u32;
        let (mut kept, mut passed_over) = (Vec::with_capacity(width.min(all.len())), Vec::new());
        for (place, rank) in ranks.iter().enumerate() {
            if kept.len() == width {
                self.narrowed |=
                    ranks[place..].iter().any(|rank| !self.scores.contains_key(&all[rank.index()].hash));
                break;
            }
            let node = all[rank.index()];
            let best = self.scores.entry(node.hash).or_insert(0);
            if *best > node.state.score {
                continue;
            }
            *best = node.state.score + 1;
            if crowded {
                let alike = self.high_tiles.entry(node.state.high_tiles_hash()).or_insert(0);
                *alike += 1;
                if *alike > quota {
                    passed_over.push(node);
                    continue;
                }
            }
            kept.push(*node);
        }
        let room = width - kept.len();
        self.narrowed |= passed_over.len() > room;
        if room > 0 && !passed_over.is_empty() {
            kept.extend(passed_over.into_iter().take(room));
            kept.sort_by(|a, b| b.total().total_cmp(&a.total()));
        }

        for node in &mut kept {
            self.trail.push((node.link, node.action));
            node.link = self.trail.len() as u32 - 1;
        }
        kept
    }
}
