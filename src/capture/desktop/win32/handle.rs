//! What the system tells of a window.
//!
//! A window can close at any moment, and every call here then fails harmlessly. So each `unsafe` block
//! has only its pointers to answer for, and those are to locals that outlive the call.

use std::ptr::null_mut;
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, GetLastError, HWND, LPARAM, POINT, RECT};
use windows_sys::Win32::Graphics::Dwm::{DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DwmGetWindowAttribute};
use windows_sys::Win32::Graphics::Gdi::ClientToScreen;
use windows_sys::Win32::UI::HiDpi::{GetWindowDpiAwarenessContext, SetThreadDpiAwarenessContext};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EnumChildWindows, EnumWindows, GWL_EXSTYLE, GetClientRect, GetForegroundWindow, GetWindowLongW,
    GetWindowRect, GetWindowTextW, GetWindowThreadProcessId, IsIconic, IsWindow, IsWindowVisible,
    SMTO_ABORTIFHUNG, SendMessageTimeoutW, WM_NULL, WNDENUMPROC,
};
use windows_sys::core::BOOL;

use crate::capture::frame::{Area, WindowId};

/// Titles are cut to this many UTF-16 units, which is more than a title bar shows.
const LONGEST_TITLE: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Handle(pub WindowId);

impl Handle {
    /// Every top-level window, from the top down.
    pub fn top_level() -> Vec<Handle> {
        Handle::collect(|add, list| unsafe { EnumWindows(add, list) })
    }

    pub fn descendants(self) -> Vec<Handle> {
        Handle::collect(|add, list| unsafe { EnumChildWindows(self.raw(), add, list) })
    }

    /// `enumerate` must call its first argument with its second, and not after it has returned.
    fn collect(enumerate: impl FnOnce(WNDENUMPROC, LPARAM) -> BOOL) -> Vec<Handle> {
        unsafe extern "system" fn add(window: HWND, list: LPARAM) -> BOOL {
            // SAFETY: `list` is the vector below, which nothing else touches during the enumeration.
            unsafe { (*(list as *mut Vec<Handle>)).push(Handle(window as usize as WindowId)) };
            1
        }
        let mut list: Vec<Handle> = Vec::new();
        enumerate(Some(add), &raw mut list as LPARAM);
        list
    }

    pub fn raw(self) -> HWND {
        // A handle is widened with its sign.
        self.0 as i32 as isize as HWND
    }

    pub fn exists(self) -> bool {
        unsafe { IsWindow(self.raw()) != 0 }
    }

    pub fn is_minimised(self) -> bool {
        unsafe { IsIconic(self.raw()) != 0 }
    }

    pub fn is_focused(self) -> bool {
        unsafe { GetForegroundWindow() == self.raw() }
    }

    /// False also for a window on another virtual desktop, which is visible but cloaked.
    pub fn is_visible(self) -> bool {
        unsafe { IsWindowVisible(self.raw()) != 0 && self.attribute::<u32>(DWMWA_CLOAKED).unwrap_or(0) == 0 }
    }

    /// Sends the message that means nothing. `IsHungAppWindow` would take 5 s to say the same.
    pub fn answers_within(self, limit: Duration) -> bool {
        let millis = limit.as_millis() as u32;
        // A program that runs as administrator may be closed to our messages, and is not hung for that.
        unsafe {
            SendMessageTimeoutW(self.raw(), WM_NULL, 0, 0, SMTO_ABORTIFHUNG, millis, null_mut()) != 0
                || GetLastError() == ERROR_ACCESS_DENIED
        }
    }

    /// For another process's window the system answers, so a hung one does not block.
    pub fn title(self) -> String {
        let mut units = [0; LONGEST_TITLE];
        let length = unsafe { GetWindowTextW(self.raw(), units.as_mut_ptr(), LONGEST_TITLE as i32) };
        String::from_utf16_lossy(&units[..length.max(0) as usize])
    }

    pub fn pid(self) -> u32 {
        let mut pid = 0;
        unsafe { GetWindowThreadProcessId(self.raw(), &mut pid) };
        pid
    }

    pub fn has_extended_style(self, style: u32) -> bool {
        unsafe { GetWindowLongW(self.raw(), GWL_EXSTYLE) as u32 & style == style }
    }

    /// The window with its frame, and without the invisible border by which it is resized.
    pub fn outline(self) -> Option<Area> {
        let rect = self.attribute(DWMWA_EXTENDED_FRAME_BOUNDS).or_else(|| {
            let mut rect = RECT::default();
            (unsafe { GetWindowRect(self.raw(), &mut rect) } != 0).then_some(rect)
        })?;
        let (width, height) = (rect.right.abs_diff(rect.left), rect.bottom.abs_diff(rect.top));
        Some(Area { x: rect.left, y: rect.top, width, height })
    }

    /// The inside of the window, in the desktop's pixels.
    pub fn client_area(self) -> Option<Area> {
        let ((width, height), mut corner) = (self.client_size()?, POINT::default());
        let placed = unsafe { ClientToScreen(self.raw(), &mut corner) } != 0;
        placed.then_some(Area { x: corner.x, y: corner.y, width, height })
    }

    pub fn client_size(self) -> Option<(u32, u32)> {
        let mut rect = RECT::default();
        (unsafe { GetClientRect(self.raw(), &mut rect) } != 0)
            .then_some((rect.right as u32, rect.bottom as u32))
    }

    /// Runs `work` with this thread measuring as the window's program does. A program that knows nothing
    /// of scaling draws a smaller picture, which the system stretches for the screen but not for a
    /// capture (xcap's issue 128).
    pub fn in_its_own_pixels<T>(self, work: impl FnOnce() -> T) -> T {
        let ours = unsafe { SetThreadDpiAwarenessContext(GetWindowDpiAwarenessContext(self.raw())) };
        let outcome = work();
        if !ours.is_null() {
            unsafe { SetThreadDpiAwarenessContext(ours) };
        }
        outcome
    }

    /// `T` must be plain data, which the system fills to its size at most.
    fn attribute<T: Default>(self, name: i32) -> Option<T> {
        let mut value = T::default();
        let to = (&raw mut value).cast();
        (unsafe { DwmGetWindowAttribute(self.raw(), name as u32, to, size_of::<T>() as u32) } >= 0)
            .then_some(value)
    }
}
