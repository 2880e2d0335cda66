//! Running the real binary in a scratch folder, cut off from the user's settings and desktop.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// A file of the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file among the real screenshots, which are not part of the project.
pub fn screens(path: &str) -> PathBuf {
    let folder = std::env::var_os("ZHAOHE_SCREENS").map_or(project("../shared/screens"), PathBuf::from);
    let path = folder.join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// A working folder that is also the program's home.
pub struct Scratch(pub tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    /// `zhaohe` with these arguments: in English, with no display, and with no adb to be found.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_zhaohe"));
        command
            .current_dir(self.0.path())
            .env("ZHAOHE_HOME", self.path("home"))
            .env("PATH", self.path("bin"));
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "ANDROID_HOME", "ANDROID_SDK_ROOT", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command.args(args).stdin(Stdio::null());
        if !args.contains(&"--lang") {
            command.args(["--lang", "en"]);
        }
        command
    }
}

/// A process that runs beside the test and prints JSON lines. It is ended when dropped.
pub struct Running {
    pub child: Child,
    lines: Receiver<Value>,
}

impl Running {
    pub fn start(command: &mut Command) -> Running {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let parsed =
                |line: String| serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line}"));
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(parsed(line)))
        });
        Running { child, lines }
    }

    /// The next line for which `wanted` holds, skipping the others.
    pub fn next_where(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        let mut skipped = Vec::new();
        loop {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if wanted(&line) => return line,
                Ok(line) => skipped.push(line.to_string()),
                Err(error) => {
                    panic!("the awaited line never came ({error}); these did:\n{}", skipped.join("\n"))
                }
            }
        }
    }

    /// The next line whose `event` is `name`.
    pub fn next_event(&self, name: &str) -> Value {
        self.next_where(|line| line["event"] == name)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
