//! The whole round of a shared plan, through the real daemon and its files: a first game learns the
//! cycle, a long search is interrupted, and another user is led through its plan to its exact score.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::table_source::TableSource;
use crate::advisor::{Event, Hint, Waiting};
use crate::config::Settings;
use crate::daemon::{Daemon, News, Origin, Parts};
use crate::files::BoardFile;
use crate::game::{Deal, Plan, Position, Preset, Setup};
use crate::practice::{Skin, Table};
use crate::solver::{Advice, Aids, Options, solve};
use crate::store::{Keeping, KeptPlans, read_cycles};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(300);

fn settings_in(home: &Path) -> Settings {
    let mut settings = Settings::default();
    (settings.flags.width, settings.flags.threads) = (Some(2), Some(1));
    settings.isolated_in(home)
}

/// Plays every hint of `watch` on a practice table, and goes on watching until `is_done`. Gives the
/// hints and the game's own score.
fn watch(game: &Position, home: &Path, is_done: impl Fn() -> bool) -> (Vec<Arc<Hint>>, u64) {
    let table = TableSource::new(Table::new(game.clone(), Skin::builtin(), 960, 450));
    let source = table.clone();
    let origin = Origin::Given(Arc::new(move || Box::new(source.clone())));
    let daemon =
        Daemon::new(Parts { settings: settings_in(home), origin, solver: solve, recording: None }).unwrap();
    let (handle, (sender, news)) = (daemon.handle(), mpsc::channel());
    let advising = std::thread::spawn(move || daemon.run(|snapshot| drop(sender.send(snapshot.clone()))));
    let (mut hints, mut is_over, started) = (Vec::new(), false, std::time::Instant::now());
    while !(is_over && is_done()) {
        for news in &news.recv_timeout(PATIENCE.checked_sub(started.elapsed()).unwrap()).unwrap().news {
            match news {
                News::Advisor(Event::Hint(hint)) => {
                    hints.push(hint.clone());
                    table.with(|table| {
                        table.play(hint.turn.played).unwrap();
                        table.advance(PATIENCE);
                    });
                }
                News::Advisor(Event::Waiting(Waiting::GameOver { score })) => {
                    assert_eq!(*score, table.with(|table| table.position().score()));
                    is_over = true;
                }
                _ => {}
            }
        }
    }
    handle.quit();
    advising.join().unwrap().unwrap();
    (hints, table.with(|table| table.position().score()))
}

#[test]
fn a_plan_made_on_a_learnt_cycle_leads_another_user_to_its_exact_score() {
    let game = Deal { steps: 10, stones: 2, ..Deal::new(Preset::King.rules()) }.position(0);
    let [mine, yours] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let kept_in = |home: &Path| KeptPlans::in_folder(settings_in(home).plans_folder());

    // 1. A first game learns the cycle, and leaves a plan that is no worse than it was.
    let (hints, first_score) = watch(&game, mine.path(), || !kept_in(mine.path()).list().0.is_empty());
    assert!(!hints[0].advice.exact && kept_in(mine.path()).list().0[0].plan.score() >= first_score);
    let seen = hints[0].position.setup();
    let cycle = read_cycles(&settings_in(mine.path()).journals_folder()).recall_as_on(&seen.board).unwrap();
    let learnt = Position::new(Setup { drops: cycle, ..seen.clone() }).unwrap();

    // 2. A search of eight hours is interrupted at its first plan.
    let interrupted = AtomicBool::new(false);
    let improved = |_: Advice| interrupted.store(true, Ordering::Relaxed);
    let aids = Aids { cancel: Some(&interrupted), improved: Some(&improved), ..Aids::default() };
    let options = Options { time: Duration::from_secs(8 * 3600), threads: 1, ..Options::default() };
    let advice = solve(&learnt, &options, &aids).unwrap();
    let message = BoardFile::of_plan(&Plan::new(learnt, &advice.moves).unwrap()).to_string();

    // 3. It is imported by a user whose templates have each family under another letter.
    let templates = settings_in(yours.path()).templates_folder();
    fs::create_dir_all(&templates).unwrap();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("templates")).unwrap() {
        let (file, letters) =
            (file.unwrap(), |it| "ABCDEFGH".find(it).map_or(it, |at| b"CAQBRSTU"[at].into()));
        let name: String = file.file_name().to_str().unwrap().chars().map(letters).collect();
        fs::copy(file.path(), templates.join(name)).unwrap();
    }
    let plan = BoardFile::parse(&message).unwrap().plan.unwrap();
    assert!(matches!(kept_in(yours.path()).keep(&plan).unwrap(), Keeping::Kept { .. }));

    // 4. Following the hints there is playing the plan.
    let (hints, score) = watch(&game, yours.path(), || true);
    assert_ne!(hints[0].position.board().rows(), plan.start().board().rows());
    assert_eq!(hints.iter().map(|hint| hint.turn.played).collect::<Vec<_>>(), advice.moves);
    assert_eq!((score, hints[0].projected()), (advice.score, advice.score));
}
