//! What both kinds of self-play share.

use super::learner::{Example, Lesson};
use crate::game::Position;
use crate::solver::odds::Odds;
use crate::solver::packed::{Bits, Cpu, Engine, State};
use crate::solver::value::Evaluator;
use crate::solver::value::features::{Features, LANES};

/// A dealt game in packed form.
pub(super) fn engine_for<B: Bits>(position: &Position) -> (Engine<B>, Odds) {
    let odds = Odds::new(position, &[]);
    (Engine::new(position, odds.families().to_vec(), Cpu::fastest()), odds)
}

impl<B: Bits> Evaluator<'_, B> {
    /// What the net should answer for each of `states`.
    pub(super) fn lesson(&self, states: &[State<B>], steps: u32, targets: &[f32]) -> Lesson {
        let (mut features, mut examples) = (Features::BLANK, Vec::new());
        for (states, targets) in states.chunks(LANES).zip(targets.chunks(LANES)) {
            self.extract(states, &mut features);
            let in_play = &features.families[..self.engine.families.len()];
            examples.extend(targets.iter().enumerate().map(|(lane, &target)| Example {
                board: features.board.map(|input| input[lane]),
                families: in_play.iter().map(|inputs| inputs.map(|input| input[lane])).collect(),
                target,
            }));
        }
        Lesson { contexts: self.contexts(steps), examples }
    }
}
