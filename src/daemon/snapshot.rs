//! How things stand after one step. It is all that the terminal, the overlay and the page know.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::undo::Undoable;
use crate::advisor::{Advisor, Doubt, Event, State, View};
use crate::capture::{Frame, SourceSpec, WayInUse};
use crate::config::Settings;
use crate::follow::{Facts, Question};
use crate::game::{Drops, FamilyNames, Preset, Square};
use crate::lang::{Say, Text};
use crate::vision::{Framing, Layout, MarkFit, Template, Templates};

pub struct Snapshot {
    pub settings: Arc<Settings>,
    pub source: Option<SourceSpec>,
    /// Why `source` was taken, if nobody named it.
    pub way: Option<WayInUse>,
    pub frame: Option<Arc<Frame>>,
    pub frames_seen: u64,
    /// The frame upright, or what the frames since the board came to rest have in common.
    pub picture: Option<Arc<RgbImage>>,
    pub view: Option<View>,
    pub doubts: Vec<(Square, Doubt)>,
    pub mark_fit: Option<MarkFit>,
    /// What sets `frame` upright, as `view` is.
    pub framing: Framing,
    pub layout: Layout,
    pub state: State,
    pub game: Option<GameSummary>,
    pub templates: Templates,
    /// The tiles that the player can change.
    pub editable: Templates,
    pub(super) reads_by_builtin: bool,
    /// What the player calls the game's families.
    pub names: FamilyNames,
    /// The newest first.
    pub undoable: Vec<Undoable>,
    /// What has been said since the last snapshot.
    pub news: Vec<News>,
    /// The latest notices, newest first.
    pub notices: Vec<Text>,
    /// Why something could not be saved, for as long as it has not been.
    pub unsaved: Vec<Text>,
    /// The time on the recording's clock, if the source is one.
    pub at: Option<Duration>,
}

impl Snapshot {
    /// With nothing said.
    pub(super) fn of(advisor: &Advisor, settings: &Arc<Settings>, screen: &Screen) -> Snapshot {
        Snapshot {
            settings: settings.clone(),
            source: screen.source.clone(),
            way: screen
                .way
                .clone()
                .filter(|way| Some(&way.spec) == screen.source.as_ref() && settings.source().is_none()),
            frame: screen.frame.clone(),
            picture: advisor.picture().cloned(),
            doubts: advisor.doubts(),
            mark_fit: advisor.mark_fit(),
            frames_seen: screen.frames_seen,
            view: advisor.view().cloned(),
            framing: advisor.framing(),
            layout: advisor.layout().clone(),
            state: advisor.state().clone(),
            game: advisor.facts().map(|facts| GameSummary::of(facts)),
            templates: advisor.templates().clone(),
            editable: advisor.editable_templates(),
            reads_by_builtin: advisor.reads_by_builtin(),
            names: advisor.names(),
            undoable: Vec::new(),
            news: Vec::new(),
            notices: Vec::new(),
            unsaved: Vec::new(),
            at: None,
        }
    }

    /// The pictures behind the game's letters.
    pub fn looks(&self) -> &[Template] {
        let own = self.templates.entries();
        if self.reads_by_builtin || own.is_empty() { self.templates.fallback() } else { own }
    }
}

/// What the capture worker last showed, and from where.
#[derive(Default)]
pub(super) struct Screen {
    pub source: Option<SourceSpec>,
    /// What the player was last told of a source that nobody named.
    pub way: Option<WayInUse>,
    pub frame: Option<Arc<Frame>>,
    pub frames_seen: u64,
    /// Whether the frame is a screenshot.
    pub is_still: bool,
}

#[derive(Clone)]
pub enum News {
    Advisor(Event),
    /// Of the source or the files.
    Daemon(Text),
    /// With no source named, another way has been taken.
    Way(WayInUse),
}

impl News {
    pub(super) fn notice(&self, names: &FamilyNames) -> Option<Text> {
        match self {
            News::Advisor(Event::Notice(notice)) => Some(names.applied_to(&notice.say())),
            News::Advisor(_) => None,
            News::Daemon(words) => Some(words.clone()),
            News::Way(way) => Some(way.briefly()),
        }
    }
}

pub struct GameSummary {
    pub mode: Preset,
    pub steps: u32,
    pub steps_are_assumed: bool,
    /// What the counter shows, if the player's steps are used in its place.
    pub overruled_counter: Option<u32>,
    pub score: u64,
    pub score_is_estimate: bool,
    pub drops: Drops,
    pub cycle: Option<usize>,
    pub questions: Vec<Question>,
}

impl GameSummary {
    fn of(Facts { setup, count, theory, steps_are_assumed, questions, .. }: &Facts) -> GameSummary {
        GameSummary {
            mode: theory.rules.preset,
            steps: count.steps,
            steps_are_assumed: *steps_are_assumed,
            overruled_counter: count.overruled_counter,
            score: count.score,
            score_is_estimate: count.score_is_estimate,
            drops: setup.drops.clone(),
            cycle: theory.cycle,
            questions: questions.clone(),
        }
    }
}
