//! Starting the window system, for whatever opens a window.

use winit::event_loop::{DeviceEvents, EventLoop, EventLoopBuilder};

/// Why no window can be opened.
#[derive(Debug)]
pub enum NoWindows {
    #[cfg(target_os = "linux")]
    NoDisplay,
    #[cfg(target_os = "linux")]
    NoKeyboardLibrary,
    /// In the system's words.
    Refused(String),
}

/// The event loop, which a process can have only once and only on its main thread.
pub fn event_loop<T>(builder: &mut EventLoopBuilder<T>) -> Result<EventLoop<T>, NoWindows> {
    #[cfg(target_os = "linux")]
    {
        x11rb::connect(None).map_err(|_| NoWindows::NoDisplay)?;
        // winit would panic without it.
        xkbcommon_dl::x11::xkbcommon_x11_option().ok_or(NoWindows::NoKeyboardLibrary)?;
    }
    let event_loop = builder.build().map_err(|cause| NoWindows::Refused(cause.to_string()))?;
    // Every twitch of the mouse anywhere on the desktop would wake us.
    event_loop.listen_device_events(DeviceEvents::Never);
    Ok(event_loop)
}
