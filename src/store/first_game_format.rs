//! Version 1 of `current-game.json`, which held conclusions and no log. It becomes a log of one rest, with the
//! score, the steps and the drops stated.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::journal_file::JournalFile;
use crate::advisor::{SavedGame, SavedGoal, SavedLook, SavedPlan, places};
use crate::follow::{Entry, Log, Picture, PictureId, Precedent, Rest, Sighting, Spelt, Statement};
use crate::game::{Board, Cell};
use crate::vision::{Layout, Template, Templates};

/// A cycle counted as confirmed after this many drops.
const CONFIRMING_DROPS: usize = 8;

#[derive(Deserialize)]
pub(super) struct FirstFormat {
    game: Game,
    journal: Option<Journal>,
}

#[derive(Deserialize)]
struct Game {
    follower: Follower,
    plan: Option<SavedPlan>,
    #[serde(default)]
    goal: Option<SavedGoal>,
    #[serde(default)]
    looks_on_probation: Vec<SavedLook>,
}

#[derive(Deserialize)]
struct Follower {
    told: Told,
    found: Found,
    screen: Screen,
    steps: u32,
    steps_are_sure: bool,
    #[serde(default)]
    score_is_estimate: bool,
    worlds: Vec<World>,
    #[serde(default)]
    borne_out: usize,
}

#[derive(Deserialize)]
struct Told {
    mode: String,
    steps: u32,
}

#[derive(Deserialize)]
struct Found {
    landing: String,
    fill: String,
    stones: String,
    cycle: Option<usize>,
}

#[derive(Deserialize)]
struct Screen {
    board: Spelt<Board>,
    counter: Option<u32>,
    preview: Vec<Spelt<Cell>>,
}

#[derive(Deserialize)]
struct World {
    drops: Vec<Spelt<Cell>>,
    score: u64,
}

#[derive(Deserialize)]
struct Journal {
    name: String,
    started: String,
    /// How many changes the file held, and the lines that were about to be added.
    written: usize,
    unwritten: Vec<String>,
}

impl FirstFormat {
    pub fn upgraded(self, templates: &Templates, journals: &Path) -> (SavedGame, Option<JournalFile>) {
        let Game { follower, plan, goal, looks_on_probation } = self.game;
        let on_probation: Vec<Template> = looks_on_probation.iter().filter_map(SavedLook::template).collect();
        let own: Vec<Template> = templates.entries().iter().cloned().chain(on_probation).collect();
        let has_all = |looks: &[Template]| {
            follower.screen.board.0.tiles().all(|it| looks.iter().any(|look| look.cell.tile() == Some(it.1)))
        };
        let is_builtin = !has_all(&own) && has_all(templates.fallback());
        let log = follower.log(if is_builtin { templates.fallback() } else { &own });
        let journal = self.journal.map(|Journal { name, started, written, unwritten }| {
            let mut journal = JournalFile { name, started, earlier: Vec::new(), written: String::new() };
            let text = std::fs::read_to_string(journal.path(journals)).unwrap_or_default();
            journal.earlier = text
                .split_inclusive('\n')
                .skip(1)
                .take(written)
                .map(str::to_owned)
                .chain(unwritten)
                .collect();
            journal
        });
        (
            SavedGame { log, is_builtin, told_steps: follower.told.steps, looks_on_probation, plan, goal },
            journal,
        )
    }
}

impl Follower {
    fn log(&self, looks: &[Template]) -> Log {
        let Screen { board: Spelt(board), counter, preview } = &self.screen;
        let picture_of = |cell: Cell| looks.iter().find(|it| it.cell == cell).map(|it| PictureId(it.id));
        let sighting = |(_, cell): (_, Cell)| match cell {
            Cell::Tile(tile) => picture_of(cell).map_or(Sighting::Card(tile.tier), Sighting::Clear),
            Cell::Stone | Cell::Hole => Sighting::NoCard,
            Cell::Unknown => Sighting::Hidden,
        };
        let size = board.size();
        let rest = Rest {
            size: Spelt(size),
            cells: board.cells().map(sighting).collect(),
            badges: size.squares().map(|square| board.bonus(square)).collect(),
            holes: board.cells().filter(|it| it.1 == Cell::Hole).map(|it| size.index(it.0)).collect(),
            counter: *counter,
            preview: preview.iter().map(|drop| picture_of(drop.0)).collect(),
            places: places(&Layout::default()),
            advised: None,
        };
        let shown = board.cells().map(|(_, cell)| cell).chain(preview.iter().map(|drop| drop.0));
        let pictures = shown.filter_map(|cell| Some((picture_of(cell)?, Picture::of(cell)))).collect();
        let score = self.worlds.first().map_or(0, |world| world.score);
        let score = if self.score_is_estimate { Statement::Estimate(score) } else { Statement::Score(score) };
        let steps =
            (self.steps_are_sure && *counter != Some(self.steps)).then_some(Statement::Steps(self.steps));
        let statements = [score].into_iter().chain(steps).map(Entry::Statement);
        let entries = [Entry::Rest(rest), Entry::Precedent(self.precedent())].into_iter().chain(statements);
        Log { entries: entries.map(Arc::new).collect(), pictures, opening_steps: self.told.steps }
    }

    fn precedent(&self) -> Precedent {
        let Found { landing, fill, stones, cycle } = &self.found;
        let first = self.worlds.first().map_or(&[][..], |world| &world.drops);
        let is_agreed =
            |ahead: usize| self.worlds.iter().all(|world| world.drops.get(ahead) == first.get(ahead));
        // A whole cycle would be taken for confirmed, so one that was not goes without its last drop.
        let known =
            first.len() - usize::from(cycle.is_some() && self.borne_out < CONFIRMING_DROPS).min(first.len());
        let mode = match (self.told.mode.as_str(), cycle, landing.as_str()) {
            ("open", Some(_), _) => "king",
            ("open", None, "highest") => "boss",
            ("open", None, _) => "sequel",
            (mode, ..) => mode,
        };
        Precedent {
            board: self.screen.board.clone(),
            drops: (0..known)
                .map(|ahead| if is_agreed(ahead) { first[ahead] } else { Spelt(Cell::Unknown) })
                .collect(),
            cycle: *cycle,
            rules: Some([mode, landing, fill, stones].map(str::to_owned)),
            steps: Some(self.steps),
        }
    }
}
