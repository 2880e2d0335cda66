//! What the emulators' own files and tools say of their instances.
//!
//! The formats are as MaaFramework (`AdbDeviceWin32Finder.cpp`) and Alas (`emulator_windows.py`) read them.

use std::fs;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use serde_json::Value;

/// adbd's port inside Android.
const GUEST_PORT: &str = "5555";
/// Android's own address when its network is not bridged, which cannot be reached from outside.
const GUEST_HOST: Ipv4Addr = Ipv4Addr::new(10, 0, 2, 15);

/// A host and a port.
type Address = (Ipv4Addr, u16);

/// Only ASCII is looked for in these files, so their encoding does not matter.
fn read(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into())
}

/// The first JSON object in a text, after any byte order mark or banner.
fn json(text: &str) -> Option<Value> {
    serde_json::Deserializer::from_str(&text[text.find('{')?..]).into_iter().next()?.ok()
}

/// MuMu writes its numbers and switches now bare, now in quotes.
fn parsed<T: std::str::FromStr>(value: &Value) -> Option<T> {
    value.to_string().trim_matches('"').parse().ok()
}

/// The index and the address of an instance in the answer of `MuMuManager info --vmindex all`. That is one
/// object if there is one instance, and else an object of them. The address is missing until Android is up.
pub fn mumu_instance(answer: &str, pid: u32, index: Option<u32>) -> Option<(u32, Option<Address>)> {
    let answer = json(answer)?;
    let instances: Vec<&Value> =
        if answer.get("index").is_some() { vec![&answer] } else { answer.as_object()?.values().collect() };
    let with = |key, number| instances.iter().find(|instance| parsed(&instance[key]) == Some(number));
    let instance = with("pid", pid).or_else(|| with("index", index.unwrap_or(0)))?;
    Some((parsed(&instance["index"])?, mumu_address(instance)))
}

/// From the answer of `MuMuManager adb --vmindex all`, which is one object or an object of them in the same way.
pub fn mumu_adb(answer: &str, index: u32) -> Option<Address> {
    let answer = json(answer)?;
    mumu_address(answer.get(index.to_string()).unwrap_or(&answer))
}

fn mumu_address(instance: &Value) -> Option<Address> {
    let host = ["adb_host_ip", "adb_host"].into_iter().find_map(|key| parsed(&instance[key]));
    let host = host.filter(|host: &Ipv4Addr| *host != GUEST_HOST && !host.is_unspecified());
    Some((host.unwrap_or(Ipv4Addr::LOCALHOST), parsed(&instance["adb_port"])?))
}

/// An instance's `configs` folder, such as `vms/MuMuPlayer-12.0-1/configs`. Other editions and Android
/// versions change the name before the index.
pub fn mumu_configs(root: &Path, name: Option<&str>, index: u32) -> Option<PathBuf> {
    let ending = format!("-{index}");
    let is_its = |folder: &str| name.map_or_else(|| folder.ends_with(&ending), |name| folder == name);
    let mut folders = fs::read_dir(root.join("vms")).ok()?.flatten();
    Some(folders.find(|folder| folder.file_name().to_str().is_some_and(is_its))?.path().join("configs"))
}

pub fn mumu_port(configs: &Path) -> Option<u16> {
    parsed(json(&read(&configs.join("vm_config.json"))?)?.pointer("/vm/nat/port_forward/adb/host_port")?)
}

/// Whether 后台保活 is on. From MuMu 4 on, only this file tells.
pub fn mumu_keeps_alive(configs: &Path) -> Option<bool> {
    parsed(json(&read(&configs.join("customer_config.json"))?)?.pointer("/customer/app_keptlive")?)
}

/// The index of a player in the answer of `ldconsole list2`: index, title, two window handles, whether
/// Android is up, and then the player's process id. A title may hold commas.
pub fn ldplayer_index(answer: &str, pid: u32) -> Option<u32> {
    answer.lines().find_map(|line| {
        let fields: Vec<_> = line.trim().split(',').collect();
        let is_its = fields
            .windows(2)
            .skip(4)
            .any(|pair| matches!(pair[0], "0" | "1" | "2") && pair[1].parse() == Ok(pid));
        fields[0].parse().ok().filter(|_| is_its)
    })
}

/// The port that a VirtualBox machine forwards to adbd, from a line such as
/// `<Forwarding name="port2" hostport="62026" guestport="5555"/>` in the machine's folder.
pub fn forwarded_port(machine: &Path, extension: &str) -> Option<u16> {
    fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
        tag.split_once(&format!(" {name}=\""))?.1.split('"').next()
    }
    let mut files = fs::read_dir(machine).ok()?.flatten().map(|entry| entry.path());
    let text = read(&files.find(|file| file.extension().is_some_and(|its| its == extension))?)?;
    let tag = text.split('<').find(|tag| attribute(tag, "guestport") == Some(GUEST_PORT))?;
    attribute(tag, "hostport")?.parse().ok()
}

/// From lines such as `bst.instance.Pie64.status.adb_port="5565"`. The one under `status` is the port
/// in use, which under Hyper-V changes with every start.
pub fn bluestacks_port(data_folder: &Path, instance: Option<&str>) -> Option<u16> {
    let prefix = instance.map_or("bst.instance.".to_owned(), |name| format!("bst.instance.{name}."));
    let settings = read(&data_folder.join("bluestacks.conf"))?;
    let entries = settings.lines().filter_map(|line| line.strip_prefix(&prefix)?.split_once('='));
    let ports = entries.filter(|(key, _)| key.ends_with("adb_port"));
    let (_, port) = ports.min_by_key(|(key, _)| !key.ends_with("status.adb_port"))?;
    port.trim().trim_matches('"').parse().ok()
}

/// Where each edition of BlueStacks may keep its data: the folder chosen at installation, or the default.
pub fn bluestacks_folders() -> Vec<PathBuf> {
    let folders = |edition| {
        let default = std::env::var_os("ProgramData").map(|data| Path::new(&data).join(edition));
        [chosen_folder(edition), default]
    };
    ["BlueStacks_nxt", "BlueStacks_nxt_cn"].into_iter().flat_map(folders).flatten().collect()
}

#[cfg(not(windows))]
fn chosen_folder(_edition: &str) -> Option<PathBuf> {
    None
}

#[cfg(windows)]
fn chosen_folder(edition: &str) -> Option<PathBuf> {
    use std::os::windows::ffi::OsStringExt;

    use windows_sys::Win32::Foundation::MAX_PATH;
    use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};

    let key: Vec<u16> = format!("SOFTWARE\\{edition}\0").encode_utf16().collect();
    let mut units = [0u16; MAX_PATH as usize];
    let mut bytes = size_of_val(&units) as u32;
    // SAFETY: both names end in a null, and at most `bytes` bytes are written to `units`.
    let status = unsafe {
        let (name, to) = (windows_sys::w!("UserDefinedDir"), units.as_mut_ptr().cast());
        RegGetValueW(
            HKEY_LOCAL_MACHINE,
            key.as_ptr(),
            name,
            RRF_RT_REG_SZ,
            std::ptr::null_mut(),
            to,
            &mut bytes,
        )
    };
    let folder = units.split(|&unit| unit == 0).next().filter(|_| status == 0)?;
    Some(std::ffi::OsString::from_wide(folder).into())
}
