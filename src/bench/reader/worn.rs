//! Finding and reading rearranged, worn copies of one screenshot.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use rayon::prelude::*;

use super::spoil;
use super::trials::{Named, Trials};
use crate::bench::Progress;
use crate::bench::screens::{Marks, Report, Screen, Wear};
use crate::bench::{Figure, Table};
use crate::game::Cell;
use crate::lang::{Text, text};
use crate::vision::{Layout, Reader, Reading};

/// What one worn copy came to.
struct Trial {
    /// With each reader, and then for each of [`hardships`].
    marks: Vec<Marks>,
    /// Of the counter and of the badges.
    numbers: [Marks; 2],
}

fn hardships() -> [Text; 3] {
    [
        text!("pointers, and cards off centre", "有鼠标指针、卡片偏离中心"),
        text!("some cards hidden by effects", "部分卡片被特效遮住"),
        text!("one kind never taught", "有一种棋子未学习"),
    ]
}

/// The first of `readers` also meets the hardships, and reads the numbers. The last need only name
/// nothing wrong: it knows recoloured twins, between which a tinted light leaves real doubt.
pub fn measure(screen: &Screen, readers: &[Named], trials: Trials, progress: Progress, report: &mut Report) {
    let mut rng = Rng::with_seed(trials.seed);
    let rngs: Vec<Rng> = (0..trials.count).map(|_| rng.fork()).collect();
    let done = AtomicUsize::new(0);
    let run = |mut rng: Rng| {
        let trial = Trial::run(screen, readers, &mut rng);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, trials.count);
        trial
    };
    let results: Vec<Trial> = rngs.into_par_iter().map(run).collect();

    let count = trials.count;
    let title = text!(
        "{count} copies with the cards rearranged, at 40–150% scale, in other light, as JPEG 60–95",
        "{count} 份打乱卡片的副本（缩放 40–150%、不同光线、JPEG 60–95）"
    );
    let mut table =
        Table::new("worn", title, [&[("case", text!("case", "情形"))][..], &Marks::columns()].concat());
    let mut all = Marks::default();
    for (row, name) in readers.iter().map(|(name, _)| name.clone()).chain(hardships()).enumerate() {
        let marks: Marks = results.iter().map(|trial| trial.marks[row]).sum();
        if row + 1 < readers.len() {
            report.at_least(
                99.5,
                text!("worn cells read: {name}", "劣化后识别的格子：{name}", name = name),
                marks.right,
                marks.taught,
            );
        }
        table.push([&[Figure::Label(name)][..], &marks.figures()].concat());
        all = all + marks;
    }
    report.add(table);
    report.at_most(0.0, text!("cells named wrong", "识别错误的格子"), all.wrong, all.cells);

    let columns = [
        ("number", text!("number", "数字")),
        ("shown", text!("shown", "出现")),
        ("right", text!("read right", "识别正确")),
        ("wrong", text!("read wrong", "识别错误")),
    ];
    let mut table = Table::new(
        "numbers",
        text!("Their numbers, with no digits taught", "其中的数字（未学习任何数字）"),
        columns,
    );
    let [counter, badges] =
        [0, 1].map(|index| results.iter().map(|trial| trial.numbers[index]).sum::<Marks>());
    for (name, marks) in
        [(text!("steps counter", "剩余步数"), counter), (text!("badges", "加成角标"), badges)]
    {
        let counts = [marks.taught, marks.right, marks.wrong].map(|count| Figure::Count(count as u64));
        table.push([&[Figure::Label(name)][..], &counts].concat());
    }
    report.add(table);
    report.at_least(95.0, text!("counters read", "识别的步数"), counter.right, counter.taught);
    report.at_most(0.0, text!("counters read wrong", "识别错误的步数"), counter.wrong, counter.taught);
}

impl Trial {
    fn run(screen: &Screen, readers: &[Named], rng: &mut Rng) -> Trial {
        let (taught, wear) = (&readers[0].1, Wear::random(rng, 0.4, 1.5));
        let _span = tracing::debug_span!("copy", ?wear).entered();
        let shuffled = spoil::rearranged(screen, rng);
        let jostled = wear.on(spoil::jostled(shuffled.clone(), rng));
        let hidden = wear.on(spoil::under_effects(shuffled.clone(), rng));
        let worn = wear.on(shuffled);
        let lacking = lacking_a_kind(taught, rng);
        let cases = readers.iter().map(|(_, reader)| (reader, &worn));
        let cases = cases.chain([(taught, &jostled), (taught, &hidden), (&lacking, &worn)]);
        let mark = |(case, (reader, screen)): (usize, (&Reader, &Screen))| {
            tracing::debug_span!("case", case).in_scope(|| Marks::of(reader, screen))
        };
        let (marks, readings): (Vec<_>, Vec<_>) = cases.enumerate().map(mark).unzip();
        Trial { marks, numbers: numbers(&worn, readings[0].as_ref()) }
    }
}

pub fn lacking_a_kind(reader: &Reader, rng: &mut Rng) -> Reader {
    let (entries, mut templates) = (reader.templates().entries(), reader.templates().clone());
    let kinds: BTreeSet<Cell> = entries.iter().map(|entry| entry.cell).collect();
    let kind = rng.choice(kinds);
    for entry in entries.iter().filter(|entry| Some(entry.cell) == kind) {
        templates.remove(&entry.file);
    }
    Reader::new(templates, Layout::default())
}

fn numbers(screen: &Screen, reading: Option<&Reading>) -> [Marks; 2] {
    let mark = |shown: Option<u32>, read: Option<u32>| Marks {
        cells: 1,
        taught: shown.is_some().into(),
        right: (read.is_some() && read == shown).into(),
        wrong: (read.is_some() && read != shown).into(),
    };
    let counter = screen.steps.map(|steps| mark(Some(steps), reading.and_then(|reading| reading.steps)));
    let board = reading.map(|reading| &reading.board).filter(|board| board.size() == screen.labels.size());
    let badge = |square| {
        let [shown, read] = [Some(&screen.labels), board]
            .map(|board| board.map(|board| board.bonus(square)).filter(|&bonus| bonus > 0));
        mark(shown, read)
    };
    [counter.unwrap_or_default(), screen.labels.size().squares().map(badge).sum()]
}
