//! What watching costs at 1080p: the time from rest to a hint, the processor, and memory.

use std::time::{Duration, Instant};

use super::session::Session;
use crate::bench::screens::Report;
use crate::bench::simulated_game::{PREVIEW, SimulatedGame};
use crate::bench::{Figure, Progress, Table};
use crate::follow::{Follower, GameSettings, Library};
use crate::game::{Deal, Preset};
use crate::lang::{Text, text};
use crate::practice::{self, Effect, Effects, Skin};
use crate::solver::Options;
use crate::vision::Templates;

/// How often a window is captured.
const PACE: Duration = Duration::from_millis(33);
const FULL_HD: (u32, u32) = (1920, 1080);
const MOVES: usize = 12;
/// How long the player looks at each hint, and waits for one.
const THINKING: Duration = Duration::from_secs(2);
const RESTLESS: [Effect; 4] = [Effect::Shine, Effect::Sparks, Effect::Pulse, Effect::Ball];
/// The targets: milliseconds from rest to hint on a clean and on a restless screen, and a core's share.
const LATENCY_MS: (u128, u128) = (60, 700);
const CORE_PERCENT: f64 = 15.0;
/// A game of so many moves is explained afresh within so many milliseconds, and so many are timed.
const EXPLAINING: (u32, u128, u64) = (100, 1000, 6);
/// Memory is flat if it grows by no more than this after the first tenth of the frames.
const GROWTH_PERCENT: f64 = 5.0;

/// The advisor runs on one thread, so that its time is the processor's. `frames` are shown for memory.
pub fn costs(frames: usize, seed: u64, progress: Progress) -> Report {
    let columns = [
        ("screen", text!("screen", "画面")),
        ("median_ms", text!("rest to hint, median ms", "静止到提示：中位数（毫秒）")),
        ("most_ms", text!("most", "最多")),
        ("core_percent", text!("% of a core", "单核占用 %")),
    ];
    let title = text!(
        "A king game at 1920×1080 and 30 frames a second, with a plan in hand",
        "1920×1080、每秒 30 帧的消除王对局（已有方案）"
    );
    let (mut table, mut report) = (Table::new("restless-cost", title, columns), Report::default());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("one thread can be started");
    let screens = [
        (text!("clean", "静止"), &[][..], LATENCY_MS.0),
        (text!("restless", "不停变化"), &RESTLESS[..], LATENCY_MS.1),
    ];
    for (name, effects, limit) in screens {
        let (mut waits, busy, elapsed) = pool.install(|| timed_game(session(effects, FULL_HD, seed)));
        waits.sort();
        let ms = |wait: Duration| Figure::Count(wait.as_millis() as u64);
        let percent = 100.0 * busy.as_secs_f64() / elapsed.as_secs_f64();
        table.push([
            Figure::Label(name.clone()),
            ms(waits[waits.len() / 2]),
            ms(waits[waits.len() - 1]),
            Figure::Decimal(percent, 1),
        ]);
        let in_time = waits.iter().filter(|wait| wait.as_millis() <= limit).count();
        report.at_least(
            100.0,
            text!("hints within {limit} ms: {name}", "{limit} 毫秒内的提示：{name}", name = name),
            in_time,
            waits.len(),
        );
        let busy_name = text!("ms busy: {name}", "占用的毫秒数：{name}", name = name);
        report.at_most(CORE_PERCENT, busy_name, busy.as_millis() as usize, elapsed.as_millis() as usize);
    }
    report.add(table);
    explaining(seed, &mut report);
    if let Some([early, late]) = memory(frames, seed, progress) {
        let growth: Text = text!("kB gained over {frames} frames", "{frames} 帧后增加的内存（kB）");
        report.at_most(GROWTH_PERCENT, growth, late.saturating_sub(early), early);
    }
    report
}

/// How long a correction takes, after which the whole game is explained again with no tile known.
fn explaining(seed: u64, report: &mut Report) {
    let (moves, limit, games) = EXPLAINING;
    let columns = [
        ("game", text!("game", "对局")),
        ("median_ms", text!("median ms", "中位数（毫秒）")),
        ("most_ms", text!("most", "最多")),
    ];
    let title = text!("Explaining a game of {moves} moves afresh", "重新解释一局 {moves} 步的对局");
    let (mut table, mut all) = (Table::new("explain-cost", title, columns), Vec::new());
    let options = Options { width: Some(4), threads: 1, ..Options::default() };
    for (name, preset, preview) in [
        (text!("king, preview", "king，有预览"), Preset::King, PREVIEW),
        (text!("king, no preview", "king，无预览"), Preset::King, 0),
        (Text::verbatim("boss"), Preset::Boss, 0),
    ] {
        let time = |game: u64| {
            let deal = Deal { steps: moves, families: 3 + game as usize % 3, ..Deal::new(preset.rules()) };
            let mut run = SimulatedGame::new(deal.position(seed.wrapping_add(game)), preset, preview);
            run.play_advised(&options);
            let started = Instant::now();
            Follower::new(run.follower.log().clone(), Library::default(), run.follower.told());
            started.elapsed().as_millis()
        };
        let mut times: Vec<u128> = (0..games).map(time).collect();
        times.sort();
        let [median, most] = [times.len() / 2, times.len() - 1].map(|at| Figure::Count(times[at] as u64));
        table.push([Figure::Label(name), median, most]);
        all.extend(times);
    }
    let name = text!("games explained within {limit} ms", "{limit} 毫秒内解释完的对局");
    report.at_least(100.0, name, all.iter().filter(|&&time| time <= limit).count(), all.len());
    report.add(table);
}

fn session(effects: &[Effect], (width, height): (u32, u32), seed: u64) -> Session {
    let game = Deal { stones: 3, ..Deal::new(Preset::King.rules()) }.position(seed);
    let drops = game.drops().listed().collect();
    let told = GameSettings { drops, ..GameSettings::of(Preset::King, game.steps()) };
    let mut table = practice::Table::new(game, Skin::builtin(), width, height);
    table.set_effects(Effects::new(effects, seed));
    Session::new(table, told, Templates::builtin(), PACE)
}

/// Each wait for a hint but the first, and the advisor's time beside all the time, from the first hint on.
fn timed_game(mut session: Session) -> (Vec<Duration>, Duration, Duration) {
    let (mut waits, mut start) = (Vec::new(), None);
    for _ in 0..=MOVES {
        let (mut rested, mut hinted) = (None, None);
        while rested.is_none_or(|then| session.now < then + THINKING) {
            let busy = session.busy;
            let has_hint = !session.next_frame().is_empty();
            // The board came to rest at some time since the frame before: half a frame ago, on average.
            rested = rested.or(session.table.at_rest().then_some(session.now - PACE / 2));
            hinted = hinted.or(has_hint.then_some(session.now + (session.busy - busy)));
        }
        let wait = hinted.zip(rested).map_or(THINKING, |(hinted, rested)| hinted.saturating_sub(rested));
        waits.extend(start.map(|_| wait));
        start.get_or_insert((session.busy, session.now));
        let hint = session.advisor.state().hint().map(|hint| hint.turn.played);
        let played = hint.unwrap_or_else(|| session.table.position().legal_moves()[0]);
        let _ = session.table.play(played);
    }
    let (busy, then) = start.unwrap_or_default();
    (waits, session.busy - busy, session.now - then)
}

/// The process's resident kB after a tenth of `frames` and after all, of restless games on end.
fn memory(frames: usize, seed: u64, progress: Progress) -> Option<[usize; 2]> {
    const WINDOW: (u32, u32) = (640, 300);
    let (mut watching, mut games, mut early) = (session(&RESTLESS, WINDOW, seed), 0, None);
    let mut moved = Duration::ZERO;
    for frame in 0..frames {
        watching.next_frame();
        if watching.table.at_rest() && watching.now >= moved + 2 * THINKING {
            moved = watching.now;
            let hint = watching.advisor.state().hint().map(|hint| hint.turn.played);
            if hint.is_none_or(|played| watching.table.play(played).is_err()) {
                games += 1;
                watching.table = session(&RESTLESS, WINDOW, seed.wrapping_add(games)).table;
            }
        }
        if frame == frames / 10 {
            early = resident_kb();
        }
        progress(frame + 1, frames);
    }
    Some([early?, resident_kb()?])
}

fn resident_kb() -> Option<usize> {
    let (mut system, pid) = (sysinfo::System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[pid]), false);
    Some((system.process(pid)?.memory() / 1024) as usize)
}
