//! What there is to capture here, and which of it is most likely the game.

use std::path::{Path, PathBuf};

use super::adb::{Adb, AdbTrouble, Device, DeviceState};
use super::desktop::{self, Window, best_match};
use super::emulators::{self, Emulator};
use super::{Area, Lost, SourceSpec};

/// Parts of titles that give away the game, or an emulator whose process is not known to us.
const TELLING_TITLES: [&str; 5] = ["召唤与合成", "模拟器", "bluestacks", "ldplayer", "android emulator"];
/// A program that mirrors a phone, in a window named after the phone.
const MIRROR: &str = "scrcpy";
const PRACTICE_TITLE: &str = "zhaohe practice";
/// Anything smaller is a toolbar or a notice.
const SMALLEST_SIDE: u32 = 200;

/// A source that the player could choose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub spec: SourceSpec,
    /// Its title, model or size: the same in every language.
    pub label: String,
}

/// Everything that can be seen from here at one moment.
pub struct Survey {
    pub emulators: Vec<Emulator>,
    pub adb: PathBuf,
    pub devices: Result<Vec<Device>, AdbTrouble>,
    pub windows: Result<Vec<Window>, Lost>,
    pub monitors: Vec<Area>,
}

/// The source to take when none is named.
pub fn discover(adb: Option<&Path>) -> Option<SourceSpec> {
    Survey::take(adb).likeliest()
}

/// Every source here, the likely ones first.
pub fn candidates(adb: Option<&Path>) -> Vec<Candidate> {
    Survey::take(adb).candidates()
}

impl Survey {
    pub fn take(adb: Option<&Path>) -> Survey {
        let emulators = emulators::running();
        let adb = Adb::choose(adb, &emulators, None);
        let devices = adb.devices(emulators.iter().map(Emulator::address));
        let usable = |window: &Window| {
            !window.is_our_echo()
                && (window.minimised || window.area.width.min(window.area.height) >= SMALLEST_SIDE)
        };
        let windows = desktop::windows().map(|windows| windows.into_iter().filter(usable).collect());
        Survey {
            emulators,
            adb: adb.program,
            devices,
            windows,
            monitors: desktop::monitors().unwrap_or_default(),
        }
    }

    pub fn likeliest(&self) -> Option<SourceSpec> {
        self.likely().next().map(|candidate| candidate.spec)
    }

    fn candidates(&self) -> Vec<Candidate> {
        let monitors = self.monitors.iter().zip(1..).map(|(area, number)| Candidate {
            spec: SourceSpec::Monitor(number),
            label: format!("{}×{}", area.width, area.height),
        });
        let mut all: Vec<Candidate> = Vec::new();
        for candidate in
            self.likely().chain(self.windows.iter().flatten().map(Candidate::from)).chain(monitors)
        {
            if all.iter().all(|earlier| earlier.spec != candidate.spec) {
                all.push(candidate);
            }
        }
        all
    }

    /// An emulator's window comes before its adb, being quicker and a place for the overlay. A title
    /// alone is weaker evidence than a device that answers.
    fn likely(&self) -> impl Iterator<Item = Candidate> {
        let windows = self.windows.as_deref().unwrap_or_default();
        let of_emulators = self.emulators.iter().filter_map(|emulator| {
            let own = windows.iter().filter(|window| window.pid == Some(emulator.pid));
            own.max_by_key(|window| u64::from(window.area.width) * u64::from(window.area.height))
        });
        let mirrors = windows.iter().filter(|window| window.app.to_lowercase().contains(MIRROR));
        let titled = TELLING_TITLES.iter().filter_map(|title| best_match(windows, title));
        let titled = titled.filter(|window| !window.is_terminal_or_browser());
        let devices = |ready: bool| {
            let devices = self.devices.iter().flatten();
            devices.filter(move |device| (device.state == DeviceState::Ready) == ready).map(Candidate::from)
        };
        let practice = best_match(windows, PRACTICE_TITLE)
            .map(|window| Candidate { spec: SourceSpec::Window(PRACTICE_TITLE.into()), ..window.into() });
        // A device that is not ready is still taken in the end: that is how the player learns why.
        (of_emulators.chain(mirrors).map(Candidate::from))
            .chain(devices(true))
            .chain(titled.map(Candidate::from))
            .chain(practice)
            .chain(devices(false))
    }
}

impl From<&Window> for Candidate {
    fn from(window: &Window) -> Candidate {
        Candidate { spec: SourceSpec::Window(window.title.clone()), label: window.title.clone() }
    }
}

impl From<&Device> for Candidate {
    fn from(device: &Device) -> Candidate {
        let label = device.model.as_ref().unwrap_or(&device.serial).clone();
        Candidate { spec: SourceSpec::Adb(Some(device.serial.clone())), label }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::Brand;

    #[test]
    fn an_emulators_window_leads_then_phones_then_titles_then_practice_and_the_rest() {
        let area = |width| Area { x: 0, y: 0, width, height: 600 };
        let window = |pid, app: &str, title: &str, width| Window {
            id: 0,
            title: title.into(),
            app: app.into(),
            pid: Some(pid),
            area: area(width),
            minimised: false,
        };
        let device = |serial: &str, state| Device { serial: serial.into(), state, model: None };
        let mut survey = Survey {
            emulators: vec![Emulator { brand: Brand::LdPlayer, pid: 7, adb: None, port: 5555 }],
            adb: "adb".into(),
            devices: Ok(vec![
                device("locked", DeviceState::Unauthorised),
                device("phone", DeviceState::Ready),
            ]),
            windows: Ok(vec![
                window(1, "firefox", "模拟器下载", 1900),
                window(2, "zhaohe", "zhaohe practice", 900),
                window(3, "wine", "召唤与合成", 900),
                window(7, "dnplayer", "设置", 300),
                window(7, "dnplayer", "大号", 1200),
            ]),
            monitors: vec![area(1920)],
        };
        let specs: Vec<_> = survey.candidates().iter().map(|candidate| candidate.spec.to_string()).collect();
        let likely =
            ["window:大号", "adb:phone", "window:召唤与合成", "window:zhaohe practice", "adb:locked"];
        assert_eq!(specs, [&likely[..], &["window:模拟器下载", "window:设置", "monitor:1"]].concat());

        survey.devices = Ok(Vec::new());
        survey.windows.as_mut().unwrap().truncate(1);
        assert_eq!(survey.likeliest(), None, "a monitor or a stray window is never taken unasked");
    }
}
