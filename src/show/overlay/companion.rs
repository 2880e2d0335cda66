//! A small window that shows the frame with the move drawn on it, where nothing can be drawn over the game.

use std::error::Error;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::sync::Arc;

use image::{Rgb, RgbImage, imageops};
use softbuffer::{Context, Surface};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowLevel};

use super::hint::Hint;
use crate::capture::{Area, OWN_WINDOW_TITLE, blank_out};
use crate::draw;
use crate::vision::{Lattice, Rect};

/// The window's longer side at first, and its distance from the screen's edges, at a scale of 100%:
/// cells of some 50 pixels, and clear of a taskbar.
const SIDE: f64 = 420.0;
const INSET: f64 = 48.0;
/// How much of the frame is shown around the board, in cells: room for the caption and a drag's arrow.
const SURROUND: f32 = 0.7;
const BACKGROUND: Rgb<u8> = Rgb([24, 24, 32]);
/// A board whose hint was withdrawn is this many times darker.
const DIMMING: u8 = 3;

#[derive(Default)]
pub struct Companion {
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    hint: Option<Arc<Hint>>,
    withdrawn: bool,
    /// The player closed it, or it cannot be opened.
    dismissed: bool,
}

impl Companion {
    pub fn show(&mut self, event_loop: &ActiveEventLoop, hint: Arc<Hint>) {
        if self.surface.is_none() && !self.dismissed {
            let opened = open(event_loop, &hint);
            self.surface = opened.inspect_err(|cause| tracing::warn!(%cause, "no companion window")).ok();
            self.dismissed = self.surface.is_none();
        }
        (self.hint, self.withdrawn) = (Some(hint), false);
        self.redraw();
    }

    /// The window stays, since one that came and went with every move would be hard to bear.
    pub fn withdraw(&mut self) {
        self.withdrawn = true;
        self.redraw();
    }

    pub fn close(&mut self) {
        (self.surface, self.hint) = (None, None);
        blank_out(None);
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        let Some(surface) = &self.surface else { return };
        match event {
            WindowEvent::Moved(_) | WindowEvent::Resized(_) | WindowEvent::Occluded(_) => {
                blank_out(outline(surface.window()));
            }
            WindowEvent::RedrawRequested => {
                self.draw().unwrap_or_else(|cause| tracing::debug!(%cause, "the companion was not drawn"));
            }
            WindowEvent::CloseRequested => {
                self.dismissed = true;
                self.close();
            }
            _ => {}
        }
    }

    fn redraw(&self) {
        self.surface.iter().for_each(|surface| surface.window().request_redraw());
    }

    fn draw(&mut self) -> Result<(), softbuffer::SoftBufferError> {
        let (Some(surface), Some(hint)) = (&mut self.surface, &self.hint) else { return Ok(()) };
        let size = surface.window().inner_size();
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        // The window manager has had its say on the window's place by now.
        blank_out(outline(surface.window()));
        surface.resize(width, height)?;
        let mut buffer = surface.buffer_mut()?;
        let picture = picture(hint, size.width, size.height, self.withdrawn);
        for (to, &Rgb([r, g, b])) in buffer.iter_mut().zip(picture.pixels()) {
            *to = u32::from_be_bytes([0, r, g, b]);
        }
        buffer.present()
    }
}

fn open(
    event_loop: &ActiveEventLoop,
    hint: &Hint,
) -> Result<Surface<Rc<Window>, Rc<Window>>, Box<dyn Error>> {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor());
    let view = view(hint);
    let zoom = SIDE * scale / f64::from(view.width.max(view.height));
    let size = PhysicalSize::new(f64::from(view.width) * zoom, f64::from(view.height) * zoom).cast::<u32>();
    let mut attributes = Window::default_attributes()
        .with_title(OWN_WINDOW_TITLE)
        .with_inner_size(size)
        .with_window_level(WindowLevel::AlwaysOnTop)
        .with_active(false)
        .with_visible(false);
    if let Some(monitor) = monitor {
        let unit = desktop_unit(scale);
        let (screen, own) =
            (in_units(monitor.position(), monitor.size(), unit), in_units(Default::default(), size, unit));
        let (x, y) = away_from_board(hint, screen, own, (INSET * scale / unit) as i32);
        attributes =
            attributes.with_position(PhysicalPosition::new(f64::from(x) * unit, f64::from(y) * unit));
    }
    let window = Rc::new(event_loop.create_window(attributes)?);
    #[cfg(target_os = "linux")]
    refuse_focus(u64::from(window.id()) as u32);
    window.set_visible(true);
    window.set_window_level(WindowLevel::AlwaysOnTop);
    Ok(Surface::new(&Context::new(window.clone())?, window)?)
}

/// Tells the window manager never to focus a window that has not been mapped yet; winit cannot.
#[cfg(target_os = "linux")]
fn refuse_focus(window: u32) {
    use x11rb::properties::WmHints;

    let Ok((x, _)) = x11rb::connect(None) else { return };
    let hints = WmHints { input: Some(false), ..WmHints::new() };
    hints.set(&x, window).map(|request| request.check()).ok();
}

/// A place in the corner of the screen that is farthest from the board; top right if the board is elsewhere.
fn away_from_board(hint: &Hint, screen: Area, size: Area, inset: i32) -> (i32, i32) {
    let (right, below) = hint.frame.placement.map_or((true, false), |placement| {
        let area = placement.area;
        let (x, y) = hint.lattice_at(area.width, area.height).rect.centre();
        let (x, y) = (x as i32 + area.x - screen.x, y as i32 + area.y - screen.y);
        (x <= screen.width as i32 / 2, y < screen.height as i32 / 2)
    });
    let offset =
        |far: bool, room: u32, own: u32| if far { room.saturating_sub(own) as i32 - inset } else { inset };
    let (x, y) = (offset(right, screen.width, size.width), offset(below, screen.height, size.height));
    (screen.x + x, screen.y + y)
}

fn outline(window: &Window) -> Option<Area> {
    let area =
        in_units(window.outer_position().ok()?, window.outer_size(), desktop_unit(window.scale_factor()));
    (window.is_minimized() != Some(true)).then_some(area)
}

/// The pixels in one unit of an [`Area`]. winit counts in pixels, and captures on macOS are placed in points.
fn desktop_unit(scale: f64) -> f64 {
    if cfg!(target_os = "macos") { scale } else { 1.0 }
}

fn in_units(corner: PhysicalPosition<i32>, size: PhysicalSize<u32>, unit: f64) -> Area {
    let (corner, size) = (corner.to_logical(unit), size.to_logical(unit));
    Area { x: corner.x, y: corner.y, width: size.width, height: size.height }
}

/// The part of the frame that is shown. A whole monitor would leave the board too small to follow.
fn view(hint: &Hint) -> Area {
    let Lattice { rect, size } = hint.lattice;
    let margin = SURROUND * rect.w / size.cols() as f32;
    let span = |start: f32, length: f32, limit: u32| {
        let first = ((start - margin) as u32).min(limit - 1);
        (first as i32, ((start + length + margin) as u32).clamp(first + 1, limit) - first)
    };
    let (x, width) = span(rect.x, rect.w, hint.frame.image.width());
    let (y, height) = span(rect.y, rect.h, hint.frame.image.height());
    Area { x, y, width, height }
}

/// The view, as large as fits in the middle of the window.
fn picture(hint: &Hint, width: u32, height: u32, withdrawn: bool) -> RgbImage {
    let view = view(hint);
    let zoom = (width as f32 / view.width as f32).min(height as f32 / view.height as f32);
    let fitted = |length: u32, room: u32| ((length as f32 * zoom).round() as u32).clamp(1, room);
    let (inner_width, inner_height) = (fitted(view.width, width), fitted(view.height, height));
    let (left, top) = ((width - inner_width) / 2, (height - inner_height) / 2);
    let part = imageops::crop_imm(&*hint.frame.image, view.x as u32, view.y as u32, view.width, view.height);
    let part = imageops::resize(&*part, inner_width, inner_height, imageops::FilterType::Triangle);
    let mut picture = RgbImage::from_pixel(width, height, BACKGROUND);
    imageops::replace(&mut picture, &part, left.into(), top.into());
    if withdrawn {
        picture.iter_mut().for_each(|channel| *channel /= DIMMING);
    } else {
        let Rect { x, y, w, h } = hint.lattice.rect;
        let (x, y) = ((x - view.x as f32) * zoom + left as f32, (y - view.y as f32) * zoom + top as f32);
        let lattice = Lattice { rect: Rect { x, y, w: w * zoom, h: h * zoom }, ..hint.lattice };
        let marks = hint.layer(picture.width(), picture.height(), &lattice);
        draw::paste(&mut picture, &marks, 0, 0);
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::{Frame, Placement};
    use crate::game::{Move, Square};

    const CARD: Rgb<u8> = Rgb([30, 90, 210]);

    /// A plain board of 300 pixels in the top left corner of a frame that is on a monitor to the left.
    fn hint() -> Hint {
        let area = Area { x: -1600, y: 0, width: 1600, height: 900 };
        let image = RgbImage::from_fn(1600, 900, |x, y| if x < 300 && y < 300 { CARD } else { Rgb([0; 3]) });
        let frame = Frame {
            image: Arc::new(image),
            placement: Some(Placement { area, window: None, sees_our_windows: true }),
        };
        let lattice = Lattice { rect: [0.0, 0.0, 300.0, 300.0].into(), size: "3x3".parse().unwrap() };
        Hint {
            frame: Arc::new(frame),
            lattice,
            played: Move::Drag(Square::new(1, 1)),
            unread: Vec::new(),
            caption: String::new(),
        }
    }

    #[test]
    fn the_board_fills_the_window_with_the_mark_on_its_cell() {
        // The view is 370 pixels square, and is doubled.
        let shown = picture(&hint(), 940, 740, false);
        assert_eq!(shown[(50, 100)], BACKGROUND);
        assert_eq!(shown[(100 + 590, 590)], CARD);
        assert_ne!(shown[(100 + 300, 300)], CARD, "the cross of the drag");
        let withdrawn = picture(&hint(), 940, 740, true);
        assert_eq!(withdrawn[(100 + 300, 300)].0, CARD.0.map(|channel| channel / DIMMING));
        assert_eq!(picture(&hint(), 1, 500, false).dimensions(), (1, 500));
    }

    #[test]
    fn the_window_opens_in_the_corner_opposite_the_board() {
        let screen = hint().frame.placement.unwrap().area;
        let on_retina = in_units(PhysicalPosition::new(-3200, 0), PhysicalSize::new(3200, 1800), 2.0);
        assert_eq!(on_retina, screen);
        assert_eq!(
            away_from_board(&hint(), screen, Area { width: 400, height: 400, ..screen }, 50),
            (-450, 450)
        );
    }
}
