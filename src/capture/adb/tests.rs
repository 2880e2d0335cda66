//! The adb source against a shell script that stands in for adb.

use std::fs;
use std::net::Ipv4Addr;
use std::path::Path;

use image::{Rgb, RgbImage};

use super::screencap::tests::{as_raw, mangled};
use super::*;
use crate::capture::emulators::{Brand, Emulator, Running};
use crate::capture::reconnect::Grabber;
use crate::files::encode_png;

struct StandIn(tempfile::TempDir);

fn picture() -> RgbImage {
    RgbImage::from_fn(40, 30, |x, y| Rgb([x as u8 * 6, y as u8 * 8, b'\n']))
}

impl StandIn {
    /// With one phone attached, which answers no screencap yet.
    fn new() -> StandIn {
        let stand_in = StandIn(tempfile::tempdir().unwrap());
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/support/adb.sh");
        std::os::unix::fs::symlink(script, stand_in.0.path().join("adb")).unwrap();
        stand_in.put("devices", "phone\tdevice product:p model:Mi_9\r\n");
        stand_in
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn adb(&self) -> Adb {
        Adb::choose(Some(&self.0.path().join("adb")), &Running::default(), None)
    }

    fn grab(&self, serial: Option<&str>) -> Result<RgbImage, CaptureError> {
        Ok(Phone::connect(self.adb(), serial, &[])?.grab()?.unwrap().to_frame().image.as_ref().clone())
    }

    fn hung_child_is_gone(&self) -> bool {
        let asked =
            std::process::Command::new("sh").args(["-c", "kill -0 $0", self.text("hung").trim()]).output();
        !asked.unwrap().status.success()
    }
}

#[test]
fn raw_is_asked_for_first_and_png_only_where_it_fails() {
    let adb = StandIn::new();
    adb.put("raw", as_raw(&picture(), Some(1)));
    assert_eq!(adb.grab(None), Ok(picture()));
    assert!(!adb.text("calls").contains("-p"));

    adb.put("raw", mangled(&as_raw(&picture(), Some(1)), b"\r\n"));
    adb.put("shell-png", mangled(&encode_png(&picture()), b"\r\r\n"));
    let mut phone = Phone::connect(adb.adb(), None, &[]).unwrap();
    assert_eq!(*phone.grab().unwrap().unwrap().to_frame().image, picture());
    adb.put("calls", "");
    phone.grab().unwrap();
    assert_eq!(adb.text("calls"), "-s phone shell screencap -p\n", "what worked is kept");
}

#[test]
fn a_hung_adb_is_killed_at_the_time_limit() {
    let adb = StandIn::new();
    adb.put("hang", "");
    let mut hasty = adb.adb();
    hasty.time_limit = Duration::from_millis(100);
    while adb.text("hung").is_empty() {
        assert_eq!(hasty.on_device("phone", &["exec-out", "screencap"]), Err(AdbError::NoAnswer));
        hasty.time_limit *= 2;
    }
    assert!(adb.hung_child_is_gone());
}

#[test]
fn closing_the_source_kills_a_hung_adb() {
    let adb = StandIn::new();
    adb.put("hang", "");
    let mut source = open(None, Some(adb.adb().program), &Cancel::default());
    while adb.text("hung").is_empty() {
        assert_eq!(source.grab().unwrap_err(), AdbError::NoAnswer.into());
    }
    drop(source);
    assert!(adb.hung_child_is_gone());
}

#[test]
fn a_server_that_keeps_the_pipes_open_is_not_waited_for() {
    let adb = StandIn::new();
    adb.put("server", "");
    let expected = Device { serial: "phone".into(), state: DeviceState::Ready, model: Some("Mi 9".into()) };
    assert_eq!(adb.adb().devices(None), Ok(vec![expected]));
}

#[test]
fn each_state_of_a_device_is_told_apart() {
    let adb = StandIn::new();
    adb.put("raw", as_raw(&picture(), None));
    adb.put(
        "devices",
        "* daemon started successfully\nold\toffline\nnew\tunauthorized usb:1\nphone\tdevice\n",
    );
    assert_eq!(adb.grab(None), Ok(picture()));
    assert_eq!(adb.grab(Some("old")), Err(AdbError::Offline("old".into()).into()));
    assert_eq!(adb.grab(Some("new")), Err(AdbError::Unauthorised("new".into()).into()));
    assert_eq!(adb.grab(Some("lost")), Err(AdbError::NoDevice(Some("lost".into())).into()));
}

#[test]
fn keep_alive_is_named() {
    let adb = StandIn::new();
    adb.put("keep-alive", "true\r\n");
    assert_eq!(adb.grab(None), Err(AdbError::KeepAlive.into()));
}

#[test]
fn a_clash_of_versions_is_named_only_where_it_costs_the_device() {
    let adb = StandIn::new();
    adb.put("raw", as_raw(&picture(), None));
    adb.put("stderr", "adb server version (36) doesn't match this client (41); killing...\n");
    assert_eq!(adb.grab(None), Ok(picture()));
    adb.put("devices", "");
    assert_eq!(adb.grab(None), Err(AdbError::VersionClash.into()));
}

#[test]
fn a_complaint_in_gbk_is_passed_on_readably() {
    let adb = StandIn::new();
    adb.put("stderr", encoding_rs::GBK.encode("error: 远程主机强迫关闭了连接\r\n").0);
    assert_eq!(adb.grab(None), Err(AdbError::Failed("error: 远程主机强迫关闭了连接".into()).into()));
}

#[test]
fn a_missing_adb_is_named() {
    let adb = StandIn::new();
    let missing = adb.0.path().join("none");
    let listed = Adb::choose(Some(&missing), &Running::default(), None).devices(None);
    assert_eq!(listed, Err(AdbError::NotInstalled(missing)));
}

#[test]
fn a_restarted_emulator_is_connected_anew_by_its_own_adb() {
    let adb = StandIn::new();
    let emulator = |port, adb| Emulator {
        brand: Brand::MuMu,
        pid: 1,
        index: 0,
        adb: Some(adb),
        host: Ipv4Addr::LOCALHOST,
        port,
        keeps_alive: false,
        library: None,
    };
    let emulators = [emulator(7555, adb.0.path().join("none")), emulator(16416, adb.adb().program)];
    let address = emulators[1].address();
    adb.put("devices", format!("{address}\toffline\n"));
    adb.put("listening", &address);
    let own =
        Adb::choose(None, &Running { emulators: emulators.to_vec(), ..Running::default() }, Some(&address));
    assert_eq!(Phone::connect(own, Some(&address), &emulators).unwrap().serial, address);
    assert!(adb.text("calls").contains(&format!("disconnect {address}\nconnect {address}\n")));
}

#[test]
fn keep_alive_in_mumus_config_is_named_without_running_adb() {
    let adb = StandIn::new();
    let mumu = Emulator {
        brand: Brand::MuMu,
        pid: 1,
        index: 0,
        adb: None,
        host: Ipv4Addr::LOCALHOST,
        port: 16384,
        keeps_alive: true,
        library: None,
    };
    for serial in ["127.0.0.1:16384", "emulator-5554", "127.0.0.1:7555"] {
        assert_eq!(
            Phone::connect(adb.adb(), Some(serial), std::slice::from_ref(&mumu)).err(),
            Some(AdbError::KeepAlive)
        );
    }
    assert_eq!(adb.text("calls"), "");
}

#[test]
fn a_serial_is_all_that_precedes_the_state() {
    let adb = StandIn::new();
    let wireless = "adb-9Z8Y7X6W-qRsTuv (2)._adb-tls-connect._tcp";
    let lines = [
        &format!("{wireless} device product:p model:m device:d transport_id:3"),
        "my device (2)._adb._tcp   offline transport_id:4",
        "0123 no permissions (user in plugdev group); see [a page] usb:1-2",
        "mac device 20-4.1 product:p",
        "error: device offline",
        "adb: no device was found",
    ];
    adb.put("devices", lines.join("\r\n"));
    let listed: Vec<_> =
        adb.adb().devices(None).unwrap().into_iter().map(|it| (it.serial, it.state)).collect();
    let expected = [
        (wireless, DeviceState::Ready),
        ("my device (2)._adb._tcp", DeviceState::Offline),
        ("0123", DeviceState::Unauthorised),
        ("mac", DeviceState::Ready),
    ];
    assert_eq!(listed, expected.map(|(serial, state)| (serial.to_owned(), state)));
    adb.put("raw", as_raw(&picture(), None));
    assert_eq!(adb.grab(Some(wireless)), Ok(picture()));
}

#[test]
fn a_display_that_is_off_or_shows_no_board_gives_way_to_the_next() {
    let adb = StandIn::new();
    let launcher = RgbImage::from_pixel(20, 20, Rgb([200; 3]));
    adb.put(
        "displays",
        [11, 22, 33, 44].map(|id| format!("Display {id} (HWC display 0): port=0\r\n")).concat(),
    );
    for (name, image) in [
        ("raw", RgbImage::new(9, 9)),
        ("raw-11", RgbImage::new(9, 9)),
        ("raw-33", launcher.clone()),
        ("raw-44", picture()),
    ] {
        adb.put(name, as_raw(&image, Some(1)));
    }
    let mut phone = Phone::connect(adb.adb(), None, &[]).unwrap();
    let mut after_a_while = |board_in_view| {
        phone.turn_began = phone.turn_began.map(|then| then - Duration::from_secs(2));
        phone.set_board_in_view(board_in_view);
        phone.grab().unwrap().unwrap().to_frame().image.as_ref().clone()
    };
    assert_eq!(after_a_while(false), launcher);
    assert_eq!(after_a_while(false), picture());
    assert_eq!(after_a_while(true), picture());
    assert_eq!(after_a_while(false), launcher);
}

#[test]
fn screenshots_overlap_on_a_slow_device() {
    let adb = StandIn::new();
    adb.put("raw", as_raw(&picture(), None));
    adb.put("delay", "0.3");
    let mut phone = Phone::connect(adb.adb(), None, &[]).unwrap();
    let overlapped = (1..100).any(|received| {
        assert_eq!(*phone.grab().unwrap().unwrap().to_frame().image, picture());
        adb.text("calls").matches("screencap").count() > received
    });
    assert!(overlapped);
}

#[test]
fn adb_runs_in_the_root_folder() {
    let adb = StandIn::new();
    adb.adb().devices(None).unwrap();
    assert_eq!(adb.text("folder"), "/\n");
}

#[test]
fn scrcpys_adb_is_used_unless_another_is_named() {
    let mirrors =
        vec![crate::capture::emulators::Mirror { pid: 1, serial: None, adb: Some("scrcpy/adb.exe".into()) }];
    let running = Running { mirrors, ..Running::default() };
    for (named, chosen) in [(None, "scrcpy/adb.exe"), (Some("mine".as_ref()), "mine")] {
        assert_eq!(Adb::choose(named, &running, Some("phone")).program.as_os_str(), chosen);
    }
}
