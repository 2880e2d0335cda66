//! The inside of one window, pixel for pixel, whatever lies on top of it.

use std::ptr::null_mut;
use std::time::Duration;

use windows_sys::Win32::Graphics::Gdi::{
    BI_RGB, BITMAPINFO, BITMAPINFOHEADER, BitBlt, CreateCompatibleDC, CreateDIBSection, DIB_RGB_COLORS,
    DeleteDC, DeleteObject, GdiFlush, GetDC, HDC, ReleaseDC, SRCCOPY, SelectObject,
};
use windows_sys::Win32::Storage::Xps::{PW_CLIENTONLY, PrintWindow};
use windows_sys::Win32::UI::WindowsAndMessaging::PW_RENDERFULLCONTENT;

use super::handle::Handle;
use crate::capture::desktop::xcap::{INTERVAL, prepare};
use crate::capture::error::CaptureError;
use crate::capture::frame::{Placement, WindowId};
use crate::capture::raw::{ByteOrder, RawFrame};
use crate::capture::reconnect::Grabber;

/// A program that takes longer over a message is hung. It is asked twice before that is reported, and
/// both must fit within the source's timeout.
const ANSWER_LIMIT: Duration = Duration::from_millis(350);

#[derive(Clone, Copy)]
enum Method {
    /// Asks the compositor for the window, with what Direct3D and OpenGL have drawn on it.
    Print,
    /// Copies what GDI has drawn. It serves where printing gives black, as under Wine.
    Copy,
}

pub struct WindowGrabber(Handle);

impl WindowGrabber {
    pub fn open(id: WindowId) -> Result<WindowGrabber, CaptureError> {
        prepare().map(|()| WindowGrabber(Handle(id)))
    }

    fn capture(&self, method: Method) -> Option<RawFrame> {
        let (window, (width, height)) = (self.0.raw(), self.0.client_size()?);
        // SAFETY: the calls take handles only, and fail on a stale one. The window's context is released.
        drawn(width, height, |canvas| unsafe {
            match method {
                Method::Print => PrintWindow(window, canvas, PW_CLIENTONLY | PW_RENDERFULLCONTENT) != 0,
                Method::Copy => {
                    let from = GetDC(window);
                    let copied = BitBlt(canvas, 0, 0, width as i32, height as i32, from, 0, 0, SRCCOPY) != 0;
                    ReleaseDC(window, from);
                    copied
                }
            }
        })
    }
}

impl Grabber for WindowGrabber {
    fn grab(&mut self) -> Result<Option<RawFrame>, CaptureError> {
        let window = self.0;
        if !window.exists() {
            return Err(CaptureError::WindowClosed);
        }
        // A minimised window would yield its title bar, and a hung one its last picture or no answer.
        if window.is_minimised() || !window.is_visible() {
            return Err(CaptureError::Minimised);
        }
        if !window.answers_within(ANSWER_LIMIT) {
            return Err(CaptureError::WindowHung);
        }
        let area = window.client_area().ok_or(CaptureError::WindowClosed)?;
        let frame = window.in_its_own_pixels(|| {
            self.capture(Method::Print)
                .filter(|frame| !frame.is_black())
                .or_else(|| self.capture(Method::Copy))
        });
        let frame = frame.ok_or_else(|| CaptureError::Refused("PrintWindow and BitBlt failed".into()))?;
        Ok(Some(frame.placed(Placement { area, window: Some(window.0), sees_our_windows: false })))
    }

    fn interval(&self) -> Duration {
        INTERVAL
    }
}

/// What `draw` puts on a black canvas, if it says that it succeeded.
fn drawn(width: u32, height: u32, draw: impl FnOnce(HDC) -> bool) -> Option<RawFrame> {
    let header = BITMAPINFOHEADER {
        biSize: size_of::<BITMAPINFOHEADER>() as u32,
        biWidth: i32::try_from(width).ok()?,
        // A negative height puts the top row first.
        biHeight: -i32::try_from(height).ok()?,
        biPlanes: 1,
        biBitCount: 32,
        biCompression: BI_RGB,
        ..BITMAPINFOHEADER::default()
    };
    let format = BITMAPINFO { bmiHeader: header, ..BITMAPINFO::default() };
    let mut bits = null_mut();
    // SAFETY: if the bitmap was made, `bits` points to its zeroed rows of 4 bytes a pixel, unpadded, until
    // it is deleted. They are copied before that, once GDI has finished drawing.
    let pixels = unsafe {
        let bitmap = CreateDIBSection(null_mut(), &format, DIB_RGB_COLORS, &mut bits, null_mut(), 0);
        if bitmap.is_null() {
            return None;
        }
        let canvas = CreateCompatibleDC(null_mut());
        let original = SelectObject(canvas, bitmap);
        let succeeded = draw(canvas);
        GdiFlush();
        let length = width as usize * height as usize * 4;
        let pixels = succeeded.then(|| std::slice::from_raw_parts(bits.cast::<u8>(), length).to_vec());
        SelectObject(canvas, original);
        DeleteDC(canvas);
        DeleteObject(bitmap);
        pixels
    };
    RawFrame::new(width, height, ByteOrder::Bgrx, pixels?)
}
