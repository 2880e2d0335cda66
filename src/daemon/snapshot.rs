//! How things stand after one step. It is all that the terminal, the overlay and the page know.

use std::sync::Arc;
use std::time::Duration;

use crate::advisor::{Advisor, Event, State, View};
use crate::capture::{Frame, SourceSpec, WayInUse};
use crate::config::Settings;
use crate::follow::Follower;
use crate::game::{Drops, Preset};
use crate::lang::{Say, Text};
use crate::vision::{Layout, Orientation, Templates};

pub struct Snapshot {
    pub settings: Arc<Settings>,
    pub source: Option<SourceSpec>,
    pub frame: Option<Arc<Frame>>,
    pub frames_seen: u64,
    pub view: Option<View>,
    /// What sets `frame` upright, as `view` is.
    pub orientation: Orientation,
    pub layout: Layout,
    pub state: State,
    pub game: Option<GameSummary>,
    pub templates: Templates,
    /// What has been said since the last snapshot.
    pub news: Vec<News>,
    /// The latest notices, newest first.
    pub notices: Vec<Text>,
    /// The time on the recording's clock, if the source is one.
    pub at: Option<Duration>,
}

impl Snapshot {
    /// With nothing said.
    pub(super) fn of(advisor: &Advisor, settings: &Arc<Settings>, screen: &Screen) -> Snapshot {
        Snapshot {
            settings: settings.clone(),
            source: screen.source.clone(),
            frame: screen.frame.clone(),
            frames_seen: screen.frames_seen,
            view: advisor.view().cloned(),
            orientation: advisor.orientation(),
            layout: advisor.layout().clone(),
            state: advisor.state().clone(),
            game: advisor.follower().map(GameSummary::of),
            templates: advisor.templates().clone(),
            news: Vec::new(),
            notices: Vec::new(),
            at: None,
        }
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
    /// Whether frames show one window or device, and so nothing but the game.
    pub is_game_alone: bool,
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
    pub(super) fn notice(&self) -> Option<Text> {
        match self {
            News::Advisor(Event::Notice(notice)) => Some(notice.say()),
            News::Advisor(_) => None,
            News::Daemon(words) => Some(words.clone()),
            News::Way(way) => Some(way.say()),
        }
    }
}

pub struct GameSummary {
    pub mode: Preset,
    pub steps: u32,
    pub steps_are_assumed: bool,
    pub score: u64,
    pub drops: Drops,
    pub cycle: Option<usize>,
}

impl GameSummary {
    fn of(follower: &Follower) -> GameSummary {
        GameSummary {
            mode: follower.theory().rules.preset,
            steps: follower.steps(),
            steps_are_assumed: follower.steps_are_assumed(),
            score: follower.score(),
            drops: follower.drops(),
            cycle: follower.theory().cycle,
        }
    }
}
