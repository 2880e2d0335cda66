//! One changed board, read as `convert` reads it.

use fastrand::Rng;
use image::RgbImage;

use super::art::Art;
use super::change::Change;
use crate::advisor::Naming;
use crate::bench::screens::{Screen, Wear};
use crate::game::{Board, Cell, Tier};
use crate::vision::{Layout, Reader, Templates};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every cell that can be named is.
    Whole,
    /// Refused, or with cells left unread.
    Partial,
    Wrong,
}

/// What the reader knows of the art.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taught {
    Nothing,
    /// Every kind, from a clean screenshot.
    All,
    /// The same but for one kind on the board, whose cells must stay unread.
    AllButOne,
}

impl Taught {
    pub const ALL: [Taught; 3] = [Taught::Nothing, Taught::All, Taught::AllButOne];
}

pub struct Trial {
    picture: RgbImage,
    truth: Board,
    templates: Templates,
    /// The kind that is left untaught.
    lacking: Cell,
}

impl Trial {
    pub fn new(art: &Art, change: &Change, rng: &mut Rng) -> Trial {
        let [Screen { picture, rect, labels: truth, .. }, lesson] = art.deal(rng);
        let strength = 0.3 + 0.7 * rng.f32();
        let changed = (change.apply)(&picture, strength, rng);
        let (picture, _) = Wear::random(rng, 0.7, 1.2).untinted().apply(&changed, rect);
        let lacking = rng.choice(truth.tiles().collect::<Vec<_>>()).map(|it| it.1).into();
        tracing::debug!(strength, grid = ?truth.rows(), %lacking);
        Trial { picture, truth, templates: lesson.taught(), lacking }
    }

    pub fn outcome(&self, taught: Taught) -> Outcome {
        let mut templates =
            if taught == Taught::Nothing { Templates::empty() } else { self.templates.clone() };
        let lacking = Some(self.lacking).filter(|_| taught == Taught::AllButOne);
        self.templates
            .entries()
            .iter()
            .filter(|it| Some(it.cell) == lacking)
            .for_each(|it| _ = templates.remove(&it.file));
        let mut naming = Naming::new(&Reader::new(templates.or_builtin(), Layout::default()), false);
        let mut upright = match naming.taught().find_upright(self.picture.clone()) {
            Ok(upright) => upright,
            Err(error) => {
                tracing::debug!(?taught, ?error, "refused");
                return Outcome::Partial;
            }
        };
        let named = naming.without_guessing(&upright).unwrap_or_else(|| naming.guess(&mut upright));
        let outcome = judged(&named.reading.board, &self.truth, named.guessed, lacking);
        if outcome != Outcome::Whole {
            tracing::debug!(?taught, ?outcome, grid = ?named.reading.board.rows(), doubted = ?named.reading.filter.doubted);
        }
        outcome
    }
}

/// A stone and a hole play alike, and pass for each other. Letters that `are_guessed` are arbitrary, so then the
/// tiers must be right, and two cells must have one name just if they hold one kind.
fn judged(read: &Board, truth: &Board, are_guessed: bool, lacking: Option<Cell>) -> Outcome {
    if read.size() != truth.size() {
        return Outcome::Wrong;
    }
    let named: Vec<(Cell, Cell)> =
        read.cells().filter(|it| it.1 != Cell::Unknown).map(|(at, it)| (it, truth[at])).collect();
    let tier = |cell: Cell| -> Option<Tier> { cell.tile().map(|tile| tile.tier) };
    let is_right = |&(name, true_name): &(Cell, Cell)| {
        let agrees = |other: &(Cell, Cell)| (other.0 == name) == (other.1 == true_name);
        tier(name) == tier(true_name)
            && (tier(name).is_none()
                || if are_guessed { named.iter().all(agrees) } else { name == true_name })
    };
    match named.iter().all(is_right) {
        false => Outcome::Wrong,
        true if read.unknown().iter().all(|&at| Some(truth[at]) == lacking) => Outcome::Whole,
        true => Outcome::Partial,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_whole_under_other_letters_and_wrong_with_another_tier_or_a_split_kind() {
        let board = |first_row: &str| format!("{first_row}\nB1 A2 ..\nXX B1 A1").parse::<Board>().unwrap();
        let truth = board("A1 B1 C1");
        for (row, are_guessed, outcome) in [
            ("A1 B1 C1", false, Outcome::Whole),
            ("A1 B1 D1", true, Outcome::Whole),
            ("A1 B1 D1", false, Outcome::Wrong),
            ("A1 B1 C2", true, Outcome::Wrong),
            ("D1 B1 C1", true, Outcome::Wrong),
            ("A1 B1 XX", true, Outcome::Wrong),
            ("A1 B1 ??", true, Outcome::Partial),
        ] {
            assert_eq!(judged(&board(row), &truth, are_guessed, None), outcome, "{row}");
        }
    }
}
