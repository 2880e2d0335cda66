//! This module's types and errors in both languages. An error names the cause and the mend.

use std::io::ErrorKind;

use crate::capture::{AdbTrouble, Brand, DeviceState, Lost, SourceSpec, SpecError, is_wayland};
use crate::lang::{Say, Text, foreign, text};

impl Say for SourceSpec {
    fn say(&self) -> Text {
        match self {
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
                "{typed:?} is not a source; write window:TITLE, monitor[:N], adb[:SERIAL], folder:DIR or recording:PATH",
                "{typed:?} 不是有效的画面来源；请写 window:标题、monitor[:编号]、adb[:序列号]、folder:文件夹 或 recording:路径"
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
            SpecError::Monitor(typed) => text!(
                "{typed:?} is not a monitor's number; write monitor:1 for the main one",
                "{typed:?} 不是显示器编号；主显示器请写 monitor:1"
            ),
        }
    }
}

impl Say for Lost {
    fn say(&self) -> Text {
        match self {
            Lost::NoDesktop(cause) => text!(
                "no desktop can be reached ({cause}); run on one, or use the adb or folder source",
                "连接不到桌面（{cause}）；请在桌面环境中运行，或改用 adb、folder 来源"
            ),
            #[cfg(target_os = "macos")]
            Lost::NoPermission => text!(
                "screen recording is not allowed; allow it for this terminal in System Settings, Privacy & Security, and start again",
                "没有录屏权限；请在“系统设置 > 隐私与安全性”中允许此终端录屏，然后重新启动"
            ),
            Lost::NoWindow(title) if is_wayland() => text!(
                "no window has {title:?} in its title, and on Wayland only X11 programs can be seen; open it under XWayland, or use the adb or folder source",
                "没有标题包含 {title:?} 的窗口，且 Wayland 下只能看到 X11 程序；请用 XWayland 打开它，或改用 adb、folder 来源"
            ),
            Lost::NoWindow(title) => text!(
                "no window has {title:?} in its title; open it, or see the titles with `zhaohe doctor`",
                "没有标题包含 {title:?} 的窗口；请打开它，或用 zhaohe doctor 查看窗口标题"
            ),
            Lost::Recording(cause) => cause.clone(),
            Lost::Minimised => text!(
                "the window is minimised or on another desktop; bring it back (other windows may cover it)",
                "窗口已最小化或在其他桌面；请还原它（可以被其他窗口遮挡）"
            ),
            Lost::NoMonitor { number, count } => text!(
                "there is no monitor {number}; choose a number from 1 to {count}",
                "没有显示器 {number}；请选择 1 到 {count} 之间的编号"
            ),
            Lost::Black => text!(
                "the picture is black; wake the screen, or if the game is showing, try another source (window, monitor or adb)",
                "画面是黑的；请点亮屏幕，若游戏正常显示，请换一种画面来源（window、monitor 或 adb）"
            ),
            Lost::Refused(cause) => text!(
                "the system refused the capture ({cause}); if this lasts, try another source",
                "系统拒绝了截图（{cause}）；若一直如此，请换一种画面来源"
            ),
            Lost::Adb(trouble) => trouble.say(),
            Lost::NoFolder(path) => text!(
                "the folder {path} does not exist; create it, or check the path",
                "文件夹 {path} 不存在；请创建它，或检查路径",
                path = path
            ),
            Lost::UnreadableFolder(path, ErrorKind::NotADirectory) => text!(
                "{path} is a file; name its folder, or use `zhaohe hint` for one screenshot",
                "{path} 是文件；请指定它所在的文件夹，单张截图请用 zhaohe hint",
                path = path
            ),
            Lost::UnreadableFolder(path, cause) => text!(
                "the folder {path} cannot be read ({cause}); check its permissions",
                "无法读取文件夹 {path}（{cause}）；请检查权限",
                path = path
            ),
            Lost::EmptyFolder(path) => text!(
                "the folder {path} has no screenshot yet; save one there as PNG, JPEG, WebP or BMP",
                "文件夹 {path} 里还没有截图；请把 PNG、JPEG、WebP 或 BMP 截图存到这里",
                path = path
            ),
            Lost::BadPicture(bad) => bad.cause.in_file(&bad.file),
        }
    }
}

impl Say for AdbTrouble {
    fn say(&self) -> Text {
        match self {
            AdbTrouble::NotInstalled(program) => text!(
                "the program {program} was not found; start the emulator, install Android's platform tools, or give adb's path with --adb",
                "找不到程序 {program}；请启动模拟器、安装 Android platform-tools，或用 --adb 指定 adb 的路径",
                program = program
            ),
            AdbTrouble::WillNotStart(program, cause) => text!(
                "{program} will not start ({cause}); give the path of the adb program itself with --adb",
                "无法启动 {program}（{cause}）；请用 --adb 指定 adb 程序本身的路径",
                program = program
            ),
            AdbTrouble::NoAnswer => text!(
                "adb is not answering; if this lasts, replug the phone or restart the emulator",
                "adb 没有响应；若一直如此，请重新插拔手机或重启模拟器"
            ),
            AdbTrouble::VersionClash => text!(
                "two versions of adb keep stopping each other; close other phone tools, or give the emulator's own adb with --adb",
                "两个不同版本的 adb 在互相关闭；请退出其他手机助手，或用 --adb 指定模拟器自带的 adb"
            ),
            AdbTrouble::NoDevice(None) => text!(
                "adb sees no device; plug in a phone with USB debugging on, or turn on adb in the emulator's settings",
                "adb 没有发现设备；请连接已开启 USB 调试的手机，或在模拟器设置中开启 ADB 调试"
            ),
            AdbTrouble::NoDevice(Some(serial)) => text!(
                "adb sees no device {serial:?}; start or plug it in, or see the devices with `zhaohe doctor`",
                "adb 没有发现设备 {serial:?}；请启动或连接它，或用 zhaohe doctor 查看设备"
            ),
            AdbTrouble::Offline(serial) => text!(
                "the device {serial:?} is offline; let it finish starting, or replug it",
                "设备 {serial:?} 处于离线状态；请等它启动完成，或重新插拔"
            ),
            AdbTrouble::Unauthorised(serial) => text!(
                "the device {serial:?} has not allowed this computer; unlock it and accept USB debugging",
                "设备 {serial:?} 尚未授权这台电脑；请解锁手机并允许 USB 调试"
            ),
            AdbTrouble::KeepAlive => text!(
                "MuMu's keep-alive setting (后台保活) hides the game from adb; turn it off and restart MuMu, or use the window source",
                "MuMu 的“后台保活”会让 adb 看不到游戏；请在设置中关闭它并重启 MuMu，或改用 window 来源"
            ),
            AdbTrouble::Failed(said) if said.is_empty() => text!(
                "adb's answer could not be read; check that --adb names adb, or use the window source",
                "无法识别 adb 的输出；请确认 --adb 指向的是 adb，或改用 window 来源"
            ),
            AdbTrouble::Failed(said) => text!(
                "adb failed ({said}); replug the phone or restart the emulator",
                "adb 出错（{said}）；请重新插拔手机或重启模拟器"
            ),
        }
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
