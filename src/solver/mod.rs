//! Choosing moves. `docs/solver.md` explains the searches and what each technique is worth.

mod article;
mod beam;
mod clock;
mod foresight;
mod greedy;
mod line;
mod odds;
mod packed;
mod planner;
mod sampling;
mod techniques;
#[cfg(test)]
mod tests;
mod value;
mod wording;
mod workers;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clock::Clock;
use line::Line;
use odds::Odds;
use packed::{Action, Bits, Cpu, Engine, Queue, State};
pub(crate) use techniques::{Schedule, Techniques};
use value::Judge;
pub(crate) use value::fit::{Course, fit};
pub(crate) use value::{Insight, Model};
use workers::Workers;

use crate::game::{MAX_FAMILIES, Move, Position, Tile};

/// The thinking time past which more no longer pays with hidden drops.
pub const HIDDEN_DROPS_TIME: Duration = Duration::from_millis(50);
/// How many other first moves an [`Advice`] names.
const ALTERNATIVES: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// Ours: a beam search where the drops are known, and sampling where they are not.
    #[default]
    Beam,
    /// wallknight's published solver.
    Article,
    /// The swap that scores most with nothing dropping in, as ZhaoHeTool chooses.
    Greedy,
}

impl Strategy {
    pub const ALL: &[Strategy] = &[Strategy::Beam, Strategy::Article, Strategy::Greedy];

    pub fn name(self) -> &'static str {
        match self {
            Strategy::Beam => "beam",
            Strategy::Article => "article",
            Strategy::Greedy => "greedy",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub strategy: Strategy,
    /// How long to think, unless there is a `width`.
    pub time: Duration,
    /// A fixed amount of work, for the same answer on any machine and any number of threads: the
    /// states kept per step, or with hidden drops the queues that each move is first tried on.
    pub width: Option<usize>,
    /// 0 for one per core.
    pub threads: usize,
    pub seed: u64,
}

impl Options {
    /// How many threads the default strategy runs on.
    pub fn thread_count(&self) -> usize {
        /// Every thread has buffers of its own, so the memory cap needs a limit on them.
        const MOST: usize = 64;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        if self.threads == 0 { cores() } else { self.threads }.min(MOST)
    }
}

impl Default for Options {
    fn default() -> Options {
        Options { strategy: Strategy::Beam, time: Duration::from_secs(1), width: None, threads: 0, seed: 0 }
    }
}

/// What a caller may know or want besides the position.
#[derive(Clone, Copy, Default)]
pub struct Aids<'a> {
    /// How often each tile has been seen to drop. Empty: whites of the families in play, all alike.
    pub odds: &'a [(Tile, u32)],
    /// An earlier plan to improve on, which is ignored from its first illegal move.
    pub start_from: &'a [Move],
    /// Once set, the search returns the best that it has.
    pub cancel: Option<&'a AtomicBool>,
    /// Told now and then how far the search has come, from 0 to 1.
    pub progress: Option<&'a (dyn Fn(f32) + Sync)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// Empty only if no move can be made.
    pub moves: Vec<Move>,
    /// The final score: the position's own, and what is still to be gained.
    pub score: u64,
    /// Whether replaying `moves` gives `score`, whatever is not known. If not, it is an estimate.
    pub exact: bool,
    /// Other first moves, best first.
    pub alternatives: Vec<Alternative>,
    /// How many moves were played out, each with its whole cascade.
    pub simulated: u64,
    pub elapsed: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alternative {
    pub first: Move,
    /// An estimate of the final score after it.
    pub score: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolveError {
    /// The board and its drops hold this many families.
    TooManyFamilies(usize),
}

pub fn solve(position: &Position, options: &Options, aids: &Aids) -> Result<Advice, SolveError> {
    solve_with(position, options, aids, &Techniques::default())
}

/// [`solve`] with some techniques changed, to measure what they are worth.
pub(crate) fn solve_with(
    position: &Position,
    options: &Options,
    aids: &Aids,
    techniques: &Techniques,
) -> Result<Advice, SolveError> {
    let families = position.families().len();
    if families > MAX_FAMILIES {
        return Err(SolveError::TooManyFamilies(families));
    }
    Ok(if packed::fits::<u64>(position.board().size()) {
        Task::<u64>::new(position, options, aids, techniques).solve()
    } else {
        Task::<u128>::new(position, options, aids, techniques).solve()
    })
}

/// The instructions that the solver uses on this processor, or on any if `portable`.
pub(crate) fn instructions(portable: bool) -> &'static str {
    cpu(portable).name()
}

fn cpu(portable: bool) -> Cpu {
    if portable { Cpu::available()[0] } else { Cpu::fastest() }
}

/// One call's position in packed form, with all that the searches share.
struct Task<'a, B> {
    position: &'a Position,
    options: &'a Options,
    aids: &'a Aids<'a>,
    techniques: &'a Techniques<'a>,
    clock: Clock<'a>,
    workers: Workers,
    odds: Odds,
    engine: Engine<B>,
    /// The drops, with `??` for those not known.
    queue: Queue,
    root: State<B>,
}

/// What a search found, in points gained from the root.
struct Finding {
    actions: Vec<Action>,
    gain: u64,
    /// First moves with their estimated gains, in any order. The chosen one may be among them.
    openings: Vec<(Action, u64)>,
}

impl<'a, B: Bits> Task<'a, B> {
    fn new(position: &'a Position, options: &'a Options, aids: &'a Aids, techniques: &'a Techniques) -> Self {
        let clock = Clock::start(position, options, aids);
        let odds = Odds::new(position, aids.odds);

        let engine = Engine::new(position, odds.families().to_vec(), cpu(techniques.portable));
        let (queue, root) = (engine.queue(position.drops()), engine.pack(position.board()));
        let workers =
            Workers::new(if options.strategy == Strategy::Beam { options.thread_count() } else { 1 });
        Task { position, options, aids, techniques, clock, workers, odds, engine, queue, root }
    }

    fn solve(&self) -> Advice {
        let Finding { actions, gain, mut openings } = match self.options.strategy {
            Strategy::Beam if self.drops_suffice() => self.workers.enter(|| planner::plan(self)),
            Strategy::Beam => self.workers.enter(|| sampling::choose(self)),
            Strategy::Article => article::plan(self),
            Strategy::Greedy => greedy::plan(self),
        };
        openings.retain(|(first, _)| Some(first) != actions.first());
        openings.sort_by_key(|&(first, gain)| (std::cmp::Reverse(gain), first));
        let alternative = |&(first, its_gain): &(_, u64)| Alternative {
            first: self.engine.to_move(first),
            score: self.position.score() + its_gain.min(gain),
        };
        Advice {
            moves: actions.iter().map(|&action| self.engine.to_move(action)).collect(),
            score: self.position.score() + gain,
            exact: self.is_certain(&actions),
            alternatives: openings.iter().take(ALTERNATIVES).map(alternative).collect(),
            simulated: self.clock.simulated(),
            elapsed: self.clock.elapsed(),
        }
    }

    fn start(&self) -> Line<B> {
        Line::new(self.root, self.position.steps())
    }

    /// How many drops are known before the first that is not.
    fn known_drops(&self) -> usize {
        let drops = self.position.drops();
        if drops.fully_known() { usize::MAX } else { drops.listed().take_while(Option::is_some).count() }
    }

    /// Whether enough drops are known to plan the whole game on them.
    fn drops_suffice(&self) -> bool {
        const USUAL_DROPS_PER_STEP: usize = 8;
        self.known_drops() >= USUAL_DROPS_PER_STEP * self.position.steps() as usize
    }

    /// `actions` up to and including the first that draws an unknown drop.
    fn while_known(&self, actions: &[Action]) -> Line<B> {
        let (mut line, known) = (self.start(), self.known_drops());
        for &action in actions {
            if line.dropped > known {
                break;
            }
            line.play(&self.engine, action, &self.queue);
        }
        line
    }

    /// Whether `actions` finish the game without meeting anything unknown.
    fn is_certain(&self, actions: &[Action]) -> bool {
        let line = self.while_known(actions);
        self.position.board().unknown().is_empty()
            && line.dropped <= self.known_drops()
            && line.is_over(&self.engine)
    }

    /// Values this game's boards, knowing the drops in `queue` or none.
    fn judge<'t>(&'t self, queue: Option<&'t Queue>) -> Judge<'t, B> {
        let Techniques { model, insight, .. } = *self.techniques;
        Judge::new(&self.engine, model, self.odds.shares(self.position.drops()), queue, insight)
    }
}
