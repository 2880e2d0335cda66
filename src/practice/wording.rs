//! This module's types and errors in both languages. An error names the cause and the mend.

use crate::lang::{Say, Text, text};
use crate::practice::window::WindowError;

impl Say for WindowError {
    fn say(&self) -> Text {
        let WindowError(cause) = self;
        text!("the window failed ({cause}); start it again", "窗口出错（{cause}）；请重新启动")
    }
}
