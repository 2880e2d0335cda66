use crate::practice::window::WindowError;
use crate::show::{Say, Text, text};

impl Say for WindowError {
    fn say(&self) -> Text {
        match self {
            WindowError::NoDisplay => text!(
                "there is no display to open a window on; run this on a desktop (on Linux, with DISPLAY set), or try `zhaohe demo`, which needs none",
                "没有可以打开窗口的显示器；请在桌面环境中运行（Linux 上需设置 DISPLAY），或改用不需要显示器的 `zhaohe demo`"
            ),
            WindowError::Failed(cause) => {
                text!("the window failed ({cause}); start it again", "窗口出错（{cause}）；请重新启动")
            }
        }
    }
}
