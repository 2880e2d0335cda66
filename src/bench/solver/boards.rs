//! The games that the suites with known drops are run on.

use super::advise::advise;
use crate::files::BoardFile;
use crate::game::{DEFAULT_STEPS, Deal, Drops, Position, Preset, Setup};
use crate::lang::{Text, text};
use crate::solver::{Options, Strategy, Techniques};

/// The files of `fixtures/boards`, each with its name.
macro_rules! fixtures {
    ($($families:literal)*) => { [$(fixtures!($families: 0 1 2 3 4 5 6 7 8 9)),*] };
    ($families:literal: $($number:literal)*) => { [$(fixtures!(= concat!("king-", $families, "f-", $number, ".yaml"))),*] };
    (= $name:expr) => { ($name, include_str!(concat!("../../../fixtures/boards/", $name))) };
}

const FIXTURES: [[(&str, &str); 10]; 3] = fixtures!(3 4 5);
/// A row for each fixture; the second column is an independent implementation of the article's solver.
const REFERENCE: &str = include_str!("../../../fixtures/boards/reference.tsv");

pub struct Boards {
    pub(super) games: Vec<Game>,
    /// What they are and where their baseline comes from, for a title.
    pub(super) about: Text,
}

pub(super) struct Game {
    pub position: Position,
    /// What the article's solver scores on it.
    pub baseline: u64,
}

impl Boards {
    /// The first `each` fixtures of three, four and five families. Nothing was tuned on them.
    pub fn reference(each: usize) -> Boards {
        let game = |&(name, text): &(&str, &str)| {
            let BoardFile { board, game, .. } = BoardFile::parse(text).ok()?;
            let drops = Drops::new(&game.drops?, game.cycle?).ok()?;
            let setup = Setup {
                board,
                drops,
                rules: game.rules?.rules(),
                steps: game.steps.unwrap_or(DEFAULT_STEPS),
                goal: None,
                unsure: Default::default(),
            };
            let row = REFERENCE.lines().find_map(|line| line.strip_prefix(name))?;
            Some(Game {
                position: Position::new(setup).ok()?,
                baseline: row.split_whitespace().next()?.parse().ok()?,
            })
        };
        let files = FIXTURES.iter().flat_map(|files| files.iter().take(each));
        let games: Vec<Game> = files.map(|file| game(file).expect("the fixtures are sound")).collect();
        let count = games.len();
        Boards { games, about: text!("{count} reference boards", "{count} 个基准沙盘") }
    }

    /// `each` fresh boards of three, four and five families, with two to five stones.
    pub fn dealt(each: usize, seed: u64) -> Boards {
        let mut rng = fastrand::Rng::with_seed(seed);
        let article = Options { strategy: Strategy::Article, width: Some(7), ..Options::default() };
        let game = |families| {
            let deal = Deal { families, stones: rng.usize(2..=5), ..Deal::new(Preset::King.rules()) };
            let position = deal.position(rng.u64(..));
            Game { baseline: advise(&position, &article, &Techniques::default()).score, position }
        };
        let games: Vec<Game> =
            (3..=5).flat_map(|families| std::iter::repeat_n(families, each)).map(game).collect();
        let count = games.len();
        Boards { games, about: text!("{count} dealt boards", "{count} 个随机沙盘") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::tally::Mean;

    fn over_the_reference(strategy: Strategy, width: usize, each: usize) -> f64 {
        let options = Options { strategy, width: Some(width), threads: 1, ..Options::default() };
        let pair =
            |game: &Game| (advise(&game.position, &options, &Techniques::default()).score, game.baseline);
        Mean::of_ratios(Boards::reference(each).games.iter().map(pair)).value
    }

    #[test]
    fn the_articles_solver_scores_within_a_tenth_of_an_independent_one() {
        assert_eq!(Boards::reference(10).games.len(), 30);
        assert!((0.9..1.1).contains(&over_the_reference(Strategy::Article, 7, 10)));
    }

    #[test]
    fn the_fitted_value_beats_the_articles_at_the_same_width() {
        assert!(over_the_reference(Strategy::Beam, 7, 3) > 1.2);
    }
}
