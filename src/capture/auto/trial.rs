//! Trying a source for a moment, for `doctor`.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use super::board::FindBoard;
use super::chooser::Chooser;
use super::history::{Look, Picture};
use super::viewer::Viewer;
use crate::capture::cancel::Cancel;
use crate::capture::error::{AdbError, CaptureError, MuMuError};
use crate::capture::frame::Frame;
use crate::capture::open::{open, open_route};
use crate::capture::source::Source;
use crate::capture::spec::SourceSpec;
use crate::capture::ways::Way;

/// Time for adb to start its server and to run into its own time limit.
const FIRST_FRAME_LIMIT: Duration = Duration::from_secs(20);
/// A covered window is black until it has repainted itself, which takes a few looks.
const BLACK_LOOKS: usize = 5;
/// Looks after the first frame, unless they take longer than the limit. adb is at its full rate for
/// the later half of them, which is what is measured.
const FURTHER_LOOKS: usize = 18;
const FURTHER_LIMIT: Duration = Duration::from_secs(4);
/// A device that shows no board is watched for this long, so that its other display has its turn.
const DISPLAYS_LIMIT: Duration = Duration::from_secs(3);

/// What a source that works gave.
pub struct Trial {
    pub frame: Frame,
    /// Until the first frame, connecting included.
    pub first: Duration,
    /// The median time of a further look. On X11 one that finds nothing new costs next to nothing.
    pub further: Duration,
    /// At the pace that `watch` keeps while a board is in view.
    pub frames_a_second: f64,
    picture: Picture,
}

impl Trial {
    pub fn shows_board(&self) -> bool {
        self.picture.board.is_some()
    }
}

pub fn try_source(spec: &SourceSpec, adb: Option<&Path>, find: &FindBoard) -> Result<Trial, CaptureError> {
    run(open(spec, adb), spec, find)
}

pub fn try_way(way: &Way, adb: Option<&Path>, find: &FindBoard) -> Result<Trial, CaptureError> {
    run(open_route(&way.route, adb, &Cancel::default()), &way.spec, find)
}

/// Which of the ways `watch` would settle on, by its own chooser.
pub fn way_to_take(tried: &[(Way, Result<Trial, CaptureError>)]) -> Option<usize> {
    let (mut chooser, at) = (Chooser::default(), Instant::now());
    chooser.set_ways(tried.iter().map(|(way, _)| way.clone()).collect(), at);
    for (way, trial) in tried {
        let outcome = trial.as_ref().map(|trial| trial.picture.clone()).map_err(Clone::clone);
        chooser.record(&way.route, Look { at, took: Duration::ZERO, outcome });
    }
    chooser.decide(false, at);
    tried.iter().position(|(way, _)| Some(&way.route) == chooser.route())
}

fn run(source: Box<dyn Source>, spec: &SourceSpec, find: &FindBoard) -> Result<Trial, CaptureError> {
    let mut viewer = Viewer::new(source, find.clone());
    let start = Instant::now();
    let (mut picture, mut frame) = first_frame(&mut viewer)?;
    let (first, start) = (start.elapsed() - viewer.search_time, Instant::now());
    let mut look_again = |viewer: &mut Viewer, as_with_a_board| {
        thread::sleep(viewer.pace());
        let look = viewer.look(as_with_a_board);
        if let (Ok(seen), Some(latest)) = (look.outcome, &viewer.frame) {
            (picture, frame) = (seen, latest.clone());
        }
        (look.took, picture.board.is_some())
    };
    let seeks_display = matches!(spec, SourceSpec::Adb(_));
    while seeks_display && !look_again(&mut viewer, false).1 && start.elapsed() < DISPLAYS_LIMIT {}

    let (mut ends, mut times) = (vec![Instant::now()], Vec::new());
    while times.len() < FURTHER_LOOKS && ends[0].elapsed() < FURTHER_LIMIT {
        times.push(look_again(&mut viewer, true).0);
        ends.push(Instant::now());
    }
    let later = &ends[times.len() / 2..];
    let frames_a_second = (later.len() - 1) as f64 / later[0].elapsed().as_secs_f64();
    times.sort();
    Ok(Trial { frame, first, further: times[times.len() / 2], frames_a_second, picture })
}

fn first_frame(viewer: &mut Viewer) -> Result<(Picture, Frame), CaptureError> {
    let (start, mut black_looks) = (Instant::now(), 0);
    loop {
        let in_time = start.elapsed() < FIRST_FRAME_LIMIT;
        match (viewer.look(false).outcome, &viewer.frame) {
            (Ok(picture), Some(frame)) => return Ok((picture, frame.clone())),
            // A folder waits for its newest file to be left alone.
            (Ok(_), None) if in_time => {}
            (Ok(_), None) => return Err(CaptureError::Refused("no frame came".into())),
            (Err(CaptureError::Adb(AdbError::NoAnswer) | CaptureError::MuMu(MuMuError::NoAnswer)), _)
                if in_time => {}
            (Err(CaptureError::Black), _) if black_looks < BLACK_LOOKS => black_looks += 1,
            (Err(cause), _) => return Err(cause),
        }
        thread::sleep(viewer.pace());
    }
}
