//! Starting the window system, for whatever opens a window.

use crate::lang::{Say, Text, text};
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

impl Say for NoWindows {
    fn say(&self) -> Text {
        match self {
            #[cfg(target_os = "linux")]
            NoWindows::NoDisplay => text!(
                "cannot open a window: no X11 display answers; run on a desktop (with XWayland, under Wayland) and check DISPLAY",
                "无法打开窗口：连接不到 X11 显示；请在桌面环境中运行（Wayland 下需要 XWayland），并检查 DISPLAY"
            ),
            #[cfg(target_os = "linux")]
            NoWindows::NoKeyboardLibrary => text!(
                "cannot open a window: libxkbcommon-x11 is missing; install it (libxkbcommon-x11-0 on Debian and Ubuntu)",
                "无法打开窗口：缺少 libxkbcommon-x11；请安装它（Debian 和 Ubuntu 上是 libxkbcommon-x11-0）"
            ),
            NoWindows::Refused(cause) => text!(
                "cannot open a window ({cause}); run on a desktop",
                "无法打开窗口（{cause}）；请在桌面环境中运行"
            ),
        }
    }
}
