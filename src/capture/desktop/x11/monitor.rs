//! A monitor's picture without the overlay.
//!
//! X11 cannot keep a window out of a screenshot. So the picture is put together as a compositor would
//! do it, from the wallpaper and each window's own pixels, and the overlay is left out.

use std::time::Duration;

use x11rb::NONE;
use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::render::{
    Color, ConnectionExt as _, CreatePictureAux, PictOp, Pictformat, Picture, PictureWrapper, Repeat,
};
use x11rb::protocol::shape::SK;
use x11rb::protocol::xfixes::{ConnectionExt as _, RegionWrapper};
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, EventMask, MapState, Pixmap, Rectangle, SubwindowMode, Visualid, Window,
    WindowClass,
};

use super::display::{Changes, Display, INTERVAL};
use crate::capture::desktop::wayland::is_wayland;
use crate::capture::desktop::window::OWN_WINDOW_TITLE;
use crate::capture::error::CaptureError;
use crate::capture::frame::{Area, Placement};
use crate::capture::raw::RawFrame;
use crate::capture::reconnect::Grabber;

pub struct MonitorGrabber {
    display: Display,
    area: Area,
    changes: Changes,
    formats: Vec<(Visualid, Pictformat)>,
    pixmap: Pixmap,
    canvas: Picture,
}

impl MonitorGrabber {
    pub fn open(area: Area) -> Result<MonitorGrabber, CaptureError> {
        let display = Display::open()?;
        let (x, screen) = (&display.x, &display.screen);
        let changes = display.follow(screen.root, EventMask::SUBSTRUCTURE_NOTIFY)?;
        x.composite_redirect_subwindows(screen.root, Redirect::AUTOMATIC)?.check()?;
        let screens = x.render_query_pict_formats()?.reply()?.screens;
        let visuals = screens.iter().flat_map(|screen| &screen.depths).flat_map(|depth| &depth.visuals);
        let formats = visuals.map(|visual| (visual.visual, visual.format)).collect();
        let (pixmap, canvas) = (x.generate_id()?, x.generate_id()?);
        x.create_pixmap(screen.root_depth, pixmap, screen.root, area.width as u16, area.height as u16)?;
        let grabber = MonitorGrabber { display, area, changes, formats, pixmap, canvas };
        let format = grabber.format(grabber.display.screen.root_visual);
        grabber.display.x.render_create_picture(canvas, pixmap, format, &CreatePictureAux::new())?.check()?;
        Ok(grabber)
    }

    fn format(&self, visual: Visualid) -> Pictformat {
        self.formats.iter().find(|(known, _)| *known == visual).map_or(NONE, |&(_, format)| format)
    }

    fn paint_wallpaper(&self) -> Result<(), CaptureError> {
        let Display { x, screen } = &self.display;
        let (width, height) = (self.area.width as u16, self.area.height as u16);
        x.xfixes_set_picture_clip_region(self.canvas, NONE, 0, 0)?;
        let whole = Rectangle { x: 0, y: 0, width, height };
        x.render_fill_rectangles(PictOp::SRC, self.canvas, Color::default(), &[whole])?;
        if let Some(&pixmap) = self.display.numbers(screen.root, self.display.atom("_XROOTPMAP_ID")?)?.first()
        {
            let tiled = CreatePictureAux::new().repeat(Repeat::NORMAL);
            let (wallpaper, created) = PictureWrapper::create_picture_and_get_cookie(
                x,
                pixmap,
                self.format(screen.root_visual),
                &tiled,
            )?;
            // The property can outlive its pixmap.
            if created.check().is_ok() {
                let (left, top) = (self.area.x as i16, self.area.y as i16);
                let from = wallpaper.picture();
                x.render_composite(
                    PictOp::SRC,
                    from,
                    NONE,
                    self.canvas,
                    left,
                    top,
                    0,
                    0,
                    0,
                    0,
                    width,
                    height,
                )?;
            } else {
                wallpaper.into_picture();
            }
        }
        Ok(())
    }

    fn paint(&self, window: Window) -> Result<(), CaptureError> {
        let x = &self.display.x;
        let about = x.get_window_attributes(window)?.reply()?;
        if about.map_state != MapState::VIEWABLE
            || about.class == WindowClass::INPUT_ONLY
            || self.display.property(window, AtomEnum::WM_NAME.into())?.value == OWN_WINDOW_TITLE.as_bytes()
        {
            return Ok(());
        }
        let (area, _) = self.display.area(window)?;
        let (left, top) = ((area.x - self.area.x) as i16, (area.y - self.area.y) as i16);
        let outline = RegionWrapper::create_region_from_window(x, window, SK::BOUNDING)?;
        x.xfixes_set_picture_clip_region(self.canvas, outline.region(), left, top)?;
        let with_children = CreatePictureAux::new().subwindowmode(SubwindowMode::INCLUDE_INFERIORS);
        let picture = PictureWrapper::create_picture(x, window, self.format(about.visual), &with_children)?;
        let (width, height) = (area.width as u16, area.height as u16);
        x.render_composite(
            PictOp::OVER,
            picture.picture(),
            NONE,
            self.canvas,
            0,
            0,
            0,
            0,
            left,
            top,
            width,
            height,
        )?;
        Ok(())
    }
}

impl Grabber for MonitorGrabber {
    fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError> {
        if !self.changes.take(&self.display.x)? {
            return Ok(None);
        }
        if !self.display.monitors()?.contains(&self.area) {
            return Err(CaptureError::Refused("the monitors were rearranged".into()));
        }
        self.paint_wallpaper()?;
        for window in self.display.x.query_tree(self.display.screen.root)?.reply()?.children {
            // A window may close at any moment, and is then rightly left out.
            self.paint(window).ok();
        }
        let raw = self.display.pixels(self.pixmap, 0, self.area.width as u16, self.area.height as u16)?;
        // Only the overlay is left out; on Wayland the companion window stands in for it.
        Ok(Some(raw.placed(Placement { area: self.area, window: None, sees_our_windows: is_wayland() })))
    }

    fn interval(&self) -> Duration {
        INTERVAL
    }

    fn is_told_of_changes(&self) -> bool {
        true
    }
}
