//! What both kinds of self-play share.

use super::learner::Example;
use crate::game::Position;
use crate::solver::odds::Odds;
use crate::solver::packed::{Bits, Cpu, Engine, State};
use crate::solver::value::Evaluator;
use crate::solver::value::features::Features;

/// A dealt game in packed form.
pub(super) fn engine_for<B: Bits>(position: &Position) -> (Engine<B>, Odds) {
    let odds = Odds::new(position, &[]);
    (Engine::new(position, odds.families().to_vec(), Cpu::fastest()), odds)
}

impl<B: Bits> Evaluator<'_, B> {
    pub(super) fn example(&self, state: &State<B>, target: f32) -> Example {
        let mut features = Features::BLANK;
        self.extractor.engine.cpu.run(
            #[inline(always)]
            |_| self.extractor.extract(state, self.queue, &mut features),
        );
        Example { boards: vec![features.board], families: features.families().to_vec(), target }
    }
}
