//! Keeping the overlay in step with the daemon's snapshots.

use std::iter;
use std::mem::discriminant;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use super::advice::caption;
use super::overlay::{self, Overlay};
use crate::advisor::Hint;
use crate::capture::Frame;
use crate::daemon::{Command, Handle, Snapshot};
use crate::game::{Move, Square};
use crate::lang::Say;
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
        let hint = snapshot.state.hint()?.clone();
        let (frame, upright) = (snapshot.frame.clone()?, snapshot.view.as_ref()?.found.lattice);
        let (whole, back) = (bounds(&frame.image), snapshot.framing.orientation.inverse());
        let whole = snapshot.framing.orientation.rect(whole, whole);
        let lattice =
            Lattice { rect: snapshot.framing.source(upright.rect, whole), ..back.lattice(upright, whole) };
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

/// What the overlay is to do.
#[derive(Clone)]
enum Order {
    Show(Mark),
    /// There is no hint for now.
    Withdraw,
    /// The overlay is turned off.
    Close,
}

/// The daemon's end. It never blocks.
pub struct MarkSender {
    sender: Sender<Order>,
    last: Order,
}

/// The main thread's end.
pub struct MarkDrawer(Receiver<Order>);

pub fn channel() -> (MarkSender, MarkDrawer) {
    let (sender, orders) = mpsc::channel();
    (MarkSender { sender, last: Order::Close }, MarkDrawer(orders))
}

impl MarkSender {
    pub fn send(&mut self, snapshot: &Snapshot) {
        let order = match snapshot.settings.overlay() {
            true => Mark::of(snapshot).map_or(Order::Withdraw, Order::Show),
            false => Order::Close,
        };
        let is_same = match (&order, &self.last) {
            (Order::Show(mark), Order::Show(last)) => mark.is_drawn_as(last),
            (order, last) => discriminant(order) == discriminant(last),
        };
        if !is_same {
            self.last = order.clone();
            // The main thread may be gone, and the advice goes on.
            let _ = self.sender.send(order);
        }
    }
}

impl MarkDrawer {
    /// Draws until the sender is dropped. Windows need the main thread, and none is opened until there is a
    /// mark. The `daemon` is told whenever the overlay goes by no order of its own.
    pub fn run(self, daemon: &Handle) {
        let orders = Arc::new(Mutex::new(self.0));
        let next = move || orders.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
        while let Some(first) = iter::from_fn(&next).find(|order| matches!(order, Order::Show(_))) {
            let (next, told) = (next.clone(), daemon.clone());
            let draw = move |overlay: Overlay| {
                iter::once(first).chain(iter::from_fn(next)).for_each(|order| order.carry_out(&overlay));
            };
            if let Err(cause) = overlay::run(draw, move || drop(told.command(Command::OverlayGone(None)))) {
                daemon.command(Command::OverlayGone(Some(cause.say())));
            }
        }
    }
}

impl Order {
    fn carry_out(self, overlay: &Overlay) {
        match self {
            Order::Show(Mark { hint, frame, lattice, played, unread }) => overlay.show(
                frame,
                lattice,
                played,
                unread,
                caption(hint.projected(), hint.projection_is_exact()),
            ),
            Order::Withdraw => overlay.hide(),
            Order::Close => overlay.close(),
        }
    }
}
