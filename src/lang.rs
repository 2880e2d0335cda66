//! Words in both languages.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, PoisonError, RwLock};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    En,
    Zh,
}

static CURRENT: LazyLock<RwLock<Lang>> = LazyLock::new(|| RwLock::new(Lang::of_system()));

impl Lang {
    pub const ALL: &[Lang] = &[Lang::En, Lang::Zh];

    pub fn name(self) -> &'static str {
        match self {
            Lang::En => "en",
            Lang::Zh => "zh",
        }
    }

    /// The language that this run speaks: the chosen one, else the system's.
    pub fn current() -> Lang {
        *CURRENT.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn choose(self) {
        *CURRENT.write().unwrap_or_else(PoisonError::into_inner) = self;
    }

    fn of_system() -> Lang {
        match sys_locale::get_locale() {
            Some(locale) if locale.to_ascii_lowercase().starts_with("zh") => Lang::Zh,
            _ => Lang::En,
        }
    }
}

/// One message in English and in Simplified Chinese. It displays in [`Lang::current`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    /// Also what JSON carries, which is the same in both languages.
    pub en: String,
    pub zh: String,
}

/// A [`Text`] from two format strings. `name = value` arguments are [`Say`] values, and each
/// string gets them in its own language; anything else is captured as `format!` captures it.
macro_rules! text {
    ($en:literal, $zh:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        let [$($name),*]: [$crate::lang::Text; _] = [$($crate::lang::Say::say(&$value)),*];
        $crate::lang::Text {
            en: format!($en $(, $name = $name.en)*),
            zh: format!($zh $(, $name = $name.zh)*),
        }
    }};
}
pub(crate) use text;

impl Text {
    /// Words that are the same in both languages, such as a path or a number.
    pub fn verbatim(words: impl ToString) -> Text {
        let words = words.to_string();
        Text { en: words.clone(), zh: words }
    }

    /// The items, one a line.
    pub fn lines<T: Say>(items: impl IntoIterator<Item = T>) -> Text {
        Text::joined(items, "\n", "\n")
    }

    /// The items with each language's list comma between them.
    pub fn list<T: Say>(items: impl IntoIterator<Item = T>) -> Text {
        Text::joined(items, ", ", "、")
    }

    fn joined<T: Say>(items: impl IntoIterator<Item = T>, in_en: &str, in_zh: &str) -> Text {
        let (en, zh): (Vec<_>, Vec<_>) =
            items.into_iter().map(|item| item.say()).map(|text| (text.en, text.zh)).unzip();
        Text { en: en.join(in_en), zh: zh.join(in_zh) }
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match Lang::current() {
            Lang::En => &self.en,
            Lang::Zh => &self.zh,
        })
    }
}

/// Something that can be put into words for a player.
pub trait Say {
    fn say(&self) -> Text;
}

impl Say for Text {
    fn say(&self) -> Text {
        self.clone()
    }
}

impl<T: Say> Say for &T {
    fn say(&self) -> Text {
        (*self).say()
    }
}

/// A fixed phrase in the current language, for help that stands beside its flag.
pub fn tr(en: &'static str, zh: &'static str) -> &'static str {
    match Lang::current() {
        Lang::En => en,
        Lang::Zh => zh,
    }
}

/// Another program's words, with any character that would steer a terminal replaced.
pub fn foreign(words: &str) -> String {
    words.replace(char::is_control, "\u{fffd}")
}

impl Say for &Path {
    fn say(&self) -> Text {
        Text::verbatim(foreign(&self.to_string_lossy()))
    }
}

impl Say for PathBuf {
    fn say(&self) -> Text {
        self.as_path().say()
    }
}

impl Text {
    /// This message, with the file and line that it is about.
    pub fn in_file(self, path: &Path, line: Option<usize>) -> Text {
        let path = if path == Path::new("-") { text!("standard input", "标准输入") } else { path.say() };
        match line {
            Some(line) => text!(
                "{path}, line {line}: {cause}",
                "{path} 第 {line} 行：{cause}",
                path = path,
                cause = self
            ),
            None => text!("{path}: {cause}", "{path}：{cause}", path = path, cause = self),
        }
    }
}
