//! A sequence of moves and where it leads.

use super::packed::{Action, Bits, Engine, Queue, State};
use crate::game::{MAX_PLAN_MOVES, Tier};

#[derive(Clone)]
pub(super) struct Playout<B: Bits> {
    pub actions: Vec<Action>,
    pub state: State<B>,
    /// The steps left.
    pub steps: u32,
    /// How many tiles it has drawn from the queue.
    pub dropped: usize,
}

/// Whether a plan of `moves` has room for a free drag and still for all its `steps` left.
pub(super) fn has_room(moves: usize, steps: u32) -> bool {
    moves + (steps as usize) < MAX_PLAN_MOVES
}

impl<B: Bits> Playout<B> {
    pub fn new(state: State<B>, steps: u32) -> Playout<B> {
        Playout { actions: Vec::new(), state, steps, dropped: 0 }
    }

    pub fn play(&mut self, engine: &Engine<B>, action: Action, queue: &Queue) {
        self.steps -= u32::from(!engine.is_free(&self.state, action));
        self.dropped += engine.play(&mut self.state, action, queue) as usize;
        self.actions.push(action);
    }

    /// Whether the steps, the moves or the room for them have run out, or nothing could score any more.
    pub fn is_over(&self, engine: &Engine<B>) -> bool {
        self.steps == 0
            || self.actions.len() >= MAX_PLAN_MOVES
            || engine.any_move(&self.state).is_none()
            || !engine.can_score(&self.state)
    }

    /// The free drag that a player would make without thinking: an orange at once, and anything
    /// before the last step, from the bottom up.
    pub fn obvious_drag(&self, engine: &Engine<B>) -> Option<Action> {
        obvious_drag(engine, &self.state, self.steps).filter(|_| has_room(self.actions.len(), self.steps))
    }

    /// Plays to the end without comparing moves, for when the time is up.
    pub fn finish_greedily(&mut self, engine: &Engine<B>, queue: &Queue) {
        while !self.is_over(engine) {
            let action = self.obvious_drag(engine).or_else(|| engine.highest_match(&self.state));
            let Some(action) = action.or_else(|| engine.any_move(&self.state)) else { return };
            self.play(engine, action, queue);
        }
    }
}

/// See [`Playout::obvious_drag`].
pub(super) fn obvious_drag<B: Bits>(engine: &Engine<B>, state: &State<B>, steps: u32) -> Option<Action> {
    let due = engine.tiers(state)[Tier::Orange.index()] | B::all_if(steps == 1);
    let due = due & engine.free_tiles(state);
    engine.rows.iter().find_map(|&row| (row & due).cells().next()).map(Action::drag)
}
