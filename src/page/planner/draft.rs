//! The game in the planner as it stands, which may not be playable yet.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use image::RgbImage;
use serde::{Deserialize, Serialize};

use super::questions;
use super::screenshot::Screenshot;
use crate::advisor::Missing;
use crate::config::Settings;
use crate::daemon::Snapshot;
use crate::files::{BoardFile, GameChoices};
use crate::game::{
    Board, Cell, DEFAULT_STEPS, Drops, DropsError, FamilyNames, Position, Preset, Renaming, Setup,
    SetupError, Tile,
};
use crate::lang::{Text, text};
use crate::page::cast::Cast;
use crate::show::portraits::Portraits;
use crate::store::read_cycles;

const HELD: &str = "api/planner/pictures/";

/// A part of a game that neither its screen, its file nor the player has stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Assumed {
    Mode,
    Steps,
    Cycle,
}

#[derive(Clone)]
pub enum Origin {
    Screenshot(Arc<Screenshot>),
    /// A video or several screenshots, with what they did not show.
    WholeGame(Arc<[Missing]>),
    /// The last run's.
    Saved,
    Live,
    Game,
    Text,
    Kept,
    Empty,
}

#[derive(Clone)]
pub struct Draft {
    pub setup: Setup,
    pub assumed: BTreeSet<Assumed>,
    pub origin: Origin,
    pub cast: Cast,
    /// The pictures of the cast that no file holds, by the last part of their address.
    pub held: BTreeMap<String, Arc<RgbImage>>,
}

impl Draft {
    /// What is not `stated` comes from the settings, or else is the default.
    pub fn new(
        board: Board,
        stated: &GameChoices,
        settings: &Settings,
        origin: Origin,
    ) -> Result<Draft, DropsError> {
        let chosen = stated.or(&settings.flags.game).or(&settings.config.game);
        let rules = chosen.rules.unwrap_or(Preset::King.into());
        let cycle = chosen.cycle.unwrap_or(rules.preset.cycle());
        let setup = Setup {
            board,
            rules: rules.rules(),
            steps: chosen.steps.unwrap_or(DEFAULT_STEPS),
            drops: Drops::new(chosen.drops.as_deref().unwrap_or_default(), cycle)?,
            goal: chosen.goal.flatten(),
            unsure: Default::default(),
        };
        let assumed = [
            chosen.rules.is_none_or(|it| it.is_automatic).then_some(Assumed::Mode),
            // The settings' steps are those of some game, and say nothing of this board.
            stated.steps.is_none().then_some(Assumed::Steps),
            chosen.cycle.is_none().then_some(Assumed::Cycle),
        ];
        Ok(Draft { assumed: assumed.into_iter().flatten().collect(), ..Draft::of(&setup, origin) })
    }

    /// A game of which all has been stated.
    pub fn of(setup: &Setup, origin: Origin) -> Draft {
        Draft {
            setup: setup.clone(),
            assumed: BTreeSet::new(),
            origin,
            cast: Cast::default(),
            held: BTreeMap::new(),
        }
    }

    /// Keeps the pictures of the tiers in question, since an answer here or in Live moves their names.
    pub fn hold_pictures(&mut self, live: &Snapshot) {
        let is_in_question = |tier| self.setup.unsure.iter().any(|kind| kind.tier == tier);
        let kinds = questions::kinds_in(&self.setup).into_iter();
        let kinds: Vec<Tile> =
            kinds.filter(|kind| self.cast.families.is_none() && is_in_question(kind.tier)).collect();
        for kind in kinds {
            let cell = Cell::Tile(kind);
            let own = match &self.origin {
                Origin::Screenshot(shot) => shot.picture_of(cell).cloned().map(Arc::new),
                _ => None,
            };
            let template = || live.looks().iter().find(|it| it.cell == cell).map(|it| it.picture.clone());
            own.or_else(template).into_iter().for_each(|picture| self.hold(cell, picture));
        }
    }

    pub fn hold(&mut self, cell: Cell, picture: Arc<RgbImage>) {
        let mut hasher = DefaultHasher::new();
        picture.as_raw().hash(&mut hasher);
        let id = format!("{:x}", hasher.finish());
        self.cast.pictures.insert(cell.to_string(), format!("{HELD}{id}"));
        self.held.insert(id, picture);
    }

    /// The pictures that go before the templates. A name with none is shown by its letters.
    pub fn own_pictures(&self) -> BTreeMap<Cell, Option<&RgbImage>> {
        let mut pictures = BTreeMap::new();
        if let Origin::Screenshot(shot) = &self.origin {
            let own = shot.own_pictures(&self.setup.board).into_iter();
            pictures.extend(
                own.map(|(cell, square)| (cell, square.and_then(|it| Some(shot.look_at(it)?.picture())))),
            );
        }
        for (name, address) in &self.cast.pictures {
            let Ok(cell) = name.parse::<Cell>() else { continue };
            let held = address.strip_prefix(HELD).and_then(|id| self.held.get(id)).map(Arc::as_ref);
            let own = pictures.entry(cell).or_default();
            *own = held.or(*own);
        }
        pictures
    }

    /// Its tiles as the page shows them.
    pub fn portraits(&self, live: &Snapshot) -> Portraits {
        let (own, mut names) = (self.own_pictures(), FamilyNames::default());
        let is_todays = |cell: Cell| self.cast.families.is_none() && !own.contains_key(&cell);
        for family in self.setup.board.families() {
            let today = || live.names.get(family).filter(|_| is_todays(Cell::Tile(Tile::white(family))));
            let name =
                self.cast.families.as_ref().and_then(|it| it.get(&family.to_string())).map(String::as_str);
            names.set(family, name.or_else(today).map(str::to_owned));
        }
        let todays = live.looks().iter().filter(|it| is_todays(it.cell)).map(|it| (it.cell, &*it.picture));
        Portraits::new(own.iter().filter_map(|(&cell, &it)| Some((cell, it?))).chain(todays), names)
    }

    /// What its video or screenshots did not show, and the player has not filled in since.
    pub fn missing(&self) -> Vec<&Missing> {
        let Origin::WholeGame(missing) = &self.origin else { return Vec::new() };
        // Unread cells, guessed families and assumed steps are each shown where they are put right.
        let is_of_drops =
            |it: &&Missing| !matches!(it, Missing::Cells(_) | Missing::Families(_) | Missing::Counter);
        missing.iter().filter(is_of_drops).filter(|_| !self.setup.drops.fully_known()).collect()
    }

    pub fn position(&self) -> Result<Position, SetupError> {
        Position::new(self.setup.clone())
    }

    pub fn board_file(&self) -> BoardFile {
        BoardFile::of(&self.setup)
    }

    /// The game as the advisor would spell it. A file's letters may be another player's, which the board in
    /// view tells if it is this one.
    pub fn in_live_letters(&self, live: &Snapshot) -> Result<Setup, Text> {
        let seen =
            live.view.as_ref().and_then(|view| Renaming::between(&self.setup.board, &view.reading.board));
        match (seen, &self.origin) {
            (Some(renaming), _) => Ok(renaming.apply(&self.setup)),
            (None, Origin::Screenshot(shot)) if shot.is_guessed => Err(text!(
                "these tiles have not been learnt yet; open this board in the game, and try again",
                "这些棋子还没有学习过；请先在游戏里打开这个沙盘，再试一次"
            )),
            (None, _) => Ok(self.setup.clone()),
        }
    }

    /// Fills in the cycle that was learnt when a game started on this board, if the drops agree with it.
    pub fn recall_drops(&mut self, settings: &Settings) {
        let Setup { board, drops, .. } = &mut self.setup;
        let learnt = read_cycles(&settings.journals_folder()).recall_as_on(board);
        let learnt = learnt.filter(|learnt| drops.cycle() == learnt.cycle());
        if let Some(filled) = learnt.and_then(|learnt| drops.knowing(&learnt.listed().collect::<Vec<_>>())) {
            *drops = filled;
        }
        if drops.fully_known() {
            self.assumed.remove(&Assumed::Cycle);
        }
    }
}
