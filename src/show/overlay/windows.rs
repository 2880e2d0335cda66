//! The layer on Windows: a layered window, which has an alpha channel and lets clicks through.

use std::ptr::{null, null_mut};

use tiny_skia::Pixmap;
use windows_sys::Win32::Foundation::{HWND, POINT, SIZE};
use windows_sys::Win32::Graphics::Gdi::{
    AC_SRC_ALPHA, AC_SRC_OVER, BLENDFUNCTION, CreateBitmap, CreateCompatibleDC, DeleteDC, DeleteObject,
    SelectObject,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DestroyWindow, GetWindowDisplayAffinity, HWND_TOPMOST, RegisterClassW,
    SW_HIDE, SWP_NOACTIVATE, SWP_NOMOVE, SWP_NOSIZE, SWP_SHOWWINDOW, SetWindowDisplayAffinity, SetWindowPos,
    ShowWindow, ULW_ALPHA, UpdateLayeredWindow, WDA_EXCLUDEFROMCAPTURE, WDA_NONE, WNDCLASSW, WS_EX_LAYERED,
    WS_EX_NOACTIVATE, WS_EX_TOOLWINDOW, WS_EX_TOPMOST, WS_EX_TRANSPARENT, WS_POPUP,
};

use crate::capture::{OWN_WINDOW_TITLE, Placement};

/// A window of this thread, whose messages winit's loop delivers. The handle is valid until the drop.
pub struct Layer {
    window: HWND,
}

impl Layer {
    pub fn new() -> Option<Layer> {
        let name: Vec<u16> = OWN_WINDOW_TITLE.encode_utf16().chain([0]).collect();
        let name = name.as_ptr();
        let style = WS_EX_LAYERED | WS_EX_TRANSPARENT | WS_EX_TOPMOST | WS_EX_NOACTIVATE | WS_EX_TOOLWINDOW;
        // SAFETY: the name ends in a null and outlives the calls, which copy it; the rest may be null.
        let window = unsafe {
            let program = GetModuleHandleW(null());
            RegisterClassW(&WNDCLASSW {
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: program,
                lpszClassName: name,
                ..WNDCLASSW::default()
            });
            CreateWindowExW(style, name, name, WS_POPUP, 0, 0, 1, 1, null_mut(), null_mut(), program, null())
        };
        (!window.is_null()).then(|| Layer { window })
    }

    pub fn show(
        &mut self,
        marks: &Pixmap,
        Placement { area, sees_our_windows, .. }: Placement,
    ) -> Option<()> {
        let bgra: Vec<_> =
            marks.pixels().iter().map(|it| [it.blue(), it.green(), it.red(), it.alpha()]).collect();
        let size = SIZE { cx: marks.width() as i32, cy: marks.height() as i32 };
        let (corner, origin) = (POINT { x: area.x, y: area.y }, POINT::default());
        let blend = BLENDFUNCTION {
            BlendOp: AC_SRC_OVER as u8,
            BlendFlags: 0,
            SourceConstantAlpha: u8::MAX,
            AlphaFormat: AC_SRC_ALPHA as u8,
        };
        // SAFETY: the handle is valid.
        unsafe { SetWindowDisplayAffinity(self.window, WDA_NONE) };
        // SAFETY: `bgra` holds the 32 bits of each pixel of `size`, and is copied. The bitmap and the
        // context are released here, the bitmap once it is no longer selected. If either could not be
        // made, the calls that get its null handle fail.
        let drawn = unsafe {
            let bitmap = CreateBitmap(size.cx, size.cy, 1, 32, bgra.as_ptr().cast());
            let context = CreateCompatibleDC(null_mut());
            let original = SelectObject(context, bitmap);
            let drawn = UpdateLayeredWindow(
                self.window,
                null_mut(),
                &corner,
                &size,
                context,
                &origin,
                0,
                &blend,
                ULW_ALPHA,
            );
            SelectObject(context, original);
            DeleteDC(context);
            DeleteObject(bitmap);
            drawn != 0
        };
        // Exclusion and a layered window's drawing are reported to clash (Win32CaptureSample's issue 51). So it is
        // asked for last, and only where a frame could show the layer.
        if sees_our_windows {
            exclude_from_captures(self.window);
        }
        drawn.then(|| self.rise(SWP_SHOWWINDOW))
    }

    pub fn hide(&mut self) {
        // SAFETY: the handle is valid.
        unsafe { ShowWindow(self.window, SW_HIDE) };
    }

    /// An emulator can be pinned on top too, and of two such windows the one that was raised last wins.
    pub fn keep_on_top(&mut self) {
        self.rise(0);
    }

    fn rise(&self, flags: u32) {
        let flags = flags | SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE;
        // SAFETY: the handle is valid.
        unsafe { SetWindowPos(self.window, HWND_TOPMOST, 0, 0, 0, 0, flags) };
    }
}

impl Drop for Layer {
    fn drop(&mut self) {
        // SAFETY: the handle is valid, and is not used again.
        unsafe { DestroyWindow(self.window) };
    }
}

/// Before Windows 10 2004 the call succeeds with another affinity, which puts a black
/// box in captures; that one is undone.
fn exclude_from_captures(window: HWND) {
    let mut affinity = WDA_NONE;
    // SAFETY: `affinity` outlives the call that writes it, and a bad handle only makes the calls fail.
    unsafe {
        let took = SetWindowDisplayAffinity(window, WDA_EXCLUDEFROMCAPTURE) != 0
            && GetWindowDisplayAffinity(window, &mut affinity) != 0
            && affinity == WDA_EXCLUDEFROMCAPTURE;
        if !took {
            SetWindowDisplayAffinity(window, WDA_NONE);
        }
    }
}
