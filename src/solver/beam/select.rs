//! Choosing a layer: the best children that differ.
//!
//! A wide layer is chosen in shards, side by side. A board's hash names its shard, so equal boards
//! meet, and each shard is a fair sample of the whole.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Mutex, PoisonError};

use super::node::Node;
use super::rank::Rank;
use super::trail::Trail;
use crate::solver::packed::Bits;
use crate::solver::workers::Workers;

/// A shard keeps at least this many states, so that chance hardly makes one better than another.
const SMALLEST_SHARD: usize = 256;
const MOST_SHARDS: usize = 64;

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
    shards: Vec<Mutex<Shard>>,
    pub trail: Trail,
    /// Whether this pass has left any state out.
    pub narrowed: bool,
}

/// What one shard has seen of the layer in hand.
#[derive(Default)]
struct Shard {
    /// One more than the best score with which each board was reached.
    scores: ByHash<u64>,
}

impl Selector {
    pub fn start_pass(&mut self) {
        self.trail.clear();
        self.narrowed = false;
        self.start_layer(1);
    }

    pub fn start_layer(&mut self, width: usize) {
        let count = 1 << (width / SMALLEST_SHARD).clamp(1, MOST_SHARDS).ilog2();
        self.shards.resize_with(count, Mutex::default);
        for shard in &mut self.shards {
            let Shard { scores } = shard.get_mut().unwrap_or_else(PoisonError::into_inner);
            scores.clear();
            scores.shrink_to(4 * width / count);
        }
    }

    /// Appends to `layer` about the best `width` of `children` that are new to it. Their moves go into
    /// the trail.
    pub fn select<B: Bits>(
        &mut self,
        workers: &Workers,
        children: Vec<Vec<Node<B>>>,
        width: usize,
        layer: &mut Vec<Node<B>>,
    ) {
        let count = self.shards.len();
        let groups: Vec<_> = children.chunks(children.len().div_ceil(count).max(1)).collect();
        let sorted_out = workers.map(groups.len(), |group| {
            let mut by_shard = vec![Vec::new(); count];
            for node in groups[group].iter().flatten() {
                by_shard[(node.hash >> 8) as usize % count].push(node);
            }
            by_shard
        });
        let chosen = workers.map(count, |number| {
            let all: Vec<&Node<B>> =
                sorted_out.iter().flat_map(|by_shard| &by_shard[number]).copied().collect();
            let mut shard = self.shards[number].lock().unwrap_or_else(PoisonError::into_inner);
            shard.select(&all, width.div_ceil(count))
        });
        drop(children);
        layer.reserve(chosen.iter().map(|(kept, _)| kept.len()).sum());
        for (kept, narrowed) in chosen {
            self.narrowed |= narrowed;
            layer.extend(
                kept.into_iter().map(|node| Node { link: self.trail.push(node.link, node.action), ..node }),
            );
        }
    }
}

impl Shard {
    /// The best `width` of `all` that are new, and whether any new one was left out.
    fn select<B: Bits>(&mut self, all: &[&Node<B>], width: usize) -> (Vec<Node<B>>, bool) {
        let base = all.first().map_or(0, |node| node.state.score);
        let rank = |(index, node): (usize, &&Node<B>)| Rank::new(node.state.score, node.value, base, index);
        let mut ranks: Vec<Rank> = all.iter().enumerate().map(rank).collect();
        ranks.sort_unstable();

        let mut kept = Vec::with_capacity(width.min(all.len()));
        let mut best_first = ranks.iter().map(|rank| all[rank.index()]);
        while kept.len() < width
            && let Some(node) = best_first.next()
        {
            let best = self.scores.entry(node.hash).or_insert(0);
            if *best <= node.state.score {
                *best = node.state.score + 1;
                kept.push(*node);
            }
        }
        (kept, best_first.any(|node| !self.scores.contains_key(&node.hash)))
    }
}
