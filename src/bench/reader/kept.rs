//! What keeping a position for a report writes to the disk, and whether that reads as the screen did.

use std::time::Duration;

use crate::bench::screens::{Report, Screen};
use crate::bench::{Figure, Table};
use crate::files::recording::encode_small_frame;
use crate::lang::text;
use crate::vision::{Reader, bounds, cut};

const HEIGHTS: [u32; 4] = [720, 1080, 1440, 2160];
/// A brisk player's.
const MOVES_A_MINUTE: f64 = 30.0;

pub fn measure(screen: &Screen, reader: &Reader, report: &mut Report) {
    let columns = [
        ("height", text!("screen height", "屏幕高度")),
        ("kb", text!("KB a position", "每个局面 KB")),
        ("mb_a_minute", text!("MB a minute", "每分钟 MB")),
        ("cells_changed", text!("cells read otherwise", "识别结果不同的格子")),
    ];
    let title = text!(
        "Pictures kept for a report, at {MOVES_A_MINUTE} moves a minute",
        "为问题报告保留的图片，按每分钟 {MOVES_A_MINUTE} 步计"
    );
    let mut table = Table::new("kept", title, columns);
    for height in HEIGHTS {
        let (whole, width) =
            (bounds(&screen.picture), screen.picture.width() * height / screen.picture.height());
        let frame = cut(&screen.picture, whole, width, height);
        let figures = || {
            let found = reader.find(&frame).ok()?;
            let (_, bytes) =
                encode_small_frame(Duration::ZERO, reader.excerpt(&frame, &found)?.picture(), false);
            let kept = image::load_from_memory(&bytes).ok()?.into_rgb8();
            let (seen, played) =
                (reader.read(&frame, &found).board, reader.read(&kept, &reader.find(&kept).ok()?).board);
            let same = seen.cells().zip(played.cells()).filter(|(seen, played)| seen == played).count();
            Some([
                Figure::Count(bytes.len() as u64 / 1000),
                Figure::Decimal(bytes.len() as f64 * MOVES_A_MINUTE / 1e6, 1),
                Figure::Count((seen.size().area() - same) as u64),
            ])
        };
        let [size, rate, changed] = figures().unwrap_or([Figure::Blank, Figure::Blank, Figure::Blank]);
        table.push([Figure::Count(height.into()), size, rate, changed]);
    }
    report.add(table);
}
