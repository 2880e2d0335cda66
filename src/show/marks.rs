//! Keeping the overlay in step with the daemon's snapshots.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::advice::caption;
use super::overlay::{self, OverlayError};
use crate::advisor::Hint;
use crate::capture::Frame;
use crate::daemon::Snapshot;
use crate::game::{Move, Square};
use crate::vision::{Lattice, bounds};

/// A hint, and where its board is.
#[derive(Clone)]
struct Mark {
    hint: Arc<Hint>,
    frame: Arc<Frame>,
    /// In the frame as it came, which may be turned.
    lattice: Lattice,
    played: Move,
    unread: Vec<Square>,
}

impl Mark {
    fn of(snapshot: &Snapshot) -> Option<Mark> {
        let hint = snapshot.state.hint().filter(|_| snapshot.settings.overlay())?.clone();
        let (frame, upright) = (snapshot.frame.clone()?, snapshot.view.as_ref()?.found.lattice);
        let (whole, back) = (bounds(&frame.image), snapshot.orientation.inverse());
        let lattice = back.lattice(upright, snapshot.orientation.rect(whole, whole));
        let unread =
            hint.position.board().unknown().into_iter().map(|it| back.square(it, upright.size)).collect();
        Some(Mark { unread, played: back.played(hint.turn.played, upright.size), hint, frame, lattice })
    }

    /// Scenery changes the frame all the time, and is no reason to draw again.
    fn is_drawn_as(&self, other: &Mark) -> bool {
        let place =
            |mark: &Mark| (mark.frame.placement, mark.frame.image.dimensions(), mark.lattice, mark.played);
        Arc::ptr_eq(&self.hint, &other.hint) && place(self) == place(other)
    }
}

/// The daemon's end. It never blocks.
pub struct MarkSender {
    sender: Sender<Option<Mark>>,
    last: Option<Mark>,
}

/// The main thread's end.
pub struct MarkDrawer(Receiver<Option<Mark>>);

pub fn channel() -> (MarkSender, MarkDrawer) {
    let (sender, marks) = mpsc::channel();
    (MarkSender { sender, last: None }, MarkDrawer(marks))
}

impl MarkSender {
    pub fn send(&mut self, snapshot: &Snapshot) {
        let mark = Mark::of(snapshot);
        let is_same = match (&mark, &self.last) {
            (Some(mark), Some(last)) => mark.is_drawn_as(last),
            (mark, last) => mark.is_none() && last.is_none(),
        };
        if !is_same {
            self.last = mark.clone();
            // With no desktop nobody draws, and the advice goes on.
            let _ = self.sender.send(mark);
        }
    }
}

impl MarkDrawer {
    /// Draws until the sender is dropped. Windows need the main thread, and none is opened until there is a mark.
    pub fn run(self) -> Result<(), OverlayError> {
        let Some(first) = self.0.iter().flatten().next() else { return Ok(()) };
        overlay::run(move |overlay| {
            for mark in std::iter::once(Some(first)).chain(self.0) {
                match mark {
                    Some(Mark { hint, frame, lattice, played, unread }) => overlay.show(
                        frame,
                        lattice,
                        played,
                        unread,
                        caption(hint.projected(), hint.advice.exact),
                    ),
                    None => overlay.hide(),
                }
            }
        })
    }
}
