use crate::practice::window::WindowError;
use crate::show::{Say, Text, text};

impl Say for WindowError {
    fn say(&self) -> Text {
        let WindowError(cause) = self;
        text!("the window failed ({cause}); start it again", "窗口出错（{cause}）；请重新启动")
    }
}
