//! The daemon with a source and a solver that panic, and with files that cannot be written.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::search_worker::Solver;
use super::{Daemon, Handle, News, Origin, Parts, Snapshot};
use crate::advisor::{State, Waiting};
use crate::capture::{CaptureError, Frame, Source};
use crate::config::Settings;
use crate::game::{Deal, Position, Preset};
use crate::practice::{Scene, Skin};
use crate::solver::solve;
use crate::store::journal;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Shows the position that the test has set, and panics while there is none.
struct Screen {
    wanted: Arc<Mutex<Option<Position>>>,
    shown: Option<Position>,
}

impl Source for Screen {
    fn grab(&mut self) -> Result<Option<Frame>, CaptureError> {
        let wanted = self.wanted.lock().unwrap().clone();
        let position = wanted.expect("the test asks for a panic");
        let is_new = self.shown.replace(position.clone()).as_ref() != Some(&position);
        let draw = || Scene::new(Skin::builtin(), position.board().size(), 640, 300).still(&position);
        Ok(is_new.then(|| Frame { image: Arc::new(draw()), placement: None }))
    }

    fn pace(&self) -> Duration {
        Duration::from_millis(10)
    }

    fn is_live(&self) -> bool {
        true
    }
}

struct Running {
    screen: Arc<Mutex<Option<Position>>>,
    handle: Handle,
    snapshots: Receiver<Arc<Snapshot>>,
}

impl Running {
    fn start(home: &Path, solver: Solver) -> Running {
        let mut settings = Settings::default().isolated_in(home);
        (settings.flags.width, settings.flags.threads) = (Some(2), Some(1));
        let screen = Arc::new(Mutex::new(Some(Deal::new(Preset::King.rules()).position(0))));
        let wanted = screen.clone();
        let origin =
            Origin::Given(Arc::new(move || Box::new(Screen { wanted: wanted.clone(), shown: None })));
        let daemon = Daemon::new(Parts { settings, origin, solver, recording: None }).unwrap();
        let (handle, (sender, snapshots)) = (daemon.handle(), mpsc::channel());
        std::thread::spawn(move || daemon.run(|snapshot| drop(sender.send(snapshot.clone()))));
        Running { screen, handle, snapshots }
    }

    #[track_caller]
    fn until(&self, holds: impl Fn(&Snapshot) -> bool) -> Arc<Snapshot> {
        let deadline = std::time::Instant::now() + PATIENCE;
        let mut snapshots = self.snapshots.iter().take_while(|_| std::time::Instant::now() < deadline);
        snapshots.find(|snapshot| holds(snapshot)).expect("the awaited snapshot never came")
    }

    #[track_caller]
    fn until_said(&self, words: &str) {
        self.until(|it| {
            it.news.iter().any(|news| matches!(news, News::Daemon(text) if text.en.contains(words)))
        });
    }

    /// Plays the next hint.
    fn play(&self) {
        let mut position = self.screen.lock().unwrap().clone().unwrap();
        let snapshot = self.until(|it| {
            it.state.hint().is_some_and(|hint| hint.position.board().same_cells(position.board()))
        });
        position.play(snapshot.state.hint().unwrap().turn.played).unwrap();
        *self.screen.lock().unwrap() = Some(position);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.handle.quit();
        self.snapshots.iter().for_each(drop);
    }
}

#[test]
fn a_panic_in_the_capture_withdraws_the_hint_until_the_source_is_back() {
    let home = tempfile::tempdir().unwrap();
    let running = Running::start(home.path(), solve);
    running.until(|it| it.state.hint().is_some());
    let position = running.screen.lock().unwrap().take();
    running.until(|it| matches!(it.state, State::Waiting(Waiting::SourceLost(_))));
    *running.screen.lock().unwrap() = position;
    running.until(|it| it.state.hint().is_some());
}

#[test]
fn a_panic_in_the_search_is_survived() {
    static HAS_PANICKED: AtomicBool = AtomicBool::new(false);
    let home = tempfile::tempdir().unwrap();
    let running = Running::start(home.path(), |position, options, aids| {
        assert!(HAS_PANICKED.swap(true, Ordering::Relaxed), "the test asks for a panic");
        solve(position, options, aids)
    });
    running.until(|it| it.state.waiting() == Some(&Waiting::SearchFailed));
    running.until(|it| it.state.hint().is_some());
}

#[test]
fn a_failed_write_is_said_and_made_good_with_no_move_lost() {
    let home = tempfile::tempdir().unwrap();
    let journals = home.path().join("journals");
    std::fs::write(&journals, "in the way").unwrap();
    let running = Running::start(home.path(), solve);
    running.until_said("will be tried again");
    (0..2).for_each(|_| running.play());
    let position = running.screen.lock().unwrap().clone().unwrap();
    running
        .until(|it| it.state.hint().is_some_and(|hint| hint.position.board().same_cells(position.board())));
    std::fs::remove_file(&journals).unwrap();
    running.until_said("has now been saved");
    let [path] = &journal::list(&journals)[..] else { panic!("not one journal") };
    assert_eq!(journal::load(path).unwrap().changes.len(), 2);
    assert!(journals.join("cycles.json").exists());
}
