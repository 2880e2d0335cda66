//! The layer on X11: an unmanaged window cut to the shape of the marks, so that it needs no compositor.

use tiny_skia::{Pixmap, PremultipliedColorU8};
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClipOrdering, ColormapAlloc, ConfigureWindowAux,
    ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, GcontextWrapper, ImageFormat, PixmapWrapper,
    PropMode, Rectangle, StackMode, VisualClass, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::capture::{Area, OWN_WINDOW_TITLE, Placement, is_wayland};

const DEPTH_WITH_ALPHA: u8 = 32;
/// With nothing to blend them, pixels that are at least this opaque are drawn solid, and the rest not at all.
const SOLID_ALPHA: u8 = 128;
/// Pictures are sent in bands of rows, each within the smallest limit that a server may put on a request.
const BAND_BYTES: usize = 200_000;

pub struct Layer {
    x: RustConnection,
    window: Window,
    /// The selection that a compositor owns.
    compositor: Atom,
    /// The property in which the window manager publishes its stacking order.
    stacking: Atom,
}

impl Layer {
    pub fn new() -> Option<Layer> {
        if is_wayland() {
            return None;
        }
        let (x, number) = x11rb::connect(None).ok()?;
        let depths = &x.setup().roots[number].allowed_depths;
        let visuals = &depths.iter().find(|depth| depth.depth == DEPTH_WITH_ALPHA)?.visuals;
        let visual = visuals.iter().find(|visual| visual.class == VisualClass::TRUE_COLOR)?.visual_id;
        Layer::create(x, number, visual).inspect_err(|cause| tracing::debug!(%cause, "no layer")).ok()
    }

    fn create(x: RustConnection, screen: usize, visual: u32) -> Result<Layer, ReplyOrIdError> {
        let root = x.setup().roots[screen].root;
        let (window, colours) = (x.generate_id()?, x.generate_id()?);
        x.create_colormap(ColormapAlloc::NONE, colours, root, visual)?;
        // The window manager neither frames nor focuses a window that overrides it.
        let traits = CreateWindowAux::new().override_redirect(1).border_pixel(0).colormap(colours);
        x.create_window(
            DEPTH_WITH_ALPHA,
            window,
            root,
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_OUTPUT,
            visual,
            &traits,
        )?;
        // The monitor source knows by this title what to leave out.
        let title = OWN_WINDOW_TITLE.as_bytes();
        x.change_property8(PropMode::REPLACE, window, AtomEnum::WM_NAME, AtomEnum::STRING, title)?;
        x.shape_rectangles(SO::SET, SK::INPUT, ClipOrdering::UNSORTED, window, 0, 0, &[])?.check()?;
        x.change_window_attributes(
            root,
            &ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE),
        )?;
        let compositor = atom(&x, &format!("_NET_WM_CM_S{screen}"))?;
        let stacking = atom(&x, "_NET_CLIENT_LIST_STACKING")?;
        Ok(Layer { x, window, compositor, stacking })
    }

    pub fn show(&mut self, marks: &Pixmap, Placement { area, .. }: Placement) -> Option<()> {
        self.draw(marks, area).inspect_err(|cause| tracing::debug!(%cause, "the layer was not drawn")).ok()
    }

    fn draw(&self, marks: &Pixmap, area: Area) -> Result<(), ReplyOrIdError> {
        let (x, window) = (&self.x, self.window);
        let blended = x.get_selection_owner(self.compositor)?.reply()?.owner != x11rb::NONE;
        let shape = runs(marks, if blended { 1 } else { SOLID_ALPHA });
        let Some(bounds) = bounds(&shape) else {
            x.unmap_window(window)?.check()?;
            return Ok(());
        };
        // As the window's background the marks are repainted by the server, with no events to answer.
        let background =
            PixmapWrapper::create_pixmap(x, DEPTH_WITH_ALPHA, window, bounds.width, bounds.height)?;
        let pen = GcontextWrapper::create_gc(x, window, &CreateGCAux::new())?;
        let row_bytes = usize::from(bounds.width) * 4;
        let band_rows = (BAND_BYTES / row_bytes).max(1);
        for (index, band) in bgra(marks, bounds, blended).chunks(band_rows * row_bytes).enumerate() {
            let (rows, top) = ((band.len() / row_bytes) as u16, (index * band_rows) as i16);
            let (to, pen) = (background.pixmap(), pen.gcontext());
            x.put_image(
                ImageFormat::Z_PIXMAP,
                to,
                pen,
                bounds.width,
                rows,
                0,
                top,
                0,
                DEPTH_WITH_ALPHA,
                band,
            )?;
        }
        x.change_window_attributes(
            window,
            &ChangeWindowAttributesAux::new().background_pixmap(background.pixmap()),
        )?;
        x.shape_rectangles(
            SO::SET,
            SK::BOUNDING,
            ClipOrdering::YX_BANDED,
            window,
            -bounds.x,
            -bounds.y,
            &shape,
        )?;
        let place = ConfigureWindowAux::new().x(area.x + i32::from(bounds.x)).y(area.y + i32::from(bounds.y));
        let place = place.width(u32::from(bounds.width)).height(u32::from(bounds.height));
        x.configure_window(window, &place.stack_mode(StackMode::ABOVE))?;
        x.map_window(window)?;
        x.clear_area(false, window, 0, 0, 0, 0)?.check()?;
        Ok(())
    }

    pub fn hide(&mut self) {
        self.x.unmap_window(self.window).and_then(|_| self.x.flush()).ok();
    }

    /// Rises when the window manager has restacked its windows, and so never above a menu or a screen lock.
    pub fn keep_on_top(&mut self) {
        let events = std::iter::from_fn(|| self.x.poll_for_event().ok().flatten());
        let restacked =
            |event: &Event| matches!(event, Event::PropertyNotify(it) if it.atom == self.stacking);
        if events.filter(restacked).count() > 0 {
            let above = ConfigureWindowAux::new().stack_mode(StackMode::ABOVE);
            self.x.configure_window(self.window, &above).and_then(|_| self.x.flush()).ok();
        }
    }
}

fn atom(x: &RustConnection, name: &str) -> Result<Atom, ReplyOrIdError> {
    Ok(x.intern_atom(false, name.as_bytes())?.reply()?.atom)
}

/// Each stretch of a row whose pixels have at least `least_alpha`, from top to bottom.
fn runs(marks: &Pixmap, least_alpha: u8) -> Vec<Rectangle> {
    let shows = |pixel: &PremultipliedColorU8| pixel.alpha() >= least_alpha;
    let mut runs = Vec::new();
    for (y, row) in marks.pixels().chunks(marks.width() as usize).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| shows(a) == shows(b)) {
            if shows(&run[0]) {
                runs.push(Rectangle { x: x as i16, y: y as i16, width: run.len() as u16, height: 1 });
            }
            x += run.len();
        }
    }
    runs
}

fn bounds(runs: &[Rectangle]) -> Option<Rectangle> {
    let (left, top) = (runs.iter().map(|run| run.x).min()?, runs.first()?.y);
    let width = runs.iter().map(|run| run.x.abs_diff(left) + run.width).max()?;
    Some(Rectangle { x: left, y: top, width, height: runs.last()?.y.abs_diff(top) + 1 })
}

fn bgra(marks: &Pixmap, bounds: Rectangle, blended: bool) -> Vec<u8> {
    let rows =
        marks.pixels().chunks(marks.width() as usize).skip(bounds.y as usize).take(bounds.height.into());
    let bytes = |pixel: &PremultipliedColorU8| {
        if blended {
            return [pixel.blue(), pixel.green(), pixel.red(), pixel.alpha()];
        }
        let solid = pixel.demultiply();
        [solid.blue(), solid.green(), solid.red(), u8::MAX]
    };
    rows.flat_map(|row| &row[bounds.x as usize..][..bounds.width.into()]).flat_map(bytes).collect()
}
