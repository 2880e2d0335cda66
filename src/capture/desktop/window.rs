//! A window as the system lists it, and which one someone means by part of a title.

use crate::capture::frame::{Area, WindowId};

/// An application's window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    pub id: WindowId,
    pub title: String,
    /// The program's name, as far as the system tells it.
    pub app: String,
    pub pid: Option<u32>,
    pub area: Area,
    pub minimised: bool,
    pub focused: bool,
}

/// The title of the overlay and of the companion window, which are never captured.
pub const OWN_WINDOW_TITLE: &str = "zhaohe overlay";

/// Parts of the names of programs whose titles repeat whatever is typed, read or browsed in them.
const TERMINALS_AND_BROWSERS: [&str; 26] = [
    "term",
    "konsole",
    "console",
    "conhost",
    "command",
    "powershell",
    "alacritty",
    "kitty",
    "ghostty",
    "rxvt",
    "tilix",
    "终端",
    "命令",
    "控制台",
    "chrom",
    "firefox",
    "edge",
    "safari",
    "opera",
    "brave",
    "browser",
    "浏览器",
    "explorer",
    "资源管理器",
    "finder",
    "访达",
];

impl Window {
    pub fn is_terminal_or_browser(&self) -> bool {
        let app = self.app.to_lowercase();
        TERMINALS_AND_BROWSERS.iter().any(|name| app.contains(name))
    }

    /// Whether this is a window of ours, or one that shows our command line or our page. Such a title
    /// holds the very words that are being looked for.
    pub fn shows_us(&self) -> bool {
        let title = plain(&self.title);
        title == OWN_WINDOW_TITLE
            || ["--source", "zhaohe watch", "zhaohe doctor", "zhaohe.exe"]
                .iter()
                .any(|ours| title.contains(ours))
            || (title.contains("zhaohe") && self.is_terminal_or_browser())
    }
}

/// Of the windows whose titles hold `wanted`, the likeliest to be the game; the first among equals.
/// `#` and an id name one window among several of the same title.
pub fn best_match<'a>(windows: &'a [Window], wanted: &str) -> Option<&'a Window> {
    if let Some(named) = windows.iter().find(|window| wanted == format!("#{}", window.id)) {
        return Some(named);
    }
    let wanted = plain(wanted);
    let matching =
        windows.iter().filter(|window| plain(&window.title).contains(&wanted) && !window.shows_us());
    matching.rev().max_by_key(|window| {
        let size = window.area.pixels();
        (plain(&window.title) == wanted, !window.is_terminal_or_browser(), !window.minimised, size)
    })
}

fn plain(title: &str) -> String {
    title.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The index of the window that is chosen; each is smaller than the one before it.
    fn chosen(windows: &[(&str, &str)], wanted: &str) -> Option<u32> {
        let window = |(&(app, title), id): (&(&str, &str), u32)| {
            let area = Area { x: 0, y: 0, width: 900 - id, height: 600 };
            Window {
                id,
                title: title.into(),
                app: app.into(),
                pid: None,
                area,
                minimised: false,
                focused: false,
            }
        };
        let windows: Vec<_> = windows.iter().zip(0..).map(window).collect();
        best_match(&windows, wanted).map(|window| window.id)
    }

    #[test]
    fn any_part_of_a_title_matches_in_any_case_and_a_whole_title_wins() {
        let windows = [("MuMuPlayer", "MuMu模拟器12-1"), ("MuMuPlayer", "MuMu模拟器12")];
        assert_eq!(chosen(&windows, "mumu模拟"), Some(0));
        assert_eq!(chosen(&windows, "MuMu模拟器12"), Some(1));
        assert_eq!(chosen(&windows, "雷电"), None);
        assert_eq!(chosen(&windows, "#1"), Some(1));
    }

    #[test]
    fn windows_that_only_show_us_are_never_chosen() {
        let echoes = [
            ("XTerm", "zhaohe watch --source window:practice"),
            ("foot", "cargo run -- watch --source 'window:zhaohe practice'"),
            ("", "命令提示符 - zhaohe  watch"),
            ("zhaohe.exe", r"C:\practice\zhaohe.exe"),
            ("Gnome-terminal", "zhaohe practice"),
            ("Google Chrome", "zhaohe · window:zhaohe practice"),
            ("zhaohe", OWN_WINDOW_TITLE),
        ];
        for wanted in ["practice", "zhaohe", "zhaohe practice"] {
            assert_eq!(chosen(&echoes, wanted), None);
            assert_eq!(chosen(&[&echoes[..], &[("zhaohe", "zhaohe practice")]].concat(), wanted), Some(7));
        }
    }

    #[test]
    fn a_page_about_the_game_yields_to_the_game_but_can_be_chosen() {
        let windows = [("firefox", "召唤与合成攻略"), ("scrcpy", "召唤与合成 - 手机")];
        assert_eq!(chosen(&windows, "召唤与合成"), Some(1));
        assert_eq!(chosen(&windows, "攻略"), Some(0));
    }
}
