//! A video, a recording or some screenshots, read as one game to learn its first board.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::effect::{Effect, Journal, Save};
use super::input::Input;
use super::machine::Advisor;
use super::memory::Memory;
use super::reading::tiles;
use super::settings::AdvisorSettings;
use super::state::Waiting;
use crate::follow::{Cause, Facts, PictureId};
use crate::game::{Drops, Setup, Square, Tile};
use crate::vision::{FindError, Template, Templates};

/// Frames that are no further apart are samples of a moving picture. A later one shows that the last has stood.
const SAMPLED: Duration = Duration::from_millis(350);
/// A frame that stands is looked at this often, for as long as that can tell anything new.
const LOOKS: (Duration, u32) = (Duration::from_millis(100), 60);
/// A merge of three draws two, and cascades draw more.
const DROPS_A_MOVE: usize = 3;

pub struct GameReader {
    /// Its searches are never answered.
    advisor: Advisor,
    settings: AdvisorSettings,
    taught: Templates,
    now: Duration,
    last_frame: Option<Duration>,
    /// The games so far, with whether the built-in tiles read each.
    games: BTreeMap<u64, (Box<Journal>, bool)>,
    /// The most telling reason for which a picture gave no board.
    failure: Waiting,
}

pub struct WholeGame {
    /// The first board, with all that the game has shown for certain.
    pub first: Setup,
    pub facts: Arc<Facts>,
    /// The templates that it was read with, and those that it has taught, under the letters of `first`.
    pub templates: Templates,
    pub is_builtin: bool,
    pub missing: Vec<Missing>,
}

/// What keeps a plan for the first board from being exact.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Missing {
    Cells(Vec<Square>),
    /// About so many more would show the cycle.
    Moves(usize),
    /// Too many changes could not be retraced to show the cycle.
    BoardsBetween,
    /// The cycle is known, but not where in it the game began.
    FirstMoves,
    /// The drops did not keep to a cycle.
    Repetition,
    Families(Vec<Tile>),
    Counter,
}

impl GameReader {
    pub fn new(settings: AdvisorSettings, taught: Templates) -> GameReader {
        let memory =
            Memory { templates: taught.clone(), cycles: Arc::default(), plans: Arc::default(), game: None };
        let (advisor, failure) =
            (Advisor::new(settings.clone(), memory), Waiting::NoBoard(FindError::NoBoard));
        GameReader {
            advisor,
            settings,
            taught,
            now: Duration::ZERO,
            last_frame: None,
            games: BTreeMap::new(),
            failure,
        }
    }

    /// Takes the frame `at` this time of its recording. Our own recordings have the `looks`, in milliseconds, at
    /// which the frame before was seen to stand.
    pub fn push_frame(&mut self, at: Duration, looks: Option<&[u64]>, picture: RgbImage) {
        // A clock that goes back is that of the next recording.
        let last = self.last_frame.replace(at).unwrap_or(at).min(at);
        let (start, end) = (self.now, self.now + (at - last));
        for look in looks.unwrap_or_default().iter().map(|&it| Duration::from_millis(it)) {
            self.now = (start + look.saturating_sub(last)).clamp(self.now, end);
            self.step(Input::Unchanged);
        }
        if looks.is_none() {
            self.stand_until(end.saturating_sub(SAMPLED));
        }
        self.now = end;
        self.step(Input::Frame { image: Arc::new(picture), still: false });
    }

    /// Takes the next screenshot, or says why it is left out.
    pub fn push_screenshot(&mut self, picture: RgbImage) -> Result<(), Waiting> {
        // Screenshots are too far apart to tell a new game from a few moves, so the player's word is taken.
        if !std::mem::replace(&mut self.settings.overrides.one_game, true) {
            self.step(Input::Settings(self.settings.clone()));
        }
        self.now += LOOKS.0;
        self.step(Input::Frame { image: Arc::new(picture), still: true });
        self.stand_until(self.now + 2 * LOOKS.0);
        match self.advisor.state().waiting() {
            Some(reason) if !self.advisor.shows_the_game() => Err(reason.clone()),
            _ => Ok(()),
        }
    }

    fn stand_until(&mut self, end: Duration) {
        let start = self.now;
        for now in (1..=LOOKS.1).map(|look| start + LOOKS.0 * look).take_while(|&now| now < end) {
            self.now = now;
            self.step(Input::Unchanged);
        }
    }

    fn step(&mut self, input: Input) {
        for effect in self.advisor.step(input, self.now) {
            if let Effect::Save(Save::Game(saved, journal, _)) = effect {
                self.games.insert(journal.game, (journal, saved.is_builtin));
            }
        }
        let is_telling =
            |it: &&Waiting| !matches!(it, Waiting::Moving | Waiting::NoBoard(FindError::NoBoard));
        self.advisor
            .state()
            .waiting()
            .filter(is_telling)
            .into_iter()
            .for_each(|it| self.failure = it.clone());
    }

    /// The game of which most was seen, or why there is none.
    pub fn finish(mut self) -> Result<WholeGame, Waiting> {
        // A frame in which tiles have moved is read only when it is looked at again.
        self.stand_until(self.now + 2 * LOOKS.0);
        // The last frame stands for ever, unless the recording was stopped in mid-move.
        if self.games.is_empty() || self.advisor.view().is_some_and(|view| view.reading.unread().is_none()) {
            self.stand_until(self.now + LOOKS.0 * LOOKS.1);
        }
        let longest = self.games.into_values().rev().max_by_key(|(it, _)| it.follower.log().rests().count());
        let (journal, is_builtin) = longest.ok_or(self.failure)?;
        let mut templates = self.taught;
        for picture in journal.pictures.entries().iter().filter(|_| !is_builtin) {
            templates.insert(Template { on_probation: true, confirmed: false, ..picture.clone() });
        }
        let follower = journal.follower.scouted(tiles::library(&templates, is_builtin));
        let facts = follower.facts().clone();
        if !is_builtin {
            tiles::learn(&mut templates, &facts);
        }
        let records = follower.records();
        let lost = records.iter().filter(|it| it.turns.is_empty() && it.cause != Cause::Untraced).count();
        let mut first = Setup { goal: self.settings.game.goal, ..facts.first.clone() };
        let cycle = match (facts.is_cycle_confirmed, first.drops.fully_known()) {
            _ if self.settings.game.cycle == 0 || !first.rules.refill => None,
            (true, true) => None,
            (true, false) => Some(Missing::FirstMoves),
            (false, _) if 3 * lost > records.len() => Some(Missing::BoardsBetween),
            (false, _) if facts.theory.cycle.is_none() => Some(Missing::Repetition),
            (false, _) => Some(Missing::Moves(follower.drops_wanted().div_ceil(DROPS_A_MOVE))),
        };
        if !facts.is_cycle_confirmed && first.drops.fully_known() {
            // Any twelve drops make a cycle. That they repeat has yet to be seen.
            first.drops = Drops::once(first.drops.listed()).with_cycle(0);
        }
        let (unread, has_counter) =
            (first.board.unknown(), follower.log().rests().any(|it| it.counter.is_some()));
        let missing = [
            (!unread.is_empty()).then_some(Missing::Cells(unread)),
            cycle,
            (!first.unsure.is_empty()).then(|| Missing::Families(first.unsure.iter().copied().collect())),
            (!has_counter && !self.settings.game.steps_are_given).then_some(Missing::Counter),
        ];
        Ok(WholeGame {
            first,
            facts,
            templates,
            is_builtin,
            missing: missing.into_iter().flatten().collect(),
        })
    }
}

impl WholeGame {
    /// The pictures of its tiles, and of the other tiers of its families.
    pub fn pictures(&self) -> impl Iterator<Item = &Template> {
        let families = self.first.board.families();
        self.templates.reading(self.is_builtin).iter().filter(move |it| {
            self.facts.pictures.contains_key(&PictureId(it.id))
                || it.cell.tile().is_some_and(|tile| families.contains(&tile.family))
        })
    }
}
