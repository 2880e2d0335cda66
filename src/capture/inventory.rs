//! All that there is to capture here at one moment, for `doctor` and for the page's list of sources.

use std::path::{Path, PathBuf};

use super::adb::{Adb, Device};
use super::desktop::{self, Window};
use super::emulators::{self, Emulator, Running};
use super::error::{AdbError, CaptureError};
use super::frame::Area;
use super::spec::SourceSpec;
use super::ways::{self, Speed, Way};

/// A source that the player could choose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub spec: SourceSpec,
    /// Its title, model or size: the same in every language.
    pub label: String,
}

pub struct Inventory {
    pub running: Running,
    pub adb: PathBuf,
    /// `None` until adb has been run.
    pub devices: Option<Result<Vec<Device>, AdbError>>,
    pub windows: Result<Vec<Window>, CaptureError>,
    pub monitors: Vec<Area>,
}

/// Every source here, the likely ones first. As in `watch`, adb is left alone while there is another
/// way, unless the player has named the program.
pub fn candidates(adb: Option<&Path>) -> Vec<Candidate> {
    let mut inventory = Inventory::take(adb);
    if adb.is_some() || inventory.ways().iter().all(|way| way.route.speed() == Speed::Adb) {
        inventory.list_devices();
    }
    let ways = inventory
        .ways()
        .into_iter()
        .filter(|way| way.route.speed() != Speed::Adb || inventory.devices.is_some());
    let windows = inventory.windows.as_deref().unwrap_or_default();
    let windows =
        windows.iter().map(|it| Candidate { spec: ways::window_spec(it, windows), label: it.title.clone() });
    let monitors = inventory.monitors.iter().zip(1..).map(|(area, number)| Candidate {
        spec: SourceSpec::Monitor(number),
        label: format!("{}×{}", area.width, area.height),
    });
    let mut all: Vec<Candidate> = Vec::new();
    for candidate in
        ways.map(|Way { spec, label, .. }| Candidate { spec, label }).chain(windows).chain(monitors)
    {
        if all.iter().all(|earlier| earlier.spec != candidate.spec) {
            all.push(candidate);
        }
    }
    all
}

impl Inventory {
    /// Runs no adb. `adb` is the program that the user named.
    pub fn take(adb: Option<&Path>) -> Inventory {
        let running = emulators::running();
        Inventory {
            adb: Adb::choose(adb, &running, None).program,
            running,
            devices: None,
            windows: desktop::windows().map(|windows| windows.into_iter().filter(ways::is_roomy).collect()),
            monitors: desktop::monitors().unwrap_or_default(),
        }
    }

    pub fn list_devices(&mut self) {
        let addresses = self.running.emulators.iter().map(Emulator::address);
        self.devices = Some(Adb::choose(Some(&self.adb), &self.running, None).devices(addresses));
    }

    pub fn listed_devices(&self) -> &[Device] {
        self.devices.as_ref().and_then(|devices| devices.as_deref().ok()).unwrap_or_default()
    }

    pub fn ways(&self) -> Vec<Way> {
        ways::list(&self.running, self.windows.as_deref().unwrap_or_default(), self.listed_devices())
    }
}
