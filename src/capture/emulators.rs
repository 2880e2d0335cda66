//! The Android emulators that are running, found by their processes.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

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
    /// The adb that came with it, if that is where it should be.
    pub adb: Option<PathBuf>,
    pub port: u16,
}

impl Emulator {
    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }
}

struct Product {
    brand: Brand,
    /// Without `.exe`.
    process: &'static str,
    /// From the folder of the process's program.
    adb: &'static str,
    first_port: u16,
    /// How much higher each further instance listens.
    port_step: u16,
}

const fn product(brand: Brand, process: &'static str, adb: &'static str, ports: (u16, u16)) -> Product {
    Product { brand, process, adb, first_port: ports.0, port_step: ports.1 }
}

const PRODUCTS: [Product; 8] = [
    product(Brand::MuMu, "MuMuPlayer", "adb.exe", (16384, 32)),
    product(Brand::MuMu, "MuMuNxDevice", "../../../nx_main/adb.exe", (16384, 32)),
    product(Brand::MuMu, "NemuPlayer", "vmonitor/bin/adb_server.exe", (7555, 0)),
    product(Brand::MuMu, "MuMuEmulator", "tools/adb", (16384, 0)),
    product(Brand::LdPlayer, "dnplayer", "adb.exe", (5555, 2)),
    product(Brand::BlueStacks, "HD-Player", "HD-Adb.exe", (5555, 0)),
    product(Brand::Nox, "Nox", "nox_adb.exe", (62001, 0)),
    product(Brand::MEmu, "MEmu", "adb.exe", (21503, 0)),
];

pub fn running() -> Vec<Emulator> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    // Names are cheap. Paths and arguments are asked only of the few processes that need it.
    let names = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, names);
    let known =
        |(&pid, process): (_, &sysinfo::Process)| Some((pid, product_named(process.name().to_str()?)?));
    let mut found: Vec<(sysinfo::Pid, _)> = system.processes().iter().filter_map(known).collect();
    found.sort_by_key(|&(pid, _)| pid);
    let details = names.with_exe(UpdateKind::Always).with_cmd(UpdateKind::Always);
    let data = std::env::var_os("ProgramData").map(PathBuf::from);
    let describe = |(pid, product): (sysinfo::Pid, &Product)| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
        let process = system.process(pid)?;
        Some(product.instance(pid.as_u32(), process.exe(), process.cmd(), data.as_deref()))
    };
    found.into_iter().filter_map(describe).collect()
}

fn product_named(process: &str) -> Option<&'static Product> {
    let process = process.to_ascii_lowercase();
    let name = process.strip_suffix(".exe").unwrap_or(&process);
    PRODUCTS.iter().find(|product| product.process.eq_ignore_ascii_case(name))
}

impl Product {
    /// `data` is the folder in which Windows programs keep what all users share.
    fn instance(
        &self,
        pid: u32,
        program: Option<&Path>,
        arguments: &[OsString],
        data: Option<&Path>,
    ) -> Emulator {
        // MuMu 6 keeps its player in a folder beside the one that has adb.
        let folders = program.into_iter().flat_map(|program| program.ancestors().skip(1).take(2));
        let adb = folders.map(|folder| folder.join(self.adb)).find(|adb| adb.is_file());
        let instance = instance_named(arguments);
        let port = match self.brand {
            Brand::BlueStacks => data.and_then(|data| bluestacks_port(data, instance)),
            _ => instance.and_then(|number| {
                number.parse::<u16>().ok()?.checked_mul(self.port_step)?.checked_add(self.first_port)
            }),
        };
        Emulator { brand: self.brand, pid, adb, port: port.unwrap_or(self.first_port) }
    }
}

/// The instance that a player was started for: `-v 1` for MuMu, `index=1|` for LDPlayer, and
/// `--instance Pie64` for BlueStacks.
fn instance_named(arguments: &[OsString]) -> Option<&str> {
    let mut arguments = arguments.iter().filter_map(|argument| argument.to_str());
    while let Some(argument) = arguments.next() {
        if matches!(argument, "-v" | "--instance") {
            return arguments.next();
        }
        if let Some(rest) = argument.strip_prefix("index=") {
            return rest.split('|').next();
        }
    }
    None
}

/// From lines such as `bst.instance.Pie64.status.adb_port="5565"`. The one under `status` is the port
/// in use, which under Hyper-V changes with every start.
fn bluestacks_port(data: &Path, instance: Option<&str>) -> Option<u16> {
    let prefix = instance.map_or("bst.instance.".to_owned(), |name| format!("bst.instance.{name}."));
    ["BlueStacks_nxt", "BlueStacks_nxt_cn"].into_iter().find_map(|edition| {
        let settings = fs::read(data.join(edition).join("bluestacks.conf")).ok()?;
        let settings = String::from_utf8_lossy(&settings);
        let entries = settings.lines().filter_map(|line| line.strip_prefix(&prefix)?.split_once('='));
        let ports = entries.filter(|(key, _)| key.ends_with("adb_port"));
        let (_, port) = ports.min_by_key(|(key, _)| !key.ends_with("status.adb_port"))?;
        port.trim().trim_matches('"').parse().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn install(root: &Path, file: &str, content: &str) -> PathBuf {
        let path = root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    #[test]
    fn each_emulator_gives_its_own_adb_and_its_instances_port() {
        let settings = "bst.instance.Pie64.adb_port=\"5555\"\r\nbst.instance.Pie64_1.adb_port=\"5565\"\r\n\
                        bst.instance.Pie64_1.status.adb_port=\"61234\"\r\n";
        for (program, arguments, adb, port) in [
            ("shell/MuMuPlayer.exe", "-v 2", "shell/adb.exe", 16448),
            ("nx_device/12.0/shell/MuMuNxDevice.exe", "", "nx_main/adb.exe", 16384),
            ("EmulatorShell/NemuPlayer.exe", "", "vmonitor/bin/adb_server.exe", 7555),
            ("MacOS/MuMuEmulator", "", "MacOS/tools/adb", 16384),
            ("雷电/dnplayer.exe", "index=3|", "雷电/adb.exe", 5561),
            ("雷电/dnplayer.exe", "index=65000|", "雷电/adb.exe", 5555),
            ("HD-Player.exe", "--instance Pie64_1", "HD-Adb.exe", 61234),
            ("HD-Player.exe", "--instance Pie64", "HD-Adb.exe", 5555),
            ("bin/NOX.EXE", "", "bin/nox_adb.exe", 62001),
            ("MEmu.exe", "MEmu", "adb.exe", 21503),
        ] {
            let scratch = tempfile::tempdir().unwrap();
            let root = scratch.path();
            let (program, adb) = (install(root, program, ""), install(root, adb, ""));
            install(root, "BlueStacks_nxt_cn/bluestacks.conf", settings);
            let arguments: Vec<_> = arguments.split(' ').map(OsString::from).collect();
            let product = product_named(program.file_name().unwrap().to_str().unwrap()).unwrap();
            let found = product.instance(1, Some(&program), &arguments, Some(root));
            assert_eq!(found.adb.unwrap().canonicalize().unwrap(), adb.canonicalize().unwrap());
            assert_eq!(found.port, port, "{program:?}");
        }
    }

    #[test]
    fn a_name_that_only_begins_alike_is_no_emulator() {
        assert!(product_named("MEmuConsole.exe").is_none());
        assert!(product_named("noxious").is_none());
    }
}
