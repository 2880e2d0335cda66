//! Sharing the cells of one screen among the cores.

use rayon::prelude::*;

/// What `work` makes of each item, in order.
///
/// In a batch, every core has a screenshot of its own already. A thread that waited here would
/// start on yet another, and hold both in memory.
pub fn each<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < 2 || rayon::current_thread_index().is_some() || rayon::current_num_threads() == 1 {
        items.iter().map(work).collect()
    } else {
        items.par_iter().map(work).collect()
    }
}
