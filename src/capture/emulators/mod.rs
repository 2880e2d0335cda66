//! The Android emulators and phone mirrors that are running, found by their processes.

mod process;
mod products;
mod settings;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::cancel::Cancel;
use super::child;
use process::Process;
pub use products::{Brand, CaptureLibrary, Emulator};
use products::{Host, MANAGERS, Product};

/// A program that mirrors a phone. Its window is named after the phone, and Windows lists it under the
/// program's description, so only the process gives it away.
const MIRROR: &str = "scrcpy";
/// An emulator's tool only reads its own state, and the search for the game waits for it.
const TOOL_LIMIT: Duration = Duration::from_secs(3);
/// The same processes are described anew after this long, which is about what Android takes to start
/// and to settle on its port.
const DESCRIPTION_LIFE: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Running {
    pub emulators: Vec<Emulator>,
    pub mirrors: Vec<Mirror>,
    /// The process ids of the emulators' managers.
    pub managers: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mirror {
    pub pid: u32,
    /// The phone, if it was named.
    pub serial: Option<String>,
    /// The adb that its download has beside it.
    pub adb: Option<PathBuf>,
}

pub fn running() -> Running {
    // Several sources ask every two seconds, and describing an instance starts a program.
    static LAST: Mutex<Option<(Vec<Process>, Instant, Running)>> = Mutex::new(None);
    let processes = process::list(is_of_interest);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|(then, at, _)| *then != processes || at.elapsed() > DESCRIPTION_LIFE);
    let (_, _, running) = last.get_or_insert_with(|| {
        let running = Running::of(&processes, &ThisComputer);
        (processes, Instant::now(), running)
    });
    running.clone()
}

fn is_of_interest(name: &str) -> bool {
    Product::named(name).is_some() || name == MIRROR || MANAGERS.contains(&name)
}

impl Running {
    fn of(processes: &[Process], host: &impl Host) -> Running {
        let mut running = Running::default();
        for process in processes {
            if let Some(product) = Product::named(&process.name) {
                running.emulators.push(product.instance(process, host));
            } else if process.name == MIRROR {
                let serial = process.option("-s").or_else(|| process.option("--serial")).map(str::to_owned);
                let mut beside =
                    process.folders().take(1).flat_map(|it| [it.join("adb.exe"), it.join("adb")]);
                let adb = beside.find(|adb| adb.is_file());
                running.mirrors.push(Mirror { pid: process.pid, serial, adb });
            } else if MANAGERS.contains(&process.name.as_str()) {
                running.managers.push(process.pid);
            }
        }
        running.emulators.sort_by_key(|emulator| emulator.index);
        running
    }
}

struct ThisComputer;

impl Host for ThisComputer {
    fn ask(&self, tool: &Path, arguments: &[&str]) -> Option<String> {
        let output = child::run(tool, arguments, TOOL_LIMIT, &Cancel::default()).ok()??;
        // Only titles are not ASCII, and they are not used.
        Some(String::from_utf8_lossy(&output.stdout).into())
    }

    fn bluestacks_folders(&self) -> Vec<PathBuf> {
        settings::bluestacks_folders()
    }
}
