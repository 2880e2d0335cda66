//! Each emulator's process, in a folder laid out as its installer does.

use std::fs;

use super::*;

/// A tool prints what its file holds, or the file beside it that ends in its first argument.
struct Installation(tempfile::TempDir);

impl Host for Installation {
    fn ask(&self, tool: &Path, arguments: &[&str]) -> Option<String> {
        fs::read_to_string(tool.with_extension(arguments[0])).or_else(|_| fs::read_to_string(tool)).ok()
    }

    fn bluestacks_folders(&self) -> Vec<PathBuf> {
        vec![self.path("missing"), self.path("data")]
    }
}

const PID: u32 = 7456;

impl Installation {
    fn of(files: &[(&str, &str)]) -> Installation {
        let installation = Installation(tempfile::tempdir().unwrap());
        for (file, content) in files {
            let path = installation.path(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        installation
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn run(&self, command_line: &str) -> Running {
        let mut words = command_line.split(' ');
        let program = self.path(words.next().unwrap());
        let name = process::plain_name(program.file_name().unwrap().to_str().unwrap());
        let arguments = words.map(str::to_owned).collect();
        Running::of(&[Process { pid: PID, name, program: Some(program), arguments }], self)
    }
}

#[test]
fn each_emulator_gives_its_own_adb_and_its_instances_usual_port() {
    for (command_line, adb, port) in [
        ("shell/MuMuPlayer.exe -v 2", "shell/adb.exe", 16448),
        ("nx_device/12.0/shell/MuMuNxDevice.exe", "nx_main/adb.exe", 16384),
        ("EmulatorShell/NemuPlayer.exe", "vmonitor/bin/adb_server.exe", 7555),
        ("MacOS/MuMuEmulator", "MacOS/tools/adb", 16384),
        ("雷电/dnplayer.exe index=3|", "雷电/adb.exe", 5561),
        ("雷电/dnplayer.exe index=65000|", "雷电/adb.exe", 5555),
        ("HD-Player.exe --instance Pie64", "HD-Adb.exe", 5555),
        ("bin/NOX.EXE", "bin/nox_adb.exe", 62001),
        ("MEmu.exe MEmu", "adb.exe", 21503),
    ] {
        let installation = Installation::of(&[(command_line.split(' ').next().unwrap(), ""), (adb, "")]);
        let found = installation.run(command_line).emulators.remove(0);
        assert_eq!(
            found.adb.unwrap().canonicalize().unwrap(),
            installation.path(adb).canonicalize().unwrap()
        );
        assert_eq!(found.port, port, "{command_line}");
    }
}

#[test]
fn a_port_that_the_emulator_tells_beats_the_usual_one() {
    let (mumu, manager) = ("nx_device/12.0/shell/MuMuNxDevice.exe", "nx_main/MuMuManager.exe");
    let one = r#"{"index": "0", "name": "MuMu安卓设备", "adb_port": 16385}"#;
    let several = r#"{"0": {"index": "0"}, "3": {"index": "3", "pid": 7456, "adb_port": 16481}}"#;
    let config = "\u{feff}{\"vm\": {\"nat\": {\"port_forward\": {\"adb\": {\"host_port\": \"16417\"}}}}}";
    let list = "0,雷电,2032678,1704928,1,3772,3500\r\n2,a,b,852422,590830,1,7456,3180,1280,720,240\r\n";
    let forwards = r#"<Forwarding name="a" hostport="63025" guestport="5552"/>
                      <Forwarding name="b" guestport="5555" hostport="62025"/>"#;
    let conf = "bst.instance.Pie64.adb_port=\"5555\"\r\nbst.instance.Pie64_1.adb_port=\"5565\"\r\n\
                bst.instance.Pie64_1.status.adb_port=\"61234\"\r\n";
    for (command_line, file, index, port) in [
        (mumu, (manager, one), 0, 16385),
        (mumu, (manager, several), 3, 16481),
        (mumu, (manager, "not JSON {"), 0, 16384),
        (
            "shell/MuMuPlayer.exe -v 1",
            ("vms/MuMuPlayerGlobal-12.0-1/configs/vm_config.json", config),
            1,
            16417,
        ),
        ("shell/MuMuPlayer.exe -v 1", ("vms/MuMuPlayer-12.0-11/configs/vm_config.json", config), 1, 16416),
        ("dnplayer.exe", ("ldconsole.exe", list), 2, 5559),
        ("bin/Nox.exe -clone:Nox_1", ("bin/BignoxVMS/Nox_1/Nox_1.vbox", forwards), 0, 62025),
        ("MEmu.exe MEmu_2", ("MemuHyperv VMs/MEmu_2/MEmu_2.memu", forwards), 0, 62025),
        ("HD-Player.exe --instance Pie64_1", ("data/bluestacks.conf", conf), 0, 61234),
        ("HD-Player.exe --instance Pie64", ("data/bluestacks.conf", conf), 0, 5555),
    ] {
        let found = Installation::of(&[file]).run(command_line).emulators.remove(0);
        assert_eq!((found.index, found.port), (index, port), "{command_line} with {file:?}");
    }
}

#[test]
fn mumus_library_and_keep_alive_are_found_in_each_layout() {
    for (program, folder, setting, keeps_alive) in [
        ("shell/MuMuPlayer.exe", "shell", "true", true),
        ("nx_device/12.0/shell/MuMuNxDevice.exe", "nx_main", "\"true\"", true),
        ("nx_device/15.0/shell/MuMuNxDevice.exe", "nx_device/15.0/shell", "\"false\"", false),
    ] {
        let library = format!("{folder}/sdk/external_renderer_ipc.dll");
        let config = format!(r#"{{"customer": {{"app_keptlive": {setting}}}}}"#);
        let installation = Installation::of(&[
            (&library, ""),
            ("vms/MuMuPlayer-12.0-0/configs/customer_config.json", &config),
        ]);
        let found = installation.run(program).emulators.remove(0);
        let expected =
            CaptureLibrary { file: installation.path(&library), root: installation.0.path().into() };
        assert_eq!((found.library, found.keeps_alive), (Some(expected), keeps_alive), "{program}");
    }
}

#[test]
fn managers_and_mirrors_are_no_emulators_and_nor_is_a_name_that_only_begins_alike() {
    let run = |command_line| Installation::of(&[]).run(command_line);
    for manager in ["MEmuConsole.exe", "nx_main/MuMuNxMain.exe"] {
        assert_eq!(run(manager), Running { managers: vec![PID], ..Running::default() });
    }
    assert_eq!(
        run("scrcpy.exe --serial=9Z8Y").mirrors,
        [Mirror { pid: PID, serial: Some("9Z8Y".into()), adb: None }]
    );
    let download = Installation::of(&[("scrcpy/adb.exe", "")]);
    assert_eq!(download.run("scrcpy/scrcpy.exe").mirrors[0].adb, Some(download.path("scrcpy/adb.exe")));
    assert_eq!(run("noxious"), Running::default());
}

#[test]
fn a_bridged_mumu_is_at_the_address_that_its_manager_gives() {
    for (info, adb, address) in [
        (r#"{"index": "0", "adb_host_ip": "192.168.1.7", "adb_port": 5555}"#, "", "192.168.1.7:5555"),
        (r#"{"index": "0", "adb_host_ip": "10.0.2.15", "adb_port": 16385}"#, "", "127.0.0.1:16385"),
        (r#"{"index": "0"}"#, r#"{"adb_host": "192.168.1.8", "adb_port": 5555}"#, "192.168.1.8:5555"),
        (
            r#"{"2": {"index": "2", "pid": 7456}}"#,
            r#"{"0": {"adb_port": 1}, "2": {"adb_host": "10.1.1.2", "adb_port": 5555}}"#,
            "10.1.1.2:5555",
        ),
    ] {
        let installation =
            Installation::of(&[("nx_main/MuMuManager.exe", info), ("nx_main/MuMuManager.adb", adb)]);
        assert_eq!(installation.run("nx_device/12.0/shell/MuMuNxDevice.exe").emulators[0].address(), address);
    }
}

#[test]
fn mumu_goes_by_its_spare_ports_too_unless_another_emulator_has_them() {
    let started = [
        "shell/MuMuPlayer.exe -v 0",
        "shell/MuMuPlayer.exe -v 1",
        "shell/MuMuPlayer.exe -v 2",
        "dnplayer.exe index=2|",
    ];
    let emulators = started.map(|command_line| Installation::of(&[]).run(command_line).emulators.remove(0));
    for (serial, owner) in [
        ("emulator-5554", Some(0)),
        ("127.0.0.1:7555", Some(0)),
        ("emulator-16383", Some(0)),
        ("emulator-5556", Some(1)),
        ("127.0.0.1:5557", Some(1)),
        ("emulator-5558", Some(3)),
        ("emulator-5560", None),
    ] {
        assert_eq!(
            Emulator::listed_as(serial, &emulators),
            owner.map(|index: usize| &emulators[index]),
            "{serial}"
        );
    }
}
