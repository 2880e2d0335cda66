//! Going on with a game after the player has changed its tiles' names or its mode.

use super::belief::Belief;
use super::observation::{Observation, renamed_families};
use super::{Follower, GameSettings, Theory};
use crate::game::{Cell, Drops, RuleChoice, Tile};

impl Follower {
    /// Calls cells by other names from the start of the game on. All that was learnt holds under them.
    pub fn respell(&mut self, name: &impl Fn(Cell) -> Cell) {
        self.first =
            Observation { board: self.first.clone(), counter: None, preview: Vec::new() }.renamed(name).board;
        self.observation = self.observation.renamed(name);
        self.history.rename(name);
        self.estimates.rename(name);
        self.families = &renamed_families(self.families.iter().copied(), name) | &self.observation.families();
        let renamed = |(&tile, &count): (&Tile, &u32)| Some((name(Cell::Tile(tile)).tile()?, count));
        self.dropped = self.dropped.iter().filter_map(renamed).collect();
        for world in &mut self.belief.worlds {
            let drops = world.drops.listed().map(|drop| name(drop.into()).tile());
            world.drops =
                if world.drops.cycle().is_some() { Drops::repeating(drops) } else { Drops::once(drops) };
        }
    }

    /// Takes `observation` for the present board, after the player corrected how it is read. Only drops
    /// whose name now stands for several tiles are forgotten.
    pub fn correct(&mut self, observation: Observation) {
        let (old, first) = (self.observation.board.clone(), self.first.clone());
        if !old.same_cells(&observation.board) {
            self.respell(&|cell| {
                let squares = old.cells().filter(|&(_, other)| other == cell && cell != Cell::Unknown);
                let mut names = squares.map(|(square, _)| observation.board[square]);
                names
                    .next()
                    .map_or(cell, |name| if names.all(|it| it == name) { name } else { Cell::Unknown })
            });
            if self.history.is_empty() {
                self.first = observation.board.clone();
            } else if !self.first.unknown().is_empty() {
                self.first = first;
            }
            if !self.observation.board.same_cells(&observation.board) {
                self.history.forget();
            }
            self.families.extend(observation.families());
        }
        self.look_again(observation);
    }

    /// Whether the game is being followed by the rules that `told` gives.
    pub fn is_under(&self, told: &GameSettings) -> bool {
        let Theory { rules, cycle } = self.theory();
        match told.mode_is_open {
            true => self.mode_is_open,
            false => {
                (RuleChoice { preset: rules.preset, ..self.choice }, cycle.unwrap_or(0))
                    == (told.rules, told.cycle)
            }
        }
    }

    /// Notes which rules the user has chosen, and which are left to the game to show.
    pub fn take_choice(&mut self, told: &GameSettings) {
        (self.choice, self.mode_is_open) = (told.rules, told.mode_is_open);
    }

    /// Reads the game again by the rules that `told` gives. Its drops are those from the first board on.
    pub fn change_rules(&mut self, told: &GameSettings) {
        let is_as_before = self.is_under(told);
        self.take_choice(told);
        if is_as_before {
            return;
        }
        let (old, theory) = (self.theory().rules.preset, Theory::told(told));
        *self.tally.of(old) = self.score();
        // Without the cycle, the tiles that merged before they were seen could only be guessed.
        let knew_more = self.confirmed_cycle().is_some() && theory.cycle.is_none() && !self.tally.is_rough;
        self.belief = self.read_again_under(theory, &told.drops);
        // The scores that the history has are the old rules'.
        self.history.score_as(theory);
        if self.history.shortened || knew_more {
            let shift = *self.tally.of(theory.rules.preset) as i64 - self.score() as i64;
            self.shift_score(shift);
            self.estimates.is_lasting |= self.tally.is_rough;
        }
        self.reconsider_mode(true);
    }

    fn read_again_under(&self, theory: Theory, opening: &[Option<Tile>]) -> Belief {
        if self.history.is_empty() {
            return Belief::told(theory, &self.observation, opening);
        }
        let known =
            Belief::told(theory, &Observation { preview: Vec::new(), ..self.observation.clone() }, opening);
        let by_cycle = || match self.history.changes.is_empty() {
            true => known.anywhere_in_cycle(&self.observation, self.score(), None),
            false => self.history.read_knowing(&known).map(|last| last.belief),
        };
        let afresh = || self.history.read_as(theory, f32::INFINITY).map(|(_, last)| last.belief);
        let belief = known.drops().fully_known().then(by_cycle).flatten().or_else(afresh);
        belief.map_or_else(
            || Belief::fresh(theory, &self.observation, self.score(), None),
            |belief| belief.previewing(&self.observation),
        )
    }
}
