//! The source that carries out the chooser's decisions: it lists, looks, and passes on one way's frames.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::board::FindBoard;
use super::chooser::Chooser;
use super::history::Look;
use super::viewer::Viewer;
use super::worker::Worker;
use crate::capture::adb::{Adb, Device};
use crate::capture::desktop::{self, Window};
use crate::capture::emulators::{self, Running};
use crate::capture::error::CaptureError;
use crate::capture::frame::Frame;
use crate::capture::open::open_route;
use crate::capture::source::{Source, WayInUse};
use crate::capture::ways::{self, Route};

/// Listing processes and windows costs some tens of milliseconds. This is how long a player waits for
/// an emulator that has just been started to be noticed.
const LISTING_GAP: Duration = Duration::from_millis(1500);
/// Between looks through a way that is not in use: as a rule, and while the one in use is failing. Two
/// of the first tell a move; the second leaves most of the 2 s in which another way should take over.
const STANDBY_GAP: Duration = Duration::from_millis(700);
const SEARCHING_GAP: Duration = Duration::from_millis(200);
/// Time alone can change a decision, so one is taken this often. It is also the wait of a grab with no
/// way to grab from.
const TICK: Duration = Duration::from_millis(50);

enum Report {
    Listed(Running, Vec<Window>),
    Devices(Vec<Device>),
    Looked { route: Route, look: Look, frame: Option<Frame>, pace: Duration },
}

struct OpenWay {
    /// Is told whether the advisor sees a board through this way.
    worker: Worker<bool>,
    pace: Duration,
    /// The picture of its last look, and when that came in, until the look is passed on.
    unreported: Option<(Option<Frame>, Instant)>,
}

struct Automatic {
    adb: Option<PathBuf>,
    find: FindBoard,
    chooser: Chooser,
    reports: Receiver<Report>,
    reporter: Sender<Report>,
    lister: Worker<()>,
    device_lister: Worker<Running>,
    /// `None` before the first listing.
    listed: Option<(Running, Vec<Window>)>,
    devices: Option<Vec<Device>>,
    open: HashMap<Route, OpenWay>,
    closing: Vec<Worker<bool>>,
    board_in_view: bool,
    /// The frame that was last passed on, until an error is.
    passed_on: Option<Frame>,
}

/// The source to take when none is named. `adb` is the program that the user named.
pub fn automatic(adb: Option<&Path>, find: FindBoard) -> Box<dyn Source> {
    let (reporter, reports) = mpsc::channel();
    let to = reporter.clone();
    let lister = Worker::start(|_| {
        move |()| drop(to.send(Report::Listed(emulators::running(), desktop::windows().unwrap_or_default())))
    });
    let (to, program) = (reporter.clone(), adb.map(Path::to_owned));
    let device_lister = Worker::start(|cancel| {
        move |running: Running| {
            let adb = Adb::choose(program.as_deref(), &running, None).until(cancel.clone());
            let devices =
                adb.devices(None).inspect_err(|cause| tracing::debug!(?cause, "no list of devices"));
            to.send(Report::Devices(devices.unwrap_or_default())).ok();
        }
    });
    Box::new(Automatic {
        adb: adb.map(Path::to_owned),
        find,
        chooser: Chooser::default(),
        reports,
        reporter,
        lister,
        device_lister,
        listed: None,
        devices: None,
        open: HashMap::new(),
        closing: Vec::new(),
        board_in_view: false,
        passed_on: None,
    })
}

impl Automatic {
    fn take(&mut self, report: Report, now: Instant) {
        match report {
            Report::Looked { route, look, frame, pace } => {
                if let Some(way) = self.open.get_mut(&route) {
                    way.worker.answered(now);
                    (way.pace, way.unreported) = (pace, Some((frame, now)));
                    self.chooser.record(&route, look);
                }
                return;
            }
            Report::Listed(running, windows) => {
                self.lister.answered(now);
                self.listed = Some((running, windows));
            }
            Report::Devices(devices) => {
                self.device_lister.answered(now);
                self.devices = Some(devices);
            }
        }
        let Some((running, windows)) = &self.listed else { return };
        self.chooser.set_ways(ways::list(running, windows, self.devices.as_deref().unwrap_or_default()), now);
        self.closing.retain(|worker| !worker.has_ended());
        for (_, mut gone) in self.open.extract_if(|route, _| !self.chooser.knows(route)) {
            gone.worker.stop();
            self.closing.push(gone.worker);
        }
    }

    /// Decides, and asks for whatever is due. Gives the time until the next thing is.
    fn dispatch(&mut self, now: Instant) -> Duration {
        self.lister.ask_after(LISTING_GAP, (), now);
        let Some((running, _)) = &self.listed else { return TICK };
        let before = self.chooser.route().cloned();
        let plan = self.chooser.decide(self.board_in_view, now);
        if plan.list_devices {
            self.device_lister.ask_after(LISTING_GAP, running.clone(), now);
        }
        let gap = if plan.is_searching { SEARCHING_GAP } else { STANDBY_GAP };
        for route in plan.standby {
            self.way(route).worker.ask_after(gap, false, now);
        }
        let Some(route) = self.chooser.route().cloned() else { return TICK };
        if before.as_ref() != Some(&route) {
            self.board_in_view = false;
            // The look that decided it is passed on; an older one would show the past.
            self.way(route.clone()).unreported.take_if(|(_, at)| now > *at + TICK);
        }
        let board_in_view = self.board_in_view;
        let way = self.way(route);
        way.worker.ask_after(way.pace, board_in_view, now).map_or(TICK, |left| left.min(TICK))
    }

    fn way(&mut self, route: Route) -> &mut OpenWay {
        self.open.entry(route.clone()).or_insert_with(|| {
            let (adb, find, to) = (self.adb.clone(), self.find.clone(), self.reporter.clone());
            let worker = Worker::start(move |cancel| {
                let mut viewer = Viewer::new(open_route(&route, adb.as_deref(), &cancel), find);
                move |advisor_sees_board| {
                    let look = viewer.look(advisor_sees_board);
                    let (route, frame, pace) = (route.clone(), viewer.frame.clone(), viewer.pace());
                    to.send(Report::Looked { route, look, frame, pace }).ok();
                }
            });
            OpenWay { worker, pace: Duration::ZERO, unreported: None }
        })
    }

    /// What the way in use has seen since the last grab, if it has looked.
    fn news(&mut self) -> Option<Result<Option<Frame>, CaptureError>> {
        let in_use = self.chooser.in_use()?;
        let (frame, _) = self.open.get_mut(&in_use.way.route)?.unreported.take()?;
        if let Some(failure) = in_use.failure() {
            self.passed_on = None;
            return Some(Err(failure));
        }
        let is_new = |frame: &Frame| {
            self.passed_on.as_ref().is_none_or(|last| !Arc::ptr_eq(&last.image, &frame.image))
        };
        Some(Ok(frame.filter(is_new).map(|frame| self.passed_on.insert(frame).clone())))
    }
}

impl Source for Automatic {
    /// Waits for a look through the way in use, since `Ok(None)` claims that the screen stood still.
    /// Each way has a timeout of its own.
    fn grab(&mut self) -> Result<Option<Frame>, CaptureError> {
        let start = Instant::now();
        loop {
            while let Ok(report) = self.reports.try_recv() {
                self.take(report, Instant::now());
            }
            let wait = self.dispatch(Instant::now());
            if let Some(news) = self.news() {
                return news;
            }
            if self.chooser.route().is_none() && start.elapsed() >= TICK {
                let had_a_frame = self.passed_on.take().is_some();
                let has_looked_everywhere = self.devices.is_some() && self.chooser.is_empty();
                return if had_a_frame || has_looked_everywhere {
                    Err(CaptureError::NoSource)
                } else {
                    Ok(None)
                };
            }
            if let Ok(report) = self.reports.recv_timeout(wait) {
                self.take(report, Instant::now());
            }
        }
    }

    /// A grab waits for as long as the way in use asks.
    fn pace(&self) -> Duration {
        Duration::ZERO
    }

    fn is_live(&self) -> bool {
        true
    }

    fn set_board_in_view(&mut self, in_view: bool) {
        self.board_in_view = in_view;
    }

    fn way_in_use(&self) -> Option<WayInUse> {
        self.chooser.describe(Instant::now())
    }
}

impl Drop for Automatic {
    /// They are all told first, so that the waits for them overlap.
    fn drop(&mut self) {
        self.device_lister.stop();
        self.open.values_mut().for_each(|way| way.worker.stop());
    }
}
