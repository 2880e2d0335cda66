//! Following one game from board to board: the moves made, steps and score, the drops, the rules.
//!
//! Nothing here sees a pixel or a clock, so whole games can be simulated against it.

mod belief;
mod corrections;
mod count;
mod cycles;
mod estimates;
mod history;
mod infer;
mod missed;
mod mode;
mod observation;
mod retrace;
mod saved;
mod settings;
mod tally;
mod target;
mod theory;
mod unread;
mod unseen;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use belief::{Belief, CONFIRMING_DROPS, Finding};
pub use count::Count;
pub use cycles::Cycles;
use estimates::Estimates;
use history::History;
pub use infer::{Account, Inference};
pub use mode::ModeTaken;
pub use observation::{Change, Observation};
pub use retrace::Cause;
use retrace::{any_drops, with_any_drops};
pub use saved::{SavedFollower, Spelt};
pub use settings::GameSettings;
use tally::Tally;
pub use theory::Theory;

use crate::game::{
    Board, Cell, Drops, Family, Move, Position, RuleChoice, Rules, Setup, SetupError, Tier, Tile, Turn,
};

/// How far into a plan a player can get between two boards that are seen.
const PLAN_MOVES_KEPT: usize = 6;
/// Each family starts as if it had dropped this often, so that a few drops do not skew the odds.
const PRIOR_DROPS: u32 = 12;

/// A game being watched.
#[derive(Clone, Debug)]
pub struct Follower {
    choice: RuleChoice,
    /// Whether the user left the mode to be noticed.
    mode_is_open: bool,
    first: Board,
    observation: Observation,
    steps: u32,
    /// Whether `steps` goes back to a counter that was read, or to the player's word.
    steps_are_sure: bool,
    /// Whether the user said what `steps` started from.
    steps_are_given: bool,
    /// Whether the player's word for `steps` is held against the counter.
    counter_is_overruled: bool,
    belief: Belief,
    tally: Tally,
    history: History,
    estimates: Estimates,
    families: BTreeSet<Family>,
    dropped: BTreeMap<Tile, u32>,
}

/// What the follower made of a new board.
#[derive(Clone, Debug)]
pub struct Followed {
    pub cause: Cause,
    pub turns: Vec<Turn>,
}

impl Follower {
    /// Starts on `observation`. The drops in `game` are believed unless the screen contradicts them.
    pub fn new(observation: Observation, game: &GameSettings) -> Follower {
        let theory = Theory::told(game);
        let mut follower = Follower {
            choice: game.rules,
            mode_is_open: game.mode_is_open,
            steps_are_given: game.steps_are_given,
            first: observation.board.clone(),
            steps: observation.counter.unwrap_or(game.steps),
            steps_are_sure: observation.counter.is_some(),
            belief: Belief::told(theory, &observation, &game.drops),
            counter_is_overruled: false,
            tally: Tally::default(),
            history: History::default(),
            estimates: Estimates::default(),
            families: observation.families(),
            dropped: BTreeMap::new(),
            observation,
        };
        follower.reconsider_mode(false);
        follower
    }

    pub fn observation(&self) -> &Observation {
        &self.observation
    }

    pub fn first_board(&self) -> &Board {
        &self.first
    }

    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The steps left, if they can be trusted to teach the counter's digits.
    pub fn sure_steps(&self) -> Option<u32> {
        self.steps_are_sure.then_some(self.steps)
    }

    /// Whether the steps left go back to neither a counter nor the player's word.
    pub fn steps_are_assumed(&self) -> bool {
        !self.steps_are_sure && !self.steps_are_given
    }

    /// Goes on from `opening` steps as if the counter had never been read, since it was another number.
    pub fn disown_counter(&mut self, opening: u32) {
        if !std::mem::take(&mut self.counter_is_overruled) {
            self.assume_steps(opening.saturating_sub(self.history.changes.len() as u32));
        }
        self.disown(|seen| seen.counter = None);
    }

    /// Goes on as if the preview had never been read, since it was other tiles.
    pub fn disown_preview(&mut self) {
        self.disown(|seen| seen.preview.clear());
    }

    fn disown(&mut self, erase: impl Fn(&mut Observation)) {
        let past =
            self.history.changes.iter_mut().flat_map(|(change, _)| [&mut change.before, &mut change.after]);
        let mut was_read = false;
        for seen in past.chain([&mut self.observation]) {
            let before = seen.clone();
            erase(seen);
            was_read |= before != *seen;
        }
        if was_read && !self.read_again_by_cycle() {
            let afresh = self.history.read_as(self.theory(), f32::INFINITY);
            afresh.into_iter().for_each(|(_, retraced)| self.belief = retraced.belief);
            self.read_again_by_cycle();
        }
        self.reconsider_mode(true);
    }

    /// With the whole cycle in hand, retraces the moves that were too tangled without it. Returns
    /// whether that explained them all.
    fn read_again_by_cycle(&mut self) -> bool {
        let retraced = self.drops().fully_known().then(|| self.history.read_knowing(&self.belief)).flatten();
        let Some(retraced) = retraced else { return false };
        self.belief = retraced.belief;
        self.mend_estimates();
        true
    }

    /// The history has been read again with the whole cycle, which traces every single move.
    fn mend_estimates(&mut self) {
        self.estimates.mend(self.history.changes.len());
    }

    pub fn set_steps(&mut self, steps: u32) {
        (self.steps, self.steps_are_sure) = (steps, true);
    }

    /// Goes on counting from a number that nobody vouches for.
    pub fn assume_steps(&mut self, steps: u32) {
        (self.steps, self.steps_are_sure) = (steps, false);
    }

    /// Takes a kept plan's word for the drops, for the rules that a game can turn out to have, and for
    /// steps that nobody vouches for. The screen can still prove each of them wrong.
    pub fn assume(&mut self, planned: &Setup) {
        let Rules { landing, fill, stones, .. } = planned.rules;
        let mode = if self.mode_is_open { planned.rules } else { self.theory().rules };
        let rules = Rules { landing, fill, stones, ..mode };
        self.belief.theory = Theory { rules, cycle: planned.drops.cycle() };
        self.belief.worlds.truncate(1);
        self.belief.borne_out = CONFIRMING_DROPS;
        self.belief.worlds[0].drops = planned.drops.clone();
        if !self.steps_are_sure {
            self.steps = planned.steps;
        }
    }

    pub fn score(&self) -> u64 {
        self.belief.score()
    }

    pub fn theory(&self) -> Theory {
        self.belief.theory
    }

    pub fn drops(&self) -> Drops {
        self.belief.drops()
    }

    /// The whole cycle, if it was given or has been borne out.
    pub fn confirmed_cycle(&self) -> Option<Drops> {
        Some(self.drops()).filter(|drops| drops.fully_known() && self.belief.is_confirmed())
    }

    /// Whether [`Follower::drops`] rests on no cycle that is only supposed.
    pub fn is_sure_of_drops(&self) -> bool {
        self.theory().cycle.is_none() || self.belief.is_confirmed()
    }

    /// Whether the mode may be one that previews its drops.
    pub fn may_have_preview(&self) -> bool {
        self.mode_is_open || self.theory().cycle.is_some()
    }

    /// How many of the drops of the move behind `change` its first preview foretold. `None` if the
    /// previews do not fit that move, in whichever order cells are filled.
    pub fn foretold(&self, change: &Change) -> Option<usize> {
        self.theory().without_cycle().variants(&self.choice).into_iter().find_map(|theory| {
            let Finding::Explained(_, turns) = Belief::fresh(theory, &change.before, 0, None).explain(change)
            else {
                return None;
            };
            Some(
                change
                    .before
                    .preview
                    .iter()
                    .take(turns.iter().flat_map(Turn::drops).count())
                    .flatten()
                    .count(),
            )
        })
    }

    /// The cycle from the first board on, for a retry.
    pub fn opening_cycle(&self) -> Option<Drops> {
        self.belief.opening_cycle()
    }

    /// How often each tile has dropped, where drops do not repeat and some were seen.
    pub fn odds(&self) -> Vec<(Tile, u32)> {
        if self.theory().cycle.is_some() || self.dropped.is_empty() {
            return Vec::new();
        }
        let mut odds = self.dropped.clone();
        for family in self.observation.families() {
            *odds.entry(Tile::white(family)).or_default() += PRIOR_DROPS;
        }
        odds.into_iter().collect()
    }

    /// The game as it stands, with the score so far left out.
    pub fn setup(&self) -> Setup {
        Setup {
            board: self.observation.board.clone(),
            rules: self.theory().rules,
            steps: self.steps,
            drops: self.drops(),
            goal: None,
            unsure: Default::default(),
        }
    }

    pub fn position(&self) -> Result<Position, SetupError> {
        Position::new(self.setup())
    }

    pub fn change_to(&self, after: &Observation, plan: &[Move]) -> Change {
        Change {
            before: self.observation.clone(),
            after: after.clone(),
            plan: plan.iter().copied().take(PLAN_MOVES_KEPT).collect(),
            families: self.families.union(&after.families()).copied().collect(),
        }
    }

    /// A move that gives `change` under the present rules, whatever dropped.
    pub fn move_behind(&self, change: &Change) -> Option<Turn> {
        any_drops(self.theory(), change)
    }

    /// Whether one move gives `change`, whatever dropped. `None` if there were too many ways to try.
    pub fn is_a_move(&self, change: &Change) -> Option<bool> {
        match with_any_drops(self.theory(), change) {
            Finding::Explained(..) => Some(true),
            Finding::Unsure(_) => None,
            Finding::Impossible => Some(false),
        }
    }

    /// Takes in the board it already has, where more was read beside it or the counter caught up late.
    pub fn look_again(&mut self, observation: Observation) {
        self.take_counter(observation.counter);
        let is_first_preview = self.observation.preview.is_empty() && !observation.preview.is_empty();
        let knew_cycle = self.drops().fully_known();
        self.belief = self.belief.previewing(&observation);
        if !knew_cycle && self.read_again_by_cycle() {
            self.belief = self.belief.previewing(&observation);
        }
        self.observation =
            Observation { counter: observation.counter.or(self.observation.counter), ..observation };
        self.reconsider_mode(is_first_preview);
    }

    /// Moves on to `observation`, with `plan` being what was advised. `None` if it is another game's board,
    /// which leaves this follower as it was.
    pub fn follow(&mut self, observation: &Observation, plan: &[Move]) -> Option<Followed> {
        let change = self.change_to(observation, plan);
        let gained_steps = change.counted().is_some_and(|spent| spent < 0);
        if observation.board.size() != self.first.size()
            || (gained_steps && observation.board.same_cells(&self.first))
        {
            return None;
        }
        if change.has_unread() {
            return self.follow_unread(observation, plan);
        }
        let mut retraced = self.belief.retrace(&change);
        let is_traced = !retraced.turns.is_empty() && retraced.cause != Cause::Skipped;
        if !is_traced && self.is_another_game(&change, retraced.cause) {
            return None;
        }
        self.history.push(change.clone(), self.score());
        if retraced.cause.is_failure() && change.counted().is_none_or(|spent| spent <= 1) {
            retraced =
                self.history.best_reading(self.theory(), &self.choice, self.mode_is_open).unwrap_or(retraced);
        }

        // With the whole cycle in hand, what was too tangled to retrace before it was known is easy.
        self.estimates.go_on(retraced.is_estimate(&change, self.score()));
        if retraced.belief.drops().fully_known()
            && !self.drops().fully_known()
            && let Some(knowing) = self.history.read_knowing(&retraced.belief)
        {
            retraced = knowing;
            self.mend_estimates();
        }
        self.tally.add(&change, &retraced.turns, self.choice);

        let spent = match &retraced.turns[..] {
            [] if let Some(counted @ 2..) = change.counted() => counted as usize,
            // A skill is free, and is told from a move by nothing having merged.
            [] => usize::from(retraced.belief.score() > self.score()),
            turns => turns.iter().filter(|turn| !turn.free).count(),
        };
        self.spend(spent as u32);
        self.steps_are_sure &= retraced.cause == Cause::Move;
        for tile in retraced.turns.iter().flat_map(Turn::drops).filter_map(Cell::tile) {
            *self.dropped.entry(tile).or_default() += 1;
        }
        self.families = change.families.into_iter().collect();
        self.belief = retraced.belief;
        self.observation = change.after;
        self.take_counter(observation.counter);
        self.reconsider_mode(self.is_mode_check_due());
        self.correct_estimates();
        Some(Followed { cause: retraced.cause, turns: retraced.turns })
    }

    fn correct_estimates(&mut self) {
        let Some(cycle) = self.confirmed_cycle() else { return };
        let families: Vec<Family> = self.families.iter().copied().collect();
        let shortfall = self.estimates.take_shortfall(&cycle, self.theory().rules, &families);
        self.shift_score(shortfall);
    }

    /// Whether a change that no one move explains is a new deal, and not a skill or missed moves.
    fn is_another_game(&self, change: &Change, cause: Cause) -> bool {
        let (before, after) = (&change.before.board, &change.after.board);
        if self.steps == 0 && change.after.counter != Some(0)
            || after.same_cells(&self.first) && cause == Cause::Surprise
        {
            return true;
        }
        let mostly_new = change.cells_changed() * 2 > after.tiles().count();
        match change.counted() {
            _ if cause == Cause::Skipped => false,
            Some(spent) if spent != 0 => spent < 0 && mostly_new,
            // A new game would have its steps back.
            Some(_) if !self.history.is_empty() => false,
            // Play builds tiles up and a shuffle keeps them; a new deal does neither.
            _ => {
                mostly_new
                    && sorted_tiles(before) != sorted_tiles(after)
                    && (cause == Cause::Surprise || worth(after) <= worth(before))
            }
        }
    }

    /// Calls cells by other names from the start of the game on, and reads the game again.
    pub fn rename(&mut self, name: &impl Fn(Cell) -> Cell) {
        self.respell(name);
        self.belief = match self.history.read_as(self.theory(), f32::INFINITY) {
            Some((_, retraced)) => retraced.belief,
            None => Belief::fresh(self.theory(), &self.observation, self.score(), Some(0)),
        };
    }
}

fn sorted_tiles(board: &Board) -> Vec<Tile> {
    let mut tiles: Vec<Tile> = board.tiles().map(|(_, tile)| tile).collect();
    tiles.sort();
    tiles
}

/// How many whites went into the tiles that are not white.
fn worth(board: &Board) -> u32 {
    board
        .tiles()
        .filter(|(_, tile)| tile.tier > Tier::White)
        .map(|(_, tile)| 3u32.pow(tile.tier.index() as u32))
        .sum()
}

#[cfg(test)]
mod tests;
