//! `zhaohe demo`: the live advisor and a practice table, with only frames passing between them.

mod table_source;
#[cfg(test)]
mod whole_round;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::event_printer::print_news;
use super::flags::{GameFlags, SearchFlags};
use super::interrupt::quit_on_interrupt;
use super::record_flags::RecordFlags;
use super::{Context, Failure, bad_drops, note};
use crate::advisor::{Event, Waiting};
use crate::config::Settings;
use crate::daemon::{Daemon, News, Origin, Parts};
use crate::files::{FileError, GameChoices};
use crate::game::{Deal, Position, Size};
use crate::lang::{text, tr};
use crate::practice::{Skin, Table, deal_unknown_drops};
use crate::solver::solve;
use table_source::TableSource;

/// Long enough to play well, and short enough to watch.
const THINKING_MS: u64 = 200;
const STONES: usize = 2;
const FRAME_SIZE: (u32, u32) = (1280, 600);
/// An advisor that has said nothing for this long beyond its thinking time has lost the board.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "RxC", value_parser = super::flags::localized(str::parse::<Size>),
        help = tr("The board's rows by columns; 6x6 by default", "沙盘的行数x列数；默认 6x6"))]
    size: Option<Size>,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    search: SearchFlags,

    #[command(flatten)]
    record: RecordFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let settings = context.settings(&[&args.game, &args.search])?;
    let truth = deal(&settings, args.size.unwrap_or(Size::USUAL))?;
    // The user's own templates and journals have no part in this.
    let scratch = tempfile::tempdir().map_err(|cause| FileError::writing(&std::env::temp_dir(), cause))?;
    let mut settings = settings.isolated_in(scratch.path());
    settings.flags.time_ms.get_or_insert(THINKING_MS);
    let patience = PATIENCE + settings.options().time;
    note(text!(
        "A practice game is drawn frame by frame. The advisor sees only those frames, and each of its hints is played.",
        "程序逐帧画出一局练习赛。助手只能看到这些画面，它的每条提示都会被照着走。"
    ));

    let table = TableSource::new(Table::new(truth, Skin::builtin(), FRAME_SIZE.0, FRAME_SIZE.1));
    let source = table.clone();
    let origin = Origin::Given(Arc::new(move || Box::new(source.clone())));
    let daemon = Daemon::new(Parts { settings, origin, solver: solve, recording: args.record.folder()? })?;
    let handle = daemon.handle();
    quit_on_interrupt(handle.clone());
    let (sender, events) = mpsc::channel();
    // What the daemon says of its files is of no interest, since they are thrown away.
    let advising = std::thread::spawn(move || {
        daemon.run(|snapshot| {
            for news in &snapshot.news {
                if let News::Advisor(event) = news {
                    let _ = sender.send(event.clone());
                }
            }
        })
    });
    let outcome = play(&table, &events, patience, context.json);
    handle.quit();
    let _ = advising.join();
    outcome
}

fn deal(settings: &Settings, size: Size) -> Result<Position, Failure> {
    let game = settings.game(&GameChoices::default());
    let deal =
        Deal { size, stones: STONES, steps: game.steps, cycle: game.cycle, ..Deal::new(game.rules.rules()) };
    let setup = game
        .setup(deal.position(settings.seed()).board().clone())
        .map_err(|error| bad_drops(error, settings))?;
    Ok(deal_unknown_drops(Position::new(setup)?, settings.seed()))
}

fn play(
    table: &TableSource,
    events: &mpsc::Receiver<Event>,
    patience: Duration,
    json: bool,
) -> Result<(), Failure> {
    let mut hints = 0;
    loop {
        let event = match events.recv_timeout(patience) {
            Ok(event) => event,
            Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
            Err(mpsc::RecvTimeoutError::Timeout) => {
                return Err(text!("the advisor gave no further hint", "助手没有再给出提示").into());
            }
        };
        if !matches!(event, Event::Waiting(Waiting::Moving)) {
            print_news(&News::Advisor(event.clone()), &Default::default(), json, &mut note)?;
        }
        match event {
            Event::Hint(hint) if hints < crate::game::MAX_PLAN_MOVES => {
                hints += 1;
                table.with(|table| table.play(hint.turn.played))?;
            }
            Event::Hint(_) | Event::Waiting(Waiting::GameOver { .. } | Waiting::NoMove) => break,
            _ => {}
        }
    }
    let score = table.with(|table| table.position().score());
    note(text!(
        "The game's own score, after {hints} moves: {score}",
        "共走 {hints} 手，游戏自己统计的得分：{score}"
    ));
    Ok(())
}
