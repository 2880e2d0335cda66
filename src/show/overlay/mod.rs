//! The move drawn over the game: on a layer that floats above it, or else in a companion window.
//!
//! The layer is each system's own kind of window: always on top, click-through and never focused. It
//! asks to be left out of captures, and gives way to the companion if a frame shows it all the same. Each
//! `Layer` has the same methods.

mod companion;
mod hint;
#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod layer;
mod marks;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::windowing::NoWindows;
use crate::capture::{Area, Frame, Placement, Stacking, marks_get_into, watch_for_marks};
use crate::game::{Move, Square};
use crate::vision::Lattice;
use companion::Companion;
use hint::Hint;
use layer::Layer;

/// How often a layer that is showing makes sure that it is still on top, that the same windows cover
/// the game, and that no frame has shown it. A tenth of a second passes for at once.
const UPKEEP: Duration = Duration::from_millis(100);

enum Signal {
    Changed,
    TurnedOff,
    Finished,
}

/// A handle on the overlay for any thread. Its calls never wait, and only the latest one is drawn.
#[derive(Clone)]
pub struct Overlay {
    wanted: Arc<Mutex<Option<Arc<Hint>>>>,
    signals: EventLoopProxy<Signal>,
}

impl Overlay {
    /// Marks a move on the board that `lattice` locates in `frame`.
    pub fn show(
        &self,
        frame: Arc<Frame>,
        lattice: Lattice,
        played: Move,
        unread: Vec<Square>,
        caption: String,
    ) {
        self.want(Some(Arc::new(Hint { frame, lattice, played, unread, caption })));
    }

    pub fn hide(&self) {
        self.want(None);
    }

    /// Hides the marks, and closes the companion window until the next hint.
    pub fn close(&self) {
        self.hide();
        self.signals.send_event(Signal::TurnedOff).ok();
    }

    fn want(&self, hint: Option<Arc<Hint>>) {
        *self.wanted.lock().unwrap_or_else(PoisonError::into_inner) = hint;
        self.signals.send_event(Signal::Changed).ok();
    }
}

/// Ends the event loop however the work ends, a panic included.
struct FinishOnDrop(EventLoopProxy<Signal>);

impl Drop for FinishOnDrop {
    fn drop(&mut self) {
        self.0.send_event(Signal::Finished).ok();
    }
}

/// Takes over the main thread for the overlay's windows while `work` runs on another. An error means
/// that no window can be opened, and that `work` was not started. `on_closed` hears of the player
/// closing the companion window.
pub fn run(
    work: impl FnOnce(Overlay) + Send + 'static,
    on_closed: impl Fn() + 'static,
) -> Result<(), NoWindows> {
    let mut builder = EventLoop::with_user_event();
    #[cfg(target_os = "macos")]
    {
        use winit::platform::macos::{ActivationPolicy, EventLoopBuilderExtMacOS};
        builder.with_activation_policy(ActivationPolicy::Accessory).with_activate_ignoring_other_apps(false);
    }
    let event_loop = super::windowing::event_loop(&mut builder)?;
    let overlay = Overlay { wanted: Arc::default(), signals: event_loop.create_proxy() };
    let mut windows = Windows {
        wanted: overlay.wanted.clone(),
        shown: None,
        layer: None,
        stacking: None,
        covers: None,
        next_upkeep: Instant::now(),
        companion: Companion::default(),
        on_closed: Box::new(on_closed),
    };
    let worker = thread::spawn(move || {
        let _finish = FinishOnDrop(overlay.signals.clone());
        work(overlay);
    });
    // Hints are still worth printing when the desktop has gone.
    if let Err(cause) = event_loop.run_app(&mut windows) {
        tracing::warn!(%cause, "the overlay has closed");
    }
    worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
    Ok(())
}

struct Windows {
    wanted: Arc<Mutex<Option<Arc<Hint>>>>,
    shown: Option<Arc<Hint>>,
    /// `None` where the system has no such window.
    layer: Option<Layer>,
    stacking: Option<Stacking>,
    /// While the layer is showing, the windows that its marks were cut around.
    covers: Option<Vec<Area>>,
    next_upkeep: Instant,
    companion: Companion,
    on_closed: Box<dyn Fn()>,
}

impl Windows {
    fn update(&mut self, event_loop: &ActiveEventLoop) {
        let wanted = self.wanted.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if wanted.as_ref().map(Arc::as_ptr) != self.shown.as_ref().map(Arc::as_ptr) {
            self.shown = wanted;
            self.draw(event_loop);
        }
    }

    fn draw(&mut self, event_loop: &ActiveEventLoop) {
        self.covers = self.show_on_layer();
        if self.covers.is_some() {
            return self.companion.close();
        }
        self.layer.iter_mut().for_each(Layer::hide);
        match &self.shown {
            Some(hint) => self.companion.show(event_loop, hint.clone()),
            None => self.companion.withdraw(),
        }
    }

    /// Where the layer belongs, and what covers the game there. `None` if there is no hint, if its frame
    /// is not on this desktop, or if marks get into such frames.
    fn place(&self) -> Option<(Placement, Vec<Area>)> {
        let placement =
            self.shown.as_ref()?.frame.placement.filter(|&placement| !marks_get_into(placement))?;
        // A monitor's frame shows its covers, so no hint is given for what lies under one.
        let covers =
            self.stacking.as_ref().zip(placement.window).and_then(|(all, window)| all.above(window).ok());
        let covers = covers.into_iter().flatten().filter(|&cover| marks::overlap(cover, placement.area));
        Some((placement, covers.collect()))
    }

    fn show_on_layer(&mut self) -> Option<Vec<Area>> {
        let (placement @ Placement { area, .. }, covers) = self.place()?;
        let (layer, hint) = (self.layer.as_mut()?, self.shown.as_ref()?);
        let mut marks = hint.marks(area);
        covers.iter().for_each(|&cover| marks::erase(&mut marks, area, cover));
        let [bright, dark] = marks::telling_pixels(&marks, area, &hint.frame.image);
        watch_for_marks(bright, dark);
        layer.show(&marks, placement).map(|()| covers)
    }
}

impl ApplicationHandler<Signal> for Windows {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.layer = Layer::new();
        self.stacking = Stacking::open().ok();
        self.update(event_loop);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        match signal {
            Signal::Changed => self.update(event_loop),
            Signal::TurnedOff => {
                self.companion.close();
                self.companion = Companion::default();
                // It may have been turned on again already.
                self.draw(event_loop);
            }
            Signal::Finished => event_loop.exit(),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.companion.handle(&event);
        if matches!(event, WindowEvent::CloseRequested) {
            (self.on_closed)();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.covers.is_some() && Instant::now() >= self.next_upkeep {
            self.next_upkeep = Instant::now() + UPKEEP;
            self.layer.iter_mut().for_each(Layer::keep_on_top);
            if self.place().map(|(_, covers)| covers) != self.covers {
                self.draw(event_loop);
            }
        }
        let is_showing = self.covers.is_some();
        event_loop.set_control_flow(if is_showing {
            ControlFlow::WaitUntil(self.next_upkeep)
        } else {
            ControlFlow::Wait
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.layer = None;
        self.companion.close();
    }
}
