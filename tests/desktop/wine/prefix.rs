//! Wine on a private X server, with the Windows executable and a stand-in MuMu in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use image::RgbImage;
use serde_json::Value;

use crate::android::{as_screencap, shrunk};
use crate::support::{Running, Scratch, project};
use crate::x11::{Desktop, Service, eventually};

/// With a space and Chinese in it, as a player's may have.
const MUMU: &str = "网易 MuMu";

pub struct Wine {
    pub desktop: Desktop,
    pub scratch: Scratch,
}

/// The stand-ins, compiled once, and Wine's own folder.
fn shared() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wine");
        fs::create_dir_all(&folder).unwrap();
        for (source, product, flags) in [
            ("player.c", "player.exe", &["-mwindows"][..]),
            ("tool.c", "tool.exe", &[]),
            ("library.c", "library.dll", &["-shared"]),
            ("random.c", "random.dll", &["-shared", "-ladvapi32"]),
        ] {
            let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
            gcc.arg(project("tests/desktop/wine/stand-ins").join(source)).arg("-o").arg(folder.join(product));
            assert!(gcc.args(flags).status().expect("this test needs MinGW").success());
        }
        folder
    })
}

impl Wine {
    pub fn start() -> Wine {
        Wine::scaled(100)
    }

    pub fn scaled(percent: u32) -> Wine {
        // Windows always composes: without that, a window's picture would hold whatever covers it.
        let wine = Wine { desktop: Desktop::start().with_compositor(), scratch: Scratch::new() };
        let exe =
            std::env::var_os("ZHAOHE_EXE").expect("this test needs the Windows executable: run .ci/wine");
        wine.scratch.write("zhaohe.exe", fs::read(exe).unwrap());
        wine.install("random.dll", "bcryptprimitives.dll");
        wine.install("tool.exe", "tool.exe");
        fs::create_dir(wine.scratch.path("state")).unwrap();
        // The scale is read as Wine starts.
        let (key, dots) = (r"HKCU\Control Panel\Desktop", (96 * percent / 100).to_string());
        wine.finish(&["reg", "add", key, "/v", "LogPixels", "/t", "REG_DWORD", "/d", &dots, "/f"]);
        wine.stop();
        wine
    }

    fn install(&self, product: &str, name: &str) {
        self.scratch.write(name, fs::read(shared().join(product)).unwrap());
    }

    fn program(&self, program: &str) -> Command {
        let mut command = self.desktop.tool(program);
        command.current_dir(self.scratch.path("")).stdin(Stdio::null());
        command.env("WINEPREFIX", shared().join("prefix")).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=").env("ZHAOHE_HOME", "home");
        command.env("STAND_IN_STATE", format!("Z:{}", self.scratch.path("state").display()));
        command
    }

    /// Ends the programs of our own prefix, and no others.
    fn stop(&self) {
        for flag in ["--kill", "--wait"] {
            self.program("wineserver").arg(flag).status().ok();
        }
    }

    pub fn spawn(&self, words: &[&str]) -> Service {
        Service::start(self.program("wine").args(words).stdout(Stdio::null()))
    }

    /// Runs a program to its end, and gives its lines of JSON. Wine's services would hold a pipe open.
    #[track_caller]
    pub fn finish(&self, words: &[&str]) -> Vec<Value> {
        let [out, log] = ["out", "log"].map(|name| fs::File::create(self.scratch.path(name)).unwrap());
        let status =
            self.program("wine").args(words).stdout(out).stderr(log).status().expect("this test needs Wine");
        let [out, log] = ["out", "log"]
            .map(|name| String::from_utf8_lossy(&fs::read(self.scratch.path(name)).unwrap()).into_owned());
        assert!(status.success(), "{words:?}: {out}{log}");
        out.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub fn watch(&self, flags: &[&str]) -> Running {
        Running::start(
            self.program("wine").args(["zhaohe.exe", "watch", "--json", "--lang", "en"]).args(flags),
        )
    }

    /// By a rename, so that no stand-in sees half of a file.
    pub fn set(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::rename(self.scratch.write("draft", bytes), self.scratch.path("state").join(name)).unwrap();
    }

    pub fn notes(&self, name: &str) -> String {
        fs::read_to_string(self.scratch.path("state").join(name)).unwrap_or_default()
    }

    /// Shows a picture in Android, and smaller in its window.
    pub fn show(&self, picture: &RgbImage) {
        // Both at once: a window that lags behind Android is rightly taken for frozen.
        let (window, android) = (as_screencap(&shrunk(picture)), as_screencap(picture));
        self.set("window-picture", window);
        self.set("android-picture", android);
    }

    pub fn start_mumu(&self, picture: &RgbImage, with_library: bool) -> Service {
        let player = format!("{MUMU}/nx_device/12.0/shell/MuMuNxDevice.exe");
        self.install("player.exe", &player);
        self.install("tool.exe", &format!("{MUMU}/nx_main/adb.exe"));
        self.install("tool.exe", &format!("{MUMU}/nx_main/MuMuManager.exe"));
        if with_library {
            self.install("library.dll", &format!("{MUMU}/nx_main/sdk/external_renderer_ipc.dll"));
        }
        self.show(picture);
        let player = self.spawn(&[&player]);
        eventually("the player starts", || self.notes("started").contains("player").then_some(()));
        player
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.stop();
    }
}
