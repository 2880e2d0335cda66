//! One game: its log, and what is derived from that.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::course::{Course, Record};
use super::explain::{Beam, Cause, Inputs};
use super::facts::Facts;
use super::kind::KindSet;
use super::library::Library;
use super::log::{Entry, Log, Picture, PictureId, Precedent, Rest, Spelt, Statement};
use super::names::Names;
use super::settings::GameSettings;
use super::theory::{ModeTaken, Theory};
use crate::game::{Board, Drops, Setup, Tier};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Follower {
    inputs: Inputs,
    beam: Beam,
    facts: Arc<Facts>,
}

/// A rest, with what is noted of the pictures that it shows.
#[derive(Clone, Debug)]
pub struct Observation {
    pub rest: Rest,
    pub pictures: BTreeMap<PictureId, Picture>,
}

impl Follower {
    /// Explains a whole log, which must be sound.
    pub fn new(log: Log, library: Library, told: &GameSettings) -> Follower {
        let inputs = Inputs { log, library, told: told.clone() };
        let beam = Beam::of(&inputs);
        Follower { facts: Arc::new(Facts::of(&beam, &inputs)), inputs, beam }
    }

    /// A game of one rest.
    pub fn begin(
        Observation { rest, pictures }: Observation,
        library: Library,
        told: &GameSettings,
    ) -> Follower {
        let entries = vec![Arc::new(Entry::Rest(Rest { advised: None, ..rest }))];
        Follower::new(Log { entries, pictures, opening_steps: told.steps }, library, told)
    }

    pub fn facts(&self) -> &Arc<Facts> {
        &self.facts
    }

    /// About how many more drops must be seen before the cycle is confirmed.
    pub fn drops_wanted(&self) -> usize {
        self.beam.drops_wanted()
    }

    pub fn log(&self) -> &Log {
        &self.inputs.log
    }

    pub fn told(&self) -> &GameSettings {
        &self.inputs.told
    }

    /// Explains the game afresh, after `change` to what it is explained from.
    pub fn revise(&mut self, library: Library, told: &GameSettings, change: impl FnOnce(&mut Log)) {
        let mut log = self.inputs.log.clone();
        change(&mut log);
        *self = Follower::new(log, library, told);
    }

    /// This game with its cycle looked for across gaps of several moves, if following it has not shown the cycle from
    /// its first drop. It takes seconds. `library` has none of what following it has concluded.
    pub fn scouted(&self, library: Library) -> Follower {
        let Facts { is_cycle_confirmed, first, mode_taken, .. } = &*self.facts;
        let is_wanted = !(*is_cycle_confirmed && first.drops.fully_known())
            && first.rules.refill
            && *mode_taken != Some(ModeTaken::BossBySteps);
        let inputs = Inputs { library, ..self.inputs.clone() };
        match is_wanted.then(|| Beam::scouted(&inputs)).flatten() {
            Some(beam) => Follower { facts: Arc::new(Facts::of(&beam, &inputs)), inputs, beam },
            None => self.clone(),
        }
    }

    /// This game with one more rest, which must be of its size. `library` has the pictures that are new in it.
    pub fn after(&self, Observation { rest, pictures }: Observation, library: Library) -> Follower {
        let mut next = self.clone();
        next.inputs.library = library;
        next.beam.kinds.note_renaming();
        pictures.into_iter().for_each(|(id, it)| _ = next.inputs.log.pictures.entry(id).or_insert(it));
        let is_read_elsewhere = rest.places != self.inputs.places();
        next.add(Entry::Rest(rest), is_read_elsewhere);
        next
    }

    pub fn tell(&mut self, statement: Statement) {
        self.add(Entry::Statement(statement), false);
    }

    /// Takes out the newest statement.
    pub fn retract(&mut self) {
        let Inputs { log, library, told } = self.inputs.clone();
        if let Some(entry) = log.entries.iter().rposition(|entry| matches!(**entry, Entry::Statement(_))) {
            self.revise(library, &told, |log| drop(log.entries.remove(entry)));
        }
    }

    /// Takes a kept plan's word for the drops, for the rules that a game can turn out to have, and for
    /// steps that nobody vouches for. The screen can still prove each of them wrong.
    pub fn assume(&mut self, planned: &Setup) {
        let Setup { drops, rules, steps, .. } = &self.facts.setup;
        let has_steps = *steps == planned.steps || self.facts.count.steps_are_sure;
        let has_drops = *drops == planned.drops && self.facts.is_cycle_confirmed == drops.cycle().is_some();
        if !(has_drops && has_steps && Theory::names(rules) == Theory::names(&planned.rules)) {
            self.recall(&planned.board, &planned.drops, Some(planned));
        }
    }

    /// Takes `drops` to be those that come after `board`, which is the one in view under any letters.
    pub fn recall(&mut self, board: &Board, drops: &Drops, planned: Option<&Setup>) {
        let precedent = Precedent {
            board: Spelt(board.clone()),
            drops: drops.listed().map(|drop| Spelt(drop.into())).collect(),
            cycle: drops.cycle(),
            rules: planned.map(|it| Theory::names(&it.rules)),
            steps: planned.map(|it| it.steps),
        };
        let entry = Entry::Precedent(precedent);
        if self.inputs.log.entries.last().is_none_or(|last| **last != entry) {
            self.add(entry, false);
        }
    }

    /// Notes that the game was seen to begin, whatever its first board looks like.
    pub fn witness_opening(&mut self) {
        self.inputs.log.opening_steps = 0;
        self.facts = Arc::new(Facts::of(&self.beam, &self.inputs));
    }

    fn add(&mut self, entry: Entry, afresh: bool) {
        self.inputs.log.entries.push(Arc::new(entry));
        match afresh {
            true => self.beam = Beam::of(&self.inputs),
            false => self.beam.push(&self.inputs),
        }
        self.facts = Arc::new(Facts::of(&self.beam, &self.inputs));
    }

    /// Every change of the board, with all that is known of it by now.
    pub fn records(&self) -> Vec<Record> {
        let (agreed, Follower { inputs, beam, .. }) = (self.beam.agreed(), self);
        let names = Names::of(&agreed, beam.best(), &beam.kinds, &inputs.library);
        let course = Course::of(&agreed, beam, inputs, &names);
        let mut records: Vec<Record> =
            (0..course.stages.len()).filter_map(|stage| course.record(stage)).collect();
        records.last_mut().into_iter().for_each(|last| last.after = self.facts.count);
        records
    }

    /// Whether the game has had this board, under any letters.
    pub fn has_shown(&self, board: &Board) -> bool {
        self.records().iter().any(|record| record.before.board.same_pattern(board))
    }

    /// Whether the rest in view is that of an earlier position, as a stale frame is.
    pub fn has_gone_back(&self) -> bool {
        let (best, places) = (self.beam.best(), self.inputs.places());
        let seen = self.beam.kinds.seen_in(self.inputs.log.last_rest(), places);
        let shows = |board: &[KindSet]| board.iter().zip(&seen.cells).all(|(then, now)| then.meets(*now));
        self.facts.last.is_odd() && best.steps().skip(2).any(|step| shows(&step.board))
    }

    /// Whether the rest in view is a new deal, and not a skill or missed moves. `before` is the game without it.
    /// A game that this source has not shown is taken up only by a board that is much like its last.
    pub fn is_another_game(&self, before: &Follower, was_seen: bool) -> bool {
        /// How many steps a player may have made while nothing was watching.
        const FEW_STEPS: i64 = 6;
        let (step, last) = (&self.beam.best().last, &self.facts.last);
        let counters = before.inputs.log.last_rest().counter.zip(self.inputs.log.last_rest().counter);
        let spent = counters.map(|(then, now)| i64::from(then) - i64::from(now));
        let fits = |board: &[KindSet]| board.iter().zip(&step.board).filter(|(a, b)| a.meets(**b)).count();
        let (area, then) = (step.board.len(), &before.beam.best().last.board);
        let first = &self.beam.best().steps().last().unwrap_or(step).board;
        let is_retry = fits(first) == area && fits(then) < area;
        if is_retry && spent.map_or(last.is_odd() || !last.is_traced(), |spent| spent < 0) {
            return true;
        } else if !last.is_a_change
            || (last.is_traced() && (last.cause() != Some(Cause::Skipped) || !last.is_odd()))
        {
            return false;
        }
        let is_over = before.facts.count.steps == 0 && counters.is_none_or(|(_, now)| now > 0);
        let blocks = |board: &[KindSet]| board.iter().map(|&it| it == KindSet::BLOCK).collect::<Vec<_>>();
        let census = |board: &[KindSet]| {
            let mut tiles = board.to_vec();
            tiles.sort();
            tiles
        };
        // How many whites went into the tiles that are not white.
        let worth = |board: &[KindSet]| -> u32 {
            let tiers = board.iter().filter_map(|it| it.only()?.tier()).filter(|&tier| tier > Tier::White);
            tiers.map(|tier| 3u32.pow(tier.index() as u32)).sum()
        };
        let is_mostly_new = 2 * fits(then) < area + blocks(then).into_iter().filter(|&it| it).count();
        // Two deals of four families agree in one cell of four or five.
        let is_much_like = spent.is_none_or(|spent| (0..=FEW_STEPS).contains(&spent))
            && blocks(then) == blocks(&step.board)
            && 3 * fits(then) >= area;
        is_over
            || !(was_seen || is_much_like)
            || match spent {
                Some(spent) if spent != 0 => spent < 0 && is_mostly_new,
                // A new game would have its steps back.
                Some(_) if !before.facts.moves.is_empty() => false,
                // Play builds tiles up and a shuffle keeps them; a new deal does neither.
                _ => {
                    is_mostly_new
                        && census(then) != census(&step.board)
                        && ((last.cause() == Some(Cause::Surprise) && !is_much_like)
                            || blocks(then) != blocks(&step.board)
                            || worth(&step.board) <= worth(then))
                }
            }
    }
}
