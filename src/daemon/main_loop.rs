//! The daemon's thread: each message becomes an input, and each effect is carried out.

mod commands;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::capture_worker::{CaptureWorker, Origin};
use super::handle::Handle;
use super::message::{Grab, Message, Picture};
use super::notice::Notice;
use super::recent_keeper::{Occasion, RecentKeeper};
use super::recorder::Recorder;
use super::search_worker::{SearchHandle, Solver};
use super::settings::for_watching;
use super::snapshot::{News, Screen, Snapshot};
use super::undo::UndoList;
use super::watcher::FileWatcher;
use crate::advisor::{Advisor, CommandError, Effect, Event, GameChange, Input, Memory, Purpose, Save};
use crate::capture::{SourceSpec, WayInUse};
use crate::config::Settings;
use crate::lang::{Lang, Say, Text};
use crate::store::{RecordingFolder, Start, Store, TemplatesError, keep_unread};

/// A scanner lets go of a file within a second or two; a full disk takes longer, and costs only a try.
const SAVE_RETRY_GAP: Duration = Duration::from_secs(1);
/// As many as the page has room for.
const NOTICES_KEPT: usize = 8;

/// What a daemon is made from.
pub struct Parts {
    pub settings: Settings,
    pub origin: Origin,
    pub solver: Solver,
    pub recording: Option<RecordingFolder>,
}

pub struct Daemon {
    advisor: Advisor,
    store: Store,
    settings: Arc<Settings>,
    clock: Clock,
    workers: Workers,
    screen: Screen,
    undo: UndoList,
    /// What is yet to be published.
    news: Vec<News>,
    notices: Vec<Text>,
    /// What was wrong at the last reload, and need not be said again at the next.
    troubles: Vec<Text>,
    inbox: Receiver<Message>,
    handle: Handle,
}

enum Clock {
    Wall(Instant),
    /// It moves only with the recording's frames, and so stands while a hint is searched for.
    Recording(Duration),
}

struct Workers {
    sender: Sender<Message>,
    capture: CaptureWorker,
    solver: Solver,
    search: Option<SearchHandle>,
    recorder: Option<Recorder>,
    recent: RecentKeeper,
    _watcher: Option<FileWatcher>,
}

impl Daemon {
    /// Opens the stored files. No frame is grabbed before [`Daemon::run`].
    pub fn new(Parts { settings, origin, solver, recording }: Parts) -> Result<Daemon, TemplatesError> {
        let (store, settings) = (Store::open(&settings)?, Arc::new(settings));
        let advisor =
            Advisor::new(for_watching(&settings, settings.source().as_ref()), store.memory().clone());
        let ((sender, inbox), started) = (mpsc::channel(), Instant::now());
        let is_playback = is_recording(settings.source());
        // These sources stand still until they are asked for a frame.
        let may_wait = is_playback || matches!(origin, Origin::Given(_));
        let (screen, mut undo) = (Screen::default(), UndoList::default());
        undo.take_tile_changes(store.tile_changes());
        Ok(Daemon {
            handle: Handle::new(sender.clone(), Snapshot::of(&advisor, &settings, &screen)),
            clock: if is_playback { Clock::Recording(Duration::ZERO) } else { Clock::Wall(started) },
            workers: Workers {
                capture: CaptureWorker::start(0, origin, started, sender.clone()),
                solver,
                search: None,
                recorder: recording.map(|folder| Recorder::start(folder, may_wait, sender.clone())),
                recent: RecentKeeper::start(may_wait, sender.clone()),
                _watcher: None,
                sender,
            },
            news: Vec::new(),
            notices: Vec::new(),
            troubles: Vec::new(),
            advisor,
            store,
            settings,
            screen,
            undo,
            inbox,
        })
    }

    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Advises until it is told to quit, or a recording ends. An error is why a recording could not be
    /// played. `listener` gets every snapshot on this thread, so it must not block.
    pub fn run(mut self, mut listener: impl FnMut(&Arc<Snapshot>)) -> Result<(), Text> {
        // A recording is played from the files as they stood, so that it plays the same each time.
        if !self.is_playback() {
            self.reload();
        }
        let (mut ending, mut next_save) = (None, Instant::now());
        let outcome = loop {
            self.publish(&mut listener);
            let is_held = self.is_playback() && self.workers.search.is_some();
            match ending.take_if(|_| !is_held) {
                Some(outcome) => break outcome,
                None if self.advisor.wants_frames() && !is_held => {
                    self.workers.capture.request(self.advisor.view().is_some())
                }
                None => {}
            }
            match self.inbox.recv_timeout(SAVE_RETRY_GAP) {
                Ok(Message::Quit) => break Ok(()),
                Ok(Message::Grabbed(_, Grab { picture: Picture::Lost(cause), is_last: true, .. })) => {
                    break Err(cause);
                }
                Ok(Message::Grabbed(number, grab)) if number == self.workers.capture.number => {
                    ending = grab.is_last.then_some(Ok(()));
                    self.take_grab(grab);
                }
                Ok(Message::Searched(answer)) => self.take_answer(answer),
                Ok(Message::Command(command, reply)) => {
                    let outcome = self.obey(command);
                    self.publish(&mut listener);
                    let _ = reply.send(outcome);
                }
                Ok(Message::FilesChanged) => self.reload(),
                Ok(Message::Notice(notice)) => self.notify(notice),
                Ok(Message::Grabbed(..)) | Err(_) => {}
            }
            self.workers.recent.pass_time(&self.advisor, &self.settings, self.now());
            if self.store.is_behind() && Instant::now() >= next_save {
                self.store.write();
                // An edit to the templates waits for ours to be saved.
                if !self.store.is_behind() && !self.is_playback() {
                    self.reload();
                }
                next_save = Instant::now() + SAVE_RETRY_GAP;
            }
        };
        self.store.write();
        self.publish(&mut listener);
        drop(self.inbox);
        let Workers { capture, search, recorder, recent, .. } = self.workers;
        drop(search);
        recorder.into_iter().for_each(Recorder::finish);
        recent.finish();
        capture.finish();
        outcome
    }

    fn take_grab(&mut self, Grab { picture, time, still, way, .. }: Grab) {
        self.workers.capture.answered();
        if let Clock::Recording(now) = &mut self.clock {
            *now = time;
        }
        self.announce_source(way);
        let input = match picture {
            Picture::New(frame) => {
                let image = frame.image.clone();
                self.screen.is_still = still;
                (self.screen.frame, self.screen.frames_seen) =
                    (Some(Arc::new(frame)), self.screen.frames_seen + 1);
                self.workers
                    .recorder
                    .iter_mut()
                    .for_each(|recorder| recorder.record(time, image.clone(), still));
                Input::Frame { image, still }
            }
            Picture::Unchanged => {
                self.workers.recorder.iter_mut().for_each(|recorder| recorder.look(time));
                Input::Unchanged
            }
            Picture::NoSource => Input::NoSource,
            Picture::Lost(cause) => Input::SourceLost(cause),
        };
        self.screen.frame.take_if(|_| matches!(input, Input::NoSource | Input::SourceLost(_)));
        self.step(input, time);
    }

    fn announce_source(&mut self, way: Option<WayInUse>) {
        let source = way.as_ref().map(|way| way.spec.clone()).or_else(|| self.settings.source());
        let is_new = std::mem::replace(&mut self.screen.source, source.clone()) != source;
        match (way, source) {
            (Some(way), _)
                if is_new || self.screen.way.as_ref().is_none_or(|told| way.is_news_after(told)) =>
            {
                self.screen.way = Some(way.clone());
                self.tell(News::Way(way));
            }
            (None, Some(named)) if is_new => self.tell(News::Daemon(Notice::Watching(named).say())),
            _ => {}
        }
        if is_new {
            self.tell_settings();
        }
    }

    /// A mark is one source's, so the advisor's settings change with the source too.
    fn tell_settings(&mut self) {
        let source = self.screen.source.clone().or_else(|| self.settings.source());
        self.step(Input::Settings(for_watching(&self.settings, source.as_ref())), self.now());
    }

    fn take_answer(&mut self, answer: Input) {
        if let Input::Searched(id, _) | Input::SearchFailed(id) = &answer {
            self.workers.search.take_if(|search| search.id == *id);
        }
        self.step(answer, self.now());
    }

    /// Gives why the input was refused, if it was a command.
    fn step(&mut self, input: Input, now: Duration) -> Option<CommandError> {
        let effects = self.advisor.step(input, now);
        let occasion = Occasion::of(&effects).map(|occasion| (occasion, self.store.memory().clone()));
        let (mut refusal, mut must_write) = (None, false);
        for effect in effects {
            match effect {
                Effect::Say(event) => self.say(event),
                // A recording leaves the player no time to think.
                Effect::Search(search) if search.purpose == Purpose::Ponder && self.is_playback() => {}
                Effect::Search(search) => {
                    let Workers { solver, sender, .. } = &self.workers;
                    self.workers.search = Some(SearchHandle::start(*search, *solver, sender.clone()));
                }
                Effect::CancelSearch(id) => drop(self.workers.search.take_if(|search| search.id == id)),
                Effect::Save(save) => {
                    if let Save::Game(_, _, GameChange::Began) = save {
                        self.undo.forget_counts();
                    }
                    self.store.note(save);
                    must_write = true;
                }
                Effect::Refuse(error) => refusal = Some(error),
            }
        }
        if must_write {
            self.store.write();
        }
        if let Some((occasion, before)) = occasion {
            self.keep_frame(occasion, before, now);
        }
        refusal
    }

    /// Keeps what a decision rested on. `before` is what was known until then.
    fn keep_frame(&mut self, occasion: Occasion, before: Memory, now: Duration) {
        let memory = if occasion == Occasion::Discovery { self.store.memory().clone() } else { before };
        let start = Start { settings: self.settings.clone(), memory };
        self.workers.recent.keep(occasion, &self.advisor, start, self.screen.is_still, now);
        if occasion == Occasion::Refusal {
            let cap = self.settings.chosen(|choices| &choices.keep_unread_mb).unwrap_or(0) << 20;
            if let Some(frame) = self.screen.frame.as_ref().filter(|_| cap > 0)
                && let Err(error) = keep_unread(&self.settings.journals_folder(), &frame.image, cap)
            {
                self.notify(Notice::CannotKeepFrames(error));
            }
        }
    }

    /// Takes in whatever has changed in the config, the templates and the kept plans.
    fn reload(&mut self) {
        let mut troubles = Vec::from_iter(self.watch_files());
        let mut settings = (*self.settings).clone();
        // A config that is gone is most likely being saved.
        match settings.path.exists().then(|| settings.reload()) {
            Some(Err(error)) => troubles.push(Notice::ConfigBroken(error)),
            Some(Ok(())) if is_recording(settings.source()) => troubles.push(Notice::RecordingNeedsRestart),
            Some(Ok(())) if settings != *self.settings => {
                self.apply(settings);
                self.notify(Notice::ConfigApplied(self.settings.path.clone()));
                troubles.extend(self.watch_files());
            }
            _ => {}
        }
        let folder = self.store.templates_folder().to_owned();
        match self.store.reload_templates(&self.settings) {
            Ok(Some(templates)) => {
                if folder != self.store.templates_folder() {
                    self.undo.take_tile_changes(self.store.tile_changes());
                }
                self.step(Input::Templates(templates), self.now());
            }
            Ok(None) => {}
            Err(error) => troubles.push(Notice::TemplatesBroken(error)),
        }
        if let Some(plans) = self.store.reload_plans() {
            self.step(Input::Plans(plans), self.now());
        }
        let said = std::mem::replace(&mut self.troubles, troubles.iter().map(Say::say).collect());
        troubles.into_iter().filter(|it| !said.contains(&it.say())).for_each(|it| self.notify(it));
    }

    /// Goes over to other settings, disturbing only what they change.
    fn apply(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, Arc::new(settings));
        if let Clock::Wall(started) = self.clock
            && (old.source(), old.adb()) != (self.settings.source(), self.settings.adb())
        {
            let Workers { capture, sender, .. } = &mut self.workers;
            *capture =
                CaptureWorker::start(capture.number + 1, Origin::of(&self.settings), started, sender.clone());
            // To name the source that was found changes nothing in the picture.
            if self.screen.source.is_none() || self.screen.source != self.settings.source() {
                (self.screen.source, self.screen.frame) = (None, None);
                self.step(Input::SourceChanged, self.now());
            }
        }
        self.settings.chosen(|choices| &choices.lang).into_iter().for_each(Lang::choose);
        self.store.move_journals(&self.settings.journals_folder());
        self.tell_settings();
    }

    /// Gives why they cannot be watched.
    fn watch_files(&mut self) -> Option<Notice> {
        let watcher = FileWatcher::start(&self.settings, self.workers.sender.clone());
        watcher
            .map(|it| self.workers._watcher = Some(it))
            .err()
            .map(|error| Notice::CannotWatch(error.to_string()))
    }

    fn notify(&mut self, notice: impl Say) {
        self.tell(News::Daemon(notice.say()));
    }

    /// Only what the advisor says is logged. It knows no title, path or serial, which must stay out of reports.
    fn say(&mut self, event: Event) {
        let news = News::Advisor(event);
        news.notice(&Default::default()).into_iter().for_each(|words| tracing::info!(said = words.en));
        self.tell(news);
    }

    fn tell(&mut self, news: News) {
        self.notices.splice(..0, news.notice(&self.advisor.names()));
        self.notices.truncate(NOTICES_KEPT);
        self.news.push(news);
    }

    fn publish(&mut self, listener: &mut impl FnMut(&Arc<Snapshot>)) {
        self.store.take_notices().into_iter().for_each(|notice| self.notify(notice));
        let snapshot = Arc::new(Snapshot {
            news: std::mem::take(&mut self.news),
            notices: self.notices.clone(),
            unsaved: self.store.failures().to_vec(),
            undoable: self.undo.listed(),
            at: self.is_playback().then(|| self.now()),
            ..Snapshot::of(&self.advisor, &self.settings, &self.screen)
        });
        self.handle.publish(snapshot.clone());
        listener(&snapshot);
    }

    fn now(&self) -> Duration {
        match self.clock {
            Clock::Wall(started) => started.elapsed(),
            Clock::Recording(now) => now,
        }
    }

    fn is_playback(&self) -> bool {
        matches!(self.clock, Clock::Recording(_))
    }
}

fn is_recording(source: Option<SourceSpec>) -> bool {
    matches!(source, Some(SourceSpec::Recording(_)))
}
