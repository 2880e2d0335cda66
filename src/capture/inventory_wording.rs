//! The list of sources in both languages.

use super::adb::Device;
use super::desktop::Window;
use super::emulators::Emulator;
use super::frame::Area;
use super::inventory::Inventory;
use super::spec::SourceSpec;
use crate::lang::{Say, Text, foreign, text};

/// Four lists, in which each source is written as `--source` takes it.
impl Say for Inventory {
    fn say(&self) -> Text {
        let monitors =
            self.monitors.iter().zip(1..).map(|(area, number)| {
                text!("monitor:{number}  {area}", "monitor:{number}  {area}", area = area)
            });
        let heading = text!("Devices, by {adb}", "设备（通过 {adb}）", adb = self.adb);
        text!(
            "{emulators}{devices}{windows}{monitors}",
            "{emulators}{devices}{windows}{monitors}",
            emulators = section(text!("Emulators", "模拟器"), &self.running.emulators),
            devices = match &self.devices {
                Some(Ok(devices)) => section(heading, devices),
                Some(Err(cause)) => section(heading, [cause]),
                None => section(heading, [Inventory::adb_left_alone()]),
            },
            windows = match &self.windows {
                Ok(windows) => section(text!("Windows", "窗口"), windows),
                Err(cause) => section(text!("Windows", "窗口"), [cause]),
            },
            monitors = section(text!("Monitors", "显示器"), monitors),
        )
    }
}

impl Inventory {
    pub fn adb_left_alone() -> Text {
        text!(
            "adb was not run, since another way works; `zhaohe doctor --source adb` tries it",
            "已有其他可用的方式，所以没有运行 adb；可用 zhaohe doctor --source adb 试试它"
        )
    }
}

fn section(heading: Text, items: impl IntoIterator<Item = impl Say>) -> Text {
    let mut items: Vec<Text> = items.into_iter().map(|item| item.say()).collect();
    if items.is_empty() {
        items.push(text!("none", "无"));
    }
    let start = text!("{heading}:\n", "{heading}：\n", heading = heading);
    items.iter().fold(start, |above, item| {
        text!("{above}  {item}\n", "{above}  {item}\n", above = above, item = item)
    })
}

impl Say for Area {
    fn say(&self) -> Text {
        let Area { x, y, width, height } = self;
        text!("{width}×{height} at {x},{y}", "{width}×{height}，位于 {x},{y}")
    }
}

impl Say for Emulator {
    fn say(&self) -> Text {
        let (pid, address) = (self.pid, self.address());
        text!(
            "adb:{address}  {brand}, process {pid}, {adb}",
            "adb:{address}  {brand}，进程 {pid}，{adb}",
            brand = self.brand,
            adb = self
                .adb
                .as_ref()
                .map_or(text!("its own adb was not found", "没有找到它自带的 adb"), Say::say),
        )
    }
}

impl Say for Device {
    fn say(&self) -> Text {
        let name = foreign(&SourceSpec::Adb(Some(self.serial.clone())).to_string());
        let about = Text::list(
            self.model.iter().map(|model| Text::verbatim(foreign(model))).chain([self.state.say()]),
        );
        text!("{name}  {about}", "{name}  {about}", about = about)
    }
}

impl Say for Window {
    fn say(&self) -> Text {
        let name = foreign(&SourceSpec::Window(self.title.clone()).to_string());
        let place = if self.minimised { text!("minimised", "已最小化") } else { self.area.say() };
        text!("\"{name}\"  {place}", "\"{name}\"  {place}", place = place)
    }
}
