//! A source as people name it: `mumu[:N]`, `window:TITLE`, `monitor[:N]`, `adb[:SERIAL]`, `folder:DIR` or
//! `recording:PATH`.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SourceSpec {
    /// MuMu's own capture, of an instance by MuMu's number for it; without one, of the first that runs.
    MuMu(Option<u32>),
    /// Part of a title, in any letter case; or `#` and a window's id.
    Window(String),
    /// Counted from 1, the main monitor.
    Monitor(usize),
    /// A serial number or `host:port`; without one, the first device.
    Adb(Option<String>),
    Folder(PathBuf),
    /// A folder of timed frames, a report, an animation or a video.
    Recording(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SpecError {
    Kind(String),
    NoTitle,
    NoFolder,
    NoRecording,
    Monitor(String),
    Instance(String),
}

impl FromStr for SourceSpec {
    type Err = SpecError;

    fn from_str(typed: &str) -> Result<SourceSpec, SpecError> {
        let (kind, rest) = unquoted(typed).split_once([':', '：']).unwrap_or((unquoted(typed), ""));
        let rest = rest.trim();
        match narrow(kind).to_ascii_lowercase().as_str() {
            "mumu" if rest.is_empty() => Ok(SourceSpec::MuMu(None)),
            "mumu" => match narrow(rest).parse() {
                Ok(index) => Ok(SourceSpec::MuMu(Some(index))),
                Err(_) => Err(SpecError::Instance(rest.to_owned())),
            },
            "window" if rest.is_empty() => Err(SpecError::NoTitle),
            "window" => Ok(SourceSpec::Window(rest.to_owned())),
            "monitor" if rest.is_empty() => Ok(SourceSpec::Monitor(1)),
            "monitor" => match narrow(rest).parse::<usize>() {
                // Whoever counts from 0 means the first one too.
                Ok(number) => Ok(SourceSpec::Monitor(number.max(1))),
                Err(_) => Err(SpecError::Monitor(rest.to_owned())),
            },
            "adb" => Ok(SourceSpec::Adb((!rest.is_empty()).then(|| serial(rest)))),
            "folder" if rest.is_empty() => Err(SpecError::NoFolder),
            "folder" => Ok(SourceSpec::Folder(folder(rest))),
            "recording" if rest.is_empty() => Err(SpecError::NoRecording),
            "recording" => Ok(SourceSpec::Recording(folder(rest))),
            _ => Err(SpecError::Kind(typed.to_owned())),
        }
    }
}

impl SourceSpec {
    /// Its first word. The rest is a title, a path or a serial, which is not for others to read.
    pub fn kind(&self) -> String {
        self.to_string().split(':').take(1).collect()
    }

    /// As `parse`, for a box into which the path of a folder may be pasted by itself.
    pub fn pasted(typed: &str) -> Result<SourceSpec, SpecError> {
        typed.parse().or_else(|error| {
            let path = Some(folder(typed.trim())).filter(|path| path.is_absolute() && path.is_dir());
            path.map(SourceSpec::Folder).ok_or(error)
        })
    }
}

impl fmt::Display for SourceSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SourceSpec::MuMu(None) => write!(f, "mumu"),
            SourceSpec::MuMu(Some(index)) => write!(f, "mumu:{index}"),
            SourceSpec::Window(title) => write!(f, "window:{title}"),
            SourceSpec::Monitor(number) => write!(f, "monitor:{number}"),
            SourceSpec::Adb(None) => write!(f, "adb"),
            SourceSpec::Adb(Some(serial)) => write!(f, "adb:{serial}"),
            SourceSpec::Folder(path) => write!(f, "folder:{}", path.display()),
            SourceSpec::Recording(path) => write!(f, "recording:{}", path.display()),
        }
    }
}

/// What a Chinese keyboard typed, in ASCII and without spaces.
fn narrow(typed: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let ascii = |c| match c {
        '。' => '.',
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET).unwrap_or(c),
        _ => c,
    };
    typed.chars().filter(|c| !c.is_whitespace()).map(ascii).collect()
}

/// A serial as adb wants it. A bare port is on this machine.
fn serial(typed: &str) -> String {
    // Only a name that was found by mDNS can hold a space, and it is pasted rather than typed.
    if typed.contains("._adb") {
        return typed.to_owned();
    }
    let serial = narrow(typed);
    let port = serial.strip_prefix(':').unwrap_or(&serial);
    match port.parse::<u16>() {
        Ok(number) if number.to_string() == port => format!("127.0.0.1:{port}"),
        _ => serial,
    }
}

/// Windows' "Copy as path" puts quotes around a path.
fn unquoted(typed: &str) -> &str {
    let inside = |(open, close)| typed.trim().strip_prefix::<char>(open)?.strip_suffix::<char>(close);
    [('"', '"'), ('“', '”'), ('\'', '\'')].into_iter().find_map(inside).unwrap_or(typed)
}

/// No shell expands the `~` of `folder:~/Pictures`, since it does not begin the word.
fn folder(typed: &str) -> PathBuf {
    let path = PathBuf::from(unquoted(typed));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(inside), Some(home)) => home.join(inside),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_read_as_people_type_them_and_display_as_they_read() {
        for (typed, meant) in [
            ("Window：雷电模拟器: 1", "window:雷电模拟器: 1"),
            ("monitor", "monitor:1"),
            ("monitor:0", "monitor:1"),
            ("monitor：２", "monitor:2"),
            ("MuMu", "mumu"),
            ("mumu：０", "mumu:0"),
            ("adb: adb-9Z (2)._adb-tls-connect._tcp", "adb:adb-9Z (2)._adb-tls-connect._tcp"),
            ("ADB", "adb"),
            ("adb:127。0。0。1：5555", "adb:127.0.0.1:5555"),
            ("adb: １６３８４", "adb:127.0.0.1:16384"),
            ("adb:emulator-5554", "adb:emulator-5554"),
            ("adb:0123", "adb:0123"),
            ("adb:88123456", "adb:88123456"),
            (r#"folder: "C:\my shots""#, r"folder:C:\my shots"),
            ("“folder:截图”", "folder:截图"),
            (r"folder:C:\截图：新", r"folder:C:\截图：新"),
        ] {
            let spec: SourceSpec = typed.parse().unwrap();
            assert_eq!(spec.to_string(), meant);
            assert_eq!(meant.parse(), Ok(spec));
        }
    }

    #[test]
    fn a_tilde_is_the_home_folder() {
        let home = std::env::home_dir().unwrap();
        assert_eq!("folder:~/shots".parse(), Ok(SourceSpec::Folder(home.join("shots"))));
        assert_eq!("folder:~shots".parse(), Ok(SourceSpec::Folder("~shots".into())));
    }

    #[test]
    fn each_mistake_has_its_own_error() {
        let error = |typed: &str| typed.parse::<SourceSpec>().unwrap_err();
        assert_eq!(error("camera:1"), SpecError::Kind("camera:1".into()));
        assert_eq!(error("window: "), SpecError::NoTitle);
        assert_eq!(error("mumu:-1"), SpecError::Instance("-1".into()));
        assert_eq!(error("folder"), SpecError::NoFolder);
        assert_eq!(error("monitor:left"), SpecError::Monitor("left".into()));
    }
}
