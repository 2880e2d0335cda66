//! A follower as plain data, from which another run goes on exactly where this one was.
//!
//! These types are a stored format. A field that is added needs a default.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::belief::{Belief, World};
use super::history::History;
use super::tally::Tally;
use super::{Change, Follower, GameSettings, Observation, Theory};
use crate::game::{Board, Cell, Drops, Family, MAX_STEPS, Move, Tile};

/// A value that is stored as board files spell it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spelt<T>(pub T);

impl<T: Display> Serialize for Spelt<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Spelt<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Spelt<T>, D::Error> {
        String::deserialize(deserializer)?.parse().map(Spelt).map_err(de::Error::custom)
    }
}

/// `??` for one that is not known.
type Tiles = Vec<Spelt<Cell>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedFollower {
    told: Told,
    /// The rules that the game has turned out to have. The others are the settings'.
    found: Found,
    first: Spelt<Board>,
    screen: SavedObservation,
    steps: u32,
    steps_are_sure: bool,
    #[serde(default)]
    counter_is_overruled: bool,
    #[serde(default)]
    score_is_estimate: bool,
    #[serde(default)]
    tally: Option<Tally>,
    worlds: Vec<SavedWorld>,
    #[serde(default)]
    borne_out: usize,
    history: Vec<SavedChange>,
    history_is_shortened: bool,
    whites: Tiles,
    dropped: Vec<(Spelt<Cell>, u32)>,
}

/// The settings that the game was followed under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Told {
    mode: String,
    steps: u32,
    cycle: usize,
    drops: Tiles,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Found {
    landing: String,
    fill: String,
    stones: String,
    cycle: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedObservation {
    board: Spelt<Board>,
    counter: Option<u32>,
    preview: Tiles,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedWorld {
    drops: Tiles,
    drawn: Option<usize>,
    score: u64,
    weight: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedChange {
    before: SavedObservation,
    after: SavedObservation,
    plan: Vec<Spelt<Move>>,
    whites: Tiles,
    score_before: u64,
}

impl SavedFollower {
    pub fn of(follower: &Follower, settings: &GameSettings) -> SavedFollower {
        let world = |world: &World| SavedWorld {
            drops: spell(world.drops.listed()),
            drawn: world.drawn,
            score: world.score,
            weight: world.weight,
        };
        let change = |(change, score_before): &(Change, u64)| SavedChange {
            before: SavedObservation::of(&change.before),
            after: SavedObservation::of(&change.after),
            plan: change.plan.iter().copied().map(Spelt).collect(),
            whites: whites(&change.families),
            score_before: *score_before,
        };
        SavedFollower {
            told: Told::of(settings),
            found: Found::of(follower.theory()),
            first: Spelt(follower.first.clone()),
            screen: SavedObservation::of(&follower.observation),
            steps: follower.steps,
            steps_are_sure: follower.steps_are_sure,
            counter_is_overruled: follower.counter_is_overruled,
            score_is_estimate: follower.estimates.remain(),
            tally: Some(follower.tally.clone()),
            worlds: follower.belief.worlds.iter().map(world).collect(),
            borne_out: follower.belief.borne_out,
            history: follower.history.changes.iter().map(change).collect(),
            history_is_shortened: follower.history.shortened,
            whites: whites(&follower.families),
            dropped: follower
                .dropped
                .iter()
                .map(|(&tile, &count)| (Spelt(Cell::Tile(tile)), count))
                .collect(),
        }
    }

    /// `None` if the settings now describe another kind of game, or the data is no game's.
    pub fn restore(&self, settings: &GameSettings) -> Option<Follower> {
        let told = Told::of(settings);
        if told != (Told { steps: told.steps, ..self.told.clone() }) || !self.is_sound() {
            return None;
        }
        let theories =
            Theory { rules: settings.rules.rules(), cycle: self.found.cycle }.variants(&settings.rules);
        let theory = theories.into_iter().find(|&theory| Found::of(theory) == self.found)?;
        let theory = if settings.mode_is_open { theory.in_its_mode() } else { theory };
        let world = |saved: &SavedWorld| {
            let drops = Drops::new(&read(&saved.drops), theory.cycle.unwrap_or(0)).ok()?;
            Some(World { drops, drawn: saved.drawn, score: saved.score, weight: saved.weight })
        };
        let change = |saved: &SavedChange| {
            let (before, after) = (saved.before.restore(), saved.after.restore());
            let plan = saved.plan.iter().map(|played| played.0).collect();
            (Change { before, after, plan, families: families(&saved.whites).collect() }, saved.score_before)
        };
        let mut follower = Follower {
            choice: settings.rules,
            mode_is_open: settings.mode_is_open,
            steps_are_given: settings.steps_are_given,
            first: self.first.0.clone(),
            observation: self.screen.restore(),
            steps: self.steps,
            steps_are_sure: self.steps_are_sure,
            counter_is_overruled: self.counter_is_overruled,
            tally: self.tally.clone().unwrap_or_else(|| Tally::roughly(self.worlds[0].score)),
            belief: Belief {
                theory,
                borne_out: self.borne_out,
                worlds: self.worlds.iter().map(world).collect::<Option<_>>()?,
            },
            history: History {
                changes: self.history.iter().map(change).collect(),
                shortened: self.history_is_shortened,
            },
            estimates: Default::default(),
            families: families(&self.whites).collect(),
            dropped: self.dropped.iter().filter_map(|(cell, count)| Some((cell.0.tile()?, *count))).collect(),
        };
        follower.estimates.is_lasting = self.score_is_estimate;
        // Starting again with other `--steps` is how a count without a counter is put right.
        if told.steps != self.told.steps && self.screen.counter.is_none() {
            follower.assume_steps(told.steps);
        }
        Some(follower)
    }

    /// What the follower takes for granted.
    fn is_sound(&self) -> bool {
        let screens = self.history.iter().flat_map(|change| [&change.before, &change.after]);
        screens.chain([&self.screen]).all(|screen| screen.board.0.size() == self.first.0.size())
            && self.steps <= MAX_STEPS
            && !self.worlds.is_empty()
            && self.found.cycle != Some(0)
    }
}

impl Told {
    fn of(settings: &GameSettings) -> Told {
        Told {
            mode: if settings.mode_is_open { "open" } else { settings.rules.preset.name() }.to_owned(),
            steps: settings.steps,
            cycle: settings.cycle,
            drops: spell(settings.drops.iter().copied()),
        }
    }
}

impl Found {
    fn of(Theory { rules, cycle }: Theory) -> Found {
        let (landing, fill, stones) = (rules.landing.name(), rules.fill.name(), rules.stones.name());
        Found { landing: landing.to_owned(), fill: fill.to_owned(), stones: stones.to_owned(), cycle }
    }
}

impl SavedObservation {
    fn of(observation: &Observation) -> SavedObservation {
        let Observation { board, counter, preview } = observation;
        SavedObservation {
            board: Spelt(board.clone()),
            counter: *counter,
            preview: spell(preview.iter().copied()),
        }
    }

    fn restore(&self) -> Observation {
        Observation { board: self.board.0.clone(), counter: self.counter, preview: read(&self.preview) }
    }
}

fn spell(tiles: impl Iterator<Item = Option<Tile>>) -> Tiles {
    tiles.map(|tile| Spelt(tile.into())).collect()
}

fn read(tiles: &Tiles) -> Vec<Option<Tile>> {
    tiles.iter().map(|cell| cell.0.tile()).collect()
}

fn whites<'a>(families: impl IntoIterator<Item = &'a Family>) -> Tiles {
    spell(families.into_iter().map(|&family| Some(Tile::white(family))))
}

fn families(whites: &Tiles) -> impl Iterator<Item = Family> {
    whites.iter().filter_map(|white| Some(white.0.tile()?.family))
}
