//! The finder on each screenshot, with nothing taught and no flags.

use std::time::Instant;

use image::RgbImage;

use super::{Report, Screen};
use crate::bench::{Figure, Table};
use crate::lang::{Text, text};
use crate::vision::{FindError, Found, Lattice, Layout, Reader, Templates};

/// How far a side may be off, in cells.
const NEAR: f32 = 0.2;
/// Fourteen of fifteen, in percent.
pub const FOUND: f64 = 93.3;

pub fn find(picture: &RgbImage) -> Option<Lattice> {
    Some(find_or_refuse(picture).ok()?.lattice)
}

pub fn find_or_refuse(picture: &RgbImage) -> Result<Found, FindError> {
    Reader::new(Templates::empty(), Layout::default()).find(picture)
}

pub fn is_right(screen: &Screen, found: Option<Lattice>) -> bool {
    found.and_then(|found| screen.error_of(found)).is_some_and(|error| error <= NEAR)
}

pub fn as_they_are(screens: &[Screen], report: &mut Report) {
    let columns = [
        ("screenshot", text!("screenshot", "截图")),
        ("size", text!("size", "行列")),
        ("found", text!("found", "找到")),
        ("off_by_cells", text!("worst side off, in cells", "最大偏差（格）")),
        ("ms", text!("ms", "毫秒")),
    ];
    let mut table =
        Table::new("find", text!("Finding, with nothing taught", "寻找沙盘（未学习任何棋子）"), columns);
    let mut right = 0;
    for screen in screens {
        let start = Instant::now();
        let found = find(&screen.picture);
        let ms = start.elapsed().as_secs_f64() * 1000.0;
        right += usize::from(is_right(screen, found));
        let error = found.and_then(|found| screen.error_of(found));
        table.push([
            Figure::Label(screen.name()),
            Figure::Label(Text::verbatim(screen.labels.size())),
            found.map_or(Figure::Blank, |found| Figure::Label(Text::verbatim(found.size))),
            error.map_or(Figure::Blank, |error| Figure::Decimal(error.into(), 3)),
            Figure::Decimal(ms, 0),
        ]);
    }
    report.add(table);
    let name = text!("boards found within a fifth of a cell", "找到的沙盘（误差在五分之一格内）");
    report.at_least(FOUND, name, right, screens.len());
}
