//! Which mode a game is in, where the user chose none.
//!
//! Only 消除王 previews its drops and repeats them, and it has at most 50 steps. The two games'
//! battles differ in where a merge lands.

use super::belief::Belief;
use super::{Follower, Observation, Theory};
use crate::game::{Landing, Preset, Rules};

/// The most steps that 消除王 gives.
const MOST_KING_STEPS: u32 = 50;
/// A battle is read again as 消除王 after every so many moves. A cycle is confirmed in about twice that.
const MOVES_BETWEEN_CHECKS: usize = 4;

/// The mode that a game is taken to be in, by what shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeTaken {
    KingByDefault,
    KingByPreview,
    KingByCycle,
    BossBySteps,
    BossByDrops,
    SequelByLanding,
}

impl Theory {
    /// With the points and moves of the mode whose drops and landings these are.
    pub(super) fn in_its_mode(self) -> Theory {
        let Rules { landing, fill, stones, .. } = self.rules;
        let preset = match (self.cycle, landing) {
            (Some(_), _) => Preset::King,
            (None, Landing::Highest) => Preset::Boss,
            (None, Landing::StackOrder) => Preset::Sequel,
        };
        Theory { rules: Rules { landing, fill, stones, ..preset.rules() }, ..self }
    }
}

impl Follower {
    /// `None` if the user chose the mode.
    pub fn mode_taken(&self) -> Option<ModeTaken> {
        self.mode_is_open.then(|| match self.theory().rules.preset {
            Preset::King if self.has_had_preview() => ModeTaken::KingByPreview,
            Preset::King if self.belief.is_confirmed() => ModeTaken::KingByCycle,
            Preset::King => ModeTaken::KingByDefault,
            Preset::Boss if self.has_had_many_steps() && !self.has_had_preview() => ModeTaken::BossBySteps,
            Preset::Boss => ModeTaken::BossByDrops,
            Preset::Sequel => ModeTaken::SequelByLanding,
        })
    }

    /// Weighs the steps and the preview, and drops that turn out to repeat. Drops that do not, and
    /// other landings, show as moves that fail, and are weighed with those.
    pub(super) fn reconsider_mode(&mut self, is_due: bool) {
        if !self.mode_is_open {
            return;
        }
        let (theory, is_previewed) = (self.theory(), self.has_had_preview());
        let rival = match theory.cycle {
            Some(_) if self.has_had_many_steps() && !is_previewed && !self.belief.is_confirmed() => {
                self.read_again_as(theory.without_cycle().in_its_mode(), f32::INFINITY)
            }
            None if is_due => {
                let king = Theory { cycle: Some(Preset::King.cycle()), ..theory }.in_its_mode();
                self.read_again_as(king, 1.0).filter(|belief| is_previewed || belief.is_confirmed())
            }
            _ => None,
        };
        rival.into_iter().for_each(|belief| self.belief = belief);
    }

    pub(super) fn is_mode_check_due(&self) -> bool {
        self.history.changes.len().is_multiple_of(MOVES_BETWEEN_CHECKS) && !self.history.shortened
    }

    /// `None` if `theory` fails on as many moves as `limit`.
    fn read_again_as(&self, theory: Theory, limit: f32) -> Option<Belief> {
        if self.history.changes.is_empty() {
            let drawn = self.history.is_empty().then_some(0);
            return Some(Belief::fresh(theory, &self.observation, self.score(), drawn));
        }
        self.history.read_as(theory, limit).map(|(_, last)| last.belief.previewing(&self.observation))
    }

    fn observations(&self) -> impl Iterator<Item = &Observation> {
        self.history.changes.iter().map(|(change, _)| &change.before).chain([&self.observation])
    }

    fn has_had_preview(&self) -> bool {
        self.observations().any(|seen| !seen.preview.is_empty())
    }

    fn has_had_many_steps(&self) -> bool {
        self.observations().any(|seen| seen.counter > Some(MOST_KING_STEPS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::follow::GameSettings;
    use crate::game::{Deal, Position};

    /// Plays the move with the most waves, and gives the follower after each.
    fn followed(deal: Deal, seed: u64, previewed: usize, moves: usize) -> (Vec<Follower>, Position) {
        let screen = |truth: &Position| Observation {
            board: truth.board().clone(),
            counter: Some(truth.steps()),
            preview: (0..previewed).map(|ahead| truth.drops().peek(ahead)).collect(),
        };
        let mut truth = deal.position(seed);
        let open = GameSettings { mode_is_open: true, ..GameSettings::of(Preset::King, 50) };
        let mut followers = vec![Follower::new(screen(&truth), &open)];
        for _ in 0..moves {
            let hidden = truth.clone().with_drops(Default::default());
            let waves = |&played: &_| hidden.clone().play(played).unwrap().waves.len();
            let played = truth.legal_moves().into_iter().max_by_key(waves).unwrap();
            truth.play(played).unwrap();
            let mut follower = followers.last().unwrap().clone();
            follower.follow(&screen(&truth), &[played]).unwrap();
            followers.push(follower);
        }
        (followers, truth)
    }

    #[test]
    fn each_mode_is_told_from_the_others_and_scored_as_itself() {
        let cases = [
            (Preset::King, 50, 4, ModeTaken::KingByPreview, ModeTaken::KingByPreview),
            (Preset::King, 50, 0, ModeTaken::KingByDefault, ModeTaken::KingByCycle),
            (Preset::King, 96, 0, ModeTaken::BossBySteps, ModeTaken::KingByCycle),
            (Preset::Boss, 96, 0, ModeTaken::BossBySteps, ModeTaken::BossBySteps),
            (Preset::Boss, 40, 0, ModeTaken::KingByDefault, ModeTaken::BossByDrops),
            (Preset::Sequel, 40, 0, ModeTaken::KingByDefault, ModeTaken::SequelByLanding),
        ];
        for (seed, (preset, steps, previewed, first, last)) in (0..12).zip(cases.into_iter().cycle()) {
            let (followers, truth) =
                followed(Deal { steps, ..Deal::new(preset.rules()) }, seed, previewed, 20);
            let [opening, closing] = [&followers[0], followers.last().unwrap()];
            assert_eq!(
                (opening.mode_taken(), closing.mode_taken()),
                (Some(first), Some(last)),
                "seed {seed}"
            );
            assert_eq!(closing.theory().rules, preset.rules(), "seed {seed}");
            if preset == Preset::King {
                assert!(closing.score() == truth.score() && closing.is_sure_of_drops(), "seed {seed}");
            }
        }
    }

    #[test]
    fn random_drops_are_never_a_confirmed_cycle() {
        for seed in 0..8 {
            let deal = Deal { cycle: 0, ..Deal::new(Preset::King.rules()) };
            let (followers, _) = followed(deal, seed, seed as usize % 2 * 4, 10);
            assert!(followers.iter().all(|follower| follower.confirmed_cycle().is_none()), "seed {seed}");
        }
    }
}
