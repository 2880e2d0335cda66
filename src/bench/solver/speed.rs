//! How many moves a second the search simulates, and a signature of what it does.

use std::time::Duration;

use super::Boards;
use super::advise::advise;
use crate::bench::tally::{Progress, Tally};
use crate::bench::{Figure, Table};
use crate::game::Drops;
use crate::lang::{Text, text};
use crate::solver::{Options, Strategy, Techniques, instructions};

/// The whole default search at `width`, on one thread and on `threads`. Each move counts once with
/// all its waves, and the time includes listing moves, valuing boards and keeping the beam.
pub fn speed(boards: &Boards, width: usize, threads: usize, progress: Progress) -> Table {
    let title = text!(
        "Speed of the whole search ({boards}; width {width})",
        "整个搜索的速度（{boards}；宽度 {width}）",
        boards = boards.about,
    );
    let columns = [
        ("instructions", text!("instructions", "指令集")),
        ("threads", text!("threads", "线程数")),
        ("simulated", text!("moves", "模拟步数")),
        ("million_per_second", text!("million a second", "百万步/秒")),
        ("relative", text!("relative", "相对速度")),
    ];
    let mut table = Table::new("speed", title, columns);
    let threads = Options { threads, ..Options::default() }.thread_count();
    let mut runs = vec![(false, 1), (false, threads), (true, 1)];
    runs.dedup();
    let (tally, mut first) = (Tally::new(progress, runs.len() * boards.games.len()), None);
    for (portable, threads) in runs {
        let options = Options { width: Some(width), threads, ..Options::default() };
        let techniques = Techniques { portable, ..Techniques::default() };
        let (mut simulated, mut elapsed) = (0, Duration::ZERO);
        for game in &boards.games {
            let advice = tally.count(advise(&game.position, &options, &techniques));
            simulated += advice.simulated;
            elapsed += advice.elapsed;
        }
        let rate = simulated as f64 / elapsed.as_secs_f64() / 1e6;
        table.push([
            Figure::Label(Text::verbatim(instructions(portable))),
            Figure::Count(threads as u64),
            Figure::Count(simulated),
            Figure::Decimal(rate, 1),
            Figure::Decimal(rate / *first.get_or_insert(rate), 2),
        ]);
    }
    table
}

/// A hash of every strategy's moves on a few boards, with the drops known and hidden. It is the
/// same on any machine and any number of threads, so a change that alters it alters the search.
pub fn signature(threads: usize) -> Table {
    const WIDTH: usize = 40;
    let (mut hash, mut simulated) = (0x811c_9dc5_u32, 0);
    for game in Boards::reference(1).games {
        for position in [game.position.clone(), game.position.with_drops(Drops::default())] {
            for &strategy in Strategy::ALL {
                let options = Options { strategy, width: Some(WIDTH), threads, ..Options::default() };
                let advice = advise(&position, &options, &Techniques::default());
                simulated += advice.simulated;
                // FNV-1a, since the standard library's hashes may change between releases.
                for byte in advice.moves.iter().flat_map(|played| played.to_string().into_bytes()) {
                    hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
                }
            }
        }
    }
    let title = text!("Signature of the search, the same on any machine", "搜索的签名，在任何电脑上都相同");
    let columns = [("signature", text!("signature", "签名")), ("simulated", text!("moves", "模拟步数"))];
    let mut table = Table::new("signature", title, columns);
    table.push([Figure::Label(Text::verbatim(format!("{hash:08x}"))), Figure::Count(simulated)]);
    table
}
