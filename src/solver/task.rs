//! One search's position in packed form, with all that the strategies share.

use super::advice::{ALTERNATIVES, Advice, Alternative};
use super::clock::Clock;
use super::odds::Odds;
use super::options::{Aids, Options, Strategy};
use super::packed::{Action, Bits, Cpu, Engine, Queue, State};
use super::playout::Playout;
use super::techniques::Techniques;
use super::value::Evaluator;
use super::workers::Workers;
use crate::game::Position;

/// A game of the beam's draws about six drops a step, so one that knows this many seldom runs out.
const DROPS_PER_STEP: usize = 8;

/// How many drops are known before the first that is not.
pub(super) fn known_drops(position: &Position) -> usize {
    let listed = || position.drops().listed().take_while(Option::is_some).count();
    if position.drops_are_known() { usize::MAX } else { listed() }
}

/// Whether enough drops are known to plan the whole game on them.
pub(super) fn drops_suffice(position: &Position) -> bool {
    known_drops(position) >= DROPS_PER_STEP * position.steps() as usize
}

pub(super) struct Task<'a, B: Bits> {
    pub position: &'a Position,
    pub options: &'a Options,
    pub aids: &'a Aids<'a>,
    pub techniques: &'a Techniques<'a>,
    pub clock: Clock<'a>,
    pub workers: Workers,
    pub odds: Odds,
    pub engine: Engine<B>,
    /// The drops, with `??` for those not known.
    pub queue: Queue,
    pub root: State<B>,
}

/// What a search found, in points gained from the root.
pub(super) struct SearchResult {
    pub actions: Vec<Action>,
    pub gain: u64,
    /// First moves with their estimated gains, in any order. The chosen one may be among them.
    pub first_moves: Vec<(Action, u64)>,
}

impl<'a, B: Bits> Task<'a, B> {
    pub fn new(
        position: &'a Position,
        options: &'a Options,
        aids: &'a Aids,
        techniques: &'a Techniques,
    ) -> Self {
        let clock = Clock::start(position, options, aids);
        let odds = Odds::new(position, aids.odds);

        let engine = Engine::new(position, odds.families().to_vec(), Cpu::chosen(techniques.portable));
        let (queue, root) = (engine.queue(position.drops()), engine.pack(position.board()));
        let workers =
            Workers::new(if options.strategy == Strategy::Beam { options.thread_count() } else { 1 });
        Task { position, options, aids, techniques, clock, workers, odds, engine, queue, root }
    }

    /// `result` in the plain engine's terms.
    pub fn advice(&self, result: SearchResult) -> Advice {
        let SearchResult { mut actions, gain, mut first_moves } = result;
        if self.position.drops_are_known() {
            actions = self.without_idle_moves(actions);
        }
        first_moves.retain(|(first, _)| actions.first().is_some_and(|chosen| first != chosen));
        first_moves.sort_by_key(|&(first, gain)| (std::cmp::Reverse(gain), first));
        let alternative = |&(first, its_gain): &(_, u64)| Alternative {
            first: self.engine.to_move(first),
            score: self.position.score() + its_gain.min(gain),
        };
        Advice {
            moves: actions.iter().map(|&action| self.engine.to_move(action)).collect(),
            score: self.position.score() + gain,
            exact: self.is_certain(&actions),
            alternatives: first_moves.iter().take(ALTERNATIVES).map(alternative).collect(),
            goal: None,
            simulated: self.clock.simulated(),
            elapsed: self.clock.elapsed(),
        }
    }

    /// A plan less each move that scores nothing, and that the rest scores the same without.
    fn without_idle_moves(&self, mut actions: Vec<Action>) -> Vec<Action> {
        let play = |mut playout: Playout<B>, actions: &[Action]| {
            for &action in actions {
                let action = self.engine.to_action(&playout.state, self.engine.to_move(action));
                playout.play(&self.engine, action.filter(|_| playout.steps > 0)?, &self.queue);
            }
            Some(playout)
        };
        let (mut playout, mut idle) = (Playout::new(self.root, self.position.steps()), Vec::new());
        for (index, &action) in actions.iter().enumerate() {
            let (state, steps) = (playout.state, playout.steps);
            playout.play(&self.engine, action, &self.queue);
            if playout.state.score == state.score {
                idle.push((index, Playout::new(state, steps)));
            }
        }
        // From the end, so that what comes before each stays as it was.
        for (index, before) in idle.into_iter().rev() {
            if play(before, &actions[index + 1..]).is_some_and(|end| end.state.score == playout.state.score) {
                actions.remove(index);
            }
        }
        actions
    }

    pub fn start(&self) -> Playout<B> {
        Playout::new(self.root, self.position.steps())
    }

    /// As much of the caller's earlier plan as is legal.
    pub fn earlier_plan(&self) -> Playout<B> {
        let mut playout = self.start();
        for &played in self.aids.start_from {
            match self.engine.to_action(&playout.state, played) {
                Some(action) if !playout.is_over(&self.engine) => {
                    playout.play(&self.engine, action, &self.queue)
                }
                _ => break,
            }
        }
        playout
    }

    /// `actions` up to and including the first that draws an unknown drop.
    pub fn while_known(&self, actions: &[Action]) -> Playout<B> {
        let (mut playout, known) = (self.start(), known_drops(self.position));
        for &action in actions {
            if playout.dropped > known {
                break;
            }
            playout.play(&self.engine, action, &self.queue);
        }
        playout
    }

    /// Whether `actions` are a whole plan that meets nothing unknown. On known drops it may leave steps unused.
    fn is_certain(&self, actions: &[Action]) -> bool {
        let playout = self.while_known(actions);
        self.position.board().unknown().is_empty()
            && playout.dropped <= known_drops(self.position)
            && (self.position.drops_are_known() || playout.is_over(&self.engine))
    }

    /// Values this game's boards, knowing the drops in `queue` or none.
    pub fn evaluator<'t>(&'t self, queue: Option<&'t Queue>) -> Evaluator<'t, B> {
        let Techniques { model, value_level, .. } = *self.techniques;
        Evaluator::new(&self.engine, model, self.odds.shares(self.position.drops()), queue, value_level)
    }
}
