//! The time to find a board and to read it, decoding aside.

use std::hint::black_box;
use std::time::Instant;

use super::trials::Named;
use crate::bench::screens::{Report, Screen};
use crate::bench::{Figure, Table};
use crate::lang::text;

const FINDS: usize = 7;
const READS: usize = 41;

pub fn measure(screen: &Screen, readers: &[Named], report: &mut Report) {
    let columns = [
        ("templates", text!("templates", "模板")),
        ("pictures", text!("pictures", "图片数")),
        ("find_ms", text!("to find", "寻找")),
        ("read_ms", text!("to read", "识别")),
    ];
    let (width, height) = screen.picture.dimensions();
    let title = text!(
        "Median milliseconds on {name}, {width}×{height}",
        "{name}（{width}×{height}）的耗时中位数，毫秒",
        name = screen.name()
    );
    let mut table = Table::new("time", title, columns);
    for (name, reader) in readers {
        let read = reader
            .find(&screen.picture)
            .map(|found| median_ms(READS, || reader.read(&screen.picture, &found)));
        table.push([
            Figure::Label(name.clone()),
            Figure::Count(reader.templates().entries().len() as u64),
            Figure::Decimal(median_ms(FINDS, || reader.find(&screen.picture)), 0),
            read.map_or(Figure::Blank, |ms| Figure::Decimal(ms, 1)),
        ]);
    }
    report.add(table);
}

fn median_ms<T>(runs: usize, work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    let mut times: Vec<_> = (0..runs).map(once).collect();
    times.sort();
    times[runs / 2].as_secs_f64() * 1000.0
}
