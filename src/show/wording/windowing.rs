use crate::show::windowing::NoWindows;
use crate::show::{Say, Text, text};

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
