//! The move drawn over the game: on a layer that floats above it, or else in a companion window.
//!
//! The layer is each system's own kind of window: always on top, click-through, never focused and
//! absent from our captures. Each `Layer` has the same methods.

mod companion;
#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod layer;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use tiny_skia::Pixmap;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::picture::move_layer;
pub use super::windowing::NoWindows as OverlayError;
use crate::capture::{Area, Frame};
use crate::game::Move;
use crate::vision::{Lattice, Rect};
use companion::Companion;
use layer::Layer;

/// How often a layer that is showing makes sure that it is still on top.
const UPKEEP: Duration = Duration::from_millis(200);

struct Hint {
    frame: Arc<Frame>,
    lattice: Lattice,
    played: Move,
    caption: String,
}

impl Hint {
    /// The lattice in the frame as it would be at another size.
    fn lattice_at(&self, width: u32, height: u32) -> Lattice {
        let image = &self.frame.image;
        let (across, down) = (width as f32 / image.width() as f32, height as f32 / image.height() as f32);
        let Rect { x, y, w, h } = self.lattice.rect;
        Lattice { rect: Rect { x: x * across, y: y * down, w: w * across, h: h * down }, ..self.lattice }
    }

    /// The marks alone, for a layer that covers `area`.
    fn marks(&self, area: Area) -> Pixmap {
        // macOS measures in points, and scales a layer's finer pixels itself.
        let (width, height) =
            if cfg!(target_os = "macos") { self.frame.image.dimensions() } else { (area.width, area.height) };
        move_layer(width, height, &self.lattice_at(width, height), self.played, &self.caption)
    }
}

enum Signal {
    Changed,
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
    pub fn show(&self, frame: Arc<Frame>, lattice: Lattice, played: Move, caption: String) {
        self.want(Some(Arc::new(Hint { frame, lattice, played, caption })));
    }

    pub fn hide(&self) {
        self.want(None);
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
/// that no window can be opened, and that `work` was not started.
pub fn run(work: impl FnOnce(Overlay) + Send + 'static) -> Result<(), OverlayError> {
    let mut builder = EventLoop::with_user_event();
    #[cfg(target_os = "macos")]
    {
        use winit::platform::macos::{ActivationPolicy, EventLoopBuilderExtMacOS};
        builder.with_activation_policy(ActivationPolicy::Accessory).with_activate_ignoring_other_apps(false);
    }
    let event_loop = super::windowing::event_loop(&mut builder)?;
    let overlay = Overlay { wanted: Arc::default(), signals: event_loop.create_proxy() };
    let mut windows =
        Windows { wanted: overlay.wanted.clone(), shown: None, layer: None, companion: Companion::default() };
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
    companion: Companion,
}

impl Windows {
    fn update(&mut self, event_loop: &ActiveEventLoop) {
        let wanted = self.wanted.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if wanted.as_ref().map(Arc::as_ptr) == self.shown.as_ref().map(Arc::as_ptr) {
            return;
        }
        if wanted.as_deref().is_some_and(|hint| self.show_on_layer(hint)) {
            self.companion.close();
        } else {
            self.layer.iter_mut().for_each(Layer::hide);
            match &wanted {
                Some(hint) => self.companion.show(event_loop, hint.clone()),
                None => self.companion.withdraw(),
            }
        }
        self.shown = wanted;
    }

    /// False if the layer cannot be placed, or would get into the frames.
    fn show_on_layer(&mut self, hint: &Hint) -> bool {
        let (Some(layer), Some(placement)) = (&mut self.layer, hint.frame.placement) else { return false };
        (!placement.sees_our_windows || layer.is_excluded_from_captures())
            && layer.show(&hint.marks(placement.area), placement.area).is_some()
    }
}

impl ApplicationHandler<Signal> for Windows {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.layer = Layer::new();
        self.update(event_loop);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        match signal {
            Signal::Changed => self.update(event_loop),
            Signal::Finished => event_loop.exit(),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.companion.handle(&event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        event_loop.set_control_flow(match (&mut self.layer, &self.shown) {
            (Some(layer), Some(_)) => {
                layer.keep_on_top();
                ControlFlow::wait_duration(UPKEEP)
            }
            _ => ControlFlow::Wait,
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.layer = None;
        self.companion.close();
    }
}
