//! This module's types and errors in both languages. An error names the cause and the mend.

use std::io::ErrorKind;

use super::adb::DeviceState;
use super::desktop::is_wayland;
use super::emulators::Brand;
use super::error::{AdbError, CaptureError, MuMuError};
use super::source::{Reason, WayInUse};
use super::spec::{SourceSpec, SpecError};
use crate::lang::{Say, Text, foreign, text};

impl Say for SourceSpec {
    fn say(&self) -> Text {
        match self {
            SourceSpec::MuMu(None) => text!("MuMu's own capture", "MuMu 自带的截图接口"),
            SourceSpec::MuMu(Some(index)) => {
                text!("MuMu's own capture of instance {index}", "MuMu 自带的截图接口（{index} 号模拟器）")
            }
            SourceSpec::Window(title) => {
                let title = foreign(title);
                text!("the window \"{title}\"", "窗口“{title}”")
            }
            SourceSpec::Monitor(number) => text!("monitor {number}", "显示器 {number}"),
            SourceSpec::Adb(None) => text!("the first adb device", "第一台 adb 设备"),
            SourceSpec::Adb(Some(serial)) => {
                let serial = foreign(serial);
                text!("the adb device {serial}", "adb 设备 {serial}")
            }
            SourceSpec::Recording(path) => text!("the recording {path}", "录像 {path}", path = path),
            SourceSpec::Folder(path) => text!("the folder {path}", "文件夹 {path}", path = path),
        }
    }
}

impl Say for SpecError {
    fn say(&self) -> Text {
        match self {
            SpecError::Kind(typed) => text!(
                "{typed:?} is not a source; write mumu[:N], window:TITLE, monitor[:N], adb[:SERIAL], folder:DIR or recording:PATH",
                "{typed:?} 不是有效的画面来源；请写 mumu[:编号]、window:标题、monitor[:编号]、adb[:序列号]、folder:文件夹 或 recording:路径"
            ),
            SpecError::NoTitle => text!(
                "no window is named; add part of its title, as in window:MuMu",
                "没有指定窗口；请加上标题的一部分，例如 window:MuMu"
            ),
            SpecError::NoFolder => text!(
                "no folder is named; add its path, as in folder:screenshots",
                "没有指定文件夹；请加上路径，例如 folder:截图"
            ),
            SpecError::NoRecording => text!(
                "no recording is named; add its path, as in recording:report.zip",
                "没有指定录像；请加上路径，例如 recording:report.zip"
            ),
            SpecError::Instance(typed) => text!(
                "{typed:?} is not an instance's number; write mumu:0 for the first, as MuMu's manager counts",
                "{typed:?} 不是模拟器编号；第一个请写 mumu:0，与 MuMu 多开器中的编号一致"
            ),
            SpecError::Monitor(typed) => text!(
                "{typed:?} is not a monitor's number; write monitor:1 for the main one",
                "{typed:?} 不是显示器编号；主显示器请写 monitor:1"
            ),
        }
    }
}

impl Say for CaptureError {
    fn say(&self) -> Text {
        match self {
            CaptureError::NoSource => text!(
                "no emulator or phone was found; start one, choose a source on the page, or name one with --source window:TITLE, monitor, adb or folder:DIR",
                "没有找到模拟器或手机；请启动或连接一个，在页面上选择来源，或用 --source 指定 window:标题、monitor、adb 或 folder:文件夹"
            ),
            CaptureError::NoDesktop(cause) => text!(
                "no desktop can be reached ({cause}); run on one, or use the adb or folder source",
                "连接不到桌面（{cause}）；请在桌面环境中运行，或改用 adb、folder 来源"
            ),
            #[cfg(target_os = "macos")]
            CaptureError::NoPermission => text!(
                "screen recording is not allowed; allow it for this terminal in System Settings, Privacy & Security, and start again",
                "没有录屏权限；请在“系统设置 > 隐私与安全性”中允许此终端录屏，然后重新启动"
            ),
            // macOS lists only the windows that are on the screen.
            CaptureError::NoWindow(title) if cfg!(target_os = "macos") => text!(
                "no window on the screen has {title:?} in its title; open it, or bring it back if it is minimised or on another desktop",
                "屏幕上没有标题包含 {title:?} 的窗口；请打开它；若已最小化或在其他桌面，请还原它"
            ),
            CaptureError::WindowClosed if cfg!(target_os = "macos") => text!(
                "the window is minimised, on another desktop or closed; bring it back",
                "窗口已最小化、在其他桌面或已关闭；请还原或重新打开它"
            ),
            CaptureError::NoWindow(title) if is_wayland() => text!(
                "no window has {title:?} in its title, and on Wayland only X11 programs can be seen; open it under XWayland, or use the adb or folder source",
                "没有标题包含 {title:?} 的窗口，且 Wayland 下只能看到 X11 程序；请用 XWayland 打开它，或改用 adb、folder 来源"
            ),
            CaptureError::NoWindow(title) => text!(
                "no window has {title:?} in its title; open it, or see the titles with `zhaohe doctor`",
                "没有标题包含 {title:?} 的窗口；请打开它，或用 zhaohe doctor 查看窗口标题"
            ),
            CaptureError::Recording(cause) => cause.clone(),
            CaptureError::WindowClosed => {
                text!("the window has closed; open it again", "窗口已关闭；请重新打开")
            }
            CaptureError::WindowHung => text!(
                "the window is not responding; if this lasts, restart the emulator",
                "窗口没有响应；若一直如此，请重启模拟器"
            ),
            CaptureError::Stale => text!(
                "the picture has frozen while the game went on; bring its window to the front, or restart the emulator",
                "游戏在继续，画面却停住了；请把窗口切到前台，或重启模拟器"
            ),
            CaptureError::Minimised => text!(
                "the window is minimised or on another desktop; bring it back (other windows may cover it)",
                "窗口已最小化或在其他桌面；请还原它（可以被其他窗口遮挡）"
            ),
            CaptureError::NoMonitor { number, count } => text!(
                "there is no monitor {number}; choose a number from 1 to {count}",
                "没有显示器 {number}；请选择 1 到 {count} 之间的编号"
            ),
            CaptureError::Black => text!(
                "the picture is black; wake the screen, or if the game is showing, try another source (window, monitor or adb)",
                "画面是黑的；请点亮屏幕，若游戏正常显示，请换一种画面来源（window、monitor 或 adb）"
            ),
            CaptureError::Refused(cause) => text!(
                "the system refused the capture ({cause}); if this lasts, try another source",
                "系统拒绝了截图（{cause}）；若一直如此，请换一种画面来源"
            ),
            CaptureError::Adb(error) => error.say(),
            CaptureError::MuMu(error) => error.say(),
            CaptureError::NoFolder(path) => text!(
                "the folder {path} does not exist; create it, or check the path",
                "文件夹 {path} 不存在；请创建它，或检查路径",
                path = path
            ),
            CaptureError::UnreadableFolder(path, ErrorKind::NotADirectory) => text!(
                "{path} is a file; name its folder, or use `zhaohe hint` for one screenshot",
                "{path} 是文件；请指定它所在的文件夹，单张截图请用 zhaohe hint",
                path = path
            ),
            CaptureError::UnreadableFolder(path, cause) => text!(
                "the folder {path} cannot be read ({cause}); check its permissions",
                "无法读取文件夹 {path}（{cause}）；请检查权限",
                path = path
            ),
            CaptureError::EmptyFolder(path) => text!(
                "the folder {path} has no screenshot yet; save one there as PNG, JPEG, WebP or BMP",
                "文件夹 {path} 里还没有截图；请把 PNG、JPEG、WebP 或 BMP 截图存到这里",
                path = path
            ),
            CaptureError::BadPicture(bad) => bad.cause.in_file(&bad.file),
        }
    }
}

impl Say for AdbError {
    fn say(&self) -> Text {
        match self {
            AdbError::NotInstalled(program) => text!(
                "the program {program} was not found; start the emulator, install Android's platform tools, or give adb's path as `adb` in the config",
                "找不到程序 {program}；请启动模拟器、安装 Android platform-tools，或在设置文件的 adb 一项写上它的路径",
                program = program
            ),
            AdbError::WillNotStart(program, cause) => text!(
                "{program} will not start ({cause}); give the path of the adb program itself as `adb` in the config",
                "无法启动 {program}（{cause}）；请在设置文件的 adb 一项写上 adb 程序本身的路径",
                program = program
            ),
            AdbError::NoAnswer => text!(
                "adb is not answering; if this lasts, replug the phone or restart the emulator",
                "adb 没有响应；若一直如此，请重新插拔手机或重启模拟器"
            ),
            AdbError::VersionClash => text!(
                "two versions of adb keep stopping each other; close other phone tools, or give the emulator's own adb as `adb` in the config",
                "两个不同版本的 adb 在互相关闭；请退出其他手机助手，或在设置文件的 adb 一项写上模拟器自带的 adb"
            ),
            AdbError::NoDevice(None) => text!(
                "adb sees no device; plug in a phone with USB debugging on, or turn on adb in the emulator's settings",
                "adb 没有发现设备；请连接已开启 USB 调试的手机，或在模拟器设置中开启 ADB 调试"
            ),
            AdbError::NoDevice(Some(serial)) => text!(
                "adb sees no device {serial:?}; start or plug it in, or see the devices with `zhaohe doctor`",
                "adb 没有发现设备 {serial:?}；请启动或连接它，或用 zhaohe doctor 查看设备"
            ),
            AdbError::Offline(serial) => text!(
                "the device {serial:?} is offline; let it finish starting, or replug it",
                "设备 {serial:?} 处于离线状态；请等它启动完成，或重新插拔"
            ),
            AdbError::Unauthorised(serial) => text!(
                "the device {serial:?} has not allowed this computer; unlock it and accept USB debugging",
                "设备 {serial:?} 尚未授权这台电脑；请解锁手机并允许 USB 调试"
            ),
            AdbError::KeepAlive => text!(
                "MuMu's keep-alive setting (后台保活) hides the game from adb; turn it off and restart MuMu, or use the mumu or window source",
                "MuMu 的“后台保活”会让 adb 看不到游戏；请在设置中关闭它并重启 MuMu，或改用 mumu、window 来源"
            ),
            AdbError::Failed(said) if said.is_empty() => text!(
                "adb's answer could not be read; check that the program given for it is adb, or use the window source",
                "无法识别 adb 的输出；请确认指定的程序确实是 adb，或改用窗口作为来源"
            ),
            AdbError::Failed(said) => text!(
                "adb failed ({said}); replug the phone or restart the emulator",
                "adb 出错（{said}）；请重新插拔手机或重启模拟器"
            ),
        }
    }
}

impl Say for MuMuError {
    fn say(&self) -> Text {
        match self {
            MuMuError::NotRunning(None) => {
                text!("MuMu is not running; start it", "MuMu 模拟器没有运行；请启动它")
            }
            MuMuError::NotRunning(Some(index)) => text!(
                "MuMu's instance {index} is not running; start it, or see the instances with `zhaohe doctor`",
                "MuMu 的 {index} 号模拟器没有运行；请启动它，或用 zhaohe doctor 查看正在运行的模拟器"
            ),
            MuMuError::NoLibrary => text!(
                "this MuMu has no capture library (external_renderer_ipc.dll); update MuMu for Windows, or use the window or adb source",
                "这个 MuMu 没有截图接口（external_renderer_ipc.dll）；请升级 Windows 版 MuMu，或改用 window、adb 来源"
            ),
            MuMuError::WillNotLoad(cause) => text!(
                "MuMu's capture library will not load ({cause}); update MuMu, or use the window or adb source",
                "无法加载 MuMu 的截图接口（{cause}）；请升级 MuMu，或改用 window、adb 来源"
            ),
            MuMuError::NotConnected => text!(
                "MuMu's capture cannot connect, as happens while Android starts, if only MuMu runs as administrator, and on MuMu 6.3 to 6.5; the window source works without it",
                "连接不上 MuMu 的截图接口：安卓还在启动、只有 MuMu 以管理员身份运行，或 MuMu 是 6.3 至 6.5 版时都会这样；可改用 window 来源"
            ),
            MuMuError::CaptureFailed(code) => text!(
                "MuMu gave no picture (code {code}); if this lasts, restart MuMu, or use the window source",
                "MuMu 没有返回画面（代码 {code}）；若一直如此，请重启 MuMu，或改用 window 来源"
            ),
            MuMuError::Crashed => text!(
                "MuMu's capture library keeps crashing; restart or update MuMu, or use the window source",
                "MuMu 的截图接口反复崩溃；请重启或升级 MuMu，或改用 window 来源"
            ),
            MuMuError::NoAnswer => text!(
                "MuMu's capture is not answering; if this lasts, restart MuMu",
                "MuMu 的截图接口没有响应；若一直如此，请重启 MuMu"
            ),
        }
    }
}

impl Say for Reason {
    fn say(&self) -> Text {
        match self {
            Reason::Fastest => text!("it is the fastest way that shows a board", "它是能看到沙盘的最快方式"),
            Reason::Likeliest => text!("no way shows a board yet", "暂时还没有哪种方式能看到沙盘"),
            Reason::BeingPlayed => text!("its board is the one being played", "正在玩的是它上面的沙盘"),
            Reason::Replaces { way, cause: None } => {
                text!("{way} shows no board", "{way}中看不到沙盘", way = way)
            }
            Reason::Replaces { way, cause: Some(cause) } => {
                text!("{way} failed: {cause}", "{way}不可用：{cause}", way = way, cause = cause)
            }
        }
    }
}

impl WayInUse {
    /// For the page, which has a list to choose a source from.
    pub fn briefly(&self) -> Text {
        let WayInUse { spec, reason, also_showing } = self;
        let taken = text!(
            "Watching {spec}, because {reason}.",
            "正在使用{spec}，因为{reason}。",
            spec = spec,
            reason = reason
        );
        match also_showing.is_empty() {
            true => taken,
            false => text!(
                "{taken} A board is also shown by {others}.",
                "{taken}{others}也显示着沙盘。",
                taken = taken,
                others = Text::list(also_showing)
            ),
        }
    }
}

impl Say for WayInUse {
    fn say(&self) -> Text {
        let flag = |spec: &SourceSpec| Text::verbatim(format!("--source \"{}\"", foreign(&spec.to_string())));
        let taken = text!(
            "Watching {spec} ({flag}), because {reason}.",
            "正在使用{spec}（{flag}），因为{reason}。",
            flag = flag(&self.spec),
            spec = self.spec,
            reason = self.reason
        );
        if self.also_showing.is_empty() {
            return taken;
        }
        text!(
            "{taken} A board also shows elsewhere; to follow that, play on it, choose it on the page, or give {others}.",
            "{taken}别处也有沙盘；要跟踪它，直接在上面走一步、在网页中选择它，或使用 {others}。",
            taken = taken,
            others = Text::list(self.also_showing.iter().map(flag)),
        )
    }
}

impl Say for Brand {
    fn say(&self) -> Text {
        match self {
            Brand::MuMu => text!("MuMu", "MuMu 模拟器"),
            Brand::LdPlayer => text!("LDPlayer", "雷电模拟器"),
            Brand::BlueStacks => text!("BlueStacks", "蓝叠模拟器"),
            Brand::Nox => text!("Nox", "夜神模拟器"),
            Brand::MEmu => text!("MEmu", "逍遥模拟器"),
        }
    }
}

impl Say for DeviceState {
    fn say(&self) -> Text {
        match self {
            DeviceState::Ready => text!("ready", "可用"),
            DeviceState::Unauthorised => text!("unauthorised", "未授权"),
            DeviceState::Offline => text!("offline", "离线"),
        }
    }
}
