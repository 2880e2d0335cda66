//! A table in a window. It draws only while something moves, and otherwise sleeps.

use std::num::NonZeroU32;
use std::ops::ControlFlow as Flow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use image::RgbImage;
use softbuffer::{Context, SoftBufferError, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{ElementState, KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::Table;
use super::layout::Point;
use crate::draw::letterboxed;
use crate::game::{IllegalMove, Position};

const TITLE: &str = "zhaohe practice";
/// The window's first size, in the desktop's own units.
pub const SIZE: (u32, u32) = (960, 600);
const MIN_SIZE: (u32, u32) = (240, 150);
const FRAME_TIME: Duration = Duration::from_millis(16);

/// The program around the window.
pub trait Host {
    /// The window now shows `table` at rest, after a change to the game or to the window's size.
    /// `Break` closes the window.
    fn at_rest(&mut self, table: &Table) -> Flow<()>;
    fn refused(&mut self, illegal: IllegalMove);
    /// Another game, on a board of the same size.
    fn next_game(&mut self) -> Position;
    /// Draws on a frame of `table` what is no part of the game.
    fn annotate(&self, table: &Table, frame: &mut RgbImage);
}

/// What went wrong with the window, in the system's own words.
#[derive(Debug)]
pub struct WindowError(pub String);

impl From<SoftBufferError> for WindowError {
    fn from(error: SoftBufferError) -> WindowError {
        WindowError(error.to_string())
    }
}

/// Shows `table` until the window is closed, with animations at `speed` times their usual pace.
pub fn play(events: EventLoop<()>, table: Table, speed: f32, host: &mut dyn Host) -> Result<(), WindowError> {
    let mut app = App {
        table,
        speed,
        host,
        screen: None,
        size: PhysicalSize::default(),
        pointer: (0.0, 0.0),
        clock: Instant::now(),
        unreported: true,
        outcome: Ok(()),
    };
    events.run_app(&mut app).map_err(|error| WindowError(error.to_string()))?;
    app.outcome
}

struct App<'a> {
    table: Table,
    speed: f32,
    host: &'a mut dyn Host,
    screen: Option<Surface<Rc<Window>, Rc<Window>>>,
    /// The size that the table is laid out for.
    size: PhysicalSize<u32>,
    pointer: Point,
    /// When the table was last told the time.
    clock: Instant,
    /// Whether the host has yet to hear of the latest change.
    unreported: bool,
    outcome: Result<(), WindowError>,
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = self.open(events);
            self.close_if_failed(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        // Told before anything starts, or an animation would be charged with the sleep before it.
        let now = Instant::now();
        if !self.table.needs_frames() {
            self.clock = now;
        }
        match event {
            WindowEvent::RedrawRequested => {
                let board = self.table.position().board().clone();
                self.table.advance((now - self.clock).mul_f32(self.speed));
                // A skill changes the board with no move.
                self.unreported |= board != *self.table.position().board();
                self.clock = now;
                let drawn = self.draw(events);
                return self.close_if_failed(events, drawn);
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return events.exit(),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = position.into();
                self.table.point_at(self.pointer);
                if self.table.at_rest() || self.table.is_animating() {
                    return;
                }
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => self.on_button(state),
            WindowEvent::MouseInput { button: MouseButton::Right, .. } => self.table.empty_hand(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key, state: ElementState::Pressed, .. },
                is_synthetic: false,
                ..
            } => self.on_key(events, &logical_key),
            WindowEvent::Resized(_) => {}
            _ => return,
        }
        self.redraw();
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let next_frame = self.clock + FRAME_TIME;
        let due = self.table.needs_frames() && Instant::now() >= next_frame;
        if due {
            self.redraw();
        }
        let waiting = self.table.needs_frames() && !due;
        events.set_control_flow(if waiting { ControlFlow::WaitUntil(next_frame) } else { ControlFlow::Wait });
    }
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), WindowError> {
        let attributes = Window::default_attributes()
            .with_title(TITLE)
            .with_inner_size(LogicalSize::<u32>::from(SIZE))
            .with_min_inner_size(LogicalSize::<u32>::from(MIN_SIZE));
        let window = events.create_window(attributes).map_err(|error| WindowError(error.to_string()))?;
        let window = Rc::new(window);
        self.screen = Some(Surface::new(&Context::new(Rc::clone(&window))?, window)?);
        Ok(())
    }

    fn close_if_failed(&mut self, events: &ActiveEventLoop, outcome: Result<(), WindowError>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }

    fn redraw(&self) {
        if let Some(screen) = &self.screen {
            screen.window().request_redraw();
        }
    }

    fn on_button(&mut self, state: ElementState) {
        match state {
            ElementState::Pressed => self.table.press(self.pointer),
            ElementState::Released => match self.table.release(self.pointer) {
                Ok(played) => self.unreported |= played.is_some(),
                Err(illegal) => self.host.refused(illegal),
            },
        }
    }

    fn on_key(&mut self, events: &ActiveEventLoop, key: &Key) {
        if *key == Key::Named(NamedKey::Escape) {
            return self.table.empty_hand();
        }
        match key.to_text().map(str::to_ascii_lowercase).as_deref() {
            Some("u" | "z") => self.table.undo(),
            Some("r") => self.table.restart(),
            Some("n") => self.table.start_game(self.host.next_game()),
            Some("q") => return events.exit(),
            _ => return,
        }
        self.unreported = true;
    }

    fn draw(&mut self, events: &ActiveEventLoop) -> Result<(), WindowError> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let size = screen.window().inner_size();
        // A minimised window has no pixels.
        let (Some(width), Some(height)) = (NonZeroU32::new(size.width), NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        if size != self.size {
            screen.resize(width, height)?;
            self.table.resize(size.width, size.height);
            self.size = size;
            self.unreported = true;
        }

        let (mut buffer, mut frame) = (screen.buffer_mut()?, self.table.frame());
        self.host.annotate(&self.table, &mut frame);
        // An effect may have turned or cut the frame.
        let frame = letterboxed(frame, size.width, size.height);
        for (shown, &[r, g, b]) in buffer.iter_mut().zip(frame.as_chunks().0) {
            *shown = u32::from_be_bytes([0, r, g, b]);
        }
        buffer.present()?;

        if self.unreported && self.table.at_rest() {
            // On X11 this waits until the server has taken the frame, so the report never precedes it.
            screen.buffer_mut()?;
            self.unreported = false;
            if self.host.at_rest(&self.table).is_break() {
                events.exit();
            }
        }
        Ok(())
    }
}
