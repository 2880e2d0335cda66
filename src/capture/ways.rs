//! Every way to the game's picture, worked out from lists of processes, windows and devices.

use std::cmp::Reverse;

use super::adb::{Device, DeviceState};
use super::desktop::Window;
use super::emulators::{Emulator, Running};
use super::frame::WindowId;
use super::spec::SourceSpec;

/// PlayCover runs the game as a Mac app under its own name.
const GAME_TITLE: &str = "召唤与合成";
/// The whole title of macOS's mirror of an iPhone, in lower case and without spaces.
const IPHONE_TITLES: [&str; 3] = ["iphonemirroring", "iphone镜像", "iphone鏡像輸出"];
/// Parts of titles that give away an emulator whose process is not known to us.
const EMULATOR_TITLES: [&str; 5] = ["安卓设备", "模拟器", "bluestacks", "ldplayer", "android emulator"];
const PRACTICE_TITLE: &str = "zhaohe practice";
/// The whole title of MuMu 5's manager. Its game is `MuMu安卓设备`, and MuMu 12's is `MuMu模拟器12`.
const MANAGER_TITLE: &str = "MuMu模拟器";
/// Anything narrower or lower is a toolbar or a notice: a board in it could not be read.
const SMALLEST_SIDE: u32 = 200;

/// How frames are fetched.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    MuMu(u32),
    Window(WindowId),
    Adb(String),
}

/// The kinds of route, fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Speed {
    MuMu,
    Window,
    Adb,
}

impl Route {
    pub fn speed(&self) -> Speed {
        match self {
            Route::MuMu(_) => Speed::MuMu,
            Route::Window(_) => Speed::Window,
            Route::Adb(_) => Speed::Adb,
        }
    }
}

/// One Android, or one window. The ways to an instance all show the same game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instance {
    Process(u32),
    Window(WindowId),
    Device(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Way {
    pub route: Route,
    pub instance: Instance,
    /// What the player would write to take this way and no other.
    pub spec: SourceSpec,
    /// Its title, model or number: the same in every language.
    pub label: String,
    /// False for an instance's further windows, which are taken only if they show a board.
    pub is_likely: bool,
    pub focused: bool,
}

/// Whether a window could hold the game at all.
pub fn is_roomy(window: &Window) -> bool {
    !window.shows_us() && (window.minimised || window.area.width.min(window.area.height) >= SMALLEST_SIDE)
}

/// A window by its title, or by its id where the title would give another of `windows`.
pub fn window_spec(window: &Window, windows: &[Window]) -> SourceSpec {
    let has_twin = windows.iter().any(|other| other.id != window.id && other.title == window.title);
    SourceSpec::Window(if has_twin { format!("#{}", window.id) } else { window.title.clone() })
}

/// The ways, fastest first, and among equals the likeliest first. `devices` is empty until adb has been
/// run; an emulator's adb is known without it.
pub fn list(running: &Running, windows: &[Window], devices: &[Device]) -> Vec<Way> {
    let by_window = |window: &Window, instance, is_likely| Way {
        route: Route::Window(window.id),
        instance,
        spec: window_spec(window, windows),
        label: window.title.clone(),
        is_likely,
        focused: window.focused,
    };
    let windowless =
        |route, instance, spec, label| Way { route, instance, spec, label, is_likely: true, focused: false };
    let by_adb = |serial: String, instance, model: Option<String>| {
        let spec = SourceSpec::Adb(Some(serial.clone()));
        windowless(Route::Adb(serial.clone()), instance, spec, model.unwrap_or(serial))
    };
    let mut roomy: Vec<&Window> = windows.iter().filter(|window| is_roomy(window)).collect();
    // A minimised window has no size to go by.
    roomy.sort_by_key(|it| (it.title == MANAGER_TITLE, !it.minimised, Reverse(it.area.pixels()), it.id));
    roomy.retain(|window| window.pid.is_none_or(|pid| !running.managers.contains(&pid)));

    let mut ways = Vec::new();
    let pids = running.emulators.iter().map(|it| it.pid).chain(running.mirrors.iter().map(|it| it.pid));
    for pid in pids {
        let own = roomy.extract_if(.., |window| window.pid == Some(pid)).enumerate();
        ways.extend(own.map(|(rank, window)| by_window(window, Instance::Process(pid), rank == 0)));
    }
    // Beside an emulator that is known, a window with its name is more likely its installer or its manual.
    let emulator_titles = if ways.is_empty() { &EMULATOR_TITLES[..] } else { &[] };
    for &title in [GAME_TITLE].iter().chain(emulator_titles) {
        let is_named = |it: &Window| it.title.to_lowercase().contains(title) || it.app.contains(GAME_TITLE);
        let titled = roomy.extract_if(.., |it| is_named(it) && !it.is_terminal_or_browser());
        ways.extend(titled.map(|window| by_window(window, Instance::Window(window.id), true)));
    }
    // A window with no address of its own and a device with no window are one, if each is the only one.
    let lone_window = only(ways.iter().filter(|way| {
        let has_address = |pid| {
            running.emulators.iter().any(|it| it.pid == pid)
                || running.mirrors.iter().any(|it| it.pid == pid && it.serial.is_some())
        };
        way.is_likely && !matches!(way.instance, Instance::Process(pid) if has_address(pid))
    }))
    .map(|way| way.instance.clone());
    // No adb reaches these.
    let is_iphone = |window: &Window| {
        IPHONE_TITLES.contains(&&*window.title.to_lowercase().split_whitespace().collect::<String>())
    };
    let others = roomy.iter().filter(|window| window.title.contains(PRACTICE_TITLE) || is_iphone(window));
    ways.extend(others.map(|window| by_window(window, Instance::Window(window.id), true)));

    for emulator in &running.emulators {
        let (instance, index) = (Instance::Process(emulator.pid), emulator.index);
        if emulator.library.is_some() {
            let spec = SourceSpec::MuMu(Some(index));
            ways.push(windowless(Route::MuMu(index), instance.clone(), spec, format!("MuMu {index}")));
        }
        ways.push(by_adb(emulator.address(), instance, None));
    }
    let is_emulator = |device: &&Device| Emulator::listed_as(&device.serial, &running.emulators).is_some();
    let mut phones: Vec<&Device> = devices.iter().filter(|device| !is_emulator(device)).collect();
    // One that is not ready is still a way: that is how the player learns what it needs.
    phones.sort_by_key(|phone| phone.state);
    let lone_phone = only(phones.iter().copied().filter(|phone| phone.state == DeviceState::Ready));
    for &phone in &phones {
        let mirror = running.mirrors.iter().find(|mirror| mirror.serial.as_ref() == Some(&phone.serial));
        let instance = mirror
            .map(|mirror| Instance::Process(mirror.pid))
            .or_else(|| lone_window.clone().filter(|_| lone_phone == Some(phone)))
            .unwrap_or_else(|| Instance::Device(phone.serial.clone()));
        ways.push(by_adb(phone.serial.clone(), instance, phone.model.clone()));
    }

    ways.sort_by_key(|way| way.route.speed());
    // Two emulators that both claim the usual port cannot both have it.
    let mut routes = std::collections::HashSet::new();
    ways.retain(|way| routes.insert(way.route.clone()));
    ways
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::emulators::{Brand, CaptureLibrary, Mirror};
    use crate::capture::frame::Area;

    fn emulator(brand: Brand, pid: u32, index: u32, port: u16) -> Emulator {
        let has_library = brand == Brand::MuMu && port > 16_000;
        let library = has_library.then(|| CaptureLibrary { file: "library".into(), root: "root".into() });
        Emulator {
            brand,
            pid,
            index,
            adb: None,
            host: [127, 0, 0, 1].into(),
            port,
            keeps_alive: false,
            library,
        }
    }

    fn with(emulators: impl Into<Vec<Emulator>>) -> Running {
        Running { emulators: emulators.into(), managers: vec![99], ..Running::default() }
    }

    /// Windows are a process id, a title and a width, which is 0 if minimised. Each way is written as a
    /// letter for its instance, `?` if it is unlikely, and its source.
    #[track_caller]
    fn check(running: Running, windows: &[(u32, &str, u32)], serials: &[&str], expected: &[&str]) {
        let window = |(&(pid, title, width), id): (&(u32, &str, u32), u32)| Window {
            id,
            title: title.into(),
            app: match pid {
                80 => "firefox",
                81 => "召唤与合成2",
                _ => "",
            }
            .into(),
            pid: Some(pid),
            area: Area { x: 0, y: 0, width, height: 700 },
            minimised: width == 0,
            focused: false,
        };
        let device = |&serial: &&str| {
            let state = if serial == "locked" { DeviceState::Unauthorised } else { DeviceState::Ready };
            Device { serial: serial.into(), state, model: None }
        };
        let windows: Vec<_> = windows.iter().zip(1..).map(window).collect();
        let ways = list(&running, &windows, &serials.iter().map(device).collect::<Vec<_>>());
        let mut instances = Vec::new();
        let written = ways.iter().map(|way| {
            if !instances.contains(&&way.instance) {
                instances.push(&way.instance);
            }
            let letter = instances.iter().zip('A'..).find(|(it, _)| ***it == way.instance).unwrap().1;
            format!("{letter}{} {}", if way.is_likely { "" } else { "?" }, way.spec)
        });
        assert_eq!(written.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn mumu_5_is_reached_by_its_library_its_game_window_and_adb_and_never_by_its_manager_or_toolbar() {
        let mumu = || with([emulator(Brand::MuMu, 7, 0, 16385)]);
        let ways = ["A mumu:0", "A window:MuMu安卓设备", "A adb:127.0.0.1:16385"];
        for width in [900, 0] {
            let windows = [(99, "MuMu模拟器", 1400), (7, "MuMuNxDevice", 40), (7, "MuMu安卓设备", width)];
            check(mumu(), &windows, &[], &ways);
        }
        let in_one_process = [(7, "MuMu模拟器", 1400), (7, "MuMu安卓设备", 900)];
        check(mumu(), &in_one_process, &[], &[ways[0], ways[1], "A? window:MuMu模拟器", ways[2]]);
        check(mumu(), &[], &["127.0.0.1:16385"], &[ways[0], ways[2]]);
        check(with([]), &[(99, "MuMu模拟器", 1400)], &[], &[]);
    }

    #[test]
    fn each_other_emulator_is_reached_by_its_window_and_then_by_adb() {
        for (brand, port, title) in [
            (Brand::MuMu, 7555, "明日方舟 - MuMu模拟器"),
            (Brand::LdPlayer, 5555, "大号"),
            (Brand::BlueStacks, 61234, "BlueStacks App Player"),
            (Brand::Nox, 62025, "夜神模拟器1"),
            (Brand::MEmu, 21503, "逍遥模拟器"),
        ] {
            let windows = [
                (7, "设置", 400),
                (7, "工具栏", 40),
                (7, title, 1200),
                (99, "雷电模拟器多开器", 900),
                (3, "模拟器教程.docx", 900),
            ];
            let ways = [&format!("A window:{title}"), "A? window:设置", &format!("A adb:127.0.0.1:{port}")];
            check(with([emulator(brand, 7, 0, port)]), &windows, &[], &ways);
        }
    }

    #[test]
    fn two_instances_of_one_title_are_told_apart_by_their_ids() {
        let players = with([emulator(Brand::LdPlayer, 7, 0, 5555), emulator(Brand::LdPlayer, 8, 1, 5557)]);
        let ways =
            ["A window:#2", "B window:#1", "A adb:127.0.0.1:5555", "B adb:127.0.0.1:5557", "C adb:phone"];
        check(players, &[(8, "雷电模拟器", 900), (7, "雷电模拟器", 900)], &["emulator-5556", "phone"], &ways);
    }

    #[test]
    fn scrcpy_is_known_by_its_process_and_paired_with_its_phone() {
        let scrcpy = |serial: Option<&str>| Running {
            mirrors: vec![Mirror { pid: 5, serial: serial.map(str::to_owned), adb: None }],
            ..Running::default()
        };
        let window = [(5, "M2102J2SC", 500)];
        check(scrcpy(None), &window, &["locked", "a"], &["A window:M2102J2SC", "A adb:a", "B adb:locked"]);
        check(scrcpy(None), &window, &["a", "b"], &["A window:M2102J2SC", "B adb:a", "C adb:b"]);
        check(scrcpy(Some("b")), &window, &["a", "b"], &["A window:M2102J2SC", "B adb:a", "A adb:b"]);
    }

    #[test]
    fn a_mirrored_iphone_and_the_game_under_playcover_are_ways_and_playcovers_own_window_is_not() {
        let windows = [
            (2, "iPhone镜像", 400),
            (3, "iPhone Mirroring", 300),
            (4, "PlayCover", 900),
            (5, "iPhone 镜像教程", 900),
        ];
        check(with([]), &windows, &["a"], &["A window:iPhone镜像", "B window:iPhone Mirroring", "C adb:a"]);
        check(with([]), &[(81, "Summon", 900)], &[], &["A window:Summon"]);
    }

    #[test]
    fn mumu_is_not_listed_again_as_a_phone() {
        let serials = ["emulator-5554", "127.0.0.1:7555"];
        check(
            with([emulator(Brand::MuMu, 7, 0, 16384)]),
            &[],
            &serials,
            &["A mumu:0", "A adb:127.0.0.1:16384"],
        );
    }

    #[test]
    fn titles_count_unless_a_browser_shows_them_and_a_stray_window_never_does() {
        let windows = [
            (80, "模拟器下载", 1900),
            (2, "zhaohe practice", 900),
            (3, "召唤与合成", 900),
            (4, "记事本", 900),
        ];
        check(with([]), &windows, &["a"], &["A window:召唤与合成", "B window:zhaohe practice", "A adb:a"]);
    }
}
