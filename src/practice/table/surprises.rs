//! What happens at a table between moves: skills, a new line-up, and a hand that hesitates.

use std::time::Duration;

use fastrand::Rng;

use super::{Start, Table};
use crate::game::{Cell, Drops, Family, Position, Setup, SetupError, Square, Tier, Tile};
use crate::practice::Effect;
use crate::practice::hand::Hand;
use crate::practice::hesitation::Hesitation;

/// How long the board has rested when an effect brings one of these about.
const LULL: Duration = Duration::from_millis(1500);

impl Table {
    /// Changes cells at once and for no step. Nothing changes if that would make a run.
    pub fn change_cells(&mut self, changes: &[(Square, Cell)]) -> Result<(), SetupError> {
        let mut setup = self.position.setup().clone();
        changes.iter().for_each(|&(square, cell)| setup.board.put(square, cell, 0));
        self.go_on_from(setup)
    }

    /// A skill turns three whites into greens, or as many as make no run. Returns their squares.
    pub fn promote_whites(&mut self, rng: &mut Rng) -> Vec<Square> {
        let mut whites: Vec<_> =
            self.position.board().tiles().filter(|it| it.1.tier == Tier::White).collect();
        rng.shuffle(&mut whites);
        let promoted = whites
            .into_iter()
            .filter(|&(square, white)| self.change_cells(&[(square, white.merged().into())]).is_ok());
        promoted.map(|(square, _)| square).take(3).collect()
    }

    /// Other monsters take the place of `old`, on the board and among the drops. They are a family
    /// that this game has not had, and that is returned.
    pub fn change_line_up(&mut self, old: Family) -> Family {
        let last = self.starts.iter().flat_map(|start| start.position.families()).max();
        let new = Family::all().find(|&family| Some(family) > last).unwrap_or(old);
        let changed = |tile: Tile| if tile.family == old { Tile { family: new, ..tile } } else { tile };
        let (board, mut setup) = (self.position.board(), self.position.setup().clone());
        for (square, tile) in board.tiles() {
            setup.board.put(square, Cell::Tile(changed(tile)), board.bonus(square));
        }
        let drops: Vec<_> = setup.drops.listed().map(|drop| drop.map(changed)).collect();
        setup.drops =
            if setup.drops.cycle().is_some() { Drops::repeating(drops) } else { Drops::once(drops) };
        self.go_on_from(setup).expect("a family under a new name makes no run");
        new
    }

    /// Holds the card of `from` over another cell for 1.6 s, and puts it back.
    pub fn hesitate(&mut self, from: Square, over: Square) {
        self.stop();
        self.hesitation = Some(Hesitation::new(from, over));
    }

    /// Brings about `effect`, if it is one of [`Effect::SURPRISES`], on cards that `rng` chooses.
    pub fn surprise(&mut self, effect: Effect, rng: &mut Rng) {
        let mut cards: Vec<_> = self.position.board().tiles().collect();
        rng.shuffle(&mut cards);
        match (effect, &cards[..]) {
            (Effect::Skill, _) => drop(self.promote_whites(rng)),
            (Effect::Lineup, [(_, tile), ..]) => _ = self.change_line_up(tile.family),
            (Effect::Hesitate, [(from, _), (over, _), ..]) => self.hesitate(*from, *over),
            _ => {}
        }
    }

    /// The chosen effects bring at most one surprise between two moves, and none to a busy hand.
    pub(super) fn surprise_if_due(&mut self) {
        let moves = self.history.len();
        let is_idle = self.rested >= LULL && self.hand == Hand::default() && self.position.steps() > 0;
        if is_idle && !std::mem::replace(&mut self.was_surprised, true) {
            let is_due = |effect: &Effect| self.effects.has(*effect) && effect.is_due_after(moves);
            if let Some(effect) = Effect::SURPRISES.into_iter().find(is_due) {
                self.surprise(effect, &mut self.effects.rng(moves));
            }
        }
    }

    fn go_on_from(&mut self, setup: Setup) -> Result<(), SetupError> {
        let (position, score) = (Position::new(setup)?, self.score());
        self.starts.push(Start { position: position.clone(), score, moves: self.history.len() });
        self.position = position;
        self.stop();
        Ok(())
    }
}
