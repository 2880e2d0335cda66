//! The emulators that are known, and what one of their processes tells of its instance.
//!
//! Process names, adb's places and first ports are from MaaFramework's `AdbDeviceWin32Finder.cpp`; the
//! ports of further instances and the managers' names from Alas's `emulator_windows.py`.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use super::process::Process;
use super::settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brand {
    MuMu,
    LdPlayer,
    BlueStacks,
    Nox,
    MEmu,
}

/// One running instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Emulator {
    pub brand: Brand,
    pub pid: u32,
    /// Its number in the emulator's own list, from 0.
    pub index: u32,
    /// The adb that came with it, if that is where it should be.
    pub adb: Option<PathBuf>,
    /// This computer, unless the emulator's network is bridged.
    pub host: Ipv4Addr,
    pub port: u16,
    /// Whether MuMu runs each app on a display of its own, so that adb sees only the launcher.
    pub keeps_alive: bool,
    pub library: Option<CaptureLibrary>,
}

/// MuMu's own capture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaptureLibrary {
    pub file: PathBuf,
    /// The folder that MuMu is installed in.
    pub root: PathBuf,
}

impl Emulator {
    pub fn address(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    /// The one among `emulators` that adb lists as `serial`. A port that is one's own is no other's spare.
    pub fn listed_as<'a>(serial: &str, emulators: &'a [Emulator]) -> Option<&'a Emulator> {
        // adb finds the lowest ports by itself, and names such a device after the port below its own.
        let is_at = |port: u32| {
            serial == format!("127.0.0.1:{port}") || serial == format!("emulator-{}", port.saturating_sub(1))
        };
        let owner = emulators.iter().find(|it| serial == it.address() || is_at(it.port.into()));
        owner.or_else(|| emulators.iter().find(|it| it.spare_ports().any(is_at)))
    }

    /// MuMu also answers where Google's emulator would, and its first instance where the old MuMu did.
    fn spare_ports(&self) -> impl Iterator<Item = u32> {
        let ports =
            [Some(self.index.saturating_mul(2).saturating_add(5555)), (self.index == 0).then_some(7555)];
        ports.into_iter().flatten().filter(|_| self.brand == Brand::MuMu)
    }
}

pub struct Product {
    brand: Brand,
    process: &'static str,
    /// From the folder of the process's program, or from the one above.
    adb: &'static str,
    first_port: u16,
    /// How much higher each further instance listens, unless the emulator says otherwise.
    port_step: u16,
}

const fn product(brand: Brand, process: &'static str, adb: &'static str, ports: (u16, u16)) -> Product {
    Product { brand, process, adb, first_port: ports.0, port_step: ports.1 }
}

const PRODUCTS: [Product; 8] = [
    product(Brand::MuMu, "mumuplayer", "adb.exe", (16384, 32)),
    product(Brand::MuMu, "mumunxdevice", "../../../nx_main/adb.exe", (16384, 32)),
    product(Brand::MuMu, "nemuplayer", "vmonitor/bin/adb_server.exe", (7555, 0)),
    product(Brand::MuMu, "mumuemulator", "tools/adb", (16384, 0)),
    product(Brand::LdPlayer, "dnplayer", "adb.exe", (5555, 2)),
    product(Brand::BlueStacks, "hd-player", "HD-Adb.exe", (5555, 0)),
    product(Brand::Nox, "nox", "nox_adb.exe", (62001, 0)),
    product(Brand::MEmu, "memu", "adb.exe", (21503, 0)),
];

/// Programs that list an emulator's instances. Their windows bear its name, and never show the game.
pub const MANAGERS: [&str; 7] = [
    "mumunxmain",
    "mumumultiplayer",
    "nemumultiplayer",
    "dnmultiplayer",
    "hd-multiinstancemanager",
    "multiplayermanager",
    "memuconsole",
];

const MUMU_LIBRARY: &str = "sdk/external_renderer_ipc.dll";

/// What is asked of this computer beyond the emulator's own folder.
pub trait Host {
    /// What one of the emulator's tools prints.
    fn ask(&self, tool: &Path, arguments: &[&str]) -> Option<String>;

    fn bluestacks_folders(&self) -> Vec<PathBuf>;
}

impl Product {
    pub fn named(process: &str) -> Option<&'static Product> {
        PRODUCTS.iter().find(|product| product.process == process)
    }

    pub fn instance(&self, process: &Process, host: &impl Host) -> Emulator {
        // The old NemuPlayer lies in a folder beside the one that has adb.
        let adb = process.folders().take(2).map(|folder| folder.join(self.adb)).find(|adb| adb.is_file());
        let (brand, pid, port) = (self.brand, process.pid, self.first_port);
        let mut emulator = Emulator {
            brand,
            pid,
            index: 0,
            adb,
            host: Ipv4Addr::LOCALHOST,
            port,
            keeps_alive: false,
            library: None,
        };
        let folder = process.folders().next();
        let machine = |machines: &str, name, extension| {
            settings::forwarded_port(&folder?.join(machines).join(name), extension)
        };
        let told = match brand {
            Brand::MuMu => describe_mumu(&mut emulator, process, host),
            Brand::LdPlayer => {
                let listed = folder.and_then(|folder| host.ask(&folder.join("ldconsole.exe"), &["list2"]));
                let started_as = || process.option("index")?.split('|').next()?.parse().ok();
                let index = listed.and_then(|listed| settings::ldplayer_index(&listed, pid));
                emulator.index = index.or_else(started_as).unwrap_or(0);
                None
            }
            Brand::BlueStacks => (host.bluestacks_folders().iter())
                .find_map(|folder| settings::bluestacks_port(folder, process.option("--instance"))),
            Brand::Nox => machine("BignoxVMS", process.option("-clone").unwrap_or("nox"), "vbox"),
            Brand::MEmu => {
                let name = process.arguments.iter().find(|argument| argument.starts_with("MEmu"));
                machine("MemuHyperv VMs", name.map_or("MEmu", String::as_str), "memu")
            }
        };
        let usual = || u16::try_from(emulator.index).ok()?.checked_mul(self.port_step)?.checked_add(port);
        emulator.port = told.or_else(usual).unwrap_or(port);
        emulator
    }
}

/// Fills in what is particular to MuMu, and gives the port if MuMu tells it.
fn describe_mumu(emulator: &mut Emulator, process: &Process, host: &impl Host) -> Option<u16> {
    let started_as = process.option("-v").and_then(|index| index.parse().ok());
    emulator.index = started_as.unwrap_or(0);
    // The player is in `shell` up to MuMu 4, and in `nx_device/12.0/shell` from MuMu 5 on.
    let depth = if process.name == "mumunxdevice" { 3 } else { 1 };
    let (own, root) = (process.folders().next()?, process.folders().nth(depth)?);
    let shipped =
        |name| [own.join(name), root.join("nx_main").join(name)].into_iter().find(|it| it.is_file());
    emulator.library = shipped(MUMU_LIBRARY).map(|file| CaptureLibrary { file, root: root.to_owned() });

    let ask = |subject| host.ask(&shipped("MuMuManager.exe")?, &[subject, "--vmindex", "all"]);
    let listed = ask("info").and_then(|answer| settings::mumu_instance(&answer, process.pid, started_as));
    let (index, address) = listed.unwrap_or((emulator.index, None));
    // MuMu 6 may give the address only when it is asked about adb.
    let (address, port) = address.or_else(|| settings::mumu_adb(&ask("adb")?, index)).unzip();
    (emulator.index, emulator.host) = (index, address.unwrap_or(emulator.host));
    let configs = settings::mumu_configs(root, process.option("--vm"), index);
    emulator.keeps_alive = configs.as_deref().and_then(settings::mumu_keeps_alive) == Some(true);
    port.or_else(|| settings::mumu_port(&configs?))
}
