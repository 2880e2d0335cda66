//! The capture functions of MuMu's `external_renderer_ipc.dll`. Its input functions are never looked up.
//!
//! The signatures and their meanings are as MaaFramework (`MuMuPlayerExtras.cpp`) and Alas
//! (`nemu_ipc.py`) use them. This runs only in the helper process, so if the library breaks them, it is
//! the helper that crashes.

use std::error::Error;
use std::ffi::{c_char, c_int, c_uint};
use std::path::Path;
use std::ptr::null_mut;

use super::protocol::{Answer, MOST_BYTES};

type Connect = unsafe extern "C" fn(root: *const u16, index: c_int) -> c_int;
type Disconnect = unsafe extern "C" fn(handle: c_int);
type DisplayOf = unsafe extern "C" fn(handle: c_int, package: *const c_char, clone: c_int) -> c_int;
/// Gives 0 on success. With a size of 0 it tells only the width and the height.
type Capture = unsafe extern "C" fn(
    handle: c_int,
    display: c_uint,
    size: c_int,
    width: *mut c_int,
    height: *mut c_int,
    pixels: *mut u8,
) -> c_int;

pub struct Connection {
    handle: c_int,
    disconnect: Disconnect,
    /// Early versions lack it, and have only display 0.
    display_of: Option<DisplayOf>,
    capture: Capture,
    /// The functions above are valid for as long as this is loaded.
    _library: libloading::Library,
}

impl Connection {
    pub fn open(file: &Path, root: &str, index: c_int) -> Result<Connection, Answer> {
        let refusal = |error: libloading::Error| {
            Answer::WillNotLoad(error.source().map_or_else(|| error.to_string(), ToString::to_string))
        };
        let root: Vec<u16> = root.encode_utf16().chain([0]).collect();
        // SAFETY: the types are the library's, and `root` ends in a null.
        unsafe {
            let library = libloading::Library::new(file).map_err(refusal)?;
            let connect: Connect = *library.get(b"nemu_connect").map_err(refusal)?;
            let disconnect = *library.get(b"nemu_disconnect").map_err(refusal)?;
            let capture = *library.get(b"nemu_capture_display").map_err(refusal)?;
            let display_of = library.get(b"nemu_get_display_id").ok().map(|function| *function);
            match connect(root.as_ptr(), index) {
                handle @ 1.. => Ok(Connection { handle, disconnect, display_of, capture, _library: library }),
                _ => Err(Answer::NotConnected),
            }
        }
    }

    /// The display and its size are asked for each time: an app can change either.
    pub fn picture(&self) -> Answer {
        // SAFETY: the name ends in a null.
        let display =
            self.display_of.map(|display_of| unsafe { display_of(self.handle, c"default".as_ptr(), 0) });
        let display = display.and_then(|display| c_uint::try_from(display).ok()).unwrap_or(0);
        let (mut width, mut height) = (0, 0);
        // SAFETY: with a size of 0, only the two numbers are written.
        let code = unsafe { (self.capture)(self.handle, display, 0, &mut width, &mut height, null_mut()) };
        let (measured, row) = ((width, height), (width.max(0) as usize).saturating_mul(4));
        let size = row.saturating_mul(height.max(0) as usize);
        if code != 0 || !(1..=MOST_BYTES).contains(&size) {
            return Answer::CaptureFailed(code);
        }
        let mut pixels = vec![0; size];
        // SAFETY: `pixels` has the size that is passed.
        let code = unsafe {
            (self.capture)(self.handle, display, size as c_int, &mut width, &mut height, pixels.as_mut_ptr())
        };
        if code != 0 || (width, height) != measured {
            return Answer::CaptureFailed(code);
        }
        // The library gives the bottom row first, as OpenGL does.
        let pixels = pixels.chunks(row).rev().collect::<Vec<_>>().concat();
        Answer::Picture { width: width as u32, height: height as u32, pixels }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SAFETY: the handle is the library's, and is not used again.
        unsafe { (self.disconnect)(self.handle) };
    }
}
