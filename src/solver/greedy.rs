//! The baseline: the swap that scores most with nothing dropping in, as ZhaoHeTool chooses. To be
//! fair to it, it also drags oranges at once and purples before the last step.

use super::packed::{Action, Bits, Code, Queue};
use super::playout::Playout;
use super::task::{SearchResult, Task};

pub(super) fn plan<B: Bits>(task: &Task<B>) -> SearchResult {
    /// Enough that a game seldom comes round to the start of its sampled queue.
    const DROPS_PER_STEP: usize = 20;
    let Task { engine, position, clock, .. } = task;
    let length = position.drops().listed().count() + DROPS_PER_STEP * position.steps() as usize;
    let queue = task.odds.sampler(engine, position.drops(), length, task.options.seed).sample(0);

    // The whole game is played for its score, but moves are advised only as far as the drops are known.
    let (mut playout, mut first_gains) = (task.start(), Vec::new());
    while !playout.is_over(engine) && (playout.actions.is_empty() || !clock.must_stop()) {
        let drag = playout.obvious_drag(engine);
        let gains = if drag.is_some() { Vec::new() } else { gains(task, &playout) };
        let best = gains.iter().rev().max_by_key(|&&(_, gain)| gain).map(|&(swap, _)| swap);
        let Some(action) = drag.or(best).or_else(|| engine.any_move(&playout.state)) else { break };
        if playout.actions.is_empty() {
            first_gains = gains;
        }
        playout.play(engine, action, &queue);
    }
    playout.finish_greedily(engine, &queue);

    let gain = playout.state.score;
    let most = first_gains.iter().map(|&(_, gain)| gain).max().unwrap_or(0);
    let first_moves =
        first_gains.iter().map(|&(swap, now)| (swap, gain.saturating_sub(most - now))).collect();
    SearchResult { actions: task.while_known(&playout.actions).actions, gain, first_moves }
}

/// What each matching swap scores with nothing dropping in.
fn gains<B: Bits>(task: &Task<B>, playout: &Playout<B>) -> Vec<(Action, u64)> {
    let (mut swaps, mut results) = (Vec::new(), Vec::new());
    let mut state = playout.state;
    (state.score, state.next_drop) = (0, 0);
    task.engine.matching_swaps(&state, &mut swaps);
    task.engine.play_each(&state, &swaps, &Queue::repeating(&[Code::INERT]), &mut results);
    task.clock.count(swaps.len());
    swaps.into_iter().zip(results).map(|(swap, result)| (swap, result.score)).collect()
}
