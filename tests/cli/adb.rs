//! `watch` and `doctor` with a shell script that stands in for adb.
#![cfg(unix)]

use std::process::Command;

use image::Rgb;
use serde_json::json;

use crate::http::{Site, request};
use crate::run::Ran;
use crate::sample::Sample;
use crate::support::{Running, Scratch, project};

const WARNING: &[u8] = b"[Warning] Multiple displays were found, but no display id was specified!\n";

struct StandIn(Scratch);

impl StandIn {
    fn new(devices: &str) -> StandIn {
        let scratch = Scratch::new();
        scratch.write("bin/devices", devices);
        std::os::unix::fs::symlink(project("tests/support/adb.sh"), scratch.path("bin/adb")).unwrap();
        StandIn(scratch)
    }

    /// By a rename, so that the script never sees half of a file.
    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::rename(self.0.write("draft", bytes), self.0.path("bin").join(name)).unwrap();
    }

    fn remove(&self, name: &str) {
        std::fs::remove_file(self.0.path("bin").join(name)).unwrap();
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.0.command(args);
        // The script needs the system's tools, and --adb keeps any real adb out of it.
        command.env("PATH", "/usr/bin:/bin").arg("--json").arg("--adb").arg(self.0.path("bin/adb"));
        command
    }

    fn watch(&self, args: &[&str]) -> Running {
        Running::start(&mut self.command(&[&["watch", "--time-ms", "20"], args].concat()))
    }
}

fn raw(sample: &Sample, colour_space: Option<u32>) -> Vec<u8> {
    let picture = sample.picture();
    let header =
        [picture.width(), picture.height(), 1].into_iter().chain(colour_space).flat_map(u32::to_le_bytes);
    header.chain(picture.pixels().flat_map(|&Rgb([r, g, b])| [r, g, b, 255])).collect()
}

fn png(sample: &Sample, line_end: &[u8]) -> Vec<u8> {
    let bytes = [WARNING, &std::fs::read(&sample.file).unwrap()].concat();
    bytes.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(line_end)
}

#[test]
fn a_phone_is_found_and_read_in_every_form_that_screencap_takes() {
    let [first, second] = Sample::pair();
    let adb = StandIn::new("phone\tdevice\n");
    adb.put("raw", raw(&first, None));
    let watch = adb.watch(&[]);
    watch.hints_at(&first);
    adb.put("raw", [WARNING, &raw(&second, Some(1))].concat());
    adb.put("png", png(&second, b"\n"));
    watch.hints_at(&second);
    adb.put("png", png(&first, b"\r\n"));
    adb.put("raw", "screencap: unknown pixel format");
    watch.hints_at(&first);
    adb.put("shell-png", png(&second, b"\r\r\n"));
    adb.remove("png");
    watch.hints_at(&second);
}

#[test]
fn a_device_that_hangs_or_leaves_is_waited_for() {
    let [first, second] = Sample::pair();
    let adb = StandIn::new("");
    let show = |sample| {
        adb.put("raw", raw(sample, Some(1)));
        adb.put("png", png(sample, b"\n"));
    };
    show(&first);
    let watch = adb.watch(&["--source", "adb:127。0。0。1：16384"]);
    watch.waits_because("no device \"127.0.0.1:16384\"");
    adb.put("listening", "127.0.0.1:16384");
    watch.hints_at(&first);

    adb.put("hang", "");
    watch.waits_because("not answering");
    show(&second);
    adb.remove("hang");
    watch.hints_at(&second);

    adb.remove("listening");
    adb.put("devices", "");
    watch.waits_because("no device");
    show(&first);
    adb.put("listening", "127.0.0.1:16384");
    watch.hints_at(&first);
}

#[test]
fn doctor_follows_a_phone_to_its_board_and_names_the_mend_when_it_cannot() {
    let [sample, _] = Sample::pair();
    let adb = StandIn::new("phone\tdevice model:Mi_9\n");
    adb.put("raw", raw(&sample, Some(1)));
    adb.put("png", png(&sample, b"\n"));
    let report = Ran::of(&mut adb.command(&["doctor"])).json();
    assert_eq!(report["devices"], json!([{"serial": "phone", "state": "ready", "model": "Mi 9"}]));
    assert_eq!((&report["source"], &report["grid"]), (&json!("adb:phone"), &sample.grid));
    assert!(report["capture"]["first_ms"].as_f64().unwrap() > 0.0);

    adb.put("keep-alive", "true\n");
    let ran = Ran::of(&mut adb.command(&["doctor"]));
    assert_eq!(ran.code, 1);
    assert!(ran.stdout.contains("后台保活"), "{}", ran.stdout);
}

#[test]
fn the_page_lists_a_phone_with_a_thumbnail() {
    let [sample, _] = Sample::pair();
    let adb = StandIn::new("R58M12ABCDE\tdevice model:SM_G973F\n");
    adb.put("png", png(&sample, b"\n"));
    let watch = adb.watch(&["--page", "--source", "folder:shots"]);
    let site = Site::of(&watch);
    let get = |route: &str| request(site.port, &format!("GET /{}/api/{route}", site.token), &[], &[]);
    let sources = get("sources").json();
    let number = sources.as_array().unwrap().iter().position(|it| it["spec"] == "adb:R58M12ABCDE").unwrap();
    assert!(sources[number]["label"].as_str().unwrap().contains("SM G973F"), "{sources}");
    let thumbnail = image::load_from_memory(&get(&format!("sources/{number}")).body).unwrap();
    assert_eq!(thumbnail.width(), 360);
}

/// Elsewhere a process is not named after the link that it was started by.
#[cfg(target_os = "linux")]
#[test]
fn a_running_emulator_is_found_by_its_process() {
    let adb = StandIn::new("");
    let player = adb.0.path("dnplayer");
    std::os::unix::fs::symlink("/bin/sh", &player).unwrap();
    let mut command = Command::new(player);
    command.args(["-c", "echo 0; read line", "index=2|"]).stdin(std::process::Stdio::piped());
    let emulator = Running::start(&mut command);
    emulator.next_where(|_| true);
    let report = Ran::of(&mut adb.command(&["doctor"])).lines().remove(0);
    let expected =
        json!({"name": "LDPlayer", "pid": emulator.child.id(), "address": "127.0.0.1:5559", "adb": null});
    assert!(report["emulators"].as_array().unwrap().contains(&expected), "{report}");
    assert!(std::fs::read_to_string(adb.0.path("bin/calls")).unwrap().contains("connect 127.0.0.1:5559"));
}
